//! The conditions on a pair's words, as opposed to those on its ladders.

use foldhash::HashSet;

use super::pair_options::PairOptions;
use crate::engine::error::{Error, Result};
use crate::engine::words::WordId;
use crate::engine::words::english::iterate_sensitive_words;
use crate::engine::words::lookup::WordMatch;
use crate::engine::words::table::WordTable;

pub struct PairConstraints {
    pub fixed: [Option<WordMatch>; 2],
    /// By word id. Empty unless sensitive words are avoided.
    pub is_sensitive: Vec<bool>,
    /// By word id, whether a word may no longer be an end.
    is_blocked: Vec<bool>,
    /// Each in both directions.
    excluded_pairs: HashSet<[WordId; 2]>,
    has_distinct_ends: bool,
}

impl PairConstraints {
    pub fn new(words: &WordTable, options: &PairOptions) -> Result<Self> {
        let find_id = |text: &str| words.look_up(text).ok().map(|found| found.id);
        let look_up_fixed = |text: &String| {
            words.look_up(text).map_err(|_| {
                Error::usage(format!("{text:?} is not in the dictionary, so no pair can have it as an end"))
            })
        };
        let fixed = [
            options.start.as_ref().map(look_up_fixed).transpose()?,
            options.target.as_ref().map(look_up_fixed).transpose()?,
        ];

        let mut is_sensitive = Vec::new();
        if words.is_embedded && !options.allow_sensitive {
            is_sensitive.resize(words.len(), false);
            iterate_sensitive_words().filter_map(find_id).for_each(|id| is_sensitive[id as usize] = true);
        }
        let mut is_blocked = vec![false; words.len()];
        // A word whose spelling stands for another of that spelling's forms cannot be written as a query.
        for id in (0..words.len() as WordId).filter(|_| words.has_form_column) {
            is_blocked[id as usize] = find_id(words.spelling(id)) != Some(id);
        }
        fixed.iter().flatten().for_each(|found| is_blocked[found.id as usize] = false);
        options.exclude_ends.iter().filter_map(|text| find_id(text)).for_each(|id| is_blocked[id as usize] = true);

        let pairs = options.exclude_pairs.iter().filter_map(|(start, target)| find_id(start).zip(find_id(target)));
        let excluded_pairs = pairs.flat_map(|(start, target)| [[start, target], [target, start]]).collect();
        Ok(Self { fixed, is_sensitive, is_blocked, excluded_pairs, has_distinct_ends: options.distinct_ends })
    }

    #[inline]
    pub fn is_available(&self, id: WordId) -> bool {
        !self.is_blocked[id as usize]
    }

    #[inline]
    pub fn allows(&self, pair: [WordId; 2]) -> bool {
        pair.iter().all(|&id| self.is_available(id)) && !self.excluded_pairs.contains(&pair)
    }

    /// Accepts `pair` if it is still allowed, which may rule out later ones.
    pub fn try_accept(&mut self, pair: [WordId; 2]) -> bool {
        let is_allowed = self.allows(pair);
        for (id, fixed) in pair.into_iter().zip(self.fixed) {
            self.is_blocked[id as usize] |= is_allowed && self.has_distinct_ends && fixed.is_none();
        }
        is_allowed
    }
}

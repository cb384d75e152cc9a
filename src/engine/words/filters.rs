//! Removes the spellings that the options do not keep.

use foldhash::HashSet;
use rayon::prelude::*;

use super::WordId;
use super::arena::StringArena;
use super::normalize::{has_uppercase, is_alphabetic};
use super::options::WordOptions;
use super::table::WordTable;

/// One spelling of one word. Without forms, a word is its own spelling, and the two ids are equal.
#[derive(Clone, Copy)]
pub struct SpelledWord {
    pub word: WordId,
    pub spelling: WordId,
    pub first_entry: u32,
    pub count: f64,
}

#[derive(Clone, Debug)]
pub struct AppliedFilter {
    pub name: &'static str,
    pub remaining_word_count: usize,
    /// The keys of the spellings that it removed.
    pub removed: StringArena,
}

impl WordOptions {
    pub(super) fn has_filters(&self) -> bool {
        self.top.is_some() || self.letters_only || self.lowercase_only || !self.exclude.is_empty()
    }
}

/// Filters `items`, which are sorted by word.
pub fn apply_filters(
    items: &mut Vec<SpelledWord>,
    words: &WordTable,
    spellings: &WordTable,
    options: &WordOptions,
) -> Vec<AppliedFilter> {
    let mut applied = Vec::new();
    let mut apply = |name, is_requested: bool, predicate: &(dyn Fn(&SpelledWord) -> bool + Sync)| {
        if is_requested {
            let removed: Vec<SpelledWord>;
            (*items, removed) = items.par_iter().partition(|item| predicate(item));
            let remaining_word_count = items.chunk_by(|a, b| a.word == b.word).count();
            let removed = removed.iter().map(|item| spellings.key(item.spelling)).collect();
            applied.push(AppliedFilter { name, remaining_word_count, removed });
        }
    };
    // An excluded text that is not a listed spelling stands for the word with its form.
    let unlisted = options.exclude.iter().filter(|text| spellings.find_text(&words.spell(text)).is_none());
    let excluded_words =
        HashSet::from_iter(unlisted.filter(|_| !words.has_form_column).filter_map(|text| words.find_text(text)));

    apply("top", options.top.is_some(), &|item| words.get_rank(item.word) <= options.top);
    apply("letters-only", options.letters_only, &|item| is_alphabetic(spellings.spelling(item.spelling)));
    apply("lowercase-only", options.lowercase_only, &|item| !has_uppercase(spellings.spelling(item.spelling)));
    apply("exclude", !options.exclude.is_empty(), &|item| {
        !spellings.excluded.contains(spellings.key(item.spelling)) && !excluded_words.contains(&item.word)
    });
    applied
}

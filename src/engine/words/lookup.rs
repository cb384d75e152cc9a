//! Finds the listed word that a query's text stands for.

use super::normalize::{CaseFolding, NormalizedWord, estimate_letter_count};
use super::options::Unit;
use super::packed_ascii::PackedAscii;
use super::table::WordTable;
use super::{MISSING_WORD, WordId};
use crate::engine::memory::prefetch;

const CLUSTER_SAMPLE_SIZE: usize = 256;

#[derive(Clone, Copy)]
pub struct WordMatch {
    pub id: WordId,
    /// The text's id in the table of spellings, or [`MISSING_WORD`] if there is no such table or entry.
    pub spelling: WordId,
    /// Whether the text equals the key of `spelling` or, without one, of `id`.
    pub is_key: bool,
}

pub struct UnlistedWord<'a> {
    pub word: NormalizedWord<'a>,
    /// False for a phrase, an excluded word, and a word that has no form.
    pub is_valid_endpoint: bool,
}

impl WordTable {
    /// A listed spelling stands for its first form. Any other text stands for the word with its own form.
    #[inline]
    pub fn look_up<'a>(&self, text: &'a str) -> Result<WordMatch, UnlistedWord<'a>> {
        let mut is_excluded = false;
        if let Some(spellings) = &self.spellings {
            let spelled = self.spell(text);
            let word = spellings.table.notation.normalize(&spelled);
            if let Some(found) =
                spellings.table.find(&word).and_then(|spelling| self.resolve(spelling, word.key() == text))
            {
                return Ok(found);
            } else if self.has_form_column {
                return Err(UnlistedWord { word: spellings.table.notation.normalize(text), is_valid_endpoint: false });
            }
            is_excluded = spellings.table.excluded.contains(word.key());
        }
        let word = self.notation.normalize(text);
        match self.find(&word).filter(|_| !is_excluded) {
            Some(id) => Ok(WordMatch { id, spelling: MISSING_WORD, is_key: word.key() == text }),
            None => {
                Err(UnlistedWord { is_valid_endpoint: !word.is_phrase && !self.excluded.contains(word.key()), word })
            }
        }
    }

    /// Looks up several texts with overlapping cache misses. It does not normalize in full, so `None` must be
    /// confirmed with `look_up`.
    #[inline(always)]
    pub fn look_up_batch<const N: usize>(&self, texts: &[&str; N]) -> [Option<WordMatch>; N] {
        let has_spaced_spellings = self.notation.unit == Unit::Token && !self.has_form_column;
        let table = self.spelling_table();
        let found = if has_spaced_spellings { table.probe_tokens(texts) } else { table.probe_batch(texts) };
        let mut matches = [None; N];
        for (slot, found) in matches.iter_mut().zip(&found) {
            *slot = found.and_then(|(id, is_key)| self.resolve(id, is_key));
        }
        matches
    }

    /// `id` is in the table of spellings.
    #[inline(always)]
    fn resolve(&self, id: WordId, is_key: bool) -> Option<WordMatch> {
        match &self.spellings {
            None => Some(WordMatch { id, spelling: MISSING_WORD, is_key }),
            Some(spellings) => Some(WordMatch { id: *spellings.forms.row(id).first()?, spelling: id, is_key }),
        }
    }

    /// Every word that the text that gave `found` may stand for.
    #[inline]
    pub fn list_forms<'a>(&'a self, found: &'a WordMatch) -> &'a [WordId] {
        match &self.spellings {
            Some(spellings) if found.spelling != MISSING_WORD => spellings.forms.row(found.spelling),
            _ => std::slice::from_ref(&found.id),
        }
    }

    /// The list's spelling of the text that gave `found`.
    pub fn spell_match(&self, found: WordMatch) -> &str {
        if found.spelling == MISSING_WORD {
            self.spelling(found.id)
        } else {
            self.spelling_table().spelling(found.spelling)
        }
    }

    /// The name of the filter that removed `text`, if one did.
    pub fn find_filter(&self, text: &str) -> Option<&'static str> {
        let spelled = self.spell(text);
        let word = self.spelling_table().notation.normalize(&spelled);
        let is_excluded = self.spelling_table().excluded.contains(word.key());
        let filter = self.filters.iter().find(|filter| filter.removed.iter().any(|key| key == word.key()));
        filter.map(|filter| filter.name).or(is_excluded.then_some("exclude"))
    }

    /// Like `probe_batch`, for texts that may have spaces where the spellings have dots.
    #[inline(never)]
    fn probe_tokens<const N: usize>(&self, texts: &[&str; N]) -> [Option<(WordId, bool)>; N] {
        let mut bytes = texts.concat().into_bytes();
        bytes.iter_mut().for_each(|byte| *byte = if *byte == b' ' { b'.' } else { *byte });
        let joined = String::from_utf8(bytes).expect("only ASCII bytes were replaced");
        let mut rest = joined.as_str();
        let dotted = texts.map(|text| {
            let word;
            (word, rest) = rest.split_at(text.len());
            word
        });
        let found = self.probe_batch(&dotted);
        std::array::from_fn(|index| found[index].map(|(id, is_key)| (id, is_key && dotted[index] == texts[index])))
    }

    /// Whether a sample of the words has letters of several characters.
    fn has_clusters(&self) -> bool {
        let mut sample = (0..self.len() as WordId).step_by(self.len() / CLUSTER_SAMPLE_SIZE + 1);
        *self.has_clusters.get_or_init(|| sample.any(|id| self.key(id).chars().count() != self.letter_count(id)))
    }

    /// Returns each id with whether the text is its key. The notation must be plain.
    #[inline(always)]
    fn probe_batch<const N: usize>(&self, texts: &[&str; N]) -> [Option<(WordId, bool)>; N] {
        let (mut probes, has_clusters) = ([None; N], self.has_clusters());
        for (probe, text) in probes.iter_mut().zip(texts) {
            let packed = PackedAscii::new(text.as_bytes());
            // A wrong estimate only makes the probe miss.
            let letter_count = match packed {
                Some(_) => text.len(),
                None if has_clusters => estimate_letter_count(text),
                None => text.chars().count(),
            };
            if let Some(partition) = self.partitions.get(letter_count)
                && let Some(index) = partition.index()
            {
                let (tag, is_key) = match packed {
                    Some(packed) => {
                        let key = if self.notation.case_folding == CaseFolding::Simple {
                            packed.to_lowercase()
                        } else {
                            packed
                        };
                        (key.into(), key == packed)
                    }
                    None => (index.hash_key(text.as_bytes()), true),
                };
                *probe = Some((index.probe(tag), partition, is_key));
            }
        }
        let mut found = [None; N];
        let mut unconfirmed = [(0, &[][..]); N];
        let mut unconfirmed_count = 0;
        for (text_index, probe) in probes.iter().enumerate() {
            if let &Some((probe, partition, is_key)) = probe
                && let Some(id) = probe.find()
            {
                found[text_index] = Some((id, is_key));
                if !probe.is_exact() {
                    unconfirmed[unconfirmed_count] = (text_index, partition.key_bytes(id));
                    prefetch(unconfirmed[unconfirmed_count].1, 0);
                    unconfirmed_count += 1;
                }
            }
        }
        for &(text_index, key) in &unconfirmed[..unconfirmed_count] {
            found[text_index].take_if(|_| key != texts[text_index].as_bytes());
        }
        found
    }
}

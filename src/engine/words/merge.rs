//! Normalizes a list's entries, and merges those with equal keys into one word.

use foldhash::HashSet;
use rayon::prelude::*;

use super::arena::StringArena;
use super::normalize::{CaseFolding, NormalizedWord};
use super::notation::Notation;
use super::options::Census;
use super::sort::sort_keys;
use super::table::WordTable;
use super::{MISSING_WORD, WordId};
use crate::engine::tuning::Tuning;

pub const MAX_LETTER_COUNT: usize = 10_000;
const ENTRIES_PER_TASK: usize = 1 << 14;

pub struct NormalizedList<'a, S> {
    entries: &'a [S],
    notation: Notation,
    tuning: Tuning,
    chunks: Vec<NormalizedChunk>,
}

impl<'a, S: AsRef<str> + Sync> NormalizedList<'a, S> {
    pub fn new(entries: &'a [S], notation: Notation, tuning: Tuning) -> Self {
        let chunk_size = tuning.limit_task_size(ENTRIES_PER_TASK);
        let chunks = entries.par_chunks(chunk_size).enumerate();
        let chunks =
            chunks.map(|(index, entries)| NormalizedChunk::new(entries, index * chunk_size, &notation)).collect();
        Self { entries, notation, tuning, chunks }
    }

    /// Many Turkish words contain `ı` or `İ`, and almost no words of other languages do.
    pub fn is_turkish(&self) -> bool {
        10 * self.chunks.iter().map(|chunk| chunk.turkish_count).sum::<usize>() >= self.entries.len()
    }

    pub fn find_overlong_entry(&self) -> Option<usize> {
        self.chunks.iter().find_map(|chunk| chunk.first_overlong_entry)
    }

    /// Returns the distinct words and, if `needs_ids`, the word of each entry.
    pub fn merge(self, needs_ids: bool) -> (WordTable, Vec<WordId>) {
        let length_count = self.chunks.iter().map(|chunk| chunk.by_length.len()).max().unwrap_or(0);
        let letter_counts = (0..length_count).into_par_iter().with_max_len(1);
        let groups: Vec<MergedWords> =
            letter_counts.map(|letter_count| self.merge_length(letter_count, needs_ids)).collect();

        let (mut ids, mut word_count) = (vec![MISSING_WORD; if needs_ids { self.entries.len() } else { 0 }], 0);
        for group in &groups {
            for &(entry_index, word_index) in &group.memberships {
                ids[entry_index as usize] = word_count as WordId + word_index;
            }
            word_count += group.keys.len();
        }
        let blanks = self.chunks.iter().map(|chunk| chunk.blank_count).sum();
        let phrases = self.chunks.iter().map(|chunk| chunk.phrase_count).sum();
        let census = Census {
            entries: self.entries.len(),
            blanks,
            phrases,
            merged: self.entries.len() - blanks - phrases - word_count,
            merged_by_case: groups.iter().map(|group| group.case_variant_count).sum(),
            turkish: self.notation.case_folding == CaseFolding::Turkish,
            ..Census::default()
        };
        drop(self.chunks);
        let by_length = groups.into_iter().map(|group| (group.keys, group.spellings));
        (WordTable { census, ..WordTable::new(by_length, self.notation, self.tuning) }, ids)
    }

    /// Sorts the entries of one length, and merges those with equal keys.
    fn merge_length(&self, letter_count: usize, needs_ids: bool) -> MergedWords {
        let groups = self.chunks.iter().filter_map(|chunk| chunk.by_length.get(letter_count));
        let keys = StringArena::concat(groups.clone().map(|group| &group.keys));
        let origins = Vec::from_iter(groups.map(|group| &group.origins[..])).concat();
        let get_entry = |origin: EntryOrigin| self.entries[origin.entry_index()].as_ref();

        let order = sort_keys(keys.len(), |index| keys.get_bytes(index));
        let mut merged = MergedWords::default();
        merged.spellings.offsets.reserve(keys.len());
        for (word_index, duplicates) in (0..).zip(order.chunk_by(|_, next| next.is_duplicate)) {
            let origins = duplicates.iter().map(|sorted| origins[sorted.index as usize]);
            let displayed = origins.clone().min_by_key(|origin| origin.was_lowercased()).expect("a chunk is not empty");
            if duplicates.len() > 1 && origins.clone().any(EntryOrigin::was_lowercased) {
                let get_cased_key = |origin| CaseFolding::None.normalize(get_entry(origin)).key().to_owned();
                merged.case_variant_count += HashSet::from_iter(origins.clone().map(get_cased_key)).len() - 1;
            }
            // Words with forms are spelled later, from the table of spellings.
            if displayed.is_own_key() || !self.notation.is_plain() {
                merged.spellings.push("");
            } else {
                merged.spellings.push(&self.notation.normalize(get_entry(displayed)).spelling);
            }
            if needs_ids {
                merged.memberships.extend(origins.map(|origin| (origin.entry_index() as u32, word_index)));
            }
        }
        if (0..).zip(&order).all(|(index, sorted)| sorted.index == index && !sorted.is_duplicate) {
            return MergedWords { keys, ..merged };
        }
        merged.keys = StringArena::with_capacity(keys.len(), keys.text.len());
        for sorted in order.iter().filter(|sorted| !sorted.is_duplicate) {
            merged.keys.push(keys.get(sorted.index));
        }
        merged
    }
}

/// The distinct words of one length, in code-point order.
#[derive(Default)]
struct MergedWords {
    keys: StringArena,
    /// An empty string where the spelling is the key.
    spellings: StringArena,
    /// The index of each entry, with that of its word.
    memberships: Vec<(u32, u32)>,
    case_variant_count: usize,
}

/// A run of consecutive entries, grouped by letter count.
#[derive(Default)]
struct NormalizedChunk {
    by_length: Vec<NormalizedEntries>,
    blank_count: usize,
    phrase_count: usize,
    turkish_count: usize,
    first_overlong_entry: Option<usize>,
}

#[derive(Clone, Default)]
struct NormalizedEntries {
    keys: StringArena,
    origins: Vec<EntryOrigin>,
}

/// The index of the entry that a key came from, and two flags.
#[derive(Clone, Copy)]
struct EntryOrigin(u32);

impl EntryOrigin {
    fn new(entry_index: usize, word: &NormalizedWord) -> Self {
        Self((entry_index as u32) << 2 | u32::from(word.was_lowercased) << 1 | u32::from(word.is_own_key()))
    }

    fn entry_index(self) -> usize {
        self.0 as usize >> 2
    }

    fn was_lowercased(self) -> bool {
        self.0 & 2 != 0
    }

    fn is_own_key(self) -> bool {
        self.0 & 1 != 0
    }
}

impl NormalizedChunk {
    fn new(entries: &[impl AsRef<str>], first_index: usize, notation: &Notation) -> Self {
        let mut chunk = Self::default();
        for (entry_index, text) in (first_index..).zip(entries) {
            let word = notation.normalize(text.as_ref());
            chunk.turkish_count += usize::from(word.has_turkish_letter);
            if word.letter_count == 0 {
                chunk.blank_count += 1;
            } else if word.is_phrase {
                chunk.phrase_count += 1;
            } else if word.letter_count > MAX_LETTER_COUNT {
                chunk.first_overlong_entry.get_or_insert(entry_index);
            } else {
                if chunk.by_length.len() <= word.letter_count {
                    chunk.by_length.resize_with(word.letter_count + 1, NormalizedEntries::default);
                }
                let group = &mut chunk.by_length[word.letter_count];
                group.keys.push(word.key());
                group.origins.push(EntryOrigin::new(entry_index, &word));
            }
        }
        // A clone has no spare capacity, and the next chunk reuses the memory that this one frees.
        Self { by_length: chunk.by_length.clone(), ..chunk }
    }
}

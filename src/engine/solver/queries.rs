//! Queries as pairs of word ids.

use std::ops::Range;

use rayon::prelude::*;

use crate::engine::memory::par_concat;
use crate::engine::rules::Moves;
use crate::engine::words::alphabet::{Letter, are_adjacent};
use crate::engine::words::arena::{Interner, StringArena};
use crate::engine::words::lookup::{UnlistedWord, WordMatch};
use crate::engine::words::table::WordTable;
use crate::engine::words::{MISSING_WORD, WordId};

const ROWS_PER_TASK: usize = 1 << 15;
const ROWS_PER_LOOKUP: usize = 16;

/// Starts and targets. Unlisted words are numbered after the listed ones.
#[derive(Default)]
pub struct Queries {
    pub endpoints: Vec<[WordId; 2]>,
    /// If the dictionary has a table of spellings, the id there of each endpoint that has one.
    pub spellings: Vec<[WordId; 2]>,
    pub unlisted: UnlistedWords,
    /// For the starts and the targets, whether any text differed from its key.
    pub was_normalized: [bool; 2],
}

/// Each distinct spelling of a word that is not in the dictionary.
#[derive(Default)]
pub struct UnlistedWords {
    spellings: Interner,
    keys: StringArena,
    letter_counts: Vec<usize>,
    is_valid_endpoint: Vec<bool>,
}

impl UnlistedWords {
    pub fn len(&self) -> usize {
        self.letter_counts.len()
    }

    fn insert(&mut self, spelling: &str, key: &str, letter_count: usize, is_valid: bool) -> u32 {
        let index = self.spellings.intern(spelling);
        if index as usize == self.len() {
            self.keys.push(key);
            self.letter_counts.push(letter_count);
            self.is_valid_endpoint.push(is_valid);
        }
        index
    }

    /// Inserts the words of `other`, and returns the index that each has here.
    fn merge(&mut self, other: &Self) -> Vec<u32> {
        let insert = |index: u32| {
            let (spelling, key) = (other.spellings.strings.get(index), other.keys.get(index));
            self.insert(spelling, key, other.letter_counts[index as usize], other.is_valid_endpoint[index as usize])
        };
        (0..other.len() as u32).map(insert).collect()
    }
}

impl Queries {
    /// `get_pair` returns the text of a row's start and target.
    pub fn look_up<'a>(words: &WordTable, row_count: usize, get_pair: impl Fn(usize) -> [&'a str; 2] + Sync) -> Self {
        let chunk_size = words.tuning.limit_task_size(ROWS_PER_TASK);
        let look_up_chunk = |start| Self::look_up_rows(words, start..row_count.min(start + chunk_size), &get_pair);
        Self::concat(words, (0..row_count).into_par_iter().step_by(chunk_size).map(look_up_chunk).collect())
    }

    fn look_up_rows<'a>(words: &WordTable, rows: Range<usize>, get_pair: impl Fn(usize) -> [&'a str; 2]) -> Self {
        let mut queries = Self { endpoints: Vec::with_capacity(rows.len()), ..Self::default() };
        for first_row in rows.clone().step_by(ROWS_PER_LOOKUP) {
            let mut texts = [""; 2 * ROWS_PER_LOOKUP];
            (first_row..rows.end).zip(texts.as_chunks_mut().0).for_each(|(row, pair)| *pair = get_pair(row));
            let found = words.look_up_batch(&texts);
            let pairs = texts.as_chunks::<2>().0.iter().zip(found.as_chunks::<2>().0);
            for (texts, found) in pairs.take(rows.end - first_row) {
                let start = found[0].unwrap_or_else(|| queries.look_up_word(words, texts[0]));
                let target = found[1].unwrap_or_else(|| queries.look_up_word(words, texts[1]));
                queries.push(words, [start, target]);
            }
        }
        queries
    }

    #[inline(always)]
    pub fn push(&mut self, words: &WordTable, [start, target]: [WordMatch; 2]) {
        self.was_normalized[0] |= !start.is_key;
        self.was_normalized[1] |= !target.is_key;
        self.endpoints.push([start.id, target.id]);
        if words.spellings.is_some() {
            self.spellings.push([start.spelling, target.spelling]);
        }
    }

    /// The ids that show a query's start and target as it spelled them.
    #[inline]
    pub fn label_endpoints(&self, words: &WordTable, query: usize) -> [WordId; 2] {
        let (ids, vocabulary) = (self.endpoints[query], Vocabulary { listed: words, unlisted: &self.unlisted });
        self.spellings
            .get(query)
            .map_or(ids, |spellings| [0, 1].map(|side| vocabulary.label_word(ids[side], spellings[side])))
    }

    /// Gives any text an id, which for an empty one is [`MISSING_WORD`].
    #[inline(never)]
    pub fn look_up_word(&mut self, words: &WordTable, text: &str) -> WordMatch {
        words.look_up(text).unwrap_or_else(|UnlistedWord { word, is_valid_endpoint }| {
            if word.letter_count == 0 {
                return WordMatch { id: MISSING_WORD, spelling: MISSING_WORD, is_key: false };
            }
            let index = self.unlisted.insert(&word.spelling, word.key(), word.letter_count, is_valid_endpoint);
            WordMatch { id: words.len() as WordId + index, spelling: MISSING_WORD, is_key: word.key() == text }
        })
    }

    pub fn concat(words: &WordTable, mut chunks: Vec<Self>) -> Self {
        if chunks.len() == 1 {
            return chunks.remove(0);
        }
        let first_unlisted_id = words.len() as WordId;
        let was_normalized = [0, 1].map(|side| chunks.iter().any(|chunk| chunk.was_normalized[side]));
        let mut unlisted = UnlistedWords::default();
        let new_indexes = Vec::from_iter(chunks.iter().map(|chunk| unlisted.merge(&chunk.unlisted)));
        chunks.par_iter_mut().zip(new_indexes).filter(|(_, indexes)| !indexes.is_empty()).for_each(
            |(chunk, indexes)| {
                for id in chunk.endpoints.as_flattened_mut() {
                    if (first_unlisted_id..MISSING_WORD).contains(id) {
                        *id = first_unlisted_id + indexes[(*id - first_unlisted_id) as usize];
                    }
                }
            },
        );
        let (endpoints, spellings) = chunks.into_iter().map(|chunk| (chunk.endpoints, chunk.spellings)).unzip();
        Self { endpoints: par_concat(endpoints), spellings: par_concat(spellings), unlisted, was_normalized }
    }
}

/// One id space for the listed words, the unlisted words of some queries, and any table of spellings, in that order.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    pub listed: &'a WordTable,
    pub unlisted: &'a UnlistedWords,
}

impl<'a> Vocabulary<'a> {
    pub fn len(self) -> usize {
        self.first_spelling_id() as usize + self.listed.spellings.as_ref().map_or(0, |spellings| spellings.table.len())
    }

    fn first_spelling_id(self) -> WordId {
        (self.listed.len() + self.unlisted.len()) as WordId
    }

    /// The id that shows word `id` with `spelling`, which may be [`MISSING_WORD`].
    #[inline]
    fn label_word(self, id: WordId, spelling: WordId) -> WordId {
        if spelling == MISSING_WORD { id } else { self.first_spelling_id() + spelling }
    }

    #[inline]
    pub fn unlisted_index(self, id: WordId) -> Option<u32> {
        id.checked_sub(self.listed.len() as WordId)
    }

    #[inline]
    pub fn spelling(self, id: WordId) -> &'a str {
        match (self.unlisted_index(id), id.checked_sub(self.first_spelling_id())) {
            (None, _) => self.listed.spelling(id),
            (Some(index), None) => self.unlisted.spellings.strings.get(index),
            (_, Some(spelling)) => self.listed.spelling_table().spelling(spelling),
        }
    }

    pub fn key(self, id: WordId) -> &'a str {
        match (self.unlisted_index(id), id.checked_sub(self.first_spelling_id())) {
            (None, _) => self.listed.key(id),
            (Some(index), None) => self.unlisted.keys.get(index),
            (_, Some(spelling)) => self.listed.spelling_table().key(spelling),
        }
    }

    #[inline]
    pub fn letter_count(self, id: WordId) -> usize {
        self.unlisted_index(id)
            .map_or_else(|| self.listed.letter_count(id), |index| self.unlisted.letter_counts[index as usize])
    }

    /// Whether two listed or unlisted words are one move apart.
    #[inline]
    pub fn are_adjacent(self, ids: [WordId; 2], moves: Moves, [a_letters, b_letters]: &mut [Vec<Letter>; 2]) -> bool {
        let [a, b] = ids.map(|id| (self.key(id), self.letter_count(id)));
        if a.0.len() == a.1 && b.0.len() == b.1 {
            return are_adjacent(a.0.as_bytes(), b.0.as_bytes(), moves);
        }
        are_adjacent(self.listed.encode_into(a, a_letters), self.listed.encode_into(b, b_letters), moves)
    }

    #[inline]
    pub fn is_valid_endpoint(self, id: WordId, must_be_listed: bool) -> bool {
        self.unlisted_index(id).is_none_or(|index| !must_be_listed && self.unlisted.is_valid_endpoint[index as usize])
    }
}

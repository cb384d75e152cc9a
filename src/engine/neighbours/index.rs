//! Finds the listed words that are one move from a key, by deletion neighbourhoods (Mor and Fraenkel, "A Hash Code
//! Method for Detecting and Correcting Spelling Errors", 1982).
//!
//! Two words differ by a substitution if deleting one position from both leaves the same letters, and by an
//! insertion if deleting one from the longer leaves the shorter. Candidates are always confirmed letter by letter.

use std::sync::OnceLock;

use crate::engine::csr::Csr;
use crate::engine::memory::{prefetch, sort_integers};
use crate::engine::random::splitmix64;
use crate::engine::rules::{Move, Moves};
use crate::engine::words::WordId;
use crate::engine::words::alphabet::{Letter, are_adjacent, compute_weight, hash_letter, hash_multiset};
use crate::engine::words::table::WordTable;

/// What a table hashes of each word.
#[derive(Clone, Copy)]
enum TableKind {
    Whole,
    /// The word without each of its letters in turn, and that letter's position.
    Deletions,
    Multiset,
}

/// Each table is built on first use, by one thread and without the pool, so waiting for it cannot deadlock.
pub struct NeighbourIndex {
    /// By letter count, and then by [`TableKind`].
    tables: Vec<[OnceLock<HashedWords>; 3]>,
    weights: Vec<u64>,
}

/// Words of one length, by hash. An entry is a word's index in its low bits, and more of its hash in the others.
struct HashedWords {
    buckets: Csr,
    index_mask: u32,
    first_id: WordId,
}

impl HashedWords {
    #[inline]
    fn locate_bucket(hash: u64, bucket_count: usize) -> u32 {
        (((hash >> 32) * bucket_count as u64) >> 32) as u32
    }
}

impl NeighbourIndex {
    pub fn new(words: &WordTable) -> Self {
        let length_count = words.max_letter_count() + 1;
        let tables = std::iter::repeat_with(Default::default).take(length_count).collect();
        Self { tables, weights: (0..=length_count).map(compute_weight).collect() }
    }

    /// Returns `None` if no word has `letter_count` letters.
    #[inline]
    fn get_table(&self, words: &WordTable, letter_count: usize, kind: TableKind) -> Option<&HashedWords> {
        let cell =
            &self.tables.get(letter_count).filter(|_| !words.ids_with_length(letter_count).is_empty())?[kind as usize];
        Some(cell.get_or_init(|| self.build_table(words, letter_count, kind)))
    }

    fn build_table(&self, words: &WordTable, letter_count: usize, kind: TableKind) -> HashedWords {
        let ids = words.ids_with_length(letter_count);
        let hashes_per_word = if let TableKind::Deletions = kind { letter_count } else { 1 };
        let (bucket_count, index_mask) =
            (hashes_per_word * ids.len() / 2 + 1, (ids.len() as u32).next_power_of_two() - 1);
        let (mut entries, mut buffer) = (Vec::with_capacity(hashes_per_word * ids.len()), Vec::new());
        for id in ids.clone() {
            let letters = words.encode_into((words.key(id), letter_count), &mut buffer);
            let mut insert = |hash: u64| {
                entries.push((
                    HashedWords::locate_bucket(hash, bucket_count),
                    hash as u32 & !index_mask | (id - ids.start),
                ));
            };
            match kind {
                TableKind::Whole => insert(mix_hash(self.hash_word(letters), 0)),
                TableKind::Deletions => {
                    self.visit_deletions(letters, |position, hash| insert(mix_hash(hash, position)))
                }
                TableKind::Multiset => insert(mix_hash(hash_multiset(letters), 0)),
            }
        }
        HashedWords {
            buckets: Csr::from_entries(bucket_count, entries.iter().copied()),
            index_mask,
            first_id: ids.start,
        }
    }

    #[inline]
    fn hash_word(&self, letters: &[Letter]) -> u64 {
        letters
            .iter()
            .zip(&self.weights)
            .fold(0, |sum, (&letter, &weight)| sum.wrapping_add(hash_letter(letter, weight)))
    }

    /// Calls `visit` with each position, and the hash of the word without the letter there.
    #[inline]
    fn visit_deletions(&self, letters: &[Letter], mut visit: impl FnMut(usize, u64)) {
        let (mut hash, mut next_letter) = (self.hash_word(letters), 0);
        for (position, (&letter, &weight)) in letters.iter().zip(&self.weights).enumerate().rev() {
            hash = hash.wrapping_sub(hash_letter(letter, weight)).wrapping_add(hash_letter(next_letter, weight));
            next_letter = letter;
            visit(position, hash);
        }
    }
}

#[inline]
fn mix_hash(hash: u64, position: usize) -> u64 {
    splitmix64(position as u64, hash)
}

/// The buffers of one thread.
pub struct NeighbourFinder<'a> {
    words: &'a WordTable,
    index: &'a NeighbourIndex,
    moves: Moves,
    letters: [Vec<Letter>; 2],
    /// Each lookup's table, bucket and hash.
    probes: Vec<(&'a HashedWords, u32, u32)>,
    neighbours: Vec<WordId>,
}

impl<'a> NeighbourFinder<'a> {
    pub fn new(words: &'a WordTable, index: &'a NeighbourIndex, moves: Moves) -> Self {
        Self { words, index, moves, letters: Default::default(), probes: Vec::new(), neighbours: Vec::new() }
    }

    /// The neighbours of `key`, in code-point order of their keys.
    pub fn find_neighbours(&mut self, key: &str, letter_count: usize) -> &[WordId] {
        let Self { words, index, moves, letters: [letters, other_letters], probes, neighbours } = self;
        neighbours.clear();
        if letter_count == 0 || letter_count > index.tables.len() {
            return neighbours;
        }
        let letters = words.encode_into((key, letter_count), letters);
        let get_table = |required_move, letter_count, kind| {
            moves.allow(required_move).then(|| index.get_table(words, letter_count, kind)).flatten()
        };
        let mut add_probe = |table: &'a HashedWords, hash: u64| {
            let bucket = HashedWords::locate_bucket(hash, table.buckets.len());
            prefetch(&table.buckets.offsets, bucket as usize);
            probes.push((table, bucket, hash as u32));
        };
        if let Some(table) = get_table(Move::Substitute, letter_count, TableKind::Deletions) {
            index.visit_deletions(letters, |position, hash| add_probe(table, mix_hash(hash, position)));
        }
        if let Some(table) = get_table(Move::InsertDelete, letter_count - 1, TableKind::Whole) {
            index.visit_deletions(letters, |_, hash| add_probe(table, mix_hash(hash, 0)));
        }
        if let Some(table) = get_table(Move::InsertDelete, letter_count + 1, TableKind::Deletions) {
            let hash = index.hash_word(letters);
            (0..=letter_count).for_each(|position| add_probe(table, mix_hash(hash, position)));
        }
        if let Some(table) = get_table(Move::Anagram, letter_count, TableKind::Multiset) {
            add_probe(table, mix_hash(hash_multiset(letters), 0));
        }

        for &(table, bucket, _) in &*probes {
            prefetch(&table.buckets.values, table.buckets.offsets[bucket as usize] as usize);
        }
        for (table, bucket, hash) in probes.drain(..) {
            let matches = table.buckets.row(bucket).iter().filter(|&&entry| entry ^ hash <= table.index_mask);
            neighbours.extend(matches.map(|entry| table.first_id + (entry & table.index_mask)));
        }
        sort_integers(neighbours);
        neighbours.dedup();
        neighbours.retain(|&id| {
            are_adjacent(letters, words.encode_into((words.key(id), words.letter_count(id)), other_letters), *moves)
        });
        // Ids are in code-point order only within one length.
        if moves.allow(Move::InsertDelete) {
            neighbours.sort_by_key(|&id| words.key(id));
        }
        neighbours
    }
}

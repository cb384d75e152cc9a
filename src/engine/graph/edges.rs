//! Finds the words that are one move apart, by hashing instead of comparing pairs.
//!
//! A word's hash is a sum with one term per letter, so the hash with one letter left out costs one
//! subtraction. Equal hashes are always confirmed letter by letter.

use std::ops::Range;

use hashbrown::HashTable;
use rayon::prelude::*;

use super::bloom_filter::BloomFilter;
use crate::engine::csr::Csr;
use crate::engine::error::Result;
use crate::engine::memory::{par_fill, sort_integers};
use crate::engine::progress::Progress;
use crate::engine::rules::{Move, Moves};
use crate::engine::words::alphabet::{Letter, are_anagrams, compute_weight, hash_letter, hash_multiset};
use crate::engine::words::table::WordTable;

const ROWS_PER_TASK: usize = 1 << 12;
/// Words that differ only after this many letters are searched for within blocks of rows.
const BLOCK_PREFIX_LEN: usize = 2;

/// No pair of words occurs twice among the edge sets of a graph.
#[derive(Default)]
pub struct EdgeSet {
    pub pairs: Vec<[u32; 2]>,
    /// Sets of mutually adjacent words, each in row order.
    pub cliques: Csr,
}

/// Distinct words of one length, one per row.
pub struct LetterMatrix {
    width: usize,
    letters: Vec<Letter>,
    hashes: Vec<u64>,
    /// The caller's id for each row.
    ids: Vec<u32>,
    /// Only edges that are incident to this row or a later one are needed. If it is 0, edges are missed
    /// unless the rows are in code-point order.
    first_required_row: usize,
    rows_per_task: usize,
}

/// A row with the letter at `position` deleted, and the hash of the remainder.
#[derive(Clone, Copy, Default)]
struct Deletion {
    row: u32,
    position: u32,
    hash: u64,
}

impl LetterMatrix {
    pub fn new<'a>(
        width: usize,
        ids: Vec<u32>,
        first_required_row: usize,
        get_key: impl Fn(u32) -> &'a str + Sync,
        words: &WordTable,
    ) -> Self {
        let rows_per_task = words.tuning.limit_task_size(ROWS_PER_TASK);
        let weights = Vec::from_iter((0..width).map(compute_weight));
        let mut letters = par_fill(0, width * ids.len());
        let rows = letters.par_chunks_exact_mut(width).zip(&ids).with_min_len(rows_per_task);
        let hashes = rows.map(|(row, &id)| {
            words.encode_word(get_key(id), row);
            row.iter().zip(&weights).fold(0u64, |sum, (&letter, &weight)| sum.wrapping_add(hash_letter(letter, weight)))
        });
        Self { hashes: hashes.collect(), width, letters, ids, first_required_row, rows_per_task }
    }

    #[inline]
    fn row(&self, row: u32) -> &[Letter] {
        &self.letters[row as usize * self.width..][..self.width]
    }

    /// Finds the edges within this matrix, and those to `shorter`, whose words have one letter fewer.
    pub fn find_edges(&self, shorter: Option<&Self>, moves: Moves, progress: &Progress) -> Result<Vec<EdgeSet>> {
        let position_count = if moves.allow(Move::Substitute) && self.ids.len() > 1 { self.width } else { 0 };
        let global_count = position_count.min(BLOCK_PREFIX_LEN);
        let blocks = [(0..self.ids.len(), 0..global_count)]
            .into_iter()
            .chain(self.split_by_prefix().into_iter().map(|rows| (rows, global_count..position_count)));
        let substitutions = Vec::from_iter(blocks).into_par_iter().flat_map(|(rows, positions)| {
            let positions =
                positions.into_par_iter().with_min_len((4 * self.rows_per_task).div_ceil(rows.len().max(1)));
            positions
                .map(move |position| progress.check_stopped().map(|()| self.find_substitutions(rows.clone(), position)))
        });
        let anagrams = moves.allow(Move::Anagram).then_some(self).into_par_iter().map(Self::find_anagrams);
        let shorter = shorter.filter(|_| moves.allow(Move::InsertDelete)).into_par_iter();
        let edge_sets =
            substitutions.chain(anagrams.chain(shorter.flat_map(|shorter| self.find_deletions(shorter))).map(Ok));
        edge_sets
            .filter(|edges| !edges.as_ref().is_ok_and(|edges| edges.pairs.is_empty() && edges.cliques.len() == 0))
            .collect()
    }

    /// Splits the rows into blocks that fit the cache, such that words with a common prefix of
    /// [`BLOCK_PREFIX_LEN`] letters are in one block.
    fn split_by_prefix(&self) -> Vec<Range<usize>> {
        // Letters of several characters do not sort like their text, so they make no boundary.
        let is_boundary = |&row: &usize| {
            let pairs = self.row(row as u32 - 1).iter().zip(self.row(row as u32)).take(BLOCK_PREFIX_LEN);
            pairs.take_while(|(a, b)| **a.max(b) <= char::MAX as Letter).any(|(a, b)| a != b)
        };
        let (mut blocks, mut start) = (Vec::new(), 0);
        while self.first_required_row == 0
            && let Some(end) = (start + self.rows_per_task..self.ids.len()).find(is_boundary)
        {
            blocks.push(std::mem::replace(&mut start, end)..end);
        }
        blocks.push(start..self.ids.len());
        blocks
    }

    fn find_substitutions(&self, rows: Range<usize>, position: usize) -> EdgeSet {
        let weight = compute_weight(position);
        let block = self.letters[rows.start * self.width..].chunks_exact(self.width).zip(&self.hashes[rows.clone()]);
        let hashes = Vec::from_iter(block.map(|(row, hash)| hash.wrapping_sub(hash_letter(row[position], weight))));
        self.group_rows(rows.start, &hashes, |a, b| {
            let difference_count: u32 = a.iter().zip(b).map(|(a, b)| u32::from(a != b)).sum();
            difference_count == u32::from(a[position] != b[position])
        })
    }

    fn find_anagrams(&self) -> EdgeSet {
        self.group_rows(0, &Vec::from_iter(self.letters.chunks_exact(self.width).map(hash_multiset)), are_anagrams)
    }

    /// Makes a clique of each set of rows that have equal `hashes` and are `equivalent`. `hashes` start at `first_row`.
    fn group_rows(
        &self,
        first_row: usize,
        hashes: &[u64],
        equivalent: impl Fn(&[Letter], &[Letter]) -> bool,
    ) -> EdgeSet {
        // A sort key is the high half of a hash above the row number.
        const ROW_MASK: u64 = u32::MAX as u64;
        let mut sort_keys = self.find_candidate_rows(hashes);
        sort_keys.iter_mut().for_each(|row| *row = hashes[*row as usize] & !ROW_MASK | (*row + first_row as u64));
        sort_integers(&mut sort_keys);

        let mut cliques = Csr::default();
        let (mut rows, mut collisions) = (Vec::new(), Vec::new());
        for run in sort_keys.chunk_by(|a, b| a ^ b <= ROW_MASK).filter(|run| run.len() > 1) {
            rows.extend(run.iter().map(|&sort_key| sort_key as u32));
            // This loops more than once only after a hash collision.
            while let Some(&first_row) = rows.first() {
                let (clique_start, mut last_row) = (cliques.values.len(), first_row);
                cliques.values.push(self.ids[first_row as usize]);
                for &row in &rows[1..] {
                    if equivalent(self.row(first_row), self.row(row)) {
                        cliques.values.push(self.ids[row as usize]);
                        last_row = row;
                    } else {
                        collisions.push(row);
                    }
                }
                rows.clear();
                std::mem::swap(&mut rows, &mut collisions);
                if last_row > first_row && last_row as usize >= self.first_required_row {
                    cliques.finish_row();
                } else {
                    cliques.values.truncate(clique_start);
                }
            }
        }
        EdgeSet { cliques, ..EdgeSet::default() }
    }

    /// The rows whose hash may equal that of another, required row.
    fn find_candidate_rows(&self, hashes: &[u64]) -> Vec<u64> {
        let filter = BloomFilter::new(&hashes[self.first_required_row..]);
        let min_count = if self.first_required_row > 0 { 1 } else { 2 };
        let (mut rows, mut row_count) = (vec![0; hashes.len()], 0);
        for (row, &hash) in hashes.iter().enumerate() {
            rows[row_count] = row as u64;
            row_count += usize::from(filter.may_contain(hash, min_count));
        }
        rows.truncate(row_count);
        rows
    }

    fn find_deletions(&self, shorter: &Self) -> Vec<EdgeSet> {
        // The table uses the low bits of a hash, which are the worst mixed here.
        let remix = |hash: u64| hash.rotate_left(32);
        let hash_row = |&row: &u32| remix(shorter.hashes[row as usize]);
        let mut shorter_rows = HashTable::with_capacity(shorter.ids.len());
        for row in 0..shorter.ids.len() as u32 {
            shorter_rows.insert_unique(hash_row(&row), row, hash_row);
        }
        let confirm_edge = |Deletion { row, position, hash }| {
            let (prefix, suffix) = self.row(row).split_at(position as usize);
            let is_match = |&other: &u32| {
                shorter.hashes[other as usize] == hash
                    && shorter.row(other).starts_with(prefix)
                    && shorter.row(other).ends_with(&suffix[1..])
            };
            let (row, shorter_row) = (row as usize, *shorter_rows.find(remix(hash), is_match)? as usize);
            let is_required = row >= self.first_required_row || shorter_row >= shorter.first_required_row;
            is_required.then(|| [shorter.ids[shorter_row], self.ids[row]])
        };
        let (row_count, filter) = (self.ids.len(), BloomFilter::new(&shorter.hashes));
        let find_in_chunk = |first_row: usize| {
            let candidates = self.list_deletions(first_row..row_count.min(first_row + self.rows_per_task), &filter);
            EdgeSet { pairs: candidates.into_iter().filter_map(confirm_edge).collect(), ..EdgeSet::default() }
        };
        (0..row_count).into_par_iter().step_by(self.rows_per_task).map(find_in_chunk).collect()
    }

    /// The deletions in `rows` that pass `filter`. That is unpredictable, so the loop does not branch on it.
    fn list_deletions(&self, rows: Range<usize>, filter: &BloomFilter) -> Vec<Deletion> {
        let weights = Vec::from_iter((0..self.width).map(compute_weight));
        let (mut deletions, mut count) = (Vec::new(), 0);
        for row in rows {
            deletions.resize(deletions.len().max(count + self.width), Deletion::default());
            let (mut hash, mut next_letter) = (self.hashes[row], None);
            // From the last position to the first, each letter is replaced by the one after it.
            for (position, (&letter, &weight)) in self.row(row as u32).iter().zip(&weights).enumerate().rev() {
                hash = hash.wrapping_sub(hash_letter(letter, weight));
                hash = hash.wrapping_add(hash_letter(next_letter.unwrap_or(0), weight));
                // Deleting either `o` of `book` gives the same word.
                let is_distinct = next_letter.replace(letter) != Some(letter);
                deletions[count] = Deletion { row: row as u32, position: position as u32, hash };
                count += usize::from(is_distinct & filter.may_contain(hash, 1));
            }
        }
        deletions.truncate(count);
        deletions
    }
}

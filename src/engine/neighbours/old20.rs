//! OLD20: the mean Levenshtein distance to the 20 nearest other words (Yarkoni, Balota and Yap, "Moving Beyond
//! Coltheart's N", 2008).
//!
//! A block of similar queries of one length walks each trie together, with one query in each SIMD lane and one
//! column of the edit matrix in its bits (Myers, 1999; Hyyrö, "A Bit-Vector Algorithm for Computing Levenshtein and
//! Damerau Edit Distances", 2003). All words of a trie have one length, so they end on one diagonal of the matrix.
//! Invariant: values never decrease along a diagonal. So a subtree is skipped once every lane has reached its 20th
//! distance so far, and a length once its difference has.

use std::ops::{BitAnd, BitOr, BitXor, Not, Range, Shl};

use fearless_simd::{Level, dispatch};
use rapidfuzz::distance::levenshtein;
use rayon::prelude::*;

use super::trie::{Trie, TrieCache};
use crate::engine::error::Result;
use crate::engine::progress::Progress;
use crate::engine::words::alphabet::Letter;
use crate::engine::words::table::WordTable;

const NEAREST_COUNT: usize = 20;
const LANE_COUNT: usize = 32;
/// What one key adds to a `Progress`, whose unit in an analysis is an edge visited from one source.
pub const WORK_PER_KEY: usize = 100_000;

/// `keys` have their letter counts.
pub fn compute_old20(
    words: &WordTable,
    tries: &TrieCache,
    keys: &[(&str, usize)],
    progress: &Progress,
) -> Result<Vec<Option<f64>>> {
    let mut order = Vec::from_iter((0..keys.len()).filter(|&index| keys[index].1 > 0));
    order.par_sort_by_key(|&index| (keys[index].1, keys[index].0));
    let duplicates = Vec::from_iter(order.chunk_by(|&a, &b| keys[a] == keys[b]));
    let create_query =
        |indexes: &[usize]| Query { key_index: indexes[0], nearest: NearestDistances::with_limit(u16::MAX) };
    let mut queries = Vec::from_iter(duplicates.iter().copied().map(create_query));
    let search = Search { words, tries, keys, progress, level: Level::new() };

    // A block costs as much as its highest limit. So the limits are first estimated, and similar ones are grouped.
    search.run(&mut queries, Scope::FirstLetter)?;
    queries.iter_mut().for_each(|query| query.nearest = NearestDistances::with_limit(query.nearest.limit));
    queries.par_sort_by_key(|query| (keys[query.key_index].1, query.nearest.limit));
    search.run(&mut queries, Scope::AllWords)?;

    let mut means = vec![None; keys.len()];
    queries.iter().for_each(|query| means[query.key_index] = query.nearest.compute_mean());
    duplicates.iter().for_each(|indexes| indexes.iter().for_each(|&index| means[index] = means[indexes[0]]));
    Ok(means)
}

struct Query {
    key_index: usize,
    nearest: NearestDistances,
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// The words that start like a block's first query, which give an upper bound cheaply.
    FirstLetter,
    AllWords,
}

struct Search<'a> {
    words: &'a WordTable,
    tries: &'a TrieCache,
    keys: &'a [(&'a str, usize)],
    progress: &'a Progress,
    level: Level,
}

impl Search<'_> {
    /// `queries` are sorted by length.
    fn run(&self, queries: &mut [Query], scope: Scope) -> Result<()> {
        let runs = queries.chunk_by_mut(|a, b| self.keys[a.key_index].1 == self.keys[b.key_index].1);
        let blocks = Vec::from_iter(runs.flat_map(|run| run.chunks_mut(LANE_COUNT)));
        blocks.into_par_iter().with_max_len(4).try_for_each(|block| self.search_block(block, scope))
    }

    fn search_block(&self, block: &mut [Query], scope: Scope) -> Result<()> {
        let encode_query = |query: &Query| self.words.encode_into(self.keys[query.key_index], &mut Vec::new()).to_vec();
        let patterns = Vec::from_iter(block.iter().map(encode_query));
        let pattern_len = patterns[0].len();
        for letter_count in order_lengths(self.words, pattern_len) {
            self.progress.check_stopped()?;
            if block.iter().all(|query| usize::from(query.nearest.limit) <= letter_count.abs_diff(pattern_len)) {
                break;
            }
            let get_trie = || self.tries.get(self.words, letter_count);
            match pattern_len {
                ..=16 => {
                    dispatch!(self.level, _ => search_trie::<u16>(get_trie(), letter_count, scope, &patterns, block))
                }
                17..=32 => {
                    dispatch!(self.level, _ => search_trie::<u32>(get_trie(), letter_count, scope, &patterns, block))
                }
                _ if scope == Scope::AllWords => compare_pairwise(self.words, letter_count, &patterns, block),
                _ => break,
            }
        }
        self.progress.advance(if scope == Scope::AllWords { WORK_PER_KEY * block.len() } else { 0 })
    }
}

/// The lengths that have words, nearest to `letter_count` first.
fn order_lengths(words: &WordTable, letter_count: usize) -> Vec<usize> {
    let mut lengths = Vec::from_iter(words.lengths());
    lengths.sort_by_key(|length| length.abs_diff(letter_count));
    lengths
}

#[derive(Clone)]
struct NearestDistances {
    distances: [u16; NEAREST_COUNT],
    /// The maximum of `distances`.
    limit: u16,
}

impl NearestDistances {
    /// As if 20 words had been found at the distance `limit`. `u16::MAX` stands for none.
    fn with_limit(limit: u16) -> Self {
        Self { distances: [limit; _], limit }
    }

    /// `distance` must be below the limit. A distance of 0 is to the query itself.
    #[inline(always)]
    fn insert(&mut self, distance: u16) {
        if distance > 0
            && let Some(slot) = self.distances.iter_mut().find(|slot| **slot == self.limit)
        {
            *slot = distance;
            self.limit = self.distances.into_iter().fold(0, u16::max);
        }
    }

    fn compute_mean(&self) -> Option<f64> {
        let sum: u32 = self.distances.into_iter().map(u32::from).sum();
        (self.limit < u16::MAX).then(|| f64::from(sum) / NEAREST_COUNT as f64)
    }
}

/// An integer with one bit for each letter of a query.
trait BitVector:
    Copy
    + Eq
    + From<u8>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
{
    fn add_wrapping(self, other: Self) -> Self;
}

impl BitVector for u16 {
    #[inline(always)]
    fn add_wrapping(self, other: Self) -> Self {
        self.wrapping_add(other)
    }
}

impl BitVector for u32 {
    #[inline(always)]
    fn add_wrapping(self, other: Self) -> Self {
        self.wrapping_add(other)
    }
}

/// One column of each lane's edit matrix: where it rises and falls, and its value on the final diagonal.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column<T> {
    rises: [T; LANE_COUNT],
    falls: [T; LANE_COUNT],
    distances: [u16; LANE_COUNT],
}

impl<T: BitVector> Column<T> {
    /// The next column, for a letter that occurs in the queries at `matches`.
    #[inline(always)]
    fn advance(&self, matches: &[T; LANE_COUNT], diagonal_bit: T) -> Self {
        let mut next = *self;
        for (lane, &matches) in matches.iter().enumerate() {
            let (rises, falls) = (self.rises[lane], self.falls[lane]);
            let unchanged = ((matches & rises).add_wrapping(rises) ^ rises) | matches | falls;
            let row_rises = (falls | !(unchanged | rises)) << 1 | T::from(1);
            next.rises[lane] = (unchanged & rises) << 1 | !(row_rises | unchanged);
            next.falls[lane] = row_rises & unchanged;
            next.distances[lane] =
                self.distances[lane].wrapping_add(u16::from(!unchanged & diagonal_bit != T::from(0)));
        }
        next
    }
}

#[inline(always)]
fn search_trie<T: BitVector>(
    trie: &Trie,
    letter_count: usize,
    scope: Scope,
    patterns: &[Vec<Letter>],
    block: &mut [Query],
) {
    let (query_len, zero) = (patterns[0].len(), T::from(0));
    let mut matches = vec![[zero; LANE_COUNT]; trie.letter_indexes.len()];
    for (lane, query) in patterns.iter().enumerate() {
        for (position, letter) in query.iter().enumerate() {
            if let Some(&letter_index) = trie.letter_indexes.get(letter) {
                let bits = &mut matches[letter_index as usize][lane];
                *bits = *bits | T::from(1) << position;
            }
        }
    }
    let get_diagonal_bit =
        |depth: usize| (depth + query_len).checked_sub(letter_count).map_or(zero, |row| T::from(1) << row);
    let diagonal_bits = Vec::from_iter((0..letter_count).map(get_diagonal_bit));
    let root = Column { rises: [!zero; _], falls: [zero; _], distances: [query_len.abs_diff(letter_count) as u16; _] };
    let mut columns = vec![root; letter_count];
    // Unused lanes have the limit 0, which no distance is below.
    let mut limits: [u16; LANE_COUNT] =
        std::array::from_fn(|lane| block.get(lane).map_or(0, |query| query.nearest.limit));

    // Words with the queries' first letter come first, because they lower the limits soonest.
    let first_node = trie.find_root_child(patterns[0][0]).unwrap_or(0);
    let ranges = match scope {
        Scope::FirstLetter => [first_node..trie.nodes[first_node].subtree_end as usize, 0..0],
        Scope::AllWords => [first_node..trie.nodes.len(), 0..first_node],
    };
    for Range { start: mut index, end } in ranges {
        while index < end {
            let node = trie.nodes[index];
            let depth = node.depth as usize;
            let column = columns[depth].advance(&matches[node.letter_index as usize], diagonal_bits[depth]);
            let slack = limits
                .iter()
                .zip(&column.distances)
                .fold(0, |any, (limit, &distance)| any | limit.saturating_sub(distance));
            index += 1;
            if slack == 0 {
                index = node.subtree_end as usize;
            } else if let Some(slot) = columns.get_mut(depth + 1) {
                *slot = column;
            } else {
                let is_nearer = |lane: usize| u32::from(column.distances[lane] < limits[lane]) << lane;
                let mut lanes = (0..LANE_COUNT).fold(0, |lanes, lane| lanes | is_nearer(lane));
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize;
                    block[lane].nearest.insert(column.distances[lane]);
                    limits[lane] = block[lane].nearest.limit;
                    lanes &= lanes - 1;
                }
            }
        }
    }
}

/// For queries that do not fit a lane.
fn compare_pairwise(words: &WordTable, letter_count: usize, patterns: &[Vec<Letter>], block: &mut [Query]) {
    let comparators =
        Vec::from_iter(patterns.iter().map(|query| levenshtein::BatchComparator::new(query.iter().copied())));
    let mut buffer = Vec::new();
    for id in words.ids_with_length(letter_count) {
        let letters = words.encode_into((words.key(id), letter_count), &mut buffer);
        for (comparator, Query { nearest, .. }) in comparators.iter().zip(&mut *block) {
            let arguments = levenshtein::Args::default().score_cutoff(usize::from(nearest.limit) - 1);
            if let Some(distance) = comparator.distance_with_args(letters.iter().copied(), &arguments) {
                nearest.insert(distance as u16);
            }
        }
    }
}

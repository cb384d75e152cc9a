//! The results of a batch of queries, by query index.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::collector::ResultRecord;
use super::options::{Paths, SolveOptions};
use super::prepared::PreparedQueries;
use super::queries::Vocabulary;
use super::search_query::Outcome;
use crate::engine::csr::Csr;
use crate::engine::memory::{extend_fixed_width, prefetch};
use crate::engine::status::Status;
use crate::engine::words::WordId;

/// Most paths have at most this many words.
pub const PATH_COPY_WIDTH: usize = 32;
const PREFETCH_DISTANCE: usize = 24;

pub struct QueryResults {
    pub options: SolveOptions,
    pub(super) prepared: PreparedQueries,
    /// The bits of each query's [`Outcome`].
    pub(super) outcomes: Vec<u32>,
    /// Empty unless paths are counted.
    pub(super) counts: Vec<u64>,
    /// The bits of each query's [`PathLocation`]. Empty unless paths are reported.
    pub(super) path_locations: Vec<u64>,
    /// The paths that each task stored, without unlisted endpoints.
    pub(super) task_paths: Vec<Vec<WordId>>,
    /// Empty unless longer paths are listed without a limit.
    pub(super) has_too_many_longer_paths: Vec<bool>,
    /// An upper bound on the estimated size of any word in a path.
    pub(super) max_word_bytes: u64,
}

#[derive(Clone, Copy)]
struct PathLocation {
    task_index: u32,
    offset: u32,
}

impl PathLocation {
    #[inline]
    fn to_bits(self) -> u64 {
        u64::from(self.task_index) << 32 | u64::from(self.offset)
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        Self { task_index: (bits >> 32) as u32, offset: bits as u32 }
    }
}

/// The result columns while tasks write to them. Each query is in one task, so no slot has two writers.
pub struct ResultSlots<'a> {
    outcomes: &'a [AtomicU32],
    counts: &'a [AtomicU64],
    path_locations: &'a [AtomicU64],
}

impl<'a> ResultSlots<'a> {
    pub fn new(outcomes: &'a mut [u32], counts: &'a mut [u64], path_locations: &'a mut [u64]) -> Self {
        Self {
            outcomes: AtomicU32::from_mut_slice(outcomes),
            counts: AtomicU64::from_mut_slice(counts),
            path_locations: AtomicU64::from_mut_slice(path_locations),
        }
    }

    pub fn store(&self, task_index: u32, records: &[ResultRecord]) {
        for (position, record) in records.iter().enumerate() {
            let later_query = records.get(position + 16).map_or(0, |later| later.query_index as usize);
            prefetch(self.outcomes, later_query);
            prefetch(self.path_locations, later_query.min(self.path_locations.len()));
            let query = record.query_index as usize;
            self.outcomes[query].store(record.steps, Relaxed);
            if let Some(slot) = self.counts.get(query) {
                slot.store(record.path_count, Relaxed);
            }
            if let Some(slot) = self.path_locations.get(query) {
                slot.store(PathLocation { task_index, offset: record.path_offset }.to_bits(), Relaxed);
            }
        }
    }
}

impl QueryResults {
    pub fn len(&self) -> usize {
        self.outcomes.len()
    }

    pub fn vocabulary(&self) -> Vocabulary<'_> {
        self.prepared.vocabulary()
    }

    pub fn endpoints(&self) -> &[[WordId; 2]] {
        &self.prepared.queries.endpoints
    }

    #[inline]
    pub fn label_endpoints(&self, query: usize) -> [WordId; 2] {
        self.prepared.queries.label_endpoints(self.prepared.dictionary.table(), query)
    }

    #[inline]
    pub fn steps(&self, query: usize) -> Option<u32> {
        self.path_length(query).checked_sub(1)
    }

    /// The number of words in a path, or 0 if there is none.
    #[inline]
    pub fn path_length(&self, query: usize) -> u32 {
        Outcome(self.outcomes[query]).path_length()
    }

    #[inline]
    pub fn status(&self, query: usize) -> Status {
        if self.has_too_many_paths(query) { Status::TooManyLadders } else { Outcome(self.outcomes[query]).status() }
    }

    #[inline]
    pub fn has_too_many_paths(&self, query: usize) -> bool {
        self.options.paths == Paths::All
            && (self.options.exceeds_path_limit(self.path_count(query))
                || self.has_too_many_longer_paths.get(query) == Some(&true))
    }

    /// About the most bytes that a path of `query` with this many words takes in an output batch.
    #[inline]
    pub fn estimate_path_bytes(&self, query: usize, path_length: usize) -> usize {
        let get_bytes = |id| self.vocabulary().listed.estimate_word_bytes(self.vocabulary().letter_count(id));
        if path_length == 0 {
            0
        } else {
            path_length * self.endpoints()[query].map(get_bytes).into_iter().fold(0, usize::max)
        }
    }

    /// The number of shortest paths if they are counted, and otherwise at most 1.
    #[inline]
    pub fn path_count(&self, query: usize) -> u64 {
        self.steps(query).map_or(0, |_| self.counts.get(query).copied().unwrap_or(1))
    }

    #[inline]
    pub fn reported_path_count(&self, query: usize) -> u64 {
        self.steps(query).map_or(0, |_| self.options.limit_path_count(self.path_count(query)))
    }

    /// Paths are stored in the order of their searches, so reading them in query order misses the cache.
    #[inline]
    pub(super) fn prefetch_paths_after(&self, query: usize) {
        if let Some(location) = self.path_locations.get(query + PREFETCH_DISTANCE).copied().map(PathLocation::from_bits)
            && let Some(paths) = self.task_paths.get(location.task_index as usize)
        {
            [0, 16, 32].into_iter().for_each(|word| prefetch(paths, location.offset as usize + word));
        }
    }

    /// The unlisted start and target of a query, which stored paths leave out.
    #[inline]
    fn unlisted_endpoints(&self, query: usize) -> [Option<WordId>; 2] {
        self.endpoints()[query].map(|id| self.vocabulary().unlisted_index(id).map(|_| id))
    }

    #[inline]
    fn stored_path_length(&self, query: usize) -> usize {
        let [start, target] = self.unlisted_endpoints(query);
        self.path_length(query) as usize - usize::from(start.is_some()) - usize::from(target.is_some())
    }

    /// A slice that starts with the query's paths from `path_index`, or `None` if they were not stored.
    #[inline]
    pub(super) fn get_stored_paths(&self, query: usize, path_index: u64) -> Option<&[WordId]> {
        // A path of up to two words consists of its endpoints.
        if self.path_length(query) <= 2 {
            return Some(&[]);
        }
        let PathLocation { task_index, offset } = PathLocation::from_bits(self.path_locations[query]);
        let paths = self.task_paths.get(task_index as usize)?.get(offset as usize..)?;
        Some(&paths[path_index as usize * self.stored_path_length(query)..])
    }

    /// Appends the first `path_count` paths of `stored` in full, or an empty row if the query has no path.
    #[inline]
    pub(super) fn append_with_endpoints(&self, query: usize, stored: &[WordId], path_count: usize, output: &mut Csr) {
        let path_length = self.path_length(query) as usize;
        if path_length <= 2 {
            return output.push_row(self.label_endpoints(query).into_iter().take(path_length));
        }
        let ([start, target], stored_length) = (self.unlisted_endpoints(query), self.stored_path_length(query));
        for index in 0..path_count {
            output.values.extend(start);
            extend_fixed_width::<_, PATH_COPY_WIDTH>(
                &mut output.values,
                &stored[index * stored_length..],
                stored_length,
            );
            output.push_row(target);
            if !self.prepared.queries.spellings.is_empty() {
                let end = output.values.len();
                [output.values[end - path_length], output.values[end - 1]] = self.label_endpoints(query);
            }
        }
    }
}

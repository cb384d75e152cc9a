//! Collects the results of one task.

use std::ops::Range;

use super::options::{Paths, SolveOptions};
use super::search_query::SearchQuery;
use crate::engine::graph::Vertex;
use crate::engine::graph::augmented::AugmentedGraph;
use crate::engine::search::Distances;
use crate::engine::search::path::{PathBacktracker, SearchResult};
use crate::engine::search::path_count::PathCounter;
use crate::engine::words::WordId;

/// The `path_offset` of paths that were not stored. It is out of bounds for any task's paths.
const NOT_STORED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct ResultRecord {
    pub query_index: u32,
    pub steps: u32,
    /// Where the query's paths start in the task's paths.
    pub path_offset: u32,
    pub path_count: u64,
}

pub struct ResultCollector<'a> {
    pub augmented: &'a AugmentedGraph,
    options: &'a SolveOptions,
    /// Present if common words are preferred.
    ranks: Option<&'a [u32]>,
    /// If present, the paths to store for each query, regardless of `path_capacity`.
    path_indexes: Option<Range<u64>>,
    /// The maximum length of `paths`.
    path_capacity: usize,
    backtracker: PathBacktracker,
    /// The stored paths, concatenated. They run between entry vertices, so they have no virtual vertices.
    paths: Vec<Vertex>,
    pub records: Vec<ResultRecord>,
}

impl<'a> ResultCollector<'a> {
    pub fn new(
        augmented: &'a AugmentedGraph,
        options: &'a SolveOptions,
        ranks: Option<&'a [u32]>,
        query_count: usize,
        path_capacity: usize,
    ) -> Self {
        Self {
            augmented,
            options,
            ranks,
            path_indexes: None,
            path_capacity,
            backtracker: PathBacktracker::default(),
            paths: Vec::new(),
            records: Vec::with_capacity(query_count),
        }
    }

    pub fn with_path_indexes(self, path_indexes: Range<u64>) -> Self {
        Self { path_indexes: Some(path_indexes), ..self }
    }

    /// Reserves one path for each of `distances`.
    pub fn reserve_paths(&mut self, distances: &[u32]) {
        if self.options.paths != Paths::None {
            let word_count: usize = distances.iter().map(|&distance| distance as usize + 1).sum();
            self.paths.reserve_exact(word_count.min(self.path_capacity));
        }
    }

    #[inline]
    pub fn needs_only_distances(&self) -> bool {
        self.options.paths == Paths::None && !self.options.count
    }

    #[inline]
    pub fn needs_only_first_path(&self) -> bool {
        self.options.paths == Paths::One && !self.options.count && self.ranks.is_none()
    }

    /// Adds a record, and returns which of the query's `requested_count` paths to store. `distance` is
    /// between entry vertices.
    #[inline]
    fn push_record(&mut self, query: SearchQuery, distance: u32, path_count: u64, requested_count: u64) -> Range<u64> {
        let free_capacity = self.path_capacity.saturating_sub(self.paths.len());
        let is_reported = self.options.max_steps.is_none_or(|max_steps| distance <= max_steps);
        let is_stored = is_reported && requested_count.saturating_mul(u64::from(distance) + 1) <= free_capacity as u64;
        let virtual_count = u32::from(self.augmented.is_virtual(query.source))
            + u32::from(self.augmented.is_virtual(query.destination));
        self.records.push(ResultRecord {
            query_index: query.index,
            steps: distance + virtual_count,
            path_offset: if is_stored { self.paths.len() as u32 } else { NOT_STORED },
            path_count,
        });
        self.path_indexes.clone().unwrap_or(0..if is_stored { requested_count } else { 0 })
    }

    #[inline]
    pub fn add_distance(&mut self, query: SearchQuery, distance: u32) {
        self.push_record(query, distance, 1, 0);
    }

    /// Adds a query's first path, which runs from its start.
    pub fn add_path(&mut self, query: SearchQuery, path: &[Vertex]) {
        if !self.push_record(query, path.len() as u32 - 1, 1, 1).is_empty() {
            self.paths.extend(path);
        }
    }

    /// Adds all that the options request. `result` must have distances from the query's start, and
    /// `finish_paths` must be called before they change.
    #[inline]
    pub fn add_result<D: Distances>(
        &mut self,
        query: SearchQuery,
        result: &SearchResult<D>,
        counter: &mut PathCounter,
    ) {
        if self.needs_only_first_path() {
            if !self.push_record(query, result.distance, 1, 1).is_empty() {
                self.backtracker.enqueue(result, &mut self.paths);
            }
            return;
        }
        let path_count = counter.count_paths(result, self.ranks);
        for path_index in
            self.push_record(query, result.distance, path_count, self.options.limit_path_count(path_count))
        {
            counter.append_path(result.graph, result.distance, path_index, &mut self.paths);
        }
    }

    pub fn finish_paths(&mut self, distances: &impl Distances) {
        self.backtracker.finish(&self.augmented.graph, distances, &mut self.paths);
    }

    pub fn into_paths(mut self) -> Vec<WordId> {
        let graph = &*self.augmented.graph;
        self.paths.iter_mut().for_each(|vertex| *vertex = graph.word_id(*vertex));
        // The paths outlive the task, so spare capacity would add to the peak memory.
        if 8 * self.paths.capacity() > 9 * self.paths.len() { self.paths.clone() } else { self.paths }
    }
}

//! Results as plain Rust values, for callers without tables.

use std::fmt;

use super::Solver;
use super::ladder_graph::LadderGraph;
use super::near_shortest::NearShortestPaths;
use super::results::{PATH_COPY_WIDTH, QueryResults};
use crate::engine::csr::Csr;
use crate::engine::error::Result;
use crate::engine::status::Status;

const MAX_PATHS_PER_CHUNK: u64 = 1 << 14;

/// The results of some queries, in their order.
pub struct Solutions {
    /// Finds the ladders that `results` did not store.
    solver: Solver,
    results: QueryResults,
}

impl Solutions {
    pub(super) fn new(solver: Solver, results: QueryResults) -> Self {
        Self { solver, results }
    }

    /// The result of the query with this index.
    ///
    /// # Panics
    ///
    /// If `query` is out of bounds.
    pub fn get(&self, query: usize) -> Solution<'_> {
        assert!(query < self.results.len(), "query index {query} is out of bounds for {} queries", self.results.len());
        Solution { solutions: self, query }
    }

    /// The result of each query.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Solution<'_>> {
        (0..self.results.len()).map(|query| {
            self.results.prefetch_paths_after(query);
            self.get(query)
        })
    }
}

/// The result of one query.
#[derive(Clone, Copy)]
pub struct Solution<'a> {
    solutions: &'a Solutions,
    query: usize,
}

impl<'a> Solution<'a> {
    /// The outcome of the query.
    pub fn status(self) -> Status {
        self.solutions.results.status(self.query)
    }

    /// The number of steps in a shortest ladder.
    pub fn steps(self) -> Option<u32> {
        self.solutions.results.steps(self.query)
    }

    /// The number of shortest ladders, up to 2⁶³ − 1, if the options count them.
    pub fn count(self) -> Option<u64> {
        let results = &self.solutions.results;
        results.options.needs_counts().then(|| results.path_count(self.query))
    }

    /// The first ladder, unless there is none or the options request none.
    pub fn ladder(self) -> Option<Vec<&'a str>> {
        self.ladders().next()
    }

    /// The ladders that the options request, generated lazily.
    pub fn ladders(self) -> impl Iterator<Item = Vec<&'a str>> {
        let Solutions { solver, results } = self.solutions;
        let spell = |path: &[u32]| Vec::from_iter(path.iter().map(|&id| results.vocabulary().spelling(id)));
        let lists_longer_paths = results.options.lists_longer_paths();
        let mut longer_paths =
            lists_longer_paths.then(|| NearShortestPaths::list_reported(results, self.query)).flatten();
        let near_shortest = std::iter::from_fn(move || {
            let mut path = Csr::default();
            longer_paths.as_mut()?.append_next(&mut path).then(|| spell(&path.values))
        });

        let path_count = if lists_longer_paths { 0 } else { results.reported_path_count(self.query) };
        let (mut chunk, mut chunk_indexes) = (Csr::default(), 0..0);
        near_shortest.chain((0..path_count).map(move |index| {
            // Chunks double in size, so that the first ladder is immediate and a long list is fast.
            if index == chunk_indexes.end {
                chunk_indexes = index..path_count.min(index + index.clamp(1, MAX_PATHS_PER_CHUNK));
                chunk = Csr::with_capacity(1, PATH_COPY_WIDTH + 2);
                solver.append_paths(results, self.query, chunk_indexes.clone(), &mut chunk);
            }
            spell(chunk.row((index - chunk_indexes.start) as u32))
        }))
    }

    /// The graph of all shortest ladders, unless there is none. Fails if it is too large to draw.
    pub fn graph(self) -> Result<Option<LadderGraph>> {
        self.steps().map(|steps| LadderGraph::build(&self.solutions.results, self.query, steps)).transpose()
    }
}

impl fmt::Debug for Solutions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

impl fmt::Debug for Solution<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Solution").field("status", &self.status()).field("ladder", &self.ladder()).finish()
    }
}

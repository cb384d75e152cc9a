//! Lists the ladders that repeat no word and are at most a few steps longer than the shortest.
//!
//! For each length in turn, a depth-first search runs back from the target, through only the vertices that are near
//! enough to the start. That bound ignores the words already used, so a branch can be a dead end of exponential
//! size. A search that stalls therefore recomputes the bound exactly, which keeps the delay between ladders
//! polynomial.

use foldhash::HashSet;

use super::options::MAX_LISTED_PATHS;
use super::query_graph::QueryGraph;
use super::results::QueryResults;
use crate::engine::csr::Csr;
use crate::engine::graph::Vertex;
use crate::engine::search::bfs::Bfs;
use crate::engine::search::buffers::SearchBuffers;

/// This many edge scans for each vertex in range cost several times as much as recomputing the bound.
const STALLED_WORK_PER_VERTEX: usize = 64;

pub struct NearShortestPaths {
    query: QueryGraph,
    /// The steps of the ladders that are being listed, and the most that any may have.
    steps: u32,
    max_steps: u32,
    is_started: bool,
    remaining_count: u64,
    /// The vertices from the target backwards.
    path: Vec<Vertex>,
    path_vertices: HashSet<Vertex>,
    /// The untried choices for each position of `path` and the one after it, in reverse order.
    candidates: Vec<Vertex>,
    candidate_starts: Vec<usize>,
    /// The edges scanned since the search last reached the start, and how many make it a stall.
    stalled_work: usize,
    max_stalled_work: usize,
}

impl NearShortestPaths {
    /// Returns `None` if the query has no ladder. Lists at most `max_count` ladders.
    pub fn new(results: &QueryResults, query: usize, max_count: u64) -> Option<Self> {
        let (steps, options) = (results.steps(query)?, &results.options);
        // Any longer ladder from a word to itself repeats it.
        let extra_steps = if steps == 0 { 0 } else { options.extra_steps.unwrap_or(0) };
        let max_steps = steps.saturating_add(extra_steps).min(options.max_steps.unwrap_or(u32::MAX));
        let query = QueryGraph::new(results, query, max_steps);
        Some(Self {
            steps,
            max_steps: max_steps.min(query.reached_count as u32 + 1),
            is_started: false,
            remaining_count: max_count,
            path: Vec::new(),
            path_vertices: HashSet::default(),
            candidates: Vec::new(),
            candidate_starts: Vec::new(),
            stalled_work: 0,
            max_stalled_work: results
                .vocabulary()
                .listed
                .tuning
                .limit_task_size(STALLED_WORK_PER_VERTEX * query.reached_count),
            query,
        })
    }

    /// The ladders that the options report for a query.
    pub fn list_reported(results: &QueryResults, query: usize) -> Option<Self> {
        let max_count =
            if results.has_too_many_paths(query) { 1 } else { results.options.max_paths.map_or(u64::MAX, u64::from) };
        Self::new(results, query, max_count)
    }

    pub fn exceeds_path_limit(results: &QueryResults, query: usize) -> bool {
        results.path_count(query) > MAX_LISTED_PATHS
            || Self::new(results, query, u64::MAX)
                .is_some_and(|mut paths| (0..=MAX_LISTED_PATHS).all(|_| paths.advance()))
    }

    /// Appends the next ladder as a row, or returns false at the end.
    pub fn append_next(&mut self, output: &mut Csr) -> bool {
        if self.remaining_count == 0 || !self.advance() {
            return false;
        }
        self.remaining_count -= 1;
        let QueryGraph { graph, is_virtual, labels, .. } = &self.query;
        let inner =
            self.path.iter().rev().skip(usize::from(!is_virtual[0])).take((self.steps as usize).saturating_sub(1));
        output.values.push(labels[0]);
        output.values.extend(inner.map(|&vertex| graph.word_id(vertex)));
        output.push_row((self.steps > 0).then_some(labels[1]));
        true
    }

    /// Sets `path` to the listed words of the next ladder.
    fn advance(&mut self) -> bool {
        while self.steps <= self.max_steps {
            let edge_count = self.steps.checked_sub(self.query.count_virtual_endpoints());
            if !std::mem::replace(&mut self.is_started, true) {
                // Two unlisted words that are equal or adjacent have a ladder without a listed word.
                let Some(edge_count) = edge_count else { return true };
                self.candidate_starts.push(0);
                self.candidates.extend(
                    self.query.entries[1].iter().rev().filter(|&&entry| self.query.is_within(entry, edge_count)),
                );
            }
            if edge_count.is_some_and(|edge_count| self.continue_search(edge_count)) {
                return true;
            }
            (self.steps, self.is_started) = (self.steps + 1, false);
        }
        false
    }

    /// Finds the next path with exactly `edge_count` edges between entry vertices.
    fn continue_search(&mut self, edge_count: u32) -> bool {
        while let Some(&candidate_start) = self.candidate_starts.last() {
            if self.candidates.len() == candidate_start {
                self.pop_vertex();
                continue;
            }
            let vertex = self.candidates.pop().expect("this position has a candidate");
            let remaining = edge_count - self.path.len() as u32;
            self.path.push(vertex);
            self.path_vertices.insert(vertex);
            self.candidate_starts.push(self.candidates.len());
            let is_source = self.query.is_within(vertex, 0);
            if is_source {
                self.stalled_work = 0;
            }
            if remaining == 0 {
                return true;
            } else if !is_source || self.query.is_virtual[0] {
                self.add_candidates(vertex, remaining - 1);
            }
            if self.stalled_work > self.max_stalled_work {
                self.stalled_work = 0;
                while !self.path.is_empty() && !self.can_reach_start(edge_count) {
                    self.pop_vertex();
                }
            }
        }
        false
    }

    fn add_candidates(&mut self, vertex: Vertex, max_distance: u32) {
        let (graph, first_index) = (&*self.query.graph, self.candidates.len());
        self.stalled_work += graph.degree(vertex);
        let neighbours = graph.all_neighbours(vertex);
        self.candidates.extend(
            neighbours.filter(|&next| self.query.is_within(next, max_distance) && !self.path_vertices.contains(&next)),
        );
        if graph.clique_count() > 0 {
            self.candidates[first_index..].sort_by_key(|&next| graph.sort_key(next));
        }
        self.candidates[first_index..].reverse();
    }

    fn pop_vertex(&mut self) {
        self.candidates.truncate(self.candidate_starts.pop().unwrap_or(0));
        self.path.pop().inspect(|vertex| _ = self.path_vertices.remove(vertex));
    }

    /// Whether the path can be completed within `edge_count` edges without repeating a vertex.
    fn can_reach_start(&self, edge_count: u32) -> bool {
        let (graph, last) = (&*self.query.graph, self.path[self.path.len() - 1]);
        let is_unused = |vertex| {
            self.query.is_within(vertex, edge_count) && (vertex == last || !self.path_vertices.contains(&vertex))
        };
        let search = |bfs: &mut Bfs| {
            bfs.start(
                graph,
                &Vec::from_iter(self.query.entries[0].iter().copied().filter(|&source| is_unused(source))),
            );
            while bfs.distance(last).is_none()
                && !bfs.frontier().is_empty()
                && bfs.depth() + self.path.len() as u32 <= edge_count
            {
                bfs.expand_level_filtered(graph, is_unused, |_| true);
            }
            bfs.distance(last).is_some()
        };
        SearchBuffers::with(|buffers| search(&mut buffers.backward))
    }
}

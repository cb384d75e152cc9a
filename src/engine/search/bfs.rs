//! Level-synchronous breadth-first search (Moore, "The Shortest Path Through a Maze", 1959).
//!
//! Invariant: a vertex has been visited if and only if its stamp is at least `epoch_base`, and its
//! distance is then the difference. Each search raises `epoch_base` above all earlier stamps, so no
//! array is cleared between searches.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::Distances;
use crate::engine::graph::{Clique, Graph, Vertex};
use crate::engine::memory::{ensure_len, prefetch};

/// The cost of starting on an adjacency list, in edges.
const LIST_COST: usize = 5;
/// The number of frontier vertices whose adjacency lists are prefetched together.
const FRONTIER_CHUNK_SIZE: usize = 128;
/// Frontier chunks of at most this size skip prefetching.
const MAX_UNBATCHED_SIZE: usize = 3;

#[derive(Default)]
pub struct Bfs {
    vertex_stamps: Vec<u32>,
    clique_stamps: Vec<u32>,
    epoch_base: u32,
    depth: u32,
    /// The visited vertices, in order of distance.
    queue: Vec<Vertex>,
    /// The part of `queue` at distance `depth`.
    frontier: Range<usize>,
    frontier_cliques: Vec<Clique>,
    /// The concatenated adjacency lists of one frontier chunk.
    chunk_neighbours: Vec<Vertex>,
    /// The work since `start`, in edges.
    cost: usize,
}

impl Bfs {
    pub fn start(&mut self, graph: &Graph, sources: &[Vertex]) {
        self.epoch_base += self.depth + 1;
        if self.epoch_base > u32::MAX / 2 {
            *self = Self { epoch_base: 1, ..Self::default() };
        }
        ensure_len(&mut self.vertex_stamps, graph.vertex_count());
        ensure_len(&mut self.clique_stamps, graph.clique_count());
        ensure_len(&mut self.queue, graph.vertex_count() + 1);
        (self.depth, self.cost, self.frontier) = (0, 0, 0..sources.len());
        for (slot, &source) in self.queue.iter_mut().zip(sources) {
            *slot = source;
            self.vertex_stamps[source as usize] = self.epoch_base;
        }
        self.visit_frontier_cliques(graph);
    }

    /// Visits every vertex that is reachable from `sources`.
    pub fn visit_all(&mut self, graph: &Graph, sources: &[Vertex]) {
        self.start(graph, sources);
        while !self.frontier.is_empty() {
            self.expand_level(graph);
        }
    }

    pub fn expand_level(&mut self, graph: &Graph) {
        self.expand_level_filtered(graph, |_| true, |_| true);
    }

    /// Expands the frontier only to the accepted vertices, and only through the accepted cliques.
    #[inline]
    pub fn expand_level_filtered(
        &mut self,
        graph: &Graph,
        accept_vertex: impl Fn(Vertex) -> bool,
        accept_clique: impl Fn(Clique) -> bool,
    ) {
        self.depth += 1;
        let (epoch_base, new_stamp) = (self.epoch_base, self.epoch_base + self.depth);
        let stamps = &mut self.vertex_stamps[..];
        let (visited, next_frontier) = self.queue.split_at_mut(self.frontier.end);
        let (mut next_len, mut edge_count) = (0, 0);
        // Whether a vertex is new is unpredictable, so the loop does not branch on it.
        let mut visit = |vertices: &[Vertex]| {
            edge_count += vertices.len();
            for &vertex in vertices {
                let stamp = &mut stamps[vertex as usize];
                let is_new = (*stamp < epoch_base) & accept_vertex(vertex);
                *stamp = select_unpredictable(is_new, new_stamp, *stamp);
                next_frontier[next_len] = vertex;
                next_len += usize::from(is_new);
            }
        };
        let adjacency = graph.adjacency();
        for chunk in visited[self.frontier.start..].chunks(FRONTIER_CHUNK_SIZE) {
            if chunk.len() <= MAX_UNBATCHED_SIZE {
                chunk.iter().for_each(|&vertex| visit(adjacency.row(vertex)));
                continue;
            }
            // Concatenate the adjacency lists to avoid one mispredicted branch per list.
            self.chunk_neighbours.clear();
            chunk.iter().for_each(|&vertex| prefetch(&adjacency.values, adjacency.offsets[vertex as usize] as usize));
            chunk.iter().for_each(|&vertex| adjacency.append_row_to(&mut self.chunk_neighbours, vertex));
            visit(&self.chunk_neighbours);
        }
        for &clique in self.frontier_cliques.iter().filter(|&&clique| accept_clique(clique)) {
            visit(graph.members(clique));
        }
        self.cost += edge_count + LIST_COST * self.frontier.len();
        self.frontier = self.frontier.end..self.frontier.end + next_len;
        self.visit_frontier_cliques(graph);
    }

    #[inline]
    fn visit_frontier_cliques(&mut self, graph: &Graph) {
        self.frontier_cliques.clear();
        if graph.clique_count() == 0 {
            return;
        }
        self.cost += self.frontier.len();
        for &clique in self.queue[self.frontier.clone()].iter().flat_map(|&vertex| graph.cliques(vertex)) {
            if self.clique_stamps[clique as usize] < self.epoch_base {
                self.clique_stamps[clique as usize] = self.epoch_base + self.depth;
                self.frontier_cliques.push(clique);
            }
        }
    }

    /// Estimates the cost of the next level, in edges, from a sample of the frontier.
    pub fn estimate_level_cost(&self, graph: &Graph) -> usize {
        const SAMPLE_SIZE: usize = 16;
        let stride = self.frontier.len().div_ceil(SAMPLE_SIZE).max(1);
        let sample = self.frontier().iter().step_by(stride);
        let sample_cost: usize = sample.map(|&vertex| graph.neighbours(vertex).len() + LIST_COST).sum();
        let cliques = self.frontier_cliques.iter().take(SAMPLE_SIZE);
        sample_cost * stride + cliques.map(|&clique| graph.members(clique).len()).sum::<usize>()
    }

    pub fn retain_frontier(&mut self, predicate: impl Fn(Vertex) -> bool) {
        let mut end = self.frontier.start;
        for index in self.frontier.clone() {
            let vertex = self.queue[index];
            self.queue[end] = vertex;
            end += usize::from(predicate(vertex));
        }
        self.frontier.end = end;
    }

    pub fn depth(&self) -> u32 {
        self.depth
    }

    pub fn frontier(&self) -> &[Vertex] {
        &self.queue[self.frontier.clone()]
    }

    pub fn frontier_cliques(&self) -> &[Clique] {
        &self.frontier_cliques
    }

    pub fn cost(&self) -> usize {
        self.cost
    }

    #[inline]
    pub fn distance(&self, vertex: Vertex) -> Option<u32> {
        self.vertex_stamps[vertex as usize].checked_sub(self.epoch_base)
    }
}

impl Distances for Bfs {
    #[inline]
    fn is_vertex_at(&self, vertex: Vertex, distance: u32) -> bool {
        self.vertex_stamps[vertex as usize] == self.epoch_base + distance
    }

    #[inline]
    fn is_clique_at(&self, clique: Clique, distance: u32) -> bool {
        self.clique_stamps[clique as usize] == self.epoch_base + distance
    }
}

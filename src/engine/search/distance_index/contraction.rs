//! Contracts vertices in order of minimum degree (Geisberger et al., "Contraction Hierarchies", 2008).
//!
//! Invariant: the remaining vertices have the same distances as in the original graph. When a vertex is
//! removed, each pair of its neighbours gets a shortcut, unless a path of one or two edges is as short.

use super::INFINITY;
use super::edge::Edge;
use crate::engine::error::Result;
use crate::engine::progress::Progress;
use crate::engine::tuning::Tuning;

/// A small core keeps at least one in this many vertices.
const MIN_CONTRACTION_RATIO: usize = 6;

pub struct Contraction {
    /// A contracted vertex keeps the edges that it had when it was removed: its upward edges.
    pub adjacency: Vec<Vec<Edge>>,
    pub is_contracted: Vec<bool>,
    /// For one neighbour at a time, the weights of its edges by head.
    weights: Vec<u8>,
}

impl Contraction {
    /// Returns `None` if a weight overflows.
    pub fn run(adjacency: Vec<Vec<Edge>>, tuning: &Tuning, progress: &Progress) -> Result<Option<Self>> {
        let vertex_count = adjacency.len();
        // A smaller core has a cheaper matrix, but longer labels. The first matters more for a large core.
        let min_core_size = (vertex_count / MIN_CONTRACTION_RATIO).clamp(1, tuning.small_core_size);
        let max_degree = 2 * tuning.max_contracted_degree;
        let mut graph =
            Self { adjacency, is_contracted: vec![false; vertex_count], weights: vec![INFINITY; vertex_count] };
        // A bucket queue by degree. An entry is stale if its vertex's degree has changed since.
        let mut buckets = vec![Vec::new(); max_degree + 1];
        for (vertex, edges) in graph.adjacency.iter().enumerate() {
            buckets.get_mut(edges.len()).into_iter().for_each(|bucket| bucket.push(vertex as u32));
        }
        // First in, first out, which spreads removals evenly and keeps the hierarchy shallow.
        let mut bucket_starts = vec![0; max_degree + 1];
        let mut remaining_count = vertex_count;
        while remaining_count > min_core_size
            && let Some(degree) = (0..=max_degree).find(|&degree| bucket_starts[degree] < buckets[degree].len())
        {
            if degree > tuning.max_contracted_degree && remaining_count <= tuning.large_core_size {
                break;
            }
            let vertex = buckets[degree][bucket_starts[degree]] as usize;
            bucket_starts[degree] += 1;
            if graph.is_contracted[vertex] || graph.adjacency[vertex].len() != degree {
                continue;
            }
            if graph.contract_vertex(vertex).is_none() {
                return Ok(None);
            }
            for edge in &graph.adjacency[vertex] {
                buckets
                    .get_mut(graph.adjacency[edge.head()].len())
                    .into_iter()
                    .for_each(|bucket| bucket.push(edge.head() as u32));
            }
            remaining_count -= 1;
            if remaining_count.is_multiple_of(1 << 12) {
                progress.check_stopped()?;
            }
        }
        Ok(Some(graph))
    }

    fn contract_vertex(&mut self, vertex: usize) -> Option<()> {
        let mut edges = std::mem::take(&mut self.adjacency[vertex]);
        for edge in &edges {
            let reverse_edges = &mut self.adjacency[edge.head()];
            let index = reverse_edges.iter().position(|reverse| reverse.head() == vertex).expect("edges are symmetric");
            reverse_edges.swap_remove(index);
        }
        // The neighbours with the most edges are marked once, and those with the fewest are scanned repeatedly.
        edges.sort_unstable_by_key(|edge| self.adjacency[edge.head()].len());
        for (index, &from) in edges.iter().enumerate().skip(1) {
            self.adjacency[from.head()].iter().for_each(|edge| self.weights[edge.head()] = edge.weight());
            for &to in &edges[..index] {
                let weight = from.weight().checked_add(to.weight()).filter(|&weight| weight < INFINITY)?;
                if !self.has_witness(to.head(), weight) {
                    self.insert_shortcut(from.head(), to.head(), weight);
                }
            }
            self.adjacency[from.head()].iter().for_each(|edge| self.weights[edge.head()] = INFINITY);
        }
        self.adjacency[vertex] = edges;
        self.is_contracted[vertex] = true;
        Some(())
    }

    /// Whether the marked neighbour reaches `to` within `weight`, by at most two edges.
    #[inline]
    fn has_witness(&self, to: usize, weight: u8) -> bool {
        self.weights[to] <= weight
            || self.adjacency[to].iter().any(|edge| self.weights[edge.head()].saturating_add(edge.weight()) <= weight)
    }

    fn insert_shortcut(&mut self, from: usize, to: usize, weight: u8) {
        let has_longer_edge = std::mem::replace(&mut self.weights[to], weight) != INFINITY;
        for (tail, head) in [(from, to), (to, from)] {
            if has_longer_edge {
                self.adjacency[tail].retain(|edge| edge.head() != head);
            }
            self.adjacency[tail].push(Edge::new(head as u32, weight));
        }
    }
}

//! A contracted component, with its vertices in top-down order.

use std::cmp::Reverse;

use super::LANE_COUNT;
use super::contraction::Contraction;
use super::edge::Edge;
use crate::engine::csr::Csr;
use crate::engine::error::Result;
use crate::engine::graph::{ComponentRange, Graph, Vertex};
use crate::engine::progress::Progress;
use crate::engine::tuning::Tuning;

/// Large cliques are expanded to edges, unless that multiplies the component's size by more than this.
const MAX_EXPANSION_FACTOR: usize = 4;
const UNASSIGNED: u32 = u32::MAX;

/// Each vertex has a position. The core comes first, by descending degree. Every other vertex comes after its
/// upward neighbours, and close to its neighbours in the graph.
pub struct Hierarchy {
    pub(super) first_vertex: Vertex,
    pub core_size: usize,
    /// By position: all edges of a core vertex, sorted by head, or the upward edges of a contracted one.
    pub(super) edges: Csr,
    /// Each position's vertex, as an offset from `first_vertex`.
    pub(super) offsets: Vec<u32>,
    /// The inverse of `offsets`.
    pub(super) positions: Vec<u32>,
    /// Each offset's index in a preorder of a BFS tree.
    pub(super) locality_keys: Vec<u32>,
}

impl Hierarchy {
    /// Returns `None` if the component is too large, has too many large cliques, or has very long shortcuts.
    pub fn build(graph: &Graph, range: &ComponentRange, tuning: &Tuning, progress: &Progress) -> Result<Option<Self>> {
        let first_vertex = range.vertices.start;
        let clique_edge_count: usize = range.cliques.clone().map(|clique| graph.members(clique).len().pow(2)).sum();
        if range.vertices.len() > Edge::MAX_VERTEX_COUNT
            || clique_edge_count > MAX_EXPANSION_FACTOR * graph.traversal_size(range)
        {
            return Ok(None);
        }
        let list_edges = |vertex| {
            let mut edges = Vec::with_capacity(graph.degree(vertex) + 2);
            edges.extend(graph.all_neighbours(vertex).map(|neighbour| Edge::new(neighbour - first_vertex, 1)));
            edges
        };
        let adjacency = Vec::from_iter(range.vertices.clone().map(list_edges));
        let preorder = compute_preorder(&adjacency);
        let Some(contraction) = Contraction::run(adjacency, tuning, progress)? else {
            return Ok(None);
        };

        let mut offsets = preorder.clone();
        offsets.retain(|&offset| !contraction.is_contracted[offset as usize]);
        // Rounded, so that vertices of similar degree keep their locality.
        offsets.sort_by_key(|&offset| Reverse((contraction.adjacency[offset as usize].len() + 1).pow(2).ilog2()));
        let core_size = offsets.len();
        let positions = append_top_down(&contraction, &preorder, &mut offsets);
        let mut edges = Csr::default();
        for &offset in &offsets {
            let renumber = |edge: &Edge| Edge::new(positions[edge.head()], edge.weight()).0;
            edges.push_row(contraction.adjacency[offset as usize].iter().map(renumber));
        }
        edges.sort_rows(1 << 14);
        let mut locality_keys = vec![0; preorder.len()];
        (0..).zip(preorder).for_each(|(key, offset)| locality_keys[offset as usize] = key);
        Ok(Some(Self { first_vertex, core_size, edges, offsets, positions, locality_keys }))
    }

    pub fn vertex_count(&self) -> usize {
        self.offsets.len()
    }

    pub fn matrix_bytes(&self) -> usize {
        self.core_size.next_multiple_of(LANE_COUNT).pow(2)
    }

    pub fn core_edge_count(&self) -> usize {
        self.edges.offsets[self.core_size] as usize
    }
}

/// Vertices are numbered in BFS order, so a vertex's lowest neighbour is its parent in a BFS tree. In a
/// preorder of that tree, consecutive vertices are close in the graph.
fn compute_preorder(adjacency: &[Vec<Edge>]) -> Vec<u32> {
    let parents = Vec::from_iter(adjacency.iter().map(|edges| edges.iter().min().map_or(0, |edge| edge.head() as u32)));
    let children = Csr::from_entries(adjacency.len(), parents.iter().copied().zip(0..).skip(1));
    let (mut preorder, mut stack) = (Vec::with_capacity(adjacency.len()), vec![0]);
    while let Some(vertex) = stack.pop() {
        preorder.push(vertex);
        stack.extend(children.row(vertex));
    }
    preorder
}

/// Appends the contracted vertices to the core in `offsets`, each after its upward neighbours and otherwise in
/// the order of `preorder`. Returns the inverse of `offsets`.
fn append_top_down(contraction: &Contraction, preorder: &[u32], offsets: &mut Vec<u32>) -> Vec<u32> {
    let mut positions = vec![UNASSIGNED; preorder.len()];
    (0..).zip(&*offsets).for_each(|(position, &offset)| positions[offset as usize] = position);
    let mut stack = Vec::new();
    for &root in preorder {
        stack.extend((positions[root as usize] == UNASSIGNED).then_some(root as usize));
        while let Some(&offset) = stack.last() {
            if let Some(edge) = contraction.adjacency[offset].iter().find(|edge| positions[edge.head()] == UNASSIGNED) {
                stack.push(edge.head());
            } else {
                positions[offset] = offsets.len() as u32;
                offsets.push(offset as u32);
                stack.pop();
            }
        }
    }
    positions
}

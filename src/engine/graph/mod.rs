//! The word graph.
//!
//! Words that differ at one position form a clique. A small clique is stored as edges, which are
//! fastest to traverse. A large one is stored as its member list, so memory is linear in the
//! letters of the list even where the edge count is quadratic.

pub mod augmented;
mod bloom_filter;
pub mod build;
mod edges;

use std::ops::Range;

use super::csr::Csr;
use super::memory::prefetch;
use super::rules::{Move, Moves};
use super::words::WordId;

/// A word's number in one graph. Each component is a range of vertices in BFS order, for locality.
pub type Vertex = u32;

/// A large clique's number. Each component has a range of them.
pub type Clique = u32;

/// The letter count of a graph's words, or [`ALL_LENGTHS`].
pub type GraphKey = usize;
pub const ALL_LENGTHS: GraphKey = 0;

/// A component number that stands for the whole graph.
pub const ALL_COMPONENTS: u32 = u32::MAX;

#[inline]
pub fn select_graph(letter_count: usize, moves: Moves) -> GraphKey {
    if moves.allow(Move::InsertDelete) { ALL_LENGTHS } else { letter_count }
}

#[derive(Debug, Default)]
pub struct Graph {
    /// Each vertex's neighbours in code-point order, except those that share a large clique with it.
    adjacency: Csr,
    /// Each vertex's large cliques. It has no rows if the graph has no large cliques.
    vertex_cliques: Csr,
    /// Each large clique's vertices, in code-point order.
    clique_members: Csr,
    word_ids: Vec<WordId>,
    /// Each vertex's position in code-point order.
    sort_keys: Vec<u32>,
    first_word_id: WordId,
    /// The inverse of `word_ids`.
    vertices: Vec<Vertex>,
    components: Vec<u32>,
    /// The start of each component, and the end of the last.
    component_starts: Vec<(Vertex, Clique)>,
}

/// One or more whole components, so no edge leaves the range.
#[derive(Clone, Debug)]
pub struct ComponentRange {
    pub vertices: Range<Vertex>,
    pub cliques: Range<Clique>,
}

impl Graph {
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.word_ids.len()
    }

    pub fn word_ids(&self) -> Range<WordId> {
        self.first_word_id..self.first_word_id + self.vertex_count() as WordId
    }

    #[inline]
    pub fn word_id(&self, vertex: Vertex) -> WordId {
        self.word_ids[vertex as usize]
    }

    #[inline]
    pub fn vertex(&self, id: WordId) -> Vertex {
        self.vertices[(id - self.first_word_id) as usize]
    }

    /// Orders vertices by the code points of their words.
    #[inline]
    pub fn sort_key(&self, vertex: Vertex) -> u32 {
        self.sort_keys[vertex as usize]
    }

    /// The neighbours that are stored as edges.
    #[inline(always)]
    pub fn neighbours(&self, vertex: Vertex) -> &[Vertex] {
        self.adjacency.row(vertex)
    }

    #[inline(always)]
    pub fn adjacency(&self) -> &Csr {
        &self.adjacency
    }

    #[inline(always)]
    pub fn cliques(&self, vertex: Vertex) -> &[Clique] {
        if self.clique_count() == 0 { &[] } else { self.vertex_cliques.row(vertex) }
    }

    #[inline(always)]
    pub fn members(&self, clique: Clique) -> &[Vertex] {
        self.clique_members.row(clique)
    }

    #[inline(always)]
    pub fn clique_count(&self) -> usize {
        self.clique_members.len()
    }

    /// The neighbours through both edges and large cliques.
    pub fn all_neighbours(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        let members = self.cliques(vertex).iter().flat_map(|&clique| self.members(clique));
        self.neighbours(vertex).iter().chain(members).copied().filter(move |&other| other != vertex)
    }

    pub fn degree(&self, vertex: Vertex) -> usize {
        let clique_degrees = self.cliques(vertex).iter().map(|&clique| self.members(clique).len() - 1);
        self.neighbours(vertex).len() + clique_degrees.sum::<usize>()
    }

    #[inline]
    pub fn component(&self, vertex: Vertex) -> u32 {
        self.components[vertex as usize]
    }

    /// `id` need not be in this graph.
    #[inline]
    pub fn prefetch_component(&self, id: WordId) {
        if let Some(&vertex) = self.vertices.get(id.wrapping_sub(self.first_word_id) as usize) {
            prefetch(&self.components, vertex as usize);
        }
    }

    /// Components are numbered in code-point order of their first words.
    pub fn component_count(&self) -> u32 {
        self.component_starts.len() as u32 - 1
    }

    #[inline]
    pub fn component_range(&self, component: u32) -> ComponentRange {
        let components = if component == ALL_COMPONENTS { 0..self.component_count() } else { component..component + 1 };
        let start = self.component_starts[components.start as usize];
        let end = self.component_starts[components.end as usize];
        ComponentRange { vertices: start.0..end.0, cliques: start.1..end.1 }
    }

    /// The number of vertices, edges and clique memberships that a full BFS of `range` visits.
    pub fn traversal_size(&self, range: &ComponentRange) -> usize {
        let edge_count = self.adjacency.row_range(range.vertices.clone()).len();
        range.vertices.len() + edge_count + 2 * self.clique_members.row_range(range.cliques.clone()).len()
    }
}

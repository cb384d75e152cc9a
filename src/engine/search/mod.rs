//! Shortest-path searches. Each provides [`Distances`], from which `path` and `path_count` derive paths.

pub mod bfs;
pub mod bfs_tree;
pub mod bidirectional;
pub mod buffers;
pub mod distance_index;
pub mod lane_block;
pub mod multi_source;
pub mod path;
pub mod path_count;

use super::graph::{Clique, Vertex};

/// Distances from a search's source. A clique's distance is that of its nearest member.
///
/// Callers ask only about a vertex or clique that is adjacent to a shortest path's vertex at
/// `distance + 1`. An implementation may give any answer for the others.
pub trait Distances {
    /// Whether a test costs more than a mispredicted branch, and gains from `prefetch_vertex`.
    const IS_COSTLY: bool = false;

    fn is_vertex_at(&self, vertex: Vertex, distance: u32) -> bool;
    fn is_clique_at(&self, clique: Clique, distance: u32) -> bool;

    #[inline]
    fn prefetch_vertex(&self, _vertex: Vertex) {}

    /// How many of a vertex's first neighbours are known not to be nearer to the source than it is.
    #[inline]
    fn parent_offset(&self, _vertex: Vertex) -> u32 {
        0
    }
}

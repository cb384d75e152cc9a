//! Bidirectional BFS (Pohl, "Bi-directional Search", 1971): the side whose next level costs less is
//! expanded until the frontiers meet.
//!
//! Invariant: until they meet, the distance exceeds the sum of the two depths.
//!
//! Paths are selected by distance from the start, which the backward search does not know. So the
//! forward search is then extended to the target, through only the vertices on shortest paths. The
//! same extension serves any other search that ran from the target.

use super::Distances;
use super::bfs::Bfs;
use crate::engine::graph::{Graph, Vertex};

/// The distance between two vertex sets, which must be connected.
pub fn find_distance(
    graph: &Graph,
    forward: &mut Bfs,
    backward: &mut Bfs,
    sources: &[Vertex],
    targets: &[Vertex],
) -> u32 {
    forward.start(graph, sources);
    backward.start(graph, targets);
    let mut cheaper = (forward.estimate_level_cost(graph), forward);
    let mut costlier = (backward.estimate_level_cost(graph), backward);
    loop {
        let (a, b) = (&*cheaper.1, &*costlier.1);
        let (smaller, larger) = if a.frontier().len() <= b.frontier().len() { (a, b) } else { (b, a) };
        assert!(!smaller.frontier().is_empty(), "the endpoints are in one component");
        if smaller.frontier().iter().any(|&vertex| larger.is_vertex_at(vertex, larger.depth())) {
            return a.depth() + b.depth();
        }
        // Meeting in a large clique avoids expanding it and the other frontier cliques.
        if smaller.frontier_cliques().iter().any(|&clique| larger.is_clique_at(clique, larger.depth())) {
            return a.depth() + b.depth() + 1;
        }
        if cheaper.0 > costlier.0 {
            std::mem::swap(&mut cheaper, &mut costlier);
        }
        cheaper.1.expand_level(graph);
        cheaper.0 = cheaper.1.estimate_level_cost(graph);
    }
}

/// Extends the forward search to `targets`, after [`find_distance`] returned `distance`.
pub fn extend_past_meeting(graph: &Graph, forward: &mut Bfs, backward: &Bfs, targets: &[Vertex], distance: u32) {
    let remaining = distance - forward.depth();
    if remaining == backward.depth() {
        forward.retain_frontier(|vertex| backward.is_vertex_at(vertex, remaining));
    }
    extend_to_targets(graph, forward, backward, targets, remaining);
}

/// Extends a search whose frontier is `remaining` edges from `targets` along shortest paths.
pub fn extend_to_targets(
    graph: &Graph,
    forward: &mut Bfs,
    from_targets: &impl Distances,
    targets: &[Vertex],
    remaining: u32,
) {
    // A single target is known without the last level, which might scan a large clique.
    for distance in (u32::from(targets.len() == 1)..remaining).rev() {
        forward.expand_level_filtered(
            graph,
            |vertex| from_targets.is_vertex_at(vertex, distance),
            |clique| from_targets.is_clique_at(clique, distance),
        );
    }
}

/// Those of `targets` that an extended search reached.
pub fn get_reached_targets<'a>(extended: &'a Bfs, targets: &'a [Vertex]) -> &'a [Vertex] {
    if targets.len() == 1 { targets } else { extended.frontier() }
}

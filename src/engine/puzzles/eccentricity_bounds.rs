//! Upper bounds on eccentricities from a few searches (Takes and Kosters, "Determining the Diameter of Small
//! World Networks", 2011).
//!
//! For any root `r`, `ecc(v) <= d(v, r) + ecc(r)`. The bound is tightest if the root is central, so the roots
//! alternate between a peripheral vertex and the vertex with the lowest lower bound.

use crate::engine::graph::Graph;
use crate::engine::search::buffers::SearchBuffers;

const ROOT_COUNT: usize = 16;

/// For each vertex of `component`, an upper bound on its eccentricity.
pub fn bound_eccentricities(graph: &Graph, component: u32) -> Vec<u32> {
    let range = graph.component_range(component).vertices;
    let mut bounds = vec![(0, u32::MAX); range.len()];
    let mut root = range.start;
    SearchBuffers::with(|SearchBuffers { forward: bfs, .. }| {
        for round in 0..ROOT_COUNT.min(range.len() / 4) {
            bfs.visit_all(graph, &[root]);
            let get_distance = |vertex| bfs.distance(vertex).expect("the component is connected");
            let farthest = range.clone().max_by_key(|&vertex| get_distance(vertex)).unwrap_or(root);
            let eccentricity = get_distance(farthest);
            for (distance, (lower, upper)) in range.clone().map(get_distance).zip(&mut bounds) {
                *lower = distance.max(eccentricity - distance).max(*lower);
                *upper = (distance + eccentricity).min(*upper);
            }
            let unresolved = range.clone().zip(&bounds).filter(|(_, (lower, upper))| lower < upper);
            let central = unresolved.min_by_key(|(_, (lower, _))| lower).map(|(vertex, _)| vertex);
            root = central.filter(|_| round % 2 == 1).unwrap_or(farthest);
        }
    });
    bounds.into_iter().map(|(_, upper)| upper).collect()
}

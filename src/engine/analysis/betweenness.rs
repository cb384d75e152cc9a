//! Exact betweenness, one biconnected block at a time (Puzis et al., "Heuristics for Speeding Up Betweenness
//! Centrality Computation", 2012).
//!
//! A shortest path enters and leaves a block once. So each vertex of a block is weighted by the vertices that reach
//! the block through it, and an articulation point also gets every pair that it separates. The edges of a tree are
//! blocks of two vertices, which need no search.

use rayon::prelude::*;

use super::blocks::{Node, visit_blocks};
use super::brandes::WeightedBlock;
use crate::engine::csr::Csr;
use crate::engine::error::{Error, Result};
use crate::engine::graph::{Graph, Vertex};
use crate::engine::memory::sort_integers;
use crate::engine::progress::Progress;

/// For each vertex, the sum over unordered pairs of the fraction of their shortest paths that pass through it.
pub fn compute_betweenness(graph: &Graph, progress: &Progress) -> Result<Vec<f64>> {
    let vertex_count = graph.vertex_count();
    // A vertex's weight counts it and the vertices of the blocks below it.
    let (mut weights, mut scores) = (vec![1u32; vertex_count], vec![0.0; vertex_count]);
    let mut blocks = Vec::new();
    visit_blocks(graph, |top, others| {
        let component_size = graph.component_range(graph.component(top)).vertices.len() as u32;
        let (vertices, hubs): (Vec<Node>, Vec<Node>) = others.iter().partition(|&&node| (node as usize) < vertex_count);
        let lower_weight: u32 = vertices.iter().map(|&vertex| weights[vertex as usize]).sum();
        let mut members = Vec::from_iter(vertices.iter().map(|&vertex| (vertex, weights[vertex as usize])));
        members.push((top, component_size - lower_weight));
        weights[top as usize] += lower_weight;
        // Each separated pair is seen from the blocks of both of its vertices.
        for &(vertex, weight) in &members {
            scores[vertex as usize] += f64::from(component_size - weight) * f64::from(weight - 1) / 2.0;
        }
        if members.len() > 3 || !hubs.is_empty() {
            blocks.push((members, hubs));
        }
    });

    let search_block = |(members, hubs): &mut (Vec<(Vertex, u32)>, Vec<Node>)| {
        sort_integers(members);
        sort_integers(hubs);
        extract_block(graph, members, hubs).compute_scores(progress)
    };
    let block_scores: Vec<Vec<f64>> = blocks.par_iter_mut().with_max_len(1).map(search_block).collect::<Result<_>>()?;
    for ((members, _), block_scores) in blocks.iter().zip(block_scores) {
        members.iter().zip(block_scores).for_each(|(&(vertex, _), score)| scores[vertex as usize] += score);
    }
    if scores.iter().any(|score| !score.is_finite()) {
        return Err(Error::usage("betweenness is not computable: a pair of words has over 10^308 shortest ladders"));
    }
    Ok(scores)
}

/// Two blocks share at most one vertex, so a block is the subgraph that its nodes induce. Both slices are sorted.
fn extract_block(graph: &Graph, members: &[(Vertex, u32)], hubs: &[Node]) -> WeightedBlock {
    let first_hub = graph.vertex_count() as Node;
    let find_vertex = |vertex: &Vertex| members.binary_search_by_key(vertex, |member| member.0).ok();
    let find_hub = |clique: &u32| hubs.binary_search(&(first_hub + clique)).ok().map(|index| members.len() + index);
    let mut adjacency = Csr::default();
    for &(vertex, _) in members {
        let nodes = graph
            .cliques(vertex)
            .iter()
            .filter_map(find_hub)
            .chain(graph.neighbours(vertex).iter().filter_map(find_vertex));
        adjacency.push_row(nodes.map(|node| node as u32));
    }
    for hub in hubs {
        adjacency.push_row(graph.members(hub - first_hub).iter().filter_map(find_vertex).map(|node| node as u32));
    }
    WeightedBlock { adjacency, weights: members.iter().map(|&(_, weight)| weight.into()).collect() }
}

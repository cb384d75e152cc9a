//! Counts the triangles at each vertex, for the local clustering coefficient (Watts and Strogatz, 1998).
//!
//! Every edge is either stored or in exactly one large clique. So the edges among a vertex's neighbours are the
//! stored ones, plus all pairs of the neighbours within each clique.

use rayon::prelude::*;

use crate::engine::graph::{Graph, Vertex};
use crate::engine::rules::{Move, Moves};

const MIN_VERTICES_PER_TASK: usize = 1 << 12;
const TASKS_PER_THREAD: usize = 8;

pub fn count_triangles(graph: &Graph, moves: Moves) -> Vec<u64> {
    // Words that differ from a third at different positions are not one substitution apart.
    let are_cliques_separate = moves == Move::Substitute.into();
    let task_size = MIN_VERTICES_PER_TASK.max(graph.vertex_count() / (TASKS_PER_THREAD * rayon::current_num_threads()));
    let mut triangle_counts = vec![0; graph.vertex_count()];
    triangle_counts.par_chunks_mut(task_size).enumerate().for_each(|(task_index, counts)| {
        let (mut is_neighbour, mut clique_overlaps) =
            (vec![false; graph.vertex_count()], vec![0u64; graph.clique_count()]);
        let mut neighbours = Vec::new();
        for (vertex, count) in
            ((task_index * task_size) as Vertex..).zip(counts).filter(|(vertex, _)| graph.degree(*vertex) > 1)
        {
            neighbours.clear();
            if are_cliques_separate {
                neighbours.extend(graph.neighbours(vertex));
                let other_counts = graph.cliques(vertex).iter().map(|&clique| graph.members(clique).len() as u64 - 1);
                *count = other_counts.map(|other_count| other_count * (other_count - 1) / 2).sum();
            } else {
                neighbours.extend(graph.all_neighbours(vertex));
                let cliques = neighbours.iter().flat_map(|&neighbour| graph.cliques(neighbour));
                for &clique in cliques.clone() {
                    *count += clique_overlaps[clique as usize];
                    clique_overlaps[clique as usize] += 1;
                }
                cliques.for_each(|&clique| clique_overlaps[clique as usize] = 0);
            }
            neighbours.iter().for_each(|&neighbour| is_neighbour[neighbour as usize] = true);
            // Unmarking each neighbour in turn counts an edge from only one of its ends.
            for &neighbour in &neighbours {
                is_neighbour[neighbour as usize] = false;
                *count += graph
                    .neighbours(neighbour)
                    .iter()
                    .map(|&other| u64::from(is_neighbour[other as usize]))
                    .sum::<u64>();
            }
        }
    });
    triangle_counts
}

//! The k-core decomposition (Batagelj and Zaversnik, "An O(m) Algorithm for Cores Decomposition of Networks", 2003).
//!
//! Invariant: `order` is sorted by remaining degree, and a vertex's degree is its core number when it is reached.

use crate::engine::csr::Csr;
use crate::engine::graph::{Graph, Vertex};

pub fn compute_core_numbers(graph: &Graph) -> Vec<u32> {
    let mut degrees = Vec::from_iter((0..graph.vertex_count() as Vertex).map(|vertex| graph.degree(vertex) as u32));
    let max_degree = degrees.iter().copied().fold(0, u32::max);
    let Csr { offsets: mut bucket_starts, values: mut order } =
        Csr::from_entries(max_degree as usize + 1, degrees.iter().copied().zip(0..));
    let mut positions = vec![0; order.len()];
    (0..).zip(&order).for_each(|(position, &vertex)| positions[vertex as usize] = position);

    for index in bucket_starts[1] as usize..order.len() {
        let (vertex, core_number) = (order[index], degrees[order[index] as usize]);
        graph.all_neighbours(vertex).for_each(|neighbour| {
            let degree = &mut degrees[neighbour as usize];
            if *degree > core_number {
                // The neighbour moves to the start of its bucket, which then becomes the end of the one before.
                let bucket_start = &mut bucket_starts[*degree as usize];
                let (position, displaced) = (positions[neighbour as usize], order[*bucket_start as usize]);
                order.swap(position as usize, *bucket_start as usize);
                positions.swap(neighbour as usize, displaced as usize);
                *bucket_start += 1;
                *degree -= 1;
            }
        });
    }
    degrees
}

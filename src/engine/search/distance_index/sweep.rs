//! Distances from 64 sources to many vertices, in one pass down the hierarchy (Delling et al., "PHAST:
//! Hardware-Accelerated Shortest Path Trees", 2011).
//!
//! Invariant: a vertex's distances are final once those of its upward neighbours are. The sources are a block
//! of consecutive positions, and the pass ends there, so all blocks together cover each unordered pair.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::edge::iterate_edges;
use super::hierarchy::Hierarchy;
use super::transpose::transpose_tile;
use super::{DistanceIndex, INFINITY, LANE_COUNT, Lanes};
use crate::engine::graph::Vertex;

/// The buffers of one thread.
pub struct Sweep<'a> {
    index: &'a DistanceIndex,
    /// By position.
    distances: Vec<Lanes>,
    /// For each source, its distances to the core.
    core_rows: Vec<u8>,
}

impl DistanceIndex {
    /// The vertex at each position.
    pub fn vertices(&self) -> impl Iterator<Item = Vertex> {
        self.hierarchy.offsets.iter().map(|offset| self.hierarchy.first_vertex + offset)
    }
}

impl<'a> Sweep<'a> {
    pub fn new(index: &'a DistanceIndex) -> Self {
        let distances = vec![Lanes::INFINITE; index.hierarchy.vertex_count().next_multiple_of(LANE_COUNT)];
        Self { index, distances, core_rows: vec![0; LANE_COUNT * index.matrix.row_len] }
    }

    /// Returns, for each position before `sources.end`, its distance from each of `sources`. Lanes beyond the
    /// number of sources are unspecified.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, sources: Range<usize>) -> impl Iterator<Item = &[u8; LANE_COUNT]> {
        let (hierarchy, row_len) = (&*self.index.hierarchy, self.index.matrix.row_len);
        for (source, row) in sources.clone().zip(self.core_rows.chunks_exact_mut(row_len)) {
            self.index.merge_core_rows(simd, std::iter::once(source), row);
        }
        let (rows, tiles) = (self.core_rows.as_chunks().0, self.distances[..row_len].as_chunks_mut::<LANE_COUNT>().0);
        for (tile_index, tile) in tiles.iter_mut().enumerate() {
            transpose_tile(
                simd,
                |row| &rows[row * row_len / LANE_COUNT + tile_index],
                |row, column, values| {
                    tile[row].0[column..][..values.len()].copy_from_slice(&values);
                },
            );
        }

        let mut upward_distances = search_upwards(simd, hierarchy, sources.clone());
        let distances = &mut self.distances[..sources.end];
        for position in hierarchy.core_size..sources.end {
            let mut best = u8x64::splat(simd, INFINITY);
            for edge in iterate_edges(&hierarchy.edges, position) {
                best = best.min(edge.extend(simd, &distances[edge.head()].0));
            }
            if let Some((_, lanes)) = upward_distances.pop_if(|&mut (reached, _)| reached == position) {
                best = best.min(u8x64::from_slice(simd, &lanes));
            }
            distances[position].0 = best.to_array();
        }
        distances.iter().map(|lanes| &lanes.0)
    }
}

/// The contracted positions that upward paths from `sources` reach, in descending order, with their lengths.
#[inline(always)]
fn search_upwards<S: Simd>(simd: S, hierarchy: &Hierarchy, sources: Range<usize>) -> Vec<(usize, [u8; LANE_COUNT])> {
    let (mut pending, mut reached) = (BTreeMap::new(), Vec::new());
    for (lane, source) in sources.enumerate() {
        pending.entry(source).or_insert([INFINITY; LANE_COUNT])[lane] = 0;
    }
    while let Some((position, lanes)) = pending.pop_last().filter(|&(position, _)| position >= hierarchy.core_size) {
        for edge in iterate_edges(&hierarchy.edges, position) {
            let best = pending.entry(edge.head()).or_insert([INFINITY; LANE_COUNT]);
            *best = u8x64::from_slice(simd, best).min(edge.extend(simd, &lanes)).to_array();
        }
        reached.push((position, lanes));
    }
    reached
}

//! All distances within the core, by Bellman-Ford from 64 sources at a time.
//!
//! The matrix is symmetric, so the rows that are complete already give each later source its final distances
//! to their vertices. Only the other vertices are relaxed, and those have the lowest degrees.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use rayon::prelude::*;

use super::edge::Edge;
use super::hierarchy::Hierarchy;
use super::transpose::transpose_tile;
use super::{INFINITY, LANE_COUNT, Lanes};
use crate::engine::error::Result;
use crate::engine::memory::prefetch;
use crate::engine::progress::Progress;

pub struct CoreMatrix {
    /// The core size, rounded up to whole lanes.
    pub row_len: usize,
    distances: Vec<u8>,
    pub diameter: u8,
}

/// One thread's state for a block of sources.
struct BlockSearch {
    /// By position.
    distances: Vec<Lanes>,
    /// Whether a vertex's distances have changed since its edges were last relaxed.
    is_changed: Vec<bool>,
    max_distance: u8,
}

impl CoreMatrix {
    /// Returns `None` if a distance does not fit a byte.
    pub fn compute(hierarchy: &Hierarchy, progress: &Progress) -> Result<Option<Self>> {
        let row_len = hierarchy.core_size.next_multiple_of(LANE_COUNT);
        let mut distances = vec![0; row_len * row_len];
        let create_search = || BlockSearch {
            distances: vec![Lanes::INFINITE; row_len],
            is_changed: vec![false; row_len],
            max_distance: 0,
        };
        let mut searches = Vec::from_iter(
            std::iter::repeat_with(create_search).take(rayon::current_num_threads().min(row_len / LANE_COUNT)),
        );
        let level = Level::new();
        progress.add_pending_index_distances(distances.len() as i64);
        for known_count in (0..row_len).step_by(searches.len() * LANE_COUNT) {
            progress.check_stopped()?;
            let (known_rows, other_rows) = distances.split_at_mut(known_count * row_len);
            other_rows.par_chunks_mut(LANE_COUNT * row_len).zip(&mut searches).enumerate().for_each(
                |(block, (rows, search))| {
                    progress.add_pending_index_distances(-(rows.len() as i64));
                    let first_source = known_count + block * LANE_COUNT;
                    search.initialize(known_rows, first_source, hierarchy.core_size);
                    dispatch!(level, simd => {
                        search.relax_edges(simd, hierarchy, known_count);
                        search.store_rows(simd, rows, first_source, hierarchy.core_size);
                    });
                },
            );
        }
        let diameter = searches.iter().map(|search| search.max_distance).fold(0, u8::max);
        Ok((diameter < INFINITY).then_some(Self { row_len, distances, diameter }))
    }

    #[inline(always)]
    pub fn row(&self, position: usize) -> &[u8] {
        &self.distances[position * self.row_len..][..self.row_len]
    }
}

impl BlockSearch {
    fn initialize(&mut self, known_rows: &[u8], first_source: usize, core_size: usize) {
        let row_len = self.distances.len();
        let (known, unknown) = self.distances.split_at_mut(known_rows.len() / row_len);
        for (position, lanes) in known.iter_mut().enumerate() {
            prefetch(known_rows, (position + 16) * row_len + first_source);
            lanes.0.copy_from_slice(&known_rows[position * row_len + first_source..][..LANE_COUNT]);
        }
        unknown.fill(Lanes::INFINITE);
        for source in first_source..core_size.min(first_source + LANE_COUNT) {
            self.distances[source].0[source - first_source] = 0;
        }
    }

    /// Computes the distances of the vertices from `known_count`.
    #[inline(always)]
    fn relax_edges<S: Simd>(&mut self, simd: S, hierarchy: &Hierarchy, known_count: usize) {
        let (distances, is_changed) = (&mut self.distances[..], &mut self.is_changed[..]);
        let unknown = known_count..hierarchy.core_size;
        // Edges are sorted by head, so those to known vertices come first. They are relaxed only once.
        let mut unknown_edges = Vec::with_capacity(unknown.len());
        for position in unknown.clone() {
            let mut edges = hierarchy.edges.row(position as u32);
            let mut best = u8x64::from_slice(simd, &distances[position].0);
            while let Some(edge) = edges.first().map(|&edge| Edge(edge)).filter(|edge| edge.head() < known_count) {
                best = best.min(edge.extend(simd, &distances[edge.head()].0));
                edges = &edges[1..];
            }
            distances[position].0 = best.to_array();
            unknown_edges.push(edges);
        }
        // While many vertices change, pulling from all neighbours is cheaper, because it stores once per vertex.
        let (mut pass_count, mut changed_count) = (1, unknown.len());
        while 4 * changed_count >= unknown.len() {
            changed_count = 0;
            for index in 0..unknown.len() {
                let index = if pass_count % 2 == 0 { index } else { unknown.len() - 1 - index };
                let old = u8x64::from_slice(simd, &distances[known_count + index].0);
                let mut new = old;
                for edge in unknown_edges[index].iter().copied().map(Edge) {
                    new = new.min(edge.extend(simd, &distances[edge.head()].0));
                }
                distances[known_count + index].0 = new.to_array();
                is_changed[known_count + index] = new.simd_eq(old).any_false();
                changed_count += usize::from(is_changed[known_count + index]);
            }
            pass_count += 1;
        }
        while is_changed[unknown.clone()].contains(&true) {
            for index in 0..unknown.len() {
                let index = if pass_count % 2 == 0 { index } else { unknown.len() - 1 - index };
                if !std::mem::take(&mut is_changed[known_count + index]) {
                    continue;
                }
                let tail = distances[known_count + index].0;
                for edge in unknown_edges[index].iter().copied().map(Edge) {
                    let old = u8x64::from_slice(simd, &distances[edge.head()].0);
                    let new = old.min(edge.extend(simd, &tail));
                    distances[edge.head()].0 = new.to_array();
                    is_changed[edge.head()] |= new.simd_eq(old).any_false();
                }
            }
            pass_count += 1;
        }
    }

    #[inline(always)]
    fn store_rows<S: Simd>(&mut self, simd: S, rows: &mut [u8], first_source: usize, core_size: usize) {
        let mut max_distances = u8x64::splat(simd, 0);
        for lanes in &self.distances[..core_size] {
            max_distances = max_distances.max(u8x64::from_slice(simd, &lanes.0));
        }
        let source_count = LANE_COUNT.min(core_size - first_source);
        self.max_distance = max_distances.to_array().into_iter().take(source_count).fold(self.max_distance, u8::max);

        let row_len = self.distances.len();
        for (tile_index, tile) in self.distances.as_chunks::<LANE_COUNT>().0.iter().enumerate() {
            transpose_tile(
                simd,
                |row| &tile[row].0,
                |row, column, values| {
                    rows[row * row_len + tile_index * LANE_COUNT + column..][..values.len()].copy_from_slice(&values);
                },
            );
        }
    }
}

//! 64 lanes of a finished multi-source BFS, copied into a layout that fits the cache while paths are traced.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::Distances;
use crate::engine::graph::{Clique, ComponentRange, Graph, Vertex};

pub struct LaneBlock {
    /// For each vertex and then each clique, the lanes in which its distance is 0, 1 and 2 modulo 3.
    residues: Vec<[u64; 3]>,
    range: ComponentRange,
    level: Level,
    /// For each vertex and lane, the index of its first nearer neighbour. Empty until it is computed.
    parent_offsets: Vec<[u8; 64]>,
}

impl LaneBlock {
    pub(super) fn new(residues: Vec<[u64; 3]>, range: ComponentRange, level: Level) -> Self {
        Self { residues, range, level, parent_offsets: Vec::new() }
    }

    /// Scans every adjacency list for all lanes at once, if the paths to trace have more edges in total
    /// than the component has vertices.
    pub fn compute_parent_offsets(&mut self, graph: &Graph, total_path_length: usize) {
        if total_path_length > self.residues.len() && graph.clique_count() == 0 {
            self.parent_offsets = dispatch!(self.level, simd => self.scan_adjacency(simd, graph));
        }
    }

    #[inline(always)]
    fn scan_adjacency<S: Simd>(&self, simd: S, graph: &Graph) -> Vec<[u8; 64]> {
        let mut parent_offsets = Vec::with_capacity(self.residues.len());
        for (vertex, own) in self.range.vertices.clone().zip(&self.residues) {
            let (mut offsets, mut pending_lanes) = (u8x64::splat(simd, 0), u64::MAX);
            for &neighbour in graph.neighbours(vertex).iter().take(u8::MAX.into()) {
                let other = self.residues[(neighbour - self.range.vertices.start) as usize];
                pending_lanes &= !(other[0] & own[1] | other[1] & own[2] | other[2] & own[0]);
                offsets = mask8x64::from_bitmask(simd, pending_lanes).select(offsets + 1, offsets);
            }
            parent_offsets.push(offsets.to_array());
        }
        parent_offsets
    }

    pub fn lane(&self, lane: usize) -> LaneDistances<'_> {
        let (vertex_residues, clique_residues) = self.residues.split_at(self.range.vertices.len());
        LaneDistances {
            vertex_residues,
            clique_residues,
            parent_offsets: &self.parent_offsets,
            first_vertex: self.range.vertices.start,
            first_clique: self.range.cliques.start,
            lane: lane % 64,
        }
    }
}

/// The distances of one lane.
pub struct LaneDistances<'a> {
    vertex_residues: &'a [[u64; 3]],
    clique_residues: &'a [[u64; 3]],
    parent_offsets: &'a [[u8; 64]],
    first_vertex: Vertex,
    first_clique: Clique,
    lane: usize,
}

impl Distances for LaneDistances<'_> {
    #[inline]
    fn is_vertex_at(&self, vertex: Vertex, distance: u32) -> bool {
        self.vertex_residues[(vertex - self.first_vertex) as usize][(distance % 3) as usize] >> (self.lane % 64) & 1
            == 1
    }

    #[inline]
    fn is_clique_at(&self, clique: Clique, distance: u32) -> bool {
        self.clique_residues[(clique - self.first_clique) as usize][(distance % 3) as usize] >> (self.lane % 64) & 1
            == 1
    }

    #[inline]
    fn parent_offset(&self, vertex: Vertex) -> u32 {
        let offsets = self.parent_offsets.get((vertex - self.first_vertex) as usize);
        offsets.map_or(0, |offsets| offsets[self.lane % 64].into())
    }
}

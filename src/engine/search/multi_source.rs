//! Up to 512 breadth-first searches at once, one per bit (lane) of a vector. After Then et al., "The
//! More the Merrier: Efficient Multi-Source Graph Traversal" (VLDB 2014).
//!
//! Invariant: each vertex has three vectors, and a lane's bit is set in vector `distance % 3` once the
//! lane has visited it. Their union is the visited set, and the one written last contains the
//! frontier. Adjacent vertices differ in distance by at most 1, so residues suffice to trace a path.

use fearless_simd::{Level, dispatch};

use super::lane_block::LaneBlock;
use crate::engine::graph::{Clique, ComponentRange, Graph, Vertex};
use crate::engine::memory::prefetch;
use crate::engine::tuning::Tuning;

/// Vectors are prefetched if a plane is larger than this.
const MAX_CACHED_PLANE_BYTES: usize = 3 << 20;

/// The instruction set and minimum vector width. Tests vary both.
#[derive(Clone, Copy, Debug)]
pub struct SimdConfig {
    pub level: Level,
    pub min_lane_count: usize,
}

impl Default for SimdConfig {
    fn default() -> Self {
        Self { level: Level::new(), min_lane_count: 64 }
    }
}

pub struct MultiSourceBfs<'a> {
    graph: &'a Graph,
    range: ComponentRange,
    level: Level,
    /// The number of `u64` in a vector.
    vector_len: usize,
    /// Three planes from `planes_start`. Each has a vector for every vertex, and then for every clique.
    bits: Vec<u64>,
    planes_start: usize,
    depth: u32,
    /// The number of vertices that gained a lane in the last level.
    frontier_size: usize,
    /// A bitmap of the vertices that are adjacent to the frontier.
    candidates: Vec<u64>,
    /// A bitmap of the cliques on the frontier.
    frontier_cliques: Vec<u64>,
}

/// Detects when one lane reaches one vertex.
#[derive(Clone, Copy)]
pub struct TargetProbe {
    plane_index: u32,
    id_and_bit: u32,
}

impl<'a> MultiSourceBfs<'a> {
    pub fn max_lane_count(range: &ComponentRange, tuning: &Tuning) -> usize {
        let affordable_count = tuning.max_search_bytes * 8 / (3 * (range.vertices.len() + range.cliques.len()));
        1 << affordable_count.clamp(64, 512).ilog2()
    }

    pub fn new(graph: &'a Graph, range: ComponentRange, lane_count: usize, simd: SimdConfig) -> Self {
        let vector_len = lane_count.max(simd.min_lane_count).next_power_of_two() / 64;
        let bits = vec![0; 3 * vector_len * (range.vertices.len() + range.cliques.len()) + 7];
        Self {
            graph,
            level: simd.level,
            vector_len,
            // A vector that straddles two cache lines would cost two loads.
            planes_start: bits.as_ptr().align_offset(64),
            bits,
            depth: 0,
            frontier_size: 0,
            candidates: vec![0; range.vertices.len().div_ceil(64)],
            frontier_cliques: vec![0; range.cliques.len().div_ceil(64)],
            range,
        }
    }

    pub fn set_sources(&mut self, lane: usize, sources: &[Vertex]) {
        let ComponentRange { vertices, cliques } = &self.range;
        let mut visit =
            |node: usize| self.bits[self.planes_start + node * self.vector_len + lane / 64] |= 1 << (lane % 64);
        for &source in sources {
            visit((source - vertices.start) as usize);
            set_bits(&mut self.candidates, self.graph.neighbours(source), vertices.start);
            set_bits(&mut self.frontier_cliques, self.graph.cliques(source), cliques.start);
            for clique in self.graph.cliques(source) {
                visit(vertices.len() + (clique - cliques.start) as usize);
            }
        }
    }

    pub fn depth(&self) -> u32 {
        self.depth
    }

    fn plane_len(&self) -> usize {
        self.vector_len * (self.range.vertices.len() + self.range.cliques.len())
    }

    fn plane(&self, distance: u32) -> &[u64] {
        &self.bits[self.planes_start + distance as usize % 3 * self.plane_len()..][..self.plane_len()]
    }

    /// Expands every lane by one level, calling `on_visit` with each vertex and the lanes that it
    /// gained. Returns whether any vertex gained a lane.
    pub fn expand_level(&mut self, mut on_visit: impl FnMut(Vertex, &[u64])) -> bool {
        self.depth += 1;
        dispatch!(self.level, _ => match self.vector_len {
            1 => self.expand_vectors::<1>(&mut on_visit),
            2 => self.expand_vectors::<2>(&mut on_visit),
            4 => self.expand_vectors::<4>(&mut on_visit),
            _ => self.expand_vectors::<8>(&mut on_visit),
        })
    }

    /// Inlined with everything that it calls, so that it is compiled for each instruction set.
    #[inline(always)]
    fn expand_vectors<const N: usize>(&mut self, on_visit: &mut impl FnMut(Vertex, &[u64])) -> bool {
        let (graph, node_count) = (self.graph, self.plane_len() / N);
        let first_vertex = self.range.vertices.start;
        let first_clique = self.range.cliques.start;
        let vertex_count = self.range.vertices.len();
        let (first_plane, rest) = self.bits[self.planes_start..].as_chunks_mut::<N>().0.split_at_mut(node_count);
        let (second_plane, third_plane) = rest.split_at_mut(node_count);
        let mut planes = [first_plane, second_plane, &mut third_plane[..node_count]];
        planes.rotate_left(self.depth as usize % 3);
        let [current, older, previous] = planes;

        for (block, bits) in self.frontier_cliques.iter_mut().enumerate() {
            for clique in iterate_bits(block, std::mem::take(bits)) {
                set_bits(&mut self.candidates, graph.members(first_clique + clique as Clique), first_vertex);
            }
        }
        let candidates = std::mem::take(&mut self.candidates);
        // With a dense frontier, visiting every vertex costs less than marking the candidates.
        let is_dense = self.frontier_size > vertex_count / 4;
        self.frontier_size = 0;
        let exceeds_cache = size_of_val(previous) > MAX_CACHED_PLANE_BYTES;
        let (mut next_candidates, mut block_new_lanes) = (vec![0u64; candidates.len()], [[0; N]; 64]);
        for (block, &bits) in candidates.iter().enumerate() {
            if exceeds_cache && let Some(&next_bits) = candidates.get(block + 1) {
                prefetch_block(graph, first_vertex, block + 1, next_bits, [current, older, previous]);
            }
            // Which vertices gain lanes is unpredictable, so they are recorded here and handled below.
            let mut changed = 0u64;
            for node in iterate_bits(block, bits) {
                let vertex = first_vertex + node as Vertex;
                let mut adjacent_lanes = union_vectors(previous, graph.neighbours(vertex), first_vertex);
                for &clique in graph.cliques(vertex) {
                    adjacent_lanes = or(adjacent_lanes, previous[vertex_count + (clique - first_clique) as usize]);
                }
                let new_lanes = and_not(adjacent_lanes, or(current[node], or(older[node], previous[node])));
                current[node] = or(current[node], new_lanes);
                block_new_lanes[node % 64] = new_lanes;
                changed |= u64::from(new_lanes.iter().fold(0, |any, bits| any | bits) != 0) << (node % 64);
            }
            self.frontier_size += changed.count_ones() as usize;
            for node in iterate_bits(block, changed) {
                let (vertex, new_lanes) = (first_vertex + node as Vertex, block_new_lanes[node % 64]);
                if !is_dense {
                    set_bits(&mut next_candidates, graph.neighbours(vertex), first_vertex);
                }
                set_bits(&mut self.frontier_cliques, graph.cliques(vertex), first_clique);
                for &clique in graph.cliques(vertex) {
                    let node = vertex_count + (clique - first_clique) as usize;
                    current[node] = or(current[node], and_not(new_lanes, or(older[node], previous[node])));
                }
                on_visit(vertex, &new_lanes);
            }
        }
        if is_dense {
            next_candidates.fill(u64::MAX);
            next_candidates[candidates.len() - 1] >>= 64 * candidates.len() - vertex_count;
        }
        self.candidates = next_candidates;
        self.frontier_size > 0
    }

    /// `id` is the index at which `poll_probes` reports the distance.
    #[inline]
    pub fn create_probe(&self, lane: usize, vertex: Vertex, id: u32) -> TargetProbe {
        let plane_index = (vertex - self.range.vertices.start) as usize * self.vector_len + lane / 64;
        TargetProbe { plane_index: plane_index as u32, id_and_bit: id << 6 | (lane % 64) as u32 }
    }

    /// Removes the probes that the last level reached, and writes the depth to `distances` for each.
    #[inline(never)]
    pub fn poll_probes(&self, probes: &mut Vec<TargetProbe>, distances: &mut [u32]) {
        let plane = self.plane(self.depth);
        // In reverse, so that a probe that `swap_remove` moves has already been polled.
        for start in (0..probes.len()).step_by(64).rev() {
            let mut reached = 0u64;
            for probe in probes[start..].iter().take(64).rev() {
                reached = reached << 1 | plane[probe.plane_index as usize].wrapping_shr(probe.id_and_bit) & 1;
            }
            while let Some(offset) = reached.highest_one() {
                reached ^= 1 << offset;
                distances[(probes.swap_remove(start + offset as usize).id_and_bit >> 6) as usize] = self.depth;
            }
        }
    }

    /// Whether the last level reached `vertex` in `lane`, given that no earlier level did.
    pub fn has_reached(&self, lane: usize, vertex: Vertex) -> bool {
        self.plane(self.depth)[self.create_probe(lane, vertex, 0).plane_index as usize] >> (lane % 64) & 1 == 1
    }

    /// Copies the 64 lanes from `first_lane`.
    pub fn extract_block(&self, first_lane: usize) -> LaneBlock {
        let column = |residue| self.plane(residue).chunks_exact(self.vector_len).map(|vector| vector[first_lane / 64]);
        let residues = column(0).zip(column(1)).zip(column(2)).map(|((first, second), third)| [first, second, third]);
        LaneBlock::new(residues.collect(), self.range.clone(), self.level)
    }
}

/// The lanes whose bits are set in `vector`.
#[inline(always)]
pub fn iterate_lanes(vector: &[u64]) -> impl Iterator<Item = usize> {
    vector.iter().enumerate().flat_map(|(block, &bits)| iterate_bits(block, bits))
}

/// The indexes of the set bits in one 64-bit block of a bitmap.
#[inline(always)]
fn iterate_bits(block: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = bits.lowest_one()?;
        bits &= bits - 1;
        Some(block * 64 + bit as usize)
    })
}

#[inline(always)]
fn set_bits(bitmap: &mut [u64], ids: &[u32], first_id: u32) {
    for id in ids {
        let index = (id - first_id) as usize;
        bitmap[index / 64] |= 1 << (index % 64);
    }
}

// Vectors are plain arrays, which the compiler maps to the instruction set in use.

#[inline(always)]
fn or<const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
    std::array::from_fn(|index| a[index] | b[index])
}

#[inline(always)]
fn and_not<const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
    std::array::from_fn(|index| a[index] & !b[index])
}

#[inline(always)]
fn union_vectors<const N: usize>(plane: &[[u64; N]], vertices: &[Vertex], first_vertex: Vertex) -> [u64; N] {
    let mut lanes = [0; N];
    // Four at a time, repeating the last as padding, so that most lists take one iteration.
    for start in (0..vertices.len()).step_by(4) {
        for index in start..start + 4 {
            lanes = or(lanes, plane[(vertices[index.min(vertices.len() - 1)] - first_vertex) as usize]);
        }
    }
    lanes
}

/// Prefetches the vectors that the candidates of one block will read.
#[inline(always)]
fn prefetch_block<T>(
    graph: &Graph,
    first_vertex: Vertex,
    block: usize,
    candidates: u64,
    planes @ [.., previous]: [&[T]; 3],
) {
    let prefetch_all =
        |vertices: &[Vertex]| vertices.iter().for_each(|&vertex| prefetch(previous, (vertex - first_vertex) as usize));
    // If most vertices are candidates, one loop over all their edges is faster than a loop for each.
    if candidates.count_ones() >= 32 {
        let start = first_vertex + 64 * block as Vertex;
        return prefetch_all(graph.adjacency().row_range(start..start + candidates.bit_width()));
    }
    for node in iterate_bits(block, candidates) {
        prefetch_all(graph.neighbours(first_vertex + node as Vertex));
        planes.into_iter().for_each(|plane| prefetch(plane, node));
    }
}

//! Distances from one source to any vertex, by lookups in a [`DistanceIndex`].
//!
//! The source's distances to the whole core are merged once, and then fit the L1 cache. A vertex's distance
//! is the minimum over its access nodes, and over the hubs that it shares with the source.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::edge::Edge;
use super::labels::{EXTRA_NODES_BIT, INLINE_NODE_COUNT, InlineLabel};
use super::{DistanceIndex, INFINITY, LANE_COUNT};
use crate::engine::graph::{Clique, Graph, Vertex};
use crate::engine::memory::prefetch;
use crate::engine::search::Distances;

/// Core positions are `u16`, so lookups in an array of this length need no bounds check.
pub const MAX_CORE_SIZE: usize = 1 << 16;

pub struct IndexLookup<'a> {
    index: &'a DistanceIndex,
    graph: &'a Graph,
    level: Level,
    first_vertex: Vertex,
    labels: &'a [InlineLabel],
    /// By position: the distance of each core vertex and of each hub of the sources, and otherwise infinity.
    distances: Vec<u8>,
    hub_positions: Vec<usize>,
    /// The union of the sources' signatures, and the greatest distance to one of their hubs.
    signature: u64,
    hub_depth: u32,
}

impl DistanceIndex {
    /// Sets `output` to each core vertex's distance from the nearest of `positions`.
    #[inline(always)]
    pub(super) fn merge_core_rows<S: Simd>(&self, simd: S, positions: impl Iterator<Item = usize>, output: &mut [u8]) {
        let output = output[..self.matrix.row_len].as_chunks_mut::<LANE_COUNT>().0;
        output.fill([INFINITY; LANE_COUNT]);
        // Several rows at a time, which saves loads and stores of `output`.
        for nodes in positions.flat_map(|position| self.labels.access_nodes.row(position as u32).chunks(4)) {
            let nodes: [Edge; 4] = std::array::from_fn(|slot| Edge(*nodes.get(slot).unwrap_or(&nodes[0])));
            let rows = nodes.map(|node| &self.matrix.row(node.head()).as_chunks::<LANE_COUNT>().0[..output.len()]);
            for (chunk_index, chunk) in output.iter_mut().enumerate() {
                let mut best = u8x64::from_slice(simd, chunk);
                for slot in 0..4 {
                    best = best.min(nodes[slot].extend(simd, &rows[slot][chunk_index]));
                }
                *chunk = best.to_array();
            }
        }
    }
}

impl<'a> IndexLookup<'a> {
    pub fn new(index: &'a DistanceIndex, graph: &'a Graph) -> Self {
        Self {
            index,
            graph,
            level: Level::new(),
            first_vertex: index.hierarchy.first_vertex,
            labels: &index.labels.inline,
            distances: vec![INFINITY; index.hierarchy.vertex_count().next_multiple_of(LANE_COUNT).max(MAX_CORE_SIZE)],
            hub_positions: Vec::new(),
            signature: 0,
            hub_depth: 0,
        }
    }

    pub fn set_sources(&mut self, sources: &[Vertex]) {
        let (index, first_vertex) = (self.index, self.first_vertex);
        let positions =
            sources.iter().map(|&source| index.hierarchy.positions[(source - first_vertex) as usize] as usize);
        dispatch!(self.level, simd => index.merge_core_rows(simd, positions, &mut self.distances));
        self.set_hubs(sources);
    }

    /// The distance between two vertices, from only the matrix entries that join their access nodes. For a source with
    /// few queries, that is cheaper than merging whole rows. The sources must be set again afterwards.
    #[inline]
    pub fn find_pair_distance(&mut self, source: Vertex, target: Vertex) -> u32 {
        let [source_label, target_label] = [source, target].map(|vertex| self.get_label(vertex));
        if (source_label.signature | target_label.signature) & EXTRA_NODES_BIT != 0 {
            self.set_sources(&[source]);
            return self.distance(target);
        }
        let (mut distances, target_node_count) = ([INFINITY; INLINE_NODE_COUNT], target_label.count_nodes());
        for slot in 0..source_label.count_nodes() {
            let row = self.index.matrix.row(source_label.nodes[slot].into());
            for (distance, &node) in distances[..target_node_count].iter_mut().zip(&target_label.nodes) {
                *distance = row[usize::from(node)].saturating_add(source_label.distances[slot]).min(*distance);
            }
        }
        let distance = target_label.add_node_distances(distances);
        if source_label.signature & target_label.signature == 0 {
            return distance;
        }
        self.set_hubs(&[source]);
        distance.min(self.find_extra_distance(target_label))
    }

    #[inline]
    fn set_hubs(&mut self, sources: &[Vertex]) {
        let index = self.index;
        self.hub_positions.drain(..).for_each(|position| self.distances[position] = INFINITY);
        (self.signature, self.hub_depth) = (EXTRA_NODES_BIT, 0);
        for &source in sources {
            let label = self.get_label(source);
            self.signature |= label.signature;
            for hub in index.labels.iterate_extra_entries(label).filter(|entry| entry.head() >= index.core_size()) {
                self.distances[hub.head()] = self.distances[hub.head()].min(hub.weight());
                self.hub_depth = self.hub_depth.max(hub.weight().into());
                self.hub_positions.push(hub.head());
            }
        }
    }

    /// The distance of `vertex` from the nearest source.
    #[inline(always)]
    pub fn distance(&self, vertex: Vertex) -> u32 {
        let label = self.get_label(vertex);
        let distance = self.find_inline_distance(label);
        if self.signature & label.signature == 0 { distance } else { distance.min(self.find_extra_distance(label)) }
    }

    #[inline(always)]
    fn get_label(&self, vertex: Vertex) -> &'a InlineLabel {
        &self.labels[(vertex - self.first_vertex) as usize]
    }

    #[inline(always)]
    fn find_inline_distance(&self, label: &InlineLabel) -> u32 {
        let core_distances = &self.distances[..MAX_CORE_SIZE];
        label.add_node_distances(label.nodes.map(|node| core_distances[usize::from(node)]))
    }

    #[inline(never)]
    fn find_extra_distance(&self, label: &InlineLabel) -> u32 {
        let entries = self.index.labels.iterate_extra_entries(label);
        entries
            .map(|entry| u32::from(self.distances[entry.head()]) + u32::from(entry.weight()))
            .fold(u32::MAX, u32::min)
    }
}

impl Distances for IndexLookup<'_> {
    const IS_COSTLY: bool = true;

    #[inline(always)]
    fn is_vertex_at(&self, vertex: Vertex, distance: u32) -> bool {
        let label = self.get_label(vertex);
        let may_need_extra =
            (self.signature & label.signature != 0) & (distance <= self.hub_depth + u32::from(label.extra_depth));
        self.find_inline_distance(label) == distance || (may_need_extra && self.find_extra_distance(label) == distance)
    }

    fn is_clique_at(&self, clique: Clique, distance: u32) -> bool {
        self.graph.members(clique).iter().any(|&member| self.is_vertex_at(member, distance))
    }

    #[inline(always)]
    fn prefetch_vertex(&self, vertex: Vertex) {
        prefetch(self.labels, vertex.wrapping_sub(self.first_vertex) as usize);
    }
}

//! Each vertex's label, with distances: its access nodes, through which its shortest paths enter the core, and
//! its hubs, which are the contracted vertices that it reaches by upward edges.
//!
//! A label is the merge of the upward neighbours' labels. An access node is dropped if the vertex reaches it as
//! quickly through another access node.

use super::INFINITY;
use super::core_matrix::CoreMatrix;
use super::edge::{Edge, iterate_edges};
use super::hierarchy::Hierarchy;
use crate::engine::csr::Csr;
use crate::engine::error::Result;
use crate::engine::progress::Progress;
use crate::engine::random::splitmix64;

/// With more access nodes or hubs per vertex than this on average, the index is not built.
const MAX_MEAN_LABEL_SIZE: usize = 64;
pub const INLINE_NODE_COUNT: usize = 16;
/// A signature bit that stands for access nodes among the extra entries.
pub const EXTRA_NODES_BIT: u64 = 1;

/// The part of a label that most lookups need, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct InlineLabel {
    /// The nearest access nodes. Unused slots repeat the first one.
    pub nodes: [u16; INLINE_NODE_COUNT],
    pub distances: [u8; INLINE_NODE_COUNT],
    /// A Bloom filter of the highest hubs. Two vertices that share any hub share one of those.
    pub signature: u64,
    extra_start: u32,
    extra_len: u16,
    /// The greatest distance of an extra entry that is a hub, or infinity if one is an access node.
    pub extra_depth: u8,
}

impl InlineLabel {
    #[inline(always)]
    pub fn count_nodes(&self) -> usize {
        1 + self.nodes.iter().filter(|&&node| node != self.nodes[0]).count()
    }

    /// The distance to this vertex, given the distance to each of its inline access nodes.
    #[inline(always)]
    pub fn add_node_distances(&self, mut distances: [u8; INLINE_NODE_COUNT]) -> u32 {
        for (distance, &weight) in distances.iter_mut().zip(&self.distances) {
            *distance = distance.saturating_add(weight);
        }
        distances.into_iter().fold(INFINITY, u8::min).into()
    }
}

pub struct Labels {
    /// By position, nearest first.
    pub access_nodes: Csr,
    /// By offset in the component.
    pub inline: Vec<InlineLabel>,
    /// The hubs of each label, and the access nodes that are not inline.
    extra_entries: Vec<u32>,
}

impl Labels {
    /// Returns `None` if a distance might not fit a byte, or the labels would be too large.
    pub fn compute(hierarchy: &Hierarchy, matrix: &CoreMatrix, progress: &Progress) -> Result<Option<Self>> {
        let mut core_nodes = Csr::default();
        (0..hierarchy.core_size as u32).for_each(|position| core_nodes.push_row([Edge::new(position, 0).0]));
        let core_hubs = Csr { offsets: vec![0; hierarchy.core_size + 1], values: Vec::new() };
        let (access_nodes, hubs) = rayon::join(
            || merge_labels(hierarchy, core_nodes, progress, |_, label| remove_dominated_nodes(matrix, label)),
            || {
                merge_labels(hierarchy, core_hubs, progress, |position, label| {
                    label.push(Edge::new(position as u32, 0))
                })
            },
        );
        let (Some(access_nodes), Some(hubs)) = (access_nodes?, hubs?) else { return Ok(None) };
        // This bounds every distance in the component, so no sum that is a minimum saturates.
        let max_core_distance = access_nodes.iter().map(|nodes| Edge(nodes[0]).weight()).fold(0, u8::max);
        if usize::from(matrix.diameter) + 2 * usize::from(max_core_distance) >= INFINITY.into() {
            return Ok(None);
        }
        Ok(Self::pack(hierarchy, access_nodes, &hubs))
    }

    fn pack(hierarchy: &Hierarchy, access_nodes: Csr, hubs: &Csr) -> Option<Self> {
        let mut signatures = vec![0; hierarchy.core_size];
        for position in hierarchy.core_size..hierarchy.vertex_count() {
            let inherited =
                iterate_edges(&hierarchy.edges, position).fold(0, |bits, edge| bits | signatures[edge.head()]);
            signatures.push(if inherited == 0 { 2 << (splitmix64(position as u64, 0) % 63) } else { inherited });
        }
        let mut inline = Vec::with_capacity(hierarchy.vertex_count());
        let mut extra_entries = Vec::with_capacity(hubs.values.len() + access_nodes.values.len() / 8);
        for &position in &hierarchy.positions {
            let (nodes, hubs) = (access_nodes.row(position), hubs.row(position));
            let inline_nodes: [Edge; INLINE_NODE_COUNT] =
                std::array::from_fn(|slot| Edge(*nodes.get(slot).unwrap_or(&nodes[0])));
            let extra_nodes = nodes.get(INLINE_NODE_COUNT..).unwrap_or_default();
            let hub_depth = hubs.iter().map(|&hub| Edge(hub).weight()).fold(0, u8::max);
            inline.push(InlineLabel {
                nodes: inline_nodes.map(|node| node.head() as u16),
                distances: inline_nodes.map(Edge::weight),
                signature: signatures[position as usize] | if extra_nodes.is_empty() { 0 } else { EXTRA_NODES_BIT },
                extra_start: extra_entries.len() as u32,
                extra_len: (hubs.len() + extra_nodes.len()).try_into().ok()?,
                extra_depth: if extra_nodes.is_empty() { hub_depth } else { INFINITY },
            });
            extra_entries.extend(hubs.iter().chain(extra_nodes));
        }
        Some(Self { access_nodes, inline, extra_entries })
    }

    #[inline(always)]
    pub fn iterate_extra_entries(&self, label: &InlineLabel) -> impl Iterator<Item = Edge> {
        self.extra_entries[label.extra_start as usize..][..label.extra_len.into()].iter().copied().map(Edge)
    }
}

/// Extends the core's `labels` to the contracted vertices. `finish_label` edits each merged label.
fn merge_labels(
    hierarchy: &Hierarchy,
    mut labels: Csr,
    progress: &Progress,
    finish_label: impl Fn(usize, &mut Vec<Edge>),
) -> Result<Option<Csr>> {
    let (mut distances, mut label) = (vec![INFINITY; hierarchy.vertex_count()], Vec::new());
    for position in hierarchy.core_size..hierarchy.vertex_count() {
        label.clear();
        for edge in iterate_edges(&hierarchy.edges, position) {
            for entry in iterate_edges(&labels, edge.head()) {
                let Some(distance) = entry.weight().checked_add(edge.weight()).filter(|&sum| sum < INFINITY) else {
                    return Ok(None);
                };
                let best = &mut distances[entry.head()];
                if *best == INFINITY {
                    label.push(entry);
                }
                *best = distance.min(*best);
            }
        }
        for entry in &mut label {
            *entry = Edge::new(entry.head() as u32, std::mem::replace(&mut distances[entry.head()], INFINITY));
        }
        finish_label(position, &mut label);
        labels.push_row(label.iter().map(|entry| entry.0));
        if labels.values.len() > MAX_MEAN_LABEL_SIZE * hierarchy.vertex_count() {
            return Ok(None);
        }
        if position.is_multiple_of(1 << 12) {
            progress.check_stopped()?;
        }
    }
    Ok(Some(labels))
}

/// Also sorts `label` by distance.
fn remove_dominated_nodes(matrix: &CoreMatrix, label: &mut Vec<Edge>) {
    label.sort_unstable_by_key(|node| node.0.rotate_right(8));
    let mut kept_count = 0;
    for index in 0..label.len() {
        let (node, mut detour) = (label[index], INFINITY);
        // No early exit, so that the cache misses overlap.
        for other in &label[..kept_count] {
            detour = detour.min(matrix.row(other.head())[node.head()].saturating_add(other.weight()));
        }
        label[kept_count] = node;
        kept_count += usize::from(detour > node.weight());
    }
    label.truncate(kept_count);
}

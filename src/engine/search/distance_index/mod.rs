//! An exact distance oracle for one component: transit-node routing on a contraction hierarchy
//! (Arz, Luxen and Sanders, "Transit Node Routing Reconsidered", 2013).
//!
//! Most vertices are contracted, and the rest form a core whose distances are all stored. Invariant:
//! between any two vertices there is a shortest path that goes up the hierarchy and then down. Either it
//! enters the core, through an access node of each endpoint, or its highest vertex is a hub of both.

mod contraction;
mod core_matrix;
mod edge;
pub mod hierarchy;
mod labels;
pub mod lookup;
pub mod sweep;
mod transpose;

use std::sync::Arc;

use crate::engine::error::Result;
use crate::engine::graph::Vertex;
use crate::engine::progress::Progress;
use core_matrix::CoreMatrix;
use hierarchy::Hierarchy;
use labels::Labels;

/// Distances are stored as bytes, and this one stands for infinity.
const INFINITY: u8 = u8::MAX;

/// The number of sources that are processed together, with one byte for each.
pub const LANE_COUNT: usize = 64;

/// A vertex's distances from [`LANE_COUNT`] sources, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([u8; LANE_COUNT]);

impl Lanes {
    const INFINITE: Self = Self([INFINITY; LANE_COUNT]);
}

pub struct DistanceIndex {
    hierarchy: Arc<Hierarchy>,
    matrix: CoreMatrix,
    labels: Labels,
    /// Counts against a memory budget until the index is dropped.
    _reservation: Arc<usize>,
}

impl DistanceIndex {
    /// Returns `None` if a distance might not fit a byte, or the labels would be too large.
    pub fn build(hierarchy: Arc<Hierarchy>, reservation: Arc<usize>, progress: &Progress) -> Result<Option<Self>> {
        let Some(matrix) = CoreMatrix::compute(&hierarchy, progress)? else { return Ok(None) };
        let labels = Labels::compute(&hierarchy, &matrix, progress)?;
        Ok(labels.map(|labels| Self { hierarchy, matrix, labels, _reservation: reservation }))
    }

    pub fn core_size(&self) -> usize {
        self.hierarchy.core_size
    }

    /// Sources with close keys share access nodes, and therefore rows of the core matrix.
    #[inline]
    pub fn locality_key(&self, vertex: Vertex) -> u32 {
        self.hierarchy.locality_keys[(vertex - self.hierarchy.first_vertex) as usize]
    }
}

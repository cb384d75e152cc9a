//! Weighted edges, packed so that a [`Csr`] can store them.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::LANE_COUNT;
use crate::engine::csr::Csr;

/// A vertex number of 24 bits above a weight of 8 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge(pub u32);

impl Edge {
    pub const MAX_VERTEX_COUNT: usize = 1 << 24;

    #[inline(always)]
    pub fn new(head: u32, weight: u8) -> Self {
        Self(head << 8 | u32::from(weight))
    }

    #[inline(always)]
    pub fn head(self) -> usize {
        (self.0 >> 8) as usize
    }

    #[inline(always)]
    pub fn weight(self) -> u8 {
        self.0 as u8
    }

    /// Adds the weight to each of `distances`. Infinity stays infinite.
    #[inline(always)]
    pub fn extend<S: Simd>(self, simd: S, distances: &[u8; LANE_COUNT]) -> u8x64<S> {
        u8x64::from_slice(simd, distances).saturating_add(u8x64::splat(simd, self.weight()))
    }
}

/// The weighted edges that are stored as one row of `edges`.
#[inline(always)]
pub fn iterate_edges(edges: &Csr, row: usize) -> impl DoubleEndedIterator<Item = Edge> + Clone {
    edges.row(row as u32).iter().copied().map(Edge)
}

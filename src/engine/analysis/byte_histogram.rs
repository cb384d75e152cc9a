//! A histogram of SIMD vectors of bytes, for vectors whose values span a small range.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64};

/// Values are counted in groups of this size, which makes the trip count more predictable.
const GROUP_SIZE: usize = 4;
/// A vector adds at most 2 to a byte counter.
const VECTORS_PER_FLUSH: usize = 127;

#[repr(align(32))]
pub struct ByteHistogram {
    /// For each value, a byte counter for each pair of lanes.
    lane_counts: [[u8; 32]; 256 + GROUP_SIZE],
    counts: [u64; 256],
    /// The number of vectors in `lane_counts`, and the maximum of all values.
    pending_count: usize,
    max_value: u8,
}

impl ByteHistogram {
    pub fn new() -> Self {
        Self { lane_counts: [[0; 32]; _], counts: [0; _], pending_count: 0, max_value: 0 }
    }

    /// Counts the lanes of `values` that are at least `min_value`. None may exceed `max_value`.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, values: u8x64<S>, min_value: u8, max_value: u8) {
        let (low, high) = values.split();
        let (zero, minus_one) = (u8x32::splat(simd, 0), u8x32::splat(simd, u8::MAX));
        let mut value = u8x32::splat(simd, min_value);
        let group_count = usize::from(max_value - min_value) / GROUP_SIZE + 1;
        for group in &mut self.lane_counts[min_value.into()..].as_chunks_mut::<GROUP_SIZE>().0[..group_count] {
            for counts in group {
                let matches = low.simd_eq(value).select(minus_one, zero) + high.simd_eq(value).select(minus_one, zero);
                *counts = (u8x32::from_slice(simd, counts) - matches).to_array();
                value -= minus_one;
            }
        }
        self.max_value = self.max_value.max(max_value);
        self.pending_count += 1;
        if self.pending_count == VECTORS_PER_FLUSH {
            self.flush();
        }
    }

    #[inline(always)]
    fn flush(&mut self) {
        for (count, lanes) in self.counts.iter_mut().zip(&mut self.lane_counts).take(usize::from(self.max_value) + 1) {
            *count += u64::from(std::mem::take(lanes).into_iter().map(u32::from).sum::<u32>());
        }
        self.pending_count = 0;
    }

    /// The count of each value.
    pub fn finish(mut self) -> [u64; 256] {
        self.flush();
        self.counts
    }
}

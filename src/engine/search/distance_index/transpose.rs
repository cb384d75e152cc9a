//! Transposes square tiles of distances.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::LANE_COUNT;

const BLOCK_SIZE: usize = 16;

/// Transposes a tile of [`LANE_COUNT`] rows. `store` gets each part of the result, with its row and first column.
#[inline(always)]
pub fn transpose_tile<'a, S: Simd>(
    simd: S,
    get_row: impl Fn(usize) -> &'a [u8; LANE_COUNT],
    mut store: impl FnMut(usize, usize, [u8; BLOCK_SIZE]),
) {
    for first_column in (0..LANE_COUNT).step_by(BLOCK_SIZE) {
        for first_row in (0..LANE_COUNT).step_by(BLOCK_SIZE) {
            let mut block = [u8x16::splat(simd, 0); BLOCK_SIZE];
            for (row, vector) in block.iter_mut().enumerate() {
                *vector = u8x16::from_slice(simd, &get_row(first_row + row)[first_column..][..BLOCK_SIZE]);
            }
            // Each round rotates the 8-bit (row, column) index by one bit.
            for _ in 0..4 {
                let previous = block;
                for row in 0..BLOCK_SIZE / 2 {
                    block[2 * row] = previous[row].zip_low(previous[row + BLOCK_SIZE / 2]);
                    block[2 * row + 1] = previous[row].zip_high(previous[row + BLOCK_SIZE / 2]);
                }
            }
            for (row, vector) in block.into_iter().enumerate() {
                store(first_column + row, first_row, vector.to_array());
            }
        }
    }
}

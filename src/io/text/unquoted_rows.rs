//! A fast path for the usual block of delimited text: no quotes, and every row with every cell.
//!
//! A cell then ends at each delimiter and line feed, which SIMD comparisons find 64 bytes at a time. Any other
//! block goes to the `csv` crate. With the crate alone, a job without ladders takes 14% longer.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::string_column::StringColumnBuilder;

const CELLS_PER_TILE: usize = 1 << 12;

/// The cell boundaries of a block.
pub struct UnquotedRows<'a> {
    bytes: &'a [u8],
    column_count: usize,
    /// The offset of each cell in row-major order, and the offset after the last row.
    starts: Vec<u32>,
    /// 1 for LF, and 2 for CRLF.
    terminator_len: u32,
}

impl<'a> UnquotedRows<'a> {
    /// Returns `None` unless `bytes` is `line_count` non-blank rows of `column_count` cells.
    pub fn split(bytes: &'a [u8], line_count: usize, delimiter: u8, column_count: usize) -> Option<Self> {
        let carriage_return_count = memchr::memchr_iter(b'\r', bytes).count();
        if delimiter == b' '
            || !bytes.ends_with(b"\n")
            || (carriage_return_count != 0 && carriage_return_count != line_count)
            || line_count * column_count > bytes.len()
        {
            return None;
        }
        let starts =
            dispatch!(Level::new(), simd => find_cell_starts(simd, bytes, delimiter, line_count * column_count))?;
        let terminator_len = if carriage_return_count == 0 { 1 } else { 2 };
        let is_regular = |row: usize| {
            let line = &bytes[starts[row * column_count] as usize..starts[(row + 1) * column_count] as usize];
            let has_text = || line.iter().any(|&byte| byte != delimiter && !byte.is_ascii_whitespace());
            line[line.len() - 1] == b'\n' && has_text() && (carriage_return_count == 0 || line[line.len() - 2] == b'\r')
        };
        (0..line_count).all(is_regular).then_some(Self { bytes, column_count, starts, terminator_len })
    }

    pub fn build_columns(&self, selected: &[usize]) -> Vec<StringColumnBuilder> {
        let row_count = (self.starts.len() - 1) / self.column_count;
        // All columns are copied from one tile of rows while it is in the cache.
        let tile_rows = CELLS_PER_TILE.div_ceil(self.column_count);
        let tiles = (0..row_count).step_by(tile_rows).map(|first| first..row_count.min(first + tile_rows));
        let mut byte_counts = vec![0; selected.len()];
        for tile in tiles.clone() {
            for (size, &column) in byte_counts.iter_mut().zip(selected) {
                *size += self.locate_cells(column, &tile).map(|(_, size)| size).sum::<usize>();
            }
        }
        let mut columns: Vec<StringColumnBuilder> =
            byte_counts.into_iter().map(|size| StringColumnBuilder::with_capacity(row_count, size)).collect();
        for tile in tiles {
            for (cells, &column) in columns.iter_mut().zip(selected) {
                cells.extend(self.bytes, self.locate_cells(column, &tile));
            }
        }
        columns
    }

    /// The offset and length of each of a column's cells in `rows`.
    #[inline]
    fn locate_cells(&self, column: usize, rows: &Range<usize>) -> impl Iterator<Item = (usize, usize)> {
        let separator_len = if column + 1 == self.column_count { self.terminator_len } else { 1 };
        let (starts, column_count) = (&self.starts[column..], self.column_count);
        rows.clone().map(move |row| {
            let (start, next) = (starts[row * column_count], starts[row * column_count + 1]);
            (start as usize, (next - separator_len - start) as usize)
        })
    }
}

#[inline(always)]
fn find_cell_starts<S: Simd>(simd: S, bytes: &[u8], delimiter: u8, cell_count: usize) -> Option<Vec<u32>> {
    let (chunks, rest) = bytes.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    let (mut starts, mut count) = (vec![0; cell_count + 65], 1);
    for (index, chunk) in chunks.iter().chain([&last]).enumerate() {
        let chunk = u8x64::from_slice(simd, chunk);
        let mut separators = (chunk.simd_eq(delimiter) | chunk.simd_eq(b'\n')).to_bitmask();
        // Writing whole batches of offsets, with some unused, makes the trip count predictable.
        let separator_count = separators.count_ones() as usize;
        for batch in starts.get_mut(count..count + separator_count.next_multiple_of(16))?.as_chunks_mut::<16>().0 {
            for start in batch {
                *start = 64 * index as u32 + separators.trailing_zeros() + 1;
                separators &= separators.wrapping_sub(1);
            }
        }
        count += separator_count;
    }
    starts.truncate(count);
    (count == cell_count + 1).then_some(starts)
}

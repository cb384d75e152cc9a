//! Builds a string column. Its UTF-8 is validated once at the end, not per cell.

use std::sync::Arc;

use arrow_array::{ArrayRef, StringArray};
use arrow_buffer::OffsetBuffer;

use crate::engine::memory::extend_fixed_width;
use crate::io::table::columns::build_nulls;

/// Most cells have at most this many bytes.
const COPY_WIDTH: usize = 16;

pub struct StringColumnBuilder {
    offsets: Vec<i32>,
    bytes: Vec<u8>,
}

impl StringColumnBuilder {
    pub fn with_capacity(row_count: usize, byte_count: usize) -> Self {
        let mut offsets = Vec::with_capacity(row_count + 1);
        offsets.push(0);
        Self { offsets, bytes: Vec::with_capacity(byte_count + COPY_WIDTH) }
    }

    #[inline]
    pub fn push(&mut self, cell: &[u8]) {
        self.bytes.extend_from_slice(cell);
        self.offsets.push(self.bytes.len() as i32);
    }

    /// Appends the cells with these offsets and lengths in `text`.
    #[inline]
    pub fn extend(&mut self, text: &[u8], cells: impl Iterator<Item = (usize, usize)>) {
        // In a local variable, the length can stay in a register.
        let mut bytes = std::mem::take(&mut self.bytes);
        self.offsets.extend(cells.map(|(start, len)| {
            extend_fixed_width::<_, COPY_WIDTH>(&mut bytes, &text[start..], len);
            bytes.len() as i32
        }));
        self.bytes = bytes;
    }

    /// An empty cell is a null. `None` if a cell is not UTF-8.
    pub fn finish(self) -> Option<ArrayRef> {
        let text = simdutf8::basic::from_utf8(&self.bytes).ok()?;
        if !text.is_ascii() && !self.offsets.iter().all(|&offset| text.is_char_boundary(offset as usize)) {
            return None;
        }
        let nulls = build_nulls(self.offsets.len() - 1, |row| self.offsets[row] < self.offsets[row + 1]);
        let offsets = OffsetBuffer::new(self.offsets.into());
        // SAFETY: the offsets end where the bytes do, and there is a null bit for each cell. The rest
        // is checked above, several times faster than `StringArray::new` would.
        Some(Arc::new(unsafe { StringArray::new_unchecked(offsets, self.bytes.into(), nulls) }))
    }
}

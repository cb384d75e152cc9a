//! Compressed sparse rows: many short lists of integers in one allocation.

use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};
use rayon::prelude::*;

use crate::engine::memory::{accumulate, extend_fixed_width, sort_integers};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Csr {
    pub offsets: Vec<u32>,
    pub values: Vec<u32>,
}

impl Default for Csr {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl Csr {
    pub fn with_capacity(row_count: usize, value_count: usize) -> Self {
        let mut offsets = Vec::with_capacity(row_count + 1);
        offsets.push(0);
        Self { offsets, values: Vec::with_capacity(value_count) }
    }

    /// A stable counting sort of `(row, value)` entries into `row_count` rows.
    pub fn from_entries(row_count: usize, entries: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut offsets = vec![0u32; row_count + 2];
        entries.clone().for_each(|(row, _)| offsets[row as usize + 2] += 1);
        accumulate(&mut offsets);
        let mut values = vec![0; offsets[row_count + 1] as usize];
        entries.for_each(|(row, value)| {
            let next_offset = &mut offsets[row as usize + 1];
            values[*next_offset as usize] = value;
            *next_offset += 1;
        });
        offsets.pop();
        Self { offsets, values }
    }

    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline(always)]
    pub fn row(&self, row: u32) -> &[u32] {
        self.row_range(row..row + 1)
    }

    /// The concatenated values of consecutive rows.
    #[inline(always)]
    pub fn row_range(&self, rows: Range<u32>) -> &[u32] {
        &self.values[self.offsets[rows.start as usize] as usize..self.offsets[rows.end as usize] as usize]
    }

    /// Appends a row to `output`, without a branch on the length of a short row.
    #[inline(always)]
    pub fn append_row_to(&self, output: &mut Vec<u32>, row: u32) {
        let start = self.offsets[row as usize] as usize;
        let end = self.offsets[row as usize + 1] as usize;
        extend_fixed_width::<_, 16>(output, &self.values[start..], end - start);
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> + Clone {
        self.offsets.array_windows().map(|&[start, end]| &self.values[start as usize..end as usize])
    }

    #[inline]
    pub fn push_row(&mut self, values: impl IntoIterator<Item = u32>) {
        self.values.extend(values);
        self.finish_row();
    }

    /// Makes a row of the values that were appended since the last row.
    #[inline]
    pub fn finish_row(&mut self) {
        self.offsets.push(self.values.len() as u32);
    }

    pub fn sort_rows(&mut self, rows_per_task: usize) {
        let mut remaining = &mut self.values[..];
        let mut chunks = Vec::new();
        for first_row in (0..self.offsets.len()).step_by(rows_per_task) {
            let offsets = &self.offsets[first_row..self.offsets.len().min(first_row + rows_per_task + 1)];
            let value_count = (offsets[offsets.len() - 1] - offsets[0]) as usize;
            chunks.push((offsets, remaining.split_off_mut(..value_count).expect("the rows are contiguous")));
        }
        chunks.into_par_iter().for_each(|(offsets, values)| {
            for &[start, end] in offsets.array_windows() {
                sort_integers(&mut values[(start - offsets[0]) as usize..(end - offsets[0]) as usize]);
            }
        });
    }
}

impl<'a> FromIterator<&'a [u32]> for Csr {
    fn from_iter<I: IntoIterator<Item = &'a [u32]>>(rows: I) -> Self {
        let rows = Vec::from_iter(rows);
        let mut csr = Self::with_capacity(rows.len(), rows.iter().map(|row| row.len()).sum());
        for row in rows {
            csr.values.extend_from_slice(row);
            csr.finish_row();
        }
        csr
    }
}

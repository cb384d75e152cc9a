//! Gathers the batches of a wide table into large row groups.
//!
//! Such a batch has few rows. The footer has an entry for each column of each row group and stays in memory, so a row
//! group for each batch would soon take more memory than the data.

use parquet::arrow::arrow_writer::{ArrowColumnWriter, compute_leaves};
use parquet::errors::{ParquetError, Result};
use rayon::prelude::*;

use super::{ColumnChunk, ParquetEncoder};
use crate::io::table::columns::Column;

const MIN_LEAF_COUNT: usize = 64;
const MAX_BUFFERED_BYTES: usize = 64 << 20;
const MAX_ROW_COUNT: usize = 1 << 20;

#[derive(Default)]
pub struct WideRowGroup {
    /// For each column, the writers of its leaves. Empty until the first batch.
    writers: Vec<Vec<ArrowColumnWriter>>,
    initial_bytes: usize,
    row_count: usize,
}

impl WideRowGroup {
    /// Returns `None` for a narrow table, and for one with categories, which are encoded a batch at a time.
    pub fn new(encoder: &ParquetEncoder) -> Option<Self> {
        let has_categories = encoder.storage_schema.fields().iter().any(|field| field.dict_is_ordered().is_some());
        (encoder.descriptor.num_columns() >= MIN_LEAF_COUNT && !has_categories).then(Self::default)
    }

    /// An error has the index of the column that cannot be written.
    pub fn append(&mut self, encoder: &ParquetEncoder, columns: &[Column]) -> Result<(), (usize, ParquetError)> {
        if self.writers.is_empty() {
            self.writers = encoder.create_writers().map_err(|error| (0, error))?;
            self.initial_bytes = self.measure_writers();
        }
        let append_column = |index: usize, writers: &mut [ArrowColumnWriter]| {
            let field = encoder.storage_schema.field(index);
            let array = columns[index].to_array(field.data_type())?;
            writers
                .iter_mut()
                .zip(compute_leaves(field, &array)?)
                .try_for_each(|(writer, leaf)| writer.write(&leaf))?;
            Ok(array.len())
        };
        let results = self.writers.par_iter_mut().enumerate();
        let results: Vec<_> =
            results.map(|(index, writers)| append_column(index, writers).map_err(|error| (index, error))).collect();
        self.row_count += results.into_iter().collect::<Result<Vec<_>, _>>()?[0];
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.row_count >= MAX_ROW_COUNT || self.measure_writers() >= self.initial_bytes + MAX_BUFFERED_BYTES
    }

    /// Ends the row group. There are no chunks if no batch was appended.
    pub fn take_chunks(&mut self) -> Result<Vec<ColumnChunk>> {
        let writers = std::mem::take(self).writers.into_par_iter().flatten();
        writers.map(|writer| writer.close().map(ColumnChunk::General)).collect()
    }

    fn measure_writers(&self) -> usize {
        self.writers.iter().flatten().map(ArrowColumnWriter::memory_size).sum()
    }
}

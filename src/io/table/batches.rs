//! An output table that is computed as it is consumed.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::chunks::CHUNK_ROWS;
use super::columns::{Column, build_record_batch};
use super::table_error;
use crate::engine::error::Result;
use crate::io::parallel::map_ordered;

/// A chunk of input may exceed its target size, and should stay one batch.
const MAX_BATCH_ROWS: usize = 2 * CHUNK_ROWS;

/// Builds the columns of one batch, on any thread.
pub type BatchTask<'a> = Box<dyn FnOnce() -> Result<Vec<Column>> + Send + 'a>;

/// A table of results, to be written with [`Output::write`](crate::Output::write) or taken as
/// Arrow batches.
pub struct Batches<'a> {
    pub(crate) schema: SchemaRef,
    pub(crate) tasks: Box<dyn Iterator<Item = BatchTask<'a>> + Send + 'a>,
}

impl<'a> Batches<'a> {
    /// `build_columns` builds the columns for any range of rows.
    pub(crate) fn from_rows(
        schema: SchemaRef,
        row_count: usize,
        build_columns: impl Fn(Range<usize>) -> Vec<Column> + Send + Sync + 'a,
    ) -> Self {
        let batch_size = row_count.div_ceil(row_count.div_ceil(CHUNK_ROWS).max(1)).max(1);
        Self::from_chunks(
            schema,
            (0..row_count).step_by(batch_size).map(move |start| start..row_count.min(start + batch_size)),
            build_columns,
        )
    }

    /// A table with one batch for each of `chunks`.
    pub(crate) fn from_chunks<T: Send + 'a>(
        schema: SchemaRef,
        chunks: impl Iterator<Item = T> + Send + 'a,
        build_columns: impl Fn(T) -> Vec<Column> + Send + Sync + 'a,
    ) -> Self {
        let shared = Arc::new(build_columns);
        let tasks = chunks.map(move |chunk| -> BatchTask {
            let shared = shared.clone();
            Box::new(move || Ok(shared(chunk)))
        });
        Self { schema, tasks: Box::new(tasks) }
    }

    /// The columns' names and types.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// Declares the string and path columns from index `from_column` as string views, which Polars imports
    /// without a copy. Not for files, whose types stay plain.
    pub fn with_string_views(mut self, from_column: usize) -> Self {
        self.declare_word_type(from_column, &DataType::Utf8View);
        self
    }

    /// Like [`with_string_views`](Self::with_string_views), for any type that strings can be cast to.
    #[doc(hidden)]
    pub fn declare_word_type(&mut self, from_column: usize, word_type: &DataType) {
        let convert_field = |(index, field): (usize, &Arc<Field>)| {
            Field::clone(field).with_data_type(match field.data_type() {
                DataType::Utf8 if index >= from_column => word_type.clone(),
                DataType::List(_) if index >= from_column && word_type.is_string() => {
                    DataType::new_large_list(word_type.clone(), true)
                }
                DataType::List(_) if index >= from_column => DataType::new_list(word_type.clone(), true),
                unchanged => unchanged.clone(),
            })
        };
        let fields: Vec<_> = self.schema.fields().iter().enumerate().map(convert_field).collect();
        self.schema = Arc::new(Schema::new_with_metadata(fields, self.schema.metadata().clone()));
    }

    /// The next few batches, built in parallel. Empty at the end of the table.
    pub fn next_batches(&mut self) -> Result<Vec<RecordBatch>> {
        self.build_batches(2 * rayon::current_num_threads())
    }

    /// All the batches.
    pub fn collect(mut self) -> Result<Vec<RecordBatch>> {
        self.build_batches(usize::MAX)
    }

    fn build_batches(&mut self, max_count: usize) -> Result<Vec<RecordBatch>> {
        let tasks = self.tasks.by_ref().take(max_count).map(Ok);
        map_ordered(tasks, |task| build_record_batch(&task()?, &self.schema).map_err(table_error))
    }
}

/// Splits rows with these sizes in bytes into consecutive ranges that each fit one batch.
pub fn split_rows(row_sizes: impl Iterator<Item = usize>, max_bytes: usize) -> impl Iterator<Item = Range<usize>> {
    let (mut row_sizes, mut end) = (row_sizes.peekable(), 0);
    std::iter::from_fn(move || {
        let (start, mut byte_count) = (end, row_sizes.next()?);
        end += 1;
        while let Some(size) = row_sizes.next_if(|size| byte_count + size <= max_bytes && end - start < MAX_BATCH_ROWS)
        {
            (end, byte_count) = (end + 1, byte_count + size);
        }
        Some(start..end)
    })
}

impl fmt::Debug for Batches<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Batches").field("schema", &self.schema).finish_non_exhaustive()
    }
}

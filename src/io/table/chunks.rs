//! A table is read in chunks of similar size. Chunks are produced in order, and decoded on any thread.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, make_array};
use arrow_schema::{ArrowError, Schema};
use arrow_select::concat::concat;

use super::size::measure_batch;
use super::table_error;
use crate::engine::error::Result;
use crate::engine::tuning::ChunkSize;

pub const CHUNK_ROWS: usize = ChunkSize::DEFAULT.rows;

pub type Chunks = Box<dyn Iterator<Item = Result<Chunk>> + Send>;

pub struct Chunk {
    /// Estimates, known before decoding.
    pub row_count: usize,
    pub byte_count: usize,
    decode: Box<dyn FnOnce() -> Result<RecordBatch> + Send>,
}

impl Chunk {
    pub fn new(
        row_count: usize,
        byte_count: usize,
        decode: impl FnOnce() -> Result<RecordBatch> + Send + 'static,
    ) -> Self {
        Self { row_count, byte_count, decode: Box::new(decode) }
    }

    pub fn decode(self) -> Result<RecordBatch> {
        (self.decode)()
    }
}

/// Splits and merges batches of any size into chunks.
pub fn chunk_batches(
    batches: impl Iterator<Item = Result<RecordBatch>> + Send + 'static,
    schema: &Schema,
    size: ChunkSize,
) -> Chunks {
    let chunks = batches.flat_map(move |batch| {
        let mut chunks = Vec::new();
        match batch {
            Ok(batch) => split_batch(batch, size, &mut chunks),
            Err(error) => chunks.push(Err(error)),
        }
        chunks
    });
    merge_small_chunks(chunks, schema, size)
}

/// Rows may differ in size, so each part is measured again.
fn split_batch(batch: RecordBatch, size: ChunkSize, output: &mut Vec<Result<Chunk>>) {
    let (row_count, byte_count) = (batch.num_rows(), measure_batch(&batch));
    let part_rows = row_count.div_ceil((row_count / size.rows).max(byte_count / size.bytes).max(1));
    if part_rows == row_count {
        return output.extend((row_count > 0).then(|| Ok(Chunk::new(row_count, byte_count, || Ok(batch)))));
    }
    for first_row in (0..row_count).step_by(part_rows) {
        split_batch(batch.slice(first_row, part_rows.min(row_count - first_row)), size, output);
    }
}

/// Merges small chunks, each of which would otherwise become a small row group.
pub fn merge_small_chunks(
    chunks: impl Iterator<Item = Result<Chunk>> + Send + 'static,
    schema: &Schema,
    size: ChunkSize,
) -> Chunks {
    // Concatenation may reorder the values of a dictionary, which for an ordered one are the category order.
    if schema.fields().iter().any(|field| field.dict_is_ordered() == Some(true)) {
        return Box::new(chunks);
    }
    let mut chunks = chunks.peekable();
    Box::new(std::iter::from_fn(move || {
        let mut run = match chunks.next()? {
            Ok(chunk) => vec![chunk],
            error => return Some(error),
        };
        let (mut row_count, mut byte_count) = (run[0].row_count, run[0].byte_count);
        while let Some(Ok(chunk)) = chunks.next_if(|chunk| {
            chunk.as_ref().is_ok_and(|chunk| size.fits(row_count + chunk.row_count, byte_count + chunk.byte_count))
        }) {
            (row_count, byte_count) = (row_count + chunk.row_count, byte_count + chunk.byte_count);
            run.push(chunk);
        }
        Some(Ok(Chunk::new(row_count, byte_count, || {
            let batches = run.into_iter().map(Chunk::decode).collect::<Result<Vec<_>>>()?;
            concatenate_batches(&batches).map_err(table_error)
        })))
    }))
}

pub fn concatenate_batches(batches: &[RecordBatch]) -> Result<RecordBatch, ArrowError> {
    let concatenate =
        |index| concatenate_arrays(&Vec::from_iter(batches.iter().map(|batch| batch.column(index).as_ref())));
    RecordBatch::try_new(batches[0].schema(), (0..batches[0].num_columns()).map(concatenate).collect::<Result<_, _>>()?)
}

/// Keeps a dictionary that all arrays share, whereas `concat` may drop its unused values.
fn concatenate_arrays(arrays: &[&dyn Array]) -> Result<ArrayRef, ArrowError> {
    let dictionaries = Vec::from_iter(arrays.iter().filter_map(|array| array.as_any_dictionary_opt()));
    match &dictionaries[..] {
        [first, rest @ ..] if !rest.is_empty() && rest.iter().all(|other| other.values() == first.values()) => {
            let keys = concat(&Vec::from_iter(dictionaries.iter().map(|dictionary| dictionary.keys())))?.to_data();
            let builder = keys.into_builder().data_type(first.data_type().clone());
            builder.add_child_data(first.values().to_data()).build().map(make_array)
        }
        _ => concat(arrays),
    }
}

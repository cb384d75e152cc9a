//! Reads a Parquet file. Row groups of ordinary size are decoded in parallel.

use arrow_array::RecordBatch;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};
use parquet::basic::{Encoding, Type as PhysicalType};
use parquet::column::page::{Page, PageReader};
use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};
use parquet::file::serialized_reader::SerializedPageReader;
use rayon::prelude::*;

use super::parquet_schema::load_metadata;
use crate::engine::error::{Error, Result};
use crate::engine::tuning::ChunkSize;
use crate::io::panic_guard::{catch_panic, open_guarded};
use crate::io::shared_file::SharedFile;
use crate::io::source::{Source, read_error};
use crate::io::table::chunks::{Chunk, Chunks, chunk_batches, merge_small_chunks};
use crate::io::table::conversion::convert_batch;
use crate::io::table::input::InputTable;

/// The strings of `dictionary_columns` are decoded as dictionary arrays.
pub fn open_parquet(source: &Source, dictionary_columns: &[&str], size: ChunkSize) -> Result<InputTable> {
    open_guarded(&source.name, || open_unguarded(source, dictionary_columns, size)).map(InputTable::append_range_index)
}

fn open_unguarded(source: &Source, dictionary_columns: &[&str], size: ChunkSize) -> Result<InputTable> {
    let (file, name) = (source.open_seekable()?, source.name.clone());
    let invalid = move |error: &dyn ToString| {
        Error::input(&name, None, format!("invalid or truncated Parquet file: {}", error.to_string()))
    };
    let (metadata, schema) = load_metadata(&file, dictionary_columns).map_err(|error| invalid(&error))?;
    let chunks = metadata.metadata().row_groups().iter().flat_map(|group| group.columns());
    let data_end = chunks.map(|chunk| chunk.byte_range()).map(|(start, length)| start + length).fold(0, u64::max);
    if file.has_concatenated_file(data_end, b"PAR1").map_err(read_error(&source.name))? {
        return Err(invalid(&"several files are concatenated; put them in a directory instead"));
    }

    let final_schema = schema.clone();
    let row_count = metadata.metadata().file_metadata().num_rows() as u64;
    let groups = metadata.metadata().row_groups().par_iter();
    let byte_counts: Vec<usize> = groups
        .map(|group| catch_panic(&source.name, || estimate_decoded_size(&file, group).map_err(|error| invalid(&error))))
        .collect::<Result<_>>()?;
    let chunks = group_row_groups(&metadata, &byte_counts, size).into_iter().flat_map(
        move |(groups, row_count, byte_count)| -> Chunks {
            let chunk_count = (row_count / size.rows).max(byte_count / size.bytes).max(1);
            let invalid = invalid.clone();
            let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file.clone(), metadata.clone());
            let reader = match builder.with_row_groups(groups).with_batch_size(row_count.div_ceil(chunk_count)).build()
            {
                Ok(reader) => reader,
                Err(error) => return Box::new(std::iter::once(Err(invalid(&error)))),
            };
            let schema = final_schema.clone();
            let mut batches = reader.map(move |batch| {
                batch.and_then(|batch| convert_batch(&batch, &schema)).map_err(|error| invalid(&error))
            });
            if chunk_count > 1 {
                return chunk_batches(batches, &final_schema, size);
            }
            let schema = final_schema.clone();
            Box::new(std::iter::once(Ok(Chunk::new(row_count, byte_count, move || {
                batches.next().unwrap_or_else(|| Ok(RecordBatch::new_empty(schema)))
            }))))
        },
    );
    Ok(InputTable::new(&source.name, schema.clone(), merge_small_chunks(chunks, &schema, size), Some(row_count)))
}

/// Dictionary-encoded text can be thousands of times its stored size, which not all writers record. It is then
/// estimated from the longest value in the dictionary page.
fn estimate_decoded_size(file: &SharedFile, group: &RowGroupMetaData) -> parquet::errors::Result<usize> {
    const OFFSET_BYTES: i64 = 4;
    let estimate_column = |column: &ColumnChunkMetaData| {
        let mut value_bytes = match column.column_type() {
            PhysicalType::BOOLEAN => 1,
            PhysicalType::INT64 | PhysicalType::DOUBLE | PhysicalType::INT96 => 8,
            PhysicalType::FIXED_LEN_BYTE_ARRAY => column.column_descr().type_length().into(),
            _ => OFFSET_BYTES,
        };
        let text_bytes = column.unencoded_byte_array_data_bytes();
        if column.column_type() == PhysicalType::BYTE_ARRAY
            && text_bytes.is_none()
            && column.encodings().any(is_dictionary_encoding)
        {
            let mut pages = SerializedPageReader::new(file.clone().into(), column, group.num_rows() as usize, None)?;
            if let Some(Page::DictionaryPage { buf, .. }) = pages.get_next_page()? {
                value_bytes += measure_longest_value(&buf) as i64;
            }
        }
        Ok(column.uncompressed_size().max(text_bytes.unwrap_or(0) + value_bytes.saturating_mul(column.num_values()))
            as usize)
    };
    group.columns().iter().filter(|_| group.num_rows() > 0).map(estimate_column).sum()
}

fn is_dictionary_encoding(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY)
}

/// Each value of a dictionary page follows its length.
fn measure_longest_value(mut page: &[u8]) -> usize {
    let mut max_length = 0;
    while let Some((&length, rest)) = page.split_first_chunk() {
        let length = rest.len().min(u32::from_le_bytes(length) as usize);
        (max_length, page) = (max_length.max(length), &rest[length..]);
    }
    max_length
}

/// Runs of consecutive row groups that fit one chunk, each with its row count and decoded size.
fn group_row_groups(
    metadata: &ArrowReaderMetadata,
    byte_counts: &[usize],
    size: ChunkSize,
) -> Vec<(Vec<usize>, usize, usize)> {
    let mut runs: Vec<(Vec<usize>, usize, usize)> = Vec::new();
    // A batch that spans row groups would get a new dictionary, in order of first use.
    let has_dictionaries = metadata.schema().fields().iter().any(|field| field.dict_is_ordered().is_some());
    for (index, group) in metadata.metadata().row_groups().iter().enumerate().filter(|(_, group)| group.num_rows() > 0)
    {
        let (row_count, byte_count) = (group.num_rows() as usize, byte_counts[index]);
        match runs.last_mut() {
            Some(run) if !has_dictionaries && size.fits(run.1 + row_count, run.2 + byte_count) => {
                run.0.push(index);
                (run.1, run.2) = (run.1 + row_count, run.2 + byte_count);
            }
            _ => runs.push((vec![index], row_count, byte_count)),
        }
    }
    runs
}

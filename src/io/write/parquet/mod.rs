//! Writes Parquet. Each batch of a narrow table becomes a row group, whose columns are encoded in parallel.

mod dictionary_column;
mod rle;
pub mod schema;
pub mod wide_row_group;

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_schema::{DataType, Schema, SchemaRef};
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, ArrowWriterOptions, compute_leaves,
};
use parquet::basic::{Compression, ZstdLevel};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::SchemaDescriptor;
use rayon::prelude::*;

use crate::io::destination::Destination;
use crate::io::table::columns::Column;
use dictionary_column::DictionaryColumn;
use schema::build_schemas;

/// An unordered dictionary with more values than this is rebuilt from the values that each batch uses.
const MAX_UNORDERED_CATEGORIES: usize = 1 << 12;

pub struct ParquetEncoder {
    storage_schema: SchemaRef,
    descriptor: SchemaDescriptor,
    factory: ArrowRowGroupWriterFactory,
}

/// One encoded leaf column of a row group.
pub enum ColumnChunk {
    /// From the `parquet` crate's writer.
    General(ArrowColumnChunk),
    /// From a [`DictionaryColumn`].
    Dictionary(Bytes, ColumnCloseResult),
}

impl ParquetEncoder {
    pub fn start(destination: Destination, schema: &Schema) -> Result<(Self, SerializedFileWriter<Destination>)> {
        let metadata = schema.metadata().iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone()));
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_dictionary_page_size_limit(64 << 20)
            // Rows are in query order, so minimum and maximum values would let a reader skip nothing.
            .set_statistics_enabled(EnabledStatistics::None)
            .set_offset_index_disabled(true)
            .set_write_batch_size(8192)
            .set_key_value_metadata(Some(metadata.collect()));
        let (storage_schema, descriptor) = build_schemas(schema)?;
        let storage_schema = Arc::new(storage_schema);
        let options =
            ArrowWriterOptions::new().with_properties(properties.build()).with_parquet_schema(descriptor.clone());
        let (file, factory) = ArrowWriter::try_new_with_options(destination, storage_schema.clone(), options)?
            .into_serialized_writer()?;
        Ok((Self { storage_schema, descriptor, factory }, file))
    }

    /// An error has the index of the column that cannot be written.
    pub fn encode(&self, columns: &[Column]) -> Result<Vec<ColumnChunk>, (usize, ParquetError)> {
        let leaves = self.create_writers().map_err(|error| (0, error))?;
        let encode =
            |(index, leaves)| self.encode_column(index, &columns[index], leaves).map_err(|error| (index, error));
        let chunks: Vec<Vec<ColumnChunk>> =
            leaves.into_par_iter().enumerate().with_max_len(1).map(encode).collect::<Result<_, _>>()?;
        Ok(chunks.into_iter().flatten().collect())
    }

    /// For each column, the writers of its leaves.
    fn create_writers(&self) -> Result<Vec<Vec<ArrowColumnWriter>>> {
        let mut writers = Vec::from_iter(self.storage_schema.fields().iter().map(|_| Vec::new()));
        for (leaf_index, writer) in self.factory.create_column_writers(0)?.into_iter().enumerate() {
            writers[self.descriptor.get_column_root_idx(leaf_index)].push(writer);
        }
        Ok(writers)
    }

    fn encode_column(&self, index: usize, column: &Column, leaves: Vec<ArrowColumnWriter>) -> Result<Vec<ColumnChunk>> {
        let field = self.storage_schema.field(index);
        let categories;
        let dictionary_column = match (column, field.dict_is_ordered()) {
            // Readers take the categories and their order from the dictionary page, which the crate's
            // writer would fill in order of first use.
            (Column::Arrow(array), Some(is_ordered))
                if is_ordered || array.as_any_dictionary().values().len() <= MAX_UNORDERED_CATEGORIES =>
            {
                categories = column.to_array(&DataType::Dictionary(DataType::UInt32.into(), DataType::Utf8.into()))?;
                DictionaryColumn::from_categories(categories.as_dictionary())
            }
            _ => DictionaryColumn::new(column),
        };
        if let Some(dictionary_column) = dictionary_column {
            let leaf_index =
                (0..self.descriptor.num_columns()).find(|&leaf| self.descriptor.get_column_root_idx(leaf) == index);
            let (bytes, summary) =
                dictionary_column.encode(self.descriptor.column(leaf_index.expect("a column has a leaf")))?;
            return Ok(vec![ColumnChunk::Dictionary(bytes, summary)]);
        }
        let mut chunks = Vec::new();
        for (mut writer, values) in leaves.into_iter().zip(compute_leaves(field, &column.to_array(field.data_type())?)?)
        {
            writer.write(&values)?;
            chunks.push(ColumnChunk::General(writer.close()?));
        }
        Ok(chunks)
    }
}

pub fn append_row_group(file: &mut SerializedFileWriter<Destination>, chunks: Vec<ColumnChunk>) -> Result<()> {
    if chunks.is_empty() {
        return Ok(());
    }
    let mut row_group = file.next_row_group()?;
    for chunk in chunks {
        match chunk {
            ColumnChunk::General(chunk) => chunk.append_to_row_group(&mut row_group)?,
            ColumnChunk::Dictionary(bytes, summary) => row_group.append_column(&bytes, summary)?,
        }
    }
    row_group.close().map(drop)
}

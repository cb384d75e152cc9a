//! An input table that has been opened but not read.

use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::SchemaRef;

use super::chunks::{Chunk, Chunks, chunk_batches};
use crate::engine::error::{Error, Result};
use crate::engine::tuning::ChunkSize;

pub struct InputTable {
    pub name: Arc<str>,
    pub schema: SchemaRef,
    pub chunks: Chunks,
    /// Exact for Parquet and JSON Lines, and an estimate for delimited text.
    pub row_count: Option<u64>,
}

impl InputTable {
    pub fn new(name: &Arc<str>, schema: SchemaRef, chunks: Chunks, row_count: Option<u64>) -> Self {
        Self { name: name.clone(), schema, chunks, row_count }
    }

    pub fn from_batches(name: Arc<str>, batches: impl RecordBatchReader + Send + 'static, size: ChunkSize) -> Self {
        let (schema, file) = (batches.schema(), name.clone());
        let batches = batches.map(move |batch| batch.map_err(|error| Error::input(&file, None, error)));
        Self::new(&name, schema.clone(), chunk_batches(batches, &schema, size), None)
    }

    pub fn list_names(&self) -> Vec<&String> {
        self.schema.fields().iter().map(|field| field.name()).collect()
    }

    /// Gives the table `schema`. `transform` converts each batch, given the index of its first row.
    pub fn map_batches(
        self,
        schema: SchemaRef,
        transform: impl Fn(RecordBatch, usize, &SchemaRef) -> Result<RecordBatch> + Send + Sync + 'static,
    ) -> Self {
        let (shared, mut next_row) = (Arc::new((transform, schema.clone())), 0);
        let chunks = self.chunks.map(move |chunk| {
            let (chunk, shared, first_row) = (chunk?, shared.clone(), next_row);
            next_row += chunk.row_count;
            Ok(Chunk::new(chunk.row_count, chunk.byte_count, move || shared.0(chunk.decode()?, first_row, &shared.1)))
        });
        Self { schema, chunks: Box::new(chunks), ..self }
    }
}

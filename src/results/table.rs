//! Reads result files in any format.

use std::path::Path;

use super::rows::{ResultBatch, find_column, reject_result_file};
use crate::engine::error::Result;
use crate::engine::tuning::ChunkSize;
use crate::io::input_files::InputFile;
use crate::io::parallel::map_ordered;
use crate::io::read::file::FileOpener;
use crate::io::read::options::ReadOptions;
use crate::io::read::queries::QueryTable;
use crate::io::text::dialect::Quote;
use crate::pipeline::provenance::Provenance;

/// A file of results, opened and not yet read.
#[derive(Debug)]
pub struct ResultTable {
    queries: QueryTable,
    raw_text: bool,
}

impl ResultTable {
    /// Opens a file that `solve` wrote, or `-` for standard input.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let options =
            ReadOptions { header: Some(true), quote: options.quote.or(Some(Quote::Double)), ..options.clone() };
        let queries = QueryTable::open_with(
            &InputFile::list(&[path])?,
            FileOpener {
                options: options.clone(),
                dictionary: None,
                has_results: true,
                chunk_size: ChunkSize::DEFAULT,
            },
        )?;
        let table = &queries.table;
        match ["status", "steps"]
            .into_iter()
            .find(|name| find_column(&table.schema, name).is_none() && !queries.is_blank)
        {
            Some(name) => Err(reject_result_file(&table.name, format!("it has no {name} column"))),
            None => Ok(Self { queries, raw_text: options.raw_text }),
        }
    }

    /// The dictionary and rules of the results. Only Parquet and Arrow files record them.
    pub fn provenance(&self) -> Option<Provenance> {
        Provenance::read(&self.queries.table.schema)
    }

    pub(super) fn has_column(&self, name: &str) -> bool {
        find_column(&self.queries.table.schema, name).is_some()
    }

    /// Processes the batches in parallel, and returns the outputs in order.
    pub(super) fn map_batches<T: Send>(self, process: impl Fn(&ResultBatch) -> T + Sync) -> Result<Vec<T>> {
        let QueryTable { table, endpoints, .. } = self.queries;
        map_ordered(table.chunks, |chunk| {
            Ok(process(&ResultBatch::new(&chunk.decode()?, endpoints, &table.name, self.raw_text)?))
        })
    }
}

//! Opens one file of queries in any format.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use arrow_schema::Schema;
use bytes::Bytes;

use super::column_names::select_endpoint_columns;
use super::delimited::DelimitedReader;
use super::ipc::open_ipc;
use super::json_document::convert_json_document;
use super::json_lines::open_json_lines;
use super::json_results::open_json_results;
use super::options::{QueryKind, ReadOptions};
use super::parquet::open_parquet;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::{InputKind, Result};
use crate::engine::tuning::ChunkSize;
use crate::io::format::{Format, get_extension, is_standard_stream};
use crate::io::source::Source;
use crate::io::table::input::InputTable;
use crate::io::text::reader::TextReader;
use crate::io::workbook::is_workbook;

/// These repeat few strings, so they are decoded as dictionary arrays.
const RESULT_WORD_COLUMNS: &[&str] = &["start", "target", "status", "path"];

#[derive(Clone)]
pub struct FileOpener {
    pub options: ReadOptions,
    /// Helps to distinguish a query from a header.
    pub dictionary: Option<Dictionary>,
    /// Whether the file holds results, whose other columns are not carried anywhere.
    pub has_results: bool,
    pub chunk_size: ChunkSize,
}

impl FileOpener {
    /// Returns the table, and its start and target columns if they can be identified. In a set of files, an empty
    /// text file is a table without rows, as Spark writes for an empty partition.
    pub fn open(&self, path: &Path, is_in_set: bool) -> Result<(InputTable, Option<[usize; 2]>)> {
        let (source, options) = (&Source::new(path)?, &self.options);
        let chunk_size = self.chunk_size;
        let is_declared_table = options.format.or(Format::of(source.content_path())).is_some();
        let is_declared_table = (is_declared_table || !is_standard_stream(path)).then_some(is_declared_table);
        let delimited =
            DelimitedReader { options, dictionary: self.dictionary.as_ref(), chunk_size, is_declared_table };
        let with_endpoints = |(table, endpoints)| (table, Some(endpoints));
        if options.format.is_none() && is_workbook(source)? {
            return delimited.open_workbook(source).map(with_endpoints);
        }
        let table = match options.format.map_or_else(|| detect_format(source), Ok)? {
            Format::Parquet if self.has_results => open_parquet(source, RESULT_WORD_COLUMNS, chunk_size)?,
            Format::Parquet => open_parquet(source, &[], chunk_size)?,
            Format::Arrow => open_ipc(source, chunk_size)?,
            Format::JsonLines => self.open_json(source)?,
            _ if is_in_set && source.is_empty()? => {
                InputTable::new(&source.name, Arc::new(Schema::empty()), Box::new(std::iter::empty()), Some(0))
            }
            Format::Csv => return delimited.open_text(source, b',').map(with_endpoints),
            Format::Tsv => return delimited.open_text(source, b'\t').map(with_endpoints),
        };
        let endpoints = select_endpoint_columns(&table.list_names(), options).ok();
        Ok((table, endpoints))
    }

    /// JSON is read several times, so a pipe is first copied to a temporary file.
    fn open_json(&self, source: &Source) -> Result<InputTable> {
        let may_be_document = Format::of(source.content_path()) != Some(Format::JsonLines);
        let open_source =
            || TextReader::new(source.open_stream()?, &source.name, self.options.encoding.as_deref(), InputKind::Table);
        let copy =
            (!source.can_reopen()).then(|| open_source()?.copy_to_temporary_file(!may_be_document)).transpose()?;
        let open_utf8 = |stream| TextReader::new(stream, &source.name, None, InputKind::Table);
        let open_reader = || copy.clone().map_or_else(open_source, |copy| open_utf8(Box::new(copy)));
        // A malformed ladder gets a verdict, and does not fail the run.
        let allows_mixed_types = self.options.kind == QueryKind::Ladders;
        if may_be_document && let Some(lines) = convert_json_document(open_reader()?, &source.name, &self.options)? {
            let lines = Bytes::from(lines);
            return open_json_lines(
                &source.name,
                || open_utf8(Box::new(Cursor::new(lines.clone()))),
                self.chunk_size,
                allows_mixed_types,
            );
        }
        if self.has_results {
            return open_json_results(&source.name, open_reader, self.chunk_size);
        }
        open_json_lines(&source.name, open_reader, self.chunk_size, allows_mixed_types)
    }
}

/// Hive writes Parquet files without an extension.
fn detect_format(source: &Source) -> Result<Format> {
    Ok(match Format::of(source.content_path()) {
        Some(format) => format,
        None if get_extension(source.content_path()) == "json" => Format::JsonLines,
        None if source.starts_with(&[b"PAR1\x15"])? => Format::Parquet,
        None => Format::Csv,
    })
}

//! Encodes batches in the output's format, and appends them to its destination.

use std::io::{self, Write};

use arrow_ipc::writer::FileWriter;
use arrow_schema::SchemaRef;
use parquet::file::writer::SerializedFileWriter;

use super::ipc::{FileDictionaries, get_storage_schema};
use super::output::Output;
use super::parquet::schema::find_unsupported_type;
use super::parquet::wide_row_group::WideRowGroup;
use super::parquet::{ColumnChunk, ParquetEncoder, append_row_group};
use super::text::{TextEncoder, TextStyle};
use crate::engine::error::{Error, Result};
use crate::io::destination::{Destination, write_error};
use crate::io::format::{Compression, Format};
use crate::io::parallel::for_each_ordered;
use crate::io::table::batches::{BatchTask, Batches};
use crate::io::table::columns::build_record_batch;

const MAX_NARROW_COLUMN_COUNT: usize = 500;
const MAX_WIDE_COLUMN_CHUNKS: usize = 500_000;

impl Output {
    /// Writes a whole table. The file replaces any old one on [`Destination::commit`].
    pub fn write(self, batches: Batches) -> Result<Destination> {
        let mut writer = TableWriter::start(self, &batches.schema)?;
        writer.write(batches.tasks)?;
        writer.finish()
    }
}

pub struct TableWriter {
    name: String,
    schema: SchemaRef,
    format_writer: FormatWriter,
}

#[expect(clippy::large_enum_variant, reason = "there is one for each file")]
enum FormatWriter {
    Text(TextEncoder, Option<Compression>, Destination),
    Parquet(ParquetEncoder, Option<WideRowGroup>, SerializedFileWriter<Destination>),
    Arrow(FileDictionaries, FileWriter<Destination>),
}

impl TableWriter {
    pub fn start(output: Output, schema: &SchemaRef) -> Result<Self> {
        let Output { mut destination, format, compression, raw_text } = output;
        let (name, schema) = (destination.name().to_owned(), schema.clone());
        let style = match format {
            Some(Format::Parquet) => {
                for field in schema.fields() {
                    if let Some(reason) = find_unsupported_type(field.data_type()) {
                        return Err(column_error(&name, field.name(), reason));
                    }
                }
                let (encoder, file) = ParquetEncoder::start(destination, &schema).map_err(library_error(&name))?;
                let row_group = WideRowGroup::new(&encoder);
                return Ok(Self { name, schema, format_writer: FormatWriter::Parquet(encoder, row_group, file) });
            }
            Some(Format::Arrow) => {
                let schema = get_storage_schema(&schema);
                let file = FileWriter::try_new(destination, &schema).map_err(library_error(&name))?;
                return Ok(Self {
                    name,
                    schema,
                    format_writer: FormatWriter::Arrow(FileDictionaries::default(), file),
                });
            }
            Some(Format::Csv) => TextStyle::Delimited { delimiter: b',', guards_formulas: !raw_text },
            Some(Format::Tsv) => TextStyle::Delimited { delimiter: b'\t', guards_formulas: !raw_text },
            Some(Format::JsonLines) => TextStyle::JsonLines,
            None => TextStyle::Aligned,
        };
        let encoder = TextEncoder { style, is_for_terminal: destination.is_terminal() };
        let header = compress_text(encoder.encode_header(&schema), compression).map_err(write_error(&name))?;
        destination.write_all(&header).map_err(write_error(&name))?;
        Ok(Self { name, schema, format_writer: FormatWriter::Text(encoder, compression, destination) })
    }

    /// Runs and encodes the tasks in parallel, and appends their batches in order.
    pub fn write<'a>(&mut self, tasks: impl Iterator<Item = BatchTask<'a>> + Send) -> Result<()> {
        let Self { name, schema, format_writer } = self;
        let tasks = tasks.map(Ok);
        let refuse = |index: usize, reason: String| column_error(name, schema.field(index).name(), reason);
        match format_writer {
            FormatWriter::Text(encoder, compression, destination) => {
                let encode = |task: BatchTask| {
                    let text =
                        encoder.encode(schema, &task()?).map_err(|(index, error)| refuse(index, error.to_string()))?;
                    compress_text(text, *compression).map_err(write_error(name))
                };
                for_each_ordered(tasks, encode, |bytes| destination.write_all(&bytes).map_err(write_error(name)))
            }
            FormatWriter::Parquet(encoder, Some(row_group), file) => for_each_ordered(
                tasks,
                |task| task(),
                |columns| {
                    row_group.append(encoder, &columns).map_err(|(index, error)| refuse(index, error.to_string()))?;
                    if !row_group.is_full() {
                        return Ok(());
                    }
                    write_row_group(name, file, row_group.take_chunks().map_err(library_error(name))?)
                },
            ),
            FormatWriter::Parquet(encoder, None, file) => {
                let encode = |task: BatchTask| {
                    encoder.encode(&task()?).map_err(|(index, error)| refuse(index, error.to_string()))
                };
                for_each_ordered(tasks, encode, |chunks| write_row_group(name, file, chunks))
            }
            FormatWriter::Arrow(dictionaries, file) => {
                let encode = |task: BatchTask| build_record_batch(&task()?, schema).map_err(library_error(name));
                for_each_ordered(tasks, encode, |batch| match dictionaries.find_conflict(&batch) {
                    Some(column) => Err(column_error(name, column, "its ordered categories differ between batches")),
                    None => file.write(&batch).map_err(library_error(name)),
                })
            }
        }
    }

    pub fn finish(self) -> Result<Destination> {
        let destination = match self.format_writer {
            FormatWriter::Text(.., destination) => destination,
            FormatWriter::Parquet(_, row_group, mut file) => {
                let chunks = row_group.unwrap_or_default().take_chunks().map_err(library_error(&self.name))?;
                write_row_group(&self.name, &mut file, chunks)?;
                // `into_inner` would lose the kind of an I/O error.
                file.flush().map_err(write_error(&self.name))?;
                file.into_inner().map_err(library_error(&self.name))?
            }
            FormatWriter::Arrow(_, file) => file.into_inner().map_err(library_error(&self.name))?,
        };
        destination.sync()
    }
}

/// A Parquet footer takes about 900 bytes of memory for each column of each row group, so a wide table has a limit.
fn write_row_group(name: &str, file: &mut SerializedFileWriter<Destination>, chunks: Vec<ColumnChunk>) -> Result<()> {
    let column_count = chunks.len();
    if column_count <= MAX_NARROW_COLUMN_COUNT
        || file.flushed_row_groups().len() * column_count <= MAX_WIDE_COLUMN_CHUNKS
    {
        return append_row_group(file, chunks).map_err(library_error(name));
    }
    Err(Error::usage(format!(
        "{name} would exceed the limit of {MAX_WIDE_COLUMN_CHUNKS} Parquet column chunks for a table of {column_count} columns; write another format, or drop columns"
    )))
}

/// Blocks that are compressed separately concatenate to one valid file.
fn compress_text(text: Vec<u8>, compression: Option<Compression>) -> io::Result<Vec<u8>> {
    match compression {
        None => Ok(text),
        Some(Compression::Zstd) => {
            let mut compressor = zstd::bulk::Compressor::new(1)?;
            compressor.include_checksum(true)?;
            compressor.compress(&text)
        }
        Some(Compression::Gzip) => {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(2));
            encoder.write_all(&text).and_then(|()| encoder.finish())
        }
    }
}

fn column_error(file: &str, column: &str, reason: impl std::fmt::Display) -> Error {
    Error::usage(format!(
        "cannot write column {column:?} to {file} exactly: {reason}; choose another output format, or drop the column"
    ))
}

/// Unwraps the I/O error inside a library's error, whose kind distinguishes a closed pipe from a full disk.
fn library_error<E: std::error::Error + Send + Sync + 'static>(name: &str) -> impl Fn(E) -> Error {
    move |error| {
        let mut causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
        let io_error = causes.find_map(|cause| cause.downcast_ref::<io::Error>());
        let io_error = io_error.map(|cause| io::Error::new(cause.kind(), cause.to_string()));
        write_error(name)(io_error.unwrap_or_else(|| io::Error::other(error)))
    }
}

//! Parses delimited text into columns of strings, once its layout is known.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use csv::ByteRecord;

use super::block::{TextBlock, count_lines};
use super::dialect::{Dialect, Quote};
use super::quote_ambiguity::QuoteAmbiguity;
use super::quotes::QuoteScanner;
use super::reader::TextReader;
use super::sample::is_comment;
use super::string_column::StringColumnBuilder;
use super::unquoted_rows::UnquotedRows;
use crate::engine::error::{Cause, Hint, Result};
use crate::engine::tuning::ChunkSize;
use crate::io::formulas::strip_formula_guard;
use crate::io::table::chunks::{Chunk, Chunks};

/// How the cells at one position of each row are read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ColumnRole {
    Text(String),
    /// Words or paths: they have no line breaks, and may have a formula guard.
    Words(String),
    /// A dropped column, in which a value is an error.
    Empty,
    Ignored,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub dialect: Dialect,
    /// The byte offset of the first data row.
    pub data_offset: usize,
    pub columns: Vec<ColumnRole>,
    /// The role of cells after the last column: `Empty` or `Ignored`.
    pub excess_role: ColumnRole,
    pub raw_text: bool,
    /// Whether rows that start with `#` are skipped.
    pub has_comments: bool,
    /// If the quoting was assumed: the column count, and how to state the quoting.
    pub assumed_quoting: Option<(usize, Hint)>,
}

impl Layout {
    pub fn schema(&self) -> SchemaRef {
        let fields = self.columns.iter().filter_map(|column| match column {
            ColumnRole::Text(name) | ColumnRole::Words(name) => Some(Field::new(name, DataType::Utf8, true)),
            ColumnRole::Empty | ColumnRole::Ignored => None,
        });
        Arc::new(Schema::new(fields.collect::<Vec<_>>()))
    }

    pub fn into_chunks(self, mut reader: TextReader, chunk_size: ChunkSize) -> Result<Chunks> {
        reader.split_off(self.data_offset);
        reader.dialect = Some(self.dialect);
        let mut ambiguity =
            self.assumed_quoting.map(|(column_count, hint)| QuoteAmbiguity::new(self.dialect, column_count, hint));
        let shared = Arc::new((self.schema(), self));
        // A short row is padded, so each cell takes an offset whether or not the text has it.
        let row_bytes = size_of::<i32>() * shared.0.fields().len();
        let mut blocks = reader.into_blocks(chunk_size.limit_rows(row_bytes))?;
        let blocks = std::iter::from_fn(move || match (blocks.next(), &mut ambiguity) {
            (Some(Ok(block)), Some(ambiguity)) => {
                ambiguity.scan_block(&block);
                Some(Ok(block))
            }
            (None, Some(ambiguity)) => ambiguity.take_error().map(Err),
            (block, _) => block,
        });
        Ok(Box::new(blocks.map(move |block| {
            let (block, shared) = (block?, shared.clone());
            Ok(Chunk::new(block.line_count, block.bytes.len().max(block.line_count * row_bytes), move || {
                shared.1.parse(&block, &shared.0)
            }))
        })))
    }

    fn parse(&self, block: &TextBlock, schema: &SchemaRef) -> Result<RecordBatch> {
        let text = block.validate_text()?.as_bytes();
        let has_quotes = self.dialect.quote != Quote::None && memchr::memchr(b'"', text).is_some();
        let columns = match self.parse_unquoted(block, has_quotes) {
            Some(columns) => columns,
            None => self.parse_with_csv(block, has_quotes)?,
        };
        let columns = columns.into_iter().map(StringColumnBuilder::finish).collect::<Option<_>>();
        let columns = columns.ok_or_else(|| block.error_at(0, "the delimiter splits a character; use an ASCII one"))?;
        RecordBatch::try_new(schema.clone(), columns).map_err(|error| block.error_at(0, error.to_string()))
    }

    fn parse_unquoted(&self, block: &TextBlock, has_quotes: bool) -> Option<Vec<StringColumnBuilder>> {
        let may_be_guard =
            |apostrophe: usize| block.bytes.get(apostrophe + 1).is_some_and(|next| b"=+-@ \t".contains(next));
        if has_quotes
            || (self.has_comments && block.bytes.contains(&b'#'))
            || self.columns.contains(&ColumnRole::Empty)
            || memchr::memchr_iter(b'\'', &block.bytes).any(may_be_guard)
        {
            return None;
        }
        let rows = UnquotedRows::split(&block.bytes, block.line_count, self.dialect.delimiter, self.columns.len())?;
        let kept = (0..self.columns.len()).filter(|&column| self.columns[column] != ColumnRole::Ignored);
        Some(rows.build_columns(&Vec::from_iter(kept)))
    }

    fn parse_with_csv(&self, block: &TextBlock, has_quotes: bool) -> Result<Vec<StringColumnBuilder>> {
        let bytes = QuoteScanner::new(&block.bytes, self.dialect, true).remove_padding();
        let locate_error = |record: &ByteRecord, cause: Cause| {
            let position = record.position().map_or(0, |position| position.byte() as usize);
            let start = position + bytes[position..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            cause.locate(&block.origin.name, block.first_line + count_lines(&bytes[..start]) as u64)
        };
        let capacity = bytes.len() / self.columns.len();
        let create_builder = |column: &ColumnRole| {
            matches!(column, ColumnRole::Text(_) | ColumnRole::Words(_))
                .then(|| StringColumnBuilder::with_capacity(block.line_count + 1, capacity))
        };
        let mut builders: Vec<Option<StringColumnBuilder>> = self.columns.iter().map(create_builder).collect();

        let mut reader = self.dialect.create_reader(&bytes);
        let mut record = ByteRecord::new();
        while reader.read_byte_record(&mut record).map_err(|error| block.error_at(0, error.to_string()))? {
            // A table pasted from Markdown ends with the fence of its code block.
            let text = record.as_slice().trim_ascii();
            let is_skipped = self.has_comments && self.dialect.iterate_cells(&record).next().is_some_and(is_comment);
            if is_skipped || text.is_empty() || (record.len() == 1 && text == b"```") {
                continue;
            }
            let mut cells = self.dialect.iterate_cells(&record);
            for (column, builder) in self.columns.iter().zip(&mut builders) {
                let cell = cells.next().unwrap_or_default();
                match (column, builder) {
                    (ColumnRole::Words(_), _)
                        if has_quotes && cell.trim_ascii().iter().any(|byte| b"\r\n".contains(byte)) =>
                    {
                        return Err(locate_error(&record, block.origin.open_quote_cause()));
                    }
                    (ColumnRole::Words(_), Some(builder)) if cell.starts_with(b"'") && !self.raw_text => {
                        builder.push(str::from_utf8(cell).map_or(cell, |cell| strip_formula_guard(cell).as_bytes()))
                    }
                    (_, Some(builder)) => builder.push(cell),
                    (ColumnRole::Empty, None) if !cell.trim_ascii().is_empty() => {
                        return Err(locate_error(
                            &record,
                            "this row has a value in a column without a name; name it in the header".into(),
                        ));
                    }
                    (_, None) => {}
                }
            }
            if self.excess_role == ColumnRole::Empty && cells.any(|cell| !cell.trim_ascii().is_empty()) {
                let message = format!(
                    "this row has more than the table's {} cells; put quotes around a cell that contains the delimiter",
                    self.columns.len()
                );
                return Err(locate_error(&record, message.into()));
            }
        }
        Ok(builders.into_iter().flatten().collect())
    }
}

//! Opens a query table in delimited text, or in a sheet of a workbook.

use std::collections::HashSet;

use arrow_array::cast::AsArray;

use super::header::HeaderDetector;
use super::options::ReadOptions;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::{Cause, Error, Hint, InputKind, Result};
use crate::engine::tuning::ChunkSize;
use crate::io::parallel::for_each_ordered;
use crate::io::source::Source;
use crate::io::table::chunks::Chunk;
use crate::io::table::input::InputTable;
use crate::io::text::block::count_lines;
use crate::io::text::dialect::Quote;
use crate::io::text::layout::Layout;
use crate::io::text::reader::TextReader;
use crate::io::workbook::{read_sheets, reject_sheets};

#[derive(Clone, Copy)]
pub struct DelimitedReader<'a> {
    pub options: &'a ReadOptions,
    pub dictionary: Option<&'a Dictionary>,
    pub chunk_size: ChunkSize,
    /// As in [`HeaderDetector`].
    pub is_declared_table: Option<bool>,
}

impl DelimitedReader<'_> {
    /// Returns the table, and its start and target columns.
    pub fn open_text(self, source: &Source, default_delimiter: u8) -> Result<(InputTable, [usize; 2])> {
        let open_reader =
            || TextReader::new(source.open_stream()?, &source.name, self.options.encoding.as_deref(), InputKind::Table);
        self.open_table(open_reader, source.can_reopen(), source.size(), default_delimiter)
    }

    pub fn open_workbook(self, source: &Source) -> Result<(InputTable, [usize; 2])> {
        let sheets = read_sheets(source, self.options.sheet.as_deref(), InputKind::Table)?;
        let options =
            &ReadOptions { delimiter: Some(b','), quote: Some(Quote::Double), raw_text: true, ..self.options.clone() };
        let reader = DelimitedReader { options, is_declared_table: Some(true), ..self };
        let mut tables = Vec::from_iter(
            sheets.iter().map(|sheet| reader.open_table(|| sheet.open_reader(InputKind::Table), true, None, b',')),
        );
        if tables.len() > 1 {
            // A sheet whose header or columns are ambiguous may be the one that was meant.
            let is_ambiguous =
                |error: &Error| matches!(error.hint(), Some(Hint::SetHeader | Hint::NameEndpointColumns));
            tables.retain(|table| table.as_ref().err().is_none_or(is_ambiguous));
        }
        tables
            .pop()
            .filter(|_| tables.is_empty())
            .unwrap_or_else(|| Err(reject_sheets(source, &sheets, InputKind::Table)))
    }

    fn open_table(
        self,
        open_reader: impl Fn() -> Result<TextReader>,
        can_reopen: bool,
        size: Option<u64>,
        default_delimiter: u8,
    ) -> Result<(InputTable, [usize; 2])> {
        let mut reader = open_reader()?;
        let sample = reader.peek_sample()?;
        let prefix = Vec::from_iter(sample.bytes.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(2));
        if [b"{\"", b"[{", b"[["].iter().any(|start| prefix == start[..]) {
            return Err(sample.error_at(0, Cause::new("this is JSON, not delimited text", Hint::SetInputFormat)));
        }
        let detect_layout = |is_filled_later: &dyn Fn(usize) -> bool| {
            HeaderDetector {
                sample: &sample,
                options: self.options,
                dictionary: self.dictionary,
                is_declared_table: self.is_declared_table,
                is_filled_later,
            }
            .detect_layout(default_delimiter)
        };
        let has_empty_columns = std::cell::Cell::new(false);
        let (mut layout, mut endpoints) = detect_layout(&|_| {
            has_empty_columns.set(true);
            false
        })?;
        if has_empty_columns.get() {
            // A pipe cannot be read twice, so only its sample is scanned.
            let scanned = if can_reopen { open_reader()? } else { TextReader::from_block(reader.peek_sample()?) };
            let filled = self.find_filled_columns(detect_layout(&|_| true)?.0, scanned);
            (layout, endpoints) = detect_layout(&|column| filled.contains(&column))?;
        }
        let row_count = size.map(|size| size * count_lines(&sample.bytes) as u64 / sample.bytes.len() as u64);
        let table = InputTable::new(
            &sample.origin.name,
            layout.schema(),
            layout.into_chunks(reader, self.chunk_size)?,
            row_count,
        );
        Ok((table, endpoints))
    }

    /// The columns that have a value in any row. `layout` must keep every column.
    fn find_filled_columns(self, layout: Layout, reader: TextReader) -> HashSet<usize> {
        let scan_chunk = |chunk: Chunk| {
            let batch = chunk.decode()?;
            let is_filled = |&column: &usize| {
                batch.column(column).as_string::<i32>().iter().flatten().any(|cell| !cell.trim_ascii().is_empty())
            };
            Ok(Vec::from_iter((0..batch.num_columns()).filter(is_filled)))
        };
        let mut filled = HashSet::new();
        let add_columns = |columns| {
            filled.extend(columns);
            Ok(())
        };
        // Reading the table reports any error again.
        _ = layout
            .into_chunks(reader, self.chunk_size)
            .and_then(|chunks| for_each_ordered(chunks, scan_chunk, add_columns));
        filled
    }
}

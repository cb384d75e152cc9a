//! Reads the sheets of Excel and OpenDocument workbooks as CSV, so that they share its header detection.

mod ods_size;

use std::io::{BufReader, Cursor, Read};
use std::sync::Arc;

use bytes::Bytes;
use calamine::{Data, Reader, SheetType, Sheets};
use zip::ZipArchive;

use crate::engine::error::{Error, Hint, InputKind, Result};
use crate::engine::words::arena::StringArena;
use crate::io::format::get_extension;
use crate::io::panic_guard::catch_panic;
use crate::io::source::{Source, read_error};
use crate::io::text::reader::TextReader;

/// The limits on a workbook: its cells as text, and its files once decompressed.
const MAX_TEXT_BYTES: usize = 256 << 20;
const MAX_FILE_BYTES: u64 = 1 << 30;
const BYTES_PER_CELL: usize = 4;

pub struct Sheet {
    pub name: String,
    /// The name in messages, whose line numbers are row numbers.
    label: Arc<str>,
    csv: Bytes,
}

/// Some programs export text with the extension `.xls`, so the content is checked too.
pub fn is_workbook(source: &Source) -> Result<bool> {
    let has_extension = ["xlsx", "xlsm", "xlsb", "xls", "ods"].contains(&get_extension(source.content_path()).as_str());
    Ok(has_extension && (!source.can_reopen() || source.starts_with(&[b"PK", b"\xD0\xCF\x11\xE0"])?))
}

/// Returns the sheet named `requested`, or else every sheet that is not empty.
pub fn read_sheets(source: &Source, requested: Option<&str>, kind: InputKind) -> Result<Vec<Sheet>> {
    let invalid = |error| Error::input(&source.name, None, format!("invalid or encrypted workbook: {error}"));
    let reject_size = || {
        Error::input(
            &source.name,
            None,
            "the workbook exceeds the limit of 256 MiB of text, 1 GiB decompressed, or 1,048,576 rows; save the sheet as CSV",
        )
    };
    catch_panic(&source.name, || {
        let mut bytes = Vec::new();
        source
            .open_stream()?
            .take(MAX_TEXT_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(read_error(&source.name))?;
        if bytes.len() > MAX_TEXT_BYTES || ZipArchive::new(Cursor::new(&bytes[..])).is_ok_and(expands_past_limit) {
            return Err(reject_size());
        }
        let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(invalid)?;
        let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let mut names = Vec::from_iter(worksheets.map(|sheet| sheet.name.clone()));
        if let Some(requested) = requested {
            let missing = Error::input(&source.name, None, format!("there is no sheet {requested:?} among {names:?}"));
            names.retain(|name| name.to_lowercase() == requested.to_lowercase());
            if names.is_empty() {
                return Err(missing.with_hint(Hint::SetSheet(kind)));
            }
        }
        let (mut sheets, mut available_bytes) = (Vec::new(), MAX_TEXT_BYTES);
        for name in names {
            let mut cells = SheetCells { available_bytes, ..SheetCells::default() };
            let read_result = cells.read(&mut workbook, &name).and_then(|()| cells.format_csv());
            let csv = Bytes::from(read_result.map_err(|error| match error {
                SheetError::Invalid(error) => invalid(error),
                SheetError::TooLarge => reject_size(),
            })?);
            available_bytes = available_bytes.saturating_sub(csv.len());
            if requested.is_some() || !csv.is_empty() {
                sheets.push(Sheet { label: format!("{}, sheet {name:?}", source.name).into(), name, csv });
            }
        }
        Ok(sheets)
    })
}

/// Invalid XML is left for `calamine` to report.
fn expands_past_limit(mut archive: ZipArchive<Cursor<&[u8]>>) -> bool {
    let fits = |content| ods_size::fits_in_memory(BufReader::new(content), MAX_FILE_BYTES);
    archive.decompressed_size() > Some(MAX_FILE_BYTES.into())
        || matches!(archive.by_name("content.xml").map(fits), Ok(Ok(false)))
}

/// The error for a workbook in which not exactly one sheet applies.
pub fn reject_sheets(source: &Source, sheets: &[Sheet], kind: InputKind) -> Error {
    if sheets.is_empty() {
        return Error::input(&source.name, None, "the workbook is empty");
    }
    let names = Vec::from_iter(sheets.iter().map(|sheet| &sheet.name));
    Error::input(&source.name, None, format!("the workbook has several sheets: {names:?}"))
        .with_hint(Hint::SetSheet(kind))
}

impl Sheet {
    pub fn open_reader(&self, kind: InputKind) -> Result<TextReader> {
        TextReader::new(Box::new(Cursor::new(self.csv.clone())), &self.label, None, kind)
    }
}

enum SheetError {
    Invalid(calamine::Error),
    TooLarge,
}

impl<E: Into<calamine::Error>> From<E> for SheetError {
    fn from(error: E) -> Self {
        Self::Invalid(error.into())
    }
}

/// The cells that are not empty. The crate's own range has every cell between them, and a copy of each shared string.
#[derive(Default)]
struct SheetCells {
    texts: StringArena,
    /// Each cell's row and column, and its index in `texts`.
    positions: Vec<((u32, u32), u32)>,
    available_bytes: usize,
}

impl SheetCells {
    fn read(&mut self, workbook: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<(), SheetError> {
        match workbook {
            Sheets::Xlsx(workbook) => {
                let mut reader = workbook.worksheet_cells_reader(name)?;
                while let Some(cell) = reader.next_cell()? {
                    self.push(cell.get_position(), &cell.get_value().clone().into())?;
                }
            }
            Sheets::Xlsb(workbook) => {
                let mut reader = workbook.worksheet_cells_reader(name)?;
                while let Some(cell) = reader.next_cell()? {
                    self.push(cell.get_position(), &cell.get_value().clone().into())?;
                }
            }
            _ => {
                let range = workbook.worksheet_range(name)?;
                let (first_row, first_column) = range.start().unwrap_or_default();
                range.used_cells().try_for_each(|(row, column, cell)| {
                    self.push((first_row + row as u32, first_column + column as u32), cell)
                })?;
            }
        }
        Ok(())
    }

    fn push(&mut self, position: (u32, u32), cell: &Data) -> Result<(), SheetError> {
        if *cell != Data::Empty {
            self.positions.push((position, self.texts.len() as u32));
            self.texts.push(&format_cell(cell));
        }
        if self.texts.text.len() + BYTES_PER_CELL * self.texts.len() > self.available_bytes {
            Err(SheetError::TooLarge)
        } else {
            Ok(())
        }
    }

    /// Each row is on the line with its number.
    fn format_csv(mut self) -> Result<Vec<u8>, SheetError> {
        self.positions.sort_by_key(|&(position, _)| position);
        let column_count = self.positions.iter().map(|&((_, column), _)| column as usize + 1).fold(0, usize::max);
        let (mut output, mut next_row, mut record) = (Vec::new(), 0, vec![""; column_count]);
        let rows = || self.positions.chunk_by(|a, b| a.0.0 == b.0.0);
        let line_count = self.positions.last().map_or(0, |&((row, _), _)| row as usize);
        if self.texts.text.len() + rows().count() * column_count + line_count > self.available_bytes {
            return Err(SheetError::TooLarge);
        }
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(&mut output);
        for cells in rows() {
            let row = cells[0].0.0;
            record.fill("");
            cells.iter().for_each(|&((_, column), index)| record[column as usize] = self.texts.get(index));
            let written =
                (next_row..row).try_for_each(|_| writer.write_record([""])).and_then(|()| writer.write_record(&record));
            written.expect("writing to memory cannot fail");
            next_row = row + 1;
        }
        drop(writer);
        Ok(output)
    }
}

fn format_cell(cell: &Data) -> String {
    match cell {
        Data::DateTime(value)
            if value.is_duration()
                && let Some(duration) = value.as_duration() =>
        {
            duration.to_string()
        }
        // A time of day is stored as a fraction of the day before the epoch.
        Data::DateTime(value) if let Some(time) = value.as_datetime() => match value.as_f64() {
            0.0..1.0 => time.time().to_string(),
            days if days.fract() == 0.0 => time.date().to_string(),
            _ => format!("{time:?}"),
        },
        other => other.to_string(),
    }
}

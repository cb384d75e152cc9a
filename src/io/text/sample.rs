//! Parses the first rows of delimited text, and detects its delimiter from them.

use std::cmp::Reverse;

use csv::ByteRecord;

use super::dialect::{Dialect, Quote};
use super::quotes::QuoteScanner;
use crate::engine::words::normalize::is_space;

const SAMPLE_ROW_COUNT: usize = 100;
/// A row whose quote stays open for more lines than this is taken for one line of a title.
const MAX_LINES_PER_ROW: usize = 20;

#[derive(Clone, Debug)]
pub struct SampleRow {
    /// Trimmed, and without trailing empty cells.
    pub cells: Vec<String>,
    /// The row's byte offsets in the text.
    pub start: usize,
    pub end: usize,
    /// The number of cells, including trailing empty ones.
    pub width: usize,
}

impl SampleRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// Whether a row with this first cell is a `#` comment. A spreadsheet's error value is not one.
pub fn is_comment(first_cell: &[u8]) -> bool {
    let error_values: [&[u8]; 7] = [b"#N/A", b"#NAME?", b"#REF!", b"#VALUE!", b"#DIV/0!", b"#NUM!", b"#NULL!"];
    first_cell.trim_ascii_start().starts_with(b"#") && !error_values.contains(&first_cell)
}

/// The candidate dialects of `text`, most likely first, each with its first rows.
pub fn detect_dialects(
    text: &str,
    delimiter: Option<u8>,
    default_delimiter: u8,
    quote: Quote,
) -> Vec<(Dialect, Vec<SampleRow>)> {
    // Excel declares the delimiter in a first line such as `sep=;`.
    let first_line = text.split_inclusive(['\n', '\r']).next().unwrap_or_default();
    let (declared, start) = match first_line.trim_matches(['"', '\n', '\r']).as_bytes() {
        [key @ .., b'=', delimiter] if key.eq_ignore_ascii_case(b"sep") && delimiter.is_ascii() => {
            (Some(*delimiter), first_line.len())
        }
        _ => (None, 0),
    };
    let parse_with = |delimiter| {
        let dialect = Dialect { delimiter, quote };
        (dialect, parse_first_rows(text, start, dialect))
    };
    if let Some(delimiter) = delimiter.or(declared) {
        return vec![parse_with(delimiter)];
    }
    let others =
        b",;\t|".iter().copied().filter(|&other| other != default_delimiter && text.contains(char::from(other)));
    let mut candidates = Vec::from_iter([default_delimiter].into_iter().chain(others).map(parse_with));
    // A row of three or more tokens between spaces is more likely prose than cells.
    let count_split_rows = |(dialect, rows): &(Dialect, Vec<SampleRow>)| {
        rows.iter()
            .filter(|row| !is_comment(row.cell(0).as_bytes()))
            .filter(|row| row.cells.len() == 2 || (row.cells.len() > 2 && dialect.delimiter != b' '))
            .count()
    };
    // Titles and notes contain spaces too, so a space is the delimiter only if nothing else is.
    if candidates.iter().all(|candidate| {
        2 * count_split_rows(candidate) <= candidate.1.iter().filter(|row| !is_comment(row.cell(0).as_bytes())).count()
    }) {
        candidates.push(parse_with(b' '));
    }
    candidates.sort_by_key(|candidate| Reverse(count_split_rows(candidate)));
    candidates
}

/// The first non-empty rows from byte offset `start`.
fn parse_first_rows(text: &str, mut start: usize, dialect: Dialect) -> Vec<SampleRow> {
    let mut rows = Vec::new();
    while start < text.len() && rows.len() < SAMPLE_ROW_COUNT {
        let line_ends =
            text[start..].match_indices(['\n', '\r']).map(|(offset, _)| start + offset + 1).chain([text.len()]);
        let scan_until = |end: usize| QuoteScanner::new(&text.as_bytes()[start..end], dialect, true);
        let row_end = line_ends.clone().take(MAX_LINES_PER_ROW).find(|&end| scan_until(end).all(|cell| cell.is_ok()));
        let mut end = row_end.or(line_ends.clone().next()).unwrap_or(text.len());
        end += usize::from(text.as_bytes()[end - 1..].starts_with(b"\r\n"));
        let bytes = scan_until(end).remove_padding();
        // Building a parser costs more than splitting a row without quotes.
        let record: ByteRecord = if bytes.contains(&b'"') {
            dialect.create_reader(&bytes).into_byte_records().flatten().next().unwrap_or_default()
        } else {
            bytes.split(|&byte| byte == dialect.delimiter).collect()
        };
        let cells = dialect.iterate_cells(&record);
        let mut cells =
            Vec::from_iter(cells.map(|cell| String::from_utf8_lossy(cell).trim_matches(is_space).to_owned()));
        let width = cells.len();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        if !cells.is_empty() {
            rows.push(SampleRow { cells, start, end, width });
        }
        start = end;
    }
    rows
}

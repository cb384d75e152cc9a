//! Detects delimited text that is a different well-formed table with and without quoting.
//!
//! Tools that write TSV often do not quote. Two stray quotes in such a file, read with quoting, merge
//! all the rows between them into one cell.

use memchr::{memchr2, memchr3, memrchr2};

use super::block::TextBlock;
use super::dialect::Dialect;
use super::quotes::QuoteScanner;
use crate::engine::error::{Cause, Error, Hint, Result};

pub struct QuoteAmbiguity {
    dialect: Dialect,
    column_count: usize,
    /// Set once a row is malformed without quoting, which proves that the text is quoted.
    is_quoted: bool,
    /// Locates the first quoted cell that the two readings split differently.
    error: Option<Error>,
    hint: Hint,
}

impl QuoteAmbiguity {
    pub fn new(dialect: Dialect, column_count: usize, hint: Hint) -> Self {
        Self { dialect, column_count, is_quoted: dialect.delimiter == b' ', error: None, hint }
    }

    pub fn scan_block(&mut self, block: &TextBlock) {
        if self.is_quoted {
            return;
        }
        let bytes = &block.bytes[..];
        for cell in QuoteScanner::new(bytes, self.dialect, true).map_while(Result::ok) {
            let cell = cell.unpadded;
            if memchr3(self.dialect.delimiter, b'\n', b'\r', &bytes[cell.clone()]).is_none() {
                continue;
            }
            let start = memrchr2(b'\n', b'\r', &bytes[..cell.start]).map_or(0, |index| index + 1);
            let end = memchr2(b'\n', b'\r', &bytes[cell.end..]).map_or(bytes.len(), |index| cell.end + index);
            if !self.are_unquoted_rows(&bytes[start..end]) {
                self.is_quoted = true;
                return;
            }
            let message = "ambiguous quote: it either opens a quoted cell or is text, and the rows differ";
            self.error.get_or_insert_with(|| block.error_at(cell.start, Cause::new(message, self.hint)));
        }
    }

    /// The first and last lines must have every cell. A line between them may lack some after the second.
    fn are_unquoted_rows(&self, text: &[u8]) -> bool {
        let mut lines = text.split(|&byte| byte == b'\n' || byte == b'\r').filter(|line| !line.is_empty());
        let is_row = |line: &[u8], min_cell_count: usize| {
            let cells = || line.split(|&byte| byte == self.dialect.delimiter);
            cells().count() >= min_cell_count && cells().skip(self.column_count).all(<[u8]>::is_empty)
        };
        let outer_lines = [lines.next(), lines.next_back()];
        outer_lines.into_iter().flatten().all(|line| is_row(line, self.column_count))
            && lines.all(|line| is_row(line, 2))
    }

    /// Call this after the last block.
    pub fn take_error(&mut self) -> Option<Error> {
        self.error.take().filter(|_| !self.is_quoted)
    }
}

//! Finds the quoted cells of delimited text.
//!
//! The `csv` crate reads an unclosed quote as one long cell, which merges rows. It also cannot find the start
//! of a row without parsing everything before it. Scanning from quote to quote solves both, and costs one
//! `memchr` on text without quotes.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memrchr2};

use super::dialect::{Dialect, Quote};
use crate::engine::error::Result;

/// The offset of a quote that is not closed.
pub struct OpenQuote(pub usize);

pub struct QuoteScanner<'a> {
    bytes: &'a [u8],
    delimiter: u8,
    quote: Quote,
    /// Whether the text ends where these bytes do.
    is_last: bool,
    position: usize,
}

/// A quoted cell, with and without the spaces around it.
pub struct QuotedCell {
    padded: Range<usize>,
    pub unpadded: Range<usize>,
}

impl<'a> QuoteScanner<'a> {
    /// `bytes` must begin with a row.
    pub fn new(bytes: &'a [u8], Dialect { delimiter, quote }: Dialect, is_last: bool) -> Self {
        Self { bytes, delimiter, quote, is_last, position: if quote == Quote::None { bytes.len() } else { 0 } }
    }

    fn is_cell_terminator(&self, byte: u8) -> bool {
        byte == self.delimiter || byte == b'\n' || byte == b'\r'
    }

    fn count_padding<'b>(&self, bytes: impl Iterator<Item = &'b u8>) -> usize {
        bytes.take_while(|&&byte| byte == b' ' && byte != self.delimiter).count()
    }

    fn next_quote(&mut self) -> Option<usize> {
        let quote = self.position + memchr(b'"', &self.bytes[self.position..])?;
        self.position = quote + 1;
        Some(quote)
    }

    /// The offset after the last complete row.
    pub fn find_last_row_end(self) -> Result<usize, OpenQuote> {
        let (bytes, is_last) = (self.bytes, self.is_last);
        let (mut end, mut unquoted_from) = (0, 0);
        let mut scan_unquoted = |range: Range<usize>| {
            end = memrchr2(b'\n', b'\r', &bytes[range.clone()]).map_or(end, |offset| range.start + offset + 1)
        };
        for cell in self {
            let QuotedCell { unpadded, .. } = cell?;
            scan_unquoted(std::mem::replace(&mut unquoted_from, unpadded.end)..unpadded.start);
        }
        scan_unquoted(unquoted_from..bytes.len());
        Ok(if is_last { bytes.len() } else { end })
    }

    /// Removes the spaces around quoted cells, which would hide the quotes from the `csv` crate. The line count
    /// does not change.
    pub fn remove_padding(self) -> Cow<'a, [u8]> {
        let (bytes, mut output, mut copied_end) = (self.bytes, Vec::new(), 0);
        for QuotedCell { padded, unpadded } in self.map_while(Result::ok).filter(|cell| cell.padded != cell.unpadded) {
            output.extend_from_slice(&bytes[copied_end..padded.start]);
            output.extend_from_slice(&bytes[unpadded]);
            copied_end = padded.end;
        }
        if copied_end == 0 { bytes.into() } else { [&output, &bytes[copied_end..]].concat().into() }
    }
}

impl Iterator for QuoteScanner<'_> {
    type Item = Result<QuotedCell, OpenQuote>;

    fn next(&mut self) -> Option<Self::Item> {
        let bytes = self.bytes;
        let (start, opening) = loop {
            let quote = self.next_quote()?;
            let start = quote - self.count_padding(bytes[..quote].iter().rev());
            if start == 0 || self.is_cell_terminator(bytes[start - 1]) {
                break (start, quote);
            }
        };
        loop {
            let Some(quote) = self.next_quote() else {
                self.position = bytes.len();
                let rest = QuotedCell { padded: start..bytes.len(), unpadded: opening..bytes.len() };
                return Some(if self.is_last { Err(OpenQuote(opening)) } else { Ok(rest) });
            };
            if self.quote == Quote::Backslash {
                if bytes[..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
                    continue;
                }
            } else if bytes.get(quote + 1) == Some(&b'"') {
                self.position += 1;
                continue;
            }
            let end = quote + 1 + self.count_padding(bytes[quote + 1..].iter());
            let is_closed = bytes.get(end).is_none_or(|&byte| self.is_cell_terminator(byte));
            return Some(if is_closed {
                Ok(QuotedCell { padded: start..end, unpadded: opening..quote + 1 })
            } else {
                Err(OpenQuote(opening))
            });
        }
    }
}

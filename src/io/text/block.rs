//! A block of text rows, with the position that error messages need.

use std::sync::Arc;

use encoding_rs::Encoding;
use memchr::{memchr, memchr_iter};

use crate::engine::error::{Cause, Error, Hint, InputKind, Result};

#[derive(Clone)]
pub struct TextOrigin {
    pub name: Arc<str>,
    pub kind: InputKind,
    pub encoding: &'static Encoding,
}

impl TextOrigin {
    pub fn open_quote_cause(&self) -> Cause {
        let hint = (self.kind == InputKind::Table).then_some(Hint::ChangeQuoteStyle);
        Cause::new("a quote is not closed; close it, and double any quote inside the cell", hint)
    }
}

/// Whole rows of text.
#[derive(Clone)]
pub struct TextBlock {
    pub origin: TextOrigin,
    pub bytes: Vec<u8>,
    pub first_line: u64,
    pub line_count: usize,
}

impl TextBlock {
    pub fn error_at(&self, offset: usize, cause: impl Into<Cause>) -> Error {
        cause.into().locate(&self.origin.name, self.first_line + count_lines(&self.bytes[..offset]) as u64)
    }

    /// The offset of `slice`, if it is part of this block.
    pub fn find_offset(&self, slice: &str) -> Option<usize> {
        self.bytes.subslice_range(slice.as_bytes()).map(|range| range.start)
    }

    pub fn validate_text(&self) -> Result<&str> {
        let invalid_at = |offset| {
            let message = format!("invalid {} text", self.origin.encoding.name());
            self.error_at(offset, Cause::new(message, Hint::SetEncoding(self.origin.kind)))
        };
        let text = simdutf8::compat::from_utf8(&self.bytes).map_err(|error| invalid_at(error.valid_up_to()))?;
        // UTF-16 without a byte-order mark can be valid UTF-8, but has NUL bytes.
        memchr(0, &self.bytes).map_or(Ok(text), |offset| Err(invalid_at(offset)))
    }
}

/// Counts line feeds or, in text that has none, carriage returns.
pub fn count_lines(bytes: &[u8]) -> usize {
    match memchr_iter(b'\n', bytes).count() {
        0 => memchr_iter(b'\r', bytes).count(),
        line_count => line_count,
    }
}

//! Reads a text input as UTF-8, in blocks of whole rows that threads can parse independently.

use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use memchr::{memchr2_iter, memrchr2};

use super::binary::describe_binary;
use super::block::{TextBlock, TextOrigin, count_lines};
use super::dialect::Dialect;
use super::quotes::{OpenQuote, QuoteScanner};
use super::transcoder::decode_stream;
use crate::engine::error::{Cause, Error, InputKind, Result};
use crate::engine::memory::par_concat;
use crate::engine::tuning::ChunkSize;
use crate::io::shared_file::SharedFile;
use crate::io::source::{Stream, read_error};

const MAX_ROW_BYTES: usize = 16 << 20;
const MIN_ROW_BYTES: usize = 2;
/// An allocator leaves gaps between larger blocks.
const PART_BYTES: usize = 2 << 20;
const SAMPLE_BYTES: usize = 256 << 10;

pub struct TextReader {
    stream: Stream,
    /// The bytes that have been read but not yet returned.
    pending: TextBlock,
    is_at_end: bool,
    /// Present if cells may be quoted and contain line breaks.
    pub dialect: Option<Dialect>,
}

pub fn find_encoding(label: &str) -> Result<&'static Encoding> {
    let known = [label, &label.replace(['-', '_'], "")]
        .into_iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    known.ok_or_else(|| {
        Error::usage(format!(
            "unknown encoding {label:?}; use a WHATWG label such as latin1, windows-1250, utf-16le or shift_jis"
        ))
    })
}

impl TextReader {
    pub fn new(stream: Stream, name: &Arc<str>, encoding: Option<&str>, kind: InputKind) -> Result<Self> {
        let encoding = encoding.map_or(Ok(UTF_8), find_encoding)?;
        let (decoded, encoding) = decode_stream(stream, encoding).map_err(read_error(name))?;
        let origin = TextOrigin { name: name.clone(), kind, encoding };
        let pending = TextBlock { origin, bytes: Vec::new(), first_line: 1, line_count: 0 };
        let mut reader = Self { stream: decoded, pending, is_at_end: false, dialect: None };
        reader.fill(SAMPLE_BYTES)?;
        describe_binary(&reader.pending.bytes, kind).map_or(Ok(reader), |cause| Err(cause.locate(name, None)))
    }

    /// Reads text that is already in memory.
    pub fn from_block(block: TextBlock) -> Self {
        Self { stream: Box::new(io::empty()), pending: block, is_at_end: true, dialect: None }
    }

    fn fill(&mut self, size: usize) -> Result<()> {
        let missing_count = size.saturating_sub(self.pending.bytes.len());
        if missing_count > 0 && !self.is_at_end {
            self.pending.bytes.reserve_exact(missing_count);
            let read = self.stream.by_ref().take(missing_count as u64).read_to_end(&mut self.pending.bytes);
            self.is_at_end = read.map_err(read_error(&self.pending.origin.name))? < missing_count;
        }
        Ok(())
    }

    /// Returns all the text, which has about `size` bytes if that is known. `check_part` gets each part as it is read,
    /// so that a limit stops the reading as soon as it is passed.
    pub fn read_all(
        mut self,
        size: Option<u64>,
        mut check_part: impl FnMut(&[u8]) -> Result<(), Cause>,
    ) -> Result<TextBlock> {
        let (name, mut parts) = (self.pending.origin.name.clone(), Vec::new());
        // One buffer that doubles would need three times the text while it is copied.
        while parts.is_empty() || !self.is_at_end {
            self.fill(size.filter(|_| parts.is_empty()).map_or(PART_BYTES, |size| size as usize + 1))?;
            let part = std::mem::take(&mut self.pending.bytes);
            check_part(&part).map_err(|cause| cause.locate(&name, None))?;
            parts.push(part);
        }
        Ok(TextBlock { bytes: par_concat(parts), ..self.pending })
    }

    /// Copies the text as UTF-8. If `has_rows`, it stops at the first row that exceeds the limit.
    pub fn copy_to_temporary_file(mut self, has_rows: bool) -> Result<SharedFile> {
        let name = self.pending.origin.name.clone();
        let mut copy = tempfile::tempfile().map_err(read_error(&name))?;
        while has_rows && let Some(block) = self.next_block(SAMPLE_BYTES, usize::MAX)? {
            copy.write_all(&block.bytes).map_err(read_error(&name))?;
        }
        let copied = io::copy(&mut self.pending.bytes.chain(self.stream), &mut copy).and_then(|_| copy.rewind());
        copied.and_then(|()| SharedFile::new(copy)).map_err(read_error(&name))
    }

    /// Returns the first lines without consuming them.
    pub fn peek_sample(&mut self) -> Result<TextBlock> {
        let mut size = SAMPLE_BYTES;
        loop {
            self.fill(size)?;
            let bytes = &self.pending.bytes[..size.min(self.pending.bytes.len())];
            let is_complete = self.is_at_end && bytes.len() == self.pending.bytes.len();
            if is_complete || count_lines(bytes) >= 4 || size > MAX_ROW_BYTES {
                let end = if is_complete {
                    bytes.len()
                } else {
                    memrchr2(b'\n', b'\r', bytes).ok_or_else(|| self.row_limit_error(0))? + 1
                };
                return Ok(TextBlock {
                    bytes: bytes[..end].to_vec(),
                    origin: self.pending.origin.clone(),
                    ..self.pending
                });
            }
            size = 2 * size + 1;
        }
    }

    fn row_limit_error(&self, offset: usize) -> Error {
        self.pending
            .error_at(offset, "a row exceeds the limit of 16 MiB; check the format, and that every quote is closed")
    }

    /// Consumes and returns the first `size` bytes.
    pub fn split_off(&mut self, size: usize) -> TextBlock {
        let rest = self.pending.bytes.split_off(size);
        let bytes = std::mem::replace(&mut self.pending.bytes, rest);
        let (first_line, line_count) = (self.pending.first_line, count_lines(&bytes));
        self.pending.first_line += line_count as u64;
        TextBlock { origin: self.pending.origin.clone(), bytes, first_line, line_count }
    }

    /// The remaining text in blocks of about `chunk_size`, estimated from the first rows.
    pub fn into_blocks(mut self, chunk_size: ChunkSize) -> Result<impl Iterator<Item = Result<TextBlock>> + use<>> {
        let sample = self.peek_sample()?.bytes;
        let size = (chunk_size.rows * sample.len() / count_lines(&sample).max(1))
            .max(chunk_size.rows * MIN_ROW_BYTES)
            .min(chunk_size.bytes);
        Ok(std::iter::from_fn(move || self.next_block(size, 2 * chunk_size.rows).transpose()))
    }

    /// Later rows may be much shorter than the first ones, so a block also ends after `max_line_count` lines.
    fn next_block(&mut self, mut size: usize, max_line_count: usize) -> Result<Option<TextBlock>> {
        self.fill(size)?;
        let bytes = &self.pending.bytes[..size.min(self.pending.bytes.len())];
        if count_lines(bytes) > max_line_count {
            size = memchr2_iter(b'\n', b'\r', bytes).nth(max_line_count).map_or(size, |offset| offset + 1);
        }
        loop {
            self.fill(size)?;
            let bytes = &self.pending.bytes[..size.min(self.pending.bytes.len())];
            let is_last = self.is_at_end && self.pending.bytes.len() <= size;
            let end =
                match self.dialect {
                    Some(dialect) => QuoteScanner::new(bytes, dialect, is_last).find_last_row_end().map_err(
                        |OpenQuote(offset)| self.pending.error_at(offset, self.pending.origin.open_quote_cause()),
                    )?,
                    None if is_last => bytes.len(),
                    None => memrchr2(b'\n', b'\r', bytes).map_or(0, |end| end + 1),
                };
            if bytes.len() - end > MAX_ROW_BYTES {
                return Err(self.row_limit_error(end));
            } else if end > 0 || is_last {
                return Ok((end > 0).then(|| self.split_off(end)));
            }
            size = (2 * size).min(MAX_ROW_BYTES + 1);
        }
    }
}

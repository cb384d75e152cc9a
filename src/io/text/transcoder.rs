//! Decodes a stream to UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use crate::io::source::Stream;

const BUFFER_BYTES: usize = 64 << 10;

/// Returns the stream as UTF-8, and the encoding used. A byte-order mark overrides `encoding`.
///
/// Malformed input becomes a byte that is invalid in UTF-8, so that one check reports the line of an
/// error in any encoding.
pub fn decode_stream(mut stream: Stream, encoding: &'static Encoding) -> io::Result<(Stream, &'static Encoding)> {
    let mut prefix = Vec::new();
    stream.by_ref().take(3).read_to_end(&mut prefix)?;
    let (encoding, mark_length) = Encoding::for_bom(&prefix).unwrap_or((encoding, 0));
    let stream: Stream = Box::new(Cursor::new(prefix.split_off(mark_length)).chain(stream));
    if encoding == UTF_8 {
        return Ok((stream, encoding));
    }
    let input = BufReader::with_capacity(BUFFER_BYTES, stream);
    let decoder = Some(encoding.new_decoder_without_bom_handling());
    Ok((Box::new(Transcoder { input, decoder, output: Cursor::default() }), encoding))
}

struct Transcoder {
    input: BufReader<Stream>,
    /// `None` after the end of the input.
    decoder: Option<Decoder>,
    output: Cursor<Vec<u8>>,
}

impl Read for Transcoder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.output.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let input = self.input.fill_buf()?;
            let is_last = input.is_empty();
            let mut output = std::mem::take(self.output.get_mut());
            output.resize(16 + input.len().min(BUFFER_BYTES), 0);
            let (result, read_count, written_count) =
                decoder.decode_to_utf8_without_replacement(input, &mut output, is_last);
            output.truncate(written_count);
            match result {
                DecoderResult::Malformed(..) => output.push(0xFF),
                DecoderResult::InputEmpty if is_last => self.decoder = None,
                _ => {}
            }
            self.input.consume(read_count);
            self.output = Cursor::new(output);
        }
        self.output.read(buffer)
    }
}

//! Recognises a binary file that is being read as text, so that the error does not blame its encoding.

use encoding_rs::{UTF_16BE, UTF_16LE};

use crate::engine::error::{Cause, Hint, InputKind};

const PREFIX_BYTES: usize = 8 << 10;

/// Describes the file that starts with `bytes`, unless it may be text in some encoding.
pub fn describe_binary(bytes: &[u8], kind: InputKind) -> Option<Cause> {
    let bytes = &bytes[..bytes.len().min(PREFIX_BYTES)];
    if bytes.starts_with(b"PAR1\x15") {
        let hint = if kind == InputKind::Table { Hint::SetInputFormat } else { Hint::SetListFormat(&["parquet"]) };
        return Some(Cause::new("this is a binary file (Parquet), not text", hint));
    } else if bytes.starts_with(b"ARROW1\0") || bytes.starts_with(b"\xFF\xFF\xFF\xFF") {
        return Some(Cause::new(
            "this is a binary file (Arrow), not text",
            (kind == InputKind::Table).then_some(Hint::SetInputFormat),
        ));
    }
    let is_utf8 = !bytes.contains(&0) && str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none());
    if is_utf8 || !bytes.iter().any(|&byte| is_binary_control(byte.into())) || may_be_utf16(bytes) {
        return None;
    }
    let detected = infer::get(bytes);
    let description = detected.map(|file_type| format!(" ({})", file_type.mime_type())).unwrap_or_default();
    let advice = match detected.map(|file_type| file_type.extension()) {
        Some(extension @ ("gz" | "zst" | "zip" | "xlsx" | "xls" | "ods")) => {
            format!("; give it the extension .{extension}")
        }
        _ => String::new(),
    };
    Some(format!("this is a binary file{description}, not text{advice}").into())
}

/// The control characters that text does not contain.
fn is_binary_control(character: char) -> bool {
    character < ' ' && !matches!(character, '\t'..='\r' | '\u{1A}' | '\u{1B}')
}

fn may_be_utf16(bytes: &[u8]) -> bool {
    [UTF_16LE, UTF_16BE].into_iter().any(|encoding| {
        let text = encoding.decode_without_bom_handling(bytes).0;
        // The prefix may end within a character.
        let text = text.trim_end_matches(char::REPLACEMENT_CHARACTER);
        (text.is_ascii() || text.contains(['\n', '\r']))
            && !text.contains(|c| is_binary_control(c) || c == char::REPLACEMENT_CHARACTER)
    })
}

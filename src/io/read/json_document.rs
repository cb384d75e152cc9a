//! Converts a JSON document of queries to JSON Lines. Values are copied as text, so numbers keep every digit.

use indexmap::IndexMap;
use serde_json::value::{RawValue, to_raw_value};

use super::arrangement::ENDPOINT_NAMES;
use super::column_names::{find_named_endpoints, find_numbered_endpoints};
use super::options::{QueryKind, ReadOptions};
use crate::engine::error::{Cause, Error, Result};
use crate::io::text::reader::TextReader;

const MAX_DOCUMENT_BYTES: usize = 1 << 30;

type Object<'a> = IndexMap<String, &'a RawValue>;

/// Returns `None` if the text is JSON Lines already.
pub fn convert_json_document(mut reader: TextReader, name: &str, options: &ReadOptions) -> Result<Option<Vec<u8>>> {
    // A document on one line may be too long for a sample.
    if let Ok(sample) = reader.peek_sample() {
        let mut lines = sample.validate_text()?.split(['\n', '\r']).filter(|line| !line.trim_ascii().is_empty());
        let is_row = |line| serde_json::from_str::<Object>(line).is_ok();
        if lines.next().is_none_or(|first| is_row(first) && lines.next().is_some()) {
            return Ok(None);
        }
    }
    let size_message = "the JSON document exceeds the limit of 1 GiB; write JSON Lines";
    let mut byte_count = 0;
    let block = reader.read_all(None, |part| {
        byte_count += part.len();
        if byte_count > MAX_DOCUMENT_BYTES { Err(size_message.into()) } else { Ok(()) }
    })?;
    let document: &RawValue = serde_json::from_str(block.validate_text()?)
        .map_err(|error| Error::input(name, error.line() as u64, format!("invalid JSON: {error}")))?;
    convert_groups(&find_groups(document, options), options).map(Some).map_err(|cause| cause.locate(name, None))
}

fn parse_array(value: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(value.get()).ok()
}

/// Converts an object, an array of two words or, if a query needs one column, its value.
fn parse_row<'a>(value: &'a RawValue, options: &ReadOptions) -> Option<Object<'a>> {
    match (value.get().as_bytes()[0], options.get_single_column()) {
        (b'{', _) => serde_json::from_str(value.get()).ok(),
        (first @ (b'"' | b'['), Some(column)) if first == b'"' || options.kind == QueryKind::Ladders => {
            Some([(column.default_name.into(), value)].into())
        }
        _ => {
            let words = parse_array(value)
                .filter(|words| words.len() == 2 && words.iter().all(|word| !word.get().starts_with(['[', '{'])))?;
            Some(ENDPOINT_NAMES.map(String::from).into_iter().zip(words).collect())
        }
    }
}

/// The arrays of queries, each with its key.
fn find_groups<'a>(document: &'a RawValue, options: &ReadOptions) -> Vec<(String, Vec<&'a RawValue>)> {
    let Ok(object) = serde_json::from_str::<Object>(document.get()) else {
        return vec![(String::new(), parse_array(document).unwrap_or(vec![document]))];
    };
    let has_endpoints = |row: &Object| {
        let names = Vec::from_iter(row.keys());
        let is_scalar =
            |&column: &usize| options.kind == QueryKind::Ladders || !row[column].get().starts_with(['[', '{']);
        let endpoints =
            find_named_endpoints(&names, options).map(|named| named.or(find_numbered_endpoints(options, names.len())));
        endpoints.map_or(true, |endpoints| endpoints.is_some_and(|columns| columns.iter().all(is_scalar)))
    };
    let mut groups = Vec::from_iter(object.iter().filter_map(|(key, value)| Some((key.clone(), parse_array(value)?))));
    let is_without_rows = !groups.is_empty() && groups.iter().all(|(_, items)| items.is_empty());
    groups
        .retain(|(_, items)| items.iter().any(|item| parse_row(item, options).is_some_and(|row| has_endpoints(&row))));
    if has_endpoints(&object) || (groups.is_empty() && !is_without_rows) {
        vec![(String::new(), vec![document])]
    } else {
        groups
    }
}

fn convert_groups(groups: &[(String, Vec<&RawValue>)], options: &ReadOptions) -> Result<Vec<u8>, Cause> {
    let mut lines = Vec::new();
    for (key, items) in groups {
        let group = to_raw_value(key).expect("a string is valid JSON");
        for (number, item) in (1..).zip(items) {
            let location =
                || if key.is_empty() { format!("item {number}") } else { format!("item {number} of {key:?}") };
            let mut row = parse_row(item, options)
                .ok_or_else(|| format!("{} is neither an object nor an array of two words", location()))?;
            if groups.len() > 1 {
                let mut name = String::from("group");
                // The row's own column is kept under another name.
                let mut displaced = Some(&*group);
                while let Some(value) = displaced {
                    displaced = row.insert(name.clone(), value);
                    name.insert_str(0, "input_");
                }
            }
            // Line breaks occur only between tokens.
            let line = serde_json::to_vec(&row).expect("the values are valid JSON");
            lines.extend(line.into_iter().filter(|byte| !b"\n\r".contains(byte)).chain(*b"\n"));
        }
    }
    Ok(lines)
}

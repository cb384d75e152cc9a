//! Reads results from JSON Lines in one pass. Every value becomes text, as in CSV, so no types need inferring.

use std::fmt;
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use indexmap::IndexSet;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::json_lines::{BYTES_PER_VALUE, check_key_count, parse_object, split_lines};
use crate::engine::error::{Error, Result};
use crate::engine::tuning::ChunkSize;
use crate::io::table::chunks::Chunk;
use crate::io::table::input::InputTable;
use crate::io::text::block::TextBlock;
use crate::io::text::reader::TextReader;
use crate::io::text::string_column::StringColumnBuilder;

pub fn open_json_results(
    name: &Arc<str>,
    open_reader: impl Fn() -> Result<TextReader>,
    chunk_size: ChunkSize,
) -> Result<InputTable> {
    let keys = Arc::new(collect_keys(name, open_reader()?, chunk_size)?);
    let schema = Arc::new(Schema::new(Vec::from_iter(keys.iter().map(|key| Field::new(key, DataType::Utf8, true)))));
    let (shared, row_count) = (schema.clone(), keys.is_empty().then_some(0));
    let chunks = open_reader()?.into_blocks(chunk_size.limit_rows(BYTES_PER_VALUE * keys.len()))?.map(move |block| {
        let (block, keys, schema) = (block?, keys.clone(), shared.clone());
        Ok(Chunk::new(block.line_count, block.bytes.len(), move || parse_block(&block, &keys, schema)))
    });
    Ok(InputTable::new(name, schema, Box::new(chunks), row_count))
}

/// The keys up to the first row with a ladder. That row has every result column, even if its writer omits nulls.
fn collect_keys(name: &str, reader: TextReader, chunk_size: ChunkSize) -> Result<IndexSet<String>> {
    let mut keys = IndexSet::new();
    for block in reader.into_blocks(chunk_size)? {
        let block = block?;
        for line in split_lines(block.validate_text()?) {
            let row = parse_object(&block, line)?;
            let has_ladder = row.get("status").is_some_and(|status| status == "found");
            keys.extend(row.into_iter().map(|(key, _)| key));
            check_key_count(name, keys.len())?;
            if has_ladder {
                return Ok(keys);
            }
        }
    }
    Ok(keys)
}

fn parse_block(block: &TextBlock, keys: &IndexSet<String>, schema: SchemaRef) -> Result<RecordBatch> {
    let fail = |message: String| Error::input(&block.origin.name, None, message);
    let create_column = |_| StringColumnBuilder::with_capacity(block.line_count, block.bytes.len() / keys.len());
    let mut columns = Vec::from_iter(keys.iter().map(create_column));
    let (mut values, mut buffer, mut row_count) = (vec!["null"; keys.len()], String::new(), 0);
    for line in split_lines(block.validate_text()?) {
        let has_escapes = memchr::memchr(b'\\', line.as_bytes()).is_some();
        if has_escapes || split_compact_row(line, keys, &mut values).is_none() {
            values.fill("null");
            let mut parser = serde_json::Deserializer::from_str(line);
            let visitor = RowVisitor { keys, has_escapes, values: &mut values };
            if parser.deserialize_map(visitor).and_then(|()| parser.end()).is_err() {
                return Err(parse_object(block, line).err().unwrap_or_else(|| fail(format!("invalid row {line:?}"))));
            }
        }
        for (column, json) in columns.iter_mut().zip(&values) {
            column.push(convert_to_text(json, has_escapes, &mut buffer).as_bytes());
        }
        row_count += 1;
    }
    let columns = columns.into_iter().map(|column| column.finish().expect("the cells are strings")).collect();
    RecordBatch::try_new_with_options(schema, columns, &RecordBatchOptions::new().with_row_count(Some(row_count)))
        .map_err(|error| fail(error.to_string()))
}

/// Splits a row as `solve` writes it: without escapes, spaces or nested objects, and with every key in order.
/// It skips a path at once, where `serde_json` scans each word.
#[inline]
fn split_compact_row<'a>(line: &'a str, keys: &IndexSet<String>, values: &mut [&'a str]) -> Option<()> {
    let (mut rest, mut separator) = (line, "{\"");
    for (key, value) in keys.iter().zip(values) {
        rest = rest.strip_prefix(separator)?.strip_prefix(key.as_str())?.strip_prefix("\":")?;
        let bytes = rest.as_bytes();
        let is_outside_string = |&end: &usize| memchr::memchr_iter(b'"', &bytes[..end]).count().is_multiple_of(2);
        let len = match bytes {
            [b'"', text @ ..] => text.iter().position(|&byte| byte == b'"')? + 2,
            [b'[', ..] => memchr::memchr(b']', bytes).filter(is_outside_string)? + 1,
            [b'0'..=b'9', ..] => bytes.iter().position(|byte| !byte.is_ascii_digit() && *byte != b'.')?,
            _ => ["null", "true", "false"].into_iter().find(|literal| rest.starts_with(literal))?.len(),
        };
        ((*value, rest), separator) = (rest.split_at(len), ",\"");
    }
    (rest.trim_ascii_end() == "}").then_some(())
}

/// A null is empty. An array with escapes has a space before each of its strings, and any other stays JSON.
#[inline]
fn convert_to_text<'a>(json: &'a str, has_escapes: bool, buffer: &'a mut String) -> &'a str {
    match json.as_bytes()[0] {
        b'n' => return "",
        b'"' if !has_escapes => return &json[1..json.len() - 1],
        b'"' => *buffer = serde_json::from_str(json).unwrap_or_default(),
        b'[' if has_escapes => {
            let items: Vec<String> = serde_json::from_str(json).unwrap_or_default();
            *buffer = String::from_iter(items.iter().flat_map(|item| [" ", item]));
        }
        _ => return json,
    }
    buffer
}

/// Stores the JSON text of each value at its key's index.
struct RowVisitor<'a, 'line> {
    keys: &'a IndexSet<String>,
    has_escapes: bool,
    values: &'a mut [&'line str],
}

impl<'line> Visitor<'line> for RowVisitor<'_, 'line> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'line>>(self, mut map: A) -> Result<(), A::Error> {
        let (mut next_index, mut buffer) = (0, String::new());
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            let key = convert_to_text(key.get(), self.has_escapes, &mut buffer);
            // Most rows have their keys in the same order, which saves hashing them.
            let is_next = self.keys.get_index(next_index).is_some_and(|next| next == key);
            if let Some(index) = if is_next { Some(next_index) } else { self.keys.get_index_of(key) } {
                self.values[index] = value.get();
                next_index = index + 1;
            }
        }
        Ok(())
    }
}

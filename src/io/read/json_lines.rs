//! Reads JSON Lines. A key may first appear on the last line, so a first pass finds the columns.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_json::ReaderBuilder;
use arrow_schema::{Schema, SchemaRef};
use foldhash::HashSet;
use indexmap::IndexMap;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::json_schema::{JsonType, reduce_to_shape};
use crate::engine::error::{Error, Result};
use crate::engine::tuning::ChunkSize;
use crate::io::parallel::for_each_ordered;
use crate::io::table::chunks::Chunk;
use crate::io::table::input::InputTable;
use crate::io::text::block::TextBlock;
use crate::io::text::reader::TextReader;

const MAX_CACHED_SHAPES: usize = 1 << 12;
/// Each key is a column or a field of one, in every row.
const MAX_KEY_COUNT: usize = 10_000;
/// What a value takes once decoded, even if it is absent.
pub const BYTES_PER_VALUE: usize = 8;

/// With `allows_mixed_types`, a key that mixes scalars, arrays and objects is a column of JSON text, and not an error.
pub fn open_json_lines(
    name: &Arc<str>,
    open_reader: impl Fn() -> Result<TextReader>,
    chunk_size: ChunkSize,
    allows_mixed_types: bool,
) -> Result<InputTable> {
    let (mut row_count, mut object_count, mut row_type) = (0, 0, JsonType::default());
    let infer_block = |block: TextBlock| Ok((infer_row_type(&block)?, memchr::memchr_iter(b'{', &block.bytes).count()));
    for_each_ordered(
        open_reader()?.into_blocks(chunk_size)?,
        infer_block,
        |((block_row_count, block_type), block_object_count)| {
            (row_count, object_count) = (row_count + block_row_count, object_count + block_object_count);
            row_type.merge(block_type);
            check_key_count(name, row_type.count_values(1))
        },
    )?;
    let mixed_keys = Arc::new(if allows_mixed_types { row_type.convert_mixed_fields() } else { Vec::new() });
    let fields = row_type
        .to_fields()
        .map_err(|key| Error::input(name, None, format!("the values of key {key:?} mix scalars, arrays or objects")))?;
    let schema = Arc::new(Schema::new(fields));

    let shared = schema.clone();
    let row_bytes = BYTES_PER_VALUE * row_type.count_values(object_count.div_ceil(row_count.max(1) as usize));
    let chunks = open_reader()?.into_blocks(chunk_size.limit_rows(row_bytes))?.map(move |block| {
        let (block, schema, mixed_keys) = (block?, shared.clone(), mixed_keys.clone());
        Ok(Chunk::new(block.line_count, block.bytes.len().max(block.line_count * row_bytes), move || {
            parse_block(&block, schema, &mixed_keys)
        }))
    });
    Ok(InputTable::new(name, schema, Box::new(chunks), Some(row_count)))
}

pub fn check_key_count(name: &str, key_count: usize) -> Result<()> {
    if key_count <= MAX_KEY_COUNT {
        return Ok(());
    }
    let message = format!(
        "the objects exceed the limit of {MAX_KEY_COUNT} distinct keys; store data that is used as keys in values instead"
    );
    Err(Error::input(name, None, message))
}

pub fn split_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split_inclusive('\n').flat_map(|line| line.split('\r')).filter(|line| !line.trim_ascii().is_empty())
}

pub fn parse_object(block: &TextBlock, line: &str) -> Result<Map<String, Value>> {
    let fail = |cause: String| {
        block.error_at(block.find_offset(line).unwrap_or(0), format!("each line must be one JSON object: {cause}"))
    };
    let value: Value = serde_json::from_str(line.trim_ascii_end())
        .map_err(|error| fail(format!("invalid JSON at column {}", error.column())))?;
    if let Value::Object(object) = value { Ok(object) } else { Err(fail("this is another type of value".into())) }
}

/// Returns the row count and the union of the row types.
fn infer_row_type(block: &TextBlock) -> Result<(u64, JsonType)> {
    let mut seen_shapes = HashSet::<Vec<u8>>::default();
    let mut shape = Vec::new();
    let (mut row_count, mut row_type) = (0, JsonType::default());
    for line in split_lines(block.validate_text()?) {
        row_count += 1;
        reduce_to_shape(line, &mut shape);
        if seen_shapes.contains(&shape) {
            continue;
        }
        match serde_json::from_slice(&shape) {
            Ok(parsed @ Value::Object(_)) => row_type.merge(JsonType::from_shape(parsed)),
            _ => drop(parse_object(block, line)?),
        }
        if seen_shapes.len() < MAX_CACHED_SHAPES {
            seen_shapes.insert(shape.clone());
        }
    }
    Ok((row_count, row_type))
}

/// Replaces the arrays and objects under `keys` by strings of their JSON. An invalid line stays as it is.
fn quote_nested_values(line: &str, keys: &[String]) -> String {
    let Ok(row) = serde_json::from_str::<IndexMap<String, &RawValue>>(line) else { return line.to_owned() };
    let members = row.iter().map(|(key, value)| {
        let is_quoted = keys.contains(key) && value.get().starts_with(['[', '{']);
        let value = if is_quoted { Value::from(value.get()).to_string() } else { value.to_string() };
        format!("{}:{value}", Value::from(key.as_str()))
    });
    format!("{{{}}}", Vec::from_iter(members).join(","))
}

fn parse_block(block: &TextBlock, schema: SchemaRef, mixed_keys: &[String]) -> Result<RecordBatch> {
    let rows = split_lines(block.validate_text()?);
    let builder =
        ReaderBuilder::new(schema.clone()).with_batch_size(rows.clone().count() + 1).with_coerce_primitive(true);
    let quoted = (!mixed_keys.is_empty())
        .then(|| String::from_iter(rows.clone().map(|line| quote_nested_values(line, mixed_keys))));
    let json = quoted.as_ref().map_or(&block.bytes[..], String::as_bytes);
    let decoded = builder.build(json).and_then(|mut batches| batches.next().transpose());
    match decoded {
        Ok(batch) => Ok(batch.unwrap_or_else(|| RecordBatch::new_empty(schema))),
        Err(error) => Err(rows
            .filter_map(|line| parse_object(block, line).err())
            .next()
            .unwrap_or_else(|| Error::input(&block.origin.name, None, error))),
    }
}

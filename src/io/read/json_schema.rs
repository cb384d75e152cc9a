//! Infers the column types of JSON Lines, such that every number keeps all its digits.
//!
//! Each line is reduced to its shape: the same JSON with empty strings, and with each number replaced
//! by flags that describe it. Most lines repeat a shape, so few of them need a parser. Parsing every
//! line with `serde_json` instead makes a job without ladders take 41% longer.

use arrow_schema::{DataType, Field, Fields};
use indexmap::IndexMap;
use serde_json::Value;

use crate::engine::error::Result;

/// Marks a string column whose values are JSON numbers that no numeric type holds exactly.
pub const JSON_NUMBER_KEY: &str = "word_ladder.json_number";

const NEGATIVE: u8 = 1;
const FRACTIONAL: u8 = 2;
const NOT_I64: u8 = 4;
const NOT_U64: u8 = 8;
const NOT_F64: u8 = 16;
const NUMBER: u8 = 32;
const STRING: u8 = 64;
const BOOLEAN: u8 = 128;

/// Every decimal number of at most this many digits survives a round trip through `f64`.
const F64_DIGITS: usize = f64::DIGITS as usize;

/// The union of the types of all values at one position.
#[derive(Default)]
pub struct JsonType {
    scalar_flags: u8,
    items: Option<Box<JsonType>>,
    fields: Option<IndexMap<String, JsonType>>,
}

impl JsonType {
    /// `shape` is the parsed output of [`reduce_to_shape`].
    pub fn from_shape(shape: Value) -> Self {
        let mut json_type = Self::default();
        match shape {
            Value::Null => {}
            Value::Bool(_) => json_type.scalar_flags = BOOLEAN,
            Value::String(_) => json_type.scalar_flags = STRING,
            Value::Number(flags) => json_type.scalar_flags = flags.as_u64().unwrap_or_default() as u8,
            Value::Array(shapes) => {
                let items = json_type.items.insert(Box::default());
                shapes.into_iter().for_each(|shape| items.merge(Self::from_shape(shape)));
            }
            Value::Object(shapes) => {
                json_type.fields =
                    Some(shapes.into_iter().map(|(key, shape)| (key, Self::from_shape(shape))).collect());
            }
        }
        json_type
    }

    pub fn merge(&mut self, other: Self) {
        self.scalar_flags |= other.scalar_flags;
        if let Some(items) = other.items {
            self.items.get_or_insert_default().merge(*items);
        }
        if let Some(other_fields) = other.fields {
            let fields = self.fields.get_or_insert_default();
            other_fields.into_iter().for_each(|(key, field)| fields.entry(key).or_default().merge(field));
        }
    }

    /// The number of scalars that a value decodes to, if each array of objects has `array_len` of them.
    pub fn count_values(&self, array_len: usize) -> usize {
        let in_items = self
            .items
            .as_ref()
            .map_or(0, |items| items.count_values(1) * if items.fields.is_some() { array_len } else { 1 });
        let in_fields: usize = self.fields.iter().flatten().map(|(_, field)| field.count_values(array_len)).sum();
        (in_items + in_fields).max(1)
    }

    /// Makes strings of the fields whose values have incompatible types, and returns their keys.
    pub fn convert_mixed_fields(&mut self) -> Vec<String> {
        let fields = self.fields.iter_mut().flatten().filter(|(key, field)| field.to_field(key, key).is_err());
        Vec::from_iter(fields.map(|(key, field)| {
            *field = Self { scalar_flags: STRING, ..Self::default() };
            key.clone()
        }))
    }

    /// The fields of an object type, or else the key whose values have incompatible types.
    pub fn to_fields(&self) -> Result<Fields, &str> {
        self.fields.iter().flatten().map(|(key, field)| field.to_field(key, key)).collect()
    }

    fn to_field<'a>(&'a self, name: &str, key: &'a str) -> Result<Field, &'a str> {
        let flags = self.scalar_flags;
        let data_type = match (flags & (NUMBER | STRING | BOOLEAN), &self.items, &self.fields) {
            (0, None, None) => DataType::Null,
            (0, Some(items), None) => DataType::List(items.to_field(Field::LIST_FIELD_DEFAULT_NAME, key)?.into()),
            (0, None, Some(_)) => DataType::Struct(self.to_fields()?),
            (BOOLEAN, None, None) => DataType::Boolean,
            (NUMBER, None, None) if flags & (FRACTIONAL | NOT_I64) == 0 => DataType::Int64,
            (NUMBER, None, None) if flags & (FRACTIONAL | NEGATIVE | NOT_U64) == 0 => DataType::UInt64,
            (NUMBER, None, None) if flags & NOT_F64 == 0 => DataType::Float64,
            (NUMBER, None, None) => {
                return Ok(Field::new(name, DataType::Utf8, true).with_metadata([(JSON_NUMBER_KEY, "")]));
            }
            (_, None, None) => DataType::Utf8,
            _ => return Err(key),
        };
        Ok(Field::new(name, data_type, true))
    }
}

/// Sets `shape` to the shape of `line`. If `line` is valid JSON, so is its shape.
pub fn reduce_to_shape(line: &str, shape: &mut Vec<u8>) {
    shape.clear();
    let bytes = line.as_bytes();
    let mut start = 0;
    while let Some(&first) = bytes.get(start) {
        let mut end = start + 1;
        match first {
            b'"' => {
                while bytes.get(end).is_some_and(|&byte| byte != b'"') {
                    end += if bytes[end] == b'\\' { 2 } else { 1 };
                }
                end = bytes.len().min(end + 1);
                let is_key = bytes[end..].trim_ascii_start().starts_with(b":");
                shape.extend_from_slice(if is_key { &bytes[start..end] } else { b"\"\"" });
            }
            b'-' | b'0'..=b'9' => {
                end += bytes[end..].iter().take_while(|byte| byte.is_ascii_digit() || b".eE+-".contains(byte)).count();
                let flags = NUMBER | classify_number(&line[start..end]);
                shape.extend([b'0' + flags / 10, b'0' + flags % 10]);
            }
            other => shape.push(other),
        }
        start = end;
    }
}

fn classify_number(literal: &str) -> u8 {
    let sign = if literal.starts_with('-') { NEGATIVE } else { 0 };
    if literal.contains(['.', 'e', 'E']) {
        return FRACTIONAL | if survives_f64(literal) { 0 } else { NOT_F64 };
    } else if literal.len() <= F64_DIGITS {
        return sign;
    }
    let integer = literal.parse::<i128>().unwrap_or(i128::MAX);
    sign | (NOT_I64 * u8::from(i64::try_from(integer).is_err()))
        | (NOT_U64 * u8::from(u64::try_from(integer).is_err()))
        | (NOT_F64 * u8::from(integer.unsigned_abs() > 1 << f64::MANTISSA_DIGITS))
}

/// Whether the nearest `f64` is printed with the same significant digits as `literal`.
fn survives_f64(literal: &str) -> bool {
    if literal.len() <= F64_DIGITS && !literal.contains(['e', 'E']) {
        return true;
    }
    let get_digits = |number: &str| {
        let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
        mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
    };
    let Ok(value) = literal.parse::<f64>() else { return false };
    let (digits, shortest) = (get_digits(literal), get_digits(&format!("{value:e}")));
    // Where two shortest forms are equally near, printers differ in which one they choose.
    digits == shortest
        || (digits.len() == shortest.len() && digits == get_digits(&format!("{value:.*e}", digits.len() - 1)))
}

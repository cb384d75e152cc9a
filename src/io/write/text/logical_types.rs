//! Text forms for logical types that the Arrow formatters would lose, and checks for values that have none.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, FixedSizeBinaryArray, StringArray};
use arrow_cast::cast;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_json::writer::{Encoder, EncoderFactory, EncoderOptions, NullableEncoder};
use arrow_schema::extension::{Json, Uuid};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};

use crate::engine::error::Result;
use crate::io::read::json_schema::JSON_NUMBER_KEY;
use crate::io::table::annotations::VARIANT_EXTENSION;
use crate::io::table::conversion::get_children;

/// The column as UUIDs, if that is its logical type.
pub fn as_uuids<'a>(field: &Field, array: &'a dyn Array) -> Option<&'a FixedSizeBinaryArray> {
    array.as_fixed_size_binary_opt().filter(|_| field.has_valid_extension_type::<Uuid>())
}

pub fn format_uuid(bytes: &[u8]) -> String {
    let hex = format!("{:032x}", u128::from_be_bytes(bytes.try_into().expect("a UUID has 16 bytes")));
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

/// Fails for a date or time outside the calendar's range, which the formatter would print as an error message.
pub fn check_temporal_range(array: &dyn Array) -> Result<(), ArrowError> {
    if !array.data_type().is_temporal() || matches!(array.data_type(), DataType::Interval(_)) {
        return Ok(());
    }
    let numbers = cast(array, &DataType::Int64)?;
    let valid = || numbers.as_primitive::<Int64Type>().iter().zip(0..).filter(|(number, _)| number.is_some());
    let formatter = ArrayFormatter::try_new(array, &FormatOptions::new())?;
    valid()
        .min()
        .into_iter()
        .chain(valid().max())
        .try_for_each(|(_, row)| formatter.value(row).try_to_string().map(drop))
}

/// The JSON writer consults this for every array, at any depth.
#[derive(Debug)]
pub struct LogicalTypeEncoders;

impl EncoderFactory for LogicalTypeEncoders {
    fn make_default_encoder<'a>(
        &self,
        field: &'a FieldRef,
        array: &'a dyn Array,
        _options: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>, ArrowError> {
        let field = find_own_field(field, array.data_type()).unwrap_or(field);
        check_temporal_range(array)?;
        if field.extension_type_name() == Some(VARIANT_EXTENSION) {
            return Err(ArrowError::JsonError("a variant has no exact text form".into()));
        }
        if array.data_type().is_floating() {
            let numbers = cast(array, &DataType::Float64)?;
            if let Some(number) =
                numbers.as_primitive::<Float64Type>().iter().flatten().find(|number| !number.is_finite())
            {
                return Err(ArrowError::JsonError(format!("JSON has no number {number}")));
            }
        }
        let is_json_text = field.has_valid_extension_type::<Json>() || field.metadata().contains_key(JSON_NUMBER_KEY);
        let encoder: Box<dyn Encoder> = match as_uuids(field, array) {
            Some(uuids) => Box::new(UuidEncoder(uuids)),
            None if is_json_text => Box::new(JsonTextEncoder(cast(array, &DataType::Utf8)?.as_string().clone())),
            None => return Ok(None),
        };
        Ok(Some(NullableEncoder::new(encoder, array.logical_nulls())))
    }
}

/// For the values of a list or a map, the JSON writer passes the field of the container.
fn find_own_field<'a>(field: &'a FieldRef, data_type: &DataType) -> Option<&'a FieldRef> {
    if field.data_type() == data_type {
        return Some(field);
    }
    let mut matches = get_children(field.data_type()).iter().filter_map(|child| find_own_field(child, data_type));
    matches.next().filter(|_| matches.next().is_none())
}

struct UuidEncoder<'a>(&'a FixedSizeBinaryArray);

impl Encoder for UuidEncoder<'_> {
    fn encode(&mut self, row: usize, output: &mut Vec<u8>) {
        output.extend(format!("\"{}\"", format_uuid(self.0.value(row))).bytes());
    }
}

/// Embeds strings that contain JSON as values.
struct JsonTextEncoder(StringArray);

impl Encoder for JsonTextEncoder {
    fn encode(&mut self, row: usize, output: &mut Vec<u8>) {
        let text = self.0.value(row);
        if serde_json::from_str::<&serde_json::value::RawValue>(text).is_ok() {
            // In valid JSON, a line break can only be white space.
            output.extend(text.bytes().filter(|byte| !b"\r\n".contains(byte)));
        } else {
            serde_json::to_writer(output, text).expect("writing to a vector cannot fail");
        }
    }
}

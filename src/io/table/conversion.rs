//! Exact conversions between Arrow types, at any nesting depth. A value that would change is an error.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date64Type, IntervalMonthDayNanoType};
use arrow_array::{
    Array, ArrayRef, FixedSizeBinaryArray, IntervalMonthDayNanoArray, RecordBatch, StringArray, make_array,
};
use arrow_buffer::IntervalMonthDayNano;
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, IntervalUnit, SchemaRef};

use crate::engine::error::{Error, Result};

const MILLISECONDS_PER_DAY: i64 = 86_400_000;
const NANOSECONDS_PER_MILLISECOND: i64 = 1_000_000;

/// Parquet stores an interval as three little-endian 32-bit integers: months, days and milliseconds.
pub const PARQUET_INTERVAL: DataType = DataType::FixedSizeBinary(12);

/// The child fields of a list, map or struct type. Any other type has none.
pub fn get_children(data_type: &DataType) -> &[FieldRef] {
    match data_type {
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::ListView(item)
        | DataType::LargeListView(item)
        | DataType::FixedSizeList(item, _)
        | DataType::Map(item, _) => std::slice::from_ref(item),
        DataType::Struct(fields) => fields,
        _ => &[],
    }
}

/// Returns `field` with `transform` applied to each of its children.
pub fn map_children(field: &Field, mut transform: impl FnMut(&Field) -> Field) -> Field {
    let mut transform = |child: &FieldRef| Arc::new(transform(child));
    field.clone().with_data_type(match field.data_type() {
        DataType::List(item) => DataType::List(transform(item)),
        DataType::LargeList(item) => DataType::LargeList(transform(item)),
        DataType::ListView(item) => DataType::ListView(transform(item)),
        DataType::LargeListView(item) => DataType::LargeListView(transform(item)),
        DataType::FixedSizeList(item, size) => DataType::FixedSizeList(transform(item), *size),
        DataType::Map(entries, is_sorted) => DataType::Map(transform(entries), *is_sorted),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(transform).collect()),
        leaf => leaf.clone(),
    })
}

/// Converts `array` to `target`, or fails if a value cannot be represented exactly.
pub fn convert_array(array: &ArrayRef, target: &DataType) -> Result<ArrayRef, ArrowError> {
    let source = array.data_type();
    if source == target {
        return Ok(array.clone());
    }
    let target_children = get_children(target);
    if !target_children.is_empty() && std::mem::discriminant(source) == std::mem::discriminant(target) {
        let data = array.to_data();
        let mut children = Vec::new();
        for (child, field) in data.child_data().iter().zip(target_children) {
            children.push(convert_array(&make_array(child.clone()), field.data_type())?.to_data());
        }
        return data.into_builder().data_type(target.clone()).child_data(children).build().map(make_array);
    }
    match (source, target) {
        (DataType::Struct(fields), DataType::Utf8) if fields.is_empty() => {
            Ok(Arc::new(StringArray::from_iter((0..array.len()).map(|row| array.is_valid(row).then_some("{}")))))
        }
        (&PARQUET_INTERVAL, DataType::Interval(_)) => Ok(decode_intervals(array.as_fixed_size_binary())),
        (DataType::Interval(_), &PARQUET_INTERVAL) => {
            let intervals = convert_array(array, &DataType::Interval(IntervalUnit::MonthDayNano))?;
            encode_intervals(intervals.as_primitive::<IntervalMonthDayNanoType>())
        }
        (DataType::Date64, DataType::Date32)
            if array.as_primitive::<Date64Type>().iter().flatten().any(|date| date % MILLISECONDS_PER_DAY != 0) =>
        {
            Err(ArrowError::CastError("a date has a time of day".into()))
        }
        _ => cast_with_options(array, target, &CastOptions { safe: false, ..CastOptions::default() }),
    }
}

pub fn convert_batch(batch: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch, ArrowError> {
    let columns =
        batch.columns().iter().zip(schema.fields()).map(|(column, field)| convert_array(column, field.data_type()));
    RecordBatch::try_new(schema.clone(), columns.collect::<Result<_, _>>()?)
}

/// Integers count as words, because ladders can be made of digits.
pub fn can_hold_words(data_type: &DataType) -> bool {
    match data_type {
        DataType::Dictionary(_, values) => can_hold_words(values),
        other => other.is_string() || other.is_binary() || other.is_integer() || other.is_null(),
    }
}

pub fn cast_to_strings(column: &ArrayRef, file: &str) -> Result<StringArray> {
    let strings = convert_array(column, &DataType::Utf8).map_err(|error| Error::input(file, None, error))?;
    Ok(strings.as_string().clone())
}

/// Returns an empty string for a null.
#[inline(always)]
pub fn get_cell(column: &StringArray, row: usize) -> &str {
    if column.is_null(row) { "" } else { column.value(row) }
}

fn decode_intervals(encoded: &FixedSizeBinaryArray) -> ArrayRef {
    Arc::new(IntervalMonthDayNanoArray::from_unary(encoded, |bytes| {
        let [months, days, milliseconds] = std::array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index]));
        let nanoseconds = i64::from(milliseconds) * NANOSECONDS_PER_MILLISECOND;
        IntervalMonthDayNano::new(months.cast_signed(), days.cast_signed(), nanoseconds)
    }))
}

fn encode_intervals(intervals: &IntervalMonthDayNanoArray) -> Result<ArrayRef, ArrowError> {
    let mut bytes = Vec::with_capacity(12 * intervals.len());
    for interval in intervals {
        let IntervalMonthDayNano { months, days, nanoseconds } = interval.unwrap_or_default();
        for part in [months.into(), days.into(), nanoseconds / NANOSECONDS_PER_MILLISECOND] {
            match u32::try_from(part) {
                Ok(part) if nanoseconds % NANOSECONDS_PER_MILLISECOND == 0 => bytes.extend(part.to_le_bytes()),
                _ => {
                    return Err(ArrowError::CastError(format!(
                        "an interval of {months} months, {days} days and {nanoseconds} ns has a part that is not an \
                         unsigned 32-bit number of months, days or milliseconds"
                    )));
                }
            }
        }
    }
    Ok(Arc::new(FixedSizeBinaryArray::try_new(12, bytes.into(), intervals.nulls().cloned())?))
}

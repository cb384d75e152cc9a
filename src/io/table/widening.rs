//! Chooses one type for a column that has different types in different files.

use arrow_schema::DataType::{
    self, Binary, Boolean, Date32, Date64, Decimal32, Decimal64, Decimal128, Decimal256, Dictionary, Duration, Float64,
    Int32, Int64, LargeList, List, Null, Struct, Time32, Time64, Timestamp, UInt64, Utf8,
};
use arrow_schema::{DECIMAL128_MAX_PRECISION, Field};

/// A field that holds the values of both, or `None` if they conflict. A 64-bit integer may not fit the result:
/// see [`may_lose_values`].
pub fn widen_field(a: &Field, b: &Field) -> Option<Field> {
    let with_type = |data_type| a.clone().with_data_type(data_type).with_nullable(true);
    let is_plain = |field: &Field| field.extension_type_name().is_none() || is_text(field.data_type());
    match (a.data_type(), b.data_type()) {
        (_, Null) => Some(a.clone().with_nullable(true)),
        (Null, _) => Some(b.clone().with_name(a.name()).with_nullable(true)),
        (a_type, b_type)
            if a.extension_type_name() == b.extension_type_name()
                && (!is_text(a_type) && !is_text(b_type) || a.metadata() == b.metadata()) =>
        {
            let is_ordered = a.dict_is_ordered() == Some(true) && b.dict_is_ordered() == Some(true);
            Some(with_type(widen_type(a_type, b_type)?).with_dict_is_ordered(is_ordered))
        }
        (a_type, b_type) if is_plain(a) && is_plain(b) => Some(Field::new(a.name(), widen_type(a_type, b_type)?, true)),
        _ => None,
    }
}

/// Whether converting `source` to a type that [`widen_field`] chose is exact only for some values.
pub fn may_lose_values(source: &DataType, widened: &DataType) -> bool {
    matches!((source, widened), (Int64 | UInt64, Float64) | (UInt64, Int64))
}

fn is_text(data_type: &DataType) -> bool {
    data_type.is_string() || matches!(data_type, Dictionary(_, values) if values.is_string())
}

fn widen_type(a: &DataType, b: &DataType) -> Option<DataType> {
    let is_scalar = |data_type: &DataType| data_type.is_primitive() || *data_type == Boolean || is_text(data_type);
    Some(match (a, b) {
        // Each file has its own categories, and together they may outnumber a small key type.
        (Dictionary(..), Dictionary(..)) if is_text(a) && is_text(b) => Dictionary(Int32.into(), Utf8.into()),
        (Dictionary(_, values), other) | (other, Dictionary(_, values)) => widen_type(values, other)?,
        _ if a == b => a.clone(),
        _ if (is_text(a) || is_text(b)) && is_scalar(a) && is_scalar(b) => Utf8,
        _ if a.is_binary() && b.is_binary() => Binary,
        _ if a.is_numeric() && b.is_numeric() => widen_numbers(a, b),
        (Date32 | Date64, Date32 | Date64) => Date64,
        (Duration(a), Duration(b)) => Duration(*a.max(b)),
        (Time32(a) | Time64(a), Time32(b) | Time64(b)) => Time64(*a.max(b).max(&arrow_schema::TimeUnit::Microsecond)),
        (Timestamp(a_unit, a_zone), Timestamp(b_unit, b_zone)) if a_zone.is_some() == b_zone.is_some() => {
            Timestamp(*a_unit.max(b_unit), if a_zone == b_zone { a_zone.clone() } else { Some("UTC".into()) })
        }
        (List(a) | LargeList(a), List(b) | LargeList(b)) => List(widen_child(a, b)?.into()),
        (Struct(a), Struct(b)) if a.iter().map(|field| field.name()).eq(b.iter().map(|field| field.name())) => {
            Struct(a.iter().zip(b).map(|(a, b)| widen_child(a, b)).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

/// Nested values are not scanned, so they must be certain to fit.
fn widen_child(a: &Field, b: &Field) -> Option<Field> {
    widen_field(a, b)
        .filter(|widened| [a, b].iter().all(|field| !may_lose_values(field.data_type(), widened.data_type())))
}

fn widen_numbers(a: &DataType, b: &DataType) -> DataType {
    let get_width = |data_type: &DataType| data_type.primitive_width().unwrap_or(0);
    let get_digits = |data_type: &DataType| match *data_type {
        Decimal32(precision, scale)
        | Decimal64(precision, scale)
        | Decimal128(precision, scale)
        | Decimal256(precision, scale) => Some((i16::from(precision) - i16::from(scale), i16::from(scale))),
        _ => data_type.is_integer().then_some((20, 0)),
    };
    match (a.is_integer() && b.is_integer(), get_digits(a), get_digits(b)) {
        (true, ..) if a.is_signed_integer() == b.is_signed_integer() => {
            std::cmp::max_by_key(a, b, |data_type| get_width(data_type)).clone()
        }
        (true, ..) => Int64,
        (_, Some((a_digits, a_scale)), Some((b_digits, b_scale))) => {
            let scale = a_scale.max(b_scale);
            let precision =
                u8::try_from(a_digits.max(b_digits) + scale).ok().filter(|&digits| digits <= DECIMAL128_MAX_PRECISION);
            precision.map_or(Utf8, |precision| Decimal128(precision, scale as i8))
        }
        _ if [a, b].iter().all(|data_type| data_type.is_floating() || data_type.is_integer()) => Float64,
        _ => Utf8,
    }
}

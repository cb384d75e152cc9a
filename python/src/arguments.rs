//! Validates Python arguments.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use word_ladder::{Error, Metric};

/// A file to read, or its content.
#[derive(FromPyObject)]
pub enum PathOr<T> {
    Path(PathBuf),
    Items(Vec<T>),
}

/// Converts the argument `name`.
pub fn parse_keyword<T: FromStr<Err = Error>>(name: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|error| PyValueError::new_err(format!("invalid {name}=: {error}")))
}

pub fn parse_metrics(names: &[String]) -> PyResult<Vec<Metric>> {
    names.iter().map(|name| parse_keyword("metrics", name)).collect()
}

/// Both bounds are included.
pub fn check_range(name: &str, (low, high): (i64, i64)) -> PyResult<RangeInclusive<u32>> {
    Ok(check_integer(name, 0, low)?..=check_integer(name, low, high)?)
}

pub fn check_optional_integer<T: TryFrom<i64>>(name: &str, minimum: i64, value: Option<i64>) -> PyResult<Option<T>> {
    value.map(|value| check_integer(name, minimum, value)).transpose()
}

/// Converts the argument `name`, which must be at least `minimum` and fit `T`.
pub fn check_integer<T: TryFrom<i64>>(name: &str, minimum: i64, value: i64) -> PyResult<T> {
    let reason = if value < minimum { format!("it must be at least {minimum}") } else { "it is too large".into() };
    T::try_from(value)
        .ok()
        .filter(|_| value >= minimum)
        .ok_or_else(|| PyValueError::new_err(format!("{name} cannot be {value}; {reason}")))
}

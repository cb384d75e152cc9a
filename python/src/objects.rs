//! Converts between columns and plain Python objects, for callers without a dataframe library.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int32Type, Int64Type, UInt32Type};
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use foldhash::HashMap;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyMapping, PyString, PyTuple};

const MIN_PROMOTED_COUNT: usize = 100_000;

/// Pauses the cycle collector, which would otherwise scan the new lists repeatedly.
/// The GIL is held throughout, so no other code sees that.
pub fn pause_collector<T>(py: Python, convert: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    let collector = py.import("gc")?;
    let was_enabled = collector.call_method0("isenabled")?.is_truthy()?;
    collector.call_method0("disable")?;
    let result = convert();
    if was_enabled {
        // This moves every object to the oldest generation without scanning it, which a young collection would do.
        let (young_count, ..): (usize, usize, usize) = collector.call_method0("get_count")?.extract()?;
        if young_count >= MIN_PROMOTED_COUNT && !collector.call_method0("get_freeze_count")?.is_truthy()? {
            collector.call_method0("freeze").and_then(|_| collector.call_method0("unfreeze"))?;
        }
        collector.call_method0("enable")?;
    }
    result
}

pub struct CellConverter<'a, 'py> {
    py: Python<'py>,
    /// Ladders repeat their words, so each word becomes one object.
    strings: HashMap<&'a str, Bound<'py, PyString>>,
}

impl<'a, 'py> CellConverter<'a, 'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self { py, strings: HashMap::default() }
    }

    /// The cells of a column of one of the types that the engine writes.
    pub fn convert_column(&mut self, column: &'a dyn Array) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let py = self.py;
        let none = || py.None().into_bound(py);
        match column.data_type() {
            DataType::Utf8 => {
                let mut intern =
                    |text| self.strings.entry(text).or_insert_with(|| PyString::new(py, text)).clone().into_any();
                Ok(column.as_string::<i32>().iter().map(|text| text.map_or_else(none, &mut intern)).collect())
            }
            DataType::Dictionary(key_type, _) if **key_type == DataType::UInt32 => {
                let dictionary = column.as_dictionary::<UInt32Type>();
                let values = self.convert_column(dictionary.values())?;
                Ok(dictionary
                    .keys()
                    .iter()
                    .map(|key| key.map_or_else(none, |key| values[key as usize].clone()))
                    .collect())
            }
            DataType::List(_) => {
                let lists = column.as_list::<i32>();
                let dictionary =
                    lists.values().as_dictionary_opt::<UInt32Type>().filter(|items| items.null_count() == 0);
                let items = self.convert_column(dictionary.map_or(lists.values(), |dictionary| dictionary.values()))?;
                let get_item = |index: i32| {
                    &items[dictionary.map_or(index as usize, |items| items.keys().value(index as usize) as usize)]
                };
                let convert_list = |(row, &[start, end]): (usize, &[i32; 2])| {
                    Ok(if lists.is_valid(row) {
                        PyList::new(py, (start..end).map(get_item))?.into_any()
                    } else {
                        none()
                    })
                };
                lists.value_offsets().array_windows().enumerate().map(convert_list).collect()
            }
            DataType::Int32 => {
                column.as_primitive::<Int32Type>().iter().map(|cell| cell.into_bound_py_any(py)).collect()
            }
            DataType::Int64 => {
                column.as_primitive::<Int64Type>().iter().map(|cell| cell.into_bound_py_any(py)).collect()
            }
            DataType::Float64 => {
                column.as_primitive::<Float64Type>().iter().map(|cell| cell.into_bound_py_any(py)).collect()
            }
            DataType::Boolean => column.as_boolean().iter().map(|cell| cell.into_bound_py_any(py)).collect(),
            other => Err(PyTypeError::new_err(format!(
                "a column of {other} needs a dataframe library; use to_polars() or to_arrow()"
            ))),
        }
    }
}

fn append_text(builder: &mut StringBuilder, cell: &Bound<PyAny>) -> PyResult<()> {
    builder.append_option(if cell.is_none() { None } else { Some(cell.cast::<PyString>()?.to_str()?) });
    Ok(())
}

/// A column of strings or, if `has_lists`, of lists of strings. `None` is a null.
pub fn build_column(cells: &Bound<PyList>, has_lists: bool) -> PyResult<ArrayRef> {
    let mut builder = ListBuilder::new(StringBuilder::new());
    for cell in cells {
        if !has_lists {
            append_text(builder.values(), &cell)?;
        } else if cell.is_none() {
            builder.append_null();
        } else {
            cell.try_iter()?.try_for_each(|item| append_text(builder.values(), &item?))?;
            builder.append(true);
        }
    }
    Ok(if has_lists { Arc::new(builder.finish()) } else { Arc::new(builder.values().finish()) })
}

/// The columns of starts and of targets.
pub fn build_pair_columns(pairs: &Bound<PyList>) -> PyResult<[ArrayRef; 2]> {
    let mut builders = [(); 2].map(|()| StringBuilder::with_capacity(pairs.len(), 8 * pairs.len()));
    for pair in pairs {
        let is_collection = || !pair.is_instance_of::<PyString>() && !pair.is_instance_of::<PyMapping>();
        if pair.len().ok() != Some(2) || !(pair.is_instance_of::<PyTuple>() || is_collection()) {
            return Err(PyValueError::new_err(format!("each query must be a (start, target) pair, not {pair:?}")));
        }
        (0..).zip(&mut builders).try_for_each(|(index, builder)| match pair.cast::<PyTuple>() {
            Ok(tuple) => append_text(builder, &*tuple.get_borrowed_item(index)?),
            Err(_) => append_text(builder, &pair.get_item(index)?),
        })?;
    }
    Ok(builders.map(|mut builder| Arc::new(builder.finish()) as ArrayRef))
}

//! One batch of a result file, independent of the column types that its format uses.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type, UInt32Type};
use arrow_array::{Array, ArrayRef, DictionaryArray, Float64Array, Int64Array, RecordBatch, StringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{DataType, Schema};

use crate::engine::error::{Error, Result};
use crate::engine::keyword::Keyword;
use crate::engine::status::Status;
use crate::engine::words::normalize::is_space;
use crate::io::formulas::strip_formula_guard;
use crate::io::table::conversion::{cast_to_strings, convert_array};

pub struct ResultBatch {
    pub endpoints: [StringCells; 2],
    /// One for each query: a query's second and later ladders are left out.
    pub results: Vec<RowResult>,
    pub paths: PathCells,
    /// By row, if the file has them.
    pub ladder_counts: Option<Int64Array>,
}

/// One query's result.
#[derive(Clone, Copy)]
pub struct RowResult {
    pub row: usize,
    pub status: Status,
    /// Present if the status has a ladder. The zeros that classic output writes instead of nulls are ignored.
    pub steps: Option<u32>,
}

pub enum PathCells {
    None,
    /// Each is one cell: words with spaces between them, or a JSON array of strings without escapes.
    Joined {
        cells: StringCells,
        raw_text: bool,
    },
    /// Each is a range of `words`.
    Lists {
        offsets: Vec<usize>,
        words: StringCells,
    },
}

/// A column of strings. A dictionary array stays dictionary-encoded.
pub struct StringCells {
    keys: Option<DictionaryArray<UInt32Type>>,
    strings: StringArray,
}

impl ResultBatch {
    pub fn new(batch: &RecordBatch, endpoints: [usize; 2], file_name: &str, raw_text: bool) -> Result<Self> {
        let get_column = |name| find_column(batch.schema_ref(), name).map(|index| batch.column(index));
        let read_numbers = |name| get_column(name).map(|column| cast_to_floats(column, name, file_name)).transpose();
        let steps = read_numbers("steps")?.expect("checked on opening");
        let indexes = read_numbers("ladder_index")?;
        let names = StringCells::new(get_column("status").expect("checked on opening"), file_name)?;
        let statuses = names.map(|name| {
            Status::ALL.iter().copied().rfind(|status| status.name().eq_ignore_ascii_case(name.trim_ascii()))
        });

        let parse_row = |row| {
            let unknown = || reject_result_file(file_name, format!("{:?} is not one of its statuses", names.get(row)));
            let status = statuses[row].ok_or_else(unknown)?;
            if status.has_ladder() && (steps.is_null(row) || steps.value(row) != f64::from(steps.value(row) as u32)) {
                return Err(reject_result_file(
                    file_name,
                    "a ladder that was found has no whole number of steps".into(),
                ));
            }
            Ok(RowResult { row, status, steps: status.has_ladder().then(|| steps.value(row) as u32) })
        };
        let is_first =
            |&row: &usize| indexes.as_ref().is_none_or(|indexes| indexes.is_null(row) || indexes.value(row) <= 1.0);
        Ok(Self {
            endpoints: [
                StringCells::new(batch.column(endpoints[0]), file_name)?,
                StringCells::new(batch.column(endpoints[1]), file_name)?,
            ],
            results: (0..batch.num_rows()).filter(is_first).map(parse_row).collect::<Result<_>>()?,
            ladder_counts: get_column("ladder_count").map(|column| cast_to_counts(column, file_name)).transpose()?,
            paths: get_column("path")
                .map_or(Ok(PathCells::None), |column| PathCells::new(column, file_name, raw_text))?,
        })
    }

    #[inline]
    pub fn get_endpoints(&self, row: usize) -> [&str; 2] {
        self.endpoints.each_ref().map(|words| words.get(row).trim_matches(is_space))
    }
}

/// Floats are accepted because pandas saves an integer column with nulls as `4.0`.
fn cast_to_floats(column: &ArrayRef, name: &str, file_name: &str) -> Result<Float64Array> {
    let trimmed = column.as_string_opt::<i32>().map(|cells| {
        StringArray::from_iter(cells.iter().map(|cell| cell.map(str::trim).filter(|cell| !cell.is_empty())))
    });
    let column = trimmed.as_ref().map_or(column as &dyn Array, |cells| cells);
    match cast_with_options(column, &DataType::Float64, &CastOptions { safe: false, ..CastOptions::default() }) {
        Ok(numbers) => Ok(numbers.as_primitive::<Float64Type>().clone()),
        Err(error) => Err(reject_result_file(file_name, format!("{name}: {error}"))),
    }
}

/// A count may exceed the integers that a float holds, so floats are only the fallback.
fn cast_to_counts(column: &ArrayRef, file_name: &str) -> Result<Int64Array> {
    match convert_array(column, &DataType::Int64) {
        Ok(counts) => Ok(counts.as_primitive::<Int64Type>().clone()),
        Err(_) => Ok(cast_to_floats(column, "ladder_count", file_name)?.unary(|count| count as i64)),
    }
}

impl PathCells {
    fn new(column: &ArrayRef, file_name: &str, raw_text: bool) -> Result<Self> {
        let (offsets, words) = match (column.as_list_opt::<i32>(), column.as_list_opt::<i64>()) {
            (Some(list), _) => (list.offsets().iter().map(|&offset| offset as usize).collect(), list.values()),
            (_, Some(list)) => (list.offsets().iter().map(|&offset| offset as usize).collect(), list.values()),
            _ => return Ok(Self::Joined { cells: StringCells::new(column, file_name)?, raw_text }),
        };
        Ok(Self::Lists { offsets, words: StringCells::new(words, file_name)? })
    }

    /// Calls `visit` with each word of the path in `row`.
    #[inline]
    pub fn for_each_word<'a>(&'a self, row: usize, visit: impl FnMut(&'a str)) {
        match self {
            Self::None => {}
            Self::Joined { cells, .. } if let Some(items) = strip_json_brackets(cells.get(row)) => {
                let mut quotes = memchr::memchr_iter(b'"', items.as_bytes());
                std::iter::from_fn(|| Some(&items[quotes.next()? + 1..quotes.next()?])).for_each(visit);
            }
            Self::Joined { cells, raw_text } => {
                let cell = if *raw_text { cells.get(row) } else { strip_formula_guard(cells.get(row)) };
                cell.split_ascii_whitespace().for_each(visit);
            }
            Self::Lists { offsets, words } => {
                (offsets[row]..offsets[row + 1]).map(|word| words.get(word)).for_each(visit)
            }
        }
    }
}

fn strip_json_brackets(cell: &str) -> Option<&str> {
    let items = cell.strip_circumfix('[', ']')?.trim_ascii();
    (items.is_empty() || items.strip_circumfix('"', '"').is_some()).then_some(items)
}

impl StringCells {
    fn new(column: &ArrayRef, file_name: &str) -> Result<Self> {
        let keys = column.as_dictionary_opt::<UInt32Type>().cloned();
        Ok(Self { strings: cast_to_strings(keys.as_ref().map_or(column, DictionaryArray::values), file_name)?, keys })
    }

    /// Returns an empty string for a null.
    #[inline]
    fn get(&self, row: usize) -> &str {
        let index = self.keys.as_ref().map_or(Some(row), |keys| keys.key(row));
        index.filter(|&index| self.strings.is_valid(index)).map_or("", |index| self.strings.value(index))
    }

    /// Converts each cell. `convert` is called once for each stored string.
    pub fn map<T: Copy>(&self, mut convert: impl FnMut(&str) -> T) -> Vec<T> {
        let converted: Vec<T> = self.strings.iter().map(|string| convert(string.unwrap_or_default())).collect();
        let Some(keys) = self.keys.as_ref().map(DictionaryArray::keys) else { return converted };
        if keys.null_count() == 0 {
            return keys.values().iter().map(|&key| converted[key as usize]).collect();
        }
        let null = convert("");
        keys.iter().map(|key| key.map_or(null, |key| converted[key as usize])).collect()
    }
}

pub fn find_column(schema: &Schema, name: &str) -> Option<usize> {
    schema.fields().iter().rposition(|field| field.name().eq_ignore_ascii_case(name))
}

pub fn reject_result_file(file_name: &str, reason: String) -> Error {
    Error::input(file_name, None, format!("this is not a result file of `ladder solve`: {reason}"))
}

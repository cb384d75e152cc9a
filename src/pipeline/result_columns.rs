//! The columns that solving adds to a table.

use arrow_array::{Int32Array, Int64Array};
use arrow_schema::DataType::{self, Int32, Int64, Utf8};

use crate::engine::solver::options::{Paths, SolveOptions};
use crate::engine::solver::results::QueryResults;
use crate::engine::solver::rows::ResultRows;
use crate::io::table::columns::{Column, build_nulls, cast_to_signed, get_path_type};

/// The type of each result column that the options request.
pub fn select_result_types(options: &SolveOptions) -> [Option<DataType>; 6] {
    let path = (options.paths != Paths::None).then(get_path_type);
    [
        Some(Utf8),
        Some(Int32),
        Some(Int32),
        path,
        options.needs_counts().then_some(Int64),
        (options.paths == Paths::All).then_some(Int64),
    ]
}

pub fn build_result_columns(results: &QueryResults, rows: ResultRows) -> Vec<Column> {
    let (options, vocabulary) = (&results.options, results.vocabulary());
    let [.., has_count, has_index] = select_result_types(options).map(|data_type| data_type.is_some());
    let queries = || rows.queries.iter().map(|&query| query as usize);

    let mut lengths: Vec<u32> = match &rows.paths {
        Some(paths) => paths.offsets.array_windows().map(|[start, end]| end - start).collect(),
        None => queries().map(|query| results.path_length(query)).collect(),
    };
    let steps = lengths.iter().map(|length| length.saturating_sub(1)).collect();
    let nulls = build_nulls(lengths.len(), |row| lengths[row] > 0);
    if options.classic {
        lengths.iter_mut().filter(|length| **length == 1).for_each(|length| *length = 0);
    }
    let build_int32 = |values| {
        Column::from_array(Int32Array::new(cast_to_signed(values), nulls.clone().filter(|_| !options.classic)))
    };

    let statuses = Column::from_keywords(queries().map(|query| results.status(query)), |status| status as u32);
    let mut columns = vec![statuses, build_int32(lengths), build_int32(steps)];
    columns.extend(rows.paths.map(|paths| Column::from_paths(paths, vocabulary.len(), |id| vocabulary.spelling(id))));
    columns.extend(has_count.then(|| Column::from_int64(queries().map(|query| results.path_count(query)))));
    if has_index {
        let indexes = rows.path_indexes.iter().map(|index| (index + 1).cast_signed());
        columns.push(Column::from_array(Int64Array::new(indexes.collect(), nulls)));
    }
    columns
}

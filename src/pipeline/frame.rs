//! Solves a Polars frame. Polars has its own Arrow implementation, so only the two word columns and the
//! result columns are converted.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type, UInt32Type};
use arrow_array::{ArrayRef, RecordBatch, StringArray, UInt32Array};
use arrow_schema::DataType::{self as ArrowType, UInt32, Utf8};
use arrow_schema::Schema;
use polars::prelude::{
    ChunkFull, ChunkTake, Column as FrameColumn, DataFrame, DataType, IdxCa, IntoColumn, LargeListArray, ListChunked,
    NewChunkedArray, PolarsResult, Series, StringChunked,
};

use super::result_schema::carried_names;
use crate::engine::error::Result;
use crate::engine::solver::Solver;
use crate::engine::solver::options::Paths;
use crate::io::parallel::map_ordered;
use crate::io::read::arrangement::ColumnArrangement;
use crate::io::read::options::ReadOptions;
use crate::io::read::queries::QueryTable;
use crate::io::table::batches::Batches;
use crate::io::table::chunks::{CHUNK_ROWS, Chunk};
use crate::io::table::columns::{Column, WordColumn, build_schema};
use crate::io::table::input::InputTable;
use crate::io::table::{UNNAMED_TABLE, table_error};

/// The query table has the start, the target and this column, the row's index in the frame.
const ROW_INDEX_COLUMN: usize = 2;

impl Solver {
    /// Solves a Polars frame, and returns it with the result columns. Of the options, those
    /// for files do not apply.
    ///
    /// ```
    /// use word_ladder::polars::df;
    /// use word_ladder::{Dictionary, Solver};
    ///
    /// let queries = df!("start" => ["cold", "head"], "target" => ["warm", "tail"])?;
    /// let solver = Solver::new(&Dictionary::english(&Default::default())?, Default::default())?;
    /// let results = solver.solve_frame(&queries, &Default::default())?;
    ///
    /// assert_eq!(results.get_column_names(), ["start", "target", "status", "length", "steps", "path"]);
    /// assert_eq!(results["steps"].i32()?.get(0), Some(4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_frame(&self, frame: &DataFrame, options: &ReadOptions) -> Result<DataFrame> {
        let names = frame.get_column_names();
        let ColumnArrangement { columns, endpoints: endpoint_columns } =
            options.arrange_columns(&names, options.word_columns(&names)?)?;
        let fixed_word = options.get_fixed_endpoint().map_or("", |(_, word)| word);
        let build_column = |(source, name): &(Option<usize>, String)| match source {
            Some(index) => frame[*index].clone().with_name(name.into()),
            None => StringChunked::full(name.into(), fixed_word, frame.height()).into_column(),
        };
        let frame = &DataFrame::new(frame.height(), columns.iter().map(build_column).collect()).map_err(table_error)?;
        let Batches { schema, tasks } = self.solve_table(build_query_table(frame, endpoint_columns)?);
        let names = carried_names(&frame.get_column_names());
        let join = |columns: &[Column]| {
            join_results(frame, &names, self.options().paths, &schema, columns).map_err(table_error)
        };

        let empty_columns = RecordBatch::new_empty(schema.clone()).into_parts().1.into_iter().map(Column::Arrow);
        let mut results = join(&Vec::from_iter(empty_columns))?;
        for chunk in map_ordered(tasks.map(Ok), |task| join(&task()?))? {
            results.vstack_mut_owned(chunk).map_err(table_error)?;
        }
        Ok(results)
    }
}

fn build_query_table(frame: &DataFrame, endpoint_columns: [usize; 2]) -> Result<QueryTable> {
    let schema = build_schema([("start", Utf8), ("target", Utf8), ("row", UInt32)]);
    let (height, chunk_schema) = (frame.height(), schema.clone());
    let endpoints = endpoint_columns.map(|index| frame[index].clone());
    let chunks = (0..height).step_by(CHUNK_ROWS).map(move |first_row| {
        let row_count = CHUNK_ROWS.min(height - first_row);
        let [starts, targets] = endpoints.each_ref().map(|words| words.slice(first_row as i64, row_count));
        let schema = chunk_schema.clone();
        Ok(Chunk::new(row_count, 0, move || {
            let row_indexes = Arc::new(UInt32Array::from_iter_values(first_row as u32..(first_row + row_count) as u32));
            RecordBatch::try_new(schema, vec![convert_to_arrow(&starts)?, convert_to_arrow(&targets)?, row_indexes])
                .map_err(table_error)
        }))
    });
    QueryTable::from_typed(
        InputTable::new(&UNNAMED_TABLE.into(), schema, Box::new(chunks), None),
        &ReadOptions::default(),
    )
}

fn convert_to_arrow(words: &FrameColumn) -> Result<ArrayRef> {
    let words = words.cast(&DataType::String).map_err(table_error)?;
    Ok(Arc::new(words.str().map_err(table_error)?.iter().collect::<StringArray>()))
}

/// The rows of `frame` that a batch belongs to, renamed to `names`, followed by the batch's result columns.
fn join_results(
    frame: &DataFrame,
    names: &[String],
    paths: Paths,
    schema: &Schema,
    columns: &[Column],
) -> PolarsResult<DataFrame> {
    let Column::Arrow(row_indexes) = &columns[ROW_INDEX_COLUMN] else {
        unreachable!("row indexes are carried as an array")
    };
    let row_indexes = row_indexes.as_primitive::<UInt32Type>().values();
    let input = match paths {
        Paths::All => frame.take(&IdxCa::from_vec("".into(), row_indexes.to_vec()))?,
        _ => frame.slice(row_indexes.first().map_or(0, |&row| row.into()), row_indexes.len()),
    };
    let mut joined: Vec<_> =
        input.into_columns().into_iter().zip(names).map(|(column, name)| column.with_name(name.into())).collect();
    for (column, field) in columns.iter().zip(schema.fields()).skip(ROW_INDEX_COLUMN + 1) {
        joined.push(convert_to_polars(column)?.with_name(field.name().into()));
    }
    DataFrame::new(row_indexes.len(), joined)
}

fn convert_to_polars(column: &Column) -> PolarsResult<FrameColumn> {
    match column {
        Column::Arrow(array) => Ok(match array.data_type() {
            ArrowType::Int32 => Series::from_iter(array.as_primitive::<Int32Type>()).into_column(),
            ArrowType::Int64 => Series::from_iter(array.as_primitive::<Int64Type>()).into_column(),
            // Only the empty batch has strings or paths as arrays.
            Utf8 => FrameColumn::new_empty("".into(), &DataType::String),
            _ => FrameColumn::new_empty("".into(), &DataType::List(DataType::String.into())),
        }),
        Column::Words(words) => Ok(convert_words(words)?.into_column()),
        Column::Paths(paths) => {
            let words = convert_words(&paths.items)?.rechunk().chunks()[0].clone();
            let offsets = Vec::from_iter(paths.offsets.iter().map(|&offset| i64::from(offset))).try_into()?;
            let validity = paths.nulls.as_ref().map(|nulls| nulls.iter().collect());
            let lists = LargeListArray::try_new(
                LargeListArray::default_datatype(words.dtype().clone()),
                offsets,
                words,
                validity,
            )?;
            Ok(ListChunked::with_chunk("".into(), lists).into_column())
        }
    }
}

/// Copies each distinct word once.
fn convert_words(column: &WordColumn) -> PolarsResult<StringChunked> {
    StringChunked::from_iter_values("".into(), column.words().iter().flatten()).take(column.keys())
}

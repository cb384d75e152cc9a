//! The main job: read, look up, plan, search and write, one window of rows at a time.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use arrow_array::{ArrayRef, RecordBatch, UInt32Array};
use arrow_schema::{Schema, SchemaRef};
use rayon::prelude::*;

use super::result_columns::{build_result_columns, select_result_types};
use super::result_schema::build_result_schema;
use super::totals::Totals;
use super::window::{WindowJob, WindowTasks, read_window, stream_windows, write_windows};
use crate::engine::error::Result;
use crate::engine::solver::Solver;
use crate::engine::solver::near_shortest_rows::NearShortestRows;
use crate::engine::solver::options::Paths;
use crate::engine::solver::queries::Queries;
use crate::engine::solver::results::QueryResults;
use crate::engine::solver::rows::{ResultRows, RowSplitter};
use crate::engine::words::table::WordTable;
use crate::io::destination::Destination;
use crate::io::read::options::QueryKind;
use crate::io::read::queries::QueryTable;
use crate::io::table::batches::{BatchTask, Batches};
use crate::io::table::columns::Column;
use crate::io::table::conversion::{cast_to_strings, get_cell};
use crate::io::table::size::measure_batch;
use crate::io::table::table_error;
use crate::io::write::output::Output;

struct SolveJob {
    solver: Solver,
    /// Whether the output is faster from word ids than from the input's strings.
    rebuilds_endpoints: bool,
    totals: Mutex<Totals>,
}

/// A window whose searches are complete.
struct SolvedWindow {
    solver: Solver,
    chunks: Vec<InputChunk>,
    results: QueryResults,
}

/// What the output needs of one chunk of input.
struct InputChunk {
    /// The indexes of its queries in the window.
    queries: Range<usize>,
    byte_count: usize,
    columns: Vec<CarriedColumn>,
}

enum CarriedColumn {
    Array(ArrayRef),
    /// The starts (0) or targets (1). Their text equals their keys, so it is rebuilt from word ids.
    Endpoints(usize),
}

impl Solver {
    /// Solves a table into a file. One window is written while the next is read and searched.
    ///
    /// ```
    /// use word_ladder::{Dictionary, Output, QueryTable, Solver};
    ///
    /// let words = Dictionary::english(&Default::default())?;
    /// let queries = QueryTable::open("queries/classics.csv", &Default::default(), &words)?;
    /// let directory = tempfile::tempdir()?;
    /// let output = Output::create(directory.path().join("ladders.parquet"), Default::default(), &[])?;
    ///
    /// let (totals, file) = Solver::new(&words, Default::default())?.solve_into(queries, output)?;
    /// file.commit()?;
    /// assert_eq!((totals.with_ladder(), totals.queries()), (9, 12));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_into(&self, queries: QueryTable, output: Output) -> Result<(Totals, Destination)> {
        let job = SolveJob {
            solver: self.clone(),
            rebuilds_endpoints: output.prefers_dictionary_encoding(),
            totals: Mutex::default(),
        };
        let destination = write_windows(&job, queries, output, self.progress())?;
        Ok((job.totals.into_inner().expect("nothing panics under this lock"), destination))
    }

    /// Solves a table into Arrow batches, each window when it is asked for.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use arrow_array::{ArrayRef, RecordBatch, RecordBatchIterator, StringArray};
    /// use word_ladder::{Dictionary, QueryTable, Solver};
    ///
    /// let column = |word| Arc::new(StringArray::from(vec![word])) as ArrayRef;
    /// let batch = RecordBatch::try_from_iter([("start", column("cold")), ("target", column("warm"))])?;
    /// let batches = RecordBatchIterator::new([Ok(batch.clone())], batch.schema());
    ///
    /// let solver = Solver::new(&Dictionary::english(&Default::default())?, Default::default())?;
    /// let results = solver.solve_table(QueryTable::from_batches(batches, &Default::default())?).collect()?;
    /// assert_eq!(results[0]["status"].as_ref(), column("found").as_ref());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_table(&self, queries: QueryTable) -> Batches<'static> {
        stream_windows(SolveJob { solver: self.clone(), rebuilds_endpoints: false, totals: Mutex::default() }, queries)
    }
}

impl WindowJob for SolveJob {
    fn build_schema(&self, input: &Schema) -> SchemaRef {
        build_result_schema(input, &self.solver, QueryKind::Pairs, select_result_types(self.solver.options()))
    }

    fn process_window(&self, input: &mut QueryTable) -> Result<Option<WindowTasks>> {
        input.require_kind(QueryKind::Pairs)?;
        let (solver, file_name) = (&self.solver, input.table.name.clone());
        let words = solver.dictionary().table();
        // A window's memory grows with the path words that it stores for each row.
        let max_row_count = match solver.options().paths {
            Paths::None => 2 * words.tuning.window_rows,
            Paths::One => words.tuning.window_rows,
            Paths::All => words.tuning.window_rows / 2,
        };

        // Read and look up.
        let look_up = |batch| look_up_batch(&batch, input.endpoints, &file_name, words, self.rebuilds_endpoints);
        let (queries, mut chunks): (Vec<_>, Vec<_>) =
            read_window(&mut input.table, max_row_count, &words.tuning, look_up)?.into_iter().unzip();
        if chunks.is_empty() {
            return Ok(None);
        }
        let mut first_query = 0;
        for chunk in &mut chunks {
            chunk.queries = first_query..first_query + chunk.queries.len();
            first_query = chunk.queries.end;
        }

        // Plan and search.
        let plan = solver.plan(Queries::concat(words, queries))?;
        let window = SolvedWindow { solver: solver.clone(), chunks, results: solver.search(plan)? };
        let totals = window.count_totals();
        *self.totals.lock().expect("nothing panics under this lock") += totals;
        Ok(Some(window.into_tasks()))
    }
}

fn look_up_batch(
    batch: &RecordBatch,
    endpoint_columns: [usize; 2],
    file_name: &str,
    words: &WordTable,
    rebuilds_endpoints: bool,
) -> Result<(Queries, InputChunk)> {
    let starts = cast_to_strings(batch.column(endpoint_columns[0]), file_name)?;
    let targets = cast_to_strings(batch.column(endpoint_columns[1]), file_name)?;
    let queries = Queries::look_up(words, batch.num_rows(), |row| [get_cell(&starts, row), get_cell(&targets, row)]);

    let mut columns: Vec<_> = batch.columns().iter().cloned().map(CarriedColumn::Array).collect();
    for (side, index) in endpoint_columns.into_iter().enumerate() {
        if rebuilds_endpoints && !queries.was_normalized[side] && batch.column(index).data_type().is_string() {
            columns[index] = CarriedColumn::Endpoints(side);
        }
    }
    Ok((queries, InputChunk { queries: 0..batch.num_rows(), byte_count: measure_batch(batch), columns }))
}

impl SolvedWindow {
    fn count_totals(&self) -> Totals {
        self.chunks.par_iter().map(|chunk| Totals::count(&self.results, chunk.queries.clone())).sum()
    }

    /// Splits the output rows into batches of bounded size, which the writer builds in parallel.
    fn into_tasks(self) -> WindowTasks {
        let window = Arc::new(self);
        Box::new((0..window.chunks.len()).flat_map(move |chunk_index| window.clone().split_chunk(chunk_index)))
    }

    fn split_chunk(self: Arc<Self>, chunk_index: usize) -> WindowTasks {
        let InputChunk { queries, byte_count, .. } = &self.chunks[chunk_index];
        // Listing all paths repeats input rows, and a batch should stay as small as a chunk.
        let max_row_count = self
            .solver
            .dictionary()
            .tuning()
            .chunk_size
            .limit_rows(byte_count / queries.len().max(1))
            .rows
            .max(queries.len());
        if self.results.options.lists_longer_paths() {
            let mut splitter = NearShortestRows::new(queries.clone(), max_row_count);
            return Box::new(std::iter::from_fn(move || {
                let (rows, window) = (splitter.next_rows(&self.results)?, self.clone());
                Some(Box::new(move || window.build_batch(chunk_index, rows)) as BatchTask)
            }));
        }
        let mut splitter = RowSplitter::new(queries.clone(), max_row_count);
        Box::new(std::iter::from_fn(move || {
            let (range, window) = (splitter.next_range(&self.results)?, self.clone());
            // This searches again for the paths that were too many to store.
            Some(
                Box::new(move || window.build_batch(chunk_index, window.solver.collect_rows(&window.results, &range)?))
                    as BatchTask,
            )
        }))
    }

    fn build_batch(&self, chunk_index: usize, rows: ResultRows) -> Result<Vec<Column>> {
        self.solver.progress().check_stopped()?;
        let (chunk, row_queries) = (&self.chunks[chunk_index], rows.queries.clone());
        let carry = |column| self.carry_column(column, chunk, &row_queries);
        let (carried, added) = rayon::join(
            || chunk.columns.par_iter().map(carry).collect::<Result<Vec<_>>>(),
            || build_result_columns(&self.results, rows),
        );
        Ok(carried?.into_iter().chain(added).collect())
    }

    /// `row_queries` has the query of each row. They are consecutive, and may repeat.
    fn carry_column(&self, column: &CarriedColumn, chunk: &InputChunk, row_queries: &[u32]) -> Result<Column> {
        let (first_query, last_query) = (row_queries[0] as usize, row_queries[row_queries.len() - 1] as usize);
        match column {
            CarriedColumn::Array(array) if last_query + 1 - first_query == row_queries.len() => {
                Ok(Column::Arrow(array.slice(first_query - chunk.queries.start, row_queries.len())))
            }
            CarriedColumn::Array(array) => {
                let indexes =
                    UInt32Array::from_iter_values(row_queries.iter().map(|query| query - chunk.queries.start as u32));
                arrow_select::take::take(array, &indexes, None).map(Column::Arrow).map_err(table_error)
            }
            CarriedColumn::Endpoints(side) => {
                let vocabulary = self.results.vocabulary();
                let ids =
                    row_queries.iter().map(|&query| self.results.label_endpoints(query as usize)[*side]).collect();
                Ok(Column::from_words(ids, vocabulary.len(), |id| vocabulary.key(id)))
            }
        }
    }
}

//! Adds the neighbourhood measures to a table of words.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::DataType::{Boolean, Float64, Int32};
use arrow_schema::{Schema, SchemaRef};

use super::result_schema::build_result_schema;
use super::window::{WindowJob, WindowTasks, read_window, stream_windows, write_windows};
use crate::engine::analysis::neighbourhoods::{NeighbourhoodChunk, requests_old20};
use crate::engine::analysis::options::Metric;
use crate::engine::csr::Csr;
use crate::engine::error::Result;
use crate::engine::solver::Solver;
use crate::io::destination::Destination;
use crate::io::read::options::QueryKind;
use crate::io::read::queries::QueryTable;
use crate::io::table::batches::{BatchTask, Batches, split_rows};
use crate::io::table::columns::{Column, build_nulls, get_path_type};
use crate::io::table::conversion::{cast_to_strings, get_cell};
use crate::io::write::output::Output;

#[derive(Clone)]
struct NeighbourJob {
    solver: Solver,
    has_old20: bool,
}

impl Solver {
    /// Writes a table of [`QueryKind::Words`] with the columns of [`Neighbourhood`](crate::Neighbourhood) added.
    pub fn write_neighbours(&self, words: QueryTable, metrics: &[Metric], output: Output) -> Result<Destination> {
        write_windows(&NeighbourJob::new(self, &words, metrics)?, words, output, self.progress())
    }

    /// Like [`write_neighbours`](Self::write_neighbours), into Arrow batches that are computed as they are read.
    pub fn stream_neighbours(&self, words: QueryTable, metrics: &[Metric]) -> Result<Batches<'static>> {
        Ok(stream_windows(NeighbourJob::new(self, &words, metrics)?, words))
    }
}

impl WindowJob for NeighbourJob {
    fn build_schema(&self, input: &Schema) -> SchemaRef {
        let types = [Boolean, Int32, get_path_type(), Float64, Int32, Float64, Int32].map(Some);
        build_result_schema(
            input,
            &self.solver,
            QueryKind::Words,
            types.into_iter().chain([self.has_old20.then_some(Float64)]),
        )
    }

    fn process_window(&self, input: &mut QueryTable) -> Result<Option<WindowTasks>> {
        let (words, file_name) = (self.solver.dictionary().table(), input.table.name.clone());
        let measure_batch = |batch: RecordBatch| {
            let texts = cast_to_strings(batch.column(input.endpoints[0]), &file_name)?;
            let chunk = NeighbourhoodChunk::measure(
                &self.solver,
                batch.num_rows(),
                |row| get_cell(&texts, row),
                self.has_old20,
            )?;
            let row_sizes =
                chunk.rows.iter().map(|row| row.degree as usize * words.estimate_word_bytes(row.letter_count as usize));
            Ok((Vec::from_iter(split_rows(row_sizes, words.tuning.batch_bytes)), batch, chunk))
        };
        // Rows share no work, so a window need only keep the threads busy.
        let chunks = read_window(&mut input.table, words.tuning.window_rows / 2, &words.tuning, measure_batch)?;
        let (job, is_at_end) = (self.clone(), chunks.is_empty());
        let tasks = chunks.into_iter().flat_map(move |(ranges, batch, chunk)| {
            let shared = Arc::new((job.clone(), batch, chunk));
            ranges.into_iter().map(move |rows| {
                let shared = shared.clone();
                Box::new(move || Ok(shared.0.build_columns(&shared.1, &shared.2, rows))) as BatchTask
            })
        });
        Ok((!is_at_end).then(|| Box::new(tasks) as WindowTasks))
    }
}

impl NeighbourJob {
    fn new(solver: &Solver, words: &QueryTable, metrics: &[Metric]) -> Result<Self> {
        words.require_kind(QueryKind::Words)?;
        Ok(Self { solver: solver.clone(), has_old20: requests_old20(metrics)? })
    }

    fn build_columns(&self, input: &RecordBatch, chunk: &NeighbourhoodChunk, range: Range<usize>) -> Vec<Column> {
        let (dictionary, rows) = (self.solver.dictionary(), &chunk.rows[range.clone()]);
        let (mut lists, mut get_neighbours) = (Csr::default(), chunk.create_reader(&self.solver));
        range.clone().for_each(|row| lists.push_row(get_neighbours(row).iter().copied()));
        let nulls = build_nulls(rows.len(), |row| rows[row].letter_count > 0);

        let carried = input.columns().iter().map(|column| Column::Arrow(column.slice(range.start, range.len())));
        let added = [
            Column::from_booleans(rows.iter().map(|row| row.id.is_some())),
            Column::from_int32(rows.iter().map(|row| (row.letter_count > 0).then_some(row.degree))),
            Column::from_lists(lists, nulls, dictionary.len(), |id| dictionary.table().spelling(id)),
            Column::from_float64(rows.iter().map(|row| row.get_count(dictionary))),
            Column::from_int32(rows.iter().map(|row| row.get_rank(dictionary))),
            Column::from_float64(rows.iter().map(|row| row.frequency?.mean_count)),
            Column::from_int32(rows.iter().map(|row| Some(row.frequency?.higher_count))),
        ];
        let old20 = self.has_old20.then(|| Column::from_float64(chunk.old20[range.clone()].iter().copied()));
        carried.chain(added).chain(old20).collect()
    }
}

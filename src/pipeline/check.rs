//! Adds a verdict to each row of a table of ladders.

use std::sync::Mutex;

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch, StringArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::DataType::{Int32, Utf8};
use arrow_schema::{Schema, SchemaRef};

use super::result_schema::build_result_schema;
use super::window::{WindowJob, WindowTasks, read_window, stream_windows, write_windows};
use crate::engine::error::{Error, Result};
use crate::engine::keyword::Keyword;
use crate::engine::puzzles::check::{JudgedRows, Judgement, LadderChecker, SubmissionRows, Verdict};
use crate::engine::solver::Solver;
use crate::io::destination::Destination;
use crate::io::formulas::strip_formula_guard;
use crate::io::read::options::{QueryKind, ReadOptions};
use crate::io::read::queries::QueryTable;
use crate::io::table::batches::{BatchTask, Batches};
use crate::io::table::columns::{Column, get_path_type};
use crate::io::table::conversion::{cast_to_strings, convert_array, get_cell};
use crate::io::write::output::Output;

struct CheckJob {
    solver: Solver,
    endpoint_columns: [Option<usize>; 2],
    verdict_counts: Mutex<Vec<(Verdict, u64)>>,
}

impl Solver {
    /// Writes a table of [`QueryKind::Ladders`] with the columns of each [`Judgement`] added. Also returns how many
    /// ladders got each verdict.
    pub fn check_into(&self, ladders: QueryTable, output: Output) -> Result<(Vec<(Verdict, u64)>, Destination)> {
        let job = CheckJob::new(self, &ladders)?;
        let destination = write_windows(&job, ladders, output, self.progress())?;
        Ok((job.verdict_counts.into_inner().expect("nothing panics under this lock"), destination))
    }

    /// Like [`check_into`](Self::check_into), into Arrow batches that are computed as they are read.
    pub fn check_table(&self, ladders: QueryTable) -> Result<Batches<'static>> {
        Ok(stream_windows(CheckJob::new(self, &ladders)?, ladders))
    }
}

impl CheckJob {
    fn new(solver: &Solver, ladders: &QueryTable) -> Result<Self> {
        ladders.require_kind(QueryKind::Ladders)?;
        let endpoint_columns =
            ladders.options.find_ladder_endpoints(&ladders.table.list_names(), ladders.endpoints[0])?;
        let verdict_counts = Mutex::new(Verdict::ALL.iter().map(|&verdict| (verdict, 0)).collect());
        Ok(Self { solver: solver.clone(), endpoint_columns, verdict_counts })
    }
}

impl WindowJob for CheckJob {
    fn build_schema(&self, input: &Schema) -> SchemaRef {
        build_result_schema(input, &self.solver, QueryKind::Ladders, [Utf8, Int32, Utf8, Int32, Int32, Int32].map(Some))
    }

    fn process_window(&self, input: &mut QueryTable) -> Result<Option<WindowTasks>> {
        let (tuning, file_name) = (self.solver.dictionary().tuning(), input.table.name.clone());
        let judge_batch = |batch: RecordBatch| {
            let rows =
                LadderColumns::new(&batch, input.endpoints[0], self.endpoint_columns, &input.options, &file_name)?;
            LadderChecker::judge_rows(&self.solver, &rows).map(|(queries, judged)| (queries, judged, batch))
        };
        let window = read_window(&mut input.table, tuning.window_rows / 2, tuning, judge_batch)?;
        let (queries, mut chunks, batches): (Vec<_>, Vec<_>, Vec<_>) = window.into_iter().collect();
        if chunks.is_empty() {
            return Ok(None);
        }
        self.solver.add_shortest_steps(queries, &mut chunks)?;
        let mut counts = self.verdict_counts.lock().expect("nothing panics under this lock");
        chunks
            .iter()
            .flat_map(|chunk| &chunk.judgements)
            .for_each(|judgement| counts[judgement.verdict as usize].1 += 1);
        let filled = batches.into_iter().zip(chunks).filter(|(batch, _)| batch.num_rows() > 0);
        Ok(Some(Box::new(
            filled.map(|(batch, chunk)| Box::new(move || Ok(build_columns(&batch, &chunk))) as BatchTask),
        )))
    }
}

fn build_columns(input: &RecordBatch, JudgedRows { judgements, error_words }: &JudgedRows) -> Vec<Column> {
    let build_int32 = |get_value: fn(&Judgement) -> Option<u32>| Column::from_int32(judgements.iter().map(get_value));
    let error_words =
        judgements.iter().zip(error_words.iter()).map(|(judgement, word)| judgement.error_index.map(|_| word));
    let added = [
        Column::from_keywords(judgements.iter().map(|judgement| judgement.verdict), |verdict| verdict as u32),
        build_int32(|judgement| judgement.error_index),
        Column::from_array(StringArray::from_iter(error_words)),
        build_int32(|judgement| judgement.path_steps),
        build_int32(|judgement| judgement.shortest_steps),
        build_int32(Judgement::extra_steps),
    ];
    input.columns().iter().cloned().map(Column::Arrow).chain(added).collect()
}

/// The ladders of one batch.
struct LadderColumns<'a> {
    /// The paths as text or, with `lists`, their words.
    strings: StringArray,
    lists: Option<(OffsetBuffer<i32>, Option<NullBuffer>)>,
    endpoints: [Option<StringArray>; 2],
    options: &'a ReadOptions,
}

impl<'a> LadderColumns<'a> {
    fn new(
        batch: &RecordBatch,
        path_column: usize,
        endpoint_columns: [Option<usize>; 2],
        options: &'a ReadOptions,
        file_name: &str,
    ) -> Result<Self> {
        let paths = batch.column(path_column);
        let [starts, targets] = endpoint_columns
            .map(|column| column.map(|column| cast_to_strings(batch.column(column), file_name)).transpose());
        let endpoints = [starts?, targets?];
        if !paths.data_type().is_list() {
            return Ok(Self { strings: cast_to_strings(paths, file_name)?, lists: None, endpoints, options });
        }
        // A slice of a list array keeps all of its items, which must not be converted for every chunk.
        let paths = arrow_select::concat::concat(&[paths, &paths.slice(0, 0)])
            .and_then(|paths| convert_array(&paths, &get_path_type()));
        let paths = paths.map_err(|error| Error::input(file_name, None, error))?;
        let paths = paths.as_list::<i32>();
        let lists = Some((paths.offsets().clone(), paths.nulls().cloned()));
        Ok(Self { strings: paths.values().as_string().clone(), lists, endpoints, options })
    }
}

impl SubmissionRows for LadderColumns<'_> {
    fn len(&self) -> usize {
        self.lists.as_ref().map_or(self.strings.len(), |(offsets, _)| offsets.len() - 1)
    }

    #[inline]
    fn get_endpoints(&self, row: usize) -> [Option<&str>; 2] {
        let fixed = [&self.options.start, &self.options.target];
        [0, 1].map(|side| fixed[side].as_deref().or(self.endpoints[side].as_ref().map(|column| get_cell(column, row))))
    }

    #[inline]
    fn read_path<'a>(&'a self, row: usize, words: &mut Vec<&'a str>) -> Option<[&'a str; 2]> {
        let Some((offsets, nulls)) = &self.lists else {
            let text = get_cell(&self.strings, row);
            return Some([if self.options.raw_text { text } else { strip_formula_guard(text) }, text]);
        };
        if nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)) {
            words.extend((offsets[row]..offsets[row + 1]).map(|item| get_cell(&self.strings, item as usize)));
        }
        None
    }
}

//! The solver.

use std::num::NonZeroU64;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3_arrow::PyRecordBatchReader;
use word_ladder::{AnalyzeOptions, LadderGraph, QueryKind, QueryTable, Rules, SolveOptions};

use crate::analysis::Analysis;
use crate::arguments::{check_optional_integer, check_range, parse_keyword, parse_metrics};
use crate::columns::ColumnOptions;
use crate::errors::convert_error;
use crate::pairs::PairArguments;
use crate::runtime::Runtime;
use crate::tables::{Stream, Table};
use crate::words::Words;

#[pyclass(frozen, module = "word_ladder._engine")]
pub struct Solver {
    solver: word_ladder::Solver,
    runtime: Runtime,
}

#[pymethods]
impl Solver {
    #[new]
    #[pyo3(signature = (
        words, *, moves="substitute", require="target", prefer="none", paths="one", max_paths=None, extra_steps=None,
        max_steps=None, count=false, classic=false, threads=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        words: &Words,
        moves: &str,
        require: &str,
        prefer: &str,
        paths: &str,
        max_paths: Option<i64>,
        extra_steps: Option<i64>,
        max_steps: Option<i64>,
        count: bool,
        classic: bool,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let (moves, require, prefer) =
            (parse_keyword("moves", moves)?, parse_keyword("require", require)?, parse_keyword("prefer", prefer)?);
        let options = SolveOptions {
            rules: Rules { moves, require, prefer, ..Rules::default() },
            paths: parse_keyword("paths", paths)?,
            max_paths: check_optional_integer("max_paths", 1, max_paths)?.and_then(NonZeroU64::new),
            extra_steps: check_optional_integer("extra_steps", 0, extra_steps)?,
            max_steps: check_optional_integer("max_steps", 0, max_steps)?,
            count,
            classic,
            ..SolveOptions::default()
        };
        let runtime = Runtime::new(threads, words.0.memory_limit())?;
        let solver = word_ladder::Solver::new(&words.0, options).map_err(convert_error)?;
        Ok(Self { solver: solver.watched_by(&runtime.progress), runtime })
    }

    fn find(&self, py: Python, start: &str, target: &str) -> PyResult<Option<Vec<String>>> {
        let to_owned = |ladder: Vec<&str>| ladder.into_iter().map(String::from).collect();
        // One search takes less time than waking a thread of the pool.
        match py.detach(|| self.solver.find_on_current_thread(start, target)) {
            Some(ladder) => Ok(ladder.map(to_owned)),
            None => self.runtime.run(py, || Ok(self.solver.solve(&[(start, target)])?.get(0).ladder().map(to_owned))),
        }
    }

    fn draw(&self, py: Python, start: &str, target: &str, is_dot: bool) -> PyResult<Option<String>> {
        let render = if is_dot { LadderGraph::to_dot } else { LadderGraph::to_svg };
        self.runtime.run(py, || Ok(self.solver.solve(&[(start, target)])?.get(0).graph()?.as_ref().map(render)))
    }

    /// Adds the result columns of the kind in `columns`. `row_count` is present for a table in memory.
    fn add_results(
        &self,
        py: Python,
        batches: PyRecordBatchReader,
        row_count: Option<u64>,
        columns: ColumnOptions,
        metrics: Vec<String>,
    ) -> PyResult<Stream> {
        let (batches, options, metrics) =
            (batches.into_reader()?, columns.into_read_options()?, parse_metrics(&metrics)?);
        let results = self.runtime.run(py, || {
            let queries =
                QueryTable::from_counted_batches(batches, row_count, &options, Some(self.solver.dictionary()))?;
            match options.kind {
                QueryKind::Words => self.solver.stream_neighbours(queries, &metrics),
                QueryKind::Ladders => self.solver.check_table(queries),
                _ => Ok(self.solver.solve_table(queries)),
            }
        })?;
        Ok(Stream::new(results, Runtime { reads_foreign_stream: row_count.is_none(), ..self.runtime.clone() }))
    }

    fn reach(&self, py: Python, start: &str) -> PyResult<Table> {
        self.runtime.run(py, || Table::collect(self.solver.reach(start, self.solver.options().max_steps)?))
    }

    fn reach_many(&self, py: Python, starts: Vec<PyBackedStr>) -> PyResult<Table> {
        self.runtime.run(py, || Table::collect(self.solver.reach_many(&starts, self.solver.options().max_steps)?))
    }

    fn pairs(&self, py: Python, arguments: PairArguments) -> PyResult<Table> {
        arguments.generate(py, &self.solver, &self.runtime)
    }

    fn analyze(&self, py: Python, letters: (i64, i64), metrics: Vec<String>) -> PyResult<Analysis> {
        let (rules, letters, metrics) =
            (self.solver.options().rules, check_range("letters", letters)?, parse_metrics(&metrics)?);
        let options = AnalyzeOptions { rules, letters, metrics, ..AnalyzeOptions::default() };
        let analysis =
            self.runtime.run(py, || self.solver.dictionary().analyze_with(&options, &self.runtime.progress))?;
        Ok(Analysis { analysis, runtime: self.runtime.clone() })
    }
}

//! The table of the words that are reachable from some starts.

use std::ops::Range;
use std::sync::Arc;

use arrow_schema::DataType::{Int32, Utf8};
use rayon::prelude::*;

use super::window::{WindowTasks, flatten_windows};
use crate::engine::analysis::reach::DistanceMap;
use crate::engine::csr::Csr;
use crate::engine::error::Result;
use crate::engine::rules::Move;
use crate::engine::solver::Solver;
use crate::engine::solver::queries::{Queries, Vocabulary};
use crate::io::table::batches::{BatchTask, Batches, split_rows};
use crate::io::table::columns::{Column, build_schema, get_path_type};

struct ReachJob {
    solver: Solver,
    starts: Queries,
    max_steps: u32,
    has_start_column: bool,
}

/// The maps of consecutive starts.
struct ReachWindow {
    job: Arc<ReachJob>,
    first_start: usize,
    maps: Vec<DistanceMap>,
    /// The index of each map's first row in the window.
    first_rows: Vec<usize>,
}

impl Solver {
    /// Every listed word that `start` reaches, nearest first: `word`, `steps` and `path`.
    ///
    /// ```
    /// use word_ladder::{Dictionary, Solver};
    ///
    /// let words = Dictionary::new(&["cat", "cot", "dot", "emu"], &Default::default())?;
    /// let batches = Solver::new(&words, Default::default())?.reach("cat", None)?.collect()?;
    /// assert_eq!(batches[0].num_rows(), 3);
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn reach(&self, start: &str, max_steps: Option<u32>) -> Result<Batches<'static>> {
        self.create_reach_table(&[start], max_steps, false)
    }

    /// Like [`reach`](Self::reach) for each of `starts` in turn, with `start` as the first column.
    pub fn reach_many(&self, starts: &[impl AsRef<str> + Sync], max_steps: Option<u32>) -> Result<Batches<'static>> {
        self.create_reach_table(starts, max_steps, true)
    }

    fn create_reach_table(
        &self,
        starts: &[impl AsRef<str> + Sync],
        max_steps: Option<u32>,
        has_start_column: bool,
    ) -> Result<Batches<'static>> {
        self.progress().set_total(starts.len() as u64);
        let (starts, max_steps) = (self.look_up_starts(starts)?, max_steps.unwrap_or(u32::MAX));
        let job = Arc::new(ReachJob { solver: self.clone(), starts, max_steps, has_start_column });
        let mut next_start = 0;
        let tasks = flatten_windows(move || {
            let window = ReachWindow::compute(job.clone(), next_start)?;
            next_start += window.maps.len();
            Ok((!window.maps.is_empty()).then(|| window.into_tasks()))
        });
        let columns = [("start", Utf8), ("word", Utf8), ("steps", Int32), ("path", get_path_type())];
        Ok(Batches { schema: build_schema(columns.into_iter().skip(usize::from(!has_start_column))), tasks })
    }
}

impl ReachJob {
    fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary { listed: self.solver.dictionary().table(), unlisted: &self.starts.unlisted }
    }

    fn compute_map(&self, index: usize) -> Result<DistanceMap> {
        DistanceMap::compute(&self.solver, self.vocabulary(), self.starts.endpoints[index][0], self.max_steps)
    }

    /// The most rows that the map of a start can have.
    fn bound_row_count(&self, index: usize) -> usize {
        let (vocabulary, start) = (self.vocabulary(), self.starts.endpoints[index][0]);
        match self.solver.options().rules.moves.allow(Move::InsertDelete) {
            true => vocabulary.listed.len(),
            false => vocabulary.listed.ids_with_length(vocabulary.letter_count(start)).len(),
        }
    }
}

impl ReachWindow {
    fn compute(job: Arc<ReachJob>, first_start: usize) -> Result<Self> {
        let (start_count, window_rows) = (job.starts.endpoints.len(), job.solver.dictionary().tuning().window_rows);
        let (mut maps, mut first_rows, mut row_count) = (Vec::new(), Vec::new(), 0);
        while row_count < window_rows / 2 && first_start + maps.len() < start_count {
            let first = first_start + maps.len();
            let bounds = (first..start_count).map(|index| job.bound_row_count(index));
            let round_size = split_rows(bounds, window_rows).next().map_or(1, |round| round.len());
            // The first map builds its graph, which parallel searches would each build.
            let first_map = job.compute_map(first)?;
            let others: Vec<_> = (first + 1..first + round_size)
                .into_par_iter()
                .map(|index| job.compute_map(index))
                .collect::<Result<_>>()?;
            for map in [first_map].into_iter().chain(others) {
                first_rows.push(row_count);
                row_count += map.rows.len();
                maps.push(map);
            }
            job.solver.progress().advance(round_size)?;
        }
        Ok(Self { job, first_start, maps, first_rows })
    }

    fn into_tasks(self) -> WindowTasks {
        let words = self.job.solver.dictionary().table();
        let rows = self.maps.iter().flat_map(|map| &map.rows);
        let row_sizes =
            rows.map(|row| (row.steps as usize + 2) * words.estimate_word_bytes(words.letter_count(row.id)));
        let ranges = Vec::from_iter(split_rows(row_sizes, words.tuning.batch_bytes));
        let window = Arc::new(self);
        Box::new(ranges.into_iter().map(move |rows| {
            let window = window.clone();
            Box::new(move || Ok(window.build_columns(rows))) as BatchTask
        }))
    }

    fn build_columns(&self, rows: Range<usize>) -> Vec<Column> {
        let (vocabulary, mut paths) = (self.job.vocabulary(), Csr::default());
        let first_map = self.first_rows.partition_point(|&first_row| first_row <= rows.start) - 1;
        for (index, &first_row) in
            self.first_rows.iter().enumerate().skip(first_map).take_while(|(_, first_row)| **first_row < rows.end)
        {
            let (map, [start, _]) =
                (&self.maps[index], self.job.starts.label_endpoints(vocabulary.listed, self.first_start + index));
            for row in rows.start.saturating_sub(first_row)..map.rows.len().min(rows.end - first_row) {
                map.append_path(row, start, &mut paths.values);
                paths.finish_row();
            }
        }
        let spell = |id| vocabulary.spelling(id);
        let build_words = |get_word: fn(&[u32]) -> u32| {
            Column::from_words(paths.iter().map(get_word).collect(), vocabulary.len(), spell)
        };
        let mut columns = Vec::from_iter(self.job.has_start_column.then(|| build_words(|path| path[0])));
        columns.extend([
            build_words(|path| path[path.len() - 1]),
            Column::from_int32(paths.iter().map(|path| path.len() as u32 - 1)),
        ]);
        columns.push(Column::from_paths(paths, vocabulary.len(), spell));
        columns
    }
}

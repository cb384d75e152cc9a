//! Solves a batch of queries: prepare, plan, search.

mod collector;
mod cost_model;
mod direction;
mod execute;
mod grouping;
pub mod ladder_graph;
mod near_shortest;
pub mod near_shortest_rows;
pub mod options;
mod planner;
mod prepared;
pub mod queries;
pub mod query_graph;
pub mod results;
pub mod rows;
mod search_query;
pub mod solutions;
mod target_distances;
mod tasks;

use std::ops::Range;

use rayon::prelude::*;

use super::csr::Csr;
use super::dictionary::Dictionary;
use super::error::{Error, Hint, Result};
use super::graph::augmented::AugmentedGraph;
use super::graph::select_graph;
use super::memory::par_fill;
use super::progress::Progress;
use super::rules::Prefer;
use super::search::buffers::SearchBuffers;
use super::search::multi_source::SimdConfig;
use super::status::Status;
use super::words::WordId;
use collector::ResultCollector;
use near_shortest::NearShortestPaths;
use options::{Paths, SolveOptions};
use planner::Plan;
use prepared::PreparedQueries;
use queries::Queries;
use results::{PATH_COPY_WIDTH, QueryResults, ResultSlots};
use rows::{ResultRows, RowRange, RowSplitter};
use search_query::{Outcome, SearchQuery};
use solutions::Solutions;
use tasks::Task;

/// A dictionary, and the options to solve queries with.
#[derive(Clone, Debug)]
pub struct Solver {
    dictionary: Dictionary,
    options: SolveOptions,
    progress: Progress,
    pub(crate) simd: SimdConfig,
}

impl Solver {
    /// Fails if the options are inconsistent, or need ranks that the dictionary lacks.
    pub fn new(dictionary: &Dictionary, options: SolveOptions) -> Result<Self> {
        dictionary.table().require_ranks_for(options.rules.prefer)?;
        if options.max_paths.is_some() && options.paths != Paths::All {
            return Err(
                Error::usage("a limit on ladders applies only when all are listed").with_hint(Hint::SetAllPaths)
            );
        }
        if options.extra_steps.is_some() && options.paths != Paths::All {
            return Err(Error::usage("extra steps apply only when all ladders are listed").with_hint(Hint::SetAllPaths));
        } else if options.extra_steps.is_some() && options.rules.prefer == Prefer::Common {
            return Err(Error::usage("extra steps cannot be combined with a preference for common words"));
        }
        Ok(Self { dictionary: dictionary.clone(), options, progress: Progress::default(), simd: SimdConfig::default() })
    }

    /// Reports the number of solved queries to `progress`, and stops when it is stopped.
    pub fn watched_by(self, progress: &Progress) -> Self {
        Self { progress: progress.clone(), ..self }
    }

    /// The dictionary.
    pub fn dictionary(&self) -> &Dictionary {
        &self.dictionary
    }

    /// The options.
    pub fn options(&self) -> &SolveOptions {
        &self.options
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Solves many queries at once, sharing searches between them.
    ///
    /// ```
    /// use word_ladder::{Dictionary, Solver, Status};
    ///
    /// let words = Dictionary::new(&["hot", "dot", "dog", "lot", "log", "cog"], &Default::default())?;
    /// let solutions = Solver::new(&words, Default::default())?.solve(&[("hit", "cog"), ("hit", "cat")])?;
    ///
    /// assert_eq!(solutions.get(0).ladder().unwrap(), ["hit", "hot", "dot", "dog", "cog"]);
    /// assert_eq!(solutions.get(1).status(), Status::TargetNotInDictionary);
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn solve<S: AsRef<str> + Sync>(&self, pairs: &[(S, S)]) -> Result<Solutions> {
        let get_pair = |row: usize| [pairs[row].0.as_ref(), pairs[row].1.as_ref()];
        let results = self.solve_queries(Queries::look_up(self.dictionary.table(), pairs.len(), get_pair))?;
        Ok(Solutions::new(self.clone(), results))
    }

    pub(crate) fn solve_queries(&self, queries: Queries) -> Result<QueryResults> {
        self.search(self.plan(queries)?)
    }

    /// Builds the graphs and indexes that the queries need, and chooses a search for each group of queries.
    pub(crate) fn plan(&self, queries: Queries) -> Result<Plan> {
        let prepared = PreparedQueries::new(self.dictionary.clone(), queries, self.options.rules, &self.progress)?;
        let plan = Plan::new(prepared, &self.options, &self.progress)?;
        self.progress.advance(plan.outcomes.len() - plan.search_queries.iter().map(Vec::len).sum::<usize>())?;
        Ok(plan)
    }

    /// Runs the plan's tasks in parallel.
    pub(crate) fn search(&self, plan: Plan) -> Result<QueryResults> {
        let Plan { prepared, mut outcomes, search_queries, tasks } = plan;
        let mut counts = par_fill(1, if self.options.needs_counts() { outcomes.len() } else { 0 });
        let mut path_locations = par_fill(0, if self.options.paths == Paths::None { 0 } else { outcomes.len() });
        let mut task_paths = vec![Vec::new(); tasks.len()];
        let slots = ResultSlots::new(&mut outcomes, &mut counts, &mut path_locations);
        let run_task = |(task_index, (task, paths)): (u32, (&Task, &mut Vec<_>))| {
            self.progress.check_stopped()?;
            let mut collector = self.create_collector(&prepared.graphs[task.graph_index], task.query_count());
            execute::run_task(task, &search_queries[task.graph_index], &mut collector, self.simd);
            slots.store(task_index, &collector.records);
            *paths = collector.into_paths();
            self.progress.advance(task.query_count())
        };
        // `par_bridge` starts tasks in order, costliest first. A single task does not need a second thread.
        let mut numbered = (0..).zip(tasks.iter().zip(&mut task_paths));
        if tasks.len() <= 1 { numbered.try_for_each(run_task) } else { numbered.par_bridge().try_for_each(run_task) }?;
        if let Some(max_steps) = self.options.max_steps {
            let too_long =
                outcomes.par_iter_mut().filter(|bits| Outcome(**bits).path_length().saturating_sub(1) > max_steps);
            too_long.for_each(|bits| *bits = Outcome::from_failure(Status::TooManySteps).0);
        }
        let max_word_bytes = prepared.estimate_max_word_bytes() as u64;
        let (options, has_too_many_longer_paths) = (self.options, Vec::new());
        let mut results = QueryResults {
            options,
            prepared,
            outcomes,
            counts,
            path_locations,
            task_paths,
            has_too_many_longer_paths,
            max_word_bytes,
        };
        if options.lists_longer_paths() && options.max_paths.is_none() {
            let exceeds_limit =
                |query| self.progress.check_stopped().map(|()| NearShortestPaths::exceeds_path_limit(&results, query));
            results.has_too_many_longer_paths =
                (0..results.len()).into_par_iter().with_max_len(64).map(exceeds_limit).collect::<Result<_>>()?;
        }
        Ok(results)
    }

    pub(crate) fn collect_rows(&self, results: &QueryResults, rows: &RowRange) -> Result<ResultRows> {
        let path_indexes = (self.options.paths == Paths::All)
            .then(|| rows.path_indexes(results).flat_map(|(_, indexes)| indexes).collect());
        let paths = (self.options.paths != Paths::None).then(|| self.collect_paths(results, rows)).transpose()?;
        Ok(ResultRows { queries: rows.list_queries(results), path_indexes: path_indexes.unwrap_or_default(), paths })
    }

    /// The path of each query, for options that report one.
    pub(crate) fn collect_first_paths(&self, results: &QueryResults) -> Result<Csr> {
        let mut splitter = RowSplitter::new(0..results.len(), self.dictionary.tuning().chunk_size.rows);
        let ranges = Vec::from_iter(std::iter::from_fn(|| splitter.next_range(results)));
        let chunks: Vec<Csr> =
            ranges.par_iter().map(|rows| self.collect_paths(results, rows)).collect::<Result<_>>()?;
        Ok(chunks.iter().flat_map(Csr::iter).collect())
    }

    /// Returns the path of each row in `rows`, or an empty one if it has none.
    ///
    /// `search` stores a bounded number of path words per query. The paths that exceeded that bound are
    /// searched again here, so memory does not depend on the number or the length of the paths.
    pub(crate) fn collect_paths(&self, results: &QueryResults, rows: &RowRange) -> Result<Csr> {
        self.progress.check_stopped()?;
        let mut paths = Csr::with_capacity(rows.row_count(), rows.word_count() + PATH_COPY_WIDTH);
        for (query, path_indexes) in rows.path_indexes(results) {
            results.prefetch_paths_after(query);
            self.append_paths(results, query, path_indexes, &mut paths);
        }
        Ok(paths)
    }

    #[inline]
    fn append_paths(&self, results: &QueryResults, query: usize, path_indexes: Range<u64>, paths: &mut Csr) {
        let path_count = (path_indexes.end - path_indexes.start) as usize;
        match results.get_stored_paths(query, path_indexes.start) {
            Some(stored) => results.append_with_endpoints(query, stored, path_count, paths),
            None => results.append_with_endpoints(
                query,
                &self.search_again(results, query, path_indexes),
                path_count,
                paths,
            ),
        }
    }

    #[cold]
    fn search_again(&self, results: &QueryResults, query: usize, path_indexes: Range<u64>) -> Vec<WordId> {
        let (graph_index, search_query) = results.prepared.classify_query(query).expect("it was searched before");
        self.search_one(&results.prepared.graphs[graph_index], search_query, path_indexes)
    }

    fn search_one(&self, graph: &AugmentedGraph, query: SearchQuery, path_indexes: Range<u64>) -> Vec<WordId> {
        let mut collector = self.create_collector(graph, 1).with_path_indexes(path_indexes);
        SearchBuffers::with(|buffers| execute::run_bidirectional(buffers, query, &mut collector));
        collector.into_paths()
    }

    /// Finds the first ladder without using any thread pool. The outer `None` means that this is not
    /// possible, because a word is unlisted or its graph has not been built.
    #[doc(hidden)]
    pub fn find_on_current_thread(&self, start: &str, target: &str) -> Option<Option<Vec<&str>>> {
        let (words, moves) = (self.dictionary.table(), self.options.rules.moves);
        let [start, target] = [start, target].map(|text| words.look_up(text).ok());
        let (start, target) = (start?, target?);
        let ids = [start.id, target.id];
        let [key, target_key] = ids.map(|id| select_graph(words.letter_count(id), moves));
        if key != target_key {
            return Some(None);
        }
        let augmented = AugmentedGraph::from(self.dictionary.get_cached_graph(key, moves)?);
        let [source, destination] = ids.map(|id| augmented.graph.vertex(id));
        let Some(component) = augmented.find_shared_component(source, destination) else { return Some(None) };
        let path = self.search_one(&augmented, SearchQuery { index: 0, component, source, destination }, 0..1);
        let is_too_long = self.options.max_steps.is_some_and(|max_steps| path.len() - 1 > max_steps as usize);
        let mut ladder = Vec::from_iter(path.iter().map(|&id| words.spelling(id)));
        ladder[path.len() - 1] = words.spell_match(target);
        ladder[0] = words.spell_match(start);
        Some((!is_too_long).then_some(ladder))
    }

    fn create_collector<'a>(&'a self, graph: &'a AugmentedGraph, query_count: usize) -> ResultCollector<'a> {
        let ranks = self.dictionary.ranks().filter(|_| self.options.rules.prefer == Prefer::Common);
        let path_capacity = query_count * self.dictionary.tuning().stored_words_per_query;
        ResultCollector::new(graph, &self.options, ranks, query_count, path_capacity)
    }
}

//! Plans a batch: groups its queries by component and source, and builds the indexes that pay off.
//!
//! A plan affects only the running time, never a result.

use std::sync::Arc;

use rayon::prelude::*;

use super::cost_model::CostModel;
use super::direction::DirectionPlanner;
use super::grouping::QueryChunks;
use super::options::{SolveOptions, Strategy};
use super::prepared::PreparedQueries;
use super::search_query::SearchQuery;
use super::tasks::{Task, TaskBuilder, balance_tasks};
use crate::engine::dictionary::Dictionary;
use crate::engine::error::Result;
use crate::engine::index_cache::estimate_core_size;
use crate::engine::memory::par_fill;
use crate::engine::progress::Progress;
use crate::engine::search::distance_index::DistanceIndex;

/// Components that are worth an index exceed the cache, so their searches are slower than the cost model says.
const NANOSECONDS_PER_COST: f32 = 1.4;

pub struct Plan {
    pub prepared: PreparedQueries,
    /// One for each query. Those that need no search are final.
    pub outcomes: Vec<u32>,
    /// For each graph, the queries that need a search.
    pub search_queries: Vec<Vec<SearchQuery>>,
    /// Costliest first.
    pub tasks: Vec<Task>,
}

impl Plan {
    /// Builds the distance indexes that pay off within this batch and the rest of the job, which `progress` gives.
    pub fn new(prepared: PreparedQueries, options: &SolveOptions, progress: &Progress) -> Result<Self> {
        let mut outcomes = par_fill(0, prepared.queries.endpoints.len());
        let classified = prepared.classify_queries(&mut outcomes);
        let later_query_count = progress.total().unwrap_or(0).saturating_sub(progress.done() + outcomes.len() as u64);
        let later_batch_count = later_query_count as f32 / outcomes.len().max(1) as f32;
        let dictionary = &prepared.dictionary;
        let plan_graph = |(graph_index, graph): (usize, _)| {
            let chunks = Vec::from_iter(classified.iter().map(|by_graph| &by_graph[graph_index][..]));
            let all_queries = QueryChunks { graph, chunks: &chunks, tuning: dictionary.tuning() };
            let directions = DirectionPlanner::new(all_queries, options.strategy);
            GraphPlanner { graph_index, all_queries, directions, dictionary, options, later_batch_count, progress }
                .plan()
        };
        let (search_queries, tasks): (Vec<_>, Vec<_>) =
            prepared.graphs.par_iter().with_max_len(1).enumerate().map(plan_graph).collect::<Result<_>>()?;
        let tasks = balance_tasks(tasks.into_iter().flatten().collect(), rayon::current_num_threads());
        Ok(Self { prepared, outcomes, search_queries, tasks })
    }
}

struct GraphPlanner<'a> {
    graph_index: usize,
    all_queries: QueryChunks<'a>,
    directions: DirectionPlanner<'a>,
    dictionary: &'a Dictionary,
    options: &'a SolveOptions,
    /// The expected number of similar batches after this one.
    later_batch_count: f32,
    progress: &'a Progress,
}

impl<'a> GraphPlanner<'a> {
    /// Returns the graph's queries in the order to which the tasks refer, and the tasks.
    fn plan(mut self) -> Result<(Vec<SearchQuery>, Vec<Task>)> {
        let mut sorted = self.all_queries.sort_by_source();
        let mut builder = self.create_task_builder();
        let mut offset = 0;
        while let Some(&SearchQuery { component, .. }) = sorted.get(offset) {
            let query_count = sorted[offset..].partition_point(|query| query.component == component);
            let queries = &mut sorted[offset..offset + query_count];
            let slot =
                self.dictionary.get_index_slot(&self.all_queries.graph.graph, self.options.rules.moves, component);
            let has_index = slot.is_some_and(|slot| slot.get().is_some());
            let costs =
                CostModel::new(self.all_queries.graph, queries, self.options, has_index, self.all_queries.tuning);
            builder.index = self.load_index(queries, &costs)?;
            let costs = builder.index.as_ref().map_or(costs, |index| costs.with_index(index.core_size()));
            self.add_component(&mut builder, queries, offset, &costs);
            offset += query_count;
        }
        Ok((sorted, builder.finish()))
    }

    fn create_task_builder(&self) -> TaskBuilder<'a> {
        TaskBuilder::new(
            self.graph_index,
            &self.all_queries.graph.graph,
            self.options.strategy,
            self.all_queries.tuning,
        )
    }

    fn add_component(
        &mut self,
        builder: &mut TaskBuilder,
        queries: &mut [SearchQuery],
        offset: usize,
        costs: &CostModel,
    ) {
        let forward_count = self.directions.reverse_queries(queries, costs);
        builder.add_queries(&queries[..forward_count], offset, false, costs);
        builder.add_queries(&queries[forward_count..], offset + forward_count, true, costs);
    }

    /// Returns the index of the queries' component, if it has one or one would pay off.
    fn load_index(&mut self, queries: &[SearchQuery], costs: &CostModel) -> Result<Option<Arc<DistanceIndex>>> {
        let (graph, component) = (&*self.all_queries.graph.graph, queries[0].component);
        let Some(slot) = self.dictionary.get_index_slot(graph, self.options.rules.moves, component) else {
            return Ok(None);
        };
        match self.options.strategy {
            Strategy::Auto => {}
            Strategy::Index => return slot.load(0.0, f32::INFINITY, self.progress),
            _ => return Ok(None),
        }
        if !slot.may_build() {
            return Ok(slot.get());
        }
        let mut trial = self.create_task_builder();
        self.add_component(&mut trial, &mut queries.to_vec(), 0, costs);
        let cost_without_index: f32 = trial.finish().iter().map(|task| task.cost).sum();

        let range = graph.component_range(component);
        let core_size = estimate_core_size(range.vertices.len(), graph.traversal_size(&range), slot.tuning);
        let source_count = queries.chunk_by(SearchQuery::has_same_source).count();
        let cost_with_index = costs.with_index(core_size).estimate_with_index(source_count, queries.len());
        let savings =
            (cost_without_index - cost_with_index).max(0.0) * NANOSECONDS_PER_COST * slot.tuning.index_savings_factor;
        slot.load(savings, savings * self.later_batch_count, self.progress)
    }
}

//! Assigns a search to each group of queries, and packs the groups into tasks.

use std::ops::Range;
use std::sync::Arc;

use super::cost_model::{CostModel, Search};
use super::grouping::measure_groups;
use super::options::Strategy;
use super::search_query::SearchQuery;
use crate::engine::graph::Graph;
use crate::engine::search::distance_index::DistanceIndex;
use crate::engine::tuning::Tuning;

/// Cheap searches are batched into tasks of about this many nanoseconds.
const MIN_TASK_COST: f32 = 500_000.0;
/// An index task starts with cold caches, so it is longer.
const INDEX_TASK_COST: f32 = 4_000_000.0;
/// The relative cost of a multi-source BFS with half the lanes and half the queries.
const HALF_PASS_COST: f32 = 0.65;
/// A multi-source BFS with fewer lanes than this is no cheaper.
const MIN_LANE_COUNT: usize = 64;

/// The unit of work for one thread.
pub struct Task {
    pub graph_index: usize,
    pub search: Search,
    /// Whether the sources of the queries are their targets.
    pub is_reversed: bool,
    /// Ranges of the graph's search queries, each with one source and one component.
    pub groups: Vec<Range<usize>>,
    /// Present if `search` is [`Search::Index`].
    pub index: Option<Arc<DistanceIndex>>,
    pub cost: f32,
}

impl Task {
    pub fn query_count(&self) -> usize {
        self.groups.iter().map(Range::len).sum()
    }
}

pub struct TaskBuilder<'a> {
    graph_index: usize,
    graph: &'a Graph,
    /// The index of the current component.
    pub index: Option<Arc<DistanceIndex>>,
    strategy: Strategy,
    tuning: &'a Tuning,
    tasks: Vec<Task>,
    /// The tasks that can take more groups: at most one for each search and direction.
    open_tasks: Vec<Task>,
}

impl<'a> TaskBuilder<'a> {
    pub fn new(graph_index: usize, graph: &'a Graph, strategy: Strategy, tuning: &'a Tuning) -> Self {
        Self { graph_index, graph, index: None, strategy, tuning, tasks: Vec::new(), open_tasks: Vec::new() }
    }

    /// Creates the tasks for queries of one component and direction, which start at `first_offset`.
    pub fn add_queries(&mut self, queries: &[SearchQuery], first_offset: usize, is_reversed: bool, costs: &CostModel) {
        let mut offset = first_offset;
        let max_group_size = costs.max_queries_per_task();
        let (mut batched, mut unbatched) = (Vec::new(), Vec::new());
        for source_query_count in measure_groups(queries, self.tuning) {
            // A source with very many queries is searched more than once, so that threads can share them.
            let source_end = offset + source_query_count;
            while offset < source_end {
                let group = offset..source_end.min(offset + max_group_size);
                offset = group.end;
                let uses_lane = match self.strategy {
                    Strategy::Auto => costs.is_lane_cheapest(group.len(), is_reversed),
                    strategy => matches!(strategy, Strategy::StartLanes | Strategy::TargetLanes),
                };
                if uses_lane { &mut batched } else { &mut unbatched }.push(group);
            }
        }
        while !batched.is_empty() {
            let groups = split_off_pass(&mut batched, costs);
            let cost = costs.estimate_pass(groups.len(), groups.iter().map(Range::len).sum(), is_reversed);
            let unbatched_cost = groups.iter().map(|group| costs.choose_unbatched_search(group.len(), is_reversed).1);
            if self.strategy != Strategy::Auto || cost < unbatched_cost.sum() {
                self.tasks.push(Task {
                    graph_index: self.graph_index,
                    search: Search::MultiSource,
                    is_reversed,
                    groups,
                    index: None,
                    cost,
                });
            } else {
                unbatched.extend(groups);
            }
        }
        let mut indexed = Vec::new();
        for group in unbatched {
            let (cheapest, cost) = costs.choose_unbatched_search(group.len(), is_reversed);
            let search = match self.strategy {
                Strategy::Index if self.index.is_some() => Search::Index,
                Strategy::Auto | Strategy::Index => cheapest,
                Strategy::Pair => Search::Bidirectional,
                _ => Search::SingleSource,
            };
            if search == Search::Index {
                indexed.push((queries[group.start - first_offset].source, group));
            } else {
                self.add_to_open_task(search, is_reversed, group, cost);
            }
        }
        self.add_index_tasks(indexed, is_reversed, costs);
    }

    /// `groups` have their sources. They are reordered so that consecutive groups read the same matrix rows.
    fn add_index_tasks(&mut self, mut groups: Vec<(u32, Range<usize>)>, is_reversed: bool, costs: &CostModel) {
        let Some(index) = self.index.as_ref().filter(|_| !groups.is_empty()) else { return };
        for (source, _) in groups.iter_mut().filter(|(source, _)| (*source as usize) < self.graph.vertex_count()) {
            *source = index.locality_key(*source);
        }
        groups.sort_unstable_by_key(|&(key, _)| key);
        let mut groups = groups.into_iter().peekable();
        while groups.peek().is_some() {
            let mut task = Task {
                graph_index: self.graph_index,
                search: Search::Index,
                is_reversed,
                groups: Vec::new(),
                index: Some(index.clone()),
                cost: 0.0,
            };
            while let Some((_, group)) = groups.next_if(|_| task.cost < INDEX_TASK_COST) {
                task.cost += costs.estimate_with_index(1, group.len());
                task.groups.push(group);
            }
            self.tasks.push(task);
        }
    }

    pub fn finish(mut self) -> Vec<Task> {
        self.tasks.append(&mut self.open_tasks);
        self.tasks
    }

    fn add_to_open_task(&mut self, search: Search, is_reversed: bool, group: Range<usize>, cost: f32) {
        let index = self.open_tasks.iter().position(|task| (task.search, task.is_reversed) == (search, is_reversed));
        let index = index.unwrap_or_else(|| {
            self.open_tasks.push(Task {
                graph_index: self.graph_index,
                search,
                is_reversed,
                groups: Vec::new(),
                index: None,
                cost: 0.0,
            });
            self.open_tasks.len() - 1
        });
        let task = &mut self.open_tasks[index];
        task.groups.push(group);
        task.cost += cost;
        if task.cost >= MIN_TASK_COST {
            self.tasks.push(self.open_tasks.swap_remove(index));
        }
    }
}

/// Removes the groups for one multi-source BFS. Passes get equal lane counts, so none is nearly empty.
fn split_off_pass(groups: &mut Vec<Range<usize>>, costs: &CostModel) -> Vec<Range<usize>> {
    let pass_count = groups.len().div_ceil(costs.max_lane_count);
    let (mut lane_count, mut remaining_queries) = (0, costs.max_queries_per_task());
    for group in groups.iter().rev().take(groups.len().div_ceil(pass_count)) {
        let Some(remaining) = remaining_queries.checked_sub(group.len()) else { break };
        (lane_count, remaining_queries) = (lane_count + 1, remaining);
    }
    groups.split_off(groups.len() - lane_count)
}

/// Sorts the tasks, costliest first. A multi-source BFS that would outlast the other threads' work is
/// halved, although that adds to the total.
pub fn balance_tasks(mut tasks: Vec<Task>, thread_count: usize) -> Vec<Task> {
    let cost_per_thread = tasks.iter().map(|task| task.cost).sum::<f32>() / thread_count as f32;
    let mut index = 0;
    while let Some(task) = tasks.get_mut(index) {
        let is_splittable = task.search == Search::MultiSource && task.groups.len() > MIN_LANE_COUNT;
        if is_splittable && HALF_PASS_COST * task.cost > cost_per_thread {
            task.cost *= HALF_PASS_COST;
            let second_half = Task { groups: task.groups.split_off(task.groups.len() / 2), index: None, ..*task };
            tasks.push(second_half);
        } else {
            index += 1;
        }
    }
    tasks.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    tasks
}

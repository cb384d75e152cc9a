//! Estimates the cost of each search in one component, in approximate nanoseconds.
//!
//! The cost of a full BFS follows from the component's size. That of a bidirectional BFS depends on
//! the component's shape and on the queries, so a sample of them is run.

use super::options::{Paths, SolveOptions};
use super::search_query::SearchQuery;
use crate::engine::graph::augmented::AugmentedGraph;
use crate::engine::rules::Prefer;
use crate::engine::search::bidirectional::find_distance;
use crate::engine::search::buffers::SearchBuffers;
use crate::engine::search::multi_source::MultiSourceBfs;
use crate::engine::tuning::Tuning;

/// The cost per edge of a bidirectional BFS, a plain BFS and a BFS tree.
const BIDIRECTIONAL_EDGE_COST: f32 = 0.85;
const BFS_EDGE_COST: f32 = 1.3;
const TREE_EDGE_COST: f32 = 2.4;
/// The cost per edge and level of a multi-source BFS: a fixed part, and a part per lane.
const PASS_EDGE_COST: f32 = 1.2;
const LANE_EDGE_COST: f32 = 0.003;
/// From this component size, cache misses double the cost of a lane.
const UNCACHED_VERTEX_COUNT: f32 = 100_000.0;
/// The cost per path edge of polling a probe, backtracking, and extending a search to its target.
const PROBE_STEP_COST: f32 = 1.5;
const BACKTRACK_STEP_COST: f32 = 8.0;
const EXTEND_STEP_COST: f32 = 60.0;
/// The costs of a distance index: per source and core vertex, per lookup, and per path edge.
const CORE_VERTEX_COST: f32 = 0.2;
const LOOKUP_COST: f32 = 50.0;
const LOOKUP_STEP_COST: f32 = 50.0;
/// A distance alone needs no merged matrix rows.
const PAIR_LOOKUP_COST: f32 = 150.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// One bidirectional BFS for each query.
    Bidirectional,
    /// One BFS from each source.
    SingleSource,
    /// One BFS from all sources at once. They are in one component.
    MultiSource,
    /// Lookups in the component's distance index.
    Index,
}

/// The cost of a search that is shared by the queries of one source.
#[derive(Clone, Copy)]
struct SharedCost {
    fixed: f32,
    per_query: f32,
}

impl SharedCost {
    fn total(self, query_count: usize) -> f32 {
        self.fixed + self.per_query * query_count as f32
    }
}

#[derive(Clone, Copy)]
pub struct CostModel {
    /// Present if the component has a distance index.
    core_size: Option<usize>,
    pub max_lane_count: usize,
    /// See [`Graph::traversal_size`](crate::engine::graph::Graph::traversal_size).
    traversal_size: f32,
    lane_edge_cost: f32,
    /// The estimated number of edges in a path.
    path_length: f32,
    /// The cost of one query by bidirectional BFS.
    bidirectional_cost: f32,
    /// Whether a query needs more than its distance, and more than its first path.
    needs_paths: bool,
    needs_path_dag: bool,
}

impl CostModel {
    /// `queries` are all in one component. With `has_index`, a small batch is cheap, so it gets a smaller sample or none.
    pub fn new(
        augmented: &AugmentedGraph,
        queries: &[SearchQuery],
        options: &SolveOptions,
        has_index: bool,
        tuning: &Tuning,
    ) -> Self {
        let range = augmented.graph.component_range(queries[0].component);
        let traversal_size = augmented.graph.traversal_size(&range) as f32;
        let sample_size = if has_index { queries.len() / 32_768 } else { (queries.len() / 32).max(1) };
        let (edge_count, distance) = if queries.len() >= 8 && sample_size > 0 && traversal_size > 256.0 {
            sample_bidirectional(augmented, queries, sample_size)
        } else {
            (traversal_size / 8.0, 8.0)
        };
        let needs_path_dag =
            options.needs_counts() || (options.rules.prefer == Prefer::Common && options.paths != Paths::None);
        let needs_paths = needs_path_dag || options.paths != Paths::None;
        let extension_cost = if needs_paths { distance * EXTEND_STEP_COST / 2.0 } else { 0.0 };
        Self {
            core_size: None,
            max_lane_count: MultiSourceBfs::max_lane_count(&range, tuning),
            traversal_size,
            lane_edge_cost: LANE_EDGE_COST * (1.0 + (range.vertices.len() as f32 / UNCACHED_VERTEX_COUNT).min(1.0)),
            path_length: distance + 2.0,
            bidirectional_cost: 100.0 + edge_count * BIDIRECTIONAL_EDGE_COST + extension_cost,
            needs_paths,
            needs_path_dag,
        }
    }

    /// The costs if the component has a distance index with a core of this size.
    pub fn with_index(self, core_size: usize) -> Self {
        Self { core_size: Some(core_size), ..self }
    }

    fn extension_cost(&self, is_needed: bool) -> f32 {
        if is_needed { self.path_length * EXTEND_STEP_COST } else { 0.0 }
    }

    fn backtrack_cost(&self) -> f32 {
        if self.needs_paths { self.path_length * BACKTRACK_STEP_COST } else { PROBE_STEP_COST }
    }

    fn single_source_cost(&self, is_reversed: bool) -> SharedCost {
        let (edge_cost, per_query) = match (self.needs_paths && !self.needs_path_dag, is_reversed) {
            (true, true) => (TREE_EDGE_COST, 0.0),
            // Without the parent offsets of a multi-source BFS, backtracking costs twice as much.
            (true, false) => (BFS_EDGE_COST, self.backtrack_cost()),
            (false, _) => (BFS_EDGE_COST, self.extension_cost(is_reversed && self.needs_path_dag)),
        };
        SharedCost { fixed: self.traversal_size * edge_cost, per_query }
    }

    /// Infinite without an index.
    fn index_cost(&self, is_reversed: bool) -> SharedCost {
        let step_count =
            f32::from(self.needs_paths) + f32::from(self.needs_path_dag) + f32::from(is_reversed && self.needs_paths);
        let max_source_cost = if self.needs_paths { f32::INFINITY } else { PAIR_LOOKUP_COST };
        let get_source_cost =
            |core_size| 2.0 * LOOKUP_COST + (core_size as f32 * CORE_VERTEX_COST).min(max_source_cost);
        SharedCost {
            fixed: self.core_size.map_or(f32::INFINITY, get_source_cost),
            per_query: LOOKUP_COST
                + step_count * self.path_length * LOOKUP_STEP_COST
                + self.extension_cost(is_reversed && self.needs_paths),
        }
    }

    /// The cost of `query_count` queries from `source_count` starts with the index.
    pub fn estimate_with_index(&self, source_count: usize, query_count: usize) -> f32 {
        let SharedCost { fixed, per_query } = self.index_cost(false);
        fixed * source_count as f32 + (per_query + self.backtrack_cost()) * query_count as f32
    }

    /// The cost of one lane in a pass with all lanes in use.
    fn lane_cost(&self, is_reversed: bool) -> SharedCost {
        SharedCost {
            fixed: self.estimate_pass(self.max_lane_count, 0, is_reversed) / self.max_lane_count as f32,
            per_query: self.path_length * PROBE_STEP_COST + self.extension_cost(is_reversed && self.needs_paths),
        }
    }

    /// The cost of one multi-source BFS, with its queries.
    pub fn estimate_pass(&self, lane_count: usize, query_count: usize, is_reversed: bool) -> f32 {
        let edge_cost = PASS_EDGE_COST + self.lane_edge_cost * lane_count.next_power_of_two() as f32;
        let query_cost = self.backtrack_cost()
            + self.path_length * PROBE_STEP_COST
            + self.extension_cost(is_reversed && self.needs_paths);
        // A vertex is visited once for each distinct distance at which the lanes reach it.
        let visit_count = self.path_length.min(lane_count as f32 + 2.0);
        1000.0 + self.traversal_size * visit_count * edge_cost + query_count as f32 * query_cost
    }

    /// The cheapest search for one source's queries without a multi-source BFS, and its cost.
    pub fn choose_unbatched_search(&self, query_count: usize, is_reversed: bool) -> (Search, f32) {
        let bidirectional = self.bidirectional_cost * query_count as f32;
        let single_source = self.single_source_cost(is_reversed).total(query_count);
        let index = self.index_cost(is_reversed).total(query_count);
        let (search, cost) = match bidirectional.min(single_source) {
            cost if index < cost => (Search::Index, index),
            cost if cost == bidirectional => (Search::Bidirectional, cost),
            cost => (Search::SingleSource, cost),
        };
        (search, cost + self.backtrack_cost() * query_count as f32)
    }

    pub fn is_lane_cheapest(&self, query_count: usize, is_reversed: bool) -> bool {
        let bidirectional = self.bidirectional_cost * query_count as f32;
        let shared_cost = self
            .single_source_cost(is_reversed)
            .total(query_count)
            .min(self.index_cost(is_reversed).total(query_count));
        self.lane_cost(is_reversed).total(query_count) < bidirectional.min(shared_cost)
    }

    /// Enough queries that a task spends most of its time on them, and not on their shared search.
    pub fn max_queries_per_task(&self) -> usize {
        let query_cost = self.backtrack_cost() + self.path_length * PROBE_STEP_COST;
        (4.0 * self.estimate_pass(self.max_lane_count, 0, false) / query_cost).clamp(16_384.0, 4_000_000.0) as usize
    }

    /// The minimum cost per query if `group_size` queries share a start.
    fn forward_query_cost(&self, group_size: usize) -> f32 {
        let shared_cost = self.lane_cost(false).total(group_size).min(self.single_source_cost(false).total(group_size));
        let shared_cost = shared_cost.min(self.index_cost(false).total(group_size));
        self.bidirectional_cost.min(shared_cost / group_size as f32)
    }

    /// How many queries must share each target to reverse all `group_size` queries of one start.
    pub fn min_target_count_for_group(&self, group_size: usize) -> u32 {
        self.compute_min_target_count(0.9, group_size)
    }

    /// The same for one query of the group. It must halve its cost, since the start is still searched.
    pub fn min_target_count_for_query(&self, group_size: usize) -> u32 {
        self.compute_min_target_count(0.5, group_size)
    }

    fn compute_min_target_count(&self, cost_fraction: f32, group_size: usize) -> u32 {
        let budget = cost_fraction * self.forward_query_cost(group_size);
        let break_even = |SharedCost { fixed, per_query }| {
            if per_query < budget { (fixed / (budget - per_query)) as u32 } else { u32::MAX }
        };
        break_even(self.single_source_cost(true)).min(break_even(self.lane_cost(true))).max(2 * group_size as u32 + 4)
    }
}

/// Returns the mean edge count and the mean distance of a few bidirectional searches.
fn sample_bidirectional(augmented: &AugmentedGraph, queries: &[SearchQuery], sample_size: usize) -> (f32, f32) {
    let range = augmented.graph.component_range(queries[0].component);
    let sample_size = sample_size.min(16);
    let (mut edge_count, mut distance) = (0, 0);
    let (mut sources, mut targets) = (Vec::new(), Vec::new());
    SearchBuffers::with(|SearchBuffers { forward, backward, .. }| {
        for index in 0..sample_size {
            let query = &queries[(2 * index + 1) * queries.len() / (2 * sample_size)];
            let sources = augmented.entry_vertices(&query.source, &range, &mut sources);
            let targets = augmented.entry_vertices(&query.destination, &range, &mut targets);
            distance += find_distance(&augmented.graph, forward, backward, sources, targets);
            edge_count += forward.cost() + backward.cost();
        }
    });
    (edge_count as f32 / sample_size as f32, distance as f32 / sample_size as f32)
}

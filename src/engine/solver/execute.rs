//! Runs one task of a plan with the search that the planner assigned to it.

use super::collector::ResultCollector;
use super::cost_model::Search;
use super::search_query::SearchQuery;
use super::target_distances::TargetDistances;
use super::tasks::Task;
use crate::engine::graph::Vertex;
use crate::engine::search::Distances;
use crate::engine::search::bfs::Bfs;
use crate::engine::search::bidirectional::{
    extend_past_meeting, extend_to_targets, find_distance, get_reached_targets,
};
use crate::engine::search::buffers::SearchBuffers;
use crate::engine::search::distance_index::DistanceIndex;
use crate::engine::search::distance_index::lookup::IndexLookup;
use crate::engine::search::multi_source::{MultiSourceBfs, SimdConfig};
use crate::engine::search::path::SearchResult;
use crate::engine::search::path_count::PathCounter;

/// Merging the matrix rows of a core of this size costs as much as looking up one pair without them.
const CORE_VERTICES_PER_PAIR: usize = 1_000;
/// In groups of queries.
const PREFETCH_DISTANCE: usize = 4;

/// `queries` are all search queries of the task's graph.
pub fn run_task(task: &Task, queries: &[SearchQuery], collector: &mut ResultCollector, simd: SimdConfig) {
    let groups = Vec::from_iter(task.groups.iter().map(|group| &queries[group.clone()]));
    SearchBuffers::with(|buffers| match task.search {
        Search::Bidirectional => {
            for &query in groups.iter().copied().flatten() {
                run_bidirectional(buffers, if task.is_reversed { query.reversed() } else { query }, collector);
            }
        }
        Search::SingleSource if task.is_reversed && collector.needs_only_first_path() => {
            groups.iter().for_each(|group| run_bfs_tree(buffers, group, collector));
        }
        Search::SingleSource => {
            groups.iter().for_each(|group| run_single_source(buffers, group, task.is_reversed, collector))
        }
        Search::MultiSource => run_multi_source(buffers, &groups, task.is_reversed, collector, simd),
        Search::Index => {
            let index = task.index.as_ref().expect("an index task has an index");
            run_index_lookups(buffers, index, &groups, task.is_reversed, collector);
        }
    });
}

/// The source of `query` must be its start.
pub fn run_bidirectional(buffers: &mut SearchBuffers, query: SearchQuery, collector: &mut ResultCollector) {
    let SearchBuffers { forward, backward, counter, .. } = buffers;
    let augmented = collector.augmented;
    let graph = &*augmented.graph;
    let range = graph.component_range(query.component);
    let (mut sources, mut targets) = (Vec::new(), Vec::new());
    let sources = augmented.entry_vertices(&query.source, &range, &mut sources);
    let targets = augmented.entry_vertices(&query.destination, &range, &mut targets);
    let distance = find_distance(graph, forward, backward, sources, targets);
    if collector.needs_only_distances() {
        return collector.add_distance(query, distance);
    }
    extend_past_meeting(graph, forward, backward, targets, distance);
    collect_extended(query, forward, sources, targets, distance, counter, collector);
}

/// Collects a query whose forward search has been extended to its targets.
#[inline]
fn collect_extended(
    query: SearchQuery,
    extended: &Bfs,
    sources: &[Vertex],
    targets: &[Vertex],
    distance: u32,
    counter: &mut PathCounter,
    collector: &mut ResultCollector,
) {
    let (graph, reached_targets) = (&*collector.augmented.graph, get_reached_targets(extended, targets));
    counter.clear();
    collector.add_result(
        query,
        &SearchResult { graph, distances: extended, sources, reached_targets, distance },
        counter,
    );
    collector.finish_paths(extended);
}

/// The queries of `group` must be reversed.
fn run_bfs_tree(buffers: &mut SearchBuffers, group: &[SearchQuery], collector: &mut ResultCollector) {
    let augmented = collector.augmented;
    let range = augmented.graph.component_range(group[0].component);
    let (mut entries, mut path) = (Vec::new(), Vec::new());
    buffers.tree.build(&augmented.graph, &range, augmented.entry_vertices(&group[0].source, &range, &mut entries));
    for &query in group {
        buffers.tree.find_path(augmented.entry_vertices(&query.destination, &range, &mut entries), &mut path);
        collector.add_path(query, &path);
    }
}

fn run_single_source(
    buffers: &mut SearchBuffers,
    group: &[SearchQuery],
    is_reversed: bool,
    collector: &mut ResultCollector,
) {
    let SearchBuffers { forward, backward: bfs, counter, .. } = buffers;
    let augmented = collector.augmented;
    let range = augmented.graph.component_range(group[0].component);
    let mut sources = Vec::new();
    let sources = augmented.entry_vertices(&group[0].source, &range, &mut sources);
    bfs.visit_all(&augmented.graph, sources);
    let get_distance = |vertex| bfs.distance(vertex).unwrap_or(u32::MAX);
    SharedSearch { distances: &*bfs, sources, is_reversed, forward, counter }.collect_group(
        group,
        get_distance,
        collector,
    );
}

fn run_index_lookups(
    SearchBuffers { forward, counter, .. }: &mut SearchBuffers,
    index: &DistanceIndex,
    groups: &[&[SearchQuery]],
    is_reversed: bool,
    collector: &mut ResultCollector,
) {
    let augmented = collector.augmented;
    let range = augmented.graph.component_range(groups[0][0].component);
    let (mut lookup, mut sources) = (IndexLookup::new(index, &augmented.graph), Vec::new());
    let max_unmerged_len =
        if collector.needs_only_distances() { index.core_size().div_ceil(CORE_VERTICES_PER_PAIR) } else { 0 };
    for (group_index, group) in groups.iter().enumerate() {
        if let Some([later, ..]) = groups.get(group_index + PREFETCH_DISTANCE) {
            [later.source, later.destination].into_iter().for_each(|vertex| lookup.prefetch_vertex(vertex));
        }
        let is_listed =
            |query: &SearchQuery| !augmented.is_virtual(query.source) && !augmented.is_virtual(query.destination);
        if group.len() <= max_unmerged_len && group.iter().all(is_listed) {
            for &query in *group {
                collector.add_distance(query, lookup.find_pair_distance(query.source, query.destination));
            }
            continue;
        }
        let sources = augmented.entry_vertices(&group[0].source, &range, &mut sources);
        // These cache misses overlap with merging the matrix rows.
        group.iter().take(64).for_each(|query| lookup.prefetch_vertex(query.destination));
        lookup.set_sources(sources);
        SharedSearch { distances: &lookup, sources, is_reversed, forward, counter }.collect_group(
            group,
            |vertex| lookup.distance(vertex),
            collector,
        );
    }
}

fn run_multi_source(
    SearchBuffers { forward, counter, .. }: &mut SearchBuffers,
    groups: &[&[SearchQuery]],
    is_reversed: bool,
    collector: &mut ResultCollector,
    simd: SimdConfig,
) {
    let augmented = collector.augmented;
    let range = augmented.graph.component_range(groups[0][0].component);
    let mut entries = Vec::new();
    let mut bfs = MultiSourceBfs::new(&augmented.graph, range.clone(), groups.len(), simd);
    for (lane, group) in groups.iter().enumerate() {
        bfs.set_sources(lane, augmented.entry_vertices(&group[0].source, &range, &mut entries));
    }
    let targets = TargetDistances::measure(&mut bfs, groups, augmented, &range);
    if collector.needs_only_distances() {
        let queries = groups.iter().copied().flatten();
        return queries.zip(targets.distances).for_each(|(&query, distance)| collector.add_distance(query, distance));
    }

    collector.reserve_paths(&targets.distances);
    let mut index = 0;
    for (first_lane, groups) in (0..).step_by(64).zip(groups.chunks(64)) {
        let mut block = bfs.extract_block(first_lane);
        if collector.needs_only_first_path() && !is_reversed {
            let distances = &targets.distances[index..][..groups.iter().map(|group| group.len()).sum()];
            block.compute_parent_offsets(&augmented.graph, distances.iter().map(|&distance| distance as usize).sum());
        }
        for (lane, group) in groups.iter().enumerate() {
            let distances = &block.lane(lane);
            let sources = augmented.entry_vertices(&group[0].source, &range, &mut entries);
            counter.clear();
            let mut search = SharedSearch { distances, sources, is_reversed, forward, counter };
            for query in *group {
                search.collect(
                    *query,
                    targets.distances[index],
                    targets.nearest_entries(index, query, augmented),
                    collector,
                );
                index += 1;
            }
            collector.finish_paths(distances);
        }
    }
}

/// A finished search from the source that a group of queries shares.
struct SharedSearch<'a, D> {
    distances: &'a D,
    sources: &'a [Vertex],
    is_reversed: bool,
    /// For a reversed query, finds the distances from its start.
    forward: &'a mut Bfs,
    counter: &'a mut PathCounter,
}

impl<D: Distances> SharedSearch<'_, D> {
    /// Collects all queries of the source, given the distance of any vertex from it.
    fn collect_group(
        &mut self,
        group: &[SearchQuery],
        get_distance: impl Fn(Vertex) -> u32,
        collector: &mut ResultCollector,
    ) {
        let augmented = collector.augmented;
        let range = augmented.graph.component_range(group[0].component);
        self.counter.clear();
        let mut entries = Vec::new();
        for &query in group {
            if augmented.is_virtual(query.destination) {
                let distances = augmented
                    .entry_vertices(&query.destination, &range, &mut entries)
                    .iter()
                    .map(|&entry| get_distance(entry));
                let distance = distances.min().expect("the endpoints are in one component");
                entries.retain(|&entry| get_distance(entry) == distance);
                self.collect(query, distance, &entries, collector);
            } else {
                self.collect(query, get_distance(query.destination), &[query.destination], collector);
            }
        }
        collector.finish_paths(self.distances);
    }

    /// `nearest_entries` are the entry vertices of the query's destination at `distance`.
    #[inline]
    fn collect(
        &mut self,
        query: SearchQuery,
        distance: u32,
        nearest_entries: &[Vertex],
        collector: &mut ResultCollector,
    ) {
        let graph = &*collector.augmented.graph;
        let Self { distances, sources, .. } = *self;
        if collector.needs_only_distances() {
            collector.add_distance(query, distance);
        } else if self.is_reversed {
            self.forward.start(graph, nearest_entries);
            extend_to_targets(graph, self.forward, distances, sources, distance);
            collect_extended(query, self.forward, nearest_entries, sources, distance, self.counter, collector);
        } else {
            let result = SearchResult { graph, distances, sources, reached_targets: nearest_entries, distance };
            collector.add_result(query, &result, self.counter);
        }
    }
}

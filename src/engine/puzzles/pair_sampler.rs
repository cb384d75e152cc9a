//! Samples uniformly from all pairs of words that share a component.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use rayon::prelude::*;

use super::eccentricity_bounds::bound_eccentricities;
use super::pair_options::PairOptions;
use crate::engine::analysis::source_batch::SourceBatch;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::Result;
use crate::engine::graph::{Graph, Vertex};
use crate::engine::progress::Progress;
use crate::engine::random::splitmix64;
use crate::engine::search::multi_source::iterate_lanes;
use crate::engine::tuning::Tuning;
use crate::engine::words::WordId;

pub struct PairSampler {
    groups: Vec<EndpointGroup>,
    /// For each group, the number of pairs in the groups before it.
    group_offsets: Vec<u64>,
    pub pair_count: u64,
    /// Pairs that are known to be fewer steps apart than this are skipped.
    pub min_steps: u32,
    seed: u64,
    tuning: Tuning,
}

/// The vertices of one component that may be endpoints, in ascending order.
struct EndpointGroup {
    graph: Arc<Graph>,
    component: u32,
    endpoints: Vec<Vertex>,
    /// An upper bound on each endpoint's eccentricity. Empty unless it has been computed.
    eccentricity_bounds: Vec<u32>,
}

impl EndpointGroup {
    fn may_qualify(&self, endpoint_index: usize, min_steps: u32) -> bool {
        self.eccentricity_bounds.get(endpoint_index).is_none_or(|&bound| bound >= min_steps)
    }
}

impl PairSampler {
    pub fn new(dictionary: &Dictionary, options: &PairOptions, progress: &Progress) -> Result<Self> {
        let accept_length = |letter_count: usize| options.letters.contains(&(letter_count as u32));
        let mut sampler = Self {
            groups: Vec::new(),
            group_offsets: Vec::new(),
            pair_count: 0,
            min_steps: 0,
            seed: options.seed,
            tuning: *dictionary.tuning(),
        };
        for (_, graph) in dictionary.load_graphs_by_length(options.moves, accept_length, progress)? {
            for component in 0..graph.component_count() {
                let vertices = graph.component_range(component).vertices;
                if vertices.len() > *options.steps.start().max(&1) as usize {
                    let is_endpoint =
                        |&vertex: &Vertex| accept_length(dictionary.table().letter_count(graph.word_id(vertex)));
                    let endpoints = Vec::from_iter(vertices.filter(is_endpoint));
                    sampler.group_offsets.push(sampler.pair_count);
                    sampler.pair_count += count_pairs(endpoints.len() as u64);
                    sampler.groups.push(EndpointGroup {
                        graph: graph.clone(),
                        component,
                        endpoints,
                        eccentricity_bounds: Vec::new(),
                    });
                }
            }
        }
        Ok(sampler)
    }

    /// No two endpoints are this many steps apart.
    pub fn get_step_limit(&self) -> u32 {
        self.groups
            .iter()
            .map(|group| group.graph.component_range(group.component).vertices.len() as u32)
            .fold(1, u32::max)
    }

    /// From now on, leaves out the pairs that eccentricity bounds show to be less than `min_steps` apart.
    pub fn skip_close_pairs(&mut self, min_steps: u32) {
        self.min_steps = min_steps;
        self.groups.par_iter_mut().filter(|group| group.eccentricity_bounds.is_empty()).for_each(|group| {
            let bounds = bound_eccentricities(&group.graph, group.component);
            let first_vertex = group.graph.component_range(group.component).vertices.start;
            group.eccentricity_bounds =
                group.endpoints.iter().map(|vertex| bounds[(vertex - first_vertex) as usize]).collect();
        });
    }

    /// The pairs at `positions` in a seeded permutation of all pairs, except those that are skipped.
    pub fn sample_pairs(&self, positions: Range<u64>) -> Vec<[WordId; 2]> {
        let round_keys = std::array::from_fn(|round| splitmix64(round as u64, self.seed));
        let get_pair = |offset| {
            let pair_index = permute_index(positions.start + offset as u64, self.pair_count, round_keys);
            let group_index = self.group_offsets.partition_point(|&offset| offset <= pair_index) - 1;
            let (group, index_in_group) = (&self.groups[group_index], pair_index - self.group_offsets[group_index]);
            // The inverse of `count_pairs`.
            let second = (8 * index_in_group + 1).isqrt().div_ceil(2);
            let indexes = [index_in_group - count_pairs(second), second].map(|index| index as usize);
            let may_qualify = indexes.iter().all(|&index| group.may_qualify(index, self.min_steps));
            may_qualify.then(|| self.orient_pair(indexes.map(|index| group.graph.word_id(group.endpoints[index]))).1)
        };
        (0..(positions.end - positions.start) as usize)
            .into_par_iter()
            .with_min_len(1 << 12)
            .filter_map(get_pair)
            .collect()
    }

    /// Finds all pairs whose distance is in `steps`, by searching from every available endpoint. They are
    /// partitioned at random, and one partition is returned in random order.
    pub fn enumerate_pairs(
        &self,
        steps: &RangeInclusive<u32>,
        partition: u64,
        partition_count: u64,
        is_available: impl Fn(WordId) -> bool + Sync,
        progress: &Progress,
    ) -> Result<Vec<[WordId; 2]>> {
        let search_batch = |(group, batch): (&EndpointGroup, SourceBatch)| {
            progress.check_stopped()?;
            let (mut bfs, mut pairs) = (batch.start_search(), Vec::new());
            let mut has_frontier = true;
            while has_frontier && bfs.depth() < *steps.end() {
                let is_in_range = bfs.depth() + 1 >= *steps.start();
                has_frontier = bfs.expand_level(|vertex, new_lanes| {
                    if !is_in_range || group.endpoints.binary_search(&vertex).is_err() {
                        return;
                    }
                    for source in
                        iterate_lanes(new_lanes).map(|lane| batch.sources[lane]).filter(|&source| source < vertex)
                    {
                        let (random_key, pair) = self.orient_pair([source, vertex].map(|end| group.graph.word_id(end)));
                        if (random_key >> 1) % partition_count == partition {
                            pairs.push((random_key, pair));
                        }
                    }
                });
            }
            Ok(pairs)
        };
        let batches = self.groups.par_iter().flat_map(|group| {
            let indexes = (0..group.endpoints.len()).filter(|&index| {
                group.may_qualify(index, self.min_steps) && is_available(group.graph.word_id(group.endpoints[index]))
            });
            let sources = Vec::from_iter(indexes.map(|index| group.endpoints[index]));
            let batches = SourceBatch::split(&group.graph, group.component, &sources, &self.tuning);
            batches.into_par_iter().with_max_len(1).map(move |batch| (group, batch))
        });
        let mut pairs = batches.map(search_batch).collect::<Result<Vec<_>>>()?.concat();
        pairs.par_sort_unstable();
        Ok(pairs.into_iter().map(|(_, pair)| pair).collect())
    }

    /// Returns a random key for the pair, and the pair in the direction that the key's low bit selects.
    fn orient_pair(&self, [a, b]: [WordId; 2]) -> (u64, [WordId; 2]) {
        let random_key = splitmix64(u64::from(a) << 32 | u64::from(b), splitmix64(0, self.seed));
        (random_key, if random_key.is_multiple_of(2) { [a, b] } else { [b, a] })
    }
}

fn count_pairs(word_count: u64) -> u64 {
    word_count * word_count.saturating_sub(1) / 2
}

/// A permutation of `0..len` in constant memory, by cycle walking: the rounds permute the integers below
/// a power of two, and are repeated until the result is in range.
fn permute_index(mut index: u64, len: u64, round_keys: [u64; 4]) -> u64 {
    let mask = len.next_power_of_two() - 1;
    loop {
        for key in round_keys {
            index = index.wrapping_mul(key | 1).wrapping_add(key >> 17) & mask;
            index ^= index >> (mask.count_ones() / 2 + 1);
        }
        if index < len {
            return index;
        }
    }
}

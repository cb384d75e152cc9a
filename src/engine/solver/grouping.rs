//! Sorts one graph's queries by component and source, and counts them by target.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::search_query::SearchQuery;
use crate::engine::graph::augmented::{AugmentedGraph, Endpoint};
use crate::engine::memory::{par_fill, prefetch};
use crate::engine::tuning::Tuning;

const MIN_PARALLEL_QUERIES: usize = 1 << 16;
const PREFETCH_DISTANCE: usize = 16;

/// One graph's queries, in the chunks in which they were classified.
#[derive(Clone, Copy)]
pub struct QueryChunks<'a> {
    pub graph: &'a AugmentedGraph,
    pub chunks: &'a [&'a [SearchQuery]],
    pub tuning: &'a Tuning,
}

impl<'a> QueryChunks<'a> {
    fn len(self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }

    pub fn sort_by_source(self) -> Vec<SearchQuery> {
        if self.len() <= self.graph.endpoint_count() / 16 {
            let mut queries = self.chunks.concat();
            queries.sort_unstable_by_key(|query| (query.component, query.source));
            return queries;
        }
        let mut queries = self.counting_sort();
        // Vertices are numbered by component, but virtual vertices are not.
        if queries.last().is_some_and(|query| self.graph.is_virtual(query.source)) {
            queries.par_sort_by_key(|query| query.component);
        }
        queries
    }

    /// For each endpoint, the number of queries that have it as their target.
    pub fn count_by_target(self) -> Vec<u32> {
        let add = |mut totals: Vec<u32>, counts: Vec<u32>| {
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            totals
        };
        self.partition()
            .map(|chunks| self.count_by(chunks, |query| query.destination))
            .reduce_with(add)
            .unwrap_or_default()
    }

    /// The chunks for each thread.
    fn partition(self) -> impl IndexedParallelIterator<Item = &'a [&'a [SearchQuery]]> {
        let useful_thread_count = self.len() / (self.tuning.min_queries_per_endpoint * self.graph.endpoint_count());
        self.chunks.par_chunks(self.chunks.len().div_ceil(useful_thread_count.clamp(1, rayon::current_num_threads())))
    }

    fn count_by(self, chunks: &[&[SearchQuery]], get_endpoint: impl Fn(&SearchQuery) -> Endpoint) -> Vec<u32> {
        let mut counts = vec![0; self.graph.endpoint_count()];
        chunks.iter().copied().flatten().for_each(|query| counts[get_endpoint(query) as usize] += 1);
        counts
    }

    fn counting_sort(self) -> Vec<SearchQuery> {
        let mut thread_offsets: Vec<Vec<u32>> =
            self.partition().map(|chunks| self.count_by(chunks, |query| query.source)).collect();
        let mut next_offset = 0;
        for source in 0..self.graph.endpoint_count() {
            for offsets in &mut thread_offsets {
                next_offset += std::mem::replace(&mut offsets[source], next_offset);
            }
        }

        // Each query has its own output index, so no two threads write to one slot.
        let mut sorted = par_fill([0u32; 4], self.len());
        let (slots, _) = AtomicU32::from_mut_slice(sorted.as_flattened_mut()).as_chunks::<4>();
        self.partition().zip(thread_offsets).for_each(|(chunks, mut offsets)| {
            for chunk in chunks {
                for (position, query) in chunk.iter().enumerate() {
                    prefetch(
                        slots,
                        offsets[chunk.get(position + PREFETCH_DISTANCE).unwrap_or(query).source as usize] as usize,
                    );
                    let offset = &mut offsets[query.source as usize];
                    let fields = [query.index, query.component, query.source, query.destination];
                    slots[*offset as usize].iter().zip(fields).for_each(|(slot, field)| slot.store(field, Relaxed));
                    *offset += 1;
                }
            }
        });
        let to_query =
            |[index, component, source, destination]: [u32; 4]| SearchQuery { index, component, source, destination };
        sorted.into_iter().map(to_query).collect()
    }
}

/// The number of queries for each source, given queries that are sorted by source.
pub fn measure_groups(queries: &[SearchQuery], tuning: &Tuning) -> Vec<usize> {
    if queries.len() < tuning.limit_task_size(MIN_PARALLEL_QUERIES) {
        queries.chunk_by(SearchQuery::has_same_source).map(<[_]>::len).collect()
    } else {
        queries.par_chunk_by(SearchQuery::has_same_source).map(<[_]>::len).collect()
    }
}

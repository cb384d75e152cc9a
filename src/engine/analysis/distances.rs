//! Aggregates the distances between all pairs of vertices.

use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use rayon::prelude::*;

use super::byte_histogram::ByteHistogram;
use super::source_batch::SourceBatch;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::Result;
use crate::engine::graph::{Graph, Vertex};
use crate::engine::progress::Progress;
use crate::engine::rules::Moves;
use crate::engine::search::distance_index::sweep::Sweep;
use crate::engine::search::distance_index::{DistanceIndex, LANE_COUNT};

/// About how many nanoseconds a sweep saves over a multi-source BFS, per source and edge.
const SWEEP_SAVINGS: f32 = 0.08;

pub struct DistanceTotals {
    /// For each vertex, its eccentricity and the sum of its distances.
    pub vertices: Vec<(u32, u64)>,
    /// The number of ordered pairs at distance 1, 2, and so on.
    pub histogram: Vec<u64>,
}

impl DistanceTotals {
    fn new(vertex_count: usize) -> Self {
        Self { vertices: vec![(0, 0); vertex_count], histogram: Vec::new() }
    }

    /// The total that `compute` reports to its `progress`.
    pub fn estimate_work(graph: &Graph) -> u64 {
        let ranges = list_nontrivial_components(graph).map(|component| graph.component_range(component));
        ranges.map(|range| (range.vertices.len() * graph.traversal_size(&range)) as u64).sum()
    }

    pub fn compute(dictionary: &Dictionary, graph: &Graph, moves: Moves, progress: &Progress) -> Result<Self> {
        let totals = Mutex::new(Self::new(graph.vertex_count()));
        let lock_totals = || totals.lock().expect("nothing panics under this lock");
        Vec::from_iter(list_nontrivial_components(graph)).into_par_iter().try_for_each(|component| {
            let range = graph.component_range(component);
            let work_per_source = graph.traversal_size(&range);
            let savings = SWEEP_SAVINGS
                * (range.vertices.len() * work_per_source) as f32
                * dictionary.tuning().index_savings_factor;
            if let Some(slot) = dictionary.get_index_slot(graph, moves, component)
                && let Some(index) = slot.load_once(savings, progress)?
            {
                let partial = Self::from_index(&index, range.vertices.len(), |source_count| {
                    progress.advance(source_count * work_per_source)
                })?;
                lock_totals().merge(index.vertices(), &partial);
                return Ok(());
            }
            let batches =
                SourceBatch::split(graph, component, &Vec::from_iter(range.vertices.clone()), dictionary.tuning());
            batches.into_par_iter().with_max_len(1).try_for_each(|batch| {
                let partial = Self::from_batch(&batch);
                lock_totals().merge(range.vertices.clone(), &partial);
                progress.advance(batch.sources.len() * work_per_source)
            })
        })?;
        Ok(totals.into_inner().expect("nothing panics under this lock"))
    }

    /// Distances are symmetric, so each is added to the vertex that was reached and not to its source.
    fn from_batch(batch: &SourceBatch) -> Self {
        let mut totals = Self::new(batch.range.vertices.len());
        let mut bfs = batch.start_search();
        loop {
            let (distance, mut pair_count) = (bfs.depth() + 1, 0);
            bfs.expand_level(
                #[inline(always)]
                |vertex, new_lanes| {
                    let source_count: u64 = new_lanes.iter().map(|bits| u64::from(bits.count_ones())).sum();
                    let (eccentricity, sum) = &mut totals.vertices[(vertex - batch.range.vertices.start) as usize];
                    *eccentricity = distance;
                    *sum += source_count * u64::from(distance);
                    pair_count += source_count;
                },
            );
            if pair_count == 0 {
                return totals;
            }
            totals.histogram.push(pair_count);
        }
    }

    /// The totals by position in `index`.
    fn from_index(
        index: &DistanceIndex,
        vertex_count: usize,
        report: impl Fn(usize) -> Result<()> + Sync,
    ) -> Result<Self> {
        let level = Level::new();
        // A block costs more the later it is, so the costliest start first.
        let first_sources = (0..vertex_count).step_by(LANE_COUNT).rev().par_bridge();
        let partials = first_sources.try_fold(
            || (Self::new(vertex_count), Sweep::new(index)),
            |(mut totals, mut sweep), first_source| {
                let sources = first_source..vertex_count.min(first_source + LANE_COUNT);
                dispatch!(level, simd => totals.add_block(simd, &mut sweep, sources.clone()));
                report(sources.len()).map(|()| (totals, sweep))
            },
        );
        let mut totals = Self::new(vertex_count);
        for partial in partials.map(|partial| Ok(partial?.0)).collect::<Result<Vec<_>>>()? {
            totals.merge(0..vertex_count as Vertex, &partial);
        }
        Ok(totals)
    }

    /// Adds the distance from each of `sources` to each earlier position, for both vertices.
    #[inline(always)]
    fn add_block<S: Simd>(&mut self, simd: S, sweep: &mut Sweep, sources: Range<usize>) {
        let (mut eccentricities, mut sums) = (u8x64::splat(simd, 0), [0u32; LANE_COUNT]);
        let source_mask = u8x64::from_fn(simd, |lane| if lane < sources.len() { u8::MAX } else { 0 });
        let (mut earlier_histogram, mut counts) = (ByteHistogram::new(), [0u64; 256]);
        for (position, (lanes, totals)) in sweep.run(simd, sources.clone()).zip(&mut self.vertices).enumerate() {
            let distances = u8x64::from_slice(simd, lanes) & source_mask;
            eccentricities = eccentricities.max(distances);
            // Unmasked lanes, because the compiler vectorizes this only for values in memory.
            sums.iter_mut().zip(lanes).for_each(|(sum, &distance)| *sum += u32::from(distance));
            if position < sources.start {
                let sum = distances.pairwise_widening_add().reduce_sum();
                let max_distance = distances.reduce_max();
                *totals = (totals.0.max(max_distance.into()), totals.1 + u64::from(sum));
                earlier_histogram.add(simd, distances, (distances | !source_mask).reduce_min(), max_distance);
            } else {
                // A pair of two sources is seen in both orders.
                lanes[..sources.len()].iter().for_each(|&distance| counts[usize::from(distance)] += 1);
            }
        }
        for ((totals, eccentricity), sum) in self.vertices[sources].iter_mut().zip(eccentricities.to_array()).zip(sums)
        {
            *totals = (totals.0.max(eccentricity.into()), totals.1 + u64::from(sum));
        }
        let max_distance = eccentricities.reduce_max();
        counts.iter_mut().zip(earlier_histogram.finish()).for_each(|(count, pair_count)| *count += 2 * pair_count);
        self.add_histogram(&counts[1..=max_distance.into()]);
    }

    /// `vertices` has the vertex of each of the totals in `partial`.
    fn merge(&mut self, vertices: impl Iterator<Item = Vertex>, partial: &Self) {
        for (vertex, &(eccentricity, sum)) in vertices.zip(&partial.vertices) {
            let total = &mut self.vertices[vertex as usize];
            *total = (total.0.max(eccentricity), total.1 + sum);
        }
        self.add_histogram(&partial.histogram);
    }

    fn add_histogram(&mut self, counts: &[u64]) {
        self.histogram.resize(self.histogram.len().max(counts.len()), 0);
        self.histogram.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    }
}

/// The components with more than one vertex.
fn list_nontrivial_components(graph: &Graph) -> impl Iterator<Item = u32> {
    (0..graph.component_count()).filter(|&component| graph.component_range(component).vertices.len() > 1)
}

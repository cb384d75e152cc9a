//! Brandes's algorithm ("A Faster Algorithm for Betweenness Centrality", 2001), from 16 nearby sources at once with
//! one in each SIMD lane.
//!
//! Invariant: a level's values are stored only once the whole level is computed. In a lane that has just reached a
//! vertex, the only neighbours with values are then its parents or, on the way back, its children. So both passes
//! sum all neighbours without a test. Sources are near each other, so a vertex is in few levels.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::engine::csr::Csr;
use crate::engine::error::Result;
use crate::engine::progress::Progress;

/// What an edge visited from one source adds to a `Progress`, relative to the search for distances.
pub const WORK_FACTOR: usize = 10;

type LaneMask = u16;
const LANE_COUNT: usize = LaneMask::BITS as usize;
/// Tasks do not depend on the thread count, so neither does the order of the floating-point sums.
const MAX_TASK_COUNT: usize = 64;
const MIN_BATCHES_PER_TASK: usize = 4;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([f64; LANE_COUNT]);

impl Lanes {
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, value)| *sum += value);
    }

    /// Zero in the lanes outside `mask`.
    #[inline(always)]
    fn from_masked(mask: LaneMask, get_value: impl Fn(usize) -> f64) -> Self {
        let mut lanes = Self::default();
        for (lane, slot) in lanes.0.iter_mut().enumerate() {
            let is_kept = u64::from(mask) & 1 << lane != 0;
            *slot = f64::from_bits(get_value(lane).to_bits() & u64::from(is_kept).wrapping_neg());
        }
        lanes
    }
}

/// A connected graph whose vertices each stand for some number of endpoints.
pub struct WeightedBlock {
    /// A row for each vertex, which starts with its hubs, and then a row of members for each hub of a large clique.
    pub adjacency: Csr,
    pub weights: Vec<f64>,
}

impl WeightedBlock {
    pub fn compute_scores(&self, progress: &Progress) -> Result<Vec<f64>> {
        let (sources, level) = (self.order_sources(), Level::new());
        let batches_per_task = sources.len().div_ceil(LANE_COUNT * MAX_TASK_COUNT).max(MIN_BATCHES_PER_TASK);
        let run_task = |sources: &[u32]| {
            let mut search = BatchSearch::new(self);
            for sources in sources.chunks(LANE_COUNT) {
                dispatch!(level, _ => search.run(sources));
                progress.advance(WORK_FACTOR * sources.len() * self.adjacency.values.len())?;
            }
            Ok(search.scores)
        };
        let tasks = sources.par_chunks(LANE_COUNT * batches_per_task).with_max_len(1);
        let partials: Vec<Vec<f64>> = tasks.map(run_task).collect::<Result<_>>()?;
        // Each pair was counted from both of its ends.
        Ok((0..self.weights.len())
            .map(|vertex| partials.iter().map(|scores| scores[vertex]).sum::<f64>() / 2.0)
            .collect())
    }

    /// All vertices, in batches that are each the unused vertices nearest to one of them.
    fn order_sources(&self) -> Vec<u32> {
        let vertex_count = self.weights.len();
        let (mut sources, mut is_used) = (Vec::with_capacity(vertex_count), vec![false; vertex_count]);
        let (mut visit_stamps, mut queue) = (vec![u32::MAX; self.adjacency.len()], Vec::new());
        for center in 0..vertex_count as u32 {
            if is_used[center as usize] {
                continue;
            }
            let batch_end = vertex_count.min(sources.len() + LANE_COUNT);
            queue.clear();
            queue.push(center);
            visit_stamps[center as usize] = center;
            let mut position = 0;
            while sources.len() < batch_end {
                let node = queue[position];
                if is_used.get_mut(node as usize).is_some_and(|is_used| !std::mem::replace(is_used, true)) {
                    sources.push(node);
                }
                let neighbours = self.adjacency.row(node).iter();
                queue.extend(
                    neighbours.filter(|&&next| std::mem::replace(&mut visit_stamps[next as usize], center) != center),
                );
                position += 1;
            }
        }
        sources
    }

    /// The hubs that `vertex` is a member of.
    #[inline(always)]
    fn iterate_hubs(&self, vertex: u32) -> impl Iterator<Item = usize> {
        let nodes = if self.adjacency.len() == self.weights.len() { &[] } else { self.adjacency.row(vertex) };
        nodes.iter().map(|&node| node as usize).take_while(|&node| node >= self.weights.len())
    }
}

struct BatchSearch<'a> {
    block: &'a WeightedBlock,
    /// For each node, the lanes that have reached it, and those that reach it in the next level.
    seen_lanes: Vec<LaneMask>,
    next_lanes: Vec<LaneMask>,
    /// Each vertex with the lanes that reach it in one level, in the order of the levels.
    visits: Vec<(u32, LaneMask)>,
    level_starts: Vec<usize>,
    /// For each visit, its path counts. The backward pass replaces them by what each path adds to a parent.
    visit_values: Vec<Lanes>,
    /// For each vertex, the sum of its stored visits. A hub has the sum of its members.
    node_values: Vec<Lanes>,
    candidates: Vec<u32>,
    scores: Vec<f64>,
}

impl<'a> BatchSearch<'a> {
    fn new(block: &'a WeightedBlock) -> Self {
        let node_count = block.adjacency.len();
        Self {
            block,
            seen_lanes: vec![0; node_count],
            next_lanes: vec![0; node_count],
            visits: Vec::new(),
            level_starts: Vec::new(),
            visit_values: Vec::new(),
            node_values: vec![Lanes::default(); node_count],
            candidates: vec![0; node_count + 1],
            scores: vec![0.0; block.weights.len()],
        }
    }

    #[inline(always)]
    fn run(&mut self, sources: &[u32]) {
        self.find_levels(sources);
        self.count_paths(sources.len());
        let mut source_weights = Lanes::default();
        source_weights
            .0
            .iter_mut()
            .zip(sources)
            .for_each(|(slot, &source)| *slot = self.block.weights[source as usize]);
        self.accumulate_dependencies(&source_weights);
    }

    #[inline(always)]
    fn find_levels(&mut self, sources: &[u32]) {
        let Self { block, seen_lanes, next_lanes, visits, level_starts, candidates, .. } = self;
        let (seen_lanes, next_lanes, candidates) = (&mut seen_lanes[..], &mut next_lanes[..], &mut candidates[..]);
        seen_lanes.fill(0);
        visits.clear();
        visits.extend((0..).zip(sources).map(|(lane, &source)| (source, 1 << lane)));
        visits.iter().for_each(|&(source, lanes)| seen_lanes[source as usize] = lanes);
        level_starts.clear();
        level_starts.push(0);
        while let Some(&level_start) = level_starts.last().filter(|&&start| start < visits.len()) {
            level_starts.push(visits.len());
            let mut candidate_count = 0;
            // Whether a node is new is unpredictable, so the loop does not branch on it.
            let mut expand = |node: u32, lanes: LaneMask, next_lanes: &mut [LaneMask], candidates: &mut [u32]| {
                for &next in block.adjacency.row(node) {
                    candidates[candidate_count] = next;
                    candidate_count += usize::from(next_lanes[next as usize] == 0);
                    next_lanes[next as usize] |= lanes;
                }
                candidate_count
            };
            let mut end = 0;
            for &(vertex, lanes) in &visits[level_start..] {
                end = expand(vertex, lanes, next_lanes, candidates);
            }
            // A hub passes its lanes on within the same level.
            for index in 0..if block.adjacency.len() > block.weights.len() { end } else { 0 } {
                let node = candidates[index] as usize;
                let new_lanes = next_lanes[node] & !seen_lanes[node];
                if node >= block.weights.len() && new_lanes != 0 {
                    end = expand(node as u32, new_lanes, next_lanes, candidates);
                }
            }
            let mut visit_count = visits.len();
            visits.resize(visit_count + end, (0, 0));
            for &node in &candidates[..end] {
                let new_lanes = std::mem::take(&mut next_lanes[node as usize]) & !seen_lanes[node as usize];
                seen_lanes[node as usize] |= new_lanes;
                visits[visit_count] = (node, new_lanes);
                visit_count += usize::from((new_lanes != 0) & ((node as usize) < block.weights.len()));
            }
            visits.truncate(visit_count);
        }
    }

    #[inline(always)]
    fn count_paths(&mut self, source_count: usize) {
        self.node_values.fill(Lanes::default());
        self.visit_values.clear();
        self.visit_values
            .extend(self.visits[..source_count].iter().map(|&(_, lanes)| Lanes::from_masked(lanes, |_| 1.0)));
        for level in 1..self.level_starts.len() - 1 {
            self.store_level(level - 1);
            for index in self.level_starts[level]..self.level_starts[level + 1] {
                let (vertex, lanes) = self.visits[index];
                let sums = self.sum_neighbours(vertex);
                self.visit_values.push(Lanes::from_masked(lanes, |lane| sums.0[lane]));
            }
        }
    }

    #[inline(always)]
    fn accumulate_dependencies(&mut self, source_weights: &Lanes) {
        self.node_values.fill(Lanes::default());
        for level in (1..self.level_starts.len() - 1).rev() {
            for index in self.level_starts[level]..self.level_starts[level + 1] {
                let (vertex, lanes) = self.visits[index];
                let (sums, weight) = (self.sum_neighbours(vertex), self.block.weights[vertex as usize]);
                let counts = &mut self.visit_values[index];
                // A lane outside the mask has the count 0.
                let mut terms = [0.0; 4];
                for lane in 0..LANE_COUNT {
                    terms[lane % 4] += source_weights.0[lane] * counts.0[lane] * sums.0[lane];
                }
                self.scores[vertex as usize] += (terms[0] + terms[1]) + (terms[2] + terms[3]);
                *counts = Lanes::from_masked(lanes, |lane| weight / counts.0[lane] + sums.0[lane]);
            }
            self.store_level(level);
        }
    }

    #[inline(always)]
    fn sum_neighbours(&self, vertex: u32) -> Lanes {
        let mut sums = Lanes::default();
        for &node in self.block.adjacency.row(vertex) {
            sums.add(&self.node_values[node as usize]);
        }
        sums
    }

    #[inline(always)]
    fn store_level(&mut self, level: usize) {
        for index in self.level_starts[level]..self.level_starts[level + 1] {
            let (vertex, values) = (self.visits[index].0, self.visit_values[index]);
            self.node_values[vertex as usize].add(&values);
            for hub in self.block.iterate_hubs(vertex) {
                self.node_values[hub].add(&values);
            }
        }
    }
}

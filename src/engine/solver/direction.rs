//! Chooses the queries that are cheaper to search from their targets.

use rayon::prelude::*;

use super::cost_model::CostModel;
use super::grouping::{QueryChunks, measure_groups};
use super::options::Strategy;
use super::search_query::SearchQuery;

pub struct DirectionPlanner<'a> {
    all_queries: QueryChunks<'a>,
    strategy: Strategy,
    /// Computed on first use: the number of queries for each target, and its maximum.
    target_counts: Option<(Vec<u32>, u32)>,
}

impl<'a> DirectionPlanner<'a> {
    pub fn new(all_queries: QueryChunks<'a>, strategy: Strategy) -> Self {
        Self { all_queries, strategy, target_counts: None }
    }

    /// Reverses some of one component's queries and moves them to the end, sorted by their new source.
    /// Returns the number of queries that were not reversed.
    pub fn reverse_queries(&mut self, queries: &mut [SearchQuery], costs: &CostModel) -> usize {
        let forward_count = match self.strategy {
            Strategy::Targets | Strategy::TargetLanes => 0,
            Strategy::Auto => self.partition_by_direction(queries, costs),
            _ => queries.len(),
        };
        queries[forward_count..].iter_mut().for_each(|query| *query = query.reversed());
        queries[forward_count..].par_sort_unstable_by_key(|query| query.source);
        forward_count
    }

    fn partition_by_direction(&mut self, queries: &mut [SearchQuery], costs: &CostModel) -> usize {
        let group_sizes = measure_groups(queries, self.all_queries.tuning);
        if costs.min_target_count_for_group(queries.len() / group_sizes.len()) as usize > queries.len() {
            return queries.len();
        }
        let &mut (ref target_counts, max_count) = self.target_counts.get_or_insert_with(|| {
            let counts = self.all_queries.count_by_target();
            let max_count = counts.iter().copied().fold(0, u32::max);
            (counts, max_count)
        });
        // A larger group needs a more frequent target.
        if costs.min_target_count_for_group(1) > max_count {
            return queries.len();
        }
        let (mut group_start, mut forward_count, mut reversed) = (0, 0, Vec::new());
        for group_size in group_sizes {
            let group = group_start..group_start + group_size;
            group_start = group.end;
            let mut min_count = costs.min_target_count_for_group(group_size);
            if min_count > max_count {
                queries.copy_within(group, forward_count);
                forward_count += group_size;
                continue;
            }
            if queries[group.clone()].iter().any(|query| target_counts[query.destination as usize] < min_count) {
                min_count = costs.min_target_count_for_query(group_size);
            }
            for index in group {
                if target_counts[queries[index].destination as usize] >= min_count {
                    reversed.push(queries[index]);
                } else {
                    queries[forward_count] = queries[index];
                    forward_count += 1;
                }
            }
        }
        queries[forward_count..].copy_from_slice(&reversed);
        forward_count
    }
}

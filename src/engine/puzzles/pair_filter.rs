//! Solves candidate pairs until enough of them qualify.

use std::ops::RangeInclusive;

use super::pair_constraints::PairConstraints;
use super::pair_details::CandidateWords;
use super::pair_options::PairOptions;
use super::pair_sampler::PairSampler;
use crate::engine::analysis::reach::DistanceMap;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::Result;
use crate::engine::progress::Progress;
use crate::engine::random::splitmix64;
use crate::engine::rules::Rules;
use crate::engine::solver::Solver;
use crate::engine::solver::options::{Paths, SolveOptions};
use crate::engine::solver::queries::{Queries, UnlistedWords, Vocabulary};
use crate::engine::solver::results::QueryResults;
use crate::engine::words::WordId;

/// A pair's words, and its number of steps.
pub type SolvedPair = ([WordId; 2], u32);

/// Collects pairs for one range of steps.
pub struct PairFilter<'a> {
    pub dictionary: &'a Dictionary,
    /// Candidates have the ids of these words.
    pub candidate_words: &'a CandidateWords,
    pub constraints: &'a mut PairConstraints,
    pub options: &'a PairOptions,
    pub steps: RangeInclusive<u32>,
    pub requested_count: usize,
    pub progress: &'a Progress,
    pub accepted: Vec<SolvedPair>,
}

impl PairFilter<'_> {
    /// Returns the requested number of pairs, or else all that can be found.
    pub fn collect_pairs(mut self, sampler: &mut PairSampler) -> Result<Vec<SolvedPair>> {
        if self.constraints.fixed.iter().any(Option::is_some) {
            self.filter_in_chunks(&self.list_pairs_of_fixed_end()?)?;
            return Ok(self.accepted);
        }
        let (tuning, mut candidate_count, mut in_range_count) = (self.dictionary.tuning(), 0, 0);
        sampler.min_steps = 0;
        while !self.is_complete() && candidate_count < sampler.pair_count {
            let sample_size = self.estimate_sample_size(candidate_count).min(sampler.pair_count - candidate_count);
            let are_few_in_range = in_range_count * 16 < candidate_count;
            if are_few_in_range && *self.steps.start() > 1 {
                sampler.skip_close_pairs(*self.steps.start());
            }
            // If few candidates are in range, searching from every word costs less than sampling.
            if are_few_in_range && sample_size > sampler.pair_count / 256 {
                let in_range_fraction = (in_range_count + 1) as f64 / candidate_count as f64;
                let expected_count = (in_range_fraction * sampler.pair_count as f64) as u64;
                self.filter_all_pairs(sampler, expected_count.div_ceil(tuning.pairs_per_partition).max(1))?;
                break;
            }
            let positions = candidate_count..candidate_count + sample_size.min(tuning.max_sample_size);
            candidate_count = positions.end;
            in_range_count += self.filter_candidates(&sampler.sample_pairs(positions))? as u64;
        }
        Ok(self.accepted)
    }

    fn is_complete(&self) -> bool {
        self.accepted.len() >= self.requested_count
    }

    /// The number of further candidates that should complete the accepted pairs.
    fn estimate_sample_size(&self, candidate_count: u64) -> u64 {
        if candidate_count == 0 {
            return self.dictionary.tuning().first_sample_size.min(2 * self.requested_count as u64 + 16);
        }
        let accepted_count = self.accepted.len() as f64;
        // The acceptance rate, less two standard deviations.
        let min_rate = (accepted_count - 2.0 * accepted_count.sqrt()).max(0.5) / candidate_count as f64;
        ((self.requested_count as f64 - accepted_count) / min_rate).ceil() as u64
    }

    /// The pairs in range that have the fixed start or target, in random order.
    fn list_pairs_of_fixed_end(&self) -> Result<Vec<[WordId; 2]>> {
        let dictionary = &self.candidate_words.dictionary;
        let fixed_side = usize::from(self.constraints.fixed[0].is_none());
        let [fixed, other] =
            [fixed_side, 1 - fixed_side].map(|side| self.constraints.fixed[side].map(|found| found.id));
        let has_length = |&id: &WordId| self.options.letters.contains(&(dictionary.table().letter_count(id) as u32));
        let Some(fixed) = fixed.and_then(|id| self.candidate_words.find_own_id(id)).filter(has_length) else {
            return Ok(Vec::new());
        };

        let vocabulary = Vocabulary { listed: dictionary.table(), unlisted: &UnlistedWords::default() };
        let map = DistanceMap::compute(&self.create_solver(dictionary, false)?, vocabulary, fixed, *self.steps.end())?;
        let mut ids =
            Vec::from_iter(map.rows.iter().filter(|row| row.steps >= *self.steps.start().max(&1)).map(|row| row.id));
        ids.retain(|id| has_length(id) && other.is_none_or(|other| other == self.candidate_words.to_full_id(*id)));
        ids.sort_by_cached_key(|&id| splitmix64(id.into(), splitmix64(0, self.options.seed)));
        Ok(ids.into_iter().map(|id| if fixed_side == 0 { [fixed, id] } else { [id, fixed] }).collect())
    }

    /// Continues with only the pairs whose distance is in range as candidates.
    fn filter_all_pairs(&mut self, sampler: &PairSampler, partition_count: u64) -> Result<()> {
        // These candidates include the accepted pairs, unless their ends are now blocked.
        if !self.options.distinct_ends {
            self.accepted.clear();
        }
        for partition in 0..partition_count {
            let is_available = |id| self.constraints.is_available(self.candidate_words.to_full_id(id));
            self.filter_in_chunks(&sampler.enumerate_pairs(
                &self.steps,
                partition,
                partition_count,
                is_available,
                self.progress,
            )?)?;
            if self.is_complete() {
                break;
            }
        }
        Ok(())
    }

    /// Chunks grow, so that few more candidates are solved than are needed.
    fn filter_in_chunks(&mut self, mut candidates: &[[WordId; 2]]) -> Result<()> {
        let tuning = self.dictionary.tuning();
        let mut chunk_size = tuning.first_sample_size.max((self.requested_count - self.accepted.len()) as u64);
        while !self.is_complete() && !candidates.is_empty() {
            let chunk;
            (chunk, candidates) =
                candidates.split_at(candidates.len().min(chunk_size.min(tuning.max_sample_size) as usize));
            self.filter_candidates(chunk)?;
            chunk_size = chunk_size.saturating_mul(4);
        }
        Ok(())
    }

    /// Returns how many candidates have allowed ends and a distance in range.
    fn filter_candidates(&mut self, candidates: &[[WordId; 2]]) -> Result<usize> {
        let to_full_ids = |pair: [WordId; 2]| pair.map(|id| self.candidate_words.to_full_id(id));
        let allowed = candidates.iter().copied().filter(|&pair| self.constraints.allows(to_full_ids(pair)));
        let results = self.solve(&self.candidate_words.dictionary, allowed.collect(), false)?;
        let solve_pair = |(query, &pair): (usize, _)| {
            Some((to_full_ids(pair), results.steps(query).filter(|steps| self.steps.contains(steps))?))
        };
        let mut pairs: Vec<SolvedPair> = results.endpoints().iter().enumerate().filter_map(solve_pair).collect();
        let in_range_count = pairs.len();

        // A ladder of common words qualifies only if the other words give no shorter one.
        if self.options.unique || self.options.common.is_some() {
            let results =
                self.solve(self.dictionary, pairs.iter().map(|pair| pair.0).collect(), self.options.unique)?;
            let qualifies =
                |query: usize| results.steps(query) == Some(pairs[query].1) && results.path_count(query) == 1;
            pairs = (0..pairs.len()).filter(|&query| qualifies(query)).map(|query| pairs[query]).collect();
        }
        if !self.constraints.is_sensitive.is_empty() {
            self.remove_sensitive_pairs(&mut pairs, &CandidateWords::select(self.dictionary, None)?)?;
            if self.options.common.is_some() {
                self.remove_sensitive_pairs(&mut pairs, self.candidate_words)?;
            }
        }
        let old_count = self.accepted.len();
        let accepted = pairs.into_iter().filter(|pair| self.constraints.try_accept(pair.0));
        self.accepted.extend(accepted.take(self.requested_count - old_count));
        self.progress.advance(self.accepted.len() - old_count).map(|()| in_range_count)
    }

    fn remove_sensitive_pairs(&self, pairs: &mut Vec<SolvedPair>, words: &CandidateWords) -> Result<()> {
        let paths = words.find_paths(&Vec::from_iter(pairs.iter().map(|pair| pair.0)), self.options, self.progress)?;
        let mut paths = paths.iter();
        pairs.retain(|_| {
            paths.next().is_some_and(|path| !path.iter().any(|&id| self.constraints.is_sensitive[id as usize]))
        });
        Ok(())
    }

    fn create_solver(&self, dictionary: &Dictionary, count: bool) -> Result<Solver> {
        let rules = Rules { moves: self.options.moves, ..Rules::default() };
        let solver =
            Solver::new(dictionary, SolveOptions { rules, paths: Paths::None, count, ..SolveOptions::default() })?;
        Ok(solver.watched_by(&self.progress.create_child()))
    }

    fn solve(&self, dictionary: &Dictionary, endpoints: Vec<[WordId; 2]>, count: bool) -> Result<QueryResults> {
        self.create_solver(dictionary, count)?.solve_queries(Queries { endpoints, ..Queries::default() })
    }
}

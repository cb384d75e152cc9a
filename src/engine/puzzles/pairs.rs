//! Generates puzzles: a uniform sample of the word pairs that meet some conditions.
//!
//! Candidates come in a seeded random order without repeats, and are solved until enough qualify.

use std::mem::{replace, take};

use super::pair_constraints::PairConstraints;
use super::pair_details::CandidateWords;
use super::pair_filter::{PairFilter, SolvedPair};
use super::pair_options::PairOptions;
use super::pair_sampler::PairSampler;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::{Error, Hint, Result};
use crate::engine::progress::Progress;
use crate::engine::random::splitmix64;

/// The conditions that can be removed, each with a function that removes it and returns whether it was set. A pair
/// is tested against them in reverse order.
type Relaxation = (&'static str, fn(&mut PairOptions) -> bool);
const RELAXATIONS: [Relaxation; 9] = [
    ("distinct-ends", |options| take(&mut options.distinct_ends)),
    ("balance", |options| take(&mut options.balance)),
    ("exclude-pairs", |options| !take(&mut options.exclude_pairs).is_empty()),
    ("exclude-ends", |options| !take(&mut options.exclude_ends).is_empty()),
    (SENSITIVE_WORDS, |options| !replace(&mut options.allow_sensitive, true)),
    ("unique", |options| take(&mut options.unique)),
    ("common", |options| options.common.take().is_some()),
    ("target", |options| options.target.take().is_some()),
    ("start", |options| options.start.take().is_some()),
];
const SENSITIVE_WORDS: &str = "no sensitive words";

/// A solvable puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pair<'a> {
    /// The first word.
    pub start: &'a str,
    /// The last word.
    pub target: &'a str,
    /// The number of steps in a shortest ladder.
    pub steps: u32,
}

impl Dictionary {
    /// Samples `count` distinct solvable pairs uniformly from those that qualify. A pair and its
    /// reverse count as one. Fails if fewer than `count` qualify, and names the condition that binds.
    ///
    /// ```
    /// use word_ladder::{Dictionary, PairOptions};
    ///
    /// let words = Dictionary::english(&Default::default())?;
    /// let options = PairOptions { letters: 4..=4, steps: 5..=5, ..Default::default() };
    /// let pairs = words.pairs(10, &options, &Default::default())?;
    /// assert_eq!(pairs.len(), 10);
    /// assert!(pairs.iter().all(|pair| pair.steps == 5));
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn pairs(&self, count: usize, options: &PairOptions, progress: &Progress) -> Result<Vec<Pair<'_>>> {
        if options.balance && *options.steps.end() == u32::MAX {
            return Err(Error::usage("balancing pairs needs a range of steps with an upper bound, such as 4..8"));
        }
        progress.set_total(count as u64);
        let mut constraints = PairConstraints::new(self.table(), options)?;
        let accepted = match self.sample_pairs(count, options, &mut constraints, progress)? {
            Ok(accepted) => accepted,
            Err(available) => {
                return Err(self.explain_shortage(count, &available, options, &progress.create_child())?);
            }
        };
        let words = self.table();
        let spell = |ids: [_; 2], side: usize| {
            constraints.fixed[side].map_or_else(|| words.spelling(ids[side]), |found| words.spell_match(found))
        };
        Ok(accepted
            .into_iter()
            .map(|(ids, steps)| Pair { start: spell(ids, 0), target: spell(ids, 1), steps })
            .collect())
    }

    /// The inner error says how many pairs there are, if they are too few.
    fn sample_pairs(
        &self,
        count: usize,
        options: &PairOptions,
        constraints: &mut PairConstraints,
        progress: &Progress,
    ) -> Result<Result<Vec<SolvedPair>, String>> {
        let candidate_words = &CandidateWords::select(self, options.common)?;
        let mut sampler = PairSampler::new(&candidate_words.dictionary, options, progress)?;
        if count as u64 > sampler.pair_count {
            return Ok(Err(format!("at most {}", sampler.pair_count)));
        }
        let step_limit = sampler.get_step_limit();
        let mut collect = |steps, requested_count| {
            PairFilter {
                dictionary: self,
                candidate_words,
                constraints,
                options,
                steps,
                requested_count,
                progress,
                accepted: Vec::new(),
            }
            .collect_pairs(&mut sampler)
        };
        let mut accepted = Vec::new();
        if options.balance {
            let steps = *options.steps.start().max(&1)..=*options.steps.end();
            let value_count = steps.clone().count().max(1);
            let (quota, mut remainder) = (count / value_count, count % value_count);
            // Long ladders are the rarest, so they get the first choice of ends.
            for value in (*steps.start()..=step_limit.min(*steps.end())).rev() {
                let pairs = collect(value..=value, quota + usize::from(remainder > 0))?;
                remainder -= usize::from(pairs.len() > quota);
                accepted.extend(pairs);
            }
            accepted.sort_by_cached_key(|&([start, target], _)| {
                splitmix64(u64::from(start) << 32 | u64::from(target), !options.seed)
            });
        } else {
            accepted = collect(options.steps.clone(), count)?;
        }
        Ok(if accepted.len() < count { Err(format!("only {}", accepted.len())) } else { Ok(accepted) })
    }

    /// Removes one condition after another until there are enough pairs. The last one removed is the one that binds.
    fn explain_shortage(
        &self,
        count: usize,
        available: &str,
        options: &PairOptions,
        progress: &Progress,
    ) -> Result<Error> {
        let describe = |name| {
            let hint = if name == SENSITIVE_WORDS { Hint::AllowSensitive } else { Hint::RelaxCondition(name) };
            Error::usage(format!("{available} pairs qualify, not {count} (the binding condition is {name})"))
                .with_hint(hint)
        };
        let mut relaxed =
            PairOptions { allow_sensitive: options.allow_sensitive || !self.table().is_embedded, ..options.clone() };
        for (name, relax) in RELAXATIONS {
            if relax(&mut relaxed)
                && self
                    .sample_pairs(count, &relaxed, &mut PairConstraints::new(self.table(), &relaxed)?, progress)?
                    .is_ok()
            {
                return Ok(describe(name));
            }
        }
        let has_enough_pairs =
            |options| PairSampler::new(self, &options, progress).map(|sampler| sampler.pair_count >= count as u64);
        let unrestricted = PairOptions { moves: options.moves, ..PairOptions::default() };
        Ok(if has_enough_pairs(PairOptions { letters: relaxed.letters, ..unrestricted.clone() })? {
            describe("steps")
        } else if has_enough_pairs(unrestricted)? {
            describe("letters")
        } else {
            Error::usage(format!("{available} pairs qualify, not {count}; the dictionary has too few connected words"))
        })
    }
}

//! The conditions on generated pairs.

use std::ops::RangeInclusive;

use crate::engine::NonExhaustive;
use crate::engine::rules::{Moves, Prefer};

/// The conditions on the pairs that [`Dictionary::pairs`](crate::Dictionary::pairs) returns.
#[derive(Clone, Debug)]
pub struct PairOptions {
    /// The moves that a step may use.
    pub moves: Moves,
    /// The number of letters in the start and in the target.
    pub letters: RangeInclusive<u32>,
    /// The number of steps in a shortest ladder.
    pub steps: RangeInclusive<u32>,
    /// Only pairs with exactly one shortest ladder.
    pub unique: bool,
    /// Only pairs with a shortest ladder whose words, endpoints included, have at most this rank.
    pub common: Option<u32>,
    /// The same seed gives the same pairs.
    pub seed: u64,
    /// The rule by which the pairs will be solved. It selects the ladders that are described and checked for
    /// sensitive words.
    pub prefer: Prefer,
    /// No word is an end of two pairs, except a fixed start or target.
    pub distinct_ends: bool,
    /// Words that are never ends. Ladders may still pass through them.
    pub exclude_ends: Vec<String>,
    /// Pairs that are never returned, in either direction.
    pub exclude_pairs: Vec<(String, String)>,
    /// The start of every pair.
    pub start: Option<String>,
    /// The target of every pair.
    pub target: Option<String>,
    /// As many pairs for each value of `steps`, give or take one. The range must have an upper bound.
    pub balance: bool,
    /// Allow the embedded list's sensitive words in a pair's ladder.
    pub allow_sensitive: bool,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

impl Default for PairOptions {
    fn default() -> Self {
        Self {
            moves: Moves::default(),
            letters: 1..=u32::MAX,
            steps: 1..=u32::MAX,
            unique: false,
            common: None,
            seed: 0,
            prefer: Prefer::None,
            distinct_ends: false,
            exclude_ends: Vec::new(),
            exclude_pairs: Vec::new(),
            start: None,
            target: None,
            balance: false,
            allow_sensitive: false,
            _non_exhaustive: NonExhaustive,
        }
    }
}

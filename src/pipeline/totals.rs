//! Query counts by status.

use std::iter::Sum;
use std::ops::{AddAssign, Range};

use crate::engine::keyword::Keyword;
use crate::engine::solver::results::QueryResults;
use crate::engine::status::Status;
use crate::engine::words::MISSING_WORD;

/// The query counts of a solved table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    by_status: [u64; Status::ALL.len()],
    /// Queries whose start is not listed, whether or not it must be.
    pub unlisted_starts: u64,
    /// Queries whose target is not listed, whether or not it must be.
    pub unlisted_targets: u64,
}

impl Totals {
    /// The number of queries.
    pub fn queries(&self) -> u64 {
        self.by_status.iter().sum()
    }

    /// The number of queries with `status`.
    pub fn with(&self, status: Status) -> u64 {
        self.by_status[status as usize]
    }

    /// The number of queries that have a ladder.
    pub fn with_ladder(&self) -> u64 {
        self.with(Status::Found) + self.with(Status::TooManyLadders)
    }

    pub(super) fn count(results: &QueryResults, queries: Range<usize>) -> Self {
        let mut totals = Self::default();
        let unlisted = results.vocabulary().listed.len() as u32..MISSING_WORD;
        for query in queries {
            let [start, target] = results.endpoints()[query];
            totals.by_status[results.status(query) as usize] += 1;
            totals.unlisted_starts += u64::from(unlisted.contains(&start));
            totals.unlisted_targets += u64::from(unlisted.contains(&target));
        }
        totals
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.by_status.iter_mut().zip(other.by_status).for_each(|(total, count)| *total += count);
        self.unlisted_starts += other.unlisted_starts;
        self.unlisted_targets += other.unlisted_targets;
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(addends: I) -> Self {
        let mut total = Self::default();
        addends.for_each(|addend| total += addend);
        total
    }
}

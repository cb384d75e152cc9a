//! Which ladders to report, and how to search for them.

use std::num::NonZeroU64;

use crate::engine::NonExhaustive;
use crate::engine::error::Error;
use crate::engine::keyword::reject_keyword;
use crate::engine::rules::Rules;

/// Without `max_paths`, a query with more ladders than this gets only its first.
pub const MAX_LISTED_PATHS: u64 = 1_000_000;

/// How many ladders to report for each query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Paths {
    /// Only the length.
    None,
    /// The first ladder.
    #[default]
    One,
    /// Every shortest ladder, one per row.
    All,
}

/// A search method. All give the same results, and differ only in speed.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Strategy {
    /// The one with the lowest estimated cost.
    #[default]
    Auto,
    /// A bidirectional BFS for each query.
    Pair,
    /// One BFS from each start.
    Starts,
    /// One BFS from each target.
    Targets,
    /// A multi-source BFS from the starts.
    StartLanes,
    /// A multi-source BFS from the targets.
    TargetLanes,
    /// The distance index from the starts, in every component that can have one.
    Index,
}

/// The rules, and what to report for each query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SolveOptions {
    /// The rules that define a ladder.
    pub rules: Rules,
    /// How many ladders to report.
    pub paths: Paths,
    /// With [`Paths::All`], the maximum number of ladders per query.
    pub max_paths: Option<NonZeroU64>,
    /// With [`Paths::All`], also list the ladders that repeat no word and are up to this many steps longer.
    pub extra_steps: Option<u32>,
    /// A query whose shortest ladder has more steps gets [`Status::TooManySteps`](crate::Status::TooManySteps).
    pub max_steps: Option<u32>,
    /// Count the shortest ladders. [`Paths::All`] always does.
    pub count: bool,
    /// In tables, report 0 for the length and steps if there is no ladder or the start is the target.
    pub classic: bool,
    /// Overrides the planner, for tests and benchmarks.
    #[doc(hidden)]
    pub strategy: Strategy,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

impl SolveOptions {
    pub(crate) fn needs_counts(&self) -> bool {
        self.count || self.paths == Paths::All
    }

    pub(crate) fn lists_longer_paths(&self) -> bool {
        self.extra_steps.is_some_and(|extra_steps| extra_steps > 0)
    }

    pub(crate) fn exceeds_path_limit(&self, path_count: u64) -> bool {
        self.paths == Paths::All && self.max_paths.is_none() && path_count > MAX_LISTED_PATHS
    }

    /// How many of a query's `path_count` ladders are reported.
    pub(crate) fn limit_path_count(&self, path_count: u64) -> u64 {
        match self.paths {
            Paths::None => 0,
            Paths::All if !self.exceeds_path_limit(path_count) => {
                self.max_paths.map_or(path_count, |max_paths| path_count.min(max_paths.get()))
            }
            _ => 1,
        }
    }
}

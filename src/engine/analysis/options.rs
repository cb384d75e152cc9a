//! What an analysis measures.

use std::ops::RangeInclusive;

use crate::engine::NonExhaustive;
use crate::engine::error::Error;
use crate::engine::keyword::reject_keyword;
use crate::engine::rules::Rules;

/// A measure that is computed only on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Metric {
    /// Exact, unnormalized betweenness centrality, with each unordered pair counted once.
    Betweenness,
    /// The mean Levenshtein distance to the 20 nearest other words.
    Old20,
}

/// The options of [`Dictionary::analyze_with`](crate::Dictionary::analyze_with).
#[derive(Clone, Debug)]
pub struct AnalyzeOptions {
    /// The moves. `prefer` affects only the example ladders.
    pub rules: Rules,
    /// The graph has only the words of these lengths.
    pub letters: RangeInclusive<u32>,
    /// The measures to add.
    pub metrics: Vec<Metric>,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

impl Default for AnalyzeOptions {
    fn default() -> Self {
        Self { rules: Rules::default(), letters: 1..=u32::MAX, metrics: Vec::new(), _non_exhaustive: NonExhaustive }
    }
}

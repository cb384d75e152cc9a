//! The outcome of a query.

use super::error::Error;
use super::keyword::reject_keyword;

/// The outcome of a query: the first of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Status {
    /// The start or the target is empty.
    MissingWord,
    /// The start and the target differ in length, and no move changes a length.
    LengthMismatch,
    /// The start is excluded, or is unlisted and required.
    StartNotInDictionary,
    /// The target is excluded, or is unlisted and required.
    TargetNotInDictionary,
    /// No ladder connects the start and the target.
    NoLadder,
    /// The shortest ladder has more steps than the limit.
    TooManySteps,
    /// All ladders were requested, and there are over a million.
    TooManyLadders,
    /// There is a ladder.
    Found,
}

impl Status {
    /// Whether a ladder connects the start and the target.
    pub fn has_ladder(self) -> bool {
        matches!(self, Self::Found | Self::TooManyLadders)
    }
}

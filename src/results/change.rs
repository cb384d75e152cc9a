//! The ways in which a query's result can differ between two files.

use super::diff_input::StoredResult;
use crate::engine::error::Error;
use crate::engine::keyword::reject_keyword;

/// How a query's result differs: the first of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Change {
    /// Only the new file has the query.
    Added,
    /// Only the old file has the query.
    Removed,
    /// It had no ladder, and has one now.
    NowFound,
    /// It had a ladder, and has none now.
    NowLost,
    /// Its ladder has fewer steps.
    Shorter,
    /// Its ladder has more steps.
    Longer,
    /// Its ladder has as many steps, through other words.
    OtherPath,
    /// Only its status differs.
    OtherStatus,
    /// Its start or target is in the old dictionary, and not in the new one.
    EndRemoved,
    /// It has another number of shortest ladders.
    OtherCount,
}

/// One query's results in the old and the new file.
pub struct ResultPair<'a> {
    pub results: [Option<StoredResult<'a>>; 2],
    pub has_paths: bool,
    /// By word id, whether the old and the new dictionary list it. Empty without dictionaries.
    pub is_listed: &'a [[bool; 2]],
}

impl ResultPair<'_> {
    #[inline]
    pub fn has_change(&self, change: Change) -> bool {
        let [Some(old), Some(new)] = &self.results else {
            return change == if self.results[0].is_none() { Change::Added } else { Change::Removed };
        };
        let has_other_path = || self.has_paths && old.path != new.path;
        match change {
            Change::Added | Change::Removed => false,
            Change::NowFound => old.steps.is_none() && new.steps.is_some(),
            Change::NowLost => old.steps.is_some() && new.steps.is_none(),
            Change::Shorter => new.steps.is_some() && new.steps < old.steps,
            Change::Longer => old.steps.is_some() && new.steps > old.steps,
            Change::OtherPath => old.steps == new.steps && has_other_path(),
            Change::OtherStatus => old.status != new.status && old.steps == new.steps && !has_other_path(),
            Change::EndRemoved => {
                old.endpoints.iter().any(|&id| self.is_listed.get(id as usize) == Some(&[true, false]))
            }
            Change::OtherCount => old.ladder_count.zip(new.ladder_count).is_some_and(|(old, new)| old != new),
        }
    }
}

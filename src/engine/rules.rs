//! The rules that define a ladder.

use std::fmt;
use std::str::FromStr;

use super::NonExhaustive;
use super::error::{Error, Result};
use super::keyword::{Keyword, reject_keyword};

/// An edit that turns one word into the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Move {
    /// Change one letter: `cold`, `cord`.
    Substitute,
    /// Insert or delete one letter: `cold`, `old`.
    InsertDelete,
    /// Rearrange the letters: `cold`, `clod`.
    Anagram,
}

/// The set of moves that a step may use: only substitution by default.
///
/// ```
/// use word_ladder::{Move, Moves};
///
/// let moves: Moves = "substitute,anagram".parse()?;
/// assert_eq!(moves, Moves::from(Move::Anagram).and(Move::Substitute));
/// # Ok::<(), word_ladder::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moves(u8);

impl Moves {
    pub(crate) const COMBINATION_COUNT: usize = 1 << Move::ALL.len();
    pub(crate) const ALL: Self = Self(Self::COMBINATION_COUNT as u8 - 1);

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// This set with `other` added.
    pub fn and(self, other: Move) -> Self {
        Self(self.0 | Self::from(other).0)
    }

    /// Whether the set contains `candidate`.
    pub fn allow(self, candidate: Move) -> bool {
        self.and(candidate) == self
    }
}

impl Default for Moves {
    fn default() -> Self {
        Move::Substitute.into()
    }
}

impl From<Move> for Moves {
    fn from(single: Move) -> Self {
        Self(1 << single as u8)
    }
}

impl FromStr for Moves {
    type Err = Error;

    fn from_str(names: &str) -> Result<Self> {
        names.split(',').try_fold(Self(0), |moves, name| Ok(moves.and(name.trim().parse()?)))
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let allowed = Move::ALL.iter().filter(|&&candidate| self.allow(candidate));
        formatter.pad(&Vec::from_iter(allowed.map(|allowed| allowed.name())).join(","))
    }
}

/// Which endpoints of a ladder must be in the dictionary. The words between them always must.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Require {
    /// The target, as in the textbook problem.
    #[default]
    Target,
    /// The start and the target.
    Both,
    /// Neither.
    None,
}

/// Which of the shortest ladders to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Prefer {
    /// All of them.
    #[default]
    None,
    /// Those whose inner words have the minimum sum of ranks.
    Common,
}

/// The rules that define a ladder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// The moves that a step may use.
    pub moves: Moves,
    /// The endpoints that must be in the dictionary.
    pub require: Require,
    /// The shortest ladders to keep.
    pub prefer: Prefer,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

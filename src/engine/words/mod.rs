//! Normalizes text into words, and numbers the words of a list.

mod accents;
pub mod alphabet;
pub mod arena;
pub mod build;
pub mod english;
mod filters;
mod frequencies;
mod index;
pub mod limits;
pub mod lookup;
mod merge;
pub mod normalize;
pub mod notation;
pub mod options;
mod packed_ascii;
mod partition;
pub mod path_text;
pub mod sort;
pub mod suggest;
pub mod table;

/// Words are numbered by letter count, and then in code-point order of their keys.
pub type WordId = u32;

/// Stands for the absence of a word, as in an empty cell.
pub const MISSING_WORD: WordId = WordId::MAX;

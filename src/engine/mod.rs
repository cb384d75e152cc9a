//! Words, graphs, searches and the planner. This layer does no I/O and does not use Arrow.
//!
//! Each module imports only from those listed before it.

pub mod error;
pub mod keyword;
pub mod memory;
pub mod progress;
pub mod random;
pub mod rules;
pub mod status;
pub mod tuning;

pub mod memory_limit;

pub mod csr;

pub mod words;

pub mod neighbours;

pub mod graph;

pub mod search;

pub mod index_cache;

pub mod dictionary;

pub mod solver;

pub mod analysis;

pub mod puzzles;

#[cfg(test)]
mod tests;

/// The type of a hidden field in each options struct. Callers cannot name it, so they must end a
/// literal with `..Default::default()`, and a new option breaks no caller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NonExhaustive;

//! Seeded property tests that compare every search with a naive reference.

mod analysis;
mod distance_index;
mod measures;
mod puzzles;
mod reference;
mod solver;

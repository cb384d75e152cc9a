//! Generates puzzles, and judges submitted ladders.

pub mod check;
mod eccentricity_bounds;
mod pair_constraints;
pub mod pair_details;
mod pair_filter;
pub mod pair_options;
mod pair_sampler;
pub mod pairs;

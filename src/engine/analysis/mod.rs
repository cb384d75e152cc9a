//! Computations over a whole word list.

mod betweenness;
mod blocks;
mod brandes;
mod byte_histogram;
mod clustering;
mod core_numbers;
mod distances;
pub mod metrics;
pub mod neighbourhoods;
pub mod options;
pub mod reach;
pub mod source_batch;

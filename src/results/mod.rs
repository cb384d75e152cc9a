//! Tools that read result files.

pub mod change;
pub mod diff;
mod diff_input;
mod join;
mod rows;
pub mod summary;
pub mod table;

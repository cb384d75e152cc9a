//! The jobs that connect the engine to tables and files.

pub mod analysis_directory;
pub mod analysis_tables;
mod check;
#[cfg(feature = "polars")]
mod frame;
mod neighbours;
mod pairs;
pub mod provenance;
mod reach;
mod result_columns;
pub mod result_schema;
mod solve;
pub mod totals;
mod window;
pub mod word_files;

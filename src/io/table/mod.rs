//! Tables in memory, as Arrow arrays.

pub mod annotations;
pub mod batches;
pub mod chunks;
pub mod columns;
pub mod conversion;
pub mod foreign_metadata;
pub mod input;
pub mod size;
pub mod widening;

use crate::engine::error::Error;

/// The name in messages of a table that is not a file.
pub const UNNAMED_TABLE: &str = "the table";

pub fn table_error(message: impl ToString) -> Error {
    Error::input(UNNAMED_TABLE, None, message)
}

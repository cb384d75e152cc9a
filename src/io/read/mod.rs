//! Reads tables of any format as chunks of Arrow batches.

pub mod arrangement;
pub mod column_names;
mod delimited;
pub mod file;
mod header;
mod ipc;
mod json_document;
mod json_lines;
mod json_results;
pub mod json_schema;
pub mod options;
pub mod parquet;
mod parquet_schema;
pub mod queries;
mod range_index;
mod union;
mod union_schema;

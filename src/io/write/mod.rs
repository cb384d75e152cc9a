//! Writes tables. Batches are built and encoded in parallel, and appended in order.

mod ipc;
pub mod output;
mod parquet;
mod text;
pub mod writer;

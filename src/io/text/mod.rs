//! Decodes text, splits it into blocks of rows, and parses delimited rows into columns.

mod binary;
pub mod block;
pub mod dialect;
pub mod layout;
pub mod quote_ambiguity;
pub mod quotes;
pub mod reader;
pub mod sample;
pub mod string_column;
mod transcoder;
mod unquoted_rows;

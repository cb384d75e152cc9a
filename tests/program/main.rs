//! Tests through the real program, each in a temporary directory.

mod analysis;
mod check;
mod damaged_inputs;
mod docs;
mod exact_rows;
mod find;
mod forms;
mod frames;
mod fuzz;
mod hunspell;
mod letters;
mod limits;
mod list_layouts;
mod many_inputs;
mod neighbours;
#[cfg(unix)]
mod nightly;
#[cfg(unix)]
mod output_paths;
mod parser_harness;
mod puzzles;
mod query_options;
mod query_tables;
mod result_files;
mod solve;
mod test_directory;
mod typed_tables;
#[cfg(unix)]
mod unattended;
mod windows;
mod word_lists;

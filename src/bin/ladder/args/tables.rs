//! The options for reading and writing tables.

use std::path::{Path, PathBuf};

use clap::Args;
use word_ladder::{Format, Output, Quote, ReadOptions, Result, WriteOptions};

use super::values::{build_keyword_parser, parse_delimiter};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// The table's format [default: from its extension, else csv]
    #[arg(long, value_name = "FORMAT", value_parser = build_keyword_parser::<Format>())]
    input_format: Option<Format>,

    /// The table's encoding, such as latin1 [default: UTF-8, or UTF-16 with its mark]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,

    /// What is between cells: a character, `tab` or `space` [default: from the first rows]
    #[arg(long, value_name = "CHAR", value_parser = parse_delimiter)]
    delimiter: Option<u8>,

    /// How cells are quoted [default: double, unless the rows would also be valid without quoting]
    #[arg(long, value_name = "STYLE", value_parser = build_keyword_parser::<Quote>())]
    quote: Option<Quote>,

    /// The sheet of a workbook [default: the only one that holds queries]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl InputArgs {
    pub fn to_options(&self, raw_text: bool) -> ReadOptions {
        let (encoding, sheet) = (self.encoding.clone(), self.sheet.clone());
        let Self { input_format: format, delimiter, quote, .. } = *self;
        ReadOptions { format, encoding, delimiter, quote, sheet, raw_text, ..ReadOptions::default() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct EndpointColumnArgs {
    /// The column of starts, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    start_column: Option<String>,

    /// The column of targets, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    target_column: Option<String>,
}

impl EndpointColumnArgs {
    pub fn apply(&self, options: ReadOptions) -> ReadOptions {
        ReadOptions { start_column: self.start_column.clone(), target_column: self.target_column.clone(), ..options }
    }
}

/// The options of the commands that add columns to a table.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct QueryArgs {
    #[command(flatten)]
    input: InputArgs,

    /// The table has a header
    #[arg(long, conflicts_with = "no_header")]
    header: bool,

    /// The table has no header
    #[arg(long)]
    no_header: bool,

    /// Add a column with each row's file
    #[arg(long, value_name = "NAME")]
    filename_column: Option<String>,

    /// Drop the result columns of an earlier run, instead of renaming them
    #[arg(long)]
    replace_results: bool,
}

impl QueryArgs {
    pub fn to_options(&self, raw_text: bool) -> ReadOptions {
        ReadOptions {
            header: (self.header || self.no_header).then_some(self.header),
            filename_column: self.filename_column.clone(),
            replace_results: self.replace_results,
            ..self.input.to_options(raw_text)
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write the table here [default: standard output]
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub output: PathBuf,

    /// The output's format [default: from its extension]
    #[arg(long, value_parser = build_keyword_parser::<Format>())]
    format: Option<Format>,

    /// Neither add nor remove the apostrophe that stops a spreadsheet running a cell as a formula
    #[arg(long)]
    pub raw_text: bool,
}

impl OutputArgs {
    pub fn create(&self, inputs: &[&Path]) -> Result<Output> {
        Output::create(
            &self.output,
            WriteOptions { format: self.format, raw_text: self.raw_text, ..WriteOptions::default() },
            inputs,
        )
    }
}

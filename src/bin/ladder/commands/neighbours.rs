use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use word_ladder::{InputFile, Keyword, Metric, QueryKind, QueryTable, ReadOptions, Result, SolveOptions, Solver};

use crate::args::rules::RuleArgs;
use crate::args::tables::{OutputArgs, QueryArgs};
use crate::args::words::WordArgs;
use crate::exit_status::ExitStatus;
use crate::terminal::Terminal;
use crate::terminal::counts::format_count;

/// Measure the neighbourhood of each word or nonword of a table: Coltheart's N, frequencies and OLD20
#[derive(Args)]
#[command(after_help = "\
Examples:
  ladder neighbours stimuli.txt --metrics old20
  ladder neighbours stimuli.csv -d words.txt --counts subtlex.tsv -o measures.csv
  ladder neighbours stimuli.csv -d cmudict.dict --unit token --moves substitute,insert-delete")]
pub struct Neighbours {
    /// Tables or plain lists of words: files, directories, glob patterns, or - for standard input
    #[arg(required = true, value_name = "WORDS")]
    queries: Vec<PathBuf>,

    /// The column of words, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    query_column: Option<String>,

    /// Add these measures
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new([Metric::Old20.name()]).try_map(|name| name.parse::<Metric>()))]
    metrics: Vec<Metric>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    input: QueryArgs,

    #[command(flatten)]
    words: WordArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Neighbours {
    pub fn run(self, terminal: &Terminal) -> Result<ExitStatus> {
        let output = self.output.create(&self.words.list_inputs(&self.queries)?)?;
        let files = InputFile::list(&self.queries)?;
        let dictionary = self.words.load(self.output.raw_text, terminal)?;
        let solver = Solver::new(&dictionary, SolveOptions { rules: self.rules.to_rules(), ..Default::default() })?;
        let options = ReadOptions {
            kind: QueryKind::Words,
            query_column: self.query_column,
            ..self.input.to_options(self.output.raw_text)
        };
        let words = QueryTable::open_files(&files, &options, &dictionary)?;
        let word_count = terminal.write_with_progress("words", output, |output, progress| {
            solver
                .watched_by(progress)
                .write_neighbours(words, &self.metrics, output)?
                .commit()
                .map(|()| progress.done())
        })?;
        terminal.print_info(&format!("{} in {:.2} s", format_count(word_count, "word"), terminal.elapsed_seconds()));
        Ok(ExitStatus::Success)
    }
}

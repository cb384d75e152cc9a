use std::path::PathBuf;

use clap::Args;
use word_ladder::{InputFile, QueryKind, QueryTable, ReadOptions, Result, SolveOptions, Solver};

use crate::args::rules::RuleArgs;
use crate::args::tables::{EndpointColumnArgs, OutputArgs, QueryArgs};
use crate::args::words::WordArgs;
use crate::exit_status::ExitStatus;
use crate::terminal::Terminal;
use crate::terminal::counts::{format_count, format_counts};

/// Judge submitted ladders: the verdict, the first error, and the steps over the shortest
#[derive(Args)]
#[command(after_help = "\
Examples:
  ladder check submissions.csv -o verdicts.parquet
  ladder check answers.jsonl --path-column answer --start cold --target warm")]
pub struct Check {
    /// Tables of ladders: files, directories, glob patterns, or - for standard input
    #[arg(required = true, value_name = "LADDERS")]
    queries: Vec<PathBuf>,

    /// The column of ladders, by name or by number from 1 [default: path or ladder]
    #[arg(long, value_name = "COLUMN")]
    path_column: Option<String>,

    /// The word that every ladder must start with
    #[arg(long, value_name = "WORD", conflicts_with = "start_column")]
    start: Option<String>,

    /// The word that every ladder must end with
    #[arg(long, value_name = "WORD", conflicts_with = "target_column")]
    target: Option<String>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    input: QueryArgs,

    #[command(flatten)]
    columns: EndpointColumnArgs,

    #[command(flatten)]
    words: WordArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Check {
    pub fn run(self, terminal: &Terminal) -> Result<ExitStatus> {
        let output = self.output.create(&self.words.list_inputs(&self.queries)?)?;
        let files = InputFile::list(&self.queries)?;
        let dictionary = self.words.load(self.output.raw_text, terminal)?;
        let solver = Solver::new(&dictionary, SolveOptions { rules: self.rules.to_rules(), ..Default::default() })?;
        let Self { path_column: query_column, start, target, .. } = self;
        let options = ReadOptions {
            kind: QueryKind::Ladders,
            query_column,
            start,
            target,
            ..self.columns.apply(self.input.to_options(self.output.raw_text))
        };
        let ladders = QueryTable::open_files(&files, &options, &dictionary)?;
        let (counts, verdicts) = terminal.write_with_progress("ladders", output, |output, progress| {
            solver.watched_by(progress).check_into(ladders, output)
        })?;
        verdicts.commit()?;
        let ladder_count: u64 = counts.iter().map(|(_, count)| count).sum();
        let summary = format!(
            "{} in {:.2} s: {}",
            format_count(ladder_count, "ladder"),
            terminal.elapsed_seconds(),
            format_counts(counts)
        );
        terminal.print_info(summary.trim_end_matches([':', ' ']));
        Ok(ExitStatus::Success)
    }
}

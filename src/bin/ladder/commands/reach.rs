use std::path::PathBuf;

use clap::Args;
use word_ladder::{Result, SolveOptions, Solver, read_words};

use crate::args::rules::RuleArgs;
use crate::args::tables::OutputArgs;
use crate::args::words::WordArgs;
use crate::exit_status::ExitStatus;
use crate::terminal::Terminal;

/// List every word that one word can reach, nearest first
#[derive(Args)]
#[command(after_help = "\
Examples:
  ladder reach cold --max-steps 2
  ladder reach cold -o cold.parquet
  ladder reach --starts targets.txt -o hints.parquet")]
pub struct Reach {
    /// The word to start from
    #[arg(required_unless_present = "starts", conflicts_with = "starts")]
    start: Option<String>,

    /// Start from each word of this list or table in turn, and add a column `start`
    #[arg(long, value_name = "FILE")]
    starts: Option<PathBuf>,

    /// Go no further than N steps
    #[arg(long, value_name = "N")]
    max_steps: Option<u32>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    words: WordArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Reach {
    pub fn run(self, terminal: &Terminal) -> Result<ExitStatus> {
        let output = self.output.create(&self.words.list_inputs(&self.starts)?)?;
        let dictionary = self.words.load(self.output.raw_text, terminal)?;
        let solver = Solver::new(&dictionary, SolveOptions { rules: self.rules.to_rules(), ..Default::default() })?;
        let starts = self.starts.as_ref().map(|path| read_words(path, &dictionary)).transpose()?;
        terminal.write_with_progress("starts", output, |output, progress| {
            let table = match &starts {
                Some(starts) => solver.watched_by(progress).reach_many(starts, self.max_steps)?,
                None => solver.reach(self.start.as_deref().unwrap_or_default(), self.max_steps)?,
            };
            output.write(table)?.commit()
        })?;
        match Vec::from_iter(starts.iter().flatten().chain(&self.start).filter(|start| !dictionary.contains(start)))[..]
        {
            [] => {}
            [start] => terminal.print_info(&format!("{start} is not listed, so it has no row of its own")),
            ref unlisted => terminal
                .print_info(&format!("{} starts are not listed, so they have no rows of their own", unlisted.len())),
        }
        Ok(ExitStatus::Success)
    }
}

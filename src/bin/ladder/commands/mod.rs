//! The command line and its subcommands.

mod analyze;
mod check;
mod diff;
mod find;
mod manual;
mod neighbours;
mod pairs;
mod reach;
mod solve;
mod summary;

use std::num::NonZeroUsize;
use std::thread::available_parallelism;

use clap::{CommandFactory, Parser, Subcommand};
use word_ladder::{MemoryLimit, Result};

use crate::exit_status::ExitStatus;
use crate::terminal::Terminal;

/// Shortest word ladders in bulk: a dictionary and a table of pairs in, Parquet or CSV out
#[derive(Parser)]
#[command(
    name = "ladder",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  ladder find cold warm
  ladder solve queries.csv -o ladders.parquet

Exit codes:
  0  success
  1  find found no ladder, diff found changes, or --min-found was missed
  2  invalid usage or input
  3  the output could not be written"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// Threads to use, at most 32 or one for each core [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Running", display_order = 900)]
    pub threads: Option<NonZeroUsize>,

    /// Fit the job in this much memory, such as 500M or 2G [default: the container's limit]
    #[arg(long, global = true, value_name = "SIZE", help_heading = "Running", display_order = 901)]
    pub memory_limit: Option<MemoryLimit>,

    /// Print only warnings and errors
    #[arg(short, long, global = true, help_heading = "Running", display_order = 902)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    Solve(Box<solve::Solve>),
    Find(find::Find),
    Reach(reach::Reach),
    Check(check::Check),
    Neighbours(neighbours::Neighbours),
    Analyze(analyze::Analyze),
    Pairs(pairs::Pairs),
    Summary(summary::SummaryCommand),
    Diff(diff::DiffCommand),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    /// A cap for jobs so small that more threads take longer to start than they save.
    pub fn get_thread_limit(&self) -> Option<NonZeroUsize> {
        match self {
            Self::Find(find) if find.uses_embedded_list() => NonZeroUsize::new(2).min(available_parallelism().ok()),
            _ => None,
        }
    }

    pub fn run(self, terminal: &Terminal) -> Result<ExitStatus> {
        match self {
            Self::Solve(command) => command.run(terminal),
            Self::Find(command) => command.run(terminal),
            Self::Reach(command) => command.run(terminal),
            Self::Check(command) => command.run(terminal),
            Self::Neighbours(command) => command.run(terminal),
            Self::Analyze(command) => command.run(terminal),
            Self::Pairs(command) => command.run(terminal),
            Self::Summary(command) => command.run(),
            Self::Diff(command) => command.run(terminal),
            Self::Completions(command) => command.run(Cli::command()),
            Self::Man(command) => command.run(Cli::command()),
        }
    }
}

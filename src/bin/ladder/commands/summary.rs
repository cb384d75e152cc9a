use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use console::style;
use serde_json::{Map, Value, json};
use word_ladder::display::{grouped, printable};
use word_ladder::{Keyword, LongLadder, Result, ResultTable, Summary};

use crate::args::tables::{EndpointColumnArgs, InputArgs};
use crate::exit_status::ExitStatus;
use crate::terminal::counts::format_count;
use crate::terminal::streams::{check_standard_input, write_stdout};

const BAR_WIDTH: u64 = 40;

/// Print the statistics of a result file
#[derive(Args)]
#[command(after_help = "\
Examples:
  ladder summary ladders.parquet
  ladder summary ladders.csv.gz --json")]
pub struct SummaryCommand {
    /// A file that `solve` wrote, or - for standard input
    results: PathBuf,

    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,

    /// Keep the apostrophe that stops a spreadsheet running a cell as a formula
    #[arg(long)]
    raw_text: bool,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    columns: EndpointColumnArgs,
}

impl SummaryCommand {
    pub fn run(self) -> Result<ExitStatus> {
        check_standard_input(&[&self.results])?;
        let summary =
            ResultTable::open(&self.results, &self.columns.apply(self.input.to_options(self.raw_text)))?.summary()?;
        write_stdout(|writer| {
            if self.json { writeln!(writer, "{:#}", build_json(&summary)) } else { print_summary(writer, &summary) }
        })?;
        Ok(ExitStatus::Success)
    }
}

fn build_json(summary: &Summary) -> Value {
    let statuses = summary.statuses.iter().map(|&(status, queries)| (status.name().into(), queries.into()));
    let steps = summary.steps.iter().map(|(steps, queries)| json!({ "steps": steps, "queries": queries }));
    let longest = summary.longest.iter().map(|LongLadder { start, target, steps, path, .. }| {
        json!({ "start": start, "target": target, "steps": steps, "path": (!path.is_empty()).then_some(path) })
    });
    let unlisted = summary.unlisted.iter().map(|(word, queries)| json!({ "word": word, "queries": queries }));
    json!({
        "queries": summary.queries,
        "statuses": Map::from_iter(statuses),
        "steps": Vec::from_iter(steps),
        "longest": Vec::from_iter(longest),
        "unlisted": Vec::from_iter(unlisted),
    })
}

fn print_summary(writer: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let width = grouped(summary.queries).len();
    let statuses = summary.statuses.iter().rev().filter(|&&(_, queries)| queries > 0).map(|&(status, queries)| {
        format!("{:>width$}  {:>5.1}%  {status}", grouped(queries), 100.0 * queries as f64 / summary.queries as f64)
    });
    let max_count = summary.steps.iter().map(|&(_, queries)| queries).fold(1, u64::max);
    let histogram = summary.steps.iter().map(|&(steps, queries)| {
        format!(
            "{steps:>3}  {:>width$}  {}",
            grouped(queries),
            "█".repeat((queries * BAR_WIDTH).div_ceil(max_count) as usize)
        )
    });
    let longest = summary.longest.iter().map(|ladder| {
        let words = if ladder.path.is_empty() {
            format!("{} … {}", ladder.start, ladder.target)
        } else {
            ladder.path.join(" ")
        };
        format!("{}: {words}", format_count(ladder.steps, "step"))
    });
    let unlisted = summary.unlisted.iter().map(|(word, queries)| format!("{:>width$}  {word}", grouped(*queries)));

    writeln!(writer, "{}", style(format_count(summary.queries, "query")).bold())?;
    let sections: [(_, Vec<_>); 4] = [
        (None, statuses.collect()),
        (Some("Queries by steps"), histogram.collect()),
        (Some("Longest ladders"), longest.collect()),
        (Some("Most frequent unlisted words"), unlisted.collect()),
    ];
    for (heading, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        heading.map_or(Ok(()), |heading| writeln!(writer, "\n{}", style(heading).bold()))?;
        lines.iter().try_for_each(|line| writeln!(writer, "  {}", printable(line)))?;
    }
    Ok(())
}

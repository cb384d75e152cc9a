mod manifest;

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use word_ladder::display::grouped;
use word_ladder::{
    Destination, Error, InputFile, Keyword, Paths, QueryTable, ReadOptions, Result, SolveOptions, Solver, Status,
    Strategy, Totals,
};

use crate::exit_status::ExitStatus;
use crate::hints::describe_error;
use manifest::{Manifest, RunOutcome};

use crate::args::rules::RuleArgs;
use crate::args::tables::{EndpointColumnArgs, OutputArgs, QueryArgs};
use crate::args::values::{build_keyword_parser, parse_percent};
use crate::args::words::WordArgs;
use crate::terminal::Terminal;
use crate::terminal::counts::{format_count, format_counts};
use crate::terminal::streams::check_standard_input;

/// Find the shortest ladder for every row of a table
#[derive(Args)]
#[command(after_help = "\
Examples:
  ladder solve queries.csv -o ladders.parquet
  ladder solve queries.parquet -d words.txt --paths none --count -o counts.csv.gz
  ladder solve days/ 'extra/*.xlsx' --filename-column file -o ladders.parquet
  ladder solve queries.csv -o ladders.parquet --min-found 80 --manifest run.json")]
pub struct Solve {
    /// Tables of starts and targets: files, directories, glob patterns, or - for standard input
    #[arg(required = true)]
    queries: Vec<PathBuf>,

    /// How many ladders to give for each query
    #[arg(long, value_parser = build_keyword_parser::<Paths>(), default_value_t)]
    paths: Paths,

    /// With --paths all, stop after N ladders of each query
    #[arg(long, value_name = "N")]
    max_paths: Option<NonZeroU64>,

    /// With --paths all, also list the ladders that repeat no word and are up to N steps longer
    #[arg(long, value_name = "N")]
    extra_steps: Option<u32>,

    /// Give the status too_many_steps where the shortest ladder has more than N steps
    #[arg(long, value_name = "N")]
    max_steps: Option<u32>,

    /// Count the shortest ladders
    #[arg(long)]
    count: bool,

    /// Write 0 for the length and steps where there is no ladder or the start equals the target
    #[arg(long)]
    classic: bool,

    /// Exit 1 and keep the old output if a smaller share of queries has a ladder
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    min_found: Option<f64>,

    /// Write a manifest of the run to this file, as JSON
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,

    /// Override the planner, for benchmarks
    #[arg(long, hide = true, value_parser = build_keyword_parser::<Strategy>(), default_value_t)]
    strategy: Strategy,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    input: QueryArgs,

    #[command(flatten)]
    columns: EndpointColumnArgs,

    /// The start of every row, for a table with one column of targets
    #[arg(long, value_name = "WORD", conflicts_with_all = ["target", "start_column"])]
    start: Option<String>,

    /// The target of every row, for a table with one column of starts
    #[arg(long, value_name = "WORD", conflicts_with = "target_column")]
    target: Option<String>,

    #[command(flatten)]
    words: WordArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Solve {
    pub fn run(self, terminal: &Terminal) -> Result<ExitStatus> {
        let mut manifest = Manifest::new(
            &self.queries[0],
            &self.output.output,
            self.words.dictionary.as_ref(),
            self.describe_options(),
        );
        let manifest_file = self.create_manifest_file()?;
        self.solve_queries(terminal, &mut manifest, manifest_file).inspect_err(|error| {
            let content = manifest.format(RunOutcome::Failed(describe_error(error)), false, terminal.elapsed_seconds());
            let write = |file: Option<Destination>| file.map_or(Ok(()), |file| file.fill(content.as_bytes())?.commit());
            if let Err(error) = self.create_manifest_file().and_then(write) {
                terminal.print_error(&describe_error(&error));
            }
        })
    }

    fn solve_queries(
        &self,
        terminal: &Terminal,
        manifest: &mut Manifest,
        manifest_file: Option<Destination>,
    ) -> Result<ExitStatus> {
        let inputs = self.list_inputs();
        check_standard_input(&inputs)?;
        let mut output = self.output.create(&inputs)?;
        // A check or a manifest needs every row solved, even if no one reads the results.
        if self.min_found.is_some() || self.manifest.is_some() {
            output = output.ignore_closed_pipe();
        }
        let files = InputFile::list(&self.queries)?;
        manifest.record_files(&files);

        let dictionary = self.words.load(self.output.raw_text, terminal)?;
        let Self { paths, max_paths, extra_steps, max_steps, count, classic, strategy, .. } = *self;
        let rules = self.rules.to_rules();
        let solver = Solver::new(
            &dictionary,
            SolveOptions {
                rules,
                paths,
                max_paths,
                extra_steps,
                max_steps,
                count,
                classic,
                strategy,
                ..SolveOptions::default()
            },
        )?;
        if manifest_file.is_some() {
            manifest.record_solver(&solver, terminal.elapsed_seconds());
        }
        let queries = QueryTable::open_files(&files, &self.to_read_options(), &dictionary)?;
        let (totals, results) = terminal.write_with_progress("queries", output, |output, progress| {
            solver.watched_by(progress).solve_into(queries, output)
        })?;
        manifest.record_totals(&totals);

        let found_percent = 100.0 * totals.with_ladder() as f64 / totals.queries().max(1) as f64;
        let missed_threshold = self.min_found.filter(|&min_percent| found_percent < min_percent);
        let outcome = if missed_threshold.is_some() { RunOutcome::MinFoundMissed } else { RunOutcome::Succeeded };
        let content = manifest.format(
            outcome,
            missed_threshold.is_none() && !results.is_pipe_closed(),
            terminal.elapsed_seconds(),
        );
        // Both files are complete before either replaces its predecessor.
        let manifest_file = manifest_file.map(|file| file.fill(content.as_bytes())).transpose()?;
        if missed_threshold.is_none() {
            results.commit()?;
        }
        manifest_file.map(Destination::commit).transpose()?;

        print_totals(&totals, terminal);
        if let Some(min_percent) = missed_threshold {
            terminal.print_error(&format!(
                "{:.1}% of the queries have a ladder, under --min-found {min_percent}; no file of results was replaced",
                (found_percent * 10.0).floor() / 10.0
            ));
            return Ok(ExitStatus::NegativeResult);
        }
        Ok(ExitStatus::Success)
    }

    fn list_inputs(&self) -> Vec<&Path> {
        self.words.iterate_paths().chain(self.queries.iter().map(PathBuf::as_path)).collect()
    }

    fn create_manifest_file(&self) -> Result<Option<Destination>> {
        let Some(path) = &self.manifest else { return Ok(None) };
        if *path == self.output.output {
            return Err(Error::usage("the manifest and the results need a file each; change --manifest or -o"));
        }
        let mut protected = self.list_inputs();
        // In a list of inputs, `-` would mean standard input. An output that is a directory is refused later.
        let output: &Path = if self.output.output == *"-" { "/dev/stdout".as_ref() } else { &self.output.output };
        protected.extend(Some(output).filter(|output| !output.is_dir()));
        Ok(Some(Destination::create(path, &protected)?.ignore_closed_pipe()))
    }

    fn to_read_options(&self) -> ReadOptions {
        ReadOptions {
            start: self.start.clone(),
            target: self.target.clone(),
            ..self.columns.apply(self.input.to_options(self.output.raw_text))
        }
    }

    fn describe_options(&self) -> Value {
        let words = self.words.to_options();
        json!({
            "paths": self.paths.name(),
            "max_paths": self.max_paths,
            "extra_steps": self.extra_steps,
            "max_steps": self.max_steps,
            "count": self.count,
            "classic": self.classic,
            "start": self.start,
            "target": self.target,
            "exclude": Vec::from_iter(self.words.exclude.iter().map(|path| path.to_string_lossy())),
            "top": words.top,
            "ranked": words.ranked,
            "letters_only": words.letters_only,
            "lowercase_only": words.lowercase_only,
            "unit": words.unit.name(),
            "digraphs": words.digraphs,
            "ignore_accents": words.ignore_accents,
            "ignore_stress": words.ignore_stress,
            "form_column": self.words.form_column,
            "counts": self.words.counts.as_ref().map(|path| path.to_string_lossy()),
            "raw_text": self.output.raw_text,
            "min_found": self.min_found,
            "threads": rayon::current_num_threads(),
        })
    }
}

fn print_totals(totals: &Totals, terminal: &Terminal) {
    let mut summary = format!("{} in {:.2} s", format_count(totals.queries(), "query"), terminal.elapsed_seconds());
    if totals.queries() > 0 {
        let statuses = format_counts(Status::ALL.iter().rev().map(|&status| (status, totals.with(status))));
        summary += &format!(": {statuses}; {}", format_count(totals.unlisted_starts, "unlisted start"));
    }
    terminal.print_info(&summary);
    if 2 * totals.unlisted_targets > totals.queries() {
        let unlisted_count = grouped(totals.unlisted_targets);
        let query_count = grouped(totals.queries());
        terminal.print_warning(&format!(
            "{unlisted_count} of {query_count} targets are not listed, so the dictionary may be the wrong one"
        ));
    }
}

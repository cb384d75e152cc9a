use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use clap::Args;
use console::{measure_text_width, style};
use word_ladder::display::{find_changed_letters, mark_changes, printable};
use word_ladder::{Destination, Dictionary, Error, LadderGraph, Paths, Result, Solution, SolveOptions, Solver, Status};

use crate::args::rules::RuleArgs;
use crate::args::words::WordArgs;
use crate::exit_status::ExitStatus;
use crate::terminal::Terminal;
use crate::terminal::counts::format_count;
use crate::terminal::streams::write_stdout;

/// Print the shortest ladder between two words
#[derive(Args)]
#[command(after_help = "\
Examples:
  ladder find cold warm
  ladder find head tail --all --max-paths 5
  ladder find head tail --all -o ladders.svg
  ladder find cat kitten --moves substitute,insert-delete --prefer common")]
pub struct Find {
    /// The first word
    start: String,

    /// The last word
    target: String,

    /// Print every shortest ladder, one on each line
    #[arg(long)]
    all: bool,

    /// Print at most N of all the ladders
    #[arg(long, value_name = "N")]
    max_paths: Option<NonZeroU64>,

    /// Also print the ladders that repeat no word and are up to N steps longer
    #[arg(long, value_name = "N")]
    extra_steps: Option<u32>,

    /// Draw the graph of all shortest ladders in this .svg file, or write it for Graphviz as .dot
    #[arg(short, long, value_name = "FILE", requires = "all", conflicts_with_all = ["max_paths", "extra_steps"])]
    output: Option<PathBuf>,

    /// Accept no ladder of more than N steps
    #[arg(long, value_name = "N")]
    max_steps: Option<u32>,

    #[command(flatten)]
    words: WordArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Find {
    pub fn uses_embedded_list(&self) -> bool {
        self.words.dictionary.is_none()
    }

    pub fn run(self, terminal: &Terminal) -> Result<ExitStatus> {
        let inputs = self.words.list_inputs([])?;
        let picture = self.output.as_deref().map(|path| create_picture(path, &inputs)).transpose()?;
        let dictionary = self.words.load(false, terminal)?;
        let paths =
            if self.all || self.max_paths.is_some() || self.extra_steps.is_some() { Paths::All } else { Paths::One };
        let solver = Solver::new(
            &dictionary,
            SolveOptions {
                rules: self.rules.to_rules(),
                paths,
                max_paths: self.max_paths,
                extra_steps: self.extra_steps,
                max_steps: self.max_steps,
                ..Default::default()
            },
        )?;
        let solutions = solver.solve(&[(&self.start, &self.target)])?;
        let solution = solutions.get(0);

        let Some(steps) = solution.steps() else {
            let lines = [self.explain_failure(&solver, solution.status())]
                .into_iter()
                .chain(self.list_suggestions(&dictionary));
            write_stdout(|writer| lines.into_iter().try_for_each(|line| writeln!(writer, "{}", printable(&line))))?;
            return Ok(ExitStatus::NegativeResult);
        };
        let is_drawn = picture.is_some();
        match picture.zip(if is_drawn { solution.graph()? } else { None }) {
            Some(((file, render), graph)) => file.fill(render(&graph).as_bytes())?.commit()?,
            None if paths == Paths::All => write_stdout(|writer| print_all_ladders(writer, &dictionary, solution))?,
            None => write_stdout(|writer| print_ladder(writer, &dictionary, solution))?,
        }
        terminal.print_info(&match (solution.count(), self.max_paths) {
            (None, _) => format_count(steps, "step"),
            (Some(count), _) if self.extra_steps.is_some() => {
                format!("{} of {}", format_count(count, "shortest ladder"), format_count(steps, "step"))
            }
            (Some(count), Some(max_paths)) if max_paths.get() < count => {
                format!("the first {max_paths} of {} of {}", format_count(count, "ladder"), format_count(steps, "step"))
            }
            (Some(count), _) => format!("{} of {}", format_count(count, "ladder"), format_count(steps, "step")),
        });
        if solution.status() == Status::TooManyLadders && !is_drawn {
            terminal.print_warning(
                "there are too many ladders to list, so that is only the first; add --max-paths N for more",
            );
        }
        self.list_suggestions(&dictionary).for_each(|line| terminal.print_info(&line));
        Ok(ExitStatus::Success)
    }

    fn explain_failure(&self, solver: &Solver, status: Status) -> String {
        let Self { start, target, .. } = self;
        let length = |word: &str| format_count(solver.dictionary().count_letters(word).unwrap_or(0), "letter");
        let reach = |word| format_count(solver.count_reachable(word), "other word");
        let reason = match status {
            Status::MissingWord => "a start and a target are both needed".into(),
            Status::LengthMismatch => format!(
                "{start} has {} and {target} has {}; --moves substitute,insert-delete lets the length change",
                length(start),
                length(target)
            ),
            Status::TooManySteps => {
                format!("the shortest ladder has more than {}", format_count(self.max_steps.unwrap_or(0), "step"))
            }
            Status::StartNotInDictionary => format!("the start, {start}, is not in the dictionary"),
            Status::TargetNotInDictionary => format!("the target, {target}, is not in the dictionary"),
            _ => format!("{start} can reach {}, and {target} can reach {}", reach(start), reach(target)),
        };
        format!("no ladder: {reason}")
    }

    fn list_suggestions(&self, dictionary: &Dictionary) -> impl Iterator<Item = String> {
        let unlisted = [&self.start, &self.target]
            .into_iter()
            .filter(|word| !word.trim().is_empty() && !dictionary.contains(word));
        unlisted.map(|word| match &dictionary.suggest(word, 5)[..] {
            _ if let Some(filter) = dictionary.find_filter(word) => format!("{word} was dropped by --{filter}"),
            [] => format!("{word} is not listed, and no listed word is close to it"),
            nearest => format!("{word} is not listed; the nearest listed words: {}", nearest.join(", ")),
        })
    }
}

type RenderGraph = fn(&LadderGraph) -> String;

fn create_picture(path: &Path, inputs: &[&Path]) -> Result<(Destination, RenderGraph)> {
    let render = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => LadderGraph::to_svg,
        Some("dot" | "gv") => LadderGraph::to_dot,
        _ => return Err(Error::usage(format!("the name of the picture {} must end in .svg or .dot", path.display()))),
    };
    Ok((Destination::create(path, inputs)?, render))
}

/// Prints one word per line, followed by its change. The changed letters are in colour if colour is enabled.
fn print_ladder(writer: &mut dyn Write, dictionary: &Dictionary, solution: Solution) -> io::Result<()> {
    let ladder = solution.ladder().unwrap_or_default();
    let width = |word: &str| measure_text_width(&printable(word));
    let max_width = ladder.iter().map(|word| width(word)).fold(0, usize::max);
    for (index, word) in highlight_changes(dictionary, &ladder).enumerate() {
        let Some(previous) = index.checked_sub(1).map(|previous| ladder[previous]) else {
            writeln!(writer, "{word}")?;
            continue;
        };
        let change = match find_changed_letters(dictionary, [previous, ladder[index]]) {
            [old, new] if old.is_empty() => format!("+{new}"),
            [old, new] if new.is_empty() => format!("-{old}"),
            [old, new] => format!("{old} → {new}"),
        };
        writeln!(
            writer,
            "{word}{:gap$}{}",
            "",
            style(printable(&change)).dim(),
            gap = max_width - width(ladder[index]) + 3
        )?;
    }
    Ok(())
}

fn print_all_ladders(writer: &mut dyn Write, dictionary: &Dictionary, solution: Solution) -> io::Result<()> {
    solution.ladders().try_for_each(|ladder| match console::colors_enabled() {
        true => writeln!(writer, "{}", highlight_changes(dictionary, &ladder).collect::<Vec<_>>().join(" ")),
        false => writeln!(writer, "{}", printable(&ladder.join(" "))),
    })
}

fn highlight_changes(dictionary: &Dictionary, ladder: &[&str]) -> impl Iterator<Item = String> {
    let marked_words = mark_changes(dictionary, ladder).into_iter();
    marked_words.map(|word| {
        format!(
            "{}{}{}",
            printable(word.before),
            style(printable(word.changed)).bold().cyan().underlined(),
            printable(word.after)
        )
    })
}

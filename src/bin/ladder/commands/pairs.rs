use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use word_ladder::{PairOptions, Result, Rules, read_ends, read_pairs};

use crate::args::rules::RuleArgs;
use crate::args::tables::OutputArgs;
use crate::args::values::parse_range;
use crate::args::words::{WordArgs, describe_rank_limit};
use crate::exit_status::ExitStatus;
use crate::terminal::Terminal;
use crate::terminal::counts::format_count;

/// Pick solvable pairs of words at random, as puzzles or as queries for `solve`
#[derive(Args)]
#[command(after_help = "\
Examples:
  ladder pairs 10 --letters 4..5 --steps 5..7 --common 10000 --unique
  ladder pairs 365 --steps 4..8 --balance --distinct-ends --exclude-ends last-year.csv --details
  ladder pairs 1000000 --seed 7 -o queries.parquet")]
pub struct Pairs {
    /// How many pairs
    #[arg(value_name = "N")]
    count: usize,

    /// The letters in the start and in the target, such as 4..6
    #[arg(long, value_name = "A..B", value_parser = parse_range, default_value = "1..")]
    letters: RangeInclusive<u32>,

    /// The steps in a shortest ladder, such as 4..12
    #[arg(long, value_name = "A..B", value_parser = parse_range, default_value = "1..")]
    steps: RangeInclusive<u32>,

    /// Only pairs with exactly one shortest ladder
    #[arg(long)]
    unique: bool,

    /// Only pairs with a shortest ladder entirely among the N most common words
    #[arg(long, value_name = "N")]
    common: Option<u32>,

    /// The start of every pair
    #[arg(long, value_name = "WORD")]
    start: Option<String>,

    /// The target of every pair
    #[arg(long, value_name = "WORD")]
    target: Option<String>,

    /// Use no word as an end twice, except that of --start or --target
    #[arg(long)]
    distinct_ends: bool,

    /// Never use these words as ends: a word list, or a table of pairs. May be repeated
    #[arg(long, value_name = "FILE")]
    exclude_ends: Vec<PathBuf>,

    /// Never give the pairs of this table, in either direction. May be repeated
    #[arg(long, value_name = "FILE")]
    exclude_pairs: Vec<PathBuf>,

    /// Give as many pairs for each value of --steps
    #[arg(long)]
    balance: bool,

    /// Add each pair's ladder, its number of shortest ladders, and the rank of its least common word
    #[arg(long)]
    details: bool,

    /// Allow the embedded list's sexual, violent and otherwise sensitive words
    #[arg(long)]
    allow_sensitive: bool,

    /// The same seed gives the same pairs
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    words: WordArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Pairs {
    pub fn run(self, terminal: &Terminal) -> Result<ExitStatus> {
        let output =
            self.output.create(&self.words.list_inputs(self.exclude_ends.iter().chain(&self.exclude_pairs))?)?;
        let dictionary = self.words.load(self.output.raw_text, terminal)?;
        let Self {
            count,
            letters,
            steps,
            unique,
            common,
            start,
            target,
            distinct_ends,
            balance,
            allow_sensitive,
            seed,
            ..
        } = self;
        let Rules { moves, prefer, .. } = self.rules.to_rules();
        let mut options = PairOptions {
            moves,
            prefer,
            letters,
            steps,
            unique,
            common,
            start,
            target,
            distinct_ends,
            balance,
            allow_sensitive,
            seed,
            ..PairOptions::default()
        };
        for path in &self.exclude_ends {
            options.exclude_ends.extend(read_ends(path, &dictionary)?);
        }
        for path in &self.exclude_pairs {
            options.exclude_pairs.extend(read_pairs(path, &dictionary)?);
        }
        if let Some((max_rank, ranks)) = common.zip(dictionary.ranks()) {
            let kept_count = ranks.iter().filter(|&&rank| rank <= max_rank).count();
            terminal.print_info(&describe_rank_limit("common", max_rank, kept_count, dictionary.len()));
        }

        let pairs =
            terminal.run_with_progress(Some("pairs"), |progress| dictionary.pairs(count, &options, progress))?;
        let details =
            self.details.then(|| dictionary.describe_pairs(&pairs, &options, &Default::default())).transpose()?;
        output.write(details.as_deref().map_or_else(|| pairs.as_slice().into(), Into::into))?.commit()?;
        terminal.print_info(&format!("{} in {:.2} s", format_count(count, "pair"), terminal.elapsed_seconds()));
        Ok(ExitStatus::Success)
    }
}

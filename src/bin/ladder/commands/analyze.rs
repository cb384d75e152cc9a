use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use word_ladder::display::overview_cells;
use word_ladder::{AnalysisFolder, AnalyzeOptions, Error, Format, Metric, Result, WriteOptions};

use crate::args::rules::RuleArgs;
use crate::args::values::{build_keyword_parser, parse_range};
use crate::args::words::WordArgs;
use crate::exit_status::ExitStatus;
use crate::terminal::Terminal;

/// Measure a whole word list: tables of words, components and distances, and a report
#[derive(Args)]
#[command(after_help = "\
Examples:
  ladder analyze -o english
  ladder analyze -d words.txt --edges --format csv -o analysis
  ladder analyze -d words.txt --counts subtlex.tsv --letters 3..8 --metrics betweenness,old20 -o analysis")]
pub struct Analyze {
    /// The directory for the tables and report.html
    #[arg(short, long, value_name = "DIRECTORY")]
    output: PathBuf,

    /// Analyse only the words of these lengths, such as 4..6
    #[arg(long, value_name = "A..B", value_parser = parse_range, default_value = "1..")]
    letters: RangeInclusive<u32>,

    /// Add these measures, with commas between
    #[arg(long, value_delimiter = ',', value_parser = build_keyword_parser::<Metric>())]
    metrics: Vec<Metric>,

    /// Also write a table of all pairs of words that are one step apart
    #[arg(long)]
    edges: bool,

    /// The tables' format
    #[arg(long, value_parser = build_keyword_parser::<Format>(), default_value_t = Format::Parquet)]
    format: Format,

    /// Neither add nor remove the apostrophe that stops a spreadsheet running a cell as a formula
    #[arg(long)]
    raw_text: bool,

    #[command(flatten)]
    words: WordArgs,

    #[command(flatten)]
    rules: RuleArgs,
}

impl Analyze {
    pub fn run(self, terminal: &Terminal) -> Result<ExitStatus> {
        if self.output == *"-" {
            return Err(Error::usage("an analysis is several files; name a directory with -o"));
        }
        let options = WriteOptions { format: Some(self.format), raw_text: self.raw_text, ..WriteOptions::default() };
        let directory = AnalysisFolder::create(&self.output, options, self.edges, &self.words.list_inputs([])?)?;
        let dictionary = self.words.load(self.raw_text, terminal)?;
        let options = AnalyzeOptions {
            rules: self.rules.to_rules(),
            letters: self.letters,
            metrics: self.metrics,
            ..Default::default()
        };
        let analysis = terminal.run_with_progress(None, |progress| dictionary.analyze_with(&options, progress))?;
        directory.write(&analysis, &self.words.title())?;

        let header = ["letters", "words", "edges", "components", "isolated", "largest", "diameter"].map(String::from);
        for [letters, figures @ ..] in [header].into_iter().chain(analysis.overview().map(|row| overview_cells(&row))) {
            terminal.print_info(&format!("{letters:>7}{}", figures.map(|figure| format!("{figure:>12}")).concat()));
        }
        terminal.print_info(&format!(
            "wrote {} and its tables in {:.2} s",
            self.output.join("report.html").display(),
            terminal.elapsed_seconds()
        ));
        Ok(ExitStatus::Success)
    }
}

use std::io::ErrorKind;
use std::path::PathBuf;

use clap::Args;
use word_ladder::{Change, Destination, Diff, DiffOptions, Error, Result, ResultTable};

use crate::args::tables::{EndpointColumnArgs, InputArgs, OutputArgs};
use crate::args::values::build_keyword_parser;
use crate::args::words::WordArgs;
use crate::exit_status::ExitStatus;
use crate::terminal::Terminal;
use crate::terminal::counts::{format_count, format_counts};

/// List the queries whose results differ between two files
#[derive(Args)]
#[command(after_help = "\
Examples:
  ladder diff yesterday.parquet today.parquet
  ladder diff yesterday.parquet today.csv -o changes.csv
  ladder diff old.csv new.csv --old-dictionary old.txt --new-dictionary new.txt --only end_removed")]
#[command(mut_arg("dictionary", |argument| {
    argument.short(None).long("new-dictionary").requires("old_dictionary").help("The word list of the later results")
}))]
pub struct DiffCommand {
    /// The earlier results
    old: PathBuf,

    /// The later results
    new: PathBuf,

    /// Keep only the queries to which one of these changes applies, with commas between
    #[arg(long, value_name = "CHANGE", value_delimiter = ',', value_parser = build_keyword_parser::<Change>())]
    only: Vec<Change>,

    /// The word list of the earlier results, to show which words were removed and added
    #[arg(long, value_name = "FILE", requires = "dictionary", help_heading = "Words")]
    old_dictionary: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    columns: EndpointColumnArgs,

    #[command(flatten)]
    words: WordArgs,
}

impl DiffCommand {
    pub fn run(self, terminal: &Terminal) -> Result<ExitStatus> {
        let inputs = self.words.list_inputs([&self.old, &self.new].into_iter().chain(&self.old_dictionary))?;
        let options = self.columns.apply(self.input.to_options(self.output.raw_text));
        let output = self.output.create(&inputs)?;
        let old = ResultTable::open(&self.old, &options)?;
        let new = ResultTable::open(&self.new, &options)?;
        if let Some((old, new)) = old.provenance().zip(new.provenance()) {
            if old.dictionary_hash != new.dictionary_hash {
                terminal.print_warning("the two files were made with different dictionaries");
            }
            for (rule, old_value) in
                old.rules.as_object().into_iter().flatten().filter(|&(rule, old_value)| new.rules[rule] != *old_value)
            {
                terminal.print_warning(&format!(
                    "the two files were made with different rules: {rule} was {old_value} and is {}",
                    new.rules[rule]
                ));
            }
        }

        let mut options = DiffOptions { only: self.only, ..DiffOptions::default() };
        if let Some(path) = &self.old_dictionary {
            let raw_text = self.output.raw_text;
            options.dictionaries =
                Some([self.words.load_path(Some(path), raw_text, terminal)?, self.words.load(raw_text, terminal)?]);
        }
        let diff = Diff::with_options(old, new, &options)?;
        let counts = diff.counts();
        let changed_count: u64 = counts.iter().map(|(_, queries)| queries).sum();
        match output.write(diff.table()).and_then(Destination::commit) {
            // The exit code still reports changes if the reader closes the pipe early.
            Err(Error::Write { source, .. }) if source.kind() == ErrorKind::BrokenPipe => {}
            Err(error) => return Err(error),
            Ok(()) if changed_count == 0 => terminal.print_info("no changes"),
            Ok(()) => terminal.print_info(&format!(
                "{} changed: {}",
                format_count(changed_count, "query"),
                format_counts(counts)
            )),
        }
        Ok(if changed_count == 0 { ExitStatus::Success } else { ExitStatus::NegativeResult })
    }
}

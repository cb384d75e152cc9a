//! The options that choose the dictionary.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use word_ladder::display::grouped;
use word_ladder::{
    Census, Dictionary, ListFormat, ListOptions, Locale, MemoryLimit, Result, Tuning, Unit, WordOptions, read_counts,
    read_excluded,
};

use super::values::build_keyword_parser;
use crate::terminal::Terminal;
use crate::terminal::counts::format_count;
use crate::terminal::streams::check_standard_input;

const LETTERS_HEADING: &str = "Letters";
const LAYOUT_HEADING: &str = "Word list layout";

#[derive(Args)]
#[command(next_help_heading = "Words", group = ArgGroup::new("counted_list").multiple(true))]
pub struct WordArgs {
    /// The word list [default: the embedded English list]
    #[arg(short, long, value_name = "FILE", group = "counted_list")]
    pub dictionary: Option<PathBuf>,

    /// The list's format [default: from its extension and its lines]
    #[arg(long, value_name = "FORMAT", value_parser = build_keyword_parser::<ListFormat>(), requires = "dictionary", help_heading = LAYOUT_HEADING)]
    dictionary_format: Option<ListFormat>,

    /// The list's encoding, such as latin1 [default: UTF-8, or UTF-16 with its mark]
    #[arg(long, value_name = "NAME", requires = "dictionary", help_heading = LAYOUT_HEADING)]
    dictionary_encoding: Option<String>,

    /// The list's column of words, by name or by number from 1
    #[arg(long, value_name = "COLUMN", requires = "dictionary", help_heading = LAYOUT_HEADING)]
    word_column: Option<String>,

    /// The column of counts in --counts, or else in the list, by name or by number from 1
    #[arg(long, value_name = "COLUMN", requires = "counted_list", help_heading = LAYOUT_HEADING)]
    count_column: Option<String>,

    /// The list's sheet, in a workbook [default: the only one that is not empty]
    #[arg(long, value_name = "NAME", requires = "dictionary", help_heading = LAYOUT_HEADING)]
    dictionary_sheet: Option<String>,

    /// Read a list of any layout: each match in a line, or its first group, is a word
    #[arg(long, value_name = "REGEX", requires = "dictionary", conflicts_with_all = ["dictionary_format", "word_column"], help_heading = LAYOUT_HEADING)]
    word_pattern: Option<String>,

    /// Read a Hunspell list without applying the affixes of its .aff file
    #[arg(long, requires = "dictionary", help_heading = LAYOUT_HEADING)]
    stems_only: bool,

    /// Take the words' frequencies from this list
    #[arg(long, value_name = "FILE", group = "counted_list")]
    pub counts: Option<PathBuf>,

    /// The encoding of the --counts list
    #[arg(long, value_name = "NAME", requires = "counts", help_heading = LAYOUT_HEADING)]
    counts_encoding: Option<String>,

    /// The list is in order, most common word first
    #[arg(long)]
    ranked: bool,

    /// What a letter is: a grapheme cluster, a Hangul jamo, an IPA segment, or a token such as AE1
    #[arg(long, value_parser = build_keyword_parser::<Unit>(), default_value_t, help_heading = LETTERS_HEADING)]
    unit: Unit,

    /// Sequences that are one letter each, such as ij,ch
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = LETTERS_HEADING)]
    digraphs: Vec<String>,

    /// Judge steps on this column of the list, such as a pronunciation
    #[arg(long, value_name = "COLUMN", requires = "dictionary", conflicts_with = "word_pattern", help_heading = LETTERS_HEADING)]
    pub form_column: Option<String>,

    /// Compare letters without their accents or vowel points
    #[arg(long, help_heading = LETTERS_HEADING)]
    ignore_accents: bool,

    /// With --unit token, drop each token's trailing digits
    #[arg(long, help_heading = LETTERS_HEADING)]
    ignore_stress: bool,

    /// Distinguish upper case from lower case
    #[arg(long, help_heading = LETTERS_HEADING)]
    case_sensitive: bool,

    /// The language rules for case folding
    #[arg(long, value_parser = build_keyword_parser::<Locale>(), default_value_t, help_heading = LETTERS_HEADING)]
    locale: Locale,

    /// Never use the words of this list, even as a start or target. May be repeated
    #[arg(long, value_name = "FILE")]
    pub exclude: Vec<PathBuf>,

    /// The encoding of the --exclude lists
    #[arg(long, value_name = "NAME", requires = "exclude", help_heading = LAYOUT_HEADING)]
    exclude_encoding: Option<String>,

    /// Keep only the N most common words, and any that tie with the last
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,

    /// Drop words with digits or punctuation, such as cat's and 3d
    #[arg(long)]
    letters_only: bool,

    /// Drop entries with a capital, such as Paris and NATO
    #[arg(long)]
    lowercase_only: bool,

    #[arg(from_global)]
    memory_limit: Option<MemoryLimit>,

    /// Use tiny windows, chunks and tasks, for tests
    #[arg(long, hide = true)]
    small_thresholds: bool,
}

impl WordArgs {
    pub fn iterate_paths(&self) -> impl Iterator<Item = &Path> {
        self.dictionary.iter().chain(&self.exclude).chain(&self.counts).map(PathBuf::as_path)
    }

    /// Every file that a command reads: the word lists and `others`.
    pub fn list_inputs<'a>(&'a self, others: impl IntoIterator<Item = &'a PathBuf>) -> Result<Vec<&'a Path>> {
        let inputs: Vec<&Path> = self.iterate_paths().chain(others.into_iter().map(PathBuf::as_path)).collect();
        check_standard_input(&inputs).map(|()| inputs)
    }

    pub fn title(&self) -> String {
        format_title(self.dictionary.as_deref())
    }

    pub fn to_options(&self) -> WordOptions {
        let Self {
            case_sensitive,
            locale,
            top,
            ranked,
            letters_only,
            lowercase_only,
            unit,
            ignore_accents,
            ignore_stress,
            ..
        } = *self;
        let (digraphs, tuning) =
            (self.digraphs.clone(), if self.small_thresholds { Tuning::SMALL } else { Tuning::DEFAULT });
        WordOptions {
            case_sensitive,
            locale,
            top,
            ranked,
            letters_only,
            lowercase_only,
            unit,
            digraphs,
            ignore_accents,
            ignore_stress,
            memory_limit: self.memory_limit.or_else(MemoryLimit::read_container_limit),
            tuning,
            ..WordOptions::default()
        }
    }

    /// Reads the dictionary, and reports how many entries were merged, skipped or filtered.
    pub fn load(&self, raw_text: bool, terminal: &Terminal) -> Result<Dictionary> {
        self.load_path(self.dictionary.as_deref(), raw_text, terminal)
    }

    /// Like `load`, for another list with the same options.
    pub fn load_path(&self, path: Option<&Path>, raw_text: bool, terminal: &Terminal) -> Result<Dictionary> {
        let mut options = self.to_options();
        for path in &self.exclude {
            options.exclude.extend(read_excluded(path, self.exclude_encoding.as_deref())?);
        }
        let mut count_column = self.count_column.clone();
        if let Some(path) = &self.counts {
            let (encoding, count_column) = (self.counts_encoding.clone(), count_column.take());
            options.counts =
                Some(read_counts(path, &ListOptions { encoding, count_column, raw_text, ..ListOptions::default() })?);
        }
        let list = ListOptions {
            format: self.dictionary_format,
            encoding: self.dictionary_encoding.clone(),
            word_column: self.word_column.clone(),
            count_column,
            form_column: self.form_column.clone(),
            sheet: self.dictionary_sheet.clone(),
            word_pattern: self.word_pattern.clone(),
            stems_only: self.stems_only,
            raw_text,
            ..ListOptions::default()
        };
        let (dictionary, mut notes) = match path {
            Some(path) => Dictionary::open(path, &list, &options)?,
            None => (Dictionary::english(&options)?, Vec::new()),
        };

        let census = dictionary.census();
        notes.extend(describe_census(census, self.top));
        if let Some(counts) = dictionary.counts().filter(|_| self.counts.is_some()) {
            notes.push(format!(
                "--counts has {} of the words",
                grouped(counts.iter().filter(|&&count| count != 0.0).count() as u64)
            ));
        }
        if path.is_some() || !census.filters.is_empty() || self.counts.is_some() {
            let (words, entries) = (format_count(dictionary.len(), "word"), format_count(census.entries, "entry"));
            notes.insert(0, format!("{}: {words} from {entries}", format_title(path)));
            terminal.print_info(&notes.join("; "));
        }
        Ok(dictionary)
    }
}

fn format_title(path: Option<&Path>) -> String {
    match path {
        None => "the embedded English list".into(),
        Some(path) if path == "-" => "standard input".into(),
        Some(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
    }
}

/// Says how many of `word_count` words have a rank of at most `max_rank`.
pub fn describe_rank_limit(option: &str, max_rank: u32, kept_count: usize, word_count: usize) -> String {
    let ties = if kept_count > max_rank as usize { ", including ties" } else { "" };
    format!("--{option} {max_rank} kept {} of {}{ties}", grouped(kept_count as u64), format_count(word_count, "word"))
}

fn describe_census(census: &Census, top: Option<u32>) -> Vec<String> {
    let Census { entries, merged, merged_by_case, merged_by_form, phrases, blanks, turkish, .. } = *census;
    let repeat_count = merged - merged_by_case - merged_by_form;
    let notes = [
        (repeat_count > 0).then(|| format!("merged {}", format_count(repeat_count, "repeat"))),
        (merged_by_form > 0)
            .then(|| format!("merged {} with the form of another", format_count(merged_by_form, "spelling"))),
        (merged_by_case > 0)
            .then(|| format!("merged {} (see --case-sensitive)", format_count(merged_by_case, "case variant"))),
        (phrases > 0).then(|| format!("skipped {} with a space inside", format_count(phrases, "phrase"))),
        (blanks > 0).then(|| format!("skipped {}", format_count(blanks, "empty entry"))),
        turkish.then(|| "lower-cased the Turkish way (see --locale)".into()),
    ];
    let filters = census.filters.iter().map(|&(option, word_count)| match top {
        Some(top) if option == "top" => {
            describe_rank_limit(option, top, word_count, entries - merged - phrases - blanks)
        }
        _ => format!("--{option} left {}", format_count(word_count, "word")),
    });
    notes.into_iter().flatten().chain(filters).collect()
}

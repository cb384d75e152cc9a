//! Errors, and the typed hints that each front end renders in its own option syntax.

use std::io;

/// The result of any fallible operation in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job failed. A query without a ladder is not an error: it has a [`Status`](crate::Status).
///
/// The message gives the cause. [`hint`](Self::hint) gives the option that may resolve it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options are inconsistent, or cannot be satisfied with this input.
    #[error("{problem}")]
    #[non_exhaustive]
    Usage {
        /// The cause.
        problem: String,
        /// The option that may resolve it.
        hint: Option<Hint>,
    },

    /// An input is malformed or ambiguous.
    #[error("{file}{}: {problem}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
    #[non_exhaustive]
    Input {
        /// The input's name.
        file: String,
        /// The line number from 1, if the input has lines.
        line: Option<u64>,
        /// The cause.
        problem: String,
        /// The option that may resolve it.
        hint: Option<Hint>,
    },

    /// An input could not be opened or read.
    #[error("cannot read {file}: {source}")]
    Read {
        /// The input's name.
        file: String,
        /// The underlying error.
        source: io::Error,
    },

    /// An output could not be written.
    #[error("cannot write {file}: {source}")]
    Write {
        /// The output's name.
        file: String,
        /// The underlying error.
        source: io::Error,
    },

    /// [`Progress::stop`](crate::Progress::stop) was called.
    #[error("the job was stopped")]
    Stopped,
}

/// A change to the options or the input that may resolve an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Use a word list with counts, or set [`WordOptions::ranked`](crate::WordOptions::ranked).
    SetRanked,
    /// Clear [`WordOptions::ranked`](crate::WordOptions::ranked).
    ClearRanked,
    /// Remove this filter, which is named as in [`Census::filters`](crate::Census::filters).
    RemoveFilter(&'static str),
    /// Use [`Paths::All`](crate::Paths::All).
    SetAllPaths,
    /// Raise [`PairOptions::common`](crate::PairOptions::common).
    RaiseCommon,
    /// Set the encoding of this input.
    SetEncoding(InputKind),
    /// Set the format of the query table.
    SetInputFormat,
    /// Set the format of the output.
    SetOutputFormat,
    /// State whether the query table has a header.
    SetHeader,
    /// State whether the cells of the query table are quoted.
    SetQuoting,
    /// Use another quoting style for the query table.
    ChangeQuoteStyle,
    /// Select the start and target columns by name.
    NameEndpointColumns,
    /// Select the start and target columns by name or, for a table without a header, by number.
    NameOrNumberEndpointColumns,
    /// Set the format of the word list to one of these.
    SetListFormat(&'static [&'static str]),
    /// Select the word column by name or number.
    SetWordColumn,
    /// Select the word column by number, or read every cell as a word.
    SetWordColumnOrListFormat,
    /// Select the word column by name if the first row is a header, and by number if it is not.
    SetWordColumnForHeader,
    /// Select the count column by name or number.
    SetCountColumn,
    /// Write the list with one word per line. An exclude list has no layout options.
    UseOneWordPerLine,
    /// Write the list of counts as a table whose header names its words and counts.
    UseWordAndCountHeader,
    /// Write the pairs as a UTF-8 table with the header `start,target`.
    UsePairHeader,
    /// Select a sheet of this workbook by name.
    SetSheet(InputKind),
    /// Read the word list with this regular expression.
    SetWordPattern(&'static str),
    /// Read a Hunspell list without applying its affixes.
    SetStemsOnly,
    /// Set the delimiter of the query table, or give a fixed start or target.
    SetDelimiterOrFixedEndpoint,
    /// Use [`Unit::Token`](crate::Unit::Token).
    SetTokenUnit,
    /// Select the column of forms by name or number.
    SetFormColumn,
    /// Select the column of words to look up, by name or number.
    SetQueryColumn,
    /// Select the column of ladders, by name or number.
    SetPathColumn,
    /// Relax this condition on pairs, which is named like its option, as in `distinct-ends`.
    RelaxCondition(&'static str),
    /// Allow the sensitive words of the embedded list.
    AllowSensitive,
    /// Raise the memory limit.
    RaiseMemoryLimit,
}

/// The role of a text input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// A table of queries or results.
    Table,
    /// The dictionary.
    WordList,
    /// A list of excluded words.
    ExcludeList,
    /// A list of counts for the dictionary.
    CountList,
}

impl Error {
    /// Creates an [`Error::Usage`] without a hint.
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Usage { problem: message.into(), hint: None }
    }

    pub(crate) fn input(file: &str, line: impl Into<Option<u64>>, message: impl ToString) -> Self {
        Self::Input { file: file.to_owned(), line: line.into(), problem: message.to_string(), hint: None }
    }

    pub(crate) fn with_hint(mut self, new_hint: impl Into<Option<Hint>>) -> Self {
        if let Self::Usage { hint, .. } | Self::Input { hint, .. } = &mut self {
            *hint = new_hint.into();
        }
        self
    }

    /// The option that may resolve this error, if there is one.
    pub fn hint(&self) -> Option<Hint> {
        match self {
            Self::Usage { hint, .. } | Self::Input { hint, .. } => *hint,
            _ => None,
        }
    }
}

/// The cause of an input error, before the caller adds its file and line.
#[derive(Debug)]
pub struct Cause {
    pub message: String,
    pub hint: Option<Hint>,
}

impl Cause {
    pub fn new(message: impl Into<String>, hint: impl Into<Option<Hint>>) -> Self {
        Self { message: message.into(), hint: hint.into() }
    }

    pub fn locate(self, file: &str, line: impl Into<Option<u64>>) -> Error {
        Error::input(file, line, self.message).with_hint(self.hint)
    }
}

impl<S: Into<String>> From<S> for Cause {
    fn from(message: S) -> Self {
        Self::new(message, None)
    }
}

//! The options for reading a table.

use crate::engine::NonExhaustive;
use crate::engine::error::Error;
use crate::engine::keyword::reject_keyword;
use crate::io::format::Format;
use crate::io::text::dialect::Quote;

/// What each row of a table holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum QueryKind {
    /// A start and a target, to solve.
    #[default]
    Pairs,
    /// A word or nonword, whose neighbours to find.
    Words,
    /// A ladder to check, and perhaps its start and target.
    Ladders,
}

/// How to read a table. Options that are not set are detected from the file.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// What each row holds.
    pub kind: QueryKind,
    /// The name or the number from 1 of the column of words or ladders, for those kinds.
    pub query_column: Option<String>,
    /// By default from the extension, and CSV if that is unknown.
    pub format: Option<Format>,
    /// The label of a text encoding, such as `latin1`. By default UTF-8, or UTF-16 with a byte-order mark.
    pub encoding: Option<String>,
    /// The byte between cells. A space means any run of spaces.
    pub delimiter: Option<u8>,
    /// How cells are quoted. By default [`Quote::Double`], unless the text also reads as other rows without quoting.
    pub quote: Option<Quote>,
    /// Whether delimited text has a header.
    pub header: Option<bool>,
    /// The start column's name, or its number from 1.
    pub start_column: Option<String>,
    /// The target column's name, or its number from 1.
    pub target_column: Option<String>,
    /// The sheet of a workbook. By default the only one that holds queries.
    pub sheet: Option<String>,
    /// The start of every row. The table then needs only a column of targets.
    pub start: Option<String>,
    /// The target of every row. The table then needs only a column of starts.
    pub target: Option<String>,
    /// The name of a column to add, with each row's file.
    pub filename_column: Option<String>,
    /// Drop the result columns of an earlier run, instead of renaming them.
    pub replace_results: bool,
    /// Keep the apostrophe in word cells such as `'-ing`.
    pub raw_text: bool,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

impl ReadOptions {
    /// If the start (0) or the target (1) of a pair is fixed, that side and its word.
    pub(crate) fn get_fixed_endpoint(&self) -> Option<(usize, &str)> {
        let fixed = self.start.as_deref().map(|word| (0, word)).or(self.target.as_deref().map(|word| (1, word)));
        fixed.filter(|_| self.kind == QueryKind::Pairs)
    }
}

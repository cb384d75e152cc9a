//! The options for reading a word list.

use crate::engine::NonExhaustive;
use crate::engine::error::Error;
use crate::engine::keyword::reject_keyword;

/// A format for word lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum ListFormat {
    /// Each whole line is an entry.
    Lines,
    /// Each line is a word, then a count, a definition or anything else.
    Fields,
    /// Words with commas, semicolons, spaces or line ends between them.
    List,
    /// A column of comma-separated text.
    Csv,
    /// A column of tab-separated text.
    Tsv,
    /// A Hunspell `.dic` file, with the affixes of the `.aff` file beside it if there is one.
    Hunspell,
    /// The CMU Pronouncing Dictionary. With [`Unit::Token`](crate::Unit::Token), its pronunciations are the forms.
    Cmudict,
    /// An array of words, or an object keyed by word.
    Json,
    /// A column of a Parquet file.
    Parquet,
}

/// How to read a word list. Options that are not set are detected from the file.
#[derive(Clone, Debug, Default)]
pub struct ListOptions {
    /// By default from the extension and the lines. Setting it also turns off title detection.
    pub format: Option<ListFormat>,
    /// The label of a text encoding, such as `latin1`. By default UTF-8, or UTF-16 with a byte-order mark.
    pub encoding: Option<String>,
    /// The name of the column of words, or its number from 1.
    pub word_column: Option<String>,
    /// The name of the column of counts, or its number from 1.
    pub count_column: Option<String>,
    /// The name or number of the column that steps are judged on, such as pronunciations.
    pub form_column: Option<String>,
    /// The sheet of a workbook. By default the only one that is not empty.
    pub sheet: Option<String>,
    /// A regular expression for a text of any layout. Each match in a line, or its first group, is an entry.
    pub word_pattern: Option<String>,
    /// Read a Hunspell list without applying the affixes in the `.aff` file beside it.
    pub stems_only: bool,
    /// Keep the apostrophe in table cells such as `'-ing`.
    pub raw_text: bool,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

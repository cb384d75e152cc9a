//! The options for building a dictionary, and the statistics of a build.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::engine::NonExhaustive;
use crate::engine::error::Error;
use crate::engine::keyword::reject_keyword;
use crate::engine::memory_limit::MemoryLimit;
use crate::engine::tuning::Tuning;

/// The language rules for case folding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Locale {
    /// Turkish if at least a tenth of the entries contain `ı` or `İ`.
    #[default]
    Auto,
    /// `I` pairs with `ı`, and `İ` with `i`.
    #[strum(serialize = "tr")]
    Turkish,
    /// Unicode's default rules.
    None,
}

/// What a letter is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Unit {
    /// A grapheme cluster.
    #[default]
    Grapheme,
    /// Like `Grapheme`, except that a Hangul syllable is its two or three jamo.
    Jamo,
    /// An IPA segment. Stress marks, syllable dots and enclosing `/` or `[]` are ignored, and case is not.
    Ipa,
    /// The text between spaces or dots, as in `K AE1 T`. Case is not ignored.
    Token,
}

/// How a list's entries become words, and which words are kept.
#[derive(Clone, Debug, Default)]
pub struct WordOptions {
    /// Distinguish `Polish` from `polish`.
    pub case_sensitive: bool,
    /// The language rules for case folding.
    pub locale: Locale,
    /// Words that are never in a ladder, even as endpoints.
    pub exclude: Vec<String>,
    /// Keep this many of the most common words, and any that tie with the last.
    pub top: Option<u32>,
    /// The entries are in order, most common first.
    pub ranked: bool,
    /// Keep only words made of letters, marks and joiners.
    pub letters_only: bool,
    /// Drop entries that contain an upper-case letter.
    pub lowercase_only: bool,
    /// What a letter is.
    pub unit: Unit,
    /// Sequences that are one letter each, such as `ij`. The longest match applies.
    pub digraphs: Vec<String>,
    /// Compare Latin, Greek and Cyrillic letters without their accents, and Hebrew and Arabic without vowel points.
    pub ignore_accents: bool,
    /// With [`Unit::Token`], drop each token's trailing digits.
    pub ignore_stress: bool,
    /// Frequencies from another list, which replace the list's own. A word that it lacks has the count 0.
    pub counts: Option<Vec<(String, f64)>>,
    /// The limit that every job on the dictionary is sized for.
    pub memory_limit: Option<MemoryLimit>,
    #[doc(hidden)]
    pub tuning: Tuning,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

/// The frequency information of a list's entries.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Commonness<'a> {
    /// There is none.
    Unknown,
    /// A count for each entry. The counts of entries that normalize to one word are added.
    Counts(&'a [f64]),
    /// A rank for each entry, 1 for the most common. Ranks are kept unchanged.
    Ranks(&'a [u32]),
}

/// How many of a list's entries were read, merged, skipped and filtered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// Entries read.
    pub entries: usize,
    /// Entries skipped because they are empty.
    pub blanks: usize,
    /// Entries skipped because they contain a space.
    pub phrases: usize,
    /// Entries that normalize to the same word as an earlier one.
    pub merged: usize,
    /// Those of `merged` that differ in case from every earlier entry for their word.
    pub merged_by_case: usize,
    /// Those of `merged` that are other spellings of an earlier entry's form, such as homophones.
    pub merged_by_form: usize,
    /// Each filter that ran, by name, with the number of words that it left.
    pub filters: Vec<(&'static str, usize)>,
    /// Whether Turkish case folding was used.
    pub turkish: bool,
}

//! What a letter is: maps a text to its compared form (its key), and splits a key into letters.
//!
//! Everything above this module sees only keys and their letters, so it works with every unit.

use std::borrow::Cow;
use std::cmp::Reverse;

use borsh::{BorshDeserialize, BorshSerialize};
use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::accents::{is_tie_bar, strip_accents};
use super::normalize::{CaseFolding, NormalizedWord, is_ignorable, is_space, measure_grapheme};
use super::options::{Unit, WordOptions};
use crate::engine::error::{Error, Hint, Result};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Notation {
    pub case_folding: CaseFolding,
    pub unit: Unit,
    /// Keys, longest first.
    pub digraphs: Vec<String>,
    pub ignore_accents: bool,
    pub ignore_stress: bool,
}

impl From<CaseFolding> for Notation {
    fn from(case_folding: CaseFolding) -> Self {
        Self { case_folding, unit: Unit::Grapheme, digraphs: Vec::new(), ignore_accents: false, ignore_stress: false }
    }
}

impl Notation {
    pub fn new(options: &WordOptions, case_folding: CaseFolding) -> Result<Self> {
        let WordOptions { unit, ignore_accents, ignore_stress, .. } = *options;
        if ignore_stress && unit != Unit::Token {
            return Err(Error::usage("only tokens have stress digits to ignore").with_hint(Hint::SetTokenUnit));
        }
        let notation = Self { case_folding, unit, digraphs: Vec::new(), ignore_accents, ignore_stress };
        let mut digraphs = Vec::new();
        for word in options.digraphs.iter().map(|text| notation.normalize(text)) {
            if word.letter_count < 2 || word.is_phrase {
                return Err(Error::usage(format!("a digraph must be two or more letters, not {:?}", word.spelling)));
            }
            digraphs.push(word.key().to_owned());
        }
        digraphs.sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
        digraphs.dedup();
        Ok(Self { digraphs, ..notation })
    }

    /// Whether a key is the case-folded text, and its letters are its grapheme clusters.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.unit == Unit::Grapheme && self.digraphs.is_empty() && !self.ignore_accents
    }

    #[inline]
    pub fn normalize<'a>(&self, text: &'a str) -> NormalizedWord<'a> {
        if self.is_plain() { self.case_folding.normalize(text) } else { self.convert_to_form(text) }
    }

    /// How a word without another spelling is written. Tokens get dots, because spaces separate a path's words.
    pub fn spell<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.unit == Unit::Token { join_tokens(split_tokens(text), '.', text.len()).into() } else { text.into() }
    }

    fn convert_to_form<'a>(&self, text: &'a str) -> NormalizedWord<'a> {
        let mut word = self.case_folding.normalize(text);
        let mut key = match self.unit {
            Unit::Token => {
                (word.spelling, word.is_phrase) = (self.spell(&word.spelling).into_owned().into(), false);
                let is_stress = |character: char| self.ignore_stress && character.is_ascii_digit();
                let tokens = split_tokens(&word.spelling).map(|token| token.trim_end_matches(is_stress));
                join_tokens(tokens.filter(|token| !token.is_empty()), ' ', text.len())
            }
            // The spelling keeps the ejective mark `ʼ`, which a plain key replaces by an apostrophe.
            Unit::Ipa => {
                let characters = word.spelling.trim_matches(['/', '[', ']']).chars();
                characters
                    .filter(|&character| !matches!(character, 'ˈ' | 'ˌ' | '.') && !is_ignorable(character))
                    .collect()
            }
            Unit::Grapheme | Unit::Jamo => word.key().to_owned(),
        };
        if self.ignore_accents && !key.is_ascii() {
            key = strip_accents(&key).collect();
        }
        if self.unit == Unit::Jamo {
            key = decompose_hangul(&key);
        }
        word.letter_count = self.split_letters(&key).count();
        word.key = Some(key).filter(|key| *key != word.spelling);
        word
    }

    pub fn split_letters<'a>(&self, mut key: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::from_fn(move || {
            let digraph = self.digraphs.iter().find(|digraph| self.starts_with_units(key, digraph));
            let (letter, rest) = key.split_at(digraph.map_or_else(|| self.measure_unit(key), String::len));
            key = self.skip_separator(rest);
            (!letter.is_empty()).then_some(letter)
        })
    }

    fn skip_separator<'a>(&self, key: &'a str) -> &'a str {
        key.strip_prefix(' ').filter(|_| self.unit == Unit::Token).unwrap_or(key)
    }

    /// Whether `key` starts with `prefix`, and a unit ends where it does.
    #[inline]
    fn starts_with_units(&self, key: &str, prefix: &str) -> bool {
        let Some(after_prefix) = key.strip_prefix(prefix) else { return false };
        let mut rest = key;
        while rest.len() > after_prefix.len() {
            rest = self.skip_separator(rest);
            rest = &rest[self.measure_unit(rest)..];
        }
        rest.len() == after_prefix.len()
    }

    /// The length in bytes of the first letter of `key`, without regard to digraphs.
    #[inline]
    fn measure_unit(&self, key: &str) -> usize {
        match self.unit {
            Unit::Token => key.bytes().position(|byte| byte == b' ').unwrap_or(key.len()),
            Unit::Ipa => measure_segment(key),
            Unit::Jamo if let Some(jamo) = key.chars().next().filter(|&character| is_jamo(character)) => {
                jamo.len_utf8()
            }
            Unit::Grapheme | Unit::Jamo => measure_grapheme(key),
        }
    }
}

fn split_tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| character == '.' || is_space(character)).filter(|token| !token.is_empty())
}

fn join_tokens<'a>(tokens: impl Iterator<Item = &'a str>, separator: char, capacity: usize) -> String {
    let mut joined = String::with_capacity(capacity + 1);
    for token in tokens {
        joined.push_str(token);
        joined.push(separator);
    }
    joined.pop();
    joined
}

fn is_jamo(character: char) -> bool {
    matches!(character, '\u{1100}'..='\u{11FF}' | '\u{A960}'..='\u{A97F}' | '\u{D7B0}'..='\u{D7FF}')
}

fn decompose_hangul(text: &str) -> String {
    let mut decomposed = String::with_capacity(3 * text.len());
    for character in text.chars() {
        match character {
            '가'..='힣' => decompose_canonical(character, |jamo| decomposed.push(jamo)),
            _ => decomposed.push(character),
        }
    }
    decomposed
}

/// An IPA segment is a base letter with its marks, and any letter that a tie bar joins to it.
fn measure_segment(text: &str) -> usize {
    // The length marks are among the spacing modifier letters.
    let is_attached = |character| match character {
        ':'
        | '\u{2B0}'..='\u{2FF}'
        | '\u{1D2C}'..='\u{1D6A}'
        | 'ᵸ'
        | '\u{1D9B}'..='\u{1DBF}'
        | 'ⁿ'
        | 'ⁱ'
        | 'ꜛ'
        | 'ꜜ' => true,
        _ => character >= '\u{300}' && is_combining_mark(character),
    };
    let mut needs_base = true;
    for (offset, character) in text.char_indices() {
        if is_attached(character) {
            needs_base |= is_tie_bar(character);
        } else if !std::mem::take(&mut needs_base) {
            return offset;
        }
    }
    text.len()
}

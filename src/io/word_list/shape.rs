//! Detects the layout of a word list's lines, by majority.

use std::collections::HashSet;

use super::counts::is_number;
use super::heuristics::{
    are_token_sequences, get_case_pattern, is_arpabet, is_other_column_name, is_part_of_speech, is_transcription,
    is_word_column_name,
};
use super::line_sample::{LineSample, SAMPLE_LINE_COUNT, get_token};
use super::lines::{LineShape, split_lines, strip_comment};
use super::options::{ListFormat, ListOptions};
use super::title::{TitlePolicy, measure_title};
use crate::engine::error::{Cause, Hint, Result};
use crate::io::format::Format;
use crate::io::text::block::TextBlock;

/// Separators between a word and its definition.
const DEFINITION_MARKERS: [&str; 8] = [" /", " - ", " – ", " — ", " = ", ": ", " (", " ["];

pub enum Shape {
    Lines(LineShape),
    Table {
        delimiter: Option<u8>,
        /// Whether the extension or an option says that this is a table.
        is_declared: bool,
    },
}

impl Shape {
    /// Returns the shape, and the length in bytes of the title.
    pub fn detect(
        block: &TextBlock,
        text: &str,
        format: Option<ListFormat>,
        from_extension: Option<Format>,
        options: &ListOptions,
        title_policy: TitlePolicy,
        has_tokens: bool,
    ) -> Result<(Self, usize)> {
        let is_second_field_form = options.form_column.as_deref() == Some("2");
        let cmudict = LineShape::Cmudict { has_forms: has_tokens || is_second_field_form };
        if format == Some(ListFormat::Cmudict) {
            return Ok((Self::Lines(cmudict), 0));
        } else if format.is_none()
            && options.word_column.is_none()
            && options.count_column.is_none()
            && let Some(shape) = detect_standard_format(text, cmudict)
        {
            return Ok((Self::Lines(shape), 0));
        }
        let title_len = measure_title(text, title_policy);
        let body = &text[title_len..];
        // A sorted list may open with entries that are not typical of it.
        let middle = body.ceil_char_boundary(body.len() / 2);
        let mut sample = LineSample(split_lines(body).filter_map(strip_comment).take(SAMPLE_LINE_COUNT).collect());
        if sample.0.len() == SAMPLE_LINE_COUNT {
            sample.0.extend(split_lines(&body[middle..]).skip(1).filter_map(strip_comment).take(SAMPLE_LINE_COUNT));
        }
        let table = |delimiter, is_declared| Ok((Self::Table { delimiter, is_declared }, 0));
        let has_columns =
            options.word_column.is_some() || options.count_column.is_some() || options.form_column.is_some();
        let has_cells = |delimiter: char| sample.measure_fraction(|line| line.contains(delimiter)) >= 0.5;
        let shape = match format {
            Some(ListFormat::Csv) => return table(None, true),
            Some(ListFormat::Tsv) => return table(Some(b'\t'), true),
            Some(ListFormat::Lines) => LineShape::Whole,
            Some(ListFormat::List) => LineShape::List,
            Some(ListFormat::Hunspell) => return Ok((Self::Lines(LineShape::Hunspell), 0)),
            Some(_) if is_second_field_form => cmudict,
            Some(_) => sample.detect_counts().unwrap_or(LineShape::FirstField),
            // A pronouncing lexicon has a word and then its form, with spaces between them.
            None if is_second_field_form
                && options.count_column.is_none()
                && from_extension.is_none()
                && sample.detect_delimiter().is_none() =>
            {
                cmudict
            }
            None if !has_columns && sample.is_one_line_of_words(from_extension.is_some()) => LineShape::List,
            None if matches!(from_extension, Some(Format::Csv | Format::Tsv)) || has_columns => {
                return table(None, true);
            }
            // Tabs and spaces may be mixed.
            None if sample.measure_fraction(is_word_and_count) >= 0.9 => {
                LineShape::CountAfter { has_more_numbers: false }
            }
            None if has_tokens
                && let Some(delimiter) = ['\t', ',', ';'].into_iter().find(|&delimiter| has_cells(delimiter)) =>
            {
                return table(Some(delimiter as u8), false);
            }
            None if has_tokens => LineShape::Whole,
            None if let Some(delimiter) = sample.detect_delimiter() => return table(Some(delimiter), false),
            None => sample.detect_line_shape().ok_or_else(|| {
                let line = sample.0.iter().find(|line| !get_token(line, 1).is_empty()).unwrap_or(&sample.0[0]);
                let message = "this line may be a phrase, a word with its definition, or several words";
                block.error_at(
                    block.find_offset(line).unwrap_or(0),
                    Cause::new(message, Hint::SetListFormat(&["lines", "fields", "list"])),
                )
            })?,
        };
        Ok((Self::Lines(shape), title_len))
    }
}

/// Detects the formats that have their own comment syntax.
fn detect_standard_format(text: &str, cmudict: LineShape) -> Option<LineShape> {
    let sample_without = |comment| {
        LineSample(
            split_lines(text)
                .filter(|line| !line.starts_with(comment))
                .filter_map(strip_comment)
                .take(SAMPLE_LINE_COUNT)
                .collect(),
        )
    };
    let is_annotated = |line: &str| {
        let annotation = line.trim_start_matches(char::is_alphabetic);
        annotation.len() < line.len() && annotation.bytes().all(|byte| b"*+ ,0123456789".contains(&byte))
    };
    let is_phoneme = |token: &str| {
        token.trim_end_matches(['0', '1', '2']).len() <= 2
            && token.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
            && !is_number(token)
    };
    let has_stress = |token: &str| token.len() == 3;
    let is_pronounced =
        |line: &str| line.split_whitespace().skip(1).any(has_stress) && line.split_whitespace().skip(1).all(is_phoneme);
    if text.starts_with("* ") && sample_without("*").measure_fraction(is_annotated) >= 0.9 {
        return Some(LineShape::GraphBase);
    }
    // In a list of pronunciations alone, the first token is a phoneme too.
    let sample = sample_without(";;;");
    (sample.measure_fraction(is_pronounced) >= 0.9
        && sample.measure_fraction(|line| is_arpabet(get_token(line, 0))) < 0.9)
        .then_some(cmudict)
}

fn is_word_and_count(line: &str) -> bool {
    let word = get_token(line, 0);
    !is_number(word)
        && !word.contains([',', ';', '|'])
        && is_number(get_token(line, 1))
        && get_token(line, 2).is_empty()
}

impl LineSample<'_> {
    fn is_one_line_of_words(&self, is_table: bool) -> bool {
        let [line] = self.0[..] else { return false };
        let cells = || line.split([',', ';']).map(str::trim);
        let is_header = is_table
            && is_word_column_name(cells().next().unwrap_or_default())
            && cells().skip(1).all(is_other_column_name);
        cells().count() > 1 && !is_header && !(cells().count() == 2 && cells().any(is_number))
    }

    fn detect_delimiter(&self) -> Option<u8> {
        let follows_a_word = |line: &str, delimiter: char| {
            line.split_once(delimiter).is_some_and(|(word, _)| delimiter == '\t' || get_token(word, 1).is_empty())
        };
        b"\t,;|"
            .iter()
            .copied()
            .find(|&delimiter| self.measure_fraction(|line| follows_a_word(line, delimiter.into())) >= 0.5)
    }

    fn detect_counts(&self) -> Option<LineShape> {
        let has_count =
            |line: &str| !get_token(line, 1).is_empty() && line.split_whitespace().skip(1).take(3).any(is_number);
        if self.measure_fraction(|line| is_number(get_token(line, 1))) > 0.34
            && self.measure_fraction(|line| has_count(line) || get_token(line, 1).is_empty()) >= 0.5
        {
            return Some(LineShape::CountAfter {
                has_more_numbers: self.measure_fraction(|line| is_number(get_token(line, 2))) > 0.5,
            });
        }
        let starts_with_number = |line: &str| {
            is_number(get_token(line, 0).trim_end_matches(['.', ')', ':'])) && !get_token(line, 1).is_empty()
        };
        (self.measure_fraction(starts_with_number) > 0.6).then_some(LineShape::NumberBefore)
    }

    /// `None` if the lines could be read in more than one way.
    fn detect_line_shape(&self) -> Option<LineShape> {
        let has_flags = |line: &str| {
            line.split_once('/')
                .is_some_and(|(stem, flags)| !stem.is_empty() && !flags.is_empty() && !stem.contains(' '))
        };
        let opens_with_total = self.0.first().is_some_and(|line| line.parse::<u32>().is_ok());
        if self.measure_fraction(has_flags) > if opens_with_total { 0.1 } else { 0.5 } {
            return Some(LineShape::Hunspell);
        } else if let Some(shape) = self.detect_counts() {
            return Some(shape);
        } else if are_token_sequences(&self.0) {
            return Some(LineShape::Whole);
        } else if let Some(marker) = DEFINITION_MARKERS.into_iter().find(|marker| {
            self.measure_fraction(|line| line.split_once(marker).is_some_and(|(word, _)| get_token(word, 1).is_empty()))
                >= 0.5
        }) {
            return Some(LineShape::Marked(marker));
        }
        self.detect_space_separated()
    }

    /// Lines without a count or a marker: words and phrases, or words with something after them.
    fn detect_space_separated(&self) -> Option<LineShape> {
        let count_tokens = |line: &str| line.split_whitespace().count();
        let single_fraction = self.measure_fraction(|line| count_tokens(line) == 1);
        let short_fraction = self.measure_fraction(|line| count_tokens(line) <= 3);
        let has_uppercase_headword =
            |line: &str| get_case_pattern(get_token(line, 0)) == (true, true) && line.contains(char::is_lowercase);
        let is_one_length =
            |line: &str| line.split_whitespace().all(|word| word.chars().count() == get_token(line, 0).chars().count());
        let second_tokens: HashSet<&str> = self.0.iter().map(|line| get_token(line, 1)).collect();
        let is_transcribed =
            |line: &str| !is_transcription(get_token(line, 0)) && line.split_whitespace().skip(1).any(is_transcription);
        if self.0.len() > 1
            && self.measure_fraction(|line| count_tokens(line) >= 3) >= 0.5
            && self.measure_fraction(is_one_length) == 1.0
        {
            return Some(LineShape::List);
        } else if self.measure_fraction(has_uppercase_headword) > 0.5 || self.measure_fraction(is_transcribed) > 0.5 {
            return Some(LineShape::FirstField);
        } else if self.0.is_empty() || single_fraction >= 0.5 || (single_fraction >= 0.1 && short_fraction >= 0.9) {
            return Some(LineShape::Whole);
        }
        let may_be_words = single_fraction > 0.1 || self.0.len() == 1 || self.measure_fraction(is_one_length) > 0.8;
        let has_definitions =
            self.measure_fraction(|line| count_tokens(line) >= 3) >= 0.6 && !self.is_sorted_throughout();
        let has_tags = self.measure_fraction(|line| is_part_of_speech(get_token(line, 1))) > 0.8
            || 10 * second_tokens.len() <= self.0.len();
        (!may_be_words && (has_definitions || has_tags)).then_some(LineShape::FirstField)
    }

    /// Whether the tokens within each line are sorted, as in a sorted list that is wrapped.
    fn is_sorted_throughout(&self) -> bool {
        self.measure_fraction(|line| line.split_whitespace().is_sorted()) > 0.9
    }
}

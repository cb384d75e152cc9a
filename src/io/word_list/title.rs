//! Detects the title of a word list: first lines that are separated from the others, or unlike them.

use super::counts::is_number;
use super::heuristics::{get_case_pattern, is_other_column_name, is_underline, is_word_column_name};
use super::line_sample::{LineSample, SAMPLE_LINE_COUNT, get_token};
use super::lines::{split_lines, strip_comment};

const MAX_TITLE_LINES: usize = 5;

/// Which lines may be skipped as a title.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TitlePolicy {
    /// The format is explicit.
    None,
    /// Only lines that cannot be an entry, because an exclude list must not lose a word.
    ProseOnly,
    Any,
}

/// The length in bytes of the title.
pub fn measure_title(text: &str, policy: TitlePolicy) -> usize {
    let without_comments = split_lines(text).filter(|line| is_separator(line) || strip_comment(line).is_some());
    let first_lines: Vec<&str> =
        without_comments.skip_while(|line| line.trim().is_empty()).take(SAMPLE_LINE_COUNT).collect();
    let last_line = match first_lines.iter().take(MAX_TITLE_LINES + 1).position(|line| is_separator(line)) {
        Some(separator_index @ 1..)
            if is_separated_title(&first_lines[..separator_index], &first_lines[separator_index..]) =>
        {
            first_lines[separator_index]
        }
        _ if let [first, rest @ ..] = &first_lines[..]
            && is_title_line(first.trim(), &sample_entries(rest)) =>
        {
            first
        }
        _ => return 0,
    };
    let title = &text[..text.substr_range(last_line).map_or(0, |range| range.end)];
    match policy {
        TitlePolicy::Any => title.len(),
        TitlePolicy::ProseOnly if split_lines(title).filter_map(strip_comment).all(is_prose) => title.len(),
        _ => 0,
    }
}

fn is_separator(line: &str) -> bool {
    line.trim().is_empty() || is_underline(line)
}

fn sample_entries<'a>(lines: &[&'a str]) -> LineSample<'a> {
    LineSample(lines.iter().copied().filter_map(strip_comment).collect())
}

/// Several words that are neither a row of cells nor a word with its count.
fn is_prose(line: &str) -> bool {
    let has_cells = line.contains('\t') || get_token(line, 0).contains([',', ';', '|']);
    !get_token(line, 1).is_empty() && !is_number(get_token(line, 1)) && !has_cells
}

/// Whether no other line starts with a word of the same case pattern.
fn has_unique_case(line: &str, rest: &LineSample) -> bool {
    let word = get_token(line, 0);
    word.chars().count() > 1
        && rest.measure_fraction(|other| get_case_pattern(get_token(other, 0)) == get_case_pattern(word)) == 0.0
}

/// Whether the lines `above` a separator are a title. `below` starts with the separator.
fn is_separated_title(above: &[&str], below: &[&str]) -> bool {
    let (rest, is_one_line) = (sample_entries(below), above.len() == 1);
    let group_count = below.array_windows().filter(|[a, b]| is_separator(a) && !is_separator(b)).count();
    let is_all_prose = above.iter().all(|line| is_prose(line));
    match group_count {
        0 => false,
        _ if is_one_line && is_underline(below[0]) => true,
        1 if has_unique_case(above[0], &rest) => is_one_line || is_all_prose,
        1 => is_one_line && is_all_prose && rest.0.len() > 1,
        _ => false,
    }
}

/// Whether a first line is a total, a heading, a sentence or a header.
fn is_title_line(first: &str, rest: &LineSample) -> bool {
    // A Hunspell list keeps its total, which helps to detect its format.
    let is_total = first.parse::<u32>().is_ok()
        && rest.measure_fraction(is_number) < 0.5
        && rest.measure_fraction(|line| line.contains('/')) <= 0.1;
    let is_heading = first.ends_with(':') && rest.measure_fraction(|line| line.ends_with(':')) < 0.5;
    let is_sentence = rest.0.len() > 2 && has_unique_case(first, rest);
    let is_header =
        is_word_column_name(get_token(first, 0)) && first.split_whitespace().skip(1).all(is_other_column_name);
    !rest.0.is_empty() && (is_total || is_heading || (is_prose(first) && (is_sentence || is_header)))
}

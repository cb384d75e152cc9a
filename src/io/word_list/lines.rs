//! Extracts the entries from a word list's lines, given their shape.

use memchr::{memchr2, memchr2_iter};
use rayon::prelude::*;

use super::counts::is_number;
use super::entries::{Entries, describe_skipped};
use super::heuristics::is_underline;
use crate::engine::memory::par_concat;
use crate::engine::words::normalize::is_space;
use crate::io::read::column_names::format_names;
use crate::io::text::block::count_lines;

const BYTES_PER_TASK: usize = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineShape {
    /// `cold`, or the phrase `ice cream`.
    Whole,
    /// `cold 120`, perhaps with more fields.
    CountAfter { has_more_numbers: bool },
    /// `120 cold`, or `1. cold`.
    NumberBefore,
    /// `COLD having little heat`.
    FirstField,
    /// `cold - having little heat`.
    Marked(&'static str),
    /// `cold/SY`.
    Hunspell,
    /// `cold, cord, card`.
    List,
    /// `cold*3,1` in the Stanford GraphBase, where `*` starts a comment line.
    GraphBase,
    /// `cold(2)  K OW1 L D`, where `;;;` starts a comment line.
    Cmudict { has_forms: bool },
}

/// Splits at LF, CR or CRLF.
pub fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let line_ends = memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    line_ends.filter_map(move |end| {
        let line_start = std::mem::replace(&mut start, end + 1);
        let is_half_of_crlf =
            line_start == end && text.as_bytes()[end.saturating_sub(1)..].starts_with(b"\r\n") && end > 0;
        (!is_half_of_crlf && line_start < text.len()).then(|| &text[line_start..end])
    })
}

/// Removes the comment and the surrounding spaces. Returns `None` if nothing is left.
#[inline]
pub fn strip_comment(line: &str) -> Option<&str> {
    let line = line.trim_matches(is_space);
    let comment = line
        .bytes()
        .position(|byte| byte == b'#')
        .filter(|&offset| offset == 0 || line[..offset].ends_with([' ', '\t']));
    Some(comment.map_or(line, |offset| line[..offset].trim_end()))
        .filter(|line| !line.is_empty() && !is_underline(line))
}

/// Extracts the entries after the first `title_len` bytes.
pub fn parse_lines(text: &str, title_len: usize, shape: LineShape) -> Entries<'_> {
    let (mut notes, mut rest) = (Vec::new(), &text[title_len..]);
    if title_len > 0 {
        notes.push(format!(
            "skipped the title {}",
            format_names(split_lines(&text[..title_len]).filter_map(strip_comment))
        ));
    }
    if shape == LineShape::Hunspell {
        notes.push("read the stems only, without applying the affixes of an .aff file".into());
        let total = split_lines(rest)
            .find_map(strip_comment)
            .filter(|line| line.split_whitespace().next().is_some_and(is_number));
        rest = total.and_then(|total| rest.substr_range(total)).map_or(rest, |total| &rest[total.end..]);
    }
    // The first line break ends the line before `rest`.
    if rest.len() < text.len() {
        rest = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\n', '\r'])).unwrap_or(rest);
    }
    let chunks: Vec<_> = split_into_chunks(rest).into_par_iter().map(|chunk| shape.parse_chunk(chunk)).collect();
    notes.extend(describe_skipped(chunks.iter().map(|chunk| chunk.comment_count).sum(), "comment"));
    notes.extend(describe_skipped(chunks.iter().map(|chunk| chunk.blank_count).sum(), "blank"));
    let (words, forms, counts): (Vec<_>, Vec<_>, Vec<_>) =
        chunks.into_iter().map(|chunk| (chunk.words, chunk.forms, chunk.counts)).collect();
    Entries {
        words: par_concat(words),
        forms: par_concat(forms),
        count_cells: par_concat(counts),
        notes,
        are_counts_detected: true,
        ..Entries::default()
    }
}

/// Splits `text` into runs of whole lines, each of which is a task for one thread.
pub fn split_into_chunks(mut text: &str) -> Vec<&str> {
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let min_len = BYTES_PER_TASK.min(text.len());
        let mut end =
            memchr2(b'\n', b'\r', &text.as_bytes()[min_len..]).map_or(text.len(), |offset| min_len + offset + 1);
        end += usize::from(text.as_bytes()[end - 1..].starts_with(b"\r\n"));
        chunks.push(&text[..end]);
        text = &text[end..];
    }
    chunks
}

struct ParsedChunk<'a> {
    words: Vec<&'a str>,
    forms: Vec<&'a str>,
    counts: Vec<&'a str>,
    comment_count: usize,
    blank_count: usize,
}

impl LineShape {
    fn parse_chunk(self, text: &str) -> ParsedChunk<'_> {
        let mut words = Vec::with_capacity(count_lines(text.as_bytes()) + 1);
        let (mut forms, mut counts, mut comment_count, mut blank_count) = (Vec::new(), Vec::new(), 0, 0);
        let has_only_words = self == Self::Whole && memchr2(b'#', b'\t', text.as_bytes()).is_none();
        for line in split_lines(text) {
            // The fast path for the usual line, which is one word.
            if has_only_words && line.as_bytes().first().is_some_and(|&byte| byte.is_ascii_alphabetic() || byte >= 0xC3)
            {
                words.push(line);
                continue;
            }
            let is_comment = match self {
                Self::Hunspell => line.starts_with([' ', '\t', '/']),
                Self::GraphBase => line.starts_with('*'),
                Self::Cmudict { .. } => line.starts_with(";;;"),
                _ => false,
            };
            let Some(line) = strip_comment(line).filter(|_| !is_comment) else {
                *if line.trim_matches(is_space).is_empty() { &mut blank_count } else { &mut comment_count } += 1;
                continue;
            };
            let (first, rest) = split_field(line);
            match self {
                Self::Whole => words.push(strip_quotes(take_before(line, "\t"))),
                Self::FirstField => words.push(strip_quotes(if line.contains('\t') {
                    take_before(line, "\t")
                } else {
                    first.trim_end_matches([':', ','])
                })),
                Self::Marked(marker) => words.push(strip_quotes(take_before(line, marker))),
                Self::Hunspell => words.push(split_hunspell_entry(line).0),
                Self::GraphBase => words.push(first.split(['*', '+']).next().unwrap_or(first)),
                Self::Cmudict { has_forms } => {
                    let numbered =
                        first.rsplit_once('(').filter(|(_, number)| number.strip_suffix(')').is_some_and(is_number));
                    words.push(numbered.map_or(first, |(word, _)| word));
                    forms.extend(has_forms.then_some(rest));
                }
                Self::List if line.contains([',', ';']) => words.extend(
                    line.split([',', ';'])
                        .map(|word| strip_quotes(word.trim_matches(|c| is_space(c) || c == '[' || c == ']')))
                        .filter(|word| !word.is_empty()),
                ),
                Self::List => words.extend(line.split_whitespace().map(strip_quotes)),
                Self::NumberBefore => {
                    let is_numbered = is_number(first.trim_end_matches([')', ':']));
                    words.push(if is_numbered { rest } else { line });
                    // `1.` and `1)` number the lines.
                    let is_count = is_numbered && !first.ends_with(['.', ')']);
                    counts.push(if is_count { first.trim_end_matches(':') } else { "" });
                }
                Self::CountAfter { has_more_numbers } => {
                    let (second, after) = split_field(rest);
                    // In `catch 22 140`, the count is 140 and the rest is a phrase.
                    let is_counted = is_number(second) && (has_more_numbers || !is_number(split_field(after).0));
                    words.push(if is_counted { strip_quotes(first.trim_end_matches(':')) } else { line });
                    counts.push(if is_counted { second } else { "" });
                }
            }
        }
        ParsedChunk { words, forms, counts, comment_count, blank_count }
    }
}

fn split_field(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(first, rest)| (first, rest.trim_start()))
}

fn take_before<'a>(line: &'a str, marker: &str) -> &'a str {
    line.split_once(marker).map_or(line, |(word, _)| word)
}

fn strip_quotes(word: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| word.strip_circumfix(quote, quote)).unwrap_or(word)
}

/// Splits a line of a `.dic` file into its stem and its flags, and drops fields such as ` po:noun`.
pub fn split_hunspell_entry(line: &str) -> (&str, &str) {
    let entry = line.split('\t').next().unwrap_or_default();
    let field = entry.match_indices(' ').find(|&(offset, _)| entry.as_bytes().get(offset + 3) == Some(&b':'));
    let entry = field.map_or(entry, |(offset, _)| &entry[..offset]);
    match entry.match_indices('/').find(|&(offset, _)| !entry[..offset].ends_with('\\')) {
        Some((offset, _)) => (&entry[..offset], entry[offset + 1..].split_whitespace().next().unwrap_or_default()),
        None => (entry.trim_end(), ""),
    }
}

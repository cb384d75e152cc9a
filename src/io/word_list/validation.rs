//! Checks the entries of a list whose layout was detected. If many are not words, the detection was wrong.

use super::entries::Entries;
use super::heuristics::are_token_sequences;
use super::line_sample::SAMPLE_LINE_COUNT;
use super::lines::{split_lines, strip_comment};
use super::pattern::match_entries;
use crate::engine::error::{Cause, Hint, InputKind};

/// Longer lists are sampled at even intervals.
const MAX_SAMPLE_SIZE: usize = 1 << 12;
/// Any list may have this many odd entries.
const TOLERATED_COUNT: usize = 3;
const MAX_MARKED_FRACTION: f64 = 0.02;
const MAX_PHRASE_FRACTION: f64 = 0.5;

/// A word: a letter, and then letters, marks, digits, apostrophes and hyphens. It has no quote, so a shell takes
/// it within single quotes.
macro_rules! word {
    () => {
        r"(\pL(?:[\pL\pM\d\x27’-]*[\pL\pM\d])?)"
    };
}

/// The patterns to suggest, strictest first: quoted words, one word on a line, and a line's first word.
const PATTERNS: [&str; 4] = [
    concat!(r#"["“\x27]"#, word!(), r#"["”\x27]"#),
    concat!(r"^[^\pL#]*", word!(), r"\PL*$"),
    concat!(r"^\s*", word!()),
    concat!(r"^[^\pL#]*", word!()),
];

/// Whether `entry` has a character that is markup in lists, and not part of words.
fn has_markup(entry: &str) -> bool {
    entry.contains([
        '"', '“', '”', '(', ')', '[', ']', '{', '}', '<', '>', '*', '%', '=', '\\', '|', '#', '+', '^', '~', '$', ';',
        ',', ':', '/', '@', '!', '?',
    ])
}

/// On failure, returns an entry that shows the problem. `text` is the list's content.
pub fn validate_entries<'a>(entries: &Entries<'a>, text: &str, kind: InputKind) -> Result<(), (&'a str, Cause)> {
    let sample = Vec::from_iter(
        entries.words.iter().step_by(entries.words.len() / MAX_SAMPLE_SIZE + 1).map(|entry| entry.trim()),
    );
    let (phrases, tokens): (Vec<&str>, Vec<&str>) =
        sample.iter().partition(|entry| entry.contains(char::is_whitespace));
    if 2 * phrases.len() > sample.len() && are_token_sequences(&sample) {
        // Other lists take their unit from the dictionary.
        let message = format!("entries such as {:?} contain spaces, and would be skipped as phrases", phrases[0]);
        return if kind == InputKind::WordList {
            Err((phrases[0], Cause::new(message, Hint::SetTokenUnit)))
        } else {
            Ok(())
        };
    } else if tokens.is_empty() && kind == InputKind::WordList {
        // Building the dictionary reports this.
        return Ok(());
    }
    let marked = Vec::from_iter(tokens.into_iter().filter(|entry| has_markup(entry)));
    for (suspects, max_fraction, problem) in [
        (marked, MAX_MARKED_FRACTION, "contain characters that words do not"),
        (phrases, MAX_PHRASE_FRACTION, "contain a space and would be skipped"),
    ] {
        let fraction = suspects.len() as f64 / sample.len() as f64;
        if suspects.len() > TOLERATED_COUNT && fraction > max_fraction {
            let example = String::from_iter(suspects[0].chars().take(60));
            let message = format!(
                "the layout is not recognised: {:.0}% of the entries {problem}, such as {example:?}",
                100.0 * fraction
            );
            return Err((suspects[0], Cause::new(message, suggest_option(text))));
        }
    }
    Ok(())
}

/// The first pattern that finds a word in most lines.
fn suggest_option(text: &str) -> Hint {
    let lines = Vec::from_iter(split_lines(text).filter(|line| strip_comment(line).is_some()).take(SAMPLE_LINE_COUNT));
    let sample = lines.join("\n");
    let is_suitable = |pattern: &&str| {
        match_entries(&sample, pattern).is_ok_and(|entries| 10 * entries.words.len() >= 7 * lines.len())
    };
    PATTERNS.into_iter().find(is_suitable).map_or(Hint::SetListFormat(&["lines"]), Hint::SetWordPattern)
}

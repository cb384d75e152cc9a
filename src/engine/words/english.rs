//! The embedded word list.

use crate::engine::memory::accumulate;

/// Each line is a word, a space and its two-digit SCOWL size, which is lowest for the most common words.
const LIST: &str = include_str!("../../../data/english.txt");
const SENSITIVE_WORDS: &str = include_str!("../../../data/sensitive.txt");
const MIN_LINE_BYTES: usize = 5;

/// The words that generated puzzles avoid.
pub fn iterate_sensitive_words() -> impl Iterator<Item = &'static str> {
    SENSITIVE_WORDS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

/// Returns the words and their ranks.
pub fn parse_embedded_list() -> (Vec<&'static str>, Vec<u32>) {
    // Capacity that is never touched costs nothing.
    let capacity = LIST.len() / MIN_LINE_BYTES;
    let (mut words, mut sizes) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
    let mut counts_below_size = [0; 101];
    let mut line_start = 0;
    for space in memchr::memchr_iter(b' ', LIST.as_bytes()) {
        let digit = |offset: usize| u32::from(LIST.as_bytes()[space + offset] - b'0');
        let size = 10 * digit(1) + digit(2);
        words.push(LIST[line_start..space].trim_ascii_start());
        sizes.push(size);
        counts_below_size[size as usize + 1] += 1;
        line_start = space + 3;
    }
    accumulate(&mut counts_below_size);
    (words, sizes.into_iter().map(|size| counts_below_size[size as usize] + 1).collect())
}

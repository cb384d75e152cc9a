//! Extracts entries with a regular expression.

use rayon::prelude::*;
use regex::Regex;

use super::entries::{Entries, describe_skipped};
use super::lines::{split_into_chunks, split_lines};
use crate::engine::error::{Error, Result};
use crate::engine::memory::par_concat;
use crate::engine::words::limits::{MAX_ENTRY_COUNT, check_list_size};

/// Each match of `pattern` within a line is an entry. If it has groups, the first that took part is.
pub fn match_entries<'a>(text: &'a str, pattern: &str) -> Result<Entries<'a>> {
    let regex = Regex::new(pattern).map_err(|error| {
        // The last line of a syntax error gives its cause.
        Error::usage(format!(
            "invalid word pattern {pattern:?}: {}",
            error.to_string().lines().last().unwrap_or_default()
        ))
    })?;
    // A pattern may match at every character, and each entry takes more memory than that.
    if text.len() > MAX_ENTRY_COUNT {
        let count_matches = |regex: &mut Regex, chunk| {
            split_lines(chunk).flat_map(|line| regex.find_iter(line)).filter(|found| !found.is_empty()).count()
        };
        let entry_count = split_into_chunks(text).into_par_iter().map_with(regex.clone(), count_matches).sum();
        check_list_size(entry_count, 0, None).map_err(|cause| Error::usage(cause.message))?;
    }
    let match_chunk = |regex: &mut Regex, chunk: &'a str| {
        let (mut words, mut unmatched_count) = (Vec::new(), 0);
        for line in split_lines(chunk) {
            let old_len = words.len();
            let groups =
                regex.captures_iter(line).filter_map(|groups| groups.iter().skip(1).flatten().next().or(groups.get(0)));
            words.extend(groups.map(|group| group.as_str()).filter(|word| !word.is_empty()));
            unmatched_count += usize::from(words.len() == old_len);
        }
        (words, unmatched_count)
    };
    let (words, unmatched_counts): (Vec<_>, Vec<_>) =
        split_into_chunks(text).into_par_iter().map_with(regex, match_chunk).unzip();
    let notes = Vec::from_iter(describe_skipped(unmatched_counts.into_iter().sum(), "unmatched"));
    Ok(Entries { words: par_concat(words), notes, ..Entries::default() })
}

//! Formats counts for messages.

use word_ladder::display::grouped;

/// As in `1 word` and `2,000 words`.
pub fn format_count(count: impl TryInto<u64>, noun: &str) -> String {
    match (count.try_into().unwrap_or(u64::MAX), noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (count, Some(stem)) => format!("{} {stem}ies", grouped(count)),
        (count, None) => format!("{} {noun}s", grouped(count)),
    }
}

/// As in `3 found, 1 no_ladder`, leaving out those with none.
pub fn format_counts(counts: impl IntoIterator<Item = (impl std::fmt::Display, u64)>) -> String {
    let parts =
        counts.into_iter().filter(|&(_, count)| count > 0).map(|(name, count)| format!("{} {name}", grouped(count)));
    parts.collect::<Vec<_>>().join(", ")
}

//! Splits the text of a ladder into its words.

use super::normalize::is_space;

/// Words are separated by spaces, commas, semicolons, `>`, `->` or `→`.
pub fn split_path(text: &str) -> impl Iterator<Item = &str> {
    split_at(text, true)
}

/// Like [`split_path`], for words that contain spaces.
pub fn split_path_at_marks(text: &str) -> impl Iterator<Item = &str> {
    split_at(text, false)
}

#[inline]
pub fn is_separator_mark(character: char) -> bool {
    matches!(character, ',' | ';' | '>' | '→')
}

#[inline]
fn split_at(text: &str, splits_at_spaces: bool) -> impl Iterator<Item = &str> {
    // Python and JSON print a list as `["cold", "cord"]`.
    let items = text.trim_ascii().strip_circumfix('[', ']');
    let is_separator = move |character| is_separator_mark(character) || (splits_at_spaces && is_space(character));
    let pieces = items.unwrap_or(text).split_inclusive(is_separator);
    let words = pieces.map(move |piece| {
        let word = piece.strip_suffix("->").or(piece.strip_suffix(is_separator)).unwrap_or(piece);
        let word = if splits_at_spaces { word } else { word.trim_matches(is_space) };
        let unquoted = items.and_then(|_| ['"', '\''].into_iter().find_map(|quote| word.strip_circumfix(quote, quote)));
        unquoted.unwrap_or(word)
    });
    words.filter(|word| !word.is_empty())
}

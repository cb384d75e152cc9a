//! Formats text, numbers and ladders for a page or a terminal.

use std::borrow::Cow;

use crate::engine::analysis::metrics::Overview;
use crate::engine::dictionary::Dictionary;
use crate::engine::words::normalize::letters;
use crate::engine::words::options::Unit;

/// Escapes the control characters and the directional controls in `text`.
///
/// ```
/// assert_eq!(word_ladder::display::printable("red\x1b[31m"), r"red\u{1b}[31m");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// Formats `number` with thousands separators.
///
/// ```
/// assert_eq!(word_ladder::display::grouped(1_234_567), "1,234,567");
/// ```
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// A word of a ladder, split around the letters that its step changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rung<'a> {
    /// The letters before the change.
    pub before: &'a str,
    /// Empty for the first word, and where the step dropped a letter.
    pub changed: &'a str,
    /// The letters after the change.
    pub after: &'a str,
}

/// Splits each word of a ladder around what differs from the word before it.
///
/// ```
/// let words = word_ladder::Dictionary::new(&["cord"], &Default::default())?;
/// assert_eq!(word_ladder::display::mark_changes(&words, &["COLD", "cord"])[1].changed, "r");
/// # Ok::<(), word_ladder::Error>(())
/// ```
pub fn mark_changes<'a>(dictionary: &Dictionary, ladder: &[&'a str]) -> Vec<Rung<'a>> {
    let words = dictionary.table();
    let notation = if words.has_form_column { &words.spelling_table().notation } else { &words.notation };
    let is_same = |(a, b): &(&str, &str)| a == b || notation.normalize(a).key() == notation.normalize(b).key();
    fn split_word(text: &str, unit: Unit) -> Box<dyn DoubleEndedIterator<Item = &str> + '_> {
        if unit == Unit::Token {
            Box::new(text.split('.').filter(|token| !token.is_empty()))
        } else {
            Box::new(letters(text))
        }
    }
    let letters = |text| split_word(text, notation.unit);
    let mark = |(previous, word): (&&'a str, &&'a str)| {
        let prefix_count = letters(previous).zip(letters(word)).take_while(is_same).count();
        let skip_prefix = |text: &'a str| {
            let next_letter = letters(text).nth(prefix_count);
            next_letter.and_then(|letter| text.substr_range(letter)).map_or(text.len(), |range| range.start)
        };
        let start = skip_prefix(word);
        let suffix =
            letters(&previous[skip_prefix(previous)..]).rev().zip(letters(&word[start..]).rev()).take_while(is_same);
        let end =
            suffix.last().and_then(|(_, letter)| word.substr_range(letter)).map_or(word.len(), |range| range.start);
        Rung { before: &word[..start], changed: &word[start..end], after: &word[end..] }
    };
    ladder.first().into_iter().chain(ladder).zip(ladder).map(mark).collect()
}

/// The letters that a step removes, and those that it adds. With a column of forms, they are letters of the forms.
///
/// ```
/// let words = word_ladder::Dictionary::new(&["cord"], &Default::default())?;
/// assert_eq!(word_ladder::display::find_changed_letters(&words, ["cold", "cord"]), ["l", "r"]);
/// # Ok::<(), word_ladder::Error>(())
/// ```
pub fn find_changed_letters(dictionary: &Dictionary, [previous, word]: [&str; 2]) -> [String; 2] {
    let words = dictionary.table();
    if !words.has_form_column {
        return [[word, previous], [previous, word]].map(|step| mark_changes(dictionary, &step)[1].changed.into());
    }
    let split_forms = |text| {
        let ids = words.look_up(text).map_or_else(|_| Vec::new(), |found| words.list_forms(&found).to_vec());
        Vec::from_iter(ids.into_iter().map(|id| Vec::from_iter(words.notation.split_letters(words.key(id)))))
    };
    let (old_forms, new_forms) = (split_forms(previous), split_forms(word));
    // Of a word's forms, the step is between the two that differ least.
    let changes = old_forms.iter().flat_map(|old| new_forms.iter().map(|new| strip_shared_letters(old, new)));
    let change = changes.filter(|[old, new]| old != new).min_by_key(|[old, new]| old.len() + new.len());
    change.unwrap_or_default().map(|letters| letters.join(if words.notation.unit == Unit::Token { " " } else { "" }))
}

fn strip_shared_letters<'a>(old: &'a [&str], new: &'a [&str]) -> [&'a [&'a str]; 2] {
    let prefix_count = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let [old, new] = [old, new].map(|letters| &letters[prefix_count..]);
    let suffix_count = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    [old, new].map(|letters| &letters[..letters.len() - suffix_count])
}

/// Formats the fields of an overview, in the order of their declaration.
pub fn overview_cells(overview: &Overview) -> [String; 7] {
    let Overview { letters, words, edges, components, isolated, largest_component, diameter } = *overview;
    let letters = letters.map_or("all".into(), |letters| letters.to_string());
    let [words, components, isolated, largest, diameter] =
        [words, components, isolated, largest_component, diameter].map(|count| grouped(count.into()));
    [letters, words, grouped(edges), components, isolated, largest, diameter]
}

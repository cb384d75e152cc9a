//! Removes accents and vowel points.

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

/// These are letters of their alphabets, although NFD decomposes them.
const DISTINCT_LETTERS: [char; 6] = ['й', 'ї', 'ў', 'Й', 'Ї', 'Ў'];

/// The characters of `text`, which is in NFC, without the marks of Latin, Greek and Cyrillic letters and without
/// Hebrew and Arabic vowel points.
pub fn strip_accents(text: &str) -> impl Iterator<Item = char> {
    let mut drops_marks = false;
    text.chars().filter_map(move |character| {
        if character >= '\u{300}' && is_combining_mark(character) {
            return (!is_vowel_point(character) && (!drops_marks || is_tie_bar(character))).then_some(character);
        }
        let mut base = None;
        decompose_canonical(character, |part| _ = base.get_or_insert(part));
        let base = base.filter(|&base| is_latin_greek_or_cyrillic(base));
        drops_marks = base.is_some();
        base.filter(|_| !DISTINCT_LETTERS.contains(&character)).or(Some(character))
    })
}

/// A tie bar joins two letters, so it is not an accent of the first.
pub fn is_tie_bar(character: char) -> bool {
    matches!(character, '\u{35C}' | '\u{361}')
}

fn is_latin_greek_or_cyrillic(character: char) -> bool {
    character.is_alphabetic()
        && matches!(character, 'A'..='\u{52F}' | '\u{1D00}'..='\u{1FFF}' | '\u{2C60}'..='\u{2C7F}' | '\u{A640}'..='\u{A7FF}')
}

/// For a combining mark. Hamza and madda, U+0653 to U+0655, are consonants.
fn is_vowel_point(mark: char) -> bool {
    matches!(mark, '\u{591}'..='\u{5C7}' | '\u{FB1E}' | '\u{64B}'..='\u{652}' | '\u{656}'..='\u{65E}' | '\u{670}')
}

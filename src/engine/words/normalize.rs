//! Letters, and the normalized form (the key) in which words are compared.
//!
//! The Unicode libraries are slow per word, so each character's flags are computed once and cached.
//! Only words that contain a flagged character go through those libraries.

use std::borrow::Cow;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use borsh::{BorshDeserialize, BorshSerialize};
use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

use super::packed_ascii::PackedAscii;

const CLASSIFIED: u8 = 1;
/// Lower-casing changes the character.
const UPPERCASE: u8 = 2;
/// Case folding changes the character, as it also does `ſ`.
const FOLDS: u8 = 4;
/// The character is ignorable, or a variant of another one.
const VARIANT: u8 = 8;
const SPACE: u8 = 16;
/// The character may compose with a neighbour, or form a grapheme cluster with it.
const COMBINES: u8 = 32;
const NOT_LETTER: u8 = 64;
const TURKISH: u8 = 128;

static CHARACTER_FLAGS: [AtomicU8; char::MAX as usize + 1] = [const { AtomicU8::new(0) }; _];

#[inline]
fn get_flags(character: char) -> u8 {
    match CHARACTER_FLAGS[character as usize].load(Relaxed) {
        0 => classify_character(character),
        flags => flags,
    }
}

#[cold]
fn classify_character(c: char) -> u8 {
    let composes = canonical_combining_class(c) != 0 || is_nfc_quick([c].into_iter()) != IsNormalized::Yes;
    let clusters = String::from_iter(['a', c, c, 'a']).graphemes(true).count() != 4;
    let is_letter = matches!(c.general_category_group(), GeneralCategoryGroup::Letter | GeneralCategoryGroup::Mark)
        || matches!(c, '\u{200C}' | '\u{200D}');
    let flags = CLASSIFIED
        | (UPPERCASE * u8::from(!c.to_lowercase().eq([c])))
        | (FOLDS * u8::from(!fold_case(c).eq([c])))
        | (VARIANT * u8::from(is_ignorable(c) || unify_variant(c) != c))
        | (SPACE * u8::from(is_space(c)))
        | (COMBINES * u8::from(composes || clusters))
        | (NOT_LETTER * u8::from(!is_letter && !is_ignorable(c)))
        | (TURKISH * u8::from(matches!(c, 'ı' | 'İ')));
    CHARACTER_FLAGS[c as usize].store(flags, Relaxed);
    flags
}

/// Returns the union of the flags of a word's characters, and the character count.
#[inline]
fn scan_word(word: &str) -> (u8, usize) {
    if PackedAscii::new(word.as_bytes()).is_some_and(PackedAscii::is_lowercase_alphabetic) {
        return (CLASSIFIED, word.len());
    }
    word.chars().fold((0, 0), |(flags, count), character| (flags | get_flags(character), count + 1))
}

/// Unicode simple case folding, which keeps `ß` apart from `ss`. The result is lower-cased because
/// folding maps Cherokee to upper case and leaves `İ` unchanged.
fn fold_case(character: char) -> impl Iterator<Item = char> {
    let folded = unicode_case_mapping::case_folded(character).and_then(|code| char::from_u32(code.get()));
    folded.unwrap_or(character).to_lowercase()
}

/// Maps word-final forms to their ordinary letters, and typographic apostrophes to `'`.
fn unify_variant(character: char) -> char {
    match character {
        'ς' => 'σ',
        'ך' => 'כ',
        'ם' => 'מ',
        'ן' => 'נ',
        'ף' => 'פ',
        'ץ' => 'צ',
        '\u{2019}' | '\u{2BC}' => '\'',
        other => other,
    }
}

/// The soft hyphen, the word joiner and the directional controls. ZWJ and ZWNJ are part of a spelling.
pub fn is_ignorable(character: char) -> bool {
    matches!(
        character,
        '\u{AD}' | '\u{2060}' | '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
    )
}

/// White space, the byte-order mark and the zero-width space.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}')
}

pub fn has_uppercase(word: &str) -> bool {
    scan_word(word).0 & UPPERCASE != 0
}

pub fn is_alphabetic(word: &str) -> bool {
    scan_word(word).0 & NOT_LETTER == 0
}

/// A word's letters: its grapheme clusters, without soft hyphens, word joiners and directional marks.
///
/// ```
/// assert_eq!(word_ladder::letters("किला").collect::<Vec<_>>(), ["कि", "ला"]);
/// ```
pub fn letters(word: &str) -> impl DoubleEndedIterator<Item = &str> {
    word.graphemes(true).filter(|cluster| !cluster.chars().all(is_ignorable))
}

/// The number of characters that do not combine with others. For most text it is the number of letters.
#[inline]
pub fn estimate_letter_count(text: &str) -> usize {
    text.chars().filter(|&character| get_flags(character) & COMBINES == 0).count()
}

/// The length in bytes of the first grapheme cluster of `text`.
#[inline]
pub fn measure_grapheme(text: &str) -> usize {
    if text.chars().take(2).any(|character| get_flags(character) & COMBINES != 0) {
        return text.graphemes(true).next().map_or(0, str::len);
    }
    text.chars().next().map_or(0, char::len_utf8)
}

/// The case folding that is applied before words are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum CaseFolding {
    None,
    Simple,
    /// `I` pairs with `ı`, and `İ` with `i`.
    Turkish,
}

/// A word's spelling and its key.
pub struct NormalizedWord<'a> {
    /// Trimmed and in NFC.
    pub spelling: Cow<'a, str>,
    /// `None` if the key is the spelling.
    pub(super) key: Option<String>,
    pub letter_count: usize,
    /// Whether the key differs from the spelling in case.
    pub was_lowercased: bool,
    pub is_phrase: bool,
    /// Whether the word contains `ı` or `İ`.
    pub has_turkish_letter: bool,
}

impl NormalizedWord<'_> {
    #[inline]
    pub fn key(&self) -> &str {
        self.key.as_deref().unwrap_or(&self.spelling)
    }

    #[inline]
    pub fn is_own_key(&self) -> bool {
        self.key.is_none()
    }
}

impl CaseFolding {
    #[inline]
    pub fn normalize(self, text: &str) -> NormalizedWord<'_> {
        let (flags, character_count) = scan_word(text);
        if flags & (FOLDS | VARIANT | SPACE | COMBINES) != 0 {
            return self.normalize_flagged(text.trim_matches(|c| is_space(c) || is_ignorable(c)));
        }
        NormalizedWord {
            spelling: text.into(),
            key: None,
            letter_count: character_count,
            was_lowercased: false,
            is_phrase: false,
            has_turkish_letter: flags & TURKISH != 0,
        }
    }

    fn normalize_flagged(self, word: &str) -> NormalizedWord<'_> {
        let (flags, character_count) = scan_word(word);
        let combines = flags & COMBINES != 0;
        let spelling: Cow<str> = if combines { word.nfc().collect() } else { word.into() };
        // Normalization can replace a character by ones with other flags.
        let flags = if combines { scan_word(&spelling).0 } else { flags };
        let changing_flags = if self == Self::None { VARIANT } else { VARIANT | FOLDS };
        let mut key = (flags & changing_flags != 0).then(|| self.build_key(&spelling));
        let letter_count = if combines {
            key = key.map(|key| key.nfc().collect());
            letters(key.as_deref().unwrap_or(&spelling)).count()
        } else if flags & VARIANT != 0 {
            word.chars().filter(|&character| !is_ignorable(character)).count()
        } else {
            character_count
        };
        NormalizedWord {
            key,
            letter_count,
            was_lowercased: self != Self::None && flags & UPPERCASE != 0,
            is_phrase: flags & SPACE != 0,
            has_turkish_letter: flags & TURKISH != 0,
            spelling,
        }
    }

    fn build_key(self, spelling: &str) -> String {
        if self == Self::Simple && spelling.is_ascii() {
            return spelling.to_ascii_lowercase();
        }
        let mut key = String::with_capacity(spelling.len());
        for character in spelling.chars().filter(|&character| !is_ignorable(character)).map(unify_variant) {
            match (self, character) {
                (Self::Turkish, 'I') => key.push('ı'),
                (Self::Turkish, 'İ') => key.push('i'),
                _ if self == Self::None || get_flags(character) & FOLDS == 0 => key.push(character),
                _ => key.extend(fold_case(character)),
            }
        }
        key
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cached_flags_give_the_same_key_as_the_unicode_libraries() {
        for c in ('\0'..='\u{1FFFF}').filter(|&c| !is_space(c)) {
            let word = String::from_iter(['e', c, c, '한', c]);
            let kept = word.nfc().filter(|&c| !is_ignorable(c));
            let expected: String = kept.map(unify_variant).flat_map(fold_case).nfc().collect();
            let normalized = CaseFolding::Simple.normalize(&word);
            assert_eq!(normalized.key(), expected, "{c:?}");
            assert_eq!(normalized.letter_count, letters(&expected).count(), "{c:?}");
            assert_eq!(CaseFolding::Simple.normalize(&expected).key(), expected, "a key must be its own key: {c:?}");
        }
    }
}

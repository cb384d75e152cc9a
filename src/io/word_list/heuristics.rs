//! Tests for cells and lines that are column names, parts of speech or titles rather than entries.

use crate::io::read::column_names::normalize_name;

pub const WORD_NAMES: &[&str] = &["word", "words", "headword", "lemma", "term", "entry", "token", "spelling"];
/// This many of the first `WORD_NAMES` are a header even when alone on the first line. The others may be words.
pub const UNAMBIGUOUS_NAME_COUNT: usize = 3;
pub const COUNT_NAMES: &[&str] = &["count", "counts", "frequency", "freq", "freqcount", "occurrences"];
const OTHER_NAMES: &[&str] = &[
    "category",
    "class",
    "comment",
    "definition",
    "definitions",
    "description",
    "example",
    "gloss",
    "id",
    "index",
    "ipa",
    "language",
    "length",
    "letters",
    "meaning",
    "note",
    "notes",
    "partofspeech",
    "phonemes",
    "pos",
    "pronunciation",
    "rank",
    "score",
    "tag",
    "translation",
    "type",
];
const PARTS_OF_SPEECH: &[&str] = &[
    "n",
    "v",
    "a",
    "adj",
    "adv",
    "noun",
    "verb",
    "adjective",
    "adverb",
    "pron",
    "prep",
    "conj",
    "nn",
    "vb",
    "jj",
    "rb",
];

pub fn is_word_column_name(cell: &str) -> bool {
    WORD_NAMES.contains(&normalize_name(cell).as_str())
}

pub fn is_other_column_name(cell: &str) -> bool {
    COUNT_NAMES.contains(&normalize_name(cell).as_str()) || OTHER_NAMES.contains(&normalize_name(cell).as_str())
}

pub fn is_part_of_speech(cell: &str) -> bool {
    PARTS_OF_SPEECH.contains(&cell.trim_matches(['.', '(', ')']).to_lowercase().as_str())
}

/// Whether `cell` is between slashes or brackets, or has a letter or a mark from the IPA blocks. The schwa
/// does not count, because Azerbaijani spells many words with it.
pub fn is_transcription(cell: &str) -> bool {
    let is_ipa = |c: char| matches!(c, '\u{250}'..='\u{2AF}' | 'ˈ' | 'ˌ' | 'ː') && c != 'ə';
    cell.starts_with(['/', '[']) && cell.ends_with(['/', ']']) || cell.contains(is_ipa)
}

/// Whether a word starts with an upper-case letter, and whether it has one later.
pub fn get_case_pattern(word: &str) -> (bool, bool) {
    (word.starts_with(char::is_uppercase), word.chars().skip(1).any(char::is_uppercase))
}

/// Whether `line` is a row of dashes or similar, as under a title.
pub fn is_underline(line: &str) -> bool {
    line.trim().len() >= 3 && line.trim().bytes().all(|byte| b"-=*_~".contains(&byte))
}

const ARPABET: &str =
    "AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y Z ZH";

pub fn is_arpabet(token: &str) -> bool {
    ARPABET.split(' ').any(|phoneme| phoneme == token.trim_end_matches(['0', '1', '2']))
}

/// Whether `lines` are words that are written as phonemes with spaces between them: short tokens that repeat.
pub fn are_token_sequences(lines: &[&str]) -> bool {
    let tokens = Vec::from_iter(lines.iter().flat_map(|line| line.split_whitespace()));
    let character_count: usize = tokens.iter().map(|token| token.chars().count()).sum();
    let do_repeat = || 4 * foldhash::HashSet::from_iter(&tokens).len() <= 3 * tokens.len();
    let starts_short = |line: &&str| line.split_whitespace().next().is_some_and(|token| token.chars().count() == 1);
    2 * tokens.len() >= 5 * lines.len()
        && (tokens.iter().all(|token| is_arpabet(token))
            || (character_count < 2 * tokens.len()
                && 2 * lines.iter().copied().filter(starts_short).count() > lines.len()
                && do_repeat()))
}

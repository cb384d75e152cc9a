//! Spelling suggestions for an unlisted word.

use rapidfuzz::distance::osa;
use rayon::prelude::*;

use super::WordId;
use super::accents::strip_accents;
use super::table::WordTable;

const MAX_EDIT_DISTANCE: usize = 2;

/// Up to `max_count` of the spellings at the minimum edit distance from `text`, most common first. Those that
/// differ from it only in accents are nearer than any other.
pub fn find_suggestions<'a>(words: &'a WordTable, text: &str, max_count: usize) -> Vec<&'a str> {
    let (spellings, text) = (words.spelling_table(), words.spell(text));
    let query = spellings.notation.normalize(&text);
    let (characters, unaccented) = (Vec::from_iter(query.key().chars()), Vec::from_iter(strip_accents(query.key())));
    let letter_counts = query.letter_count.saturating_sub(MAX_EDIT_DISTANCE)..=query.letter_count + MAX_EDIT_DISTANCE;
    let measure_distance = |key: &str| {
        if strip_accents(key).eq(unaccented.iter().copied()) {
            return Some((0, key != query.key()));
        }
        // An edit adds at most one new character and shifts the others by one, which rules out most words cheaply.
        let is_near = |index: usize, character| {
            characters
                .iter()
                .skip(index.saturating_sub(MAX_EDIT_DISTANCE))
                .take(2 * MAX_EDIT_DISTANCE + 1)
                .any(|&other| other == character)
        };
        if key
            .chars()
            .enumerate()
            .filter(|&(index, character)| !is_near(index, character))
            .nth(MAX_EDIT_DISTANCE)
            .is_some()
        {
            return None;
        }
        let arguments = osa::Args::default().score_cutoff(MAX_EDIT_DISTANCE);
        osa::distance_with_args(characters.iter().copied(), key.chars(), &arguments).map(|distance| (distance, false))
    };
    let score = |spelling: WordId| {
        let id = words
            .spellings
            .as_ref()
            .map_or(Some(spelling), |spellings| spellings.forms.row(spelling).first().copied())?;
        let distance = measure_distance(spellings.key(spelling))?;
        Some((distance, words.get_rank(id), spellings.letter_count(spelling) != query.letter_count, spelling))
    };
    let ids = letter_counts.into_par_iter().flat_map(|letter_count| spellings.ids_with_length(letter_count));
    let mut candidates: Vec<_> = ids.filter_map(score).collect();
    candidates.sort_unstable();
    let nearest = candidates.chunk_by(|a, b| a.0 == b.0).next().unwrap_or_default();
    nearest.iter().take(max_count).map(|&(.., spelling)| spellings.spelling(spelling)).collect()
}

//! Parses counts, which may have thousands separators or decimal commas.

use rayon::prelude::*;

use crate::engine::error::Result;

/// How R, pandas and spreadsheets write a missing value.
const MISSING_MARKERS: [&str; 6] = ["", "NA", "N/A", "#N/A", "NaN", "NULL"];

pub fn is_number(text: &str) -> bool {
    parse_number(text).is_some()
}

fn is_grouped(text: &str, separator: char) -> bool {
    let is_digit_group = |group: &str, sizes: std::ops::RangeInclusive<usize>| {
        sizes.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    text.split_once(separator).is_some_and(|(first, rest)| {
        is_digit_group(first, 1..=3)
            && !first.starts_with('0')
            && rest.split(separator).all(|group| is_digit_group(group, 3..=3))
    })
}

fn parse_number(text: &str) -> Option<f64> {
    // `nan` and `inf` are words.
    let parse_plain = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    parse_plain(text).or_else(|| {
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let (integer_part, fraction) =
            text.split_once('.').filter(|(integer_part, _)| is_grouped(integer_part, ',')).unwrap_or((text, "0"));
        match [',', '.', ' ', '\u{A0}', '\u{202F}', '\'', '_']
            .into_iter()
            .find(|&separator| is_grouped(integer_part, separator))
        {
            Some(separator) => parse_plain(&format!("{}.{fraction}", integer_part.replace(separator, ""))),
            None => parse_plain(&text.replacen(',', ".", 1)),
        }
    })
}

/// Returns the counts, with 0 for a missing one, or else the first ambiguous cell.
pub fn parse_counts<'a>(cells: &[&'a str]) -> Result<Vec<f64>, &'a str> {
    let cells = || cells.par_iter().with_min_len(1 << 14).map(|cell| cell.trim());
    let find_cell = |separator: char, grouped: bool| {
        cells().find_first(|cell| cell.contains(separator) && is_grouped(cell, separator) == grouped)
    };
    // Beside `987`, the dot of `1.234` may be either separator.
    if let Some(cell) = find_cell('.', true)
        .filter(|_| find_cell('.', false).is_none() && cells().any(|cell| cell.matches('.').count() != 1))
    {
        return Err(cell);
    }
    let has_decimal_commas = cells().any(|cell| cell.contains(',') && !cell.contains('.') && !is_grouped(cell, ','));
    let parse_cell = |cell: &'a str| match cell {
        _ if MISSING_MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(cell)) => Ok(0.0),
        _ if has_decimal_commas => parse_number(&cell.replacen(',', ".", 1)).ok_or(cell),
        _ => parse_number(cell).ok_or(cell),
    };
    cells().map(parse_cell).collect::<Vec<_>>().into_iter().collect()
}

/// Whether `numbers`, parsed from `cells`, identify the rows: dice rolls, serial numbers, or ranks with ties.
pub fn are_labels(numbers: &[f64], cells: &[&str]) -> bool {
    let is_fixed_width = || cells.iter().all(|cell| cell.trim().len() == cells[0].trim().len());
    let is_consecutive = || numbers.is_sorted_by(|a, b| a + 1.0 == *b);
    // A tied rank repeats the one above it.
    let is_ranking = || {
        numbers[0] == 1.0
            && (2..).zip(numbers.array_windows()).all(|(row, [above, rank])| rank == above || *rank == f64::from(row))
    };
    numbers.len() > 1
        && numbers[0] < numbers[numbers.len() - 1]
        && ((numbers.is_sorted_by(|a, b| a < b) && (is_consecutive() || is_fixed_width())) || is_ranking())
}

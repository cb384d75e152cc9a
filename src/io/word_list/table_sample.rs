//! Detects whether a table of words has a header, and which columns have the words and the counts.

use super::columns::{SelectedColumns, find_only, find_requested_column, select_columns};
use super::counts::is_number;
use super::heuristics::{
    UNAMBIGUOUS_NAME_COUNT, WORD_NAMES, get_case_pattern, is_other_column_name, is_part_of_speech, is_transcription,
    is_word_column_name,
};
use super::options::ListOptions;
use crate::engine::error::{Cause, Hint, Result};
use crate::io::read::column_names::{format_names, normalize_name, parse_column_number};
use crate::io::text::sample::SampleRow;

/// The first rows of a table of words, below any title.
pub struct TableSample<'a> {
    pub first: &'a SampleRow,
    pub rest: &'a [SampleRow],
    pub is_declared: bool,
    pub options: &'a ListOptions,
}

impl TableSample<'_> {
    pub fn column_count(&self) -> usize {
        let mut widths: Vec<usize> = self.rest.iter().map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        widths.get(widths.len() / 2).map_or(0, |&column_count| column_count).max(self.first.cells.len())
    }

    /// Whether `predicate` holds for most of the column's cells, ignoring a first row that may be a header.
    fn holds_for_majority(&self, column: usize, predicate: impl Fn(&str) -> bool) -> bool {
        let rows = if self.rest.is_empty() { std::slice::from_ref(self.first) } else { self.rest };
        let cells = rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
        2 * cells.clone().filter(|cell| predicate(cell)).count() > cells.count()
    }

    /// Whether the first row is a header, and the columns to read.
    pub fn detect_roles(&self) -> Result<(bool, SelectedColumns), Cause> {
        let mut names: Vec<&str> = (0..self.column_count()).map(|column| self.first.cell(column)).collect();
        let form = self.options.form_column.as_deref().and_then(|requested| find_requested_column(&names, requested));
        let columns = || (0..self.column_count()).filter(|&column| Some(column) != form);
        let numeric_columns: Vec<usize> =
            columns().filter(|&column| self.holds_for_majority(column, is_number)).collect();
        let could_be_words = |&column: &usize| {
            !numeric_columns.contains(&column)
                && self.holds_for_majority(column, |cell| {
                    !cell.contains(' ') && !is_part_of_speech(cell) && (column == 0 || !is_transcription(cell))
                })
        };
        let only_candidate = find_only(columns().filter(could_be_words))
            .or(find_only(columns().filter(|column| !numeric_columns.contains(column))))
            .or(find_only(columns()));
        if self.has_header(&numeric_columns, only_candidate)? {
            return select_columns(&names, only_candidate.into_iter(), self.options).map(|selected| (true, selected));
        }
        let numbers: Vec<String> = (1..=names.len()).map(|number| number.to_string()).collect();
        names = numbers.iter().map(String::as_str).collect();
        let selected @ SelectedColumns { word, count, .. } =
            select_columns(&names, only_candidate.into_iter(), self.options).map_err(|cause| match cause.hint {
                Some(Hint::SetWordColumn) if self.options.word_column.is_none() => {
                    Cause::new(cause.message, Hint::SetWordColumnOrListFormat)
                }
                _ => cause,
            })?;
        let later_column = find_only(numeric_columns.iter().copied().filter(|&column| column > word));
        let count = count.or(later_column).or(find_only(numeric_columns.into_iter().filter(|&column| column != word)));
        Ok((false, SelectedColumns { count, ..selected }))
    }

    fn has_header(&self, numeric_columns: &[usize], only_candidate: Option<usize>) -> Result<bool, Cause> {
        let cells = || self.first.cells.iter().filter(|cell| !cell.is_empty());
        let requested = || {
            [&self.options.word_column, &self.options.count_column, &self.options.form_column]
                .into_iter()
                .filter_map(Option::as_deref)
        };
        let word = self.first.cell(only_candidate.unwrap_or(0));
        let has_unique_case = self.rest.len() > 2
            && word.chars().count() > 1
            && self
                .rest
                .iter()
                .all(|row| get_case_pattern(row.cell(only_candidate.unwrap_or(0))) != get_case_pattern(word));
        let is_ambiguous = match self.column_count() {
            _ if requested().any(|requested| parse_column_number(requested).is_none()) => return Ok(true),
            _ if numeric_columns.iter().any(|&column| !self.first.cell(column).is_empty()) => {
                return Ok(!numeric_columns.iter().any(|&column| is_number(self.first.cell(column))));
            }
            1 if self.is_declared && WORD_NAMES[..UNAMBIGUOUS_NAME_COUNT].contains(&normalize_name(word).as_str()) => {
                return Ok(true);
            }
            1 => self.is_declared && (is_word_column_name(word) || has_unique_case),
            _ if cells().any(|cell| is_word_column_name(cell)) && cells().any(|cell| is_other_column_name(cell)) => {
                return Ok(true);
            }
            column_count => {
                let is_short =
                    |column| !self.first.cell(column).contains(' ') && !is_part_of_speech(self.first.cell(column));
                let looks_like_names = (0..column_count).all(is_short)
                    && (0..column_count).any(|column| {
                        self.holds_for_majority(column, |cell| cell.contains(' ') || is_part_of_speech(cell))
                    });
                looks_like_names
                    && (has_unique_case || cells().any(|cell| is_word_column_name(cell) || is_other_column_name(cell)))
            }
        };
        if is_ambiguous && self.options.word_column.is_none() {
            let message = format!("{} may be a header or an entry", format_names(cells()));
            return Err(Cause::new(message, Hint::SetWordColumnForHeader));
        }
        Ok(false)
    }
}

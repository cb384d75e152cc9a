//! The word and count columns of a list that is a table.

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, StringArray};
use arrow_schema::DataType;

use super::entries::{Entries, describe_skipped};
use super::heuristics::{COUNT_NAMES, WORD_NAMES};
use super::options::ListOptions;
use crate::engine::error::{Cause, Error, Hint, Result};
use crate::engine::memory_limit::MemoryLimit;
use crate::engine::words::limits::check_list_size;
use crate::io::parallel::for_each_ordered;
use crate::io::read::column_names::{find_columns, format_names, parse_column_number};
use crate::io::table::chunks::{Chunk, Chunks};
use crate::io::table::conversion::cast_to_strings;

#[derive(Default)]
pub struct WordColumns {
    /// One array for each chunk of the table.
    pub words: Vec<StringArray>,
    /// Empty if the list gives no forms.
    pub forms: Vec<StringArray>,
    /// The counts if they are text, and if they are numbers. At least one is empty.
    pub count_cells: Vec<StringArray>,
    pub counts: Vec<f64>,
    pub notes: Vec<String>,
    /// Whether a word that starts with `#` is a comment.
    pub has_comments: bool,
    /// As in [`Entries`].
    pub is_layout_detected: bool,
    pub are_counts_detected: bool,
}

impl WordColumns {
    pub fn from_words(words: impl IntoIterator<Item = impl AsRef<str>>, notes: Vec<String>) -> Self {
        Self { words: vec![words.into_iter().map(Some).collect()], notes, ..Self::default() }
    }

    pub fn read(
        chunks: Chunks,
        file: &str,
        selected: SelectedColumns,
        memory_limit: Option<MemoryLimit>,
    ) -> Result<Self> {
        let (mut columns, mut entry_count, mut byte_count) = (Self::default(), 0, 0);
        for_each_ordered(chunks, Chunk::decode, |batch| {
            let mut words = cast_to_strings(batch.column(selected.word), file)?;
            let forms = selected.form.map(|column| cast_to_strings(batch.column(column), file)).transpose()?;
            entry_count += words.len();
            byte_count += forms.iter().chain([&words]).flat_map(|texts| texts.offsets().lengths()).sum::<usize>();
            check_list_size(entry_count, byte_count, memory_limit).map_err(|cause| cause.locate(file, None))?;
            // Only an array that is not shared can release its spare capacity.
            let counts = selected.count.map(|column| batch.column(column).clone());
            drop(batch);
            words.shrink_to_fit();
            columns.words.push(words);
            columns.forms.extend(forms);
            match &counts {
                Some(counts) if counts.data_type().is_numeric() => {
                    let counts = arrow_cast::cast(counts, &DataType::Float64)
                        .map_err(|error| Error::input(file, None, error))?;
                    columns
                        .counts
                        .extend(counts.as_primitive::<Float64Type>().iter().map(|count| count.unwrap_or(0.0)));
                }
                Some(cells) => columns.count_cells.push(cast_to_strings(cells, file)?),
                None => {}
            }
            Ok(())
        })?;
        Ok(columns)
    }

    pub fn entries(&self) -> Entries<'_> {
        let Self { is_layout_detected, are_counts_detected, .. } = *self;
        let mut entries = Entries {
            counts: self.counts.clone(),
            notes: self.notes.clone(),
            is_layout_detected,
            are_counts_detected,
            ..Entries::default()
        };
        let (mut count_cells, mut forms) = (self.count_cells.iter().flatten(), self.forms.iter().flatten());
        for word in self.words.iter().flatten().map(Option::unwrap_or_default) {
            let (count_cell, form) = (count_cells.next(), forms.next());
            if !(self.has_comments && word.trim_start().starts_with('#')) {
                entries.words.push(word);
                entries.forms.extend(form.map(Option::unwrap_or_default));
                entries.count_cells.extend(count_cell.map(Option::unwrap_or_default));
            }
        }
        let row_count: usize = self.words.iter().map(Array::len).sum();
        entries.notes.extend(describe_skipped(row_count - entries.words.len(), "comment"));
        entries
    }
}

#[derive(Clone, Copy)]
pub struct SelectedColumns {
    pub word: usize,
    pub count: Option<usize>,
    pub form: Option<usize>,
}

/// The column with this name or, failing that, this number.
pub fn find_requested_column(names: &[impl AsRef<str>], requested: &str) -> Option<usize> {
    find_columns(names, requested)
        .first()
        .copied()
        .or(parse_column_number(requested).filter(|&column| column < names.len()))
}

/// Selects the columns by the options, and then by their usual names. `candidates` are the columns that could
/// hold the words.
pub fn select_columns(
    names: &[impl AsRef<str>],
    candidates: impl Iterator<Item = usize>,
    options: &ListOptions,
) -> Result<SelectedColumns, Cause> {
    let select = |requested: &Option<String>, usual_names: &[&str], hint: Hint| {
        let find_first = |name: &str| find_columns(names, name).first().copied();
        let Some(requested) = requested else { return Ok(usual_names.iter().find_map(|name| find_first(name))) };
        let column = find_requested_column(names, requested);
        let missing =
            || Cause::new(format!("there is no column {requested:?} among {}", format_names(names.iter())), hint);
        column.map(Some).ok_or_else(missing)
    };
    let form = select(&options.form_column, &[], Hint::SetFormColumn)?;
    let only_candidate = find_only(candidates.filter(|&column| Some(column) != form));
    let Some(word_column) = select(&options.word_column, WORD_NAMES, Hint::SetWordColumn)?.or(only_candidate) else {
        let message = format!("the words could be in any of the columns {}", format_names(names.iter()));
        return Err(Cause::new(message, Hint::SetWordColumn));
    };
    let count_column = select(&options.count_column, COUNT_NAMES, Hint::SetCountColumn)?;
    if form == Some(word_column) {
        return Err(Cause::new("the words and their forms must be in different columns", Hint::SetWordColumn));
    }
    Ok(SelectedColumns {
        word: word_column,
        count: count_column.filter(|&column| column != word_column && Some(column) != form),
        form,
    })
}

pub fn find_only(mut columns: impl Iterator<Item = usize>) -> Option<usize> {
    columns.next().filter(|_| columns.next().is_none())
}

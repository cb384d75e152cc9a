//! The entries of a word list, before normalization.

use super::counts::{are_labels, parse_counts};
use crate::engine::error::Result;
use crate::io::display::grouped;

#[derive(Default)]
pub struct Entries<'a> {
    pub words: Vec<&'a str>,
    /// The form of each word. Empty if the list gives none.
    pub forms: Vec<&'a str>,
    /// The counts of a text format, not yet parsed. Empty if there are none.
    pub count_cells: Vec<&'a str>,
    /// The counts of a typed format. Empty if there are none.
    pub counts: Vec<f64>,
    /// Messages about how the list was read.
    pub notes: Vec<String>,
    /// Whether the layout was detected and not declared, so that the result must be validated.
    pub is_layout_detected: bool,
    /// Whether `count_cells` are only a column of numbers, which no name or option calls counts.
    pub are_counts_detected: bool,
}

impl<'a> Entries<'a> {
    /// Parses `count_cells` into `counts`, and removes a last row that is their total. An ambiguous
    /// cell is an error if counts are required, and otherwise leaves the list without counts.
    pub fn resolve_counts(&mut self, are_required: bool) -> Result<(), &'a str> {
        if self.count_cells.iter().all(|cell| cell.is_empty()) && self.are_counts_detected {
            self.count_cells.clear();
        }
        match parse_counts(&self.count_cells) {
            Ok(counts) if self.are_counts_detected && are_labels(&counts, &self.count_cells) => {
                self.notes.push("the numbers are rising labels, not counts, so the words have no ranks".into());
            }
            Ok(counts) => self.counts.extend(counts),
            Err(cell) if are_required => return Err(cell),
            Err(cell) => self.notes.push(format!("ambiguous count {cell:?}, so the words have no ranks")),
        }
        if let [others @ .., last] = &self.counts[..]
            && others.len() > 1
            && *last == others.iter().sum::<f64>()
            && ["total", "sum"].contains(&self.words[others.len()].trim().to_lowercase().as_str())
        {
            self.notes.push("skipped the total on the last row".into());
            self.words.pop();
            self.forms.pop();
            self.counts.pop();
        }
        Ok(())
    }

    /// Gives each transcription of a cell such as `/ɹiːd/, /ɹɛd/` its own entry. The counts must be resolved.
    pub fn split_alternative_forms(&mut self) {
        if !self.forms.iter().any(|form| form.contains(',')) {
            return;
        }
        let entries =
            self.forms.iter().enumerate().flat_map(|(index, form)| form.split(',').map(move |form| (index, form)));
        let indexes: Vec<usize>;
        (indexes, self.forms) = entries.unzip();
        self.words = indexes.iter().map(|&index| self.words[index]).collect();
        self.counts = indexes.iter().filter_map(|&index| self.counts.get(index).copied()).collect();
    }
}

/// A note that `count` lines of some `kind` were skipped, unless there were none.
pub fn describe_skipped(count: usize, kind: &str) -> Option<String> {
    (count > 0).then(|| format!("skipped {} {kind} line{}", grouped(count as u64), if count == 1 { "" } else { "s" }))
}

//! Adds the column of a fixed start or target, and drops the results of an earlier run.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::options::{QueryKind, ReadOptions};
use crate::engine::error::{Error, Result};
use crate::io::table::input::InputTable;
use crate::io::table::table_error;

pub const ENDPOINT_NAMES: [&str; 2] = ["start", "target"];

impl QueryKind {
    /// Reserved whether or not a run writes them, so that readers of results can rely on these names.
    pub(crate) fn get_result_names(self) -> &'static [&'static str] {
        match self {
            Self::Pairs => &["status", "length", "steps", "path", "ladder_count", "ladder_index"],
            Self::Words => &[
                "is_listed",
                "neighbours",
                "neighbour_words",
                "count",
                "rank",
                "neighbour_mean_count",
                "higher_count_neighbours",
                "old20",
            ],
            Self::Ladders => &["verdict", "error_index", "error_word", "path_steps", "shortest_steps", "extra_steps"],
        }
    }
}

/// The columns of a query table, in terms of those of its input.
#[doc(hidden)]
pub struct ColumnArrangement {
    /// Each column's index in the input, or `None` for the fixed word, and its name.
    pub columns: Vec<(Option<usize>, String)>,
    /// The indexes of the start and the target in `columns`.
    pub endpoints: [usize; 2],
}

impl ReadOptions {
    /// `endpoints` are as from [`word_columns`](Self::word_columns).
    #[doc(hidden)]
    pub fn arrange_columns(&self, names: &[impl AsRef<str>], endpoints: [usize; 2]) -> Result<ColumnArrangement> {
        if self.kind == QueryKind::Pairs && self.start.is_some() && self.target.is_some() {
            return Err(Error::usage("only one of the start and the target can be fixed"));
        }
        let is_old_result = |index: usize| {
            self.replace_results
                && !endpoints.contains(&index)
                && self.kind.get_result_names().contains(&names[index].as_ref().to_lowercase().as_str())
        };
        let kept = Vec::from_iter((0..names.len()).filter(|&index| !is_old_result(index)));
        let mut endpoints = endpoints.map(|column| kept.partition_point(|&index| index < column));
        let mut columns = Vec::from_iter(kept.into_iter().map(|index| (Some(index), names[index].as_ref().to_owned())));
        if let Some((side, _)) = self.get_fixed_endpoint() {
            let (word_column, fixed_name) = (endpoints[0], ENDPOINT_NAMES[side]);
            while let Some(index) = columns.iter().position(|(_, name)| name.eq_ignore_ascii_case(fixed_name)) {
                let mut name =
                    if index == word_column { ENDPOINT_NAMES[1 - side].into() } else { columns[index].1.clone() };
                while columns.iter().any(|(_, other)| other.eq_ignore_ascii_case(&name)) {
                    name.insert_str(0, "input_");
                }
                columns[index].1 = name;
            }
            columns.insert(word_column + side, (None, fixed_name.into()));
            endpoints = [word_column, word_column + 1];
        }
        Ok(ColumnArrangement { columns, endpoints })
    }
}

impl ColumnArrangement {
    pub(crate) fn apply(self, table: InputTable, options: &ReadOptions) -> InputTable {
        let fixed_word = options.get_fixed_endpoint().map(|(_, word)| word.to_owned());
        if fixed_word.is_none() && self.columns.len() == table.schema.fields().len() {
            return table;
        }
        let build_field = |(source, name): &(Option<usize>, String)| match source {
            Some(index) => table.schema.field(*index).clone().with_name(name),
            None => Field::new(name, DataType::Utf8, true),
        };
        let schema = Schema::new_with_metadata(
            Vec::from_iter(self.columns.iter().map(build_field)),
            table.schema.metadata().clone(),
        );
        table.map_batches(schema.into(), move |batch, _, schema: &SchemaRef| {
            let build_column = |(source, _): &(Option<usize>, _)| -> ArrayRef {
                match source {
                    Some(index) => batch.column(*index).clone(),
                    None => {
                        Arc::new(StringArray::new_repeated(fixed_word.as_deref().unwrap_or_default(), batch.num_rows()))
                    }
                }
            };
            RecordBatch::try_new(schema.clone(), self.columns.iter().map(build_column).collect()).map_err(table_error)
        })
    }
}

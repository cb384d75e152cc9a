//! Turns a pandas `RangeIndex`, which is stored only in the schema metadata, into a column.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use arrow_schema::{DataType, Field, Schema};
use serde_json::Value;

use crate::io::table::foreign_metadata::PANDAS_KEY;
use crate::io::table::input::InputTable;
use crate::io::table::table_error;

/// The name that pandas gives to the column of an index that has no usable name.
const DEFAULT_NAME: &str = "__index_level_0__";

pub struct RangeIndex {
    name: String,
    start: i64,
    step: i64,
    row_count: u64,
}

impl RangeIndex {
    /// Returns `None` for the default index, which is unnamed and counts from 0, and so has no data.
    pub fn from_schema(schema: &Schema) -> Option<Self> {
        let metadata: Value = schema.metadata().get(PANDAS_KEY)?.parse().ok()?;
        let index = Some(&metadata["index_columns"][0]).filter(|index| index["kind"] == "range")?;
        let (start, stop, step) = (index["start"].as_i64()?, index["stop"].as_i64()?, index["step"].as_i64()?);
        if step == 0 || (index["name"].is_null() && (start, step) == (0, 1)) {
            return None;
        }
        let name =
            index["name"].as_str().into_iter().chain([DEFAULT_NAME]).find(|name| schema.index_of(name).is_err())?;
        let row_count = stop.abs_diff(start).div_ceil(step.unsigned_abs());
        Some(Self { name: name.into(), start, step, row_count })
    }
}

impl InputTable {
    /// Appends the index as the last column. The row counts of the table and its chunks must be exact.
    /// Like pandas, this ignores an index of another length, which was written for other rows.
    pub fn append_range_index(self) -> Self {
        let Some(index) = RangeIndex::from_schema(&self.schema).filter(|index| self.row_count == Some(index.row_count))
        else {
            return self;
        };
        let RangeIndex { name, start, step, .. } = index;
        let fields = self.schema.fields().iter().cloned().chain([Field::new(name, DataType::Int64, true).into()]);
        let schema = Arc::new(Schema::new_with_metadata(Vec::from_iter(fields), self.schema.metadata().clone()));

        self.map_batches(schema, move |batch, first_row, schema| {
            let rows = first_row as i64..(first_row + batch.num_rows()) as i64;
            let labels = Int64Array::from_iter_values(rows.map(|row| start.wrapping_add(row.wrapping_mul(step))));
            let columns = [batch.columns(), &[Arc::new(labels) as ArrayRef]].concat();
            RecordBatch::try_new(schema.clone(), columns).map_err(table_error)
        })
    }
}

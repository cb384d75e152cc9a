//! Writes the Arrow IPC file format.
//!
//! A file has one dictionary per column, and Polars cannot read delta dictionaries. So an ordered
//! dictionary must be the same in every batch, and other dictionary columns are written as plain values.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use crate::io::table::conversion::map_children;

pub fn get_storage_schema(schema: &Schema) -> SchemaRef {
    let fields = schema.fields().iter().map(|field| {
        if field.dict_is_ordered() == Some(true) { Field::clone(field) } else { unpack_dictionaries(field) }
    });
    Arc::new(Schema::new_with_metadata(Vec::from_iter(fields), schema.metadata().clone()))
}

fn unpack_dictionaries(field: &Field) -> Field {
    match field.data_type() {
        DataType::Dictionary(_, values) => Field::new(field.name(), (**values).clone(), field.is_nullable()),
        _ => map_children(field, unpack_dictionaries),
    }
}

/// The ordered dictionaries of the first batch, by column.
#[derive(Default)]
pub struct FileDictionaries(Vec<Option<ArrayRef>>);

impl FileDictionaries {
    /// Returns the name of a column whose dictionary is not the file's.
    pub fn find_conflict<'a>(&mut self, batch: &'a RecordBatch) -> Option<&'a str> {
        self.0.resize(batch.num_columns(), None);
        for ((first, column), field) in self.0.iter_mut().zip(batch.columns()).zip(batch.schema_ref().fields()) {
            if let Some(values) = column.as_any_dictionary_opt().map(|dictionary| dictionary.values())
                && **first.get_or_insert_with(|| values.clone()) != **values
            {
                return Some(field.name());
            }
        }
        None
    }
}

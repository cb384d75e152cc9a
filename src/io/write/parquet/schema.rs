//! Maps a table's Arrow types to types that Parquet stores with the same meaning.

use std::collections::HashMap;

use arrow_schema::{DataType, Field, Schema, TimeUnit};
use parquet::arrow::ArrowSchemaConverter;
use parquet::errors::Result;
use parquet::schema::types::SchemaDescriptor;

use crate::io::table::annotations::{Annotation, NodeKey, rewrite_schema};
use crate::io::table::conversion::{PARQUET_INTERVAL, get_children, map_children};

/// Describes a type within `data_type` that Parquet cannot store, if there is one.
pub fn find_unsupported_type(data_type: &DataType) -> Option<&'static str> {
    match data_type {
        DataType::Union(..) => Some("Parquet has no union type"),
        _ => get_children(data_type).iter().find_map(|child| find_unsupported_type(child.data_type())),
    }
}

/// Returns the Arrow schema that batches are converted to before encoding, and the file's schema.
pub fn build_schemas(schema: &Schema) -> Result<(Schema, SchemaDescriptor)> {
    let mut mapper = StorageMapper::default();
    let fields = Vec::from_iter(schema.fields().iter().map(|field| mapper.map_field(field)));
    let storage_schema = Schema::new_with_metadata(fields, schema.metadata().clone());
    let descriptor = rewrite_schema(&ArrowSchemaConverter::new().convert(&storage_schema)?, |key, node| {
        let (annotation, is_group) = mapper.annotations.get(&key)?;
        (node.is_group() == *is_group).then(|| annotation.clone())
    })?;
    Ok((storage_schema, descriptor))
}

#[derive(Default)]
struct StorageMapper {
    /// Each annotation, and whether it is for a group. A group may have the key of its first leaf.
    annotations: HashMap<NodeKey, (Annotation, bool)>,
    leaf_index: usize,
}

impl StorageMapper {
    fn map_field(&mut self, field: &Field) -> Field {
        let is_group = !get_children(field.data_type()).is_empty();
        if let Some(annotation) = Annotation::from_field(field) {
            self.annotations.insert((self.leaf_index, field.name().clone()), (annotation, is_group));
        }
        let with_type = |data_type: &DataType| field.clone().with_data_type(data_type.clone());
        let data_type = match field.data_type() {
            _ if is_group => return map_children(field, |child| self.map_field(child)),
            DataType::Dictionary(_, values) if !values.is_string() => return self.map_field(&with_type(values)),
            DataType::RunEndEncoded(_, values) => return self.map_field(&with_type(values.data_type())),
            // Parquet has no group without fields, so this becomes the text `{}`.
            DataType::Struct(_) => DataType::Utf8,
            // The crate would store these three as plain integers.
            DataType::Timestamp(TimeUnit::Second, zone) => DataType::Timestamp(TimeUnit::Millisecond, zone.clone()),
            DataType::Time32(TimeUnit::Second) => DataType::Time32(TimeUnit::Millisecond),
            DataType::Date64 => DataType::Date32,
            DataType::Interval(_) => PARQUET_INTERVAL,
            unchanged => unchanged.clone(),
        };
        self.leaf_index += 1;
        with_type(&data_type)
    }
}

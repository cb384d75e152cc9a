//! The schema metadata in which pandas, Spark and GeoParquet record column types.
//!
//! These entries describe the input's columns, so they are rewritten for the result. All other
//! metadata is dropped, because it may describe the input too.

use arrow_schema::{DataType, Field, Metadata, Schema};
use serde_json::{Map, Value, json};

pub const PANDAS_KEY: &str = "pandas";
const SPARK_KEY: &str = "org.apache.spark.sql.parquet.row.metadata";
pub const GEO_KEY: &str = "geo";

/// Translates the metadata of `input` for `output_fields`, which start with its columns, perhaps renamed.
pub fn translate_metadata(input: &Schema, output_fields: &[Field]) -> Metadata {
    let columns = Columns { input, output_fields };
    let mut translated = Metadata::default();
    for key in [PANDAS_KEY, SPARK_KEY, GEO_KEY] {
        let Some(Ok(Value::Object(entry))) = input.metadata().get(key).map(|text| text.parse()) else { continue };
        let entry = match key {
            PANDAS_KEY => columns.translate_pandas(entry),
            SPARK_KEY => columns.translate_spark(&entry),
            _ => columns.translate_geo(entry),
        };
        translated.extend(entry.map(|entry| (key, entry.to_string())));
    }
    translated
}

struct Columns<'a> {
    input: &'a Schema,
    output_fields: &'a [Field],
}

impl Columns<'_> {
    fn find_output_field(&self, input_name: &str) -> Option<&Field> {
        self.input.fields().find(input_name).map(|(index, _)| &self.output_fields[index])
    }

    /// An index becomes ordinary columns, as it is in every other tool.
    fn translate_pandas(&self, mut entry: Map<String, Value>) -> Option<Value> {
        let mut columns = Vec::new();
        for column in entry.get("columns")?.as_array()? {
            // pandas cannot parse the dtype names that it writes for nested Arrow types.
            if let Some(field) = column["field_name"].as_str().and_then(|name| self.find_output_field(name))
                && (!field.data_type().is_nested() || field.extension_type_name().is_some())
            {
                let mut column = column.clone();
                column["name"] = field.name().as_str().into();
                column["field_name"] = field.name().as_str().into();
                columns.push(column);
            }
        }
        entry.insert("columns".into(), columns.into());
        entry.insert("index_columns".into(), json!([]));
        entry.insert("column_indexes".into(), json!([]));
        Some(entry.into())
    }

    /// Spark reads only the columns that this entry lists, so it must list all of them or be absent.
    fn translate_spark(&self, entry: &Map<String, Value>) -> Option<Value> {
        let described = entry.get("fields")?.as_array()?;
        let mut fields = Vec::new();
        for (index, field) in self.output_fields.iter().enumerate() {
            let input_name = self.input.fields().get(index).map(|field| field.name().as_str());
            let (data_type, metadata) = match described.iter().find(|column| column["name"].as_str() == input_name) {
                Some(column) => (column["type"].clone(), column.get("metadata").cloned().unwrap_or(json!({}))),
                None => (get_spark_type(field.data_type())?, json!({})),
            };
            fields.push(json!({ "name": field.name(), "type": data_type, "nullable": true, "metadata": metadata }));
        }
        Some(json!({ "type": "struct", "fields": fields }))
    }

    fn translate_geo(&self, mut entry: Map<String, Value>) -> Option<Value> {
        let mut columns = Map::new();
        for (name, column) in entry.get("columns")?.as_object()? {
            let mut column = column.as_object()?.clone();
            // The statistics of one file do not hold for a directory of files.
            column.shift_remove("bbox");
            column.insert("geometry_types".into(), json!([]));
            columns.insert(self.find_output_field(name)?.name().clone(), column.into());
        }
        let primary_column = self.find_output_field(entry.get("primary_column")?.as_str()?)?;
        entry.insert("primary_column".into(), primary_column.name().as_str().into());
        entry.insert("columns".into(), columns.into());
        Some(entry.into())
    }
}

/// Covers the types of result columns and partition columns.
fn get_spark_type(data_type: &DataType) -> Option<Value> {
    match data_type {
        DataType::Utf8 => Some("string".into()),
        DataType::Boolean => Some("boolean".into()),
        DataType::Float64 => Some("double".into()),
        DataType::Int32 => Some("integer".into()),
        DataType::Int64 => Some("long".into()),
        DataType::List(item) => {
            Some(json!({ "type": "array", "elementType": get_spark_type(item.data_type())?, "containsNull": true }))
        }
        _ => None,
    }
}

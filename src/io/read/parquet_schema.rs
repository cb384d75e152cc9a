//! Chooses the Arrow types in which a Parquet file is decoded, so that no value or logical type is lost.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_schema::{DataType, Field, IntervalUnit, Schema, SchemaRef, TimeUnit};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::basic::{ConvertedType, Type as PhysicalType};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::Int96Type;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{FileMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::TypePtr;

use crate::io::shared_file::SharedFile;
use crate::io::table::annotations::{Annotation, NodeKey, annotate_field, rewrite_schema};
use crate::io::table::conversion::{get_children, map_children};

/// Returns the metadata to decode with, and the schema that decoded batches must be converted to.
/// The strings of `dictionary_columns` are decoded as dictionary arrays.
pub fn load_metadata(file: &SharedFile, dictionary_columns: &[&str]) -> Result<(ArrowReaderMetadata, SchemaRef)> {
    let stored = ParquetMetaDataReader::new().parse_and_finish(file)?;
    let header = stored.file_metadata();
    // The crate drops the months of an interval, so intervals are decoded as bytes.
    let mut nodes = HashMap::new();
    let descriptor = rewrite_schema(header.schema_descr(), |key, node| {
        nodes.insert(key, node.clone());
        is_interval(node).then_some(Annotation::None)
    })?;
    let key_values = header.key_value_metadata().cloned();
    let created_by = header.created_by().map(String::from);
    let header =
        FileMetaData::new(header.version(), header.num_rows(), created_by, key_values, descriptor.into(), None);
    let metadata = Arc::new(ParquetMetaData::new(header, stored.row_groups().to_vec()));
    let default = ArrowReaderMetadata::try_new(metadata.clone(), ArrowReaderOptions::new())?;

    let mut mapper = TypeMapper { stored: &stored, nodes, int96_units: HashMap::new(), leaf_index: 0 };
    let is_from_spark = default.schema().metadata().contains_key("org.apache.spark.version");
    for (leaf_index, leaf) in stored.file_metadata().schema_descr().columns().iter().enumerate() {
        if leaf.physical_type() == PhysicalType::INT96 {
            // Spark has only microseconds, so its files need no scan.
            let unit =
                if is_from_spark { TimeUnit::Microsecond } else { choose_int96_unit(file, &stored, leaf_index)? };
            mapper.int96_units.insert(leaf_index, unit);
        }
    }
    let mut map_schema = |schema: &Schema, stage| {
        mapper.leaf_index = 0;
        let fields = schema.fields().iter();
        let fields =
            fields.map(|field| mapper.map_field(field, stage, dictionary_columns.contains(&field.name().as_str())));
        Arc::new(Schema::new_with_metadata(Vec::from_iter(fields), schema.metadata().clone()))
    };
    let decoded_schema = map_schema(default.schema(), Stage::Decoded);
    let final_schema = map_schema(&decoded_schema, Stage::Final);
    if decoded_schema == *default.schema() {
        return Ok((default, final_schema));
    }
    Ok((ArrowReaderMetadata::try_new(metadata, ArrowReaderOptions::new().with_schema(decoded_schema))?, final_schema))
}

fn is_interval(node: &TypePtr) -> bool {
    node.get_basic_info().converted_type() == ConvertedType::INTERVAL
}

#[derive(Clone, Copy)]
enum Stage {
    /// The types that the crate's reader is asked for.
    Decoded,
    /// The types of the table.
    Final,
}

struct TypeMapper<'a> {
    stored: &'a ParquetMetaData,
    nodes: HashMap<NodeKey, TypePtr>,
    int96_units: HashMap<usize, TimeUnit>,
    leaf_index: usize,
}

impl TypeMapper<'_> {
    fn map_field(&mut self, field: &Field, stage: Stage, as_dictionary: bool) -> Field {
        let leaf_index = self.leaf_index;
        if !get_children(field.data_type()).is_empty() {
            let mapped = map_children(field, |child| self.map_field(child, stage, as_dictionary));
            return match (stage, self.nodes.get(&(leaf_index, field.name().clone()))) {
                (Stage::Final, Some(node)) if node.is_group() => annotate_field(mapped, node),
                _ => mapped,
            };
        }
        let leaf = self.stored.file_metadata().schema_descr().column(leaf_index).self_type_ptr();
        self.leaf_index += 1;
        let data_type = match (stage, field.data_type()) {
            (Stage::Decoded, _) if let Some(&unit) = self.int96_units.get(&leaf_index) => {
                DataType::Timestamp(unit, Some("UTC".into()))
            }
            // Parquet keeps the categories of strings only, and pandas too reads the others as plain values.
            (Stage::Decoded, DataType::Dictionary(_, values)) if !values.is_string() => (**values).clone(),
            (Stage::Decoded, DataType::Binary) if leaf.get_basic_info().converted_type() == ConvertedType::ENUM => {
                DataType::Utf8
            }
            (Stage::Decoded, strings) if as_dictionary && strings.is_string() => {
                DataType::Dictionary(DataType::UInt32.into(), DataType::Utf8.into())
            }
            (Stage::Final, _) if is_interval(&leaf) => DataType::Interval(IntervalUnit::MonthDayNano),
            (Stage::Final, _) => return annotate_field(field.clone(), &leaf),
            (_, unchanged) => unchanged.clone(),
        };
        field.clone().with_data_type(data_type)
    }
}

/// An INT96 timestamp has nanoseconds and any year. Nanoseconds in 64 bits cover only 1677 to 2262.
fn choose_int96_unit(file: &SharedFile, metadata: &ParquetMetaData, leaf_index: usize) -> Result<TimeUnit> {
    let leaf = metadata.file_metadata().schema_descr().column(leaf_index);
    let (mut needs_nanoseconds, mut overflows) = (false, false);
    let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
    for group in metadata.row_groups() {
        let pages =
            SerializedPageReader::new(file.clone().into(), group.column(leaf_index), group.num_rows() as usize, None)?;
        let mut reader = ColumnReaderImpl::<Int96Type>::new(leaf.clone(), Box::new(pages));
        while reader.read_records(1 << 16, Some(&mut definitions), Some(&mut repetitions), &mut values)?.0 > 0 {
            for value in values.drain(..) {
                needs_nanoseconds |= value.to_nanos() != value.to_micros().wrapping_mul(1000);
                overflows |= value.to_micros().checked_mul(1000).is_none();
            }
            definitions.clear();
            repetitions.clear();
        }
    }
    match (needs_nanoseconds, overflows) {
        (false, _) => Ok(TimeUnit::Microsecond),
        (true, false) => Ok(TimeUnit::Nanosecond),
        (true, true) => Err(ParquetError::NYI(format!(
            "column {} has both nanoseconds and years outside 1677 to 2262",
            leaf.path()
        ))),
    }
}

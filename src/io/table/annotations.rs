//! The Parquet logical types that the `parquet` crate does not map to Arrow types without loss.
//!
//! In memory, a variant or a geometry is the Arrow extension type of that name, and an interval has
//! months, days and nanoseconds.

use std::sync::Arc;

use arrow_schema::extension::{EXTENSION_TYPE_METADATA_KEY, EXTENSION_TYPE_NAME_KEY};
use arrow_schema::{DataType, Field};
use parquet::basic::{ConvertedType, LogicalType};
use parquet::errors::Result;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};
use serde_json::{Value, json};

pub const VARIANT_EXTENSION: &str = "arrow.parquet.variant";
const GEOMETRY_EXTENSION: &str = "geoarrow.wkb";
/// Parquet's default coordinate reference system, and its name for an unknown one.
const DEFAULT_CRS: &str = "OGC:CRS84";
const UNKNOWN_CRS: &str = "srid:0";

/// Identifies a node in both an Arrow and a Parquet schema: the index of its first leaf, and its name.
pub type NodeKey = (usize, String);

#[derive(Clone, Debug)]
pub enum Annotation {
    /// Plain bytes.
    None,
    Interval,
    Logical(LogicalType),
}

impl Annotation {
    /// The annotation that a column needs in Parquet, if the crate would not write it.
    pub fn from_field(field: &Field) -> Option<Self> {
        match (field.extension_type_name(), field.data_type()) {
            (_, DataType::Interval(_)) => Some(Self::Interval),
            (Some(VARIANT_EXTENSION), DataType::Struct(_)) => Some(Self::Logical(LogicalType::variant(Some(1)))),
            (Some(GEOMETRY_EXTENSION), data_type) if data_type.is_binary() => {
                let metadata: Value =
                    field.extension_type_metadata().and_then(|text| text.parse().ok()).unwrap_or_default();
                let crs = match &metadata["crs"] {
                    Value::Null => Some(UNKNOWN_CRS.into()),
                    Value::String(crs) => (crs != DEFAULT_CRS).then(|| crs.clone()),
                    projjson => Some(projjson.to_string()),
                };
                Some(Self::Logical(
                    match metadata["edges"].as_str().and_then(|edges| edges.to_uppercase().parse().ok()) {
                        Some(algorithm) => LogicalType::geography(crs, Some(algorithm)),
                        None => LogicalType::geometry(crs),
                    },
                ))
            }
            _ => None,
        }
    }
}

/// Adds to `field` the metadata that stands for the logical type of its Parquet node.
pub fn annotate_field(mut field: Field, node: &Type) -> Field {
    let describe_geometry = |crs: &Option<String>, edges: Option<String>| {
        let mut metadata = json!({});
        let crs = crs.as_deref().unwrap_or(DEFAULT_CRS);
        if crs != UNKNOWN_CRS {
            metadata["crs"] = crs.parse().ok().filter(Value::is_object).unwrap_or(crs.into());
        }
        if let Some(edges) = edges {
            metadata["edges"] = edges.to_lowercase().into();
        }
        (GEOMETRY_EXTENSION, metadata.to_string())
    };
    let (name, metadata) = match node.get_basic_info().logical_type_ref() {
        Some(LogicalType::Variant(_)) => (VARIANT_EXTENSION, String::new()),
        Some(LogicalType::Geometry(geometry)) => describe_geometry(&geometry.crs, None),
        Some(LogicalType::Geography(geography)) => {
            describe_geometry(&geography.crs, Some(geography.algorithm.unwrap_or_default().to_string()))
        }
        Some(LogicalType::Time(time)) if time.is_adjusted_to_u_t_c => {
            field.metadata_mut().insert("adjusted_to_utc", "");
            return field;
        }
        _ => return field,
    };
    field.metadata_mut().insert(EXTENSION_TYPE_NAME_KEY, name);
    field.metadata_mut().insert(EXTENSION_TYPE_METADATA_KEY, metadata);
    field
}

/// Rebuilds `schema`, giving each node the annotation that `choose` returns for it, if any.
pub fn rewrite_schema(
    schema: &SchemaDescriptor,
    mut choose: impl FnMut(NodeKey, &TypePtr) -> Option<Annotation>,
) -> Result<SchemaDescriptor> {
    let mut leaf_index = 0;
    let root = schema.root_schema();
    let fields = root.get_fields().iter().map(|node| rewrite_node(node, &mut leaf_index, &mut choose));
    let root = Type::group_type_builder(root.name()).with_fields(fields.collect::<Result<_>>()?).build()?;
    Ok(SchemaDescriptor::new(Arc::new(root)))
}

fn rewrite_node(
    node: &TypePtr,
    leaf_index: &mut usize,
    choose: &mut impl FnMut(NodeKey, &TypePtr) -> Option<Annotation>,
) -> Result<TypePtr> {
    let annotation = choose((*leaf_index, node.name().to_owned()), node);
    let info = node.get_basic_info();
    let (converted_type, logical_type) = match &annotation {
        None => (info.converted_type(), info.logical_type_ref().cloned()),
        Some(Annotation::None) => (ConvertedType::NONE, None),
        Some(Annotation::Interval) => (ConvertedType::INTERVAL, None),
        Some(Annotation::Logical(logical_type)) => (ConvertedType::NONE, Some(logical_type.clone())),
    };
    let id = info.has_id().then(|| info.id());
    let rebuilt = match &**node {
        &Type::PrimitiveType { physical_type, type_length, .. } => {
            *leaf_index += 1;
            if annotation.is_none() {
                return Ok(node.clone());
            }
            let builder = Type::primitive_type_builder(node.name(), physical_type).with_length(type_length);
            let builder = builder.with_converted_type(converted_type).with_logical_type(logical_type);
            builder.with_repetition(info.repetition()).with_id(id).build()
        }
        Type::GroupType { fields, .. } => {
            let fields = fields.iter().map(|child| rewrite_node(child, leaf_index, choose)).collect::<Result<_>>()?;
            let builder = Type::group_type_builder(node.name()).with_fields(fields);
            let builder = builder.with_converted_type(converted_type).with_logical_type(logical_type);
            builder.with_repetition(info.repetition()).with_id(id).build()
        }
    };
    rebuilt.map(Arc::new)
}

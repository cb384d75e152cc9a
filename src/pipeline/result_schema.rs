//! The schema of a table with result columns added.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::provenance::Provenance;
use crate::engine::solver::Solver;
use crate::io::read::options::QueryKind;
use crate::io::table::foreign_metadata::translate_metadata;

/// The names that input columns have in the results. A name that a result column could have, in any
/// letter case, gets the prefix `input_` until it is unique.
///
/// ```
/// assert_eq!(word_ladder::carried_names(&["id", "Steps"]), ["id", "input_Steps"]);
/// ```
pub fn carried_names(names: &[impl AsRef<str>]) -> Vec<String> {
    QueryKind::Pairs.rename_carried_columns(names)
}

impl QueryKind {
    /// Like [`carried_names`], for the results of this kind of query.
    pub fn rename_carried_columns(self, names: &[impl AsRef<str>]) -> Vec<String> {
        let result_names = self.get_result_names();
        let mut used_names: HashSet<String> = names.iter().map(|name| name.as_ref().to_lowercase()).collect();
        let make_unique = |name: &str| {
            let mut name = name.to_owned();
            if result_names.contains(&name.to_lowercase().as_str()) {
                while !used_names.insert(name.to_lowercase()) {
                    name.insert_str(0, "input_");
                }
            }
            name
        };
        names.iter().map(AsRef::as_ref).map(make_unique).collect()
    }
}

/// The input's columns, followed by each result column of `kind` that has a type.
pub fn build_result_schema(
    input: &Schema,
    solver: &Solver,
    kind: QueryKind,
    types: impl IntoIterator<Item = Option<DataType>>,
) -> SchemaRef {
    let names = kind.rename_carried_columns(&Vec::from_iter(input.fields().iter().map(|field| field.name())));
    let mut fields: Vec<_> =
        input.fields().iter().zip(names).map(|(field, name)| Field::clone(field).with_name(name)).collect();
    let added = kind.get_result_names().iter().zip(types);
    fields.extend(added.filter_map(|(name, data_type)| Some(Field::new(*name, data_type?, true))));
    let mut metadata = translate_metadata(input, &fields);
    metadata.extend(Provenance::of(solver).into_metadata());
    Arc::new(Schema::new_with_metadata(fields, metadata))
}

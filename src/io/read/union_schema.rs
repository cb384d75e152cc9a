//! The columns of a set of files: matched by name, ignoring case, and widened to common types.

use std::sync::Arc;

use arrow_schema::Field;
use foldhash::{HashMap, HashSet};

use super::column_names::UniqueNames;
use crate::engine::error::{Error, Result};
use crate::io::table::widening::widen_field;

#[derive(Default)]
pub struct UnionSchema {
    pub fields: Vec<Field>,
    /// For each field, the file that gave it its type.
    origins: Vec<Arc<str>>,
    names: UniqueNames,
    /// By lower-case name.
    columns_by_name: HashMap<String, Vec<usize>>,
    pub endpoints: Option<[usize; 2]>,
}

impl UnionSchema {
    /// Adds the `fields` of `file`, and appends the index of each to `mapping`, which has those of its other
    /// fields. The `endpoints` of all files become the same two columns, whatever their names.
    pub fn add_fields(
        &mut self,
        file: &Arc<str>,
        fields: &[Field],
        endpoints: Option<[usize; 2]>,
        mapping: &mut Vec<usize>,
    ) -> Result<()> {
        let mut columns: Vec<Option<usize>> = vec![None; fields.len()];
        for (own, shared) in
            endpoints.zip(self.endpoints).into_iter().flat_map(|(own, shared)| own.into_iter().zip(shared))
        {
            columns[own] = Some(shared);
        }
        // Names that differ only in case within one file stay distinct, so exact matches come first.
        let mut used_columns = HashSet::from_iter(mapping.iter().chain(columns.iter().flatten()).copied());
        for is_exact in [true, false] {
            for (field, slot) in fields.iter().zip(&mut columns).filter(|(_, slot)| slot.is_none()) {
                let mut candidates =
                    self.columns_by_name.get(&field.name().to_lowercase()).into_iter().flatten().copied();
                *slot = candidates.find(|&column| {
                    (!is_exact || self.fields[column].name() == field.name()) && used_columns.insert(column)
                });
            }
        }
        for (field, column) in fields.iter().zip(columns) {
            mapping.push(match column {
                Some(column) => self.widen_column(column, file, field).map(|()| column)?,
                None => self.add_column(file, field),
            });
        }
        self.endpoints = self.endpoints.or(endpoints.map(|columns| columns.map(|column| mapping[column])));
        Ok(())
    }

    fn add_column(&mut self, file: &Arc<str>, field: &Field) -> usize {
        let name = self.names.insert(field.name());
        self.columns_by_name.entry(name.to_lowercase()).or_default().push(self.fields.len());
        self.fields.push(field.clone().with_name(name).with_nullable(true));
        self.origins.push(file.clone());
        self.fields.len() - 1
    }

    fn widen_column(&mut self, column: usize, file: &Arc<str>, field: &Field) -> Result<()> {
        let (known, origin) = (&mut self.fields[column], &mut self.origins[column]);
        let describe_type =
            |field: &Field| field.extension_type_name().map_or_else(|| field.data_type().to_string(), String::from);
        let widened = widen_field(known, field).ok_or_else(|| {
            let (name, known_type, new_type) = (known.name(), describe_type(known), describe_type(field));
            Error::input(
                file,
                None,
                format!("the column {name:?} has type {new_type}, but has type {known_type} in {origin}"),
            )
        })?;
        if widened.data_type() != known.data_type() {
            *origin = file.clone();
        }
        *known = widened;
        Ok(())
    }
}

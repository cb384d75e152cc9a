//! Reads a set of files as one table.
//!
//! A first pass opens every file to find the columns, and closes it. A file is opened again when its rows are
//! needed, so the number of open files does not grow with the set.

use std::sync::{Arc, Mutex};

use arrow_array::{ArrayRef, RecordBatch, StringArray, new_null_array};
use arrow_schema::{ArrowError, DataType, Field, Metadata, Schema, SchemaRef};
use rayon::prelude::*;

use super::file::FileOpener;
use super::union_schema::UnionSchema;
use crate::engine::error::{Error, Result};
use crate::engine::tuning::ChunkSize;
use crate::io::input_files::InputFile;
use crate::io::source::can_reopen;
use crate::io::table::chunks::{Chunk, Chunks, concatenate_batches, merge_small_chunks};
use crate::io::table::conversion::convert_array;
use crate::io::table::foreign_metadata::GEO_KEY;
use crate::io::table::input::InputTable;
use crate::io::table::widening::may_lose_values;

const BYTES_PER_NULL: usize = 8;

/// What the first pass found out about a file.
struct Member {
    file: InputFile,
    name: Arc<str>,
    schema: SchemaRef,
    endpoints: Option<[usize; 2]>,
    row_count: Option<u64>,
    content: Content,
    /// The values of the columns that come from the file's path.
    constants: Vec<Option<String>>,
    /// The union's column for each of the file's columns, and then for each of `constants`.
    mapping: Vec<usize>,
}

enum Content {
    /// The file fits one chunk of this many rows and bytes, so any thread can open and decode it.
    Small(usize, usize),
    Large,
    /// A pipe cannot be opened again. The mutex only makes this type `Sync`.
    Open(Mutex<Chunks>),
}

/// Returns the table, and its start and target columns if some file identifies them.
pub fn open_union(files: &[InputFile], mut opener: FileOpener) -> Result<(InputTable, Option<[usize; 2]>)> {
    let members: Vec<_> = files.par_iter().map(|file| Member::scan(file, &opener)).collect();
    let mut members = members.into_iter().collect::<Result<Vec<_>>>()?;
    let UnionSchema { mut fields, endpoints, .. } =
        unite_columns(&mut members, opener.options.filename_column.as_deref())?;
    for member in &members {
        for column in member.find_inexact_columns(&fields, &opener)? {
            fields[column].set_data_type(DataType::Utf8);
        }
    }
    let metadata = unite_metadata(&members, &fields);
    let schema = Arc::new(Schema::new_with_metadata(fields, metadata));
    let (name, row_count) = (members[0].name.clone(), members.iter().map(|member| member.row_count).sum());

    // A file's rows get every column of the union.
    opener.chunk_size = opener.chunk_size.limit_rows(BYTES_PER_NULL * schema.fields().len());
    let chunk_size = opener.chunk_size;
    let context = Arc::new((opener, schema.clone()));
    let chunks = members.into_iter().flat_map(move |member| member.into_chunks(context.clone()));
    Ok((InputTable::new(&name, schema.clone(), merge_small_chunks(chunks, &schema, chunk_size), row_count), endpoints))
}

/// The files' own columns come first, then their partitions, and then their names.
fn unite_columns(members: &mut [Member], filename_column: Option<&str>) -> Result<UnionSchema> {
    let mut union = UnionSchema::default();
    for member in &mut *members {
        let fields = Vec::from_iter(member.schema.fields().iter().map(|field| Field::clone(field)));
        union.add_fields(&member.name, &fields, member.endpoints, &mut member.mapping)?;
    }
    for member in &mut *members {
        for (key, value) in &member.file.partition {
            // A file that stores its partition's column keeps its own values.
            if !member.mapping.iter().any(|&column| union.fields[column].name().to_lowercase() == key.to_lowercase()) {
                union.add_fields(&member.name, &[Field::new(key, DataType::Utf8, true)], None, &mut member.mapping)?;
                member.constants.push(value.clone());
            }
        }
    }
    if let Some(name) = filename_column {
        if union.fields.iter().any(|field| field.name().to_lowercase() == name.to_lowercase()) {
            return Err(Error::usage(format!(
                "the input already has a column {name:?}; choose another name for the file names"
            )));
        }
        for member in members {
            member.mapping.push(union.fields.len());
            member.constants.push(Some(member.file.path().to_string_lossy().into()));
        }
        union.fields.push(Field::new(name, DataType::Utf8, true));
    }
    Ok(union)
}

/// pandas and Spark describe the types of one file, so their metadata is dropped if any column was converted.
fn unite_metadata(members: &[Member], fields: &[Field]) -> Metadata {
    let is_unchanged = |member: &Member| {
        member.schema.fields().iter().zip(&member.mapping).all(|(field, &column)| {
            let types = [field.data_type(), fields[column].data_type()];
            types[0] == types[1] || matches!(types, [DataType::Dictionary(..), DataType::Dictionary(..)])
        })
    };
    let are_unchanged = members.iter().all(is_unchanged);
    let entries = members.iter().rev().flat_map(|member| member.schema.metadata());
    entries
        .filter(|(key, _)| are_unchanged || *key == GEO_KEY)
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

impl Member {
    fn scan(file: &InputFile, opener: &FileOpener) -> Result<Self> {
        let (InputTable { name, schema, chunks, row_count }, endpoints) = opener.open(file.path(), file.is_in_set)?;
        let content = match file.path().metadata() {
            Ok(metadata) if can_reopen(file.path()) => {
                if metadata.len() > opener.chunk_size.bytes as u64 / 2 {
                    Content::Large
                } else {
                    measure_content(chunks, opener.chunk_size)?
                }
            }
            _ => Content::Open(chunks.into()),
        };
        Ok(Self {
            file: file.clone(),
            name,
            schema,
            endpoints,
            row_count,
            content,
            constants: Vec::new(),
            mapping: Vec::new(),
        })
    }

    fn reopen(&self, opener: &FileOpener) -> Result<Chunks> {
        let (table, _) = opener.open(self.file.path(), self.file.is_in_set)?;
        if table.schema != self.schema {
            return Err(Error::input(&self.name, None, "the file was modified while it was being read"));
        }
        Ok(table.chunks)
    }

    /// The union's columns whose number type cannot hold every value of this file.
    fn find_inexact_columns(&self, fields: &[Field], opener: &FileOpener) -> Result<Vec<usize>> {
        let get_type = |index: usize| fields[self.mapping[index]].data_type();
        let indexes = 0..self.schema.fields().len();
        let mut unproven = Vec::from_iter(
            indexes.filter(|&index| may_lose_values(self.schema.field(index).data_type(), get_type(index))),
        );
        let mut inexact = Vec::new();
        if matches!(self.content, Content::Open(_)) {
            inexact = unproven;
        } else if !unproven.is_empty() {
            for chunk in self.reopen(opener)? {
                let batch = chunk?.decode()?;
                inexact.extend(unproven.extract_if(.., |&mut index| {
                    let array = batch.column(index);
                    let round_trip = convert_array(array, get_type(index))
                        .and_then(|converted| convert_array(&converted, array.data_type()));
                    !round_trip.is_ok_and(|restored| &restored == array)
                }));
            }
        }
        Ok(inexact.into_iter().map(|index| self.mapping[index]).collect())
    }

    fn into_chunks(mut self, context: Arc<(FileOpener, SchemaRef)>) -> Chunks {
        let content = std::mem::replace(&mut self.content, Content::Large);
        let member = Arc::new(self);
        let chunks = match content {
            Content::Small(0, 0) => return Box::new(std::iter::empty()),
            Content::Small(row_count, byte_count) if row_count <= context.0.chunk_size.rows => {
                let (member, context) = (member.clone(), context.clone());
                let decode = move || {
                    let batches =
                        member.reopen(&context.0)?.map(|chunk| chunk?.decode()).collect::<Result<Vec<_>>>()?;
                    if batches.is_empty() {
                        return Ok(RecordBatch::new_empty(member.schema.clone()));
                    }
                    concatenate_batches(&batches).map_err(|error| Error::input(&member.name, None, error))
                };
                Box::new(std::iter::once(Ok(Chunk::new(row_count, byte_count, decode))))
            }
            Content::Small(..) | Content::Large => {
                member.reopen(&context.0).unwrap_or_else(|error| Box::new(std::iter::once(Err(error))))
            }
            Content::Open(chunks) => chunks.into_inner().expect("it is never locked"),
        };
        Box::new(chunks.map(move |chunk| {
            let (chunk, member, context) = (chunk?, member.clone(), context.clone());
            let added_bytes = member.constants.iter().flatten().map(String::len).sum::<usize>()
                + BYTES_PER_NULL * (context.1.fields().len() - member.mapping.len());
            Ok(Chunk::new(chunk.row_count, chunk.byte_count + chunk.row_count * added_bytes, move || {
                member
                    .conform_batch(&chunk.decode()?, &context.1)
                    .map_err(|error| Error::input(&member.name, None, error))
            }))
        }))
    }

    fn conform_batch(&self, batch: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch, ArrowError> {
        let mut columns = vec![None; schema.fields().len()];
        let repeat = |value: &String| Arc::new(StringArray::new_repeated(value, batch.num_rows())) as ArrayRef;
        let arrays = batch
            .columns()
            .iter()
            .cloned()
            .map(Some)
            .chain(self.constants.iter().map(|value| value.as_ref().map(repeat)));
        arrays.zip(&self.mapping).for_each(|(array, &column)| columns[column] = array);
        let convert = |(array, field): (Option<ArrayRef>, &Arc<Field>)| match array {
            Some(array) => convert_array(&array, field.data_type())
                .map_err(|error| ArrowError::CastError(format!("column {:?}: {error}", field.name()))),
            None => Ok(new_null_array(field.data_type(), batch.num_rows())),
        };
        RecordBatch::try_new(
            schema.clone(),
            columns.into_iter().zip(schema.fields()).map(convert).collect::<Result<_, _>>()?,
        )
    }
}

fn measure_content(chunks: Chunks, chunk_size: ChunkSize) -> Result<Content> {
    let (mut row_count, mut byte_count) = (0, 0);
    for chunk in chunks {
        let chunk = chunk?;
        (row_count, byte_count) = (row_count + chunk.row_count, byte_count + chunk.byte_count);
        if !chunk_size.fits(row_count, byte_count) {
            return Ok(Content::Large);
        }
    }
    Ok(Content::Small(row_count, byte_count))
}

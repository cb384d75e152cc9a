//! A table with a query on each row.

use std::fmt;
use std::path::Path;

use arrow_array::RecordBatchReader;
use arrow_schema::{DataType, Field, Schema};

use super::arrangement::ENDPOINT_NAMES;
use super::column_names::select_endpoint_columns;
use super::file::FileOpener;
use super::options::{QueryKind, ReadOptions};
use super::union::open_union;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::{Cause, Error, Hint, Result};
use crate::engine::tuning::ChunkSize;
use crate::io::input_files::InputFile;
use crate::io::table::UNNAMED_TABLE;
use crate::io::table::columns::build_schema;
use crate::io::table::conversion::{can_hold_words, convert_batch, get_children};
use crate::io::table::input::InputTable;

/// A table of queries that has been opened but not read. The columns that hold them are known.
pub struct QueryTable {
    pub(crate) table: InputTable,
    /// The start and target columns. If a query needs one column, both are that column.
    pub(crate) endpoints: [usize; 2],
    pub(crate) options: ReadOptions,
    /// Whether it has neither rows nor columns, like an empty JSON Lines file.
    pub(crate) is_blank: bool,
}

impl QueryTable {
    /// Opens a file, a directory, a glob pattern, or `-` for standard input. The dictionary helps to
    /// distinguish a first row of words from a header.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions, dictionary: &Dictionary) -> Result<Self> {
        Self::open_files(&InputFile::list(&[path])?, options, dictionary)
    }

    /// Opens files of any formats as one table. Columns are matched by name, ignoring case.
    pub fn open_files(files: &[InputFile], options: &ReadOptions, dictionary: &Dictionary) -> Result<Self> {
        Self::open_with(
            files,
            FileOpener {
                options: options.clone(),
                dictionary: Some(dictionary.clone()),
                has_results: false,
                chunk_size: dictionary.tuning().chunk_size,
            },
        )
    }

    /// Takes Arrow batches. The options for files do not apply.
    pub fn from_batches(batches: impl RecordBatchReader + Send + 'static, options: &ReadOptions) -> Result<Self> {
        Self::from_counted_batches(batches, None, options, None)
    }

    /// Like [`from_batches`](Self::from_batches), for a table in memory. Its row count shows whether
    /// a pandas index in its metadata still applies. Chunks fit the memory limit of `dictionary`.
    #[doc(hidden)]
    pub fn from_counted_batches(
        batches: impl RecordBatchReader + Send + 'static,
        row_count: Option<u64>,
        options: &ReadOptions,
        dictionary: Option<&Dictionary>,
    ) -> Result<Self> {
        let chunk_size = dictionary.map_or(ChunkSize::DEFAULT, |dictionary| dictionary.tuning().chunk_size);
        Self::from_typed(
            InputTable { row_count, ..InputTable::from_batches(UNNAMED_TABLE.into(), batches, chunk_size) }
                .append_range_index(),
            options,
        )
    }

    pub(crate) fn open_with(files: &[InputFile], opener: FileOpener) -> Result<Self> {
        let options = opener.options.clone();
        let (table, endpoints) = match files {
            [] => return Err(Error::usage("there are no input files")),
            [file] if !file.is_in_set && options.filename_column.is_none() => opener.open(file.path(), false)?,
            _ => open_union(files, opener)?,
        };
        Self::new(table, endpoints, &options)
    }

    /// Converts binary start and target columns to strings, which text formats would show in hexadecimal.
    pub(crate) fn decode_binary_words(self) -> Self {
        let mut fields = self.table.schema.fields().to_vec();
        for column in self.endpoints {
            let data_type = fields[column].data_type();
            if data_type.is_binary() || matches!(data_type, DataType::Dictionary(_, values) if values.is_binary()) {
                fields[column] = Field::clone(&fields[column]).with_data_type(DataType::Utf8).into();
            }
        }
        if fields[..] == self.table.schema.fields()[..] {
            return self;
        }
        let (schema, name) =
            (Schema::new_with_metadata(fields, self.table.schema.metadata().clone()), self.table.name.clone());
        let convert =
            move |batch, _, schema: &_| convert_batch(&batch, schema).map_err(|error| Error::input(&name, None, error));
        Self { table: self.table.map_batches(schema.into(), convert), ..self }
    }

    pub(crate) fn require_kind(&self, kind: QueryKind) -> Result<()> {
        if self.options.kind == kind {
            return Ok(());
        }
        Err(Error::usage(format!(
            "the table was opened with the kind {}, and this job needs {kind}",
            self.options.kind
        )))
    }

    pub(crate) fn from_typed(table: InputTable, options: &ReadOptions) -> Result<Self> {
        Self::new(table, None, options)
    }

    /// If `endpoints` is `None`, they are selected by name.
    fn new(mut table: InputTable, endpoints: Option<[usize; 2]>, options: &ReadOptions) -> Result<Self> {
        let name = table.name.clone();
        let locate = |cause: Cause| cause.locate(&name, None);
        let endpoints = match endpoints.map_or_else(|| select_endpoint_columns(&table.list_names(), options), Ok) {
            Err(_)
                if table.row_count == Some(0)
                    && table
                        .schema
                        .fields()
                        .iter()
                        .all(|field| Some(field.name()) == options.filename_column.as_ref()) =>
            {
                let single = options.get_single_column().filter(|_| options.kind != QueryKind::Pairs);
                let names = single.map_or(ENDPOINT_NAMES.to_vec(), |column| vec![column.default_name]);
                let endpoints = [0, names.len() - 1];
                table.schema = build_schema(names.into_iter().map(|name| (name, DataType::Utf8)));
                table.chunks = Box::new(std::iter::empty());
                return Ok(Self { table, endpoints, options: options.clone(), is_blank: true });
            }
            endpoints => endpoints.map_err(locate)?,
        };
        let arrangement = options.arrange_columns(&table.list_names(), endpoints)?;
        let (endpoints, table) = (arrangement.endpoints, arrangement.apply(table, options));
        let can_hold_queries = |data_type: &DataType| match get_children(data_type) {
            [item] if options.kind == QueryKind::Ladders && data_type.is_list() => can_hold_words(item.data_type()),
            _ => can_hold_words(data_type),
        };
        let invalid_field =
            endpoints.map(|end| table.schema.field(end)).into_iter().find(|field| !can_hold_queries(field.data_type()));
        match invalid_field {
            Some(field) => {
                let message = format!("the column {:?} has type {}, not words", field.name(), field.data_type());
                Err(locate(Cause::new(
                    message,
                    options.get_single_column().map_or(Hint::NameEndpointColumns, |column| column.hint),
                )))
            }
            None => Ok(Self { table, endpoints, options: options.clone(), is_blank: false }),
        }
    }
}

impl fmt::Debug for QueryTable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("QueryTable")
            .field("name", &self.table.name)
            .field("schema", &self.table.schema)
            .finish_non_exhaustive()
    }
}

//! Reads Arrow IPC: a file, or one or more concatenated streams.

use std::io::{self, BufRead, BufReader};

use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::ArrowError;

use super::range_index::RangeIndex;
use crate::engine::error::{Error, Result};
use crate::engine::tuning::ChunkSize;
use crate::io::panic_guard::open_guarded;
use crate::io::shared_file::SharedFile;
use crate::io::source::{Source, Stream, read_error};
use crate::io::table::input::InputTable;

const MAGIC: &[u8] = b"ARROW1";

type BatchReader = Box<dyn RecordBatchReader + Send>;

pub fn open_ipc(source: &Source, chunk_size: ChunkSize) -> Result<InputTable> {
    open_guarded(&source.name, || {
        let invalid = |error| Error::input(&source.name, None, format!("invalid or truncated Arrow IPC data: {error}"));
        let open_reader = || {
            let mut stream = BufReader::new(source.open_stream()?);
            if stream.fill_buf().map_err(read_error(&source.name))?.starts_with(MAGIC) {
                read_file(source.make_seekable(stream)?).map_err(invalid)
            } else {
                read_streams(stream).map_err(invalid)
            }
        };
        let mut reader = open_reader()?;
        let schema = reader.schema();
        if RangeIndex::from_schema(&schema).is_none() {
            return Ok(InputTable::from_batches(source.name.clone(), reader, chunk_size));
        }
        // The index is valid only if it has the table's row count, which IPC does not store.
        let (mut row_count, mut piped_batches, can_reopen) = (0, Vec::new(), source.can_reopen());
        for batch in reader {
            let batch = batch.map_err(invalid)?;
            row_count += batch.num_rows() as u64;
            piped_batches.extend((!can_reopen).then_some(Ok(batch)));
        }
        reader = if can_reopen { open_reader()? } else { Box::new(RecordBatchIterator::new(piped_batches, schema)) };
        Ok(InputTable {
            row_count: Some(row_count),
            ..InputTable::from_batches(source.name.clone(), reader, chunk_size)
        }
        .append_range_index())
    })
}

fn read_file(file: SharedFile) -> Result<BatchReader, ArrowError> {
    let mut reader = FileReader::try_new(file, None)?;
    let schema = reader.schema();
    let read_batch = move || {
        let batch = reader.next().transpose()?;
        let file = reader.get_ref();
        if batch.is_none() && file.has_concatenated_file(file.position(), MAGIC)? {
            return Err(ArrowError::IpcError("several Arrow files are concatenated".into()));
        }
        Ok(batch)
    };
    Ok(box_reader(read_batch, schema))
}

fn read_streams(stream: BufReader<Stream>) -> Result<BatchReader, ArrowError> {
    let mut reader = StreamReader::try_new(stream, None)?;
    let schema = reader.schema();
    let fields = schema.fields().clone();
    let read_batch = move || {
        loop {
            let batch = reader.next().transpose()?;
            if batch.is_some() || reader.get_mut().fill_buf()?.is_empty() {
                return Ok(batch);
            }
            let rest = std::mem::replace(reader.get_mut(), BufReader::new(Box::new(io::empty())));
            reader = StreamReader::try_new(rest, None)?;
            if *reader.schema().fields() != fields {
                return Err(ArrowError::SchemaError("concatenated streams have different columns".into()));
            }
        }
    };
    Ok(box_reader(read_batch, schema))
}

fn box_reader(
    mut read_batch: impl FnMut() -> Result<Option<RecordBatch>, ArrowError> + Send + 'static,
    schema: arrow_schema::SchemaRef,
) -> BatchReader {
    Box::new(RecordBatchIterator::new(std::iter::from_fn(move || read_batch().transpose()), schema))
}

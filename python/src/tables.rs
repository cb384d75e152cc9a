//! Exports tables to Python through the Arrow PyCapsule interface.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};

use arrow_array::{ArrayRef, RecordBatch, RecordBatchIterator};
use arrow_schema::{ArrowError, DataType, SchemaRef};
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyList, PyString};
use pyo3_arrow::PyRecordBatchReader;
use word_ladder::{Batches, Result};

use crate::objects::{CellConverter, build_column, build_pair_columns, pause_collector};
use crate::runtime::Runtime;

fn build_reader(
    batches: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'static,
    schema: &SchemaRef,
) -> PyRecordBatchReader {
    PyRecordBatchReader::new(Box::new(RecordBatchIterator::new(batches, schema.clone())))
}

/// A table in memory.
#[pyclass(frozen, module = "word_ladder._engine")]
pub struct Table {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

impl Table {
    pub fn collect(batches: Batches) -> Result<Self> {
        Ok(Self { schema: batches.schema(), batches: batches.collect()? })
    }

    fn from_columns(columns: impl IntoIterator<Item = (impl AsRef<str>, ArrayRef)>) -> PyResult<Self> {
        let batch =
            RecordBatch::try_from_iter_with_nullable(columns.into_iter().map(|(name, array)| (name, array, true)));
        let batch = batch.map_err(|error| PyValueError::new_err(error.to_string()))?;
        Ok(Self { schema: batch.schema(), batches: vec![batch] })
    }
}

#[pymethods]
impl Table {
    /// Each column has its name, its cells, and whether they are lists.
    #[new]
    fn new(columns: Vec<(String, Bound<PyList>, bool)>) -> PyResult<Self> {
        let arrays = columns.iter().map(|(name, cells, has_lists)| Ok((name, build_column(cells, *has_lists)?)));
        Self::from_columns(arrays.collect::<PyResult<Vec<_>>>()?)
    }

    #[staticmethod]
    fn from_pairs(pairs: Bound<PyList>) -> PyResult<Self> {
        Self::from_columns(["start", "target"].into_iter().zip(build_pair_columns(&pairs)?))
    }

    fn reader(&self) -> PyRecordBatchReader {
        build_reader(self.batches.clone().into_iter().map(Ok), &self.schema)
    }

    fn names(&self) -> Vec<&str> {
        self.schema.fields().iter().map(|field| field.name().as_str()).collect()
    }

    fn column<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let index = self.schema.index_of(name).map_err(|_| PyKeyError::new_err(name.to_owned()))?;
        pause_collector(py, || {
            let (mut converter, mut cells) = (CellConverter::new(py), Vec::new());
            self.batches.iter().try_for_each(|batch| {
                converter.convert_column(batch.column(index)).map(|column| cells.extend(column))
            })?;
            Ok(cells)
        })
    }

    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        // Copying a dict that has the keys is faster than growing an empty one.
        let (names, template) =
            (Vec::from_iter(self.names().into_iter().map(|name| PyString::intern(py, name))), PyDict::new(py));
        names.iter().try_for_each(|name| template.set_item(name, py.None()))?;
        pause_collector(py, || {
            let (mut converter, mut rows) = (CellConverter::new(py), Vec::with_capacity(self.__len__()));
            for batch in &self.batches {
                let columns = batch.columns().iter().map(|column| converter.convert_column(column).map(Vec::into_iter));
                let mut columns = columns.collect::<PyResult<Vec<_>>>()?;
                for _ in 0..batch.num_rows() {
                    let row = template.copy()?;
                    names.iter().zip(&mut columns).try_for_each(|(name, cells)| row.set_item(name, cells.next()))?;
                    rows.push(row);
                }
            }
            Ok(rows)
        })
    }

    fn __len__(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }
}

/// Results that are computed as they are read, and can be read once.
#[pyclass(frozen, module = "word_ladder._engine")]
pub struct Stream(Arc<StreamState>);

struct StreamState {
    runtime: Runtime,
    is_started: AtomicBool,
    /// The remaining batches, and those that are computed but not yet read.
    queue: Mutex<(Batches<'static>, VecDeque<RecordBatch>)>,
}

impl Stream {
    pub fn new(batches: Batches<'static>, runtime: Runtime) -> Self {
        Self(Arc::new(StreamState { runtime, is_started: false.into(), queue: Mutex::new((batches, VecDeque::new())) }))
    }
}

impl StreamState {
    /// Waiting for this lock on the pool could block the very thread that its holder needs.
    fn lock(&self) -> PyResult<MutexGuard<'_, (Batches<'static>, VecDeque<RecordBatch>)>> {
        self.queue.try_lock().map_err(|_| PyValueError::new_err("this stream is being read by another thread"))
    }

    fn next(&self, py: Python) -> PyResult<Option<RecordBatch>> {
        self.is_started.store(true, Relaxed);
        let (batches, ready) = &mut *self.lock()?;
        if ready.is_empty() {
            ready.extend(self.runtime.run(py, || batches.next_batches())?);
        }
        Ok(ready.pop_front())
    }

    fn check_unread(&self) -> PyResult<()> {
        match self.is_started.load(Relaxed) {
            true => Err(PyValueError::new_err(
                "this stream has been read already; keep its rows in a table, or solve again",
            )),
            false => Ok(()),
        }
    }
}

#[pymethods]
impl Stream {
    fn check_unread(&self) -> PyResult<()> {
        self.0.check_unread()
    }

    fn reader(&self) -> PyResult<PyRecordBatchReader> {
        let state = self.0.check_unread().map(|()| self.0.clone())?;
        let next = move || {
            Python::attach(|py| state.next(py)).map_err(|error| ArrowError::ExternalError(error.into())).transpose()
        };
        Ok(build_reader(std::iter::from_fn(next), &self.0.lock()?.0.schema()))
    }

    fn schema<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        Ok(pyo3_arrow::ffi::to_schema_pycapsule(py, self.0.lock()?.0.schema().as_ref())?)
    }

    fn next_batch(&self, py: Python) -> PyResult<Option<Table>> {
        Ok(self.0.next(py)?.map(|batch| Table { schema: batch.schema(), batches: vec![batch] }))
    }

    /// Declares the words from the column `first_index` on as string views for Polars, or else as dictionary arrays.
    fn encode_words(&self, first_index: usize, as_views: bool) -> PyResult<()> {
        let batches = &mut self.0.lock()?.0;
        batches.declare_word_type(
            first_index,
            &if as_views {
                DataType::Utf8View
            } else {
                DataType::Dictionary(DataType::UInt32.into(), DataType::Utf8.into())
            },
        );
        Ok(())
    }

    fn collect(&self, py: Python) -> PyResult<Table> {
        self.0.check_unread()?;
        self.0.is_started.store(true, Relaxed);
        let remaining = &mut self.0.lock()?.0;
        let collect_batches = || {
            std::iter::repeat_with(|| remaining.next_batches())
                .take_while(|next| !next.as_ref().is_ok_and(Vec::is_empty))
                .collect::<Result<Vec<_>>>()
        };
        let batches = self.0.runtime.run(py, collect_batches)?.concat();
        Ok(Table { schema: remaining.schema(), batches })
    }
}

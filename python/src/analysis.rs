//! The analysis of a whole list.

use std::path::PathBuf;

use pyo3::prelude::*;
use word_ladder::{AnalysisFolder, WriteOptions};

use crate::arguments::parse_keyword;
use crate::runtime::Runtime;
use crate::tables::Table;

#[pyclass(frozen, module = "word_ladder._engine")]
pub struct Analysis {
    pub analysis: word_ladder::Analysis,
    pub runtime: Runtime,
}

#[pymethods]
impl Analysis {
    fn table(&self, py: Python, name: &str) -> PyResult<Table> {
        self.runtime.run(py, || Table::collect(self.analysis.table(name.parse()?)))
    }

    fn report(&self, py: Python, title: &str) -> PyResult<String> {
        self.runtime.run(py, || Ok(self.analysis.report(title)))
    }

    fn write(&self, py: Python, directory: PathBuf, format: &str, edges: bool, title: &str) -> PyResult<()> {
        let options = WriteOptions { format: Some(parse_keyword("format", format)?), ..WriteOptions::default() };
        self.runtime.run(py, || AnalysisFolder::create(directory, options, edges, &[])?.write(&self.analysis, title))
    }
}

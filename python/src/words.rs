//! The dictionary.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3_arrow::PyRecordBatchReader;
use word_ladder::{Commonness, Dictionary, ListOptions, MemoryLimit, WordOptions, read_counts, read_excluded};

use crate::arguments::{PathOr, check_optional_integer, parse_keyword};
use crate::errors::convert_error;
use crate::runtime::Runtime;

#[pyclass(frozen, module = "word_ladder._engine")]
pub struct Words(pub Dictionary);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    case_sensitive: bool,
    locale: String,
    exclude: PathOr<String>,
    top: Option<i64>,
    ranked: bool,
    letters_only: bool,
    lowercase_only: bool,
    unit: String,
    digraphs: Vec<String>,
    ignore_accents: bool,
    ignore_stress: bool,
    counts: Option<PathOr<(String, f64)>>,
    counts_column: Option<String>,
    threads: Option<i64>,
    memory_limit: Option<String>,
}

impl Options {
    /// Runs `build` with these options, after reading the files that they name.
    fn build_words(
        self,
        py: Python,
        build: impl FnOnce(&WordOptions) -> word_ladder::Result<Dictionary> + Send,
    ) -> PyResult<Words> {
        let Self {
            case_sensitive, ranked, letters_only, lowercase_only, digraphs, ignore_accents, ignore_stress, ..
        } = self;
        let (locale, unit) = (parse_keyword("locale", &self.locale)?, parse_keyword("unit", &self.unit)?);
        let (top, memory_limit) = (check_optional_integer("top", 1, self.top)?, parse_memory_limit(self.memory_limit)?);
        let mut options = WordOptions {
            case_sensitive,
            locale,
            top,
            ranked,
            letters_only,
            lowercase_only,
            unit,
            digraphs,
            ignore_accents,
            ignore_stress,
            memory_limit,
            ..WordOptions::default()
        };
        Runtime::new(self.threads, memory_limit)?.run(py, || {
            options.exclude = match self.exclude {
                PathOr::Path(path) => read_excluded(path, None)?,
                PathOr::Items(words) => words,
            };
            options.counts = match self.counts {
                Some(PathOr::Path(path)) => Some(read_counts(
                    path,
                    &ListOptions { count_column: self.counts_column, ..ListOptions::default() },
                )?),
                Some(PathOr::Items(counts)) => Some(counts),
                None => None,
            };
            build(&options).map(Words)
        })
    }
}

fn parse_memory_limit(text: Option<String>) -> PyResult<Option<MemoryLimit>> {
    text.map_or_else(|| Ok(MemoryLimit::read_container_limit()), |text| parse_keyword("memory_limit", &text).map(Some))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct LayoutOptions {
    format: Option<String>,
    encoding: Option<String>,
    word_column: Option<String>,
    count_column: Option<String>,
    form_column: Option<String>,
    sheet: Option<String>,
    word_pattern: Option<String>,
    stems_only: bool,
}

impl LayoutOptions {
    fn into_list_options(self) -> PyResult<ListOptions> {
        let Self { encoding, word_column, count_column, form_column, sheet, word_pattern, stems_only, .. } = self;
        let format = self.format.map(|format| parse_keyword("format", &format)).transpose()?;
        Ok(ListOptions {
            format,
            encoding,
            word_column,
            count_column,
            form_column,
            sheet,
            word_pattern,
            stems_only,
            ..ListOptions::default()
        })
    }
}

type Texts = Vec<Option<PyBackedStr>>;

fn borrow_texts(texts: &Texts) -> Vec<&str> {
    texts.iter().map(|text| text.as_deref().unwrap_or_default()).collect()
}

#[pymethods]
impl Words {
    #[staticmethod]
    fn english(py: Python, options: Options) -> PyResult<Self> {
        options.build_words(py, Dictionary::english)
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf, layout: LayoutOptions, options: Options) -> PyResult<(Self, Vec<String>)> {
        let (list, mut notes) = (layout.into_list_options()?, Vec::new());
        let words = options.build_words(py, |options| {
            let dictionary;
            (dictionary, notes) = Dictionary::open(path, &list, options)?;
            Ok(dictionary)
        })?;
        Ok((words, notes))
    }

    #[staticmethod]
    fn from_table(py: Python, batches: PyRecordBatchReader, layout: LayoutOptions, options: Options) -> PyResult<Self> {
        let (batches, list) = (batches.into_reader()?, layout.into_list_options()?);
        options.build_words(py, |options| Dictionary::from_batches(batches, &list, options))
    }

    #[staticmethod]
    fn from_entries(
        py: Python,
        entries: Texts,
        forms: Option<Texts>,
        counts: Option<Vec<f64>>,
        options: Options,
    ) -> PyResult<Self> {
        let (entries, forms) = (borrow_texts(&entries), forms.as_ref().map(borrow_texts));
        let commonness = counts.as_deref().map_or(Commonness::Unknown, Commonness::Counts);
        options.build_words(py, |options| match forms {
            Some(forms) => Dictionary::with_forms(&entries, &forms, commonness, options),
            None => Dictionary::with_commonness(&entries, commonness, options),
        })
    }

    #[staticmethod]
    fn restore(py: Python, state: &[u8], memory_limit: Option<String>) -> PyResult<Self> {
        let memory_limit = parse_memory_limit(memory_limit)?;
        py.detach(|| Dictionary::from_bytes(state, memory_limit)).map(Self).map_err(convert_error)
    }

    fn get_state(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn list_words(&self) -> Vec<&str> {
        self.0.words().collect()
    }

    fn list_counts(&self) -> Option<Vec<f64>> {
        self.0.counts().map(Into::into)
    }

    fn suggest(&self, py: Python, word: &str, max_count: usize, threads: Option<i64>) -> PyResult<Vec<&str>> {
        Runtime::new(threads, self.0.memory_limit())?.run(py, || Ok(self.0.suggest(word, max_count)))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __contains__(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

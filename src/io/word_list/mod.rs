//! Reads word lists in the layouts that they are commonly saved in.

mod columns;
mod counts;
mod entries;
mod heuristics;
mod hunspell;
mod json;
mod line_sample;
mod lines;
pub mod options;
mod pattern;
mod shape;
mod size;
mod source_code;
mod table;
mod table_sample;
mod title;
mod validation;

use std::path::Path;

use arrow_array::RecordBatchReader;

use super::format::{Format, get_extension};
use super::read::parquet::open_parquet;
use super::source::Source;
use super::table::UNNAMED_TABLE;
use super::table::input::InputTable;
use super::text::block::TextBlock;
use super::text::reader::TextReader;
use super::workbook::{is_workbook, read_sheets, reject_sheets};
use crate::engine::dictionary::Dictionary;
use crate::engine::error::{Cause, Hint, InputKind, Result};
use crate::engine::tuning::ChunkSize;
use crate::engine::words::build::TableBuilder;
use crate::engine::words::limits::check_list_size;
use crate::engine::words::options::{Commonness, Unit, WordOptions};
use columns::WordColumns;
use entries::Entries;
use hunspell::AffixFile;
use json::{extract_json_columns, parse_json};
use lines::{LineShape, parse_lines};
use options::{ListFormat, ListOptions};
use pattern::match_entries;
use shape::Shape;
use size::ListSize;
use source_code::extract_literals;
use table::{read_table_columns, read_text_columns};
use title::TitlePolicy;
use validation::validate_entries;

/// The chunks of a list stay in memory, and an allocator leaves gaps between larger blocks.
const LIST_CHUNK_SIZE: ChunkSize = ChunkSize { bytes: 2 << 20, ..ChunkSize::DEFAULT };

impl Dictionary {
    /// Reads a word list from a file, or `-` for standard input. Also returns notes on how it was
    /// read, such as that a title was skipped.
    ///
    /// ```
    /// use word_ladder::Dictionary;
    ///
    /// let (words, notes) = Dictionary::open("queries/textbook-words.txt", &Default::default(), &Default::default())?;
    /// assert_eq!((words.len(), notes.len()), (6, 0));
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>, list: &ListOptions, options: &WordOptions) -> Result<(Self, Vec<String>)> {
        let source = Source::new(path.as_ref())?;
        read_entries(&source, list, InputKind::WordList, options, |entries, block| {
            Self::from_entries(entries, block, &source.name, list, options)
        })
    }

    /// Takes a word list as Arrow batches. Of `list`, only the columns apply.
    pub fn from_batches(
        batches: impl RecordBatchReader + Send + 'static,
        list: &ListOptions,
        options: &WordOptions,
    ) -> Result<Self> {
        let table = InputTable::from_batches(UNNAMED_TABLE.into(), batches, ChunkSize::DEFAULT);
        let columns = read_table_columns(table, list, options.memory_limit)?;
        Ok(Self::from_entries(columns.entries(), None, UNNAMED_TABLE, list, options)?.0)
    }

    /// `block` is the text that the entries borrow from, if there is one.
    fn from_entries(
        mut entries: Entries,
        block: Option<&TextBlock>,
        file_name: &str,
        list: &ListOptions,
        options: &WordOptions,
    ) -> Result<(Self, Vec<String>)> {
        let locate = |cell: Option<&str>, cause: Cause| match (block, cell) {
            (Some(block), Some(cell)) if let Some(offset) = block.find_offset(cell) => block.error_at(offset, cause),
            _ => cause.locate(file_name, None),
        };
        let requires_counts =
            list.count_column.is_some() || (options.top.is_some() && !options.ranked && options.counts.is_none());
        entries.resolve_counts(requires_counts).map_err(|cell| locate(Some(cell), describe_ambiguous_count(cell)))?;
        if list.form_column.is_some() && entries.forms.is_empty() && !entries.words.is_empty() {
            return Err(locate(None, Cause::new("the list has no such column of forms", Hint::SetFormColumn)));
        } else if options.unit == Unit::Ipa {
            entries.split_alternative_forms();
        }
        let commonness =
            if entries.counts.is_empty() { Commonness::Unknown } else { Commonness::Counts(&entries.counts) };
        let locate_entry = |index: Option<usize>, cause| locate(index.map(|index| entries.words[index]), cause);
        let forms = Some(&entries.forms[..]).filter(|forms| !forms.is_empty());
        let builder = TableBuilder { entries: &entries.words, forms, commonness, options, locate: &locate_entry };
        Ok((Self::build(builder)?, entries.notes))
    }
}

/// Reads a list of words for [`WordOptions::exclude`]. It may have any layout that a dictionary may,
/// or be empty.
pub fn read_excluded(path: impl AsRef<Path>, encoding: Option<&str>) -> Result<Vec<String>> {
    let options = ListOptions { encoding: encoding.map(Into::into), ..ListOptions::default() };
    let words = read_entries(
        &Source::new(path.as_ref())?,
        &options,
        InputKind::ExcludeList,
        &WordOptions::default(),
        |entries, _| Ok(entries.words.into_iter().map(Into::into).collect()),
    );
    // The encoding is the only option that an exclude list has.
    words.map_err(|error| match error.hint() {
        None | Some(Hint::SetEncoding(_)) => error,
        Some(_) => error.with_hint(Hint::UseOneWordPerLine),
    })
}

/// Reads a list of words with their counts for [`WordOptions::counts`]. It may have any layout that a dictionary may.
pub fn read_counts(path: impl AsRef<Path>, options: &ListOptions) -> Result<Vec<(String, f64)>> {
    let source = Source::new(path.as_ref())?;
    let counts = read_entries(&source, options, InputKind::CountList, &WordOptions::default(), |mut entries, _| {
        // The numbers are declared to be counts, even if they rise like labels.
        entries.are_counts_detected &= entries.count_cells.iter().all(|cell| cell.is_empty());
        entries.resolve_counts(true).map_err(|cell| describe_ambiguous_count(cell).locate(&source.name, None))?;
        if entries.counts.is_empty() {
            return Err(Cause::new("the list has no counts", Hint::SetCountColumn).locate(&source.name, None));
        }
        Ok(entries.words.into_iter().map(String::from).zip(entries.counts).collect())
    });
    counts.map_err(|error| match error.hint() {
        None | Some(Hint::SetEncoding(_) | Hint::SetCountColumn) => error,
        Some(_) => error.with_hint(Hint::UseWordAndCountHeader),
    })
}

fn describe_ambiguous_count(cell: &str) -> Cause {
    format!("ambiguous count {cell:?}; write counts as numbers without separators").into()
}

/// Calls `consume` with the entries, and with the block that they borrow from if there is one.
fn read_entries<T>(
    source: &Source,
    options: &ListOptions,
    kind: InputKind,
    &WordOptions { unit, memory_limit, .. }: &WordOptions,
    consume: impl FnOnce(Entries, Option<&TextBlock>) -> Result<T>,
) -> Result<T> {
    let mut table_format = Format::of(source.content_path());
    let format = options.format.or(match (table_format, get_extension(source.content_path()).as_str()) {
        _ if options.word_pattern.is_some() => None,
        (Some(Format::Parquet), _) => Some(ListFormat::Parquet),
        (_, "json") => Some(ListFormat::Json),
        (_, "dic") => Some(ListFormat::Hunspell),
        _ => None,
    });
    if format == Some(ListFormat::Parquet) {
        return consume(
            read_table_columns(open_parquet(source, &[], LIST_CHUNK_SIZE)?, options, memory_limit)?.entries(),
            None,
        );
    }
    let mut encoding = options.encoding.as_deref();
    let affix_file =
        if format == Some(ListFormat::Hunspell) { AffixFile::read_beside(source, encoding)? } else { None };
    encoding = affix_file.as_ref().map_or(encoding, |file| Some(&file.encoding));
    let reader = if is_workbook(source)? {
        table_format = Some(Format::Csv);
        match &read_sheets(source, options.sheet.as_deref(), kind)?[..] {
            [sheet] => sheet.open_reader(kind)?,
            sheets => return Err(reject_sheets(source, sheets, kind)),
        }
    } else {
        let file_bytes = usize::try_from(source.size().unwrap_or(0)).unwrap_or(usize::MAX);
        check_list_size(0, file_bytes, memory_limit).map_err(|cause| cause.locate(&source.name, None))?;
        TextReader::new(source.open_stream()?, &source.name, encoding, kind)?
    };
    let mut size = ListSize::new(*b",;");
    let block = reader.read_all(source.size(), |part| size.add_text(part, memory_limit))?;
    let text = block.validate_text()?;

    if let Some(pattern) = &options.word_pattern {
        return consume(match_entries(text, pattern)?, Some(&block));
    } else if let Some(affix_file) = affix_file.filter(|_| !options.stems_only) {
        return consume(affix_file.expand(text, &source.name, memory_limit)?.entries(), None);
    }
    let literals = || extract_literals(text).filter(|_| format.is_none());
    // A word of tokens looks like a title.
    let has_tokens = unit == Unit::Token;
    let title_policy = match kind {
        _ if options.format.is_some() || (has_tokens && options.form_column.is_none()) => TitlePolicy::None,
        InputKind::ExcludeList => TitlePolicy::ProseOnly,
        _ => TitlePolicy::Any,
    };
    let columns;
    let entries = match parse_json(text, format, &source.name) {
        Ok(Some(value)) => {
            columns = extract_json_columns(&value, options).map_err(|cause| cause.locate(&source.name, None))?;
            columns.entries()
        }
        _ if let Some(words) = literals() => {
            columns = words;
            columns.entries()
        }
        Err(error) => return Err(error),
        Ok(None) => match Shape::detect(&block, text, format, table_format, options, title_policy, has_tokens)? {
            (Shape::Table { delimiter, is_declared }, _) => {
                columns = read_text_columns(&block, delimiter, is_declared, options, title_policy)?;
                columns.entries()
            }
            (Shape::Lines(shape @ LineShape::Hunspell), title_len) if text.contains(r"\/") => {
                let Entries { words, notes, .. } = parse_lines(text, title_len, shape);
                columns = WordColumns::from_words(words.iter().map(|stem| stem.replace(r"\/", "/")), notes);
                columns.entries()
            }
            (Shape::Lines(shape), title_len) => {
                if shape == LineShape::List {
                    ListSize::new(*b" \t")
                        .add_text(text.as_bytes(), None)
                        .map_err(|cause| cause.locate(&source.name, None))?;
                }
                Entries { is_layout_detected: format.is_none(), ..parse_lines(text, title_len, shape) }
            }
        },
    };
    if entries.is_layout_detected && !has_tokens && unit != Unit::Ipa {
        validate_entries(&entries, text, kind).map_err(|(entry, cause)| {
            block.error_at(block.find_offset(entry).or(text.find(entry)).unwrap_or(0), cause)
        })?;
    }
    consume(entries, Some(&block))
}

//! Word lists that are one column of a table.

use super::columns::{SelectedColumns, WordColumns, select_columns};
use super::entries::describe_skipped;
use super::heuristics::{is_other_column_name, is_word_column_name};
use super::lines::{split_lines, strip_comment};
use super::options::ListOptions;
use super::table_sample::TableSample;
use super::title::TitlePolicy;
use crate::engine::error::{Hint, Result};
use crate::engine::memory_limit::MemoryLimit;
use crate::engine::tuning::ChunkSize;
use crate::engine::words::limits::check_list_size;
use crate::io::read::column_names::format_names;
use crate::io::table::conversion::can_hold_words;
use crate::io::table::input::InputTable;
use crate::io::text::block::TextBlock;
use crate::io::text::dialect::{Dialect, Quote};
use crate::io::text::layout::{ColumnRole, Layout};
use crate::io::text::quotes::QuoteScanner;
use crate::io::text::reader::TextReader;
use crate::io::text::sample::{SampleRow, detect_dialects};

pub fn read_table_columns(
    table: InputTable,
    options: &ListOptions,
    memory_limit: Option<MemoryLimit>,
) -> Result<WordColumns> {
    check_list_size(table.row_count.unwrap_or(0) as usize, 0, memory_limit)
        .map_err(|cause| cause.locate(&table.name, None))?;
    let fields = table.schema.fields();
    let candidates = (0..fields.len())
        .filter(|&index| can_hold_words(fields[index].data_type()) && !fields[index].data_type().is_integer());
    let names: Vec<&String> = fields.iter().map(|field| field.name()).collect();
    let selected = select_columns(&names, candidates, options).map_err(|cause| cause.locate(&table.name, None))?;
    WordColumns::read(table.chunks, &table.name, selected, memory_limit)
}

pub fn read_text_columns(
    block: &TextBlock,
    delimiter: Option<u8>,
    is_declared: bool,
    options: &ListOptions,
    title_policy: TitlePolicy,
) -> Result<WordColumns> {
    let (dialect, rows) = sample_rows(block.validate_text()?, delimiter, options);
    let (titles, rows) = rows.split_at(if title_policy == TitlePolicy::None { 0 } else { count_title_rows(&rows) });
    let [first, rest @ ..] = rows else { return Ok(WordColumns::default()) };
    let sample = TableSample { first, rest, is_declared, options };
    let (has_header, SelectedColumns { word, count, form }) =
        sample.detect_roles().map_err(|message| block.error_at(first.start, message))?;

    let get_role = |index| match index {
        _ if index == word => ColumnRole::Words("word".into()),
        _ if Some(index) == count => ColumnRole::Text("count".into()),
        _ if Some(index) == form => ColumnRole::Words("form".into()),
        _ => ColumnRole::Ignored,
    };
    let columns: Vec<ColumnRole> = (0..=word.max(count.max(form).unwrap_or(0))).map(get_role).collect();
    // An extra cell may be part of a count with a comma, or another word, so it must not be ignored.
    let is_last_needed = sample.column_count() == columns.len() && (count.is_some() || sample.column_count() == 1);
    let excess_role = if is_last_needed { ColumnRole::Empty } else { ColumnRole::Ignored };
    let data_offset = if has_header { first.end } else { first.start };
    let assumed_quoting = (dialect.delimiter == b'\t' && options.format.is_none())
        .then_some((sample.column_count(), Hint::SetListFormat(&["tsv", "fields"])));
    let layout = Layout {
        dialect,
        data_offset,
        columns,
        excess_role,
        raw_text: options.raw_text,
        has_comments: false,
        assumed_quoting,
    };

    let text = block.validate_text()?;
    let comment_count = split_lines(&text[..data_offset]).filter(|line| line.trim_start().starts_with('#')).count();
    let blank_count = split_lines(text)
        .filter(|line| line.bytes().all(|byte| byte == dialect.delimiter || byte.is_ascii_whitespace()))
        .count();
    let name = block.origin.name.clone();
    let get_kept_index =
        |column: usize| [Some(word), count, form].into_iter().flatten().filter(|&other| other < column).count();
    let mut columns = WordColumns::read(
        layout.into_chunks(TextReader::from_block(block.clone()), ChunkSize::DEFAULT)?,
        &name,
        SelectedColumns {
            word: get_kept_index(word),
            count: count.map(get_kept_index),
            form: form.map(get_kept_index),
        },
        None,
    )?;
    if title_policy == TitlePolicy::ProseOnly {
        let words = titles.iter().filter(|row| row.cells.len() == 1).map(|row| row.cell(0));
        columns.words.push(arrow_array::StringArray::from_iter_values(Vec::from_iter(words)));
    }
    let mut notes = Vec::from_iter(describe_skipped(titles.len(), "title"));
    notes.extend(has_header.then(|| format!("skipped the header {}", format_names(first.cells.iter()))));
    notes.extend(describe_skipped(comment_count, "comment").into_iter().chain(describe_skipped(blank_count, "blank")));
    let is_layout_detected = !has_header && options.format.is_none() && options.word_column.is_none();
    let are_counts_detected = !has_header && options.count_column.is_none();
    Ok(WordColumns { notes, has_comments: true, is_layout_detected, are_counts_detected, ..columns })
}

/// The text's dialect, and its first rows that are not comments.
fn sample_rows(text: &str, delimiter: Option<u8>, options: &ListOptions) -> (Dialect, Vec<SampleRow>) {
    let sample = &text[..text.floor_char_boundary(1 << 18)];
    let requests_columns = options.count_column.is_some()
        || options.form_column.is_some()
        || options.word_column.as_deref().is_some_and(|requested| requested != "1");
    let is_usable = |(dialect, rows): &(Dialect, Vec<SampleRow>)| {
        dialect.delimiter != b' ' || (requests_columns && rows.iter().all(|row| row.cells.len() > 1))
    };
    // Counts and definitions often contain commas, but never tabs.
    let has_tabs = split_lines(sample).filter_map(strip_comment).take(10).all(|line| line.contains('\t'));
    let default_delimiter = if has_tabs { b'\t' } else { b',' };
    let (mut dialect, mut rows) = detect_dialects(sample, delimiter, default_delimiter, Quote::Double)
        .into_iter()
        .find(is_usable)
        .expect("the default delimiter is always tried");
    // In TSV, a definition may start with a quote that is part of its text.
    if dialect.delimiter == b'\t' && QuoteScanner::new(text.as_bytes(), dialect, true).any(|cell| cell.is_err()) {
        dialect.quote = Quote::None;
    }
    rows.retain(|row| strip_comment(&sample[row.start..row.end]).is_some());
    (dialect, rows)
}

/// The title rows are all rows above a header if they have fewer cells, or else the leading sentences and
/// headings.
fn count_title_rows(rows: &[SampleRow]) -> usize {
    let is_wide = 2 * rows.iter().filter(|row| row.cells.len() > 1).count() >= rows.len();
    let is_header = |row: &SampleRow| {
        is_wide
            && row.cells.iter().any(|cell| is_word_column_name(cell))
            && row.cells.iter().any(|cell| is_other_column_name(cell))
    };
    let is_title = |row: &&SampleRow| row.cells.len() == 1 && (row.cell(0).contains(' ') || row.cell(0).ends_with(':'));
    match rows.iter().take(10).position(is_header) {
        Some(header) if rows[..header].iter().all(|row| row.cells.len() < rows[header].cells.len()) => header,
        _ => rows.iter().take_while(is_title).count(),
    }
}

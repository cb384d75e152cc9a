//! Detects a query table's header and word columns from its first rows.
//!
//! A row that might be a query is never dropped as a title or a header. An ambiguous table is refused.

use super::arrangement::ENDPOINT_NAMES;
use super::column_names::{
    UniqueNames, describe_missing_endpoints, find_named_endpoints, find_numbered_endpoints, format_names,
    is_endpoint_name,
};
use super::options::{QueryKind, ReadOptions};
use crate::engine::dictionary::Dictionary;
use crate::engine::error::{Cause, Error, Hint, Result};
use crate::engine::rules::Moves;
use crate::engine::words::alphabet::are_adjacent;
use crate::engine::words::normalize::letters;
use crate::engine::words::options::Unit;
use crate::engine::words::path_text::split_path;
use crate::io::formulas::strip_formula_guard;
use crate::io::text::block::TextBlock;
use crate::io::text::dialect::{Dialect, Quote};
use crate::io::text::layout::{ColumnRole, Layout};
use crate::io::text::quotes::QuoteScanner;
use crate::io::text::sample::{SampleRow, detect_dialects, is_comment};

/// The maximum number of rows above a header.
const MAX_TITLE_ROWS: usize = 40;
/// The ASCII unit separator, which text does not contain.
const NO_DELIMITER: u8 = 0x1F;

pub struct HeaderDetector<'a> {
    pub sample: &'a TextBlock,
    pub options: &'a ReadOptions,
    /// Helps to distinguish a query from a header.
    pub dictionary: Option<&'a Dictionary>,
    /// Whether the file's name says that it is a table and not a plain list. `None` for standard input.
    pub is_declared_table: Option<bool>,
    /// Whether a column without a name has a value after the sample.
    pub is_filled_later: &'a dyn Fn(usize) -> bool,
}

impl HeaderDetector<'_> {
    /// Returns the layout, and the indexes of the start and the target among the columns that it keeps.
    pub fn detect_layout(&self, default_delimiter: u8) -> Result<(Layout, [usize; 2])> {
        let text = self.sample.validate_text()?;
        let quote = self.options.quote.unwrap_or_else(|| self.detect_quote(text, default_delimiter));
        let mut candidates = detect_dialects(text, self.options.delimiter, default_delimiter, quote);
        candidates.retain(|(dialect, rows)| dialect.delimiter != b' ' || self.may_split_at_spaces(rows));
        if self.options.header != Some(false) {
            for (dialect, rows) in &candidates {
                if let Some((header, endpoints)) = self.find_named_header(*dialect, rows)? {
                    let (mut header, rows) = (rows[header].clone(), &rows[header + 1..]);
                    // The commas of a ladder need no quotes if it is the only column.
                    if self.options.kind == QueryKind::Ladders && header.width == 1 {
                        let dialect = Dialect { delimiter: NO_DELIMITER, quote };
                        return Ok(self.build_layout(dialect, Some(&header), &[], endpoints));
                    }
                    let offset = usize::from(has_row_names(&header, rows, endpoints));
                    header.cells.splice(..0, vec![String::new(); offset]);
                    return Ok(self.build_layout(
                        *dialect,
                        Some(&header),
                        rows,
                        endpoints.map(|column| column + offset),
                    ));
                }
            }
        }
        if self.options.kind == QueryKind::Ladders && !self.options.requests_columns() {
            candidates = detect_dialects(text, Some(NO_DELIMITER), default_delimiter, quote);
        }
        let (dialect, mut rows) = candidates.swap_remove(0);
        let is_comment_row = |row: &SampleRow| is_comment(row.cell(0).as_bytes());
        let is_listed = |row: &SampleRow| {
            row.cell(0) != "#" && self.dictionary.is_some_and(|dictionary| dictionary.contains(row.cell(0)))
        };
        let has_comments =
            self.options.header != Some(true) && !rows.iter().any(|row| is_comment_row(row) && is_listed(row));
        rows.retain(|row| !(has_comments && is_comment_row(row)));
        let (rows, single_column) = (&rows[..], self.options.get_single_column());
        let is_single = single_column.is_some();
        let Some(first) = rows.first() else {
            let header = single_column.map_or("start,target", |column| column.default_name);
            let message = format!("the table is empty; even without queries it needs the header {header}");
            return Err(Error::input(&self.sample.origin.name, None, message));
        };
        let column_count = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let is_used = |&column: &usize| {
            2 * rows.iter().filter(|row| !row.cell(column).is_empty()).count() >= rows.len()
                || !first.cell(column).is_empty()
        };
        let is_named = self.options.requests_columns();
        let endpoints = match (0..column_count).filter(is_used).collect::<Vec<_>>()[..] {
            _ if let Some(endpoints) = find_numbered_endpoints(self.options, column_count) => endpoints,
            [column] if is_single && !is_named => [column; 2],
            [start, target] if !is_single && !is_named => {
                self.ensure_word_columns(rows, [start, target]).map(|()| [start, target])?
            }
            [] | [_] if !is_single && !is_named => {
                return Err(self.error_at(
                    first,
                    Cause::new("each row needs a start and a target", Hint::SetDelimiterOrFixedEndpoint),
                ));
            }
            _ => {
                return Err(self.error_at(
                    first,
                    Cause::new(
                        describe_missing_endpoints(&first.cells, self.options),
                        single_column
                            .filter(|_| self.options.kind != QueryKind::Pairs)
                            .map_or(Hint::NameOrNumberEndpointColumns, |column| column.hint),
                    ),
                ));
            }
        };
        let has_header =
            self.options.header.map_or_else(|| self.ensure_first_is_query(rows, endpoints).map(|()| false), Ok)?;
        let (layout, endpoints) =
            self.build_layout(dialect, has_header.then_some(first), &rows[has_header.into()..], endpoints);
        Ok((Layout { has_comments, ..layout }, endpoints))
    }

    fn has_token_unit(&self) -> bool {
        self.dictionary
            .is_some_and(|words| words.table().notation.unit == Unit::Token && !words.table().has_form_column)
    }

    /// Spaces are part of a ladder and of a word of tokens, and a list of words may have some phrases.
    fn may_split_at_spaces(&self, rows: &[SampleRow]) -> bool {
        self.options.delimiter.is_some()
            || match self.options.kind {
                QueryKind::Ladders => false,
                _ if self.has_token_unit() => {
                    rows.iter().all(|row| row.cell(0).contains('.') || is_endpoint_name(row.cell(0)))
                }
                QueryKind::Words => 2 * rows.iter().filter(|row| row.cells.len() > 1).count() > rows.len(),
                QueryKind::Pairs => true,
            }
    }

    /// Spark escapes a quote with a backslash, which leaves the cell malformed under the standard quoting.
    fn detect_quote(&self, text: &str, default_delimiter: u8) -> Quote {
        if !text.contains(r#"\""#) {
            return Quote::Double;
        }
        let delimiter =
            detect_dialects(text, self.options.delimiter, default_delimiter, Quote::Backslash)[0].0.delimiter;
        let is_valid =
            |quote| QuoteScanner::new(text.as_bytes(), Dialect { delimiter, quote }, true).all(|cell| cell.is_ok());
        if !is_valid(Quote::Double) && is_valid(Quote::Backslash) { Quote::Backslash } else { Quote::Double }
    }

    fn error_at(&self, row: &SampleRow, message: impl Into<Cause>) -> Error {
        self.sample.error_at(row.start, message)
    }

    /// The first row that names a start and a target, if only titles are above it.
    fn find_named_header(&self, dialect: Dialect, rows: &[SampleRow]) -> Result<Option<(usize, [usize; 2])>> {
        for (index, row) in rows.iter().enumerate().take(MAX_TITLE_ROWS) {
            // A sentence such as "From start to target" is a title, as the rows after it show.
            let is_sentence = dialect.delimiter == b' '
                && row.cells.len() > 2
                && rows.get(index + 1).is_some_and(|next| next.cells.len() < row.cells.len());
            let names_endpoints =
                |row: &SampleRow| matches!(find_named_endpoints(&row.cells, self.options), Ok(Some(_)));
            let is_comment = row.cell(0).starts_with("# ") && rows.get(index + 1).is_some_and(names_endpoints);
            if is_sentence || is_comment {
                continue;
            }
            let Some(endpoints) =
                find_named_endpoints(&row.cells, self.options).map_err(|message| self.error_at(row, message))?
            else {
                continue;
            };
            // Alone on its line, `word` or `end` is as likely to be a query.
            if row.cells.len() == 1 && self.options.header.is_none() && !self.options.requests_columns() {
                let is_header = match self.options.kind {
                    QueryKind::Pairs => ENDPOINT_NAMES.contains(&row.cell(0).to_lowercase().as_str()).then_some(true),
                    QueryKind::Words => {
                        self.is_declared_table.filter(|_| !rows[..index].iter().any(|above| is_wordlike(above.cell(0))))
                    }
                    QueryKind::Ladders => Some(true),
                };
                let cause = Cause::new(format!("{:?} may be a header or a query", row.cell(0)), Hint::SetHeader);
                match is_header {
                    Some(true) => {}
                    None if index == 0 => return Err(self.error_at(row, cause)),
                    _ => return Ok(None),
                }
            }
            let is_pair = |above: &&SampleRow| {
                above.cells.len() == row.cells.len() && endpoints.iter().all(|&end| is_wordlike(above.cell(end)))
            };
            return match rows[..index].iter().filter(is_pair).count() {
                0 => Ok(Some((index, endpoints))),
                _ if self.options.header == Some(true) => Ok(Some((index, endpoints))),
                1 | 2 => Err(self.error_at(
                    row,
                    Cause::new(
                        "this row may be a header below titles, or a query like the rows above it",
                        Hint::SetHeader,
                    ),
                )),
                _ => Ok(None),
            };
        }
        Ok(None)
    }

    /// Refuses two unnamed columns if most cells of one are phrases, or numbers that are not listed.
    fn ensure_word_columns(&self, rows: &[SampleRow], endpoints: [usize; 2]) -> Result<()> {
        let Some(dictionary) = self.dictionary.filter(|_| self.options.header.is_none()) else { return Ok(()) };
        let is_number = |cell: &str| cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic);
        let mut all_cells = rows.iter().flat_map(|row| endpoints.map(|end| row.cell(end)));
        let lists_numbers = all_cells.any(|cell| is_number(cell) && dictionary.contains(cell));
        // The first row may be a header.
        let data_rows = &rows[usize::from(rows.len() > 1)..];
        for column in endpoints {
            let cells = || data_rows.iter().map(|row| row.cell(column));
            let content = if !lists_numbers && 2 * cells().filter(|cell| is_number(cell)).count() > data_rows.len() {
                "numbers"
            } else if !self.has_token_unit()
                && 2 * cells().filter(|cell| cell.contains(char::is_whitespace)).count() > data_rows.len()
            {
                "phrases"
            } else {
                continue;
            };
            let message = format!(
                "no header names the start and target columns, and column {} holds {content}, not words; \
                 the table needs two columns of words, under the header start,target",
                column + 1
            );
            return Err(self.error_at(&rows[0], message));
        }
        Ok(())
    }

    /// Accepts a first row that is clearly a query, or no less like one than the other rows.
    fn ensure_first_is_query(&self, rows: &[SampleRow], endpoints: [usize; 2]) -> Result<()> {
        match self.options.kind {
            QueryKind::Words if self.is_declared_table != Some(true) => return Ok(()),
            QueryKind::Ladders => return self.ensure_first_is_ladder(&rows[0], endpoints[0]),
            _ => {}
        }
        let get_pair = |row| endpoints.map(|end| SampleRow::cell(row, end));
        let count_listed = |words: [&str; 2]| {
            words.iter().filter(|word| self.dictionary.is_some_and(|dictionary| dictionary.contains(word))).count()
        };
        let count_letters = |word: &str| {
            self.dictionary.and_then(|words| words.count_letters(word)).unwrap_or_else(|| letters(word).count())
        };
        let is_solvable =
            |words: [&str; 2]| count_listed(words) > 0 && count_letters(words[0]) == count_letters(words[1]);
        let (first, rest) = (get_pair(&rows[0]), &rows[1..]);
        let is_label = |cell: &str| {
            is_endpoint_name(cell)
                || (cell.contains(char::is_whitespace) && !self.has_token_unit())
                || cell.contains('_')
        };
        let are_initials = first.iter().all(|cell| cell.len() == 1)
            && !rest.is_empty()
            && rest.iter().all(|row| count_letters(get_pair(row)[0]) > 1);
        let solvable_count = rest.iter().filter(|row| is_solvable(get_pair(row))).count();
        let is_only_unlisted_row = count_listed(first) == 0
            && 2 * rest.iter().filter(|row| count_listed(get_pair(row)) > 0).count() > rest.len();
        let is_query = !are_initials
            && !is_only_unlisted_row
            && ((count_listed(first) == 2 && is_solvable(first))
                || (!first.into_iter().any(is_label) && (is_solvable(first) || 2 * solvable_count <= rest.len())));
        if is_query {
            return Ok(());
        }
        let message = format!("{} may be a header or a query", format_names(rows[0].cells.iter()));
        Err(self.error_at(&rows[0], Cause::new(message, Hint::SetHeader)))
    }

    /// A row is not a header if its first two words are one move apart.
    fn ensure_first_is_ladder(&self, row: &SampleRow, column: usize) -> Result<()> {
        let words = split_path(row.cell(column)).take(2).map(|word| Vec::from_iter(word.to_lowercase().chars()));
        match &Vec::from_iter(words)[..] {
            [first, second] if are_adjacent(first, second, Moves::ALL) => Ok(()),
            _ if self.options.requests_columns() => Err(self.error_at(
                row,
                Cause::new(format!("{:?} may be a header or a ladder", row.cell(column)), Hint::SetHeader),
            )),
            _ => Err(self
                .error_at(row, Cause::new(describe_missing_endpoints(&row.cells, self.options), Hint::SetPathColumn))),
        }
    }

    fn build_layout(
        &self,
        dialect: Dialect,
        header: Option<&SampleRow>,
        rows: &[SampleRow],
        endpoints: [usize; 2],
    ) -> (Layout, [usize; 2]) {
        let first_row = header.or(rows.first());
        let is_filled =
            |index: usize| (self.is_filled_later)(index) || rows.iter().any(|row| !row.cell(index).is_empty());
        let mut named_count = first_row.map_or(0, |row| row.width.max(row.cells.len()));
        while named_count > first_row.map_or(0, |row| row.cells.len()) && !is_filled(named_count - 1) {
            named_count -= 1;
        }
        let (mut names, raw_text) = (UniqueNames::default(), self.options.raw_text);
        let is_path = |index| self.options.kind == QueryKind::Ladders && index == endpoints[0];
        let ladder_header = header.filter(|_| self.options.kind == QueryKind::Ladders);
        let ladder_endpoints =
            ladder_header.and_then(|header| self.options.find_ladder_endpoints(&header.cells, endpoints[0]).ok());
        let get_role = |index: usize| {
            let side = endpoints.iter().position(|&end| end == index);
            let name = match (header.map_or("", |header| header.cell(index)), side) {
                ("", Some(side)) => {
                    self.options.get_single_column().map_or(ENDPOINT_NAMES[side], |column| column.default_name).into()
                }
                ("", None) if !is_filled(index) => return ColumnRole::Empty,
                ("", None) => format!("column_{}", index + 1),
                (name, _) => if raw_text { name } else { strip_formula_guard(name) }.to_owned(),
            };
            // A submitted ladder may have line breaks.
            let has_words = (side.is_some() && !is_path(index))
                || ladder_endpoints.is_some_and(|columns| columns.contains(&Some(index)));
            if has_words { ColumnRole::Words(names.insert(&name)) } else { ColumnRole::Text(names.insert(&name)) }
        };
        let columns: Vec<ColumnRole> = (0..named_count.max(endpoints[0].max(endpoints[1]) + 1)).map(get_role).collect();
        let endpoints =
            endpoints.map(|end| columns[..end].iter().filter(|column| **column != ColumnRole::Empty).count());
        let data_offset = header.map_or_else(|| rows[0].start, |header| header.end);
        // A quoted header would not name the columns if quotes were text.
        let has_quoted_header =
            header.is_some_and(|header| self.sample.bytes[header.start..header.end].contains(&b'"'));
        let assumed_quoting =
            (self.options.quote.is_none() && !has_quoted_header).then_some((columns.len(), Hint::SetQuoting));
        (
            Layout {
                dialect,
                data_offset,
                columns,
                excess_role: ColumnRole::Empty,
                raw_text,
                has_comments: false,
                assumed_quoting,
            },
            endpoints,
        )
    }
}

/// R's `write.table` starts each row with its number, and has no header cell for it.
fn has_row_names(header: &SampleRow, rows: &[SampleRow], endpoints: [usize; 2]) -> bool {
    let is_integer = |cell: &str| cell.parse::<u64>().is_ok();
    let is_numbered = |row: &SampleRow| row.width == header.width + 1 && is_integer(row.cell(0));
    rows.iter().all(is_numbered)
        && rows.iter().any(|row| endpoints.iter().all(|column| is_wordlike(row.cell(column + 1))))
}

fn is_wordlike(cell: &str) -> bool {
    !cell.is_empty()
        && !cell.contains(|c: char| {
            c.is_whitespace() || c.is_ascii_digit() || (c.is_ascii_punctuation() && c != '\'' && c != '-')
        })
}

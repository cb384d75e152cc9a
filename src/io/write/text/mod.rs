//! Encodes a batch as CSV, TSV, JSON Lines or aligned text.

mod aligned;
mod encoded_strings;
mod logical_types;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_json::writer::{EncoderOptions, make_encoder};
use arrow_schema::{ArrowError, FieldRef, Schema};

use crate::engine::error::Result;
use crate::io::display::printable;
use crate::io::formulas::is_formula;
use crate::io::table::columns::{Column, PathColumn};
use aligned::encode_aligned;
use encoded_strings::EncodedStrings;
use logical_types::{LogicalTypeEncoders, as_uuids, check_temporal_range, format_uuid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextStyle {
    Delimited {
        delimiter: u8,
        guards_formulas: bool,
    },
    JsonLines,
    /// Columns padded with spaces, for a terminal.
    Aligned,
}

#[derive(Clone, Copy, Debug)]
pub struct TextEncoder {
    pub style: TextStyle,
    pub is_for_terminal: bool,
}

/// Appends one row's cell.
pub type CellWriter<'a> = Box<dyn FnMut(usize, &mut Vec<u8>) + 'a>;

impl TextEncoder {
    pub fn encode_header(self, schema: &Schema) -> Vec<u8> {
        let mut output = Vec::new();
        if let TextStyle::Delimited { delimiter, .. } = self.style {
            for field in schema.fields() {
                self.write_string(field.name(), &mut output);
                output.push(delimiter);
            }
            output.pop();
            output.push(b'\n');
        }
        output
    }

    /// An error has the index of the column that cannot be written.
    pub fn encode(self, schema: &Schema, columns: &[Column]) -> Result<Vec<u8>, (usize, ArrowError)> {
        let json = EncoderOptions::default()
            .with_explicit_nulls(true)
            .with_encoder_factory(std::sync::Arc::new(LogicalTypeEncoders));
        let (fields, row_count) = (schema.fields(), columns[0].len());
        let mut writers = Vec::new();
        for (index, (field, column)) in fields.iter().zip(columns).enumerate() {
            writers.push(self.create_cell_writer(field, column, &json).map_err(|error| (index, error))?);
        }
        let (prefixes, terminator): (EncodedStrings, &[u8]) = match self.style {
            TextStyle::Aligned => return Ok(encode_aligned(schema, row_count, &mut writers)),
            TextStyle::Delimited { delimiter, .. } => (
                EncodedStrings::new(fields.len(), |index, output| output.extend((index > 0).then_some(delimiter))),
                b"\n",
            ),
            TextStyle::JsonLines => {
                let key = |index: usize, output: &mut Vec<u8>| {
                    output.push(if index == 0 { b'{' } else { b',' });
                    self.write_string(fields[index].name(), output);
                    output.push(b':');
                };
                (EncodedStrings::new(fields.len(), key), b"}\n")
            }
        };
        let mut output = Vec::new();
        for row in 0..row_count {
            // Estimate the size from the first rows, with a margin.
            if row == 256 {
                output.reserve(output.len() / 200 * row_count);
            }
            for (index, write_cell) in writers.iter_mut().enumerate() {
                prefixes.write(index, &mut output);
                write_cell(row, &mut output);
            }
            terminator.iter().for_each(|&byte| output.push(byte));
        }
        Ok(output)
    }

    /// Appends text as one cell.
    #[inline]
    fn write_string(self, text: &str, output: &mut Vec<u8>) {
        let text = if self.is_for_terminal { printable(text) } else { text.into() };
        match self.style {
            TextStyle::Aligned => output.extend_from_slice(text.as_bytes()),
            TextStyle::JsonLines => serde_json::to_writer(output, &text).expect("a vector can be written to"),
            TextStyle::Delimited { delimiter, guards_formulas } => {
                // An empty cell is a null, so an empty string is quoted.
                let is_quoted = text.is_empty()
                    || text.bytes().any(|byte| byte == delimiter || matches!(byte, b'"' | b'\n' | b'\r'));
                output.extend(is_quoted.then_some(b'"'));
                output.extend((guards_formulas && is_formula(&text)).then_some(b'\''));
                if is_quoted {
                    output.extend_from_slice(text.replace('"', "\"\"").as_bytes());
                    output.push(b'"');
                } else {
                    output.extend_from_slice(text.as_bytes());
                }
            }
        }
    }

    fn create_cell_writer<'a>(
        self,
        field: &'a FieldRef,
        column: &'a Column,
        json: &'a EncoderOptions,
    ) -> Result<CellWriter<'a>, ArrowError> {
        let (mut write_cell, nulls): (CellWriter, _) = match column {
            Column::Arrow(array) => (self.create_array_writer(field, array, json)?, array.logical_nulls()),
            Column::Paths(paths) => (self.create_path_writer(paths), paths.nulls.clone()),
            Column::Words(column) => {
                let (keys, words) = (column.keys(), column.words());
                let encoded =
                    EncodedStrings::new(words.len(), |key, output| self.write_string(words.value(key), output));
                (Box::new(move |row, output| encoded.write(keys[row] as usize, output)), None)
            }
        };
        let Some(nulls) = nulls.filter(|nulls| nulls.null_count() > 0) else { return Ok(write_cell) };
        Ok(Box::new(move |row, output| match nulls.is_valid(row) {
            true => write_cell(row, output),
            false if self.style == TextStyle::JsonLines => output.extend_from_slice(b"null"),
            false => {}
        }))
    }

    fn create_array_writer<'a>(
        self,
        field: &'a FieldRef,
        column: &'a ArrayRef,
        json: &'a EncoderOptions,
    ) -> Result<CellWriter<'a>, ArrowError> {
        let is_json = self.style == TextStyle::JsonLines;
        Ok(if let Some(strings) = column.as_string_opt::<i32>().filter(|_| !is_json || field.metadata().is_empty()) {
            Box::new(move |row, output| self.write_string(strings.value(row), output))
        } else if column.data_type().is_integer() || (is_json && !self.is_for_terminal) {
            let mut encoder = make_encoder(field, column, json)?;
            Box::new(move |row, output| encoder.encode(row, output))
        } else if is_json || column.data_type().is_nested() {
            let mut encoder = make_encoder(field, column, json)?;
            let mut cell = Vec::new();
            Box::new(move |row, output| {
                cell.clear();
                encoder.encode(row, &mut cell);
                let text = String::from_utf8_lossy(&cell);
                if is_json {
                    output.extend_from_slice(printable(&text).as_bytes())
                } else {
                    self.write_string(&text, output)
                }
            })
        } else if let Some(uuids) = as_uuids(field, column) {
            Box::new(move |row, output| output.extend(format_uuid(uuids.value(row)).bytes()))
        } else {
            check_temporal_range(column)?;
            let formatter = ArrayFormatter::try_new(column, &FormatOptions::new())?;
            // Numbers and times contain no user text, and an apostrophe would change `-inf` or `-3 days`.
            let is_text = !column.data_type().is_numeric() && !column.data_type().is_temporal();
            let mut encoder = self;
            if let TextStyle::Delimited { guards_formulas, .. } = &mut encoder.style {
                *guards_formulas &= is_text;
            }
            Box::new(move |row, output| encoder.write_string(&formatter.value(row).to_string(), output))
        })
    }

    fn create_path_writer(self, paths: &PathColumn) -> CellWriter<'_> {
        let (offsets, keys, words) = (&paths.offsets[..], paths.items.keys(), paths.items.words());
        let get_path = move |row: usize| &keys[offsets[row] as usize..offsets[row + 1] as usize];
        let is_json = self.style == TextStyle::JsonLines;
        let encoded = EncodedStrings::new(words.len(), |word, output| {
            self.write_string(words.value(word), output);
            output.push(if is_json { b',' } else { b' ' });
        });
        // A sign alone is not a formula, but a path that starts with one is.
        let is_plain = |word| {
            encoded.len(word) == words.value(word).len() + 1 && !words.value(word).starts_with(['+', '-', '=', '@'])
        };
        let needs_escaping: Vec<bool> = (0..words.len()).map(|word| !is_json && !is_plain(word)).collect();
        let any_needs_escaping = needs_escaping.contains(&true);
        Box::new(move |row, output| {
            let path = get_path(row);
            if any_needs_escaping && path.iter().any(|&word| needs_escaping[word as usize]) {
                return self.write_string(
                    &path.iter().map(|&word| words.value(word as usize)).collect::<Vec<_>>().join(" "),
                    output,
                );
            }
            output.extend(is_json.then_some(b'['));
            path.iter().for_each(|&word| encoded.write(word as usize, output));
            output.truncate(output.len() - usize::from(!path.is_empty()));
            output.extend(is_json.then_some(b']'));
        })
    }
}

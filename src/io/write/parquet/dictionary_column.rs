//! Encodes a Parquet column chunk directly from dictionary keys.
//!
//! Words, statuses and lengths are already small integers. The `parquet` crate's writer would hash each value
//! again and compute its levels one by one, which doubles the time of a typical job.
//! The crate still writes every header, the footer
//! and all other columns.

use std::cell::RefCell;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, UInt32Type};
use arrow_array::{Array, DictionaryArray, StringArray};
use arrow_buffer::NullBuffer;
use bytes::Bytes;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;
use rayon::prelude::*;
use zstd::bulk::Compressor;

use super::rle::{write_bit_packed, write_bitmap, write_length_prefixed, write_list_levels, write_run};
use crate::io::table::columns::{Column, PathColumn};

const ROWS_PER_PAGE: usize = 1 << 14;
/// Integers up to this are their own keys.
const MAX_SMALL_INTEGER: u32 = 1023;

/// Zstandard levels. Bit-packed keys compress little unless rows repeat, so they get a fast level.
const TEXT_LEVEL: i32 = 3;
const DICTIONARY_LEVEL: i32 = 1;
const KEY_LEVEL: i32 = -8;

/// A column of keys, or of lists of keys.
pub struct DictionaryColumn<'a> {
    keys: &'a [u32],
    values: DictionaryValues<'a>,
    /// For lists, where each row's keys begin.
    offsets: Option<&'a [i32]>,
    nulls: Option<&'a NullBuffer>,
    row_count: usize,
    /// Whether the dictionary page must be written even if plain values would be smaller.
    keeps_dictionary: bool,
}

enum DictionaryValues<'a> {
    Words(&'a StringArray),
    NumbersBelow(u32),
}

impl<'a> DictionaryColumn<'a> {
    /// Returns `None` if the column has no keys, and is not of small integers either.
    pub fn new(column: &'a Column) -> Option<Self> {
        let (keys, values, offsets, nulls) = match column {
            Column::Words(words) => (words.keys(), DictionaryValues::Words(words.words()), None, None),
            Column::Paths(PathColumn { offsets, nulls, items }) => {
                (items.keys(), DictionaryValues::Words(items.words()), Some(&offsets[..]), nulls.as_ref())
            }
            Column::Arrow(array) => {
                let keys: &[u32] = array.as_primitive_opt::<Int32Type>()?.values().inner().typed_data();
                let max_key = Some(keys.iter().copied().fold(0, u32::max)).filter(|&key| key <= MAX_SMALL_INTEGER)?;
                (keys, DictionaryValues::NumbersBelow(max_key + 1), None, array.nulls())
            }
        };
        Some(Self { keys, values, offsets, nulls, row_count: column.len(), keeps_dictionary: false })
    }

    /// Returns `None` if a category is null.
    pub fn from_categories(array: &'a DictionaryArray<UInt32Type>) -> Option<Self> {
        let values = DictionaryValues::Words(Some(array.values().as_string()).filter(|words| words.null_count() == 0)?);
        let keys = array.keys().values();
        Some(Self { keys, values, offsets: None, nulls: array.nulls(), row_count: keys.len(), keeps_dictionary: true })
    }

    pub fn encode(&self, column: ColumnDescPtr) -> Result<(Bytes, ColumnCloseResult)> {
        let distinct_count = match self.values {
            DictionaryValues::Words(words) => words.len(),
            DictionaryValues::NumbersBelow(limit) => limit as usize,
        };
        // Words that rarely repeat compress better as plain values, beside their similar neighbours in the
        // path.
        let seldom_repeats = distinct_count * if self.offsets.is_some() { 4 } else { 2 } > self.keys.len();
        let is_plain = (seldom_repeats && !self.keeps_dictionary) || distinct_count == 0;
        let bit_width = (!is_plain).then(|| (distinct_count - 1).max(1).bit_width());
        let (bit_width, level) = match bit_width {
            None => (None, TEXT_LEVEL),
            // Byte-aligned keys let the compressor find what the rows of one query share.
            Some(bit_width @ 5..) if self.has_repeated_rows() => (Some(bit_width.next_multiple_of(8)), TEXT_LEVEL),
            Some(bit_width) => (Some(bit_width), KEY_LEVEL),
        };
        let dictionary = bit_width.into_par_iter().map(|_| self.encode_dictionary_page(distinct_count as u32));
        let data = (0..self.row_count.div_ceil(ROWS_PER_PAGE)).into_par_iter().map(|page| {
            self.encode_data_page(
                page * ROWS_PER_PAGE..self.row_count.min((page + 1) * ROWS_PER_PAGE),
                &column,
                bit_width,
                level,
            )
        });
        let pages: Vec<CompressedPage> = dictionary.chain(data).collect::<Result<_>>()?;

        let mut sink =
            TrackedWrite::new(Vec::with_capacity(pages.iter().map(|page| page.compressed_size() + 64).sum()));
        let mut writer = SerializedPageWriter::new(&mut sink);
        let written = pages.into_iter().map(|page| writer.write_page(page)).collect::<Result<Vec<_>>>()?;
        let data = &written[usize::from(!is_plain)..];
        let metadata = ColumnChunkMetaData::builder(column)
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_encodings(
                [Encoding::PLAIN, Encoding::RLE]
                    .into_iter()
                    .chain(bit_width.map(|_| Encoding::RLE_DICTIONARY))
                    .collect(),
            )
            .set_total_compressed_size(sink.bytes_written() as i64)
            .set_total_uncompressed_size(written.iter().map(|page| page.uncompressed_size as i64).sum())
            .set_num_values(data.iter().map(|page| i64::from(page.num_values)).sum())
            .set_dictionary_page_offset(bit_width.map(|_| 0))
            .set_data_page_offset(data[0].offset as i64)
            .build()?;
        let bytes_written = sink.bytes_written() as u64;
        let rows_written = self.row_count as u64;
        let summary = ColumnCloseResult {
            bytes_written,
            rows_written,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok((sink.into_inner()?.into(), summary))
    }

    /// Whether most of the first rows begin and end like the one before.
    fn has_repeated_rows(&self) -> bool {
        let get_outer_keys = |row: usize| {
            let keys = self.offsets.map_or(row..row + 1, |offsets| offsets[row] as usize..offsets[row + 1] as usize);
            self.keys[keys.clone()].first().zip(self.keys[keys].last())
        };
        (1..self.row_count.min(200))
            .filter(|&row| get_outer_keys(row).is_some() && get_outer_keys(row) == get_outer_keys(row - 1))
            .count()
            > 100
    }

    fn write_plain(&self, keys: impl Iterator<Item = u32>, output: &mut Vec<u8>) {
        match self.values {
            DictionaryValues::NumbersBelow(_) => keys.for_each(|number| output.extend(number.to_le_bytes())),
            DictionaryValues::Words(words) => keys.map(|key| words.value(key as usize)).for_each(|word| {
                output.extend((word.len() as u32).to_le_bytes());
                output.extend_from_slice(word.as_bytes());
            }),
        }
    }

    fn encode_dictionary_page(&self, num_values: u32) -> Result<CompressedPage> {
        let mut bytes = Vec::new();
        self.write_plain(0..num_values, &mut bytes);
        // For a flat column, compressing the dictionary is most of the work.
        let level = if self.offsets.is_some() { DICTIONARY_LEVEL } else { KEY_LEVEL / 2 };
        compress_page(&bytes, level, |buf| Page::DictionaryPage {
            buf,
            num_values,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        })
    }

    /// `bit_width` is the size of a key, or `None` to write plain values.
    fn encode_data_page(
        &self,
        rows: Range<usize>,
        column: &ColumnDescPtr,
        bit_width: Option<u32>,
        level: i32,
    ) -> Result<CompressedPage> {
        let (mut bytes, max_level) = (Vec::new(), column.max_def_level() as u8);
        let nulls = self.nulls.map(|nulls| nulls.slice(rows.start, rows.len()));
        let valid_keys: Vec<u32>;
        let (keys, values) = match (self.offsets, &nulls) {
            (Some(offsets), _) => {
                let offsets = &offsets[rows.start..=rows.end];
                (
                    &self.keys[offsets[0] as usize..offsets[rows.len()] as usize],
                    write_list_levels(offsets, nulls.as_ref(), max_level, &mut bytes),
                )
            }
            (None, Some(nulls)) if max_level > 0 => {
                write_length_prefixed(&mut bytes, |output| {
                    write_bitmap(nulls.inner().sliced().as_slice(), rows.len(), output)
                });
                valid_keys = remove_nulls(&self.keys[rows.clone()], nulls);
                (&valid_keys[..], rows.len())
            }
            (None, _) => {
                (max_level > 0)
                    .then(|| write_length_prefixed(&mut bytes, |output| write_run(max_level, rows.len(), output)));
                (&self.keys[rows.clone()], rows.len())
            }
        };
        match bit_width {
            Some(bit_width) => write_bit_packed(keys, bit_width, &mut bytes),
            None => self.write_plain(keys.iter().copied(), &mut bytes),
        }
        let encoding = if bit_width.is_some() { Encoding::RLE_DICTIONARY } else { Encoding::PLAIN };
        let (def_level_encoding, rep_level_encoding) = (Encoding::RLE, Encoding::RLE);
        compress_page(&bytes, level, |buf| Page::DataPage {
            buf,
            num_values: values as u32,
            encoding,
            def_level_encoding,
            rep_level_encoding,
            statistics: None,
        })
    }
}

fn remove_nulls(keys: &[u32], nulls: &NullBuffer) -> Vec<u32> {
    let (mut valid, mut count) = (vec![0; keys.len()], 0);
    for (&key, is_valid) in keys.iter().zip(nulls) {
        valid[count] = key;
        count += usize::from(is_valid);
    }
    valid.truncate(count);
    valid
}

fn compress_page(bytes: &[u8], level: i32, page: impl FnOnce(Bytes) -> Page) -> Result<CompressedPage> {
    thread_local!(static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default());
    let compressed =
        COMPRESSOR.with_borrow_mut(|zstd| zstd.set_compression_level(level).and_then(|()| zstd.compress(bytes)))?;
    Ok(CompressedPage::new(page(compressed.into()), bytes.len()))
}

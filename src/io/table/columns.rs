//! The columns of an output batch. Words stay dictionary-encoded until they are written, so that the
//! text of a word is processed once per batch.

use std::sync::Arc;

use arrow_array::types::UInt32Type;
use arrow_array::{
    Array, ArrayRef, BooleanArray, DictionaryArray, Float64Array, Int32Array, Int64Array, ListArray, RecordBatch,
    StringArray, UInt32Array,
};
use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder, Buffer, NullBuffer, OffsetBuffer, ScalarBuffer};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use foldhash::HashMap;

use super::conversion::convert_array;
use crate::engine::csr::Csr;
use crate::engine::error::Result;
use crate::engine::keyword::Keyword;
use crate::engine::memory::sort_integers;
use crate::engine::words::WordId;
use crate::engine::words::arena::StringArena;

/// If the dictionary has more words than this for each id in a column, keys are found by hashing.
const MAX_TABLE_SLOTS_PER_ID: usize = 128;

pub enum Column {
    /// An array of the type that the schema declares.
    Arrow(ArrayRef),
    /// Declared as a string type.
    Words(WordColumn),
    /// Declared as a list of strings.
    Paths(PathColumn),
}

/// Strings without nulls. Every key is an index into `words`.
pub struct WordColumn {
    keys: ScalarBuffer<u32>,
    words: StringArray,
}

/// Lists of words. A null row is empty.
pub struct PathColumn {
    pub offsets: OffsetBuffer<i32>,
    pub nulls: Option<NullBuffer>,
    pub items: WordColumn,
}

impl WordColumn {
    /// Only the `ids` that occur are spelled. All must be less than `id_limit`.
    fn new<'a>(mut ids: Vec<WordId>, id_limit: usize, spell: impl Fn(WordId) -> &'a str) -> Self {
        // A small batch must not cost as much as a large dictionary.
        if ids.len() < id_limit / MAX_TABLE_SLOTS_PER_ID {
            let mut used_ids = ids.clone();
            sort_integers(&mut used_ids);
            used_ids.dedup();
            let keys: HashMap<WordId, u32> = used_ids.iter().copied().zip(0..).collect();
            ids.iter_mut().for_each(|id| *id = keys[id]);
            return Self { keys: ids.into(), words: StringArray::from_iter_values(used_ids.into_iter().map(spell)) };
        }
        // For each id, 1 plus its key, or 0 if it has none yet.
        let (mut keys, mut words) = (vec![0u32; id_limit], StringArena::default());
        // If the dictionary is a large part of the column, sorting it improves compression.
        if ids.len() < 4 * id_limit {
            let mut is_used = BooleanBufferBuilder::new(id_limit);
            is_used.append_n(id_limit, false);
            ids.iter().for_each(|&id| is_used.set_bit(id as usize, true));
            let used_ids = Vec::from_iter(is_used.finish().set_indices_u32());
            // Separate loops let the cache misses of `spell` overlap.
            let spellings = Vec::from_iter(used_ids.iter().map(|&id| spell(id)));
            words = StringArena::with_capacity(spellings.len(), spellings.iter().map(|spelling| spelling.len()).sum());
            spellings.into_iter().for_each(|spelling| words.push(spelling));
            used_ids.into_iter().zip(1..).for_each(|(id, key)| keys[id as usize] = key);
        }
        for id in &mut ids {
            let key = &mut keys[*id as usize];
            if *key == 0 {
                std::hint::cold_path();
                words.push(spell(*id));
                *key = words.len() as u32;
            }
            *id = *key - 1;
        }
        let words =
            StringArray::new(OffsetBuffer::new(cast_to_signed(words.offsets)), words.text.into_bytes().into(), None);
        Self { keys: ids.into(), words }
    }

    pub fn keys(&self) -> &[u32] {
        &self.keys
    }

    pub fn words(&self) -> &StringArray {
        &self.words
    }

    fn to_dictionary_array(&self) -> ArrayRef {
        let keys = UInt32Array::new(self.keys.clone(), None);
        // SAFETY: both constructors create only keys that are indexes into `words`.
        Arc::new(unsafe { DictionaryArray::<UInt32Type>::new_unchecked(keys, Arc::new(self.words.clone())) })
    }
}

impl Column {
    pub fn len(&self) -> usize {
        match self {
            Self::Arrow(array) => array.len(),
            Self::Words(words) => words.keys.len(),
            Self::Paths(paths) => paths.offsets.len() - 1,
        }
    }

    pub fn from_array(array: impl Array + 'static) -> Self {
        Self::Arrow(Arc::new(array))
    }

    pub fn from_int32(numbers: impl Iterator<Item = impl Into<Option<u32>>>) -> Self {
        Self::from_array(Int32Array::from_iter(numbers.map(|number| number.into().map(u32::cast_signed))))
    }

    pub fn from_int64(numbers: impl Iterator<Item = u64>) -> Self {
        Self::from_array(Int64Array::from_iter_values(numbers.map(u64::cast_signed)))
    }

    pub fn from_float64(numbers: impl Iterator<Item = impl Into<Option<f64>>>) -> Self {
        Self::from_array(Float64Array::from_iter(numbers.map(Into::into)))
    }

    pub fn from_booleans(values: impl Iterator<Item = bool>) -> Self {
        Self::from_array(BooleanArray::new(values.collect(), None))
    }

    /// For strings that rarely repeat.
    pub fn from_strings<'a>(strings: impl Iterator<Item = &'a str>) -> Self {
        Self::from_array(StringArray::from_iter_values(strings))
    }

    pub fn from_keywords<K: Keyword>(keywords: impl Iterator<Item = K>, get_index: impl Fn(K) -> u32) -> Self {
        let keys = ScalarBuffer::from_iter(keywords.map(get_index));
        assert!(keys.iter().copied().fold(0, u32::max) < K::ALL.len() as u32);
        Self::Words(WordColumn {
            keys,
            words: StringArray::from_iter_values(K::ALL.iter().map(|keyword| keyword.name())),
        })
    }

    /// All `ids` must be less than `id_limit`.
    pub fn from_words<'a>(ids: Vec<WordId>, id_limit: usize, spell: impl Fn(WordId) -> &'a str) -> Self {
        Self::Words(WordColumn::new(ids, id_limit, spell))
    }

    /// An empty path becomes a null.
    pub fn from_paths<'a>(paths: Csr, id_limit: usize, spell: impl Fn(WordId) -> &'a str) -> Self {
        let nulls = build_nulls(paths.len(), |row| paths.offsets[row] < paths.offsets[row + 1]);
        Self::from_lists(paths, nulls, id_limit, spell)
    }

    /// The rows that are null must be empty.
    pub fn from_lists<'a>(
        lists: Csr,
        nulls: Option<NullBuffer>,
        id_limit: usize,
        spell: impl Fn(WordId) -> &'a str,
    ) -> Self {
        let items = WordColumn::new(lists.values, id_limit, spell);
        Self::Paths(PathColumn { offsets: OffsetBuffer::new(cast_to_signed(lists.offsets)), nulls, items })
    }

    pub fn to_array(&self, data_type: &DataType) -> Result<ArrayRef, ArrowError> {
        let array = match self {
            Self::Arrow(array) => array.clone(),
            Self::Words(words) => words.to_dictionary_array(),
            Self::Paths(PathColumn { offsets, nulls, items }) => {
                let items = items.to_dictionary_array();
                let field = Field::new_list_field(items.data_type().clone(), true);
                let list = ListArray::new(field.into(), offsets.clone(), items, nulls.clone());
                return arrow_cast::cast(&list, data_type);
            }
        };
        convert_array(&array, data_type)
    }
}

pub fn build_record_batch(columns: &[Column], schema: &SchemaRef) -> Result<RecordBatch, ArrowError> {
    let arrays = columns.iter().zip(schema.fields()).map(|(column, field)| column.to_array(field.data_type()));
    RecordBatch::try_new(schema.clone(), arrays.collect::<Result<_, _>>()?)
}

pub fn get_path_type() -> DataType {
    DataType::new_list(DataType::Utf8, true)
}

/// Every column is nullable, as Spark assumes of any file.
pub fn build_schema(columns: impl IntoIterator<Item = (&'static str, DataType)>) -> SchemaRef {
    Arc::new(Schema::new(Vec::from_iter(
        columns.into_iter().map(|(name, data_type)| Field::new(name, data_type, true)),
    )))
}

/// Reinterprets numbers that are less than 2³¹, without a copy.
pub fn cast_to_signed(numbers: Vec<u32>) -> ScalarBuffer<i32> {
    Buffer::from_vec(numbers).into()
}

/// Returns `None` if every row is valid.
pub fn build_nulls(row_count: usize, is_valid: impl FnMut(usize) -> bool) -> Option<NullBuffer> {
    Some(NullBuffer::new(BooleanBuffer::collect_bool(row_count, is_valid))).filter(|nulls| nulls.null_count() > 0)
}

//! Compact storage for many short strings.

use std::hash::BuildHasher;

use borsh::{BorshDeserialize, BorshSerialize};
use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Strings concatenated in one allocation.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct StringArena {
    pub offsets: Vec<u32>,
    pub text: String,
}

impl Default for StringArena {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl StringArena {
    pub fn with_capacity(string_count: usize, byte_count: usize) -> Self {
        let mut offsets = Vec::with_capacity(string_count + 1);
        offsets.push(0);
        Self { offsets, text: String::with_capacity(byte_count) }
    }

    pub fn concat<'a>(arenas: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let string_count = arenas.clone().map(Self::len).sum();
        let mut output = Self::with_capacity(string_count, arenas.clone().map(|arena| arena.text.len()).sum());
        for arena in arenas {
            let base = output.text.len() as u32;
            output.offsets.extend(arena.offsets[1..].iter().map(|offset| base + offset));
            output.text.push_str(&arena.text);
        }
        output
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub fn get(&self, index: u32) -> &str {
        &self.text[self.offsets[index as usize] as usize..self.offsets[index as usize + 1] as usize]
    }

    /// Like `get`, without the check for character boundaries.
    #[inline(always)]
    pub fn get_bytes(&self, index: u32) -> &[u8] {
        &self.text.as_bytes()[self.offsets[index as usize] as usize..self.offsets[index as usize + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as u32).map(|index| self.get(index))
    }

    #[inline]
    pub fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.offsets.push(self.text.len() as u32);
    }
}

impl<'a> FromIterator<&'a str> for StringArena {
    fn from_iter<I: IntoIterator<Item = &'a str>>(strings: I) -> Self {
        let mut arena = Self::default();
        strings.into_iter().for_each(|string| arena.push(string));
        arena
    }
}

/// Numbers distinct strings from 0, in order of first occurrence.
#[derive(Debug, Default)]
pub struct Interner {
    pub strings: StringArena,
    index: HashTable<u32>,
    hasher: RandomState,
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, string: &str) -> u32 {
        let Self { strings, index, hasher } = self;
        let hash = hasher.hash_one(string.as_bytes());
        if let Some(&id) = index.find(hash, |&id| strings.get_bytes(id) == string.as_bytes()) {
            return id;
        }
        let id = strings.len() as u32;
        strings.push(string);
        index.insert_unique(hash, id, |&id| hasher.hash_one(strings.get_bytes(id)));
        id
    }
}

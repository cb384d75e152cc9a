//! Encodes words as arrays of letters, and tests whether two are one move apart.

use std::sync::Mutex;

use foldhash::HashMap;

use super::notation::Notation;
use crate::engine::memory::sort_integers;
use crate::engine::random::splitmix64;
use crate::engine::rules::{Move, Moves};

/// A code point, or a number above the code points for a letter of several characters.
pub type Letter = u32;

/// A packed letter has its characters in these low bits, and their count above them.
const PACKED_BITS: u32 = 30;
const MAX_PACKED_COUNT: u32 = 4;

/// Numbers the letters whose characters cannot be packed into a [`Letter`].
#[derive(Debug, Default)]
pub struct Alphabet(Mutex<HashMap<Box<str>, Letter>>);

impl Alphabet {
    /// The length of `output` must be the letter count of `key`.
    #[inline]
    pub fn encode_word(&self, notation: &Notation, key: &str, output: &mut [Letter]) {
        let slots = output.iter_mut();
        if slots.len() == key.len() {
            slots.zip(key.bytes()).for_each(|(slot, byte)| *slot = byte.into());
        } else if slots.len() == key.chars().count() {
            slots.zip(key.chars()).for_each(|(slot, character)| *slot = character.into());
        } else {
            slots.zip(notation.split_letters(key)).for_each(|(slot, letter)| *slot = self.encode_letter(letter));
        }
    }

    fn encode_letter(&self, letter: &str) -> Letter {
        let character_count = letter.chars().count() as u32;
        let bit_width = PACKED_BITS / character_count;
        let codes = letter.chars().map(Letter::from);
        if character_count <= MAX_PACKED_COUNT && codes.clone().all(|code| code >> bit_width == 0) {
            return codes.fold(0, |packed, code| packed << bit_width | code) | (character_count - 1) << PACKED_BITS;
        }
        let mut numbers = self.0.lock().expect("nothing panics under this lock");
        let next_number = char::MAX as Letter + 1 + numbers.len() as Letter;
        numbers.get(letter).copied().unwrap_or_else(|| *numbers.entry(letter.into()).or_insert(next_number))
    }
}

/// Whether two words are one move apart.
#[inline]
pub fn are_adjacent<T: Copy + Ord>(a: &[T], b: &[T], moves: Moves) -> bool {
    let (shorter, longer) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    match longer.len() - shorter.len() {
        0 => match a.iter().zip(b).map(|(a, b)| usize::from(a != b)).sum() {
            0 => false,
            1 => moves.allow(Move::Substitute),
            _ => moves.allow(Move::Anagram) && are_anagrams(a, b),
        },
        1 if moves.allow(Move::InsertDelete) => {
            let prefix_len = a.iter().zip(b).take_while(|(a, b)| a == b).count();
            shorter[prefix_len..] == longer[prefix_len + 1..]
        }
        _ => false,
    }
}

pub fn are_anagrams<T: Copy + Ord>(a: &[T], b: &[T]) -> bool {
    let (mut a, mut b) = (a.to_vec(), b.to_vec());
    sort_integers(&mut a);
    sort_integers(&mut b);
    a == b
}

/// A word's hash is the sum of this term for each letter, so an edit changes it in few terms.
#[inline]
pub fn hash_letter(letter: Letter, weight: u64) -> u64 {
    u64::from(letter).wrapping_mul(weight)
}

#[inline]
pub fn compute_weight(position: usize) -> u64 {
    splitmix64(position as u64, 0) | 1
}

/// A hash that anagrams share.
pub fn hash_multiset(letters: &[Letter]) -> u64 {
    letters.iter().map(|&letter| compute_weight(letter as usize)).fold(0, u64::wrapping_add)
}

//! The words of one length as a trie, stored in preorder.

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::engine::words::alphabet::Letter;
use crate::engine::words::table::WordTable;

pub struct Trie {
    pub nodes: Vec<TrieNode>,
    /// Numbers the letters from 0.
    pub letter_indexes: HashMap<Letter, u32>,
}

#[derive(Clone, Copy)]
pub struct TrieNode {
    pub letter_index: u32,
    /// The position of its letter in a word.
    pub depth: u32,
    /// The index of the first node after its descendants.
    pub subtree_end: u32,
}

impl Trie {
    fn build(words: &WordTable, letter_count: usize) -> Self {
        let (mut nodes, mut letter_indexes) = (Vec::<TrieNode>::new(), HashMap::default());
        let (mut previous, mut letters, mut open_nodes) = (Vec::new(), Vec::new(), Vec::<usize>::new());
        for id in words.ids_with_length(letter_count) {
            words.encode_into((words.key(id), letter_count), &mut letters);
            let prefix_len = previous.iter().zip(&letters).take_while(|(a, b)| a == b).count();
            let subtree_end = nodes.len() as u32;
            open_nodes.drain(prefix_len..).for_each(|node| nodes[node].subtree_end = subtree_end);
            for (depth, &letter) in (0..).zip(&letters).skip(prefix_len) {
                let next_index = letter_indexes.len() as u32;
                open_nodes.push(nodes.len());
                nodes.push(TrieNode {
                    letter_index: *letter_indexes.entry(letter).or_insert(next_index),
                    depth,
                    subtree_end: 0,
                });
            }
            std::mem::swap(&mut previous, &mut letters);
        }
        let subtree_end = nodes.len() as u32;
        open_nodes.into_iter().for_each(|node| nodes[node].subtree_end = subtree_end);
        nodes.shrink_to_fit();
        Self { nodes, letter_indexes }
    }

    /// The index of a child of the root that has `letter`.
    pub fn find_root_child(&self, letter: Letter) -> Option<usize> {
        let letter_index = *self.letter_indexes.get(&letter)?;
        let mut index = 0;
        while self.nodes.get(index)?.letter_index != letter_index {
            index = self.nodes[index].subtree_end as usize;
        }
        Some(index)
    }
}

/// A trie for each letter count. One thread builds it on first use, without the pool.
pub struct TrieCache(Vec<OnceLock<Trie>>);

impl TrieCache {
    pub fn new(words: &WordTable) -> Self {
        Self(std::iter::repeat_with(OnceLock::new).take(words.max_letter_count() + 1).collect())
    }

    pub fn get(&self, words: &WordTable, letter_count: usize) -> &Trie {
        self.0[letter_count].get_or_init(|| Trie::build(words, letter_count))
    }
}

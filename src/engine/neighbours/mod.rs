//! The listed words that are near any text, listed or not, without a graph.

pub mod frequency;
pub mod index;
pub mod old20;
pub mod trie;

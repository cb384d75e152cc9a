//! Builds the graphs that a batch of queries needs, and separates the queries that need no search.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::queries::{Queries, Vocabulary};
use super::search_query::{Outcome, SearchQuery};
use crate::engine::dictionary::Dictionary;
use crate::engine::error::Result;
use crate::engine::graph::augmented::{AugmentedGraph, Endpoint};
use crate::engine::graph::{Graph, GraphKey, select_graph};
use crate::engine::progress::Progress;
use crate::engine::rules::{Move, Require, Rules};
use crate::engine::status::Status;
use crate::engine::words::arena::Interner;
use crate::engine::words::{MISSING_WORD, WordId};

const QUERIES_PER_TASK: usize = 1 << 14;
const PREFETCH_BATCH_SIZE: usize = 64;
/// With more vertices than this, classifying a query mostly waits for memory.
const MAX_CACHED_VERTEX_COUNT: usize = 1 << 18;
/// Unlisted words are joined to a graph by scanning all of its words. A series of small batches uses the neighbour
/// index instead, once the scans have cost about as much as building it.
const MAX_SMALL_BATCH_SIZE: usize = 1 << 15;
const SCANS_PER_INDEX_BUILD: usize = 4;

pub struct PreparedQueries {
    pub dictionary: Dictionary,
    pub queries: Queries,
    rules: Rules,
    pub graphs: Vec<AugmentedGraph>,
    /// For each required `GraphKey`, its index in `graphs`.
    graph_indexes: Vec<u32>,
    /// For each unlisted word that needs a search, its index among its graph's virtual vertices.
    virtual_indexes: Vec<u32>,
}

impl PreparedQueries {
    pub fn new(dictionary: Dictionary, queries: Queries, rules: Rules, progress: &Progress) -> Result<Self> {
        let mut prepared = Self {
            dictionary,
            queries,
            rules,
            graphs: Vec::new(),
            graph_indexes: Vec::new(),
            virtual_indexes: Vec::new(),
        };
        let vocabulary = prepared.vocabulary();
        let mut virtual_indexes = vec![0; vocabulary.unlisted.len()];
        let (mut keys, mut virtual_words) = (Vec::new(), Vec::new());
        for (key, unlisted_ids) in prepared.find_required_graphs() {
            // Spellings with equal keys share one virtual vertex, because edge search assumes distinct keys.
            let (mut word_keys, mut distinct_words) = (Interner::default(), Vec::new());
            for id in unlisted_ids {
                let index = word_keys.intern(vocabulary.key(id));
                virtual_indexes[id as usize - vocabulary.listed.len()] = index;
                if index as usize == distinct_words.len() {
                    distinct_words.push((vocabulary.key(id), vocabulary.letter_count(id)));
                }
            }
            keys.push(key);
            virtual_words.push(distinct_words);
        }

        let graphs = prepared.dictionary.load_graphs(&keys, rules.moves, progress)?;
        let is_small =
            prepared.queries.endpoints.len() <= vocabulary.listed.tuning.limit_task_size(MAX_SMALL_BATCH_SIZE);
        let uses_lookups = is_small
            && vocabulary.unlisted.len() > 0
            && prepared.dictionary.count_small_batch() >= SCANS_PER_INDEX_BUILD;
        let augment = |(graph, &key, unlisted): (Arc<Graph>, &GraphKey, Vec<_>)| {
            let look_up = || {
                AugmentedGraph::from_lookups(
                    graph.clone(),
                    &mut prepared.dictionary.create_neighbour_finder(rules.moves),
                    &unlisted,
                )
            };
            let augmented = uses_lookups.then(look_up).flatten();
            augmented.map_or_else(
                || AugmentedGraph::new(graph, vocabulary.listed, key, rules.moves, &unlisted, progress),
                Ok,
            )
        };
        prepared.graphs =
            (graphs, &keys, virtual_words).into_par_iter().with_max_len(1).map(augment).collect::<Result<_>>()?;
        prepared.virtual_indexes = virtual_indexes;
        for (graph_index, key) in (0..).zip(keys) {
            prepared.graph_indexes.resize(key + 1, graph_index);
        }
        Ok(prepared)
    }

    #[inline]
    pub fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary { listed: self.dictionary.table(), unlisted: &self.queries.unlisted }
    }

    /// The greatest estimated size of a word, listed or not.
    pub fn estimate_max_word_bytes(&self) -> usize {
        let vocabulary = self.vocabulary();
        let unlisted_ids = (0..vocabulary.unlisted.len()).map(|index| (vocabulary.listed.len() + index) as WordId);
        let letter_counts = vocabulary.listed.lengths().chain(unlisted_ids.map(|id| vocabulary.letter_count(id)));
        letter_counts.map(|letter_count| vocabulary.listed.estimate_word_bytes(letter_count)).fold(0, usize::max)
    }

    /// The graphs to be searched, each with its unlisted endpoints.
    fn find_required_graphs(&self) -> BTreeMap<GraphKey, Vec<WordId>> {
        let vocabulary = self.vocabulary();
        let create_flags = |count| Vec::from_iter(std::iter::repeat_with(AtomicBool::default).take(count));
        let graph_flags = create_flags(vocabulary.listed.max_letter_count() + 1);
        let unlisted_flags = create_flags(vocabulary.unlisted.len());
        // An unconditional store would move the flag's cache line between cores on every row.
        let set_flag = |flag: &AtomicBool| _ = flag.load(Relaxed) || flag.swap(true, Relaxed);
        let task_size = self.dictionary.tuning().limit_task_size(QUERIES_PER_TASK);
        self.queries.endpoints.par_iter().with_min_len(task_size).for_each(|&endpoints| {
            if let Ok(key) = self.validate_query(endpoints) {
                set_flag(&graph_flags[key]);
                for index in endpoints.into_iter().filter_map(|id| vocabulary.unlisted_index(id)) {
                    set_flag(&unlisted_flags[index as usize]);
                }
            }
        });
        let list_set_flags = |flags: Vec<AtomicBool>| (0..flags.len()).filter(move |&index| flags[index].load(Relaxed));
        let mut required: BTreeMap<_, _> = list_set_flags(graph_flags).map(|key| (key, Vec::new())).collect();
        for id in list_set_flags(unlisted_flags).map(|index| (vocabulary.listed.len() + index) as WordId) {
            required.entry(select_graph(vocabulary.letter_count(id), self.rules.moves)).or_default().push(id);
        }
        required
    }

    /// The graph that a query needs, or its outcome if it needs none.
    #[inline(always)]
    fn validate_query(&self, [start, target]: [WordId; 2]) -> Result<GraphKey, Outcome> {
        let vocabulary = self.vocabulary();
        if vocabulary.unlisted_index(start.max(target)).is_none() {
            let letter_count = vocabulary.listed.letter_count(start);
            if letter_count == vocabulary.listed.letter_count(target) && start != target {
                return Ok(select_graph(letter_count, self.rules.moves));
            }
        }
        self.validate_unusual_query(start, target)
    }

    fn validate_unusual_query(&self, start: WordId, target: WordId) -> Result<GraphKey, Outcome> {
        let vocabulary = self.vocabulary();
        let Rules { moves, require, .. } = self.rules;
        let fail = |status| Err(Outcome::from_failure(status));
        if start == MISSING_WORD || target == MISSING_WORD {
            return fail(Status::MissingWord);
        }
        let letter_count = vocabulary.letter_count(start);
        let key = select_graph(letter_count, moves);
        let has_forms = !vocabulary.listed.has_form_column || vocabulary.unlisted_index(start.max(target)).is_none();
        if has_forms && letter_count != vocabulary.letter_count(target) && !moves.allow(Move::InsertDelete) {
            return fail(Status::LengthMismatch);
        } else if !vocabulary.is_valid_endpoint(start, require == Require::Both) {
            return fail(Status::StartNotInDictionary);
        } else if !vocabulary.is_valid_endpoint(target, require != Require::None) {
            return fail(Status::TargetNotInDictionary);
        } else if start == target {
            return Err(Outcome(0));
        } else if vocabulary.unlisted_index(start.min(target)).is_some() {
            // Two virtual vertices have no edge between them in the graph.
            let is_same_word = vocabulary.key(start) == vocabulary.key(target);
            if is_same_word || vocabulary.are_adjacent([start, target], moves, &mut Default::default()) {
                return Err(Outcome(u32::from(!is_same_word)));
            } else if key > vocabulary.listed.max_letter_count() {
                return fail(Status::NoLadder);
            }
        }
        Ok(key)
    }

    /// The index of a query's graph and its search, or its outcome if it needs no search.
    #[inline(always)]
    pub fn classify_query(&self, index: usize) -> Result<(usize, SearchQuery), Outcome> {
        let endpoints = self.queries.endpoints[index];
        let graph_index = self.graph_indexes[self.validate_query(endpoints)?] as usize;
        let augmented = &self.graphs[graph_index];
        let to_endpoint = |id| match self.vocabulary().unlisted_index(id) {
            None => augmented.graph.vertex(id),
            Some(index) => augmented.graph.vertex_count() as Endpoint + self.virtual_indexes[index as usize],
        };
        let (source, destination) = (to_endpoint(endpoints[0]), to_endpoint(endpoints[1]));
        let component =
            augmented.find_shared_component(source, destination).ok_or(Outcome::from_failure(Status::NoLadder))?;
        Ok((graph_index, SearchQuery { index: index as u32, component, source, destination }))
    }

    /// This loop has no unpredictable branch, so its cache misses overlap.
    fn prefetch_components(&self, queries: Range<usize>) {
        let words = self.dictionary.table();
        for &id in self.queries.endpoints[queries].as_flattened().iter().filter(|&&id| (id as usize) < words.len()) {
            if let Some(&graph_index) = self.graph_indexes.get(select_graph(words.letter_count(id), self.rules.moves)) {
                self.graphs[graph_index as usize].graph.prefetch_component(id);
            }
        }
    }

    /// Writes the outcomes that need no search. Returns the other queries, by chunk and then by graph.
    pub fn classify_queries(&self, outcomes: &mut [u32]) -> Vec<Vec<Vec<SearchQuery>>> {
        let chunk_size = self.dictionary.tuning().limit_task_size(QUERIES_PER_TASK);
        let has_large_graphs =
            self.graphs.iter().map(|graph| graph.endpoint_count()).sum::<usize>() > MAX_CACHED_VERTEX_COUNT;
        let classify_chunk = |(chunk_index, outcomes): (usize, &mut [u32])| {
            let mut by_graph = vec![Vec::new(); self.graphs.len()];
            for (index, outcome) in (chunk_index * chunk_size..).zip(outcomes) {
                if has_large_graphs && index % PREFETCH_BATCH_SIZE == 0 {
                    self.prefetch_components(index..self.queries.endpoints.len().min(index + PREFETCH_BATCH_SIZE));
                }
                match self.classify_query(index) {
                    Ok((graph_index, query)) => by_graph[graph_index].push(query),
                    Err(known) => *outcome = known.0,
                }
            }
            by_graph
        };
        outcomes.par_chunks_mut(chunk_size).enumerate().map(classify_chunk).collect()
    }
}

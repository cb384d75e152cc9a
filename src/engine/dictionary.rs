//! A word table with its cached graphs and distance indexes.

use std::cmp::Reverse;
use std::fmt;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::error::{Cause, Error, Hint, Result};
use super::graph::build::build_graph;
use super::graph::{ALL_COMPONENTS, Graph, GraphKey, select_graph};
use super::index_cache::{IndexCache, IndexSlot};
use super::memory_limit::MemoryLimit;
use super::neighbours::index::{NeighbourFinder, NeighbourIndex};
use super::neighbours::old20::compute_old20;
use super::neighbours::trie::TrieCache;
use super::progress::Progress;
use super::rules::Moves;
use super::tuning::Tuning;
use super::words::build::TableBuilder;
use super::words::english::parse_embedded_list;
use super::words::normalize::CaseFolding;
use super::words::notation::Notation;
use super::words::options::{Census, Commonness, Locale, WordOptions};
use super::words::suggest::find_suggestions;
use super::words::table::WordTable;

/// A list of words, with the graphs and distance indexes that queries have needed so far.
///
/// Clones are cheap and share all state, so one dictionary can serve many threads.
///
/// ```
/// use word_ladder::{Dictionary, WordOptions};
///
/// let words = Dictionary::new(&["Cold", "cord", "CORD"], &WordOptions::default())?;
/// assert_eq!(words.words().collect::<Vec<_>>(), ["Cold", "cord"]);
/// assert!(words.contains("cold"));
/// # Ok::<(), word_ladder::Error>(())
/// ```
#[derive(Clone)]
pub struct Dictionary(Arc<SharedState>);

struct SharedState {
    table: WordTable,
    fingerprint: OnceLock<u128>,
    /// Indexed by the set of moves, and then by `GraphKey`.
    graphs: [OnceLock<Box<[GraphCell]>>; Moves::COMBINATION_COUNT],
    indexes: IndexCache,
    neighbour_index: NeighbourIndex,
    tries: TrieCache,
    small_batch_count: AtomicUsize,
}

type GraphCell = OnceLock<Arc<Graph>>;

impl Dictionary {
    /// Creates a dictionary from one word per entry.
    pub fn new<S: AsRef<str> + Sync>(entries: &[S], options: &WordOptions) -> Result<Self> {
        Self::with_commonness(entries, Commonness::Unknown, options)
    }

    /// Creates a dictionary whose words have ranks.
    pub fn with_commonness<S: AsRef<str> + Sync>(
        entries: &[S],
        commonness: Commonness,
        options: &WordOptions,
    ) -> Result<Self> {
        Self::build(TableBuilder { entries, forms: None, commonness, options, locate: &locate_in_memory })
    }

    /// Creates a dictionary whose steps are judged on `forms`, such as pronunciations. Each entry has one form, and
    /// entries with equal forms are one word.
    ///
    /// ```
    /// use word_ladder::{Commonness, Dictionary, Solver, Unit, WordOptions};
    ///
    /// let options = WordOptions { unit: Unit::Token, ..Default::default() };
    /// let words = Dictionary::with_forms(&["rough", "cuff"], &["R AH1 F", "K AH1 F"], Commonness::Unknown, &options)?;
    /// assert_eq!(Solver::new(&words, Default::default())?.solve(&[("rough", "cuff")])?.get(0).steps(), Some(1));
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn with_forms<S: AsRef<str> + Sync>(
        entries: &[S],
        forms: &[S],
        commonness: Commonness,
        options: &WordOptions,
    ) -> Result<Self> {
        Self::build(TableBuilder { entries, forms: Some(forms), commonness, options, locate: &locate_in_memory })
    }

    /// The embedded American English list, ranked by SCOWL's frequency tiers.
    pub fn english(options: &WordOptions) -> Result<Self> {
        if options.ranked {
            return Err(Error::usage("the embedded list has its own ranks").with_hint(Hint::ClearRanked));
        }
        let (entries, ranks) = parse_embedded_list();
        let commonness = Commonness::Ranks(&ranks);
        let mut table =
            TableBuilder { entries: &entries, forms: None, commonness, options, locate: &locate_in_memory }.build()?;
        table.is_embedded = true;
        Ok(Self::from_table(table))
    }

    pub(crate) fn build(builder: TableBuilder<impl AsRef<str> + Sync>) -> Result<Self> {
        builder.build().map(Self::from_table)
    }

    pub(crate) fn from_table(table: WordTable) -> Self {
        Self(Arc::new(SharedState {
            fingerprint: OnceLock::new(),
            graphs: Default::default(),
            indexes: IndexCache::default(),
            neighbour_index: NeighbourIndex::new(&table),
            tries: TrieCache::new(&table),
            small_batch_count: AtomicUsize::new(0),
            table,
        }))
    }

    /// Serializes the words for another process that runs the same release.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        borsh::to_vec(&(env!("CARGO_PKG_VERSION"), self.table())).expect("the table has no NaN and fits the limits")
    }

    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8], memory_limit: Option<MemoryLimit>) -> Result<Self> {
        match borsh::from_slice::<(String, WordTable)>(bytes) {
            Ok((version, mut table)) if version == env!("CARGO_PKG_VERSION") => {
                table.fit_memory(memory_limit);
                Ok(Self::from_table(table))
            }
            _ => Err(Error::usage("the dictionary was serialized by another release; build it again")),
        }
    }

    /// The number of words. A dictionary is never empty.
    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.table().len()
    }

    /// Whether `word` is listed, after the same normalization as the entries.
    pub fn contains(&self, word: &str) -> bool {
        self.table().look_up(word).is_ok()
    }

    /// The number of letters in the compared form of `word`. With a column of forms, an unlisted word has none.
    pub fn count_letters(&self, word: &str) -> Option<usize> {
        match self.table().look_up(word) {
            Ok(found) => Some(self.table().letter_count(found.id)),
            Err(unlisted) => (!self.table().has_form_column).then_some(unlisted.word.letter_count),
        }
    }

    /// The filter that removed `word`, named as in [`Census::filters`].
    pub fn find_filter(&self, word: &str) -> Option<&'static str> {
        self.table().find_filter(word)
    }

    /// The spellings of the words, by length and then in code-point order.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len() as u32).map(|id| self.table().spelling(id))
    }

    /// The rank of each of [`words`](Self::words), if the list has ranks.
    pub fn ranks(&self) -> Option<&[u32]> {
        self.table().ranks()
    }

    /// The count of each of [`words`](Self::words), if the list has counts.
    pub fn counts(&self) -> Option<&[f64]> {
        self.table().counts()
    }

    /// The options that rebuild this dictionary from its [`words`](Self::words) and [`ranks`](Self::ranks),
    /// unless it has a column of forms or words with several spellings.
    pub fn options(&self) -> WordOptions {
        let WordTable { notation: Notation { case_folding, .. }, excluded, tuning, .. } = self.table().spelling_table();
        let Notation { unit, digraphs, ignore_accents, ignore_stress, .. } = self.table().notation.clone();
        WordOptions {
            case_sensitive: *case_folding == CaseFolding::None,
            locale: if *case_folding == CaseFolding::Turkish { Locale::Turkish } else { Locale::None },
            exclude: excluded.iter().cloned().collect(),
            unit,
            digraphs,
            ignore_accents,
            ignore_stress,
            memory_limit: self.memory_limit(),
            tuning: *tuning,
            ..WordOptions::default()
        }
    }

    /// The limit that it was built with.
    pub fn memory_limit(&self) -> Option<MemoryLimit> {
        self.table().memory_limit
    }

    /// How many entries were read, merged, skipped and filtered.
    pub fn census(&self) -> &Census {
        &self.table().census
    }

    /// A hash of the spellings, forms, ranks and excluded words, in hexadecimal. It does not depend on
    /// the order or the format of the file.
    pub fn fingerprint(&self) -> String {
        let fingerprint = self.0.fingerprint.get().copied().unwrap_or_else(|| self.table().compute_fingerprint());
        format!("{:032x}", self.0.fingerprint.get_or_init(|| fingerprint))
    }

    /// Up to `max_count` listed words at the minimum edit distance from `word`, most common first.
    ///
    /// ```
    /// let words = word_ladder::Dictionary::new(&["warm", "wart", "cold"], &Default::default())?;
    /// assert_eq!(words.suggest("wram", 3), ["warm"]);
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn suggest(&self, word: &str, max_count: usize) -> Vec<&str> {
        find_suggestions(self.table(), word, max_count)
    }

    #[inline]
    pub(crate) fn table(&self) -> &WordTable {
        &self.0.table
    }

    pub(crate) fn create_neighbour_finder(&self, moves: Moves) -> NeighbourFinder<'_> {
        NeighbourFinder::new(self.table(), &self.0.neighbour_index, moves)
    }

    /// Records a small batch of queries with unlisted words, and returns how many came before it.
    pub(crate) fn count_small_batch(&self) -> usize {
        self.0.small_batch_count.fetch_add(1, Relaxed)
    }

    /// The OLD20 of each key, which is given with its letter count.
    pub(crate) fn compute_old20(&self, keys: &[(&str, usize)], progress: &Progress) -> Result<Vec<Option<f64>>> {
        compute_old20(self.table(), &self.0.tries, keys, progress)
    }

    pub(crate) fn tuning(&self) -> &Tuning {
        &self.table().tuning
    }

    /// Loads the graphs that contain the words of the accepted lengths, shortest first.
    pub(crate) fn load_graphs_by_length(
        &self,
        moves: Moves,
        accept_length: impl Fn(usize) -> bool,
        progress: &Progress,
    ) -> Result<Vec<(GraphKey, Arc<Graph>)>> {
        let lengths = self.table().lengths().filter(|&letter_count| accept_length(letter_count));
        let mut keys = Vec::from_iter(lengths.map(|letter_count| select_graph(letter_count, moves)));
        keys.dedup();
        let graphs = self.load_graphs(&keys, moves, progress)?;
        Ok(keys.into_iter().zip(graphs).collect())
    }

    pub(crate) fn load_graphs(&self, keys: &[GraphKey], moves: Moves, progress: &Progress) -> Result<Vec<Arc<Graph>>> {
        if keys.len() > 1 {
            // Largest first, for load balance.
            let mut by_size = keys.to_vec();
            by_size.sort_by_key(|&letter_count| Reverse(self.table().ids_with_length(letter_count).len()));
            by_size.into_iter().par_bridge().try_for_each(|key| self.load_graph(key, moves, progress).map(drop))?;
        }
        keys.iter().map(|&key| self.load_graph(key, moves, progress)).collect()
    }

    /// Returns the cached graph, or builds it. Two threads may both build it, because blocking on a
    /// value that the thread pool computes could deadlock.
    pub(crate) fn load_graph(&self, key: GraphKey, moves: Moves, progress: &Progress) -> Result<Arc<Graph>> {
        if let Some(graph) = self.get_cached_graph(key, moves) {
            return Ok(graph);
        }
        let graph = Arc::new(build_graph(self.table(), key, moves, progress)?);
        Ok(self.graph_cell(key, moves).map_or(&graph, |cell| cell.get_or_init(|| graph.clone())).clone())
    }

    pub(crate) fn get_cached_graph(&self, key: GraphKey, moves: Moves) -> Option<Arc<Graph>> {
        self.graph_cell(key, moves)?.get().cloned()
    }

    /// Returns `None` if `component` is too small for a distance index, or is not a single component.
    pub(crate) fn get_index_slot<'a>(
        &'a self,
        graph: &'a Graph,
        moves: Moves,
        component: u32,
    ) -> Option<IndexSlot<'a>> {
        let is_eligible = component != ALL_COMPONENTS
            && graph.component_range(component).vertices.len() >= self.tuning().min_indexed_size;
        is_eligible.then(|| IndexSlot { cache: &self.0.indexes, tuning: self.tuning(), graph, moves, component })
    }

    fn graph_cell(&self, key: GraphKey, moves: Moves) -> Option<&GraphCell> {
        let create_cells = || vec![OnceLock::new(); self.table().max_letter_count() + 1].into();
        self.0.graphs[moves.index()].get_or_init(create_cells).get(key)
    }
}

fn locate_in_memory(_entry_index: Option<usize>, cause: Cause) -> Error {
    cause.locate("the dictionary", None)
}

impl fmt::Debug for Dictionary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Dictionary").field("words", &self.len()).finish_non_exhaustive()
    }
}

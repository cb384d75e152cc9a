//! Size thresholds. They are parameters so that tests can cross every boundary with small inputs.

/// No threshold changes an answer. Those for sampling decide which pairs a seed gives.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// An upper bound on the items in any parallel task.
    pub(crate) max_task_size: usize,
    /// The bits of a word's hash that the word index uses.
    pub(crate) word_hash_mask: u64,
    /// A clique of at most this many words is stored as edges.
    pub(crate) max_expanded_clique_size: usize,
    /// Each thread of a counting sort needs its own counters, and so this many queries per endpoint.
    pub(crate) min_queries_per_endpoint: usize,
    /// The average number of path words that a task may store per query.
    pub(crate) stored_words_per_query: usize,
    /// The limit on the decoded bytes of the words in one output batch, unless a single row has more.
    pub(crate) batch_bytes: usize,
    /// The bounds on the candidates in one round of pair sampling.
    pub(crate) first_sample_size: u64,
    pub(crate) max_sample_size: u64,
    /// The approximate number of pairs in memory when all pairs are enumerated.
    pub(crate) pairs_per_partition: u64,
    /// A component with fewer vertices gets no distance index.
    pub(crate) min_indexed_size: usize,
    /// Multiplies the estimated savings of an index, so that tests can use one on small graphs.
    pub(crate) index_savings_factor: f32,
    /// Contraction stops at this degree, or at twice this degree while the core exceeds `large_core_size`.
    pub(crate) max_contracted_degree: usize,
    pub(crate) large_core_size: usize,
    /// A core of this size is cheap, so contraction may stop there.
    pub(crate) small_core_size: usize,
    /// The limit on the total size of a dictionary's core matrices.
    pub(crate) max_matrix_bytes: usize,
    /// The limit on the state of one multi-source BFS, unless 64 lanes need more.
    pub(crate) max_search_bytes: usize,
    pub(crate) chunk_size: ChunkSize,
    /// The rows in a window of chunks.
    pub(crate) window_rows: usize,
    /// The limit on the decoded input of a window.
    pub(crate) window_bytes: usize,
}

/// The target size of a chunk of input: whichever limit is reached first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChunkSize {
    pub rows: usize,
    /// Once decoded.
    pub bytes: usize,
}

impl ChunkSize {
    pub const DEFAULT: Self = Tuning::DEFAULT.chunk_size;

    pub fn fits(self, row_count: usize, byte_count: usize) -> bool {
        row_count <= self.rows && byte_count <= self.bytes
    }

    /// For rows that decode to at least `row_bytes` each, however short they are in their file.
    pub fn limit_rows(self, row_bytes: usize) -> Self {
        Self { rows: self.rows.min(self.bytes / row_bytes.max(1)).max(1), ..self }
    }
}

impl Tuning {
    pub const DEFAULT: Self = Self {
        max_task_size: usize::MAX,
        word_hash_mask: u64::MAX,
        max_expanded_clique_size: 24,
        min_queries_per_endpoint: 4,
        stored_words_per_query: 64,
        batch_bytes: 48 << 20,
        first_sample_size: 2_000,
        max_sample_size: 4_000_000,
        pairs_per_partition: 8_000_000,
        min_indexed_size: 64,
        index_savings_factor: 1.0,
        max_contracted_degree: 12,
        large_core_size: 10_000,
        small_core_size: 3_000,
        max_matrix_bytes: 640 << 20,
        max_search_bytes: 96 << 20,
        chunk_size: ChunkSize { rows: 1 << 17, bytes: 16 << 20 },
        window_rows: 1 << 21,
        window_bytes: 96 << 20,
    };

    pub const SMALL: Self = Self {
        max_task_size: 8,
        word_hash_mask: 7,
        max_expanded_clique_size: 3,
        min_queries_per_endpoint: 1,
        stored_words_per_query: 2,
        batch_bytes: 200,
        first_sample_size: 8,
        max_sample_size: 64,
        pairs_per_partition: 128,
        min_indexed_size: 2,
        index_savings_factor: 1e6,
        max_contracted_degree: 4,
        large_core_size: 20,
        small_core_size: 2,
        max_matrix_bytes: 1 << 20,
        max_search_bytes: 96 << 20,
        chunk_size: ChunkSize { rows: 10, bytes: 16 << 20 },
        window_rows: 35,
        window_bytes: 96 << 20,
    };

    pub(crate) fn limit_task_size(&self, preferred_size: usize) -> usize {
        preferred_size.min(self.max_task_size)
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self::DEFAULT
    }
}

//! The words that are reachable from one word, as a tree of their first ladders.
//!
//! Invariant: a level is expanded in order of path cost and then in code-point order. So the vertex that discovers
//! another is the parent that the rule in `search::path` selects.

use crate::engine::error::{Error, Result};
use crate::engine::graph::{Graph, Vertex, select_graph};
use crate::engine::memory::ensure_len;
use crate::engine::rules::Require;
use crate::engine::search::buffers::SearchBuffers;
use crate::engine::solver::Solver;
use crate::engine::solver::queries::{Queries, Vocabulary};
use crate::engine::solver::query_graph::find_entry_vertices;
use crate::engine::words::{MISSING_WORD, WordId};

/// The `parent` of a row that is the start, or is adjacent to an unlisted start.
const NO_PARENT: u32 = u32::MAX;

pub struct DistanceMap {
    /// Nearest first, and then in code-point order. A listed start is the first.
    pub rows: Vec<ReachedWord>,
}

#[derive(Clone, Copy)]
pub struct ReachedWord {
    /// A vertex while the map is computed.
    pub id: WordId,
    pub steps: u32,
    /// An index into the rows.
    parent: u32,
    sort_key: u32,
}

impl DistanceMap {
    /// `start` must be a valid endpoint.
    pub fn compute(solver: &Solver, vocabulary: Vocabulary, start: WordId, max_steps: u32) -> Result<Self> {
        let (dictionary, rules) = (solver.dictionary(), solver.options().rules);
        solver.progress().check_stopped()?;
        let graph = dictionary.load_graph(
            select_graph(vocabulary.letter_count(start), rules.moves),
            rules.moves,
            solver.progress(),
        )?;
        let steps = u32::from(vocabulary.unlisted_index(start).is_some());
        let roots = find_entry_vertices(dictionary, &graph, vocabulary, start, rules.moves)
            .into_iter()
            .filter(|_| steps <= max_steps);
        let mut map =
            Self { rows: roots.map(|id| ReachedWord { id, steps, parent: NO_PARENT, sort_key: 0 }).collect() };
        let ranks = dictionary.table().require_ranks_for(rules.prefer)?;
        SearchBuffers::with(|buffers| map.expand_levels(&graph, ranks, max_steps, &mut buffers.visited_flags));
        map.rows.iter_mut().for_each(|row| row.id = graph.word_id(row.id));
        Ok(map)
    }

    /// `flags` are all 0, before and after.
    fn expand_levels(&mut self, graph: &Graph, ranks: Option<&[u32]>, max_steps: u32, flags: &mut Vec<u32>) {
        ensure_len(flags, graph.vertex_count() + graph.clique_count());
        let (vertex_flags, clique_flags) = flags.split_at_mut(graph.vertex_count());
        let Self { rows } = self;
        rows.iter().for_each(|row| vertex_flags[row.id as usize] = 1);
        let (mut level, mut costs, mut order) = (0..rows.len(), Vec::<u64>::new(), Vec::new());
        while let Some(steps) = rows.get(level.start).map(|row| row.steps + 1).filter(|&steps| steps <= max_steps) {
            order.clear();
            order.extend(level.clone());
            if let Some(ranks) = ranks {
                for row in &rows[level.clone()] {
                    costs.push(
                        costs.get(row.parent as usize).unwrap_or(&0) + u64::from(ranks[graph.word_id(row.id) as usize]),
                    );
                }
                order.sort_by_key(|&index| costs[index]);
            }
            for &parent in &order {
                let vertex: Vertex = rows[parent].id;
                let cliques = graph
                    .cliques(vertex)
                    .iter()
                    .filter(|&&clique| std::mem::replace(&mut clique_flags[clique as usize], 1) == 0);
                graph.neighbours(vertex).iter().chain(cliques.flat_map(|&clique| graph.members(clique))).for_each(
                    |&id| {
                        if std::mem::replace(&mut vertex_flags[id as usize], 1) == 0 {
                            rows.push(ReachedWord { id, steps, parent: parent as u32, sort_key: graph.sort_key(id) });
                        }
                    },
                );
            }
            level = level.end..rows.len();
            rows[level.clone()].sort_unstable_by_key(|row| row.sort_key);
        }
        for row in rows {
            vertex_flags[row.id as usize] = 0;
            graph.cliques(row.id).iter().for_each(|&clique| clique_flags[clique as usize] = 0);
        }
    }

    /// Appends the ladder to the word in `row`, which starts with `start`.
    #[inline]
    pub fn append_path(&self, row: usize, start: WordId, output: &mut Vec<WordId>) {
        let (first, mut word) = (output.len(), self.rows[row]);
        output.resize(first + word.steps as usize + 1, start);
        for slot in output[first + 1..].iter_mut().rev() {
            *slot = word.id;
            word = *self.rows.get(word.parent as usize).unwrap_or(&word);
        }
    }
}

impl Solver {
    /// The number of other listed words that have a ladder from `word`.
    pub fn count_reachable(&self, word: &str) -> usize {
        let mut queries = Queries::default();
        let start = queries.look_up_word(self.dictionary().table(), word).id;
        let vocabulary = Vocabulary { listed: self.dictionary().table(), unlisted: &queries.unlisted };
        if start == MISSING_WORD || !vocabulary.is_valid_endpoint(start, false) {
            return 0;
        }
        let map = DistanceMap::compute(&self.clone().watched_by(&Default::default()), vocabulary, start, u32::MAX);
        map.expect("it cannot be stopped").rows.iter().filter(|row| row.steps > 0).count()
    }

    /// Looks up each of `starts`, as both endpoints of a query. Fails if one cannot start a ladder.
    pub(crate) fn look_up_starts(&self, starts: &[impl AsRef<str> + Sync]) -> Result<Queries> {
        let queries = Queries::look_up(self.dictionary().table(), starts.len(), |index| [starts[index].as_ref(); 2]);
        let vocabulary = Vocabulary { listed: self.dictionary().table(), unlisted: &queries.unlisted };
        let is_invalid = |&[start, _]: &[WordId; 2]| {
            start == MISSING_WORD || !vocabulary.is_valid_endpoint(start, self.options().rules.require == Require::Both)
        };
        match queries.endpoints.iter().position(is_invalid) {
            Some(index) => Err(Error::usage(format!(
                "{:?} is not in the dictionary, and cannot start a ladder",
                starts[index].as_ref()
            ))),
            None => Ok(queries),
        }
    }
}

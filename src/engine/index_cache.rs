//! Decides when a distance index is worth building, and keeps those that are built.
//!
//! Each component accumulates the time that an index would have saved. It is built once that exceeds its
//! build time, so a series of small jobs loses at most about one build.

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use foldhash::HashMap;

use super::error::Result;
use super::graph::Graph;
use super::progress::Progress;
use super::rules::Moves;
use super::search::distance_index::DistanceIndex;
use super::search::distance_index::hierarchy::Hierarchy;
use super::search::distance_index::lookup::MAX_CORE_SIZE;
use super::tuning::Tuning;
use super::words::WordId;

/// Build costs in approximate nanoseconds: per vertex for the contraction and for the labels, and for the core
/// matrix per entry and per core edge and source.
const CONTRACTION_VERTEX_COST: f32 = 1200.0;
const LABEL_VERTEX_COST: f32 = 800.0;
const MATRIX_ENTRY_COST: f32 = 1.2;
const MATRIX_EDGE_COST: f32 = 0.05;

#[derive(Default)]
pub struct IndexCache(Mutex<CacheState>);

#[derive(Default)]
struct CacheState {
    /// A component is identified by its moves and its first word.
    components: HashMap<(usize, WordId), ComponentState>,
    /// The size in bytes of each core matrix that exists or is being built.
    reservations: Vec<Weak<usize>>,
}

#[derive(Default)]
struct ComponentState {
    stage: BuildStage,
    missed_savings: f32,
    /// The process in which a thread is building it. A forked child does not have that thread.
    builder: Option<u32>,
}

#[derive(Clone, Default)]
enum BuildStage {
    #[default]
    NotStarted,
    Contracted(Arc<Hierarchy>),
    Complete(Arc<DistanceIndex>),
    /// The component cannot have an index.
    Declined,
}

/// One component's entry in an [`IndexCache`].
#[derive(Clone, Copy)]
pub struct IndexSlot<'a> {
    pub cache: &'a IndexCache,
    pub tuning: &'a Tuning,
    pub graph: &'a Graph,
    pub moves: Moves,
    pub component: u32,
}

/// A guess for a component that has not been contracted. In word graphs, the fraction of the vertices that stay
/// in the core grows about linearly with the mean degree.
pub fn estimate_core_size(vertex_count: usize, traversal_size: usize, tuning: &Tuning) -> usize {
    let mean_degree = traversal_size as f32 / vertex_count as f32 - 1.0;
    let core_size = (vertex_count as f32 * (0.085 * (mean_degree - 4.3)).clamp(0.08, 1.0)) as usize;
    core_size.min(core_size.midpoint(tuning.large_core_size))
}

fn estimate_completion_cost(vertex_count: usize, core_size: usize, core_edge_count: usize) -> f32 {
    let row_cost = core_size as f32 * MATRIX_ENTRY_COST + core_edge_count as f32 * MATRIX_EDGE_COST;
    vertex_count as f32 * LABEL_VERTEX_COST + core_size as f32 * row_cost
}

impl ComponentState {
    fn may_build(&self) -> bool {
        matches!(self.stage, BuildStage::NotStarted | BuildStage::Contracted(_))
            && self.builder != Some(std::process::id())
    }
}

impl IndexSlot<'_> {
    fn lock(&self) -> MutexGuard<'_, CacheState> {
        self.cache.0.lock().expect("nothing panics under this lock")
    }

    fn update<T>(&self, change: impl FnOnce(&mut ComponentState) -> T) -> T {
        let first_word = self.graph.word_id(self.graph.component_range(self.component).vertices.start);
        change(self.lock().components.entry((self.moves.index(), first_word)).or_default())
    }

    pub fn get(&self) -> Option<Arc<DistanceIndex>> {
        self.update(|state| if let BuildStage::Complete(index) = &state.stage { Some(index.clone()) } else { None })
    }

    /// Whether `load` could build the index now.
    pub fn may_build(&self) -> bool {
        self.update(|state| state.may_build())
    }

    /// Returns the index if it exists, or if building it is now worthwhile. It would save `savings` nanoseconds
    /// now, and `future_savings` later in the same job.
    ///
    /// While one thread builds it, the others go without, because blocking on a value that the pool computes could
    /// deadlock.
    pub fn load(&self, savings: f32, future_savings: f32, progress: &Progress) -> Result<Option<Arc<DistanceIndex>>> {
        let claim = self.update(|state| {
            state.missed_savings += savings;
            state.may_build().then(|| {
                state.builder = Some(std::process::id());
                (state.stage.clone(), state.missed_savings)
            })
        });
        if let Some((stage, missed_savings)) = claim {
            let result = self.advance_build(stage, missed_savings + future_savings, progress);
            self.update(|state| state.builder = None);
            result?;
        }
        Ok(self.get())
    }

    /// Runs each remaining stage that costs at most `budget` nanoseconds.
    fn advance_build(&self, mut stage: BuildStage, budget: f32, progress: &Progress) -> Result<()> {
        let range = self.graph.component_range(self.component);
        let vertex_count = range.vertices.len();
        if let BuildStage::NotStarted = stage {
            let core_size = estimate_core_size(vertex_count, self.graph.traversal_size(&range), self.tuning);
            if budget
                < vertex_count as f32 * CONTRACTION_VERTEX_COST
                    + estimate_completion_cost(vertex_count, core_size, 24 * core_size)
            {
                return Ok(());
            }
            let hierarchy = Hierarchy::build(self.graph, &range, self.tuning, progress)?;
            stage = hierarchy.map_or(BuildStage::Declined, |hierarchy| BuildStage::Contracted(hierarchy.into()));
            self.update(|state| state.stage = stage.clone());
        }
        if let BuildStage::Contracted(hierarchy) = stage {
            if budget < estimate_completion_cost(vertex_count, hierarchy.core_size, hierarchy.core_edge_count()) {
                return Ok(());
            }
            stage = self
                .complete_index(hierarchy, progress)?
                .map_or(BuildStage::Declined, |index| BuildStage::Complete(index.into()));
            self.update(|state| state.stage = stage.clone());
        }
        Ok(())
    }

    /// Like [`load`](Self::load), for a job that needs the index only once. One that it builds is not kept.
    pub fn load_once(&self, savings: f32, progress: &Progress) -> Result<Option<Arc<DistanceIndex>>> {
        if let Some(index) = self.get() {
            return Ok(Some(index));
        }
        let index = self.load(0.0, savings, progress)?;
        if index.is_some() {
            self.update(|state| *state = ComponentState::default());
        }
        Ok(index)
    }

    /// Returns `None` if the core matrix would exceed the dictionary's memory budget.
    fn complete_index(&self, hierarchy: Arc<Hierarchy>, progress: &Progress) -> Result<Option<DistanceIndex>> {
        let reservation = Arc::new(hierarchy.matrix_bytes());
        {
            let reservations = &mut self.lock().reservations;
            reservations.retain(|other| other.strong_count() > 0);
            let reserved_bytes: usize = reservations.iter().filter_map(Weak::upgrade).map(|bytes| *bytes).sum();
            if hierarchy.core_size > MAX_CORE_SIZE || reserved_bytes + *reservation > self.tuning.max_matrix_bytes {
                return Ok(None);
            }
            reservations.push(Arc::downgrade(&reservation));
        }
        DistanceIndex::build(hierarchy, reservation, progress)
    }
}

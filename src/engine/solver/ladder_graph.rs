//! The union of a query's shortest ladders, as a graph with a column of words for each step.

use foldhash::HashMap;

use super::query_graph::QueryGraph;
use super::results::QueryResults;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::{Error, Result};
use crate::engine::graph::Vertex;

/// More than this cannot be read in a picture.
const MAX_WORD_COUNT: usize = 500;
const MAX_EDGE_COUNT: usize = 2_000;
/// The limit before the ladders that are not preferred are removed.
const MAX_SEARCHED_EDGE_COUNT: usize = 2_000_000;

/// All shortest ladders of one query, from [`Solution::graph`](crate::Solution::graph).
#[derive(Debug)]
pub struct LadderGraph {
    pub(crate) dictionary: Dictionary,
    pub(crate) columns: Vec<Vec<LadderNode>>,
}

#[derive(Debug)]
pub struct LadderNode {
    pub word: String,
    /// Indexes into the previous column.
    pub parents: Vec<usize>,
}

/// A vertex on a shortest path. The start and the target have none if they are unlisted.
#[derive(Default)]
struct DagNode {
    vertex: Option<Vertex>,
    parents: Vec<usize>,
}

impl LadderGraph {
    pub(super) fn build(results: &QueryResults, query: usize, steps: u32) -> Result<Self> {
        let (vocabulary, query_graph) = (results.vocabulary(), QueryGraph::new(results, query, steps));
        let mut columns = collect_columns(&query_graph, steps)?;
        if let Some(ranks) = vocabulary.listed.require_ranks_for(results.options.rules.prefer)? {
            keep_cheapest_parents(&mut columns, |vertex| ranks[query_graph.graph.word_id(vertex) as usize]);
        }

        // From the target backwards, each column keeps the nodes that the next one refers to.
        let (mut kept, mut kept_columns) = (vec![0], Vec::new());
        for (step, column) in columns.iter().enumerate().rev() {
            let mut kept_parents =
                Vec::from_iter(kept.iter().flat_map(|&index: &usize| column[index].parents.iter().copied()));
            kept_parents.sort_unstable();
            kept_parents.dedup();
            let convert_node = |&index: &usize| {
                let id = match column[index].vertex {
                    Some(vertex) if step > 0 && step < steps as usize => query_graph.graph.word_id(vertex),
                    _ => query_graph.labels[usize::from(step > 0)],
                };
                let parents =
                    column[index].parents.iter().map(|parent| kept_parents.partition_point(|other| other < parent));
                LadderNode { word: vocabulary.spelling(id).into(), parents: parents.collect() }
            };
            kept_columns.push(Vec::from_iter(kept.iter().map(convert_node)));
            kept = kept_parents;
        }
        kept_columns.reverse();
        let nodes = || kept_columns.iter().flatten();
        if nodes().count() > MAX_WORD_COUNT || nodes().map(|node| node.parents.len()).sum::<usize>() > MAX_EDGE_COUNT {
            return Err(reject_size());
        }
        Ok(Self { dictionary: results.prepared.dictionary.clone(), columns: kept_columns })
    }
}

fn reject_size() -> Error {
    Error::usage(format!(
        "the graph of all ladders is too large to draw: the limit is {MAX_WORD_COUNT} words and {MAX_EDGE_COUNT} edges"
    ))
}

/// The columns from the start to the target.
fn collect_columns(query: &QueryGraph, steps: u32) -> Result<Vec<Vec<DagNode>>> {
    let target = (!query.is_virtual[1]).then(|| query.entries[1][0]);
    let (mut columns, mut edge_count) = (vec![vec![DagNode { vertex: target, parents: Vec::new() }]], 0);
    for step in (0..steps).rev() {
        let (mut column, mut indexes) = (Vec::new(), HashMap::default());
        for node in columns.last_mut().expect("the target has a column") {
            // Only the start has step 0, and every word after it is adjacent to it.
            let neighbours: Vec<Vertex> = node
                .vertex
                .map_or_else(|| query.entries[1].clone(), |vertex| query.graph.all_neighbours(vertex).collect());
            let is_parent = |&vertex: &Vertex| query.is_within(vertex, step - u32::from(query.is_virtual[0]));
            let parents =
                if step == 0 { vec![None] } else { neighbours.into_iter().filter(is_parent).map(Some).collect() };
            for vertex in parents {
                node.parents.push(*indexes.entry(vertex).or_insert_with(|| {
                    column.push(DagNode { vertex, ..DagNode::default() });
                    column.len() - 1
                }));
            }
            edge_count += node.parents.len();
            if edge_count > MAX_SEARCHED_EDGE_COUNT {
                return Err(reject_size());
            }
        }
        columns.push(column);
    }
    columns.reverse();
    Ok(columns)
}

/// Leaves each node the parents through which its sum of ranks is least.
fn keep_cheapest_parents(columns: &mut [Vec<DagNode>], get_rank: impl Fn(Vertex) -> u32) {
    let mut costs: Vec<u64> = Vec::new();
    for column in columns {
        let relax_node = |node: &mut DagNode| {
            let min_cost = node.parents.iter().map(|&parent| costs[parent]).min().unwrap_or(0);
            node.parents.retain(|&parent| costs[parent] == min_cost);
            min_cost + u64::from(node.vertex.map_or(0, &get_rank))
        };
        costs = column.iter_mut().map(relax_node).collect();
    }
}

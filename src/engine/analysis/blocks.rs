//! Splits a graph into biconnected blocks by depth-first search (Hopcroft and Tarjan, "Efficient Algorithms for
//! Graph Manipulation", 1973). A vertex in two blocks is an articulation point.
//!
//! Invariant: a frame's `low` is the earliest discovery time that its subtree has an edge to. A child
//! whose `low` is not earlier than its parent is disconnected by the parent's removal.
//!
//! A large clique is treated as a hub node with an edge to each member. Removing one member leaves
//! the others connected either way, and no block is split at a hub.

use crate::engine::graph::{Graph, Vertex};

/// A vertex, or a clique numbered after the vertices.
pub type Node = u32;

struct StackFrame {
    node: Node,
    next_edge_index: usize,
    low: u32,
}

/// For each vertex, whether removing it splits its component.
pub fn find_articulation_points(graph: &Graph) -> Vec<bool> {
    let mut block_counts = vec![0u8; graph.vertex_count() + graph.clique_count()];
    visit_blocks(graph, |top, others| {
        for &node in others.iter().chain([&top]) {
            block_counts[node as usize] = block_counts[node as usize].saturating_add(1);
        }
    });
    block_counts[..graph.vertex_count()].iter().map(|&count| count > 1).collect()
}

/// Calls `visit` with each block's earliest vertex and its other nodes. It follows every block that is attached to
/// those other nodes.
pub fn visit_blocks(graph: &Graph, mut visit: impl FnMut(Vertex, &[Node])) {
    let mut discovery_times = vec![0u32; graph.vertex_count() + graph.clique_count()];
    let (mut time, mut stack, mut unassigned) = (0, Vec::new(), Vec::new());
    for root in (0..graph.component_count()).map(|component| graph.component_range(component).vertices.start) {
        unassigned.clear();
        let mut next_node = Some(root);
        loop {
            if let Some(node) = next_node.filter(|&node| discovery_times[node as usize] == 0) {
                time += 1;
                discovery_times[node as usize] = time;
                stack.push(StackFrame { node, next_edge_index: 0, low: time });
                unassigned.push(node);
            }
            let frame: &mut StackFrame = stack.last_mut().expect("the root is popped last");
            next_node = get_adjacent_node(graph, frame.node, frame.next_edge_index);
            frame.next_edge_index += 1;
            if let Some(node) = next_node {
                if discovery_times[node as usize] > 0 {
                    frame.low = frame.low.min(discovery_times[node as usize]);
                }
                continue;
            }
            let (child, low) = (frame.node, frame.low);
            stack.pop();
            let Some(parent) = stack.last_mut() else { break };
            parent.low = parent.low.min(low);
            if low >= discovery_times[parent.node as usize] && (parent.node as usize) < graph.vertex_count() {
                let start = unassigned.iter().rposition(|&node| node == child).expect("it is in no block yet");
                visit(parent.node, &unassigned[start..]);
                unassigned.truncate(start);
            }
        }
    }
}

#[inline]
fn get_adjacent_node(graph: &Graph, node: Node, edge_index: usize) -> Option<Node> {
    let vertex_count = graph.vertex_count() as u32;
    if let Some(clique) = node.checked_sub(vertex_count) {
        return graph.members(clique).get(edge_index).copied();
    }
    let neighbours = graph.neighbours(node);
    let get_clique_node = || graph.cliques(node).get(edge_index - neighbours.len()).map(|clique| vertex_count + clique);
    neighbours.get(edge_index).copied().or_else(get_clique_node)
}

//! Graphs that defeat the usual short cuts in searching and in finding shortest paths.

use super::graph::{Labels, Shape, Skeleton};
use crate::{
    random::Random,
    span::Span,
    table::{Components, Graph, TableFrame},
};
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AdversarialGraph {
    /// Cheap down its columns and dear across, so that a queue meets each node many times. The number is its width.
    Grid(usize),
    /// A cheap path, beside dear edges that skip along it.
    Line,
    /// A path whose every node reaches one hub more cheaply than the last did. The hub leads to all the rest.
    Hub,
    /// Each node leads to all of the next layer, so paths are beyond counting. The number is a layer's width.
    Layers(usize),
    /// As few nodes as hold the edges, where more steps cost less.
    Dense,
    Cycle,
    /// Many small parts, each with every edge. The number is a part's size.
    Cliques(usize),
    /// A path with a leaf on each node.
    Caterpillar,
    /// Paths of equal length from one centre.
    Spider,
}

/// Two nodes, counted from 0, and a weight where a drawn one will not do.
pub(super) type Edge = ([usize; 2], Option<i64>);

impl AdversarialGraph {
    pub(super) const ALL: [Self; 12] = [
        Self::Grid(10),
        Self::Hub,
        Self::Layers(2),
        Self::Line,
        Self::Grid(2),
        Self::Dense,
        Self::Cliques(4),
        Self::Caterpillar,
        Self::Cycle,
        Self::Spider,
        Self::Grid(100),
        Self::Cliques(3),
    ];

    /// The edges of a table: as many of this kind as the graph's rule allows, and then random ones.
    pub(super) fn edges(self, graph: &Graph, frame: &TableFrame, random: &mut Random) -> Vec<Edge> {
        let nodes = nodes_in_use(frame);
        let mut wanted = self.pattern(nodes, frame.rows, frame.span, random);
        // Many problems ask for the way to the last node.
        let farthest = wanted.iter().map(|(ends, _)| ends[0].max(ends[1])).max().unwrap_or(0);
        for end in wanted.iter_mut().flat_map(|(ends, _)| ends).filter(|end| **end == farthest) {
            *end = nodes - 1;
        }
        let mut edges = completed(wanted, graph, frame, random);
        if random.one_in(2) {
            random.shuffle(&mut edges);
        }
        edges
    }

    /// Up to about `count` edges among the first nodes. All lead onwards from node 0.
    fn pattern(self, nodes: usize, count: usize, span: Span, random: &mut Random) -> Vec<Edge> {
        let weight = |steps: u64| Some(span.at(span.origin().saturating_add(steps).min(span.last)));
        let most = span.last - span.origin();
        let mut edges = Vec::new();
        let legs = nodes.isqrt().max(1);
        for node in 1..nodes {
            match self {
                Self::Grid(width) => {
                    let width = width.min(legs.max(2));
                    let across = node.checked_sub(width).map(|above| ([above, node], weight(random.up_to(most))));
                    edges.extend(across);
                    if node % width > 0 {
                        edges.push(([node - 1, node], weight(1)));
                        edges.push(([node, node - 1], weight(1)));
                    }
                }
                Self::Line => {
                    let skipped = (2 + random.below(legs)).min(node);
                    edges.push(([node - skipped, node], weight((skipped * skipped * 2) as u64)));
                    edges.push(([node - 1, node], weight(1)));
                }
                Self::Hub => {
                    let hub = (nodes / 2).min(count / 3).max(1);
                    edges.push(([(node - 1).min(hub), node], weight(1)));
                    if node + 1 < hub {
                        edges.push(([node, hub], weight(2 * (hub - node) as u64)));
                    }
                }
                Self::Layers(width) => {
                    let layer_start = (node - 1) / width * width + 1;
                    edges.extend((layer_start.saturating_sub(width)..layer_start).map(|from| ([from, node], None)));
                }
                Self::Dense => {
                    edges.extend((0..node).map(|from| ([from, node], weight(((node - from) as u64).pow(2)))));
                }
                Self::Cycle => {
                    edges.push(([node - 1, node], None));
                    edges.extend((node + 1 == nodes.min(count)).then_some(([node, 0], None)));
                }
                Self::Cliques(size) => edges.extend((node / size * size..node).map(|from| ([from, node], None))),
                Self::Caterpillar => edges.push(([(node - 1) / 2 * 2, node], None)),
                Self::Spider => edges.push(([node.saturating_sub(legs), node], None)),
            }
            if edges.len() >= count {
                break;
            }
        }
        edges
    }
}

/// How many nodes are in use: no more than the edges can name.
fn nodes_in_use(frame: &TableFrame) -> usize {
    frame.nodes.min(2 * frame.rows + 2)
}

/// As many of an earlier table's rows as the graph's rule allows, and then random edges.
pub(super) fn replayed_edges(rows: &[Vec<i64>], graph: &Graph, frame: &TableFrame, random: &mut Random) -> Vec<Edge> {
    let node = |label: i64| label.saturating_sub(graph.first_node).clamp(0, nodes_in_use(frame) as i64 - 1) as usize;
    let wanted = rows.iter().map(|row| ([node(row[0]), node(row[1])], row.get(2).copied()));
    completed(wanted.collect(), graph, frame, random)
}

fn completed(mut wanted: Vec<Edge>, graph: &Graph, frame: &TableFrame, random: &mut Random) -> Vec<Edge> {
    let nodes = nodes_in_use(frame);
    wanted.extend(unweighted(Shape(Skeleton::Scattered, Labels::InOrder).edges(graph, nodes, frame.rows, random)));
    let mut edges = legal_part(wanted, graph, nodes, frame.rows);
    edges.iter_mut().flat_map(|(ends, _)| ends).filter(|end| **end + 1 == nodes).for_each(|end| *end = frame.nodes - 1);
    edges
}

pub(super) fn unweighted(edges: Vec<[usize; 2]>) -> Vec<Edge> {
    edges.into_iter().map(|ends| (ends, None)).collect()
}

/// The first `count` edges that keep the rule. A connected graph first takes those that connect it.
fn legal_part(mut edges: Vec<Edge>, graph: &Graph, nodes: usize, count: usize) -> Vec<Edge> {
    if graph.acyclic && graph.directed {
        edges.iter_mut().for_each(|(ends, _)| ends.sort_unstable());
    }
    let mut seen = HashSet::new();
    edges.retain(|([from, to], _)| from != to || graph.loops && !graph.acyclic);
    edges.retain(|(ends, _)| graph.parallel || seen.insert(graph.identity(*ends)));

    let is_forest = graph.acyclic && !graph.directed;
    let mut components = Components::new(nodes);
    let mut spare = if graph.connected { count.saturating_sub(nodes.saturating_sub(1)) } else { count };
    edges.retain(|([from, to], _)| {
        let joins = components.join(*from, *to);
        if joins && graph.connected {
            return true;
        }
        let is_kept = spare > 0 && (joins || !is_forest);
        spare -= usize::from(is_kept);
        is_kept
    });
    edges
}

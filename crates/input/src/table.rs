//! The rules that tie the cells of a table together.

use super::span::{Notation, Span};
use itertools::Itertools;

/// In a graph of more nodes, memory is spent only on those that an edge names.
pub(crate) const MAX_DENSE_NODES: usize = 8 << 20;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    Sequence { distinct: bool, order: Option<Order> },
    Graph(Graph),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Ascending,
    Descending,
}

/// Each row is an edge: two nodes, and then a weight if there are three columns.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Graph {
    pub first_node: i64,
    pub directed: bool,
    /// When directions are ignored.
    pub connected: bool,
    pub acyclic: bool,
    pub loops: bool,
    pub parallel: bool,
}

/// A table whose formulas have been worked out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TableFrame {
    pub rows: usize,
    pub columns: usize,
    pub nodes: usize,
    pub span: Span,
    pub rule: Rule,
}

impl Rule {
    pub(crate) const FREE: Self = Self::Sequence { distinct: false, order: None };
}

impl Order {
    pub(crate) fn sort(self, cells: &mut [i64]) {
        cells.sort_unstable();
        if self == Self::Descending {
            cells.reverse();
        }
    }
}

impl TableFrame {
    pub(crate) fn cells(&self) -> usize {
        self.rows * self.columns
    }

    pub(crate) fn is_node(&self, cell: usize) -> bool {
        matches!(self.rule, Rule::Graph(_)) && cell % self.columns < 2
    }

    pub(crate) fn span_of(&self, cell: usize) -> Span {
        match self.rule {
            Rule::Graph(graph) if self.is_node(cell) => {
                Span { low: graph.first_node, step: 1, last: self.nodes as u64 - 1 }
            }
            _ => self.span,
        }
    }

    /// Nodes are plain integers, whatever the notation of the `other` cells.
    pub(crate) fn notation_of<'a>(&self, cell: usize, other: &'a Notation) -> &'a Notation {
        if self.is_node(cell) { &Notation::INTEGER } else { other }
    }

    /// How `cells` break the rule. They lie within their spans, and may be only the first few.
    pub(crate) fn violation(&self, cells: &[i64]) -> Option<&'static str> {
        match self.rule {
            Rule::Sequence { order: Some(Order::Ascending), .. } if !cells.is_sorted() => {
                Some("is not in ascending order")
            }
            Rule::Sequence { order: Some(Order::Descending), .. } if !cells.iter().rev().is_sorted() => {
                Some("is not in descending order")
            }
            Rule::Sequence { distinct: true, .. } => cells
                .iter()
                .copied()
                .sorted_unstable()
                .tuple_windows()
                .any(|(a, b)| a == b)
                .then_some("has a value twice"),
            Rule::Sequence { .. } => None,
            Rule::Graph(graph) => graph.violation(self, graph.edges(self, cells)),
        }
    }
}

impl Graph {
    /// The edges in `cells`, with nodes counted from 0.
    pub(crate) fn edges(&self, frame: &TableFrame, cells: &[i64]) -> Vec<[usize; 2]> {
        let rows = cells.chunks(frame.columns).filter(|row| row.len() >= 2);
        rows.map(|row| [row[0], row[1]].map(|node| (node - self.first_node) as usize)).collect()
    }

    /// A key that is equal for parallel edges.
    pub(crate) fn identity(&self, [from, to]: [usize; 2]) -> [usize; 2] {
        if self.directed || from <= to { [from, to] } else { [to, from] }
    }

    fn violation(&self, frame: &TableFrame, edges: Vec<[usize; 2]>) -> Option<&'static str> {
        if !self.loops && edges.iter().any(|[from, to]| from == to) {
            return Some("has an edge from a node to itself");
        }
        let (nodes, edges) = compact(frame.nodes, edges);
        let mut components = Components::new(nodes);
        let joining = edges.iter().filter(|[from, to]| components.join(*from, *to)).count();
        if joining < edges.len() {
            if !self.parallel && !edges.iter().map(|edge| self.identity(*edge)).all_unique() {
                return Some("has an edge twice");
            }
            if self.acyclic && (!self.directed || has_directed_cycle(nodes, &edges)) {
                return Some("has a cycle");
            }
        }
        let to_come = frame.rows - edges.len();
        (self.connected && joining + to_come + 1 < frame.nodes).then_some("is not connected")
    }
}

/// The nodes that `edges` name, in ascending order.
pub(crate) fn named_nodes(edges: &[[usize; 2]]) -> Vec<usize> {
    edges.concat().into_iter().sorted_unstable().dedup().collect()
}

/// The same graph, without the nodes that no edge names if they are nearly all.
fn compact(nodes: usize, edges: Vec<[usize; 2]>) -> (usize, Vec<[usize; 2]>) {
    if nodes <= 16 * edges.len() {
        return (nodes, edges);
    }
    let named = named_nodes(&edges);
    let rank = |node: usize| named.partition_point(|other| *other < node);
    (named.len(), edges.iter().map(|edge| edge.map(rank)).collect())
}

fn has_directed_cycle(nodes: usize, edges: &[[usize; 2]]) -> bool {
    let (mut successors, mut waiting) = (vec![Vec::new(); nodes], vec![0usize; nodes]);
    for [from, to] in edges {
        successors[*from].push(*to);
        waiting[*to] += 1;
    }
    let mut ready: Vec<usize> = (0..nodes).filter(|node| waiting[*node] == 0).collect();
    while let Some(node) = ready.pop() {
        for next in &successors[node] {
            waiting[*next] -= 1;
            ready.extend((waiting[*next] == 0).then_some(*next));
        }
    }
    waiting.iter().any(|count| *count > 0)
}

pub(crate) struct Components(Vec<usize>);

impl Components {
    pub(crate) fn new(nodes: usize) -> Self {
        Self((0..nodes).collect())
    }

    pub(crate) fn root(&mut self, mut node: usize) -> usize {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }

    /// The root of `into` stays the root. False when they were one already.
    pub(crate) fn join(&mut self, node: usize, into: usize) -> bool {
        let (node, into) = (self.root(node), self.root(into));
        self.0[node] = into;
        node != into
    }
}

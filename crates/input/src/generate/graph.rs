//! Trees and graphs of the shapes that programs most often get wrong.

use crate::random::Random;
use crate::table::{Graph, MAX_DENSE_NODES};
use std::collections::{BTreeSet, HashSet};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape(pub Skeleton, pub Labels);

/// The spanning tree that a graph's first edges make. Any further edges are random.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Skeleton {
    Path,
    Star,
    Binary,
    /// A path that ends in a star.
    Broom,
    Deep,
    Shallow,
    /// No tree, unless the rule calls for one.
    Scattered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Labels {
    /// Parents come before their children.
    InOrder,
    /// The same edges, listed from the leaves.
    Backwards,
    Shuffled,
}

impl Shape {
    pub(crate) fn any(random: &mut Random) -> Self {
        use Skeleton::*;
        let skeleton =
            random.pick(&[Path, Star, Binary, Broom, Deep, Shallow, Shallow, Scattered, Scattered, Scattered]);
        Self(skeleton, random.pick(&[Labels::InOrder, Labels::Backwards, Labels::Shuffled, Labels::Shuffled]))
    }

    /// Nodes count from 0. The rule must allow `count` edges on these nodes.
    pub(crate) fn edges(self, graph: &Graph, nodes: usize, count: usize, random: &mut Random) -> Vec<[usize; 2]> {
        if nodes <= MAX_DENSE_NODES || nodes <= 2 * count + 2 {
            return self.dense_edges(graph, nodes, count, random);
        }
        // The shape is made on a few of the nodes, which include the first and the last.
        let mut named = BTreeSet::from([0, nodes - 1]);
        while named.len() <= count {
            named.insert(random.below(nodes));
        }
        let named: Vec<usize> = named.into_iter().collect();
        let edges = self.dense_edges(graph, named.len(), count, random);
        edges.into_iter().map(|edge| edge.map(|node| named[node])).collect()
    }

    fn dense_edges(self, graph: &Graph, nodes: usize, count: usize, random: &mut Random) -> Vec<[usize; 2]> {
        let Self(skeleton, labels) = self;
        let mut edges = Vec::with_capacity(count);
        if skeleton != Skeleton::Scattered || graph.connected || graph.acyclic && !graph.directed {
            edges.extend((1..nodes).map(|child| [skeleton.parent(child, nodes, random), child]));
            if skeleton == Skeleton::Scattered {
                random.shuffle(&mut edges);
            }
            edges.truncate(count);
        }
        if edges.len() < count {
            skeleton.add_edges(&mut edges, graph, nodes, count, random);
        }
        match labels {
            Labels::InOrder => {}
            Labels::Backwards => {
                edges.reverse();
                edges.iter_mut().filter(|_| !graph.directed).for_each(|edge| edge.reverse());
            }
            Labels::Shuffled => {
                // Many problems start from the first node, which should often reach all the others.
                let kept = random.below(2);
                let mut names: Vec<usize> = (0..nodes).collect();
                random.shuffle(&mut names[kept..]);
                random.shuffle(&mut edges);
                for edge in &mut edges {
                    *edge = edge.map(|node| names[node]);
                    if !graph.directed && random.one_in(2) {
                        edge.reverse();
                    }
                }
            }
        }
        edges
    }
}

impl Skeleton {
    fn parent(self, child: usize, nodes: usize, random: &mut Random) -> usize {
        match self {
            Self::Path => child - 1,
            Self::Star => 0,
            Self::Binary => (child - 1) / 2,
            Self::Broom => (child - 1).min(nodes / 2),
            Self::Deep => child - 1 - random.below(child.min(4)),
            Self::Shallow | Self::Scattered => random.below(child),
        }
    }

    /// Adds random edges until there are `count`.
    fn add_edges(self, edges: &mut Vec<[usize; 2]>, graph: &Graph, nodes: usize, count: usize, random: &mut Random) {
        // New edges are short where a deep graph is to stay deep.
        let nearby = matches!(self, Self::Path | Self::Deep);
        let both_ways = graph.directed && !graph.acyclic;
        let mut seen: HashSet<[usize; 2]> = edges.iter().copied().collect();
        let mut is_new =
            |edge: &[usize; 2]| (graph.loops || edge[0] != edge[1]) && (graph.parallel || seen.insert(*edge));

        // In a dense graph, most random pairs would be taken already.
        if !graph.parallel && nodes as u64 * (nodes as u64 - 1) < 4 * count as u64 {
            let pairs = (0..nodes).flat_map(|from| (if both_ways { 0 } else { from }..nodes).map(move |to| [from, to]));
            let free = random.shuffled(pairs.filter(is_new));
            edges.extend(&free[..count - edges.len()]);
            return;
        }
        let longest = 4 * count / nodes + 4;
        while edges.len() < count {
            let from = random.below(nodes);
            let to = if nearby && longest < nodes { from + random.below(longest + 1) } else { random.below(nodes) };
            let mut edge = [from.min(to), from.max(to)];
            if both_ways && random.one_in(2) {
                edge.reverse();
            }
            if to < nodes && is_new(&edge) {
                edges.push(edge);
            }
        }
    }
}

//! Attempts that leave fewer values.

use super::Shrinker;
use crate::{
    expr::FieldId,
    span::Span,
    table::{Components, Graph, Rule, TableFrame, named_nodes},
    walk::{Entry, Trace},
};
use std::{collections::HashSet, ops::Range};

impl Shrinker<'_> {
    pub(super) fn shorten(&mut self) {
        loop {
            let before = self.best.cost;
            self.each_entry(Self::remove_nodes);
            self.each_entry(Self::lower_size);
            if self.best.cost == before {
                return;
            }
        }
    }

    pub(super) fn each_entry(&mut self, pass: fn(&mut Self, usize)) {
        let mut index = 0;
        while index < self.best.trace.len() && !self.out_of_time() {
            pass(self, index);
            index += 1;
        }
    }

    /// Lowers a size, taking the same piece out of everything whose length it gives.
    fn lower_size(&mut self, index: usize) {
        let size = move |shrinker: &Self| match shrinker.best.trace.get(index) {
            Some(Entry::Number { field, span, value }) if shrinker.layout.fields[*field].is_size => {
                Some((*span, *value))
            }
            _ => None,
        };
        let Some((span, _)) = size(self) else { return };
        let step = span.step as usize;
        let extent = |shrinker: &Self| {
            size(shrinker).map_or((0, 0), |(span, value)| {
                let spare = span.index_near(value) as usize;
                (spare.max(value.max(0) as usize / step), spare)
            })
        };
        self.remove_chunks(extent, |shrinker, start, length| {
            shrinker.attempt(start.saturating_mul(step), |trace| lower(&mut trace[index], length.saturating_mul(step)))
        });
    }

    fn remove_nodes(&mut self, index: usize) {
        let layout = self.layout;
        let Entry::Table { field, frame, .. } = &self.best.trace[index] else { return };
        let (field, Rule::Graph(graph)) = (*field, frame.rule) else { return };
        let Some(table) = layout.fields[field].table() else { return };
        let (Some(node_count), edge_count) = (table.nodes.fields().pop(), table.rows.fields().pop()) else { return };
        // Earlier entries can go with the nodes, so the table is found again by how many like it come before.
        let is_like = move |entry: &Entry| matches!(entry, Entry::Table { field: other, .. } if *other == field);
        let nth = self.best.trace[..index].iter().filter(|entry| is_like(entry)).count();
        let find = move |trace: &Trace| (0..trace.len()).filter(|index| is_like(&trace[*index])).nth(nth);

        let extent = |shrinker: &Self| match find(&shrinker.best.trace).map(|index| &shrinker.best.trace[index]) {
            Some(Entry::Table { frame, .. }) => (frame.nodes, frame.nodes - 1),
            _ => (0, 0),
        };
        self.remove_chunks(extent, |shrinker, start, length| {
            [false, true].into_iter().any(|merge| {
                shrinker.attempt(start, |trace| {
                    let Some(index) = find(trace) else { return };
                    let (before, [Entry::Table { frame, cells, .. }, ..]) = trace.split_at_mut(index) else { return };
                    *cells = without_nodes(&graph, frame, cells, start..start + length, merge);
                    let lost_edges = frame.rows - cells.len() / frame.columns;
                    frame.rows -= lost_edges;
                    lower_latest(before, node_count, length);
                    if let Some(edge_count) = edge_count.filter(|field| *field != node_count) {
                        lower_latest(before, edge_count, lost_edges);
                    }
                })
            })
        });
    }

    /// A sum that overflows needs fewer terms when each is as large as it can be.
    pub(super) fn shorten_with_extremes(&mut self) {
        for highest in [true, false] {
            let places = self.places();
            let end = |span: Span| if highest { span.high() } else { span.low };
            let extreme =
                self.edited(0, |trace| places.iter().for_each(|place| place.slot.set(trace, end(place.slot.span))));
            let Some(extreme) = extreme.filter(|extreme| self.has_spare_size() && self.fails(extreme)) else {
                continue;
            };
            let earlier = std::mem::replace(&mut self.best, extreme);
            self.shorten();
            if self.best.cost.values >= earlier.cost.values {
                self.best = earlier;
            }
        }
    }

    fn has_spare_size(&self) -> bool {
        self.best.trace.iter().any(|entry| {
            matches!(entry, Entry::Number { field, span, value } if self.layout.fields[*field].is_size && *value > span.low)
        })
    }
}

fn lower(entry: &mut Entry, by: usize) {
    if let Entry::Number { value, .. } = entry {
        *value = value.saturating_sub_unsigned(by as u64);
    }
}

fn lower_latest(entries: &mut [Entry], field: FieldId, by: usize) {
    let latest = entries.iter_mut().rfind(|entry| matches!(entry, Entry::Number { field: id, .. } if *id == field));
    latest.into_iter().for_each(|entry| lower(entry, by));
}

/// With `merge`, a node that goes hands its edges to a neighbour, so that what was connected stays so.
fn without_nodes(graph: &Graph, frame: &TableFrame, cells: &[i64], gone: Range<usize>, merge: bool) -> Vec<i64> {
    let edges = graph.edges(frame, cells);
    let named = named_nodes(&edges);
    let rank = |node: usize| named.partition_point(|other| *other < node);
    let mut merged = Components::new(named.len());
    let mut seen = HashSet::new();
    let mut is_contracted = |[from, to]: [usize; 2]| {
        let (from, to) = (merged.root(rank(from)), merged.root(rank(to)));
        let goes = |rank: usize| gone.contains(&named[rank]);
        merge && (goes(to) && merged.join(to, from) || goes(from) && merged.join(from, to))
    };
    let rows: Vec<usize> = (0..edges.len()).filter(|row| !is_contracted(edges[*row])).collect();

    let mut kept = Vec::new();
    for row in rows {
        let edge = edges[row].map(|node| named[merged.root(rank(node))]);
        let is_allowed = (graph.loops || edge[0] != edge[1]) && (graph.parallel || seen.insert(graph.identity(edge)));
        if is_allowed && !edge.iter().any(|node| gone.contains(node)) {
            let renumbered = edge.map(|node| if node < gone.start { node } else { node - gone.len() });
            kept.extend(renumbered.map(|node| graph.first_node + node as i64));
            kept.extend(&cells[row * frame.columns..][2..frame.columns]);
        }
    }
    kept
}

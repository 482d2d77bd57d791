//! Trees and graphs.

use super::{
    builder::Builder,
    cell::{Cell, Declared, add_table, first_label, refuse_bare, table},
    range::{RangeReader, read_count},
    spec::{Result, Spec},
};
use crate::{
    expr::Expr,
    interval::Operator::{Add, AtMost, Divide, Min, Multiply, Subtract},
    layout::{Range, Table},
    table::{Graph, Rule},
};
use itertools::Itertools;

pub(super) fn declare_tree(builder: &mut Builder, name: &str, spec: &Spec) -> Result<Declared> {
    spec.allow(&["tree", "from"], &["weight"])?;
    let nodes = read_count(builder, &spec.node.child("tree"), 1)?;
    let graph = Graph { first_node: first_label(&spec.node)?, connected: true, acyclic: true, ..Graph::default() };
    let edges = nodes.count.clone().with(Subtract, 1);
    let description = format!("the edges of a tree with {} nodes", nodes.words);
    declare_edges(builder, name, spec, graph, [nodes.count, edges], description)
}

pub(super) fn declare_graph(builder: &mut Builder, name: &str, spec: &Spec) -> Result<Declared> {
    spec.allow(&["graph", "edges", "from", "directed"], &["weight", "connected", "acyclic", "loops", "parallel"])?;
    let nodes = read_count(builder, &spec.node.child("graph"), 1)?;
    let edges = read_count(builder, &spec.node.require("edges")?, 0)?;
    let (directed, acyclic) = (spec.flag("directed", true)?, spec.flag("acyclic", true)?);
    let graph = Graph {
        first_node: first_label(&spec.node)?,
        directed,
        connected: spec.flag("connected", true)?,
        acyclic,
        loops: spec.flag("loops", false)? && !acyclic,
        parallel: spec.flag("parallel", false)? && (directed || !acyclic),
    };
    let traits = [
        (true, if directed { "directed" } else { "undirected" }),
        (graph.connected, "connected"),
        (acyclic, "no cycles"),
        (!acyclic, if graph.loops { "may have loops" } else { "no loops" }),
        (true, if graph.parallel { "may repeat an edge" } else { "no edge twice" }),
    ];
    let traits = traits.into_iter().filter(|(shown, _)| *shown).map(|(_, words)| words).join(", ");
    let description = format!("the {} edges of a graph ({traits}) with {} nodes", edges.words, nodes.words);
    declare_edges(builder, name, spec, graph, [nodes.count, edges.count], description)
}

fn declare_edges(
    builder: &mut Builder,
    name: &str,
    spec: &Spec,
    graph: Graph,
    [nodes, edges]: [Expr; 2],
    what: String,
) -> Result<Declared> {
    let mut description = format!("{what} counted from {}, one on each line", graph.first_node);
    let is_weighted = spec.node.get("weight").is_some();
    let cell = if is_weighted || spec.narrowed_at("weight").is_some() {
        let weight = RangeReader::new(builder).cell(&spec.main_part("weight")?)?;
        description += &format!(" and followed by {}", weight.one());
        weight
    } else {
        refuse_bare(spec)?;
        Cell::number(Range::indices(1), 0)
    };

    let spanning = nodes.clone().with(Subtract, 1);
    let pairs =
        nodes.clone().with(Multiply, &spanning).with(Divide, if graph.directed && !graph.acyclic { 1 } else { 2 });
    let most = match graph {
        Graph { acyclic: true, directed: false, .. } => spanning.clone(),
        Graph { loops: true, .. } => pairs.with(Add, &nodes),
        _ => pairs,
    };
    let distinct = if graph.parallel { edges.clone().with(Min, 1) } else { edges.clone() };
    let mut needs = vec![
        (Expr::from(1).with(AtMost, &nodes), format!("{name} has a node")),
        (distinct.with(AtMost, most), format!("{name} has enough nodes for its edges")),
    ];
    if graph.connected {
        needs.push((spanning.with(AtMost, &edges), format!("{name} has enough edges to be connected")));
    }
    let table = Table { nodes, ..table(edges, (2 + i128::from(is_weighted)).into(), false, Rule::Graph(graph)) };
    add_table(builder, name, spec.latest(), table, cell, needs)?;
    Ok(Declared { description, own_lines: true, open_ended: false })
}

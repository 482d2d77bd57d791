//! Follows symbolic links within an archive's own listing, so that none is ever made on disk.

use super::{Content, Entry, MAX_ENTRIES, names, too_many_entries};
use std::collections::BTreeMap;

const MAX_HOPS: usize = 8;
const OUTSIDE: &str = "it is a link that points outside the archive";
const LOOP: &str = "it is a link that leads in a circle";

pub(super) enum Node {
    File(Result<Content, String>),
    Link(String),
}

type Nodes = BTreeMap<String, Node>;

pub(super) fn follow(nodes: &Nodes) -> Result<Vec<Entry>, String> {
    let mut entries = Vec::new();
    // Each pending item is a path to list, the node that stands there, and how many linked folders led to it.
    let mut pending: Vec<(String, &str, usize)> = nodes.keys().map(|path| (path.clone(), path.as_str(), 0)).collect();
    let mut listed = pending.len();
    while let Some((path, real, depth)) = pending.pop() {
        let target = match resolve(nodes, real) {
            Ok(target) => target,
            Err(reason) => {
                entries.push(Entry { path, content: Err(reason.into()), target: None });
                continue;
            }
        };
        let folder = format!("{target}/");
        let content = match nodes.get(&target) {
            Some(Node::File(content)) => content.clone(),
            _ if depth == MAX_HOPS || target.is_empty() || real.starts_with(&folder) => Err(LOOP.into()),
            _ => {
                let before = pending.len();
                let within =
                    nodes.range(folder.clone()..).map_while(|(key, _)| Some((key, key.strip_prefix(&folder)?)));
                pending.extend(within.map(|(key, rest)| (format!("{path}/{rest}"), key.as_str(), depth + 1)));
                listed += pending.len() - before;
                if listed > MAX_ENTRIES {
                    return Err(too_many_entries());
                } else if pending.len() > before {
                    continue;
                }
                Err("it is a link to nothing".into())
            }
        };
        entries.push(Entry { target: (target != path).then_some(target), path, content });
    }
    Ok(entries)
}

/// The path with every link on it replaced.
fn resolve(nodes: &Nodes, path: &str) -> Result<String, &'static str> {
    if let Some(Node::File(_)) = nodes.get(path) {
        return Ok(path.to_owned());
    }
    let mut ahead: Vec<&str> = path.rsplit('/').collect();
    let mut reached = Vec::new();
    let mut hops = 0;
    while let Some(part) = ahead.pop() {
        match part {
            "" | "." => continue,
            ".." => _ = reached.pop().ok_or(OUTSIDE)?,
            _ => reached.push(part),
        }
        if let Some(Node::Link(target)) = nodes.get(&reached.join("/")) {
            hops += 1;
            if names::is_absolute(target) {
                return Err(OUTSIDE);
            } else if hops > MAX_HOPS {
                return Err(LOOP);
            }
            reached.pop();
            ahead.extend(target.rsplit('/'));
        }
    }
    Ok(reached.join("/"))
}

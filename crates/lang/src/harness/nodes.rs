//! Finds the type that a course or a student gives the nodes of a linked list or a binary tree.

use crate::syntax::{Kind, Node, Tree};
use grade_base::{
    call::{Collection, NodeNames},
    source::SourceFile,
};

/// The usual names of each field. The first is a starter's.
const VALUE: &str = "value val data item key element elem info";
const NEXT: &str = "next next_node nextNode link";
const LEFT: &str = "left left_child leftChild left_node leftNode";
const RIGHT: &str = "right right_child rightChild right_node rightNode";

#[derive(Clone, Debug, Default)]
pub(crate) struct NodeType {
    pub class: String,
    /// The file that defines it. With none, a script's driver makes nodes of its own.
    pub file: Option<String>,
    pub value: String,
    /// The fields that lead to the next node, or to the left and the right child.
    pub links: Vec<String>,
}

/// For the value and then each link, the names that its field may have.
pub(crate) fn field_names(collection: Collection, stated: &NodeNames) -> Vec<Vec<&str>> {
    let NodeNames { value, next, left, right, .. } = stated;
    let fields = match collection {
        Collection::BinaryTree => vec![(value, VALUE), (left, LEFT), (right, RIGHT)],
        _ => vec![(value, VALUE), (next, NEXT)],
    };
    fields.into_iter().map(|(stated, usual)| stated.as_deref().into_iter().chain(usual.split(' ')).collect()).collect()
}

impl NodeType {
    /// As a starter defines it.
    pub(crate) fn usual(collection: Collection, stated: &NodeNames) -> Self {
        let class = if collection == Collection::BinaryTree { "TreeNode" } else { "ListNode" };
        let mut links: Vec<String> = field_names(collection, stated).iter().map(|names| names[0].to_owned()).collect();
        Self { class: stated.class.clone().unwrap_or_else(|| class.into()), file: None, value: links.remove(0), links }
    }

    /// A class that holds nodes names their fields too, so of several the one that is called a node is taken, and
    /// else the shortest. With no class, the fields are those that the code uses.
    pub(crate) fn find(collection: Collection, stated: &NodeNames, trees: &[(&SourceFile, Tree)]) -> Self {
        let usual = Self::usual(collection, stated);
        let names = field_names(collection, stated);
        let described = |code: Node, file: Option<&SourceFile>| {
            let class = code.field("name").map_or_else(|| usual.class.clone(), |name| name.text().into_owned());
            let value = field_in(code, &names[0]).unwrap_or_else(|| usual.value.clone());
            let links = names[1..].iter().map(|names| field_in(code, names)).collect::<Option<_>>()?;
            Some(Self { class, file: file.map(|file| file.path.clone()), value, links })
        };
        let mut classes = Vec::new();
        for (file, tree) in trees {
            let defined = tree.all(Kind::Class);
            classes.extend(defined.filter_map(|class| Some((class.range().len(), described(class, Some(file))?))));
        }
        let rank = |(length, found): &(usize, Self)| {
            (stated.class.as_ref() != Some(&found.class), !found.class.to_lowercase().contains("node"), *length)
        };
        let in_use = || trees.iter().find_map(|(_, tree)| described(tree.root(), None));
        classes.into_iter().min_by_key(rank).map(|(_, found)| found).or_else(in_use).unwrap_or_else(|| usual.clone())
    }
}

/// A name after a dot is a field's, where one without may be a parameter's.
fn field_in(code: Node, names: &[&str]) -> Option<String> {
    let tokens: Vec<Node> = code.tokens().collect();
    let is_member = |name: &&&str| tokens.windows(2).any(|pair| pair[0].is(".") && pair[1].is(name));
    let is_named = |name: &&&str| tokens.iter().any(|token| token.is(name));
    names.iter().find(is_member).or_else(|| names.iter().find(is_named)).map(|name| (*name).to_owned())
}

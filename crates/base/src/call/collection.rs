//! Maps, sets, linked lists and binary trees. Each is kept as a flat list of items, so no depth limits its size.

use super::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Collection {
    /// Each item is a row of a key and a value.
    Map,
    Set,
    LinkedList,
    /// The items are in level order, with `Value::Nothing` for each absent child before the last node.
    BinaryTree,
}

impl Collection {
    pub const ALL: [Self; 4] = [Self::Map, Self::Set, Self::LinkedList, Self::BinaryTree];

    /// Its name in a problem's YAML, and in front of its items in a call.
    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Map => "a map",
            Self::Set => "a set",
            Self::LinkedList => "a linked list",
            Self::BinaryTree => "a binary tree",
        }
    }

    pub fn has_nodes(self) -> bool {
        matches!(self, Self::LinkedList | Self::BinaryTree)
    }
}

/// The names that a problem states for its node type and that type's fields.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NodeNames {
    pub class: Option<String>,
    pub value: Option<String>,
    pub next: Option<String>,
    pub left: Option<String>,
    pub right: Option<String>,
}

/// For each item of a binary tree, the indexes of its two children. None if some node has no parent.
pub fn children_in_level_order<T>(items: &[T], is_absent: impl Fn(&T) -> bool) -> Option<Vec<[Option<usize>; 2]>> {
    let is_present = |index: &usize| items.get(*index).is_some_and(|item| !is_absent(item));
    let mut children = vec![[None, None]; items.len()];
    let mut next = 1;
    for parent in (0..items.len()).filter(is_present) {
        if parent >= next {
            return None;
        }
        children[parent] = [next, next + 1].map(|child| Some(child).filter(is_present));
        next += 2;
    }
    Some(children)
}

impl Value {
    /// The same with every list as a row, which Python can hash.
    pub fn into_key(self) -> Self {
        match self {
            Self::List(items) | Self::Row(items) => Self::Row(items.into_iter().map(Self::into_key).collect()),
            other => other,
        }
    }

    /// An order for values of one type, in which the items of maps and sets are compared.
    pub(super) fn order(&self, other: &Self) -> std::cmp::Ordering {
        match (self, other) {
            (Self::Int(own), Self::Int(other)) => own.cmp(other),
            (Self::Float(own), Self::Float(other)) => own.total_cmp(other),
            (Self::Bool(own), Self::Bool(other)) => own.cmp(other),
            (Self::Text(own), Self::Text(other)) | (Self::BigInt(own), Self::BigInt(other)) => own.cmp(other),
            _ => {
                let rank = |value: &Self| (*value != Self::Nothing, matches!(value, Self::BigInt(_)));
                let mut orders = self.items().iter().zip(other.items()).map(|(own, other)| own.order(other));
                let by_items = orders.find(|order| order.is_ne());
                rank(self).cmp(&rank(other)).then(by_items.unwrap_or(self.items().len().cmp(&other.items().len())))
            }
        }
    }
}

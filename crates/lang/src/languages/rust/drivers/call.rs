//! Reads a function's arguments from stdin as the types that it declares, and prints what it returns.
#![allow(dead_code, unused_macros)]

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque},
    fs::File,
    hash::Hash,
    io::{Read, Write},
    rc::Rc,
    sync::atomic::{AtomicBool, Ordering},
};

/// Where no set is due, a sorted one passes for a list.
static HAS_SETS: AtomicBool = AtomicBool::new(false);

pub struct Call {
    rest: &'static str,
    result: File,
    /// The reply is a step, as call/step.rs describes it.
    has_steps: bool,
}

/// The real stdout. Unless it is `shared`, what the submission prints goes to stderr from here on.
#[cfg(unix)]
fn take_stdout(shared: bool) -> File {
    extern "C" {
        fn dup(from: i32) -> i32;
        fn dup2(from: i32, to: i32) -> i32;
    }
    // SAFETY: the new descriptor has no other owner.
    unsafe {
        let copy = dup(1);
        dup2(if shared { 1 } else { 2 }, 1);
        std::os::unix::io::FromRawFd::from_raw_fd(copy)
    }
}

#[cfg(windows)]
fn take_stdout(shared: bool) -> File {
    use std::os::windows::io::{AsRawHandle, FromRawHandle, RawHandle};
    extern "system" {
        fn SetStdHandle(which: i32, handle: RawHandle) -> i32;
    }
    // SAFETY: once replaced, the handle has no other owner.
    unsafe {
        let handle = std::io::stdout().as_raw_handle();
        SetStdHandle(-11, if shared { handle } else { std::io::stderr().as_raw_handle() });
        File::from_raw_handle(handle)
    }
}

impl Call {
    pub fn begin(has_steps: bool, has_sets: bool, prints: bool) -> Self {
        HAS_SETS.store(has_sets, Ordering::Relaxed);
        let mut text = String::new();
        std::io::stdin().read_to_string(&mut text).expect("a call is text");
        let text: &str = Box::leak(text.into_boxed_str());
        Self { rest: &text[text.find('(').expect("a call has brackets") + 1..], result: take_stdout(prints), has_steps }
    }

    pub fn next<T: Take>(&mut self) -> T {
        let value = if self.more() { T::take(self) } else { None };
        value.unwrap_or_else(|| self.reply(if self.has_steps { "\x1e=> refused" } else { "\n=> !" }))
    }

    /// Takes the result, and then the arguments that are compared.
    pub fn end(&mut self, values: &[&dyn Give]) -> ! {
        let mut text = String::from(if self.has_steps { "\x1e=> returned  " } else { "\n=> " });
        if self.has_steps {
            give_items(values, "[]", &mut text);
        } else {
            values[0].give(&mut text);
        }
        self.reply(&text)
    }

    fn reply(&mut self, text: &str) -> ! {
        let written = std::io::stdout().flush().and_then(|()| writeln!(self.result, "{}", text));
        std::process::exit(if written.is_ok() { 0 } else { 1 })
    }

    fn skip(&mut self, symbols: &[char]) -> Option<()> {
        self.rest = self.rest.strip_prefix(symbols)?;
        Some(())
    }

    fn more(&mut self) -> bool {
        self.rest = self.rest.strip_prefix(", ").or(self.rest.strip_prefix(": ")).unwrap_or(self.rest);
        self.skip(&[']', ')', '}']).is_none()
    }

    fn word(&mut self) -> Option<&'static str> {
        let (word, rest) = self.rest.split_at(self.rest.find(&[',', ':', ']', ')', '}'][..])?);
        self.rest = rest;
        Some(word)
    }
}

pub trait Take: Sized {
    fn take(call: &mut Call) -> Option<Self>;

    /// One of these that may be absent.
    fn take_optional(call: &mut Call) -> Option<Option<Self>> {
        match call.rest.strip_prefix("null") {
            Some(rest) => {
                call.rest = rest;
                Some(None)
            }
            None => Self::take(call).map(Some),
        }
    }

    /// A list of these, made of a string.
    fn split(_: &str) -> Option<Vec<Self>> {
        None
    }
}

pub trait Give {
    fn give(&self, out: &mut String);
}

macro_rules! words {
    ($($type:ty)*) => {$(
        impl Take for $type {
            fn take(call: &mut Call) -> Option<Self> {
                call.word()?.parse().ok()
            }
        }

        impl Give for $type {
            fn give(&self, out: &mut String) {
                *out += &format!("{:?}", self);
            }
        }
    )*};
}
words!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 bool);

impl Take for String {
    fn take(call: &mut Call) -> Option<Self> {
        call.skip(&['"'])?;
        let mut text = String::new();
        let mut characters = call.rest.chars();
        loop {
            text.push(match characters.next()? {
                '"' => break,
                '\\' => match characters.next()? {
                    'n' => '\n',
                    'u' => u8::from_str_radix(&characters.by_ref().take(4).collect::<String>(), 16).ok()? as char,
                    same => same,
                },
                plain => plain,
            });
        }
        call.rest = characters.as_str();
        Some(text)
    }
}

impl Take for char {
    fn take(call: &mut Call) -> Option<Self> {
        String::take(call)?.parse().ok()
    }

    fn split(text: &str) -> Option<Vec<Self>> {
        Some(text.chars().collect())
    }
}

impl<T: Take> Take for Vec<T> {
    fn take(call: &mut Call) -> Option<Self> {
        call.rest = call.rest.strip_prefix("set").unwrap_or(call.rest);
        if call.skip(&['[', '(']).is_none() {
            return T::split(&String::take(call)?);
        }
        let mut items = Vec::new();
        while call.more() {
            items.push(T::take(call)?);
        }
        Some(items)
    }
}

impl<T: Take> Take for Option<T> {
    fn take(call: &mut Call) -> Option<Self> {
        T::take_optional(call)
    }
}

/// What holds a node: a `Box`, an `Rc`, or an `Rc` of a `RefCell`.
pub trait Holder<Node> {
    fn hold(node: Node) -> Self;
    fn node(&self) -> &Node;
}

macro_rules! holders {
    ($($type:ty, |$node:ident| $hold:expr, |$own:ident| $get:expr;)*) => {$(
        impl<T> Holder<T> for $type {
            fn hold($node: T) -> Self {
                $hold
            }

            fn node(&self) -> &T {
                let $own = self;
                $get
            }
        }
    )*};
}
holders! {
    Box<T>, |node| Box::new(node), |own| own;
    Rc<T>, |node| Rc::new(node), |own| own;
    // SAFETY: the call has returned, so nothing changes a node any more.
    Rc<RefCell<T>>, |node| Rc::new(RefCell::new(node)), |own| unsafe { &*own.as_ptr() };
}

macro_rules! wrappers {
    ($($wrapper:ident)*) => {$(
        impl<T: Take> Take for $wrapper<T> {
            fn take(call: &mut Call) -> Option<Self> {
                T::take(call).map($wrapper::new)
            }

            fn take_optional(call: &mut Call) -> Option<Option<Self>> {
                Some(T::take_optional(call)?.map($wrapper::new))
            }
        }
    )*};
}
wrappers!(Box Rc RefCell);

/// A linked list is a tree in level order whose nodes have one link. Each node is made after its children.
pub fn take_nodes<Value: Take, Node>(
    call: &mut Call,
    links: usize,
    make: impl Fn(Value, &mut dyn Iterator<Item = Option<Node>>) -> Node,
) -> Option<Option<Node>> {
    call.rest = call.rest.trim_start_matches(|next: char| next.is_alphabetic() || next == '_');
    let values = Vec::<Option<Value>>::take(call)?;
    let mut children = 1 + links * values.iter().flatten().count();
    let mut nodes: Vec<Option<Node>> = (0..children.max(values.len())).map(|_| None).collect();
    for (index, value) in values.into_iter().enumerate().rev() {
        if let Some(value) = value {
            children -= links;
            nodes[index] = Some(make(value, &mut nodes[children..].iter_mut().map(Option::take)));
        }
    }
    Some(nodes.swap_remove(0))
}

pub fn give_nodes<Node>(
    first: &Node,
    brackets: &str,
    parts: impl Fn(&Node) -> (&dyn Give, Vec<Option<&Node>>),
    out: &mut String,
) {
    let (mut nodes, mut values, mut seen) = (vec![Some(first)], Vec::new(), HashSet::new());
    while let Some(&node) = nodes.get(values.len()) {
        if node.map_or(false, |node| !seen.insert(node as *const Node)) {
            *out += if brackets.starts_with('l') { "?\"<a cycle>\"" } else { "?\"<a node that is reached twice>\"" };
            return;
        }
        let (value, links) = node.map_or((None, Vec::new()), |node| (Some(parts(node).0), parts(node).1));
        values.push(value);
        nodes.extend(links);
    }
    values.truncate(values.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
    give_items(values, brackets, out);
}

macro_rules! grade_nodes {
    ($brackets:expr, $node:ident, $value:ident, $($link:ident),*) => {
        impl grade_call::Take for $node {
            fn take(call: &mut grade_call::Call) -> Option<Self> {
                Self::take_optional(call)?
            }

            fn take_optional(call: &mut grade_call::Call) -> Option<Option<Self>> {
                grade_call::take_nodes(call, [$(stringify!($link)),*].len(), |$value, children| $node {
                    $value,
                    $($link: children.next().flatten().map(grade_call::Holder::hold)),*
                })
            }
        }

        impl grade_call::Give for $node {
            fn give(&self, out: &mut String) {
                grade_call::give_nodes(self, $brackets, |node| {
                    (&node.$value, vec![$(node.$link.as_ref().map(grade_call::Holder::node)),*])
                }, out)
            }
        }
    };
}

struct Pairs<K, V>(Vec<(K, V)>);

impl<K: Take, V: Take> Take for Pairs<K, V> {
    fn take(call: &mut Call) -> Option<Self> {
        call.skip(&['{'])?;
        let mut pairs = Vec::new();
        while call.more() {
            pairs.push((K::take(call)?, if call.more() { V::take(call)? } else { return None }));
        }
        Some(Self(pairs))
    }
}

macro_rules! taken_through {
    ($([$($generics:tt)*] $type:ty, $through:ty, $convert:expr;)*) => {$(
        impl<$($generics)*> Take for $type {
            fn take(call: &mut Call) -> Option<Self> {
                <$through>::take(call).and_then($convert)
            }
        }
    )*};
}
taken_through! {
    ['a] &'a str, String, |text| Some(&*Box::leak(text.into_boxed_str()));
    ['a, T: Take] &'a T, T, |value| Some(&*Box::leak(Box::new(value)));
    ['a, T: Take] &'a mut T, T, |value| Some(Box::leak(Box::new(value)));
    ['a, T: Take] &'a [T], Vec<T>, |items| Some(&*items.leak());
    ['a, T: Take] &'a mut [T], Vec<T>, |items| Some(items.leak());
    [T: Take + Ord] BTreeSet<T>, Vec<T>, |items| Some(items.into_iter().collect());
    [T: Take + Eq + Hash] HashSet<T>, Vec<T>, |items| Some(items.into_iter().collect());
    [K: Take + Ord, V: Take] BTreeMap<K, V>, Pairs<K, V>, |pairs| Some(pairs.0.into_iter().collect());
    [K: Take + Eq + Hash, V: Take] HashMap<K, V>, Pairs<K, V>, |pairs| Some(pairs.0.into_iter().collect());
    [T: Take] VecDeque<T>, Vec<T>, |items| Some(items.into());
    [T: Take, const N: usize] [T; N], Vec<T>, |items| std::convert::TryFrom::try_from(items).ok();
}

fn give_items<T: Give>(items: impl IntoIterator<Item = T>, brackets: &str, out: &mut String) {
    let (start, end) = brackets.split_at(brackets.len() - 1);
    *out += start;
    for (index, item) in items.into_iter().enumerate() {
        *out += if index > 0 { ", " } else { "" };
        item.give(out);
    }
    *out += end;
}

struct Entry<'a, K, V>((&'a K, &'a V));

impl<K: Give, V: Give> Give for Entry<'_, K, V> {
    fn give(&self, out: &mut String) {
        let (key, value) = self.0;
        key.give(out);
        *out += ": ";
        value.give(out);
    }
}

macro_rules! given {
    ($([$($generics:tt)*] $type:ty, |$value:pat, $out:ident| $give:expr;)*) => {$(
        impl<$($generics)*> Give for $type {
            fn give(&self, $out: &mut String) {
                let $value = self;
                $give
            }
        }
    )*};
}
given! {
    [] (), |_, out| *out += "null";
    [] str, |text, out| *out += &format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"));
    [] String, |text, out| text.as_str().give(out);
    [] char, |character, out| character.to_string().give(out);
    [T: Give + ?Sized] &T, |value, out| (**value).give(out);
    [T: Give + ?Sized] &mut T, |value, out| (**value).give(out);
    [T: Give + ?Sized] Box<T>, |value, out| (**value).give(out);
    [T: Give] Rc<T>, |value, out| (**value).give(out);
    [T: Give] RefCell<T>, |value, out| value.borrow().give(out);
    [T: Give] [T], |items, out| give_items(items, "[]", out);
    [T: Give] Vec<T>, |items, out| give_items(items, "[]", out);
    [T: Give] VecDeque<T>, |items, out| give_items(items, "[]", out);
    [T: Give] BTreeSet<T>, |items, out| give_items(items, if HAS_SETS.load(Ordering::Relaxed) { "set[]" } else { "[]" }, out);
    [T: Give] HashSet<T>, |items, out| give_items(items, "set[]", out);
    [K: Give, V: Give] BTreeMap<K, V>, |pairs, out| give_items(pairs.iter().map(Entry), "{}", out);
    [K: Give, V: Give] HashMap<K, V>, |pairs, out| give_items(pairs.iter().map(Entry), "{}", out);
    [T: Give] Option<T>, |value, out| value.as_ref().map_or(&() as &dyn Give, |value| value).give(out);
    [T: Give, const N: usize] [T; N], |items, out| give_items(items, "[]", out);
}

macro_rules! rows {
    ($(($($field:ident $index:tt),*))*) => {$(
        impl<$($field: Take),*> Take for ($($field,)*) {
            fn take(call: &mut Call) -> Option<Self> {
                call.skip(&['[', '('])?;
                let row = ($(if call.more() { $field::take(call)? } else { return None },)*);
                if call.more() { None } else { Some(row) }
            }
        }

        impl<$($field: Give),*> Give for ($($field,)*) {
            fn give(&self, out: &mut String) {
                give_items([$(&self.$index as &dyn Give),*], "()", out)
            }
        }
    )*};
}
rows! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

//! Maps, sets, absent values and nodes, and what a call does beside returning.

use crate::{
    assert_accepted,
    common::{assert_verdict, has},
    problem, submit,
};

#[test]
fn maps_sets_and_absent_values_go_through_each_starter() {
    if !has("python3") {
        return;
    }
    let yaml = "\
call: keep(ages, names, extra)
returns: { map: [string, { set: int }] }
cases: 8
input:
  - ages: { map: 0..4, keys: [al, bo, cy, di], values: 1..9 }
  - names: { set: 0..4, of: [al, bo, cy, di] }
  - extra: { optional: 1..9 }
";
    let python = "return {name: {age, extra or 0} for name, age in ages.items() if name in names}";
    let dir = problem(yaml, &[("reference.py", &format!("def keep(ages, names, extra): {python}"))]);
    let java = "Map<String, Set<Long>> kept = new TreeMap<>(Comparator.reverseOrder());\n\
        for (String name : names) if (ages.containsKey(name)) kept.put(name, new HashSet<>(List.of((long) ages.get(name), extra == null ? 0L : extra)));\n\
        return kept;";
    let cpp = "std::map<std::string, std::set<long long>> kept;\n\
        for (auto [name, age] : ages) if (names.count(name)) kept[name] = {age, extra.value_or(0)};\nreturn kept;";
    let rust = "let kept = ages.iter().filter(|pair| names.contains(pair.0));\n\
        kept.map(|(name, age)| (name.clone(), [*age as i64, extra.unwrap_or(0) as i64].into())).collect()";
    let script = "return new Map([...ages].filter(([name]) => names.has(name)).map(([name, age]) => [name, new Set([extra ?? 0, age])]));";
    for (tool, language, name, unwritten, body) in [
        ("c++", "cpp", "a.cpp", "return {};", cpp),
        ("javac", "java", "A.java", "throw new UnsupportedOperationException();", java),
        ("cc", "rust", "a.rs", "todo!()", rust),
        ("node", "javascript", "a.js", "throw new Error(\"not written yet\");", script),
        ("python3", "python", "a.py", "raise NotImplementedError", python),
    ] {
        if has(tool) {
            let starter = dir.grade(["show", "p", "--language", language]).stdout;
            assert_accepted(&dir, name, &starter.replace(unwritten, body));
        }
    }
    let listed = python.replace("{age, extra or 0}", "sorted({age, extra or 0})");
    let result = submit(&dir, "a.py", &format!("def keep(ages, names, extra): {listed}"));
    assert_verdict(&result, "WA", "a list in place of a set");
}

#[test]
fn nodes_are_the_course_s_own_and_a_cycle_is_a_wrong_answer() {
    if !has("python3") {
        return;
    }
    let yaml = "\
call: reverse(head)
returns: { linked_list: int }
node: { next: after }
provide: [cells.py]
cases: 8
input: [{ head: { linked_list: 0..6, of: 1..9 } }]
";
    let cells = "class Cell:\n    def __init__(self, value, after):\n        self.data, self.after = value, after\n";
    let reference = "from cells import Cell\ndef reverse(head, done=None):\n    return reverse(head.after, Cell(head.data, done)) if head else done\n";
    let dir = problem(yaml, &[("reference.py", reference), ("cells.py", cells)]);
    let c = "struct cell { long number; struct cell *after; };\nstruct cell *reverse(struct cell *head) {\n\
        if (!head || !head->after) return head;\n\
        struct cell *last = reverse(head->after); head->after->after = head; /**/head->after = 0;\nreturn last; }";
    let python = "def reverse(head):\n    if not head or not head.after: return head\n    last = reverse(head.after)\n    \
        head.after.after = head; head.after = None\n    return last\n";
    assert_accepted(&dir, "a.py", python);
    dir.write("a.py", python.replace("; head.after = None", ""));
    let cycle = dir.grade(["a.py", "--problem", "p", "--format", "json", "--input", "reverse([1, 2])"]).result();
    assert_verdict(&cycle, "WA", "returned <a cycle>");
    assert_eq!(cycle["failure"]["input"], "reverse(Cell(1, Cell(2, None)))");
    assert_accepted(&dir, "a.c", c);
    assert_verdict(&submit(&dir, "a.c", &c.replace("/**/", "//")), "WA", "returned <a cycle>");
}

#[test]
fn what_a_call_prints_raises_and_changes_is_compared() {
    if !has("python3") {
        return;
    }
    let yaml = "\
call: halve(a)
returns: none
raises: [ValueError]
prints: true
mutates: [a]
cases: 12
input: [{ a: { list: 0..3, of: 1..9 } }]
";
    let right =
        "print('loading')\ndef halve(a):\n    if not a: raise ValueError\n    print(len(a), 'items')\n    a[0] //= 2\n";
    let dir = problem(yaml, &[("reference.py", right)]);
    for (written, mistaken, summary) in [
        ("a[0] //= 2", "a = [a[0] // 2]", "left a as [1], expected [0]"),
        ("'items'", "'item'", "printed something else"),
        ("raise ValueError", "return", "raised nothing, expected ValueError"),
        ("//= 2", "//= 2; return a", "expected no result"),
    ] {
        assert_verdict(&submit(&dir, "a.py", &right.replace(written, mistaken)), "WA", summary);
    }
    let java = "class A { static void halve(int[] a) { a[0] /= 2; System.out.println(a.length + \" items\"); } }";
    let cpp = "#include <cstdio>\n#include <vector>\nvoid halve(std::vector<int> &a) { a.at(0) /= 2; printf(\"%zu items\\n\", a.size()); }";
    let script = "function halve(a) { if (!a.length) throw 'empty'; a[0] >>= 1; console.log(a.length, 'items'); }";
    for (tool, name, source) in [("javac", "A.java", java), ("c++", "a.cpp", cpp), ("node", "a.js", script)] {
        if has(tool) {
            assert_accepted(&dir, name, source);
        }
    }
}

#[test]
fn a_generator_is_its_list_and_a_changed_argument_gets_a_note() {
    if !has("python3") {
        return;
    }
    let yaml = "call: ordered(a)\nreturns: [int]\ntests: ['ordered([2, 1])']\n";
    let dir = problem(yaml, &[("reference.py", "def ordered(a): yield from sorted(a)\n")]);
    let changing = "def ordered(a):\n    a.sort()\n    return a\n";
    let result = submit(&dir, "a.py", changing);
    assert!(
        result["verdict"] == "AC" && result["notes"].to_string().contains("changes its argument `a`"),
        "{result:#}"
    );
    dir.write("problems/p/reference.py", changing);
    assert!(!submit(&dir, "a.py", changing).to_string().contains("changes its argument"));
}

#[test]
fn rust_has_nodes_in_boxes_or_shared_cells_and_prints() {
    let yaml = "\
call: mirror(root)
returns: { binary_tree: int }
prints: true
cases: 10
input: [{ root: { binary_tree: 0..6, of: 1..9 } }]
";
    let boxed = "\
struct Node { value: i32, left: Option<Box<Node>>, right: Option<Box<Node>> }
fn mirror(root: Option<Box<Node>>) -> Option<Box<Node>> {
    let Node { value, left, right } = *root?;
    print!(\"{value} \");
    Some(Box::new(Node { value, right: mirror(left), left: mirror(right) }))
}";
    let shared = "\
use std::{cell::RefCell, rc::Rc};
type Link = Option<Rc<RefCell<TreeNode>>>;
struct TreeNode { val: i64, left: Link, right: Link }
fn mirror(root: Link) -> Link {
    {
        let mut node = root.as_ref()?.borrow_mut();
        print!(\"{} \", node.val);
        (node.right, node.left) = (mirror(node.left.take()), mirror(node.right.take()));
    }
    root
}";
    let dir = problem(yaml, &[("reference.rs", boxed)]);
    assert_accepted(&dir, "a.rs", shared);
    let result = submit(&dir, "a.rs", &boxed.replace("right: mirror(left), left:", "left: mirror(left), right:"));
    assert_verdict(&result, "WA", "returned");
    let leaf = "Some(Box::new(Node { value: 1, left: None, right: None }))";
    assert!(result["failure"]["input"].as_str().unwrap().contains(leaf), "{result:#}");
}

#[test]
fn an_argument_may_be_picked_from_the_keys_of_another() {
    if !has("python3") {
        return;
    }
    let yaml = "\
call: 'across(towns = {name: (x, y)}, town)'
returns: int
cases: 10
input:
  - { n: 1..3 }
  - { repeat: n, distinct: name, lines: [{ name: { string: 1..2 }, x: 1..9, y: 1..9 }] }
  - { town: { pick: name } }
";
    let dir = problem(yaml, &[("reference.py", "def across(towns, town): return towns[town][0]")]);
    let first = "def across(towns, town): return next(iter(towns.values()))[0]";
    let failing = submit(&dir, "a.py", first)["failure"]["input"].as_str().unwrap().to_owned();
    assert_eq!(failing.matches(": (").count(), 2, "{failing}");
    assert_verdict(&dir.submit("a.py", first, &["--problem", "p", "--input", &failing]), "WA", "returned");
    let unknown = dir.grade(["a.py", "--problem", "p", "--input", r#"across({"a": (1, 1)}, "b")"#]);
    unknown.assert_refused(&["none of the values to pick from"]);
}

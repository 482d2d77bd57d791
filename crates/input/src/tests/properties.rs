//! What must hold for any declaration, tried on random ones.

use super::*;
use proptest::{
    prelude::*,
    sample::{select, subsequence},
    test_runner::{Config, RngSeed},
};
use std::collections::BTreeSet;

/// Lines that may follow `{ n, m }`, each with a condition on it. `V` stands for a range of values.
const LINES: [(&str, &str); 18] = [
    ("{ l: 1..n, r: l..n }", "r - l != 1"),
    ("{ k: 0..n * m step 3, j: V }", "k + j <= 7"),
    ("{ op: [add, remove], d: { decimal: -1..n, places: 1 } }", "op == add or d > 0.5"),
    ("{ a: { list: n, of: V } }", "sum(a) <= 5"),
    ("{ b: { list: m, of: V, distinct: true } }", "max(b) > 1"),
    ("{ c: { list: 0..n, of: V, sorted: descending } }", "len(c) != 2"),
    ("{ e: { list: n, of: V, sorted: true, distinct: true, one_per_line: true } }", "min(e) < 2"),
    ("{ p: { permutation: n } }", "n != m"),
    ("{ s: { string: 0..n, alphabet: 'a 가' } }", "len(s) <= m"),
    ("{ w: { list: m, of: { string: 1..3, alphabet: xy } } }", "sum(len(w)) <= n + 2"),
    ("{ g: { grid: [n, m], alphabet: '.#' } }", "n * m <= 40"),
    ("{ t: { tree: n, weight: V } }", "n + m <= 20"),
    ("{ u: { graph: n, edges: m, connected: true } }", "m <= 2 * n"),
    ("{ v: { graph: n, edges: m, directed: true, acyclic: true, from: 0 } }", "n % 2 == 0"),
    ("{ z: { graph: n, edges: m, loops: true, parallel: true, weight: V } }", "m >= n"),
    ("{ f: { graph: n, edges: m, acyclic: true } }", "n > 1"),
    ("{ repeat: m, index: i, lines: [{ x: i..n, y: V }] }", "x != y"),
    ("{ repeat: m, lines: [{ h: 1..n }, { repeat: h, lines: [{ o: { list: 2, of: V } }] }] }", "sum(h) <= n + m"),
];

/// The same for the constructs whose values depend on each other, or are not printed.
const DEPENDENT_LINES: [(&str, &str); 26] = [
    ("{ s: { pattern: 'a(x|[ay]{2})?( a){0,1}' } }", "len(s) != 2"),
    ("{ t: { pattern: '(ax|y)*', length: n } }", "t[1] != 'y'"),
    ("{ w: { list: m, of: { pattern: 'x|ya?' }, distinct: true } }", "sum(len(w)) <= n + 1"),
    ("{ b: 10^20 - 2..10^20 + n }", "b % 2 == 0"),
    ("{ c: -10^20 - 1..-10^20 + 1, d: c..c + m }", "d * d > c * c - 1"),
    ("{ e: { list: 0..m, of: 2^64..2^64 + 1 } }", "n > 1"),
    ("{ dish: [a, a x, y y] }", "dish != 'a x' or n > 1"),
    ("{ menu: { list: 0..2, of: [a x, y] } }", "menu[1] == y"),
    ("{ let: { k: 1..n + 1 } }, { f: k * k, g: 0..k }", "k != 2"),
    ("{ let: { h: 0..n } }, { u: { string: h, alphabet: a } }, { v: { list: h, of: V } }", "h != 1"),
    ("{ let: { p: { permutation: 2 } } }, { q: { list: 2, index: i, of: 'p[i]..2' } }", "p[1] <= n"),
    ("{ parent: { list: n, index: i, of: 1..i } }", "parent[i] != 2"),
    ("{ a: { list: n, of: prev + 1..prev + 2, first: 0..1 } }", "sum(a) != 3"),
    ("{ o: { list: m, of: prev + 1..n + 2 } }", "o[m] > 2"),
    ("{ j: { list: m, index: i, of: 0..i + 1, distinct: true } }, { jj: '0..j[1]' }", "j[i] != i"),
    ("{ repeat: m, index: r, lines: [{ time: prev..n }] }", "r == 1 or time[r] != time[r - 1]"),
    ("{ repeat: m, distinct: [x, y], lines: [{ x: 1..n, y: V }] }", "x != y"),
    ("{ repeat: m, distinct: name, lines: [{ name: { string: 1..2, alphabet: xy }, z: 0..1 }] }", "sum(z) <= 1"),
    ("{ repeat: m, lines: [{ one_of: [{ op: [a], l: V }, { op: [x, y], l: 2..n, ll: l..n }] }] }", "l != 2"),
    ("{ one_of: [{ aa: 0..2 }, [{ bb: 3..n + 2 }, { cc: V }], { dd: -1..1 }] }", "bb > 3"),
    ("{ repeat: 0..2, until: 0 0, lines: [{ ww: 0..1, hh: 0..1 }, { row: { list: ww, of: V } }] }", "sum(hh) < 2"),
    ("{ maze: { grid: [2, n], alphabet: '.#x' } }", "count(maze, 'x') == 1"),
    ("{ pp: 1..n * 3 }", "prime(pp)"),
    (
        "{ repeat: m, counter: size, lines: [{ one_of: [{ do: [a], size += 1 }, { do: [x], at: 1..size, size -= 1 }] }] }",
        "size < 2",
    ),
    (
        "{ ids: { list: 2, of: { pattern: '[ax]y?' }, distinct: true } }, { one: { pick: ids }, two: { pick: ids } }",
        "one != two",
    ),
    ("{ zz: { list: 0..m, of: 1..2, until: 0 } }", "len(zz) != 1"),
];

fn declarations(sizes: &'static [&str], values: &'static [&str], lines: usize) -> impl Strategy<Value = String> {
    let all = [&LINES[..], &DEPENDENT_LINES].concat();
    let parts = (select(sizes), select(sizes), select(values), subsequence(all, 1..=lines), any::<u8>());
    parts.prop_map(|(n, m, value, lines, required)| {
        let input: String = lines.iter().map(|(line, _)| format!(", {}", line.replace('V', value))).collect();
        let conditions = lines.iter().enumerate().filter(|(nth, _)| required >> nth & 1 == 1);
        let require: Vec<&str> = conditions.map(|(_, (_, condition))| *condition).collect();
        format!("input: [{{ n: {n}, m: {m} }}{input}]\nrequire: {require:?}\n")
    })
}

fn large() -> impl Strategy<Value = String> {
    declarations(
        &["0..6", "1..30", "2..24 step 2"],
        &["0..3", "-50..50", "1..1e9", "-2^63..2^63 - 1", "-9..90 step 3"],
        3,
    )
}

/// The inputs that `validate` accepts, found by changing and adding one value at a time to those in `known`.
fn legal_neighbours(declaration: &Declaration, known: &BTreeSet<String>) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for input in known.iter().step_by(known.len().div_ceil(12)) {
        for (at, old) in input.char_indices() {
            let (before, after) = (&input[..at], &input[at + old.len_utf8()..]);
            let changed = "01234-axy.#가 \n"
                .chars()
                .flat_map(|new| [format!("{new}"), format!("{new}{old}"), format!(" {new}{old}")]);
            let candidates = changed.chain([String::new()]).map(|middle| format!("{before}{middle}{after}"));
            found.extend(candidates.filter(|candidate| declaration.validate(candidate.as_bytes()).is_ok()));
        }
    }
    found
}

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn every_generated_and_every_shrunk_input_validates(yaml in large(), seed: u64) {
        let declaration = read(&format!("{yaml}cases: 30"));
        let plan = declaration.clone().and_then(|declaration| declaration.plan(seed));
        prop_assume!(plan.is_ok());
        let (declaration, inputs) = (declaration.unwrap(), texts(plan.unwrap()));
        prop_assert!((1..=30).contains(&inputs.len()));
        for input in &inputs {
            prop_assert_eq!(declaration.validate(input.as_bytes()), Ok(()), "{}", input);
        }

        // An arbitrary failure that some smaller inputs share. `shrunk` validates each one that is tried.
        let original = &inputs[inputs.len() * 2 / 3];
        let mut tries = 0;
        let fails = |input: &str| input == original || blake3::hash(input.as_bytes()).as_bytes()[0] < 90;
        let result = shrunk(&declaration, original, |input| {
            tries += 1;
            tries < 200 && fails(input)
        });
        prop_assert_eq!(declaration.validate(result.as_bytes()), Ok(()));
        prop_assert!(fails(&result));
    }

    #[test]
    fn counting_agrees_with_enumeration_and_with_the_validator(
        yaml in declarations(&["0..2", "1..3", "2"], &["0..1", "-1..1", "0..4 step 2"], 2),
    ) {
        let declaration = read(&format!("{yaml}cases: 400")).ok();
        let count = declaration.as_ref().and_then(Declaration::count).filter(|count| *count > 0);
        prop_assume!(count.is_some());
        let declaration = declaration.unwrap();
        let all: BTreeSet<String> = texts(declaration.plan(0).unwrap()).into_iter().collect();
        prop_assert_eq!(Some(all.len()), count);
        prop_assert!(all.iter().all(|input| declaration.validate(input.as_bytes()).is_ok()));
        prop_assert_eq!(legal_neighbours(&declaration, &all).difference(&all).next().cloned(), None);
    }
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn no_formula_panics(words in prop::collection::vec(select(&[
        "n", "a", "s", "x", "0", "2", "1e18", "0.5", "1e-18", "1e99", "..", "+", "-", "*", "/", "%", "^", "(", ")", ",",
        "<", "==", " and ", " not ", " step ", "sum(", "len(", "min(", "abs(", "gcd(", "가", "a[", "x[", "]", "prev", "'u'",
    ]), 1..9)) {
        let (formula, earlier) = (words.concat(), "{ n: -1..2 }, { a: { list: 2, of: 0..1 } }, { s: [u, v] }");
        let as_bound = format!("input: [{earlier}, {{ repeat: n, lines: [{{ x: 0..1 }}] }}, {{ y: {formula:?} }}]");
        for yaml in [as_bound, format!("input: [{earlier}]\nrequire: [{formula:?}]")] {
            match read(&format!("{yaml}\ncases: 4")).and_then(|declaration| Ok((declaration.plan(0)?, declaration))) {
                Ok((plan, declaration)) => prop_assert!(plan.into_inputs(1).all(|input| declaration.validate(&input).is_ok())),
                Err(mistake) => prop_assert!(mistake.place.is_some() && mistake.fix.is_some()),
            }
        }
    }
}

//! A full set of cases from conditions and filters that few inputs meet.

use super::*;
use std::collections::HashSet;

/// Checks that they are legal and different, and that the drawn ones come first, unchanged.
fn filled(yaml: &str) -> Vec<Vec<i64>> {
    let declaration = declared(yaml);
    let selection = declaration.plan(0).unwrap().select(&[], 2, || |_: &[u8]| Ok(true)).unwrap();
    assert_eq!(selection.drawn, declaration.plan(0).unwrap().into_inputs(3).collect::<Vec<_>>());
    let inputs = [selection.drawn, selection.added].concat();
    assert!(inputs.iter().all(|input| declaration.validate(input).is_ok()), "{yaml}");
    assert_eq!(inputs.iter().collect::<HashSet<_>>().len(), declaration.wanted(), "{yaml}");
    inputs.iter().map(|input| numbers(std::str::from_utf8(input).unwrap())).collect()
}

#[test]
fn right_triangles_come_in_all_sizes() {
    let triangles =
        filled("input: [{ a: 1..2000, b: 1..2000, c: 1..2000 }]\nrequire: [a * a + b * b == c * c]\ncases: 40");
    for sizes in [1..30, 30..300, 300..2001] {
        assert!(triangles.iter().filter(|sides| sizes.contains(&sides[2])).count() >= 3, "{sizes:?}");
    }
}

#[test]
fn duplicates_are_replaced() {
    filled("input: [{ a: { list: 8, of: 1..3 } }]\ncases: 2000");
}

#[test]
fn a_list_is_brought_to_its_sum() {
    let lists =
        filled("input: [{ n: 1..200, k: 1..1e6 }, { a: { list: n, of: 0..1e5 } }]\nrequire: [sum(a) == k]\ncases: 40");
    assert!(lists.iter().any(|list| list[0] > 100 && list[1] > 1000 && list[2] != list[3]));
}

#[test]
fn what_a_filter_drops_is_replaced_at_its_size() {
    let plan = declared("input: [{ n: 1..500 }, { a: { list: n, of: 1..99 } }]").plan(0).unwrap();
    let is_kept = |input: &[u8]| blake3::hash(input).as_bytes()[0] < 64;
    let selection = plan.select(&[], 2, || |input: &[u8]| Ok(is_kept(input))).unwrap();
    let inputs = [selection.drawn, selection.added].concat();
    assert!(inputs.len() >= 98 && inputs.iter().all(|input| is_kept(input)));
    assert!(inputs.iter().filter(|input| input.len() > 500).count() >= 12);

    let none = plan.select(&[], 2, || |_: &[u8]| Ok(false)).unwrap();
    assert!(none.drawn.is_empty() && none.added.is_empty() && none.asked <= 501);
}

#[test]
fn a_filter_that_drops_nearly_every_draw_gets_changed_and_stretched_samples() {
    let plan = declared("input: [{ n: 8..400 }, { a: { list: n, of: 1..1e6 } }]").plan(0).unwrap();
    let is_kept =
        |input: &[u8]| numbers(std::str::from_utf8(input).unwrap())[1..].iter().all(|item| item / 100 == 7345);
    let sample = b"8\n734501 734512 734550 734577 734533 734520 734590 734561\n";
    let selection = plan.select(&[sample], 2, || |input: &[u8]| Ok(is_kept(input))).unwrap();
    assert!(selection.added.len() >= 90 && selection.added.iter().all(|input| is_kept(input)));
    assert!(selection.added.iter().any(|input| input.starts_with(b"400\n")));
    assert!(selection.asked < 1000, "{}", selection.asked);
}

#[test]
fn a_shortfall_is_reported() {
    let declaration = declared("input: [{ n: 1..1e9 }]");
    assert!(declaration.shortfall(95).is_none());
    assert!(declaration.shortfall(23).unwrap().to_string().contains("only 23 of the 100 cases were found"));
}

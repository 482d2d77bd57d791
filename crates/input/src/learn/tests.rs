use super::*;
use crate::{Declaration, Generated, Generator, Vocabulary};
use grade_base::{progress::Progress, yaml::Document};
use std::{
    collections::HashSet,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

struct Function(fn(&str) -> String);

impl Reference for Function {
    fn answer(&mut self, input: &[u8]) -> anyhow::Result<Reply> {
        Ok(Reply::Answer(self.0(std::str::from_utf8(input)?).into_bytes()))
    }
}

fn declared(yaml: &str) -> Declaration {
    let document = Arc::new(Document::parse("p.yaml", yaml.as_bytes()).unwrap());
    Declaration::read(&document, &document.literal().unwrap()).unwrap().0
}

fn vocabulary(numbers: &[f64], texts: &[&str]) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    numbers.iter().for_each(|number| vocabulary.add_number(*number));
    texts.iter().for_each(|text| vocabulary.add_text(text));
    vocabulary
}

fn learned(yaml: &str, vocabulary: &Vocabulary, seed: u64, workers: usize, answer: fn(&str) -> String) -> Vec<String> {
    let declaration = declared(yaml);
    let generator = Generator::new(&declaration, vocabulary, seed);
    let budget = Budget { small_cases: 120, runs: 1000, large_cases: 4, large_bytes: 10_000 };
    let new_reference = || Box::new(Function(answer)) as Box<dyn Reference>;
    let cases = learn(&generator, budget, &[], &HashSet::new(), workers, &new_reference, &Progress::default());
    cases.unwrap().into_iter().map(|case| String::from_utf8(case.input).unwrap()).collect()
}

fn numbers(input: &str) -> Vec<i64> {
    input.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn every_way_of_making_an_input_gives_a_legal_one() {
    let vocabulary = vocabulary(&[7.0, 18.5, -40.0, 1e18], &["abba", "b a", "sum"]);
    for yaml in [
        "input: [{ a: -9e18..9e18, b: 1..99 step 7, c: { decimal: -50..50 }, d: [add, sum] }]\nrequire: [a != b]",
        "input: [n: 0..40, a: { list: n, of: -50..50, distinct: true, sorted: descending }, p: { permutation: n }]",
        "input: [s: { string: 0..60, alphabet: 'ab ' }, n: 1..9, t: { string: n }, w: { list: n, of: { string: 1..5 } }]",
        "input: [{ h: 1..9, w: 1..9 }, g: { grid: [h, w], alphabet: ab }, a: { list: h, of: 1..99 }]\nrequire: [sum(a) <= 99]",
        "input: [t: 1..9, { repeat: t, lines: [n: 1..9, { repeat: n, lines: [{ l: 1..n, r: l..n }] }] }]\nrequire: [sum(n) <= 20]",
        "input: [n: 1..60, t: { tree: n, weight: -5..5, from: 0 }]",
        "input: [{ n: 1..30, m: 0..60 }, g: { graph: n, edges: m, connected: true }]",
        "input: [{ n: 1..30, m: 0..60 }, g: { graph: n, edges: m, directed: true, acyclic: true, weight: 1..9 }]",
        "input: [{ n: 1..30, m: 0..60 }, g: { graph: n, edges: m, acyclic: true }]",
        "input: [{ n: 1..30, m: 0..60 }, g: { graph: n, edges: m, directed: true, loops: true, parallel: true }]",
    ] {
        let declaration = declared(yaml);
        let generator = Generator::new(&declaration, &vocabulary, 1);
        let mut made = 0;
        for stream in 0..60 {
            let small = generator.small(stream);
            let derived = small.iter().flat_map(|small| {
                [Generator::mutated, Generator::grown, Generator::redrawn, Generator::stretched]
                    .map(|derive| derive(&generator, small, stream))
            });
            let mut inputs: Vec<Option<Generated>> = derived.collect();
            inputs.extend([small, generator.large(stream as usize), generator.on_boundary(stream)]);
            for input in inputs.into_iter().flatten() {
                made += 1;
                assert_eq!(
                    declaration.validate(&input.bytes),
                    Ok(()),
                    "{yaml}: {:?}",
                    String::from_utf8(input.bytes.clone())
                );
            }
        }
        assert!(made > 300, "{yaml}: {made}");
    }
}

#[test]
fn the_cases_depend_on_the_seed_and_not_on_the_workers() {
    let yaml = "input: [n: 1..100, a: { list: n, of: 1..1000 }]";
    let cases =
        |seed, workers| learned(yaml, &vocabulary(&[50.0], &[]), seed, workers, |input| (input.len() % 7).to_string());
    assert_eq!(cases(1, 1), cases(1, 5));
    assert_ne!(cases(1, 1), cases(2, 1));
}

#[test]
fn a_threshold_on_a_product_or_a_total_is_met_exactly() {
    for seed in 1..=10 {
        let price = |input: &str| {
            let total = numbers(input).iter().product::<i64>();
            (if total >= 5040 { total * 9 / 10 } else { total }).to_string()
        };
        let cases =
            learned("input: [{ a: 1..1e5, b: 2..1e3 }]", &vocabulary(&[5040.0, 9.0, 10.0], &[]), seed, 1, price);
        assert!(cases.iter().any(|input| numbers(input).iter().product::<i64>() == 5040), "seed {seed}");

        let fits = |input: &str| u8::from(numbers(input)[1..].iter().sum::<i64>() <= 7331).to_string();
        let cases = learned("input: [n: 5..99, a: { list: n, of: 1..5000 }]", &vocabulary(&[], &[]), seed, 1, fits);
        assert!(cases.iter().any(|input| numbers(input)[1..].iter().sum::<i64>() == 7331), "seed {seed}");
    }
}

/// Tells its coverage, and gives a false answer when it does.
struct Instrumented<'a> {
    coverage: fn(&[i64]) -> Coverage,
    runs: &'a AtomicUsize,
}

impl Reference for Instrumented<'_> {
    fn answer(&mut self, _input: &[u8]) -> anyhow::Result<Reply> {
        Ok(Reply::Answer(b"true".to_vec()))
    }

    fn measure(&mut self, input: &[u8]) -> anyhow::Result<Reply> {
        self.runs.fetch_add(1, Relaxed);
        Ok(Reply::Measured(b"false".to_vec(), (self.coverage)(&numbers(std::str::from_utf8(input)?))))
    }
}

/// The cases, and how often the coverage was measured.
fn learned_by_coverage(yaml: &str, seed: u64, coverage: fn(&[i64]) -> Coverage) -> (Vec<Vec<i64>>, usize) {
    let generator = Generator::new(&declared(yaml), &Vocabulary::default(), seed);
    let budget = Budget { small_cases: 40, runs: 600, large_cases: 20, large_bytes: 10_000 };
    let runs = AtomicUsize::new(0);
    let new_reference = || Box::new(Instrumented { coverage, runs: &runs }) as Box<dyn Reference>;
    let cases = learn(&generator, budget, &[], &HashSet::new(), 2, &new_reference, &Progress::default()).unwrap();
    assert!(cases.iter().all(|case| case.answer == b"true"));
    (cases.iter().map(|case| numbers(std::str::from_utf8(&case.input).unwrap())).collect(), runs.load(Relaxed))
}

#[test]
fn coverage_finds_the_tie_of_a_comparison_that_no_answer_or_literal_shows() {
    let compares = |values: &[i64]| {
        let order = (3 * values[0] + values[1]).cmp(&70_001);
        Coverage { counts: [order.is_lt(), order.is_eq(), order.is_gt()].map(u64::from).into(), work: 0 }
    };
    for seed in 1..=5 {
        let (cases, _) = learned_by_coverage("input: [{ a: 1..1e5, b: 1..1e5 }]", seed, compares);
        assert!(cases.iter().any(|values| 3 * values[0] + values[1] == 70_001), "seed {seed}");
    }
}

#[test]
fn work_limits_the_runs_and_the_heavy_cases() {
    let yaml = "input: [{ a: 1..1e9, b: 1..1e9 }]";
    let (cases, runs) = learned_by_coverage(yaml, 1, |_| Coverage { counts: vec![1], work: 100_000_000 });
    assert!(runs < 80 && cases.len() > 20, "{runs} runs, {} cases", cases.len());

    let (cases, _) = learned_by_coverage(yaml, 1, |values| Coverage { counts: vec![1], work: values[0] as u64 });
    let heavy = cases.iter().filter(|values| values[0] > 100_000_000).count();
    assert!((1..=6).contains(&heavy) && cases.len() > 20, "{heavy} of {}", cases.len());
}

#[test]
fn a_rare_answer_gets_a_fair_share() {
    let is_right_angled = |input: &str| {
        let sides = numbers(input);
        u8::from(sides[0].pow(2) + sides[1].pow(2) == sides[2].pow(2)).to_string()
    };
    let cases = learned("input: [{ a: 1..1e4, b: 1..1e4, c: 1..1e4 }]", &Vocabulary::default(), 1, 1, is_right_angled);
    let rare = cases.iter().filter(|input| is_right_angled(input) == "1").count();
    assert!(rare * 5 >= cases.len(), "{rare} of {}", cases.len());
}

#[test]
fn an_input_that_stays_valid_to_its_end_turns_up_at_full_size() {
    // Each round may only use what an earlier one made, so a long random input goes wrong at once.
    let yaml = "input: [n: 1..500, { repeat: n, lines: [{ uses: 0..1000, makes: 1..1000 }] }]";
    let first_error = |input: &str| {
        let mut made = HashSet::from([0]);
        let is_wrong = |round: &[i64]| {
            let is_known = made.contains(&round[0]);
            made.insert(round[1]);
            !is_known
        };
        numbers(input)[1..].chunks(2).position(is_wrong).map_or(-1, |round| round as i64).to_string()
    };
    for seed in 1..=10 {
        let cases = learned(yaml, &Vocabulary::default(), seed, 1, first_error);
        let is_long_valid = |input: &&String| !(0..50).contains(&numbers(&first_error(input))[0]);
        let found = cases.iter().filter(|input| numbers(input)[0] == 500).filter(is_long_valid);
        assert!(found.count() > 0, "seed {seed}");
    }
}

#[test]
fn stretching_repeats_each_item_and_round_in_place() {
    let yaml =
        "input: [{ n: 1..6, k: 1..9 }, a: { list: n, of: 1..9 }, q: 1..4, { repeat: q, lines: [s: { string: 1..5 }] }]";
    let (declaration, vocabulary) = (declared(yaml), Vocabulary::default());
    let generator = Generator::new(&declaration, &vocabulary, 1);
    let small = generator.adopt(b"3 7\n4 9 2\n2\nab\nc\n").unwrap();
    assert_eq!(generator.stretched(&small, 0).unwrap().bytes, b"6 7\n4 4 9 9 2 2\n4\nab\nab\nc\nc\n");
}

#[test]
fn small_inputs_often_leave_most_amounts_at_zero_beside_larger_ones() {
    let declaration = declared("input: [{ a: 0..99, b: 0..99, c: 0..99, d: 0..99, e: 0..99, f: 0..99 }]");
    let generator = Generator::new(&declaration, &Vocabulary::default(), 1);
    let inputs = (0..1000).map(|stream| numbers(str::from_utf8(&generator.small(stream).unwrap().bytes).unwrap()));
    let sparse = inputs.filter(|values| {
        values.iter().filter(|value| **value == 0).count() >= 4 && values.iter().any(|value| (5..20).contains(value))
    });
    let count = sparse.count();
    assert!(count >= 25, "{count}");
}

//! Derives a `Declaration` from a testlib validator, so that its inputs are counted, drawn, learned and shrunk like any.
//!
//! The validator is compiled with `reversed.h` in place of testlib. It then tells what it reads, either from the
//! author's examples or while it runs backwards on values of its own choice. From those `trace`s, `lines` and `structure`
//! find the form of the input, `values` its bounds and `promises` its likely conditions, and `writer` puts them in the
//! input language. The result is a close guess: the real validator must still be asked about every input.

mod evidence;
mod formula;
mod landmarks;
mod lines;
mod promises;
mod repeats;
mod structure;
mod trace;
mod values;
mod writer;

use super::{Declaration, size};
use evidence::Evidence;
use grade_base::{units::MIB, yaml::Document};
use landmarks::Landmarks;
use lines::Kinds;
use serde_json::{Value, json};
use std::sync::Arc;
use values::Domains;
use writer::{Single, Writer, Written};

pub use trace::Trace;

/// What the validator is compiled with, as `testlib.h`.
pub const HEADER: &str = include_str!("reversed.h");

const DRAWS: usize = 240;
const MAX_LANDMARKS: usize = 24;
/// Sizes are halved until the largest input has no more bytes than this.
const MAX_BYTES: u64 = 32 * MIB;
/// Fewer cases are drawn where the largest has more than so many bytes, since a sixth of them are at full size.
const CASES_BY_BYTES: [(u64, usize); 3] = [(4 * MIB, 24), (MIB / 4, 42), (0, 60)];
/// Rounds that each have a size of their own are left unlimited while the product of the two is below this.
const SMALL_TOTAL: i64 = 2000;
const LARGE_TOTAL: i64 = 2_000_000;
/// A second-hand validator allows this many tests in one input where the statement gives no limit. Real inputs have few.
const MADE_UP_TESTS: i64 = 100_000;
const LIKELY_TESTS: i64 = 30;

/// A testlib validator's source.
pub struct Validator(Domains);

/// A declaration as the keys of a `problem.yaml`, and `narrowed` if it may leave out a legal input.
pub struct Derived(pub Value);

impl Validator {
    /// It `is_second_hand` if it was written from the statement by someone who had to guess what that leaves out.
    pub fn new(source: &str, is_second_hand: bool) -> Self {
        Self(Domains { landmarks: Landmarks::read(source), is_second_hand })
    }

    /// The stdin of the run that traces an input.
    pub fn reading(input: &[u8]) -> Vec<u8> {
        [b"read\n", input].concat()
    }

    /// The stdin of each run that goes backwards.
    pub fn draws(&self) -> impl Iterator<Item = Vec<u8>> {
        let largest = self.0.landmarks.all.iter().rev().take(MAX_LANDMARKS);
        let numbers: String = largest.map(|number| format!(" {number}")).collect();
        (0..DRAWS).map(move |seed| format!("draw {seed}{numbers}\n").into_bytes())
    }

    /// None if the input has a form that the input language lacks. `examples` are legal inputs.
    pub fn derive(&self, mut traces: Vec<Trace>, examples: &[&[u8]]) -> Option<Derived> {
        let kinds = Kinds::sort(&mut traces)?;
        let nodes = structure::find(&traces, &kinds)?;
        let evidence = Evidence { traces, kinds };
        let attempt = |guesses: bool| {
            let (scope, rounds, written) = Default::default();
            let mut writer = Writer { evidence: &evidence, domains: &self.0, guesses, scope, rounds, written };
            let input = writer.entries(&nodes)?;
            let derived = self.limited(input, writer.written, guesses)?;
            let declaration = derived.declaration()?;
            let understood = examples.iter().filter(|example| declaration.validate(example).is_ok()).count();
            (understood * 3 >= examples.len() && declaration.plan(0).is_ok()).then_some((derived, declaration))
        };
        // With nothing guessed, a small domain is sure to hold every legal input.
        match attempt(false) {
            Some((stated, declaration)) if declaration.count().is_some() => Some(stated),
            stated => attempt(true).or(stated).map(|(derived, _)| derived),
        }
    }

    /// Adds the limits that keep the largest input to what one real test would be.
    fn limited(&self, input: Vec<Value>, written: Written, guesses: bool) -> Option<Derived> {
        let Written { mut require, is_narrowed, sizes, mut singles, .. } = written;
        let guessed = require.len();
        singles.retain(|single| sizes.contains(&single.name));
        let mut most_rounds = i64::MAX;
        if let Some(tests) = singles.first_mut().filter(|first| self.0.is_second_hand && has_made_up_tests(first)) {
            most_rounds = LIKELY_TESTS.max(tests.example_total);
            tests.range.high.most = most_rounds;
            require.push(format!("{} <= {most_rounds}", tests.name));
        }
        require.extend(singles.iter().filter_map(|size| total_limit(size, most_rounds)));
        loop {
            let is_narrowed = is_narrowed || guesses || require.len() > guessed;
            let mut derived = Derived(json!({ "input": input, "require": require, "narrowed": is_narrowed }));
            let declaration = derived.declaration()?;
            if let Some(bytes) = size::largest(&declaration.layout).ok().filter(|bytes| *bytes <= MAX_BYTES) {
                if declaration.count().is_none() {
                    let (_, cases) = CASES_BY_BYTES.into_iter().find(|(least, _)| bytes >= *least)?;
                    derived.0["cases"] = cases.to_string().into();
                }
                return Some(derived);
            }
            let largest = singles.iter_mut().max_by_key(|size| size.range.high.most)?;
            let (name, most) = (&largest.name, &mut largest.range.high.most);
            require.retain(|condition| *condition != format!("{name} <= {most}"));
            *most = Some((*most / 2).min(MAX_BYTES as i64)).filter(|most| *most > 1)?;
            require.push(format!("{name} <= {most}"));
        }
    }
}

impl Derived {
    /// None if this release cannot read it.
    pub fn declaration(&self) -> Option<Declaration> {
        let mut yaml = self.0.clone();
        yaml.as_object_mut()?.retain(|_, value| *value != json!([]));
        let document = Arc::new(Document::parse("the validator's input", yaml.to_string().as_bytes()).ok()?);
        let (declaration, _) = Declaration::read(&document, &document.literal().ok()?).ok()?;
        // The validator may reject nearly every draw, and the author's own inputs are cases then.
        Some(Declaration { is_narrowed: self.0["narrowed"] == true, has_generator: true, ..declaration })
    }
}

fn has_made_up_tests(first: &Single) -> bool {
    let name = first.name.to_lowercase();
    let counts_tests =
        ["t", "tc"].contains(&name.as_str()) || ["test", "case", "data"].iter().any(|it| name.contains(it));
    counts_tests && first.range.high.most >= MADE_UP_TESTS
}

/// A size in each round adds up to what one round may have, or to what the most rounds need.
fn total_limit(size: &Single, most_rounds: i64) -> Option<String> {
    let (rounds, most) = (size.rounds.min(most_rounds), size.range.high.most);
    let is_own_test = size.range.high.names.is_empty() && !size.name.starts_with("len(");
    let least = size.range.low.as_constant().unwrap_or(1).max(1);
    let unlimited = if is_own_test { SMALL_TOTAL } else { LARGE_TOTAL };
    let limit =
        most.max(rounds.saturating_mul(least)).max(size.example_total).max(if is_own_test { 0 } else { unlimited / 2 });
    (rounds.saturating_mul(most) > limit.max(unlimited)).then(|| format!("sum({}) <= {limit}", size.name))
}

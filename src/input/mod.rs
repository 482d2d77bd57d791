//! Input ranges: count, enumerate, sample, validate and shrink.

use crate::{
    diagnostic::Diagnostic,
    yaml::{Document, Step},
};
use std::{ops::RangeInclusive, sync::Arc, time::Instant};

const MAX_EXHAUSTIVE: u128 = 2000;

/// Every legal input of a problem.
#[derive(Clone, Debug)]
pub struct Declaration {
    document: Arc<Document>,
    values: Vec<Ranged>,
}

#[derive(Clone, Debug)]
struct Ranged {
    name: String,
    range: RangeInclusive<i64>,
    ends_line: bool,
}

/// The cases of a declaration, not yet made.
pub struct Plan(Vec<Ranged>);

impl Declaration {
    pub fn read(document: &Arc<Document>) -> Result<Self, Diagnostic> {
        let mut values = Vec::new();
        for (index, line) in document.root()["input"].as_array().into_iter().flatten().enumerate() {
            let Some(line) = line.as_object() else { continue };
            for (position, (name, written)) in line.iter().enumerate() {
                let ends = written.as_str().and_then(|text| text.split_once(".."));
                let range = ends.and_then(|(low, high)| Some(low.parse().ok()?..=high.parse().ok()?));
                let range = range.filter(|range| !range.is_empty()).ok_or_else(|| {
                    let mistake = Diagnostic::new(format!("{name} has no values")).fix("write a range such as 1..100");
                    document.locate(&["input".into(), index.into(), name.as_str().into()], mistake)
                })?;
                values.push(Ranged { name: name.clone(), range, ends_line: position + 1 == line.len() });
            }
        }
        Ok(Self { document: Arc::clone(document), values })
    }

    /// The inputs of the group written at `path`.
    pub fn narrowed(&self, path: &[Step]) -> Result<Self, Diagnostic> {
        Err(self.document.locate(path, Diagnostic::new("groups cannot narrow ranges")))
    }

    /// Says why an input is not legal.
    pub fn validate(&self, input: &[u8]) -> Result<(), String> {
        let text = String::from_utf8_lossy(input);
        let mut rest = &text[..];
        for Ranged { name, range, ends_line } in &self.values {
            let split = rest.split_once(if *ends_line { '\n' } else { ' ' });
            let legal = split.filter(|(word, _)| word.parse().is_ok_and(|value: i64| range.contains(&value)));
            rest = legal.ok_or_else(|| format!("{name} must be from {} to {}", range.start(), range.end()))?.1;
        }
        if rest.is_empty() { Ok(()) } else { Err("the input goes on after its last line".into()) }
    }

    pub fn plan(&self, _seed: u64) -> Result<Plan, Diagnostic> {
        if count(&self.values) > MAX_EXHAUSTIVE {
            return Err(self.document.locate(&["input".into()], Diagnostic::new("there are too many inputs")));
        }
        Ok(Plan(self.values.clone()))
    }

    /// Changes whenever the cases of a seed would.
    pub fn fingerprint(&self) -> String {
        format!("{:?}", self.values)
    }

    /// Each value's name and what it can be, when the exhaustive cases are exactly their product.
    pub fn axes(&self) -> Option<Vec<(String, Vec<String>)>> {
        let axis = |value: &Ranged| (value.name.clone(), value.range.clone().map(|value| value.to_string()).collect());
        (count(&self.values) <= MAX_EXHAUSTIVE).then(|| self.values.iter().map(axis).collect())
    }

    /// The smallest legal input found by the deadline for which `still_fails` holds.
    pub fn shrink(&self, input: &[u8], _deadline: Instant, _still_fails: &mut dyn FnMut(&[u8]) -> bool) -> Vec<u8> {
        input.to_vec()
    }

    /// The input in plain words, as lines to print.
    pub fn describe(&self) -> Vec<String> {
        let line = |Ranged { name, range, .. }: &Ranged| format!("{name}: from {} to {}", range.start(), range.end());
        self.values.iter().map(line).collect()
    }
}

fn size(value: &Ranged) -> u128 {
    u128::from(value.range.end().abs_diff(*value.range.start())) + 1
}

fn count(values: &[Ranged]) -> u128 {
    values.iter().map(size).fold(1, u128::saturating_mul)
}

impl Plan {
    /// Whether the cases are every legal input.
    pub fn exhaustive(&self) -> bool {
        true
    }

    /// In case order, the smallest first. Each is made when it is asked for.
    pub fn into_inputs(self) -> impl Iterator<Item = Vec<u8>> + Send {
        (0..count(&self.0)).map(move |index| {
            let word = |(position, value): (usize, &Ranged)| {
                let offset = index / count(&self.0[position + 1..]) % size(value);
                format!("{}{}", value.range.start() + offset as i64, if value.ends_line { '\n' } else { ' ' })
            };
            self.0.iter().enumerate().map(word).collect::<String>().into_bytes()
        })
    }
}

mod cases;
mod constructs;
mod counting;
mod filling;
mod mistakes;
mod named;
mod properties;
mod shrinking;

use super::*;
use std::time::{Duration, Instant};

/// The first group's declaration if there is a group, and otherwise the problem's.
fn read(yaml: &str) -> Result<Declaration, Diagnostic> {
    let document = Arc::new(Document::parse("p.yaml", yaml.as_bytes())?);
    let (whole, groups) = Declaration::read(&document, &document.literal()?)?;
    Ok(groups.into_iter().next().unwrap_or(whole))
}

fn declared(yaml: &str) -> Declaration {
    read(yaml).unwrap_or_else(|mistake| panic!("{mistake}\n{yaml}"))
}

fn texts(plan: Plan) -> Vec<String> {
    plan.into_inputs(1).map(|input| String::from_utf8(input).unwrap()).collect()
}

fn cases(yaml: &str) -> Vec<String> {
    texts(declared(yaml).plan(0).unwrap())
}

fn numbers(input: &str) -> Vec<i64> {
    input.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn shrunk(declaration: &Declaration, input: &str, mut fails: impl FnMut(&str) -> bool) -> String {
    let mut still_fails = |candidate: &[u8]| {
        assert_eq!(declaration.validate(candidate), Ok(()), "{}", String::from_utf8_lossy(candidate));
        fails(std::str::from_utf8(candidate).unwrap())
    };
    let never = Instant::now() + Duration::from_secs(3600);
    String::from_utf8(declaration.shrink(input.as_bytes(), never, &mut still_fails)).unwrap()
}

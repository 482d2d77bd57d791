//! What a submission's code must use, and what it must not.

use grade_base::{
    diagnostic::Diagnostic,
    source::Source,
    yaml::{Document, Scalar, Step, Value},
};
use grade_lang::syntax::search::Feature;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

/// Words that have a meaning of their own in a rule, each with the edit distance within which another word is taken for
/// a typo of it. A typo would be read as a function's name, and never match.
const OWN_WORDS: [(&str, usize); 6] =
    [("recursion", 3), ("comprehension", 2), ("function", 1), ("lambda", 1), ("loop", 1), ("while", 1)];

/// A rule on a submission's source. It names at least one feature, and contradicts no other rule.
#[derive(Clone, Debug)]
pub struct SourceRule {
    /// One of the features must be used. Otherwise none may be.
    pub is_required: bool,
    pub features: Vec<Feature>,
    /// What breaking it costs. None makes the submission WA.
    pub points: Option<f64>,
}

/// Takes one of `forbid` and `require`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleEntry {
    /// A function, type, module, keyword or operator, or `loop` or `recursion`. Of a list, none may be used.
    forbid: Option<Value>,
    /// The same. Of a list, one must be used.
    require: Option<Value>,
    /// Taken off the score for breaking it. When absent, breaking it is WA.
    points: Option<Scalar<f64>>,
}

impl SourceRule {
    /// The rule in words, as in `must not use a loop`.
    pub fn demand(&self) -> String {
        format!("must {}use {}", if self.is_required { "" } else { "not " }, self.features.iter().join(" or "))
    }
}

/// Reads and checks the rules. A name that occurs in `reference` is never taken for a typo.
pub(super) fn read(
    entries: &[RuleEntry],
    document: &Document,
    max_score: f64,
    reference: Option<&Source>,
) -> Result<Vec<SourceRule>, Diagnostic> {
    let mut rules: Vec<SourceRule> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let key = if entry.require.is_some() { "require" } else { "forbid" };
        let locate = |key: &str, fault| document.locate(&[Step::from("rules"), index.into(), key.into()], fault);
        let rule = entry.checked(reference).map_err(|fault| locate(key, fault))?;
        if let Some(points) = rule.points.filter(|points| *points <= 0.0 || *points > max_score) {
            let fault = Diagnostic::new(format!("the rule costs {points} points, and the problem has {max_score}"));
            return Err(locate("points", fault.fix("write a number above 0 and at most that")));
        }
        rules.push(rule);
        let forbids = |feature: &Feature| rules.iter().any(|rule| !rule.is_required && rule.features.contains(feature));
        if let Some(unmet) = rules.iter().find(|rule| rule.is_required && rule.features.iter().all(forbids)) {
            let fault = Diagnostic::new(format!("a program {}, which is also forbidden", unmet.demand()));
            return Err(locate(key, fault.fix("keep one of the two rules")));
        }
    }
    Ok(rules)
}

impl RuleEntry {
    fn checked(&self, reference: Option<&Source>) -> Result<SourceRule, Diagnostic> {
        let ((Some(named), None) | (None, Some(named))) = (&self.forbid, &self.require) else {
            let fault = Diagnostic::new("a rule takes one of `forbid` and `require`");
            return Err(fault.fix("write it as `{ forbid: sorted }` or `{ require: recursion }`"));
        };
        let names = named.as_array().map_or(std::slice::from_ref(named), Vec::as_slice);
        let features: Vec<Feature> = names.iter().map(|name| feature(name, reference)).collect::<Result<_, _>>()?;
        if features.is_empty() {
            return Err(Diagnostic::new("the rule names nothing").fix("name something, or remove it"));
        }
        Ok(SourceRule { is_required: self.require.is_some(), features, points: self.points.map(|points| points.0) })
    }
}

fn feature(written: &Value, reference: Option<&Source>) -> Result<Feature, Diagnostic> {
    let text = written.as_str().map_or_else(|| written.to_string(), str::to_owned);
    let feature = text.parse().map_err(|()| {
        let fix = "write one name such as `sorted` or `Arrays.sort`, a keyword, an operator, `loop` or `recursion`";
        Diagnostic::new(format!("`{text}` is nothing that code can use")).fix(fix)
    })?;
    let Feature::Name(name) = &feature else { return Ok(feature) };
    let mut files = reference.iter().flat_map(|source| &source.files);
    let is_real = files.any(|file| {
        let mut words = file.bytes.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        words.any(|word| word == name.as_bytes())
    });
    let is_typo = |(word, most): &&(&str, usize)| (1..=*most).contains(&strsim::damerau_levenshtein(name, word));
    match OWN_WORDS.iter().find(is_typo).filter(|_| !is_real && !name.starts_with(char::is_uppercase)) {
        Some((meant, _)) => {
            Err(Diagnostic::new(format!("`{name}` would be taken for a name")).fix(format!("did you mean `{meant}`?")))
        }
        None => Ok(feature),
    }
}

//! The `solutions` rules of `grader.yaml`.

use globset::{GlobBuilder, GlobMatcher};
use grade_base::{units::deserialize_by, verdict::Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

/// For each key, the first rule that matches a solution and has the key decides.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SolutionRule {
    /// A glob from this file's folder. One that matches a folder covers all that is in it.
    #[serde(deserialize_with = "glob")]
    #[schemars(with = "String")]
    pub files: Pattern,
    /// The problem's id. Without it the path tells.
    #[schemars(extend("type" = ["string", "integer", "null"]))]
    pub problem: Option<String>,
    /// The verdict that the solution must get: AC, PE, WA, TLE, MLE, OLE, RE or CE.
    #[serde(default, deserialize_with = "earned_verdict")]
    #[schemars(with = "Option<String>")]
    pub expect: Option<Verdict>,
    /// Each folder that matches is one program.
    pub folder: Option<bool>,
    /// Neither grade nor list these.
    pub skip: Option<bool>,
}

fn earned_verdict<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Verdict>, D::Error> {
    deserialize_by(deserializer, |text| match text.trim().parse::<Verdict>()? {
        verdict if verdict.is_graded() => Ok(Some(verdict)),
        verdict => Err(format!("no solution earns {verdict}; write `skip: true` to leave one out")),
    })
}

#[derive(Debug)]
pub struct Pattern(GlobMatcher);

impl Pattern {
    pub fn matches(&self, path: &str) -> bool {
        self.0.is_match(path)
    }

    /// Whether it matches the path or a folder above it.
    pub fn covers(&self, path: &str) -> bool {
        Path::new(path).ancestors().any(|path| !path.as_os_str().is_empty() && self.0.is_match(path))
    }
}

fn glob<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Pattern, D::Error> {
    deserialize_by(deserializer, |text| {
        let glob: String = text.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').nfc().collect();
        match GlobBuilder::new(&glob).literal_separator(true).build() {
            Ok(glob) => Ok(Pattern(glob.compile_matcher())),
            Err(_) => Err(format!("`{text}` is not a glob; close each bracket, and write a plain `[` as `[[]`")),
        }
    })
}

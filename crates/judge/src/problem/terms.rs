//! The less common settings of a problem. Most problems leave all of them at their defaults.

use super::SourceRule;
use globset::{GlobBuilder, GlobSet};
use grade_base::source::{Source, SourceFile};
use grade_report::record::Verdict;
use std::{ops::RangeInclusive, time::Duration};

/// An ICPC output validator, run as `validator input answer feedback/ [arguments] < output`. Exit code 42 accepts, and
/// 43 is WA.
#[derive(Clone, Debug)]
pub struct Validator {
    /// The validator programs, all of which must accept.
    pub programs: Vec<Source>,
    /// Whether the validator is joined to the submission's stdin and stdout.
    pub interactive: bool,
    /// How often it may have the submission run on one case, by writing `nextpass.in`.
    pub passes: usize,
    /// Whether the validator starts in a folder with the submission's files.
    pub sees_submission: bool,
}

/// The time limit is a multiple of what the slowest of the timed submissions takes on this machine.
#[derive(Clone, Copy, Debug)]
pub struct DerivedTime {
    pub multiplier: f64,
    /// The limit is rounded up to a multiple of this.
    pub resolution: Duration,
}

impl DerivedTime {
    /// The limit while the submissions are being timed.
    pub const MEASURING_LIMIT: Duration = Duration::from_secs(60);

    pub fn limit(self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.multiplier / self.resolution.as_secs_f64()).ceil();
        self.resolution.mul_f64(steps.max(1.0))
    }
}

/// What a submission's source must be, and what is added to it.
#[derive(Clone, Debug, Default)]
pub struct SourceConstraints {
    /// The file endings of the languages allowed; empty allows all.
    pub endings: Vec<String>,
    pub max_bytes: Option<u64>,
    /// Globs for the files of a student's that are the work. Empty takes them all.
    pub submit: Vec<String>,
    /// What the code must and must not use.
    pub rules: Vec<SourceRule>,
    /// The author's files to compile with a submission. The first set that suits its language is used.
    pub included: Vec<Included>,
}

impl SourceConstraints {
    /// The compiled `submit` globs, or None without any. Case is ignored, as it is on most students' systems.
    pub fn submit_globs(&self) -> Result<Option<GlobSet>, globset::Error> {
        let mut globs = GlobSet::builder();
        for pattern in &self.submit {
            let folder = if pattern.ends_with('/') { "**" } else { "" };
            let pattern = format!("{}{folder}", pattern.trim_start_matches("./"));
            globs.add(GlobBuilder::new(&pattern).literal_separator(true).case_insensitive(true).build()?);
        }
        globs.build().map(|globs| Some(globs).filter(|globs| !globs.is_empty()))
    }

    /// The included files for a language with these file endings.
    pub fn included_for(&self, endings: &[String]) -> &[SourceFile] {
        let suits =
            |own: &&Included| own.endings.is_empty() || own.endings.iter().any(|ending| endings.contains(ending));
        self.included.iter().find(suits).map_or(&[], |included| &included.files)
    }
}

/// Files that are copied over a submission before it is compiled.
#[derive(Clone, Debug)]
pub struct Included {
    /// The file endings of the languages that it is for; empty for any.
    pub endings: Vec<String>,
    pub files: Vec<SourceFile>,
}

/// What a labelled submission must do on some of the cases.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// How the problem names these cases; empty for all of them.
    pub scope: String,
    pub cases: Vec<usize>,
    /// Every case has one of these verdicts; empty permits all.
    pub permitted: Vec<Verdict>,
    /// Some case has one of these; empty requires none.
    pub required: Vec<Verdict>,
    /// The validator says this on some case.
    pub message: Option<String>,
    /// Each of the named schemes scores within the range.
    pub score: Option<(Vec<String>, RangeInclusive<f64>)>,
}

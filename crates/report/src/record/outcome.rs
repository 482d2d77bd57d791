//! The result of one submission on one problem.

use super::{Explanation, Failure, HandIn, Hint, Verdict};
use grade_base::isolation::Isolation;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

/// A verdict and a score, with all that is known of how the submission came by them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    /// In a batch, the name or id found.
    pub student: Option<String>,
    pub submission: String,
    pub problem: String,
    /// A language's name or `binary`; null when it could not be told.
    pub language: Option<String>,
    pub verdict: Verdict,
    /// After any `adjustment`. Null for NG and MISSING, unless the teacher set one.
    pub score: Option<Points>,
    pub max_score: Points,
    pub cases: CaseCounts,
    #[serde(flatten)]
    pub usage: ResourceUsage,
    /// Null on AC. For NG it says why there is no verdict.
    pub failure: Option<Failure>,
    #[serde(flatten)]
    pub advice: Advice,
    #[serde(flatten)]
    pub breakdown: Breakdown,
    /// The verdict that `grader.yaml` declares for this solution, where that is not AC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<Verdict>,
    /// In a batch, what was handed in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hand_in: Option<HandIn>,
    /// In a batch, what the deadline and the teacher's sheet say about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<super::Adjustment>,
    /// With `--reveal`, what `failure` leaves out of a hidden case. It is for the teacher alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revealed: Option<Failure>,
}

impl Outcome {
    /// Whether the submission got the verdict that it should: AC, unless another is declared.
    pub fn passes(&self) -> bool {
        self.verdict == self.expected.unwrap_or(Verdict::Ac)
    }

    pub fn explanation(&self) -> Option<&Explanation> {
        self.failure.as_ref()?.explanation.as_ref()
    }

    /// The failure, with a hidden case in full where `--reveal` asked for it.
    pub fn failure_for_teacher(&self) -> Option<&Failure> {
        self.revealed.as_ref().or(self.failure.as_ref())
    }

    /// A batch grades a lone file under a neutral name, so that identical files share one run. This puts the student's
    /// own name for it back.
    pub fn with_own_file_name(mut self) -> Self {
        if let Some([source]) = self.hand_in.as_ref().map(|hand_in| &hand_in.sources[..]) {
            let explanations =
                self.failure.iter_mut().chain(&mut self.revealed).filter_map(|failure| failure.explanation.as_mut());
            explanations
                .filter_map(|explanation| explanation.file.as_mut())
                .for_each(|file| file.clone_from(&source.path));
            // A broken rule names its file twice. A compile error may lie in one of the problem's files.
            if let Some(Failure { file, explanation: Some(explanation), .. }) = &mut self.failure
                && file.is_some()
            {
                file.clone_from(&explanation.file);
            }
        }
        self
    }

    pub fn not_graded(submission: &str, problem: &super::ProblemFacts, reason: impl Into<String>) -> Self {
        let failure = Some(Failure { summary: reason.into(), ..Failure::default() });
        Self { failure, ..Self::new(submission, problem, Verdict::Ng) }
    }

    /// A result with no score and no case run.
    pub fn new(submission: &str, problem: &super::ProblemFacts, verdict: Verdict) -> Self {
        Self {
            student: None,
            submission: submission.to_owned(),
            problem: problem.id.clone(),
            language: None,
            verdict,
            score: None,
            max_score: problem.max_score,
            cases: CaseCounts { total: problem.cases, exhaustive: problem.exhaustive, ..CaseCounts::default() },
            usage: ResourceUsage::default(),
            failure: None,
            advice: Advice::default(),
            breakdown: Breakdown::default(),
            expected: None,
            hand_in: None,
            adjustment: None,
            revealed: None,
        }
    }
}

/// What the program used, and the sandbox that measured it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ResourceUsage {
    /// The largest of any case; null where not measured.
    pub cpu_ms: Option<f64>,
    /// The largest of any case; null where not measured.
    pub memory_kib: Option<u64>,
    /// Null when nothing ran.
    pub isolation: Option<Isolation>,
}

/// What the student is told besides the failure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Advice {
    /// Hints and repairs, as sentences.
    pub notes: Vec<String>,
    /// The hints among `notes`, for a program to read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Hint>,
}

/// The result by case, by group and by unit test.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "super::is_unset")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Breakdown {
    /// Which cases failed, in case order. It holds only the first failure unless all cases ran.
    pub failed: Vec<FailedCases>,
    /// The cases that were left out, in case order, when others ran.
    pub not_run: Vec<CaseRange>,
    pub groups: Vec<GroupScore>,
    /// Each of the problem's unit tests.
    pub tests: Vec<super::UnitTest>,
}

/// A score. A whole one is written without a fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize, JsonSchema, derive_more::Display)]
#[display("{}", self.rounded().0)]
pub struct Points(pub f64);

impl Points {
    /// The score to the hundredth, as it is shown.
    pub fn rounded(self) -> Self {
        // Adding zero turns -0, the sum of no scores, into 0.
        Self((self.0 * 100.0).round() / 100.0 + 0.0)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 { serializer.serialize_i64(whole) } else { serializer.serialize_f64(self.0) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CaseCounts {
    pub total: usize,
    pub run: usize,
    pub passed: usize,
    /// Whether the problem's cases are every legal input.
    pub exhaustive: bool,
    /// Cases left out because earlier ones kept passing a limit.
    #[serde(default)]
    pub skipped: usize,
}

/// Cases count from 1, and both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CaseRange {
    pub first: usize,
    pub last: usize,
}

/// Neighbouring cases with one verdict. Cases count from 1, and both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct FailedCases {
    pub first: usize,
    pub last: usize,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroupScore {
    pub name: String,
    /// Null when none of the group's cases ran.
    pub verdict: Option<Verdict>,
    pub score: Points,
    pub max_score: Points,
    pub hidden: bool,
}

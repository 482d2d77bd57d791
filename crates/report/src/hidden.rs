//! What a result may say about a case that students must not see.

use crate::record::{Advice, Failure, Report, Verdict};

/// The failure of a hidden case, which tells only the verdict. Even an exit code could carry some of the input.
pub fn redact(verdict: Verdict) -> Failure {
    let summary = format!("{} on a hidden case", verdict.meaning().to_lowercase());
    Failure { summary, hidden: true, ..Failure::default() }
}

/// Whether a package's case lies under a folder `secret`, by its name.
pub fn is_in_secret_folder(case_name: &str) -> bool {
    case_name.rsplit('/').skip(1).any(|folder| folder == "secret")
}

/// Hides the secret cases that a single run shows to whoever has the package. A batch has hidden them already.
pub fn hide_secret_cases(report: &mut Report) {
    for outcome in report.results.iter_mut().filter(|outcome| outcome.student.is_none()) {
        for group in &mut outcome.breakdown.groups {
            group.hidden |= group.name.split('/').next() == Some("secret");
        }
        let is_secret = |failure: &&mut Failure| failure.case_name.as_deref().is_some_and(is_in_secret_folder);
        if let Some(failure) = outcome.failure.as_mut().filter(is_secret) {
            *failure = Failure { case: failure.case, ..redact(outcome.verdict) };
            // Hints are drawn from the failing run, and may quote it.
            outcome.advice = Advice::default();
        }
    }
}

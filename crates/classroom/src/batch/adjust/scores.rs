//! From what a program earned to what counts: the weight, then the late penalty, then any override.

use super::{adjustment_of, attempts};
use crate::batch::{
    deadline::{Deadline, Lateness},
    time::Due,
};
use grade_base::{
    diagnostic::Diagnostic,
    text::{clip, counted},
};
use grade_report::record::{Adjustment, AttemptPolicy, Outcome, Points, Report, Unknown, Verdict};
use std::collections::{BTreeMap, BTreeSet};

/// Makes each problem that has a weight worth that many points.
pub(crate) fn weigh(report: &mut Report, weights: &BTreeMap<String, f64>) {
    for facts in &mut report.problems {
        facts.max_score = weights.get(&facts.id).map_or(facts.max_score, |weight| Points(*weight));
        let results = report.results.iter_mut().filter(|outcome| outcome.problem == facts.id);
        for outcome in results.filter(|outcome| outcome.max_score != facts.max_score) {
            rescale(outcome, facts.max_score);
        }
    }
}

fn rescale(outcome: &mut Outcome, new_maximum: Points) {
    attempts::other_results(outcome).for_each(|other| rescale(other, new_maximum));
    let old_maximum = std::mem::replace(&mut outcome.max_score, new_maximum);
    let has_points = old_maximum.0 > 0.0;
    let factor = if has_points { new_maximum.0 / old_maximum.0 } else { 0.0 };
    let is_accepted = outcome.verdict == Verdict::Ac;
    let raw_score = match &mut outcome.adjustment {
        Some(adjustment) => &mut adjustment.raw_score,
        None => &mut outcome.score,
    };
    if let Some(score) = raw_score {
        let is_full = if has_points { *score == old_maximum } else { is_accepted };
        *score = if is_full { new_maximum } else { Points(score.0 * factor).rounded() };
    }
    for group in &mut outcome.breakdown.groups {
        group.score = Points(group.score.0 * factor).rounded();
        group.max_score = Points(group.max_score.0 * factor).rounded();
    }
}

/// Works out every score anew from its raw one, by the report's deadline and overrides. Returns warnings.
pub(crate) fn compute_scores(report: &mut Report, policy: AttemptPolicy) -> Result<Vec<String>, Diagnostic> {
    let deadline = report.deadline.as_ref().map(Deadline::new).transpose()?.unwrap_or_default();
    let mut unknowns: BTreeMap<Unknown, BTreeSet<String>> = BTreeMap::new();
    for outcome in &mut report.results {
        // The attempts are compared under the student's own deadline. The override and the comment go to the one that
        // counts.
        let own = adjustment_of(outcome);
        let (override_score, comment, extension) =
            (own.override_score.take(), own.comment.take(), own.extension.clone());
        own.overridden_score = None;
        for other in attempts::other_results(outcome) {
            adjustment_of(other).extension.clone_from(&extension);
            score(other, &deadline);
        }
        score(outcome, &deadline);
        attempts::choose(outcome, &mut report.files, policy, |attempt| merit(attempt, &deadline));
        let earned = outcome.score;
        let own = adjustment_of(outcome);
        (own.override_score, own.comment) = (override_score, comment);
        own.overridden_score = override_score.and(earned);
        score(outcome, &deadline);
        if let Some(unknown) = outcome.adjustment.as_ref().and_then(|adjustment| adjustment.unknown) {
            unknowns.entry(unknown).or_default().extend(outcome.student.clone());
        }
    }
    Ok(unknowns.into_iter().map(|(unknown, students)| warning(unknown, students)).collect())
}

fn score(outcome: &mut Outcome, deadline: &Deadline) {
    let adjustment = adjusted(outcome, deadline);
    let after_penalty = adjustment.raw_score.map(|raw| Points(raw.0 - adjustment.penalty.unwrap_or_default().0));
    let earned = if adjustment.penalty.is_some() { after_penalty.map(Points::rounded) } else { adjustment.raw_score };
    outcome.score = adjustment.override_score.or(earned);
    let says_nothing = adjustment == Adjustment { raw_score: adjustment.raw_score, ..Adjustment::default() };
    outcome.adjustment = (!says_nothing).then_some(adjustment);
}

/// How attempts rank: by score, then having one, then being on time. An NG ranks by the most that it could earn, so
/// that a lower score never takes its place.
fn merit(attempt: &Outcome, deadline: &Deadline) -> (Option<Points>, bool, bool) {
    let at_best = || {
        let mut perfect = attempt.clone();
        adjustment_of(&mut perfect).raw_score = Some(attempt.max_score);
        score(&mut perfect, deadline);
        perfect.score
    };
    (attempt.score.or_else(at_best), attempt.score.is_some(), !grade_report::gradebook::is_late(attempt))
}

fn adjusted(outcome: &mut Outcome, deadline: &Deadline) -> Adjustment {
    let mut adjustment =
        Adjustment { penalty: None, late_seconds: None, unknown: None, ..adjustment_of(outcome).clone() };
    let extension = adjustment.extension.as_deref().and_then(|due| Due::parse(due).ok());
    let has_deadline = deadline.is_set() || extension.is_some();
    let Some(hand_in) = outcome.hand_in.as_ref().filter(|_| has_deadline) else { return adjustment };

    let lateness = deadline.lateness(hand_in, extension.as_ref());
    if let Lateness::By { seconds, .. } = lateness {
        let is_remarkable = seconds > 0 || hand_in.late || extension.is_some();
        adjustment.late_seconds = is_remarkable.then_some(seconds);
    }
    // No penalty applies to an override.
    if adjustment.override_score.is_none() {
        match deadline.penalty(lateness) {
            Ok(share) => {
                let points = adjustment.raw_score.map(|raw| Points(raw.rounded().0 * share).rounded());
                adjustment.penalty = points.filter(|points| points.0 > 0.0);
            }
            Err(unknown) => adjustment.unknown = Some(unknown),
        }
    }
    adjustment
}

fn warning(unknown: Unknown, students: BTreeSet<String>) -> String {
    let why = match unknown {
        Unknown::Time => {
            "the time of handing in is unknown; give a sheet that has it, such as Moodle's worksheet, or set the score with --adjust"
        }
        Unknown::Zone => "only one of the time of handing in and the deadline states its time zone; give --timezone",
        Unknown::Deadline => "the deadline is unknown; give --due",
    };
    let count = counted(students.len(), "student");
    let names = clip(&Vec::from_iter(students).join(", "), 200);
    format!("nothing is deducted for lateness from {count} ({names}): {why}")
}

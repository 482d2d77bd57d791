//! Penalties and overrides in words. Everything returned is one line with no control characters.

use crate::record::{Adjustment, Outcome, Report, Unknown};
use grade_base::text::{counted, escape};

/// What stands beside a score that is not the program's own: `100 less 20 for lateness`.
pub fn beside_score(outcome: &Outcome) -> Option<String> {
    let adjustment = outcome.adjustment.as_ref()?;
    match (adjustment.override_score, adjustment.raw_score, adjustment.penalty) {
        (Some(_), ..) => {
            let replaced = adjustment.overridden_score.map(|score| format!(" in place of {score}"));
            Some(format!("set by the teacher{}", replaced.unwrap_or_default()))
        }
        (None, Some(raw), Some(penalty)) => Some(format!("{raw} less {penalty} for lateness")),
        _ => None,
    }
}

/// The deadline and the penalty as the teacher wrote them: `Due 2026-03-01. Penalty: 10%/day, at most 50%.`
pub fn deadline_terms(report: &Report) -> Option<String> {
    let settings = report.deadline.as_ref()?;
    let part =
        |lead: &str, value: &Option<String>| value.as_ref().map(|value| format!("{lead}{value}")).unwrap_or_default();
    let due = settings.due.as_deref().unwrap_or("at the LMS's deadline");
    let penalty = match &settings.late {
        Some(rate) => format!("Penalty: {rate}{}.", part(", at most ", &settings.late_cap)),
        None => "No penalty is set.".to_owned(),
    };
    let (zone, grace) = (part(", time zone ", &settings.timezone), part(", with a grace period of ", &settings.grace));
    Some(escape(&format!("Due {due}{zone}{grace}. {penalty}")))
}

/// Whether the work met the student's deadline, where that is worth a remark: `1 day 3 hours late`.
pub fn lateness(outcome: &Outcome) -> Option<String> {
    let no_adjustment = Adjustment::default();
    let adjustment = outcome.adjustment.as_ref().unwrap_or(&no_adjustment);
    let is_marked = outcome.hand_in.as_ref().is_some_and(|hand_in| hand_in.late);
    let standing = match (adjustment.late_seconds, adjustment.unknown) {
        (Some(0), _) => Some("on time".to_owned()),
        (Some(seconds), _) => Some(format!("{} late", duration(seconds))),
        (None, Some(unknown)) => {
            let mark = if is_marked { "marked as late" } else { "possibly late" };
            Some(format!("{mark}, but {}, so nothing is deducted", what_is_unknown(unknown)))
        }
        (None, None) => is_marked.then(|| "marked as late".to_owned()),
    };
    let extension = adjustment.extension.as_deref().map(|due| format!("extended to {}", escape(due)));
    match (standing, extension) {
        (Some(standing), Some(extension)) => Some(format!("{standing} ({extension})")),
        (standing, extension) => standing.or(extension),
    }
}

fn what_is_unknown(unknown: Unknown) -> &'static str {
    match unknown {
        Unknown::Time => "the time of handing in is unknown",
        Unknown::Zone => "the time zone is unknown",
        Unknown::Deadline => "the deadline is unknown",
    }
}

/// A length of time in its two largest units: `1 day 3 hours`.
fn duration(seconds: u64) -> String {
    let units = [
        (seconds / 86_400, "day"),
        (seconds / 3600 % 24, "hour"),
        (seconds / 60 % 60, "minute"),
        (seconds % 60, "second"),
    ];
    let largest = units.into_iter().filter(|(count, _)| *count > 0).take(2);
    let parts: Vec<String> = largest.map(|(count, unit)| counted(count as usize, unit)).collect();
    parts.join(" ")
}

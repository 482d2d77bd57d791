//! Which of a student's attempts at a problem counts.

use grade_report::record::{Attempt, AttemptPolicy, Fate, FileAccount, Outcome};

/// The results of the other attempts that were graded.
pub(crate) fn other_results(outcome: &mut Outcome) -> impl Iterator<Item = &mut Outcome> {
    let attempts = outcome.hand_in.iter_mut().flat_map(|hand_in| hand_in.earlier.iter_mut().chain(&mut hand_in.later));
    attempts.filter_map(|attempt| attempt.result.as_deref_mut())
}

/// Replaces `outcome` with the result of the attempt that `policy` chooses, and updates which of `files` count as
/// graded. The attempt with the greatest `merit` is the best, and the latest wins a tie.
pub(super) fn choose<Merit: PartialOrd>(
    outcome: &mut Outcome,
    files: &mut [FileAccount],
    policy: AttemptPolicy,
    merit: impl Fn(&Outcome) -> Merit,
) {
    if other_results(outcome).next().is_none() {
        return;
    }
    let (student, problem) = (outcome.student.clone(), Some(outcome.problem.clone()));
    let mut own_files: Vec<&mut FileAccount> = files.iter_mut().filter(|file| file.student == student).collect();
    let graded = own_files.iter().filter(|file| file.fate == Fate::Graded && file.problem == problem);
    let mut current = outcome.clone();
    let Some(hand_in) = &mut current.hand_in else { return };
    let (mut attempts, later) = (std::mem::take(&mut hand_in.earlier), std::mem::take(&mut hand_in.later));
    let was_counted = attempts.len();
    attempts.push(Attempt {
        submission: current.submission.clone(),
        late: hand_in.late,
        submitted_at: hand_in.submitted_at.clone(),
        files: graded.map(|file| file.path.clone()).collect(),
        result: Some(Box::new(current)),
    });
    attempts.extend(later);

    let merits =
        attempts.iter().enumerate().filter_map(|(place, attempt)| Some((place, merit(attempt.result.as_ref()?))));
    let best = merits.reduce(|best, next| if policy == AttemptPolicy::Best && best.1 > next.1 { best } else { next });
    let counted = best.map_or(was_counted, |(place, _)| place);
    if counted != was_counted {
        let reason = if counted < was_counted { "an earlier attempt counts" } else { "a later attempt counts" };
        for file in &mut own_files {
            if attempts[counted].files.contains(&file.path) {
                (file.fate, file.reason) = (Fate::Graded, None);
                file.problem.clone_from(&problem);
            } else if attempts[was_counted].files.contains(&file.path) && file.problem == problem {
                (file.fate, file.problem, file.reason) = (Fate::Skipped, None, Some(reason.to_owned()));
            }
        }
    }
    let later = attempts.split_off(counted + 1);
    let Some(chosen) = attempts.pop().and_then(|attempt| attempt.result) else { return };
    *outcome = Outcome { student, ..*chosen };
    if let Some(hand_in) = &mut outcome.hand_in {
        (hand_in.earlier, hand_in.later) = (attempts, later);
        if policy == AttemptPolicy::Last {
            hand_in.earlier.iter_mut().for_each(|attempt| (attempt.result, attempt.files) = (None, Vec::new()));
        }
    }
}

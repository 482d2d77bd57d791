//! Looks for a simple rule that all failing inputs follow, and tries to refute it on further inputs.

use super::{
    condition::{self, Condition},
    explanation,
    subject::Subject,
};
use crate::judge::{Attempt, Probe};
use bytes::Bytes;
use grade_input::{Declaration, Quantity};
use grade_report::record::{Explanation, Mistake, Verdict};
use itertools::Itertools;
use std::{collections::HashSet, ops::Range, time::Duration};

/// CPU time for runs while a rule still lacks support, and for runs beyond that.
const BUDGET: Duration = Duration::from_secs(3);
const SPARE_BUDGET: Duration = Duration::from_millis(60);
const MAX_INPUT_BYTES: usize = 4096;
const MAX_VARIED_NUMBERS: usize = 5;
const MAX_POOL: usize = 400;
/// A rule needs this many failing inputs that follow it, and passing ones that do not, unless there are no more.
const FAILING_WANTED: usize = 5;
const PASSING_WANTED: usize = 15;
const FEWEST_PASSING: usize = 5;
/// A program that fails this many inputs and passes none follows no rule worth the search.
const MAX_WITHOUT_A_PASS: usize = 10;

/// A condition that every failing input so far has met.
struct Candidate {
    condition: Condition,
    passing_with: usize,
    passing_without: usize,
}

/// An input that has not been run.
struct Untried {
    /// The input's index in the suite, where it has an answer already.
    case: Option<usize>,
    input: Bytes,
    quantities: Vec<Quantity>,
    /// The input is the failing one with a small change, which refutes a rule that holds only by chance.
    is_neighbour: bool,
}

struct Search {
    /// The remaining rules, the most informative first.
    candidates: Vec<Candidate>,
    failing: usize,
    tried: usize,
}

impl Search {
    fn record(&mut self, input: &[Quantity], passed: bool) {
        self.tried += 1;
        self.failing += usize::from(!passed);
        self.candidates.retain_mut(|candidate| {
            let holds = candidate.condition.holds(input);
            candidate.passing_with += usize::from(passed && holds);
            candidate.passing_without += usize::from(passed && !holds);
            passed || holds
        });
    }

    /// The rule that the fewest passing inputs meet.
    fn best(&self) -> Option<&Candidate> {
        self.candidates.iter().min_by_key(|candidate| candidate.passing_with)
    }

    /// Most inputs that meet a rule must fail, or it would not help to find the mistake.
    fn is_telling(&self, candidate: &Candidate) -> bool {
        candidate.passing_with * 2 <= self.failing
    }
}

pub(super) fn explain(subject: &Subject, shown: &Attempt, probe: &mut Probe) -> Option<Explanation> {
    let (declaration, shown_input) = subject.declared(shown)?;
    let conditions = condition::true_of(&declaration.quantities(shown_input)?);
    let candidates =
        conditions.into_iter().map(|condition| Candidate { condition, passing_with: 0, passing_without: 0 });
    let mut search = Search { candidates: candidates.collect(), failing: 1, tried: 1 };
    let mut seen = HashSet::from([shown_input.clone()]);
    let mut pool = take_in_known(subject, shown, declaration, &mut search, &mut seen)?;
    let group = &subject.suite.groups[shown.case.group];
    if !group.exhaustive {
        for input in neighbours(shown_input).into_iter().filter(|input| seen.insert(input.clone())) {
            let legal = declaration.quantities(&input);
            pool.extend(legal.map(|quantities| Untried { case: None, input, quantities, is_neighbour: true }));
        }
        pool.extend(further_inputs(subject, declaration, &mut seen));
    }

    let known = search.tried;
    let mut spent = Duration::ZERO;
    loop {
        if search.failing == search.tried && search.tried >= known + MAX_WITHOUT_A_PASS {
            return None;
        }
        let best = search.best().filter(|best| best.passing_with <= search.failing + FAILING_WANTED)?;
        let is_left = |meets: bool| pool.iter().position(|untried| best.condition.holds(&untried.quantities) == meets);
        let (meeting, other) = (is_left(true), is_left(false));
        let lacks_failing = search.failing < FAILING_WANTED && meeting.is_some();
        let lacks_passing = best.passing_without < PASSING_WANTED && other.is_some();
        let challenger =
            pool.iter().position(|untried| untried.is_neighbour && !best.condition.holds(&untried.quantities));
        let next = match (lacks_failing, lacks_passing) {
            (false, false) if challenger.is_some() && spent <= BUDGET => challenger?,
            (false, false) if spent > SPARE_BUDGET || pool.is_empty() => break,
            (false, false) => 0,
            _ if spent > BUDGET => return None,
            (true, true) if search.failing * 3 <= best.passing_without => meeting?,
            (_, true) => other?,
            (true, false) => meeting?,
        };
        let untried = pool.remove(next);
        let cancelled = || subject.is_cancelled();
        let attempt = match untried.case {
            Some(case) => probe.on_case(case, &cancelled),
            None => probe.on_input(&untried.input, shown.case.group, &cancelled),
        };
        let result = match attempt {
            Ok(attempt) => attempt.result,
            // The problem's filter may have dropped the input.
            Err(_) if untried.case.is_none() && !cancelled() => continue,
            Err(_) => return None,
        };
        // The reference and the sandbox take time too.
        spent += result.observed.execution.cpu + Duration::from_micros(500);
        search.record(&untried.quantities, result.verdict() == Verdict::Ac);
    }
    let rule = search.best().filter(|best| search.is_telling(best) && best.passing_without >= FEWEST_PASSING)?;
    let message = format!(
        "On the {} inputs tried, it fails only {}. Follow the program through such an input by hand.",
        search.tried, rule.condition.phrase
    );
    Some(explanation(Mistake::InputRule, message, None))
}

/// Records the cases that have run and may be shown, and returns the others of the group. None when no rule is left.
fn take_in_known(
    subject: &Subject,
    shown: &Attempt,
    declaration: &Declaration,
    search: &mut Search,
    seen: &mut HashSet<Bytes>,
) -> Option<Vec<Untried>> {
    let mut pool = Vec::new();
    for (case, stored) in subject.suite.cases.iter().enumerate().filter(|(case, _)| !subject.suite.is_hidden(*case)) {
        let verdict = subject.verdicts[case];
        let has_failed = verdict.is_some_and(|verdict| verdict != Verdict::Ac);
        let input = stored.declared.as_ref().and_then(|declared| declared.read().ok());
        let input = input.filter(|input| has_failed || input.len() <= MAX_INPUT_BYTES);
        let quantities = input.as_ref().and_then(|input| declaration.quantities(input));
        // "Only" cannot be said past a failure that the conditions cannot be tested on.
        let (Some(input), Some(quantities)) = (input, quantities) else {
            if has_failed {
                return None;
            }
            continue;
        };
        if !seen.insert(input.clone()) {
            continue;
        }
        match verdict {
            Some(_) => search.record(&quantities, !has_failed),
            None if stored.group == shown.case.group => {
                pool.push(Untried { case: Some(case), input, quantities, is_neighbour: false })
            }
            None => {}
        }
        search.best()?;
    }
    Some(spread(pool))
}

/// The input with all of its integers moved alike, then all but the first, which may be a count, then each alone.
/// Not all of these are legal.
fn neighbours(input: &[u8]) -> Vec<Bytes> {
    let text = String::from_utf8_lossy(&input[..input.len().min(MAX_INPUT_BYTES)]);
    let moved = |places: Range<usize>, step: i64| {
        let mut changed = String::new();
        for (place, piece) in text.split_inclusive(char::is_whitespace).enumerate() {
            let word = piece.trim_end();
            match word.parse::<i64>().ok().filter(|_| places.contains(&place)) {
                Some(number) => changed += &format!("{}{}", number.saturating_add(step), &piece[word.len()..]),
                None => changed += piece,
            }
        }
        Bytes::from(changed)
    };
    let together = [1, 2, -1].into_iter().flat_map(|step| [moved(0..usize::MAX, step), moved(1..usize::MAX, step)]);
    together.chain((0..MAX_VARIED_NUMBERS).map(|place| moved(place..place + 1, 1))).collect()
}

/// More inputs, drawn with another seed.
fn further_inputs(subject: &Subject, declaration: &Declaration, seen: &mut HashSet<Bytes>) -> Vec<Untried> {
    let Ok(plan) = declaration.plan(!subject.host.config.seed) else { return Vec::new() };
    let small = plan.into_inputs(1).take(MAX_POOL).take_while(|input| input.len() <= MAX_INPUT_BYTES);
    let new = small.map(Bytes::from).filter(|input| seen.insert(input.clone()));
    let untried = |input: Bytes| {
        Some(Untried { case: None, quantities: declaration.quantities(&input)?, input, is_neighbour: false })
    };
    spread(new.filter_map(untried).collect())
}

/// Cases come in order of size, and the first few tried should not all be alike.
fn spread(pool: Vec<Untried>) -> Vec<Untried> {
    // Multiples of the golden ratio fall evenly, and in no period that a rule could share.
    let ranks = (0u32..).map(|nth| nth.wrapping_mul(0x9e37_79b9));
    ranks.zip(pool).sorted_by_key(|(rank, _)| *rank).map(|(_, untried)| untried).collect()
}

//! A problem's version: a digest of all that can change a result, without the paths that differ between machines.
//!
//! Each part is a JSON array of plain values in the order written here, so no name in the code is part of it.

use crate::{
    case,
    problem::{CheckerScoring, Judging, Part, Problem, Rule, Scheme, Total, VerdictMode},
};
use grade_base::{compare::Mode, source::Source, store::Key};
use grade_lang::syntax::search::Feature;
use grade_sandbox::Limits;
use serde_json::{Value, json};

/// `mode` is None where programs judge. `groups` has each one's name, points, secrecy and digest of cases.
pub(super) fn of(problem: &Problem, limits: Limits, mode: Option<Mode>, scheme: &Scheme, groups: &[Value]) -> String {
    let constraints = &problem.constraints;
    let included = constraints.included.iter().map(|own| json!([own.endings, case::digest_of(&own.files)]));
    let timed = problem.submissions.iter().filter(|labelled| !labelled.timed.is_empty());
    let timed: Vec<Value> = timed.map(|labelled| json!([digest(&labelled.source), labelled.timed])).collect();
    let tests = problem.groups.iter().flat_map(|group| &group.tests);

    let mut key = Key::new("problem");
    key.add_json((limits.cpu.as_nanos(), limits.memory, limits.output, problem.limits.no_allowances));
    key.add_json(
        problem.limits.derived_time.map(|rule| json!([rule.multiplier, rule.resolution.as_secs_f64(), timed])),
    );
    key.add_json((mode.map(|mode| mode.to_string()), problem.judging.as_ref().map(judging)));
    key.add_json(problem.interface.fingerprint());
    key.add_json((&constraints.endings, constraints.max_bytes, included.collect::<Vec<_>>()));
    key.add_json(tests.map(|test| test.fingerprint()).collect::<Vec<_>>());
    key.add_json(scheme.all().into_iter().map(scoring).collect::<Vec<_>>());
    key.add_json(groups);
    for rule in &problem.constraints.rules {
        key.add_json((rule.is_required, rule.features.iter().map(Feature::key).collect::<Vec<_>>(), rule.points));
    }
    key.hex()
}

fn digest(source: &Source) -> String {
    source.digest().to_string()
}

fn judging(judging: &Judging) -> Value {
    match judging {
        Judging::Compare(_) => Value::Null,
        Judging::Checker { program, .. } => json!(["checker", digest(program)]),
        Judging::Interactor(interactor) => json!(["interactor", digest(interactor)]),
        Judging::CheckedInteractor { interactor, checker } => json!(["both", digest(interactor), digest(checker)]),
        Judging::Validator(own) => {
            json!([
                "validator",
                own.interactive,
                own.passes,
                own.sees_submission,
                own.programs.iter().map(digest).collect::<Vec<_>>()
            ])
        }
    }
}

fn scoring(scheme: &Scheme) -> Value {
    let rule = match &scheme.rule {
        Rule::Program { source, arguments } => json!([digest(source), arguments]),
        Rule::Combine(rule) => {
            let total = match rule.score {
                Total::Sum => json!("sum"),
                Total::Average => json!("average"),
                Total::Min => json!("min"),
                Total::Max => json!("max"),
                Total::Fixed(points) => json!(["fixed", points]),
                Total::Share(points) => json!(["share", points]),
            };
            let blame = match rule.verdict {
                VerdictMode::FirstError => "first",
                VerdictMode::WorstError => "worst",
                VerdictMode::AlwaysAccept => "nothing",
            };
            json!([total, blame, rule.accept_if_any, rule.last_only])
        }
    };
    let cases = scheme.parts.iter().filter_map(|part| {
        let Part::Case(case, worth) = part else { return None };
        let awards = match worth.awards {
            CheckerScoring::Refused => "refused",
            CheckerScoring::Ignored => "ignored",
            CheckerScoring::Bounded => "bounded",
            CheckerScoring::Percent => "percent",
            CheckerScoring::Unbounded => "unbounded",
        };
        Some((case, worth.accepted, worth.rejected, awards))
    });
    // Equal neighbours add nothing, and a group may have thousands.
    let mut cases: Vec<_> = cases.collect();
    cases.dedup_by_key(|(_, accepted, rejected, awards)| (*accepted, *rejected, *awards));
    json!([scheme.cases, scheme.stops, scheme.requires, scheme.max_score, rule, cases])
}

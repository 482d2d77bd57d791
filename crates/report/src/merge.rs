//! Saved reports in, one report out. It refuses whatever would pass for a complete run without being one.

use crate::record::{CaseRange, FORMAT, Outcome, Part, ProblemFacts, Report};
use grade_base::{diagnostic::Diagnostic, text};
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A report and the name of its file.
pub struct Saved {
    name: String,
    pub report: Report,
}

impl Saved {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        #[derive(serde::Deserialize)]
        struct Header {
            format: u32,
        }

        let json = text::decode(bytes).text;
        let unreadable = |error: serde_json::Error| {
            Diagnostic::new(format!("{name} does not hold results: {}", text::clip(&error.to_string(), 200)))
                .fix("give a whole file written with `--format json` or `--report json=PATH`")
        };
        let Header { format } = serde_json::from_str(&json).map_err(unreadable)?;
        if format != FORMAT {
            let message = format!("{name} is in format {format}, and this grade reads format {FORMAT}");
            return Err(Diagnostic::new(message).fix("use the version of grade that wrote it"));
        }
        let mut report: Report = serde_json::from_str(&json).map_err(unreadable)?;
        let mut of_class = report.results.iter().filter(|outcome| outcome.student.is_some());
        if let Some(outcome) = of_class.find(|outcome| report.problem(&outcome.problem).is_none()) {
            return Err(unreadable(serde::de::Error::custom(format!("`problems` lacks {}", outcome.problem))));
        }
        report.results.iter_mut().for_each(migrate_not_run);
        Ok(Self { name: name.to_owned(), report })
    }
}

/// Fills in `not_run` for results of the first release, which lacked it. Cases ran in order, but with several groups
/// only the failed ones past the first failure are known to have run.
fn migrate_not_run(Outcome { cases, breakdown, .. }: &mut Outcome) {
    if !breakdown.not_run.is_empty() || !(1..cases.total).contains(&cases.run) {
        return;
    }
    let mut known =
        if breakdown.groups.len() > 1 { breakdown.failed.first().map_or(0, |run| run.last) } else { cases.run };
    for (first, last) in
        breakdown.failed.iter().map(|run| (run.first, run.last)).chain([(cases.total.saturating_add(1), 0)])
    {
        breakdown
            .not_run
            .extend((first.saturating_sub(1) > known).then(|| CaseRange { first: known + 1, last: first - 1 }));
        known = known.max(last);
    }
}

/// Merges saved reports. The shards of one run give what it would have given unsplit, and separate runs are
/// concatenated.
pub fn merge(mut saved: Vec<Saved>) -> Result<Report, Diagnostic> {
    saved.sort_by_key(|file| file.report.shard.as_ref().map(|part| part.shard.index));
    let mut merged = Report { problems: problems(&saved)?, ..Report::default() };
    let positions = if saved.iter().any(|file| file.report.shard.is_some()) {
        positions(&saved)?
    } else {
        refuse_repeated_results(&saved)?;
        (0..saved.iter().map(|file| file.report.results.len()).sum()).collect()
    };

    if let Some(pair) = saved.windows(2).find(|pair| pair[0].report.deadline != pair[1].report.deadline) {
        let message = format!("{} and {} were graded with different deadlines", pair[0].name, pair[1].name);
        return Err(Diagnostic::new(message).fix("grade them with the same flags, or with none and give --due here"));
    }

    let (mut students, mut files, mut unmatched) = (HashSet::new(), HashSet::new(), HashSet::new());
    let mut results = Vec::new();
    for Saved { report, .. } in saved {
        results.extend(report.results);
        merged.students.extend(report.students.into_iter().filter(|student| students.insert(student.key.clone())));
        merged.unmatched.extend(report.unmatched.into_iter().filter(|path| unmatched.insert(path.clone())));
        merged.files.extend(report.files.into_iter().filter(|file| {
            files.insert((file.path.clone(), file.student.clone(), file.problem.clone(), file.fate.to_string()))
        }));
        merged.deadline = merged.deadline.or(report.deadline);
        merged.attempt = merged.attempt.or(report.attempt);
        merged.similarity = merged.similarity.or(report.similarity);
        merged.error = merged.error.or(report.error);
    }
    let placed: BTreeMap<usize, Outcome> = positions.into_iter().zip(results).collect();
    merged.results = placed.into_values().collect();
    let first_result = |problem: &ProblemFacts| merged.results.iter().position(|outcome| outcome.problem == problem.id);
    merged.problems.sort_by_cached_key(|problem| first_result(problem).unwrap_or(usize::MAX));
    Ok(merged)
}

fn problems(saved: &[Saved]) -> Result<Vec<ProblemFacts>, Diagnostic> {
    let mut first: HashMap<&str, (&str, &ProblemFacts)> = HashMap::new();
    let mut problems: Vec<ProblemFacts> = Vec::new();
    for file in saved {
        for problem in &file.report.problems {
            // A run that ended before the problem's cases were learned states no version.
            match problems.iter_mut().find(|known| known.id == problem.id) {
                None => problems.push(problem.clone()),
                Some(known) if known.version.is_empty() => *known = problem.clone(),
                Some(_) => {}
            }
            if !problem.version.is_empty()
                && let Some((other, known)) = first.insert(&problem.id, (&file.name, problem))
                && (known.version != problem.version || known.max_score != problem.max_score)
            {
                return Err(Diagnostic::new(format!(
                    "{other} and {} were graded against different versions of problem {}",
                    file.name, problem.id
                ))
                .fix("grade them again with the same problem files, settings and flags"));
            }
        }
    }
    Ok(problems)
}

/// Where each result belongs, once it is sure that the files are all the shards of one run.
fn positions(saved: &[Saved]) -> Result<Vec<usize>, Diagnostic> {
    let parts = saved.iter().map(complete_part).collect::<Result<Vec<_>, _>>()?;
    for ((one, first), (other, second)) in parts.iter().tuple_windows() {
        if (&first.plan, first.total, first.shard.count) != (&second.plan, second.total, second.shard.count) {
            let message =
                format!("{one} ({}) and {other} ({}) are shards of different runs", first.shard, second.shard);
            return Err(Diagnostic::new(message).fix("give every shard the same submissions, problems and count"));
        }
        if first.shard == second.shard {
            return Err(
                Diagnostic::new(format!("{one} and {other} are both shard {}", first.shard)).fix("give it once")
            );
        }
    }
    let (_, whole) = parts[0];
    let present: HashSet<usize> = parts.iter().map(|(_, part)| part.shard.index).collect();
    let missing = (1..=whole.shard.count).filter(|index| !present.contains(index)).take(20).join(", ");
    if !missing.is_empty() {
        let message = format!("of {} shards, these are missing: {missing}", whole.shard.count);
        return Err(Diagnostic::new(message).fix("give the results of every shard"));
    }
    let positions: Vec<usize> = parts.iter().flat_map(|(_, part)| part.positions.iter().copied()).collect();
    if !positions.iter().copied().sorted().eq(0..whole.total) {
        return Err(Diagnostic::new("the shards do not hold each result of the run once").fix("grade them again"));
    }
    Ok(positions)
}

fn complete_part(Saved { name, report }: &Saved) -> Result<(&str, &Part), Diagnostic> {
    let incomplete = |why: &str| Diagnostic::new(format!("{name} is incomplete: {why}")).fix("run that shard again");
    match (&report.shard, &report.error) {
        (_, Some(error)) => Err(incomplete(error)),
        (None, None) => Err(Diagnostic::new(format!("{name} is a whole run, and the other files are shards"))
            .fix("merge the shards by themselves first")),
        (Some(part), None) if part.positions.len() != report.results.len() => Err(incomplete("it lacks results")),
        (Some(part), None) => Ok((name, part)),
    }
}

fn refuse_repeated_results(saved: &[Saved]) -> Result<(), Diagnostic> {
    let mut seen = HashMap::new();
    for (index, file) in saved.iter().enumerate() {
        for outcome in &file.report.results {
            let who = outcome.student.as_ref().unwrap_or(&outcome.submission);
            if let Some(other) = seen.insert((who, &outcome.problem), index).filter(|other| *other != index) {
                return Err(Diagnostic::new(format!(
                    "{} and {} both have a result for {who} on problem {}",
                    saved[other].name, file.name, outcome.problem
                ))
                .fix("give only one of them"));
            }
        }
    }
    Ok(())
}

//! A package in the `legacy` version of the ICPC format, which is the one that every judge reads.

use super::{PackageWriter, numbered, plain_name, statement, validator, write_group};
use crate::{
    engine::{self, Finished, Job},
    problem::LabelledSubmission,
    suite::{Oracle, Suite},
};
use anyhow::Result;
use grade_base::units::{MIB, Size};
use grade_lang::host::Host;
use grade_report::record::{Outcome, Verdict};
use grade_sandbox::Limits;
use itertools::Itertools;
use sha2::{Digest, Sha256};
use std::{collections::BTreeSet, sync::Arc};

/// Returns the number of cases written.
pub(super) fn write(suite: &Suite, writer: &mut PackageWriter<'_>, host: &Host) -> Result<usize> {
    let problem = &suite.problem;
    let suite = &Arc::new(with_one_limit(suite, host));
    writer.warn(format!(
        "a package has one limit for all languages: the time is the problem's own, and the memory is {}",
        Size(suite.limits.memory)
    ));
    let has_hidden = problem.groups.iter().any(|group| group.hidden);
    let secrets = [(problem.reference.is_some(), "the reference"), (has_hidden, "the hidden cases")];
    let secrets = secrets.into_iter().filter_map(|(is_there, what)| is_there.then_some(what)).join(" and ");
    if !secrets.is_empty() {
        writer.warn(format!("the package holds {secrets}, so keep it from students"));
    }
    let is_scored = problem.groups.len() > 1;
    let validation = validator::write(suite, writer)?;
    let (name, memory, output) =
        (serde_json::to_string(&problem.title)?, suite.limits.memory / MIB, suite.limits.output.div_ceil(MIB));
    let kind = if is_scored { "type: scoring\ngrading:\n  show_test_data_groups: true\n" } else { "" };
    let limits = format!("limits:\n  memory: {memory}\n  output: {output}\n  time_multiplier: 2\n");
    let uuid = uuid(&suite.facts.version);
    writer.add("problem.yaml", format!("name: {name}\nuuid: {uuid}\n{kind}{validation}{limits}"))?;
    writer.add("domjudge-problem.ini", format!("timelimit='{}'\n", suite.limits.cpu.as_secs_f64()))?;
    writer.add("problem_statement/problem.en.tex", statement::as_tex(problem))?;
    write_data(suite, is_scored, writer, host)?;
    write_submissions(suite, is_scored, writer, host)?;
    Ok(suite.cases.len())
}

/// The suite with one set of limits for all languages. Other judges have time factors but none for memory, so each
/// language gets the most memory that any does here.
fn with_one_limit(suite: &Suite, host: &Host) -> Suite {
    let allowed = host.config.languages.iter().map(|language| language.allow(suite.limits).memory);
    let memory = allowed.fold(suite.limits.memory, u64::max).next_multiple_of(MIB);
    Suite { limits: Limits { memory, ..suite.limits }, no_allowances: true, ..suite.clone() }
}

/// A version 8 UUID, whose bits are ours to choose, from 32 hexadecimal digits.
fn uuid(hex: &str) -> String {
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..32])
}

fn write_data(suite: &Suite, is_scored: bool, writer: &mut PackageWriter<'_>, host: &Host) -> Result<()> {
    let problem = &suite.problem;
    let digest = |input: &[u8]| format!("{:02x}\n", Sha256::digest(input).iter().format(""));
    let mut digests = BTreeSet::new();
    let mut oracle = Oracle::new(problem, suite.limits, host);
    // The input of an interactive problem is the interactor's secret.
    for (number, sample) in problem.samples.iter().enumerate().filter(|_| !problem.is_interactive()) {
        let name = format!("data/sample/{}", numbered(number, problem.samples.len()));
        writer.add(&format!("{name}.in"), &sample.input)?;
        writer.add(&format!("{name}.ans"), oracle.sample(sample)?.expected.stdout)?;
        digests.insert(digest(&sample.input));
    }
    let has_samples = !digests.is_empty();
    for case in &suite.cases {
        digests.insert(digest(&case.stdin.read()?));
    }
    writer.add("input_validators/known/main.py", include_str!("known_inputs.py"))?;
    writer.add("input_validators/known/digests.txt", digests.into_iter().collect::<String>())?;

    let mut settings = Vec::new();
    for (index, group) in problem.groups.iter().enumerate() {
        let (folder, points) = (write_group(suite, index, "data/secret/", writer)?, group.points);
        let text = format!("on_reject: break\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min\n");
        settings.push((folder, text));
    }
    let going_on = |most: f64, flags: &str| format!("on_reject: continue\nrange: 0 {most}\ngrader_flags: {flags}\n");
    settings.push(("data/".into(), going_on(problem.max_score(), "ignore_sample")));
    settings.push(("data/secret/".into(), going_on(problem.max_score(), "first_error accept_if_any_accepted")));
    settings.extend(has_samples.then(|| ("data/sample/".into(), going_on(0.0, "first_error") + "accept_score: 0\n")));
    settings.retain(|_| is_scored);
    settings.iter().try_for_each(|(folder, text)| writer.add(&format!("{folder}testdata.yaml"), text))
}

/// Each submission is graded under the package's limits, so that its folder names the verdict that it gets there.
fn write_submissions(suite: &Arc<Suite>, is_scored: bool, writer: &mut PackageWriter<'_>, host: &Host) -> Result<()> {
    let reference =
        suite.problem.reference.iter().map(|source| LabelledSubmission::new(source.clone(), "ac", vec![Verdict::Ac]));
    let all: Vec<LabelledSubmission> = reference.chain(suite.problem.submissions.iter().cloned()).collect();
    let jobs = all.iter().map(|labelled| Job { source: labelled.source.clone(), suite: suite.clone() });
    let results = engine::grade_in_order(jobs, engine::Options::default(), host)?;

    let mut taken = BTreeSet::new();
    for (LabelledSubmission { source, verdicts, .. }, Finished { index, outcome, .. }) in all.iter().zip(results) {
        let is_true = verdicts.is_empty() || verdicts.contains(&outcome.verdict);
        let Some(folder) = folder_for(&outcome, is_scored).filter(|_| is_true) else {
            let why = if is_true { "the format has no folder for that" } else { "that is not its label" };
            writer.warn(format!("left out {}: it gets {} in the package, and {why}", source.name, outcome.verdict));
            continue;
        };
        let is_alone = matches!(&source.files[..], [only] if plain_name(&only.path) == only.path && taken.insert((folder, &only.path)));
        let own_folder = if is_alone { String::new() } else { format!("program{index}/") };
        for file in &source.files {
            writer.add(&format!("submissions/{folder}/{own_folder}{}", file.path), &file.bytes)?;
        }
    }
    Ok(())
}

fn folder_for(outcome: &Outcome, is_scored: bool) -> Option<&'static str> {
    Some(match outcome.verdict {
        Verdict::Ac => "accepted",
        _ if is_scored && outcome.breakdown.groups.iter().any(|group| group.verdict == Some(Verdict::Ac)) => {
            "partially_accepted"
        }
        Verdict::Wa | Verdict::Pe => "wrong_answer",
        Verdict::Tle => "time_limit_exceeded",
        Verdict::Re | Verdict::Mle => "run_time_error",
        Verdict::Ole | Verdict::Ce | Verdict::Ng | Verdict::Missing => return None,
    })
}

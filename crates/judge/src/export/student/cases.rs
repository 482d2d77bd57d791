//! The public cases, as a `Recording`.

use crate::{
    case::Case,
    export::{PackageWriter, numbered},
    problem::{RecordedCase, RecordedGroup, Recording, Sample},
    suite::{Oracle, Suite, saved},
};
use anyhow::Result;
use grade_base::{source::SourceFile, text};
use grade_lang::host::Host;

pub(super) const FOLDER: &str = "cases";

/// Writes the cases of the `public` groups, and returns how many there are.
pub(super) fn write(suite: &Suite, public: &[usize], writer: &mut PackageWriter<'_>, host: &Host) -> Result<usize> {
    let count = public.iter().map(|group| suite.groups[*group].cases.len()).sum();
    let mut stems = (0..count).map(|number| numbered(number, count));
    let mut groups = Vec::new();
    for group in public.iter().map(|group| &suite.groups[*group]) {
        let unit_tests = group.unit_tests.as_ref().map(|tests| tests.recorded()).transpose()?;
        let mut cases = Vec::new();
        for (case, stem) in suite.cases[group.cases.clone()].iter().zip(&mut stems).filter(|_| unit_tests.is_none()) {
            cases.push(write_case(&case.load()?, stem, writer)?);
        }
        groups.push(RecordedGroup { exhaustive: group.exhaustive, unit_tests, cases });
    }

    let accepted = suite.problem.interface.additions.iter().flat_map(|additions| &additions.accepted);
    let solution_files = accepted.map(|solution| names(&solution.files)).collect();
    let recording = Recording { solution_files, samples: samples(suite, host)?, groups, ..Recording::default() };
    writer.add(&format!("{FOLDER}/{}", Recording::INDEX), serde_json::to_vec_pretty(&recording)?)?;
    Ok(count)
}

fn write_case(case: &Case, stem: String, writer: &mut PackageWriter<'_>) -> Result<RecordedCase> {
    let Case { invocation, expected, .. } = case;
    let mut add = |suffix: &str, bytes: &[u8]| writer.add(&format!("{FOLDER}/{stem}.{suffix}"), bytes);
    add("in", &invocation.stdin)?;
    add("ans", &expected.stdout)?;
    for (folder, files) in [("files", &invocation.files), ("writes", &expected.files)] {
        files.iter().try_for_each(|file| add(&format!("{folder}/{}", file.path), &file.bytes))?;
    }
    let answer = &expected.stdout;
    let saved = expected.is_saved_file && (saved::lacks_final_newline(answer) || text::is_legacy_text(answer));
    if saved {
        add("saved.in", &invocation.stdin)?;
        add("saved.ans", answer)?;
    }
    Ok(RecordedCase {
        name: case.name.clone(),
        args: invocation.args.clone(),
        files: names(&invocation.files),
        writes: expected.file_names(),
        exit: Some(expected.exit).filter(|code| *code != 0),
        matches: expected.check.matches.as_ref().map(|pattern| pattern.as_str().to_owned()),
        hint: expected.check.hint.clone(),
        checker_args: expected.check.checker_args.clone(),
        saved,
        stem,
    })
}

fn samples(suite: &Suite, host: &Host) -> Result<Vec<(String, String)>> {
    let mut oracle = Oracle::new(&suite.problem, suite.limits, host);
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let answered = |sample: &Sample| Ok((text(&sample.input), text(&oracle.sample(sample)?.expected.stdout)));
    suite.problem.samples.iter().map(answered).collect()
}

fn names(files: &[SourceFile]) -> Vec<String> {
    files.iter().map(|file| file.path.clone()).collect()
}

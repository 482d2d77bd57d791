//! GitHub Actions: annotations as workflow commands, and the step summary.

use super::{
    checks::{self, Status, TestEntry},
    markdown,
};
use crate::record::{Outcome, Report, Verdict};
use grade_base::text::{self, counted};
use itertools::Itertools;
use std::{
    env,
    fs::OpenOptions,
    io::{self, Write},
    path::{Component, Path, PathBuf},
};

/// GitHub shows this many annotations of one kind for a step.
const MAX_ANNOTATIONS: usize = 10;
const MAX_MESSAGE: usize = 4096;

pub(crate) fn annotations(report: &Report) -> String {
    let mut checks = checks::of(report);
    // Errors of the whole run come first, so that the limit on annotations does not drop them.
    checks.sort_by_key(|check| check.outcome.is_some());
    let mut out = String::new();
    for (kind, statuses) in [("error", &[Status::Failed, Status::Error][..]), ("warning", &[Status::Skipped])] {
        let all: Vec<&TestEntry> = checks.iter().filter(|check| statuses.contains(&check.status)).collect();
        let shown = if all.len() > MAX_ANNOTATIONS { MAX_ANNOTATIONS - 1 } else { all.len() };
        out.extend(all[..shown].iter().map(|check| annotation(kind, check)));
        if shown < all.len() {
            let rest = counted(all.len() - shown, &format!("more {kind}"));
            out += &format!("::{kind} title=grade::{rest}: see the job summary\n");
        }
    }
    out
}

/// Appends as much as the step's summary still has room for.
pub fn append_step_summary(report: &Report, path: &Path) -> io::Result<()> {
    let mut file = OpenOptions::new().create(true).append(true).open(path)?;
    let room = markdown::MAX_BYTES.saturating_sub(file.metadata()?.len() as usize + 1);
    let summary = markdown::render(report, room);
    if summary.len() <= room { writeln!(file, "{summary}") } else { Ok(()) }
}

fn annotation(kind: &str, check: &TestEntry) -> String {
    let mut properties = check.outcome.filter(|outcome| !outcome.submission.is_empty()).map(place).unwrap_or_default();
    properties.push(match check.outcome {
        Some(outcome) => ("title", format!("{} on {}", outcome.verdict.meaning(), check.suite)),
        None => ("title", "grade".into()),
    });
    let property =
        |(key, value): &(&str, String)| format!("{key}={}", escape(value).replace(':', "%3A").replace(',', "%2C"));
    let properties = properties.iter().map(property).join(",");
    let message = match check.details.trim_end() {
        "" => format!("{}: {}", check.name, check.message),
        details => details.to_owned(),
    };
    // The runner counts UTF-16 units, and a character may take two.
    format!("::{kind} {properties}::{}\n", escape(&text::clip(&message, MAX_MESSAGE / 2)))
}

/// Where the compiler or the explanation points, or else the submission's first line.
fn place(outcome: &Outcome) -> Vec<(&'static str, String)> {
    // Only a compile error's `line` is a line of source. In other failures it is a line of output.
    let rejection = outcome.failure.as_ref().filter(|_| outcome.verdict == Verdict::Ce);
    let explanation = outcome.explanation();
    let line = rejection.and_then(|failure| failure.line).or_else(|| explanation?.line);
    // A submission of several files is named by its folder.
    let blamed = rejection.and_then(|failure| failure.file.as_ref()).or_else(|| explanation?.file.as_ref());
    let in_folder = blamed.map(|file| Path::new(&outcome.submission).join(file)).filter(|path| path.is_file());
    let file = in_folder.map_or(outcome.submission.clone(), |path| path.display().to_string());

    let mut properties = vec![("file", text::escape(&in_workspace(&file))), ("line", line.unwrap_or(1).to_string())];
    properties.extend(rejection.and_then(|failure| failure.column).map(|column| ("col", column.to_string())));
    properties
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// GitHub places an annotation by its path from the top of the checkout, wherever the step ran.
fn in_workspace(submission: &str) -> String {
    let relative = || -> Option<PathBuf> {
        let workspace = Path::new(&env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        Some(Path::new(submission).canonicalize().ok()?.strip_prefix(workspace).ok()?.to_owned())
    };
    let path = relative()
        .unwrap_or_else(|| Path::new(submission).components().filter(|part| *part != Component::CurDir).collect());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

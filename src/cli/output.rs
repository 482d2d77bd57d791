//! Where results go: stdout, and the files that `--report` names.

use super::exit::{self, Exit};
use anyhow::{Context, Result};
use clap::ValueEnum;
use grade_base::diagnostic::Diagnostic;
use grade_report::{Format, record::Report, render};
use std::{
    env, fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    /// What goes to stdout
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    format: Format,
    /// Also write a format to a file; repeatable
    #[arg(long = "report", value_name = "FORMAT=PATH", value_parser = report_target::<Format>)]
    reports: Vec<(Format, PathBuf)>,
}

pub(super) fn report_target<F: ValueEnum>(text: &str) -> Result<(F, PathBuf), String> {
    let (name, path) =
        text.split_once('=').filter(|(_, path)| !path.is_empty()).ok_or("write it as in json=results.json")?;
    let format = F::from_str(name, true).map_err(|_| {
        let known =
            F::value_variants().iter().filter_map(|format| Some(format.to_possible_value()?.get_name().to_owned()));
        format!("`{name}` is not one of {}", known.collect::<Vec<_>>().join(", "))
    })?;
    Ok((format, path.into()))
}

fn is_in_github_actions() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

impl OutputFlags {
    /// Lets `work` fill in a report, and writes that however the work ends.
    pub(super) fn around(&self, work: impl FnOnce(&mut Report) -> Result<Exit>) -> Result<Exit> {
        if self.format == Format::Xlsx && io::stdout().is_terminal() {
            return Err(Diagnostic::new("xlsx cannot be shown on a terminal").fix("write --report xlsx=PATH").into());
        }
        let mut report = Report::default();
        let exit = work(&mut report);
        report.error = exit.as_ref().err().map(|error| format!("{error:#}"));
        let emitted = self.emit(&report);
        exit.and_then(|exit| emitted.map(|()| exit))
    }

    /// Whether an autograder or a CI system passes some output on, to readers who may not have the problem's files.
    pub(super) fn may_reach_students(&self) -> bool {
        use Format::{Github, Gradescope, Junit, Markdown, Tap};
        is_in_github_actions() || [Gradescope, Github, Markdown, Junit, Tap].into_iter().any(|it| self.asks_for(it))
    }

    fn asks_for(&self, format: Format) -> bool {
        self.format == format || self.reports.iter().any(|(other, _)| *other == format)
    }

    pub(super) fn refuse_to_overwrite(&self, inputs: &[PathBuf]) -> Result<(), Diagnostic> {
        refuse_targets_among("--report", self.reports.iter().map(|(_, path)| path), inputs)
    }

    /// Writes every target even if one fails, and then reports the first failure.
    fn emit(&self, report: &Report) -> Result<()> {
        let mut written: Vec<Result<()>> =
            self.reports.iter().map(|(format, path)| write_file(*format, report, path)).collect();
        let print = if self.format == Format::Human { print } else { print_raw };
        written.push(render(self.format, report).and_then(print));
        written.push(self.tell_github(report));
        written.into_iter().collect()
    }

    fn tell_github(&self, report: &Report) -> Result<()> {
        let in_actions = is_in_github_actions();
        let summary = env::var_os("GITHUB_STEP_SUMMARY").filter(|_| in_actions || self.asks_for(Format::Github));
        if let Some(path) = summary.filter(|path| !path.is_empty())
            && let Err(error) = grade_report::append_step_summary(report, Path::new(&path))
        {
            exit::warn(&format!("cannot write the step summary: {error}"));
        }
        let annotations = || render(Format::Github, report);
        match self.format {
            Format::Human if in_actions => print_raw(annotations()?),
            // The runner reads stderr too, and stdout has to stay readable as its own format.
            format if in_actions && format != Format::Github => Ok(io::stderr().write_all(&annotations()?)?),
            _ => Ok(()),
        }
    }
}

/// Fails if one of the files that `flag` names is among the `inputs`.
pub(super) fn refuse_targets_among<'a>(
    flag: &str,
    targets: impl IntoIterator<Item = &'a PathBuf>,
    inputs: &[PathBuf],
) -> Result<(), Diagnostic> {
    let targets: Vec<PathBuf> = targets.into_iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_target = |input: &&PathBuf| input.canonicalize().is_ok_and(|input| targets.contains(&input));
    let Some(input) = inputs.iter().find(is_target) else { return Ok(()) };
    Err(Diagnostic::new(format!("{flag} would overwrite {}", input.display())).fix("name another file"))
}

fn write_file(format: Format, report: &Report, path: &Path) -> Result<()> {
    let mut bytes = render(format, report)?;
    if format == Format::Human {
        bytes = anstream::adapter::strip_bytes(&bytes).into_vec();
    }
    write_bytes(&bytes, path)
}

/// Writes a file, and makes its folder. A full disk is the host's fault, and any other failure the user's.
pub(super) fn write_bytes(bytes: &[u8], path: &Path) -> Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes));
    written.map_err(|error| {
        let message = format!("cannot write {}: {error}", path.display());
        if error.kind() == io::ErrorKind::StorageFull {
            anyhow::anyhow!(message)
        } else {
            Diagnostic::new(message).into()
        }
    })
}

/// Prints text for people. Colours are dropped where they do not belong.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    deliver(&mut anstream::stdout().lock(), text.as_ref())
}

/// Prints bytes unchanged, for programs to read.
pub(super) fn print_raw(bytes: impl AsRef<[u8]>) -> Result<()> {
    deliver(&mut io::stdout().lock(), bytes.as_ref())
}

/// Prints on stderr, where a failure to print has nobody to be told to.
pub(super) fn remark(text: &str) {
    _ = anstream::stderr().write_all(text.as_bytes());
}

pub(super) fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_raw(serde_json::to_string_pretty(value)? + "\n")
}

fn deliver(out: &mut dyn Write, bytes: &[u8]) -> Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        // A reader such as `head` has closed the pipe, which is no error.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

/// The output formats of the commands whose output is not a report.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Listing {
    Human,
    Json,
}

impl Listing {
    /// Prints the JSON or the page for people, whichever was asked for.
    pub(super) fn print(self, json: &impl serde::Serialize, page: impl FnOnce() -> String) -> Result<()> {
        if self == Self::Json { print_json(json) } else { print(page()) }
    }
}

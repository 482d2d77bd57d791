//! Where results go: stdout, and the files that `--report` names.

use crate::{
    diagnostic::Diagnostic,
    record::Report,
    report::{self, Format},
};
use anyhow::{Context, Result};
use clap::ValueEnum;
use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// What goes to stdout
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    format: Format,
    /// Also write a format to a file; repeatable
    #[arg(long = "report", value_name = "FORMAT=PATH", value_parser = report_target)]
    reports: Vec<(Format, PathBuf)>,
}

fn report_target(text: &str) -> Result<(Format, PathBuf), String> {
    let (name, path) =
        text.split_once('=').filter(|(_, path)| !path.is_empty()).ok_or("write it as in json=results.json")?;
    let format = Format::from_str(name, true).map_err(|_| {
        let known = Format::value_variants()
            .iter()
            .filter_map(|format| Some(format.to_possible_value()?.get_name().to_owned()));
        format!("`{name}` is not one of {}", known.collect::<Vec<_>>().join(", "))
    })?;
    Ok((format, path.into()))
}

impl OutputFlags {
    /// Writes every target even if one fails, and then reports the first failure.
    pub fn emit(&self, report: &Report) -> Result<()> {
        let mut written: Vec<Result<()>> =
            self.reports.iter().map(|(format, path)| write_file(*format, report, path)).collect();
        let bytes = render(self.format, report)?;
        written.push(if self.format == Format::Human { print(&bytes) } else { print_raw(&bytes) });
        written.into_iter().collect()
    }
}

fn render(format: Format, report: &Report) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    report::write(format, report, &mut bytes)?;
    Ok(bytes)
}

pub fn write_file(format: Format, report: &Report, path: &Path) -> Result<()> {
    let mut bytes = render(format, report)?;
    if format == Format::Human {
        bytes = anstream::adapter::strip_bytes(&bytes).into_vec();
    }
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

/// For people: colours are dropped where they do not belong.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    deliver(&mut anstream::stdout().lock(), text.as_ref())
}

/// For programs: the bytes as they are.
pub fn print_raw(bytes: impl AsRef<[u8]>) -> Result<()> {
    deliver(&mut io::stdout().lock(), bytes.as_ref())
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_raw(serde_json::to_string_pretty(value)? + "\n")
}

fn deliver(out: &mut dyn Write, bytes: &[u8]) -> Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        // A reader such as `head` has had enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

/// For the commands whose output is not a report.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Listing {
    #[default]
    Human,
    Json,
}

//! The flags that say how to read a class's download.

use crate::bundled;
use anyhow::Result;
use grade_base::{archive::NameEncoding, diagnostic::Diagnostic};
use grade_classroom::batch::{self, Class, Pattern, ProblemNames, Roster, Setting, Settings};
use grade_judge::problem::{Catalog, Problem};
use grade_lang::config::Config;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct DownloadFlags {
    /// The class's folder or ZIP file, as the LMS gave it
    #[arg(value_name = "DIR|ZIP")]
    pub path: PathBuf,
    /// The list of students (CSV, TSV or xlsx), which adds names and marks MISSING
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// The layout, where it is not recognised, such as '{id}_{name}/{problem}'
    #[arg(long, value_name = "PATTERN")]
    pattern: Option<Pattern>,
    /// The encoding of file names that are not marked as UTF-8, such as cp850 or cp949
    #[arg(long, value_name = "NAME")]
    name_encoding: Option<NameEncoding>,
}

impl DownloadFlags {
    /// The same download, read as a folder's record says.
    pub(super) fn as_in(&self, settings: &Settings) -> Result<Self, Diagnostic> {
        let (pattern, name_encoding) = (settings.parsed(Setting::Pattern)?, settings.parsed(Setting::NameEncoding)?);
        Ok(Self { path: self.path.clone(), roster: self.roster.clone(), pattern, name_encoding })
    }

    /// Reads the download at `path`, which is this one or another in the same layout.
    pub(super) fn read(
        &self,
        path: &Path,
        problems: &[Problem],
        config: &Config,
        roster: Option<&Roster>,
    ) -> Result<Class> {
        let catalog = bundled::catalog(config);
        // A student's number or name may happen to be some problem's too, as `pascal` is.
        let known = catalog.ids().filter(|id| !roster.is_some_and(|roster| roster.has_word(id)));
        let options = batch::Options {
            problem_names: ProblemNames::new(problems, known),
            wanted: problems.iter().map(batch::Wanted::by).collect(),
            config,
            layouts: &batch::lms::layouts(),
            pattern: self.pattern.as_ref(),
            name_encoding: self.name_encoding,
            roster,
        };
        Class::read_download(path, &options)
    }
}

pub(super) fn load_problems(names: &[String], catalog: &Catalog) -> Result<Vec<Problem>> {
    let mut problems: Vec<Problem> = Vec::new();
    for name in names {
        let problem = catalog.load(name)?;
        if problems.iter().any(|other| other.id == problem.id) {
            return Err(Diagnostic::new(format!("problem {} is given twice", problem.id)).fix("name it once").into());
        }
        problems.push(problem);
    }
    Ok(problems)
}

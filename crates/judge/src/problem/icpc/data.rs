//! The tree of cases under `data/`.

use super::{
    Loader,
    metadata::{self, SETTINGS_KEYS, Settings},
};
use crate::{
    case::Check,
    problem::{Test, TestInput},
};
use grade_base::{
    compare::{IcpcFlags, Mode},
    diagnostic::Diagnostic,
    yaml::Document,
};
use std::{ops::Range, sync::Arc};

pub(super) struct Folder {
    /// The path from `data/`, as in `secret/small`; empty for `data/` itself.
    pub name: String,
    /// Where the folder's own settings are, if it has any.
    pub file: Option<String>,
    /// The folder's settings, with those that it inherits.
    pub settings: Settings,
    pub items: Vec<Item>,
    pub cases: Range<usize>,
}

pub(super) enum Item {
    Case(usize),
    Folder(Box<Folder>),
}

impl Folder {
    pub(super) fn folders(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| if let Item::Folder(folder) = item { Some(&**folder) } else { None })
    }

    /// This folder and every folder beneath it.
    pub(super) fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.folders().flat_map(Self::all)).collect()
    }

    /// The path that an error in the folder's settings is reported at.
    pub(super) fn place(&self) -> String {
        self.file.clone().unwrap_or_else(|| format!("data/{}", self.name))
    }
}

impl Loader<'_> {
    /// Reads a folder and all beneath it, and adds their cases to `tests`.
    pub(super) fn folder(&self, path: &str, above: &Settings, tests: &mut Vec<Test>) -> Result<Folder, Diagnostic> {
        let files = ["test_group.yaml", "testdata.yaml"].map(|name| format!("{path}/{name}"));
        let file = files.into_iter().find(|file| self.package.has(file));
        let settings = self.settings(file.as_deref(), above)?;
        let is_top = path == "data";
        let mut found = Vec::new();
        for entry in self.package.list(path)? {
            if entry.is_folder {
                let owner = entry.path.strip_suffix(".files").filter(|case| self.package.has(&format!("{case}.in")));
                if if is_top { matches!(entry.name(), "sample" | "secret") } else { owner.is_none() } {
                    found.push((entry.path, true));
                }
            } else if let Some(case) = entry.path.strip_suffix(".in") {
                if is_top {
                    let fix = "move it to data/sample or data/secret";
                    return Err(self.package.complain(&entry.path, "this case is in no group").fix(fix));
                }
                found.push((case.to_owned(), false));
            } else if let Some(case) = entry.path.strip_suffix(".ans") {
                // A sample that only shows a dialogue needs no input.
                if !self.package.has(&format!("{case}.interaction")) {
                    self.package.file(&format!("{case}.in"))?;
                }
            }
        }
        found.sort();
        let first = tests.len();
        let mut items = Vec::new();
        for (path, is_folder) in found {
            if is_folder {
                let folder = self.folder(&path, &settings, tests)?;
                items.extend((!folder.cases.is_empty()).then(|| Item::Folder(Box::new(folder))));
            } else {
                items.push(Item::Case(tests.len()));
                tests.push(self.case(&path, &settings, file.as_deref())?);
            }
        }
        let name = path.strip_prefix("data/").unwrap_or_default().to_owned();
        Ok(Folder { name, file, settings, items, cases: first..tests.len() })
    }

    fn settings(&self, file: Option<&str>, above: &Settings) -> Result<Settings, Diagnostic> {
        let Some(file) = file else { return Ok(Settings::default().under(above)) };
        let filled = self.constants.fill(self.package.text(file)?.as_bytes());
        let own: Settings = metadata::read(&Document::parse(&self.package.show(file), &filled)?, SETTINGS_KEYS)?;
        if own.static_validation_score.is_some() {
            return Err(self.package.unsupported(file, "static validation"));
        }
        Ok(own.under(above))
    }

    fn case(&self, path: &str, group: &Settings, group_file: Option<&str>) -> Result<Test, Diagnostic> {
        let present = |ending: &str| Some(format!("{path}.{ending}")).filter(|path| self.package.has(path));
        let file = present("yaml");
        let settings = self.settings(file.as_deref(), group)?;
        let flags = [self.metadata.validator_flags.0.clone(), settings.output_validator_args.unwrap_or_default().0];
        let check = if self.validators.is_empty() {
            let place = file.as_deref().or(group_file).filter(|_| !flags[1].is_empty()).unwrap_or(super::FILE_NAME);
            let flags = IcpcFlags::parse(&flags.concat()).map_err(|error| self.package.complain(place, error))?;
            Check { compare: Some(Mode::Icpc(flags)), ..Check::default() }
        } else {
            Check { checker_args: flags.concat(), ..Check::default() }
        };
        let given = present("files").map(|folder| self.package.program(&folder)).transpose()?;
        let stored = |ending: &str| self.package.stored(&format!("{path}.{ending}"));
        let name = path.strip_prefix("data/").map(String::from);
        Ok(Test {
            args: settings.args.map(|args| args.0),
            files: given.map(|given| given.files).unwrap_or_default(),
            check: Arc::new(check),
            ..Test::new(name, TestInput::Stored(stored("in")?), Some(stored("ans")?))
        })
    }
}

//! A folder of solutions to many problems: which files are programs, and which problem each is for.

mod changes;
mod dependencies;
mod naming;
pub(crate) mod programs;

use changes::{Changes, resolved, unfollowed};
use grade_base::{diagnostic::Diagnostic, source::Source};
use grade_judge::problem::{Catalog, places};
use grade_lang::{
    compile::format::{self, Format},
    config::{Config, SolutionRule},
    syntax::Syntax,
};
use grade_report::record::Verdict;
use naming::Ids;
use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};
use unicode_normalization::UnicodeNormalization;
use walkdir::{DirEntry, WalkDir};

/// The suffixes of files that lie beside solutions without being one.
const OTHER_SUFFIXES: &[&str] = &[
    "ans", "csv", "gif", "html", "in", "jpg", "json", "lock", "log", "md", "out", "pdb", "pdf", "png", "toml", "txt",
    "xml", "yaml", "yml",
];

#[derive(Clone)]
pub(crate) struct Solution {
    pub path: PathBuf,
    /// The path from the folder of `grader.yaml`, which is the same on every machine.
    pub key: String,
    /// An id, or whatever `--problem` was given.
    pub problem: String,
    /// The verdict that `grader.yaml` expects, unless that is AC.
    pub expected: Option<Verdict>,
}

impl Solution {
    pub(crate) fn read(&self) -> Result<Source, Diagnostic> {
        Source::read_only(&self.path, is_part_of_solution)
    }

    /// Whether Baekjoon accepted it. BaekjoonHub then writes a README beside it, with the link and the time used.
    pub(crate) fn was_accepted(&self) -> bool {
        let number = Path::new(&self.problem).file_name().unwrap_or_default().display();
        let parts = [&format!("acmicpc.net/problem/{number})"), "### 성능 요약"];
        let readme = self.path.with_file_name("README.md");
        // A link could lead to a device that never ends.
        readme.symlink_metadata().is_ok_and(|file| file.is_file())
            && fs::read_to_string(readme).is_ok_and(|text| parts.iter().all(|part| text.contains(part)))
    }
}

#[derive(Default)]
pub(crate) struct Found {
    pub solutions: Vec<Solution>,
    /// Programs that match no problem.
    pub unmatched: Vec<String>,
    /// Warnings on files that look like solutions and cannot be graded.
    pub warnings: Vec<String>,
}

pub(crate) struct Repository<'a> {
    config: &'a Config,
    catalog: &'a Catalog,
    ids: Ids<'a>,
    top: PathBuf,
}

impl<'a> Repository<'a> {
    pub(crate) fn new(config: &'a Config, catalog: &'a Catalog) -> Self {
        let top = resolved(config.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(".")));
        Self { config, catalog, ids: Ids::new(catalog.ids()), top }
    }

    /// The solution in a file whose problem the user gave, so that no rule applies.
    pub(crate) fn assign(&self, path: &Path, problem: &str) -> Solution {
        Solution { path: path.to_owned(), key: self.key(path), problem: problem.to_owned(), expected: None }
    }

    /// Each of `paths` is a solution, or a folder to search.
    pub(crate) fn search(&self, paths: &[PathBuf]) -> Result<Found, Diagnostic> {
        let mut found = Found::default();
        for path in paths {
            if path.metadata().map_err(|error| Diagnostic::unreadable(path, &error))?.is_dir() {
                self.walk(path, &mut found)?;
                continue;
            }
            found.solutions.push(self.identify(path).ok_or_else(|| {
                Diagnostic::new(format!("no problem is named for {}", path.display()))
                    .fix("add --problem ID; `grade list` shows them")
            })?);
        }
        let lacks_baekjoon = found.unmatched.iter().any(|path| naming::is_baekjoons(&self.key(Path::new(path))));
        if let Some(command) = self.catalog.way_to_add_baekjoon().filter(|_| lacks_baekjoon) {
            found.warnings.push(format!("to grade the solutions to Baekjoon's problems, first run: {command}"));
        }
        let mut seen = HashSet::new();
        found.solutions.retain(|solution| seen.insert(resolved(&solution.path)));
        Ok(found)
    }

    /// Keeps what has changed, itself or in its problem or the settings, in the checkout that holds `named`.
    pub(crate) fn keep_changed(&self, found: &mut Found, named: &Path, reference: &str) -> Result<(), Diagnostic> {
        // CI systems give the commit before a new branch as zeros.
        if reference.len() >= 40 && reference.bytes().all(|byte| byte == b'0') {
            return Ok(());
        }
        let named = resolved(named);
        let changes = Changes::since(reference, named.parent().filter(|_| !named.is_dir()).unwrap_or(&named))?;
        let settings = self.config.path.clone().unwrap_or_else(|| self.top.join(grade_lang::config::FILE_NAME));
        if dependencies::settings_changed(&settings, &changes) {
            return Ok(());
        }
        let problem_changed = |problem: &str| {
            let paths = match self.catalog.ids().any(|id| id == problem) {
                true => places(&self.config.problem_folders, problem),
                false => vec![PathBuf::from(problem)],
            };
            paths.iter().any(|path| dependencies::problem_changed(path, &changes))
        };
        let mut known = HashMap::new();
        found.solutions.retain(|Solution { path, problem, .. }| {
            changes.touch(path) || *known.entry(problem.clone()).or_insert_with(|| problem_changed(problem))
        });
        found.unmatched.retain(|path| changes.touch(Path::new(path)));
        Ok(())
    }

    fn walk(&self, folder: &Path, found: &mut Found) -> Result<(), Diagnostic> {
        let problem_folders: Vec<PathBuf> = self.config.problem_folders.iter().map(|folder| resolved(folder)).collect();
        let is_wanted = |entry: &DirEntry| {
            let holds_problems = || entry.file_type().is_dir() && problem_folders.contains(&resolved(entry.path()));
            entry.depth() == 0 || is_part_of_solution(entry) && !holds_problems()
        };
        let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted);
        while let Some(entry) = entries.next() {
            let entry = entry.map_err(|error| Diagnostic::unreadable(folder, &error.into()))?;
            let path = entry.path().strip_prefix(".").ok().filter(|_| entry.depth() > 0).unwrap_or(entry.path());
            let (key, is_folder) = (self.key(path), entry.depth() == 0 || entry.file_type().is_dir());
            if is_folder {
                let mut rules = self.config.solutions.iter().filter(|rule| rule.files.matches(&key));
                if rules.find_map(|rule| rule.folder) != Some(true) {
                    continue;
                }
                entries.skip_current_dir();
            }
            if self.setting(&key, |rule| rule.skip) != Some(true) {
                self.classify(path, is_folder || self.is_program(path), found);
            }
        }
        Ok(())
    }

    fn classify(&self, path: &Path, is_program: bool, found: &mut Found) {
        let mut warn = |why: &str| found.warnings.push(format!("{} is not graded: {why}", path.display()));
        // A link could have the compiler quote any file of the host's, or hand in the reference solution.
        let entries = || WalkDir::new(path).into_iter().filter_entry(is_part_of_solution).flatten();
        let has_link = || entries().any(|entry| entry.path_is_symlink());
        match self.identify(path) {
            None if is_program => found.unmatched.push(path.display().to_string()),
            None => {}
            Some(_) if has_link() => warn("links are not followed"),
            Some(solution) if is_program => found.solutions.push(solution),
            Some(_) if has_other_suffix(path) => {}
            Some(_) => warn("no language has its suffix"),
        }
    }

    fn is_program(&self, path: &Path) -> bool {
        let starts_like_one = || {
            let mut head = Vec::new();
            File::open(path).and_then(|file| file.take(1024).read_to_end(&mut head)).is_ok()
                && (format::of(&head) != Format::Other || format::interpreter(&head).is_some())
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // `a.out` is a program, and `1.out` an answer.
        let may_be_one = !has_other_suffix(path) || name.ends_with(".out");
        path.is_file() && (self.config.language_of(&name).is_some() || may_be_one && starts_like_one())
    }

    fn identify(&self, path: &Path) -> Option<Solution> {
        let key = self.key(path);
        let named = || self.ids.find_in(&key).filter(|named| named.holds_in(self.catalog));
        // A collection's problem that does not load, as for lack of a reference, counts as no match.
        let collected = || naming::collection_ids(&key).into_iter().find(|id| self.catalog.in_collection(id).is_some());
        let by_path = || match collected() {
            Some(id) if !self.has_own_version(&id) => self.catalog.load(&id).is_ok().then_some(id),
            _ => named().map(|named| named.id.to_owned()),
        };
        let problem = self.setting(&key, |rule| rule.problem.clone()).or_else(by_path)?;
        let expected = self.setting(&key, |rule| rule.expect).filter(|verdict| *verdict != Verdict::Ac);
        Some(Solution { path: path.to_owned(), key, problem, expected })
    }

    /// Whether the user has a problem of this name: their own `1000` comes before a collection's `boj/1000`.
    fn has_own_version(&self, id: &str) -> bool {
        let last = id.rsplit('/').next().unwrap_or(id);
        places(&self.config.problem_folders, last).iter().any(|path| path.exists())
    }

    fn setting<T>(&self, key: &str, value: impl Fn(&SolutionRule) -> Option<T>) -> Option<T> {
        self.config.solutions.iter().filter(|rule| rule.files.covers(key)).find_map(value)
    }

    fn key(&self, path: &Path) -> String {
        let absolute = unfollowed(path);
        let relative = absolute.strip_prefix(&self.top).unwrap_or(path).to_string_lossy();
        relative.replace(std::path::MAIN_SEPARATOR, "/").nfc().collect()
    }
}

/// False for what an editor, a build tool or the system leaves in a folder.
fn is_part_of_solution(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_generated = entry.file_type().is_dir() && (name == "__MACOSX" || Syntax::is_build_folder(&name));
    entry.depth() == 0 || !name.starts_with('.') && !is_generated
}

fn has_other_suffix(path: &Path) -> bool {
    let name = path.to_string_lossy();
    Syntax::of_header(&name).is_some()
        || Syntax::is_product(&name)
        || path.extension().is_some_and(|suffix| OTHER_SUFFIXES.iter().any(|other| suffix.eq_ignore_ascii_case(other)))
}

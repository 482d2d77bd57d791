//! `--only`: one student's new results among the recorded ones of everybody else.

use super::identity::StudentIndex;
use crate::batch::lookup::Lookup;
use grade_base::{diagnostic::Diagnostic, text::escape};
use grade_report::record::{FileAccount, Outcome, Report, Student};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// A result of `--only` that grading the class's download again would undo. It stays until that download has other
/// work from the student.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Appeal {
    student: Student,
    result: Outcome,
    files: Vec<FileAccount>,
    /// The version of the problem that the result is for.
    version: String,
    /// The `fingerprint` of the work in the class's download.
    pub replaced: String,
    /// The download that the new work came in. None when the appeal was judged by other settings than the class.
    download: Option<String>,
}

impl Appeal {
    /// An appeal for `result`, with its student and files taken from `report`.
    pub(super) fn new(report: &Report, result: &Outcome, replaced: String, download: Option<&str>) -> Option<Self> {
        let student = report.students.iter().find(|student| Some(&student.key) == result.student.as_ref())?.clone();
        let files = report.files.iter().filter(|file| is_for(file, result)).cloned().collect();
        let version = report.problem(&result.problem)?.version.clone();
        Some(Self { student, result: result.clone(), files, version, replaced, download: download.map(str::to_owned) })
    }

    pub(super) fn is_about(&self, outcome: &Outcome) -> bool {
        outcome.student == self.result.student && outcome.problem == self.result.problem
    }

    /// Puts the appeal's result among the class's new ones. Returns whether the appeal still stands.
    pub(super) fn restore(&mut self, class: &mut Report, download: &str, warnings: &mut Vec<String>) -> bool {
        let Some(version) = class.problem(&self.result.problem).map(|facts| facts.version.clone()) else { return true };
        let known = StudentIndex::new(&class.students).find(&self.student);
        if class.shard.is_some() || known.is_none() && class.students.iter().any(|other| other.key == self.student.key)
        {
            return true;
        }
        let key = known.map_or(&self.student.key, |index| &class.students[index].key).clone();
        self.result.student = Some(key.clone());
        let fresh = class.results.iter().position(|outcome| self.is_about(outcome));
        let work = fresh.map(|index| &class.results[index]).filter(|outcome| outcome.hand_in.is_some());
        if self.download.as_deref() == Some(download) || work.is_some_and(|work| fingerprint(work) != self.replaced) {
            return false;
        }
        class.students.extend(known.is_none().then(|| self.student.clone()));
        class.files.retain(|file| !is_for(file, &self.result));
        class.files.extend(self.files.iter().map(|file| FileAccount { student: Some(key.clone()), ..file.clone() }));
        class.files.sort_by(|one, other| one.path.cmp(&other.path));
        match fresh {
            Some(index) => class.results[index] = self.result.clone(),
            None => class.results.push(self.result.clone()),
        }
        let (problem, since) =
            (&self.result.problem, if version == self.version { "" } else { ", which has changed since" });
        warnings.push(format!("{key} keeps the result of --only on problem {problem}{since}; --only grades it anew"));
        true
    }
}

fn is_for(file: &FileAccount, result: &Outcome) -> bool {
    file.student == result.student && file.problem.as_ref() == Some(&result.problem)
}

/// A digest of the work that a result is for, and of nothing that grading found.
pub(super) fn fingerprint(outcome: &Outcome) -> String {
    let later = outcome.hand_in.as_ref().and_then(|hand_in| hand_in.later.last()?.result.as_deref());
    let sources = later.unwrap_or(outcome).hand_in.iter().flat_map(|hand_in| &hand_in.sources);
    let texts: Vec<&String> = sources.map(|source| &source.text).collect();
    let name = later.unwrap_or(outcome).submission.rsplit('/').next();
    blake3::hash(format!("{name:?} {texts:?}").as_bytes()).to_hex()[..16].to_owned()
}

/// The keys of the students whom `--only` names. It refuses one who has another key in the `recorded` results, and so
/// would get a second row, or a namesake's.
pub(super) fn chosen(
    typed: &[String],
    students: &[Student],
    recorded: &[Student],
) -> Result<HashSet<String>, Diagnostic> {
    let (lookup, present, earlier) = (Lookup::new(students), StudentIndex::new(students), StudentIndex::new(recorded));
    let earlier_lookup = Lookup::new(recorded);
    let mut keys = HashSet::new();
    for place in typed.iter().map(|text| lookup.by_text(text)).collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
        let student = &students[place];
        let by_key = recorded.iter().position(|old| old.key == student.key);
        let mut names = [&student.key].into_iter().chain(&student.id).chain(&student.name);
        let by_name = || names.find_map(|name| earlier_lookup.by_text(name).ok()?.first().copied());
        let same = earlier.find(&present.identity(place));
        let now = escape(&student.key);
        if by_key.is_some() && same != by_key {
            let message = format!("`{now}` has another id in the earlier results, and may be a namesake");
            return Err(Diagnostic::new(message).fix("give the whole download"));
        } else if let (None, Some(old)) = (by_key, same.or_else(by_name)) {
            let message = format!("the earlier results call the student `{now}` `{}`", escape(&recorded[old].key));
            return Err(Diagnostic::new(message).fix("grade the whole class with this roster first"));
        }
        keys.insert(student.key.clone());
    }
    Ok(keys)
}

/// The earlier report, with the results, files and details of the students in `keys` taken from `fresh`.
pub(super) fn keeping_the_rest(earlier: &Report, fresh: Report, keys: &HashSet<String>) -> Report {
    let mut report = Report { shard: None, error: None, ..earlier.clone() };
    let is_chosen = |student: &Option<String>| student.as_ref().is_some_and(|key| keys.contains(key));
    report.results.retain(|outcome| fresh.result(&outcome.student, &outcome.problem).is_none());
    report.files.retain(|file| {
        !is_chosen(&file.student) || file.problem.as_deref().is_some_and(|id| fresh.result(&file.student, id).is_none())
    });
    let fresh_paths: HashSet<&str> =
        fresh.files.iter().filter(|file| is_chosen(&file.student)).map(|file| &*file.path).collect();
    report.files.retain(|file| file.student.is_some() || !fresh_paths.contains(&*file.path));
    for file in fresh.files.iter().filter(|file| is_chosen(&file.student)) {
        if !report.files.iter().any(|kept| kept.path == file.path && kept.student == file.student) {
            report.files.push(file.clone());
        }
    }
    report.files.sort_by(|one, other| one.path.cmp(&other.path));
    for student in fresh.students.into_iter().filter(|student| keys.contains(&student.key)) {
        match report.students.iter_mut().find(|old| old.key == student.key) {
            Some(old) => *old = known_also_as(student, old),
            None => report.students.push(student),
        }
    }
    for facts in fresh.problems {
        match report.problems.iter_mut().find(|old| old.id == facts.id) {
            Some(old) => *old = facts,
            None => report.problems.push(facts),
        }
    }
    report.results.extend(fresh.results);
    report.results.sort_by_cached_key(|outcome| {
        let row = report.students.iter().position(|student| Some(&student.key) == outcome.student.as_ref());
        (row, report.problems.iter().position(|facts| facts.id == outcome.problem))
    });
    report
}

/// The student with the earlier run's aliases and upload address added, which a file that came by mail lacks.
fn known_also_as(mut student: Student, earlier: &Student) -> Student {
    let new_aliases: Vec<_> = student.aliases.into_iter().filter(|alias| !earlier.aliases.contains(alias)).collect();
    student.aliases = [&earlier.aliases[..], &new_aliases].concat();
    if student.upload_prefixes.is_empty() {
        student.upload_prefixes.clone_from(&earlier.upload_prefixes);
    }
    Student { id: student.id.or(earlier.id.clone()), name: student.name.or(earlier.name.clone()), ..student }
}

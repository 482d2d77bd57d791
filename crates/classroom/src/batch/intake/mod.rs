//! From a class's download to one submission per student and problem, with an account of every file.
//!
//! `scan` lists the files. A layout (an LMS's, `plain` or `pattern`) says whose each is and which problem it names.
//! `students` joins the owners to the roster, and `choose` picks each student's programs.

mod attempts;
mod candidate;
mod choose;
mod code;
mod download;
mod environments;
mod layout;
mod lookalikes;
mod other_exercises;
pub(super) mod paths;
mod pattern;
mod place;
mod plain;
mod problem_names;
pub mod programs;
mod scan;
mod spool;
mod students;
mod wanted;
mod written;

use super::roster::Roster;
use anyhow::Result;
use candidate::Candidate;
use choose::ProgramPicker;
pub(super) use download::{Download, Layout, LmsFile, namesakes};
use grade_base::{source::Source, text, units::KIB};
use grade_judge::problem::Problem;
use grade_lang::config::Config;
use grade_report::record::{Fate, FileAccount, HandIn, Points, ProblemFacts, Report, SourceText, Student};
use itertools::Itertools;
use other_exercises::OtherExercises;
pub use paths::shared_start;
pub use pattern::Pattern;
use place::Placement;
pub(super) use place::{Identity, Timing};
pub(super) use problem_names::ProblemMention;
pub use problem_names::ProblemNames;
use scan::ScannedFile;
pub(super) use scan::{FileKind, MAX_METADATA_BYTES};
use spool::SpooledFile;
pub(super) use spool::read_all;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};
pub(super) use students::{Member, UnknownOwners};
pub use wanted::Wanted;
pub(super) use written::programs_in;

/// How much of a submission's source the results keep.
const SHOWN_BYTES: usize = 24 * KIB as usize;
const LINK_OUTSIDE: &str = "it is a link that points outside the submission";

pub struct Options<'a> {
    pub problem_names: ProblemNames,
    /// Which files each graded problem wants.
    pub wanted: Vec<Wanted>,
    pub config: &'a Config,
    /// The layouts of the systems that the download may come from.
    pub layouts: &'a [&'a dyn Layout],
    pub pattern: Option<&'a Pattern>,
    pub name_encoding: Option<grade_base::archive::NameEncoding>,
    pub roster: Option<&'a Roster>,
}

/// A download, read and matched to students. Every file has a `FileAccount`, and every member a submission for every
/// problem.
pub struct Class {
    pub layouts: Vec<&'static str>,
    pub members: Vec<Member>,
    pub files: Vec<FileAccount>,
    pub unknown_owners: BTreeSet<UnknownOwners>,
}

pub struct Submission {
    /// The path of the submission's main file.
    pub name: String,
    /// When it was handed in, and its attempts. The sources are left out, and stay on disk until they are needed.
    pub hand_in: HandIn,
    pub work: Work,
    /// The paths in the download that make its program.
    pub paths: Vec<String>,
    /// The programs of the attempts before it, the oldest first.
    pub earlier: Vec<Submission>,
}

pub enum Work {
    Program(Program),
    /// Holds the reason why the submission cannot be graded.
    Ungradable(String),
    Missing,
}

pub struct Program {
    /// The main file is the first.
    pub(super) files: Vec<(String, SpooledFile)>,
    data: Vec<(String, SpooledFile)>,
    /// The name under which a lone file is graded, so that identical files share a result that names neither student.
    neutral_name: Option<String>,
    is_source: bool,
}

impl Submission {
    fn new(name: String, hand_in: HandIn, work: Work) -> Self {
        Self { name, hand_in, work, paths: Vec::new(), earlier: Vec::new() }
    }

    pub(super) fn program(&self) -> Option<&Program> {
        if let Work::Program(program) = &self.work { Some(program) } else { None }
    }

    /// Adds an earlier attempt's submission for the same problem, if it is a program that this one replaced. `paths`
    /// are all of that attempt's files.
    fn add_earlier(&mut self, earlier: Self, paths: &[&str]) {
        let listed = self.hand_in.earlier.iter_mut().find(|attempt| paths.contains(&&*attempt.submission));
        if let (Some(attempt), Work::Program(_)) = (listed, &earlier.work) {
            attempt.submission.clone_from(&earlier.name);
            self.earlier.push(earlier);
        }
    }
}

impl Program {
    fn staged(&self) -> Vec<(String, SpooledFile)> {
        let Some(name) = &self.neutral_name else { return self.files.clone() };
        vec![(name.clone(), self.files[0].1.clone())]
    }

    pub fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        for (path, stored) in self.staged().into_iter().chain(self.data.clone()) {
            hasher.update(blake3::hash(path.as_bytes()).as_bytes()).update(stored.digest.as_bytes());
        }
        hasher.finalize()
    }

    /// The program's source, ready to build. The files keep their own names if the problem adds files, which replace or
    /// import them by name.
    pub fn source(&self, problem: &Problem) -> Result<Source> {
        match problem.constraints.included.is_empty() {
            true => self.read("the submission", &self.staged()),
            false => Ok(Source { entry: None, ..self.read("the submission", &self.files)? }),
        }
    }

    fn read(&self, name: &str, files: &[(String, SpooledFile)]) -> Result<Source> {
        let entry = (files.len() > 1).then(|| files[0].0.clone());
        Ok(Source { entry, data: read_all(&self.data)?, ..Source::new(name, read_all(files)?) })
    }

    pub fn source_texts(&self) -> Result<Vec<SourceText>> {
        let mut left = SHOWN_BYTES;
        let mut texts = Vec::new();
        for (path, stored) in self.files.iter().filter(|_| self.is_source) {
            let whole = text::decode(&stored.read()?).text;
            let shown = (0..=left.min(whole.len())).rev().find_map(|end| whole.get(..end)).unwrap_or_default();
            left -= shown.len();
            texts.push(SourceText { path: path.clone(), text: shown.to_owned(), cut: shown.len() < whole.len() });
        }
        Ok(texts)
    }
}

impl Class {
    pub fn read_download(download: &Path, options: &Options) -> Result<Self> {
        let mut found = scan::scan(download, options)?;
        let (places, layouts) = layout::recognise(download, &mut found, options)?;
        Self::gather(found, &places, layouts, options)
    }

    /// Reads a folder that is all one student's, so that it is graded as it would be in a batch.
    pub fn of_one_student(folder: &Path, options: &Options) -> Result<Self> {
        let found = scan::scan(folder, options)?;
        let places = layout::all_one_students(&found, &options.problem_names);
        Self::gather(found, &places, Vec::new(), options)
    }

    fn gather(
        mut found: Vec<ScannedFile>,
        places: &[Option<Placement>],
        layouts: Vec<&'static str>,
        options: &Options,
    ) -> Result<Self> {
        for (file, place) in found.iter_mut().zip(places) {
            let own = place.as_ref().map_or("", |place| &file.path[..place.root]);
            if file.target.as_ref().is_some_and(|target| !own.is_empty() && !target.starts_with(&format!("{own}/"))) {
                file.kind = FileKind::refused(LINK_OUTSIDE);
            }
        }
        let (mut members, unknown_owners) = students::gather(&found, places, options.roster);
        let mut accounts: BTreeMap<usize, Vec<FileAccount>> = BTreeMap::new();
        let placed = |index: &usize| Some((&found[*index], places[*index].as_ref()?));
        let pick = |member: &Member, other_exercises: &OtherExercises, is_wanted: &dyn Fn(&Placement) -> bool| {
            let files = member.files.iter().filter_map(placed).filter(|(_, place)| is_wanted(place));
            let mut picker = ProgramPicker {
                files: files.map(|(found, place)| Candidate::new(found, place, &member.student.key)).collect(),
                problems: options.problem_names.graded(),
                wanted: &options.wanted,
                other_exercises,
                config: options.config,
            };
            picker.submissions().map(|submissions| (submissions, picker.files))
        };
        let mut other_exercises = OtherExercises::default();
        for member in &members {
            let programs = member.files.iter().filter_map(placed).filter(|(file, _)| file.kind.is_program());
            other_exercises.note_assigned(programs.map(|(_, place)| place), options.problem_names.graded().len());
        }
        let first_picks = members.iter().map(|member| pick(member, &other_exercises, &|_| true));
        let first_picks = first_picks.collect::<Result<Vec<_>>>()?;
        first_picks.iter().for_each(|(_, files)| other_exercises.note_unused(files));
        for (member, (mut own, mut files)) in members.iter_mut().zip(first_picks) {
            let own_places = || member.files.iter().filter_map(placed).map(|(_, place)| place);
            if own_places().any(|place| (0..own.len()).any(|problem| other_exercises.rule_out(problem, place))) {
                (own, files) = pick(member, &other_exercises, &|_| true)?;
            }
            let attempts: BTreeSet<_> = own_places().filter_map(|place| place.timing.attempt.as_ref()).collect();
            for attempt in attempts.iter().rev().skip(1).rev() {
                let (then, files) =
                    pick(member, &other_exercises, &|place| place.timing.attempt.as_ref() == Some(attempt))?;
                let paths: Vec<&str> = files.iter().map(|file| &*file.account.path).collect();
                own.iter_mut().zip(then).for_each(|(latest, earlier)| latest.add_earlier(earlier, &paths));
            }
            for (problem, submission) in own.iter_mut().enumerate().filter(|(_, own)| matches!(own.work, Work::Missing))
            {
                if member.ambiguous_files.iter().filter_map(placed).any(|(_, place)| place.mention.may_be(problem)) {
                    submission.work =
                        Work::Ungradable("a file may be this student's, but its name leaves doubt".into());
                } else if let Some(unknown) = unknown_owners.first().filter(|_| member.files.is_empty()) {
                    submission.work = Work::Ungradable(unknown.reason().into());
                }
            }
            member.submissions = own;
            member.own_files = written::latest(member.files.iter().filter_map(placed));
            for (index, file) in member.files.iter().zip(files) {
                accounts.entry(*index).or_default().push(file.account);
            }
        }
        for Member { student, ambiguous_files, .. } in &members {
            let choice = student.id.iter().chain(&student.name).join(" ");
            let reason = "its name does not tell which student of the roster it is from";
            for &index in ambiguous_files {
                let own =
                    accounts.entry(index).or_insert_with(|| vec![account(&found[index], Fate::Ambiguous, reason)]);
                for account in own.iter_mut().filter(|account| account.fate == Fate::Ambiguous) {
                    account.choices.push(choice.clone());
                }
            }
        }
        let unowned_reason =
            if options.pattern.is_some() { "its path does not fit the pattern" } else { "its path names no student" };
        let accounted = |(index, file): (usize, &ScannedFile)| {
            let fate = if file.kind.is_program() { Fate::Ambiguous } else { Fate::Skipped };
            accounts.remove(&index).unwrap_or_else(|| vec![account(file, fate, unowned_reason)])
        };
        let files = found.iter().enumerate().flat_map(accounted).collect();
        Ok(Self { layouts, members, files, unknown_owners })
    }

    pub(super) fn submissions(&self) -> impl Iterator<Item = &Submission> {
        self.members.iter().flat_map(|member| &member.submissions)
    }

    pub fn students(&self) -> Vec<Student> {
        self.members.iter().map(|member| member.student.clone()).collect()
    }

    /// The class and its problems, with no result yet.
    pub fn ungraded(&self, problems: &[Problem]) -> Report {
        let facts = |problem: &Problem| ProblemFacts {
            id: problem.id.clone(),
            title: problem.title.clone(),
            max_score: Points(problem.max_score()),
            ..ProblemFacts::default()
        };
        let problems = problems.iter().map(facts).collect();
        Report { students: self.students(), files: self.files.clone(), problems, ..Report::default() }
    }

    /// Whether everything that may be a submission has a student and can be graded.
    pub fn is_fully_matched(&self) -> bool {
        let is_ungradable = |submission: &Submission| matches!(submission.work, Work::Ungradable(_));
        !self.files.iter().any(FileAccount::is_stray) && !self.submissions().any(is_ungradable)
    }

    /// The program of a class of one, under its own names; or why there is none.
    pub fn only_source(&self, name: String) -> Result<Result<Source, &str>> {
        Ok(match self.submissions().next().map(|submission| &submission.work) {
            Some(Work::Program(program)) => Ok(program.read(&name, &program.files)?),
            Some(Work::Ungradable(reason)) => Err(reason),
            Some(Work::Missing) | None => Err("there is no program in it"),
        })
    }
}

/// A file's account. `fate` and `reason` apply to readable code, and any other kind of file has its own.
fn account(file: &ScannedFile, fate: Fate, reason: &str) -> FileAccount {
    let (fate, reason) = match &file.kind {
        FileKind::Code(_, Ok(_)) => (fate, reason),
        FileKind::Code(_, Err(reason)) => (Fate::Refused, reason.as_str()),
        FileKind::Data(_) => (Fate::Skipped, scan::NOT_A_PROGRAM),
        FileKind::Metadata(_) => (Fate::Skipped, "it is the LMS's own record"),
        FileKind::Other(reason) | FileKind::Junk(reason) => (Fate::Skipped, *reason),
    };
    let reason = Some(reason.to_owned());
    FileAccount { path: file.path.clone(), fate, student: None, problem: None, reason, choices: Vec::new() }
}

#[cfg(test)]
mod tests;

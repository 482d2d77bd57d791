//! The record of a class: all that its grades follow from.
//!
//! A run changes the `Record` in three steps: `restate` takes its flags, `decide` its sheet of adjustments, and
//! `take_class` or `take_appeal` its results. `report` then works out the grades, and every output is made from those.

mod appeals;
mod changes;
mod decisions;
mod identity;
mod settings;
mod sheets;

use super::{adjust, lms::SYSTEMS, roster::SavedRoster};
use appeals::{Appeal, fingerprint};
pub(super) use changes::Changes;
use decisions::Decision;
use grade_base::{
    diagnostic::Diagnostic,
    text::{clip, counted, escape},
};
use grade_report::record::{Alias, AttemptPolicy, Outcome, Report, SourceText, Student};
use identity::StudentIndex;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
pub use settings::{Setting, Settings};
pub use sheets::Sheets;
use std::collections::HashSet;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub settings: Settings,
    /// What `grader.yaml` said at the last run. Only what it has changed since counts as stated.
    course: Option<Settings>,
    /// The roster as saved results show it, which serves until a sheet is given.
    listed: Option<SavedRoster>,
    decisions: Vec<Decision>,
    appeals: Vec<Appeal>,
    /// The download of the whole class, as a path from the folder.
    download: Option<String>,
    /// What the programs earned. Weights, lateness and decisions are applied to a copy.
    pub results: Report,
    /// The present run states a sheet of adjustments.
    #[serde(skip)]
    has_new_adjustments: bool,
    /// The present run changes the encoding of file names, and so perhaps every path.
    #[serde(skip)]
    renames_files: bool,
}

impl Record {
    /// The record that saved results imply. It is all there is of a folder that has only `results.json`.
    pub fn of_results(mut results: Report) -> Self {
        // The first release saved no aliases.
        for student in results.students.iter_mut().filter(|student| student.aliases.is_empty()) {
            let alias =
                Alias { ids: student.id.iter().cloned().collect(), name: student.name.clone(), ..Alias::default() };
            student.aliases.extend((alias != Alias::default()).then_some(alias));
        }
        let (settings, decisions) = (Settings::of_results(&results), decisions::read_from(&results));
        Self { settings, decisions, listed: SavedRoster::of(&results), results, ..Self::default() }
    }

    /// Merges this run's flags, and what has changed in `grader.yaml`, into the settings. Returns a message on the
    /// settings that are remembered from earlier runs.
    pub fn restate(&mut self, flags: Settings, course: Settings, forget: &[Setting]) -> String {
        let mut earlier = std::mem::take(&mut self.settings);
        let name_encoding = earlier.text(Setting::NameEncoding).map(str::to_owned);
        let stated_anywhere = flags.clone().over(course.clone());
        let remembered = earlier.besides(&stated_anywhere).filter(|setting| !forget.contains(setting)).join(", ");
        let mut course_news = course.clone().changed_since(self.course.as_ref().unwrap_or(&earlier));
        let mut said = String::new();
        // Where the record has never seen `grader.yaml`, a difference may come from a flag that is to be remembered.
        if self.course.is_none() && !flags.has(Setting::Assignment) {
            let recorded = earlier.clone().over(course_news.clone());
            let lines = course_news.over(earlier.clone()).changes_since(&recorded);
            for line in lines.iter().filter(|line| !line.starts_with("--problem")) {
                said += &format!("Not taken from grader.yaml, as the results have another value: {line}\n");
            }
            course_news = recorded.changed_since(&earlier);
            course_news.set_problems(course.problems().to_vec());
        }
        for setting in forget {
            earlier.forget(*setting);
            course_news.forget(*setting);
        }
        if forget.contains(&Setting::Roster) || flags.has(Setting::Roster) || course.has(Setting::Roster) {
            self.listed = None;
        }
        if forget.contains(&Setting::Adjust) {
            self.decisions.clear();
        }
        let stated = flags.over(course_news);
        self.has_new_adjustments = stated.has(Setting::Adjust);
        self.settings = stated.over(earlier);
        self.renames_files = self.settings.text(Setting::NameEncoding) != name_encoding.as_deref();
        self.course = Some(course.over(self.course.take().unwrap_or_default()));
        if !remembered.is_empty() {
            said += &format!("Remembered from the earlier run: {remembered}. --forget drops one.\n");
        }
        said
    }

    pub fn has_results(&self) -> bool {
        !self.results.results.is_empty()
    }

    pub fn sheets(&self) -> Result<Sheets, Diagnostic> {
        let mut sheets = Sheets::read(&self.settings)?;
        sheets.roster = sheets.roster.or_else(|| self.listed.as_ref().map(SavedRoster::roster));
        Ok(sheets)
    }

    /// Refuses results that would take the place of another class's or another assignment's. `download` is None for
    /// saved results.
    pub fn check_same_class(&self, class: &Report, download: Option<&str>) -> Result<(), Diagnostic> {
        let (before, now) = (with_files(&self.results), with_files(class));
        let (earlier, present) = (StudentIndex::new(&before), StudentIndex::new(&now));
        let gone: Vec<String> = before.iter().filter(|student| !present.knows(student)).map(Student::label).collect();
        let has_newcomers = now.iter().any(|student| !earlier.knows(student));
        // A pattern or an encoding may give the very same files to students of other names.
        let paths: HashSet<&str> = self.results.files.iter().map(|file| &*file.path).collect();
        let is_same_download = download.is_some() && self.download.as_deref() == download;
        let has_same_files =
            is_same_download && (self.renames_files || class.files.iter().all(|file| paths.contains(&*file.path)));
        let is_most = gone.len() * 2 + usize::from(has_newcomers) > before.len() && !gone.is_empty();
        let shares_a_problem = class.problems.iter().any(|facts| self.results.problem(&facts.id).is_some());
        let message = if is_most && !(has_same_files && has_newcomers) {
            let (count, names) = (counted(before.len(), "student"), escape(&clip(&gone.join(", "), 200)));
            format!("--out holds another class: of its {count} with work, this has nothing from {names}")
        } else if !shares_a_problem && !self.results.problems.is_empty() && !is_same_download {
            "--out holds another assignment, with none of these problems".to_owned()
        } else {
            return Ok(());
        };
        Err(Diagnostic::new(message).fix(
            "choose another --out, add --fresh to move the old record aside, or add one student's work with --only",
        ))
    }

    /// The keys of the students whom `--only` names; None when it names nobody.
    pub fn choose(&self, only: &[String], class: &Report) -> Result<Option<HashSet<String>>, Diagnostic> {
        (!only.is_empty()).then(|| appeals::chosen(only, &class.students, &self.results.students)).transpose()
    }

    /// Replaces the decisions by those of the sheet, if this run states one. `class` needs no results yet. In an appeal
    /// the other students keep each decision that the sheet does not speak of. Returns warnings.
    pub fn decide(
        &mut self,
        sheets: &Sheets,
        class: &Report,
        only: Option<&HashSet<String>>,
    ) -> Result<Vec<String>, Diagnostic> {
        let Some(sheet) = sheets.adjustments.as_ref().filter(|_| self.has_new_adjustments) else {
            return Ok(Vec::new());
        };
        let mut class =
            only.map_or_else(|| class.clone(), |keys| appeals::keeping_the_rest(&self.results, class.clone(), keys));
        adjust::weigh(&mut class, &self.settings.weights);
        let (rulings, warnings) = sheet.resolve(&class)?;
        let index = StudentIndex::new(&class.students);
        let stated = rulings.into_iter().map(|((student, problem), ruling)| {
            Decision::new(&class, index.identity(student), problem.map(|place| &*class.problems[place].id), ruling)
        });
        let is_left_out = |place: usize| only.is_some_and(|keys| !keys.contains(&class.students[place].key));
        self.decisions.retain(|old| old.target(&index).map_or(only.is_some(), |(place, _)| is_left_out(place)));
        self.add_decisions(stated.collect(), &index);
        Ok(warnings)
    }

    fn add_decisions(&mut self, decisions: Vec<Decision>, index: &StudentIndex) {
        let targets: HashSet<_> = decisions.iter().filter_map(|new| new.target(index)).collect();
        self.decisions.retain(|old| old.target(index).is_none_or(|target| !targets.contains(&target)));
        self.decisions.extend(decisions);
    }

    /// For `grade report`: takes saved results with the settings and decisions that they show.
    pub fn take_saved(&mut self, results: Report) {
        let mut saved = Self::of_results(results);
        if self.settings.has(Setting::Problem) {
            saved.settings.forget(Setting::Problem);
        }
        self.settings = saved.settings.over(std::mem::take(&mut self.settings));
        let index = StudentIndex::new(&saved.results.students);
        saved.decisions.iter_mut().for_each(|decision| decision.learn_privacy(&self.decisions, &index));
        self.add_decisions(saved.decisions, &index);
        if !self.settings.has(Setting::Roster) && saved.listed.is_some() {
            self.listed = saved.listed;
        }
        self.appeals.clear();
        self.results = saved.results;
    }

    /// Takes the results of the whole class, but keeps those of appeals. Returns warnings.
    pub fn take_class(&mut self, mut results: Report, download: &str) -> Vec<String> {
        let earlier = std::mem::take(&mut self.results);
        let mut warnings = Vec::new();
        self.appeals.retain_mut(|appeal| appeal.restore(&mut results, download, &mut warnings));
        if results.similarity.is_none() && earlier.similarity.is_some() {
            match sources(&earlier).eq(sources(&results)) {
                true => results.similarity = earlier.similarity,
                false => warnings.push("the programs have changed; give --similar to compare them again".to_owned()),
            }
        }
        let index = StudentIndex::new(&results.students);
        self.decisions.iter_mut().for_each(|decision| decision.follow(&index));
        (self.results, self.download) = (results, Some(download.to_owned()));
        warnings
    }

    /// Takes the results of the students of `--only`. `is_judged_apart` says that their run had limits or rules of its
    /// own. Returns warnings.
    pub fn take_appeal(
        &mut self,
        mut results: Report,
        keys: &HashSet<String>,
        download: &str,
        is_judged_apart: bool,
    ) -> Vec<String> {
        let mut warnings = Vec::new();
        for facts in &mut results.problems {
            match self.results.problem(&facts.id).filter(|old| old.version != facts.version) {
                Some(old) if is_judged_apart => *facts = old.clone(),
                Some(_) => warnings.push(format!(
                    "problem {} has changed, and the other students keep their results on the old one",
                    facts.id
                )),
                None => {}
            }
        }
        // An appeal's download may hold only the file in question.
        let is_recorded = |new: &Outcome| self.results.result(&new.student, &new.problem).is_some();
        results.results.retain(|outcome| outcome.hand_in.is_some() || !is_recorded(outcome));
        for outcome in results.results.iter().filter(|outcome| outcome.hand_in.is_some()) {
            let standing = self.appeals.iter().position(|appeal| appeal.is_about(outcome));
            let recorded = self.results.result(&outcome.student, &outcome.problem).map(fingerprint);
            let replaced = standing.map(|index| self.appeals.remove(index).replaced).or(recorded).unwrap_or_default();
            if is_judged_apart || fingerprint(outcome) != replaced {
                self.appeals.extend(Appeal::new(&results, outcome, replaced, (!is_judged_apart).then_some(download)));
            }
        }
        self.results = appeals::keeping_the_rest(&self.results, results, keys);
        warnings
    }

    /// The record's report without the comments that an upload might show to a team.
    pub(super) fn for_upload(&self, report: &Report, warnings: &mut Vec<String>) -> Report {
        let mut report = report.clone();
        let names = clip(&decisions::remove_private_comments(&self.decisions, &mut report).join(", "), 400);
        if !names.is_empty() {
            warnings.push(format!(
                "the upload lacks the comments for {names}, which may be teams; give a roster with names, or use those names in --adjust"
            ));
        }
        report
    }

    /// The grades that follow from the record, and warnings about them.
    pub fn report(&self, sheets: &Sheets) -> Result<(Report, Vec<String>), Diagnostic> {
        let (deadline, attempt) = (self.settings.deadline(), self.settings.choice(Setting::Attempt));
        let mut report = Report { deadline, attempt, ..self.results.clone() };
        let mut warnings = Vec::new();
        adjust::weigh(&mut report, &self.settings.weights);
        for list in sheets.lists() {
            list.add_times(&mut report);
            warnings.extend(list.unreadable_times().filter(|_| report.deadline.is_some()));
            for student in &mut report.students {
                SYSTEMS.iter().for_each(|lms| lms.address(student, list));
            }
        }
        let unused = decisions::write_into(&self.decisions, &mut report);
        let lead = "this adjustment is kept, and unused while its student or problem is absent";
        warnings.extend(unused.iter().map(|decision| format!("{lead}: {}", decision.describe())));
        let has_ungraded_attempt = |outcome: &&Outcome| {
            let earlier = outcome.hand_in.iter().flat_map(|hand_in| &hand_in.earlier);
            earlier.clone().all(|it| it.result.is_none()) && earlier.clone().any(|it| it.submitted_at.is_some())
        };
        let ungraded =
            report.results.iter().filter(has_ungraded_attempt).filter_map(|outcome| outcome.student.as_ref());
        let names = clip(&ungraded.sorted().dedup().join(", "), 200);
        if self.settings.attempt_policy() == AttemptPolicy::Best && !names.is_empty() {
            warnings.push(format!("the last attempt counts for {names}, as no earlier one has been graded"));
        }
        warnings.extend(adjust::compute_scores(&mut report, self.settings.attempt_policy())?);
        Ok((report, warnings))
    }
}

/// The students who have a file in the download.
fn with_files(class: &Report) -> Vec<Student> {
    let owners: HashSet<&String> = class.files.iter().filter_map(|file| file.student.as_ref()).collect();
    class.students.iter().filter(|student| owners.contains(&student.key)).cloned().collect()
}

fn sources(report: &Report) -> impl Iterator<Item = (&Option<String>, &Vec<SourceText>)> {
    report.results.iter().filter_map(|outcome| Some((&outcome.student, &outcome.hand_in.as_ref()?.sources)))
}

//! Hands a class's programs, and what grading found of them, to `similarity`.

use super::intake::{Class, Member, Work, programs_in, read_all};
use crate::similarity::{self, File, Program, WrongOutput};
use anyhow::Result;
use grade_base::{
    archive,
    diagnostic::Diagnostic,
    progress::Progress,
    source::{Source, SourceFile},
    text,
};
use grade_judge::problem::Problem;
use grade_lang::{config::Config, syntax::Syntax};
use grade_report::record::{Fate, NotCompared, Outcome, Similarity, Verdict};
use itertools::Itertools;
use std::{collections::HashMap, path::Path};

/// Everything to compare, as it is gathered: first this term's class, then any earlier ones.
pub struct Corpus {
    problems: Vec<String>,
    programs: Vec<Program>,
    starters: Vec<File>,
    not_compared: Vec<NotCompared>,
}

impl Corpus {
    /// With no problems given, every program is compared, whatever it is for.
    pub fn new(problems: &[Problem], config: &Config) -> Self {
        let included = problems.iter().flat_map(|problem| &problem.constraints.included).flat_map(|set| &set.files);
        let provided = problems.iter().flat_map(|problem| &problem.interface.additions).flat_map(|set| &set.provided);
        let projects = problems.iter().filter_map(Problem::project).flat_map(|project| &project.starter);
        let starters = included.chain(provided).chain(projects).filter_map(|file| readable(file, config));
        Self {
            problems: problems.iter().map(|problem| problem.id.clone()).collect(),
            programs: Vec::new(),
            starters: starters.collect(),
            not_compared: Vec::new(),
        }
    }

    /// Adds the code that students were given: a file, a folder or a ZIP file.
    pub fn add_starter(&mut self, path: &Path, config: &Config) -> Result<()> {
        let unpacked = tempfile::tempdir()?;
        let is_zip = path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"));
        if is_zip {
            archive::unpack(path, unpacked.path())?;
        }
        let is_visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let starter = Source::read_only(if is_zip { unpacked.path() } else { path }, is_visible)?;
        let files: Vec<File> = starter.files.iter().filter_map(|file| readable(file, config)).collect();
        if files.is_empty() {
            let message = format!("there is no source file in the starter {}", path.display());
            return Err(Diagnostic::new(message).fix("name the code that students were given").into());
        }
        self.starters.extend(files);
        Ok(())
    }

    /// Adds a class's programs, and returns how many. `earlier` names an earlier term's class, and is put before its
    /// students and files.
    pub fn add_class(&mut self, class: &Class, earlier: Option<&str>, config: &Config) -> Result<usize> {
        let within = |name: &str| earlier.map_or(name.to_owned(), |term| format!("{term}/{name}"));
        let before = self.programs.len();
        let mut written = Vec::new();
        for Member { student, submissions, own_files, .. } in &class.members {
            if self.problems.is_empty() {
                written.extend(programs_in(own_files, config)?.into_iter().map(|source| (student, None, source)));
            }
            for (problem, submission) in self.problems.iter().zip(submissions) {
                let Some(program) = submission.program() else { continue };
                written.push((student, Some(problem), Source::new(&submission.name, read_all(&program.files)?)));
            }
        }
        // Every member of a team has the team's program, and the first stands for them all.
        for (student, problem, source) in written.iter().unique_by(|(_, problem, source)| (*problem, &source.name)) {
            let submission = within(&source.name);
            let files: Vec<File> = source.files.iter().filter_map(|file| readable(file, config)).collect();
            let Some(main) = files.first() else {
                self.not_compared.push(NotCompared { submission, reason: "it is not source code".to_owned() });
                continue;
            };
            let language = config.language_of(&main.path).map_or("headers".into(), |(known, _)| known.name.clone());
            self.programs.push(Program {
                student: within(&student.key),
                is_earlier: earlier.is_some(),
                submission,
                problem: problem.cloned(),
                language,
                files,
                wrong_output: None,
            });
        }
        for (name, reason) in self.left_out(class) {
            self.not_compared.push(NotCompared { submission: within(name), reason: reason.to_owned() });
        }
        Ok(self.programs.len() - before)
    }

    /// The files that may be programs, and cannot be read or have no student.
    fn left_out<'a>(&self, class: &'a Class) -> Vec<(&'a str, &'a str)> {
        let unread = class.files.iter().filter(|file| file.is_stray() || file.fate == Fate::Refused);
        let mut left_out: Vec<_> =
            unread.map(|file| (&*file.path, file.reason.as_deref().unwrap_or_default())).collect();
        for submission in class.submissions().filter(|submission| !submission.name.is_empty()) {
            if let Work::Ungradable(reason) = &submission.work {
                left_out.push((&submission.name, reason));
            }
        }
        left_out.sort_unstable();
        left_out.dedup_by_key(|(name, _)| *name);
        left_out
    }

    /// Compares the programs, with their wrong outputs as further evidence. Only the pairs that the page shows are
    /// kept.
    pub fn compare_graded(mut self, results: &[Outcome], jobs: usize, progress: &Progress) -> Result<Similarity> {
        let keyed =
            results.iter().filter_map(|outcome| Some(((outcome.student.as_deref()?, &*outcome.problem), outcome)));
        let outcomes: HashMap<(&str, &str), &Outcome> = keyed.collect();
        for program in self.programs.iter_mut().filter(|program| !program.is_earlier) {
            let outcome = program.problem.as_deref().and_then(|problem| outcomes.get(&(&*program.student, problem)));
            program.wrong_output = outcome.and_then(|outcome| wrong_output(outcome));
        }
        let mut similarity = self.compare(jobs, progress)?;
        similarity::drop_ordinary_pairs(&mut similarity);
        Ok(similarity)
    }

    pub fn compare(self, jobs: usize, progress: &Progress) -> Result<Similarity> {
        let mut similarity = similarity::compare(&self.programs, &self.starters, jobs, progress)?;
        similarity.not_compared.extend(self.not_compared);
        Ok(similarity)
    }
}

fn readable(file: &SourceFile, config: &Config) -> Option<File> {
    let known = config.language_of(&file.path).map(|(language, _)| language.syntax);
    let syntax = known.or(Syntax::of_header(&file.path))?;
    // The page counts a lone carriage return as a line's end, so the parser must too.
    let text = text::decode(&file.bytes).text.replace("\r\n", "\n").replace('\r', "\n");
    Some(File { path: file.path.clone(), text, syntax })
}

/// The program's wrong output, if it passes some cases and prints something wrong on others.
fn wrong_output(outcome: &Outcome) -> Option<WrongOutput> {
    let failure = outcome.failure_for_teacher()?;
    let printed = failure.diff.as_ref()?.actual_text();
    if outcome.verdict != Verdict::Wa || outcome.cases.passed == 0 || printed.trim().is_empty() {
        return None;
    }
    let facts = serde_json::to_vec(&(&outcome.breakdown.failed, &failure.input, printed)).ok()?;
    Some(WrongOutput { digest: blake3::hash(&facts), cases: outcome.cases.run - outcome.cases.passed })
}

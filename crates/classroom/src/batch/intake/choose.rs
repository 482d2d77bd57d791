//! Decides, for one student, which files are the submission for each problem, and what becomes of the rest.

use super::{
    Program, Submission, Work,
    candidate::Candidate,
    code::{self, Role},
    other_exercises::OtherExercises,
    paths,
    problem_names::{ProblemMention, judge_folder},
    scan::FileKind,
    spool::SpooledFile,
    wanted::Wanted,
};
use anyhow::Result;
use grade_base::{
    text,
    units::{MIB, Size},
};
use grade_lang::{config::Config, syntax::outline};
use grade_report::record::{Attempt, Fate, HandIn};
use itertools::Itertools;
use std::{cmp::Reverse, collections::HashSet};

const MAX_CHOICES: usize = 10;
const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 32 * MIB;

pub(super) struct ProgramPicker<'a, 'download> {
    pub files: Vec<Candidate<'download>>,
    pub problems: &'a [String],
    pub wanted: &'a [Wanted],
    pub other_exercises: &'a OtherExercises,
    pub config: &'a Config,
}

impl<'download> ProgramPicker<'_, 'download> {
    /// The student's submission for each problem.
    pub(super) fn submissions(&mut self) -> Result<Vec<Submission>> {
        // `submit` is not applied to a student's only program, which is the work whatever it is called.
        if self.problems.len() > 1 || self.select(|file| file.scanned.kind.is_program()).len() > 1 {
            for file in &mut self.files {
                let may_be_for = |problem| file.place.mention.may_be(problem) || file.has_word_of_other_problem();
                let submits = |(problem, wanted): (usize, &Wanted)| {
                    Some(wanted.submits(&file.place.own_path)? && may_be_for(problem))
                };
                file.submitted = self.wanted.iter().enumerate().map(submits).collect();
            }
        }
        let relevant = |file: &Candidate| {
            file.stored().is_some()
                && !file.is(Role::Executable)
                && (0..self.problems.len()).any(|problem| file.may_be_part_of(problem))
        };
        let sources = self.select(relevant);
        let bytes: u64 = sources.iter().filter_map(|index| self.files[*index].stored()).map(|stored| stored.size).sum();
        if sources.len() > MAX_FILES || bytes > MAX_BYTES {
            let reason = format!("the student's source is more than {MAX_FILES} files or {}", Size(MAX_BYTES));
            self.set_fates(&sources, Fate::Refused, None, &reason);
            return Ok(self.problems.iter().map(|_| self.ungradable(&sources, reason.clone())).collect());
        }
        self.find_entry_points(sources)?;
        (0..self.problems.len()).map(|problem| self.submission(problem)).collect()
    }

    fn select(&self, test: impl Fn(&Candidate) -> bool) -> Vec<usize> {
        self.files.iter().positions(test).collect()
    }

    fn own_path(&self, index: usize) -> &'download str {
        &self.files[index].place.own_path
    }

    fn set_fates(&mut self, files: &[usize], fate: Fate, problem: Option<&str>, reason: &str) {
        files.iter().for_each(|index| self.files[*index].set_fate(fate, problem, Some(reason), &[]));
    }

    fn find_entry_points(&mut self, mut sources: Vec<usize>) -> Result<()> {
        sources.retain(|index| self.files[*index].is(Role::Source));
        sources.sort_by_key(|index| &self.files[*index].place.timing.attempt);
        let same_attempt =
            |a: &usize, b: &usize| self.files[*a].place.timing.attempt == self.files[*b].place.timing.attempt;
        let attempts: Vec<&[usize]> = sources.chunk_by(same_attempt).filter(|attempt| attempt.len() > 1).collect();
        let has_project = self.wanted.iter().any(|wanted| wanted.is_project);
        for attempt in attempts {
            let (mut code, mut tests) = (Vec::new(), Vec::new());
            for index in attempt {
                let Some(stored) = self.files[*index].stored() else { continue };
                let (path, bytes) = (self.own_path(*index), stored.read()?);
                if code::is_unit_test(path, &bytes) { &mut tests } else { &mut code }.push((*index, (path, bytes)));
            }
            let outlines: Vec<_> =
                code.iter().map(|(_, (path, bytes))| code::outline(path, bytes, self.config)).collect();
            for ((index, _), starts) in code.iter().zip(outline::entry_points(&outlines)) {
                self.files[*index].starts = starts;
            }
            for (index, _) in tests.into_iter().filter(|_| !code.is_empty() && !has_project) {
                let test = &mut self.files[index];
                (test.starts, test.is_test) = (false, true);
                test.set_fate(Fate::Skipped, None, Some("it is a unit test"), &[]);
            }
        }
        Ok(())
    }

    fn is_sure(&self, file: &Candidate, problem: usize) -> bool {
        self.problems.len() == 1
            || file.submitted_to(problem) == Some(true)
            || file.place.mention == ProblemMention::Named(vec![problem])
    }

    fn submission(&mut self, problem: usize) -> Result<Submission> {
        let has_program = self.files.iter().any(|file| file.starts && file.stored().is_some());
        let is_helper = |file: &Candidate| has_program && !file.starts && !self.is_sure(file, problem);
        let mut all =
            self.select(|file| file.scanned.kind.is_program() && file.may_be_for(problem) && !is_helper(file));
        // A student who names other files after their problems would have named this problem's too.
        if self.files.iter().any(|file| file.starts && file.place.mention != ProblemMention::Unnamed) {
            all.retain(|index| !self.other_exercises.rule_out(problem, self.files[*index].place));
        }
        let (earlier, latest): (Vec<usize>, Vec<usize>) = all.iter().partition(|index| self.is_replaced(**index, &all));
        let has_submit = self.files.iter().any(|file| file.submitted_to(problem).is_some());
        let misnamed = if has_submit { Vec::new() } else { self.misnamed(problem, &latest) };
        if !misnamed.is_empty() {
            return Ok(self.ambiguous_by_name(problem, &misnamed, &latest));
        }
        // A module that is named after the problem is not the answer by itself when a `main` may go with it.
        let has_main = latest.iter().any(|index| self.files[*index].starts && self.files[*index].is(Role::Source));
        let rank = |index: &usize| {
            let file = &self.files[*index];
            let is_sure = self.is_sure(file, problem) && (file.starts || !has_main);
            (is_sure, !file.is(Role::Executable), file.starts, file.names(problem))
        };
        let Some(best) = latest.iter().map(rank).max() else { return Ok(self.without_program(problem)) };
        let (mut chosen, mut built, mut unnamed) = (Vec::new(), Vec::new(), Vec::new());
        for index in latest {
            match rank(&index) {
                own if own == best => chosen.push(index),
                (_, false, ..) if best.1 => built.push(index),
                (.., true, false) => unnamed.push(index),
                _ => {}
            }
        }
        let copies = if best.0 { self.take_copies(problem, &mut chosen) } else { Vec::new() };
        self.set_fates(&built, Fate::Skipped, None, "the source counts, not the built program");
        self.set_fates(&unnamed, Fate::Skipped, None, "it does not name the problem, and another file does");
        self.set_fates(&copies, Fate::Skipped, None, "an identical file counts");
        self.set_fates(&earlier, Fate::Skipped, None, "a later attempt counts");
        let mut submission = self.decide(problem, &chosen, best.0)?;
        submission.hand_in.earlier = self.attempts(earlier);
        Ok(submission)
    }

    /// The programs with another problem's name that may be meant for this one, as none has this one's name.
    fn misnamed(&self, problem: usize, latest: &[usize]) -> Vec<usize> {
        let others = || latest.iter().map(|index| &self.files[*index]);
        let yields_to = |file: &Candidate, other: &Candidate| {
            let is_copy = file.stored().is_some_and(|own| other.stored().is_some_and(|its| own.digest == its.digest));
            other.starts && (other.names(problem) || is_copy) || file.is_before(other) || file.is(Role::Executable)
        };
        let may_be_meant =
            |file: &Candidate| file.has_word_of_other_problem() && !self.other_exercises.rule_out(problem, file.place);
        self.select(|file| file.starts && may_be_meant(file) && !others().any(|other| yields_to(file, other)))
    }

    fn ambiguous_by_name(&mut self, problem: usize, misnamed: &[usize], others: &[usize]) -> Submission {
        let (id, own_path) = (&self.problems[problem], self.own_path(misnamed[0]));
        let reason = "is named after another problem, and may be meant for";
        self.set_fates(misnamed, Fate::Ambiguous, None, &format!("it {reason} {id}"));
        self.set_fates(others, Fate::Skipped, None, &format!("{own_path} may be meant instead"));
        self.ungradable(misnamed, format!("{own_path} {reason} this one"))
    }

    /// Removes each program all of whose files another has too, as when one is handed in both loose and zipped.
    fn take_copies(&self, problem: usize, chosen: &mut Vec<usize>) -> Vec<usize> {
        if !(2..=MAX_CHOICES).contains(&chosen.len()) {
            return Vec::new();
        }
        let digests = |entry: usize| -> HashSet<blake3::Hash> {
            self.parts(problem, entry).iter().filter_map(|index| Some(self.files[*index].stored()?.digest)).collect()
        };
        let mut programs: Vec<_> = chosen.iter().map(|entry| (*entry, digests(*entry))).collect();
        programs.sort_by_key(|(_, files)| Reverse(files.len()));
        let is_copy = |place: &usize| {
            let (entry, files) = &programs[*place];
            self.files[*entry].stored().is_some()
                && programs[..*place].iter().any(|(_, fuller)| files.is_subset(fuller))
        };
        let copies: Vec<usize> = (0..programs.len()).filter(is_copy).map(|place| programs[place].0).collect();
        chosen.retain(|entry| !copies.contains(entry));
        copies
    }

    fn is_replaced(&self, index: usize, candidates: &[usize]) -> bool {
        let file = &self.files[index];
        let dated = file.place.timing.attempt.is_some() || file.place.timing.upload > 0;
        dated && candidates.iter().rev().any(|other| file.is_before(&self.files[*other]))
    }

    fn decide(&mut self, problem: usize, chosen: &[usize], sure: bool) -> Result<Submission> {
        let id = Some(self.problems[problem].as_str());
        if let Some(&refused) = chosen.iter().find(|index| self.files[**index].stored().is_none()) {
            let why = self.files[refused].account.reason.as_deref().unwrap_or_default();
            let reason = format!("{} was refused: {why}", self.own_path(refused));
            self.set_fates(chosen, Fate::Skipped, id, "a file beside it was refused");
            return Ok(self.ungradable(chosen, reason));
        }
        let mut names = chosen.iter().take(MAX_CHOICES).map(|index| self.own_path(*index)).join(", ");
        if chosen.len() > MAX_CHOICES {
            names += &format!(", {} more", chosen.len() - MAX_CHOICES);
        }
        if !sure {
            for index in chosen {
                let file = &mut self.files[*index];
                let possible = (0..self.problems.len()).filter(|other| file.may_be_for(*other));
                let choices = possible.map(|other| self.problems[other].clone()).collect_vec();
                file.set_fate(Fate::Ambiguous, None, Some("its path does not tell which problem it is for"), &choices);
            }
            let reason = format!("cannot tell which problem this is for: {names}; `submit:` in problem.yaml can say");
            return Ok(self.ungradable(chosen, reason));
        }
        if let Some(entry) = chosen.first().filter(|_| chosen.len() == 1 || self.are_one_library(problem, chosen)) {
            return self.program(problem, *entry);
        }
        let choices =
            chosen.iter().take(MAX_CHOICES).map(|index| self.files[*index].scanned.path.clone()).collect_vec();
        let reason = "there is more than one program for this problem";
        chosen.iter().for_each(|index| self.files[*index].set_fate(Fate::Ambiguous, id, Some(reason), &choices));
        Ok(self.ungradable(chosen, format!("{reason}: {names}; `submit:` in problem.yaml can say which counts")))
    }

    /// Whether the files are all parts of what a driver or tests call into, so that none has to be chosen.
    fn are_one_library(&self, problem: usize, chosen: &[usize]) -> bool {
        let parts = self.parts(problem, chosen[0]);
        let has_no_start = chosen.iter().all(|index| !self.files[*index].starts);
        (self.wanted[problem].is_library || has_no_start) && chosen.iter().all(|index| parts.contains(index))
    }

    fn program(&mut self, problem: usize, entry: usize) -> Result<Submission> {
        let mut parts = self.parts(problem, entry);
        let mut data = self.data(problem, entry);
        let own_path = |index: &usize| self.own_path(*index);
        let syntax = self.config.language_of(own_path(&entry)).map(|(language, _)| language.syntax).unwrap_or_default();
        let is_manifest = |index: &usize| syntax.is_manifest(paths::file_name(own_path(index)));
        let is_above = |index: &&usize| {
            parts.iter().all(|part| own_path(part).starts_with(paths::shared_start([own_path(index)], '/')))
        };
        let manifest = data.iter().filter(|index| is_manifest(index)).find(is_above).copied();
        let is_project = self.wanted[problem].is_project;
        parts.extend(manifest.filter(|_| parts.len() > 1 && !is_project));
        data.retain(|index| is_project || !is_manifest(index));

        let code_root = paths::shared_start(parts.iter().map(own_path), '/');
        // An IDE runs a program in its project's folder, above that of the code.
        let project_root = paths::shared_start(parts.iter().chain(&data).map(own_path), '/');
        let code_root = if is_project { project_root } else { code_root };
        let placed = |index: &usize| {
            let path = own_path(index).strip_prefix(code_root).unwrap_or(&own_path(index)[project_root.len()..]);
            let (FileKind::Code(_, Ok(stored)) | FileKind::Data(stored)) = &self.files[*index].scanned.kind else {
                return None;
            };
            Some((path.to_owned(), stored.clone()))
        };
        let files: Vec<(String, SpooledFile)> = parts.iter().filter_map(placed).collect();
        let data_files: Vec<(String, SpooledFile)> = data.iter().filter_map(placed).collect();
        if data_files.len() > MAX_FILES || data_files.iter().map(|(_, stored)| stored.size).sum::<u64>() > MAX_BYTES {
            let limit = format!("{MAX_FILES} files or {}", Size(MAX_BYTES));
            let reason = format!("its data is more than {limit}; `submit:` in problem.yaml can narrow that");
            self.set_fates(&parts, Fate::Refused, None, &reason);
            return Ok(self.ungradable(&[entry], reason));
        }
        parts.extend(data);
        let is_source = self.files[entry].is(Role::Source);
        let neutral_name = match &files[..] {
            _ if is_project => None,
            [(path, stored)] if is_source => Some(code::neutral_name(path, &stored.read()?, self.config)),
            [_] => Some("main".to_owned()),
            _ => None,
        };
        let program = Program { files, data: data_files, neutral_name, is_source };
        let id = &self.problems[problem];
        parts.iter().for_each(|index| self.files[*index].set_fate(Fate::Graded, Some(id), None, &[]));
        let paths = parts.iter().map(|index| self.files[*index].scanned.path.clone()).collect();
        Ok(Submission { paths, ..self.files[entry].submission(Work::Program(program)) })
    }

    /// The source files of a program: the entry point, then those of the same attempt and language that start no other
    /// program and lie no nearer to one.
    fn parts(&self, problem: usize, entry: usize) -> Vec<usize> {
        let main = &self.files[entry];
        if !main.is(Role::Source) {
            return vec![entry];
        }
        let Wanted { is_library, is_project, .. } = self.wanted[problem];
        let mut parts = self.beside(problem, entry, |file| {
            let is_text = file.stored().is_some() && !file.is(Role::Executable);
            is_text
                && (is_library || !file.starts)
                && (is_project || code::are_akin(&file.place.own_path, &main.place.own_path, self.config))
        });
        parts.insert(0, entry);
        // What was handed in both loose and zipped counts once.
        let mut seen = HashSet::new();
        parts.retain(|index| {
            let file = &self.files[*index];
            file.stored().is_none_or(|stored| {
                stored.size == 0 || seen.insert((paths::file_name(&file.place.own_path), stored.digest))
            })
        });
        parts
    }

    fn data(&self, problem: usize, entry: usize) -> Vec<usize> {
        self.beside(problem, entry, |file| {
            self.files[entry].is(Role::Source) && matches!(file.scanned.kind, FileKind::Data(_))
        })
    }

    /// The wanted files of an entry point's attempt, in their latest uploads, that lie no nearer to another program.
    fn beside(&self, problem: usize, entry: usize, is_wanted: impl Fn(&Candidate) -> bool) -> Vec<usize> {
        let main = &self.files[entry];
        let nearness = |a: &Candidate, b: &Candidate| {
            paths::shared_start([a.scanned.path.as_str(), b.scanned.path.as_str()], '/').len()
        };
        let is_rival = |file: &Candidate| !(self.wanted[problem].is_library && file.may_be_for(problem));
        let rivals = self.select(|file| file.starts && file.is(Role::Source) && is_rival(file));
        let mut found = self.select(|file| {
            is_wanted(file)
                && file.may_be_part_of(problem)
                && file.place.timing.attempt == main.place.timing.attempt
                && file.place.own_path != main.place.own_path
                && (file.submitted_to(problem) == Some(true)
                    || rivals.iter().all(|rival| nearness(file, &self.files[*rival]) <= nearness(file, main)))
        });
        found.sort_by_key(|index| (self.own_path(*index), Reverse(self.files[*index].place.timing.upload)));
        found.dedup_by_key(|index| self.own_path(*index));
        found
    }

    /// The submission of a student with no program for the problem: NG if some other file may have been meant as one,
    /// or else missing.
    fn without_program(&mut self, problem: usize) -> Submission {
        let any_program = self.files.iter().any(|file| file.scanned.kind.is_program());
        let passed_over = self.select(|file| {
            let is_for_it = self.problems.len() == 1 || file.place.mention.names(problem);
            is_for_it && file.scanned.kind.is_program() && file.submitted_to(problem) == Some(false)
        });
        if !passed_over.is_empty() {
            return self.ungradable(&passed_over, "no program has a name that the problem's `submit:` takes".into());
        }
        let others = self.select(|file| file.names(problem) || !any_program && file.may_be_for(problem));
        if others.is_empty() {
            let strays = self.for_unassigned_problems(problem);
            return if strays.is_empty() {
                Submission::new(String::new(), HandIn::default(), Work::Missing)
            } else {
                self.ambiguous_by_name(problem, &strays, &[])
            };
        }
        let mut shown = others.iter().map(|index| self.own_path(*index)).filter(|path| !path.is_empty());
        let names = text::clip(&shown.join(", "), 200);
        let what = if names.is_empty() { "no file".to_owned() } else { format!("only {names}") };
        self.ungradable(&others, format!("no program in a known language was handed in, {what}"))
    }

    /// The student's programs if all are named after other problems, unless classmates' files or an online judge's
    /// folder confirm those names.
    fn for_unassigned_problems(&self, problem: usize) -> Vec<usize> {
        let is_confirmed = |file: &Candidate| {
            file.place.mention.other().is_some_and(|id| self.other_exercises.also_assigned.contains(id))
                || self.other_exercises.rule_out(problem, file.place)
                || judge_folder(&file.scanned.path).is_some()
        };
        let foreign = self.select(|file| file.starts && file.place.mention.other().is_some());
        let has_others =
            self.files.iter().any(|file| file.scanned.kind.is_program() && file.place.mention.other().is_none());
        if has_others || foreign.iter().any(|index| is_confirmed(&self.files[*index])) { Vec::new() } else { foreign }
    }

    fn ungradable(&self, files: &[usize], reason: String) -> Submission {
        self.files[files[0]].submission(Work::Ungradable(reason))
    }

    fn attempts(&self, mut earlier: Vec<usize>) -> Vec<Attempt> {
        let time = |index: &usize| (&self.files[*index].place.timing.attempt, self.files[*index].place.timing.upload);
        earlier.sort_by_key(|index| (time(index), !self.files[*index].starts));
        earlier.dedup_by_key(|index| time(index));
        let attempt = |file: &Candidate| {
            let HandIn { late, submitted_at, .. } = file.place.timing.hand_in();
            Attempt { submission: file.scanned.path.clone(), late, submitted_at, ..Attempt::default() }
        };
        earlier.iter().map(|index| attempt(&self.files[*index])).collect()
    }
}

//! Files that answer an exercise which is not being graded, as the rest of the class shows.
//!
//! `add_ten.py` may be a student's own word for the problem `add_two`. It is not, once a classmate has handed in both.

use super::{ProblemMention, candidate::Candidate, paths, place::Placement, problem_names};
use crate::batch::words;
use grade_report::record::Fate;
use std::collections::HashSet;

#[derive(Default)]
pub(super) struct OtherExercises {
    /// The ungraded problems that a student answered in addition to every graded one. Those were assigned too, and are
    /// no slip in a file's name.
    pub also_assigned: HashSet<String>,
    /// Each entry is a problem, and the name of a program that somebody handed in beside their answer to that problem.
    beside_answers: HashSet<(usize, String)>,
}

impl OtherExercises {
    /// Notes the other problems among one student's programs, if those may answer each of the `graded` ones too.
    pub(super) fn note_assigned<'a>(&mut self, programs: impl Iterator<Item = &'a Placement>, graded: usize) {
        let mentions: Vec<&ProblemMention> = programs.map(|place| &place.mention).collect();
        if (0..graded).all(|problem| mentions.iter().any(|mention| mention.may_be(problem))) {
            self.also_assigned.extend(mentions.iter().filter_map(|mention| mention.other()).map(str::to_owned));
        }
    }

    /// Notes the programs that a student left unused beside an answer which names its problem.
    pub(super) fn note_unused(&mut self, files: &[Candidate]) {
        let programs = || files.iter().filter(|file| file.starts);
        for answer in programs().filter(|file| file.account.fate == Fate::Graded) {
            let ProblemMention::Named(problems) = &answer.place.mention else { continue };
            let is_beside = |file: &&Candidate| file.place.timing.attempt == answer.place.timing.attempt;
            let unused = programs().filter(|file| file.account.fate != Fate::Graded).filter(is_beside);
            for name in unused.filter_map(|file| name_of(file.place)) {
                self.beside_answers.extend(problems.iter().map(|problem| (*problem, name.clone())));
            }
        }
    }

    /// Whether the file is known to be no answer to the problem.
    pub(super) fn rule_out(&self, problem: usize, file: &Placement) -> bool {
        !self.beside_answers.is_empty()
            && name_of(file).is_some_and(|name| self.beside_answers.contains(&(problem, name)))
    }
}

/// The exercise that a file is named for. None if that is a graded problem, or the file has a name that any program may
/// have.
fn name_of(file: &Placement) -> Option<String> {
    let stem = paths::stem(paths::file_name(&file.own_path));
    match &file.mention {
        ProblemMention::Named(_) => None,
        ProblemMention::Other(id) => Some(id.clone()),
        ProblemMention::Unnamed => (!problem_names::is_generic(stem)).then(|| words::fold(stem)),
    }
}

//! One of a student's files, with what is known of its part in a submission and what becomes of it.

use super::{
    Submission, Work,
    code::Role,
    place::Placement,
    problem_names::{ProblemMention, is_plain_word},
    scan::{FileKind, ScannedFile},
    spool::SpooledFile,
};
use grade_report::record::{Fate, FileAccount};

pub(super) struct Candidate<'a> {
    pub scanned: &'a ScannedFile,
    pub place: &'a Placement,
    /// The file is an entry point, such as one with `main`.
    pub starts: bool,
    pub is_test: bool,
    /// For each problem, whether its `submit` globs match the file. None for a problem without `submit`.
    pub submitted: Vec<Option<bool>>,
    pub account: FileAccount,
}

impl<'a> Candidate<'a> {
    pub(super) fn new(scanned: &'a ScannedFile, place: &'a Placement, student: &str) -> Self {
        let reason = match (&place.mention, &scanned.kind) {
            (ProblemMention::Other(id), FileKind::Code(_, Ok(_))) => {
                format!("it is for problem {id}, which is not being graded")
            }
            _ => "it is not part of a program that was graded".to_owned(),
        };
        let account =
            FileAccount { student: Some(student.to_owned()), ..super::account(scanned, Fate::Skipped, &reason) };
        Self { scanned, place, starts: scanned.kind.is_program(), is_test: false, submitted: Vec::new(), account }
    }

    pub(super) fn stored(&self) -> Option<&'a SpooledFile> {
        if let FileKind::Code(_, Ok(stored)) = &self.scanned.kind { Some(stored) } else { None }
    }

    pub(super) fn is(&self, role: Role) -> bool {
        matches!(self.scanned.kind, FileKind::Code(own, _) if own == role)
    }

    pub(super) fn names(&self, problem: usize) -> bool {
        self.submitted_to(problem).unwrap_or_else(|| self.place.mention.names(problem))
    }

    pub(super) fn submitted_to(&self, problem: usize) -> Option<bool> {
        self.submitted.get(problem).copied().flatten()
    }

    pub(super) fn may_be_for(&self, problem: usize) -> bool {
        !self.is_test && self.submitted_to(problem).unwrap_or_else(|| self.place.mention.may_be(problem))
    }

    /// Whether the file is named after an ungraded problem whose id is a plain word. Such a `sum.c` may still belong to
    /// this problem.
    pub(super) fn has_word_of_other_problem(&self) -> bool {
        matches!(&self.place.mention, ProblemMention::Other(id) if is_plain_word(id))
    }

    pub(super) fn may_be_part_of(&self, problem: usize) -> bool {
        self.may_be_for(problem)
            || !self.is_test && self.submitted_to(problem).is_none() && self.has_word_of_other_problem()
    }

    /// Whether `other` replaces this file. A file with no attempt, such as one sent by mail, is neither earlier nor
    /// later than any.
    pub(super) fn is_before(&self, other: &Self) -> bool {
        let (own, others) = (&self.place.timing, &other.place.timing);
        let renewed = self.place.own_path == other.place.own_path && 0 < own.upload && own.upload < others.upload;
        renewed || own.attempt.is_some() && own.attempt < others.attempt
    }

    /// A submission that has this file's name and time.
    pub(super) fn submission(&self, work: Work) -> Submission {
        Submission::new(self.scanned.path.clone(), self.place.timing.hand_in(), work)
    }

    /// A file may be considered for several problems, and keeps the gravest fate that any of them gives it.
    pub(super) fn set_fate(&mut self, fate: Fate, problem: Option<&str>, reason: Option<&str>, choices: &[String]) {
        let weight = |fate| {
            [Fate::Skipped, Fate::Ambiguous, Fate::Graded, Fate::Refused].iter().position(|other| *other == fate)
        };
        if weight(fate) >= weight(self.account.fate) {
            let (problem, reason) = (problem.map(str::to_owned), reason.map(str::to_owned));
            self.account = FileAccount { fate, problem, reason, choices: choices.to_vec(), ..self.account.clone() };
        }
    }
}

//! The teacher's overrides, comments and extensions. They stay in the record while their student or problem is absent.

use super::identity::StudentIndex;
use crate::batch::{
    adjust::{self, Ruling, Score},
    lms::SYSTEMS,
};
use grade_base::text::{clip, escape};
use grade_report::{
    gradebook::Gradebook,
    record::{Report, Student},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};

/// What the teacher has ruled for one student, on one problem or on the whole assignment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Decision {
    student: Student,
    problem: Option<String>,
    /// For an overridden total: the problems that it is the total of.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    total_of: BTreeSet<String>,
    #[serde(flatten)]
    ruling: Ruling,
}

impl Decision {
    /// `student` is the `identity` of one of the students of `class`.
    pub(super) fn new(class: &Report, student: Student, problem: Option<&str>, ruling: Ruling) -> Self {
        let total_of = if problem.is_none() && ruling.score.is_some() { problem_ids(class) } else { BTreeSet::new() };
        Self { student, problem: problem.map(str::to_owned), total_of, ruling }
    }

    /// The student's position in `index`, and the problem's id. None if the student is absent.
    pub(super) fn target(&self, index: &StudentIndex) -> Option<(usize, Option<String>)> {
        Some((index.find(&self.student)?, self.problem.clone()))
    }

    /// Takes the student's present names, so that the decision can follow one renaming after another.
    pub(super) fn follow(&mut self, index: &StudentIndex) {
        let Some(place) = index.find(&self.student) else { return };
        let earlier = std::mem::replace(&mut self.student, index.identity(place));
        if self.student.key == earlier.key {
            let others = earlier.aliases.into_iter().filter(|old| !self.student.aliases.contains(old)).collect_vec();
            self.student.aliases.extend(others);
        }
    }

    /// `2026003 Sample Student, problem 1337: score 80, comment "Was ill."`
    pub(super) fn describe(&self) -> String {
        let Ruling { score, comment, due, .. } = &self.ruling;
        let parts = [
            score.map(|score| format!("score {score}")),
            due.as_ref().map(|due| format!("due {due}")),
            comment.as_ref().map(|comment| format!("comment \"{}\"", clip(comment, 60))),
        ];
        let problem = self.problem.as_ref().map(|id| format!(", problem {id}")).unwrap_or_default();
        escape(&format!("{}{problem}: {}", self.student.label(), parts.iter().flatten().join(", ")))
    }

    /// Takes from the same decision in `known` whether the comment may be private, which saved results do not tell.
    pub(super) fn learn_privacy(&mut self, known: &[Self], index: &StudentIndex) {
        if let Some(same) = known.iter().find(|other| self.is_like(other, index)) {
            self.ruling.may_be_private = same.ruling.may_be_private;
        }
    }

    /// Whether `other` says the same of the same student, under whatever name.
    pub(super) fn is_like(&self, other: &Self, index: &StudentIndex) -> bool {
        self.ruling == Ruling { may_be_private: self.ruling.may_be_private, ..other.ruling.clone() }
            && (self == other || self.target(index).is_some_and(|own| other.target(index) == Some(own)))
    }
}

fn problem_ids(report: &Report) -> BTreeSet<String> {
    report.problems.iter().map(|facts| facts.id.clone()).collect()
}

/// The decisions that saved results show. Results do not say how the teacher named a student, so every comment for one
/// who may be a team counts as private.
pub(super) fn read_from(results: &Report) -> Vec<Decision> {
    let index = StudentIndex::new(&results.students);
    let mut decisions = Vec::new();
    for (place, row) in Gradebook::of(results).rows.iter().enumerate().take(results.students.len()) {
        let score = row.student.total_override.map(|points| Score::Points(points.0));
        let mut rulings = vec![(None, Ruling { score, comment: row.student.comment.clone(), ..Ruling::default() })];
        for outcome in row.outcomes() {
            let Some(adjustment) = outcome.adjustment.clone() else { continue };
            let score = adjustment.override_score.map(|points| Score::Points(points.0));
            let ruling = Ruling { score, comment: adjustment.comment, due: adjustment.extension, ..Ruling::default() };
            rulings.push((Some(outcome.problem.as_str()), ruling));
        }
        let may_be_team = SYSTEMS.iter().any(|lms| !lms.member_numbers(&row.student).is_empty());
        for (problem, mut ruling) in rulings.into_iter().filter(|(_, ruling)| *ruling != Ruling::default()) {
            ruling.may_be_private = may_be_team && ruling.comment.is_some();
            decisions.push(Decision::new(results, index.identity(place), problem, ruling));
        }
    }
    decisions
}

/// Takes out the comments that may be meant for one member of a team. Returns the keys of their students.
pub(super) fn remove_private_comments(decisions: &[Decision], report: &mut Report) -> Vec<String> {
    let index = StudentIndex::new(&report.students);
    let private = decisions.iter().filter(|decision| decision.ruling.may_be_private);
    let targets: Vec<_> = private.filter_map(|decision| decision.target(&index)).collect();
    let mut keys = Vec::new();
    for (student, problem) in targets {
        let student = &mut report.students[student];
        // A roster that came later tells teams from students.
        if student.on_roster == Some(true) && student.name.is_some() {
            continue;
        }
        student.comment.take_if(|_| problem.is_none());
        let own = report.results.iter_mut().filter(|outcome| outcome.student.as_ref() == Some(&student.key));
        own.filter(|outcome| problem.as_ref() == Some(&outcome.problem))
            .for_each(|outcome| adjust::adjustment_of(outcome).comment = None);
        keys.push(student.key.clone());
    }
    keys.dedup();
    keys
}

/// Puts the decisions in the report, replacing any that it has. Returns those whose student or problem is absent.
pub(super) fn write_into<'a>(decisions: &'a [Decision], report: &mut Report) -> Vec<&'a Decision> {
    let (problems, max_total) = (problem_ids(report), Gradebook::of(report).max_total());
    let mut rulings: HashMap<(String, Option<String>), Ruling> = HashMap::new();
    let mut unused = Vec::new();
    let index = StudentIndex::new(&report.students);
    for decision in decisions {
        let target = decision.target(&index).filter(|(_, problem)| problem.iter().all(|id| problems.contains(id)));
        let is_total_of_others = !decision.total_of.is_empty() && decision.total_of != problems;
        let ruling = Ruling { score: decision.ruling.score.filter(|_| !is_total_of_others), ..decision.ruling.clone() };
        let key = target.map(|(place, problem)| (report.students[place].key.clone(), problem));
        let key = key.filter(|key| !rulings.contains_key(key));
        unused.extend((key.is_none() || is_total_of_others).then_some(decision));
        rulings.extend(key.map(|key| (key, ruling)));
    }
    let ruling = |student: &str, problem: Option<&String>| {
        rulings.get(&(student.to_owned(), problem.cloned())).cloned().unwrap_or_default()
    };
    for student in &mut report.students {
        let Ruling { score, comment, .. } = ruling(&student.key, None);
        (student.total_override, student.comment) = (score.map(|score| score.points(max_total)), comment);
    }
    for outcome in &mut report.results {
        let Some(student) = &outcome.student else { continue };
        let (own, general) = (ruling(student, Some(&outcome.problem)), ruling(student, None));
        let override_score = own.score.map(|score| score.points(outcome.max_score));
        let adjustment = adjust::adjustment_of(outcome);
        (adjustment.override_score, adjustment.comment) = (override_score, own.comment);
        adjustment.extension = own.due.or(general.due);
    }
    unused
}

//! One page that needs no other file. The charts, mistakes and tables are in its markup; its script adds
//! sorting, searching, the maps and each submission's details, which it reads from the embedded results.

mod mistakes;
mod view;

use super::{
    gradebook::{Gradebook, is_late},
    phrase,
};
use crate::{
    record::{Fate, FileAccount, Outcome, ProblemFacts, Report, Student, Verdict},
    text::{counted, escape},
};
use anyhow::Result;
use askama::Template;
use std::collections::BTreeMap;
use view::{Figures, Problem};

const STYLE: &str =
    concat!(include_str!("style/base.css"), include_str!("style/overview.css"), include_str!("style/detail.css"));
const SCRIPT: &str = concat!(
    include_str!("script/dom.js"),
    include_str!("script/map.js"),
    include_str!("script/source.js"),
    include_str!("script/detail.js"),
    include_str!("script/grid.js"),
    include_str!("script/main.js"),
);

#[derive(Template)]
#[template(path = "page.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    report: &'a Report,
    book: &'a Gradebook<'a>,
    is_class: bool,
    figures: Figures,
    problems: Vec<Problem<'a>>,
    /// The files that were not graded, those that need a decision first.
    left_out: Vec<&'a FileAccount>,
    data: String,
}

pub fn render(report: &Report) -> Result<Vec<u8>> {
    let book = Gradebook::of(report);
    let mut left_out: Vec<_> = report.files.iter().filter(|file| file.fate != Fate::Graded).collect();
    left_out.sort_by_key(|file| file.fate == Fate::Skipped);
    let page = Page {
        report,
        book: &book,
        is_class: !book.rows.is_empty(),
        figures: Figures::of(report, &book),
        problems: Problem::all(report, &book),
        left_out,
        data: data(report, &book)?,
    };
    Ok(page.render()?.into_bytes())
}

/// The script's `Data`, in a form that cannot end the element that holds it.
fn data(report: &Report, book: &Gradebook) -> Result<String> {
    #[derive(serde::Serialize)]
    struct Data<'a> {
        results: &'a [Outcome],
        problems: &'a [ProblemFacts],
        students: Vec<&'a Student>,
        /// For each result, what to call its failing input.
        input_labels: Vec<Option<String>>,
        meanings: BTreeMap<Verdict, &'static str>,
    }
    let input_label = |outcome: &Outcome| Some(phrase::input_label(outcome, outcome.failure.as_ref()?));
    let data = Data {
        results: &report.results,
        problems: &book.problems,
        students: book.rows.iter().map(|row| &row.student).collect(),
        input_labels: report.results.iter().map(input_label).collect(),
        meanings: Verdict::ALL.into_iter().map(|verdict| (verdict, verdict.meaning())).collect(),
    };
    Ok(serde_json::to_string(&data)?.replace('<', "\\u003c"))
}

impl Page<'_> {
    fn title(&self) -> &'static str {
        if self.is_class { "Class report" } else { "Grading report" }
    }

    fn noun(&self) -> &'static str {
        if self.is_class { "student" } else { "submission" }
    }

    /// One result is shown as it is, with no statistics about itself.
    fn is_single(&self) -> bool {
        !self.is_class && self.report.results.len() == 1
    }

    fn has_ids(&self) -> bool {
        self.book.rows.iter().any(|row| row.id().is_some())
    }

    fn has_failures(&self) -> bool {
        self.problems.iter().any(|problem| problem.failing > 0)
    }

    fn undecided_files(&self) -> usize {
        self.left_out.iter().filter(|file| file.fate != Fate::Skipped).count()
    }
}

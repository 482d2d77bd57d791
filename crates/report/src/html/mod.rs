//! One page that needs no other file. The charts, mistakes and tables are in its markup; its script adds
//! sorting, searching, the maps and each submission's details, which it reads from the embedded results.

mod card;
mod data;
mod mistakes;
mod names;
mod similar;
mod view;

use super::{
    adjustment,
    gradebook::{Gradebook, is_late},
    phrase,
    similarity::{CAUTION, finding},
    suspicion::suspicions,
};
use crate::record::{Fate, FileAccount, Report};
use anyhow::Result;
use askama::Template;
use grade_base::text::{counted, escape};
use names::Names;
use similar::Similar;
use view::{ProblemSummary, Statistics};

/// How many of the students who share a mistake are named before the reader asks for the rest.
const NAMES_SHOWN: usize = 8;
/// How many of a cluster's pairs are shown before the reader asks for the rest.
const PAIRS_SHOWN: usize = 3;
/// With more problems than this, a printed row runs over several lines.
const PROBLEMS_ACROSS_PAPER: usize = 6;

const STYLE: &str = concat!(
    include_str!("style/base.css"),
    include_str!("style/table.css"),
    include_str!("style/overview.css"),
    include_str!("style/detail.css"),
    include_str!("style/similar.css"),
    include_str!("style/print.css"),
);
const SCRIPT: &str = concat!(
    include_str!("script/dom.js"),
    include_str!("script/position.js"),
    include_str!("script/view.js"),
    include_str!("script/cells.js"),
    include_str!("script/map.js"),
    include_str!("script/source.js"),
    include_str!("script/diff.js"),
    include_str!("script/failure.js"),
    include_str!("script/detail.js"),
    include_str!("script/pair.js"),
    include_str!("script/dialog.js"),
    include_str!("script/search.js"),
    include_str!("script/grid.js"),
    include_str!("script/main.js"),
);

#[derive(Template)]
#[template(path = "page.html", config = "src/html/askama.toml")]
struct Page<'a> {
    report: &'a Report,
    book: &'a Gradebook<'a>,
    is_class: bool,
    figures: Statistics,
    problems: Vec<ProblemSummary<'a>>,
    names: &'a Names<'a>,
    /// The files that may be submissions, and need the teacher's decision.
    undecided: Vec<&'a FileAccount>,
    skipped: Vec<&'a FileAccount>,
    similar: Option<&'a Similar<'a>>,
    data: String,
}

pub(crate) fn render(report: &Report) -> Result<Vec<u8>> {
    let book = Gradebook::of(report);
    let names = Names::new(&book);
    let left_out = report.files.iter().filter(|file| file.fate != Fate::Graded);
    let (skipped, undecided) = left_out.partition(|file| file.fate == Fate::Skipped);
    let similar = report.similarity.as_ref().map(|similarity| Similar::of(similarity, &names));
    let page = Page {
        report,
        book: &book,
        is_class: !book.rows.is_empty(),
        figures: Statistics::of(report, &book),
        problems: ProblemSummary::all(report),
        names: &names,
        undecided,
        skipped,
        similar: similar.as_ref(),
        data: data::json(report, &book, &names, similar.as_ref())?,
    };
    Ok(page.render()?.into_bytes())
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

    fn has_ungraded_files(&self) -> bool {
        !self.undecided.is_empty() || !self.skipped.is_empty()
    }

    fn has_failures(&self) -> bool {
        self.problems.iter().any(|problem| problem.failing > 0)
    }

    fn is_wider_than_paper(&self) -> bool {
        self.is_class && self.problems.len() > PROBLEMS_ACROSS_PAPER
    }
}

//! Finds the column that the teacher names.

use crate::batch::{
    lms::SYSTEMS,
    roster::{self, Columns},
    sheet::Sheet,
    words,
};
use grade_base::{diagnostic::Diagnostic, text};
use itertools::Itertools;

#[derive(Clone, Copy)]
pub(super) struct Heading<'a> {
    pub table: usize,
    pub row: usize,
    pub column: usize,
    text: &'a str,
}

/// Finds the heading. An LMS adds to an assignment's name, so its start is enough.
pub(super) fn find<'a>(sheet: &'a Sheet, heading: &str) -> Result<Heading<'a>, Diagnostic> {
    let mut cells = Vec::new();
    for (index, table) in sheet.tables.iter().enumerate() {
        let known = Columns::best_header(table).and_then(|columns| columns.header);
        for row in known.map_or(0..table.rows.len().min(roster::SEARCHED_ROWS), |row| row..row + 1) {
            let filled = table.rows[row].iter().enumerate().filter(|(_, text)| !text.is_empty());
            cells.extend(filled.map(|(column, text)| Heading { table: index, row, column, text }));
        }
    }
    let folded = |text: &str| words::split(text).into_iter().map(|word| word.folded).collect::<Vec<_>>();
    let wanted = folded(heading);
    let before_remark = |cell: &str| folded(cell.split(['(', '[', '<']).next().unwrap_or_default());
    let lms_forms: Vec<_> = SYSTEMS.iter().filter_map(|lms| Some(folded(&lms.grade_heading(heading)?))).collect();
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|cell| cell == heading.trim(),
        &|cell| folded(cell) == wanted,
        &|cell| before_remark(cell) == wanted || lms_forms.contains(&before_remark(cell)),
        &|cell| !wanted.is_empty() && folded(cell).starts_with(&wanted),
    ];
    let mut fitting = tests.iter().map(|test| cells.iter().filter(|cell| test(cell.text)).collect_vec());
    let listed = |cells: Vec<&Heading>| {
        text::clip(&cells.iter().map(|cell| format!("`{}`", text::escape(cell.text))).join(", "), 600)
    };
    let (name, heading) = (&sheet.name, text::escape(heading));
    match fitting.find(|found| !found.is_empty()) {
        Some(found) if found.len() == 1 => Ok(*found[0]),
        Some(found) => Err(Diagnostic::new(format!("several columns of {name} fit `{heading}`: {}", listed(found)))
            .fix("give one heading in full, or rename the others")),
        None if cells.is_empty() => Err(Diagnostic::new(format!("{name} is empty")).fix("export it again")),
        None => {
            let top = cells.iter().filter(|cell| (cell.table, cell.row) == (cells[0].table, cells[0].row));
            Err(Diagnostic::new(format!("{name} has no column `{heading}`"))
                .fix(format!("use one of: {}", listed(top.collect()))))
        }
    }
}

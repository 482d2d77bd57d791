//! `--fill`: a copy of an LMS's own sheet, with the totals in one of its columns.

use super::{
    intake::Member,
    roster::{self, Columns, Match, Roster},
    sheet::Sheet,
    words,
};
use crate::{diagnostic::Diagnostic, record::Points, text};
use std::collections::{BTreeMap, BTreeSet};

pub struct Fill {
    sheet: Sheet,
    table: usize,
    column: usize,
    /// The students that the sheet lists.
    pub roster: Roster,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    pub cells: usize,
    /// The keys of those who have a total and no row of their own.
    pub unplaced: Vec<String>,
}

impl Fill {
    /// Finds whatever could go wrong before any grading is done.
    pub fn new(sheet: Sheet, heading: &str) -> Result<Self, Diagnostic> {
        let (table, row, column) = find_heading(&sheet, heading)?;
        let nobody = || {
            Diagnostic::new(format!("no column of {} tells who each row is", sheet.name))
                .fix("export it with the students' ids")
        };
        let columns = Columns::find(&sheet.tables[table], Some(row)).ok_or_else(nobody)?;
        if columns.identifies(column) {
            let message = format!("the column `{}` of {} tells who each row is", text::escape(heading), sheet.name);
            return Err(Diagnostic::new(message).fix("name the assignment's column"));
        }
        let people = roster::people(&sheet.name, &sheet.tables[table], &columns)?;
        sheet.with_scores(table, column, &people.iter().map(|person| (person.row, Points(0.0))).collect::<Vec<_>>())?;
        Ok(Self { sheet, table, column, roster: Roster::new(people) })
    }

    /// The cell of a student without a total stays as it was.
    pub fn with_totals<'a>(
        &self,
        totals: impl Iterator<Item = (&'a Member, Option<Points>)>,
    ) -> Result<Filled, Diagnostic> {
        let mut by_row: BTreeMap<Option<usize>, Vec<(&Member, Points)>> = BTreeMap::new();
        for (member, total) in totals {
            if let Some(total) = total {
                by_row.entry(self.row_of(member)).or_default().push((member, total));
            }
        }
        let (mut scores, mut unplaced) = (Vec::new(), Vec::new());
        for (row, students) in by_row {
            match (row, &students[..]) {
                (Some(row), [(_, total)]) => scores.push((row, *total)),
                _ => unplaced.extend(students.iter().map(|(member, _)| member.student.key.clone())),
            }
        }
        Ok(Filled { bytes: self.sheet.with_scores(self.table, self.column, &scores)?, cells: scores.len(), unplaced })
    }

    fn row_of(&self, member: &Member) -> Option<usize> {
        let sure = |claim| if let Match::One(person) = self.roster.find(claim) { Some(person) } else { None };
        let people: BTreeSet<usize> = member.claims.iter().filter_map(sure).collect();
        people.first().filter(|_| people.len() == 1).map(|person| self.roster.people[*person].row)
    }
}

/// The table, row and column of the heading. An LMS adds to an assignment's name, so its start is enough.
fn find_heading(sheet: &Sheet, heading: &str) -> Result<(usize, usize, usize), Diagnostic> {
    let mut cells = Vec::new();
    for (index, table) in sheet.tables.iter().enumerate() {
        let known = Columns::best_header(table).and_then(|columns| columns.header);
        for row in known.map_or(0..table.rows.len().min(roster::SEARCHED_ROWS), |row| row..row + 1) {
            cells.extend(
                table.rows[row]
                    .iter()
                    .enumerate()
                    .filter(|(_, cell)| !cell.is_empty())
                    .map(|(column, cell)| ((index, row, column), cell.as_str())),
            );
        }
    }
    let folded = |text: &str| words::split(text).into_iter().map(|word| word.folded).collect::<Vec<_>>();
    let wanted = folded(heading);
    let before_remark = |cell: &str| folded(cell.split(['(', '[']).next().unwrap_or_default());
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|cell| cell == heading.trim(),
        &|cell| folded(cell) == wanted,
        &|cell| before_remark(cell) == wanted,
        &|cell| !wanted.is_empty() && folded(cell).starts_with(&wanted),
    ];
    let fitting = tests.iter().map(|test| cells.iter().filter(|(_, cell)| test(cell)).collect::<Vec<_>>());
    let listed = |cells: Vec<&((usize, usize, usize), &str)>| {
        text::clip(
            &cells.iter().map(|(_, cell)| format!("`{}`", text::escape(cell))).collect::<Vec<_>>().join(", "),
            600,
        )
    };
    let (name, heading) = (&sheet.name, text::escape(heading));
    match fitting.into_iter().find(|found| !found.is_empty()) {
        Some(found) if found.len() == 1 => Ok(found[0].0),
        Some(found) => Err(Diagnostic::new(format!("several columns of {name} fit `{heading}`: {}", listed(found)))
            .fix("give one heading in full, or rename the others")),
        None if cells.is_empty() => Err(Diagnostic::new(format!("{name} is empty")).fix("export it again")),
        None => {
            let top = cells.iter().filter(|((table, row, _), _)| (*table, *row) == (cells[0].0.0, cells[0].0.1));
            Err(Diagnostic::new(format!("{name} has no column `{heading}`"))
                .fix(format!("use one of: {}", listed(top.collect()))))
        }
    }
}

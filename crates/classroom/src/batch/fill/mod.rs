//! `--fill`: a copy of an LMS's own sheet, with the totals in one of its columns and perhaps the feedback in another.

mod heading;

use super::{
    grade_column::GradeColumn,
    lms::{self, SYSTEMS},
    roster::{Columns, Roster},
    sheet::{self, Content, Edits, Sheet},
    words,
};
use grade_base::{diagnostic::Diagnostic, text};
use grade_report::{
    feedback::{self, Feedback},
    gradebook::{Gradebook, Row},
    record::{Points, Report},
};
use heading::Heading;
use itertools::Itertools;
use std::collections::BTreeMap;

/// What a cell may say while it has no grade yet, as `words::fold` gives it.
const NO_GRADE: &[&str] = &["", "na", "needsgrading", "inprogress", "nograde"];
const EXCUSED: &[&str] = &["ex", "excused", "exempt"];
/// How a teacher's own sheet states full marks: `(out of 10)`, `(max 10)`, `(10 points)`.
const MAXIMUM_IN_HEADING: &str = r"(?:out of|\(max\.?:?) *NUMBER|\(NUMBER *(?:pts|points|점)\)";
/// Comments are cut to this length, because a spreadsheet's cell holds 32,767 UTF-16 units.
const MAX_COMMENT_CHARACTERS: usize = 16_000;

/// A sheet in which the columns to fill have been found, and can be written.
pub(crate) struct Fill {
    pub sheet: Sheet,
    table: usize,
    grade_column: usize,
    comment_column: Option<usize>,
    /// The full marks that the sheet states.
    maximum: Option<f64>,
    decimal_mark: char,
    /// The students that the sheet lists.
    pub roster: Roster,
}

impl Fill {
    /// Finds the columns and tries writing to them, so that a mistake shows before any grading is done.
    pub(crate) fn new(sheet: Sheet, grade_heading: &str, comment_heading: Option<&str>) -> Result<Self, Diagnostic> {
        let Heading { table: table_index, row: header, column: grade_column, .. } =
            heading::find(&sheet, grade_heading)?;
        let table = &sheet.tables[table_index];
        let nobody = || {
            Diagnostic::new(format!("no column of {} tells who each row is", sheet.name))
                .fix("export it with the students' ids")
        };
        let columns = Columns::find(table, Some(header), &lms::dialects()).ok_or_else(nobody)?;
        let refuse_identity = |heading: &str, column: usize| {
            let message = format!("the column `{}` of {} tells who each row is", text::escape(heading), sheet.name);
            let refusal = Diagnostic::new(message).fix("name the assignment's column");
            if columns.identifies(column) { Err(refusal) } else { Ok(()) }
        };
        refuse_identity(grade_heading, grade_column)?;
        let mut comment_column = None;
        if let Some(heading) = comment_heading {
            let Heading { table: other_table, column, .. } = heading::find(&sheet, heading)?;
            if other_table != table_index || column == grade_column {
                let message = format!("`{}` is not another column beside the grades", text::escape(heading));
                return Err(Diagnostic::new(message).fix("name the column for comments"));
            }
            refuse_identity(heading, column)?;
            comment_column = Some(column);
        }

        let roster = Roster::of_rows(&sheet.name, table, &columns, &lms::dialects())?;
        let rows = roster.people.iter().map(|person| person.row).collect();
        let grades = GradeColumn { table, columns: &columns, header, column: grade_column, rows };
        let mut stated = grades.number_in_heading(MAXIMUM_IN_HEADING);
        for lms in SYSTEMS {
            stated = stated.or(lms.maximum(&grades)?);
        }
        let maximum = stated.and_then(sheet::number).filter(|maximum| *maximum > 0.0);
        let decimal_mark = grades.decimal_mark(stated, sheet.is_comma_separated());
        let zeros = || comment_column.into_iter().chain([grade_column]).map(|at| (at, Content::Number(Points(0.0))));
        let trial: Edits = grades.rows.iter().map(|row| (*row, zeros().collect())).collect();
        sheet.edited(table_index, &trial, decimal_mark)?;
        Ok(Self { sheet, table: table_index, grade_column, comment_column, maximum, decimal_mark, roster })
    }

    /// Fills the sheet. Full marks become `out_of`, or else the sheet's own maximum. The cell of a student without a
    /// total stays. Returns the file, and how much of it was filled, in words.
    pub(crate) fn with_results(
        &self,
        report: &Report,
        out_of: Option<f64>,
        warnings: &mut Vec<String>,
    ) -> Result<(Vec<u8>, String), Diagnostic> {
        let feedback = Feedback::new(report);
        let max_total = feedback.book.max_total().0;
        let full_marks = out_of.or(self.maximum).filter(|_| max_total > 0.0);
        let scale = full_marks.map_or(1.0, |marks| marks / max_total);
        let mut written = 0;
        let mut edits = Edits::new();
        for (sheet_row, (who, row)) in self.rows_for(&feedback.book, warnings) {
            let mut cells = BTreeMap::new();
            if let Some(total) = row.total() {
                let grade = Points(total.0 * scale);
                if self.may_write(grade, sheet_row, &who, warnings) {
                    cells.insert(self.grade_column, Content::Number(grade));
                    written += 1;
                }
            }
            if let Some(column) = self.comment_column {
                let comment = self.comment(&feedback.text(row));
                let old = self.cell(sheet_row, column);
                if !old.is_empty() && !old.contains(Feedback::OPENING) {
                    warnings.push(format!("replaced the comment for {who}: {}", text::clip(old, 80)));
                }
                cells.insert(column, Content::Text(comment));
            }
            edits.insert(sheet_row, cells);
        }
        let (rows, full_marks) = (text::counted(self.roster.people.len(), "row"), Points(max_total * scale));
        let summary = format!("Filled {written} of {rows}, out of {full_marks} points");
        Ok((self.sheet.edited(self.table, &edits, self.decimal_mark)?, summary))
    }

    /// For each row of the sheet, the student whom it lists and that student's one row of the gradebook.
    fn rows_for<'a>(&self, book: &'a Gradebook, warnings: &mut Vec<String>) -> BTreeMap<usize, (String, &'a Row<'a>)> {
        let mut candidates: BTreeMap<usize, Vec<(String, &Row)>> = BTreeMap::new();
        let mut unplaced = Vec::new();
        for row in book.rows.iter().filter(|row| feedback::has_feedback(row)) {
            let people = self.roster.people_of(&row.student);
            if people.is_empty() {
                unplaced.push(row);
            }
            for person in people {
                candidates.entry(person.row).or_default().push((person.describe(), row));
            }
        }
        let mut placed = BTreeMap::new();
        for (sheet_row, mut competing) in candidates {
            match competing.len() {
                1 => placed.extend(competing.pop().map(|only| (sheet_row, only))),
                _ => unplaced.extend(competing.iter().map(|(_, row)| *row)),
            }
        }
        let keys = unplaced.iter().filter(|row| row.total().is_some()).map(|row| &*row.student.key).collect_vec();
        if !keys.is_empty() {
            warnings.push(format!("the sheet has no row that is surely theirs for: {}", keys.join(", ")));
        }
        placed
    }

    fn may_write(&self, grade: Points, row: usize, who: &str, warnings: &mut Vec<String>) -> bool {
        let old = self.cell(row, self.grade_column);
        let folded = words::fold(old);
        if EXCUSED.contains(&folded.as_str()) {
            warnings.push(format!("{who} is excused, so the sheet keeps {old} in place of {grade}"));
            return false;
        }
        let is_unchanged = sheet::number(old).is_some_and(|old| Points(old).to_string() == grade.to_string());
        if !NO_GRADE.contains(&folded.as_str()) && !is_unchanged {
            warnings.push(format!("replaced the grade of {who}: {old} with {grade}"));
        }
        if let Some(maximum) = self.maximum.filter(|maximum| grade.0 > maximum + 0.005) {
            warnings.push(format!("{who} has {grade}, and the LMS may skip what is above its maximum of {maximum}"));
        }
        true
    }

    fn comment(&self, feedback: &str) -> String {
        let text = text::clip(feedback.trim_end(), MAX_COMMENT_CHARACTERS);
        SYSTEMS.iter().find_map(|lms| lms.comment(&self.roster, &text)).unwrap_or(text)
    }

    fn cell(&self, row: usize, column: usize) -> &str {
        self.sheet.tables[self.table].cell(row, column)
    }
}

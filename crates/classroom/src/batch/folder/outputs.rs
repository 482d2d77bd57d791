//! The files that are made from a record: the gradebooks, the report, the feedback, the filled sheet and the upload.

use crate::batch::{
    attachments,
    record::{Record, Setting, Sheets},
    upload, words,
};
use anyhow::Result;
use grade_base::text::{self, escape};
use grade_report::{
    Format,
    feedback::Feedback,
    record::{Report, Student},
};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

pub(super) const RESULTS: &str = "results.json";
pub const PAGE: &str = "index.html";
pub(super) const UPLOAD: &str = "feedback.zip";
pub(super) const FEEDBACK: &str = "feedback";
pub(super) const FILLED: &str = "filled-";
pub(super) const REPORTS: [(&str, Format); 4] =
    [("grades.xlsx", Format::Xlsx), ("grades.csv", Format::Csv), (PAGE, Format::Html), (RESULTS, Format::Json)];

pub(super) enum Content {
    Bytes(Vec<u8>),
    /// A long failing input. It is linked where that can be done, as much of a class may fail on the same one.
    Input(PathBuf),
}

#[derive(Default)]
pub(super) struct Outputs {
    /// Each output, by its path from the folder.
    pub files: Vec<(String, Content)>,
    pub warnings: Vec<String>,
    /// What to tell the user once the outputs are written.
    pub summary: String,
}

impl Outputs {
    /// Makes every output in memory. `report` is made from `record`, and `folder` holds the long inputs.
    pub(super) fn of(record: &Record, sheets: &Sheets, report: &Report, folder: &Path) -> Result<Self> {
        let mut outputs = Self::default();
        for (name, format) in REPORTS {
            outputs.files.push((name.to_owned(), Content::Bytes(grade_report::render(format, report)?)));
        }
        let feedback = Feedback::new(report);
        for (row, stem) in feedback.book.rows.iter().zip(feedback_stems(&report.students)) {
            outputs.files.push((format!("{stem}.txt"), Content::Bytes(feedback.text(row).into())));
            let inputs = attachments::for_student(folder, row).into_iter();
            outputs.files.extend(inputs.map(|(name, path)| (format!("{stem}+{name}"), Content::Input(path))));
        }
        // A shard has only some of the results, so it makes no sheet or upload for the LMS.
        if report.shard.is_some() {
            return Ok(outputs);
        }
        let shown = |name: &str| escape(&folder.join(name).display().to_string());
        if let Some(fill) = &sheets.fill {
            let out_of = record.settings.parsed(Setting::OutOf)?;
            let (bytes, summary) = fill.with_results(report, out_of, &mut outputs.warnings)?;
            let name = filled_name(Path::new(&fill.sheet.name));
            outputs.summary += &format!("{summary}, in {}\n", shown(&name));
            outputs.files.push((name, Content::Bytes(bytes)));
        }
        let for_upload = record.for_upload(report, &mut outputs.warnings);
        if let Some(bytes) = upload::pack(&for_upload, sheets.roster().as_ref(), folder, &mut outputs.warnings)? {
            outputs.summary += &format!("The feedback to upload is {}\n", shown(UPLOAD));
            outputs.files.push((UPLOAD.to_owned(), Content::Bytes(bytes)));
        }
        Ok(outputs)
    }
}

pub(super) fn filled_name(sheet: &Path) -> String {
    format!("{FILLED}{}", sheet.file_name().unwrap_or_default().to_string_lossy())
}

/// Each student's path for feedback, without its ending. The names are allowed, and differ, on every system.
pub(super) fn feedback_stems(students: &[Student]) -> Vec<String> {
    let mut taken = HashSet::new();
    let stem = |student: &Student| {
        let is_safe = |index: usize, letter: char| letter.is_alphanumeric() || index > 0 && " -.@()".contains(letter);
        let safe = |(index, letter): (usize, char)| if is_safe(index, letter) { letter } else { '_' };
        let mut stem: String = text::clip(&student.key, 50).chars().enumerate().map(safe).collect();
        let first_word = stem.split(['.', ' ']).next().unwrap_or_default().to_lowercase();
        let device = first_word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if ["con", "prn", "aux", "nul", "com", "lpt"].contains(&device) {
            stem.insert(0, '_');
        }
        format!("{FEEDBACK}/{}", words::unused_name(&stem, &mut taken))
    };
    students.iter().map(stem).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_key_makes_a_file_name_of_its_own() {
        let students =
            ["학생 01", "../a", "-a:b", "_A*b", "COM1"].map(|key| Student { key: key.into(), ..Student::default() });
        let names = ["학생 01", "_._a", "_a_b", "_A_b (2)", "_COM1"];
        assert_eq!(feedback_stems(&students), names.map(|name| format!("feedback/{name}")));
    }
}

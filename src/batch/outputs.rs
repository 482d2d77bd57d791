//! The files in `--out`.

use super::journal;
use crate::{
    diagnostic::Diagnostic,
    record::{Report, Student},
    report::{self, Format, feedback::Feedback},
    text,
};
use anyhow::{Context, Result};
use std::{
    collections::HashSet,
    fs::{self, File},
    io::{BufReader, BufWriter, Write},
    path::{Path, PathBuf},
};

const RESULTS: &str = "results.json";
pub const PAGE: &str = "index.html";
const FEEDBACK: &str = "feedback";
const REPORTS: [(&str, Format); 4] =
    [(RESULTS, Format::Json), ("grades.csv", Format::Csv), (PAGE, Format::Html), ("grades.xlsx", Format::Xlsx)];

pub fn filled_path(folder: &Path, sheet: &Path) -> PathBuf {
    let mut name = std::ffi::OsString::from("filled-");
    name.push(sheet.file_name().unwrap_or_default());
    folder.join(name)
}

fn real(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}

/// Refuses a folder in which writing `folder`'s files, or `also`, would change an input.
pub fn spare<'a>(folder: &Path, also: &[PathBuf], inputs: impl Iterator<Item = &'a PathBuf>) -> Result<(), Diagnostic> {
    let mut written =
        REPORTS.iter().map(|(name, _)| folder.join(name)).chain([folder.join(FEEDBACK)]).chain(also.iter().cloned());
    let inputs: Vec<PathBuf> = inputs.filter_map(|input| real(input)).collect();
    if let Some(path) =
        written.find(|path| real(path).is_some_and(|path| inputs.iter().any(|input| input.starts_with(&path))))
    {
        return Err(Diagnostic::new(format!("{} is an input, and would be overwritten", path.display()))
            .fix("write the results elsewhere"));
    }
    Ok(())
}

/// Refuses a folder that holds some of the download.
pub fn keep_apart(folder: &Path, download: &Path) -> Result<(), Diagnostic> {
    let (Some(out), Some(download)) = (real(folder), real(download)) else { return Ok(()) };
    let in_use = fs::read_dir(&out).is_ok_and(|mut entries| entries.next().is_some()) && !journal::is_in(&out);
    if out == download || out.starts_with(&download) && in_use {
        return Err(
            Diagnostic::new(format!("{} holds submissions", folder.display())).fix("give --out a folder of its own")
        );
    }
    Ok(())
}

pub fn write(folder: &Path, report: &Report) -> Result<()> {
    write_feedback(folder, report)?;
    REPORTS.iter().try_for_each(|(name, format)| replace(&folder.join(name), |out| report::write(*format, report, out)))
}

/// A reader finds the old file or the new one, never half of one.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let unfinished = path.with_file_name(".unfinished");
    let written = || {
        let mut out = BufWriter::new(File::create(&unfinished)?);
        write(&mut out)?;
        drop(out.into_inner()?);
        fs::rename(&unfinished, path).context("is it open in another program?")
    };
    written().with_context(|| format!("cannot write {}", path.display()))
}

fn write_feedback(folder: &Path, report: &Report) -> Result<()> {
    let earlier = file_names(&earlier_students(folder).unwrap_or_default());
    let folder = folder.join(FEEDBACK);
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let names = file_names(&report.students);
    // An old file must not be handed back by mistake, as after a roster renames its student.
    let current: HashSet<&String> = names.iter().collect();
    earlier.iter().filter(|name| !current.contains(name)).for_each(|name| _ = fs::remove_file(folder.join(name)));
    let feedback = Feedback::new(report);
    for (student, name) in report.students.iter().zip(&names) {
        let (path, text) = (folder.join(name), feedback.text(student));
        if fs::read(&path).ok().is_none_or(|old| old != text.as_bytes()) {
            replace(&path, |out| Ok(out.write_all(text.as_bytes())?))?;
        }
    }
    Ok(())
}

fn earlier_students(folder: &Path) -> Option<Vec<Student>> {
    #[derive(serde::Deserialize)]
    struct Earlier {
        students: Vec<Student>,
    }
    let earlier: Earlier = serde_json::from_reader(BufReader::new(File::open(folder.join(RESULTS)).ok()?)).ok()?;
    Some(earlier.students)
}

/// Names that are allowed, and differ, on every system.
fn file_names(students: &[Student]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |student: &Student| {
        let safe = |(index, character): (usize, char)| match character.is_alphanumeric()
            || index > 0 && " -.@()".contains(character)
        {
            true => character,
            false => '_',
        };
        let mut stem: String = text::clip(&student.key, 50).chars().enumerate().map(safe).collect();
        let first = stem
            .split(['.', ' '])
            .next()
            .unwrap_or_default()
            .trim_end_matches(|character: char| character.is_ascii_digit());
        if ["con", "prn", "aux", "nul", "com", "lpt"].contains(&first.to_lowercase().as_str()) {
            stem.insert(0, '_');
        }
        let mut names =
            std::iter::once(format!("{stem}.txt")).chain((2..).map(|count| format!("{stem} ({count}).txt")));
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    students.iter().map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_key_makes_a_file_name_of_its_own() {
        let students =
            ["학생 01", "../a", "-a:b", "_A*b", "COM1"].map(|key| Student { key: key.into(), ..Student::default() });
        assert_eq!(file_names(&students), ["학생 01.txt", "_._a.txt", "_a_b.txt", "_A_b (2).txt", "_COM1.txt"]);
    }
}

//! Feedback as one ZIP file, laid out as the LMS that gave the download takes it back.

use super::{
    adjust, attachments,
    lms::SYSTEMS,
    roster::{Roster, names},
};
use anyhow::Result;
use grade_base::text::clip;
use grade_report::{
    feedback::{self, Feedback},
    gradebook::{Gradebook, Row},
    record::{Adjustment, Alias, AttemptPolicy, FileAccount, Outcome, Report, Student},
};
use itertools::Itertools;
use std::{
    fs::File,
    io::{self, Cursor, Write},
    path::Path,
};
use zip::{ZipWriter, write::SimpleFileOptions};

/// The alias under which the student handed in for a team, in an LMS that shows the upload to the whole team.
fn team_of<'a>(student: &'a Student, class: &[Student], roster: Option<&Roster>) -> Option<&'a Alias> {
    let listed = roster.map(|roster| roster.people_of(student)).unwrap_or_default();
    let own_names: Vec<&str> = listed.iter().flat_map(|person| person.names()).chain(student.name.as_deref()).collect();
    let is_teams = |alias: &&Alias| {
        let Some(team) = alias.team.as_deref().filter(|_| alias.participant.is_none()) else { return false };
        let is_shared = class.iter().filter(|other| other.aliases.contains(alias)).count() > 1;
        is_shared || !own_names.is_empty() && !own_names.iter().any(|name| names::agree(team, name))
    };
    student.aliases.iter().filter(|_| student.on_roster == Some(true)).find(is_teams)
}

/// A report on the team alone, with only those overrides, comments and extensions that all its members have.
fn team_report(team: &Alias, row: &Row, book: &Gradebook, report: &Report) -> Result<Report> {
    let members: Vec<&Row> = book.rows.iter().filter(|member| member.student.aliases.contains(team)).collect();
    fn common<T: PartialEq>(members: &[&Row], of: impl Fn(&Row) -> Option<T>) -> Option<T> {
        let first = of(members.first()?)?;
        (members.len() > 1 && members.iter().all(|member| of(member).as_ref() == Some(&first))).then_some(first)
    }
    let key = team.team.clone().unwrap_or_default();
    let for_team = |outcome: &Outcome| {
        let own = |member: &Row| member.outcomes().find(|own| own.problem == outcome.problem)?.adjustment.clone();
        let mut outcome = Outcome { student: Some(key.clone()), ..outcome.clone() };
        let adjustment = adjust::adjustment_of(&mut outcome);
        *adjustment = Adjustment {
            raw_score: adjustment.raw_score,
            extension: common(&members, |member| own(member)?.extension),
            override_score: common(&members, |member| own(member)?.override_score),
            comment: common(&members, |member| own(member)?.comment),
            ..Adjustment::default()
        };
        outcome
    };
    let files = report.files.iter().filter(|file| file.student.as_ref() == Some(&row.student.key));
    let mut team_report = Report {
        results: row.outcomes().map(for_team).collect(),
        problems: report.problems.clone(),
        files: files.map(|file| FileAccount { student: Some(key.clone()), ..file.clone() }).collect(),
        deadline: report.deadline.clone(),
        students: vec![Student {
            total_override: common(&members, |member| member.student.total_override),
            comment: common(&members, |member| member.student.comment.clone()),
            key,
            ..Student::default()
        }],
        ..Report::default()
    };
    // Other attempts have results only under `Best`, so this also gives the right score under `Last`.
    adjust::compute_scores(&mut team_report, AttemptPolicy::Best)?;
    Ok(team_report)
}

/// The ZIP file. None when the download came from no LMS that takes feedback back, or the upload is unsafe. `folder`
/// has the long inputs.
pub(super) fn pack(
    report: &Report,
    roster: Option<&Roster>,
    folder: &Path,
    warnings: &mut Vec<String>,
) -> Result<Option<Vec<u8>>> {
    if let Some(danger) = SYSTEMS.iter().find_map(|lms| lms.upload_danger(&report.students, roster)) {
        warnings.push(format!("feedback.zip is not written, as it might reach the wrong students: {danger}"));
        return Ok(None);
    } else if report.students.iter().all(|student| student.upload_prefixes.is_empty()) {
        return Ok(None);
    }
    let feedback = Feedback::new(report);
    let claims = report.students.iter().flat_map(|student| &student.upload_prefixes).counts();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated);
    let (mut unreached, mut teams) = (Vec::new(), Vec::new());
    for row in feedback.book.rows.iter().filter(|row| feedback::has_feedback(row)) {
        let prefixes: Vec<&String> = row.student.upload_prefixes.iter().filter(|prefix| claims[prefix] == 1).collect();
        if prefixes.is_empty() {
            unreached.push(row.student.key.as_str());
            continue;
        }
        let mut text = feedback.text(row);
        let mut inputs = attachments::for_student(folder, row);
        let is_personal = prefixes.iter().all(|prefix| SYSTEMS.iter().any(|lms| lms.is_private_upload(prefix)));
        if let Some(team) = team_of(&row.student, &report.students, roster).filter(|_| !is_personal) {
            let team_report = team_report(team, row, &feedback.book, report)?;
            let for_team = Feedback::new(&team_report);
            text = for_team.text(&for_team.book.rows[0]);
            text += "\nThis is the team's result. It leaves out whatever concerns one member alone.\n";
            inputs = attachments::for_student(folder, &for_team.book.rows[0]);
            teams.push(team_report.students[0].key.clone());
        }
        for prefix in prefixes {
            zip.start_file(format!("{prefix}feedback.txt"), options)?;
            zip.write_all(text.as_bytes())?;
            for (name, path) in &inputs {
                zip.start_file(format!("{prefix}{name}"), options)?;
                io::copy(&mut File::open(path)?, &mut zip)?;
            }
        }
    }
    if !unreached.is_empty() {
        let names = clip(&unreached.join(", "), 400);
        warnings.push(format!("the LMS takes no feedback by upload for: {names}; theirs is in the feedback folder"));
    }
    if !teams.is_empty() {
        warnings.push(format!(
            "a whole team sees its upload, so what concerns one member is only in the feedback folder, for: {}",
            clip(&teams.join(", "), 400)
        ));
    }
    Ok(Some(zip.finish()?.into_inner()))
}

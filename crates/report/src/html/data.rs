//! What the page's script reads: `Data` in script/data.d.ts.

use super::{names::Names, similar::Similar};
use crate::{
    adjustment, explanation,
    gradebook::{Gradebook, is_late},
    phrase,
    record::{HandIn, Outcome, ProblemFacts, Report, Student, Verdict},
};
use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[derive(Serialize)]
struct Data<'a> {
    results: &'a [Outcome],
    /// The shared wording for each of `results`.
    wording: Vec<Value>,
    problems: &'a [ProblemFacts],
    students: Vec<LabelledStudent<'a>>,
    meanings: BTreeMap<Verdict, &'static str>,
    similar: Option<&'a Similar<'a>>,
}

#[derive(Serialize)]
struct LabelledStudent<'a> {
    #[serde(flatten)]
    student: &'a Student,
    label: String,
}

/// What the page says of a result in the same words as the other formats: `Wording` in script/data.d.ts.
fn wording(outcome: &Outcome) -> Value {
    let failure = outcome.failure_for_teacher();
    let growth = failure.and_then(|failure| failure.explanation.as_ref()?.growth.as_ref());
    json!({
        "input_label": failure.map(|failure| phrase::input_label(outcome, failure)),
        "arguments": failure.filter(|failure| !failure.args.is_empty()).map(|failure| phrase::arguments(&failure.args)),
        "beside_score": adjustment::beside_score(outcome),
        "lateness": adjustment::lateness(outcome),
        "is_late": is_late(outcome),
        "counted_attempt": outcome.hand_in.as_ref().and_then(HandIn::counted_attempt),
        "growth": growth.map(explanation::table),
    })
}

/// The script's data, with `<` escaped so that it cannot end the `script` element.
pub(super) fn json(report: &Report, book: &Gradebook, names: &Names, similar: Option<&Similar>) -> Result<String> {
    let students = book.rows.iter().map(|row| &row.student);
    let data = Data {
        results: &report.results,
        wording: report.results.iter().map(wording).collect(),
        problems: book.problems,
        students: students.map(|student| LabelledStudent { student, label: names.of(&student.key) }).collect(),
        meanings: Verdict::ALL.into_iter().map(|verdict| (verdict, verdict.meaning())).collect(),
        similar,
    };
    Ok(serde_json::to_string(&data)?.replace('<', "\\u003c"))
}

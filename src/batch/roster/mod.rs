//! The list of a class's students, and which of them a file's name means.

mod columns;
#[cfg(test)]
mod tests;

use super::{
    sheet::{Sheet, Table},
    words::{self, Word},
};
use crate::{diagnostic::Diagnostic, text};
pub use columns::{Columns, SEARCHED_ROWS};
use std::{
    collections::{BTreeSet, HashMap, HashSet},
    ops::Range,
};
use unicode_normalization::UnicodeNormalization;

/// Folded names of rows that are no student: Canvas's own, and a spreadsheet's last lines.
const NOT_STUDENTS: &[&str] =
    &["pointspossible", "studenttest", "total", "totals", "sum", "average", "합계", "총계", "평균"];
/// A shorter id within a longer name may be any number.
const DISTINCT_ID_LENGTH: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Person {
    pub row: usize,
    /// Student number, user name, mail address and the like; the first is shown.
    pub ids: Vec<String>,
    pub name: Option<String>,
    pub participant: Option<String>,
}

impl Person {
    pub fn describe(&self) -> String {
        let parts: Vec<&str> = self.ids.first().into_iter().chain(&self.name).map(String::as_str).collect();
        parts.join(" ")
    }

    pub fn claim(&self) -> Claim {
        Claim {
            ids: self.ids.clone(),
            name: self.name.clone(),
            participant: self.participant.clone(),
            ..Claim::default()
        }
    }
}

/// What a download says about whose a file is.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Claim {
    pub ids: Vec<String>,
    pub name: Option<String>,
    /// Moodle's number, which is never a student number.
    pub participant: Option<String>,
    /// Canvas's number, which its own gradebook lists and which contradicts no student number.
    pub account: Option<String>,
    /// A freely typed name of a file or folder, with an id or a name somewhere in it.
    pub label: Option<String>,
}

/// People are given by their place in `Roster::people`.
#[derive(Debug, PartialEq, Eq)]
pub enum Match {
    Nobody,
    One(usize),
    /// Namesakes, or an id and a name that disagree.
    Unsure(Vec<usize>),
}

type Index = HashMap<String, BTreeSet<usize>>;

#[derive(Debug, Default)]
pub struct Roster {
    pub people: Vec<Person>,
    by_id: Index,
    by_name: Index,
    by_participant: Index,
}

impl Roster {
    /// From the first table with a known header, or else the first with any students.
    pub fn of(sheet: &Sheet) -> Result<Self, Diagnostic> {
        let headed = sheet.tables.iter().filter(|table| Columns::best_header(table).is_some());
        let found = headed.chain(&sheet.tables).find_map(|table| Some((table, Columns::find(table, None)?)));
        let (table, columns) = found.ok_or_else(|| no_students(&sheet.name))?;
        let mut people = people(&sheet.name, table, &columns)?;
        let mut rows = HashMap::new();
        for person in &people {
            let Some(id) = person.ids.first() else { continue };
            let first = *rows.entry(id).or_insert(person);
            if first.name != person.name {
                let (id, one, other) = (text::escape(id), first.row + 1, person.row + 1);
                let message = format!("{}: rows {one} and {other} give the id `{id}` to different names", sheet.name);
                return Err(Diagnostic::new(message).fix("correct one of them"));
            }
        }
        let mut seen = BTreeSet::new();
        people.retain(|person| person.ids.first().is_none_or(|id| seen.insert(id.clone())));
        Ok(Self::new(people))
    }

    pub fn new(people: Vec<Person>) -> Self {
        let mut roster = Self::default();
        for (index, person) in people.iter().enumerate() {
            let add = |to: &mut Index, key: String| _ = to.entry(key).or_default().insert(index);
            let mailboxes = person.ids.iter().filter_map(|id| Some(id.split_once('@')?.0));
            for id in person.ids.iter().map(String::as_str).chain(mailboxes) {
                add(&mut roster.by_id, words::fold(id));
            }
            // Any part may come first: `Doe, Jane` is `Jane Doe`.
            let mut parts = words::split(person.name.as_deref().unwrap_or_default());
            for _ in 0..parts.len().min(12) {
                add(&mut roster.by_name, words::join(&parts));
                parts.rotate_left(1);
            }
            if let Some(number) = &person.participant {
                add(&mut roster.by_participant, words::fold(number));
            }
        }
        roster.by_id.remove("");
        Self { people, ..roster }
    }

    /// A test for whether a word is a student's id, or one word of a name.
    pub fn word_test(&self) -> impl Fn(&str) -> bool {
        let names = self.people.iter().filter_map(|person| person.name.as_deref()).flat_map(words::split);
        let known: HashSet<String> = names.map(|part| part.folded).chain(self.by_id.keys().cloned()).collect();
        move |word| known.contains(&words::fold(word))
    }

    pub fn find(&self, claim: &Claim) -> Match {
        let label = claim.label.as_deref().unwrap_or_default();
        let label_words = words::split(label);
        let mut ids: Vec<&str> = claim.ids.iter().map(String::as_str).collect();
        let mut sets: Vec<&BTreeSet<usize>> =
            claim.ids.iter().chain(&claim.account).filter_map(|id| self.by_id.get(&words::fold(id))).collect();
        sets.extend(claim.participant.iter().filter_map(|number| self.by_participant.get(&words::fold(number))));
        let mut by_id = !sets.is_empty();
        sets.extend(claim.name.iter().filter_map(|name| self.by_name.get(&words::fold(name))));
        for (_, (set, is_id)) in words::phrases(&label_words, |phrase, run| self.in_label(&label_words, phrase, run)) {
            sets.push(set);
            by_id |= is_id;
        }
        ids.extend(label_words.iter().filter(|word| word.is_number()).map(|word| &label[word.span.clone()]));

        let everyone: BTreeSet<usize> = sets.iter().copied().flatten().copied().collect();
        let mut agreed: Vec<usize> =
            everyone.iter().copied().filter(|one| sets.iter().all(|set| set.contains(one))).collect();
        let has_id = |person: &usize| self.people[*person].ids.iter().any(|id| ids.contains(&id.as_str()));
        if agreed.len() > 1 && agreed.iter().any(has_id) {
            agreed.retain(has_id);
        }
        match agreed[..] {
            [] if everyone.is_empty() => Match::Nobody,
            [] => Match::Unsure(everyone.into_iter().collect()),
            [one] if by_id || has_id(&one) || !self.contradicts(one, &ids) => Match::One(one),
            _ => Match::Unsure(agreed),
        }
    }

    /// Who a run of a label's words is, and whether by id.
    fn in_label(&self, words: &[Word], phrase: &str, run: Range<usize>) -> Option<(&BTreeSet<usize>, bool)> {
        let (first, last) = (&words[run.start], &words[run.end - 1]);
        // `kim2` is not `kim`.
        let next = words.get(run.end);
        if next.is_some_and(|next| {
            next.span.start == last.span.end && next.is_number() && next.span.len() < DISTINCT_ID_LENGTH
        }) {
            return None;
        }
        let distinct = run.len() == words.len()
            || !words::is_number(phrase)
            || last.span.end - first.span.start >= DISTINCT_ID_LENGTH;
        let id = self.by_id.get(phrase).filter(|_| distinct).map(|set| (set, true));
        id.or_else(|| self.by_name.get(phrase).map(|set| (set, false)))
    }

    /// Whether one of `ids` looks like the person's own student number and is another: a namesake's, or mistyped.
    fn contradicts(&self, person: usize, ids: &[&str]) -> bool {
        let long_number = |id: &&String| words::is_number(id) && id.len() > DISTINCT_ID_LENGTH;
        let own = self.people[person].ids.first().filter(long_number);
        own.is_some_and(|own| ids.iter().any(|id| words::is_number(id) && id.len() == own.len()))
    }
}

/// A person for each row that has one.
pub fn people(file: &str, table: &Table, columns: &Columns) -> Result<Vec<Person>, Diagnostic> {
    let person = |row: usize| {
        let cells = |columns: &[usize]| -> Vec<&str> {
            columns.iter().map(|column| table.cell(row, *column)).filter(|cell| !cell.is_empty()).collect()
        };
        let participant = columns.participant.and_then(|column| columns::participant(table.cell(row, column)));
        Person {
            row,
            ids: cells(&columns.ids).into_iter().filter(|id| !is_placeholder(id)).map(whole_number).collect(),
            name: Some(cells(&columns.name).join(" ")).filter(|name| !name.is_empty()),
            participant: participant.map(|(_, number)| number.to_owned()),
        }
    };
    let heading = columns.header.map(|row| person(row).describe());
    let is_student = |person: &Person| {
        let shown = person.describe();
        let mut cells = person.name.iter().chain(person.ids.first()).chain(table.rows[person.row].first());
        let labelled = cells.any(|cell| NOT_STUDENTS.contains(&words::fold(cell).as_str()));
        // A remark below the list stands alone in the id column.
        let remark =
            person.name.is_none() && !columns.name.is_empty() && person.participant.is_none() && shown.contains(' ');
        !words::fold(&shown).is_empty() && Some(&shown) != heading.as_ref() && !labelled && !remark
    };
    let rows = columns.header.map_or(0, |row| row + 1)..table.rows.len();
    let people: Vec<Person> = rows.map(person).filter(is_student).collect();
    if let Some((person, id)) =
        people.iter().find_map(|person| Some((person, person.ids.iter().find(|id| is_rounded(id))?)))
    {
        let message = format!("{file}: row {} has the id `{id}`, which a spreadsheet has rounded", person.row + 1);
        return Err(Diagnostic::new(message).fix("format that column as text and enter the ids again"));
    }
    if people.is_empty() { Err(no_students(file)) } else { Ok(people) }
}

/// `20251234.0` and `20,251,234` are how spreadsheets and scripts write an id that they took for a number.
fn whole_number(id: &str) -> String {
    let id: &str = &id.nfkc().collect::<String>();
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| id.strip_suffix(zeros)).unwrap_or(id);
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\'']).collect();
    let grouped = groups.len() == 1 || groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    if grouped && words::is_number(&groups.concat()) { groups.concat() } else { id.to_owned() }
}

fn is_placeholder(id: &str) -> bool {
    matches!(id, "-" | "n/a" | "N/A" | "NaN" | "#N/A") || id.starts_with('#') && id.ends_with(['!', '?'])
}

fn is_rounded(id: &str) -> bool {
    id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}

fn no_students(file: &str) -> Diagnostic {
    Diagnostic::new(format!("{file} lists no students"))
        .fix("give it a row for each, under the headings `id` and `name`")
}

//! What a layout says about one file: whose it is, and what it was called when it was handed in.

use super::problem_names::ProblemMention;
use crate::batch::{time::Moment, words};
use grade_report::record::{Alias, HandIn};

/// The fewest digits that a number in a name needs to be taken for a student number.
const STUDENT_NUMBER_DIGITS: usize = 5;

#[derive(Clone, Debug)]
pub struct Placement {
    /// Whose the file is. A group's work has several owners.
    pub owners: Vec<Identity>,
    /// The length of the path's prefix that names this submission's own folder or file.
    pub root: usize,
    /// The path as the student made it.
    pub own_path: String,
    pub mention: ProblemMention,
    pub timing: Timing,
    /// Whether the file shows that its owner handed in, even if it is no program. In other places such a file may be
    /// the teacher's.
    pub proves_hand_in: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// A key by which later attempts sort later.
    pub attempt: Option<Vec<(usize, String)>>,
    /// Of two files with one name, the later has the higher number.
    pub upload: u64,
    /// The LMS's late mark; None for an LMS that has no such mark.
    pub late: Option<bool>,
    pub submitted_at: Option<Moment>,
}

impl Timing {
    /// The timing of an attempt that is identified by its time.
    pub fn at(time: Option<Moment>) -> Self {
        let attempt = time.map(|time| words::natural_order(&time.clock_text()));
        Self { attempt, submitted_at: time, ..Self::default() }
    }

    pub fn hand_in(&self) -> HandIn {
        HandIn {
            late: self.late == Some(true),
            marked_late_seconds: (self.late == Some(false)).then_some(0),
            submitted_at: self.submitted_at.map(Moment::clock_text),
            utc_offset_seconds: self.submitted_at.and_then(|time| time.offset).map(|offset| offset.seconds()),
            ..HandIn::default()
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// A key that is equal for the files of one student, where there is no roster to go by.
    pub key: String,
    pub shown: String,
    pub id: Option<String>,
    pub name: Option<String>,
    pub alias: Alias,
    /// The LMS hides the student's identity, so it may be anyone on the roster.
    pub is_anonymous: bool,
    /// The download says that the work is a team's.
    pub is_team: bool,
    /// The download would look the same if the work were a team's.
    pub may_be_team: bool,
    /// What the LMS wants before a file's name in a ZIP file of feedback.
    pub upload_prefix: Option<String>,
}

impl Identity {
    pub fn new(id: Option<&str>, name: Option<&str>) -> Self {
        let shown = id.or(name).unwrap_or_default().to_owned();
        let (id, name) = (id.map(str::to_owned), name.map(str::to_owned));
        let alias = Alias { ids: id.iter().cloned().collect(), name: name.clone(), ..Alias::default() };
        Self { key: shown.to_lowercase(), shown, id, name, alias, ..Self::default() }
    }

    /// Tells this student from another of the same name by a number of the LMS's.
    pub fn disambiguate(&mut self, name: &str, number: &str) {
        self.shown = format!("{name} {number}");
        self.key.clone_from(&self.shown);
        self.name = Some(self.shown.clone());
        self.alias.has_namesake = true;
    }

    /// The identity in a typed name that may have a student number in it, such as `20251234_홍길동`.
    pub fn typed(text: &str) -> Self {
        let words = words::split(text);
        let long =
            |word: &&words::Word| word.is_number() && (word.span.len() >= STUDENT_NUMBER_DIGITS || words.len() == 1);
        let number = words.iter().find(long).map(|word| word.span.clone());
        let rest =
            number.clone().map_or(text.to_owned(), |span| format!("{}{}", &text[..span.start], &text[span.end..]));
        let name =
            Some(rest.trim_matches(|character: char| !character.is_alphanumeric())).filter(|name| !name.is_empty());
        // Leading zeros count here: `007` and `7` may be two students.
        let spelled =
            |word: &words::Word| if word.is_number() { &text[word.span.clone()] } else { &word.folded }.to_owned();
        let key =
            if words.is_empty() { text.to_owned() } else { words.iter().map(spelled).collect::<Vec<_>>().join(" ") };
        Self { key, shown: text.to_owned(), ..Self::new(number.map(|span| &text[span]), name) }
    }
}

//! What the page calls each student.

use crate::{gradebook::Gradebook, record::Student};
use grade_base::text::escape;
use itertools::Itertools;
use std::collections::HashMap;

/// Gives each student a label that no other has.
pub(super) struct Names<'a> {
    students: HashMap<&'a str, &'a Student>,
    /// How many students have each name, in lower case.
    name_counts: HashMap<String, usize>,
}

impl<'a> Names<'a> {
    pub(super) fn new(book: &'a Gradebook) -> Self {
        let name_counts = book.rows.iter().counts_by(|row| row.name().to_lowercase());
        let students = book.rows.iter().map(|row| (&*row.student.key, &row.student)).collect();
        Self { students, name_counts }
    }

    /// The name, with the id if somebody else has that name too.
    pub(super) fn of(&self, key: &str) -> String {
        let name = self.name(key);
        let is_shared = self.name_counts.get(&name.to_lowercase()).is_some_and(|name_counts| *name_counts > 1);
        if is_shared { self.with_id(key) } else { escape(name) }
    }

    pub(super) fn with_id(&self, key: &str) -> String {
        let name = self.name(key);
        let id = self.students.get(key).and_then(|student| student.id.as_deref()).unwrap_or(key);
        if id.contains(name) { escape(id) } else { escape(&format!("{name} ({id})")) }
    }

    fn name<'k>(&'k self, key: &'k str) -> &'k str {
        self.students.get(key).and_then(|student| student.name.as_deref()).unwrap_or(key)
    }
}

//! Moodle: `NAME_NUMBER_assignsubmission_file/`. Nothing in it tells a student and a participant number from a team and
//! its id; only the worksheet does.

use super::{Hit, Layouts, namesakes};
use crate::batch::intake::place::{Identity, Stamp};
use anyhow::Result;

impl<'a> Layouts<'a> {
    pub(super) fn moodle(&mut self, hits: Vec<Hit<'a>>) -> Result<usize> {
        // The number changes with the assignment, so it serves only to tell namesakes apart.
        let namesakes = namesakes(&hits, "number");
        let has_default_team = hits.iter().any(|hit| hit.get("number").is_empty());
        for hit in &hits {
            let (name, number) = (hit.get("name"), hit.get("number"));
            let mut owner = Identity::typed(name);
            owner.alias.team = Some(name.to_owned());
            if !has_default_team {
                owner.alias.participant = Some(number.to_owned());
                owner.upload_prefix = Some(upload_prefix(name, number));
            }
            if namesakes.contains(name) {
                owner.set_apart(name, number);
            }
            self.place(hit, "", hit.get("file"), vec![owner], Stamp::default());
        }
        Ok(hits.len())
    }
}

/// Moodle takes what follows the first `_` for the participant's number.
pub fn upload_prefix(name: &str, participant: &str) -> String {
    let plain = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { ' ' };
    let name: String = name.chars().map(plain).collect();
    format!("{}_{participant}_assignsubmission_file/", name.trim())
}

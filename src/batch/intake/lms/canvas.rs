//! Canvas: `NAME_USER_UPLOAD_FILE`, or `anon_CODE_UPLOAD_FILE` in anonymous grading. A group's one copy has the group's
//! name and one member's number.

use super::{Hit, Layouts};
use crate::batch::intake::{
    lms_names::CANVAS_RENAME,
    paths,
    place::{Identity, Stamp},
    topics::Topic,
};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap, HashSet};

impl<'a> Layouts<'a> {
    pub(super) fn canvas(&mut self, mut hits: Vec<Hit<'a>>) -> Result<usize> {
        hits.retain(|hit| !hit.part.is_folder(hit.path));
        if !self.are_canvas_names(&hits) {
            return Ok(0);
        }
        let original = |hit: &Hit<'a>| CANVAS_RENAME.replace(hit.get("file"), "$1").into_owned();
        let mut uploads: HashMap<_, BTreeSet<&str>> = HashMap::new();
        let mut last_uploads = HashMap::new();
        for hit in &hits {
            uploads.entry((uploader(hit), original(hit))).or_default().insert(hit.get("file"));
            let last = last_uploads.entry((hit.folder(), uploader(hit))).or_insert(0);
            *last = upload_number(hit).max(*last);
        }
        for hit in &hits {
            let original = original(hit);
            let alike = &uploads[&(uploader(hit), original.clone())];
            // Without a `part.c`, `part-1.c` and `part-2.c` are the student's own names, and so is the problem `part-1`.
            let is_own = alike.len() > 1 || self.topics.ends_in_a_longer_name(paths::stem(hit.get("file")));
            let file = if is_own && !alike.contains(original.as_str()) { hit.get("file") } else { &original };
            let owner = owner(hit, last_uploads[&(hit.folder(), uploader(hit))]);
            let is_late = !hit.get("late").is_empty();
            let stamp = Stamp { upload: upload_number(hit), late: Some(is_late), ..Stamp::default() };
            self.place(hit, "", file, vec![owner], stamp);
        }
        Ok(hits.len())
    }

    /// People type names of this shape too, but not most of them, nor with a number of its own for each file.
    fn are_canvas_names(&self, hits: &[Hit<'a>]) -> bool {
        let mut names = HashMap::new();
        let mut users = HashMap::new();
        let own_numbers = hits.iter().filter(|hit| !hit.get("upload").is_empty()).all(|hit| {
            *names.entry(hit.get("upload")).or_insert(hit.part.name) == hit.part.name
                && *users.entry(uploader(hit)).or_insert(hit.get("name")) == hit.get("name")
                && !matches!(self.topics.of_name(hit.get("upload")), Topic::Named(_))
        });
        let beside: HashSet<&str> = hits.iter().map(Hit::folder).collect();
        let others =
            self.unplaced().filter(|(_, file)| file.kind.is_program() && beside.contains(paths::folder(&file.path)));
        own_numbers && others.count() <= 2 * hits.len()
    }
}

fn uploader<'a>(hit: &Hit<'a>) -> &'a str {
    if hit.get("code").is_empty() { hit.get("user") } else { hit.get("code") }
}

/// 0 for a text entry or a link.
fn upload_number(hit: &Hit) -> u64 {
    hit.get("upload").parse().unwrap_or(0)
}

/// Feedback goes back under the number of a file of the current submission, which the last upload surely is.
fn owner(hit: &Hit, last_upload: u64) -> Identity {
    let (name, user, code) = (hit.get("name"), hit.get("user"), hit.get("code"));
    let mut owner;
    let start;
    if code.is_empty() {
        owner = Identity::new(Some(user), Some(name));
        owner.shown = name.to_owned();
        owner.alias.account = owner.alias.ids.pop();
        owner.alias.team = Some(name.to_owned());
        // Canvas takes the first two numbers in a name for the user's and the upload's.
        let has_letter = name.contains(char::is_alphabetic);
        start = format!("{}_{user}", if has_letter { name.replace('_', "") } else { "group".to_owned() });
    } else {
        start = format!("anon_{code}");
        // A code may be all digits, and must match no id. Its case counts.
        owner = Identity { key: start.clone(), shown: start.clone(), is_anonymous: true, ..Identity::default() };
    }
    owner.upload_prefix = (last_upload > 0).then(|| format!("{start}_{last_upload}_"));
    owner
}

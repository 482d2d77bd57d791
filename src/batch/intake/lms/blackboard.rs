//! Blackboard: `ASSIGNMENT_USER_attempt_TIME_FILE`, with a receipt for each attempt.

use super::{Hit, Layouts};
use crate::{
    batch::{
        intake::{
            lms_names::RECEIPT,
            paths,
            place::{Identity, Stamp},
            scan::Kind,
        },
        time::Moment,
    },
    text,
};
use anyhow::Result;
use std::collections::HashMap;

impl<'a> Layouts<'a> {
    pub(super) fn blackboard(&mut self, hits: Vec<Hit<'a>>) -> Result<usize> {
        // Both the assignment and the user name may have `_` in them. The receipt tells where one ends.
        let mut receipts = HashMap::new();
        let mut heads: HashMap<&str, Vec<&str>> = HashMap::new();
        for hit in &hits {
            heads.entry(hit.folder()).or_default().push(hit.get("head"));
            let Kind::Record(stored) = self.found[hit.index].kind else { continue };
            if let Some(line) = RECEIPT.captures(&text::decode(&self.spool.get(stored)?).text) {
                receipts.insert(hit.get("head"), (line["user"].to_owned(), line["name"].to_owned()));
            }
        }
        let shared: HashMap<&str, usize> =
            heads.into_iter().map(|(folder, heads)| (folder, paths::shared_start(heads, '_').len())).collect();
        for hit in &hits {
            let head = hit.get("head");
            let receipt = receipts.get(head).filter(|(user, _)| head.ends_with(&format!("_{user}")));
            let (assignment, user) = head.split_at(match (receipt, shared[hit.folder()]) {
                (Some((user, _)), _) => head.len() - user.len(),
                (None, 0) => paths::shared_start([head], '_').len(),
                (None, length) => length,
            });
            let owner = Identity::new(Some(user), receipt.map(|(_, name)| name.as_str()));
            let time = format!("{} {}", hit.get("day"), hit.get("time").replace('-', ":"));
            let stamp = Stamp::at(Moment::parse(&time).ok());
            self.place(hit, assignment, hit.get("file"), vec![owner], stamp);
        }
        Ok(hits.len())
    }
}

//! Brightspace: `USER-ASSIGNMENT - NAME - TIME/` for each attempt. The number is in none of its sheets.

use super::{Hit, Layouts, namesakes};
use crate::batch::{
    intake::place::{Identity, Stamp},
    time::Moment,
};
use anyhow::Result;

impl<'a> Layouts<'a> {
    pub(super) fn brightspace(&mut self, hits: Vec<Hit<'a>>) -> Result<usize> {
        let namesakes = namesakes(&hits, "user");
        for hit in &hits {
            let (user, whole_name) = (hit.get("user"), hit.get("name"));
            let team_and_member = whole_name.rsplit_once(" - ");
            let (shown, member) = team_and_member.unwrap_or((whole_name, whole_name));
            let mut owner = Identity::typed(member);
            owner.key = format!("Brightspace {user}");
            owner.alias.team = Some(shown.to_owned());
            owner.upload_prefix = Some(format!("{user}-{} - {}/", hit.get("assignment"), shown.replace('\\', " ")));
            if team_and_member.is_some() {
                owner.is_team = true;
                owner.shown = shown.to_owned();
                owner.name = Some(shown.to_owned());
            } else if namesakes.contains(whole_name) {
                owner.set_apart(whole_name, user);
            }
            let time = format!("{} {}:{}{}", hit.get("day"), hit.get("hour"), hit.get("minute"), hit.get("half"));
            self.place(hit, "", hit.get("file"), vec![owner], Stamp::at(Moment::parse(&time).ok()));
        }
        Ok(hits.len())
    }
}

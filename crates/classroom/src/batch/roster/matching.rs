//! Which students of a roster an alias means. A number never decides against a name that contradicts it.

use super::{Roster, names, person::Person};
use crate::batch::words::{self, Word};
use grade_report::record::{Alias, Student};
use std::{collections::BTreeSet, ops::Range};

/// A numeric id needs this many digits to be recognised inside a longer name.
const DISTINCT_ID_LENGTH: usize = 4;

/// Whom an alias means, as indices into `Roster::people`.
#[derive(Debug, PartialEq, Eq)]
pub enum Match {
    Nobody,
    One(usize),
    Team(Vec<usize>),
    /// One member of a team whose other members the roster does not tell.
    TeamMember(usize),
    /// Several people fit: namesakes, or the owners of an id and a name that disagree.
    Ambiguous(Vec<usize>),
}

type People = BTreeSet<usize>;

impl Roster {
    pub fn find(&self, alias: &Alias) -> Match {
        self.find_team(alias).unwrap_or_else(|| self.find_person(alias))
    }

    /// The one person that the student is; or all the members, for a team that was graded as if it were a student.
    pub fn people_of(&self, student: &Student) -> Vec<&Person> {
        let (mut individuals, mut members) = (People::new(), People::new());
        for alias in &student.aliases {
            let is_teams = student.on_roster == Some(true) && alias.team.is_some();
            match self.find(alias) {
                Match::One(person) => _ = individuals.insert(person),
                Match::TeamMember(person) if !is_teams => _ = individuals.insert(person),
                Match::Team(team) if !is_teams => members.extend(team),
                _ => {}
            }
        }
        let found = match individuals.len() {
            0 => members,
            1 => individuals,
            _ => People::new(),
        };
        found.into_iter().map(|person| &self.people[person]).collect()
    }

    /// Whether the person is the one whom a team's alias names beside the team.
    pub fn handed_in_for_team(&self, person: usize, alias: &Alias) -> bool {
        let by_account = alias.account.as_ref().and_then(|account| self.by_id.get(&words::fold(account)));
        let named = by_account.or_else(|| self.with_name(alias.name.as_deref()?));
        alias.participant.is_none() && named.is_some_and(|people| people.contains(&person))
    }

    fn with_name(&self, name: &str) -> Option<&People> {
        self.by_name.get(&words::fold(name))
    }

    fn find_team(&self, alias: &Alias) -> Option<Match> {
        let team = alias.team.as_deref()?;
        let folded = words::fold(team);
        let mut members = self.by_team.get(&folded)?.clone();
        if self.with_name(team).is_some_and(|namesakes| namesakes.is_disjoint(&members)) {
            return None;
        }
        // `C++` and `C#` fold alike, and are two teams.
        let spelling = |person: &usize| self.people[*person].teams.iter().find(|own| words::fold(own) == folded);
        let is_one_team = members.iter().all(|person| spelling(person) == members.first().and_then(spelling));
        if !is_one_team {
            let is_exact = |person: &&usize| spelling(person).is_some_and(|own| own.replace('_', " ") == team);
            let exact: People = members.iter().filter(is_exact).copied().collect();
            if exact.is_empty() {
                return Some(Match::Ambiguous(members.into_iter().collect()));
            }
            members = exact;
        }
        let by_account = alias.account.as_ref().and_then(|account| self.by_id.get(&words::fold(account)));
        Some(match by_account.filter(|owners| self.lists_accounts && owners.is_disjoint(&members)) {
            Some(outsiders) => Match::Ambiguous(members.union(outsiders).copied().collect()),
            None => Match::Team(members.into_iter().collect()),
        })
    }

    fn find_person(&self, alias: &Alias) -> Match {
        let label = alias.label.as_deref().unwrap_or_default();
        let label_words = words::split(label);
        let mut sets: Vec<&People> =
            alias.ids.iter().chain(&alias.account).filter_map(|id| self.by_id.get(&words::fold(id))).collect();
        sets.extend(alias.participant.iter().filter_map(|number| self.by_participant.get(&words::fold(number))));
        let mut by_id = !sets.is_empty();
        let mut by_name = false;
        if let Some(namesakes) = alias.name.as_deref().and_then(|name| self.with_name(name)) {
            sets.push(namesakes);
            by_name = true;
        }
        for (_, (set, is_id)) in words::phrases(&label_words, |phrase, run| self.in_label(&label_words, phrase, run)) {
            sets.push(set);
            by_id |= is_id;
            by_name |= !is_id;
        }
        let mut ids: Vec<&str> = alias.ids.iter().map(String::as_str).collect();
        ids.extend(label_words.iter().filter(|word| word.is_number()).map(|word| &label[word.span.clone()]));

        let everyone: People = sets.iter().copied().flatten().copied().collect();
        let mut agreed: Vec<usize> =
            everyone.iter().copied().filter(|one| sets.iter().all(|set| set.contains(one))).collect();
        let has_id = |person: &usize| self.people[*person].all_ids().any(|id| ids.contains(&id));
        if agreed.len() > 1 && agreed.iter().any(has_id) {
            agreed.retain(has_id);
        }
        match agreed[..] {
            [] if everyone.is_empty() => Match::Nobody,
            [] => Match::Ambiguous(everyone.into_iter().collect()),
            [one] if !by_name => self.check_name(one, alias, &label_words),
            [one] if by_id || has_id(&one) => Match::One(one),
            [one] if !alias.has_namesake && !self.has_another_number(one, &ids) => Match::One(one),
            _ => Match::Ambiguous(agreed),
        }
    }

    /// Checks that the alias's name does not contradict a person who was found by id alone.
    fn check_name(&self, one: usize, alias: &Alias, label: &[Word]) -> Match {
        let person = &self.people[one];
        let ambiguous = Match::Ambiguous(vec![one]);
        if self.names_another(one, label) {
            return ambiguous;
        }
        let is_own = |id: &&String| self.by_id.get(&words::fold(id)).is_some_and(|people| people.contains(&one));
        let own_ids: Vec<&String> = alias.ids.iter().filter(is_own).collect();
        let by_lms_number = own_ids.is_empty();
        let name = if by_lms_number { alias.team.as_ref().or(alias.name.as_ref()) } else { alias.name.as_ref() };
        // A number may match by chance, and a user name or a mail address cannot.
        let has_worded_id = own_ids.iter().any(|id| !words::is_number(id));
        let Some(name) = name.filter(|_| !has_worded_id && person.names().next().is_some()) else {
            return Match::One(one);
        };
        let agrees = person.names().any(|own| names::agree(name, own));
        let shares_a_rare_word =
            || person.names().flat_map(|own| names::shared_parts(name, own)).any(|part| self.is_unique_to(one, &part));
        let is_in_another_script = || person.names().all(|own| names::differ_in_script(name, own));
        match (&alias.participant, &alias.account) {
            _ if agrees => Match::One(one),
            (Some(number), _) if by_lms_number => {
                // In blind marking the folder is `Participant_7`, as the worksheet's row is `Participant 7`.
                let identifier = words::fold(&format!("{name} {number}"));
                if person.all_ids().any(|id| words::fold(id) == identifier) { Match::One(one) } else { ambiguous }
            }
            _ if shares_a_rare_word() => Match::One(one),
            (_, Some(_)) if self.lists_accounts => Match::TeamMember(one),
            _ if is_in_another_script() => Match::One(one),
            _ => ambiguous,
        }
    }

    /// Whether nobody else's name has this word.
    fn is_unique_to(&self, person: usize, part: &str) -> bool {
        self.by_name_part.get(part).is_none_or(|people| people.iter().all(|other| *other == person))
    }

    /// Whether a label is a number with nothing beside it but words of somebody else's name.
    fn names_another(&self, person: usize, label: &[Word]) -> bool {
        let parts: Vec<String> =
            label.iter().filter(|word| !word.is_number()).flat_map(|word| names::parts(&word.folded)).collect();
        let people_by_part: Option<Vec<&People>> = parts.iter().map(|part| self.by_name_part.get(part)).collect();
        let Some(people_by_part) = people_by_part else { return false };
        let has_all = |other: &usize| people_by_part.iter().all(|people| people.contains(other));
        let has_number = label.iter().any(|word| word.is_number() && self.by_id.contains_key(&word.folded));
        has_number && !has_all(&person) && people_by_part.iter().copied().flatten().any(has_all)
    }

    /// The people whom a run of a label's words names, and whether it names them by id.
    fn in_label(&self, words: &[Word], phrase: &str, run: Range<usize>) -> Option<(&People, bool)> {
        let (first, last) = (&words[run.start], &words[run.end - 1]);
        // `kim2` is not `kim`.
        let is_suffix =
            |next: &Word| next.span.start == last.span.end && next.is_number() && next.span.len() < DISTINCT_ID_LENGTH;
        if words.get(run.end).is_some_and(is_suffix) {
            return None;
        }
        let distinct = run.len() == words.len()
            || !words::is_number(phrase)
            || last.span.end - first.span.start >= DISTINCT_ID_LENGTH;
        let id = self.by_id.get(phrase).filter(|_| distinct).map(|set| (set, true));
        id.or_else(|| self.by_name.get(phrase).map(|set| (set, false)))
    }

    /// Whether one of `ids` looks like the person's own student number and is another: a namesake's, or mistyped.
    fn has_another_number(&self, person: usize, ids: &[&str]) -> bool {
        let long_number = |id: &&String| words::is_number(id) && id.len() > DISTINCT_ID_LENGTH;
        let own = self.people[person].ids.first().filter(long_number);
        own.is_some_and(|own| ids.iter().any(|id| words::is_number(id) && id.len() == own.len()))
    }
}

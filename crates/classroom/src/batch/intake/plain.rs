//! Folders that people laid out themselves: the first name on a file's path that tells students apart is its owner.

use super::{
    download::Download,
    lookalikes,
    paths::{self, Part},
    place::{Identity, Placement, Timing},
    problem_names::{self, ProblemNames},
    scan::{FileKind, ScannedFile},
};
use crate::batch::{
    roster::{Match, Roster},
    words,
};
use grade_report::record::Alias;
use std::collections::{HashMap, HashSet};

/// Folded words for an assignment or a program, which a class of one does not take for its student's name.
const COMMON_WORDS: &[&str] =
    &["hw", "homework", "lab", "assignment", "week", "class", "submission", "submissions", "app", "program", "project"];

/// A part of a path that may name a student.
struct Label<'a> {
    part: Part<'a>,
    text: String,
    on_roster: Match,
}

struct PlainFile<'a> {
    index: usize,
    path: &'a str,
    /// Only readable programs decide the layout.
    is_readable_program: bool,
    labels: Vec<Label<'a>>,
}

impl PlainFile<'_> {
    /// The index of the first label that names a student of the roster, and that student's index.
    fn first_on_roster(&self) -> Option<(usize, usize)> {
        self.labels.iter().enumerate().find_map(|(depth, label)| match label.on_roster {
            // `1.c` and `2.c` are more likely one student's files than two students.
            Match::One(person) if depth == 0 || label.text.len() > 2 => Some((depth, person)),
            _ => None,
        })
    }
}

/// Finds owners for the files that have none yet. If no path names anybody, the download's `name` is the student's.
/// `is_one_program` says that all the source is one program in several files, and so one student's.
pub(super) fn place<'a>(download: &mut Download<'a>, name: &str, roster: Option<&Roster>, is_one_program: bool) {
    let Download { found, problem_names, ref places, .. } = *download;
    let programs = download.unplaced().filter(|(_, file)| file.kind.is_program());
    let programs: Vec<&str> = programs.map(|(_, file)| file.path.as_str()).collect();
    let problem_names = &problem_names.without(&lookalikes::used_by_students(&programs, problem_names));
    // What lies around an LMS's files is no student's folder.
    let placed = found.iter().zip(places).filter_map(|(file, place)| Some(&file.path[..place.as_ref()?.root]));
    let mut wrappers: HashSet<&str> =
        placed.flat_map(|root| paths::parts(paths::folder(root)).map(|part| part.up_to)).collect();
    let alone = places.iter().all(Option::is_none);
    let plain_file = |(index, file): (usize, &'a ScannedFile)| {
        let is_readable_program = file.kind.is_program() && matches!(file.kind, FileKind::Code(_, Ok(_)));
        PlainFile { index, path: &file.path, is_readable_program, labels: labels(&file.path, problem_names, roster) }
    };
    let files: Vec<PlainFile> = download.unplaced().map(plain_file).collect();
    let of_one_student = alone.then(|| around_only_student(&files, is_one_program)).flatten();
    wrappers.extend(of_one_student.unwrap_or_else(|| shared_folders(&files, alone)));
    wrappers.extend(sections(&files));

    let owners: Vec<Option<&Label>> =
        files.iter().map(|file| file.labels.iter().find(|label| !wrappers.contains(label.part.up_to))).collect();
    let counted = || files.iter().zip(&owners).filter(|(file, _)| file.is_readable_program);
    let assignment = assignment_prefix(counted().filter_map(|(file, owner)| Some((file, (*owner)?))));
    let sole_students = sole_students(counted().filter_map(|(file, owner)| Some((file, (*owner)?))));
    let one_student = alone && counted().all(|(_, owner)| owner.is_none());
    for (file, owner) in files.iter().zip(&owners) {
        let (text, root, own_path) = match owner {
            _ if one_student && !file.is_readable_program && owner.is_some() => continue,
            Some(Label { part, text, .. }) => {
                let own = if part.end < file.path.len() { part.end + 1 } else { part.start };
                (text.as_str(), part.end, &file.path[own..])
            }
            None if one_student => (name, 0, file.path),
            None => continue,
        };
        let mut identity = Identity::typed(text.strip_prefix(assignment).unwrap_or(text));
        let label = sole_students.get(&file.path[..root]).copied().flatten().map_or(text, |(_, label)| label);
        identity.alias = Alias { label: Some(label.to_owned()), ..Alias::default() };
        // With no roster to tell, `20251234_name.hwp` is still a student's.
        let numbered = roster.is_none() && identity.id.as_ref().is_some_and(|id| text.starts_with(id));
        download.places[file.index] = Some(Placement {
            owners: vec![identity],
            root,
            own_path: own_path.to_owned(),
            mention: problem_names.of(file.path),
            timing: Timing::default(),
            proves_hand_in: numbered || root > 0 && root + 1 < file.path.len(),
        });
    }
}

fn look_up(label: &str, roster: Option<&Roster>) -> Match {
    let alias = Alias { label: Some(label.to_owned()), ..Alias::default() };
    roster.map_or(Match::Nobody, |roster| roster.find(&alias))
}

fn labels<'a>(path: &'a str, problem_names: &ProblemNames, roster: Option<&Roster>) -> Vec<Label<'a>> {
    let end = problem_names::judge_folder(path).map_or(path.len(), |(start, _)| start);
    let parts = || paths::parts(path).take_while(|part| part.start < end && part.name != "..");
    let is_listed = |text: &str| matches!(look_up(text, roster), Match::One(_));
    let labelled = |part: Part<'a>, text: String| Label { part, on_roster: look_up(&text, roster), text };
    let label = |part: Part<'a>| {
        let whole = without_copy_mark(part.stem(path));
        let remainder = problem_names.remainder(whole, part.end == path.len());
        // The problem's name may be part of the student's.
        let needs_whole = remainder != whole && look_up(&remainder, roster) == Match::Nobody && is_listed(whole);
        let is_wordy = whole.contains(char::is_alphabetic);
        let text = if needs_whole && is_wordy && !remainder.is_empty() { whole.to_owned() } else { remainder };
        (!text.is_empty()).then(|| labelled(part, text))
    };
    let labels: Vec<Label> = parts().filter_map(label).collect();
    if !labels.is_empty() {
        return labels;
    }
    // A path that names nobody else may be that of a student called `Sol`, or numbered like the problem.
    let outermost = parts().next().map(|part| labelled(part, part.stem(path).to_owned()));
    outermost.into_iter().filter(|label| label.text.len() > 2 && matches!(label.on_roster, Match::One(_))).collect()
}

/// The labels to pass over in a class of one, whose files would otherwise be taken for students.
fn around_only_student<'a>(files: &[PlainFile<'a>], is_one_program: bool) -> Option<Vec<&'a str>> {
    let is_common = |label: &Label| {
        let words = words::split(&label.text);
        let is_count = |word: &words::Word| word.is_number() && word.span.len() < 3;
        words.iter().all(|word| is_count(word) || COMMON_WORDS.contains(&word.folded.as_str()))
    };
    let programs: Vec<&PlainFile> = files.iter().filter(|file| file.is_readable_program).collect();
    let first = programs.first()?;
    let has_no_name = programs.len() == 1 && first.labels.len() > 1 && first.labels.last().is_some_and(is_common);
    if !is_one_program && !has_no_name {
        return None;
    }
    let holds_all = |label: &&Label| {
        let folder = format!("{}/", label.part.up_to);
        programs.iter().all(|file| file.path.starts_with(&folder))
    };
    let is_listed = |label: &&Label| matches!(label.on_roster, Match::One(_));
    let folders = || first.labels.iter().filter(holds_all);
    let owner = folders().find(is_listed).or_else(|| folders().find(|label| !is_common(label)));
    let names_somebody = programs.iter().any(|file| file.labels.iter().any(|label| is_listed(&label)));
    let passed_over = |file: &PlainFile<'a>, end: usize| -> Vec<&'a str> {
        file.labels.iter().filter(|label| label.part.end < end).map(|label| label.part.up_to).collect()
    };
    match owner {
        Some(owner) if is_listed(&owner) || !names_somebody => Some(passed_over(first, owner.part.end)),
        None if is_one_program && !names_somebody => {
            Some(files.iter().flat_map(|file| passed_over(file, usize::MAX)).collect())
        }
        _ => None,
    }
}

/// A browser saves a second `alice.c` as `alice (1).c`.
fn without_copy_mark(name: &str) -> &str {
    let mark = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    mark.filter(|(_, number)| words::is_number(number) && number.len() == 1).map_or(name, |(name, _)| name.trim_end())
}

/// The folders that every program lies in, short of the last name that they have.
fn shared_folders<'a>(files: &[PlainFile<'a>], alone: bool) -> Vec<&'a str> {
    let programs = || files.iter().filter(|file| file.is_readable_program && !file.labels.is_empty());
    let Some(first) = programs().next().filter(|_| alone) else { return Vec::new() };
    let is_shared = |depth: &usize| {
        let Label { text, on_roster, .. } = &first.labels[*depth];
        programs().all(|file| file.labels[*depth].text == *text && file.labels.len() > depth + 1)
            && !matches!(on_roster, Match::One(_))
    };
    let depth = (0..first.labels.len()).take_while(is_shared).count();
    programs().flat_map(|file| file.labels[..depth].iter().map(|label| label.part.up_to)).collect()
}

/// The folders that hold several students of the roster.
fn sections<'a>(files: &[PlainFile<'a>]) -> Vec<&'a str> {
    let mut within: HashMap<&str, HashSet<usize>> = HashMap::new();
    for file in files {
        let Some((depth, person)) = file.first_on_roster() else { continue };
        for label in &file.labels[..depth] {
            within.entry(label.part.up_to).or_default().insert(person);
        }
    }
    within.into_iter().filter(|(_, people)| people.len() > 1).map(|(folder, _)| folder).collect()
}

/// For a folder such as `late/` that names nobody, the one student of the roster whom all its programs name.
fn sole_students<'a>(
    owners: impl Iterator<Item = (&'a PlainFile<'a>, &'a Label<'a>)>,
) -> HashMap<&'a str, Option<(usize, &'a str)>> {
    let mut sole_students = HashMap::new();
    let is_nobody = |label: &Label| label.on_roster == Match::Nobody && Identity::typed(&label.text).id.is_none();
    for (file, folder) in owners.filter(|(_, owner)| is_nobody(owner)) {
        let named = file.first_on_roster().map(|(depth, person)| (person, file.labels[depth].text.as_str()));
        let sole_student = sole_students.entry(folder.part.up_to).or_insert(named);
        *sole_student = sole_student.filter(|(person, _)| named.is_some_and(|(other, _)| other == *person));
    }
    sole_students
}

/// The `hw1-` of one repository per student: `hw1-alice/`, `hw1-bob/`.
fn assignment_prefix<'a>(owners: impl Iterator<Item = (&'a PlainFile<'a>, &'a Label<'a>)>) -> &'a str {
    let names: HashSet<&str> =
        owners.map(|(file, label)| if label.part.is_folder(file.path) { label.text.as_str() } else { "" }).collect();
    let prefix = paths::shared_start(names.iter().copied(), '-');
    let worded = |text: &str| text.chars().any(char::is_alphabetic);
    let is_assignment = names.len() > 1 && worded(prefix) && names.iter().all(|name| worded(&name[prefix.len()..]));
    if is_assignment { prefix } else { "" }
}

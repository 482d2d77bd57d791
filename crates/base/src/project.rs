//! Lays a solution's files over a project's starter.

pub use crate::source::Project;
use crate::{
    diagnostic::Diagnostic,
    paths::{file_name, folder},
    source::SourceFile,
};
use std::collections::BTreeMap;

/// Files that a build tool would prefer to the starter's own settings, or take for the state of an earlier build.
const OVERRIDES: [&str; 6] = ["GNUmakefile", "makefile", "CMakeCache.txt", "conftest.py", "pytest.ini", "maven.config"];

/// Whether `path` is `place`, or lies in it.
pub fn is_within(path: &str, place: &str) -> bool {
    path.strip_prefix(place).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Project {
    /// The starter with a solution's files over it. `reference` shows where files that the starter lacks belong.
    pub fn laid_out(&self, own: Vec<SourceFile>, reference: &[SourceFile]) -> Result<Vec<SourceFile>, Diagnostic> {
        let mut known: Vec<&str> = self.starter.iter().map(|file| file.path.as_str()).collect();
        let mut reference = placed(reference.to_vec(), &known, &[])?;
        reference.retain(|file| !self.starter.iter().any(|given| given.path == file.path && given.bytes == file.bytes));
        let work: Vec<&str> = reference.iter().map(|file| file.path.as_str()).collect();
        known.extend(&work);
        known.sort_unstable();
        known.dedup();

        let mut own = placed(own, &known, &work)?;
        own.retain(|file| {
            let is_override = OVERRIDES.contains(&file_name(&file.path)) && !known.contains(&file.path.as_str());
            let clashes =
                |path: &&str| *path != file.path && (is_within(path, &file.path) || is_within(&file.path, path));
            !is_override && !self.keep.iter().any(|kept| is_within(&file.path, kept)) && !known.iter().any(clashes)
        });
        let files: BTreeMap<String, SourceFile> =
            self.starter.iter().cloned().chain(own).map(|file| (file.path.clone(), file)).collect();
        Ok(files.into_values().collect())
    }
}

/// What is left of two paths without the folders and the name that both end in.
fn differing_starts<'a>(mut one: &'a str, mut other: &'a str) -> (&'a str, &'a str) {
    let last = |path: &'a str| file_name(path.trim_end_matches('/'));
    while !one.is_empty() && !other.is_empty() && last(one) == last(other) {
        (one, other) = (folder(one.trim_end_matches('/')), folder(other.trim_end_matches('/')));
    }
    (one, other)
}

/// Moves a student's files to their place in the project. They may come from any of its folders or from above it, and
/// move together to where most of them meet a `known` path. `work` has the paths that the reference changes or adds.
fn placed(mut files: Vec<SourceFile>, known: &[&str], work: &[&str]) -> Result<Vec<SourceFile>, Diagnostic> {
    let namesakes =
        |path: &str| known.iter().copied().filter(|other| file_name(other) == file_name(path)).collect::<Vec<_>>();
    let mut votes: BTreeMap<(String, String), (usize, usize)> = BTreeMap::new();
    for file in &files {
        for other in namesakes(&file.path) {
            let (from, to) = differing_starts(&file.path, other);
            let count = votes.entry((from.into(), to.into())).or_default();
            *count = (count.0 + usize::from(work.contains(&other)), count.1 + 1);
        }
    }
    let most = votes.values().max().copied();
    votes.retain(|_, count| Some(*count) == most);
    let is_flat = files.iter().all(|file| !file.path.contains('/'));
    let has_one_place = |file: &SourceFile| namesakes(&file.path).len() <= 1;
    let mut moves = votes.into_keys();
    let (from, to) = match (moves.next(), moves.next()) {
        (None, _) => {
            if let ([only], [wanted]) = (&mut files[..], work)
                && only.path.rsplit('.').next() == wanted.rsplit('.').next()
            {
                only.path = (*wanted).to_owned();
                return Ok(files);
            }
            (String::new(), work.first().filter(|_| is_flat).map_or("", |path| folder(path)).to_owned())
        }
        (Some(one), Some(other)) if one != Default::default() && !(is_flat && files.iter().all(has_one_place)) => {
            let shown = |(from, to): (String, String)| format!("./{from} as the project's ./{to}");
            let message = format!("the files fit the project in two ways: {}, and {}", shown(one), shown(other));
            return Err(Diagnostic::new(message).fix("hand in one copy, in the starter's folders"));
        }
        (Some(best), _) => best,
    };
    let mut moved = Vec::new();
    for file in files {
        // An upload form loses the folders, so there each file goes to its only namesake.
        let path = match (&namesakes(&file.path)[..], file.path.strip_prefix(&from)) {
            ([only], _) if is_flat => (*only).to_owned(),
            (_, Some(rest)) => format!("{to}{rest}"),
            (_, None) => continue,
        };
        moved.push(SourceFile { path, ..file });
    }
    Ok(moved)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(paths: &str, text: &'static str) -> Vec<SourceFile> {
        paths.split(' ').map(|path| SourceFile { path: path.into(), bytes: text.into() }).collect()
    }

    #[test]
    fn a_solution_s_files_find_their_places() {
        let starter = files("Makefile include/a.h src/a.c tests/a.c", "given");
        let project = Project { starter, keep: vec!["Makefile".into(), "tests".into()], ..Project::default() };
        let places = |paths| {
            let laid = project.laid_out(files(paths, "own"), &files("src/a.c", "right")).ok()?;
            Some(
                laid.into_iter().filter(|file| file.bytes == "own").map(|file| file.path).collect::<Vec<_>>().join(" "),
            )
        };
        for (handed_in, expected) in [
            ("lab/Makefile lab/GNUmakefile lab/src/a.c lab/src/b.c lab/tests/new.c", Some("src/a.c src/b.c")),
            ("a.c a.h", Some("include/a.h src/a.c")),
            ("mine.c", Some("src/a.c")),
            ("old/src/a.c new/src/a.c", None),
        ] {
            assert_eq!(places(handed_in).as_deref(), expected, "{handed_in}");
        }
    }
}

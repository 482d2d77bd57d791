//! Which of several loose files go together as one program.

use super::{code, paths};
use grade_lang::{
    config::Config,
    syntax::{Outline, Syntax, outline},
};

/// Groups files into programs. Each is a list of indices into `files`, with the entry point first. A file that no other
/// uses is a program of its own.
pub fn group(files: &[(&str, &[u8])], config: &Config) -> Vec<Vec<usize>> {
    let path = |index: usize| files[index].0;
    let outline_of = |index: &usize| code::outline(path(*index), files[*index].1, config);
    let is_code = |index: &usize| {
        let role = code::role(config, paths::file_name(path(*index)), files[*index].1);
        role.is_some_and(|role| role != code::Role::Executable)
    };
    let sources: Vec<usize> = (0..files.len()).filter(is_code).collect();
    let outlines: Vec<Outline> = sources.iter().map(outline_of).collect();
    let mut starts = outline::entry_points(&outlines);
    if !starts.contains(&true) {
        // A function and its header have no `main`.
        starts = sources.iter().map(|index| Syntax::of_header(path(*index)).is_none()).collect();
    }
    let (entries, helpers): (Vec<usize>, Vec<usize>) = (0..sources.len()).partition(|place| starts[*place]);
    let nearness =
        |one: usize, other: usize| paths::shared_start([path(sources[one]), path(sources[other])], '/').len();

    let mut programs: Vec<Vec<usize>> = Vec::new();
    for &entry in &entries {
        let may_help = |helper: &usize| {
            code::are_akin(path(sources[*helper]), path(sources[entry]), config)
                && entries.iter().all(|rival| nearness(*helper, *rival) <= nearness(*helper, entry))
        };
        let near: Vec<usize> = helpers.iter().copied().filter(may_help).collect();
        if near.iter().any(|helper| outlines[entry].uses(&outlines[*helper])) {
            programs.push([entry].iter().chain(&near).map(|place| sources[*place]).collect());
        }
    }
    let alone: Vec<usize> =
        (0..files.len()).filter(|index| !programs.iter().any(|parts| parts.contains(index))).collect();
    for parts in &mut programs {
        let mut needed = outline::needed(&parts.iter().map(outline_of).collect::<Vec<_>>(), &[0]).into_iter();
        parts.retain(|_| needed.next() == Some(true));
    }
    programs.extend(alone.into_iter().map(|index| vec![index]));
    programs.sort();
    programs
}

/// Whether these files, more than one, make up a single program and its unit tests.
pub fn are_one_program(files: &[(&str, &[u8])], config: &Config) -> bool {
    let untested: Vec<(&str, &[u8])> =
        files.iter().copied().filter(|(path, bytes)| !code::is_unit_test(path, bytes)).collect();
    let is_tested = |program: &(&str, &[u8])| {
        let outline = |(path, bytes): &(&str, &[u8])| code::outline(path, bytes, config);
        files.len() > 1 && files.iter().all(|file| file.0 == program.0 || outline(file).uses(&outline(program)))
    };
    let outlines = || untested.iter().map(|(path, bytes)| code::outline(path, bytes, config)).collect::<Vec<_>>();
    matches!(&untested[..], [only] if is_tested(only))
        || untested.len() > 1 && group(&untested, config).len() == 1 && outline::two_versions(&outlines()).is_none()
}

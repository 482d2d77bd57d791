//! Tells how a download is laid out, and by that whose each file is.

use super::{
    Options,
    download::Download,
    place::{Identity, Placement, Timing},
    plain,
    problem_names::ProblemNames,
    programs,
    scan::{FileKind, ScannedFile},
};
use anyhow::Result;
use grade_base::units::MIB;
use std::path::Path;

/// A download with more source than this is not one program.
const MAX_FILES_OF_ONE: usize = 60;
const MAX_BYTES_OF_ONE: u64 = MIB;

/// Finds each file's owner. Returns a `Placement` for each file that has one, and the names of the layouts seen.
pub(super) fn recognise(
    path: &Path,
    found: &mut [ScannedFile],
    options: &Options,
) -> Result<(Vec<Option<Placement>>, Vec<&'static str>)> {
    let problem_names = &options.problem_names;
    if let Some(pattern) = options.pattern {
        let place = |file: &ScannedFile| pattern.place(&file.path, problem_names).filter(|_| !file.kind.is_junk());
        let places: Vec<Option<Placement>> = found.iter().map(place).collect();
        pattern.refuse_unordered(found, &places);
        return Ok((places, vec!["pattern"]));
    }
    let mut download = Download { found, problem_names, places: vec![None; found.len()], damaged: Vec::new() };
    let mut systems = options.layouts.to_vec();
    // The LMS whose names lie outermost goes first, since students choose the names further in. An LMS with only one
    // name goes last, as that may be a folder around the download.
    systems.sort_by_cached_key(|system| {
        let files = download.lms_files(&system.file_name());
        let is_lone = files.iter().all(|file| file.part.name == files[0].part.name);
        (is_lone, files.iter().map(|file| file.folder().matches('/').count()).min())
    });
    let mut layouts = Vec::new();
    for system in systems {
        let files = download.lms_files(&system.file_name());
        layouts.extend((system.place(&mut download, files)? > 0).then_some(system.name()));
    }
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = if whole.is_dir() { whole.file_name() } else { whole.file_stem() };
    let is_one_program = layouts.is_empty() && is_one_program(found, options)?;
    plain::place(&mut download, &name.unwrap_or_default().to_string_lossy(), options.roster, is_one_program);
    let Download { mut places, damaged, .. } = download;
    for (index, reason) in damaged {
        found[index].kind = FileKind::refused(reason);
        places[index] = None;
    }
    Ok((places, if layouts.is_empty() { vec!["plain"] } else { layouts }))
}

pub(super) fn all_one_students(found: &[ScannedFile], problem_names: &ProblemNames) -> Vec<Option<Placement>> {
    let place = |file: &ScannedFile| Placement {
        owners: vec![Identity::default()],
        root: 0,
        own_path: file.path.clone(),
        mention: problem_names.of(&file.path),
        timing: Timing::default(),
        proves_hand_in: true,
    };
    found.iter().map(|file| (!file.kind.is_junk()).then(|| place(file))).collect()
}

fn is_one_program(found: &[ScannedFile], options: &Options) -> Result<bool> {
    let mut stored = Vec::new();
    for file in found {
        match &file.kind {
            FileKind::Code(_, Ok(copy)) => stored.push((file.path.as_str(), copy)),
            FileKind::Code(_, Err(_)) => return Ok(false),
            _ => {}
        }
    }
    if stored.len() > MAX_FILES_OF_ONE || stored.iter().map(|(_, copy)| copy.size).sum::<u64>() > MAX_BYTES_OF_ONE {
        return Ok(false);
    }
    let contents = stored.iter().map(|(_, copy)| copy.read()).collect::<Result<Vec<_>, _>>()?;
    let files: Vec<(&str, &[u8])> =
        stored.iter().zip(&contents).map(|((path, _), bytes)| (*path, &bytes[..])).collect();
    Ok(programs::are_one_program(&files, options.config))
}

//! Tells how a download is laid out, and by that whose each file is.

use super::{
    Options, lms, lookalikes,
    place::{Identity, Place, Stamp},
    plain, programs,
    scan::{Found, Kind},
    spool::Spool,
    topics::Topics,
};
use crate::units::MIB;
use anyhow::Result;
use std::path::Path;

/// A download with more source than this is not one program.
const MAX_FILES_OF_ONE: usize = 60;
const MAX_BYTES_OF_ONE: u64 = MIB;

/// A place for each file that has an owner, and the names of the layouts seen.
pub fn recognise(
    download: &Path,
    found: &mut [Found],
    options: &Options,
    spool: &Spool,
) -> Result<(Vec<Option<Place>>, Vec<&'static str>)> {
    let topics = &options.topics;
    if let Some(pattern) = options.pattern {
        let place = |file: &Found| pattern.place(&file.path, topics).filter(|_| !matches!(file.kind, Kind::Clutter(_)));
        let places: Vec<Option<Place>> = found.iter().map(place).collect();
        pattern.refuse_unordered(found, &places);
        return Ok((places, vec!["pattern"]));
    }
    let mut places = vec![None; found.len()];
    let mut lms = lms::Layouts { found, spool, topics, places: &mut places, damaged: Vec::new() };
    let layouts = lms.recognise()?;
    let damaged = lms.damaged;

    let unplaced = found.iter().zip(&places).filter(|(file, place)| place.is_none() && file.kind.is_program());
    let paths: Vec<&str> = unplaced.map(|(file, _)| file.path.as_str()).collect();
    let whole = download.canonicalize().unwrap_or_else(|_| download.to_owned());
    let name = if whole.is_dir() { whole.file_name() } else { whole.file_stem() };
    let clues = plain::Clues {
        topics: &topics.without(&lookalikes::used_by_students(&paths, topics)),
        roster: options.roster,
        download_name: &name.unwrap_or_default().to_string_lossy(),
        is_one_program: layouts.is_empty() && is_one_program(found, options, spool)?,
    };
    plain::place(found, &mut places, &clues);
    for (index, reason) in damaged {
        found[index].kind = Kind::refused(reason);
        places[index] = None;
    }
    Ok((places, if layouts.is_empty() { vec!["plain"] } else { layouts }))
}

pub fn all_one_students(found: &[Found], topics: &Topics) -> Vec<Option<Place>> {
    let place = |file: &Found| Place {
        owners: vec![Identity::default()],
        root: 0,
        own_path: file.path.clone(),
        topic: topics.of(&file.path),
        stamp: Stamp::default(),
        certain: true,
    };
    found.iter().map(|file| (!matches!(file.kind, Kind::Clutter(_))).then(|| place(file))).collect()
}

fn is_one_program(found: &[Found], options: &Options, spool: &Spool) -> Result<bool> {
    let mut stored = Vec::new();
    for file in found {
        match &file.kind {
            Kind::Code(_, Ok(copy)) => stored.push((file.path.as_str(), *copy)),
            Kind::Code(_, Err(_)) => return Ok(false),
            _ => {}
        }
    }
    if stored.len() > MAX_FILES_OF_ONE || stored.iter().map(|(_, copy)| copy.size).sum::<u64>() > MAX_BYTES_OF_ONE {
        return Ok(false);
    }
    let contents = stored.iter().map(|(_, copy)| spool.get(*copy)).collect::<Result<Vec<_>, _>>()?;
    let files: Vec<(&str, &[u8])> =
        stored.iter().zip(&contents).map(|((path, _), bytes)| (*path, &bytes[..])).collect();
    Ok(programs::are_one_program(&files, options.config))
}

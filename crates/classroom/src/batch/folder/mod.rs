//! `--out`: the folder that holds a class's record and the outputs that are made from it.
//!
//! `commit` takes the outdated outputs away, then saves the record, and then puts the new outputs in. However a run
//! ends, the outputs that are present agree with each other, and the record knows each by its digest. A file with any
//! other digest holds somebody's work, and is moved to `kept/` and never overwritten.

mod outputs;
mod store;

use super::{
    attachments,
    journal::{self, Journal},
    record::{Changes, Record, Sheets},
    stress,
};
use anyhow::{Context, Result};
use grade_base::{
    diagnostic::Diagnostic,
    paths::stays_inside,
    text::{clip, escape},
};
use grade_report::{Saved, record::Report};
pub use outputs::PAGE;
use outputs::{Content, FEEDBACK, FILLED, Outputs, REPORTS, RESULTS, UPLOAD};
use std::{
    collections::HashSet,
    fs::{self, File},
    io,
    path::{Component, Path, PathBuf},
};
use store::Manifest;

const KEPT: &str = "kept";
const STAGING: &str = ".grade-unfinished";

#[derive(Default)]
pub struct Folder {
    path: PathBuf,
    /// The record as it was found.
    earlier: Option<Record>,
    written: Manifest,
    /// The folder has `results.json` and no record, as older versions left it.
    is_imported: bool,
    is_fresh: bool,
    checksum: Option<String>,
    /// What the user should be told, for the caller to take.
    pub warnings: Vec<String>,
}

impl Folder {
    /// Reads the folder, and writes nothing. With `is_fresh`, the record is ignored now and moved aside by `lock`.
    pub fn open(path: &Path, is_fresh: bool) -> Result<Self, Diagnostic> {
        let mut folder = Self { path: path.into(), is_fresh, checksum: store::checksum(path), ..Self::default() };
        if is_fresh {
            return Ok(folder);
        }
        match store::load(path, &mut folder.warnings)? {
            Some(stored) => (folder.earlier, folder.written) = (Some(stored.record), stored.outputs),
            None => folder.import()?,
        }
        Ok(folder)
    }

    /// Builds a record from a lone `results.json`. The outputs beside it get no digest, as they may have been edited.
    fn import(&mut self) -> Result<(), Diagnostic> {
        let path = self.path.join(RESULTS);
        let Ok(bytes) = fs::read(&path) else { return Ok(()) };
        let results = match Saved::parse(RESULTS, &bytes) {
            Ok(saved) if !saved.report.students.is_empty() => saved.report,
            _ if self.path.join(FEEDBACK).is_dir() => return Err(store::beyond_repair(&path)),
            _ => return Ok(()),
        };
        let stems: HashSet<String> = outputs::feedback_stems(&results.students).into_iter().collect();
        let is_feedback = |name: &String| {
            let stem = name.split_once('+').map(|(stem, _)| stem).or(name.strip_suffix(".txt"));
            stem.is_some_and(|stem| stems.contains(stem))
        };
        let feedback = names_in(&self.path.join(FEEDBACK)).map(|name| format!("{FEEDBACK}/{name}")).filter(is_feedback);
        self.written = self.loose_outputs().chain(feedback).map(|name| (name, String::new())).collect();
        (self.earlier, self.is_imported) = (Some(Record::of_results(results)), true);
        Ok(())
    }

    /// The names that outputs have, or may have, at the top of the folder.
    fn loose_outputs(&self) -> impl Iterator<Item = String> {
        let filled = names_in(&self.path).filter(|name| name.starts_with(FILLED));
        filled.chain([UPLOAD].into_iter().chain(REPORTS.map(|(name, _)| name)).map(str::to_owned))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A copy of the record, for the run to change.
    pub fn record(&self) -> Record {
        self.earlier.clone().unwrap_or_default()
    }

    /// Refuses a folder whose outputs would take the place of an input. `sheet` is the one to fill.
    pub fn check_inputs(&self, inputs: &[PathBuf], sheet: Option<&Path>) -> Result<(), Diagnostic> {
        let names = REPORTS.map(|(name, _)| name).into_iter().chain([FEEDBACK, UPLOAD, attachments::FOLDER]);
        let names = names.map(str::to_owned).chain(sheet.map(outputs::filled_name));
        let inputs: Vec<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        let holds_input =
            |path: &PathBuf| path.canonicalize().is_ok_and(|path| inputs.iter().any(|input| input.starts_with(&path)));
        names.map(|name| self.path.join(name)).find(holds_input).map_or(Ok(()), |path| {
            let message = format!("{} is an input, and would be overwritten", path.display());
            Err(Diagnostic::new(message).fix("write the results elsewhere"))
        })
    }

    /// Refuses a folder that holds some of the download.
    pub fn check_apart_from(&self, download: &Path) -> Result<(), Diagnostic> {
        let (Ok(out), Ok(download)) = (self.path.canonicalize(), download.canonicalize()) else { return Ok(()) };
        let is_in_use = names_in(&out).next().is_some() && !journal::is_in(&out);
        if out == download || out.starts_with(&download) && is_in_use {
            let message = format!("{} holds submissions", self.path.display());
            return Err(Diagnostic::new(message).fix("give --out a folder of its own"));
        }
        Ok(())
    }

    /// A path as the record keeps it: from the folder, so that a course can be moved or copied whole.
    pub fn relative(&self, path: &Path) -> String {
        let (from, to) = (normalized(&self.path), normalized(path));
        let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
        if from.components().next() != to.components().next() {
            return to.display().to_string();
        }
        let up = from.components().skip(shared).map(|_| "..".into());
        let down = to.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
        std::iter::once(".".into()).chain(up).chain(down).collect::<Vec<_>>().join("/")
    }

    /// Undoes `relative`. Any other text, such as a problem's id, stays as it is.
    pub fn resolve(&self, text: &str) -> String {
        let is_path = text == "." || text.starts_with("./");
        if is_path { normalized(&self.path.join(text)).display().to_string() } else { text.to_owned() }
    }

    /// Makes the folder this run's alone until the journal is dropped.
    pub fn lock(&mut self) -> Result<Journal> {
        let journal = Journal::open(&self.path)?;
        if store::checksum(&self.path) != self.checksum {
            let message = format!("another run has just written to {}", self.path.display());
            return Err(Diagnostic::new(message).fix("give the command again").into());
        }
        if self.is_fresh {
            // The record goes last, so that a run which is killed here leaves one that can make the rest again.
            let folders = [FEEDBACK, attachments::FOLDER, stress::FOLDER].map(str::to_owned);
            let names = folders.into_iter().chain(self.loose_outputs()).chain(store::FILES.map(str::to_owned));
            let names: Vec<String> = names.filter(|name| self.path.join(name).exists()).collect();
            if let Some(place) = self.move_aside(&names)? {
                self.warnings.push(format!("the old record and its outputs are now in {}", place.display()));
            }
        }
        Ok(journal)
    }

    /// Saves the record and makes every output from it. Returns the record's report, and a summary for the user.
    pub fn commit(&mut self, record: &Record, sheets: &Sheets, _lock: &Journal) -> Result<(Report, String)> {
        let (report, warnings) = record.report(sheets)?;
        let outputs = Outputs::of(record, sheets, &report, &self.path)?;
        self.warnings.extend(warnings.into_iter().chain(outputs.warnings));
        let changes = self.earlier.as_ref().map(|earlier| {
            let remade = (!self.is_imported).then(|| earlier.report(&earlier.sheets().ok()?).ok()).flatten();
            Changes::between((earlier, remade.as_ref().map_or(&earlier.results, |made| &made.0)), (record, &report))
        });
        let (manifest, staged) = self.stage(&outputs.files)?;
        if let Some(imported) = self.earlier.as_ref().filter(|_| self.is_imported) {
            store::save(&self.path, imported, &self.written)?;
        }
        let keeps_all = changes.as_ref().is_some_and(|changes| changes.removes_something);
        self.clear(&manifest, &staged, keeps_all)?;
        store::save(&self.path, record, &manifest)?;
        fs::create_dir_all(self.path.join(FEEDBACK)).context("cannot make the folder for feedback")?;
        for (name, unfinished) in &staged {
            let path = self.path.join(name);
            fs::rename(unfinished, &path).with_context(|| format!("cannot write {}", path.display()))?;
        }
        _ = fs::remove_dir(self.path.join(STAGING));
        Ok((report, outputs.summary + &changes.map(|changes| changes.text).unwrap_or_default()))
    }

    /// Writes each changed output under a temporary name. Returns the digests of all outputs, and the temporary files.
    fn stage(&self, files: &[(String, Content)]) -> Result<(Manifest, Vec<(String, PathBuf)>)> {
        let staging = self.path.join(STAGING);
        let cannot_write = || format!("cannot write to {}", self.path.display());
        _ = fs::remove_dir_all(&staging);
        fs::create_dir(&staging).with_context(cannot_write)?;
        let (mut manifest, mut staged) = (Manifest::new(), Vec::new());
        for (number, (name, content)) in files.iter().enumerate() {
            let digest = match content {
                Content::Bytes(bytes) => blake3::hash(bytes).to_string(),
                Content::Input(path) => digest_of(path)?,
            };
            if !digest_of(&self.path.join(name)).is_ok_and(|present| present == digest) {
                let path = staging.join(number.to_string());
                match content {
                    Content::Bytes(bytes) => fs::write(&path, bytes),
                    Content::Input(input) => fs::hard_link(input, &path).or_else(|_| fs::copy(input, &path).map(drop)),
                }
                .with_context(cannot_write)?;
                staged.push((name.clone(), path));
            }
            manifest.insert(name.clone(), digest);
        }
        Ok((manifest, staged))
    }

    /// Takes away the files that are about to be replaced, and the outputs that the new record does not have.
    fn clear(&mut self, manifest: &Manifest, staged: &[(String, PathBuf)], keeps_all: bool) -> Result<()> {
        // A record is untrusted, so no path of it that leads outside is followed.
        let obsolete = self.written.keys().filter(|name| !manifest.contains_key(*name) && stays_inside(name));
        let names = staged.iter().map(|(name, _)| name).chain(obsolete).cloned();
        let present = names.filter(|name| self.path.join(name).symlink_metadata().is_ok());
        let is_ours =
            |name: &String| digest_of(&self.path.join(name)).is_ok_and(|own| self.written.get(name) == Some(&own));
        let (mut ours, others): (Vec<String>, Vec<String>) = present.partition(is_ours);
        let kept = [others.clone(), if keeps_all { std::mem::take(&mut ours) } else { Vec::new() }].concat();
        if let Some(place) = self.move_aside(&kept)? {
            let (place, names) = (place.display(), clip(&others.join(", "), 300));
            self.warnings.push(match (self.is_imported, others.is_empty()) {
                (true, _) => format!("the outputs that were here without a record are now in {place}"),
                (_, true) => {
                    format!("the earlier outputs have scores or adjustments that are gone, and are now in {place}")
                }
                _ => format!("these files were edited, or not written by grade, and are now in {place}: {names}"),
            });
        }
        if self.is_imported && others.iter().any(|name| name.starts_with(FILLED) && !manifest.contains_key(name)) {
            self.warnings.push("give --fill and --column once more, and this folder will remember them".to_owned());
        }
        for path in ours.iter().map(|name| self.path.join(name)) {
            // Two names may be one file, where case does not count.
            if let Some(error) = fs::remove_file(&path).err().filter(|error| error.kind() != io::ErrorKind::NotFound) {
                return Err(cannot_replace(&path, &error).into());
            }
        }
        Ok(())
    }

    /// Moves these files to a new folder under `kept/`, which it returns.
    fn move_aside(&self, names: &[String]) -> Result<Option<PathBuf>, Diagnostic> {
        let time = jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S").to_string();
        let mut places = (1..).map(|count| self.path.join(KEPT).join(format!("{time}-{count}")));
        let Some(place) = places.find(|place| !place.exists()).filter(|_| !names.is_empty()) else { return Ok(None) };
        for name in names {
            let (from, to) = (self.path.join(name), place.join(name));
            let moved = fs::create_dir_all(to.parent().unwrap_or(&place)).and_then(|()| fs::rename(&from, &to));
            if let Some(error) = moved.err().filter(|_| from.symlink_metadata().is_ok()) {
                return Err(cannot_replace(&from, &error));
            }
        }
        Ok(Some(place))
    }
}

fn cannot_replace(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot replace {}: {error}", escape(&path.display().to_string())))
        .fix("close it if it is open in another program, and give the command again")
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
}

fn digest_of(path: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
}

/// The path made absolute, with each `..` resolved. It need not exist.
fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match part {
            Component::ParentDir => _ = normal.pop(),
            part => normal.push(part),
        }
    }
    normal
}

//! Results saved as they finish, one JSON line each, so that a run can go on from where another stopped.

use anyhow::{Context, Result};
use grade_base::diagnostic::Diagnostic;
use grade_report::record::Outcome;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    collections::HashMap,
    fs::{self, File, TryLockError},
    io::{BufRead, BufReader, Seek, Write},
    path::Path,
};

const FILE_NAME: &str = ".grade-journal";

/// Whether a batch has written its results to the folder.
pub(super) fn is_in(folder: &Path) -> bool {
    [FILE_NAME, ".grade-record"].iter().any(|name| folder.join(name).is_file())
}

#[derive(Serialize, Deserialize)]
struct Line {
    /// A digest of everything that can change the outcome.
    key: String,
    outcome: Value,
    /// A digest of the key and the outcome, since damage may leave a line that is still JSON.
    check: String,
}

fn check(key: &str, outcome: &Value) -> String {
    blake3::hash(format!("{key} {outcome}").as_bytes()).to_hex()[..16].to_owned()
}

pub struct Journal(File);

impl Journal {
    /// Locks the journal, so that the folder is this run's alone until the journal is dropped.
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let opened =
            fs::create_dir_all(folder).and_then(|()| File::options().read(true).append(true).create(true).open(&path));
        let file = opened.map_err(|error| Diagnostic::new(format!("cannot write {}: {error}", path.display())))?;
        // A network drive may have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let message = format!("another `grade batch` is writing to {}", folder.display());
            return Err(Diagnostic::new(message).fix("wait for it, or choose another --out").into());
        }
        Ok(Self(file))
    }

    /// The saved outcomes whose keys are `wanted`.
    pub(super) fn read(&mut self, wanted: impl Fn(&str) -> bool) -> Result<HashMap<String, Outcome>> {
        self.0.rewind()?;
        let mut saved = HashMap::new();
        let (mut reader, mut bytes, mut torn) = (BufReader::new(&self.0), Vec::new(), false);
        while reader.read_until(b'\n', &mut bytes).context("cannot read the saved results")? > 0 {
            torn = !bytes.ends_with(b"\n");
            // A line that cannot be read or checked only means that its submission runs again.
            if let Ok(line) = serde_json::from_slice::<Line>(&bytes)
                && wanted(&line.key)
                && line.check == check(&line.key, &line.outcome)
            {
                saved.extend(serde_json::from_value(line.outcome).map(|outcome| (line.key, outcome)));
            }
            bytes.clear();
        }
        if torn {
            self.0.write_all(b"\n")?;
        }
        Ok(saved)
    }

    /// Appends a result to the journal. An NG is not saved, as its cause may be gone by the next run.
    pub(super) fn save(&mut self, key: &str, outcome: &Outcome) -> Result<()> {
        if outcome.verdict.is_graded() {
            let outcome = serde_json::to_value(outcome)?;
            let mut line = serde_json::to_vec(&Line { key: key.to_owned(), check: check(key, &outcome), outcome })?;
            line.push(b'\n');
            self.0.write_all(&line).context("cannot save a result")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use grade_report::record::{ProblemFacts, Verdict};

    #[test]
    fn keeps_whole_graded_lines_and_excludes_a_second_run() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Journal::open(folder.path()).and_then(|mut it| Ok((it.read(|_| true)?, it)));
        let not_graded = Outcome::not_graded("a.c", &ProblemFacts::default(), "no compiler");
        let wrong = Outcome { verdict: Verdict::Wa, ..not_graded.clone() };
        let (_, mut journal) = open().unwrap();
        journal.save("a", &wrong).unwrap();
        journal.save("b", &not_graded).unwrap();
        journal.0.write_all(br#"{"key":"c","outc"#).unwrap();
        assert!(open().err().unwrap().to_string().starts_with("another `grade batch` is writing"));
        // A child forked by another test may hold the descriptor for a moment after it is dropped here.
        journal.0.unlock().unwrap();
        let (_, mut journal) = open().unwrap();
        journal.save("d", &wrong).unwrap();
        journal.0.unlock().unwrap();
        assert_eq!(open().unwrap().0, HashMap::from([("a".into(), wrong.clone()), ("d".into(), wrong)]));
    }
}

//! Puts files in a scratch folder, and reads those that a run left. Links there are the program's, so none is followed.

use super::{Cancelled, Execution, Request, Sandbox, Streams};
use anyhow::Result;
use bytes::Bytes;
use grade_base::units::MIB;
use std::{
    fs,
    io::Read,
    path::{Component, Path},
};

/// Files in the scratch folder that take the place of stdin and stdout.
#[derive(Clone, Debug, Default)]
pub struct NamedStreams {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl NamedStreams {
    pub fn names(&self, path: &str) -> bool {
        self.input.iter().chain(&self.output).any(|name| name == path)
    }

    /// How much more the scratch folder has to hold.
    pub fn room(&self) -> u64 {
        self.input.iter().chain(&self.output).count() as u64 * 256 * MIB
    }

    /// Runs the program with these files in place of its streams. The output ends up in `stdout` either way.
    pub fn run(
        &self,
        sandbox: &mut Sandbox,
        request: Request<'_>,
        input: &[u8],
        cancelled: Cancelled<'_>,
    ) -> Result<Execution> {
        let named = self.input.as_deref().map(|name| (name, input));
        let files: Vec<(&str, &[u8])> = request.files.iter().copied().chain(named).collect();
        let streams = Streams::Captured(if named.is_some() { b"" } else { input });
        let mut execution = sandbox.run(Request { files: &files, streams, ..request }, cancelled)?;
        if let Some(name) = self.output.as_ref().filter(|_| execution.killed.is_none()) {
            execution.stdout =
                sandbox.written_file(name, sandbox.most_written(request.limits.output))?.unwrap_or_default();
            sandbox.newlines.iter().for_each(|newlines| newlines.translate(&mut execution));
        }
        Ok(execution)
    }
}

impl Sandbox {
    /// A file of output, with a Windows program's line ends made LF. It has at most one byte more than `limit`.
    pub fn written_text(&self, name: &str, limit: u64) -> Result<Option<Bytes>> {
        let Some(bytes) = self.written_file(name, self.most_written(limit))? else { return Ok(None) };
        let mut written = Execution::printing(bytes);
        if let Some(newlines) = self.newlines.as_ref().filter(|_| !written.stdout.contains(&0)) {
            newlines.translate(&mut written);
        }
        Ok(Some(written.stdout))
    }

    fn most_written(&self, limit: u64) -> u64 {
        limit * if self.newlines.is_some() { 2 } else { 1 } + 1
    }

    /// The first `most` bytes of a regular file at the top of the folder, or in one of its folders.
    pub fn written_file(&self, name: &str, most: u64) -> Result<Option<Bytes>> {
        let path = self.scratch()?.join(name);
        let is_plain = name.rsplit_once('/').map_or(Ok(true), |(folder, _)| self.written_folder(folder))?;
        if !is_plain || !path.symlink_metadata().is_ok_and(|found| found.is_file()) {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(Some(bytes.into()))
    }

    /// The paths of the entries in one folder of the scratch folder.
    pub fn written_names(&self, folder: &str) -> Result<Vec<String>> {
        if !self.written_folder(folder)? {
            return Ok(Vec::new());
        }
        let entries = fs::read_dir(self.scratch()?.join(folder))?;
        entries.map(|entry| Ok(format!("{folder}/{}", entry?.file_name().to_string_lossy()))).collect()
    }

    fn written_folder(&self, folder: &str) -> Result<bool> {
        Ok(self.scratch()?.join(folder).symlink_metadata().is_ok_and(|found| found.is_dir()))
    }
}

/// Writes a request's files into an unused scratch folder. A script, or a program for Linux or macOS, is made executable.
pub(crate) fn place_files(files: &[(&str, &[u8])], scratch: &Path) -> Result<()> {
    for (name, bytes) in files {
        let stays_inside =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        anyhow::ensure!(stays_inside, "`{name}` is not a relative path");
        let path = scratch.join(name);
        if let Some((folder, _)) = name.rsplit_once('/') {
            fs::create_dir_all(scratch.join(folder))?;
        }
        fs::write(&path, bytes)?;
        if [&b"#!"[..], b"\x7fELF", b"\xcf\xfa\xed\xfe"].iter().any(|start| bytes.starts_with(start)) {
            crate::make_executable(&path)?;
        }
    }
    Ok(())
}

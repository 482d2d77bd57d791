//! Builds a submission with its course's own build: Make, CMake, Maven or any other command.

use super::{
    compiler,
    executable::{Build, Executable},
    format::{self, Format},
};
use crate::{
    config::{Command, Config, Language},
    harness::Staged,
    host::Host,
    toolchain::Toolchain,
};
use anyhow::{Result, bail};
use grade_base::{
    diagnostic::Diagnostic,
    project::Project,
    source::{Additions, Source, SourceFile},
    text,
};
use itertools::Itertools;
use std::fs;

const BUILD_TOOLS: [&str; 6] = ["make", "cmake", "ctest", "ninja", "mvn", "pytest"];
const SYSTEM_REPOSITORY: &str = "/usr/share/maven-repo";
const JVM_FLAGS: &str = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Djava.io.tmpdir={scratch}";

/// A project with the rest of what its problem adds.
pub(super) struct ProjectBuild<'a> {
    project: &'a Project,
    additions: &'a Additions,
}

impl<'a> ProjectBuild<'a> {
    pub(super) fn of(source: &'a Source) -> Option<Self> {
        let additions = source.additions.as_deref()?;
        Some(Self { project: additions.project.as_deref()?, additions })
    }

    fn reference_files(&self) -> &'a [SourceFile] {
        self.additions.accepted.first().map_or(&[], |reference| &reference.files)
    }

    /// The project's commands, with the name and the allowances of the reference's language, and the tools of every
    /// language that the author's files are in.
    pub(super) fn language(&self, config: &Config) -> Language {
        let files = self.reference_files().iter().chain(&self.project.starter);
        let used: Vec<&Language> = files.filter_map(|file| Some(config.language_of(&file.path)?.0)).collect();
        let mut language = used.first().map_or_else(|| Language::bare("project", Vec::new()), |own| (*own).clone());
        let shell = |script: String| Command(["sh", "-c", &script, "sh"].map(String::from).into());
        language.build = Default::default();
        language.build.command = Some(shell(self.project.build.clone().unwrap_or_else(|| ":".into())));
        language.run.command = shell(format!("{} \"$@\"", self.project.run.trim_end()));
        language.run.warm = None;

        let tools = &mut language.tools;
        tools.needs.extend(BUILD_TOOLS.map(String::from));
        for other in used {
            tools.needs.extend(other.programs().chain(&other.tools.needs).cloned());
            tools.readable.extend(other.tools.readable.clone());
            tools.environment.extend(other.tools.environment.clone());
        }
        if self.project.starter.iter().any(|file| file.path.ends_with("pom.xml")) {
            let own = self.project.repository.as_ref().map(|folder| folder.display().to_string());
            let repository = own.unwrap_or_else(|| SYSTEM_REPOSITORY.into());
            tools.environment.insert("MAVEN_OPTS".into(), format!("{JVM_FLAGS} -Dmaven.repo.local={repository}"));
            tools.readable.extend(["/etc/maven".into(), repository]);
        }
        for list in [&mut tools.needs, &mut tools.readable] {
            *list = list.drain(..).unique().collect();
        }
        language
    }

    pub(super) fn build(&self, source: &Source, host: &Host) -> Result<Build> {
        let toolchain = Toolchain::find(&self.language(&host.config))?;
        let built = self.build_with(&toolchain, source, host)?;
        // A hand-out has only the names of the reference's files.
        let has_reference = self.reference_files().iter().any(|file| !file.bytes.is_empty());
        if let (Build::Rejected(_), Some(reference), true) = (&built, self.additions.accepted.first(), has_reference)
            && let Build::Rejected(error) = self.build_with(&toolchain, reference, host)?
        {
            let last_lines =
                text::clip(&error.log.lines().filter(|line| !line.contains(": *** ")).tail(3).join("; "), 600);
            let message = format!(
                "the project does not build with {}: {} (its log ends: {last_lines})",
                reference.name, error.summary
            );
            bail!(Diagnostic::new(message).fix("mend `project.build`, or install what it needs; it has no network"));
        }
        Ok(built)
    }

    fn build_with(&self, toolchain: &Toolchain, source: &Source, host: &Host) -> Result<Build> {
        // Make would take a binary that was handed in for up to date.
        let is_source =
            |file: &&SourceFile| format::of(&file.bytes) == Format::Other && !format::is_library(&file.bytes);
        let own: Vec<SourceFile> = source.files.iter().chain(&source.data).filter(is_source).cloned().collect();
        if own.is_empty() {
            let message = format!("{} has no source file, and this problem builds a project", source.name);
            bail!(Diagnostic::new(message).fix("hand in its source instead"));
        }
        let mut files = self.project.laid_out(own, self.reference_files())?;
        files.retain(|file| self.additions.provided.iter().all(|provided| provided.path != file.path));
        files.extend_from_slice(&self.additions.provided);
        let staged = Staged { files: files.clone(), main: Some(String::new()), ..Staged::default() };
        Ok(match compiler::build(host, toolchain, &Source::new(&source.name, files.clone()), staged)? {
            Build::Ready(executable) => Build::Ready(with_working_files(executable, files)?),
            rejected => rejected,
        })
    }
}

/// Each run starts in a copy of the built project. A report that is there already is not of that run.
fn with_working_files(mut executable: Executable, sources: Vec<SourceFile>) -> Result<Executable> {
    let mut files = Vec::new();
    if let Some(entry) = &executable.files {
        files = compiler::collect(&fs::canonicalize(&entry.folder)?)?;
    }
    // Sources are written first, so that what was made of them is no older.
    files.sort_by_key(|file| sources.iter().all(|source| source.path != file.path));
    let hidden = sources.into_iter().filter(|file| file.path.split('/').any(|part| part.starts_with('.')));
    files.splice(0..0, hidden);
    files.retain(|file| !file.path.ends_with(".xml") || !file.contains("<testsuite"));
    executable.harnessed.working_files = files;
    executable.harnessed.reads_files = true;
    // Only the course's build can make the program, so there are no variants of it.
    executable.staged = None;
    Ok(executable)
}

//! `grader.yaml`: the settings that apply where a flag and the problem are silent.

mod course;
mod file;
mod install;
mod language;
mod language_entry;
mod solutions;

pub use course::Course;
pub use file::{ConfigFile, IsolationChoice};
pub use install::InstallCommands;
pub use language::{
    BuildSettings, Command, Counting, Language, Precompile, RunSettings, ToolSettings, Variant, VariantEntry,
};
pub use solutions::SolutionRule;

use encoding_rs::Encoding;
use grade_base::{compare::Mode, diagnostic::Diagnostic, text, units::MIB, yaml::Document};
use grade_sandbox::Limits;
use std::{
    path::{Path, PathBuf},
    time::Duration,
};

pub const FILE_NAME: &str = "grader.yaml";
/// The environment variable that names the file, as `--config` does.
pub const VARIABLE: &str = "GRADE_CONFIG";
const FORMAT: u32 = 1;
const DEFAULT_PROBLEMS: &str = "problems";

#[derive(Debug)]
pub struct Config {
    /// The `grader.yaml` that was read.
    pub path: Option<PathBuf>,
    pub problem_folders: Vec<PathBuf>,
    pub compare: Mode,
    /// For problems that state none.
    pub limits: Limits,
    pub compile_limits: Limits,
    pub jobs: usize,
    pub seed: u64,
    pub isolation: IsolationChoice,
    /// `isolation` comes from `--isolation`, and not from the file.
    pub isolation_is_flag: bool,
    /// The file was found rather than named, and asks for `isolation: limits`, which only the user may.
    ignored_isolation: bool,
    /// The file was found rather than named, and changes a language. The `trust` module bounds those changes.
    pub(crate) has_found_languages: bool,
    /// Where two claim a suffix, the earlier one gets it.
    pub languages: Vec<Language>,
    pub solutions: Vec<SolutionRule>,
    pub course: Course,
}

impl Config {
    /// From the nearest `grader.yaml` in or above the current folder, over the defaults.
    pub fn find() -> Result<Self, Diagnostic> {
        Self::open(None, None)
    }

    /// From the file that the user named, or else the nearest one. Also states the encoding for all that is read from
    /// now on, this file included: the given one, or else the file's own.
    pub fn open(named: Option<&Path>, encoding: Option<&'static Encoding>) -> Result<Self, Diagnostic> {
        let from_environment = || std::env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
        let named = named.map(Path::to_owned).or_else(from_environment);
        let is_found = named.is_none();
        let path = if is_found { nearest_file()? } else { named };
        let read = || path.as_deref().map_or_else(|| Document::parse(FILE_NAME, b""), Document::read);
        text::state_encoding(encoding);
        let mut document = read()?;
        if let (None, Some(name)) = (encoding, document.root()["encoding"].as_str()) {
            let unknown = |fix| Diagnostic::new(format!("`{name}` is not a known encoding")).fix(fix);
            let stated =
                text::encoding_named(name).map_err(|fix| document.locate(&["encoding".into()], unknown(fix)))?;
            text::state_encoding(Some(stated));
            document = read()?;
        }
        let mut config = Self::from_document(&document, path)?;
        config.has_found_languages = is_found && !document.root()["languages"].is_null();
        if is_found && config.isolation == IsolationChoice::Limits {
            (config.isolation, config.ignored_isolation) = (IsolationChoice::Auto, true);
        }
        Ok(config)
    }

    /// The settings where there is no `grader.yaml`.
    pub fn built_in() -> Self {
        Self::from_document(&Document::parse(FILE_NAME, b"").unwrap(), None).unwrap()
    }

    fn from_document(document: &Document, path: Option<PathBuf>) -> Result<Self, Diagnostic> {
        if let Some(format) = document.root().get("format").filter(|format| **format != FORMAT) {
            let newer = Diagnostic::new(format!("format {format} is not one that this version of grade reads"));
            let newer = newer.fix(format!("upgrade grade, or write `format: {FORMAT}`"));
            return Err(document.locate(&["format".into()], newer));
        }
        let mut file: ConfigFile = document.deserialize()?;
        let base = path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        file.course.anchor(base);
        let folders = file.problems.unwrap_or_else(|| vec![DEFAULT_PROBLEMS.into()]);
        let compile_limits = Limits::new(Duration::from_secs(60), 2048 * MIB, MIB);
        Ok(Self {
            problem_folders: folders.iter().map(|folder| base.join(folder)).collect(),
            compare: file.compare.map_or(Mode::Exact, |name| name.0),
            limits: file.limits.over(Limits::new(Duration::from_secs(2), 256 * MIB, 64 * MIB), document, "limits")?,
            compile_limits: file.compile.over(compile_limits, document, "compile")?,
            jobs: file.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from),
            seed: file.seed.unwrap_or(1),
            isolation: file.isolation.unwrap_or_default(),
            languages: language_entry::merge(file.languages, document)?,
            isolation_is_flag: false,
            ignored_isolation: false,
            has_found_languages: false,
            solutions: file.solutions.unwrap_or_default(),
            course: file.course,
            path,
        })
    }

    /// Slips that leave the defaults or the bundled problems to decide a verdict in place of the user's own.
    pub fn oversights(&self) -> Vec<String> {
        let absent =
            self.problem_folders.iter().filter(|folder| !folder.ends_with(DEFAULT_PROBLEMS) && !folder.exists());
        let mut oversights: Vec<String> = absent
            .map(|folder| format!("{FILE_NAME} has problems in {}, which does not exist", folder.display()))
            .collect();
        if Path::new("grader.yml").is_file() && !Path::new(FILE_NAME).is_file() {
            oversights.push(format!("grader.yml is not read; rename it to {FILE_NAME}"));
        }
        if self.ignored_isolation && !self.isolation_is_flag {
            oversights
                .push(format!("`isolation: limits` in {FILE_NAME} is ignored; to mean it, give --isolation limits"));
        }
        oversights
    }

    /// The language of a file and the suffix that says so, whatever its case and even under a `.txt`.
    pub fn language_of(&self, file_name: &str) -> Option<(&Language, &str)> {
        let name = file_name.trim_end().to_lowercase();
        let (_, suffix) = name.strip_suffix(".txt").unwrap_or(&name).rsplit_once('.')?;
        self.languages.iter().find_map(|language| {
            language.extensions.iter().find(|known| *known == suffix).map(|known| (language, known.as_str()))
        })
    }
}

/// The path is relative, so that messages show short paths.
fn nearest_file() -> Result<Option<PathBuf>, Diagnostic> {
    let here = std::env::current_dir().map_err(|error| Diagnostic::unreadable(Path::new("."), &error))?;
    let depth = here.ancestors().position(|folder| folder.join(FILE_NAME).is_file());
    Ok(depth.map(|depth| std::iter::repeat_n("..", depth).chain([FILE_NAME]).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Config, Diagnostic> {
        Config::from_document(&Document::parse(FILE_NAME, text.as_bytes())?, None)
    }

    fn language(config: &Config, file: &str) -> Option<String> {
        config.language_of(file).map(|(language, _)| language.name.clone())
    }

    #[test]
    fn suffixes_are_found_in_any_case_and_under_txt() {
        let config = read("").unwrap();
        for (file, expected) in
            [("a.C", "c"), ("a.CPP", "cpp"), ("별 찍기.java.txt", "java"), ("a.go", "go"), ("a.kt", "kotlin")]
        {
            assert_eq!(language(&config, file).as_deref(), Some(expected));
        }
        assert_eq!(language(&config, "notes.txt"), None);
    }

    #[test]
    fn a_language_is_changed_key_by_key_and_wins_the_suffixes_it_names() {
        let config = read("languages:\n  pypy: { extensions: [.PY] }\n  java: { time: { factor: 5 } }\n").unwrap();
        assert_eq!(language(&config, "a.py").as_deref(), Some("pypy"));
        let (java, _) = config.language_of("a.java").unwrap();
        assert_eq!(
            java.allow(Limits::new(Duration::from_secs(1), 64 * MIB, 1)),
            Limits::new(Duration::from_secs(5), 144 * MIB, 1)
        );
    }

    #[test]
    fn mistakes_name_their_line() {
        for (text, expected) in [
            ("jobs: 0", "grader.yaml:1:7"),
            ("seed: 1\ncompare: exakt", "grader.yaml:2:10"),
            ("limits: { time: 0s }", "a limit of zero"),
            ("format: 2\nnovel: 1", "upgrade grade"),
            ("languages:\n  perl: { extensions: [pl] }", "grader.yaml:2:9: the language `perl` has no `run`"),
            ("languages:\n  c: { run: \"'\" }", "grader.yaml:2:13"),
            ("languages:\n  c: { run: \"{programme}/main\" }", "{programme}"),
            ("languages:\n  c: { time: { factor: -1 } }", "factor"),
        ] {
            let complaint = read(text).unwrap_err().to_string();
            assert!(complaint.contains(expected), "{complaint}");
        }
    }
}

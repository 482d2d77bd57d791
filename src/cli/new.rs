//! `grade new ID`

use super::{
    exit::{self, Exit},
    output,
};
use crate::bundled;
use anyhow::{Context, Result};
use grade_base::{diagnostic::Diagnostic, progress::Progress, text};
use grade_lang::{compile, config::Config, host::Host};
use std::{collections::BTreeMap, fs, path::PathBuf, sync::Arc};

const ACCEPTED: &str = "submissions/ac/";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The new problem's id, or a path for its folder
    #[arg(value_name = "ID|PATH")]
    problem: String,
    /// What students write
    #[arg(long, value_name = "KIND", default_value = "program")]
    kind: Kind,
    /// The language of the reference solution, such as c, cpp, java, python or rust [default: rust if it is
    /// installed, and else python; python for a function or unit tests]
    #[arg(long, value_name = "LANGUAGE")]
    language: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A program from stdin to stdout
    Program,
    /// One function, in any of several languages
    Function,
    /// A class, which is tested by sequences of calls
    Class,
    /// A class or a module, for your unit tests
    Unit,
    /// A program that asks for its input
    Dialogue,
    /// A program with arguments, that reads and writes files
    Files,
}

/// Each kind starts from a bundled problem, so the tests of that one show that it works.
struct Scaffold {
    id: &'static str,
    task: &'static str,
    /// Candidates for the reference. The first whose toolchain works is used, or else the last.
    references: &'static [&'static str],
    /// Names in `submissions/wa`. The first whose toolchain works is copied.
    mistakes: &'static [&'static str],
}

impl Kind {
    fn scaffold(self) -> Scaffold {
        let (id, task) = match self {
            Self::Program => ("sum", "the sum of a list"),
            Self::Function => ("top-k", "a function top_k(a, k)"),
            Self::Class => ("locker", "a class Locker"),
            Self::Unit => ("wallet", "a class Wallet"),
            Self::Dialogue => ("average", "the average of some marks"),
            Self::Files => ("numbered", "a file with numbered lines"),
        };
        let (references, mistakes): (&[&str], &[&str]) = match self {
            Self::Program => (&["reference.rs", "submissions/ac/sum.py"], &["overflow.c", "no_repeats.py"]),
            Self::Function => (&["reference.py"], &["no_repeats.py"]),
            Self::Class => (&["reference.py"], &["shared.py"]),
            Self::Unit => (&["wallet.py"], &["one_digit.py"]),
            Self::Dialogue => (&["reference.rs", "submissions/ac/average.py"], &["rounds.py"]),
            Self::Files => (&["reference.rs", "submissions/ac/numbered.py"], &["words.c", "each_word.py"]),
        };
        Scaffold { id, task, references, mistakes }
    }
}

/// A file's path, its content, and what it is for.
type NewFile = (String, &'static [u8], &'static str);

impl Scaffold {
    /// The path of the bundled solution that becomes the reference.
    fn reference(&self, language: Option<&str>, host: &Host) -> Result<&'static str, Diagnostic> {
        let Some(language) = language else {
            let (fallback, preferred) = self.references.split_last().expect("every kind has a reference");
            return Ok(preferred.iter().find(|path| check_toolchain(path, host).is_ok()).unwrap_or(fallback));
        };
        let accepted = bundled::files(self.id).iter().map(|(path, _)| *path).filter(|path| path.starts_with(ACCEPTED));
        let mut solutions = BTreeMap::new();
        for path in self.references.iter().copied().chain(accepted) {
            if let Some((language, _)) = host.config.language_of(path) {
                solutions.entry(language.name.as_str()).or_insert(path);
            }
        }
        solutions.get(language).copied().ok_or_else(|| {
            let names = solutions.into_keys().collect::<Vec<_>>().join(", ");
            Diagnostic::new(format!("this kind of problem comes only with a reference in {names}"))
                .fix("start from one of those, and replace it")
        })
    }

    fn files(&self, reference: &str, host: &Host) -> Vec<NewFile> {
        let copies = |is_wanted: &dyn Fn(&str) -> bool, purpose| {
            let wanted = bundled::files(self.id).iter().filter(|(path, _)| is_wanted(path));
            wanted.map(|(path, content)| ((*path).to_owned(), *content, purpose)).collect::<Vec<NewFile>>()
        };
        let mut solution = copies(&|path| path == reference, "a right solution, which makes the answers");
        if let Some((_, suffix)) = reference.strip_prefix(ACCEPTED).and_then(|name| name.rsplit_once('.')) {
            solution[0].0 = format!("reference.{suffix}");
        }
        // A mistake that cannot run here would fail `grade verify`.
        let mistake = self.mistakes.iter().find(|name| check_toolchain(name, host).is_ok());
        let mistake = mistake.map(|name| format!("submissions/wa/{name}"));
        [
            copies(&|path| path == "problem.yaml", "the ranges of the input, and the limits"),
            solution,
            copies(&|path| path.starts_with("test_"), "unit tests, which the reference has to pass"),
            copies(&|path| path == "statement.md", "what students read"),
            copies(&|path| Some(path) == mistake.as_deref(), "a mistake that the cases must catch"),
        ]
        .concat()
    }
}

/// Fails if this host cannot build and run a file with this name.
fn check_toolchain(file_name: &str, host: &Host) -> Result<()> {
    let (language, _) = host.config.language_of(file_name).with_context(|| format!("{file_name} has no language"))?;
    compile::working_toolchain(language, host).map(drop)
}

pub(super) fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    let host = Host::open(Config::find()?, bundled::PROGRAMS, progress)?;
    let folder = folder_for(&args.problem, &host.config)?;
    if fs::read_dir(&folder).map_or(folder.exists(), |mut entries| entries.next().is_some()) {
        return Err(Diagnostic::new(format!("{} exists already", folder.display())).fix("choose another id").into());
    }
    let scaffold = args.kind.scaffold();
    let reference = scaffold.reference(args.language.as_deref(), &host)?;
    let files = scaffold.files(reference, &host);
    let toolchain = check_toolchain(reference, &host);
    host.progress.check()?;

    let place = text::escape(&folder.display().to_string());
    let mut told = format!("Created {place}, a problem that asks for {}:\n", scaffold.task);
    let width = files.iter().map(|(name, ..)| name.len()).max().unwrap_or_default() + 2;
    for (name, content, purpose) in files {
        output::write_bytes(content, &folder.join(&name))?;
        told += &format!("  {name:width$}{purpose}\n");
    }
    let quoted = shlex::try_quote(&args.problem).unwrap_or_default();
    output::print(format!("{told}\nMake it your own, then run: grade verify {}\n", text::escape(&quoted)))?;
    if let Err(error) = toolchain {
        exit::warn(&format!("{error:#}"));
    }
    Ok(Exit::Success)
}

fn folder_for(id_or_path: &str, config: &Config) -> Result<PathBuf> {
    if id_or_path.contains(std::path::is_separator) {
        return Ok(id_or_path.into());
    }
    let is_plain = |next: char| next.is_alphanumeric() || "-_.".contains(next);
    if !id_or_path.starts_with(char::is_alphanumeric) || !id_or_path.chars().all(is_plain) {
        let fix = "start with a letter or a digit, and use only those, `-`, `_` and `.`";
        return Err(Diagnostic::new(format!("`{id_or_path}` cannot be a problem's id")).fix(fix).into());
    }
    let folders = &config.problem_folders;
    // A second problem with the same id would hide the first.
    let parent = folders.iter().find(|parent| parent.join(id_or_path).exists()).or(folders.first());
    let parent = parent.ok_or_else(|| {
        Diagnostic::new("grader.yaml lists no folder of problems").fix(format!("give a path, as in ./{id_or_path}"))
    })?;
    Ok(parent.join(id_or_path))
}

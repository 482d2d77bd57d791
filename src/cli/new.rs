//! `grade new ID`

use super::{exit::Exit, output};
use crate::{config::Config, diagnostic::Diagnostic, text};
use anyhow::Result;
use std::{
    fs, io,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Args {
    /// The new problem's id, or a path for its folder
    #[arg(value_name = "ID|PATH")]
    problem: String,
    /// The language of the reference solution
    #[arg(long, value_name = "LANGUAGE", default_value = "rust")]
    language: Language,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
    C,
    Cpp,
    Java,
    Python,
}

/// The scaffold is the bundled problem `sum`, so the tests of that one show that it works.
macro_rules! from_sum {
    ($path:literal) => {
        include_str!(concat!("../../problems/sum/", $path))
    };
}

pub fn run(args: Args) -> Result<Exit> {
    let folder = folder_for(&args.problem)?;
    let (reference, solution) = match args.language {
        Language::Rust => ("reference.rs", from_sum!("reference.rs")),
        Language::C => ("reference.c", from_sum!("submissions/ac/sum.c")),
        Language::Cpp => ("reference.cpp", from_sum!("submissions/ac/sum.cpp")),
        Language::Java => ("reference.java", from_sum!("submissions/ac/Main.java")),
        Language::Python => ("reference.py", from_sum!("submissions/ac/sum.py")),
    };
    let files = [
        ("problem.yaml", from_sum!("problem.yaml"), "the ranges of the input, and the limits"),
        (reference, solution, "a right solution, which makes the answers"),
        ("statement.md", from_sum!("statement.md"), "what students read"),
        ("submissions/wa/overflow.c", from_sum!("submissions/wa/overflow.c"), "a mistake that the cases must catch"),
    ];
    if fs::read_dir(&folder).map_or(folder.exists(), |mut entries| entries.next().is_some()) {
        return Err(Diagnostic::new(format!("{} exists already", folder.display())).fix("choose another id").into());
    }

    let mut told = format!(
        "Created {}, a problem that asks for the sum of a list:\n",
        text::escape(&folder.display().to_string())
    );
    for (name, content, purpose) in files {
        let path = folder.join(name);
        write(&path, content).map_err(|error| Diagnostic::new(format!("cannot write {}: {error}", path.display())))?;
        told += &format!("  {name:27}{purpose}\n");
    }
    let quoted = shlex::try_quote(&args.problem).unwrap_or_default();
    output::print(format!("{told}\nMake it your own, then run: grade verify {}\n", text::escape(&quoted)))?;
    Ok(Exit::Success)
}

fn folder_for(id_or_path: &str) -> Result<PathBuf> {
    if id_or_path.contains(std::path::is_separator) {
        return Ok(id_or_path.into());
    }
    let is_plain = |next: char| next.is_alphanumeric() || "-_.".contains(next);
    if !id_or_path.starts_with(char::is_alphanumeric) || !id_or_path.chars().all(is_plain) {
        let fix = "start with a letter or a digit, and use only those, `-`, `_` and `.`";
        return Err(Diagnostic::new(format!("`{id_or_path}` cannot be a problem's id")).fix(fix).into());
    }
    let folders = Config::find()?.problem_folders;
    // A second problem with the same id would hide the first.
    let parent = folders.iter().find(|parent| parent.join(id_or_path).exists()).or(folders.first());
    let parent = parent.ok_or_else(|| {
        Diagnostic::new("grader.yaml lists no folder of problems").fix(format!("give a path, as in ./{id_or_path}"))
    })?;
    Ok(parent.join(id_or_path))
}

fn write(path: &Path, content: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, content)
}

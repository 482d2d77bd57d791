//! From the paths on a command line to programs. A folder is one program, and so are files that need each other.

use super::{Solution, changes::unfollowed};
use anyhow::Result;
use grade_base::{
    diagnostic::Diagnostic,
    source::{Source, SourceFile},
};
use grade_classroom::batch::{self, Class, ProblemNames};
use grade_judge::problem::Catalog;
use grade_lang::config::Config;
use std::path::Path;

/// More files than this are solutions side by side, and are not parsed to make sure.
const MAX_FILES_GROUPED: usize = 200;

pub(crate) fn each_alone(solutions: Vec<Solution>) -> Result<Vec<(Solution, Source)>, Diagnostic> {
    solutions.into_iter().map(|solution| solution.read().map(|source| (solution, source))).collect()
}

/// Reads paths that are all for one problem. A program goes by the path of its folder, or of the file that it starts in.
pub(crate) fn read(
    solutions: Vec<Solution>,
    problem: &str,
    catalog: &Catalog,
    config: &Config,
) -> Result<Vec<(Solution, Source)>> {
    let read_one = |solution: &Solution| match solution.path.is_dir() {
        true => folder(&solution.path, problem, catalog, config),
        false => Ok(solution.read()?),
    };
    let sources: Vec<Source> = solutions.iter().map(read_one).collect::<Result<_>>()?;
    let mut programs = gathered(solutions, sources, config);
    let has_entry = programs.iter().any(|(_, source)| source.entry.is_some());
    // Where the problem adds files of its own, the program may start in one of those.
    if has_entry && !catalog.load(problem)?.constraints.included.is_empty() {
        programs.iter_mut().for_each(|(_, source)| source.entry = None);
    }
    Ok(programs)
}

/// Joins the files that need each other. `sources` has what each of `solutions` holds.
fn gathered(solutions: Vec<Solution>, sources: Vec<Source>, config: &Config) -> Vec<(Solution, Source)> {
    if !(2..=MAX_FILES_GROUPED).contains(&sources.len()) || solutions.iter().any(|solution| solution.path.is_dir()) {
        return solutions.into_iter().zip(sources).collect();
    }
    let paths: Vec<String> = solutions.iter().map(|solution| absolute(&solution.path)).collect();
    let files: Vec<(&str, &[u8])> =
        paths.iter().zip(&sources).map(|(path, source)| (path.as_str(), &source.files[0].bytes[..])).collect();
    let program = |parts: Vec<usize>| {
        let main = parts[0];
        let source = if parts.len() == 1 { sources[main].clone() } else { joined(&parts, &paths, &sources) };
        (solutions[main].clone(), source)
    };
    batch::programs::group(&files, config).into_iter().map(program).collect()
}

/// Joins files into one source. They keep their paths below the folder that they share.
fn joined(parts: &[usize], paths: &[String], sources: &[Source]) -> Source {
    let shared = batch::shared_start(parts.iter().map(|part| paths[*part].as_str()), '/');
    let file = |part: &usize| SourceFile {
        path: paths[*part][shared.len()..].to_owned(),
        bytes: sources[*part].files[0].bytes.clone(),
    };
    let files: Vec<SourceFile> = parts.iter().map(file).collect();
    Source { entry: Some(files[0].path.clone()), ..Source::new(sources[parts[0]].name.clone(), files) }
}

/// Resolves a path's folder only, so that a link keeps its own name.
fn absolute(file: &Path) -> String {
    unfollowed(file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn folder(path: &Path, problem: &str, catalog: &Catalog, config: &Config) -> Result<Source> {
    let problems = [catalog.load(problem)?];
    let (problem_names, wanted) = (ProblemNames::new(&problems, []), problems.iter().map(batch::Wanted::by).collect());
    let options = batch::Options {
        problem_names,
        wanted,
        config,
        layouts: &batch::lms::layouts(),
        pattern: None,
        name_encoding: None,
        roster: None,
    };
    let class = Class::of_one_student(path, &options)?;
    let name = path.display().to_string();
    let refusal = |reason: &str| {
        Diagnostic::new(format!("{name} is a folder, and {reason}")).fix(
            "name the files to grade; or leave out --problem, to take each solution's problem from its path; \
             or grade a class with `grade batch`",
        )
    };
    Ok(class.only_source(name.clone())?.map_err(refusal)?)
}

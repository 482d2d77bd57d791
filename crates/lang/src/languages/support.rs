//! The interface between a language's folder and the rest of `grade`. Every part has a default.

use crate::{
    compile::{
        Habits,
        lenient::{Supplies, ToleratedExit},
    },
    config::Language,
    diagnose::{self, Diagnosis, FailedRun},
    harness::{CallDriver, Staged, TestRunner},
    syntax::{Grammar, Outline, Syntax, Tree},
    toolchain::Installation,
    warm::Runtime,
};
use grade_base::source::{Source, SourceFile};

/// All that is particular to one language.
pub(crate) struct Support {
    /// The folder's name, which is also the value of `syntax` in `grader.yaml`.
    pub name: &'static str,
    /// The name in messages.
    pub title: &'static str,
    /// What ICPC and Polygon packages call the language, where that is neither its `name` nor a suffix.
    pub package_codes: &'static [&'static str],
    /// The folder's `language.yaml`: entries as under `languages` in `grader.yaml`, with the time and memory
    /// allowances of Baekjoon Online Judge. It may use the anchors of a folder that comes earlier in the alphabet.
    pub commands: &'static str,
    /// Patterns with their replacements, which bring the compiler's errors into the form `PLACE: error: MESSAGE`.
    pub log_rewrites: &'static [(&'static str, &'static str)],
    pub installation: Option<Installation>,
    /// The shared libraries that come with a compiler, and that its programs load.
    pub runtime_libraries: &'static [&'static str],
    /// A source with one of these texts may draw random numbers, which only a fresh process seeds for its case.
    pub random_markers: &'static [&'static str],
    /// The folder's `errors.yaml`, whose form `diagnose/messages.yaml` describes.
    pub errors: &'static str,
    /// Whether a line of stderr shows an uncaught error. The exit code alone does not tell one from `exit(1)`.
    pub shows_uncaught_error: fn(&str) -> bool,
    /// Whether a line of stderr shows an uncaught error in a thread, which may leave the exit code at 0.
    pub shows_failed_thread: fn(&str) -> bool,
    pub diagnose: fn(&FailedRun) -> Option<Diagnosis>,
    pub grammar: Option<&'static Grammar>,
    pub files: Files,
    pub repairs: Repairs,
    /// For problems that ask for a function.
    pub call_driver: Option<&'static CallDriver>,
    /// For problems with unit tests. Without one, the tests are a program that reports by itself.
    pub test_runner: Option<TestRunner>,
    /// A warm runtime that this folder brings. The key `warm` of any language may name it.
    pub warm: Option<Runtime>,
    /// Nothing checks a program as it runs: a bad access or a failed `open` prints no message. Such a language
    /// cannot be graded in a group with `sanitize` without them.
    pub is_memory_unsafe: bool,
    pub warns_of_missing_return: fn(&str) -> bool,
    /// What the compiler says of syntax that it does not know. Its version is then named.
    pub syntax_errors: &'static [&'static str],
    /// `grade` is written in this language, so a copy of it can stand in for a bundled program.
    pub is_embeddable: bool,
    /// For a checker that is exported to another judge: shell commands that make the program `judge` from the file
    /// `main` with the usual suffix, and the tool that they need if judges seldom have it.
    pub export_build: Option<(&'static str, Option<&'static str>)>,
}

/// How the files of a program hang together.
pub(crate) struct Files {
    /// The names of the function that a program starts in. With none, it starts at the top of a file.
    pub main_functions: &'static [&'static str],
    pub header_suffixes: &'static [&'static str],
    /// The name of another language whose files may be part of a program.
    pub also_compiles: Option<&'static str>,
    /// The stem of the file that stands for its folder in an import.
    pub folder_module: Option<&'static str>,
    /// The stem of a file that only marks a package, so that no program starts there.
    pub package_marker: Option<&'static str>,
    /// Texts that show a file to be unit tests.
    pub test_markers: &'static [&'static str],
    /// The file at the top of a package of several source files.
    pub manifest: Option<&'static str>,
    /// The folders that the language's tools fill, in which nothing is a student's own work.
    pub build_folders: &'static [&'static str],
    /// The folder that running a program leaves beside its source. Unlike a build folder's, its name has no other use.
    pub cache_folder: Option<&'static str>,
    /// The suffixes of what its compilers make, other than whole programs.
    pub product_suffixes: &'static [&'static str],
    pub environment: Option<Environment>,
    /// A kind of file that has source code inside it.
    pub container: Option<Container>,
    /// A suffix that is this language's in exactly this case, and another's in any other.
    pub contested_suffix: Option<&'static str>,
    /// Moves a submission's files to where a right solution has its own, which is where tests look for them.
    /// Returns a note if the student should know.
    pub align_with_model: fn(&mut [SourceFile], &[SourceFile]) -> Option<String>,
    /// Whether a program with the first file needs the second too. In doubt it does.
    pub needs: fn(&Outline, &Outline) -> bool,
    /// For a language in which a program starts at a class.
    pub name_after_classes: Option<NameAfterClasses>,
    pub significant_stem: fn(&SourceFile) -> Option<&str>,
    /// Makes last changes to the files as the compiler gets them.
    pub finish_staging: fn(&mut Staged, &Language),
    /// The suffix of a library that is not machine code.
    pub library_suffix: Option<&'static str>,
    /// Joins a problem's libraries to a build. The flag says whether the problem provides source files too.
    pub link: fn(&mut Staged, &[&SourceFile], bool),
    /// Tells the `run` command of the paths in `Harnessed::libraries`.
    pub load_libraries: fn(&mut [String], &[String]),
}

/// A folder of installed packages, which students hand in with their code under any name.
#[derive(Clone, Copy)]
pub struct Environment {
    /// Files that only such a folder has, by their paths from its top.
    pub marker_files: &'static [&'static str],
    pub usual_names: &'static [&'static str],
    /// The folders that belong to it, in lower case. People also keep their own files beside these.
    pub own_folders: &'static [&'static str],
}

/// A file such as a notebook, which holds source code among other things.
#[derive(Clone, Copy)]
pub(crate) struct Container {
    pub suffix: &'static str,
    /// The code in the file, or why it has none. Code that was taken out already stays as it is.
    pub extract: fn(&[u8]) -> Result<Vec<u8>, String>,
    /// Says where a line of that code stands in the file.
    pub place: fn(&str, usize) -> Option<String>,
}

/// Gives the files the names that the compiler wants, preferring a `main` in the file at the index. Returns the class
/// to start, and a note for a student whose choice of class other judges refuse.
pub(crate) type NameAfterClasses = fn(&mut [SourceFile], Option<usize>) -> (Option<String>, Option<String>);

/// What keeps a program that works on its author's computer from working here.
pub(crate) struct Repairs {
    /// A comment at the top of a file may name its encoding.
    pub has_coding_line: bool,
    /// No-break and invisible spaces are valid in code.
    pub accepts_odd_spaces: bool,
    /// A character literal holds one byte, so converting a file to UTF-8 can change its meaning.
    pub has_byte_characters: bool,
    /// Adds the habits that only this language has.
    pub find_habits: fn(&Tree, &mut Habits),
    /// What `--lenient` gives the compiler to make up for those habits.
    pub supplies: fn(&Habits, &Source) -> Option<Supplies>,
    pub tolerated_exit: fn(&Habits) -> Option<ToleratedExit>,
    /// A note for a program that did not compile, given the compiler's log.
    pub rejection_note: fn(Syntax, &Source, &str) -> Option<String>,
}

impl Support {
    pub(super) const DEFAULT: Self = Self {
        name: "other",
        title: "",
        package_codes: &[],
        commands: "",
        log_rewrites: &[],
        installation: None,
        runtime_libraries: &[],
        random_markers: &[],
        errors: "",
        shows_uncaught_error: |_| false,
        shows_failed_thread: |_| false,
        diagnose: diagnose::by_uncaught_error,
        grammar: None,
        files: Files::SCRIPT,
        repairs: Repairs::DEFAULT,
        call_driver: None,
        test_runner: None,
        warm: None,
        is_memory_unsafe: false,
        warns_of_missing_return: |_| false,
        syntax_errors: &[],
        is_embeddable: false,
        export_build: None,
    };
}

impl Files {
    /// A program starts at the top of a file.
    pub(super) const SCRIPT: Self = Self {
        main_functions: &[],
        header_suffixes: &[],
        also_compiles: None,
        folder_module: None,
        package_marker: None,
        test_markers: &[],
        manifest: None,
        build_folders: &[],
        cache_folder: None,
        product_suffixes: &[],
        environment: None,
        container: None,
        contested_suffix: None,
        align_with_model: crate::harness::align_folders,
        needs: |_, _| true,
        name_after_classes: None,
        significant_stem: |_| None,
        finish_staging: |_, _| {},
        library_suffix: None,
        link: |_, _, _| {},
        load_libraries: |_, _| {},
    };
    /// A program starts in a function `main`.
    pub(super) const WITH_MAIN: Self = Self { main_functions: &["main"], ..Self::SCRIPT };
}

impl Repairs {
    pub(super) const DEFAULT: Self = Self {
        has_coding_line: false,
        accepts_odd_spaces: false,
        has_byte_characters: false,
        find_habits: |_, _| {},
        supplies: |_, _| None,
        tolerated_exit: |_| None,
        rejection_note: |_, _, _| None,
    };
}

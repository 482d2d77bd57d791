//! One folder for each built-in language, and `Syntax`, the handle by which all other code reaches one.
//!
//! To add a language, make a folder with a `language.yaml`, a `conformance.yaml` and a `mod.rs` that has a `SUPPORT`, and
//! declare it below. `Support` is the whole interface. A folder may import from a related one, as `cpp` does from `c`.

mod c;
mod cpp;
mod csharp;
mod go;
mod haskell;
mod java;
mod javascript;
mod kotlin;
mod pascal;
mod python;
mod ruby;
mod rust;
mod typescript;

mod support;
#[cfg(test)]
pub(crate) mod tests;

pub use support::Environment;
pub(crate) use support::{Files, Repairs, Support};

use crate::toolchain::Installation;
use grade_base::source::SourceFile;
use serde::{Deserialize, Deserializer, de::Error};
use std::fmt;

/// Every folder's `SUPPORT`, in alphabetical order. `build.rs` writes the list.
static ALL: &[Support] = &include!(concat!(env!("OUT_DIR"), "/all.rs"));

/// For a language that `grader.yaml` makes of commands alone.
const OTHER: Support = Support { repairs: Repairs { has_coding_line: true, ..Repairs::DEFAULT }, ..Support::DEFAULT };

/// What `grade` knows of a language beyond its commands. Several entries of `languages` may share one, as CPython
/// and PyPy do.
#[derive(Clone, Copy)]
pub struct Syntax(pub(crate) &'static Support);

impl Syntax {
    /// The built-in ones.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        ALL.iter().map(Self)
    }

    /// As the key `syntax` spells it.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().chain([Self::default()]).find(|syntax| syntax.0.name == name)
    }

    /// The `name` of the language that a package calls so.
    pub fn name_for_package_code(code: &str) -> Option<&'static str> {
        Self::all().find(|syntax| syntax.0.package_codes.contains(&code)).map(|syntax| syntax.0.name)
    }

    /// The languages that pass a test, for a message: `C, C++ or Rust`.
    pub fn list(is_wanted: impl Fn(Self) -> bool) -> String {
        let titles: Vec<&str> = Self::all().filter(|syntax| is_wanted(*syntax)).map(|syntax| syntax.0.title).collect();
        match &titles[..] {
            [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
            _ => titles.concat(),
        }
    }

    /// The syntax that a header file is read with. Of those that share headers, the one that extends the others.
    pub fn of_header(path: &str) -> Option<Self> {
        Self::all().filter(|syntax| syntax.is_header(path)).max_by_key(|syntax| syntax.0.files.also_compiles.is_some())
    }

    pub(crate) fn is_header(self, path: &str) -> bool {
        let suffix = path.rsplit_once('.').map_or("", |(_, suffix)| suffix);
        self.0.files.header_suffixes.iter().any(|known| suffix.eq_ignore_ascii_case(known))
    }

    /// Whether a file brings in the text of another by its whole name, and files are linked by the names they define.
    pub(crate) fn has_headers(self) -> bool {
        !self.0.files.header_suffixes.is_empty()
    }

    /// Whether source can be read for entry points, rules, repairs, hints and similarity.
    pub fn has_grammar(self) -> bool {
        self.0.grammar.is_some()
    }

    pub fn has_test_runner(self) -> bool {
        self.0.test_runner.is_some()
    }

    /// See `Support::is_memory_unsafe`.
    pub fn is_memory_unsafe(self) -> bool {
        self.0.is_memory_unsafe
    }

    /// Whether a line of the compiler's log warns of a missing `return` that can break the program.
    pub fn warns_of_missing_return(self, line: &str) -> bool {
        (self.0.warns_of_missing_return)(line)
    }

    /// See `Support::export_build`.
    pub fn export_build(self) -> Option<(&'static str, Option<&'static str>)> {
        self.0.export_build
    }

    /// Whether a source uses a framework for unit tests.
    pub fn uses_test_framework(self, source: &[u8]) -> bool {
        self.0.files.test_markers.iter().any(|marker| memchr::memmem::find(source, marker.as_bytes()).is_some())
    }

    /// False where a program starts at the top of a file.
    pub fn starts_at_main(self) -> bool {
        !self.0.files.main_functions.is_empty()
    }

    /// Whether a program of this language may have source files of the other.
    pub(crate) fn compiles(self, other: Self) -> bool {
        self == other && self.has_grammar() || self.0.files.also_compiles == Some(other.0.name)
    }

    /// Whether files of both languages can be parts of one program.
    pub fn links_with(self, other: Self) -> bool {
        self.compiles(other) || other.compiles(self)
    }

    /// Whether some language's tools make a folder of this name.
    pub fn is_build_folder(name: &str) -> bool {
        ALL.iter().any(|support| support.files.build_folders.contains(&name))
    }

    /// See `Files::cache_folder`.
    pub fn is_cache_folder(name: &str) -> bool {
        ALL.iter().any(|support| support.files.cache_folder == Some(name))
    }

    /// Whether the file is an object file, a library or the like, going by its suffix.
    pub fn is_product(path: &str) -> bool {
        let suffix = path.rsplit_once('.').map_or("", |(_, suffix)| suffix).to_lowercase();
        ALL.iter().any(|support| support.files.product_suffixes.contains(&suffix.as_str()))
    }

    pub fn environments() -> impl Iterator<Item = Environment> {
        ALL.iter().filter_map(|support| support.files.environment)
    }

    /// Whether a file with this name stands at the top of a package.
    pub fn is_manifest(self, name: &str) -> bool {
        self.0.files.manifest == Some(name)
    }

    /// For a file such as a notebook: the code in it, or why it has none.
    pub fn extract(self, path: &str, bytes: &[u8]) -> Option<Result<Vec<u8>, String>> {
        self.container_of(path).map(|container| (container.extract)(bytes))
    }

    /// For a file such as a notebook: where a line of its code stands in it.
    pub fn place_in(self, file: &SourceFile, line: usize) -> Option<String> {
        let container = self.container_of(&file.path)?;
        (container.place)(&String::from_utf8_lossy(&(container.extract)(&file.bytes).ok()?), line)
    }

    /// Whether the file holds its code among other things, and so may be far larger than source code.
    pub fn is_container(self, path: &str) -> bool {
        self.container_of(path).is_some()
    }

    fn container_of(self, path: &str) -> Option<support::Container> {
        self.0
            .files
            .container
            .filter(|container| path.to_lowercase().trim_end_matches(".txt").ends_with(container.suffix))
    }

    /// The part of a lone file's name that decides how the file is run, if any does.
    pub fn significant_stem(self, file: &SourceFile) -> Option<&str> {
        (self.0.files.significant_stem)(file)
    }
}

impl Default for Syntax {
    fn default() -> Self {
        Self(&OTHER)
    }
}

impl PartialEq for Syntax {
    fn eq(&self, other: &Self) -> bool {
        self.0.name == other.0.name
    }
}

impl Eq for Syntax {}

impl fmt::Debug for Syntax {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.name)
    }
}

impl<'de> Deserialize<'de> for Syntax {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let names: Vec<&str> = Self::all().filter(|syntax| syntax.has_grammar()).map(|syntax| syntax.0.name).collect();
        let unknown = || D::Error::custom(format!("`{name}` is no syntax; use {} or other", names.join(", ")));
        Self::named(&name).ok_or_else(unknown)
    }
}

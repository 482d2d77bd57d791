//! Work that a compiler would repeat for every submission, as data.

use super::language::Command;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// Files that the compiler makes once from a sample, and that later compiles read. They only ever save time.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Precompile {
    /// The files serve the sources that contain this text.
    pub when: String,
    /// The files are made once this many compiles have gone without them.
    pub after: usize,
    /// The files to compile, by name. They are kept too.
    pub sample: BTreeMap<String, String>,
    /// A file of the program's own that is the sample, such as a header that many programs bring a copy of.
    /// The kept files then serve only programs with just that file, and take its place.
    pub own_sample: Option<String>,
    /// Flags to put first in the command that compiles the sample.
    pub sample_flags: Command,
    /// The files and folders to keep from that, each with its new name. Later compiles find them in `{program}`,
    /// read-only. Of hidden ones, each gets a copy in its scratch folder.
    pub keep: BTreeMap<String, String>,
    /// Flags to add to later compiles.
    pub flags: Command,
    /// Compile a rejected source again without the files, because they show in error messages.
    pub recheck: bool,
}

//! Precompiled headers, build caches and class archives.
//!
//! They are made from the language's own sample and never written afterwards, so nothing of one
//! submission reaches another through them.

use super::products::{self, SCRATCH_BYTES};
use crate::{config::Precompile, host::Host, toolchain::Toolchain};
use anyhow::{Result, ensure};
use grade_base::{
    progress::lock,
    source::SourceFile,
    store::{Entry, Key},
};
use grade_sandbox::Program;
use itertools::Itertools;
use std::{fs, io, path::Path};

pub(super) struct Precompiled<'a> {
    pub recipe: &'a Precompile,
    entry: Entry,
}

/// A self-test does not count towards making something that takes long to pay off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Build,
    SelfTest,
}

impl<'a> Precompiled<'a> {
    /// The precompiled files that serve these sources, if they exist or are now worth making. Failing to make them is no fault.
    pub(super) fn find(toolchain: &'a Toolchain, files: &[SourceFile], purpose: Purpose, host: &Host) -> Option<Self> {
        let recipes = toolchain.language.build.precompile.iter();
        let mut recipes = recipes.filter(|recipe| files.iter().any(|file| file.contains(&recipe.when)));
        let (recipe, sample) = recipes.find_map(|recipe| Some((recipe, sample_of(recipe, files)?)))?;
        if purpose == Purpose::SelfTest && recipe.after > 0 {
            return None;
        }
        let key = key_of(recipe, &sample, toolchain, host)?;
        let slot = host.toolchains.precompiled.of(key.hex());
        let mut known = lock(&slot);
        if known.is_none() {
            let stored = host.store.get(&key);
            if stored.is_none() && !is_due(recipe, &key, host) {
                return None;
            }
            *known = Some(stored.map_or_else(|| make(recipe, &sample, &key, toolchain, host), Ok));
        }
        let entry = known.as_ref()?.as_ref().ok()?.clone();
        Some(Self { recipe, entry })
    }

    pub(super) fn offer_to(&self, compiler: &mut Program) {
        compiler.command.extend(self.recipe.flags.0.iter().cloned());
        compiler.folder = Some(self.entry.folder.clone());
        compiler.temporary = self.entry.temporary.clone();
    }

    /// Copies of the hidden files, which are a compiler's cache, which it has to be able to write.
    pub(super) fn copies(&self) -> io::Result<Vec<SourceFile>> {
        let hidden = self.recipe.keep.values().filter(|name| name.starts_with('.'));
        hidden.map(|name| read_tree(&self.entry.folder.join(name), name)).flatten_ok().collect()
    }
}

/// None if it is to be one of the program's own files, which the program lacks.
fn sample_of(recipe: &Precompile, files: &[SourceFile]) -> Option<Vec<SourceFile>> {
    let stated = |(name, text): (&String, &String)| SourceFile { path: name.clone(), bytes: text.clone().into() };
    match &recipe.own_sample {
        Some(name) => Some(vec![files.iter().find(|file| file.path == *name)?.clone()]),
        None => Some(recipe.sample.iter().map(stated).collect()),
    }
}

fn key_of(recipe: &Precompile, sample: &[SourceFile], toolchain: &Toolchain, host: &Host) -> Option<Key> {
    let mut key = Key::new("precompiled").with(&toolchain.fingerprint).with(host.isolation.to_string());
    sample.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]).for_each(|part| key.add(part));
    let named = recipe.keep.iter().flat_map(|(name, value)| [name, value]);
    let words = toolchain.compile.as_ref()?.command.iter().chain(&recipe.sample_flags.0);
    named.chain(words).for_each(|part| key.add(part));
    Some(key)
}

/// Counts one more compile that could have used the files, in the cache, so that separate runs add up.
fn is_due(recipe: &Precompile, key: &Key, host: &Host) -> bool {
    let mut marks = (0..recipe.after).map(|count| key.clone().with(count.to_string()));
    let Some(unused) = marks.find(|mark| host.store.get(mark).is_none()) else { return true };
    host.store.get_or_make(&unused, |_| Ok(())).ok();
    false
}

fn make(recipe: &Precompile, sample: &[SourceFile], key: &Key, toolchain: &Toolchain, host: &Host) -> Result<Entry> {
    let template = toolchain.compile.clone().unwrap_or_default();
    let names: Vec<String> = sample.iter().map(|file| file.path.clone()).collect();
    let main = names.first().map_or("", String::as_str);
    let limits = host.config.compile_limits;
    let mut compiler = template.naming(main, &names).program(None, limits.memory, SCRATCH_BYTES);
    compiler.command.splice(1..1, recipe.sample_flags.0.iter().cloned());

    let (execution, sandbox) = host.run(compiler, sample, limits)?;
    ensure!(execution.succeeded(), "the sample does not compile");

    let scratch = sandbox.scratch()?;
    let unchanged = names.iter().map(|name| (name, name));
    let kept = recipe.keep.iter().chain(unchanged).map(|(made, name)| read_tree(&scratch.join(made), name));
    products::keep(host, key, &kept.flatten_ok().collect::<io::Result<Vec<_>>>()?)
}

/// A file, or every file in a folder, with `name` in place of `root`.
fn read_tree(root: &Path, name: &str) -> io::Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(root).follow_root_links(false) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let below = entry.path().strip_prefix(root).map_err(io::Error::other)?;
            let path = below.iter().fold(name.to_owned(), |path, part| format!("{path}/{}", part.display()));
            files.push(SourceFile { path, bytes: fs::read(entry.path())?.into() });
        }
    }
    Ok(files)
}

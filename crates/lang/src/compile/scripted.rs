//! A problem's own program that brings `build` and `run` scripts in place of a language.

use crate::{
    config::{Command, Config, Language},
    harness::Staged,
};
use grade_base::source::{Source, SourceFile};

/// Links are not kept, and neither is the run bit of a script with no `#!`.
const BUILD: &str = "set -e; if [ -f build ]; then ./build; fi; \
    if [ ! -f run ]; then echo 'error: there is no file `run` after the build' >&2; exit 1; fi; cp -L run .run; mv .run run";
const RUN: &str = r#"if [ -x "$0" ]; then exec "$0" "$@"; else exec sh "$0" "$@"; fi"#;

pub(super) fn stage(source: &Source, config: &Config) -> Option<(Language, Staged)> {
    let is_script = |file: &&SourceFile| matches!(file.path.as_str(), "build" | "run");
    source.files.iter().find(is_script)?;
    let mut files = source.files.clone();
    if let Some(build) = files.iter_mut().find(|file| file.path == "build" && !file.bytes.starts_with(b"#!")) {
        build.bytes = [b"#!/bin/sh\n", &build.bytes[..]].concat().into();
    }
    // A script can start only the tools that are made visible to it, so each language's are looked for in its text.
    let mentions = |tool: &&str| source.files.iter().filter(is_script).any(|script| script.contains(tool));
    let shell = |words: &[&str]| ["sh", "-c"].iter().chain(words).map(|word| (*word).to_owned()).collect();
    let mut language = Language::bare("scripted", shell(&[RUN, "{program}/run"]));
    language.build.command = Some(Command(shell(&[BUILD])));
    language.tools.needs.extend(Some("make").filter(mentions).map(String::from));
    for other in &config.languages {
        for tool in other.programs().flat_map(|choices| choices.split('|')).filter(mentions) {
            language.tools.needs.push(tool.to_owned());
            language.tools.readable.extend(other.tools.readable.clone());
        }
    }
    Some((language, Staged { files, main: Some(String::new()), ..Staged::default() }))
}

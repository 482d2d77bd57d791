//! Tells an executable by its first bytes, and whether this host can run it.

use std::{env::consts, path::Path};

const LIBRARY: &str = "an object file or a library";

#[derive(Debug, PartialEq, Eq)]
pub enum Format {
    Native,
    /// A program, but not for this host. It holds a phrase such as `a macOS program`.
    Foreign(String),
    /// Source code, a script, or no program at all.
    Other,
}

pub fn of(bytes: &[u8]) -> Format {
    let native_on =
        |system: &str, phrase: &str| if consts::OS == system { Format::Native } else { Format::Foreign(phrase.into()) };
    match bytes {
        [0x7f, b'E', b'L', b'F', ..] if consts::OS != "linux" => Format::Foreign("a Linux program".into()),
        [0x7f, b'E', b'L', b'F', ..] => match elf_obstacle(bytes) {
            Some(None) => Format::Native,
            Some(Some(phrase)) => Format::Foreign(phrase),
            None => Format::Foreign("a damaged or incomplete Linux program".into()),
        },
        [b'M', b'Z', ..] if bytes.contains(&0) => native_on("windows", "a Windows program"),
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] => native_on("macos", "a macOS program"),
        // A universal binary counts its architectures where a class file has its version.
        [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..45, ..] => native_on("macos", "a macOS program"),
        [0xca, 0xfe, 0xba, 0xbe, ..] => Format::Foreign("a compiled Java class".into()),
        _ => Format::Other,
    }
}

pub fn is_library(bytes: &[u8]) -> bool {
    bytes.starts_with(b"!<arch>\n") || of(bytes) == Format::Foreign(LIBRARY.into())
}

/// The name of the program that a `#!` line asks for, and its arguments.
pub fn interpreter(bytes: &[u8]) -> Option<Vec<String>> {
    let line = bytes
        .strip_prefix(b"\xef\xbb\xbf")
        .unwrap_or(bytes)
        .strip_prefix(b"#!")?
        .split(|byte| *byte == b'\n')
        .next()?;
    let words = std::str::from_utf8(line).ok()?.split_whitespace();
    let words = words.skip_while(|word| word.ends_with("/env") || *word == "-S");
    let mut words: Vec<String> = words.map(str::to_owned).collect();
    let program = words.first_mut()?;
    *program = program.rsplit('/').next()?.to_owned();
    Some(words)
}

/// What keeps an ELF file from running here. The outer `None` is a file that ends too early.
fn elf_obstacle(bytes: &[u8]) -> Option<Option<String>> {
    const LOAD: u64 = 1;
    const INTERPRETER: u64 = 3;
    let field = |offset: u64, length: u64| {
        bytes.get(usize::try_from(offset).ok()?..usize::try_from(offset.checked_add(length)?).ok()?)
    };
    let number = |offset: u64, length: u64| {
        Some(field(offset, length)?.iter().rev().fold(0, |high, low| high << 8 | u64::from(*low)))
    };

    let architecture = match (number(4, 1)?, number(18, 2)?) {
        (1, _) => "32-bit systems",
        (_, 62) => "x86_64",
        (_, 183) => "aarch64",
        (_, 243) => "riscv64",
        _ => "another processor",
    };
    if architecture != consts::ARCH {
        return Some(Some(format!("a Linux program for {architecture}")));
    }
    if !matches!(number(16, 2)?, 2 | 3) || number(24, 8)? == 0 {
        return Some(Some(LIBRARY.into()));
    }
    for index in 0..number(56, 2)? {
        let header = number(32, 8)?.checked_add(index * number(54, 2)?)?;
        let kind = number(header, 4)?;
        let (offset, length) = (number(header + 8, 8)?, number(header + 32, 8)?);
        if matches!(kind, LOAD | INTERPRETER) && length > 0 {
            let content = field(offset, length)?;
            let loader = || String::from_utf8_lossy(content).trim_end_matches('\0').to_owned();
            if kind == INTERPRETER && !Path::new(&loader()).exists() {
                return Some(Some(format!("a program for a system that has {}", crate::text::clip(&loader(), 100))));
            }
        }
    }
    Some(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_test_is_native_and_its_first_kilobyte_is_not_runnable_on_linux() {
        let own = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        assert_eq!(of(&own), Format::Native);
        if consts::OS == "linux" {
            assert_eq!(of(&own[..1024]), Format::Foreign("a damaged or incomplete Linux program".into()));
        }
    }

    #[test]
    fn text_that_starts_like_an_executable_is_still_text() {
        assert_eq!(of(b"MZ = 1\nprint(MZ)\n"), Format::Other);
    }

    #[test]
    fn finds_the_interpreter_behind_env() {
        assert_eq!(interpreter(b"#!/usr/bin/env -S perl -w\r\n").unwrap(), ["perl", "-w"]);
        assert_eq!(interpreter(b"#! /bin/sh\n").unwrap(), ["sh"]);
        assert_eq!(interpreter(b"#include <stdio.h>\n"), None);
    }
}

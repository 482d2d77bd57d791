//! Tells an executable by its first bytes, and whether this host can run it.

use derive_more::Display;
use object::{
    LittleEndian, elf,
    read::elf::{FileHeader, ProgramHeader},
};
use std::{env::consts, path::Path};

#[derive(Debug, PartialEq, Eq)]
pub enum Format {
    Native,
    /// Built, but not to run on this host.
    Foreign(Foreign),
    /// Source code, a script, or no program at all.
    Other,
}

#[derive(Debug, Display, PartialEq, Eq)]
pub enum Foreign {
    #[display("a {_0} program")]
    System(&'static str),
    #[display("a Linux program for {_0}")]
    Processor(&'static str),
    /// The dynamic loader that it asks for.
    #[display("a program for a system that has {}", grade_base::text::clip(_0, 100))]
    Loader(String),
    #[display("an object file or a library")]
    Library,
    #[display("a compiled Java class")]
    JavaClass,
    #[display("a damaged or incomplete Linux program")]
    Damaged,
}

/// Whether this host would run such a file through Wine, if it were installed.
pub(super) fn needs_wine(bytes: &[u8]) -> bool {
    consts::OS == "linux" && bytes.starts_with(b"MZ")
}

pub fn of(bytes: &[u8]) -> Format {
    let system = match bytes {
        [0x7f, b'E', b'L', b'F', ..] => "Linux",
        [b'M', b'Z', ..] if bytes.contains(&0) => "Windows",
        // A universal binary counts its architectures where a class file has its version.
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..45, ..] => "macOS",
        [0xca, 0xfe, 0xba, 0xbe, ..] => return Format::Foreign(Foreign::JavaClass),
        _ => return Format::Other,
    };
    if !system.eq_ignore_ascii_case(consts::OS) {
        Format::Foreign(Foreign::System(system))
    } else if bytes.starts_with(&elf::ELFMAG) {
        check_elf(bytes).map_or_else(Format::Foreign, |()| Format::Native)
    } else {
        Format::Native
    }
}

pub fn is_library(bytes: &[u8]) -> bool {
    bytes.starts_with(&object::archive::MAGIC) || of(bytes) == Format::Foreign(Foreign::Library)
}

/// The name of the program that a `#!` line asks for, and its arguments.
pub fn interpreter(bytes: &[u8]) -> Option<Vec<String>> {
    let script = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).strip_prefix(b"#!")?;
    let line = script.split(|byte| *byte == b'\n').next()?;
    let words = std::str::from_utf8(line).ok()?.split_whitespace();
    let words = words.skip_while(|word| word.ends_with("/env") || *word == "-S");
    let mut words: Vec<String> = words.map(str::to_owned).collect();
    let program = words.first_mut()?;
    *program = program.rsplit('/').next()?.to_owned();
    Some(words)
}

fn check_elf(bytes: &[u8]) -> Result<(), Foreign> {
    if elf::FileHeader32::<LittleEndian>::parse(bytes).is_ok() {
        return Err(Foreign::Processor("32-bit systems"));
    }
    let header = elf::FileHeader64::<LittleEndian>::parse(bytes).map_err(|_| Foreign::Damaged)?;
    let processor = match header.e_machine(LittleEndian) {
        elf::EM_X86_64 => "x86_64",
        elf::EM_AARCH64 => "aarch64",
        elf::EM_RISCV => "riscv64",
        _ => "another processor",
    };
    if processor != consts::ARCH {
        return Err(Foreign::Processor(processor));
    }
    if !matches!(header.e_type(LittleEndian), elf::ET_EXEC | elf::ET_DYN) || header.e_entry(LittleEndian) == 0 {
        return Err(Foreign::Library);
    }
    for segment in header.program_headers(LittleEndian, bytes).map_err(|_| Foreign::Damaged)? {
        if segment.p_type(LittleEndian) == elf::PT_LOAD && segment.data(LittleEndian, bytes).is_err() {
            return Err(Foreign::Damaged);
        }
        let loader = segment.interpreter(LittleEndian, bytes).map_err(|_| Foreign::Damaged)?;
        if let Some(loader) = loader.map(String::from_utf8_lossy).filter(|loader| !Path::new(&**loader).exists()) {
            return Err(Foreign::Loader(loader.into_owned()));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_test_is_native_and_its_first_kilobyte_is_not_runnable_on_linux() {
        let own = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        assert_eq!(of(&own), Format::Native);
        if consts::OS == "linux" {
            assert_eq!(of(&own[..1024]), Format::Foreign(Foreign::Damaged));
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

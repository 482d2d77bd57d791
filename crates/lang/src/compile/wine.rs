//! Gets a Windows program ready to run through Wine.
//!
//! A copy whose entry point only exits is run first. None of the student's code is in that run, so its failure is
//! never a verdict, and what it uses is Wine's start-up, which no case is charged for.

use super::{
    executable::SCRATCH_BYTES,
    portable_executable::{self as pe, Image},
    products,
};
use crate::{
    config::InstallCommands,
    host::Host,
    toolchain::{Template, Tool},
};
use anyhow::{Result, bail};
use grade_base::{diagnostic::Diagnostic, source::SourceFile, store::Entry, text, units::MIB};
use grade_sandbox::{Ending, Execution, Isolation, Limits, Wine};
use std::{env::consts, path::PathBuf, time::Duration};

/// Wine's own memory differs by about this much from one start to the next, which must not fail a program.
const MEMORY_SPREAD: u64 = 8 * MIB;
/// The exit code of the stub, which is not one that Wine fails with.
const READY: u8 = 42;
/// Programs in Rust and Go take their random numbers from this library, which older versions of Wine lack.
const RANDOM_LIBRARY: &str = "bcryptprimitives.dll";
const SEND_SOURCE: &str = "hand in its source instead";

pub fn install_advice() -> String {
    InstallCommands::linux_package("wine").advice("Wine")
}

/// Puts Wine before `run`. `files` holds the copy of `file` that it starts, and gains what that needs beside it.
pub(super) fn prepare(run: Template, file: &SourceFile, files: &mut Vec<SourceFile>, host: &Host) -> Result<Template> {
    let refusal = |what: &str, fix: &str| Diagnostic::new(format!("{} is {what}", file.path)).fix(fix);
    let damaged = || refusal("a damaged or incomplete Windows program", "hand it in again, or its source instead");
    let Some(mut run) = through_wine(run) else {
        let fix = &format!("{}, or {SEND_SOURCE}", install_advice());
        bail!(refusal("a Windows program, which needs Wine to run on this host", fix));
    };
    let image = Image::parse(&file.bytes).ok_or_else(damaged)?;
    let obstacle = match (image.machine(), consts::ARCH) {
        _ if image.is_library() => Some("a Windows library, not a program"),
        _ if image.is_dotnet() => Some("a .NET program, which cannot run on this host"),
        (pe::X86 | pe::X86_64, "x86_64") | (pe::ARM64, "aarch64") => None,
        _ => Some("a Windows program for another processor"),
    };
    if let Some(obstacle) = obstacle {
        bail!(refusal(obstacle, SEND_SOURCE));
    }

    let stub = SourceFile::new(files[0].path.clone(), image.stub_entry_point(READY).ok_or_else(damaged)?);
    let try_with = |libraries: &[SourceFile]| {
        let kept = products::keep_binary(host, &[std::slice::from_ref(&stub), libraries].concat())?;
        trial_run(&run, Some(&kept), host)
    };
    let mut trial = try_with(&[])?;
    if image.machine() == pe::X86_64 && missing_libraries(&trial).iter().any(|name| name == RANDOM_LIBRARY) {
        let bytes = pe::forwarder("ProcessPrng", "advapi32.SystemFunction036").into();
        files.push(SourceFile { path: RANDOM_LIBRARY.into(), bytes });
        trial = try_with(&files[1..])?;
    }
    if trial.ending != Ending::Exited(READY.into()) {
        self_test(host)?;
        bail!(match missing_libraries(&trial).first() {
            Some(library) => refusal(
                &format!("a Windows program that needs {}, which Wine lacks", text::clip(library, 100)),
                "link it statically (-static with MinGW, a Release build with Visual Studio), or hand in its source",
            ),
            None if image.machine() == pe::X86 => refusal(
                "a 32-bit Windows program, which this Wine cannot run in the sandbox",
                "build it for 64 bits (x64), or hand in its source instead",
            ),
            None => refusal(&format!("a Windows program that Wine cannot load: {}", complaint(&trial)), SEND_SOURCE),
        });
    }
    if let Some(wine) = &mut run.wine {
        (wine.start_up_cpu, wine.start_up_memory) = (trial.cpu, trial.memory + MEMORY_SPREAD);
    }
    Ok(run)
}

/// Where Wine is, once one of its own programs has run in the sandbox. None if it is not installed.
pub fn self_test(host: &Host) -> Result<Option<PathBuf>> {
    let Some(mut run) = through_wine(Template::bare(r"C:\windows\system32\cmd.exe".into())) else { return Ok(None) };
    run.command.extend(["/c".into(), "exit".into(), READY.to_string()]);
    let (trial, level) = (trial_run(&run, None, host)?, host.isolation);
    if trial.ending != Ending::Exited(READY.into()) {
        let fix = match level {
            Isolation::Restricted => {
                "use the level `full`, or the Wine of Debian or Ubuntu, which can keep its files in the sandbox"
            }
            _ => "repair it, or grade the source instead",
        };
        let message = format!("Wine does not work at isolation level `{level}`: {}", complaint(&trial));
        bail!(Diagnostic::new(message).fix(fix));
    }
    Ok(run.wine.map(|wine| wine.loader))
}

fn through_wine(mut run: Template) -> Option<Template> {
    let loader = Tool::find("wine|wine64").filter(|_| consts::OS == "linux")?;
    let beside = loader.path.with_file_name("wineserver");
    let server = Some(beside).filter(|server| server.exists()).or_else(|| Some(Tool::find("wineserver")?.path))?;
    let data = loader.installation().map(|folder| folder.join("share/wine")).filter(|folder| folder.exists());
    run.readable = loader.needs_to_read().into_iter().chain(data).collect();
    run.wine = Some(Wine { loader: loader.path, server, start_up_cpu: Duration::ZERO, start_up_memory: 0 });
    Some(run)
}

fn trial_run(run: &Template, files: Option<&Entry>, host: &Host) -> Result<Execution> {
    // These also bound what a file made to load slowly could have taken off its cases.
    let limits = Limits::new(Duration::from_secs(5), 128 * MIB, MIB);
    Ok(host.run(run.program(files, limits.memory, SCRATCH_BYTES), &[], limits)?.0)
}

fn missing_libraries(execution: &Execution) -> Vec<String> {
    let stderr = execution.stderr.text();
    let named = stderr.split("import_dll Library ").skip(1).filter_map(|rest| rest.split(' ').next());
    named.map(str::to_lowercase).collect()
}

fn complaint(execution: &Execution) -> String {
    let stderr = execution.stderr.text();
    stderr.lines().next_back().map_or_else(|| format!("it {}", execution.ending), |line| text::clip(line, 200))
}

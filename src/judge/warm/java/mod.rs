//! A resident JVM that loads the program's classes anew for each case.

mod allowed;
mod classfile;

use super::{Recipe, session::push_block};
use crate::{
    compile::{self, Build},
    host::Host,
    sandbox::{Limits, Program},
    source::Source,
    units::{KIB, MIB},
};
use anyhow::{Context, Result, bail, ensure};
use classfile::ClassFile;
use std::path::Path;

const DRIVER: &str = "GradeWarmDriver";
const FLAGS: [&str; 9] = [
    // Classes that live for one case never repay the optimising compiler.
    "-XX:TieredStopAtLevel=1",
    // Identity hashes in sequence, so that the driver can tell whether a case drew one.
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=3",
    // Either error depends on the JVM's past, and could damage it. The program must not get to catch one.
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:AbortVMOnException=java.lang.StackOverflowError",
    "-XX:+SuppressFatalErrorMessage",
    "-XX:-CreateCoredumpOnCrash",
    // Keeps its own messages out of the replies.
    "-XX:+DisplayVMOutputToStderr",
];
/// The driver has methods that stand in for these.
const REDIRECTED: [(&str, &str); 2] =
    [("java/lang/System", "exit"), ("java/lang/invoke/LambdaMetafactory", "metafactory")];
/// Frames differ in size with what has been compiled, so a case that needs more of the stack runs cold.
const STACK_SHARE: u64 = 16;

pub fn recipe(mut program: Program, limits: &Limits, host: &Host) -> Result<Recipe> {
    let [_, .., option, _, main] = &program.command[..] else { bail!("its command names no class") };
    ensure!(option == "-cp", "its command does not end in `-cp FOLDER CLASS`");
    let main = main.clone();
    let (greeting, shows_hashes) = vetted_classes(program.folder.as_deref().context("it has no classes")?)?;

    let source = Source::single(format!("{DRIVER}.java"), include_str!("GradeWarmDriver.java"));
    let Build::Ready(driver) = compile::build(&source, host)? else { bail!("the driver does not compile") };
    let driver = driver.program(limits);
    (program.folder, program.temporary) = (driver.folder, driver.temporary);
    program.command.pop();
    program.command.extend(FLAGS.map(String::from));
    program.command.push(format!("-Xss{}k", (limits.memory / STACK_SHARE).clamp(MIB / 2, 64 * MIB) / KIB));
    program.command.extend([DRIVER.into(), main, limits.output.to_string(), shows_hashes.to_string()]);
    Ok(Recipe { program, greeting, takes_descriptors: false })
}

/// The classes as the driver reads them, and whether identity hashes could show in their output.
fn vetted_classes(folder: &Path) -> Result<(Vec<u8>, bool)> {
    let mut source = Source::read(folder)?;
    source.files.retain(|file| file.path.ends_with(".class"));
    let own: Vec<&str> = source.files.iter().filter_map(|file| file.path.strip_suffix(".class")).collect();
    let (mut greeting, mut shows_hashes) = ((own.len() as u32).to_be_bytes().to_vec(), false);
    for (file, name) in source.files.iter().zip(&own) {
        let class = ClassFile::parse(&file.bytes)?;
        ensure!(class.name()? == *name && !name.starts_with(DRIVER), "it has a class named {name}");
        allowed::check(&class, &own)?;
        shows_hashes |= allowed::may_show_hashes(&class)?;
        push_block(&mut greeting, name.as_bytes());
        let redirected = class.redirect(|member| REDIRECTED.contains(&(member.class, member.name)), DRIVER)?;
        push_block(&mut greeting, &redirected);
    }
    Ok((greeting, shows_hashes))
}

//! A resident JVM that loads the program's classes anew for each case.

mod allowed;
mod classfile;
mod classpath;

use crate::{
    compile::{self, Build, Executable},
    host::Host,
    warm::{Protocol, Recipe, push_block},
};
use anyhow::{Result, bail, ensure};
use classfile::ClassFile;
use classpath::Classes;
use grade_base::{
    source::{Source, SourceFile},
    units::{KIB, MIB},
};
use grade_sandbox::Limits;

const DRIVER: &str = "GradeWarmDriver";
const THREAD_STAND_IN: &str = "GradeWarmDriver$CaseThread";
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

pub(super) fn recipe(executable: &Executable, limits: &Limits, host: &Host) -> Result<Recipe> {
    let mut program = executable.program(limits);
    let classes = Classes::of(&program)?;
    let vetted = vet(&classes, executable.harnessed.driver.as_deref())?;

    let source = Source::single(format!("{DRIVER}.java"), include_str!("../drivers/GradeWarmDriver.java"));
    let Build::Ready(driver) = compile::build(&source, host)? else { bail!("the driver does not compile") };
    let driver = driver.program(limits);
    program.folder = driver.folder;
    program.temporary = driver.temporary;
    program.command.truncate(program.command.len() - classes.words);
    program.command.extend(["-cp", "{program}"].map(String::from));
    program.command.extend(FLAGS.map(String::from));
    program.command.push(format!("-Xss{}k", (limits.memory / STACK_SHARE).clamp(MIB / 2, 64 * MIB) / KIB));
    program.command.extend([DRIVER.into(), classes.main, limits.output.to_string()]);
    program.command.extend([vetted.shows_hashes, vetted.has_static_state].map(|flag| flag.to_string()));

    let mut greeting = Vec::new();
    push_classes(&mut greeting, &vetted.classes);
    push_classes(&mut greeting, &vetted.library);
    Ok(Recipe { program, protocol: Protocol::Piped { greeting } })
}

/// A program that may run warm, as the driver needs it.
#[derive(Default)]
struct Vetted {
    /// Loaded anew for each case, if they have static state.
    classes: Vec<SourceFile>,
    library: Vec<SourceFile>,
    /// Identity hashes could show in the output.
    shows_hashes: bool,
    has_static_state: bool,
}

/// `trusted` is the class of a function's driver, which is our own, as is the one that reads and writes its values.
fn vet(classes: &Classes, trusted: Option<&str>) -> Result<Vetted> {
    let names: Vec<&str> = classes.own.iter().map(|file| file.path.as_str()).collect();
    let parsed = classes.own.iter().map(|file| ClassFile::parse(&file.bytes)).collect::<Result<Vec<_>>>()?;
    allowed::check_salted_order(&parsed)?;

    let mut vetted = Vetted::default();
    for (class, name) in parsed.iter().zip(&names) {
        ensure!(class.name()? == *name && !name.starts_with(DRIVER), "it has a class named {name}");
        let is_ours = |driver: &str| matches!(name.strip_prefix(&driver.replace('.', "/")), Some("" | "Values"));
        if !trusted.is_some_and(is_ours) {
            allowed::check(class, &names)?;
            vetted.shows_hashes |= allowed::may_show_hashes(class)?;
        }
        vetted.has_static_state |= class.has_static_state()?;
        let redirected = class.redirect(|member| REDIRECTED.contains(&(member.class, member.name)), DRIVER)?;
        let with_stand_in = ClassFile::parse(&redirected)?.substitute("java/lang/Thread", THREAD_STAND_IN)?;
        vetted.classes.push(SourceFile { path: (*name).to_owned(), bytes: with_stand_in.into() });
    }
    let (stateful, library): (Vec<_>, _) =
        classes.library.iter().cloned().partition(|file| allowed::is_stateful_library(&file.path));
    vetted.has_static_state |= !stateful.is_empty();
    vetted.classes.extend(stateful);
    Ok(Vetted { library, ..vetted })
}

fn push_classes(greeting: &mut Vec<u8>, classes: &[SourceFile]) {
    greeting.extend((classes.len() as u32).to_be_bytes());
    for class in classes {
        push_block(greeting, class.path.as_bytes());
        push_block(greeting, &class.bytes);
    }
}

use super::Support;
use crate::{
    compile::{self, Build, Executable},
    host::Host,
    warm::{Protocol, Recipe, Runtime},
};
use anyhow::{Context, Result, bail, ensure};
use grade_base::source::Source;
use grade_sandbox::Limits;

pub(super) const SUPPORT: Support = Support {
    name: "csharp",
    title: "C#",
    commands: include_str!("language.yaml"),
    errors: include_str!("errors.yaml"),
    warm: Some(Runtime::new("mono", warm_recipe)),
    ..Support::DEFAULT
};

const ASSEMBLY: &str = "main.exe";
/// The assembly goes to the driver as one argument of hexadecimal digits, and Linux allows 128 KB in one.
const MAX_WARM_BYTES: usize = 60_000;

/// The driver is a program in the submission's own language, and so has the same command.
fn warm_recipe(executable: &Executable, limits: &Limits, host: &Host) -> Result<Recipe> {
    let folder = executable.program(limits).folder.context("it has no files")?;
    let assembly = std::fs::read(folder.join(ASSEMBLY)).context("its command runs no single assembly")?;
    ensure!(assembly.len() <= MAX_WARM_BYTES, "its assembly is too large");
    let source = Source::single("GradeWarmDriver.cs", include_str!("drivers/GradeWarmDriver.cs"));
    let Build::Ready(driver) = compile::build(&source, host)? else { bail!("the driver does not compile") };
    let mut program = driver.program(limits);
    program.command.push(assembly.iter().map(|byte| format!("{byte:02x}")).collect());
    Ok(Recipe { program, protocol: Protocol::Relayed })
}

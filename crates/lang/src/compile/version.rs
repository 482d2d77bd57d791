//! Names the compiler's version where it rejects syntax that another version may take.

use super::products::SCRATCH_BYTES;
use crate::{host::Host, syntax::Tree, toolchain::Toolchain};
use grade_base::source::SourceFile;

/// The grammar follows the newest version of a language. So code that it reads, and the compiler does not, may be new.
pub(super) fn note(files: &[SourceFile], log: &str, toolchain: &Toolchain, host: &Host) -> Option<String> {
    let syntax = toolchain.language.syntax;
    let is_well_formed = |file: &SourceFile| {
        host.config.language_of(&file.path).is_none()
            || Tree::parse(&file.bytes, syntax).is_some_and(|tree| tree.is_clean)
    };
    if !syntax.0.syntax_errors.iter().any(|words| log.contains(words)) || !files.iter().all(is_well_formed) {
        return None;
    }
    let limits = host.config.compile_limits;
    let mut compiler = toolchain.compile.as_ref()?.program(None, limits.memory, SCRATCH_BYTES);
    compiler.command.truncate(1);
    compiler.command.push("--version".into());
    let (asked, _) = host.run(compiler, &[], limits).ok()?;
    let version = String::from_utf8_lossy(&asked.stdout).lines().next()?.to_owned();
    Some(format!("This machine has {version}, which rejects the syntax of any newer version."))
}

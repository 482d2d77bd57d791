//! A Cargo package that has both a library and a program is built as one crate, which answers to the library's name.

use crate::{config::Language, harness::Staged};
use regex_lite::Regex;

pub(super) const MANIFEST: &str = "Cargo.toml";
const LIBRARY: &str = "src/lib.rs";
const PROGRAM: &str = "src/main.rs";

pub(super) fn finish_staging(staged: &mut Staged, _: &Language) {
    let position = |path: &str| staged.files.iter().position(|file| file.path == path);
    let (Some(manifest), Some(library), Some(program)) = (position(MANIFEST), position(LIBRARY), position(PROGRAM))
    else {
        return;
    };
    let settings = String::from_utf8_lossy(&staged.files[manifest].bytes);
    let name_in = |table: &str| {
        let pattern = Regex::new(&format!(r#"\[{table}\][^\[]*?\bname\s*=\s*["']([\w-]+)"#)).ok()?;
        Some(pattern.captures(&settings)?[1].replace('-', "_"))
    };
    let name = name_in("lib").or_else(|| name_in("package")).filter(|_| staged.main.as_deref() == Some(PROGRAM));
    let Some(name) = name else { return };
    let result = "impl ::std::process::Termination";
    let root = format!(
        "\nextern crate self as {name};\n#[path = \"main.rs\"] mod grade_main;\nfn main() -> {result} {{ grade_main::grade_start() }}\n"
    );
    staged.append(library, &root);
    staged.append(program, &format!("\npub fn grade_start() -> {result} {{ main() }}\n"));
    staged.main = Some(LIBRARY.to_owned());
}

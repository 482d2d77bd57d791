//! A Go program of several packages is built as its module.

use crate::{config::Language, harness::Staged};
use grade_base::{paths, source::SourceFile};

pub(super) const MANIFEST: &str = "go.mod";
/// Go ignores a `go.mod` in the temporary folder, which is where it compiles. So a workspace points one level down.
const FOLDER: &str = "module";

pub(super) fn finish_staging(staged: &mut Staged, language: &Language) {
    let folder_of = |path: &str| paths::folder(path.trim_start_matches("./")).trim_end_matches('/').to_owned();
    let starts = |file: &&SourceFile| {
        file.path.ends_with(".go")
            && language.outline(&file.path, &String::from_utf8_lossy(&file.bytes)).has_main == Some(true)
    };
    let package = staged.files.iter().find(starts).map(|file| folder_of(&file.path)).unwrap_or_default();
    let is_one_package = staged.sources.iter().all(|path| folder_of(path) == package);
    let Some(manifest) = staged.files.iter().position(|file| file.path == MANIFEST) else { return };
    if is_one_package {
        staged.files.remove(manifest);
        return;
    }
    // Before 1.21, Go knows no `toolchain` line, and no version of three numbers.
    let mut version = "go 1.18".to_owned();
    let mut settings = String::new();
    for line in String::from_utf8_lossy(&staged.files[manifest].bytes).lines() {
        if line.starts_with("go ") {
            version = line.trim().split('.').take(2).collect::<Vec<_>>().join(".");
        } else if !line.starts_with("toolchain ") {
            settings += &format!("{line}\n");
        }
    }
    staged.files[manifest].bytes = format!("{settings}{version}\n").into();
    staged.files.iter_mut().for_each(|file| file.path.insert_str(0, &format!("{FOLDER}/")));
    staged.files.push(SourceFile::new("go.work", format!("{version}\nuse ./{FOLDER}\n")));
    staged.sources = vec![format!("./{FOLDER}/{package}")];
}

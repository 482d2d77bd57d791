//! Paths: what every program may read, and where the real tools behind /usr/bin are.

use crate::unix;
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::LazyLock,
};

/// The folders on a program's PATH, after its toolchain's own.
pub const SYSTEM_PATH: [&str; 2] = ["/usr/bin", "/bin"];

/// The system's folders. /System is not shown whole, because the user's files are also beneath /System/Volumes/Data.
const SYSTEM: [&str; 18] = [
    "/bin",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/libexec",
    "/usr/share",
    "/System/Library",
    "/System/Cryptexes",
    "/System/Volumes/Preboot/Cryptexes",
    "/Library/Apple",
    "/Library/Developer",
    "/Library/Frameworks",
    "/Library/Java",
    "/Library/Preferences/com.apple.dt.Xcode.plist",
    "/private/var/db/dyld",
    "/private/var/db/timezone",
    "/private/var/select",
    "/nix/store",
];
const PACKAGE_MANAGERS: [&str; 3] = ["/opt/homebrew", "/usr/local", "/opt/local"];
const INSTALLED: [&str; 6] = ["bin", "include", "lib", "libexec", "opt", "Cellar"];

/// The developer folder of Xcode or of the command line tools.
static DEVELOPER_FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| ask("/usr/bin/xcode-select", &["--print-path"]));

fn ask(program: &str, arguments: &[&str]) -> Option<PathBuf> {
    let told = Command::new(program).args(arguments).stdin(Stdio::null()).output().ok()?;
    Some(PathBuf::from(String::from_utf8(told.stdout).ok()?.trim()))
        .filter(|path| told.status.success() && path.is_dir())
}

/// The system's folders that every program may read. Some may not exist on this host.
pub fn shared_folders() -> Vec<PathBuf> {
    let installed = PACKAGE_MANAGERS.iter().flat_map(|root| INSTALLED.map(|part| Path::new(root).join(part)));
    let is_application = |folder: &&Path| folder.extension().is_some_and(|suffix| suffix == "app");
    let xcode = DEVELOPER_FOLDER.iter().filter_map(|folder| folder.ancestors().find(is_application));
    SYSTEM.iter().map(PathBuf::from).chain(installed).chain(xcode.map(PathBuf::from)).collect()
}

/// Where to look for a compiler or an interpreter. Those in /usr/bin only look for the real ones,
/// which takes more than a confined program may do, so the real ones come just before them.
pub fn search_path() -> Vec<PathBuf> {
    static JDK: LazyLock<Option<PathBuf>> = LazyLock::new(|| ask("/usr/libexec/java_home", &[]));
    let real = JDK.iter().map(|jdk| jdk.join("bin")).chain(DEVELOPER_FOLDER.iter().map(|tools| tools.join("usr/bin")));
    let mut folders = unix::path_folders();
    if let Some(place) = folders.iter().position(|folder| folder == Path::new("/usr/bin")) {
        folders.splice(place..place, real);
    }
    folders
}

/// All that a program finds in its environment, besides PATH and what its language adds.
pub fn base_environment() -> Vec<(String, String)> {
    // Without the developer tools, xcrun would open a window that offers to install them.
    static SDK: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| DEVELOPER_FOLDER.as_ref().and_then(|_| ask("/usr/bin/xcrun", &["--show-sdk-path"])));
    let mut variables = unix::environment("en_US.UTF-8");
    variables.extend(SDK.iter().map(|sdk| ("SDKROOT".to_owned(), sdk.display().to_string())));
    variables
}

/// A profile knows a path only with its links resolved, and /tmp and /var are links.
pub(crate) fn path_for_program(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

pub(crate) fn free_bytes(folder: &Path) -> Option<u64> {
    rustix::fs::statfs(folder).ok().map(|disk| disk.f_bavail * u64::from(disk.f_bsize))
}

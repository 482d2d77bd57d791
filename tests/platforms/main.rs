//! Windows programs on Linux, the Windows build of `grade` under Wine, and this host's own back end.

#[path = "../common/mod.rs"]
mod common;

mod native;
mod triangles;
#[cfg(target_os = "linux")]
mod windows_build;
#[cfg(target_os = "linux")]
mod wine;

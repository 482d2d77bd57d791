//! Choosing a level on hosts that lack some. Each host is a user namespace that the test makes.

use crate::{
    common::{Ran, available},
    rig::Rig,
};

/// Runs `grade` where no further user namespace can be made, as in Docker.
fn without_namespaces(rig: &Rig, landlock: &str, arguments: &str) -> Ran {
    let line =
        format!("echo 0 > /proc/sys/user/max_user_namespaces && GRADE_LANDLOCK_ABI={landlock} ./grade {arguments}");
    Ran::of(rig.command("unshare").args(["--map-root-user", "sh", "-c", &line]))
}

fn rig() -> Option<Rig> {
    let rig = Rig::new(None);
    rig.build("attempt", "return 0");
    available(rig.unconfined("unshare --map-root-user echo ok") == "ok\n", "unshare").then_some(rig)
}

#[test]
fn auto_takes_the_best_level_and_warns_at_the_weakest() {
    let Some(rig) = rig() else { return };
    let arguments = "attempt -p guard --format json";
    assert_eq!(Ran::of(rig.command("./grade").args(arguments.split(' '))).result()["isolation"], "full");
    let restricted = without_namespaces(&rig, "99", arguments);
    assert!(restricted.result()["isolation"] == "restricted" && restricted.stderr.is_empty(), "{restricted:#?}");
    let limits = without_namespaces(&rig, "0", arguments);
    assert!(limits.result()["isolation"] == "limits" && limits.stderr.starts_with("warning:"), "{limits:#?}");
}

#[test]
fn a_level_that_was_asked_for_is_never_replaced() {
    let Some(rig) = rig() else { return };
    without_namespaces(&rig, "99", "attempt -p guard --isolation full")
        .assert_refused(&["`full` is not available", "user namespaces"]);
    without_namespaces(&rig, "0", "attempt -p guard --isolation restricted").assert_refused(&["Landlock"]);
}

#[test]
fn doctor_says_why_a_level_is_missing_and_how_to_get_it() {
    let Some(rig) = rig() else { return };
    let findings = without_namespaces(&rig, "99", "doctor c --format json").json();
    assert_eq!([&findings["levels"][0]["status"], &findings["levels"][1]["status"]], ["missing", "ok"]);
    let detail = findings["levels"][0]["detail"].as_str().unwrap();
    assert!(detail.contains("cannot create namespaces") && detail.contains("sysctl"), "{detail}");
}

#[test]
fn batch_stops_at_limits_unless_that_was_asked_for() {
    let Some(rig) = rig() else { return };
    rig.unconfined("mkdir class && cp attempt class/sample01.exe");
    without_namespaces(&rig, "0", "batch class --problem guard --out results").assert_refused(&["--isolation limits"]);
    assert_eq!(without_namespaces(&rig, "0", "batch class --problem guard --out results --isolation limits").code, 0);
}

#[test]
fn a_cache_that_submissions_could_read_is_refused() {
    let Some(rig) = rig() else { return };
    let mut grade = rig.command("./grade");
    // Beneath a file, so that nothing can be made there even if the check fails.
    Ran::of(grade.env("GRADE_CACHE_DIR", "/usr/bin/env/cache").args(["attempt", "-p", "guard"]))
        .assert_refused(&["could read"]);
}

//! One program for each way in which a forked interpreter could differ from a fresh one.

use crate::{Mode, check_on, dir};

/// `body` finds the input in `n`.
#[track_caller]
pub(crate) fn check(body: &str, failing: &[(u64, &str)], mode: Mode) {
    check_on(&dir(), &[], "a.py", &format!("import os, sys\nn = int(input())\n{body}\n"), failing, mode);
}

#[test]
fn global_state_starts_anew() {
    let body = "import math\nmath.seen = getattr(math, 'seen', 0) + 1\n";
    check(&format!("{body}print(n * math.seen)"), &[], Mode::Warm);
    check(&format!("{body}print(math.seen if n == 5 else n)"), &[(5, "WA")], Mode::Warm);
}

#[test]
fn every_way_to_exit_keeps_its_code_and_its_flushing() {
    let body = "print(n)
if n == 2: sys.exit(0)
if n == 3: sys.exit(1)
if n == 4: sys.exit('done')
if n == 5: os._exit(0)
if n == 6: sys.exit(0.0)
if n == 7: sys.stdout.flush(); os._exit(0)
if n == 8: exit()
if n == 9: sys.exit(256)";
    check(body, &[(3, "RE"), (4, "RE"), (5, "WA"), (6, "RE")], Mode::Warm);
}

#[test]
fn a_truth_value_is_an_exit_code() {
    check("print(n)\nsys.exit(n == 5)", &[(5, "RE")], Mode::Warm);
}

#[test]
fn work_at_exit_runs_cold() {
    check("import atexit\nprint(n)\nif n == 5: atexit.register(print, 0)", &[(5, "WA")], Mode::Cold("atexit"));
    let body = "class Last:\n  def __del__(self): print(0)\nprint(n)\nif n == 5: kept = Last()";
    check(body, &[(5, "WA")], Mode::Cold("__del__"));
}

#[test]
fn a_thread_that_outlives_main_runs_cold() {
    let body = "import threading\nprint(n)\nif n == 5: threading.Timer(0.05, print, [0]).start()";
    check(body, &[(5, "WA")], Mode::Cold("threading"));
}

#[test]
fn closed_replaced_and_unflushed_streams_end_as_in_a_fresh_process() {
    let body = "import io
def unfinished():
  try: yield
  finally: os.write(1, b'0')
if n == 2: sys.stdout = open(1, 'w', closefd=False)
if n == 3: sys.stdout = io.StringIO()
if n == 4: out = open(1, 'w', closefd=False); out.write('4\\n'); exit()
print(n)
if n == 5: sys.stdout.close()
if n == 6: out = open(1, 'w', closefd=False); out.write('0')
if n == 7: os.close(1)
if n == 8: kept = unfinished(); next(kept)
if n == 9: sys.stdout = None";
    check(body, &[(3, "WA"), (6, "WA"), (7, "RE"), (8, "WA")], Mode::Warm);
}

#[test]
fn stdin_can_be_opened_in_every_way() {
    for way in
        ["open(0).read()", "open('/dev/stdin').read()", "os.read(0, os.fstat(0).st_size)", "sys.stdin.buffer.read()"]
    {
        for level in ["full", "restricted"].into_iter().take(if way.contains("/dev") { 2 } else { 1 }) {
            let source = format!(
                "import os, sys\nif __name__ == '__main__': open('/dev/stdout', 'w').write('%d\\n' % int({way}))"
            );
            check_on(&dir(), &["--isolation", level], "a.py", &source, &[], Mode::Warm);
        }
    }
}

#[test]
fn the_recursion_limit_is_the_fresh_one_for_every_case() {
    let dive = "def dive(depth): return depth and dive(depth - 1)\n";
    let body = "if n == 4: sys.setrecursionlimit(5000)\nif n in (4, 5): dive(2000)\nprint(n)";
    check(&format!("{dive}{body}"), &[(5, "RE")], Mode::Warm);
    // The driver's own frames leave less room than this takes.
    check(&format!("{dive}if n == 5: dive(997)\nprint(n)"), &[], Mode::Cold("disagreed"));
}

#[test]
fn hash_order_is_the_same_or_the_program_runs_cold() {
    let source = "n = int(input())\nprint(n if next(iter({f'{n}a', f'{n}b', f'{n}c'})) != f'{n}a' else 0)";
    let dir = dir();
    let grade = |flag| crate::essentials(crate::submit(&dir, "a.py", source, &["--all", flag]));
    let ((warm, explanation), (cold, _)) = (grade("--explain-warm"), grade("--cold"));
    assert_eq!((&warm, &cold["verdict"]), (&cold, &"WA".into()));
    assert!(crate::warm_passes(&explanation).is_some(), "{explanation}");

    check("class Cell: pass\nfor cell in {Cell()}: print(n)", &[], Mode::Cold("addresses"));
    check("def show(): print(n)\nfor step in {show}: step()", &[], Mode::Cold("addresses"));
    check("print(n + 0 * id(n))", &[], Mode::Cold("uses id"));
    check("id = n\nprint(min({id}, key=lambda value: value))", &[], Mode::Warm);
    dir.write("grader.yaml", "languages: { python: { environment: { PYTHONHASHSEED: random } } }");
    check_on(&dir, &[], "a.py", "print(input())", &[], Mode::Cold("hash order"));
}

#[test]
fn random_numbers_differ_from_case_to_case() {
    // With one sequence for all cases, each would print the same: all would pass, or all fail.
    let dir = dir();
    dir.echo_problem("1..60", "time: 20s");
    let source = "import random\nn = int(input())\nprint(n if n < 20 else n * random.getrandbits(1))";
    let (result, explanation) = crate::essentials(crate::submit(&dir, "a.py", source, &["--all", "--explain-warm"]));
    assert_eq!(result["verdict"], "WA");
    assert!(explanation.contains("random numbers"), "{explanation}");
}

#[test]
fn limits_hold() {
    let body = "if n == 3: kept = b'x' * (200 << 20)\nif n == 5: print('x' * (2 << 20))\nprint(n)";
    check(body, &[(3, "MLE"), (5, "OLE")], Mode::Warm);
    let dir = dir();
    dir.write("grader.yaml", "languages: { python: { time: { factor: 0.05 } } }");
    check_on(
        &dir,
        &[],
        "a.py",
        "n = int(input())\nprint(n, flush=True)\nwhile n == 5: pass",
        &[(5, "TLE")],
        Mode::Warm,
    );
}

#[test]
fn a_file_left_in_scratch_reaches_no_other_case() {
    let source =
        "n = int(input())\nif n == 4: open('note', 'w').write('5')\nprint(open('note').read() if n == 5 else n)";
    for level in ["full", "restricted"] {
        check_on(&dir(), &["--isolation", level], "a.py", source, &[(5, "RE")], Mode::Cold("scratch"));
    }
}

/// `eval` gets past the vetting, which only serves honest programs.
#[test]
fn a_fork_can_leave_no_process_and_forge_no_reply() {
    let system = "system = eval(\"__import__('os')\")\n";
    check(&format!("{system}if n == 5 and system.fork() == 0: os._exit(0)\nprint(n)"), &[], Mode::Cold("disagreed"));
    let forge = "print(n, flush=True)
for number in range(3, 9):
  try: open(f'/proc/{system.getppid()}/fd/{number}', 'w').write('0 0 0 0\\n') if n == 5 and warm else os.write(number, b'0 0 0 0\\n')
  except OSError: pass
sys.exit(1 if n == 5 else 0)";
    let warm = "warm = '_socket' in eval(\"__import__('sys')\").modules\n";
    check(&format!("{system}{warm}{forge}"), &[(5, "RE")], Mode::Warm);
}

#[test]
fn ordinary_habits_run_warm() {
    let body = "import collections.abc, fileinput, json, os.path, time
from sys import *
class Cell:
  def __hash__(self): return hash(n)
class Plain: pass
started, kept = time.time(), Plain()
if not os.path.exists('input.txt'): stdout.write(json.dumps(n * len({Cell()})) + '\\n')";
    check(body, &[], Mode::Warm);
    check("from os import *\nif n == 5: system('echo 0')\nprint(n)", &[(5, "WA")], Mode::Cold("os.system"));
}

#[test]
fn a_thread_for_a_large_stack_runs_warm_and_can_leave_no_process() {
    let body = "import threading, time
def main():
  if n == 4: time.sleep(0.05)
  if n == 6: raise ValueError
  if n == 8 and LEAVES and eval(\"__import__('os')\").fork() == 0: time.sleep(100)
  print(n)
threading.stack_size(1 << 26)
threading.Thread(target=main).start()";
    check(&format!("LEAVES = False\n{body}"), &[(6, "RE")], Mode::Warm);
    check(&format!("LEAVES = True\n{body}"), &[(6, "RE")], Mode::Cold("leaves a process"));
}

#[test]
fn pypy_starts_anew_and_flushes_at_exit_as_a_fresh_one_does() {
    if !crate::common::has("pypy3") {
        return;
    }
    let source = "import math, sys
n = int(input())
math.seen = getattr(math, 'seen', 0) + 1
open(1, 'w', closefd=False).write(f'{n * math.seen}\\n') if n % 2 else print(n * math.seen)
if n == 4: sys.exit(2)
if n == 5: out = open(1, 'w', closefd=False); out.write('0')
if n == 6: raise ValueError";
    check_on(&dir(), &[], "a.pypy", source, &[(4, "RE"), (5, "WA"), (6, "RE")], Mode::Warm);
}

//! One program for each way in which a forked Ruby could differ from a fresh one.

use crate::{Mode, check_on, common::has, dir};

/// `body` finds the input in `n`.
#[track_caller]
fn check(body: &str, failing: &[(u64, &str)], mode: Mode) {
    if has("ruby") {
        check_on(&dir(), &[], "a.rb", &format!("require 'set'\nn = gets.to_i\n{body}\n"), failing, mode);
    }
}

#[test]
fn state_streams_and_endings_are_those_of_a_fresh_process() {
    let body = "$seen = Set[*$seen, n]
puts n * $seen.size if __FILE__ == $0 && ARGV.empty? && STDIN.read.empty?
exit 3 if n == 3
raise 'no' if n == 4
at_exit { print 0 } if n == 5
abort if n == 6
exit if n == 7
kept = 'x' * (300 << 20) if n == 8
$stdout.close if n == 9";
    check(body, &[(3, "RE"), (4, "RE"), (5, "WA"), (6, "RE"), (8, "MLE")], Mode::Warm);
}

#[test]
fn what_could_tell_a_fork_from_a_fresh_process_runs_cold() {
    check("Thread.new { puts n }.join", &[], Mode::Cold("uses Thread"));
    check("puts [n].sample", &[], Mode::Cold("random numbers"));
    check(
        "File.write('note', '5') if n == 4\nputs n == 5 ? File.read('note') : n",
        &[(5, "RE")],
        Mode::Cold("scratch"),
    );
}

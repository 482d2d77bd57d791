//! A class is graded by sequences of calls.

use crate::{
    assert_accepted,
    common::{Ran, TestDir, assert_verdict, has},
    problem, submit,
};
use std::process::Command;

const WALLET: &str = "\
class: Wallet(start)
input: [{ start: 0..50 }]
methods:
  - { call: pay(amount), with: { amount: -2..60 }, returns: bool, raises: [ValueError] }
  - { call: top_up(amount), with: { amount: 1..20 } }
  - { call: total(), returns: int }
  - { call: str, returns: string }
calls: 0..30
";
const RIGHT: &str = "\
class Wallet:
    def __init__(self, start): self.money = start
    def top_up(self, amount): self.money += amount
    def total(self): return self.money
    def __str__(self): return f'{self.money} coins'
    def pay(self, amount):
        if amount < 0: raise ValueError()
        if amount > self.money: return False
        self.money -= amount
        return True
";

fn wallet(more: &str) -> TestDir {
    problem(&format!("{WALLET}{more}"), &[("reference.py", RIGHT)])
}

#[test]
fn a_failure_is_the_shortest_sequence_and_can_be_run_again() {
    if !has("python3") {
        return;
    }
    let dir = wallet("cases: 60\n");
    assert_accepted(&dir, "a.py", &RIGHT.replace("    def total", "    @property\n    def total"));

    let exact = submit(&dir, "a.py", &RIGHT.replace("amount > self", "amount >= self"));
    assert_verdict(&exact, "WA", "returned False, expected True");
    let script = exact["failure"]["input"].as_str().unwrap();
    assert!(script.starts_with("a = Wallet(") && script.lines().count() <= 3, "{exact:#}");
    let replayed = dir.grade(["a.py", "--problem", "p", "--format", "json", "--input", script]).result();
    assert_eq!(replayed["failure"]["summary"], exact["failure"]["summary"]);
    let (calls, last) = script.rsplit_once('\n').unwrap();
    for (class, value) in [(dir.read("a.py"), "False\n"), (RIGHT.to_owned(), "True\n")] {
        let pasted = Ran::of(Command::new("python3").arg("-c").arg(format!("{class}{calls}\nprint({last})")));
        assert_eq!(pasted.stdout, value, "{pasted:#?}");
    }

    let shared = submit(&dir, "a.py", &RIGHT.replace("self.money", "Wallet.money"));
    assert!(shared["failure"]["input"].as_str().unwrap().contains("\nb = Wallet("), "{shared:#}");
    assert_verdict(
        &submit(&dir, "a.py", &RIGHT.replace("ValueError", "KeyError")),
        "WA",
        "raised KeyError, expected ValueError",
    );
    assert_verdict(&submit(&dir, "a.py", &RIGHT.replace("Wallet", "Purse")), "CE", "there is no class `Wallet`");
}

#[test]
fn a_sequence_is_shrunk_in_full_where_a_process_starts_slowly() {
    if !has("python3") || !has("javac") {
        return;
    }
    let source = "public class Wallet {
        int money;
        public Wallet(int start) { money = start; }
        public void topUp(int amount) { money += amount; }
        public int total() { return Math.min(money, 40); }
        public String toString() { return money + \" coins\"; }
        public boolean pay(int amount) {
            if (amount < 0) throw new IllegalArgumentException();
            if (amount > money) return false;
            money -= amount;
            return true;
        }
    }";
    let result = submit(&wallet("cases: 60\n"), "Wallet.java", source);
    assert_verdict(&result, "WA", "a.total() returned 40, expected 41");
    assert!(result["failure"]["input"].as_str().unwrap().lines().count() <= 3, "{result:#}");
}

#[test]
fn finished_methods_earn_their_group() {
    if !has("python3") {
        return;
    }
    let groups =
        "groups: [{ name: saving, points: 30, with: { methods: [top_up, total] } }, { name: all, points: 70 }]";
    let result = submit(
        &wallet(&format!("cases: 10\n{groups}\n")),
        "a.py",
        RIGHT.split("    def pay").next().unwrap().replace("def __str__", "def __repr__").as_str(),
    );
    assert_verdict(&result, "WA", "is missing; declare it as `def pay(self, amount: int) -> bool`");
    assert_eq!(result["score"], 30, "{result:#}");
}

#[test]
fn each_starter_builds_and_shows_its_failure_in_its_own_language() {
    if !has("python3") {
        return;
    }
    let dir = wallet("cases: 1\n");
    let typed = "a = Wallet(5); a.pay(5)";
    for (tool, language, name, shown) in [
        ("python3", "python", "a.py", "a = Wallet(5)\na.pay(5)"),
        ("javac", "java", "Wallet.java", "Wallet a = new Wallet(5);\na.pay(5);"),
        ("c++", "cpp", "a.cpp", "auto a = Wallet(5);\na.pay(5);"),
        ("node", "javascript", "a.js", "const a = new Wallet(5);\na.pay(5);"),
        ("tsc", "typescript", "a.ts", "const a = new Wallet(5);\na.pay(5);"),
    ] {
        if has(tool) {
            dir.write(name, dir.grade(["show", "p", "--language", language]).stdout);
            let result = dir.grade([name, "--problem", "p", "--format", "json", "--input", typed]).result();
            assert_verdict(&result, "WA", "expected ");
            assert_eq!(result["failure"]["input"], shown);
        }
    }
}

#[test]
fn a_mistake_in_the_methods_names_its_line() {
    for (written, mistaken, line, complaint) in [
        ("top_up(amount)", "top_up(sum)", 5, "`sum` has no range"),
        ("1..20", "20..1", 5, "the range 20..1 is empty"),
        ("returns: int", "returns: itn", 6, "`itn` is not a type"),
        ("raises:", "raise:", 4, "did you mean `raises`?"),
        ("pay(amount)", "pay(amount, fee)", 4, "put quotes around a call"),
        ("call: str", "call: total", 7, "total is listed twice"),
    ] {
        let ran = problem(&WALLET.replace(written, mistaken), &[("reference.py", RIGHT)]).grade(["show", "p"]);
        let is_placed = ran.stderr.contains(&format!("problem.yaml:{line}:"));
        assert!(ran.code != 0 && is_placed && ran.stderr.contains(complaint), "{complaint}: {ran:#?}");
    }
}

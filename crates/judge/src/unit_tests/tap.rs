//! Reads the Test Anything Protocol, versions 12 to 14.

use super::reported::{Reported, Status};
use itertools::Itertools;
use regex_lite::Regex;
use std::sync::LazyLock;

/// A numbered result may follow something that the solution printed with no newline.
static RESULT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:( *)(not )?ok\b(?: +(\d+))?|[^#]*?(not )?ok (\d+)\b) *(?:- *)?(.*)$")
        .expect("the pattern is valid")
});
static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)(?:^|\s)#\s*(skip|todo|time=)").expect("the pattern is valid"));

/// Parses a TAP stream. A test with subtests is replaced by them. If it fails or is skipped and none of them fails,
/// they all get its status.
pub(super) fn read(stream: &str) -> Vec<Reported> {
    let mut tests: Vec<Reported> = Vec::new();
    // The indentation of the last result, and whether the lines after it are still about it.
    let mut depth = 0;
    let mut takes_remarks = false;
    let mut is_in_yaml = false;
    let mut yaml = Vec::new();
    // The indentation of each of `tests`, or of the last parent that it was found to have.
    let mut indents: Vec<usize> = Vec::new();
    for line in stream.lines() {
        let text = line.trim();
        if is_in_yaml || text == "---" && line.starts_with(' ') {
            is_in_yaml = text != "...";
            yaml.push(text);
            if let Some(test) = tests.last_mut().filter(|_| !is_in_yaml && takes_remarks) {
                test.message = message_in(&yaml);
            }
        } else if let Some(parts) = RESULT.captures(line) {
            let indent = parts.get(1).map_or(0, |gap| gap.len());
            let is_parent = indent < depth;
            let number = parts.get(3).or(parts.get(5)).map(|number| number.as_str());
            let test = result(parts.get(2).or(parts.get(4)).is_none(), number, &parts[6], indent);
            takes_remarks = !is_parent && test.status == Status::Fail;
            if is_parent {
                let first = indents.iter().rposition(|other| *other <= indent).map_or(0, |sibling| sibling + 1);
                indents[first..].fill(indent);
                if test.status != Status::Pass && !tests[first..].iter().any(Reported::has_failed) {
                    for subtest in &mut tests[first..] {
                        (subtest.status, subtest.message) = (test.status, format!("{} failed", test.name));
                    }
                }
            } else {
                indents.push(indent);
            }
            depth = indent;
            yaml.clear();
            tests.extend(Some(test).filter(|_| !is_parent));
        } else if let Some((remark, test)) = text.strip_prefix('#').zip(tests.last_mut()).filter(|_| takes_remarks) {
            let gap = if test.message.is_empty() { "" } else { "\n" };
            test.message += &format!("{gap}{}", remark.trim());
        }
        takes_remarks &= !text.starts_with("# Subtest") && !text.starts_with("1..");
    }
    tests
}

fn result(is_ok: bool, number: Option<&str>, rest: &str, indent: usize) -> Reported {
    let directive = DIRECTIVE.captures(rest);
    let description =
        rest[..directive.as_ref().and_then(|found| found.get(0)).map_or(rest.len(), |found| found.start())].trim();
    let is_left_out = directive.is_some_and(|found| !found[1].eq_ignore_ascii_case("time="));
    let status = if is_left_out {
        Status::Skip
    } else if is_ok {
        Status::Pass
    } else {
        Status::Fail
    };
    // A test is identified by its number, as its description may change when it fails. Subtests each count from 1, so
    // they go by description.
    let key = number.filter(|_| indent == 0).unwrap_or(description).to_owned();
    let name =
        if description.is_empty() { format!("test {}", number.unwrap_or_default()) } else { description.to_owned() };
    Reported { key, name: name.trim_end().to_owned(), status, message: String::new() }
}

/// The value of `message` or `error`, which may be a block of several lines.
fn message_in(yaml: &[&str]) -> String {
    let value_of = |line: &&str| Some(line.strip_prefix("message:").or(line.strip_prefix("error:"))?.trim().to_owned());
    let Some((at, value)) = yaml.iter().enumerate().find_map(|(at, line)| Some((at, value_of(line)?))) else {
        return yaml[1..yaml.len() - 1].join("\n");
    };
    if !value.starts_with(['|', '>']) {
        return value.trim_matches(['\'', '"']).to_owned();
    }
    let is_key =
        |line: &str| line.split_once(':').is_some_and(|(key, _)| key.bytes().all(|byte| byte.is_ascii_lowercase()));
    let block = yaml[at + 1..].iter().take_while(|line| !is_key(line) && **line != "...");
    block.filter(|line| !line.is_empty()).join("\n")
}

/// The number of tests in the TAP plan. None with subtests, which the plan does not count.
pub(super) fn planned(stream: &str) -> Option<usize> {
    let only = stream.lines().filter(|line| line.trim_start().starts_with("1..")).exactly_one().ok()?;
    only.strip_prefix("1..")?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(stream: &str) -> Vec<String> {
        read(stream)
            .into_iter()
            .map(|test| format!("{}|{}|{:?}|{}", test.key, test.name, test.status, test.message))
            .collect()
    }

    #[test]
    fn reads_results_among_other_output() {
        let stream = "TAP version 13\n1..4\nokay\nok 1 - is ok 7\ndebug 3not ok 2 pops\n# got 3\n# expected 4\nok 3 # SKIP later\nok\n";
        assert_eq!(
            summary(stream),
            ["1|is ok 7|Pass|", "2|pops|Fail|got 3\nexpected 4", "3|test 3|Skip|", "|test|Pass|"]
        );
        assert_eq!(planned(stream), Some(4));
    }

    #[test]
    fn subtests_stand_for_their_parent() {
        let stream = "# Subtest: jar\n    not ok 1 - fills\n      ---\n      error: |-\n        Not equal:\n\n        ok 1 !== 2\n      \
            code: 'X'\n      ...\n    ok 2 - empties\n    1..2\nnot ok 1 - jar\n  ---\n  error: '1 failed'\n  ...\nok 2 - alone\n1..2\n";
        assert_eq!(
            summary(stream),
            ["fills|fills|Fail|Not equal:\nok 1 !== 2", "empties|empties|Pass|", "2|alone|Pass|"]
        );
        assert_eq!(planned(stream), None);
        let stream = "  ok 1 - a\nok 1 - first\n    ok 1 - b\n  ok 1 - inner\nnot ok 2 - second\n";
        assert_eq!(summary(stream), ["a|a|Pass|", "b|b|Fail|second failed"]);
    }
}

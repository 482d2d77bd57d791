//! Reads a compiler's messages.

use crate::syntax::Syntax;
use grade_base::{source::SourceFile, text};
use itertools::Itertools;
use regex_lite::Regex;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct FirstError {
    pub message: Option<String>,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

/// `files` are the program's own, under the names that the log uses.
pub(super) fn first_error(log: &str, files: &[SourceFile]) -> FirstError {
    let names = files.iter().map(|file| regex_lite::escape(&file.path)).join("|");
    let place = Regex::new(&format!(r#"({names})(?::|", line |, line |\()(\d+)(?:[:,](\d+))?"#));
    // Anchored, because the log also quotes lines of source, and those may print `error: ` themselves.
    let error = Regex::new(&format!(
        r#"^(?:(?:(?:{names})?[^\s"']*: )*(?:fatal )?error(?:\[\w+\]| [A-Z]+\d+)?: |(\w+Error: )|\S.*\): (undefined reference|multiple definition))(.*)"#
    ));
    let (Ok(place), Ok(error)) = (place, error) else { return FirstError::default() };

    let mut log = log.to_owned();
    // Every language's rewrites apply, since `grader.yaml` may give any compiler to any language.
    for (pattern, replacement) in Syntax::all().flat_map(|syntax| syntax.0.log_rewrites) {
        let pattern = Regex::new(pattern).expect("the conformance test reads each one");
        log = pattern.replace_all(&log, *replacement).into_owned();
    }
    let lines: Vec<&str> = log.lines().collect();
    let found = lines.iter().enumerate().find_map(|(index, line)| Some((index, error.captures(line)?)));
    let index = found.as_ref().map_or(0, |(index, _)| *index);
    // Some compilers name the place on the next line, and some on an earlier one.
    let (before, after) = lines.split_at(index);
    let nearby = after.iter().take(2).chain(before.iter().rev()).chain(after);
    let place = nearby.filter(|line| !line.contains("warning:")).find_map(|line| Some((*line, place.captures(line)?)));
    let number = |group: usize| place.as_ref()?.1.get(group)?.as_str().parse().ok();
    // Some write the message straight after the place, without the word `error`.
    let after_place = || place.as_ref().and_then(|(line, parts)| line[parts.get(0)?.end()..].strip_prefix(": "));
    let message = found
        .map(|(_, parts)| parts.iter().skip(1).flatten().map(|part| part.as_str()).collect::<String>())
        .or_else(|| after_place().map(str::to_owned));
    let message = message.map(|message| text::clip(message.trim(), 200));
    let file = place.as_ref().map(|(_, parts)| parts[1].to_owned());
    FirstError { message, file, line: number(2), column: number(3) }
}

pub(super) fn failed_to_link(log: &str) -> bool {
    log.lines().any(|line| line.starts_with("collect2: error: ld returned"))
        && ["undefined reference", "multiple definition"].iter().any(|cause| log.contains(cause))
}

/// GCC and Clang outlive the child that does their work. A line of source that they quote is indented.
pub(super) fn child_was_killed(log: &str) -> bool {
    let signs = ["fatal error: Killed signal terminated program", "error: unable to execute command: Killed"];
    let after_name = log.lines().filter(|line| !line.starts_with(' ')).filter_map(|line| line.split_once(": "));
    after_name.filter(|(name, _)| !name.contains(':')).any(|(_, said)| signs.iter().any(|sign| said.starts_with(sign)))
}

/// The log with another name for a file. `main.c` is not renamed within `remain.count`.
pub(super) fn renamed(log: &str, from: &str, to: &str) -> String {
    let Ok(name) = Regex::new(&format!(r"(^|\W){}(\W|$)", regex_lite::escape(from))) else { return log.to_owned() };
    name.replace_all(log, |parts: &regex_lite::Captures| format!("{}{to}{}", &parts[1], &parts[2])).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_first_error_of_each_compiler() {
        for (log, message, line, column) in [
            ("a.x:1:2: warning: w\na.x:4:9: error: expected ';'\n", Some("expected ';'"), Some(4), Some(9)),
            ("warning: w\n --> a.x:1:1\n\nerror[E0425]: no `n`\n --> a.x:7:3\n", Some("no `n`"), Some(7), Some(3)),
            ("  File \"a.x\", line 3\n    if\n     ^\nSyntaxError: bad\n", Some("SyntaxError: bad"), Some(3), None),
            (
                "a.c:(.text+0x5): undefined reference to `f'\ncollect2: error: ld\n",
                Some("undefined reference to `f'"),
                None,
                None,
            ),
            ("# command-line-arguments\n./a.x:5:2: undefined: n\n", Some("undefined: n"), Some(5), Some(2)),
            ("a.x(2,9): error CS0103: no `n'\n", Some("no `n'"), Some(2), Some(9)),
            ("a.x(2,9) Error: no \"n\"\nError: ppcx64 failed\n", Some("no \"n\""), Some(2), Some(9)),
            ("\na.x:2:9: error:\n    • Not in scope: n\n", Some("Not in scope: n"), Some(2), Some(9)),
            ("a.x:1:10: fatal error: b.h: No such file\n", Some("b.h: No such file"), Some(1), Some(10)),
            (
                "  File \"a.x\", line 2\n    print(\"error: x\"\nSyntaxError: bad\n",
                Some("SyntaxError: bad"),
                Some(2),
                None,
            ),
            ("/tmp/a.x:1\nlog(\"my: error: x\"\n\nSyntaxError: bad\n", Some("SyntaxError: bad"), Some(1), None),
        ] {
            assert_eq!(
                first_error(log, &[SourceFile::new("a.x", "")]),
                FirstError { message: message.map(Into::into), file: line.map(|_| "a.x".into()), line, column }
            );
        }
    }

    #[test]
    fn only_the_files_name_is_renamed() {
        assert_eq!(renamed("main.c:4: remain.c = main.count", "main.c", "$1.c"), "$1.c:4: remain.c = main.count");
    }
}

//! Reads a compiler's messages.

use crate::text;
use regex_lite::Regex;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct FirstError {
    pub message: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

/// `files` are the names that the log uses for the program's own files.
pub fn first_error(log: &str, files: &[String]) -> FirstError {
    let names: Vec<String> = files.iter().map(|name| regex_lite::escape(name)).collect();
    let place = Regex::new(&format!(r#"(?:{})(?::|", line )(\d+)(?::(\d+))?"#, names.join("|")));
    let error = Regex::new(r"(?:\berror(?:\[\w+\])?: |^(\w+Error: )|(undefined reference))(.*)");
    let (Ok(place), Ok(error)) = (place, error) else { return FirstError::default() };

    let lines: Vec<&str> = log.lines().collect();
    let found = lines.iter().enumerate().find_map(|(index, line)| Some((index, error.captures(line)?)));
    let index = found.as_ref().map_or(0, |(index, _)| *index);
    // rustc names the place on the next line, and Python and node on an earlier one.
    let (before, after) = lines.split_at(index);
    let nearby = after.iter().take(2).chain(before.iter().rev()).chain(after);
    let place = nearby.filter(|line| !line.contains("warning:")).find_map(|line| place.captures(line));
    let number = |group: usize| place.as_ref()?.get(group)?.as_str().parse().ok();
    let message = found.map(|(_, parts)| parts.iter().skip(1).flatten().map(|part| part.as_str()).collect::<String>());
    FirstError { message: message.map(|message| text::clip(message.trim(), 200)), line: number(1), column: number(2) }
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
            ("# command-line-arguments\n./a.x:5:2: undefined: n\n", None, Some(5), Some(2)),
        ] {
            assert_eq!(
                first_error(log, &["a.x".into()]),
                FirstError { message: message.map(Into::into), line, column }
            );
        }
    }
}

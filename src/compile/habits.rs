//! What beginners write that works on their own computer and not on a judge.

use super::{
    lexer::{self, Kind, Syntax, Token},
    repair::repair,
};
use crate::source::Source;

/// Visual Studio has these, and other compilers do not.
const WINDOWS_FUNCTIONS: [&str; 10] =
    ["scanf_s", "fscanf_s", "sscanf_s", "printf_s", "sprintf_s", "gets_s", "strcpy_s", "strcat_s", "fopen_s", "gets"];
const WINDOWS_HEADERS: [&str; 7] = ["conio", "stdafx", "pch", "windows", "tchar", "targetver", "sdkddkver"];

/// No beginner's program is larger, and a built one need not be read.
const MAX_FILE_BYTES: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct Habits {
    pub windows_functions: Vec<&'static str>,
    /// As spelled in the `#include`.
    pub windows_headers: Vec<String>,
    pub void_main: bool,
    /// A last `input()` that keeps the window open.
    pub pauses_with_input: bool,
    pub pauses_with_system: bool,
    /// The name of a data file in the code.
    pub data_file: Option<String>,
    pub has_code: bool,
    pub has_comments: bool,
}

impl Habits {
    pub fn of(syntax: Syntax, source: &Source) -> Self {
        let mut habits = Self::default();
        for file in &source.files {
            if file.bytes.len() > MAX_FILE_BYTES {
                habits.has_code = true;
            } else {
                habits.read(&repair(&file.bytes, syntax).text, syntax);
            }
        }
        habits
    }

    fn read(&mut self, text: &[u8], syntax: Syntax) {
        let code = lexer::code(text, syntax);
        self.has_code |= !code.is_empty();
        self.has_comments |= lexer::tokens(text, syntax).any(|token| token.kind == Kind::Comment);
        self.data_file = self.data_file.take().or_else(|| unconditional(&code).find_map(data_file));
        self.pauses_with_input |= syntax == Syntax::Python && ends_with_pause(text);
        if !syntax.is_c_family() {
            return;
        }
        for rest in (0..code.len()).map(|at| &code[at..]) {
            let function = WINDOWS_FUNCTIONS.into_iter().find(|name| lexer::starts_with(rest, &[name, "("]));
            self.windows_functions.extend(function.filter(|name| !self.windows_functions.contains(name)));
            self.windows_headers.extend(windows_header(rest).filter(|name| !self.windows_headers.contains(name)));
            self.void_main |= lexer::starts_with(rest, &["void", "main", "("]);
            self.pauses_with_system |= lexer::starts_with(rest, &["system", "("])
                && rest.get(2).is_some_and(|command| command.text.to_ascii_lowercase().starts_with(b"\"pause"));
        }
    }
}

/// The code outside every `#if`.
fn unconditional<'a>(code: &'a [Token<'a>]) -> impl Iterator<Item = &'a Token<'a>> {
    let mut depth = 0;
    code.iter().enumerate().filter_map(move |(at, token)| {
        let is_directive = |name: &str| lexer::starts_with(&code[at..], &["#", name]);
        depth += i32::from(["if", "ifdef", "ifndef"].into_iter().any(is_directive)) - i32::from(is_directive("endif"));
        (depth <= 0).then_some(token)
    })
}

fn unquoted(token: &Token) -> Option<String> {
    let text = String::from_utf8_lossy(token.text);
    (token.kind == Kind::Literal).then(|| text.trim_matches(['"', '\'', '`']).to_owned())
}

fn data_file(token: &Token) -> Option<String> {
    let path = unquoted(token)?;
    let name = path.rsplit(['/', '\\']).next()?;
    let (stem, extension) = name.rsplit_once('.')?;
    let is_data = ["txt", "in", "inp", "dat"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    (is_data && !stem.is_empty() && !stem.to_lowercase().contains("out")).then(|| name.to_owned())
}

fn windows_header(code: &[Token]) -> Option<String> {
    let name = match code {
        _ if !lexer::starts_with(code, &["#", "include"]) => return None,
        [_, _, open, stem, rest @ ..] if open.is("<") && lexer::starts_with(rest, &[".", "h", ">"]) => {
            format!("{}.h", String::from_utf8_lossy(stem.text))
        }
        _ => unquoted(code.get(2)?)?,
    };
    WINDOWS_HEADERS.contains(&name.to_lowercase().strip_suffix(".h")?).then_some(name)
}

/// Whether the last `input()` throws its line away, or is the program's last statement.
fn ends_with_pause(text: &[u8]) -> bool {
    let kept = lexer::tokens(text, Syntax::Python).filter(|token| token.kind != Kind::Comment);
    let code: Vec<u8> =
        kept.flat_map(|token| if token.kind == Kind::Literal { b"''" } else { token.text }).copied().collect();
    let code = String::from_utf8_lossy(&code);
    let lines: Vec<&str> = code.trim_end().lines().collect();
    lines.iter().rposition(|line| line.contains("input(")).is_some_and(|at| {
        let call = lines[at].split_once('=').filter(|_| at + 1 == lines.len() && !lines[at].starts_with([' ', '\t']));
        matches!(call.map_or(lines[at], |(_, value)| value).trim(), "input()" | "input('')")
    })
}

//! Just enough lexing to tell code from comments and literals. It takes any bytes, valid program or not.

pub use crate::config::Syntax;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Space,
    /// One space from outside ASCII, such as a no-break space.
    OddSpace,
    /// One character of no width, such as a zero-width space.
    Invisible,
    Comment,
    /// A string or a character, with its prefix and quotes.
    Literal,
    /// A name, keyword or number. Whatever else is outside ASCII counts as a letter.
    Word,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a [u8],
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }
}

/// Every byte is in exactly one token.
pub fn tokens(mut rest: &[u8], syntax: Syntax) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let (kind, length) = next(rest, syntax)?;
        let text;
        (text, rest) = rest.split_at(length.min(rest.len()));
        Some(Token { kind, text })
    })
}

/// The tokens that the compiler reads.
pub fn code(text: &[u8], syntax: Syntax) -> Vec<Token<'_>> {
    tokens(text, syntax).filter(|token| matches!(token.kind, Kind::Literal | Kind::Word | Kind::Symbol)).collect()
}

/// Whether the tokens begin with exactly these.
pub fn starts_with(tokens: &[Token], texts: &[&str]) -> bool {
    tokens.len() >= texts.len() && tokens.iter().zip(texts).all(|(token, text)| token.is(text))
}

fn next(rest: &[u8], syntax: Syntax) -> Option<(Kind, usize)> {
    let first = *rest.first()?;
    Some(if first.is_ascii_whitespace() {
        (Kind::Space, run(rest, |byte| byte.is_ascii_whitespace()))
    } else if let Some(token) = odd_space(rest) {
        token
    } else if let Some(length) = comment(rest, syntax) {
        (Kind::Comment, length)
    } else if let Some(length) = literal(rest, syntax) {
        (Kind::Literal, length)
    } else if first.is_ascii_digit() && syntax.is_c_family() {
        // 1'000 is one number.
        let goes_on = |at: usize| rest.get(at).is_some_and(u8::is_ascii_alphanumeric);
        (Kind::Word, (0..).take_while(|&at| goes_on(at) || rest.get(at) == Some(&b'\'') && goes_on(at + 1)).count())
    } else if is_letter(first) {
        (Kind::Word, (0..rest.len()).take_while(|&at| is_letter(rest[at]) && odd_space(&rest[at..]).is_none()).count())
    } else {
        (Kind::Symbol, 1)
    })
}

fn odd_space(rest: &[u8]) -> Option<(Kind, usize)> {
    let character = rest[..rest.len().min(3)].utf8_chunks().next()?.valid().chars().next()?;
    let kind = match character {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => Kind::OddSpace,
        '\u{200b}' | '\u{2060}' | '\u{feff}' => Kind::Invisible,
        _ => return None,
    };
    Some((kind, character.len_utf8()))
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn run(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|byte| belongs(**byte)).count()
}

fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// The length up to and including the first `end` at or after `from`.
fn through(text: &[u8], from: usize, end: &[u8]) -> usize {
    memchr::memmem::find(&text[from..], end).map_or(text.len(), |at| from + at + end.len())
}

fn comment(rest: &[u8], syntax: Syntax) -> Option<usize> {
    match (syntax, rest) {
        (Syntax::Python, [b'#', ..]) => Some(line_length(rest)),
        (Syntax::Python | Syntax::Other, _) => None,
        (_, [b'/', b'/', ..]) => {
            let mut length = line_length(rest);
            while syntax.is_c_family() && rest[length - 1] == b'\\' && length < rest.len() {
                length += if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
                length += line_length(&rest[length..]);
            }
            Some(length)
        }
        (Syntax::Rust, [b'/', b'*', ..]) => {
            let (mut depth, mut at) = (1, 2);
            while depth > 0 && at < rest.len() {
                (depth, at) = match rest[at..] {
                    [b'/', b'*', ..] => (depth + 1, at + 2),
                    [b'*', b'/', ..] => (depth - 1, at + 2),
                    _ => (depth, at + 1),
                };
            }
            Some(at)
        }
        (_, [b'/', b'*', ..]) => Some(through(rest, 2, b"*/")),
        _ => None,
    }
}

fn literal(rest: &[u8], syntax: Syntax) -> Option<usize> {
    let (prefix, body) = rest.split_at(run(&rest[..rest.len().min(3)], |byte| byte.is_ascii_alphanumeric()));
    let length = match (syntax, prefix, *body.first()?) {
        (Syntax::Other, ..) => return None,
        (Syntax::C | Syntax::Cpp, b"R" | b"LR" | b"uR" | b"UR" | b"u8R", b'"') => {
            let open = body.iter().take(18).position(|byte| *byte == b'(')?;
            through(body, open, &[b")", &body[1..open], b"\""].concat())
        }
        (Syntax::Rust, b"r" | b"br" | b"cr", b'"' | b'#') => {
            let hashes = run(body, |byte| byte == b'#');
            (body.get(hashes) == Some(&b'"')).then(|| through(body, hashes + 1, &[b"\"", &body[..hashes]].concat()))?
        }
        (Syntax::Rust, b"", b'\'') => {
            // Anything but an escape or one character is a lifetime.
            let width = body.get(1)?.leading_ones().max(1) as usize;
            (body[1] == b'\\' || body.get(1 + width) == Some(&b'\'')).then(|| quoted(body, 1, false, false))?
        }
        (Syntax::Rust, b"", b'"') | (Syntax::JavaScript, b"", b'`') => quoted(body, 1, true, false),
        (Syntax::Java, b"", b'"') if body.starts_with(b"\"\"\"") => quoted(body, 3, true, false),
        (Syntax::Python, _, b'"' | b'\'') if prefix.iter().all(|letter| b"rbuftRBUFT".contains(letter)) => {
            let has_fields = prefix.iter().any(|letter| b"ftFT".contains(letter));
            python_string(body, has_fields)
        }
        (_, b"", b'"' | b'\'') => quoted(body, 1, false, false),
        _ => return None,
    };
    Some(prefix.len() + length)
}

/// The length of a literal with backslash escapes, which opens and closes with its first `quotes` bytes.
fn quoted(text: &[u8], quotes: usize, spans_lines: bool, has_fields: bool) -> usize {
    let mut at = quotes;
    while at < text.len() {
        match text[at..] {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n' | b'\r', ..] if !spans_lines => return at,
            [b'{', b'{', ..] => at += 2,
            [b'{', ..] if has_fields => at += expression(&text[at..]),
            _ if text[at..].starts_with(&text[..quotes]) => return at + quotes,
            _ => at += 1,
        }
    }
    text.len()
}

fn python_string(text: &[u8], has_fields: bool) -> usize {
    let triple = text.starts_with(&[text[0]; 3]);
    quoted(text, if triple { 3 } else { 1 }, triple, has_fields)
}

/// The length of an f-string's `{expression`, which may hold the string's own quotes, as in `f"{"a"}"`.
fn expression(text: &[u8]) -> usize {
    let (mut depth, mut at) = (0, 1);
    while let Some(byte) = text.get(at) {
        match byte {
            b'}' | b':' if depth == 0 => break,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            b'"' | b'\'' => at += python_string(&text[at..], false) - 1,
            _ => {}
        }
        at += 1;
    }
    at
}

#[cfg(test)]
mod tests {
    use super::{Syntax::*, *};
    use proptest::{prelude::*, test_runner::RngSeed};

    fn of_kind(kind: Kind, text: &str, syntax: Syntax) -> Vec<&str> {
        let found = tokens(text.as_bytes(), syntax).filter(|token| token.kind == kind);
        found.map(|token| std::str::from_utf8(token.text).unwrap()).collect()
    }

    #[test]
    fn finds_each_language_s_literals() {
        let literals = |text, syntax| of_kind(Kind::Literal, text, syntax);
        assert_eq!(literals(r#"1'000 '"' R"x()")x" "\"" // ""#, Cpp), [r#"'"'"#, r#"R"x()")x""#, r#""\"""#]);
        assert_eq!(literals("&'a x, '한', '\\'', r#\"\"\"#, r#fn", Rust), ["'한'", "'\\''", "r#\"\"\"#"]);
        assert_eq!(literals("\"\"\"\n\"a\"\n\"\"\" + \"\"", Java), ["\"\"\"\n\"a\"\n\"\"\"", "\"\""]);
        assert_eq!(literals("if'a'or rb'''\n''' # '\nf'{'x'}'\n1", Python), ["'a'", "rb'''\n'''", "f'{'x'}'"]);
        assert_eq!(literals("f'{{{n:\">3}' + ''", Python), ["f'{{{n:\">3}'", "''"]);
        assert_eq!(literals("`a\n'` + 'b'", JavaScript), ["`a\n'`", "'b'"]);
    }

    #[test]
    fn finds_continued_and_nested_comments() {
        assert_eq!(of_kind(Kind::Comment, "// a\\\r\nb\nc /*/ d */", C), ["// a\\\r\nb", "/*/ d */"]);
        assert_eq!(of_kind(Kind::Comment, "/* /* */ */ x", Rust), ["/* /* */ */"]);
        assert_eq!(of_kind(Kind::Comment, "7 // 2 # half", Python), ["# half"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn keeps_every_byte(text in "[\"'`/*#\\\\(){}Rrf1 \r\n한]{0,24}") {
            for syntax in [C, Cpp, Java, Python, JavaScript, Rust, Other] {
                let joined: Vec<u8> = tokens(text.as_bytes(), syntax).flat_map(|token| token.text.to_vec()).collect();
                prop_assert_eq!(joined, text.as_bytes());
            }
        }
    }
}

//! Undoes what editors and web pages do to a source file, so that it works like its clean UTF-8 twin.

use crate::syntax::{Syntax, Tree, plain_spaces};
use encoding_rs::{EUC_KR, UTF_8, UTF_16BE, UTF_16LE};
use grade_base::text::{self, counted};
use std::ops::Range;

#[derive(Debug)]
pub struct Repaired {
    pub text: Vec<u8>,
    /// A sentence for each repair.
    pub notes: Vec<String>,
}

/// A clean file comes back as it is, with no note. Lines keep their numbers. A notebook gives its code.
pub fn repair(bytes: &[u8], syntax: Syntax) -> Repaired {
    let extracted = syntax.0.files.container.and_then(|container| (container.extract)(bytes).ok());
    let bytes = extracted.as_deref().unwrap_or(bytes);
    let mut file = Repaired { text: bytes.to_vec(), notes: Vec::new() };
    if !keeps_its_encoding(bytes, syntax) {
        file.convert_to_utf8(syntax);
        file.replace_odd_spaces(syntax);
    }
    file.convert_line_ends();
    file.drop_end_mark();
    file
}

impl Repaired {
    fn convert_to_utf8(&mut self, syntax: Syntax) {
        let decoded = text::decode(&self.text);
        let name = text::encoding_name(decoded.encoding);
        if decoded.is_guess {
            self.notes.push(format!(
                "The file seems to be saved as {name}; a copy was converted to UTF-8. `--encoding` names another."
            ));
        } else if decoded.encoding != UTF_8 {
            self.notes.push(format!("The file is saved as {name}; a copy was converted to UTF-8."));
        } else if decoded.had_bom {
            self.notes.push("The file starts with a byte order mark (BOM); it was removed from a copy.".into());
        }
        self.text = decoded.text.into_bytes();
        if let Some(name) = coding_line(&self.text, syntax).filter(|name| !names_utf8(&self.text[name.clone()])) {
            self.text.splice(name, *b"utf-8");
            self.notes.push("The `coding` line does not fit the file; it was changed to utf-8 in a copy.".into());
        }
    }

    fn replace_odd_spaces(&mut self, syntax: Syntax) {
        if self.text.is_ascii() || syntax.0.repairs.accepts_odd_spaces {
            return;
        }
        if let Some((text, count)) = plain_spaces(&String::from_utf8_lossy(&self.text), syntax) {
            self.text = text;
            let spaces = counted(count, "no-break or invisible space");
            self.notes.push(format!("The code has {spaces}, as text from a web page does; a copy got plain ones."));
        }
    }

    fn convert_line_ends(&mut self) {
        let old = &self.text;
        // Compilers read CR CR LF as two line ends, so it has to stay.
        let drops = |at: usize| old[at..].starts_with(b"\r\n") && !old[..at].ends_with(b"\r");
        let text: Vec<u8> = (0..old.len()).filter(|at| !drops(*at)).map(|at| old[at]).collect();
        if text.len() < old.len() {
            self.text = text;
            self.notes.push("The file has Windows line ends (CRLF); a copy was converted to LF.".into());
        }
    }

    fn drop_end_mark(&mut self) {
        if let Some(text) = self.text.trim_ascii_end().strip_suffix(b"\x1a") {
            self.text = text.to_vec();
            self.notes.push("The file ends in Ctrl-Z, which only Windows ignores; it was removed from a copy.".into());
        }
    }
}

/// Whether the program is valid as it is, and converting it would change its meaning.
fn keeps_its_encoding(bytes: &[u8], syntax: Syntax) -> bool {
    let decoded = text::decode(bytes);
    if decoded.had_bom || decoded.encoding == UTF_16LE || decoded.encoding == UTF_16BE {
        return false;
    }
    if let Some(name) = coding_line(bytes, syntax) {
        return match &*bytes[name].to_ascii_lowercase() {
            b"cp949" | b"ms949" | b"euc-kr" | b"euc_kr" | b"euckr" => {
                EUC_KR.decode_without_bom_handling_and_without_replacement(bytes).is_some()
            }
            // Only Windows knows these.
            b"mbcs" | b"ansi" => false,
            name => !names_utf8(name),
        };
    }
    // In C, 'é' is one char in a single-byte encoding and two in UTF-8.
    let has_such_a_character =
        |tree: Tree| tree.tokens().any(|token| matches!(token.bytes(), [b'\'', 0x80..=0xff, b'\'']));
    syntax.0.repairs.has_byte_characters
        && decoded.encoding != UTF_8
        && Tree::parse(bytes, syntax).is_some_and(has_such_a_character)
}

/// Where the first or second line names an encoding, as Python and Ruby allow.
fn coding_line(bytes: &[u8], syntax: Syntax) -> Option<Range<usize>> {
    if !syntax.0.repairs.has_coding_line {
        return None;
    }
    let mut start = 0;
    for line in bytes.split_inclusive(|byte| *byte == b'\n').take(2) {
        if line.trim_ascii().first().is_some_and(|first| *first != b'#') {
            return None;
        }
        let mut ends = memchr::memmem::find_iter(line, b"coding").map(|at| at + b"coding".len());
        if let Some(end) = ends.find(|end| matches!(line.get(*end), Some(b':' | b'='))) {
            let name = line[end + 1..].trim_ascii_start();
            let length = name.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte)).count();
            let from = start + line.len() - name.len();
            return (length > 0).then_some(from..from + length);
        }
        start += line.len();
    }
    None
}

fn names_utf8(name: &[u8]) -> bool {
    let name = String::from_utf8_lossy(name).to_lowercase().replace(['-', '_'], "");
    name.starts_with("utf8") || name == "u8"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::tests::*;

    fn cp949(text: &str) -> Vec<u8> {
        EUC_KR.encode(text).0.into_owned()
    }

    #[track_caller]
    fn becomes(bytes: impl AsRef<[u8]>, syntax: Syntax, text: &str, notes: usize) {
        let repaired = repair(bytes.as_ref(), syntax);
        assert_eq!((std::str::from_utf8(&repaired.text), repaired.notes.len()), (Ok(text), notes), "{repaired:?}");
    }

    #[test]
    fn leaves_valid_files_alone() {
        let files: [(&[u8], Syntax); 11] = [
            (b"", C),
            ("// 한글\u{a0}\nputs(\"a\u{a0}b\"); R\"(\n\u{a0})\";\n".as_bytes(), CPP),
            ("print(f\"{\"\u{a0}\".join(a)}\", '''\n\u{3000}''')\n".as_bytes(), PYTHON),
            ("fn f<'a>(x: &'a str) { '\u{a0}'; }".as_bytes(), RUST),
            ("let\u{a0}x = /\u{a0}/;".as_bytes(), JAVASCRIPT),
            (&cp949("#!/usr/bin/python\n# -*- coding: cp949 -*-\nprint('홍 한글')\n"), PYTHON),
            (b"# coding=latin-1\nprint('\xc3\xa9\xc2\xa0')\n", PYTHON),
            (b"# coding: UTF8\n", PYTHON),
            (b"x = 1\n# coding: mbcs\n", PYTHON),
            (b"char e = '\xe9';\n", C),
            (b"R\"(a\r\r\n)\"", CPP),
        ];
        for (bytes, syntax) in files {
            let repaired = repair(bytes, syntax);
            assert_eq!((&repaired.text[..], repaired.notes), (bytes, vec![]));
        }
    }

    #[test]
    fn converts_what_editors_save() {
        let text = "// 삼각형\nputs(\"홍\");\n";
        let utf16: Vec<u8> = text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
        becomes(cp949(text), C, text, 1);
        becomes(format!("{text}\x1a"), C, text, 1);
        becomes(format!("\u{feff}{text}"), JAVA, text, 1);
        becomes([b"\xff\xfe", &utf16[..]].concat(), CPP, text, 2);
        becomes(b"# caf\xe9 \n", PYTHON, "# café \n", 1);
    }

    #[test]
    fn the_coding_line_follows_the_file() {
        becomes(cp949("# coding: utf-8\n'숫자 읽기'"), PYTHON, "# coding: utf-8\n'숫자 읽기'", 1);
        becomes("# coding: cp949\n'한'\n", PYTHON, "# coding: utf-8\n'한'\n", 1);
        becomes("\u{feff}# coding: cp949\n'한글'", PYTHON, "# coding: utf-8\n'한글'", 2);
    }

    #[test]
    fn replaces_odd_spaces_in_code_only() {
        becomes("if\u{a0}x:\n\u{a0} pr\u{200b}int('\u{a0}')", PYTHON, "if x:\n  print('\u{a0}')", 1);
        becomes("s\u{3000}=\u{a0}R\"(\"\u{a0})\";", CPP, "s = R\"(\"\u{a0})\";", 1);
    }
}

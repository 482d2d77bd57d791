//! Bytes to text, for every file that people save. Never for what a program printed.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8};
use std::sync::{PoisonError, RwLock};

/// The encoding that `--encoding` or `grader.yaml` names. It holds for the whole command, as a locale does.
static STATED: RwLock<Option<&'static Encoding>> = RwLock::new(None);

pub struct Decoded {
    pub text: String,
    pub encoding: &'static Encoding,
    pub had_bom: bool,
    /// The file is not Unicode, and nobody has said what it is.
    pub is_guess: bool,
}

/// Decodes a file. A byte order mark decides, and valid UTF-8 is UTF-8. Other bytes are in the stated encoding, or else
/// in the guessed one.
pub fn decode(bytes: &[u8]) -> Decoded {
    let bom = Encoding::for_bom(bytes);
    let utf8 = || std::str::from_utf8(bytes).is_ok().then_some(UTF_8);
    let known = bom.map(|(encoding, _)| encoding).or_else(utf8).or_else(stated_encoding);
    let encoding = known.unwrap_or_else(|| guess(bytes));
    let text = encoding.decode_with_bom_removal(bytes).0.into_owned();
    Decoded { text, encoding, had_bom: bom.is_some(), is_guess: known.is_none() }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

pub fn state_encoding(encoding: Option<&'static Encoding>) {
    *STATED.write().unwrap_or_else(PoisonError::into_inner) = encoding;
}

pub fn stated_encoding() -> Option<&'static Encoding> {
    *STATED.read().unwrap_or_else(PoisonError::into_inner)
}

/// An encoding by any of its names on the web or on Windows.
pub fn encoding_named(name: &str) -> Result<&'static Encoding, String> {
    let label = match name.to_lowercase().as_str() {
        "cp949" | "ms949" | "uhc" => "euc-kr",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp950" => "big5",
        "cp874" => "windows-874",
        "latin-1" => "latin1",
        _ => name,
    };
    let known = Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible());
    known.ok_or_else(|| "use a name such as cp949, shift_jis, gbk, cp866 or windows-1252".to_owned())
}

/// The name that an encoding's users know it by.
pub fn encoding_name(encoding: &'static Encoding) -> &'static str {
    if encoding == EUC_KR { "CP949" } else { encoding.name() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1252};

    #[test]
    fn a_byte_order_mark_decides() {
        let text = "title: 삼각형\n";
        let marked = format!("\u{feff}{text}");
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!([decode(marked.as_bytes()).text, decode(&utf16).text], [text, text]);
    }

    #[test]
    fn other_encodings_are_guessed_and_marked_as_guesses() {
        for (encoding, text) in [
            (WINDOWS_1252, "// Lê um número e mostra a opção"),
            (EUC_KR, "// 숫자 읽기"),
            (SHIFT_JIS, "// 整数を入力してください"),
            (GBK, "// 请输入一个整数"),
        ] {
            let decoded = decode(&encoding.encode(text).0);
            assert_eq!((decoded.text.as_str(), decoded.is_guess), (text, true));
            assert!(!decode(text.as_bytes()).is_guess);
        }
    }
}

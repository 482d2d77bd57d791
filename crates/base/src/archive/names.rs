//! The names of an archive's entries.

use crate::text;
use encoding_rs::{Encoding, IBM866, UTF_8};
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use std::str::FromStr;
use unicode_normalization::UnicodeNormalization;
use zip::read::ZipFileEntry;

const MAX_PATH_BYTES: usize = 1024;
const MARKED_AS_UTF_8: u16 = 1 << 11;

/// The encoding of the names that an archive does not mark as UTF-8. Its text form parses back to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum NameEncoding {
    #[display("{}", text::encoding_name(_0))]
    Web(&'static Encoding),
    /// A DOS code page such as 850. Windows writes names in these, and `encoding_rs` has almost none of them.
    #[display("CP{_0}")]
    Dos(u16),
}

impl NameEncoding {
    /// What the ZIP format prescribes for unmarked names.
    const DEFAULT: Self = Self::Dos(437);

    pub fn decode(self, name: &[u8]) -> String {
        match self {
            Self::Web(encoding) => encoding.decode_without_bom_handling(name).0.into_owned(),
            Self::Dos(page) => DECODING_TABLE_CP_MAP[&page].decode_string_lossy(name),
        }
    }
}

impl FromStr for NameEncoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let page = name.to_lowercase().trim_start_matches("cp").trim_start_matches("ibm").parse().ok();
        let dos = page.filter(|page| DECODING_TABLE_CP_MAP.contains_key(page)).map(Self::Dos);
        let known = text::encoding_named(name).ok().map(Self::Web).or(dos);
        known.ok_or_else(|| "use a name such as cp850, cp852, cp866, cp949, shift_jis or gbk".to_owned())
    }
}

/// Decodes the entries' names. One encoding is chosen for the whole archive, because a short name in CP949 can be valid
/// UTF-8 too.
pub(super) fn decode(entries: &[ZipFileEntry], stated: Option<NameEncoding>) -> Vec<String> {
    let marked = |entry: &ZipFileEntry| entry.flags().as_u16() & MARKED_AS_UTF_8 != 0;
    let unmarked: Vec<&[u8]> = entries.iter().filter(|entry| !marked(entry)).map(ZipFileEntry::name_raw).collect();
    let decoded = text::decode(&unmarked.join(&b'\n'));
    // Of the single-byte encodings that the detector knows, only the Russian one is a DOS code page.
    let is_possible = !decoded.is_guess || !decoded.encoding.is_single_byte() || decoded.encoding == IBM866;
    let encoding =
        stated.or(is_possible.then_some(NameEncoding::Web(decoded.encoding))).unwrap_or(NameEncoding::DEFAULT);
    let encoding_of = |entry| if marked(entry) { NameEncoding::Web(UTF_8) } else { encoding };
    entries.iter().map(|entry| normalize(&encoding_of(entry).decode(entry.name_raw()))).collect()
}

pub(super) fn normalize(name: &str) -> String {
    name.nfc().map(|character| if character == '\\' { '/' } else { character }).collect()
}

pub(super) fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..])
}

/// The name as a plain relative path.
pub(super) fn inside(name: &str) -> Result<String, String> {
    let parts: Vec<&str> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if is_absolute(name) || parts.contains(&"..") {
        Err("its path leads out of the archive".into())
    } else if name.len() > MAX_PATH_BYTES {
        Err(format!("its path is longer than {MAX_PATH_BYTES} bytes"))
    } else if parts.is_empty() || name.contains('\0') {
        Err("its name is not a file name".into())
    } else {
        Ok(parts.join("/"))
    }
}

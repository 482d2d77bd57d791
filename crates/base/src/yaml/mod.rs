//! The only user of `serde_yaml`: bounded parsing, and errors that name a line and a fix.

mod locate;
mod scalar;
mod spaces;
mod tree;

use crate::{
    diagnostic::{self, Diagnostic},
    text,
    units::{MIB, Size},
};
use serde::de::DeserializeOwned;
use std::path::Path;

pub use locate::Step;
pub use scalar::{Scalar, TRUTHS};
/// An untyped YAML value. Maps keep their order, and their keys are text.
pub use serde_json::Value;

const MAX_BYTES: u64 = MIB;

pub fn to_text(value: &Value) -> anyhow::Result<String> {
    Ok(serde_yaml::to_string(value)?)
}

/// Well-formed YAML within the limits on size, nesting and alias expansion, with no duplicate key.
#[derive(Clone, Debug)]
pub struct Document {
    name: String,
    text: String,
    root: Value,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let unreadable = |error: std::io::Error| Diagnostic::unreadable(path, &error);
        check_size(&name, std::fs::metadata(path).map_err(unreadable)?.len(), MAX_BYTES)?;
        Self::parse(&name, &std::fs::read(path).map_err(unreadable)?)
    }

    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::parse_up_to(name, bytes, MAX_BYTES)
    }

    /// Parses with a larger size limit, for files that machines write, which may be larger than any that people do.
    pub fn parse_up_to(name: &str, bytes: &[u8], max_bytes: u64) -> Result<Self, Diagnostic> {
        check_size(name, bytes.len() as u64, max_bytes)?;
        let decoded = text::decode(bytes);
        let text = spaces::mend(decoded.text.replace("\r\n", "\n").replace('\r', "\n"), 4 * max_bytes);
        let mut document = Self { name: name.to_owned(), text, root: Value::Null };
        document.root = tree::build(&document.text, 4 * max_bytes).map_err(|error| document.explain(&error))?;
        Ok(document)
    }

    pub fn root(&self) -> &Value {
        &self.root
    }

    /// As `root`, with every number and truth value as the text that was written.
    pub fn literal(&self) -> Result<Value, Diagnostic> {
        tree::build_literal(&self.text, &self.root).map_err(|error| self.explain(&error))
    }

    /// Deserializes the document. An empty one reads as an empty map.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        let text = if self.root.is_null() { "{}" } else { &self.text };
        serde_yaml::from_str(text).map_err(|error| self.explain(&error))
    }

    /// Places a diagnostic at the value that `path` leads to, or as near to it as the path goes.
    pub fn locate(&self, path: &[Step], diagnostic: Diagnostic) -> Diagnostic {
        let found = (0..=path.len()).rev().find_map(|length| locate::find(&self.text, &path[..length]));
        let (line, column) = found.unwrap_or((1, 1));
        diagnostic.at(&self.name, &self.text, line, column)
    }

    fn explain(&self, error: &serde_yaml::Error) -> Diagnostic {
        let (line, column) = error.location().map_or((1, 1), |place| (place.line(), place.column()));
        let message = error.to_string().replacen(&format!(" at line {line} column {column}"), "", 1);
        let line_text = self.text.lines().nth(line - 1).unwrap_or_default();
        let (message, fix) = suggest_fix(&message, line_text);
        Diagnostic::new(text::clip(&message, 300)).fix(fix).at(&self.name, &self.text, line, column)
    }
}

fn check_size(name: &str, bytes: u64, max_bytes: u64) -> Result<(), Diagnostic> {
    if bytes <= max_bytes {
        return Ok(());
    }
    Err(Diagnostic::new(format!("{name} has {}, and a YAML file may have {}", Size(bytes), Size(max_bytes)))
        .fix("move large data into files of its own"))
}

/// Splits a parser's message into what is wrong and what to do. Our own checks join the two with `; `.
fn suggest_fix(message: &str, line_text: &str) -> (String, String) {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    if let (Some((unknown, _)), [typed, known @ ..]) = (message.split_once("`, expected"), &quoted[..]) {
        let fix = match diagnostic::near(typed, known.iter().copied()).first() {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if typed.ends_with(')') => "put quotes around a call that has a comma".into(),
            None => format!("use one of: {}", known.join(", ")),
        };
        if unknown.contains("unknown ") {
            return (
                format!("{unknown}`")
                    .replace("unknown field", "unknown key")
                    .replace("unknown variant", "unknown value"),
                fix,
            );
        }
    }
    if let Some((wrong, fix)) = message.split_once("; ") {
        return (wrong.to_owned(), fix.to_owned());
    }
    let has = |part: &str| message.contains(part);
    let fix = match quoted.first() {
        Some(key) if has("missing field") => format!("add `{key}:`"),
        _ if line_text.contains('\t') => "indent with spaces, not tabs".into(),
        _ if has("expected a sequence") => "write a list: start each entry with `- `, or put them in [ ]".into(),
        _ if has("expected a map") => "write `key: value`, with a space after the colon".into(),
        _ if has("map containing 1 entry") => "keep one of its keys".into(),
        _ if has("scanning an alias") || has("unknown anchor") => "put quotes around a value that starts with *".into(),
        _ if has("invalid type") || has("invalid value") => "write the value in the expected form".into(),
        _ if has("expected ',' or") => {
            "close the bracket, or put quotes around a value that has `,`, `[` or `{` in it".into()
        }
        _ if has("quoted scalar") => "close the quotes, and use single ones around a backslash".into(),
        _ if has("more than one document") => "remove the second `---`".into(),
        _ if has("repetition limit") || has("recursion limit") => "use fewer aliases".into(),
        _ => "check the indentation, put a space after each `:`, and quote a value that has `: ` in it".into(),
    };
    (message.replace("missing field", "missing key"), fix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        title: String,
        time: Option<crate::units::Time>,
    }

    fn complaint(text: &str) -> String {
        Document::parse("a.yaml", text.as_bytes())
            .and_then(|document| document.deserialize::<Sample>())
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn a_bom_and_crlf_change_nothing() {
        let sample: Sample =
            Document::parse("a.yaml", b"\xef\xbb\xbftitle: x\r\ntime: 2s\r\n").unwrap().deserialize().unwrap();
        assert_eq!((sample.title.as_str(), sample.time.unwrap().0.as_secs()), ("x", 2));
    }

    #[test]
    fn the_literal_reading_keeps_each_spelling() {
        let document = Document::parse("a.yaml", b"a: &a [1.50, True, ~, !tag 0x10]\n7: { b: *a, c: }\n").unwrap();
        let list = serde_json::json!(["1.50", "True", null, "0x10"]);
        assert_eq!(document.literal().unwrap(), serde_json::json!({ "a": list, "7": { "b": list, "c": null } }));
    }

    #[test]
    fn errors_name_the_line_and_the_fix() {
        assert_eq!(complaint("title: x\ntiem: 1s\n"), "a.yaml:2:1: unknown key `tiem`; did you mean `time`?");
        assert_eq!(complaint("title: x\ntitle: y\n"), "a.yaml:2:1: the key `title` appears twice; keep one of them");
        assert!(complaint("title: x\ntime: 1\n").starts_with("a.yaml:2:7: time: `1` is not a time; write"));
        assert!(complaint("title:\n\t- x\n").ends_with("indent with spaces, not tabs"));
        assert!(complaint("").ends_with("missing key `title`; add `title:`"));
    }

    #[test]
    fn limits_are_enforced() {
        assert!(complaint(&"[".repeat(500_000)).contains("nested more than"));
        assert!(complaint(&format!("{}{}", "[".repeat(99), "]".repeat(99))).contains("nested more than"));
        assert!(complaint(&"#".repeat(2 << 20)).contains("may have 1 MB"));
        let expanding = format!("a: &a {}\nb: [{}]\n", "x".repeat(100_000), "*a,".repeat(100));
        assert!(complaint(&expanding).contains("aliases expand"));
    }

    #[test]
    fn what_a_string_holds_is_never_taken_for_structure() {
        let title = |text: &str| Document::parse("a.yaml", text.as_bytes()).unwrap().root()["title"].clone();
        let brackets = "[{".repeat(3000);
        for spelled in [format!("'{brackets}'"), format!("|-\n  {brackets}"), format!("a{brackets}")] {
            assert!(title(&format!("title: {spelled}\nmore: [[1]]\n")).as_str().unwrap().ends_with(&brackets));
        }
        for spelled in ["\"1\u{a0}000\"", "1\u{a0}000", "|-\n  1\u{a0}000"] {
            assert_eq!(title(&format!("title: {spelled}\n")), "1\u{a0}000");
        }
        assert_eq!(title("title:\u{a0}a\u{a0}b\n"), "a b");
        assert_eq!(title("title:\n\u{a0}\u{a0}a: 1\n")["a"], 1);
    }

    #[test]
    fn brackets_after_another_mistake_are_refused_as_quickly() {
        assert!(complaint(&format!("a: 1\na: 2\nb: {}", "[".repeat(500_000))).contains("appears twice"));
    }

    #[test]
    fn locates_a_value_by_its_path() {
        let document = Document::parse("a.yaml", b"input:\n  - { n: 1 }\n  - { a: 1, m: 5..1 }\n").unwrap();
        let place =
            |path: &[Step]| document.locate(path, Diagnostic::new("x")).place.map(|place| (place.line, place.column));
        assert_eq!(place(&["input".into(), 1.into(), "m".into()]), Some((3, 16)));
        assert_eq!(place(&["input".into(), 1.into(), "absent".into()]), Some((3, 5)));
    }
}

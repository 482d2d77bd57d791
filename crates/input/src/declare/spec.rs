//! Values of the YAML that know where they were written.

use grade_base::{
    diagnostic::{self, Diagnostic},
    yaml::{Document, Step, TRUTHS, Value},
};
use serde_json::value::Index;

pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

/// The key of a value that may be absent.
pub(super) const OPTIONAL: &str = "optional";

/// `value` comes from `Document::literal`, so every single value in it is text.
#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub document: &'a Document,
    pub value: &'a Value,
    pub path: Vec<Step>,
}

/// What the problem says of a value, and what a group says to narrow it.
#[derive(Clone)]
pub(super) struct Spec<'a> {
    pub node: Node<'a>,
    pub narrowed: Option<Node<'a>>,
}

impl<'a> Node<'a> {
    pub(crate) fn locate(&self, mistake: Diagnostic) -> Diagnostic {
        self.document.locate(&self.path, mistake)
    }

    pub(crate) fn mistake(&self, message: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::new(grade_base::text::clip(&message.into(), 300)).fix(fix))
    }

    /// The value at a key or an index.
    pub(crate) fn child(&self, step: impl Index + Into<Step> + Copy) -> Self {
        Self { value: &self.value[step], path: [&self.path[..], &[step.into()]].concat(), ..*self }
    }

    pub(crate) fn get(&self, key: &str) -> Option<Self> {
        Some(self.child(key)).filter(|child| !child.value.is_null())
    }

    pub(crate) fn require(&self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.mistake(format!("missing key `{key}`"), format!("add `{key}:`")))
    }

    pub(crate) fn keys(&self) -> Vec<&'a str> {
        self.value.as_object().into_iter().flat_map(|map| map.keys()).map(String::as_str).collect()
    }

    pub(crate) fn entries(&self) -> Result<Vec<Self>> {
        let values =
            self.value.as_array().ok_or_else(|| self.mistake("a list was expected", "start each entry with `- `"))?;
        Ok((0..values.len()).map(|index| self.child(index)).collect())
    }

    pub(crate) fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| {
            self.mistake("a single value was expected", "write one, in quotes if it has [, { or # in it")
        })
    }

    pub(crate) fn allow(&self, known: &[&str]) -> Result<()> {
        let Some(unknown) = self.keys().into_iter().find(|key| !known.contains(key)) else {
            return self.refuse_blanks();
        };
        let fix = match diagnostic::near(unknown, known.iter().copied()).first() {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if unknown.contains(')') => "put quotes around a formula that has a comma".into(),
            None => format!("use one of: {}", known.join(", ")),
        };
        Err(self.child(unknown).mistake(format!("the key `{unknown}` cannot be used here"), fix))
    }

    /// A key with no value would otherwise pass for one that is left out.
    pub(crate) fn refuse_blanks(&self) -> Result<()> {
        let Some(blank) = self.keys().into_iter().find(|key| self.get(key).is_none()) else { return Ok(()) };
        let fix = "write one, as in `distinct: true`, and put quotes around a value that starts with #";
        Err(self.child(blank).mistake(format!("the key `{blank}` has no value"), fix))
    }

    /// What the word written here stands for.
    pub(crate) fn one_of<T: Copy>(&self, meanings: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let found = meanings.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
        found.map(|(_, meaning)| *meaning).ok_or_else(|| {
            let words: Vec<&str> = meanings.iter().map(|(word, _)| *word).collect();
            self.mistake(format!("`{text}` cannot be used here"), format!("use one of: {}", words.join(", ")))
        })
    }

    pub(crate) fn flag(&self) -> Result<bool> {
        self.one_of(&TRUTHS)
    }

    pub(crate) fn widens(&self) -> Diagnostic {
        self.mistake("this allows inputs that the problem does not", "a group can only narrow what `input` declares")
    }
}

impl<'a> Spec<'a> {
    /// Refuses unknown keys, and a group's change to any but the `narrowable` ones.
    pub(super) fn allow(&self, fixed: &[&str], narrowable: &[&str]) -> Result<()> {
        self.node.allow(&[fixed, narrowable].concat())?;
        let Some(narrowed) = &self.narrowed else { return Ok(()) };
        let repeated = fixed.iter().filter(|key| narrowed.value[**key] == self.node.value[**key]);
        narrowed.allow(&narrowable.iter().chain(repeated).copied().collect::<Vec<_>>())
    }

    /// What the group says at `key`.
    pub(super) fn narrowed_at(&self, key: &str) -> Option<Node<'a>> {
        self.narrowed.as_ref()?.get(key)
    }

    pub(super) fn part(&self, key: &str) -> Result<Self> {
        Ok(Self { node: self.node.require(key)?, narrowed: self.narrowed_at(key) })
    }

    /// The part that a group means when it gives no key, as in `with: { a: 0..9 }`.
    pub(super) fn main_part(&self, key: &str) -> Result<Self> {
        let part = self.part(key)?;
        Ok(Self { narrowed: self.narrowed.clone().filter(|node| !node.value.is_object()).or(part.narrowed), ..part })
    }

    /// A flag, which is false when absent. A group may change it only to `stricter`.
    pub(super) fn flag(&self, key: &str, stricter: bool) -> Result<bool> {
        let whole = self.node.get(key).map_or(Ok(false), |node| node.flag())?;
        match self.narrowed_at(key) {
            Some(node) if node.flag()? == stricter => Ok(stricter),
            Some(node) if whole == stricter => Err(node.widens()),
            _ => Ok(whole),
        }
    }

    /// Where a mistake in the two together is shown.
    pub(super) fn latest(&self) -> &Node<'a> {
        self.narrowed.as_ref().unwrap_or(&self.node)
    }
}

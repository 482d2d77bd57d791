//! A language's `signature.yaml`. In its templates, a known word in braces is filled in, and any other brace is text.

use super::CallDriver;
use crate::syntax::Syntax;
use grade_base::{
    call::{Form, Signature},
    yaml::Document,
};
use serde::Deserialize;
use std::{collections::BTreeMap, sync::LazyLock};

/// How one language declares a function, and spells its arguments and results.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dialect {
    #[serde(skip)]
    pub(super) syntax: Syntax,
    /// The naming conventions that a function's name may follow. The first is the starter's.
    pub(super) names: Vec<Naming>,
    pub(super) types: TypeNames,
    /// How to define a type for a row, in a language without tuples.
    pub(super) record: Option<Record>,
    /// How to define a class whose objects are arguments or results. None where there can be no such objects.
    pub(super) object: Option<Record>,
    pub(super) parameters: Forms,
    /// The forms of a parameter that the call changes, where those differ.
    pub(super) mutated: Option<Forms>,
    /// More parameters, through which a result's lengths come back.
    #[serde(default)]
    pub(super) results: Forms,
    pub(super) declaration: String,
    /// The line for each parameter in the starter's comment.
    #[serde(default)]
    pub(super) note: String,
    /// A comment for a starter whose result needs memory.
    #[serde(default)]
    pub(super) advice: String,
    pub(super) starter: String,
    /// What a starter needs for maps, sets and absent values.
    #[serde(default)]
    pub(super) imports: String,
    /// The definition of a node's type, under `linked_list` and `binary_tree`.
    #[serde(default)]
    pub(super) nodes: BTreeMap<String, String>,
    /// None where no class can be called.
    pub(super) class: Option<ClassForms>,
    /// How arguments that are collections are spelled.
    #[serde(default)]
    pub(super) collections: CollectionLiterals,
    /// The language's spellings of `true`, `false` and `null`, and under `void` what a function gives that returns nothing.
    #[serde(default)]
    pub(super) words: BTreeMap<String, String>,
    /// How a row in a result is spelled.
    pub(super) row: String,
    /// The first entry that suits a parameter's type spells its argument.
    pub(super) arguments: Vec<Literals>,
    pub(super) suffix: Option<Suffix>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Naming {
    Snake,
    Camel,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TypeNames {
    /// The integer types by their bits. The last also stands for any wider integer.
    pub integers: BTreeMap<String, String>,
    /// No integer type is wider.
    pub max_bits: Option<u32>,
    pub float: String,
    pub bool: String,
    pub string: String,
    pub list: String,
    pub row: String,
    pub pair: Option<String>,
    /// A row whose fields have one type.
    pub uniform_row: Option<String>,
    /// The result of a function that has none.
    pub none: String,
    // A language that lacks one of these cannot take or give such a value.
    pub map: Option<String>,
    pub set: Option<String>,
    pub optional: Option<String>,
    pub dict: Option<String>,
    /// How a class names itself in its methods' declarations, where that is not by its plain name.
    pub own_class: Option<String>,
    /// A reference to a node, which may be absent.
    pub node: Option<String>,
    /// What stands for a type inside a map, a set or an optional, and under `list` the form of a list there.
    #[serde(default)]
    pub boxed: BTreeMap<String, String>,
}

/// The first line of a member is its declaration.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ClassForms {
    pub starter: String,
    /// The parameter in front of a method's own.
    pub receiver: Option<String>,
    pub constructor: String,
    pub method: String,
    /// Where there is none, an attribute is written as a getter and a setter.
    pub attribute: Option<String>,
    pub text: String,
    /// Whether several methods may have one name.
    #[serde(default)]
    pub overloads: bool,
    // The statements that a failure is shown in.
    pub make: String,
    pub to_text: String,
    /// A statement that raises an exception, and is not the last.
    pub guarded: String,
    #[serde(default)]
    pub end: String,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CollectionLiterals {
    pub map: String,
    pub entry: String,
    pub set: String,
    pub empty_set: Option<String>,
    pub node: String,
    pub object: String,
}

impl Default for CollectionLiterals {
    fn default() -> Self {
        let (braced, entry, node) = ("{{items}}".to_owned(), "{key}: {value}".into(), "{node}({items})".into());
        Self { map: braced.clone(), entry, set: braced, empty_set: None, node, object: "{class}({items})".into() }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Record {
    pub definition: String,
    pub field: String,
    pub separator: String,
}

/// A table is a list of lists. Each form falls back on the one before it, and a list on `single`.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Forms {
    pub single: Option<String>,
    pub string: Option<String>,
    pub list: Option<String>,
    pub table: Option<String>,
    /// A map, a set or an object.
    pub collection: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Literals {
    /// A pattern that is searched for in the parameter's type.
    pub when: String,
    pub list: String,
    /// A list inside another, where that differs.
    pub inner: Option<String>,
    pub row: String,
    pub text: String,
}

impl Default for Literals {
    fn default() -> Self {
        let list = "[{items}]".to_owned();
        Self { when: String::new(), inner: None, row: list.clone(), list, text: "\"{text}\"".into() }
    }
}

/// The text after an integer literal of more than `above` bits.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Suffix {
    pub above: u32,
    pub text: String,
}

static DIALECTS: LazyLock<Vec<Dialect>> = LazyLock::new(|| {
    let read = |syntax: Syntax| {
        let document = Document::parse("signature.yaml", syntax.0.call_driver?.dialect.as_bytes());
        Some(Dialect {
            syntax,
            ..document.and_then(|own| own.deserialize()).expect("the conformance test reads each one")
        })
    };
    Syntax::all().filter_map(read).collect()
});

impl Dialect {
    /// None for a language in which no function can be called.
    pub fn of(syntax: Syntax) -> Option<&'static Self> {
        DIALECTS.iter().find(|dialect| dialect.syntax == syntax)
    }

    pub(crate) fn driver(&self) -> &'static CallDriver {
        self.syntax.0.call_driver.expect("a dialect is read from its driver")
    }

    /// The name in each naming convention, and then as it is.
    pub(crate) fn spellings(&self, name: &str) -> Vec<String> {
        self.names.iter().map(|naming| naming.apply(name)).chain([name.to_owned()]).collect()
    }

    pub fn spelling(&self, name: &str) -> String {
        self.names[0].apply(name)
    }

    /// The name that a starter gives the function or the class.
    pub fn name_of(&self, signature: &Signature) -> String {
        if signature.form == Form::Class { signature.name.clone() } else { self.spelling(&signature.name) }
    }

    pub fn word_for_no_result(&self) -> &str {
        self.words.get("void").or(self.words.get("null")).map_or("null", String::as_str)
    }
}

impl Naming {
    fn apply(self, name: &str) -> String {
        let mut spelled = String::new();
        let mut previous = None;
        for character in name.chars() {
            let follows_a_word = previous.is_some_and(|before: char| before.is_lowercase() || before.is_numeric());
            let follows_a_gap = previous == Some('_') && spelled.len() > 1;
            match self {
                Self::Snake if character.is_uppercase() && follows_a_word => {
                    spelled.push('_');
                    spelled.extend(character.to_lowercase());
                }
                Self::Camel if follows_a_gap && character.is_alphanumeric() => {
                    spelled.pop();
                    spelled.extend(character.to_uppercase());
                }
                _ => spelled.push(character),
            }
            previous = Some(character);
        }
        spelled
    }
}

/// Puts each value where its name stands in braces. The values themselves are not searched.
pub(super) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let known =
            |(name, value): &(&str, &str)| Some(format!("{value}{}", part.strip_prefix(name)?.strip_prefix('}')?));
        filled += &values.iter().find_map(known).unwrap_or_else(|| format!("{{{part}"));
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::tests::*;

    #[test]
    fn a_name_follows_each_convention() {
        let spellings = |syntax, name| Dialect::of(syntax).unwrap().spellings(name).join(" ");
        assert_eq!(spellings(CPP, "top_k"), "top_k topK top_k");
        assert_eq!(spellings(PYTHON, "isLeapYear2"), "is_leap_year2 isLeapYear2");
        assert_eq!(spellings(JAVA, "_sum_of_3"), "_sumOf3 _sum_of_3");
    }

    #[test]
    fn only_known_names_are_filled_in() {
        assert_eq!(fill("new {type}{{items}} {}", &[("items", "{type}"), ("type", "T")]), "new T{{type}} {}");
    }
}

//! `problem.yaml` as it is written. The comments here are the descriptions in its JSON Schema.

use crate::problem::Scoring;
use grade_base::{
    units::{Size, Time},
    yaml::{Scalar, Value},
};
use schemars::JsonSchema;
use serde::{
    Deserialize, Deserializer,
    de::{self, value::MapAccessDeserializer},
};
use std::{collections::BTreeMap, fmt, marker::PhantomData};

/// A problem: the range of its input, and a reference solution that makes the answers.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "the loader reads the private keys as they were written")]
pub struct ProblemFile {
    /// The version of this file's format. 1 when absent.
    format: Option<Scalar<u32>>,
    /// The problem's id when absent.
    pub title: Option<String>,
    #[serde(default)]
    pub limits: LimitsEntry,
    /// A right solution, in any configured language. When absent, the file named `reference` with any suffix.
    pub reference: Option<String>,
    /// One entry for each line of input, with its values in the order written; or a `repeat`, `one_of` or `let`.
    /// In place of those, `{ validator: FILE }` names a testlib validator to derive them from.
    pub input: Option<InputEntry>,
    /// Conditions that every input meets, such as `n * m <= 1e6`.
    #[serde(default)]
    pub require: Vec<String>,
    /// A program for a promise that no formula can state. It reads an input, and exits with 0 to keep it or 1 to drop it.
    pub filter: Option<String>,
    /// How many cases to draw for each group whose inputs are too many to run them all.
    pub cases: Option<Scalar<u32>>,
    /// Whether cases learned from the reference follow the drawn ones. True when absent.
    pub learn: Option<Scalar<bool>>,
    /// Inputs shown with the statement.
    #[serde(default)]
    pub samples: Vec<TextOr<SampleEntry>>,
    /// Cases to run beside the generated ones.
    #[serde(default)]
    pub tests: Vec<TextOr<TestEntry>>,
    /// Subtasks. Each earns its points when all of its cases pass.
    #[serde(default)]
    pub groups: Vec<GroupEntry>,
    /// The function that submissions write in place of a program, with values of `input` for arguments: `top_k(a, k)`.
    pub call: Option<String>,
    /// The type of its result: int, float, bool or string, a list such as `[int]`, or a row such as `[string, int]`.
    /// Also `{ map: [string, int] }`, `{ set: int }`, `{ linked_list: int }`, `{ binary_tree: int }`, `"int?"`, none,
    /// and an object with the fields to compare, such as `{ Item: { name: string, weight: int } }`.
    returns: Option<Value>,
    /// Where the reference raises one of these exceptions, so must a submission.
    #[serde(default)]
    raises: Vec<String>,
    /// Whether what the call prints is compared too.
    #[serde(default)]
    prints: Scalar<bool>,
    /// The arguments that are compared after the call.
    #[serde(default)]
    mutates: Vec<String>,
    /// The names of the type of a linked list's or a tree's nodes and of its fields, where they are not the usual ones.
    pub node: Option<grade_base::call::NodeNames>,
    /// The class that submissions write, with values of `input` for its constructor's arguments: `Wallet(start)`.
    pub class: Option<String>,
    /// What a case may call on an object of the class.
    #[serde(default)]
    pub methods: Vec<MethodEntry>,
    /// How many calls a case makes. When absent, 0..20.
    calls: Option<Value>,
    /// Files and folders that are built with every submission, and replace its own of the same names.
    #[serde(default)]
    pub provide: Vec<String>,
    /// Globs for the files of a student's that are the work, such as `src/**/*.java`. By default all are.
    #[serde(default)]
    pub submit: Vec<String>,
    /// A file of unit tests, in a problem with no other cases.
    unit_tests: Option<String>,
    /// The course's own build and tests, for work that is laid over a starter.
    pub project: Option<super::project::ProjectEntry>,
    /// A folder of cases that `grade export --as student` wrote. They are run in place of any others.
    pub recorded: Option<String>,
    /// How an output is judged.
    #[schemars(with = "Option<CompareSchema>")]
    pub compare: Option<TextOr<CompareEntry>>,
    /// What a submission's code must use, and what it must not.
    #[serde(default)]
    pub rules: Vec<crate::problem::rules::RuleEntry>,
    /// Upper and lower case are the same in an output.
    #[serde(default)]
    pub ignore_case: Scalar<bool>,
    #[serde(default)]
    pub prompts: Prompts,
    /// Command-line arguments: a map that declares each like a value of `input`, or a list of fixed ones.
    pub args: Option<Value>,
    /// Put in the working folder of every case: each name with the path of its file.
    #[serde(default)]
    pub files: GivenFiles,
    /// The input is put in a file of this name in place of stdin.
    pub input_file: Option<String>,
    /// The files that a program has to write.
    #[serde(default)]
    pub writes: Vec<String>,
    /// Whether an exit code of the reference other than 0 is expected of submissions too. When absent, it is if
    /// the problem or a test has `args`, or a test has `exit` or `invalid`.
    pub exit_codes: Option<Scalar<bool>>,
    /// What earns points. `--scoring` overrides it.
    #[serde(default)]
    pub scoring: Scoring,
    /// The full score. The groups' points are scaled to add up to it.
    pub points: Option<Scalar<f64>>,
}

#[derive(Debug, JsonSchema)]
#[serde(untagged)]
pub enum InputEntry {
    Lines(#[schemars(with = "Vec<BTreeMap<String, Value>>")] ()),
    Validator(ValidatorEntry),
}

#[derive(Debug, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ValidatorEntry {
    /// A C++ program that reads an input with testlib, whose `testlib.h` lies in the problem's folder.
    pub validator: String,
}

// An untagged enum would lose the line and the cause of an error.
impl<'de> Deserialize<'de> for InputEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> de::Visitor<'de> for Either {
            type Value = InputEntry;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a sequence")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, lines: A) -> Result<InputEntry, A::Error> {
                let lines = Vec::<BTreeMap<String, Value>>::deserialize(de::value::SeqAccessDeserializer::new(lines));
                lines.map(|_| InputEntry::Lines(()))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<InputEntry, A::Error> {
                // Any other map is a line that lacks its `-`.
                match (map.next_entry::<String, Value>()?, map.next_key::<String>()?) {
                    (Some((key, Value::String(validator))), None) if key == "validator" => {
                        Ok(InputEntry::Validator(ValidatorEntry { validator }))
                    }
                    _ => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
                }
            }
        }

        deserializer.deserialize_any(Either)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "the loader reads the private keys as they were written")]
pub struct MethodEntry {
    /// A method as in `pay(amount)`, an attribute as in `balance` or `balance = amount`, or `str` for the object as text.
    call: String,
    /// The range of each argument, declared like a value of `input`.
    #[serde(default)]
    with: BTreeMap<String, Value>,
    /// The type of the result. When absent, the result is ignored.
    returns: Option<Value>,
    #[serde(default)]
    raises: Vec<String>,
    #[serde(default)]
    prints: Scalar<bool>,
    #[serde(default)]
    mutates: Vec<String>,
}

/// What becomes of what a program prints to ask for input.
#[derive(Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Prompts {
    /// It is output like any other.
    #[default]
    Compare,
    Ignore,
}

pub(super) type GivenFiles = BTreeMap<String, TextOr<InlineFile>>;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InlineFile {
    pub text: String,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitsEntry {
    /// CPU time for one case.
    pub time: Option<Time>,
    /// Resident memory.
    pub memory: Option<Size>,
    /// What one case may print.
    pub output: Option<Size>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "the loader reads the private keys as they were written")]
pub struct SampleEntry {
    /// Where the problem declares `args`.
    pub args: Option<Vec<String>>,
    #[serde(default)]
    pub input: String,
    /// In place of `input`, for a function.
    pub call: Option<String>,
    /// `grade verify` checks that the reference agrees.
    answer: Option<Value>,
}

/// Takes at most one of `input`, `file` and `generator`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestEntry {
    /// What reports call the case.
    pub name: Option<String>,
    pub input: Option<String>,
    /// A file that holds the input. With `*` in its name, every file that matches.
    pub file: Option<String>,
    /// A program that prints the input.
    pub generator: Option<String>,
    /// The generator runs once for each entry, with the entry's words as its arguments.
    pub arguments: Option<Vec<String>>,
    /// In place of `input`, for a function: `top_k([9, 9, 4], 2)`.
    pub call: Option<String>,
    /// When absent, the reference makes it.
    pub answer: Option<Value>,
    /// A regular expression that the output has to contain, in place of an answer.
    pub matches: Option<String>,
    /// The program's command-line arguments.
    pub args: Option<Vec<String>>,
    /// Put in its working folder: each name with the path of its file.
    #[serde(default)]
    pub files: GivenFiles,
    /// The files that it has to write, in place of the problem's.
    pub writes: Option<Vec<String>>,
    /// Its exit code. When absent, the reference's.
    pub exit: Option<Scalar<u32>>,
    /// The case need not lie within the declared ranges.
    #[serde(default)]
    pub invalid: Scalar<bool>,
    /// Shown to whoever fails the case.
    pub hint: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupEntry {
    pub name: String,
    pub points: Scalar<f64>,
    /// Its inputs and answers appear in nothing meant for students.
    #[serde(default)]
    pub hidden: Scalar<bool>,
    /// In C and C++, a leak or an invalid memory access fails the group.
    #[serde(default)]
    pub sanitize: Scalar<bool>,
    /// A file of unit tests, which share the points in place of any other cases.
    pub unit_tests: Option<String>,
    /// Narrower ranges for some of the input's values, by name.
    #[serde(default)]
    pub with: BTreeMap<String, Value>,
    /// Conditions that its inputs meet, beside those of the problem.
    #[serde(default)]
    pub require: Vec<String>,
    /// How many cases to draw when its inputs are too many to run them all.
    pub cases: Option<Scalar<u32>>,
    /// Cases to run beside the generated ones.
    #[serde(default)]
    pub tests: Vec<TextOr<TestEntry>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CompareEntry {
    /// Tokens, with numbers equal within this absolute or relative error.
    Float(Scalar<f64>),
    /// A program that judges an output: `checker INPUT OUTPUT ANSWER`.
    Checker(String),
    /// A program that talks to the submission: `interactor INPUT OUTPUT ANSWER`.
    Interactor(String),
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(dead_code, reason = "it only describes the key `compare`")]
enum CompareName {
    /// Byte for byte.
    Exact,
    /// Ignores whitespace at line ends and at the end of the output.
    Lines,
    /// As `lines`, and a line break passes for one space.
    Unwrapped,
    /// Ignores how much whitespace separates the tokens.
    Tokens,
}

#[derive(JsonSchema)]
#[serde(untagged, rename = "Compare")]
#[expect(dead_code, reason = "it only describes the key `compare`")]
enum CompareSchema {
    Name(CompareName),
    Entry(CompareEntry),
}

/// Plain text, or a map with more to say.
// YAML takes some text for a number and loses its spelling, so the loader looks the text up as it was written.
#[derive(Debug, JsonSchema)]
#[serde(untagged, rename = "TextOr{T}")]
pub enum TextOr<T> {
    Text(#[schemars(with = "String", extend("type" = ["string", "number"]))] ()),
    Map(T),
}

macro_rules! as_text {
    ($($visit:ident: $type:ty),*) => {
        $(fn $visit<E: de::Error>(self, _: $type) -> Result<Self::Value, E> {
            Ok(TextOr::Text(()))
        })*
    };
}

// An untagged enum would lose the line and the cause of an error inside the map.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Either<T> {
            type Value = TextOr<T>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("text or a map; put quotes around text")
            }

            as_text!(visit_str: &str, visit_bool: bool, visit_f64: f64);
            as_text!(visit_u64: u64, visit_i64: i64, visit_u128: u128, visit_i128: i128);

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(TextOr::Map)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}

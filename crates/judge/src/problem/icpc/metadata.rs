//! The YAML files of a package. Each takes the keys of every version, as the drafts mixed them.

use grade_base::{
    diagnostic::{self, Diagnostic},
    source::Source,
    yaml::{Document, Scalar, Value},
};
use serde::{Deserialize, Deserializer, de};
use std::{collections::BTreeMap, fmt};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Metadata {
    pub problem_format_version: Option<String>,
    #[serde(rename = "type")]
    pub kinds: Words,
    pub name: Value,
    pub limits: Option<Limits>,
    pub validation: Words,
    pub validator_flags: Words,
    #[serde(alias = "scoring")]
    pub grading: Value,
    pub languages: Words,
    pub constants: Option<BTreeMap<String, Value>>,
}

/// The keys that `Metadata` reads, then those that have no bearing on a verdict.
pub(super) const METADATA_KEYS: &str = "problem_format_version type name limits validation validator_flags grading \
    scoring languages constants \
    uuid version author credits source source_url license rights_owner embargo_until embargo-until keywords \
    allow_file_writing";

/// Times are in seconds, `code` is in KiB, and the other sizes are in MiB.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Limits {
    pub time_limit: Option<Positive>,
    pub time_multiplier: Option<Positive>,
    pub time_multipliers: Multipliers,
    pub time_resolution: Option<Positive>,
    pub memory: Option<Positive>,
    pub output: Option<Positive>,
    pub code: Option<Positive>,
    pub validation_time: Option<Positive>,
    pub validation_memory: Option<Positive>,
    pub validation_output: Option<Positive>,
    pub validation_passes: Option<Positive>,
    #[serde(rename = "time_safety_margin")]
    _margin: Option<Positive>,
    #[serde(rename = "compilation_time")]
    _compilation_time: Option<Positive>,
    #[serde(rename = "compilation_memory")]
    _compilation_memory: Option<Positive>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Multipliers {
    pub ac_to_time_limit: Option<Positive>,
    #[serde(rename = "time_limit_to_tle")]
    _margin: Option<Positive>,
}

/// `testdata.yaml`, `test_group.yaml`, or the YAML file of one case.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Words>,
    pub args: Option<Words>,
    pub on_reject: Option<OnReject>,
    pub grading: Option<Grader>,
    pub grader_flags: Option<Words>,
    pub accept_score: Option<Scalar<f64>>,
    pub reject_score: Option<Scalar<f64>>,
    pub range: Option<Words>,
    pub max_score: Option<String>,
    pub score_aggregation: Option<Aggregation>,
    pub require_pass: Words,
    pub static_validation_score: Option<String>,
}

/// The keys that `Settings` reads, then those that have no bearing on a verdict.
pub(super) const SETTINGS_KEYS: &str = "output_validator_args output_validator_flags args on_reject grading \
    grader_flags accept_score reject_score range max_score score_aggregation require_pass static_validation_score \
    input_validator_args input_validator_flags input_visualizer_args output_visualizer_args static_validator_args \
    full_feedback hint description";

impl Settings {
    /// Fills in, key by key, what is inherited from the group above.
    pub(super) fn under(self, above: &Self) -> Self {
        let above = above.clone();
        Self {
            output_validator_args: self.output_validator_args.or(above.output_validator_args),
            args: self.args.or(above.args),
            on_reject: self.on_reject.or(above.on_reject),
            grading: self.grading.or(above.grading),
            grader_flags: self.grader_flags.or(above.grader_flags),
            accept_score: self.accept_score.or(above.accept_score),
            reject_score: self.reject_score.or(above.reject_score),
            range: self.range.or(above.range),
            ..self
        }
    }

    pub(super) fn has_legacy_scoring(&self) -> bool {
        self.on_reject.is_some() || self.grading.is_some() || self.grader_flags.is_some() || self.accept_score.is_some()
    }

    pub(super) fn has_modern_scoring(&self) -> bool {
        self.max_score.is_some() || self.score_aggregation.is_some() || !self.require_pass.0.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum OnReject {
    Break,
    Continue,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Grader {
    Default,
    Custom,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Aggregation {
    PassFail,
    Sum,
    Min,
}

/// Refuses a key that is not among the words of `keys`, as it might have changed a verdict.
pub(super) fn read<T: de::DeserializeOwned>(document: &Document, keys: &str) -> Result<T, Diagnostic> {
    let known = || keys.split_whitespace();
    let mut written = document.root().as_object().into_iter().flat_map(|map| map.keys());
    if let Some(key) = written.find(|key| !known().any(|known| known == *key)) {
        let fix = match diagnostic::near(key, known()).first() {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "it is in neither the legacy nor the 2025-09 format; remove it".into(),
        };
        return Err(document.locate(&[key.as_str().into()], Diagnostic::new(format!("unknown key `{key}`")).fix(fix)));
    }
    document.deserialize()
}

/// A list, or one text with spaces between the words.
#[derive(Clone, Default)]
pub(super) struct Words(pub Vec<String>);

impl Words {
    pub(super) fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Split;

        impl<'de> de::Visitor<'de> for Split {
            type Value = Words;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("words in quotes, or a list of them")
            }

            fn visit_unit<E>(self) -> Result<Words, E> {
                Ok(Words::default())
            }

            fn visit_u64<E>(self, number: u64) -> Result<Words, E> {
                Ok(Words(vec![number.to_string()]))
            }

            fn visit_str<E>(self, text: &str) -> Result<Words, E> {
                Ok(Words(text.split_whitespace().map(String::from).collect()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Words, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(Words)
            }
        }

        deserializer.deserialize_any(Split)
    }
}

/// A limit, from 0.001 to 1,000,000. The upper bound keeps products of limits from overflowing.
#[derive(Clone, Copy)]
pub(super) struct Positive(pub f64);

impl std::str::FromStr for Positive {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.parse().ok().filter(|number| (0.001..=1e6).contains(number));
        number.map(Self).ok_or_else(|| format!("`{text}` is not a limit; write a number from 0.001 to 1000000"))
    }
}

impl<'de> Deserialize<'de> for Positive {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        grade_base::units::deserialize_parsed(deserializer)
    }
}

/// The text that each `{{name}}` stands for.
pub(super) struct Constants(BTreeMap<String, String>);

impl Constants {
    pub(super) fn of(metadata: &Metadata) -> Self {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let mut texts = BTreeMap::new();
        for (name, constant) in metadata.constants.iter().flatten() {
            let value = text(constant.get("value").unwrap_or(constant));
            let variants = constant.as_object().into_iter().flatten();
            texts.extend(variants.map(|(variant, value)| (format!("{name}.{variant}"), text(value))));
            texts.extend([(format!("{name}.value"), value.clone()), (name.clone(), value)]);
        }
        Self(texts)
    }

    pub(super) fn fill(&self, bytes: &[u8]) -> Vec<u8> {
        let mut filled = Vec::with_capacity(bytes.len());
        let mut rest = bytes;
        while let Some(start) = memchr::memmem::find(rest, b"{{") {
            let inside = &rest[start + 2..];
            let length = inside.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte)).count();
            let value = self.0.get(String::from_utf8_lossy(&inside[..length]).as_ref());
            if let (Some(value), Some(after)) = (value, inside[length..].strip_prefix(b"}}")) {
                filled.extend([&rest[..start], value.as_bytes()].concat());
                rest = after;
            } else {
                filled.extend(&rest[..=start]);
                rest = &rest[start + 1..];
            }
        }
        filled.extend(rest);
        filled
    }

    pub(super) fn fill_program(&self, mut source: Source) -> Source {
        for file in &mut source.files {
            file.bytes = self.fill(&file.bytes).into();
        }
        source
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_constants_are_filled_in() {
        let yaml = b"constants: { n: 5, big: { value: 1000, tex: 10^3 } }";
        let constants = Constants::of(&Document::parse("problem.yaml", yaml).unwrap().deserialize().unwrap());
        let filled = constants.fill(b"{{{n}}} {{n.value}} {{big}} {{big.tex}} {{m}} {{n} {{");
        assert_eq!(String::from_utf8(filled).unwrap(), "{5} 5 1000 10^3 {{m}} {{n} {{");
    }
}

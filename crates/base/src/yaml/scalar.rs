//! Numbers and truth values that read the same with and without quotes.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use std::str::FromStr;

pub const TRUTHS: [(&str, bool); 4] = [("true", true), ("false", false), ("yes", true), ("no", false)];

// The schema shows editors only the unquoted form.
#[derive(Clone, Copy, Debug, Default, JsonSchema)]
#[schemars(transparent)]
pub struct Scalar<T>(pub T);

impl FromStr for Scalar<f64> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
        number.map(Self).ok_or_else(|| format!("`{text}` is not a number; write one such as 30, 12.5 or 1e-6"))
    }
}

impl FromStr for Scalar<u32> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.parse::<Scalar<f64>>().ok().map(|number| number.0);
        let whole = number.filter(|number| f64::from(*number as u32) == *number);
        whole.map(|number| Self(number as u32)).ok_or_else(|| format!("`{text}` is not a count; write a whole number"))
    }
}

impl FromStr for Scalar<bool> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = TRUTHS.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
        found.map(|(_, truth)| Self(truth)).ok_or_else(|| format!("`{text}` cannot be used here; write true or false"))
    }
}

impl<'de, T> Deserialize<'de> for Scalar<T>
where
    Self: FromStr<Err = String>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::units::deserialize_parsed(deserializer)
    }
}

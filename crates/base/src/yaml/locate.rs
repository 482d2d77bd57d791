//! Finds the line of a value. `serde_yaml` tells positions only in errors, so this walks to the
//! value and fails there on purpose.

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// One step of a path from the top of a document to a value.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::From)]
pub enum Step {
    #[from(&str)]
    Key(String),
    #[from]
    Index(usize),
}

pub(super) fn find(text: &str, path: &[Step]) -> Option<(usize, usize)> {
    let error = Walk(path).deserialize(serde_yaml::Deserializer::from_str(text)).err()?;
    error.location().map(|place| (place.line(), place.column()))
}

/// The rest of the path. It rejects the value at its end, and any scalar, so that the parser reports the position.
struct Walk<'a>(&'a [Step]);

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let [step, rest @ ..] = self.0 else { return Err(A::Error::custom("arrived")) };
        for index in 0.. {
            let entry = match *step == Step::Index(index) {
                true => entries.next_element_seed(Walk(rest))?,
                false => entries.next_element::<IgnoredAny>()?.map(drop),
            };
            if entry.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let [step, rest @ ..] = self.0 else { return Err(A::Error::custom("arrived")) };
        while let Some(key) = entries.next_key::<String>()? {
            if *step == Step::Key(key) {
                entries.next_value_seed(Walk(rest))?;
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

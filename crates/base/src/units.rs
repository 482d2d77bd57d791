//! Durations and sizes as people write them: `1s`, `1000ms`, `64mb`, `64 MiB`.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use std::{fmt, str::FromStr, time::Duration};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// A number and a unit, such as 1s or 500ms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String")]
pub struct Time(pub Duration);

/// Bytes. `MB` means MiB, as on the judges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String", description = "A number and a unit, such as 64MB. MB means MiB.")]
pub struct Size(pub u64);

fn number_and_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let number: f64 = number.trim().replace('_', "").parse().ok()?;
    (number >= 0.0).then(|| (number, unit.to_lowercase()))
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seconds = number_and_unit(text).and_then(|(number, unit)| match unit.as_str() {
            "ms" | "msec" | "millisecond" | "milliseconds" => Some(number / 1000.0),
            "s" | "sec" | "secs" | "second" | "seconds" | "초" => Some(number),
            "min" | "minute" | "minutes" => Some(number * 60.0),
            _ => None,
        });
        match seconds {
            None => Err(format!("`{text}` is not a time; write a number and a unit, such as 1s, 1.5s or 500ms")),
            Some(seconds) if seconds > 3600.0 => Err(format!("`{text}` is too long; write at most 3600s")),
            Some(seconds) => Ok(Self(Duration::from_micros((seconds * 1e6).round() as u64))),
        }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = number_and_unit(text).and_then(|(number, unit)| {
            let unit = match unit.as_str() {
                "b" | "byte" | "bytes" => 1,
                "k" | "kb" | "kib" | "kilobytes" => KIB,
                "m" | "mb" | "mib" | "megabytes" => MIB,
                "g" | "gb" | "gib" | "gigabytes" => GIB,
                _ => return None,
            };
            Some((number * unit as f64) as u64)
        });
        match bytes {
            None => Err(format!("`{text}` is not a size; write a number and a unit, such as 64MB or 1GB")),
            Some(bytes) if bytes > 256 * GIB => Err(format!("`{text}` is too large; write at most 256GB")),
            Some(bytes) => Ok(Self(bytes)),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_micros() {
            micros @ 0..10_000 => write!(out, "{} ms", (micros as f64 / 100.0).round() / 10.0),
            micros @ 10_000..1_000_000 => write!(out, "{} ms", micros / 1000),
            micros => write!(out, "{} s", (micros as f64 / 1e4).round() / 100.0),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = |unit: u64| (self.0 as f64 * 10.0 / unit as f64).round() / 10.0;
        match self.0 {
            0..KIB => write!(out, "{} B", self.0),
            KIB..MIB => write!(out, "{} KB", tenths(KIB)),
            _ => write!(out, "{} MB", tenths(MIB)),
        }
    }
}

type Parser<T> = fn(&str) -> Result<T, String>;

/// As `deserialize_by`, through `FromStr`.
pub fn deserialize_parsed<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(deserializer: D) -> Result<T, D::Error> {
    deserialize_by(deserializer, T::from_str)
}

/// Parses a scalar's text inside the visitor, where an error still gets its line.
pub fn deserialize_by<'de, D: Deserializer<'de>, T>(deserializer: D, parse: Parser<T>) -> Result<T, D::Error> {
    struct Parse<T>(Parser<T>);

    impl<T> de::Visitor<'_> for Parse<T> {
        type Value = T;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("a single value")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            self.0(text).map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Parse(parse))
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_parsed(deserializer)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_parsed(deserializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_usual_spelling() {
        for text in ["1s", "1Sec", "1000ms", " 1.0 seconds", "1_000 MS"] {
            assert_eq!(text.parse(), Ok(Time(Duration::from_secs(1))), "{text}");
        }
        for text in ["64MB", "64mb", "64 MiB", "65536KB", "0.0625G"] {
            assert_eq!(text.parse(), Ok(Size(64 * MIB)), "{text}");
        }
    }

    #[test]
    fn refuses_what_it_would_have_to_guess() {
        for text in ["1", "-1s", "1,5s", "fast", "9999999s", ""] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
        for text in ["64", "-64MB", "64 MBit", "999999GB"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}

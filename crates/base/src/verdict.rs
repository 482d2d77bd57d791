use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::str::FromStr;
use strum::{Display, IntoStaticStr};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, Display, IntoStaticStr,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Verdict {
    /// Accepted.
    Ac,
    /// Only whitespace differs. Not accepted.
    Pe,
    /// Wrong answer.
    Wa,
    /// Time limit exceeded.
    Tle,
    /// Memory limit exceeded.
    Mle,
    /// Output limit exceeded.
    Ole,
    /// Runtime error.
    Re,
    /// Compile error.
    Ce,
    /// Not graded, through no fault of the student's.
    Ng,
    /// On the roster, with nothing handed in.
    Missing,
}

impl Verdict {
    pub const ALL: [Self; 10] =
        [Self::Ac, Self::Pe, Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Re, Self::Ce, Self::Ng, Self::Missing];

    /// Whether the verdict is for exceeding a limit. Such runs are slow to repeat.
    pub fn is_overrun(self) -> bool {
        matches!(self, Self::Tle | Self::Mle | Self::Ole)
    }

    pub fn code(self) -> &'static str {
        self.into()
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Ac => "Accepted",
            Self::Pe => "Presentation error",
            Self::Wa => "Wrong answer",
            Self::Tle => "Time limit exceeded",
            Self::Mle => "Memory limit exceeded",
            Self::Ole => "Output limit exceeded",
            Self::Re => "Runtime error",
            Self::Ce => "Compile error",
            Self::Ng => "Not graded",
            Self::Missing => "Nothing handed in",
        }
    }

    /// Whether there is a score. Without one it is null, never 0.
    pub fn is_graded(self) -> bool {
        !matches!(self, Self::Ng | Self::Missing)
    }
}

impl FromStr for Verdict {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(text));
        found.ok_or_else(|| format!("`{text}` is not a verdict; use AC, PE, WA, TLE, MLE, OLE, RE or CE"))
    }
}

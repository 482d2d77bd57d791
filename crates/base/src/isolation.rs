use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How well a program is contained, the weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Isolation {
    /// Time, memory and output limits, and clean-up.
    Limits,
    /// No network, no foreign files and no signals to other processes.
    Restricted,
    /// Its own view of files, processes and network.
    Full,
}

impl Isolation {
    pub const BEST_FIRST: [Self; 3] = [Self::Full, Self::Restricted, Self::Limits];

    pub fn promise(self) -> &'static str {
        match self {
            Self::Full => "its own view of files, processes and network",
            Self::Restricted => "no network, no foreign files, no signals to other processes",
            Self::Limits => "time, memory and output limits, and clean-up",
        }
    }
}

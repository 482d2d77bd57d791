//! A mistake that the user can fix: in a command, a setting or a problem.
//!
//! It travels inside `anyhow::Error`. The command line finds it there and exits with 2; any other
//! error is ours or the host's and exits with 3. A student's mistake is a verdict, never an error.

use itertools::Itertools;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub place: Option<Box<Place>>,
    pub fix: Option<String>,
}

/// Where in a file a mistake is. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub line_text: String,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, fix: None }
    }

    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    pub fn at(mut self, file: &str, text: &str, line: usize, column: usize) -> Self {
        let line_text = text.lines().nth(line.saturating_sub(1)).unwrap_or_default().to_owned();
        self.place = Some(Box::new(Place { file: file.to_owned(), line, column, line_text }));
        self
    }

    /// An error if the temporary folder does not exist, which explains any failure to make a temporary file.
    pub fn missing_temporary_folder() -> Option<Self> {
        let folder = Some(std::env::temp_dir()).filter(|folder| !folder.is_dir())?;
        let message = format!("the temporary folder {} does not exist", folder.display());
        Some(Self::new(message).fix("make it, or set TMPDIR to one that does"))
    }

    /// The error for a file that the user named and that cannot be read.
    pub fn unreadable(path: &std::path::Path, error: &std::io::Error) -> Self {
        Self::new(match error.kind() {
            std::io::ErrorKind::NotFound => format!("{} does not exist", path.display()),
            _ => format!("cannot read {}: {error}", path.display()),
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{}:{}:{}: ", place.file, place.line, place.column)?;
        }
        out.write_str(&self.message)?;
        match &self.fix {
            Some(fix) => write!(out, "; {fix}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}

/// Up to three of `known` that `typed` may be a misspelling of, the closest first.
pub fn near<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let typed = typed.to_lowercase();
    let tolerated = typed.chars().count().div_ceil(3);
    let ranked = known.into_iter().filter_map(|name| {
        let folded = name.to_lowercase();
        let distance = strsim::osa_distance(&typed, &folded);
        (distance <= tolerated || typed.len() >= 3 && folded.contains(&typed)).then_some((distance, name))
    });
    ranked.k_smallest(3).map(|(_, name)| name).collect()
}

#[cfg(test)]
mod tests {
    use super::near;

    #[test]
    fn suggests_only_close_names() {
        let known = ["1337", "2444", "pyramid"];
        assert_eq!(near("1373", known), ["1337"]);
        assert_eq!(near("Piramid", known), ["pyramid"]);
        assert!(near("graphs", known).is_empty());
    }
}

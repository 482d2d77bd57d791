//! What a run said of one test.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Pass,
    /// An assertion failed.
    Fail,
    /// The test ended with any other error.
    Error,
    Skip,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Reported {
    pub key: String,
    pub name: String,
    pub status: Status,
    pub message: String,
}

impl Reported {
    pub(super) fn has_failed(&self) -> bool {
        matches!(self.status, Status::Fail | Status::Error)
    }

    /// Whether this is a suite or a test that has the test with `key` in it. An empty key stands for the whole run.
    pub(super) fn holds(&self, key: &str) -> bool {
        self.key.is_empty() && self.name.is_empty()
            || key.strip_prefix(&self.key).is_some_and(|rest| rest.starts_with(" > ") || rest.starts_with('/'))
    }

    /// How many of a passed test's subtests or arguments were skipped. Our runners give that as its message.
    pub(super) fn skipped_parts(&self) -> usize {
        self.message.parse().unwrap_or_default()
    }
}

//! A group of unit tests as cases: one for each test, with nothing but its name.

use super::{data::StoredCase, group::CaseBuilder, pack::Pack};
use crate::unit_tests::UnitTests;
use anyhow::{Context, Result};
use grade_base::{source::Source, store::Key};
use std::sync::Arc;

impl CaseBuilder<'_> {
    /// None for a group of ordinary cases.
    pub(super) fn unit_tests(&self) -> Result<Option<Arc<UnitTests>>> {
        let Some(file) = &self.group.unit_tests else { return Ok(None) };
        if let Some(recording) = &self.problem.inputs.recording {
            let recorded = recording.groups[self.index].unit_tests.clone().unwrap_or_default();
            return Ok(Some(Arc::new(UnitTests::from_recorded(file, recorded)?)));
        }
        let reference = self.problem.reference.as_ref().context("unit tests have a reference")?;
        let tests = UnitTests::check(file, reference, self.limits, self.host);
        Ok(Some(Arc::new(tests.map_err(|error| self.without_secrets(error))?)))
    }

    pub(super) fn unit_cases(&self, tests: &UnitTests) -> Pack {
        let mut digest = Key::new("unit cases").with(Source::new("", vec![tests.file.clone()]).digest().as_bytes());
        let mut cases = Vec::new();
        for test in &tests.listing.tests {
            digest.add(&test.name);
            cases.push(StoredCase { name: Some(test.name.clone()), group: self.index, ..StoredCase::default() });
        }
        Pack { cases, digest: digest.hex(), ..Pack::default() }
    }
}

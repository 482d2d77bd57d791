//! How a class is graded: the flags of `grade batch` that its folder remembers.

use crate::batch::sheet::Sheet;
use clap::ValueEnum;
use grade_base::{diagnostic::Diagnostic, text::escape};
use grade_report::record::{AttemptPolicy, DeadlineSettings, Report};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    path::Path,
    str::FromStr,
};

/// A setting is named as its flag is. A flag that is added here is remembered, and listed when it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(prefix = "--", serialize_all = "kebab-case")]
pub enum Setting {
    Assignment,
    Problem,
    Weight,
    Roster,
    Pattern,
    NameEncoding,
    Encoding,
    Due,
    Late,
    Grace,
    LateCap,
    Timezone,
    Attempt,
    Adjust,
    Fill,
    Column,
    CommentColumn,
    OutOf,
    Compare,
    TimeLimit,
    MemoryLimit,
    Scoring,
    Lenient,
    Seed,
}

impl Setting {
    /// The settings that decide what a program earns.
    pub const JUDGING: [Self; 6] =
        [Self::Compare, Self::TimeLimit, Self::MemoryLimit, Self::Scoring, Self::Lenient, Self::Seed];
    const DEADLINE: [Self; 5] = [Self::Due, Self::Late, Self::Grace, Self::LateCap, Self::Timezone];
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Value {
    Text(String),
    List(Vec<String>),
    /// A sheet is kept whole, so that a later run does not depend on its file. `bytes` has a character for each byte.
    Sheet {
        path: String,
        bytes: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    values: BTreeMap<Setting, Value>,
    /// The points that a problem is worth, by its id.
    pub weights: BTreeMap<String, f64>,
}

impl Settings {
    /// What saved results show of the settings that they were graded with.
    pub(super) fn of_results(results: &Report) -> Self {
        let weights = results.problems.iter().map(|facts| (facts.id.clone(), facts.max_score.0));
        let mut settings = Self { weights: weights.collect(), ..Self::default() };
        settings.set_problems(results.problems.iter().map(|facts| facts.id.clone()).collect());
        settings.set_deadline(results.deadline.clone().unwrap_or_default());
        let attempt = results.attempt.and_then(|policy| policy.to_possible_value());
        settings.set(Setting::Attempt, attempt.map(|value| value.get_name().to_owned()));
        settings
    }

    /// Sets a setting, or leaves it as it is if `text` is None.
    pub fn set(&mut self, setting: Setting, text: Option<String>) {
        self.values.extend(text.map(|text| (setting, Value::Text(text))));
    }

    pub fn set_problems(&mut self, names: Vec<String>) {
        self.values.extend((!names.is_empty()).then_some((Setting::Problem, Value::List(names))));
    }

    pub fn set_deadline(&mut self, DeadlineSettings { due, late, grace, late_cap, timezone }: DeadlineSettings) {
        for (setting, text) in Setting::DEADLINE.into_iter().zip([due, late, grace, late_cap, timezone]) {
            self.set(setting, text);
        }
    }

    pub fn set_sheet(&mut self, setting: Setting, path: Option<&Path>) -> Result<(), Diagnostic> {
        let Some(path) = path else { return Ok(()) };
        let bytes = as_characters(Sheet::bytes_at(path)?);
        self.values.insert(setting, Value::Sheet { path: path.display().to_string(), bytes });
        Ok(())
    }

    pub fn forget(&mut self, setting: Setting) {
        self.values.remove(&setting);
        if setting == Setting::Weight {
            self.weights.clear();
        }
    }

    pub fn has(&self, setting: Setting) -> bool {
        self.values.contains_key(&setting)
    }

    pub fn text(&self, setting: Setting) -> Option<&str> {
        if let Some(Value::Text(text)) = self.values.get(&setting) { Some(text) } else { None }
    }

    pub fn parsed<T: FromStr<Err: fmt::Display>>(&self, setting: Setting) -> Result<Option<T>, Diagnostic> {
        let parsed = self.text(setting).map(str::parse).transpose();
        parsed.map_err(|reason| Diagnostic::new(format!("{setting}: {reason}")))
    }

    pub fn choice<T: ValueEnum>(&self, setting: Setting) -> Option<T> {
        T::from_str(self.text(setting)?, true).ok()
    }

    pub fn problems(&self) -> &[String] {
        if let Some(Value::List(names)) = self.values.get(&Setting::Problem) { names } else { &[] }
    }

    pub fn deadline(&self) -> Option<DeadlineSettings> {
        let [due, late, grace, late_cap, timezone] = Setting::DEADLINE.map(|setting| Some(self.text(setting)?.into()));
        Some(DeadlineSettings { due, late, grace, late_cap, timezone })
            .filter(|all| *all != DeadlineSettings::default())
    }

    pub fn attempt_policy(&self) -> AttemptPolicy {
        let has_deadline = self.has(Setting::Due) || self.has(Setting::Late);
        self.choice(Setting::Attempt).unwrap_or(if has_deadline { AttemptPolicy::Best } else { AttemptPolicy::Last })
    }

    pub(super) fn sheet(&self, setting: Setting) -> Result<Option<Sheet>, Diagnostic> {
        let Some(Value::Sheet { path, bytes }) = self.values.get(&setting) else { return Ok(None) };
        Sheet::parse(path.clone(), bytes.chars().map(|character| character as u8).collect()).map(Some)
    }

    /// A warning for each sheet whose file now differs from the copy that is used.
    pub fn edited_sheets(&self) -> Vec<String> {
        let edited = |(setting, value): (&Setting, &Value)| {
            let Value::Sheet { path, bytes } = value else { return None };
            (as_characters(Sheet::bytes_at(Path::new(path)).ok()?) != *bytes)
                .then(|| format!("{path} has changed since it was given; give {setting} again to use the change"))
        };
        self.values.iter().filter_map(edited).collect()
    }

    /// These settings, with those of `fallback` for each setting and weight that they lack.
    pub(super) fn over(self, mut fallback: Self) -> Self {
        fallback.values.extend(self.values);
        fallback.weights.extend(self.weights);
        fallback
    }

    /// Only the settings that are new, or differ from those of `earlier`.
    pub(super) fn changed_since(mut self, earlier: &Self) -> Self {
        self.values.retain(|setting, value| !is_same(Some(value), earlier.values.get(setting)));
        self.weights.retain(|id, points| earlier.weights.get(id) != Some(points));
        self
    }

    /// A line such as `--due: 2026-03-01 -> 2026-03-02` for each difference.
    pub(super) fn changes_since(&self, earlier: &Self) -> Vec<String> {
        let shown = |value: Option<&Value>| match value {
            None => "none".to_owned(),
            Some(Value::Text(text) | Value::Sheet { path: text, .. }) => text.clone(),
            Some(Value::List(names)) => names.join(" "),
        };
        let mut lines = Vec::new();
        for setting in Setting::value_variants() {
            let (old, new) = (earlier.values.get(setting), self.values.get(setting));
            match (shown(old), shown(new)) {
                _ if is_same(old, new) => {}
                (from, to) if from == to => lines.push(format!("{setting}: {to} has been edited")),
                (from, to) => lines.push(format!("{setting}: {from} -> {to}")),
            }
        }
        for id in earlier.weights.keys().chain(self.weights.keys()).collect::<BTreeSet<_>>() {
            let [from, to] = [earlier, self].map(|own| own.weights.get(id).map_or("none".into(), f64::to_string));
            lines.extend((from != to).then(|| format!("--weight {id}: {from} -> {to}")));
        }
        lines.iter().map(|line| escape(line)).collect()
    }

    /// The settings that are here and not in `stated`.
    pub(super) fn besides(&self, stated: &Self) -> impl Iterator<Item = Setting> {
        Setting::value_variants().iter().copied().filter(|setting| match setting {
            Setting::Weight => self.weights.keys().any(|id| !stated.weights.contains_key(id)),
            _ => self.has(*setting) && !stated.has(*setting),
        })
    }
}

/// Whether two values are equal. Sheets are compared by content, so moving the file changes nothing.
fn is_same(one: Option<&Value>, other: Option<&Value>) -> bool {
    match (one, other) {
        (Some(Value::Sheet { bytes: one, .. }), Some(Value::Sheet { bytes: other, .. })) => one == other,
        _ => one == other,
    }
}

fn as_characters(bytes: Vec<u8>) -> String {
    bytes.into_iter().map(char::from).collect()
}

//! The two ways that a package can describe its scoring, each as a `Scheme`.

use super::{
    Loader,
    data::{Folder, Item},
    metadata::{Aggregation, Grader, OnReject},
};
use crate::problem::{CasePoints, CheckerScoring, Combination, Group, Part, Rule, Scheme, Test, Total, VerdictMode};
use grade_base::{diagnostic::Diagnostic, source::Source};

const DEFAULT_MAX_SCORE: f64 = 100.0;

impl Loader<'_> {
    pub(super) fn scheme(&self, data: &Folder) -> Result<Scheme, Diagnostic> {
        if self.metadata.grading["objective"] == "min" {
            return Err(self.package.unsupported(super::FILE_NAME, "`objective: min`, where a lower score is better"));
        }
        let folders = data.all();
        let is_legacy = self.is_legacy || folders.iter().any(|folder| folder.settings.has_legacy_scoring());
        if let Some(mixed) = folders.iter().find(|folder| is_legacy && folder.settings.has_modern_scoring()) {
            let complaint = "these scoring keys are from 2025-09, and the rest of the package uses the legacy ones";
            return Err(self.package.complain(&mixed.place(), complaint));
        }
        let scheme = if is_legacy { self.legacy(data)? } else { self.modern(data)? };
        if scheme.full_score().is_none() {
            let fix = if is_legacy { "add one such as `range: 0 100`" } else { "give data/secret a `max_score`" };
            return Err(self.package.unsupported(&data.place(), "scores with no upper bound").fix(fix));
        }
        Ok(scheme)
    }

    fn legacy(&self, folder: &Folder) -> Result<Scheme, Diagnostic> {
        let settings = &folder.settings;
        let complain = |complaint: &str| self.package.complain(&folder.place(), complaint);
        let must_award = self.metadata.validation.has("score");
        let may_award = must_award || !self.is_legacy && !self.validators.is_empty();
        let worth = CasePoints {
            accepted: (!must_award).then(|| settings.accept_score.map_or(1.0, |score| score.0)),
            rejected: settings.reject_score.map_or(0.0, |score| score.0),
            awards: if may_award { CheckerScoring::Unbounded } else { CheckerScoring::Refused },
        };
        let bounds = settings.range.iter().flat_map(|range| &range.0).map(|bound| bound.parse::<f64>().ok());
        let max_score = match bounds.collect::<Option<Vec<_>>>().as_deref() {
            Some([]) => None,
            Some([low, high]) if low <= high => Some(*high).filter(|high| high.is_finite()),
            _ => return Err(complain("`range` takes two numbers, the lower first")),
        };
        let flags = settings.grader_flags.clone().unwrap_or_default().0;
        let rule = match settings.grading {
            Some(Grader::Custom) => Rule::Program { source: self.grader()?, arguments: flags },
            _ => Rule::Combine(combination(&flags, folder.name.is_empty()).map_err(|error| complain(&error))?),
        };
        let part = |item: &Item| match item {
            Item::Case(case) => Ok(Part::Case(*case, worth)),
            Item::Folder(inner) => self.legacy(inner).map(Part::Scheme),
        };
        Ok(Scheme {
            parts: folder.items.iter().map(part).collect::<Result<_, _>>()?,
            stops: settings.on_reject != Some(OnReject::Continue),
            rule,
            max_score,
            ..named(folder)
        })
    }

    fn grader(&self) -> Result<Source, Diagnostic> {
        match &self.package.list("graders")?[..] {
            [grader] => self.package.program(&grader.path),
            _ => Err(self.package.complain("graders", "`grading: custom` needs exactly one program here")),
        }
    }

    fn modern(&self, data: &Folder) -> Result<Scheme, Diagnostic> {
        let mut parts = Vec::new();
        for folder in data.folders() {
            parts.push(Part::Scheme(if folder.name == "secret" {
                self.modern_group(folder, data)?
            } else {
                let worth = CasePoints { accepted: Some(0.0), rejected: 0.0, awards: CheckerScoring::Ignored };
                Scheme { parts: folder.cases.clone().map(|case| Part::Case(case, worth)).collect(), ..named(folder) }
            }));
        }
        let rule = Rule::Combine(Combination { last_only: true, ..Combination::default() });
        Ok(Scheme { parts, rule, ..named(data) })
    }

    fn modern_group(&self, folder: &Folder, data: &Folder) -> Result<Scheme, Diagnostic> {
        let settings = &folder.settings;
        let complain = |complaint: &str| self.package.complain(&folder.place(), complaint);
        let is_secret = folder.name == "secret";
        let max = match settings.max_score.as_deref() {
            None if is_secret => DEFAULT_MAX_SCORE,
            None | Some("unbounded") => {
                let fix = "give the group a `max_score`";
                return Err(self.package.unsupported(&folder.place(), "scores with no upper bound").fix(fix));
            }
            Some(text) => text.parse::<u32>().map_err(|_| complain("`max_score` takes a whole number"))?.into(),
        };
        let usual = if is_secret { Aggregation::Sum } else { Aggregation::PassFail };
        let aggregation = settings.score_aggregation.unwrap_or(usual);
        let (combination, each, awards) = match aggregation {
            Aggregation::PassFail => (Combination::strict(Total::Fixed(max)), max, CheckerScoring::Refused),
            Aggregation::Min => (Combination::strict(Total::Min), max, CheckerScoring::Bounded),
            Aggregation::Sum => {
                (Combination::lenient(Total::Sum), max / folder.cases.len() as f64, CheckerScoring::Bounded)
            }
        };
        let has_groups = is_secret && folder.folders().any(|inner| inner.file.is_some());
        let parts = if has_groups {
            let group = |item: &Item| match item {
                Item::Folder(inner) if inner.file.is_some() => self.modern_group(inner, data).map(Part::Scheme),
                _ => Err(complain("data/secret has groups, so each case must be in a folder with a test_group.yaml")),
            };
            folder.items.iter().map(group).collect::<Result<_, _>>()?
        } else if let Some(nested) = folder.all()[1..].iter().find(|inner| inner.settings.has_modern_scoring()) {
            let complaint = "scored groups cannot be nested in this format version";
            return Err(self.package.complain(&nested.place(), complaint));
        } else {
            let worth = CasePoints { accepted: Some(each), rejected: 0.0, awards };
            folder.cases.clone().map(|case| Part::Case(case, worth)).collect()
        };
        let earlier = |name: &String| {
            let mut all = data.all().into_iter();
            match all.find(|other| other.name == *name || other.name == format!("secret/{name}")) {
                Some(other) if other.cases.end <= folder.cases.start => Ok(other.cases.clone()),
                None if name == "sample" => Ok(0..0),
                _ => Err(complain(&format!("`require_pass` names `{name}`, which is not an earlier group"))),
            }
        };
        Ok(Scheme {
            parts,
            stops: aggregation != Aggregation::Sum && !has_groups,
            requires: settings.require_pass.0.iter().map(earlier).collect::<Result<_, _>>()?,
            rule: Rule::Combine(combination),
            max_score: Some(max),
            ..named(folder)
        })
    }
}

fn named(folder: &Folder) -> Scheme {
    Scheme { name: folder.name.clone(), cases: folder.cases.clone(), ..Scheme::default() }
}

fn combination(flags: &[String], is_top: bool) -> Result<Combination, String> {
    let mut combination = Combination { verdict: VerdictMode::WorstError, ..Combination::default() };
    for flag in flags {
        match flag.as_str() {
            "sum" => combination.score = Total::Sum,
            "avg" => combination.score = Total::Average,
            "min" => combination.score = Total::Min,
            "max" => combination.score = Total::Max,
            "worst_error" | "no_errors" => combination.verdict = VerdictMode::WorstError,
            "first_error" => combination.verdict = VerdictMode::FirstError,
            "always_accept" => combination.verdict = VerdictMode::AlwaysAccept,
            "accept_if_any_accepted" => combination.accept_if_any = true,
            // The groups beneath inherit the flag, and have no samples to leave out.
            "ignore_sample" => combination.last_only = is_top,
            _ => return Err(format!("the default grader has no flag `{flag}`")),
        }
    }
    Ok(combination)
}

/// The groups that a report lists: the samples, and the subtasks if the secret data consists of them.
pub(super) fn groups(scheme: &Scheme, tests: &[Test]) -> Vec<Group> {
    let listed = scheme.children().flat_map(|top| {
        let is_divided = top.name == "secret" && top.children().count() == top.parts.len();
        if is_divided { top.children().collect() } else { vec![top] }
    });
    let group = |scheme: &Scheme| Group::of_scheme(scheme, tests[scheme.cases.clone()].to_vec());
    let mut groups: Vec<Group> = listed.map(group).collect();
    if let (Rule::Combine(Combination { last_only: true, .. }), 2) = (&scheme.rule, scheme.parts.len()) {
        groups[0].points = 0.0;
    }
    groups
}

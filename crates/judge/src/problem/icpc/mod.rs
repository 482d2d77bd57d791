//! Loads the ICPC (Kattis) problem package format: `legacy`, `2025-09` and the drafts between them.

mod data;
mod metadata;
mod scoring;
mod submissions;

use super::{
    DerivedTime, Format, Group, Included, Judging, LimitPolicy, Limits, Origin, Problem, ScoringPolicy,
    SourceConstraints, Validator, endings::endings_of, package::Package, testlib,
};
use grade_base::{
    compare::{IcpcFlags, Mode},
    diagnostic::Diagnostic,
    source::Source,
    units::{KIB, MIB},
};
use metadata::{Constants, Metadata, Positive, Settings};
use std::time::Duration;

const FILE_NAME: &str = "problem.yaml";
const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
const LEGACY_VERSIONS: [&str; 2] = ["legacy", "legacy-icpc"];
const MODERN_VERSIONS: [&str; 5] = ["2025-09", "2025-09-draft", "2023-07", "2023-07-draft", "draft"];
const KINDS: [&str; 7] = ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];

struct Loader<'a> {
    package: &'a Package,
    metadata: Metadata,
    constants: Constants,
    is_legacy: bool,
    /// The output validators. Empty where the default comparison is used.
    validators: Vec<Source>,
}

pub(super) fn load(package: &Package) -> Result<Problem, Diagnostic> {
    let loader = Loader::new(package)?;
    let mut tests = Vec::new();
    let data = loader.folder("data", &Settings::default(), &mut tests)?;
    if tests.is_empty() {
        let fix = "if the package generates its cases, run its generators first";
        return Err(package.complain("data", "there are no cases in sample or secret").fix(fix));
    }
    let scoring = loader.is("scoring").then(|| loader.scheme(&data)).transpose()?;
    let written = loader.metadata.limits.unwrap_or_default();
    let limits = Limits {
        time: loader.stored_time()?.map(seconds),
        memory: Some(written.memory.map_or(2048 * MIB, mebibytes)),
        output: Some(written.output.map_or(8 * MIB, mebibytes)),
    };
    let multiplier = written.time_multiplier.or(written.time_multipliers.ac_to_time_limit);
    let statement = loader.statement()?;
    let samples = tests.iter().filter_map(|test| test.as_sample("sample/")).filter(|sample| sample.answer.is_some());
    Ok(Problem {
        title: loader.title(&statement),
        statement,
        origin: Origin { format: Format::Icpc(package.root.clone()), ..Origin::default() },
        limits: LimitPolicy {
            no_allowances: true,
            derived_time: limits.time.is_none().then(|| DerivedTime {
                multiplier: multiplier.map_or(if loader.is_legacy { 5.0 } else { 2.0 }, |written| written.0),
                resolution: seconds(written.time_resolution.unwrap_or(Positive(1.0))),
            }),
            stated: limits,
            checker: Limits {
                time: Some(seconds(written.validation_time.unwrap_or(Positive(60.0)))),
                memory: Some(written.validation_memory.map_or(2048 * MIB, mebibytes)),
                output: written.validation_output.map(mebibytes),
            },
        },
        samples: if loader.is("interactive") || loader.is("multi-pass") { Vec::new() } else { samples.collect() },
        inputs: testlib::searchable_inputs(loader.input_validators()),
        constraints: loader.constraints(written.code)?,
        submissions: loader.submissions(&tests, scoring.as_ref())?,
        groups: match &scoring {
            Some(scheme) => scoring::groups(scheme, &tests),
            None => vec![Group::whole(tests)],
        },
        scoring: ScoringPolicy { scheme: scoring, ..ScoringPolicy::default() },
        judging: Some(loader.judging(written.validation_passes)),
        ..Problem::default()
    })
}

fn seconds(number: Positive) -> Duration {
    Duration::from_secs_f64(number.0)
}

fn mebibytes(number: Positive) -> u64 {
    (number.0 * MIB as f64) as u64
}

impl<'a> Loader<'a> {
    fn new(package: &'a Package) -> Result<Self, Diagnostic> {
        // DOMjudge takes a package without the file.
        let document = package.document(FILE_NAME)?;
        let metadata: Metadata = metadata::read(&document, metadata::METADATA_KEYS)?;
        let refuse = |key: &str, feature: String| {
            document.locate(&[key.into()], Diagnostic::new(format!("grade does not support {feature}")))
        };
        let version = metadata.problem_format_version.as_deref().unwrap_or("legacy");
        let is_legacy = LEGACY_VERSIONS.contains(&version);
        if !is_legacy && !MODERN_VERSIONS.contains(&version) {
            let refusal = refuse("problem_format_version", format!("format version `{version}`"));
            return Err(refusal.fix("it reads legacy, 2023-07-draft and 2025-09"));
        }
        for (key, words) in [("type", &metadata.kinds), ("validation", &metadata.validation)] {
            if let Some(kind) = words.0.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
                return Err(refuse(key, format!("`{kind}` problems")));
            }
        }
        if !package.list("static_validator")?.is_empty() {
            return Err(package.unsupported("static_validator", "static validation"));
        }
        let mut loader =
            Self { package, constants: Constants::of(&metadata), metadata, is_legacy, validators: Vec::new() };
        loader.validators = loader.find_validators()?;
        Ok(loader)
    }

    fn is(&self, kind: &str) -> bool {
        self.metadata.kinds.has(kind) || self.metadata.validation.has(kind)
    }

    /// A program, with the package's constants filled in.
    fn program(&self, path: &str) -> Result<Source, Diagnostic> {
        Ok(self.constants.fill_program(self.package.program(path)?))
    }

    fn find_validators(&self) -> Result<Vec<Source>, Diagnostic> {
        for key in ["special_compare", "special_run"] {
            if self.domjudge(key)?.is_some() {
                let feature = format!("`{key}`, which names a program that is kept in DOMjudge");
                return Err(self.package.unsupported(DOMJUDGE_FILE, &feature));
            }
        }
        let is_needed = ["custom", "interactive", "multi-pass"].into_iter().find(|kind| self.is(kind));
        if self.is_legacy && is_needed.is_none() {
            return self.refuse_idle_validator().map(|()| Vec::new());
        }
        let several = self.package.list("output_validators")?;
        let paths: Vec<String> = match &self.package.list("output_validator")?[..] {
            [] => several.into_iter().map(|entry| entry.path).collect(),
            [only] if only.is_folder => vec![only.path.clone()],
            _ => vec!["output_validator".into()],
        };
        let folder = if self.is_legacy { "output_validators" } else { "output_validator" };
        match (paths.len(), is_needed) {
            (0, Some(kind)) => Err(self.package.complain(folder, format!("a `{kind}` problem needs a validator here"))),
            (2.., _) if self.is("interactive") || self.is("multi-pass") => {
                Err(self.package.complain(folder, "only one validator can talk to a submission"))
            }
            _ => paths.iter().map(|path| self.program(path)).collect(),
        }
    }

    /// The input validators. Grading does not need them, so one that cannot be read is skipped.
    fn input_validators(&self) -> Vec<Source> {
        let entries = ["input_validators", "input_format_validators"].map(|folder| self.package.list(folder));
        let program = |path: &str| {
            let folder = path.split('/').next()?;
            testlib::with_header(self.package.program(path).ok()?, &self.package.locate(folder).ok()?).ok()
        };
        let programs = entries.into_iter().flatten().flatten().filter_map(|entry| program(&entry.path));
        programs.map(|source| self.constants.fill_program(source)).collect()
    }

    /// Refuses an output validator that `problem.yaml` does not turn on. The legacy format would ignore it, and right
    /// answers would get WA.
    fn refuse_idle_validator(&self) -> Result<(), Diagnostic> {
        for folder in ["output_validators", "output_validator"] {
            if !self.is("default") && !self.package.list(folder)?.is_empty() {
                let fix = "add `validation: custom` to judge with it, or `validation: default` to compare tokens";
                return Err(self.package.complain(folder, format!("{FILE_NAME} does not say to use this")).fix(fix));
            }
        }
        Ok(())
    }

    fn judging(&self, passes: Option<Positive>) -> Judging {
        if self.validators.is_empty() {
            return Judging::Compare(Mode::Icpc(IcpcFlags::default()));
        }
        Judging::Validator(Validator {
            programs: self.validators.clone(),
            sees_submission: !self.is_legacy,
            interactive: self.is("interactive"),
            passes: if self.is("multi-pass") { passes.map_or(2, |passes| passes.0 as usize) } else { 1 },
        })
    }

    fn domjudge(&self, key: &str) -> Result<Option<String>, Diagnostic> {
        let text = self.package.text_or_empty(DOMJUDGE_FILE)?;
        let found = text.lines().filter_map(|line| line.split_once('=')).find(|(name, _)| name.trim() == key);
        let value = found.map(|(_, value)| value.trim().trim_matches(['\'', '"']).to_owned());
        Ok(value.filter(|value| !value.is_empty()))
    }

    fn stored_time(&self) -> Result<Option<Positive>, Diagnostic> {
        let (file, text) =
            match (self.metadata.limits.and_then(|limits| limits.time_limit), self.domjudge("timelimit")?) {
                (Some(time), _) => return Ok(Some(time)),
                (_, Some(text)) => (DOMJUDGE_FILE, text),
                _ if self.package.has(".timelimit") => (".timelimit", self.package.text(".timelimit")?),
                _ => return Ok(None),
            };
        text.trim().parse().map(Some).map_err(|complaint| self.package.complain(file, complaint))
    }

    fn constraints(&self, code: Option<Positive>) -> Result<SourceConstraints, Diagnostic> {
        let languages = &self.metadata.languages;
        let mut included = Vec::new();
        for entry in self.package.list("include")?.iter().filter(|entry| entry.is_folder) {
            let endings = if entry.name() == "default" { Vec::new() } else { endings_of(entry.name()) };
            included.push(Included { endings, files: self.program(&entry.path)?.files });
        }
        included.sort_by_key(|included| included.endings.is_empty());
        Ok(SourceConstraints {
            endings: languages.0.iter().filter(|_| !languages.has("all")).flat_map(|code| endings_of(code)).collect(),
            max_bytes: code.map(|size| (size.0 * KIB as f64) as u64),
            included,
            ..SourceConstraints::default()
        })
    }

    /// The source of the English statement, or else of the first.
    fn statement(&self) -> Result<String, Diagnostic> {
        let mut entries = self.package.list("statement")?;
        entries.extend(self.package.list("problem_statement")?);
        entries.retain(|entry| {
            entry.name().starts_with("problem.") && [".md", ".tex"].iter().any(|end| entry.path.ends_with(end))
        });
        let Some(chosen) = entries.iter().min_by_key(|entry| !entry.name().contains(".en.")) else {
            return Ok(String::new());
        };
        Ok(String::from_utf8_lossy(&self.constants.fill(self.package.text(&chosen.path)?.as_bytes())).into_owned())
    }

    fn title(&self, statement: &str) -> String {
        let name = &self.metadata.name;
        let name = name.get("en").or_else(|| name.as_object()?.values().next()).unwrap_or(name);
        let between = |start: &str, end: char| Some(statement.split_once(start)?.1.split(end).next()?.trim());
        let found =
            name.as_str().or_else(|| between("plainproblemname:", '\n')).or_else(|| between("\\problemname{", '}'));
        found.unwrap_or_default().to_owned()
    }
}

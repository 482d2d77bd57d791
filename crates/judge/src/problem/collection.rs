//! Loads a problem of a testcase.ac collection: a flat folder in which each file's name says what it is.

use super::{
    Group, InputValidator, Inputs, Judging, LabelledSubmission, LimitPolicy, Limits, Problem, Test, TestInput,
    ValidatorUse, endings, package::Package, testlib,
};
use grade_base::{
    compare::Mode,
    diagnostic::Diagnostic,
    source::Source,
    units::MIB,
    yaml::{Document, Scalar},
};
use grade_report::record::Verdict;
use serde::Deserialize;
use std::{collections::BTreeMap, path::Path, time::Duration};

pub(super) const FILE_NAME: &str = "metadata.yaml";
const VALIDATOR: &str = "validator.cpp";
const CHECKER: &str = "checker.cpp";
/// The suffixes of programs, those of the quickest languages first: the first reference makes the answers.
const SUFFIXES: [&str; 9] = ["cpp", "c", "rs", "go", "java", "kt", "cs", "js", "py"];
/// How many inputs a problem's seeded generators make between them.
const GENERATED: usize = 36;
const MAX_TIME_MS: u32 = 3_600_000;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    title: String,
    external_link: Option<String>,
    time_limit_ms: Scalar<u32>,
    memory_limit_mb: Scalar<u32>,
    is_special_judge: Scalar<bool>,
    output_only: Scalar<bool>,
    /// A language for each file whose suffix does not tell.
    codes: BTreeMap<String, String>,
}

struct Loader<'a> {
    package: &'a Package,
    metadata: Metadata,
    names: Vec<String>,
}

/// Other formats may have a `metadata.yaml` or a `correct.cpp` of their own, so it takes more than the name.
pub(super) fn is_one(package: &Package) -> bool {
    let names = file_names(package).unwrap_or_default();
    let has = |role: &str| names.iter().any(|name| has_role(name, role));
    let states_limit = || package.text(FILE_NAME).is_ok_and(|text| text.contains("timeLimitMs"));
    states_limit()
        || has("correct") && (package.has(FILE_NAME) || ["generator", "singlegen", "validator"].into_iter().any(has))
}

/// Read without the rest of the problem, since a search reads thousands.
pub(super) fn title(folder: &Path) -> Option<String> {
    let document = Document::parse(FILE_NAME, &std::fs::read(folder.join(FILE_NAME)).ok()?);
    Some(document.and_then(|document| document.deserialize::<Metadata>()).unwrap_or_default().title)
}

pub(super) fn load(package: &Package) -> Result<Problem, Diagnostic> {
    let metadata = package.document(FILE_NAME)?.deserialize()?;
    let loader = Loader { package, metadata, names: file_names(package)? };
    let mut references = loader.programs("correct")?.into_iter();
    let reference = references.next().ok_or_else(|| {
        let fix = "add a right solution to its folder, named like correct.cpp";
        package.complain("", "this problem has no reference solution, so nothing can be graded against it").fix(fix)
    })?;
    let rejected = [Verdict::Wa, Verdict::Pe, Verdict::Tle, Verdict::Mle, Verdict::Ole, Verdict::Re];
    let labelled = |source| LabelledSubmission::new(source, "rejected", rejected.into());
    let tests = loader.tests()?;
    Ok(Problem {
        title: loader.metadata.title.clone(),
        statement: loader.statement()?,
        samples: tests.iter().filter_map(|test| test.as_sample("sample")).collect(),
        inputs: Inputs {
            validator: loader.validator()?,
            learns: true,
            other_references: Some(references.collect()),
            ..Inputs::default()
        },
        reference: Some(reference),
        groups: vec![Group::whole(tests)],
        limits: LimitPolicy { stated: loader.limits(), ..LimitPolicy::default() },
        judging: Some(loader.judging()?),
        submissions: loader.programs("rejected")?.into_iter().map(labelled).collect(),
        ..Problem::default()
    })
}

impl Loader<'_> {
    /// The collection writes 0 for a limit that it does not know.
    fn limits(&self) -> Limits {
        let stated = |Scalar(limit): Scalar<u32>| Some(u64::from(limit.min(MAX_TIME_MS))).filter(|limit| *limit > 0);
        Limits {
            time: stated(self.metadata.time_limit_ms).map(Duration::from_millis),
            memory: stated(self.metadata.memory_limit_mb).map(|megabytes| megabytes * MIB),
            output: None,
        }
    }

    fn statement(&self) -> Result<String, Diagnostic> {
        if self.package.has("description.md") {
            return self.package.text("description.md");
        }
        Ok(self.metadata.external_link.iter().map(|link| format!("The statement was published at {link}\n")).collect())
    }

    fn judging(&self) -> Result<Judging, Diagnostic> {
        if self.package.has(CHECKER) {
            return Ok(Judging::Checker { program: self.program(CHECKER)?, reads_trimmed: true });
        } else if self.metadata.is_special_judge.0 {
            let complaint = "this problem has several right answers, and no checker to tell them from wrong ones";
            return Err(self.package.complain("", complaint).fix(format!("add a testlib {CHECKER} to its folder")));
        }
        Ok(Judging::Compare(Mode::Unwrapped))
    }

    fn validator(&self) -> Result<Option<InputValidator>, Diagnostic> {
        let is_used = self.package.has(VALIDATOR) && !self.metadata.output_only.0;
        let validator = |program| InputValidator { program, usage: ValidatorUse::DeclaresSecondHand };
        is_used.then(|| self.program(VALIDATOR).map(validator)).transpose()
    }

    fn program(&self, name: &str) -> Result<Source, Diagnostic> {
        self.package.file(name)?;
        let mut source = self.package.program(name)?;
        match self.metadata.codes.get(name).map(String::as_str) {
            Some("pypy3") => endings::rename(&mut source, "pypy"),
            Some(tag @ ("cpp14" | "cpp17" | "cpp20")) => source.flags.push(tag.replace("cpp", "-std=gnu++")),
            Some("c99") => source.flags.push("-std=gnu99".into()),
            _ => {}
        }
        testlib::with_header(source, &self.package.root).map(testlib::quick_to_compile)
    }

    fn named(&self, role: &str) -> Vec<&str> {
        let mut names: Vec<&str> = self.names.iter().map(String::as_str).filter(|name| has_role(name, role)).collect();
        names.sort_by_key(|name| SUFFIXES.iter().position(|suffix| name.ends_with(&format!(".{suffix}"))));
        names
    }

    fn programs(&self, role: &str) -> Result<Vec<Source>, Diagnostic> {
        self.named(role).into_iter().map(|name| self.program(name)).collect()
    }

    /// The samples, the other fixed inputs, the seeded generators' and last the large ones.
    fn tests(&self) -> Result<Vec<Test>, Diagnostic> {
        if self.metadata.output_only.0 {
            return Ok(vec![Test::default()]);
        }
        let answer = |name: String| self.names.contains(&name).then(|| self.package.stored(&name)).transpose();
        let mut fixed: Vec<&String> = self.names.iter().filter(|name| is_input(name)).collect();
        fixed.sort_by_key(|name| (!name.starts_with("sample"), name.len()));
        let mut tests = Vec::new();
        for name in fixed {
            let input = TestInput::Stored(self.package.stored(name)?);
            let answer = name.contains(".in").then(|| answer(name.replacen(".in", ".out", 1))).transpose()?;
            tests.push(Test::new(Some(name.clone()), input, answer.flatten()));
        }
        let generators = self.named("generator");
        for name in &generators {
            let generator = self.program(name)?;
            let test = |seed: usize| Test::generated(format!("{name} {seed}"), &generator, vec![seed.to_string()]);
            tests.extend((1..=GENERATED.div_ceil(generators.len())).map(test));
        }
        for name in self.named("singlegen") {
            let test = Test::generated(name.into(), &self.program(name)?, Vec::new());
            tests.push(Test { answer: answer(format!("{name}.out"))?, ..test });
        }
        if tests.is_empty() && !self.package.has(VALIDATOR) {
            let fix = "add a generator, a validator or an input such as 1.in to its folder";
            return Err(self.package.complain("", "this problem has no inputs").fix(fix));
        }
        Ok(tests)
    }
}

fn file_names(package: &Package) -> Result<Vec<String>, Diagnostic> {
    Ok(package.list("")?.into_iter().filter(|entry| !entry.is_folder).map(|entry| entry.path).collect())
}

/// As `correct.py` and `correct_fast.cpp` have the role `correct`.
fn has_role(name: &str, role: &str) -> bool {
    let Some((stem, suffix)) = name.rsplit_once('.') else { return false };
    SUFFIXES.contains(&suffix) && stem.strip_prefix(role).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
}

fn is_input(name: &str) -> bool {
    let has_part = |part: &str| name.split('.').skip(1).any(|own| own == part);
    has_part("in") || name.starts_with("testcase") && !has_part("out")
}

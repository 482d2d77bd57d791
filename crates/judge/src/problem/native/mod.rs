//! Loads our own format: a folder with `problem.yaml`.

mod cases;
mod file;
mod function;
mod interface;
mod project;
mod provided;
mod signature;

use super::{
    Files, Format, Found, Group, InputValidator, Inputs, Judging, LabelledSubmission, LimitPolicy, Limits, Origin,
    Problem, Recording, Sample, ScoringPolicy, Stored, Test, TestInput, ValidatorUse, function::Callee, testlib,
};
use bytes::Bytes;
use file::{CompareEntry, InputEntry, TextOr};
use grade_base::{
    compare::Mode,
    diagnostic::{self, Diagnostic},
    source::Source,
    text,
    yaml::{Document, Scalar, Step, Value},
};
use grade_input::Declaration;
use grade_report::record::Verdict;
use std::sync::Arc;

pub use file::{LimitsEntry, ProblemFile};

pub const FILE_NAME: &str = "problem.yaml";
const FORMAT: u32 = 1;
/// The default output limit where prompts are ignored: a pseudo-terminal is too slow for the usual one.
const DIALOGUE_OUTPUT: u64 = grade_base::units::MIB;

pub fn load(id: &str, files: &Files) -> Result<Problem, Diagnostic> {
    let document = Arc::new(match files.folder() {
        Some(folder) => Document::read(&folder.join(FILE_NAME))?,
        None => Document::parse(&format!("{id}/{FILE_NAME}"), &files.read(FILE_NAME)?)?,
    });
    // A newer format may have keys that this version would call misspelt, so its number is read first.
    let literal = document.literal()?;
    let format = literal["format"].as_str().and_then(|text| text.parse::<Scalar<u32>>().ok());
    if let Some(Scalar(format)) = format.filter(|format| format.0 != FORMAT) {
        let newer =
            Diagnostic::new(format!("this is format {format}, and this version of grade reads format {FORMAT}"));
        return Err(document.locate(&["format".into()], newer.fix("update grade, or write `format: 1`")));
    }
    let mut loader = Loader { file: document.deserialize()?, literal, document, files, callee: None };

    let (declaration, narrowed) = loader.declarations()?.unzip();
    loader.callee = loader.callee(declaration.as_ref())?;
    let judging = loader.judging()?;
    let samples = loader.samples(declaration.as_ref())?;
    let mut problem = Problem {
        id: id.to_owned(),
        title: loader.file.title.clone().unwrap_or_else(|| id.to_owned()),
        statement: loader.statement()?,
        limits: LimitPolicy { stated: loader.limits()?, ..LimitPolicy::default() },
        reference: loader.reference()?,
        groups: loader.scaled(loader.groups(declaration.as_ref(), &narrowed.unwrap_or_default())?)?,
        submissions: loader.submissions()?,
        inputs: Inputs {
            filter: loader.file.filter.as_ref().map(|name| loader.program(name, &["filter".into()])).transpose()?,
            learns: loader.file.learn.as_ref().is_none_or(|learn| learn.0),
            found: declaration.as_ref().map_or(Ok(Vec::new()), |ranges| Found::read_all(files, ranges))?,
            declaration,
            validator: loader.validator()?,
            ..Inputs::default()
        },
        interface: loader.interface()?,
        scoring: ScoringPolicy { scheme: None, per_group: loader.file.scoring },
        origin: Origin {
            folder: files.folder().map(Into::into),
            format: Format::Native(loader.literal.clone()),
            warnings: loader.ignored_folders(),
            ..Origin::default()
        },
        samples,
        judging,
        ..Problem::default()
    };
    problem.constraints.submit.clone_from(&loader.file.submit);
    if let Err(error) = problem.constraints.submit_globs() {
        let fix = "write a path, in which * and ** stand for any text";
        return Err(loader.mistake(&["submit".into()], error.to_string(), fix));
    }
    let reference = problem.reference.as_ref();
    problem.constraints.rules =
        super::rules::read(&loader.file.rules, &loader.document, problem.max_score(), reference)?;
    let settings = files.read(FILE_NAME)?;
    let programs = reference.iter().flat_map(|source| &source.files).map(|file| &file.bytes[..]);
    let legacy = std::iter::once(&settings[..]).chain(programs).filter(|bytes| text::is_legacy_text(bytes));
    let guessed = legacy.map(text::decode).find(|decoded| decoded.is_guess);
    problem.origin.guessed_encoding = guessed.map(|decoded| text::encoding_name(decoded.encoding));
    match &loader.file.recorded {
        Some(folder) => loader.take_recording(folder, &mut problem)?,
        None => loader.check_gradable(&problem)?,
    }
    problem.interface.additions = loader.additions(&mut problem)?;
    if let Some(reference) = &mut problem.reference {
        reference.additions.clone_from(&problem.interface.additions);
    }
    if problem.inputs.declaration.is_none() {
        run_samples_first(&mut problem);
    }
    Ok(problem)
}

/// Puts the samples before the tests of a problem without ranges. With several groups it is unknown which they belong
/// to, so they are not added.
fn run_samples_first(problem: &mut Problem) {
    let [group @ Group { unit_tests: None, .. }] = &mut problem.groups[..] else { return };
    let test = |sample: &Sample| {
        let answer = sample.answer.clone().filter(|_| problem.reference.is_none());
        Test::new(None, TestInput::Stored(Stored::Bytes(sample.input.clone())), answer.map(Stored::Bytes))
    };
    group.tests.splice(0..0, problem.samples.iter().map(test));
}

struct Loader<'a> {
    file: ProblemFile,
    literal: Value,
    document: Arc<Document>,
    files: &'a Files,
    /// The function or class that the problem asks for. It is set after the declaration has been read.
    callee: Option<Callee>,
}

impl Loader<'_> {
    fn mistake(&self, path: &[Step], message: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
        self.document.locate(path, Diagnostic::new(message).fix(fix))
    }

    /// The scalar at `path`, spelled as it was written.
    fn text(&self, path: &[Step]) -> &str {
        self.value(path).as_str().unwrap_or_default()
    }

    fn value(&self, path: &[Step]) -> &Value {
        path.iter().fold(&self.literal, |value, step| match step {
            Step::Key(key) => &value[key],
            Step::Index(index) => &value[*index],
        })
    }

    fn validator(&self) -> Result<Option<InputValidator>, Diagnostic> {
        let Some(InputEntry::Validator(entry)) = &self.file.input else { return Ok(None) };
        let program = self.program(&entry.validator, &["input".into(), "validator".into()])?;
        let program = testlib::with_header(program, self.files.folder().unwrap_or(".".as_ref()))?;
        Ok(Some(InputValidator { program, usage: ValidatorUse::Declares }))
    }

    /// The problem's input declaration and each group's. None if no ranges are declared.
    fn declarations(&self) -> Result<Option<(Declaration, Vec<Declaration>)>, Diagnostic> {
        if let Some(InputEntry::Validator(_)) = self.file.input {
            let keys = ["groups", "require", "filter", "cases", "call", "class", "args"];
            return keys.into_iter().find(|key| !self.literal[key].is_null()).map_or(Ok(None), |key| {
                let fix = "leave it out, or declare the ranges under `input:`";
                Err(self.mistake(&[key.into()], format!("`{key}` cannot go with a validator"), fix))
            });
        }
        if self.file.input.is_some() || self.file.class.is_some() || self.args()?.are_declared() {
            return Declaration::read(&self.document, &self.literal).map(Some);
        }
        if self.file.filter.is_some() {
            return Err(self.mistake(&["filter".into()], "a filter chooses among declared inputs", "add `input:`"));
        }
        self.refuse_ranges(&[], !self.file.require.is_empty() || self.file.cases.is_some()).map(|()| None)
    }

    fn refuse_ranges(&self, path: &[Step], written: bool) -> Result<(), Diagnostic> {
        if written {
            return Err(self.mistake(path, "`with`, `require` and `cases` need declared ranges", "add `input:`"));
        }
        Ok(())
    }

    fn limits(&self) -> Result<Limits, Diagnostic> {
        let stated = self.file.limits.checked(&self.document)?;
        let at_terminal = (self.file.prompts == file::Prompts::Ignore).then_some(DIALOGUE_OUTPUT);
        Ok(Limits { output: stated.output.or(at_terminal), ..stated })
    }

    fn statement(&self) -> Result<String, Diagnostic> {
        if !self.files.is_file("statement.md") {
            return Ok(String::new());
        }
        Ok(text::decode(&self.files.read("statement.md")?).text.replace("\r\n", "\n"))
    }

    fn program(&self, name: &str, path: &[Step]) -> Result<Source, Diagnostic> {
        self.files.source(name).map_err(|error| self.missing_file(name, path, error))
    }

    fn read(&self, name: &str, path: &[Step]) -> Result<Bytes, Diagnostic> {
        self.files.read(name).map_err(|error| self.missing_file(name, path, error))
    }

    fn missing_file(&self, name: &str, path: &[Step], error: Diagnostic) -> Diagnostic {
        let (folder, name) = name.rsplit_once('/').unwrap_or(("", name));
        let present = self.files.list(folder);
        let fix = match diagnostic::near(name, present.iter().map(String::as_str)).first() {
            Some(meant) if *meant != name => format!("did you mean `{meant}`?"),
            _ => format!("name a file by its path from the folder of {FILE_NAME}"),
        };
        self.document.locate(path, error.fix(fix))
    }

    fn reference(&self) -> Result<Option<Source>, Diagnostic> {
        let path = ["reference".into()];
        if let Some(name) = &self.file.reference {
            return self.program(name, &path).map(Some);
        }
        let mut names = self.files.list("");
        names.retain(|name| name.rsplit_once('.').is_some_and(|(stem, _)| stem.eq_ignore_ascii_case("reference")));
        match &names[..] {
            [] => Ok(None),
            [name] => self.program(name, &path).map(Some),
            [first, second, ..] => {
                let message = format!("both {first} and {second} could be the reference");
                Err(self.mistake(&[], message, format!("add `reference: {first}`")))
            }
        }
    }

    fn judging(&self) -> Result<Option<Judging>, Diagnostic> {
        let path = ["compare".into()];
        let name = self.text(&path);
        let named = name.parse().ok().filter(|mode: &Mode| mode.to_string() == name);
        let Some(compare) = &self.file.compare else { return Ok(None) };
        Ok(Some(match compare {
            TextOr::Text(()) => Judging::Compare(named.ok_or_else(|| {
                let fix = "use exact, lines, tokens, { float: 1e-6 }, { checker: FILE } or { interactor: FILE }";
                self.mistake(&path, format!("`{name}` is not a way to compare"), fix)
            })?),
            TextOr::Map(CompareEntry::Float(Scalar(error))) if *error >= 0.0 => Judging::Compare(Mode::Float(*error)),
            TextOr::Map(CompareEntry::Float(Scalar(error))) => {
                return Err(self.mistake(&path, format!("{error} is not a tolerance"), "write one such as 1e-6"));
            }
            TextOr::Map(CompareEntry::Checker(name)) => {
                Judging::Checker { program: self.program(name, &path)?, reads_trimmed: false }
            }
            TextOr::Map(CompareEntry::Interactor(name)) => Judging::Interactor(self.program(name, &path)?),
        }))
    }

    fn groups(&self, whole: Option<&Declaration>, narrowed: &[Declaration]) -> Result<Vec<Group>, Diagnostic> {
        let mut groups: Vec<Group> = Vec::new();
        for (index, entry) in self.file.groups.iter().enumerate() {
            let path = ["groups".into(), index.into()];
            if entry.name.trim().is_empty() || groups.iter().any(|group| group.name == entry.name) {
                return Err(self.mistake(&path, "every group needs a name of its own", "rename this one"));
            }
            if entry.points.0 < 0.0 {
                let fix = "write 0 or more";
                return Err(self.mistake(&path, format!("a group cannot earn {} points", entry.points.0), fix));
            }
            let narrows = !entry.with.is_empty() || !entry.require.is_empty() || entry.cases.is_some();
            self.refuse_ranges(&path, narrows && whole.is_none())?;
            let unit_tests = self.unit_tests(&path, narrows || !entry.tests.is_empty())?;
            let declaration = narrowed.get(index).filter(|_| entry.unit_tests.is_none()).cloned();
            groups.push(Group {
                name: entry.name.clone(),
                points: entry.points.0,
                hidden: entry.hidden.0,
                sanitize: entry.sanitize.0,
                tests: self.tests(&entry.tests, &path, declaration.as_ref())?,
                declaration,
                unit_tests,
            });
        }
        let has_cases = whole.is_some() || !self.file.tests.is_empty() || !groups.is_empty();
        let unit_tests = self.unit_tests(&[], has_cases)?.or(self.project_tests(has_cases)?);
        if groups.is_empty() {
            let tests = self.tests(&self.file.tests, &[], whole)?;
            return Ok(vec![Group { declaration: whole.cloned(), unit_tests, ..Group::whole(tests) }]);
        }
        if !self.file.tests.is_empty() {
            let fix = "move each under the `tests` of the group that it counts for";
            return Err(self.mistake(&["tests".into()], "these tests belong to no group", fix));
        }
        Ok(groups)
    }

    /// Scales the groups' points to add up to the problem's `points`.
    fn scaled(&self, groups: Vec<Group>) -> Result<Vec<Group>, Diagnostic> {
        let Some(Scalar(total)) = self.file.points else { return Ok(groups) };
        let written: f64 = groups.iter().map(|group| group.points).sum();
        if total < 0.0 || written == 0.0 {
            let message = format!("{written} points cannot be scaled to {total}");
            return Err(self.mistake(&["points".into()], message, "write 0 or more, and give some group points"));
        }
        Ok(groups.into_iter().map(|group| Group { points: group.points * total / written, ..group }).collect())
    }

    fn submissions(&self) -> Result<Vec<LabelledSubmission>, Diagnostic> {
        let mut submissions = Vec::new();
        for label in self.files.list("submissions") {
            let folder = format!("submissions/{label}");
            // A program outside the verdicts' folders is listed, so that nobody takes it for checked.
            if self.files.is_file(&folder) && !label.ends_with(".md") && !label.ends_with(".txt") {
                submissions.push(LabelledSubmission::new(self.files.source(&folder)?, "submissions", Vec::new()));
            }
            for name in self.files.list(&folder) {
                let verdicts = label.split('-').map(str::parse).collect::<Result<Vec<Verdict>, _>>().map_err(|_| {
                    Diagnostic::new(format!("{} is not named after a verdict", self.files.name(&folder)))
                        .fix("rename it to ac, pe, wa, tle, mle, ole, re or ce, or to several of them, as in wa-re")
                })?;
                let source = self.files.source(&format!("{folder}/{name}"))?;
                submissions.push(LabelledSubmission::new(source, &label, verdicts));
            }
        }
        Ok(submissions)
    }

    fn take_recording(&self, folder: &str, problem: &mut Problem) -> Result<(), Diagnostic> {
        let recording = Recording::read(self.files.name(folder).as_ref())?;
        if recording.groups.len() != problem.groups.len() {
            let message = "the recorded cases are for other groups than these";
            return Err(self.mistake(&["recorded".into()], message, "get a fresh copy of the problem"));
        }
        let sample = |(input, answer): &(String, String)| Sample {
            input: input.clone().into(),
            answer: Some(answer.clone().into()),
        };
        problem.samples = recording.samples.iter().map(sample).collect();
        problem.inputs.recording = Some(recording);
        Ok(())
    }

    fn check_gradable(&self, problem: &Problem) -> Result<(), Diagnostic> {
        let empty = |group: &Group| group.declaration.is_none() && group.tests.is_empty() && group.unit_tests.is_none();
        if let Some(index) = problem.groups.iter().position(empty).filter(|_| problem.inputs.validator.is_none()) {
            let fix = "declare the ranges under `input:`, or list cases under `tests:`";
            return Err(self.mistake(&["groups".into(), index.into()], "there are no cases to run", fix));
        }
        let needs_reference =
            |test: &Test| test.answer.is_none() && test.check.matches.is_none() || test.writes.is_some();
        let unanswered = problem.inputs.declaration.is_some()
            || problem.inputs.validator.is_some()
            || problem.samples.iter().any(|sample| sample.answer.is_none())
            || problem.groups.iter().flat_map(|group| &group.tests).any(needs_reference)
            || !problem.interface.writes.is_empty();
        if unanswered && problem.reference.is_none() && !matches!(problem.judging, Some(Judging::Interactor(_))) {
            let fix = "add `reference: FILE`";
            return Err(self.mistake(&[], "there is no reference solution to make the answers", fix));
        }
        Ok(())
    }
}

impl LimitsEntry {
    /// The limits, or an error for a limit of zero, located under the key `limits` of `document`.
    pub fn checked(&self, document: &Document) -> Result<Limits, Diagnostic> {
        let limits = Limits {
            time: self.time.map(|time| time.0),
            memory: self.memory.map(|size| size.0),
            output: self.output.map(|size| size.0),
        };
        let zeros = [
            ("time", limits.time.is_some_and(|time| time.is_zero())),
            ("memory", limits.memory == Some(0)),
            ("output", limits.output == Some(0)),
        ];
        let Some((key, _)) = zeros.into_iter().find(|(_, zero)| *zero) else { return Ok(limits) };
        let mistake = Diagnostic::new(format!("no program can run within a {key} limit of zero"));
        Err(document.locate(&["limits".into(), key.into()], mistake.fix("raise it, or leave it out")))
    }
}

#[cfg(test)]
mod tests;

//! Loads a Polygon package: a folder with `problem.xml`.

mod groups;

use super::{
    Expectation, Included, Interface, Judging, LabelledSubmission, LimitPolicy, Limits, Problem, ScoringPolicy,
    SourceConstraints, Test, TestInput,
    endings::{self, endings_of},
    package::Package,
    testlib,
};
use crate::case::Check;
use grade_base::{
    diagnostic::Diagnostic,
    source::{Source, SourceFile},
    text::counted,
};
use grade_lang::syntax::Syntax;
use grade_report::record::Verdict::{Ac, Mle, Ole, Pe, Re, Tle, Wa};
use grade_sandbox::NamedStreams;
use roxmltree::{Document, Node};
use std::{collections::BTreeMap, path::Path, str::FromStr, sync::Arc, time::Duration};

pub(super) const FILE_NAME: &str = "problem.xml";

/// The generators that have been read, by name.
type Generators = BTreeMap<String, Source>;

struct Loader<'a> {
    package: &'a Package,
    root: Node<'a, 'a>,
}

pub(super) fn load(package: &Package) -> Result<Problem, Diagnostic> {
    let text = package.text(FILE_NAME)?;
    let document = Document::parse(&text).map_err(|error| {
        let (line, column) = (error.pos().row as usize, error.pos().col as usize);
        Diagnostic::new(format!("this is not XML: {error}")).at(&package.show(FILE_NAME), &text, line, column)
    })?;
    let loader = Loader { package, root: document.root_element() };
    let judging = loader.child(loader.root, "judging")?;
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        return Err(loader.mistake(judging, "grade does not support Polygon problems that are run twice"));
    }
    let testset = find(judging, "testset").find(|testset| testset.attribute("name") == Some("tests"));
    let testset = testset.ok_or_else(|| loader.mistake(judging, "there is no testset named `tests`"))?;
    let (checker, interactor) = loader.judges()?;
    let tests = loader.tests(testset, takes_group(&checker))?;
    let submissions = loader.submissions(tests.len())?;
    let reference = submissions.iter().find(|labelled| labelled.label == "main").map(|main| main.source.clone());
    if let Some((node, test)) = tests.iter().find(|(_, test)| test.answer.is_none() && reference.is_none()) {
        let name = test.name.as_deref().unwrap_or_default();
        return Err(loader.mistake(*node, format!("{name} has no answer file, and no solution is tagged `main`")));
    }
    let (groups, scoring) = loader.groups(judging, testset, tests)?;
    let milliseconds = loader.limit(testset, "time-limit", 3_600_000)?;
    let streams =
        NamedStreams { input: loader.stream(judging, "input-file")?, output: loader.stream(judging, "output-file")? };
    // Grading does not need a validator, so one that cannot be read is passed over.
    let validators = find(loader.root, "assets/validators/validator/source").filter_map(|node| loader.tool(node).ok());
    Ok(Problem {
        title: loader.name().and_then(|name| name.attribute("value")).unwrap_or_default().to_owned(),
        statement: loader.statement()?,
        limits: LimitPolicy {
            stated: Limits {
                time: Some(Duration::from_millis(milliseconds)),
                memory: Some(loader.limit(testset, "memory-limit", 1 << 38)?),
                output: None,
            },
            no_allowances: true,
            ..LimitPolicy::default()
        },
        interface: Interface { streams, ..Interface::default() },
        judging: Some(match interactor {
            Some(interactor) => Judging::CheckedInteractor { interactor, checker },
            None => Judging::Checker { program: checker, reads_trimmed: false },
        }),
        constraints: SourceConstraints { included: loader.included()?, ..SourceConstraints::default() },
        inputs: testlib::searchable_inputs(validators),
        reference,
        groups,
        scoring: ScoringPolicy { scheme: scoring, ..ScoringPolicy::default() },
        submissions,
        ..Problem::default()
    })
}

/// The elements that a path such as `assets/solutions/solution` leads to.
fn find<'a>(from: Node<'a, 'a>, path: &str) -> std::vec::IntoIter<Node<'a, 'a>> {
    let step = |nodes: Vec<Node<'a, 'a>>, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    };
    path.split('/').fold(vec![from], step).into_iter()
}

impl<'a> Loader<'a> {
    fn mistake(&self, node: Node, message: impl Into<String>) -> Diagnostic {
        let place = node.document().text_pos_at(node.range().start);
        let (file, text) = (self.package.show(FILE_NAME), node.document().input_text());
        Diagnostic::new(message).at(&file, text, place.row as usize, place.col as usize)
    }

    fn child(&self, node: Node<'a, 'a>, name: &str) -> Result<Node<'a, 'a>, Diagnostic> {
        find(node, name).next().ok_or_else(|| self.mistake(node, format!("<{name}> is missing")))
    }

    fn attribute(&self, node: Node<'a, 'a>, name: &str) -> Result<&'a str, Diagnostic> {
        node.attribute(name).ok_or_else(|| self.mistake(node, format!("the attribute `{name}` is missing")))
    }

    fn number<T: FromStr>(&self, node: Node, text: &str, fits: impl Fn(&T) -> bool) -> Result<T, Diagnostic> {
        let number = text.trim().parse().ok().filter(fits);
        number.ok_or_else(|| self.mistake(node, format!("`{text}` is not a number that can stand here")))
    }

    fn limit(&self, testset: Node<'a, 'a>, name: &str, most: u64) -> Result<u64, Diagnostic> {
        let node = self.child(testset, name)?;
        self.number(node, node.text().unwrap_or_default(), |limit| (1..=most).contains(limit))
    }

    fn stream(&self, judging: Node, name: &str) -> Result<Option<String>, Diagnostic> {
        match judging.attribute(name).unwrap_or_default() {
            "" | "stdin" | "stdout" => Ok(None),
            file if file.starts_with('.') || file.contains(['/', '\\', ':']) => {
                Err(self.mistake(judging, format!("`{file}` is not a plain file name")))
            }
            _ if find(self.root, "assets/interactor").len() > 0 => {
                Err(self.mistake(judging, "grade does not support interaction through named files"))
            }
            file => Ok(Some(file.to_owned())),
        }
    }

    fn tests(&self, testset: Node<'a, 'a>, takes_group: bool) -> Result<Vec<(Node<'a, 'a>, Test)>, Diagnostic> {
        let path = |pattern: &str, number: usize| {
            let node = self.child(testset, pattern)?;
            let path = fill_pattern(node.text().unwrap_or_default().trim(), number);
            path.ok_or_else(|| self.mistake(node, "a pattern needs a place for the number, such as %02d"))
        };
        let mut generators = BTreeMap::new();
        let mut tests = Vec::new();
        for (node, number) in find(testset, "tests/test").zip(1..) {
            let (name, answer) = (path("input-path-pattern", number)?, path("answer-path-pattern", number)?);
            let input = match node.attribute("cmd") {
                Some(command) if !self.package.has(&name) => self.generated(node, command, &mut generators)?,
                _ => TestInput::Stored(self.package.stored(&name)?),
            };
            let answer = self.package.has(&answer).then(|| self.package.stored(&answer)).transpose()?;
            let checker_args = if takes_group { checker_args(node) } else { Vec::new() };
            let check = Arc::new(Check { checker_args, ..Check::default() });
            tests.push((node, Test { check, ..Test::new(Some(name), input, answer) }));
        }
        let count = self.child(testset, "test-count")?;
        if tests.is_empty() || count.text().unwrap_or_default().trim() != tests.len().to_string() {
            return Err(self.mistake(count, format!("<tests> lists {}", counted(tests.len(), "test"))));
        }
        Ok(tests)
    }

    fn generated(&self, test: Node, command: &str, read: &mut Generators) -> Result<TestInput, Diagnostic> {
        let mut arguments: Vec<String> = command.split_whitespace().map(String::from).collect();
        if command.contains(['"', '\'']) {
            arguments = shlex::split(command).unwrap_or(arguments);
        }
        let name = if arguments.is_empty() { String::new() } else { arguments.remove(0) };
        if !read.contains_key(&name) {
            let is_named = |source: &Node| {
                Path::new(source.attribute("path").unwrap_or_default()).file_stem().is_some_and(|stem| *stem == *name)
            };
            let source = find(self.root, "files/executables/executable/source").find(is_named);
            let missing = || self.mistake(test, format!("the generator `{name}` is not among the executables"));
            read.insert(name.clone(), self.tool(source.ok_or_else(missing)?)?);
        }
        let file = test.attribute("from-file").map(String::from);
        Ok(TestInput::Generated { generator: read[&name].clone(), arguments, file })
    }

    fn file(&self, node: Node<'a, 'a>) -> Result<Source, Diagnostic> {
        self.package.program(self.attribute(node, "path")?)
    }

    /// A checker, interactor or generator, with the headers that it may include.
    fn tool(&self, node: Node<'a, 'a>) -> Result<Source, Diagnostic> {
        let mut source = self.file(node)?;
        let is_header = |file: &Node| file.attribute("path").and_then(Syntax::of_header).is_some();
        if node.attribute("type").is_none_or(|kind| kind.starts_with("cpp") || kind.starts_with("c.")) {
            for header in find(self.root, "files/resources/file").filter(is_header) {
                source.files.extend(self.file(header)?.files);
            }
        }
        Ok(source)
    }

    /// The checker, and the interactor if there is one.
    fn judges(&self) -> Result<(Source, Option<Source>), Diagnostic> {
        let assets = self.child(self.root, "assets")?;
        let checker = self.child(assets, "checker")?;
        if let Some(kind) = checker.attribute("type").filter(|kind| *kind != "testlib") {
            return Err(self.mistake(checker, format!("grade does not support `{kind}` checkers")));
        }
        let program = |node| self.tool(self.child(node, "source")?);
        Ok((program(checker)?, find(assets, "interactor").next().map(program).transpose()?))
    }

    /// The resources that are compiled with every solution, which Polygon calls graders.
    fn included(&self) -> Result<Vec<Included>, Diagnostic> {
        let is_for_solutions =
            |file: &Node<'a, 'a>| find(*file, "assets/asset").any(|asset| asset.attribute("name") == Some("solution"));
        let mut by_endings: BTreeMap<Vec<String>, Vec<SourceFile>> = BTreeMap::new();
        for node in find(self.root, "files/resources/file").filter(is_for_solutions) {
            let kinds = node.attribute("for-types").unwrap_or("cpp.*").split([';', ',']);
            for language in kinds.filter_map(|kind| kind.trim().split(['.', '*']).next()) {
                by_endings.entry(endings_of(language)).or_default().extend(self.file(node)?.files);
            }
        }
        Ok(by_endings.into_iter().map(|(endings, files)| Included { endings, files }).collect())
    }

    fn submissions(&self, cases: usize) -> Result<Vec<LabelledSubmission>, Diagnostic> {
        let mut submissions = Vec::new();
        for node in find(self.root, "assets/solutions/solution") {
            let tag = self.attribute(node, "tag")?;
            let (required, also_permitted): (&[_], &[_]) = match tag {
                "main" | "accepted" => (&[], &[]),
                "rejected" => (&[Wa, Pe, Tle, Mle, Ole, Re], &[]),
                "wrong-answer" => (&[Wa], &[Pe]),
                "presentation-error" => (&[Pe], &[Wa]),
                "time-limit-exceeded" => (&[Tle], &[]),
                "memory-limit-exceeded" => (&[Mle], &[]),
                "runtime-error" => (&[Re], &[]),
                "time-limit-exceeded-or-accepted" => (&[], &[Tle]),
                "time-limit-exceeded-or-memory-limit-exceeded" => (&[Tle, Mle], &[]),
                "do-not-run" => continue,
                // Any other tag, such as `failed`, is listed as having nothing to check.
                _ => (&[], &[Ac]),
            };
            let source = self.child(node, "source")?;
            let mut labelled = LabelledSubmission::new(self.file(source)?, tag, Vec::new());
            if matches!(source.attribute("type"), Some("python.2" | "python.pypy2")) {
                endings::rename(&mut labelled.source, "python2");
            }
            labelled.expectations.extend((also_permitted != [Ac]).then(|| Expectation {
                cases: (0..cases).collect(),
                permitted: [&[Ac], required, also_permitted].concat(),
                required: required.to_vec(),
                ..Expectation::default()
            }));
            submissions.push(labelled);
        }
        Ok(submissions)
    }

    /// The English name, or else the first.
    fn name(&self) -> Option<Node<'a, 'a>> {
        find(self.root, "names/name").min_by_key(|name| name.attribute("language") != Some("english"))
    }

    fn statement(&self) -> Result<String, Diagnostic> {
        let language = self.name().and_then(|name| name.attribute("language")).unwrap_or("english");
        let mut sections = Vec::new();
        for heading in ["Legend", "Input", "Output", "Interaction", "Scoring", "Notes"] {
            let path = format!("statement-sections/{language}/{}.tex", heading.to_lowercase());
            if self.package.has(&path) {
                let heading = if heading == "Legend" { String::new() } else { format!("## {heading}\n\n") };
                sections.push(format!("{heading}{}\n", self.package.text(&path)?.trim()));
            }
        }
        Ok(sections.join("\n"))
    }
}

/// Whether the checker accepts `--testset` and `--group`. An older testlib takes them for a report file, and fails.
fn takes_group(checker: &Source) -> bool {
    let mentions = |text: &str| checker.files.iter().any(|file| file.contains(text));
    mentions("checker.setTestset") || !mentions("-appes")
}

/// What testlib's `checker.testset()` and `checker.group()` return.
fn checker_args(test: Node) -> Vec<String> {
    let group = test.attribute("group").filter(|group| !group.is_empty()).map(|group| ["--group", group]);
    ["--testset", "tests"].into_iter().chain(group.into_iter().flatten()).map(String::from).collect()
}

/// Puts the number in a pattern such as `tests/%02d.a`.
fn fill_pattern(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width: u8 = if width.is_empty() { 0 } else { width.parse().ok()? };
    Some(format!("{before}{number:0width$}{after}", width = usize::from(width)))
}

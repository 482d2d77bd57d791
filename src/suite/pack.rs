//! Makes a group's cases on all cores, and keeps them in the cache as one file and an index.

use super::{
    Case,
    data::{Data, read_stored},
    oracle::{Author, Oracle},
};
use crate::{
    diagnostic::Diagnostic,
    host::Host,
    problem::{Group, Problem, Stored, Test, TestInput},
    progress::lock,
    sandbox::{Limits, NamedStreams},
    store::Key,
    units::MIB,
};
use anyhow::{Context, Result};
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    ops::Range,
    path::Path,
    sync::{Arc, Mutex},
};

const MAX_GENERATED_INPUT: u64 = 1024 * MIB;

pub struct Made {
    pub cases: Vec<Case>,
    pub exhaustive: bool,
    /// Of the inputs and answers, in order.
    pub digest: String,
}

#[derive(Serialize, Deserialize)]
struct Index {
    exhaustive: bool,
    digest: String,
    cases: Vec<Located>,
}

#[derive(Serialize, Deserialize)]
struct Located {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    input: Range<u64>,
    answer: Range<u64>,
}

pub fn cases_of(problem: &Problem, group: &Group, limits: Limits, host: &Host) -> Result<Made> {
    if let Some(stored) = already_stored(group)? {
        return Ok(stored);
    }
    let key = recipe(problem, group, limits, host)?;
    let entry = host.store.get_or_make(&key, |folder| make(problem, group, limits, host, folder))?;
    let open = || -> Result<(Index, File)> {
        Ok((serde_json::from_slice(&fs::read(entry.folder.join("index"))?)?, File::open(entry.folder.join("cases"))?))
    };
    let (index, file) = open().context("cannot read the cached cases")?;
    let file = Arc::new(file);
    let cases = index.cases.into_iter().map(|case| Case {
        name: case.name,
        input: Data::Packed(file.clone(), case.input),
        answer: Data::Packed(file.clone(), case.answer),
        particulars: Arc::default(),
    });
    Ok(Made { cases: cases.collect(), exhaustive: index.exhaustive, digest: index.digest })
}

/// A group whose every input and answer is given needs nothing made or copied.
fn already_stored(group: &Group) -> Result<Option<Made>> {
    let case = |test: &Test| match (&test.input, &test.answer) {
        (TestInput::Stored(input), Some(answer)) => Some(Case {
            name: test.name.clone(),
            input: Data::Stored(input.clone()),
            answer: Data::Stored(answer.clone()),
            particulars: test.particulars.clone(),
        }),
        _ => None,
    };
    let cases = group.tests.iter().map(case).collect::<Option<Vec<Case>>>();
    let Some(cases) = cases.filter(|_| group.declaration.is_none()) else { return Ok(None) };
    let mut digest = Key::new("cases");
    for case in &cases {
        digest.add(case.input.read()?);
        digest.add(case.answer.read()?);
    }
    Ok(Some(Made { cases, exhaustive: false, digest: digest.hex() }))
}

/// Everything that the cases are made from.
fn recipe(problem: &Problem, group: &Group, limits: Limits, host: &Host) -> Result<Key> {
    let is_interactive = problem.is_interactive();
    let mut key = Key::new("cases").with(format!("{} {} {is_interactive}", env!("CARGO_PKG_VERSION"), limits.output));
    let programs = group.tests.iter().filter_map(|test| match &test.input {
        TestInput::Generated { generator, .. } => Some(generator),
        TestInput::Stored(_) => None,
    });
    for program in problem.reference.iter().chain(programs) {
        // Not the compiler itself: finding that can take longer than grading.
        let languages = program.files.iter().filter_map(|file| host.config.language_of(&file.path));
        key.add(format!("{} {:?}", program.digest(), languages.collect::<Vec<_>>()));
    }
    if let Some(declaration) = &group.declaration {
        key.add(format!("{} {}", host.config.seed, declaration.fingerprint()));
        problem.samples.iter().for_each(|sample| key.add(&sample.input));
    }
    for test in &group.tests {
        key.add(format!("{:?} {}", test.name, test.answer.is_some()));
        match &test.input {
            TestInput::Stored(input) => key.add(read_stored(input)?),
            TestInput::Generated { arguments, file, .. } => {
                key.add(format!("{arguments:?} {file:?} {:?}", problem.streams))
            }
        }
        key.add(test.answer.as_ref().map(read_stored).transpose()?.unwrap_or_default());
    }
    Ok(key)
}

type Tests<'a> = Box<dyn Iterator<Item = Test> + Send + 'a>;

/// The group's cases in order, and whether they are every input that it allows.
fn wanted<'a>(problem: &'a Problem, group: &'a Group, seed: u64) -> Result<(Tests<'a>, bool)> {
    let written = group.tests.iter().cloned();
    let Some(declaration) = &group.declaration else { return Ok((Box::new(written), false)) };
    let unanswered = |input: Bytes| Test::new(None, TestInput::Stored(Stored::Bytes(input)), None);
    let plan = declaration.plan(seed)?;
    let exhaustive = plan.exhaustive();
    let planned = plan.into_inputs().map(move |input| unanswered(input.into()));
    if exhaustive {
        return Ok((Box::new(planned), true));
    }
    let samples = problem.samples.iter().filter(|sample| declaration.validate(&sample.input).is_ok());
    Ok((Box::new(samples.map(move |sample| unanswered(sample.input.clone())).chain(written).chain(planned)), false))
}

struct Packer {
    file: BufWriter<File>,
    length: u64,
    cases: Vec<(usize, Located, String)>,
    /// The earliest, so that the same one is reported whatever the number of workers.
    failure: Option<(usize, anyhow::Error)>,
}

impl Packer {
    fn append(&mut self, bytes: &[u8]) -> Result<Range<u64>> {
        self.file.write_all(bytes)?;
        self.length += bytes.len() as u64;
        Ok(self.length - bytes.len() as u64..self.length)
    }
}

fn make(problem: &Problem, group: &Group, limits: Limits, host: &Host, folder: &Path) -> Result<()> {
    let (tests, exhaustive) = wanted(problem, group, host.config.seed)?;
    let tests = Mutex::new(tests.enumerate());
    let file = BufWriter::new(File::create(folder.join("cases"))?);
    let packer = Mutex::new(Packer { file, length: 0, cases: Vec::new(), failure: None });
    let next = || if lock(&packer).failure.is_some() { None } else { lock(&tests).next() };
    let work = || {
        let mut oracle = Oracle::new(problem, limits, host);
        while let Some((place, test)) = next() {
            let packed = input_of(&test, group, limits, host).and_then(|input| {
                let answer = test.answer.as_ref().map_or_else(|| oracle.answer(&input), read_stored)?;
                let digest = Key::new("case").with(&input).with(&answer).hex();
                let mut packer = lock(&packer);
                let located =
                    Located { name: test.name, input: packer.append(&input)?, answer: packer.append(&answer)? };
                packer.cases.push((place, located, digest));
                Ok(())
            });
            host.progress.advance(1);
            if let Err(error) = packed {
                let failure = &mut lock(&packer).failure;
                *failure = failure.take().filter(|(earlier, _)| *earlier < place).or(Some((place, error)));
            }
        }
    };
    std::thread::scope(|scope| (0..host.config.jobs).for_each(|_| drop(scope.spawn(work))));

    let mut packer = lock(&packer);
    match packer.failure.take() {
        // The complaint quotes the case, and students may read it.
        Some((_, error)) if group.hidden && error.is::<Diagnostic>() => {
            let message =
                format!("the cases of the hidden group `{}` of problem {} cannot be made", group.name, problem.id);
            return Err(Diagnostic::new(message).fix("`grade verify --hidden` shows its author why").into());
        }
        Some((_, error)) => return Err(error),
        None => {}
    }
    packer.file.flush()?;
    packer.cases.sort_by_key(|(place, ..)| *place);
    let digest = packer.cases.iter().fold(Key::new("cases"), |all, (.., digest)| all.with(digest)).hex();
    let cases = packer.cases.drain(..).map(|(_, located, _)| located).collect();
    Ok(fs::write(folder.join("index"), serde_json::to_vec(&Index { exhaustive, digest, cases })?)?)
}

fn input_of(test: &Test, group: &Group, limits: Limits, host: &Host) -> Result<Bytes> {
    let (generator, arguments, file) = match &test.input {
        TestInput::Stored(input) => return read_stored(input),
        TestInput::Generated { generator, arguments, file } => (generator, arguments, file),
    };
    let occasion = || format!("with the arguments `{}`", arguments.join(" "));
    let streams = NamedStreams { input: None, output: file.clone() };
    let limits = Limits { output: MAX_GENERATED_INPUT, ..limits };
    let mut author = Author::new("generator", generator, limits, streams, host)?;
    let input = author.output(arguments, b"", occasion)?;
    if let Some(file) = file.as_ref().filter(|_| input.is_empty()) {
        return Err(Diagnostic::new(format!(
            "the generator {} writes no file `{file}` {}",
            generator.name,
            occasion()
        ))
        .into());
    }
    let Some(declaration) = &group.declaration else { return Ok(input) };
    Ok(declaration.tidy(&input).map(Bytes::from).map_err(|reason| {
        let message = format!("the generator {} prints an illegal input {}: {reason}", generator.name, occasion());
        Diagnostic::new(message).fix("mend it, or widen the declaration")
    })?)
}

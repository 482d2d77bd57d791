//! The keys that say how a program is called: `args`, `files`, `input_file`, `writes`, `prompts` and their like.

use super::{
    Loader,
    file::{GivenFiles, InlineFile, Prompts, TextOr},
};
use crate::problem::{Args, Arity, Interface};
use grade_base::{
    diagnostic::Diagnostic,
    source::SourceFile,
    yaml::{Step, Value},
};

impl Loader<'_> {
    pub(super) fn interface(&self) -> Result<Interface, Diagnostic> {
        let file = &self.file;
        let ignores_prompts = file.prompts == Prompts::Ignore;
        if ignores_prompts && !self.literal["compare"]["interactor"].is_null() {
            let message = "an interactor reads all that a program prints, prompts too";
            return Err(self.mistake(&["prompts".into()], message, "leave `prompts` out"));
        }
        self.check_names(&file.input_file, &["input_file".into()])?;
        self.check_names(&file.writes, &["writes".into()])?;

        let tests = file.tests.iter().chain(file.groups.iter().flat_map(|group| &group.tests));
        let mut written = tests.filter_map(|test| if let TextOr::Map(test) = test { Some(test) } else { None });
        let may_refuse =
            file.args.is_some() || written.any(|test| test.args.is_some() || test.exit.is_some() || test.invalid.0);
        Ok(Interface {
            args: self.args()?,
            files: self.given_files(&file.files, &["files".into()])?,
            input_file: file.input_file.clone(),
            writes: file.writes.clone(),
            exit_codes: file.exit_codes.map_or(may_refuse && self.callee.is_none(), |stated| stated.0),
            ignores_prompts,
            ignores_case: file.ignore_case.0,
            callee: self.callee.clone(),
            ..Interface::default()
        })
    }

    pub(super) fn args(&self) -> Result<Args, Diagnostic> {
        let unclear = || {
            let fix = "declare them as in `args: { key: 1..26 }`, or list fixed ones as in `args: [in.txt]`";
            self.mistake(&["args".into()], "these are not arguments", fix)
        };
        let arity = |value: &Value| match value.get("list").or(value.get("permutation")) {
            Some(_) => Arity::List,
            None => Arity::One,
        };
        match &self.literal["args"] {
            Value::Null => Ok(Args::default()),
            Value::Object(declared) => Ok(Args::Declared(declared.values().map(arity).collect())),
            Value::Array(fixed) => {
                let words: Option<Vec<String>> = fixed.iter().map(|word| word.as_str().map(str::to_owned)).collect();
                words.map(Args::Fixed).ok_or_else(unclear)
            }
            _ => Err(unclear()),
        }
    }

    /// Reads the files that a case puts in the working folder. They may be binary, so they are not decoded.
    pub(super) fn given_files(&self, files: &GivenFiles, path: &[Step]) -> Result<Vec<SourceFile>, Diagnostic> {
        self.check_names(files.keys(), path)?;
        let given = |(name, content): (&String, &TextOr<InlineFile>)| {
            let path = [path, &[name.as_str().into()]].concat();
            match content {
                TextOr::Map(inline) => Ok(SourceFile::new(name, inline.text.clone())),
                TextOr::Text(()) => Ok(SourceFile::new(name, self.read(self.text(&path), &path)?)),
            }
        };
        files.iter().map(given).collect()
    }

    /// Refuses a name that leads out of the working folder, or deeper than one folder into it.
    pub(super) fn check_names<'n>(
        &self,
        names: impl IntoIterator<Item = &'n String>,
        path: &[Step],
    ) -> Result<(), Diagnostic> {
        let is_plain = |name: &str| {
            let parts: Vec<&str> = name.split('/').collect();
            parts.len() <= 2
                && parts.iter().all(|part| !matches!(*part, "" | "." | "..") && !part.contains(['\\', ':', '\0']))
        };
        let Some(name) = names.into_iter().find(|name| !is_plain(name)) else { return Ok(()) };
        let fix = "write a name such as out.txt or data/in.csv";
        Err(self.mistake(path, format!("`{name}` is not a file of the working folder"), fix))
    }
}

//! The example submissions, and what their folders and `submissions.yaml` expect of them.

use super::Loader;
use crate::problem::{Expectation, LabelledSubmission, Scheme, Test, endings};
use globset::{GlobBuilder, GlobMatcher};
use grade_base::{
    diagnostic::Diagnostic,
    source::{Source, SourceFile},
    yaml::{Document, Step, Value},
};
use grade_report::record::Verdict::{self, Ac, Mle, Ole, Pe, Re, Tle, Wa};
use serde_json::{Map, json};

const FILE: &str = "submissions/submissions.yaml";
const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// A key of `submissions.yaml` as it is written and as it is matched, with its rules.
type Pattern = (String, GlobMatcher, Map<String, Value>);

/// The cases and scores that rules can speak of.
struct Subject<'a> {
    tests: &'a [Test],
    scheme: Option<&'a Scheme>,
}

impl Loader<'_> {
    pub(super) fn submissions(
        &self,
        tests: &[Test],
        scheme: Option<&Scheme>,
    ) -> Result<Vec<LabelledSubmission>, Diagnostic> {
        let document = self.package.document(FILE)?;
        let patterns = self.patterns(&document)?;
        let subject = Subject { tests, scheme };
        let mut submissions = Vec::new();
        for folder in self.package.list("submissions")?.iter().filter(|entry| entry.is_folder) {
            for entry in self.package.list(&folder.path)? {
                let mut labelled = LabelledSubmission::new(self.program(&entry.path)?, folder.name(), Vec::new());
                if is_python_2(&labelled.source) {
                    endings::rename(&mut labelled.source, "python2");
                }
                let path = format!("{}/{}", folder.name(), entry.name());
                for (pattern, _, rules) in patterns.iter().filter(|(_, glob, _)| matches(glob, &path)) {
                    subject.apply(rules, &mut labelled).map_err(|complaint| {
                        document.locate(&[Step::from(pattern.as_str())], Diagnostic::new(complaint))
                    })?;
                }
                if self.is_legacy || folder.name() == "partially_accepted" && labelled.expectations.is_empty() {
                    subject.apply_legacy(&mut labelled);
                }
                submissions.push(labelled);
            }
        }
        Ok(submissions)
    }

    /// The rules of the usual folders, with those that the package writes laid over them.
    fn patterns(&self, document: &Document) -> Result<Vec<Pattern>, Diagnostic> {
        let mut all = json!({
            "accepted": { "permitted": ["AC"] },
            "rejected": { "required": ["RTE", "TLE", "WA"] },
            "wrong_answer": { "permitted": ["AC", "WA"], "required": ["WA"] },
            "time_limit_exceeded": { "permitted": ["AC", "TLE"], "required": ["TLE"] },
            "run_time_error": { "permitted": ["AC", "RTE"], "required": ["RTE"] },
            "brute_force": { "permitted": ["AC", "RTE", "TLE"], "required": ["RTE", "TLE"] },
        });
        if self.is_legacy {
            all["time_limit_exceeded"]["permitted"] = json!(["AC", "WA", "TLE"]);
            all["run_time_error"] = json!({ "required": ["RTE"] });
        }
        let written: Option<Map<String, Value>> = document.deserialize()?;
        for (pattern, rules) in written.iter().flatten().filter(|(_, rules)| !rules.is_null()) {
            let not_a_map = || Diagnostic::new("a pattern takes keys such as `permitted`");
            let rules = rules.as_object().ok_or_else(|| document.locate(&[pattern.as_str().into()], not_a_map()))?;
            for (key, value) in rules {
                all[pattern][key] = value.clone();
            }
        }
        let compile = |(pattern, rules): (&String, &Value)| {
            let glob =
                glob(pattern).map_err(|error| document.locate(&[pattern.as_str().into()], Diagnostic::new(error)))?;
            Ok((pattern.clone(), glob, rules.as_object().cloned().unwrap_or_default()))
        };
        all.as_object().into_iter().flatten().map(compile).collect()
    }
}

impl Subject<'_> {
    fn apply(&self, rules: &Map<String, Value>, labelled: &mut LabelledSubmission) -> Result<(), String> {
        let text = |key: &str| rules.get(key).and_then(Value::as_str);
        if let Some(language) = text("language") {
            endings::rename(&mut labelled.source, language);
        }
        if let Some(entry) = text("entrypoint") {
            start_from(&mut labelled.source, entry);
        }
        self.expect("", rules, labelled)?;
        let is_scope = |key: &str| !RULE_KEYS.contains(&key) && !OTHER_KEYS.contains(&key);
        for (scope, inner) in rules.iter().filter(|(key, _)| is_scope(key)) {
            let inner = inner.as_object().ok_or_else(|| format!("unknown key `{scope}`"))?;
            if let Some(key) = inner.keys().find(|key| !RULE_KEYS.contains(&key.as_str())) {
                return Err(format!("unknown key `{key}` under `{scope}`"));
            }
            self.expect(scope, inner, labelled)?;
        }
        Ok(())
    }

    fn expect(&self, scope: &str, rules: &Map<String, Value>, labelled: &mut LabelledSubmission) -> Result<(), String> {
        if !RULE_KEYS.iter().any(|key| rules.contains_key(*key)) {
            return Ok(());
        }
        let glob = glob(if scope.is_empty() { "*" } else { scope })?;
        let is_in_scope = |case: &usize| self.tests[*case].name.as_ref().is_some_and(|name| matches(&glob, name));
        let mut expectation = Expectation {
            scope: scope.to_owned(),
            cases: (0..self.tests.len()).filter(is_in_scope).collect(),
            permitted: verdicts(rules.get("permitted"))?,
            required: verdicts(rules.get("required"))?,
            message: rules.get("message").map(|text| text.as_str().map_or_else(|| text.to_string(), String::from)),
            score: None,
        };
        if let Some(score) = rules.get("score") {
            let scheme = self.scheme.ok_or("`score` is only for scoring problems")?;
            let all = scheme.all().into_iter().map(|scheme| scheme.name.clone());
            let names: Vec<String> =
                all.filter(|name| name == scope || !scope.is_empty() && glob.is_match(name)).collect();
            let bounds = score.as_array().map_or(std::slice::from_ref(score), Vec::as_slice);
            expectation.score = match bounds.iter().map(Value::as_f64).collect::<Option<Vec<_>>>().as_deref() {
                _ if names.is_empty() => return Err(format!("`{scope}` is not a group with a score")),
                Some([exact]) => Some((names, *exact..=*exact)),
                Some([low, high]) => Some((names, *low..=*high)),
                _ => return Err("`score` takes a number, or a list of two".into()),
            };
        }
        let mut is_timed = !expectation.permitted.is_empty() && !expectation.permitted.contains(&Tle);
        match rules.get("use_for_time_limit") {
            None | Some(Value::Bool(true)) => {}
            Some(Value::Bool(false)) => is_timed = false,
            Some(bound) if bound == "lower" => {
                is_timed = true;
                if expectation.permitted.is_empty() {
                    expectation.permitted = vec![Ac, Wa, Pe, Re, Mle, Ole];
                }
            }
            Some(bound) if bound == "upper" => expectation.required = vec![Tle],
            Some(_) => return Err("`use_for_time_limit` takes false, lower or upper".into()),
        }
        if is_timed {
            labelled.timed.extend(&expectation.cases);
        }
        labelled.expectations.push(expectation);
        labelled.thorough = true;
        Ok(())
    }

    /// Applies the legacy tools' rules: they stop at the first failure, time only `accepted`, and judge a scored
    /// submission by its overall verdict.
    fn apply_legacy(&self, labelled: &mut LabelledSubmission) {
        labelled.thorough = false;
        if labelled.label != "accepted" {
            labelled.timed.clear();
        }
        let Some(full) = self.scheme.and_then(Scheme::full_score).filter(|_| labelled.label != "accepted") else {
            return;
        };
        let required = labelled.expectations.drain(..).next().map(|expectation| expectation.required);
        if labelled.label == "partially_accepted" {
            labelled.verdicts = vec![Ac];
            let score = Some((vec![String::new()], f64::NEG_INFINITY..=full - 0.001));
            labelled.expectations.push(Expectation { score, ..Expectation::default() });
        } else if let Some(required) = required {
            labelled.verdicts = required;
        }
    }
}

/// Translates a list of ICPC verdicts into ours. The format has none of its own for too much memory or output.
fn verdicts(list: Option<&Value>) -> Result<Vec<Verdict>, String> {
    let Some(list) = list else { return Ok(Vec::new()) };
    let mut verdicts = Vec::new();
    for name in list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice) {
        verdicts.extend_from_slice(match name.as_str() {
            Some("AC") => &[Ac],
            Some("WA") => &[Wa, Pe, Ole],
            Some("TLE") => &[Tle],
            Some("RTE") => &[Re, Mle, Ole],
            _ => return Err(format!("{name} is not a verdict of this format; use AC, WA, TLE or RTE")),
        });
    }
    Ok(verdicts)
}

fn glob(pattern: &str) -> Result<GlobMatcher, String> {
    let squeezed = pattern.replace(' ', "");
    let built = GlobBuilder::new(&squeezed).literal_separator(true).empty_alternates(true).build();
    built.map(|glob| glob.compile_matcher()).map_err(|error| error.to_string())
}

/// Whether the path matches, or a folder above it does.
fn matches(glob: &GlobMatcher, path: &str) -> bool {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]).any(|part| glob.is_match(part))
}

fn is_python_2(source: &Source) -> bool {
    source.files.iter().any(|file| {
        let start = String::from_utf8_lossy(&file.bytes[..file.bytes.len().min(100)]);
        start.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
    })
}

/// Makes `entry` the entry point by copying it to `__main__`. A class that is named instead is found by its `main`
/// method.
fn start_from(source: &mut Source, entry: &str) {
    let named = source.files.iter().find(|file| file.path == entry).filter(|_| source.files.len() > 1);
    let is_script = endings::syntax_of(entry).is_some_and(|syntax| syntax.has_grammar() && !syntax.starts_at_main());
    if let (Some(file), Some((_, ending))) = (named.filter(|_| is_script), entry.rsplit_once('.')) {
        let copy = SourceFile { path: format!("__main__.{ending}"), bytes: file.bytes.clone() };
        source.files.retain(|file| file.path != copy.path);
        source.files.push(copy);
    }
}

//! Finds the habits by which a beginner's program works at home and fails here. It runs nothing.

use grade_base::{source::Source, text::clip};
use grade_lang::{compile::Habits, diagnose::mistake_in, syntax::Syntax};
use grade_report::record::{Hint, Mistake, Verdict};

/// What is known of the first failure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evidence<'a> {
    pub verdict: Verdict,
    /// The compiler's errors, or its warnings when the program compiled.
    pub compiler_log: &'a str,
    pub stderr: &'a str,
    pub printed_nothing: bool,
    pub output_was_right: bool,
    /// None when a signal ended the program, or it never ran.
    pub exit_code: Option<i32>,
    /// The program passed a case that has output, so it finds its input and prints in the right place.
    pub passed_others: bool,
    /// The paths of the files in the program's working folder.
    pub given_files: &'a [&'a str],
    /// The program is meant to take its input from standard input, and from nowhere else.
    pub reads_stdin: bool,
}

/// How runtimes say that a file is missing.
const FILE_NOT_FOUND: [&str; 5] = ["No such file", "no such file", "ENOENT", "NotFound", "NoSuchFile"];

/// No hint quotes `stderr`, which could reveal a hidden case.
pub(crate) fn hints(syntax: Syntax, source: &Source, evidence: &Evidence) -> Vec<Hint> {
    if evidence.verdict == Verdict::Ac || !evidence.verdict.is_graded() {
        return Vec::new();
    }
    let habits = Habits::of(syntax, source);
    if !habits.has_code {
        return vec![if habits.has_comments { Hint::OnlyComments } else { Hint::EmptyFile }];
    }
    let hints = match evidence.verdict {
        Verdict::Ce => vec![
            windows_only(&habits, evidence),
            (habits.unportable_functions.contains(&"gets") && evidence.compiler_blames("gets")).then_some(Hint::Gets),
            (habits.main_returns_nothing && evidence.compiler_blames("must return")).then_some(Hint::VoidMain),
        ],
        _ => vec![
            bad_ending(&habits, evidence).or_else(|| input_ran_out(&habits, evidence)),
            wrong_file(syntax, &habits, evidence).or_else(|| silence(evidence)).or_else(|| exit_code(syntax, evidence)),
            missing_return(syntax, evidence),
            harmless_pause(&habits, evidence),
        ],
    };
    hints.into_iter().flatten().collect()
}

impl<'a> Evidence<'a> {
    pub(crate) fn of_compile_error(compiler_log: &'a str) -> Self {
        Self {
            verdict: Verdict::Ce,
            compiler_log,
            stderr: "",
            printed_nothing: false,
            output_was_right: false,
            exit_code: None,
            passed_others: false,
            given_files: &[],
            reads_stdin: true,
        }
    }

    /// Whether one of the compiler's errors has this text. A line of source that the compiler quotes does not count.
    fn compiler_blames(&self, name: &str) -> bool {
        let is_error = |line: &str| line.contains("error: ") || line.contains("undefined reference");
        self.compiler_log.lines().any(|line| is_error(line) && line.contains(name))
    }

    fn read_past_the_end(&self) -> bool {
        self.verdict == Verdict::Re && mistake_in(self.stderr) == Some(Mistake::PastEndOfInput)
    }
}

fn windows_only(habits: &Habits, evidence: &Evidence) -> Option<Hint> {
    let functions = habits.unportable_functions.iter().filter(|name| **name != "gets").map(|name| name.to_string());
    let names: Vec<String> = functions.chain(habits.unportable_imports.clone()).collect();
    // The compiler stops at the first missing header, so one mention stands for all.
    names.iter().any(|name| evidence.compiler_blames(name)).then_some(Hint::WindowsOnly { names })
}

fn bad_ending(habits: &Habits, evidence: &Evidence) -> Option<Hint> {
    if evidence.verdict != Verdict::Re || !evidence.output_was_right {
        return None;
    }
    Some(match evidence.exit_code {
        Some(_) if habits.main_returns_nothing => Hint::VoidMainExitCode,
        Some(_) if habits.pauses_by_reading && evidence.read_past_the_end() => Hint::PauseAfterOutput,
        Some(_) if evidence.read_past_the_end() => Hint::PastEndOfInput,
        Some(_) => Hint::ExitCodeAfterOutput,
        None => Hint::CrashAfterOutput,
    })
}

fn input_ran_out(habits: &Habits, evidence: &Evidence) -> Option<Hint> {
    evidence.read_past_the_end().then_some(match habits {
        Habits { pauses_by_reading: true, .. } => Hint::PauseWithPrompt,
        Habits { stdin_readers: 2.., .. } => Hint::TwoScanners,
        _ => Hint::PastEndOfInput,
    })
}

fn wrong_file(syntax: Syntax, habits: &Habits, evidence: &Evidence) -> Option<Hint> {
    // Many programs open a file only at home. One that really tried names it as it crashes, unless its language is memory-unsafe.
    let failed_quietly = syntax.is_memory_unsafe() || evidence.stderr.is_empty() && evidence.printed_nothing;
    let misses_a_file = FILE_NOT_FOUND.iter().any(|sign| evidence.stderr.contains(sign));
    let was_tried = |path: &&String| {
        let is_named = misses_a_file && evidence.stderr.contains(file_name(path));
        !evidence.output_was_right && (is_named || failed_quietly && !evidence.passed_others)
    };
    let stdin_path = habits.wrong_stdin.as_ref().filter(was_tried).filter(|_| evidence.reads_stdin);
    if let Some(path) = stdin_path {
        return Some(Hint::StdinPath { path: clip(path, 60) });
    }
    let path = habits.data_file.as_ref().filter(was_tried)?;
    match evidence.given_files.iter().find(|given| file_name(given) == file_name(path)) {
        // The code may join a bare name to the right folder.
        Some(given) if given.ends_with(path.trim_start_matches(['.', '/'])) => None,
        Some(given) => Some(Hint::GivenFile { name: clip(given, 60) }),
        None if evidence.reads_stdin && evidence.given_files.is_empty() => {
            Some(Hint::DataFile { name: clip(file_name(path), 60) })
        }
        None => None,
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn silence(evidence: &Evidence) -> Option<Hint> {
    let is_silent = evidence.printed_nothing && evidence.verdict == Verdict::Wa && !evidence.passed_others;
    is_silent.then_some(Hint::PrintedNothing)
}

fn exit_code(syntax: Syntax, evidence: &Evidence) -> Option<Hint> {
    let chose_its_code = evidence.exit_code.is_some_and(|code| code != 0) && evidence.stderr.is_empty();
    let is_unexplained = evidence.verdict == Verdict::Re && !evidence.output_was_right;
    (syntax.is_memory_unsafe() && chose_its_code && is_unexplained).then_some(Hint::ExitCode)
}

fn missing_return(syntax: Syntax, evidence: &Evidence) -> Option<Hint> {
    let warning = evidence.compiler_log.lines().find(|line| syntax.warns_of_missing_return(line))?;
    Some(Hint::MissingReturn { warning: clip(warning.trim(), 200) })
}

fn harmless_pause(habits: &Habits, evidence: &Evidence) -> Option<Hint> {
    (habits.pauses_by_command && evidence.stderr.to_lowercase().contains("pause")).then_some(Hint::HarmlessPause)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CRASH: Evidence = Evidence {
        verdict: Verdict::Re,
        compiler_log: "",
        stderr: "",
        printed_nothing: false,
        output_was_right: false,
        exit_code: Some(1),
        passed_others: false,
        given_files: &[],
        reads_stdin: true,
    };

    fn hint(syntax: &str, text: &'static str, evidence: Evidence) -> String {
        let hints = hints(Syntax::named(syntax).unwrap(), &Source::single("a", text), &evidence);
        hints.iter().map(grade_report::hint::sentence).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn comments_and_strings_cause_no_hint() {
        let evidence = Evidence { verdict: Verdict::Ce, compiler_log: "error: scanf_s conio.h gets", ..CRASH };
        assert_eq!(hint("c", "// #include <conio.h>\nputs(\"scanf_s(\"); fgets(s);", evidence), "");
        assert!(hint("c", "#include <conio.h>\nscanf_s(s);", evidence).contains("`scanf_s`, `conio.h`"));
    }

    #[test]
    fn a_file_opened_only_at_home_is_not_blamed() {
        let text = "read(linux ? '/dev/stdin' : './input.txt')";
        assert_eq!(hint("javascript", text, Evidence { stderr: "TypeError", ..CRASH }), "");
        assert!(hint("javascript", text, Evidence { stderr: "ENOENT ./input.txt", ..CRASH }).contains("stdin"));
    }

    #[test]
    fn stdin_is_advised_only_where_the_input_is_there() {
        let missing = Evidence { stderr: "FileNotFoundError: words.txt", ..CRASH };
        let given = Evidence { given_files: &["words.txt"], ..missing };
        assert!(hint("python", "open('words.txt')", missing).contains("stdin"));
        assert!(hint("python", "open('D:/lab/words.txt')", given).contains("Open it as `words.txt`"));
        let other_error = Evidence { stderr: "int(open('words.txt').read())\nValueError", ..CRASH };
        for evidence in [given, other_error, Evidence { reads_stdin: false, ..missing }] {
            assert_eq!(hint("python", "open('words.txt')", evidence), "");
        }
    }

    #[test]
    fn a_file_behind_an_ifdef_is_not_blamed() {
        let text = "#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\");\n#endif\n";
        assert_eq!(hint("c", text, CRASH), grade_report::hint::sentence(&Hint::ExitCode));
        assert_eq!(hint("c", text, Evidence { exit_code: None, ..CRASH }), "");
        assert!(hint("c", "#if A\n#endif\nfopen(\"input.txt\");", CRASH).contains("stdin"));
    }

    #[test]
    fn tells_a_pause_from_reading_too_much() {
        let evidence = Evidence { stderr: "EOFError", output_was_right: true, ..CRASH };
        for text in ["print(input())\ninput()  # wait\n", "print(1)\nkey = input('')", "def f():\n  input()\nf()"] {
            assert!(hint("python", text, evidence).contains("pause"), "{text}");
        }
        for text in ["while True:\n  print(input())", "while True:\n  n = input()"] {
            assert!(!hint("python", text, evidence).contains("pause"), "{text}");
        }
    }

    #[test]
    fn a_program_that_passed_other_cases_knows_where_to_print() {
        let silent = Evidence { verdict: Verdict::Wa, printed_nothing: true, exit_code: Some(0), ..CRASH };
        assert!(hint("python", "x = 1", silent).contains("standard output"));
        assert_eq!(hint("python", "x = 1", Evidence { passed_others: true, ..silent }), "");
    }
}

//! Sentences that tell a beginner why a program that works at home fails here.

use super::habits::Habits;
use crate::{
    record::Verdict,
    source::Source,
    syntax::Syntax,
    text::{clip, escape},
};

/// What is known of the first failure.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    pub verdict: Verdict,
    /// Warnings too, when the program compiled.
    pub compiler_log: &'a str,
    pub stderr: &'a str,
    pub printed_nothing: bool,
    pub output_was_right: bool,
    /// None when a signal ended the program, or it never ran.
    pub exit_code: Option<i32>,
}

/// No hint quotes `stderr`, which could reveal a hidden case.
pub fn hints(syntax: Syntax, source: &Source, evidence: &Evidence) -> Vec<String> {
    if evidence.verdict == Verdict::Ac || !evidence.verdict.is_graded() {
        return Vec::new();
    }
    let habits = Habits::of(syntax, source);
    if !habits.has_code {
        let content = if habits.has_comments { "has only comments" } else { "is empty" };
        return vec![format!(
            "The file {content}, so there is no program to run. Was it saved before it was handed in?"
        )];
    }
    let hints = match evidence.verdict {
        Verdict::Ce => vec![windows_only(&habits, evidence), gets(&habits, evidence), void_main(&habits, evidence)],
        _ => vec![
            bad_ending(&habits, evidence).or_else(|| pause_with_prompt(&habits, evidence)),
            data_file(syntax, &habits, evidence).or_else(|| silence(evidence)),
            missing_return(syntax, evidence),
            harmless_pause(&habits, evidence),
        ],
    };
    hints.into_iter().flatten().collect()
}

impl Evidence<'_> {
    /// Whether an error names it. A line of source that the compiler quotes does not count.
    fn compiler_blames(&self, name: &str) -> bool {
        let is_error = |line: &str| line.contains("error: ") || line.contains("undefined reference");
        self.compiler_log.lines().any(|line| is_error(line) && line.contains(name))
    }
}

fn windows_only(habits: &Habits, evidence: &Evidence) -> Option<String> {
    let functions = habits.windows_functions.iter().copied().filter(|name| *name != "gets");
    let names: Vec<&str> = functions.chain(habits.windows_headers.iter().map(String::as_str)).collect();
    // The compiler stops at the first missing header, so one mention stands for all.
    names.iter().any(|name| evidence.compiler_blames(name)).then(|| {
        format!(
            "Only compilers for Windows have `{}`. Use standard headers and functions, such as `stdio.h` and `scanf`; \
             `--lenient` supplies the missing ones.",
            names.join("`, `")
        )
    })
}

fn gets(habits: &Habits, evidence: &Evidence) -> Option<String> {
    (evidence.compiler_blames("gets") && habits.windows_functions.contains(&"gets"))
        .then(|| "`gets` is no longer part of C or C++. Use `fgets` or `std::getline`; `--lenient` supplies it.".into())
}

fn void_main(habits: &Habits, evidence: &Evidence) -> Option<String> {
    (habits.void_main && evidence.compiler_blames("must return"))
        .then(|| "Write `int main` in place of `void main`; `--lenient` accepts both.".into())
}

fn bad_ending(habits: &Habits, evidence: &Evidence) -> Option<String> {
    if evidence.verdict != Verdict::Re || !evidence.output_was_right {
        return None;
    }
    let cause = match evidence.exit_code {
        Some(_) if habits.void_main => {
            "`void main` leaves the exit code to chance. Write `int main` and `return 0;`; `--lenient` accepts it as it is."
        }
        Some(_) if habits.pauses_with_input && evidence.stderr.contains("EOFError") => {
            "the last `input()` fails, because no input is left. Remove that pause; `--lenient` accepts it as it is."
        }
        Some(_) => "a program must also end with exit code 0.",
        None => "the program crashed after printing it.",
    };
    Some(format!("The output was right, but {cause}"))
}

fn pause_with_prompt(habits: &Habits, evidence: &Evidence) -> Option<String> {
    (habits.pauses_with_input && evidence.verdict == Verdict::Re && evidence.stderr.contains("EOFError")).then(|| {
        "An `input()` found no input left. Remove any pause at the end: nobody presses a key here, \
         and its prompt counts as output."
            .into()
    })
}

fn data_file(syntax: Syntax, habits: &Habits, evidence: &Evidence) -> Option<String> {
    let name = habits.data_file.as_ref().filter(|_| !evidence.output_was_right)?;
    // Many programs open the file only at home. One that really tried names it as it crashes, except in C.
    let failed_quietly = syntax.is_c_family() || evidence.stderr.is_empty() && evidence.printed_nothing;
    (evidence.stderr.contains(name) || failed_quietly).then(|| {
        let name = escape(&clip(name, 60));
        format!(
            "The program seems to open `{name}`, and there is no such file here. Read standard input (stdin) instead."
        )
    })
}

fn silence(evidence: &Evidence) -> Option<String> {
    (evidence.printed_nothing && evidence.verdict == Verdict::Wa)
        .then(|| "The program printed nothing. The answer must go to standard output (stdout).".into())
}

fn missing_return(syntax: Syntax, evidence: &Evidence) -> Option<String> {
    let is_warning = |line: &&str| line.contains("-Wreturn-type") && line.contains("non-void");
    let warning = evidence.compiler_log.lines().find(is_warning).filter(|_| syntax == Syntax::Cpp)?;
    Some(format!(
        "A function ends without `return`, and in C++ the program may then crash or run on for ever. \
         The compiler warned: {}",
        escape(&clip(warning.trim(), 200))
    ))
}

fn harmless_pause(habits: &Habits, evidence: &Evidence) -> Option<String> {
    (habits.pauses_with_system && evidence.stderr.to_lowercase().contains("pause"))
        .then(|| "The message about `pause` comes from `system(\"pause\")`. It does not affect the verdict.".into())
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
    };

    fn hint(syntax: Syntax, text: &'static str, evidence: Evidence) -> String {
        hints(syntax, &Source::single("a", text), &evidence).join("\n")
    }

    #[test]
    fn comments_and_strings_cause_no_hint() {
        let evidence = Evidence { verdict: Verdict::Ce, compiler_log: "error: scanf_s conio.h gets", ..CRASH };
        assert_eq!(hint(Syntax::C, "// #include <conio.h>\nputs(\"scanf_s(\"); fgets(s);", evidence), "");
        assert!(hint(Syntax::C, "#include <conio.h>\nscanf_s(s);", evidence).contains("`scanf_s`, `conio.h`"));
    }

    #[test]
    fn a_file_opened_only_at_home_is_not_blamed() {
        let text = "read(linux ? '/dev/stdin' : './input.txt')";
        assert_eq!(hint(Syntax::JavaScript, text, Evidence { stderr: "TypeError", ..CRASH }), "");
        assert!(hint(Syntax::JavaScript, text, Evidence { stderr: "ENOENT ./input.txt", ..CRASH }).contains("stdin"));
    }

    #[test]
    fn a_file_behind_an_ifdef_is_not_blamed() {
        let text = "#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\");\n#endif\n";
        assert_eq!(hint(Syntax::C, text, CRASH), "");
        assert!(hint(Syntax::C, "#if A\n#endif\nfopen(\"input.txt\");", CRASH).contains("stdin"));
    }

    #[test]
    fn tells_a_pause_from_reading_too_much() {
        let evidence = Evidence { stderr: "EOFError", output_was_right: true, ..CRASH };
        for text in ["print(input())\ninput()  # wait\n", "print(1)\nkey = input('')", "def f():\n  input()\nf()"] {
            assert!(hint(Syntax::Python, text, evidence).contains("pause"), "{text}");
        }
        for text in ["while True:\n  print(input())", "while True:\n  n = input()"] {
            assert!(!hint(Syntax::Python, text, evidence).contains("pause"), "{text}");
        }
    }
}

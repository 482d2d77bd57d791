//! Runs the failing input again with sanitizers and our own checks, and picks the finding that bears on the failure.

mod checks;
mod format;
mod sanitizer;
mod sites;

use crate::{
    compile::Executable,
    diagnose::{Diagnosis, FailedRun, Finding, Place, SMALL_STACK, valid_indexes},
};
use checks::{Check, UNSET_BYTE};
use format::bad_formats;
use grade_base::{
    mistake::Mistake,
    text::{self, counted},
    verdict::Verdict,
};
use grade_sandbox::Execution;
use sanitizer::Event;
use sites::Role;
use std::time::Duration;

/// For a sanitizer to start and to write its report.
const REPORT_TIME: Duration = Duration::from_secs(2);

struct Sanitized<'a> {
    failed: &'a FailedRun<'a>,
    executable: Executable,
    checks: Vec<Check>,
}

struct Run {
    execution: Execution,
    events: Vec<Event>,
}

pub(super) fn with_sanitizers(failed: &FailedRun) -> Option<Diagnosis> {
    let staged = failed.executable.staged()?;
    let (checked, checks) = checks::with_checks(staged, failed.executable.language.syntax, failed.files);
    // A check does not compile everywhere: not on a bit-field, for one.
    let (executable, checks) = match failed.rebuild(checked) {
        Some(executable) => (executable, checks),
        None => (failed.rebuild(checks::without_checks(staged))?, Vec::new()),
    };
    Sanitized { failed, executable, checks }.diagnose()
}

impl Sanitized<'_> {
    fn diagnose(&self) -> Option<Diagnosis> {
        let mut run = self.run(UNSET_BYTE)?;
        let mut unset = Vec::new();
        if run.events.iter().any(|event| matches!(self.role(event), Some(Role::Read(_)))) {
            // A value that still equals `UNSET_BYTE` when unset variables are filled with zeros was the program's own.
            let zeroed = self.run(0)?;
            let reads = run.events.iter().filter(|event| matches!(self.role(event), Some(Role::Read(_))));
            unset = reads.filter(|event| !zeroed.events.contains(event)).filter_map(Event::check_number).collect();
            let plain = self.failed.execution;
            let is_harmless = behave_alike(&run.execution, &zeroed.execution)
                && (behave_alike(plain, &zeroed.execution) || self.first_mistake(&zeroed.events, &[]).is_some());
            if unset.is_empty() || is_harmless {
                run = zeroed;
                unset.clear();
            }
        }
        let mistake = self.first_mistake(&run.events, &unset).or_else(|| self.short_scan(&run.events, None));
        let mut diagnosis = Diagnosis { mistake, ..Diagnosis::default() };
        if let Some(Event::Stopped { input_had_ended, frames }) = run.events.last() {
            diagnosis.input_had_ended = *input_had_ended;
            diagnosis.stuck_in = frames.iter().find_map(|frame| self.lasting_loop(frame, &run.events));
        }
        Some(diagnosis)
    }

    /// `fill` is the byte that unset variables and new memory hold.
    fn run(&self, fill: u8) -> Option<Run> {
        let run_time = self.failed.run_time;
        let passed_a_limit = matches!(self.failed.verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole);
        let wants_leaks = self.failed.has_leaked;
        let settings = [
            ("GRADE_FILL", fill.to_string()),
            ("GRADE_STOP_MS", run_time.as_millis().to_string()),
            ("GRADE_STACK_BYTES", if passed_a_limit { SMALL_STACK } else { 0 }.to_string()),
            ("ASAN_OPTIONS", format!(":malloc_fill_byte={fill}:detect_leaks={wants_leaks}")),
        ];
        let executable = self.executable.with_appended(&settings);
        let execution = (self.failed.rerun)(&executable, run_time + REPORT_TIME)?;
        let events = sanitizer::events(&execution.stderr.text(), self.failed.files);
        Some(Run { execution, events })
    }

    fn check(&self, event: &Event) -> Option<&Check> {
        self.checks.get(event.check_number()?)
    }

    fn role(&self, event: &Event) -> Option<&Role> {
        Some(&self.check(event)?.site.role)
    }

    fn place(&self, check: &Check) -> Option<Place> {
        self.failed.files.place(&check.file, *check.site.lines.start())
    }

    /// The first mistake is the cause of any others. `unset` lists the checks whose report of an unset value counts.
    fn first_mistake(&self, events: &[Event], unset: &[usize]) -> Option<Finding> {
        let formats = self.bad_formats();
        let unchecked_format = formats.first().filter(|_| self.checks.is_empty());
        let found = events.iter().enumerate().find_map(|(nth, event)| match event {
            Event::Found(found) => self.refined(found, &events[..nth]),
            Event::Stopped { .. } => None,
            Event::Check { number, .. } => {
                let check = self.check(event)?;
                match &check.site.role {
                    Role::Formatted => formats.iter().find(|bad| bad.place.iter().any(|at| check.covers(at))).cloned(),
                    Role::Read(name) if unset.contains(number) => {
                        self.short_scan(&events[..nth], Some(name)).or_else(|| self.unset(check, name))
                    }
                    Role::FunctionEnd(name) => {
                        let message =
                            format!("`{name}` reaches its end without a `return`. Return a value on every path.");
                        Some(Finding::new(Mistake::MissingReturn, message, Some(&self.place(check)?)))
                    }
                    _ => None,
                }
            }
        });
        unchecked_format.cloned().or(found)
    }

    fn bad_formats(&self) -> Vec<Finding> {
        let outputs = [self.failed.expected, &self.failed.execution.stdout];
        let words = outputs.into_iter().flat_map(|output| output.split(|byte| !byte.is_ascii_digit()));
        let is_large = |digits: &[u8]| digits.len() >= 10 && String::from_utf8_lossy(digits).parse::<i32>().is_err();
        bad_formats(&self.executable.compiler_log, words.into_iter().any(is_large), self.failed.files)
    }

    /// Adds the index that the library's own bounds check omits, and drops an overflow of a stack that we made small.
    fn refined(&self, found: &Finding, earlier: &[Event]) -> Option<Finding> {
        if found.kind == Mistake::TooMuchMemory && self.failed.verdict != Verdict::Re {
            return None;
        }
        if let Some(last @ Event::Check { values: [index, size], .. }) = earlier.last()
            && let Some(check) = self.check(last)
            && let Role::Index(name) = &check.site.role
            && found.kind == Mistake::OutOfBounds
            && found.place.as_ref().is_some_and(|place| check.site.lines.contains(&place.line))
        {
            let valid = valid_indexes(*size as usize);
            let message = format!("This line uses index {index} of `{}`, but {valid}.", text::clip(name, 40));
            return Some(Finding { message, ..found.clone() });
        }
        Some(found.clone())
    }

    fn unset(&self, check: &Check, name: &str) -> Option<Finding> {
        let name = text::clip(name, 40);
        let message = format!(
            "`{name}` is used here before it has been given a value. Set it first, on every path to this line."
        );
        Some(Finding::new(Mistake::UnsetVariable, message, Some(&self.place(check)?)))
    }

    /// A `scanf` that read too little, and was to set `target` if that is given.
    fn short_scan(&self, events: &[Event], target: Option<&str>) -> Option<Finding> {
        events.iter().find_map(|event| {
            let (Event::Check { values: [got, had_ended], .. }, Role::Scan(targets)) = (event, self.role(event)?)
            else {
                return None;
            };
            let variable = |text: &str| text.split('[').next().map(str::to_owned);
            let mut unread = targets.iter().skip(*got as usize);
            if target.is_some_and(|target| unread.all(|own| variable(own) != variable(target))) {
                return None;
            }
            let count = format!("This `scanf` reads {got} of its {}", counted(targets.len(), "value"));
            let (kind, message) = match had_ended {
                0 => (Mistake::WrongFormat, format!("{count}, because the input does not fit its format.")),
                _ => (Mistake::PastEndOfInput, format!("{count}, because the input has ended.")),
            };
            let message = message + " Check how the input is laid out.";
            Some(Finding::new(kind, message, Some(&self.place(self.check(event)?)?)))
        })
    }

    /// The innermost loop around a frame that was not entered in the second half of the run.
    fn lasting_loop(&self, frame: &Place, events: &[Event]) -> Option<Place> {
        let is_lasting = |(number, check): &(usize, &Check)| {
            let was_entered_late = events.iter().any(|event| event.check_number() == Some(*number));
            check.site.role == Role::Loop && check.covers(frame) && !was_entered_late
        };
        let (_, innermost) = self.checks.iter().enumerate().rfind(is_lasting)?;
        self.place(innermost)
    }
}

fn behave_alike(one: &Execution, other: &Execution) -> bool {
    one.stdout == other.stdout && one.succeeded() == other.succeeded()
}

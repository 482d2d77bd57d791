//! Reads the stderr of a C or C++ program that was built with sanitizers and with our checks.

use crate::diagnose::{Finding, OwnFiles, Place, known_error, valid_indexes};
use grade_base::{mistake::Mistake, text::counted};
use itertools::Itertools;
use regex_lite::{Captures, Regex};

/// A stack that overflowed with fewer of the student's calls on it was filled by large variables.
const RECURSION_FRAMES: usize = 20;
/// A line that hands the library a block of any type.
const BLOCK_CODE: &str = r"\bmem(?:set|cpy|move|cmp)\s*\(";
/// A line that hands a string to the library: by a format, a string function or a stream.
const STRING_CODE: &str =
    r#""[^"]*%\d*[s\[]|\b(?:str[a-z]+|ato[a-z]+|f?puts|f?gets|sn?printf)\s*\(|\b(?:cout|string)\b"#;

#[derive(Debug, PartialEq)]
pub(super) enum Event {
    /// One of our checks has reported, with up to two values.
    Check { number: usize, values: [i64; 2] },
    /// A sanitizer has found a mistake on one of the student's lines.
    Found(Finding),
    /// The program was stopped for taking too long. The innermost frame is first.
    Stopped { input_had_ended: bool, frames: Vec<Place> },
}

impl Event {
    pub(super) fn check_number(&self) -> Option<usize> {
        if let Self::Check { number, .. } = self { Some(*number) } else { None }
    }
}

/// The events of a run, in the order that they happened.
pub(super) fn events(stderr: &str, files: &OwnFiles) -> Vec<Event> {
    let start = r"(?m)^grade-(?:check|stopped) |^.*: runtime error: |ERROR: (?:Address|Leak)Sanitizer: ";
    let starts: Vec<_> = Regex::new(start).iter().flat_map(|start| start.find_iter(stderr)).collect();
    let mut events = Vec::new();
    for (nth, start) in starts.iter().enumerate() {
        let end = starts.get(nth + 1).map_or(stderr.len(), |next| next.start());
        let text = &stderr[start.start()..end];
        if let Some(flag) = text.strip_prefix("grade-stopped ") {
            let frames = files.named_in(&stderr[start.end()..]);
            events.push(Event::Stopped { input_had_ended: flag.starts_with('1'), frames });
            break;
        }
        events.extend(match start.as_str() {
            "grade-check " => check(text),
            kind if kind.starts_with("ERROR") => fatal_error(text, &stderr[..start.start()], files).map(Event::Found),
            _ => known_error(first_line(text), &files.named_in(text)).map(Event::Found),
        });
    }
    events
}

fn find<'a>(pattern: &str, text: &'a str) -> Option<Captures<'a>> {
    Regex::new(pattern).ok()?.captures(text)
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

fn check(text: &str) -> Option<Event> {
    let (_, number, first, second) = text.split_whitespace().next_tuple()?;
    Some(Event::Check { number: number.parse().ok()?, values: [first.parse().ok()?, second.parse().ok()?] })
}

/// `before` is what the program had printed, where a library says why it aborts.
fn fatal_error(report: &str, before: &str, files: &OwnFiles) -> Option<Finding> {
    let title = first_line(report);
    if title.contains("LeakSanitizer") {
        return leak(report, files);
    }
    let frames = files.named_in(report.split("\n\n").next()?);
    let place = frames.first()?;
    let line_after = |heading: &str| {
        let (_, stacks) = report.split_once(heading)?;
        files.named_in(stacks.split("\n\n").next()?).into_iter().next()
    };
    let freed = || line_after("freed by thread").map(|freed| format!(" on {}", line_of(&freed, place)));
    let (kind, message) = match find(r"Sanitizer: (?:attempting )?([\w-]+)", title)?.get(1)?.as_str() {
        "heap-use-after-free" => {
            let freed = freed().unwrap_or_default();
            (Mistake::FreedMemory, format!("This line uses memory that was freed{freed}. Free it after its last use."))
        }
        "double-free" => {
            let freed = freed().unwrap_or_default();
            (Mistake::FreedMemory, format!("This line frees memory that was already freed{freed}. Free it only once."))
        }
        kind if kind.contains("buffer-") => {
            let block =
                line_after("allocated by thread").map(|made| format!("the block from {}", line_of(&made, place)));
            (Mistake::OutOfBounds, overrun(report, block, place))
        }
        "stack-overflow" if frames.len() < RECURSION_FRAMES => {
            let message = "This function's local variables are too large for the stack. Make its arrays smaller.";
            (Mistake::TooMuchMemory, message.into())
        }
        "ABRT" => return aborted(before, &frames),
        "SEGV" if report.contains("the zero page") => {
            (Mistake::NullPointer, "This line uses a pointer that is null, or a small number as an address.".into())
        }
        "SEGV" | "BUS" | "unknown-crash" | "negative-size-param" => {
            let verb = if report.contains("WRITE") {
                "writes to memory that it may not change"
            } else {
                "uses memory that is not the program's"
            };
            (Mistake::InvalidPointer, format!("This line {verb}. Check each pointer and index on it."))
        }
        _ => return known_error(title, &frames),
    };
    Some(Finding::new(kind, message, Some(place)))
}

fn line_of(other: &Place, here: &Place) -> String {
    if other.file == here.file { format!("line {}", other.line) } else { format!("{}:{}", other.file, other.line) }
}

fn aborted(before: &str, frames: &[Place]) -> Option<Finding> {
    let said = before.lines().tail(6).join("\n");
    known_error(&said, frames).or_else(|| {
        let message = match find(r"throwing an instance of '([^']*)'", &said) {
            Some(thrown) => format!("This line throws `{}`, and nothing catches it.", &thrown[1]),
            None => "This line aborts the program.".into(),
        };
        Some(Finding::new(Mistake::Crash, message, frames.first()))
    })
}

fn leak(report: &str, files: &OwnFiles) -> Option<Finding> {
    let mut leaks = report.split("\n\n").filter(|part| part.contains(" leak of "));
    leaks.find_map(|leak| {
        let bytes = find(r"leak of (\d+) byte", leak)?[1].parse().ok()?;
        let message = format!(
            "Memory that this line allocates is never freed ({}). Free it before the last pointer to it is lost.",
            counted(bytes, "byte")
        );
        Some(Finding::new(Mistake::Leak, message, Some(files.named_in(leak).first()?)))
    })
}

/// An object that was overrun. `offset` is from its start, and both numbers count bytes.
struct Object {
    name: Option<String>,
    size: i64,
    offset: i64,
}

fn overrun_object(report: &str) -> Option<Object> {
    // A long access is marked at each variable that it touches, and belongs to the one that it starts in.
    let marked = r"\[(\d+), (\d+)\) '([^']*)'.* <== Memory access at offset (\d+)";
    let before_end = find(&format!("{marked} (?:partially )?overflows"), report);
    if let Some(found) = before_end.or_else(|| find(marked, report)) {
        let number = |group: usize| found[group].parse::<i64>().ok();
        let start = number(1)?;
        return Some(Object { name: Some(found[3].into()), size: number(2)? - start, offset: number(4)? - start });
    }
    let located = r"located (\d+) bytes (to the right of|after|to the left of|before) (?:(\d+)-byte|global variable '([^']*)'.* of size (\d+))";
    let neighbours = report.lines().filter_map(|line| find(located, line));
    let nearest = neighbours.min_by_key(|found| found[1].parse::<i64>().ok())?;
    let distance: i64 = nearest[1].parse().ok()?;
    let size: i64 = nearest.get(3).or(nearest.get(5))?.as_str().parse().ok()?;
    let offset = if matches!(&nearest[2], "to the right of" | "after") { size + distance } else { -distance };
    Some(Object { name: nearest.get(4).map(|name| name.as_str().into()), size, offset })
}

fn overrun(report: &str, block: Option<String>, place: &Place) -> String {
    let access = find(r"(READ|WRITE) of size (\d+).*\n *#0 (.*)", report);
    let (Some(access), Some(object)) = (access, overrun_object(report)) else {
        return "This line goes outside an array. Check each index and size on it.".into();
    };
    let verb = if &access[1] == "READ" { "reads" } else { "writes" };
    let variable = object.name.filter(|name| name.chars().all(|part| part.is_alphanumeric() || part == '_'));
    let name = variable.map(|name| format!("`{name}`")).or(block).unwrap_or_else(|| "an array".into());
    let width: i64 = access[2].parse().unwrap_or(1).max(1);
    let room = counted(object.size as usize, "byte");

    let is_direct = access[3].ends_with(&format!("{}:{}", place.staged, place.line));
    let is_string = !is_direct && find(STRING_CODE, &place.code).is_some() && find(BLOCK_CODE, &place.code).is_none();
    // Only a plain element's width tells its index. `scanf` stores one element at a time.
    let is_single = is_direct || !is_string && place.code.contains("scanf");
    let is_element = is_single && !["].", "->", "]["].iter().any(|sign| place.code.contains(sign));
    if is_element && object.size % width == 0 && object.offset % width == 0 {
        let valid = valid_indexes((object.size / width) as usize);
        format!("This line {verb} index {} of {name}, but {valid}.", object.offset / width)
    } else if object.offset < 0 {
        format!("This line {verb} before the start of {name}. Check each index on it.")
    } else if is_string && verb == "reads" {
        "This line reads past the end of an array. If that is a string, it lacks its final '\\0'; put one after its last character.".into()
    } else {
        let advice = if is_string { " A string also needs a final '\\0'." } else { "" };
        format!("This line {verb} past the end of {name}, which has room for {room}.{advice}")
    }
}

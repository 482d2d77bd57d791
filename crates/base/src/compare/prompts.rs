//! Tells a program's answer from what it prints to ask for input.
//!
//! Only what stands before a wait for input can be a prompt; whatever follows the last wait is the answer.
//! Each function takes the output and, for every wait, how much of it had been printed by then.

use super::scan;
use std::collections::HashSet;

const MAX_SHAPES: usize = 10_000;
const MAX_SHAPE_BYTES: usize = 200;

/// How the lines of a problem's answers look. A line that looks like one is never a prompt.
#[derive(Clone, Debug, Default)]
pub struct AnswerLines(HashSet<Vec<u8>>);

impl AnswerLines {
    pub fn add(&mut self, answer: &[u8]) {
        for line in lines(answer).filter(|line| !scan::is_blank(line)) {
            if self.0.len() < MAX_SHAPES {
                self.0.insert(shape(line));
            }
        }
    }

    fn resemble(&self, line: &[u8]) -> bool {
        is_bare_number(line) || self.0.contains(&shape(line))
    }
}

/// The reference's answer. Nothing is known beforehand, so its prompts are told by their look.
pub fn answer_of_reference(output: &[u8], waits: &[usize]) -> Vec<u8> {
    let (before_waits, last) = split(output, waits);
    let opening: Vec<&[u8]> = before_waits.iter().take(1).flat_map(|turn| lines(turn)).collect();
    let is_like_opening = |line: &[u8]| opening.iter().any(|first| shape(first) == shape(line));
    let starts_like_opening = |line: &[u8]| opening.last().is_some_and(|first| first_word(first) == first_word(line));

    let mut answer = Vec::new();
    let mut prompt_is_open = false;
    for (index, turn) in before_waits.iter().enumerate() {
        let mut kept: Vec<&[u8]> = if index == 0 { Vec::new() } else { lines(closed(turn, prompt_is_open)).collect() };
        let asks = |line: &&[u8]| {
            let is_open_text = !opening.is_empty() && !line.ends_with(b"\n") && !is_bare_number(line);
            is_open_text || ends_like_a_question(line) || starts_like_opening(line)
        };
        kept.pop_if(|line| asks(line));
        while kept.pop_if(|line| is_like_opening(line)).is_some() {}
        let kept = kept.concat();
        prompt_is_open = leaves_prompt_open(turn, &kept, prompt_is_open);
        answer.extend(kept);
    }
    answer.extend(closed(last, prompt_is_open));
    answer
}

/// A submission's answer. Before a wait, a line counts if it is the next one due or looks like any answer's.
pub fn answer_of_submission(output: &[u8], waits: &[usize], expected: &[u8], known: &AnswerLines) -> Vec<u8> {
    if output == expected {
        return output.to_vec();
    }
    let (before_waits, last) = split(output, waits);
    let opens_with_menu = before_waits.first().is_some_and(|opening| is_menu(opening, expected, known));
    let mut due = lines(expected).peekable();
    let mut answer = Vec::new();
    let mut has_prompted = false;
    for (index, turn) in before_waits.iter().enumerate() {
        for line in lines(turn) {
            let is_due = due.peek().is_some_and(|next| shape(next) == shape(line));
            let is_answer = (is_due || known.resemble(line)) && !(index == 0 && opens_with_menu);
            if is_answer {
                answer.extend(line);
                due.next_if(|_| line.ends_with(b"\n"));
            } else if scan::is_blank(line) && answer.last().is_some_and(|byte| *byte != b'\n') && line.ends_with(b"\n")
            {
                answer.push(b'\n');
                due.next();
            } else {
                has_prompted = true;
            }
        }
    }
    let is_between_lines = answer.last().is_none_or(|byte| *byte == b'\n');
    let blank_is_due = due.peek().is_some_and(|next| scan::is_blank(next));
    answer.extend(closed(last, has_prompted && is_between_lines && !blank_is_due));
    answer
}

/// Whether what is printed before any input lists answers that are not due. Then none of it is the answer.
fn is_menu(opening: &[u8], expected: &[u8], known: &AnswerLines) -> bool {
    let mut due = lines(expected).peekable();
    lines(opening).any(|line| due.next_if(|next| shape(next) == shape(line)).is_none() && known.resemble(line))
}

/// Whether what a submission printed between two values of one line may be a prompt. An echo of `typed` is none.
pub fn may_ask_within_line(printed: &[u8], typed: &[u8]) -> bool {
    let has_words = printed.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    (has_words || ends_like_a_question(printed)) && !printed.trim_ascii().eq_ignore_ascii_case(typed.trim_ascii())
}

/// Like `may_ask_within_line`, for the reference. Its output between two values counts as answer unless it clearly
/// asks.
pub fn surely_asks_within_line(printed: &[u8], typed: &[u8]) -> bool {
    let asks = ends_like_a_question(printed) || scan::trim_end(printed).ends_with(b"=");
    asks && may_ask_within_line(printed, typed)
}

/// The output with the input where a terminal would have echoed it. Each wait has the bytes printed and typed by then.
pub fn transcript(output: &[u8], input: &[u8], waits: &[(usize, usize)]) -> Vec<u8> {
    let mut shown = Vec::new();
    let mut printed = 0;
    for (index, (end, typed)) in waits.iter().enumerate() {
        let typed_end = match waits.get(index + 1) {
            Some((_, next)) => *next,
            None => input.len().min(typed + scan::rest_of_line(input, *typed).len() + 1),
        };
        shown.extend(&output[printed..*end]);
        shown.extend(&input[*typed..typed_end]);
        printed = *end;
    }
    shown.extend(&output[printed..]);
    shown
}

/// What was printed before each wait, and after the last.
fn split<'a>(output: &'a [u8], waits: &[usize]) -> (Vec<&'a [u8]>, &'a [u8]) {
    let starts = [0].into_iter().chain(waits.iter().copied());
    let turns = starts.zip(waits).map(|(start, end)| &output[start..*end]).collect();
    (turns, &output[waits.last().copied().unwrap_or(0)..])
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

/// The output after a wait, without a first newline that only ends the prompt's line.
fn closed(turn: &[u8], prompt_is_open: bool) -> &[u8] {
    turn.strip_prefix(b"\n").filter(|_| prompt_is_open).unwrap_or(turn)
}

fn leaves_prompt_open(turn: &[u8], kept: &[u8], was_open: bool) -> bool {
    match turn.last() {
        None => was_open,
        Some(b'\n') => false,
        Some(_) => kept.last().is_none_or(|byte| *byte == b'\n'),
    }
}

/// A line's pattern: in lower case, without whitespace, and with every number replaced by `0`.
fn shape(line: &[u8]) -> Vec<u8> {
    let is_numeric = |byte: u8| byte.is_ascii_digit() || matches!(byte, b'-' | b'.');
    let visible = line.iter().filter(|byte| !scan::is_space(**byte));
    let mut shape: Vec<u8> =
        visible.map(|byte| if is_numeric(*byte) { b'0' } else { byte.to_ascii_lowercase() }).collect();
    shape.dedup_by(|next, previous| *next == b'0' && *previous == b'0');
    shape.truncate(MAX_SHAPE_BYTES);
    shape
}

fn is_bare_number(line: &[u8]) -> bool {
    shape(line) == b"0" && line.iter().any(u8::is_ascii_digit)
}

fn ends_like_a_question(line: &[u8]) -> bool {
    matches!(scan::trim_end(line).last(), Some(b':' | b'?' | b'>'))
}

fn first_word(line: &[u8]) -> &[u8] {
    &line[scan::token(line, 0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` marks each wait.
    fn parts(marked: &str) -> (Vec<u8>, Vec<usize>) {
        let waits = marked.match_indices('|').enumerate().map(|(earlier, (at, _))| at - earlier).collect();
        (marked.replace('|', "").into(), waits)
    }

    fn of_reference(marked: &str) -> String {
        let (output, waits) = parts(marked);
        String::from_utf8(answer_of_reference(&output, &waits)).unwrap()
    }

    fn passes(marked: &str, expected: &str) -> bool {
        let mut known = AnswerLines::default();
        known.add(b"It is odd\nIt is even\n");
        known.add(expected.as_bytes());
        let (output, waits) = parts(marked);
        answer_of_submission(&output, &waits, expected.as_bytes(), &known) == expected.as_bytes()
    }

    #[test]
    fn a_references_prompts_are_left_out_and_its_early_answers_kept() {
        for marked in ["||7\n", "a: |b: |7\n", "Enter a\n|Enter b\n|7\n", "Welcome\na = |\nb = |\n7\n", "|Next?\n|7\n"]
        {
            assert_eq!(of_reference(marked), "7\n", "{marked:?}");
        }
        assert_eq!(of_reference("|YES\n|NO\n|"), "YES\nNO\n");
        assert_eq!(of_reference("Menu\n> |YES\nMenu\n> |NO\n"), "YES\nNO\n");
        assert_eq!(of_reference("n: |1 |2 |\n"), "1 2 \n");
    }

    #[test]
    fn any_prompts_pass() {
        for marked in
            ["||7\n", "1st: |2nd: |7\n", "Give 2 numbers\n|Too low!\nAgain\n|7\n", "> |\n> |\n7\n", "||7\nKey|"]
        {
            assert!(passes(marked, "7\n"), "{marked:?}");
        }
        assert!(passes("n: |It is odd\n\nNext one\n|It is even\nn: |", "It is odd\nIt is even\n"));
        assert!(passes("I will say\nIt is odd\nIt is even\n|It is even\n", "It is even\n"));
    }

    #[test]
    fn wrong_and_several_answers_fail() {
        for marked in ["n: |17\n", "n: |6\n7\n", "n: |7\n8\n|", "n: |6\n|7\n", "n: |not 7\n", "n: |7 \n", "n: |"] {
            assert!(!passes(marked, "7\n"), "{marked:?}");
        }
        assert!(!passes("|It is odd\n|It is even\n", "It is even\n"));
        assert!(!passes("|It is even\nIt is odd\n|", "It is even\n"));
        assert!(!passes("It is odd\nIt is even\n|", "It is even\n"));
    }

    #[test]
    fn a_transcript_has_each_line_after_its_prompt() {
        assert_eq!(transcript(b"a: b: 7\n", b"3\n4\n5\n", &[(3, 0), (6, 2)]), b"a: 3\nb: 4\n7\n");
    }
}

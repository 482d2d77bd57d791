//! Reads an input against its layout. Stray whitespace is passed over, and the walk writes the usual spelling.

mod cursor;
mod hidden;

use super::{
    digits::Digits,
    expr::{Expr, FieldId, RepeatId},
    layout::{CellForm, Field, Kind, Layout, LengthSource, ROOT, Role},
    span::{Notation, Span},
    table::TableFrame,
    walk::{MAX_INPUT_BYTES, Rejection, Supplier, Walk},
};
use cursor::Cursor;
use grade_base::{text, units::Size};
use hidden::Search;

/// The walk that makes `input` and holds its trace, or why the input is not legal.
pub(crate) fn traced<'a>(layout: &'a Layout, input: &[u8]) -> Result<Walk<'a>, String> {
    read(Walk::traced(layout), input)
}

/// Runs `walk` on the values of `input`, or says why that is not legal.
pub(crate) fn read<'a>(mut walk: Walk<'a>, input: &[u8]) -> Result<Walk<'a>, String> {
    let text = std::str::from_utf8(input).map_err(|_| "it is not UTF-8 text")?;
    let mut reader = Reader { cursor: Cursor::new(text), has_hidden: walk.layout.has_hidden(), ..Reader::default() };
    let outcome = walk.run(&mut reader).and_then(|()| reader.finish());
    outcome.map_err(|stop| explain(walk.layout, stop, Some(reader.cursor.line)))?;
    Ok(walk)
}

/// `line` is the one that the reader had come to.
pub(crate) fn explain(layout: &Layout, stop: Rejection, line: Option<usize>) -> String {
    match stop {
        Rejection::Broken(condition) => {
            let condition = &layout.conditions[condition];
            // A rule on rounds breaks as a round ends.
            let line = line.filter(|_| matches!(condition.test, Expr::Constant(_)));
            let place = line.map_or(String::new(), |line| format!("before line {line}, "));
            format!("{place}it must hold that {}", condition.text)
        }
        Rejection::NoValue(field) => format!("the values before {} leave none for it", layout.fields[field].name),
        Rejection::TooLarge => format!("it would have more than {}", Size(MAX_INPUT_BYTES)),
        Rejection::Refused(reason) => reason,
    }
}

#[derive(Default)]
struct Reader<'a> {
    cursor: Cursor<'a>,
    has_hidden: bool,
    /// A search for the current round of each open repeat. Empty if nothing is hidden.
    searches: Vec<Search<'a>>,
    /// Set once a search has cost too much, since the later ones would too.
    is_lenient: bool,
}

impl<'a> Reader<'a> {
    fn refuse(&self, reason: String) -> Rejection {
        Rejection::Refused(format!("on line {}, {reason}", self.cursor.line))
    }

    fn finish(&self) -> Result<(), Rejection> {
        let Some(word) = self.cursor.rest.split_whitespace().next() else { return Ok(()) };
        let last_line = self.cursor.line - 1;
        Err(Rejection::Refused(format!("it should end after line {last_line}, but {} follows", quoted(word))))
    }

    fn value(&self, word: &str, notation: &Notation, span: Span, name: impl Fn() -> String) -> Result<i64, Rejection> {
        let value = notation.read(word).filter(|value| span.contains(*value));
        value.ok_or_else(|| self.wrong(&name(), word, &allowed(notation, span)))
    }

    fn wrong(&self, name: &str, word: &str, allowed: &str) -> Rejection {
        self.refuse(match word {
            "" => format!("{name} is missing"),
            _ => format!("{name} is {}, and must be {allowed}", quoted(word)),
        })
    }

    fn wrong_integer(&self, field: &Field, digits: &Digits, word: &str) -> Rejection {
        self.wrong(&field.name, word, &format!("an integer from {}", digits.written.join(" to ")))
    }

    /// The length of what follows the field `id`.
    fn length(&mut self, walk: &mut Walk, id: FieldId, source: LengthSource, span: Span) -> Result<i64, Rejection> {
        let layout = walk.layout;
        let next = layout.fields.get(id + 1).unwrap_or(&layout.fields[id]);
        let length = match (source, next.table().map(|table| &table.form)) {
            (LengthSource::Digits, Some(CellForm::Digits(digits))) => {
                let word = self.cursor.peek(false);
                let count = split_integer(word).map(|(sign, digits)| sign * digits.len() as i64);
                return count
                    .filter(|count| span.contains(*count))
                    .ok_or_else(|| self.wrong_integer(next, digits, word));
            }
            _ if span.last == 0 => return Ok(span.low),
            (LengthSource::Words | LengthSource::Digits, _) => self.cursor.values_on_line(&next.notation),
            (LengthSource::WordsButOne, _) => self.cursor.values_on_line(&next.notation).saturating_sub(1),
            (LengthSource::Characters, _) => {
                let before = self.cursor;
                let length = self.string(next)?.chars().count();
                self.cursor = before;
                length
            }
            (LengthSource::Rounds { lines_each }, _) => self.cursor.lines_left().div_ceil(lines_each),
            (LengthSource::ByReading(repeat), _) => {
                let before = self.cursor;
                let sentinel = layout.repeats[repeat].sentinel.as_ref();
                let is_over = |Self { cursor, .. }: &Self, rounds: usize| match sentinel {
                    _ if rounds as i64 > span.high() => true,
                    Some(sentinel) => cursor.rest.is_empty() || sentinel.starts(cursor.rest.as_bytes()),
                    None => cursor.is_at_end(),
                };
                let rounds = walk.count_rounds(repeat, self, is_over)?;
                self.cursor = before;
                rounds
            }
        };
        self.value(&length.to_string(), &Notation::INTEGER, span, || layout.fields[id].name.clone())
    }

    fn string(&mut self, field: &Field) -> Result<&'a str, Rejection> {
        let typed = self.cursor.take(field.notation.has_spaces());
        let Some(CellForm::Pattern(automaton)) = field.table().map(|table| &table.form) else { return Ok(typed) };
        let matching = [typed, typed.trim_end(), typed.trim()].into_iter().find(|text| automaton.matches(text));
        matching.ok_or_else(|| self.wrong(&field.name, typed, &format!("a match of {}", automaton.text)))
    }

    fn row(&mut self, field: &Field, frame: &TableFrame, length: usize, cells: &mut Vec<i64>) -> Result<(), Rejection> {
        let name = |column: usize| move || format!("item {} of {}", column + 1, field.name);
        if field.notation.gap().is_some() {
            for column in 0..length {
                let notation = frame.notation_of(column, &field.notation);
                let word = self.cursor.take_value(notation);
                cells.push(self.value(word, notation, frame.span_of(column), name(column))?);
            }
        } else if length > 0 {
            let word = self.string(field)?;
            let found = word.chars().count();
            if found != length {
                let found = text::counted(found, "character");
                return Err(self.refuse(format!("{} has {found}, and must have {length}", field.name)));
            }
            for (column, character) in word.chars().enumerate() {
                let cell = self.value(character.encode_utf8(&mut [0; 4]), &field.notation, frame.span, name(column))?;
                cells.push(cell);
            }
        }
        Ok(())
    }
}

impl Supplier for Reader<'_> {
    const IS_EXACT: bool = true;
    const MAY_DOUBT: bool = true;

    fn number(&mut self, walk: &mut Walk, id: FieldId, span: Span) -> Result<i64, Rejection> {
        let field = &walk.layout.fields[id];
        if let Kind::Length(source) = field.kind {
            return self.length(walk, id, source, span);
        }
        if let Some(pick) = field.pick {
            let word = self.cursor.take(pick.spaces);
            let unknown =
                || format!("{} is {}, and must be one of {}", field.name, quoted(word), field.range.written[0]);
            return walk.keys.round_with(pick, word.as_bytes()).ok_or_else(|| self.refuse(unknown()));
        }
        let word = self.cursor.take_value(&field.notation);
        self.value(word, &field.notation, span, || field.name.clone())
    }

    fn table(&mut self, walk: &mut Walk, id: FieldId, frame: &TableFrame) -> Result<Vec<i64>, Rejection> {
        let field = &walk.layout.fields[id];
        let Some(table) = field.table() else { return Err(Rejection::NoValue(id)) };
        let first_line = self.cursor.line;
        let mut cells = Vec::new();
        if let CellForm::Digits(digits) = &table.form {
            let word = self.cursor.take(false);
            let (_, written) = split_integer(word).unwrap_or_default();
            cells.extend(written.bytes().map(|digit| i64::from(digit - b'0')));
            let is_legal = walk.misplaced_cell(id, frame, &cells).is_none();
            return if is_legal { Ok(cells) } else { Err(self.wrong_integer(field, digits, word)) };
        } else if table.inline {
            self.row(field, frame, frame.rows, &mut cells)?;
        } else {
            for _ in 0..frame.rows {
                self.row(field, frame, frame.columns, &mut cells)?;
                self.end_line()?;
            }
        }
        if let Some(violation) = frame.violation(&cells) {
            return Err(Rejection::Refused(format!("{} {violation}", field.name)));
        }
        let Some((position, span)) = walk.misplaced_cell(id, frame, &cells) else { return Ok(cells) };
        let Some(span) = span.filter(|span| !span.contains(cells[position])) else {
            return Err(walk.last_broken.map_or(Rejection::NoValue(id), Rejection::Broken));
        };
        let line = if table.inline { first_line } else { first_line + position };
        let (word, allowed) = (quoted(&field.notation.spell(cells[position])), allowed(&field.notation, span));
        let item = format!("item {} of {}", position + 1, field.name);
        Err(Rejection::Refused(format!("on line {line}, {item} is {word}, and must be {allowed}")))
    }

    fn hidden(&mut self, walk: &mut Walk, id: FieldId, whole: Span) -> Result<Span, Rejection> {
        let field = &walk.layout.fields[id];
        let search = self.searches.last_mut().ok_or(Rejection::NoValue(id))?;
        let span = search.span(id, whole)?;
        if field.is_count {
            return Ok(search.pick(span, || hidden::guesses(&field.kind, self.cursor)));
        }
        search.doubt(id, span);
        Ok(span)
    }

    fn end_line(&mut self) -> Result<(), Rejection> {
        self.cursor.end_line().map_err(|word| self.refuse(format!("{} comes after the last value", quoted(word))))
    }

    fn sentinel(&mut self, line: &str) -> Result<(), Rejection> {
        let is_there = line.split_whitespace().all(|word| self.cursor.take(false) == word);
        if is_there {
            self.end_line()
        } else {
            Err(self.refuse(format!("the line {} must end the repeat", quoted(line))))
        }
    }

    fn begin_repeat(&mut self, _walk: &Walk, _repeat: RepeatId, _rounds: usize) -> Result<(), Rejection> {
        self.searches.extend(self.has_hidden.then(Search::default));
        Ok(())
    }

    fn begin_round(&mut self, _round: usize) {
        if let Some(search) = self.searches.last_mut() {
            *search = Search::new(self.cursor, self.is_lenient);
        }
    }

    fn end_round(&mut self) -> Result<(), Rejection> {
        // Text that is left over may call for another branch or count.
        if self.searches.len() == ROOT + 1 {
            self.finish()?;
        }
        self.searches.last_mut().map_or(Ok(()), Search::end)
    }

    fn end_repeat(&mut self) {
        self.searches.pop();
    }

    fn recover(&mut self, walk: &Walk, repeat: RepeatId, _failures: u32, stop: Rejection) -> Result<(), Rejection> {
        let Some(search) = self.searches.last_mut() else { return Err(stop) };
        let outcome = search.next(walk, &mut self.cursor, stop);
        self.is_lenient |= search.is_lenient;
        let is_tied = search.is_tied;
        let Err(stop) = outcome else { return Ok(()) };
        self.end_repeat();
        if is_tied && walk.layout.repeats[repeat].role == Role::OneOf {
            let reason = explain(walk.layout, stop, Some(self.cursor.line));
            return Err(Rejection::Refused(format!("no branch of `one_of` fits; for one, {reason}")));
        }
        Err(stop)
    }
}

/// The sign, and the digits after any leading zeros.
pub(crate) fn split_integer(word: &str) -> Option<(i64, &str)> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    let is_integer = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
    is_integer.then(|| (if word.starts_with('-') { -1 } else { 1 }, digits.trim_start_matches('0')))
}

fn quoted(word: &str) -> String {
    format!("`{}`", text::escape(&text::clip(word, 40)))
}

pub(crate) fn allowed(notation: &Notation, span: Span) -> String {
    let (low, high) = (notation.spell(span.low), notation.spell(span.high()));
    let steps =
        if span.step == 1 { String::new() } else { format!(" in steps of {}", notation.spell(span.step as i64)) };
    match notation {
        Notation::Words(words) => format!("one of {}", text::clip(&words.join(", "), 80)),
        Notation::Characters(all) => format!("one of {}", quoted(&all.iter().collect::<String>())),
        Notation::Number { .. } if span.last == 0 => low,
        Notation::Number { places: 0 } => format!("an integer from {low} to {high}{steps}"),
        Notation::Number { places } => format!("from {low} to {high}{steps}, with at most {places} decimal places"),
    }
}

//! Reading one field's value, and saying what is wrong with it.

use super::Reader;
use crate::{
    digits::Digits,
    expr::FieldId,
    layout::{CellForm, Field, LengthSource},
    span::{Notation, Span},
    table::TableFrame,
    walk::{Rejection, Supplier, Walk},
};
use grade_base::text;

impl<'a> Reader<'a> {
    pub(super) fn value(
        &self,
        word: &str,
        notation: &Notation,
        span: Span,
        name: impl Fn() -> String,
    ) -> Result<i64, Rejection> {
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
    pub(super) fn length(
        &mut self,
        walk: &mut Walk,
        id: FieldId,
        source: LengthSource,
        span: Span,
    ) -> Result<i64, Rejection> {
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
                let notation = if frame.is_node(column) { &Notation::INTEGER } else { &field.notation };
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
                let mut buffer = [0; 4];
                cells.push(self.value(
                    character.encode_utf8(&mut buffer),
                    &field.notation,
                    frame.span,
                    name(column),
                )?);
            }
        }
        Ok(())
    }

    pub(super) fn cells(&mut self, walk: &mut Walk, id: FieldId, frame: &TableFrame) -> Result<Vec<i64>, Rejection> {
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
}

/// The sign, and the digits after any leading zeros.
pub(crate) fn split_integer(word: &str) -> Option<(i64, &str)> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    let is_integer = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
    is_integer.then(|| (if word.starts_with('-') { -1 } else { 1 }, digits.trim_start_matches('0')))
}

pub(super) fn quoted(word: &str) -> String {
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

//! Reads an input against its layout. Stray whitespace is passed over, and the walk writes the usual spelling.

use super::{
    expr::FieldId,
    layout::{Counted, Field, Kind},
    span::{Notation, Span},
    table::Frame,
    walk::{MAX_INPUT_BYTES, Stop, Supplier, Walk},
};
use crate::{text, units::Size};

const BLANKS: [char; 4] = [' ', '\t', '\r', '\u{a0}'];

/// Leaves the input's bytes and trace in `walk`, or says why it is not legal.
pub fn read(walk: &mut Walk, input: &[u8]) -> Result<(), String> {
    let text = std::str::from_utf8(input).map_err(|_| "it is not UTF-8 text")?;
    let mut reader = Reader { rest: text.trim_start_matches('\u{feff}'), line: 1, line_begun: false };
    let outcome = walk.run(&mut reader).and_then(|()| reader.finish());
    outcome.map_err(|stop| match stop {
        Stop::Broken(condition) => format!("it must hold that {}", walk.layout.conditions[condition].text),
        Stop::NoValue(field) => format!("the values before {} leave none for it", walk.layout.fields[field].name),
        Stop::TooLarge => format!("it would have more than {}", Size(MAX_INPUT_BYTES)),
        Stop::Refused(reason) => reason,
    })
}

struct Reader<'a> {
    rest: &'a str,
    line: usize,
    line_begun: bool,
}

impl<'a> Reader<'a> {
    fn refuse(&self, reason: String) -> Stop {
        Stop::Refused(format!("on line {}, {reason}", self.line))
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest.split('\n').next().unwrap_or_default()
    }

    /// The next word, or with `spaces` all that is left of the line; and what follows it.
    fn peek(&self, spaces: bool) -> (&'a str, &'a str) {
        if spaces {
            let rest = self.rest.strip_prefix(' ').filter(|_| self.line_begun).unwrap_or(self.rest);
            return rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        }
        let rest = self.rest.trim_start_matches(BLANKS);
        rest.split_at(rest.find(|next| next == '\n' || BLANKS.contains(&next)).unwrap_or(rest.len()))
    }

    fn take(&mut self, spaces: bool) -> &'a str {
        let (word, rest) = self.peek(spaces);
        (self.rest, self.line_begun) = (rest, true);
        word
    }

    fn value(&self, word: &str, notation: &Notation, span: Span, name: impl Fn() -> String) -> Result<i64, Stop> {
        notation.read(word).filter(|value| span.contains(*value)).ok_or_else(|| {
            self.refuse(match word {
                "" => format!("{} is missing", name()),
                _ => format!("{} is {}, and must be {}", name(), quoted(word), allowed(notation, span)),
            })
        })
    }

    fn row(&mut self, field: &Field, frame: &Frame, length: usize, cells: &mut Vec<i64>) -> Result<(), Stop> {
        let name = |column: usize| move || format!("item {} of {}", column + 1, field.name);
        if field.notation.gap().is_some() {
            for column in 0..length {
                let notation = if frame.is_node(column) { &Notation::INTEGER } else { &field.notation };
                let word = self.take(false);
                cells.push(self.value(word, notation, frame.span_of(column), name(column))?);
            }
        } else if length > 0 {
            let word = self.take(field.notation.has_spaces());
            let found = word.chars().count();
            if found != length {
                let found = text::counted(found, "character");
                return Err(self.refuse(format!("{} has {found}, and must have {length}", field.name)));
            }
            for (column, character) in word.chars().enumerate() {
                cells.push(self.value(
                    character.encode_utf8(&mut [0; 4]),
                    &field.notation,
                    frame.span,
                    name(column),
                )?);
            }
        }
        Ok(())
    }

    fn finish(&self) -> Result<(), Stop> {
        match self.rest.split_whitespace().next() {
            Some(word) => {
                Err(Stop::Refused(format!("it should end after line {}, but {} follows", self.line - 1, quoted(word))))
            }
            None => Ok(()),
        }
    }
}

impl Supplier for Reader<'_> {
    fn number(&mut self, walk: &mut Walk, id: FieldId, span: Span) -> Result<i64, Stop> {
        let field = &walk.layout.fields[id];
        let Kind::Length(counted) = field.kind else {
            let word = self.take(false);
            return self.value(word, &field.notation, span, || field.name.clone());
        };
        let length = match counted {
            _ if span.last == 0 => return Ok(span.low),
            Counted::Words => self.rest_of_line().split(BLANKS).filter(|word| !word.is_empty()).count(),
            Counted::Characters { spaces } => self.peek(spaces).0.chars().count(),
            Counted::Rounds { lines_each } => self.rest.trim_end().lines().count().div_ceil(lines_each),
        };
        self.value(&length.to_string(), &field.notation, span, || field.name.clone())
    }

    fn table(&mut self, walk: &mut Walk, id: FieldId, frame: &Frame) -> Result<Vec<i64>, Stop> {
        let field = &walk.layout.fields[id];
        let mut cells = Vec::new();
        if field.table().is_some_and(|table| table.inline) {
            self.row(field, frame, frame.rows, &mut cells)?;
        } else {
            for _ in 0..frame.rows {
                self.row(field, frame, frame.columns, &mut cells)?;
                self.end_line()?;
            }
        }
        frame.flaw(&cells).map_or(Ok(cells), |flaw| Err(Stop::Refused(format!("{} {flaw}", field.name))))
    }

    fn end_line(&mut self) -> Result<(), Stop> {
        let (word, rest) = self.peek(false);
        if !word.is_empty() {
            return Err(self.refuse(format!("{} comes after the last value", quoted(word))));
        }
        (self.rest, self.line_begun) = (rest.strip_prefix('\n').unwrap_or(rest), false);
        self.line += 1;
        Ok(())
    }
}

fn quoted(word: &str) -> String {
    format!("`{}`", text::escape(&text::clip(word, 40)))
}

fn allowed(notation: &Notation, span: Span) -> String {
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

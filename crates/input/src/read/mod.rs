//! Reads an input against its layout. Stray whitespace is passed over, and the walk writes the usual spelling.

mod cursor;
mod hidden;
mod values;

use super::{
    expr::{Expr, FieldId, RepeatId},
    layout::{Kind, Layout, ROOT, Role},
    span::Span,
    table::TableFrame,
    walk::{MAX_INPUT_BYTES, Rejection, Supplier, Walk},
};
use cursor::Cursor;
use grade_base::units::Size;
use hidden::Search;
use values::quoted;

pub(crate) use values::{allowed, split_integer};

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

impl Reader<'_> {
    fn refuse(&self, reason: String) -> Rejection {
        Rejection::Refused(format!("on line {}, {reason}", self.cursor.line))
    }

    fn finish(&self) -> Result<(), Rejection> {
        let Some(word) = self.cursor.rest.split_whitespace().next() else { return Ok(()) };
        let last_line = self.cursor.line - 1;
        Err(Rejection::Refused(format!("it should end after line {last_line}, but {} follows", quoted(word))))
    }
}

impl Supplier for Reader<'_> {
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
        self.cells(walk, id, frame)
    }

    fn is_exact(&self) -> bool {
        true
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

    fn hidden_cells(
        &mut self,
        walk: &mut Walk,
        id: FieldId,
        frame: &TableFrame,
    ) -> Result<Option<Vec<Span>>, Rejection> {
        (0..frame.cells()).map(|cell| self.hidden(walk, id, frame.span_of(cell)).map(Some)).collect()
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
        let outcome = search.next(walk.layout, &mut self.cursor, walk.work, stop);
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

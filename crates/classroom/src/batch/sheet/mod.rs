//! Tables as teachers save them, and copies of them with a few cells changed.

mod delimited;
mod workbook;

use grade_base::{
    diagnostic::Diagnostic,
    text,
    units::{MIB, Size},
};
use grade_report::record::Points;
use std::{collections::BTreeMap, fs::File, io::Read, path::Path};
use unicode_normalization::UnicodeNormalization;

const MAX_BYTES: u64 = 16 * MIB;
const MAX_ROWS: usize = 50_000;
const MAX_COLUMNS: usize = 2_000;

/// Rows and columns count from 0. A row may be shorter than the others.
#[derive(Debug, Default)]
pub struct Table {
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).map_or("", String::as_str)
    }

    /// The cells of a column below the row `header`, without the empty ones.
    pub fn values_below(&self, header: Option<usize>, column: usize) -> Vec<&str> {
        let rows = header.map_or(0, |row| row + 1)..self.rows.len();
        rows.map(|row| self.cell(row, column)).filter(|cell| !cell.is_empty()).collect()
    }
}

/// New content for cells, by row and then by column.
pub(super) type Edits = BTreeMap<usize, BTreeMap<usize, Content>>;

pub enum Content {
    Number(Points),
    Text(String),
}

pub struct Sheet {
    pub name: String,
    /// A text file has one table, and a workbook one for each visible worksheet.
    pub tables: Vec<Table>,
    original: Original,
}

enum Original {
    Delimited(delimited::Delimited),
    Workbook(workbook::Workbook),
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(path.display().to_string(), Self::bytes_at(path)?)
    }

    /// Reads just enough of a file that is too large for `parse` to refuse it.
    pub(super) fn bytes_at(path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        read.map_err(|error| Diagnostic::unreadable(path, &error))?;
        Ok(bytes)
    }

    /// Parses a sheet. The format is told from the content, since an LMS may name tab-separated text `.xls`.
    pub fn parse(name: String, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let parsed = if bytes.len() as u64 > MAX_BYTES {
            Err(format!("it is larger than {}", Size(MAX_BYTES)))
        } else if bytes.starts_with(b"PK\x03\x04") {
            workbook::Workbook::parse(bytes).map(|(book, tables)| (Original::Workbook(book), tables))
        } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            Err("it is in the old Excel format, or has a password".into())
        } else {
            delimited::Delimited::parse(&bytes).map(|(text, table)| (Original::Delimited(text), vec![table]))
        };
        let (original, tables) = parsed.map_err(|reason| {
            Diagnostic::new(format!("cannot read {name}: {reason}")).fix("save the list of students as CSV or xlsx")
        })?;
        Ok(Self { name, tables, original })
    }

    /// The whole file with these cells of one table replaced. A text file writes its numbers with `decimal_mark`.
    pub fn edited(&self, table: usize, edits: &Edits, decimal_mark: char) -> Result<Vec<u8>, Diagnostic> {
        let edited = match &self.original {
            Original::Delimited(text) => text.edited(edits, decimal_mark),
            Original::Workbook(book) => book.edited(table, edits).map_err(|error| format!("{error:#}")),
        };
        edited.map_err(|reason| Diagnostic::new(format!("cannot fill {}: {reason}", self.name)))
    }

    /// A warning that the encoding was guessed, with a cell by which to check the guess.
    pub fn guessed_encoding(&self) -> Option<String> {
        let Original::Delimited(delimited) = &self.original else { return None };
        let encoding = text::encoding_name(delimited.decoded.is_guess.then_some(delimited.decoded.encoding)?);
        // The last such cell is likelier to be a name than a heading.
        let cell = self.tables[0].rows.iter().flatten().rfind(|cell| !cell.is_ascii())?;
        Some(format!(
            "{} is not Unicode, and was read as {encoding}, which gives `{}`; if that is wrong, name its encoding with --encoding",
            self.name,
            text::clip(cell, 40)
        ))
    }

    pub fn is_comma_separated(&self) -> bool {
        matches!(&self.original, Original::Delimited(text) if text.separator == ',')
    }
}

/// Parses a grade with a decimal point or comma. `1,234` gives None, as its comma may separate thousands.
pub(super) fn number(cell: &str) -> Option<f64> {
    let cell: String = cell.nfkc().collect();
    let is_grouped = cell.split_once(',').is_some_and(|(_, fraction)| fraction.len() == 3);
    let is_plain = !cell.starts_with(['+', '-']);
    cell.replace(',', ".").parse().ok().filter(|number: &f64| is_plain && !is_grouped && number.is_finite())
}

/// Drops what is invisible in a spreadsheet, and the `="007"` and `'007` that keep an id text.
fn clean_cell(cell: &str) -> String {
    let visible: String =
        cell.nfc().filter(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}')).collect();
    let spaced = visible.split_whitespace().collect::<Vec<_>>().join(" ");
    let quoted = spaced.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let marked = spaced.strip_prefix('\'').filter(|rest| super::words::is_number(rest));
    quoted.or(marked).unwrap_or(&spaced).to_owned()
}

fn check_place(row: usize, column: usize) -> Result<(), String> {
    match row < MAX_ROWS && column < MAX_COLUMNS {
        true => Ok(()),
        false => Err(format!("it has more than {MAX_ROWS} rows or {MAX_COLUMNS} columns")),
    }
}

/// Replaces spans of a text. The edits must be in order and not overlap.
fn splice(text: &str, edits: impl IntoIterator<Item = (std::ops::Range<usize>, String)>) -> String {
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for (span, replacement) in edits {
        edited.push_str(&text[copied..span.start]);
        edited.push_str(&replacement);
        copied = span.end;
    }
    edited + &text[copied..]
}

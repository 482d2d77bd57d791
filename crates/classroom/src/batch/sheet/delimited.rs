//! CSV and other delimited text. The `csv` crate does not tell where a cell stands, which changing one in place needs.

use super::{Content, Edits, Table, check_place, clean_cell, splice};
use encoding_rs::{UTF_16BE, UTF_16LE};
use grade_base::text::{self, Decoded};
use std::ops::Range;

/// On a tie the last separator wins, so the one that is likeliest to be text within a cell comes first.
const SEPARATORS: [char; 4] = [',', '|', ';', '\t'];

/// Where each row's cells stand, quotes included.
type Spans = Vec<Vec<Range<usize>>>;

pub(super) struct Delimited {
    pub decoded: Decoded,
    /// Encoding the text gives the original bytes again.
    lossless: bool,
    pub separator: char,
    spans: Spans,
}

impl Delimited {
    pub(super) fn parse(bytes: &[u8]) -> Result<(Self, Table), String> {
        let decoded = text::decode(bytes);
        let text = decoded.text.trim_end_matches(['\x1a', '\0']);
        if text.contains('\0') {
            return Err("it is not text".into());
        } else if text.trim_start().starts_with('<') {
            return Err("it is a web page or XML".into());
        }
        let declared = text.strip_prefix("sep=").and_then(|rest| rest.chars().next()).filter(char::is_ascii);
        let separator = declared.unwrap_or_else(|| likeliest_separator(text));
        let (spans, complete) = cells(text, separator);
        complete?;
        let row = |spans: &Vec<Range<usize>>| spans.iter().map(|span| value(&text[span.clone()])).collect();
        let mut rows: Vec<Vec<String>> = spans.iter().map(row).collect();
        if declared.is_some() {
            rows[0].clear();
        }
        let lossless = encode(&decoded, &decoded.text) == bytes;
        Ok((Self { decoded, lossless, separator, spans }, Table { rows }))
    }

    pub(super) fn edited(&self, edits: &Edits, decimal_mark: char) -> Result<Vec<u8>, String> {
        if !self.lossless {
            let encoding = self.decoded.encoding.name();
            return Err(format!("some of it is not valid {encoding}, and a copy would change that"));
        }
        let text = &self.decoded.text;
        let mut changes = Vec::new();
        for (row, contents) in edits {
            let cells = &self.spans[*row];
            let row_end = cells.last().map_or(0, |span| span.end);
            let mut width = cells.len();
            for (column, content) in contents {
                let was_quoted = cells.get(*column).is_some_and(|span| text[span.clone()].starts_with('"'));
                let cell = self.written(content, decimal_mark, was_quoted);
                if let Some(span) = cells.get(*column) {
                    changes.push((span.clone(), cell));
                    continue;
                }
                let separators = self.separator.to_string().repeat(column + 1 - width);
                changes.push((row_end..row_end, separators + &cell));
                width = column + 1;
            }
        }
        Ok(encode(&self.decoded, &splice(text, changes)))
    }

    fn written(&self, content: &Content, decimal_mark: char, was_quoted: bool) -> String {
        match content {
            Content::Number(points) => {
                let number = points.to_string().replace('.', &decimal_mark.to_string());
                if was_quoted || number.contains(self.separator) { format!("\"{number}\"") } else { number }
            }
            Content::Text(text) => {
                let can_hold = |letter: char| !self.decoded.encoding.encode(&letter.to_string()).2;
                let held: String = text.chars().map(|letter| if can_hold(letter) { letter } else { '?' }).collect();
                format!("\"{}\"", held.replace('"', "\"\""))
            }
        }
    }
}

/// The separator that divides the most rows.
fn likeliest_separator(text: &str) -> char {
    let divided = |separator: &char| cells(text, *separator).0.iter().filter(|row| row.len() > 1).count();
    SEPARATORS.into_iter().max_by_key(divided).unwrap_or(',')
}

/// The rows as far as they can be read, and the first fault. A row with a fault counts for its separator too.
fn cells(text: &str, separator: char) -> (Spans, Result<(), String>) {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    let (mut start, mut within_limits) = (0, Ok(()));
    while start < text.len() || !row.is_empty() {
        let Some(unquoted) = past_quotes(text, start) else {
            let line = text[..start].matches('\n').count() + 1;
            rows.push(row);
            return (rows, Err(format!("the quote that opens on line {line} never closes")));
        };
        let end = text[unquoted..].find([separator, '\r', '\n']).map_or(text.len(), |length| unquoted + length);
        match check_place(rows.len(), row.len()) {
            Ok(()) => row.push(start..end),
            Err(fault) if end > start => within_limits = Err(fault),
            Err(_) => {}
        }
        let rest = &text[end..];
        if !rest.starts_with(separator) && !row.is_empty() {
            rows.push(std::mem::take(&mut row));
        }
        start = end + if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
    }
    (rows, within_limits)
}

/// Where the quoted part of the cell at `start` ends; `start` itself when it has none.
fn past_quotes(text: &str, start: usize) -> Option<usize> {
    let opening = text.len() - text[start..].trim_start_matches(' ').len();
    let mut end = opening;
    while text[end..].starts_with('"') {
        end += text[end + 1..].find('"')? + 2;
    }
    Some(if end == opening { start } else { end })
}

fn value(cell: &str) -> String {
    match cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => clean_cell(&quoted.replace("\"\"", "\"")),
        None => clean_cell(cell),
    }
}

fn encode(like: &Decoded, text: &str) -> Vec<u8> {
    let text = if like.had_bom { format!("\u{feff}{text}") } else { text.to_owned() };
    // encoding_rs reads UTF-16 but does not write it.
    if like.encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if like.encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        like.encoding.encode(&text).0.into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use grade_report::record::Points;

    fn rows(text: &str) -> Vec<Vec<String>> {
        Delimited::parse(text.as_bytes()).unwrap().1.rows
    }

    fn filled(text: &str, column: usize, score: f64, decimal_mark: char) -> String {
        let (sheet, _) = Delimited::parse(text.as_bytes()).unwrap();
        let edits = Edits::from([(1, [(column, Content::Number(Points(score)))].into())]);
        String::from_utf8(sheet.edited(&edits, decimal_mark).unwrap()).unwrap()
    }

    #[test]
    fn reads_any_separator_and_line_end() {
        let expected = [["id", "name"], ["007", "Student, \"A\""]];
        assert_eq!(rows("id,name\r\n007, \"Student, \"\"A\"\"\"\r\n"), expected);
        assert_eq!(rows("\u{feff}id;name\r=\"007\";Student,\u{a0}\"A\""), expected);
        assert_eq!(rows("id\tname\n'007\tStudent, \"A\" \n"), expected);
        assert_eq!(rows("sep=:\na:b,c\n")[1], ["a", "b,c"]);
        assert_eq!(rows("a,\n\nb,"), [vec!["a", ""], vec![""], vec!["b", ""]]);
    }

    #[test]
    fn names_the_fault() {
        let fault = |text: &str| Delimited::parse(text.as_bytes()).err().unwrap();
        assert_eq!(fault("id,name\n1,\"A\n2,B\n"), "the quote that opens on line 2 never closes");
        assert!(fault(&format!("id,name{0}\n1,A;B{0}", ",c".repeat(2000))).contains("2000 columns"));
        assert!(fault(&"1,A\n".repeat(50_001)).contains("more than 50000 rows"));
    }

    #[test]
    fn changes_only_the_cell() {
        assert_eq!(filled("a,b,c\r\n\"x\ny\" ,\"\", z\r\n", 1, 50.0, '.'), "a,b,c\r\n\"x\ny\" ,\"50\", z\r\n");
        assert_eq!(filled("a;b;c\nx\n\n", 2, 12.5, '.'), "a;b;c\nx;;12.5\n\n");
        assert_eq!(filled("a,b,c\nx,,\"100,00\"", 1, 12.5, ','), "a,b,c\nx,\"12,5\",\"100,00\"");
    }
}

//! xlsx files. A copy is made by editing one worksheet's XML, so that styles and other sheets stay as they are.

use super::{Content, Edits, Table, check_place, clean_cell, splice};
use anyhow::{Context, Result, bail};
use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use grade_base::{
    archive::Archive,
    units::{MIB, Size},
};
use roxmltree::{Document, Node};
use rust_xlsxwriter::utility::row_col_to_cell;
use std::{
    io::{self, Cursor, Write},
    ops::Range,
};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const MAX_UNPACKED_BYTES: u64 = 128 * MIB;
const MAX_CELLS: usize = 5_000_000;
const WORKBOOK: &str = "xl/workbook.xml";

pub(super) struct Workbook {
    bytes: Vec<u8>,
    /// The worksheet of each table.
    names: Vec<String>,
}

impl Workbook {
    pub(super) fn parse(bytes: Vec<u8>) -> Result<(Self, Vec<Table>), String> {
        check_size(&bytes)?;
        let mut book = Xlsx::new(Cursor::new(&bytes)).map_err(|error| format!("it is not an xlsx file ({error})"))?;
        let sheets = book.sheets_metadata().iter();
        let shown = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
        let names: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
        let mut allowed = MAX_CELLS;
        let tables = names.iter().map(|name| table(&mut book, name, &mut allowed)).collect::<Result<_>>();
        let tables = tables.map_err(|error| error.to_string())?;
        Ok((Self { bytes, names }, tables))
    }

    pub(super) fn edited(&self, table: usize, edits: &Edits) -> Result<Vec<u8>> {
        let mut original = ZipArchive::new(Cursor::new(&self.bytes))?;
        let mut part = |path: &str| anyhow::Ok(io::read_to_string(original.by_name(path).context(path.to_owned())?)?);
        let workbook = part(WORKBOOK)?;
        let path = worksheet_path(&workbook, &part("xl/_rels/workbook.xml.rels")?, &self.names[table])?;
        let edited = [(&*path, with_cells(&part(&path)?, edits)?), (WORKBOOK, recalculating(&workbook)?)];
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..original.len() {
            let file = original.by_index_raw(index)?;
            match edited.iter().find(|(path, _)| path.as_bytes() == file.name_raw()) {
                None => copy.raw_copy_file(file)?,
                Some((path, xml)) => {
                    copy.start_file(*path, SimpleFileOptions::default())?;
                    copy.write_all(xml.as_bytes())?;
                }
            }
        }
        Ok(copy.finish()?.into_inner())
    }
}

/// Unpacks the workbook once to check its size, because calamine would trust the sizes that it states.
fn check_size(bytes: &[u8]) -> Result<(), String> {
    let (mut archive, entries) = Archive::open(Cursor::new(bytes), None)?;
    let mut allowed = MAX_UNPACKED_BYTES;
    for entry in entries {
        let content = entry.content?;
        let left = allowed.checked_sub(content.size);
        allowed = left.ok_or_else(|| format!("it unpacks to more than {}", Size(MAX_UNPACKED_BYTES)))?;
        let unpacked = archive.read(content).and_then(|mut reader| io::copy(&mut reader, &mut io::sink()));
        unpacked.map_err(|error| format!("it is damaged ({error})"))?;
    }
    Ok(())
}

fn table(book: &mut Xlsx<Cursor<&Vec<u8>>>, name: &str, allowed: &mut usize) -> Result<Table> {
    let mut reader = book.worksheet_cells_reader(name)?;
    let mut rows: Vec<Vec<String>> = Vec::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id()? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        // The format `000` shows the number 7 as the id 007.
        let digits = format.map(|format| &format.format_code).filter(|code| code.bytes().all(|byte| byte == b'0'));
        let is_percent = format.is_some_and(|format| format.format_code.ends_with('%'));
        let text = match (Data::from(cell.get_value().clone()), digits) {
            (Data::Float(number), Some(digits)) => format!("{number:0width$}", width = digits.len().min(32)),
            (Data::Float(share), None) if is_percent => format!("{}%", (share * 1e8).round() / 1e6),
            (Data::DateTime(moment), _) if moment.is_datetime() => date_text(moment),
            (value, _) => clean_cell(&value.to_string()),
        };
        if text.is_empty() {
            continue;
        }
        let (row, column) = cell.get_position();
        let (row, column) = (row as usize, column as usize);
        check_place(row, column).map_err(anyhow::Error::msg)?;
        let (height, width) = (rows.len().max(row + 1), rows.get(row).map_or(0, Vec::len));
        let added = height - rows.len() + (column + 1).saturating_sub(width) + text.len() / 32;
        *allowed = allowed.checked_sub(added).with_context(|| format!("it has more than {MAX_CELLS} cells"))?;
        rows.resize_with(height, Vec::new);
        rows[row].resize(width.max(column + 1), String::new());
        rows[row][column] = text;
    }
    Ok(Table { rows })
}

/// A date cell as text. Midnight is written as the day alone, since a cell cannot tell them apart and people mostly
/// mean the day.
fn date_text(moment: ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    match (hour, minute, second) {
        (0, 0, 0) => format!("{year}-{month:02}-{day:02}"),
        _ => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"),
    }
}

fn elements<'a, 'text>(within: Node<'a, 'text>, name: &'static str) -> impl Iterator<Item = Node<'a, 'text>> {
    within.descendants().filter(move |node| node.tag_name().name() == name)
}

fn worksheet_path(workbook: &str, relations: &str, name: &str) -> Result<String> {
    let (workbook, relations) = (Document::parse(workbook)?, Document::parse(relations)?);
    let target = || {
        let sheet = elements(workbook.root(), "sheet").find(|sheet| sheet.attribute("name") == Some(name))?;
        let id = sheet.attributes().find(|attribute| attribute.name() == "id")?.value();
        elements(relations.root(), "Relationship").find(|node| node.attribute("Id") == Some(id))?.attribute("Target")
    };
    let target = target().context("its worksheet cannot be found")?;
    Ok(target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned))
}

/// The workbook's XML with a request to recalculate on opening. Otherwise formulas would show their stale stored
/// values.
fn recalculating(workbook: &str) -> Result<String> {
    let document = Document::parse(workbook)?;
    let settings = elements(document.root(), "calcPr").find(|node| !node.has_attribute("fullCalcOnLoad"));
    let place = settings.map(|node| node.range().start + prefix(workbook, node).len() + "<calcPr".len());
    Ok(splice(workbook, place.map(|place| (place..place, r#" fullCalcOnLoad="1""#.to_owned()))))
}

/// The `x:` of `<x:row>`, which some libraries write.
fn prefix<'a>(xml: &'a str, node: Node) -> &'a str {
    let tag = xml[node.range().start + 1..].split([' ', '\t', '\r', '\n', '/', '>']).next().unwrap_or_default();
    tag.strip_suffix(node.tag_name().name()).unwrap_or_default()
}

/// Pairs rows or cells with their index from 0. One with no `r` attribute follows the one before it.
fn placed<'a, 'text>(
    nodes: impl Iterator<Item = Node<'a, 'text>>,
    place: fn(&str) -> Option<usize>,
) -> Vec<(usize, Node<'a, 'text>)> {
    let mut count = 0;
    let number = |node: Node<'a, 'text>| {
        count = node.attribute("r").and_then(place).unwrap_or(count + 1).max(1);
        (count - 1, node)
    };
    nodes.map(number).collect()
}

fn column_number(cell: &str) -> Option<usize> {
    let letters = cell.bytes().take_while(u8::is_ascii_uppercase).take(3);
    Some(letters.fold(0, |number, letter| number * 26 + usize::from(letter - b'A') + 1))
}

fn with_cells(xml: &str, edits: &Edits) -> Result<String> {
    let document = Document::parse(xml)?;
    let mut changes: Vec<(Range<usize>, String)> = Vec::new();
    for (row, node) in placed(elements(document.root(), "row"), |number| number.parse().ok()) {
        let Some(contents) = edits.get(&row) else { continue };
        let cells = placed(elements(node, "c"), column_number);
        for (&column, content) in contents {
            let place = row_col_to_cell(row as u32, column as u16);
            let (span, style) = match cells.iter().find(|(other, _)| *other >= column) {
                Some((other, cell)) if *other > column => (cell.range().start..cell.range().start, None),
                Some((_, cell)) if elements(*cell, "f").next().is_some() => bail!("cell {place} holds a formula"),
                Some((_, cell)) => (cell.range(), cell.attribute("s").and_then(|style| style.parse::<u32>().ok())),
                None => {
                    let end = cells.last().context("a row has no cells")?.1.range().end;
                    (end..end, None)
                }
            };
            let style = style.map(|style| format!(r#" s="{style}""#)).unwrap_or_default();
            let x = prefix(xml, node);
            let rest = match content {
                Content::Number(score) => format!("><{x}v>{score}</{x}v>"),
                Content::Text(text) => {
                    let text = quick_xml::escape::escape(text);
                    format!(r#" t="inlineStr"><{x}is><{x}t xml:space="preserve">{text}</{x}t></{x}is>"#)
                }
            };
            changes.push((span, format!(r#"<{x}c r="{place}"{style}{rest}</{x}c>"#)));
        }
    }
    Ok(splice(xml, changes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_replaced_or_put_in_order() {
        let row = |cells: &str| format!(r#"<x:w xmlns:x="x"><x:row r="2">{cells}</x:row></x:w>"#);
        let edits = Edits::from([(1, [(1, Content::Number(grade_report::record::Points(7.5)))].into())]);
        let filled = |cells: &str| with_cells(&row(cells), &edits).map_err(|error| error.to_string());
        let new = r#"<x:c r="B2"><x:v>7.5</x:v></x:c>"#;
        assert_eq!(filled("<x:c/>"), Ok(row(&format!("<x:c/>{new}"))));
        assert_eq!(filled(r#"<x:c r="AA2"/>"#), Ok(row(&format!(r#"{new}<x:c r="AA2"/>"#))));
        assert_eq!(
            filled(r#"<x:c r="B2" t="s" s="3"><x:v>0</x:v></x:c>"#),
            Ok(row(&new.replacen('>', r#" s="3">"#, 1)))
        );
        assert_eq!(filled(r#"<x:c r="B2"><x:f>A1</x:f></x:c>"#), Err("cell B2 holds a formula".into()));
    }

    #[test]
    fn formulas_are_worked_out_again() {
        assert_eq!(recalculating(r#"<w><calcPr a="1"/></w>"#).unwrap(), r#"<w><calcPr fullCalcOnLoad="1" a="1"/></w>"#);
    }
}

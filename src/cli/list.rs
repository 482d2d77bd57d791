//! `grade list`

use super::{
    exit::{self, Exit},
    output::{self, Listing},
};
use crate::bundled;
use anyhow::Result;
use grade_base::text;
use grade_judge::problem::{Collection, Listed};
use grade_lang::config::Config;
use serde::Serialize;
use std::collections::HashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthStr;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Only the problems with this in their id or title, those of the collections too
    text: Option<String>,
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    format: Listing,
}

#[derive(Serialize)]
struct Entry {
    id: String,
    title: String,
    /// Null for a bundled problem.
    folder: Option<String>,
}

/// Lists the problems. A broken one is reported, and the others are still listed.
pub(super) fn run(args: Args) -> Result<Exit> {
    let catalog = bundled::catalog(&Config::find()?);
    let (mut entries, mut exit) = (Vec::new(), Exit::Success);
    for id in catalog.ids() {
        match catalog.load(id) {
            Ok(problem) => {
                let folder = problem.origin.folder.map(|folder| folder.display().to_string());
                entries.push(Entry { id: problem.id, title: problem.title, folder });
            }
            Err(error) => exit = exit.max(exit::explain(&error)),
        }
    }
    if let Some(text) = &args.text {
        let mut seen = HashSet::new();
        let listed = catalog.collections.iter().flat_map(Collection::problems).filter(|it| seen.insert(it.id.clone()));
        for Listed { id, title, folder } in listed {
            entries.push(Entry { id, title, folder: Some(folder.display().to_string()) });
        }
        let wanted = folded(text);
        entries.retain(|entry| folded(&entry.id).contains(&wanted) || folded(&entry.title).contains(&wanted));
        if entries.is_empty() {
            output::remark(&format!("No problem has `{}` in its id or title.\n", text::escape(text)));
        }
    } else if !catalog.collections.is_empty() {
        output::remark("`grade list TEXT` searches the collections too.\n");
    }
    args.format.print(&serde_json::json!({ "problems": entries }), || table(&entries))?;
    Ok(exit)
}

/// The text in lower case without spaces, and with Hangul composed however it was typed.
fn folded(text: &str) -> String {
    text.nfc().filter(|next| !next.is_whitespace()).flat_map(char::to_lowercase).collect()
}

fn table(entries: &[Entry]) -> String {
    let cells =
        |entry: &Entry| [&entry.id, &entry.title, entry.folder.as_deref().unwrap_or("bundled")].map(text::escape);
    let rows: Vec<[String; 3]> = entries.iter().map(cells).collect();
    let widest = [0, 1].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    rows.iter()
        .map(|[id, title, place]| {
            format!("{}  {}  {place}\n", text::padded(id, widest[0]), text::padded(title, widest[1]))
        })
        .collect()
}

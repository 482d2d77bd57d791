//! `grade sources`

use super::{
    exit::{self, Exit},
    output::{self, Listing},
};
use anyhow::Result;
use grade_base::{
    progress::Progress,
    text::{self, counted},
};
use grade_judge::problem::{Collection, Sources};
use serde::Serialize;

#[derive(clap::Subcommand)]
pub(super) enum Action {
    /// Make a collection's problems known by their paths in it, such as boj/1000
    Add {
        name: String,
        /// A folder, which stays where it is, or a URL to clone into your data folder
        #[arg(value_name = "PATH|GIT-URL")]
        place: String,
    },
    /// List the collections
    List {
        #[arg(long, value_name = "FORMAT", default_value = "human")]
        format: Listing,
    },
    /// Fetch what is new in one cloned collection, or in all
    Update { name: Option<String> },
    /// Forget a collection, and delete it if it was cloned
    Remove { name: String },
}

#[derive(Serialize)]
struct Entry {
    name: String,
    problems: usize,
    folder: String,
    /// Null unless it was cloned.
    url: Option<String>,
}

pub(super) fn run(action: Action, progress: &Progress) -> Result<Exit> {
    let sources = Sources::open();
    match action {
        Action::Add { name, place } => {
            let stage = progress.stage(format!("Adding {place}"), None);
            let problems = counted(sources.add(&name, &place)?, "problem");
            drop(stage);
            output::print(format!("Added {name}, with {problems}. `grade list TEXT` searches them.\n"))?;
        }
        Action::List { format } => list(&sources.all(), format)?,
        Action::Update { name } => {
            let named = name.map(|name| sources.named(&name)).transpose()?;
            return update(&named.map_or_else(|| sources.all(), |only| vec![only]), progress);
        }
        Action::Remove { name } => {
            let fate = if sources.remove(&name)?.is_clone { "deleted its clone" } else { "left its folder as it is" };
            output::print(format!("Removed {name}, and {fate}.\n"))?;
        }
    }
    Ok(Exit::Success)
}

fn list(collections: &[Collection], format: Listing) -> Result<()> {
    let entry = |collection: &Collection| Entry {
        name: collection.name.clone(),
        problems: collection.problems().len(),
        folder: collection.folder.display().to_string(),
        url: collection.origin(),
    };
    let entries: Vec<Entry> = collections.iter().map(entry).collect();
    let line = |Entry { name, problems, folder, url }: &Entry| {
        format!("{name}  {}  {}\n", counted(*problems, "problem"), text::escape(url.as_ref().unwrap_or(folder)))
    };
    format.print(&serde_json::json!({ "sources": entries }), || match entries.is_empty() {
        true => "No sources. `grade sources add NAME PATH|GIT-URL` adds one.\n".into(),
        false => entries.iter().map(line).collect(),
    })
}

/// Updates the cloned collections. One that cannot be reached does not stop the others.
fn update(collections: &[Collection], progress: &Progress) -> Result<Exit> {
    let mut exit = Exit::Success;
    for collection @ Collection { name, .. } in collections {
        if !collection.is_clone {
            output::print(format!("{name} is a folder of your own, and is read as it is.\n"))?;
            continue;
        }
        let stage = progress.stage(format!("Updating {name}"), None);
        let updated = collection.update();
        drop(stage);
        progress.check()?;
        match updated {
            Ok(()) => output::print(format!("Updated {name}: {}.\n", counted(collection.problems().len(), "problem")))?,
            Err(mistake) => exit = exit.max(exit::explain(&mistake.into())),
        }
    }
    Ok(exit)
}

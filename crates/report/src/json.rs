//! JSON that is also safe to show in a terminal or a CI log.

use grade_base::text;
use serde::Serialize;
use std::fmt::Write;

pub(crate) fn render(value: &impl Serialize) -> serde_json::Result<String> {
    let json = serde_json::to_string_pretty(value)?;
    let mut safe = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        // Control characters and CI commands can only occur inside a JSON string, where `\u` spells the same character.
        if character != '\n' && text::is_unprintable(character) || text::completes_command(&safe, character) {
            _ = write!(safe, "\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    Ok(safe + "\n")
}

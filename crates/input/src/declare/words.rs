//! Choices and alphabets.

use super::spec::{Node, Result, Spec};

const MAX_WORDS: usize = 1000;

/// The problem's items that the group keeps.
pub(super) fn subset<T: Ord>(spec: &Spec, read: fn(&Node) -> Result<Vec<T>>) -> Result<Vec<T>> {
    let mut items = read(&spec.node)?;
    if let Some(node) = &spec.narrowed {
        let mut kept = read(node)?;
        kept.sort_unstable();
        items.retain(|item| kept.binary_search(item).is_ok());
        if items.len() < kept.len() {
            return Err(node.widens());
        }
    }
    Ok(items)
}

pub(super) fn is_invisible(character: char) -> bool {
    character.is_whitespace() || grade_base::text::is_unprintable(character)
}

pub(super) fn choices(node: &Node) -> Result<Vec<String>> {
    let entries = if node.value.is_string() { vec![node.clone()] } else { node.entries()? };
    if entries.is_empty() || entries.len() > MAX_WORDS {
        return Err(node.mistake(format!("a choice takes 1 to {MAX_WORDS} words"), "write it as [add, remove]"));
    }
    let mut words: Vec<String> = Vec::new();
    for entry in entries {
        let word = entry.text()?;
        let is_unreadable = word.split(' ').any(|part| part.is_empty() || part.contains(is_invisible));
        if is_unreadable || words.iter().any(|earlier| earlier == word) {
            return Err(entry
                .mistake(format!("`{word}` cannot be a choice"), "list each once, with only single spaces inside it"));
        }
        if word.split_once("..").is_some_and(|(low, _)| low.parse::<i64>().is_ok()) {
            return Err(entry.mistake(format!("`{word}` is a range, not a word to choose"), "leave out the brackets"));
        }
        words.push(word.to_owned());
    }
    let is_power = |word: &String| {
        let parts = word.split_once(['e', '^']);
        parts.is_some_and(|(base, power)| base.parse::<f64>().is_ok() && power.parse::<u8>().is_ok())
    };
    if let [low, high] = &words[..]
        && is_power(high)
    {
        let message = format!("this is a choice between the words `{low}` and `{high}`");
        return Err(node.mistake(message, format!("write {low}..{high} for a range, or write the numbers in full")));
    }
    Ok(words)
}

/// The characters that are written as in `0-9A-F`, in order.
pub(super) fn alphabet(node: &Node) -> Result<Vec<char>> {
    let written: Vec<char> = node.text()?.chars().collect();
    refuse_foreign_range(node, &written)?;
    let (mut rest, mut all) = (&written[..], std::collections::BTreeSet::new());
    while let [first, after @ ..] = rest {
        let last;
        (last, rest) = match after {
            ['-', last, after @ ..] if first.is_alphanumeric() && last.is_alphanumeric() => (last, after),
            _ => (first, after),
        };
        if first > last {
            return Err(node.mistake(format!("the range {first}-{last} is empty"), format!("write {last}-{first}")));
        }
        all.extend(*first..=*last);
    }
    if all.is_empty() || all.iter().any(|next| is_invisible(*next) && *next != ' ') {
        return Err(node.mistake("an alphabet needs printable characters", "write it as a-z, 0-9A-F or \".#\""));
    }
    Ok(all.into_iter().collect())
}

/// Refuses `a..z`, `[a-z]` and the like, which would be read as a few characters and not as a range.
fn refuse_foreign_range(node: &Node, written: &[char]) -> Result<()> {
    let is_dotted =
        |part: &&[char]| matches!(part, [low, '.', '.', high] if low.is_alphanumeric() && high.is_alphanumeric());
    let dotted = written.windows(4).find(is_dotted);
    let fix = match (written, dotted) {
        (['[', first, '-', .., ']'], _) if first.is_alphanumeric() => "leave out the brackets".into(),
        ([' ' | '!', '-', '~'], _) => "a range joins letters or digits, so list the other characters one by one".into(),
        (_, Some([first, _, _, last])) => format!("write {first}-{last}"),
        _ => return Ok(()),
    };
    Err(node.mistake(format!("`{}` is not how an alphabet's range is written", node.text()?), fix))
}

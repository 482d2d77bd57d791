//! A group's `with`, which narrows the values that the problem declares.

use super::{
    spec::{Node, Result},
    words,
};
use crate::layout::Layout;
use grade_base::diagnostic;

#[derive(Default)]
pub(super) struct Narrowing<'a> {
    pub with: Option<Node<'a>>,
    /// The name and the word of each choice in a branch, before the group narrows it.
    pub offered: Vec<(String, String)>,
}

impl<'a> Narrowing<'a> {
    /// What the group says of the value with this name.
    pub(super) fn of(&self, name: &str) -> Option<Node<'a>> {
        self.with.as_ref()?.get(name)
    }

    pub(super) fn is_offered(&self, name: &str, word: &str) -> bool {
        self.offered.iter().any(|offered| offered.0 == name && offered.1 == word)
    }

    pub(super) fn check_narrowed_names(&self, layout: &Layout) -> Result<()> {
        let Some(with) = &self.with else { return Ok(()) };
        let named = layout.fields.iter().filter(|field| field.is_named());
        let names: Vec<&str> = named.map(|field| field.name.as_str()).collect();
        self.check_narrowed_words(with)?;
        let Some(unknown) = with.keys().into_iter().find(|name| !names.contains(name)) else {
            return with.refuse_blanks();
        };
        let fix = match diagnostic::near(unknown, names.iter().copied())[..] {
            [meant] => format!("did you mean `{meant}`?"),
            _ => format!("use one of: {}", names.join(", ")),
        };
        Err(with.child(unknown).mistake(format!("the input has no value named `{unknown}`"), fix))
    }

    /// Each branch takes only its own words from a group, so none of them notices a word that all lack.
    fn check_narrowed_words(&self, with: &Node) -> Result<()> {
        for name in with.keys().into_iter().filter(|name| self.offered.iter().any(|offered| offered.0 == *name)) {
            let Some(node) = with.get(name) else { continue };
            if !words::choices(&node)?.iter().all(|word| self.is_offered(name, word)) {
                return Err(node.widens());
            }
        }
        Ok(())
    }
}

//! Strings that match a regular expression, as an automaton that knows how long its strings can be.

mod syntax;

use super::interval::Interval;
use grade_base::diagnostic::Diagnostic;
use indexmap::IndexSet;
use itertools::Itertools;
use regex_automata::{
    Anchored, MatchKind,
    dfa::{Automaton as _, StartKind, dense},
    nfa::thompson::{self, WhichCaptures},
    util::{primitives::StateID, start},
};

pub(crate) use syntax::Pattern;

const MAX_STATES: usize = 2500;
const MAX_STEPS: usize = 2_000_000;
const MAX_MEMORY: usize = 8 << 20;

pub(crate) type StateId = u32;

/// Deterministic, so each string has one path, and counting paths counts strings.
#[derive(Debug)]
pub(crate) struct Automaton {
    /// Sorted. A cell is an index into it.
    pub alphabet: Vec<char>,
    /// The pattern as the author wrote it.
    pub text: String,
    /// For each state, the next one for each character.
    steps: Vec<StateId>,
    /// For each number of characters, the states that can end after just that many more.
    layers: Vec<Vec<bool>>,
    /// After the last layer, those from this one on come round again.
    cycle_start: usize,
}

impl Automaton {
    pub(crate) const START: StateId = 0;

    /// An automaton for the strings that match all of `patterns`.
    pub(crate) fn new(patterns: &[Pattern]) -> Result<Self, Diagnostic> {
        let mut alphabet = patterns[0].alphabet.clone();
        alphabet.retain(|character| patterns.iter().all(|pattern| pattern.alphabet.binary_search(character).is_ok()));
        let machines = patterns.iter().map(compile).collect::<Option<Vec<_>>>().ok_or_else(too_intricate)?;
        let (steps, ends) = explore(&machines, &alphabet).ok_or_else(too_intricate)?;
        let (layers, cycle_start) = layers(&steps, ends).ok_or_else(too_intricate)?;
        let text = patterns.iter().map(|pattern| &pattern.text).join(" and ");
        Ok(Self { alphabet, text, steps, layers, cycle_start })
    }

    #[inline]
    pub(crate) fn step(&self, state: StateId, cell: i64) -> StateId {
        self.steps[state as usize * self.alphabet.len() + cell as usize]
    }

    /// Whether a match can end just this many characters after `state`.
    #[inline]
    pub(crate) fn can_end(&self, state: StateId, characters: usize) -> bool {
        self.layer(characters)[state as usize]
    }

    /// The cells that may follow `state` in a match that has this many characters after them.
    pub(crate) fn next_cells(
        &self,
        state: StateId,
        characters: usize,
    ) -> impl DoubleEndedIterator<Item = usize> + Clone {
        let layer = self.layer(characters);
        let steps = &self.steps[state as usize * self.alphabet.len()..][..self.alphabet.len()];
        steps.iter().enumerate().filter(|(_, next)| layer[**next as usize]).map(|(cell, _)| cell)
    }

    #[inline]
    fn layer(&self, characters: usize) -> &[bool] {
        let period = self.layers.len() - self.cycle_start;
        let layer =
            characters.checked_sub(self.cycle_start).map_or(characters, |past| self.cycle_start + past % period);
        &self.layers[layer]
    }

    /// The truth of "some match has this length".
    pub(crate) fn has_length(&self, lengths: Interval) -> Interval {
        let last = lengths.high.min(lengths.low.max(0).saturating_add(self.layers.len() as i128));
        let truths = (lengths.low.max(-1)..=last.max(-1))
            .map(|length| usize::try_from(length).is_ok_and(|length| self.can_end(Self::START, length)).into());
        Interval::around(truths)
    }

    /// Whether it matches nothing but spaces, or the empty string.
    pub(crate) fn can_be_blank(&self) -> bool {
        let space = self.alphabet.binary_search(&' ').ok();
        let states = std::iter::successors(Some(Self::START), |state| Some(self.step(*state, space? as i64)));
        states.take(MAX_STATES).any(|state| self.can_end(state, 0))
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        let step = |state, character| Some(self.step(state, self.alphabet.binary_search(&character).ok()? as i64));
        text.chars().try_fold(Self::START, step).is_some_and(|state| self.can_end(state, 0))
    }
}

fn too_intricate() -> Diagnostic {
    Diagnostic::new(format!("this pattern needs more than {MAX_STATES} states, or has a word boundary"))
        .fix("write + for each large count and add `length:`, or give its parts as separate values")
}

type Machine = dense::DFA<Vec<u32>>;

fn compile(pattern: &Pattern) -> Option<Machine> {
    let nfa_config = thompson::Config::new().which_captures(WhichCaptures::None).nfa_size_limit(Some(MAX_MEMORY / 16));
    let nfa = thompson::Compiler::new().configure(nfa_config).build_from_hir(&pattern.hir).ok()?;
    let config = dense::Config::new()
        .match_kind(MatchKind::All)
        .start_kind(StartKind::Anchored)
        .accelerate(false)
        .dfa_size_limit(Some(MAX_MEMORY))
        .determinize_size_limit(Some(MAX_MEMORY / 4));
    dense::Builder::new().configure(config).build_from_nfa(&nfa).ok()
}

/// Runs the machines side by side, a character at a time. Gives the steps, and the states in which all match.
fn explore(machines: &[Machine], alphabet: &[char]) -> Option<(Vec<StateId>, Vec<bool>)> {
    let anchored = start::Config::new().anchored(Anchored::Yes);
    let start: Vec<StateID> =
        machines.iter().map(|machine| machine.start_state(&anchored).ok()).collect::<Option<_>>()?;
    let mut states = IndexSet::from([start]);
    let (mut steps, mut ends) = (Vec::new(), Vec::new());
    while let Some(state) = states.get_index(ends.len()).cloned() {
        let parts = || machines.iter().zip(&state);
        ends.push(parts().all(|(machine, part)| machine.is_match_state(machine.next_eoi_state(*part))));
        for character in alphabet {
            let next: Vec<StateID> = parts().map(|(machine, part)| after(machine, *part, *character)).collect();
            let (number, _) = states.insert_full(next);
            steps.push(number as StateId);
        }
        if states.len() > MAX_STATES || steps.len() > MAX_STEPS {
            return None;
        }
    }
    Some((steps, ends))
}

fn after(machine: &Machine, state: StateID, character: char) -> StateID {
    character.encode_utf8(&mut [0; 4]).bytes().fold(state, |state, byte| machine.next_state(state, byte))
}

/// Each layer follows from the one before, so they repeat once one comes twice.
fn layers(steps: &[StateId], ends: Vec<bool>) -> Option<(Vec<Vec<bool>>, usize)> {
    let width = steps.len() / ends.len();
    let nexts = |state: usize| steps[state * width..][..width].iter().copied().sorted_unstable().dedup().collect();
    let successors: Vec<Vec<StateId>> = (0..ends.len()).map(nexts).collect();
    let (mut layers, mut layer) = (IndexSet::new(), ends);
    while layers.len() <= 2 * MAX_STATES {
        if let Some(cycle_start) = layers.get_index_of(&layer) {
            return Some((layers.into_iter().collect(), cycle_start));
        }
        let earlier = successors.iter().map(|nexts| nexts.iter().any(|next| layer[*next as usize])).collect();
        layers.insert(std::mem::replace(&mut layer, earlier));
    }
    None
}

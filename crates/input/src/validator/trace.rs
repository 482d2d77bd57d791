//! What a validator read in one run, as `reversed.h` prints it.
//!
//! Each line has fields between tabs: `number SITE NAME LOW HIGH VALUE`, `text SITE NAME PATTERN LENGTH START` or
//! `line SITE`. The last is `accepted`, `rejected` or `cut`. A site is a place in the validator's code.

use itertools::Itertools;

/// A read's place in the validator, and which of a few reads there on one line it is.
pub(super) type Site = (u64, usize);

#[derive(Clone, Debug)]
pub struct Trace {
    pub(super) lines: Vec<Line>,
    pub(super) ending: Ending,
    /// It is of an input that the problem's author made, and not of a drawn one.
    pub(super) is_example: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Accepted,
    Rejected,
    /// It grew too long to follow.
    Cut,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub reads: Vec<Read>,
    /// The site that read its newline. None if the run ended before that.
    pub end: Option<u64>,
}

/// For a text, the bounds and the value are those of its length.
#[derive(Clone, Debug)]
pub(super) struct Read {
    pub site: Site,
    pub name: String,
    pub low: i64,
    pub high: i64,
    pub value: i64,
    pub text: Option<Text>,
}

#[derive(Clone, Debug)]
pub(super) struct Text {
    pub alternatives: Vec<Vec<Run>>,
    /// Its first 200 bytes.
    pub start: String,
}

/// From `fewest` to `most` characters out of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Run {
    pub fewest: i64,
    pub most: i64,
    /// A bit for each ASCII character.
    pub ascii: u128,
    /// It takes other bytes too, as `[^ ]` does, and so says little about what is meant.
    pub is_open: bool,
}

impl Trace {
    /// None if the validator crashed or was stopped.
    pub fn parse(printed: &[u8], is_example: bool) -> Option<Self> {
        let mut lines = vec![Line::default()];
        for event in String::from_utf8_lossy(printed).split('\n') {
            let line = lines.last_mut()?;
            let ending = match event.splitn(6, '\t').collect::<Vec<_>>()[..] {
                ["number", site, name, low, high, value] => {
                    let (low, high, value) = (low.parse().ok()?, high.parse().ok()?, value.parse().ok()?);
                    let site = (site.parse().ok()?, 0);
                    line.reads.push(Read { site, name: name.into(), low, high, value, text: None });
                    continue;
                }
                ["text", site, name, pattern, length, start] => {
                    let site = (site.parse().ok()?, 0);
                    line.reads.push(Read::of_text(site, name, pattern, length.parse().ok()?, start)?);
                    continue;
                }
                ["line", site] => {
                    line.end = Some(site.parse().ok()?);
                    lines.push(Line::default());
                    continue;
                }
                ["accepted"] => Ending::Accepted,
                ["rejected"] => Ending::Rejected,
                ["cut"] => Ending::Cut,
                _ => continue,
            };
            lines.pop_if(|last| last.reads.is_empty());
            return Some(Self { lines, ending, is_example });
        }
        None
    }

    pub(super) fn is_accepted(&self) -> bool {
        self.ending == Ending::Accepted
    }

    /// `Accepted` if the validator went on past this line.
    pub(super) fn ending_of(&self, line: usize) -> Ending {
        if line + 1 < self.lines.len() { Ending::Accepted } else { self.ending }
    }
}

impl Line {
    pub(super) fn spelling(&self) -> String {
        self.reads.iter().map(Read::spelling).join(" ")
    }
}

impl Read {
    fn of_text(site: Site, name: &str, pattern: &str, length: i64, start: &str) -> Option<Self> {
        let runs = |alternative: &str| alternative.split_terminator(',').map(Run::parse).collect::<Option<Vec<_>>>();
        let alternatives = pattern.split_terminator('|').map(runs).collect::<Option<Vec<_>>>()?;
        let total = |count: fn(&Run) -> i64| alternatives.iter().map(move |runs| runs.iter().map(count).sum::<i64>());
        let (low, high) = (total(|run| run.fewest).min()?, total(|run| run.most).max()?.min(i32::MAX.into()));
        let text = Some(Text { alternatives, start: start.into() });
        Some(Self { site, name: name.into(), low, high, value: length, text })
    }

    pub(super) fn spelling(&self) -> String {
        self.text.as_ref().map_or_else(|| self.value.to_string(), |text| text.start.clone())
    }
}

impl Run {
    /// `FEWEST:MOST:SET`, where each hexadecimal digit of the set stands for four bytes.
    fn parse(text: &str) -> Option<Self> {
        let (fewest, most, set) = text.split(':').collect_tuple()?;
        let (ascii, others) = set.split_at_checked(32)?;
        Some(Self {
            fewest: fewest.parse::<u32>().ok()?.into(),
            most: most.parse::<u32>().ok()?.into(),
            ascii: u128::from_str_radix(&ascii.chars().rev().collect::<String>(), 16).ok()?,
            is_open: others.contains(|digit| digit != '0'),
        })
    }
}

//! What two programs have in common that few others have.

use super::{
    cohort::{Compared, MIN_TOKENS, Scored},
    features::{self, Feature, Starter},
    index::Index,
    matches,
};
use grade_base::text::clip;
use grade_lang::syntax::{Statement, Statements, WordKind};
use grade_report::record::{Evidence, Reason};
use std::{cmp::Reverse, collections::HashSet};

const MAX_EXAMPLES: usize = 4;
const EXAMPLE_CHARACTERS: usize = 60;
/// A feature is rare when at most one student in this many has it, or only the pair.
const RARE_ONE_IN: usize = 4;
/// Shorter strings, names and comments are no evidence, as anyone may write them by chance.
const MIN_STRING_BYTES: usize = 5;
const MIN_NAME_BYTES: usize = 3;
const MIN_COMMENT_WORDS: usize = 2;

/// A feature of a program, and the text that it stands for.
type Quote<'a> = (Feature, &'a [u8]);

pub(super) fn of(compared: &Compared, pair: &Scored, listings: [usize; 2], starter: &Starter) -> Evidence {
    let programs = pair.members.map(|member| compared.programs[member]);
    let fingerprints = pair.members.map(|member| &compared.fingerprints[member]);
    let trees = programs.map(|program| features::parse(&program.files).unwrap_or_default());
    let statements = trees.each_ref().map(|trees| starter.own_statements(trees));
    let code = statements.each_ref().map(|statements| &statements.code[..]);
    let index = &compared.index;
    // A looser test than `others_if_rare`, so that a third copy in a small class does not hide what two programs share.
    let is_uncommon = |statement: &Statement| {
        let students = index.students_with(Feature::of_statement(statement));
        (2..=(index.students() / 2).max(2)).contains(&students)
    };
    let runs = matches::runs(code, is_uncommon);

    let [own_texts, other_texts] = programs.map(|program| program.files.iter().map(|file| &file.text));
    let overall = if own_texts.eq(other_texts) {
        Reason::SameText
    } else if fingerprints[0].spelling == fingerprints[1].spelling {
        Reason::SameCode
    } else if fingerprints[0].normalized == fingerprints[1].normalized {
        Reason::SameShape
    } else {
        let matching: usize = runs.iter().map(|run| run.tokens).sum();
        Reason::MatchingParts { percent: 100 * matching / fingerprints[0].tokens.min(fingerprints[1].tokens) }
    };

    let mut reasons = vec![overall];
    let in_both =
        |quotes: for<'a> fn(&Statements<'a>) -> Vec<Quote<'a>>| Rare::in_both(index, statements.each_ref().map(quotes));
    reasons.extend(
        in_both(whole_statements).map(|rare| Reason::RareStatements { count: rare.count, others: rare.others }),
    );
    reasons.extend(in_both(names).map(|rare| Reason::RareNames { examples: rare.examples, others: rare.others }));
    reasons.extend(in_both(strings).map(|rare| Reason::RareStrings { examples: rare.examples, others: rare.others }));
    reasons.extend(in_both(comments).map(|rare| Reason::RareComments { examples: rare.examples, others: rare.others }));
    let [own_wrong, other_wrong] = programs.map(Feature::of_wrong_output);
    let same_wrong = own_wrong.filter(|_| own_wrong == other_wrong);
    if let Some(others) = same_wrong.and_then(|feature| others_if_rare(index, feature))
        && let Some(wrong) = &programs[0].wrong_output
    {
        reasons.push(Reason::SameWrongOutput { cases: wrong.cases, others });
    }
    if !pair.flagged && pair.score >= compared.facts.threshold {
        let is_short = fingerprints.iter().any(|each| each.tokens < MIN_TOKENS);
        reasons.push(if is_short { Reason::TooShort } else { Reason::TooCommon });
    }
    Evidence { listings, reasons, matches: runs.iter().map(|run| run.lines(code)).collect() }
}

/// How many students besides the pair have a rare feature. Starter code is not in the index, so it is never rare.
fn others_if_rare(index: &Index, feature: Feature) -> Option<usize> {
    let students = index.students_with(feature);
    let most = (index.students() / RARE_ONE_IN).max(2);
    (2..=most).contains(&students).then(|| students - 2)
}

/// The rare features of one kind that two programs share.
struct Rare {
    count: usize,
    examples: Vec<String>,
    others: usize,
}

impl Rare {
    /// The rarest features that both programs have, if any is rare.
    fn in_both(index: &Index, [own, other]: [Vec<Quote>; 2]) -> Option<Self> {
        let mut unseen: HashSet<Feature> = other.iter().map(|(feature, _)| *feature).collect();
        let in_both = own.into_iter().filter(|(feature, _)| unseen.remove(feature));
        let mut rare: Vec<(usize, &[u8])> =
            in_both.filter_map(|(feature, text)| Some((others_if_rare(index, feature)?, text))).collect();
        rare.sort_by_key(|(others, text)| (*others, Reverse(text.len())));
        let others = rare.first()?.0;
        rare.retain(|(own_others, _)| *own_others == others);
        let example = |(_, text): &(usize, &[u8])| {
            let text = String::from_utf8_lossy(text);
            clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), EXAMPLE_CHARACTERS)
        };
        Some(Self { count: rare.len(), examples: rare.iter().take(MAX_EXAMPLES).map(example).collect(), others })
    }
}

fn whole_statements<'a>(statements: &Statements<'a>) -> Vec<Quote<'a>> {
    let quote = |statement: &Statement| (Feature::of_statement(statement), &[][..]);
    statements.code.iter().map(quote).collect()
}

fn words<'a>(statements: &Statements<'a>, kind: WordKind) -> impl Iterator<Item = Quote<'a>> {
    let words = statements.code.iter().flat_map(|statement| &statement.words);
    words.filter(move |word| word.kind == kind).map(|word| (Feature::of_word(*word), word.bytes))
}

fn names<'a>(statements: &Statements<'a>) -> Vec<Quote<'a>> {
    words(statements, WordKind::OwnName).filter(|(_, name)| name.len() >= MIN_NAME_BYTES).collect()
}

fn strings<'a>(statements: &Statements<'a>) -> Vec<Quote<'a>> {
    words(statements, WordKind::String).filter(|(_, string)| string.len() >= MIN_STRING_BYTES).collect()
}

fn comments<'a>(statements: &Statements<'a>) -> Vec<Quote<'a>> {
    let worded = statements.comments.iter().filter(|text| features::comment_words(text).len() >= MIN_COMMENT_WORDS);
    worded.map(|comment| (Feature::of_comment(comment), *comment)).collect()
}

//! Turns a program into a set of hashed token n-grams, its features. Each is small, so it survives most edits
//! elsewhere.

use super::{File, Program};
use grade_lang::syntax::{Statement, Statements, Tree, Word, WordKind};
use std::collections::{HashMap, HashSet};

const MAX_BYTES: usize = 1 << 20;
const NORMALIZED_NGRAM_LENGTHS: [usize; 5] = [1, 2, 3, 4, 6];
const SPELLING_NGRAM_LENGTHS: [usize; 3] = [1, 2, 3];
const STRING_NGRAM_LENGTHS: [usize; 3] = [1, 2, 3];
const COMMENT_NGRAM_LENGTHS: [usize; 2] = [2, 3];
/// How many tokens on each side of an identifier make up the context of one use of it.
const CONTEXT: usize = 2;

/// The placeholders in a normalized statement: for a student's identifier, for a string, and for the statement's start
/// and end.
const IDENTIFIER: u64 = 1;
const STRING: u64 = 2;
const BOUNDARY: u64 = 3;

/// The kinds of feature. Disguising a copy changes some kinds, and seldom all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FeatureKind {
    /// Normalized statements, and the contexts of each two successive uses of an identifier.
    Structure,
    /// Statements as they are spelled.
    Spelling,
    /// Strings, numbers, keywords and the library's functions.
    Vocabulary,
    Comments,
    WrongOutput,
}

impl FeatureKind {
    pub(super) const ALL: [Self; 5] =
        [Self::Structure, Self::Spelling, Self::Vocabulary, Self::Comments, Self::WrongOutput];
}

/// A hash, with its `FeatureKind` in the lowest three bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Feature(u32);

impl Feature {
    fn new(kind: FeatureKind, parts: &[u64]) -> Self {
        Self((combine_hashes(parts) >> 32) as u32 & !7 | kind as u32)
    }

    pub(super) fn kind(self) -> FeatureKind {
        FeatureKind::ALL[self.0 as usize & 7]
    }

    pub(super) fn of_statement(statement: &Statement) -> Self {
        Self::new(FeatureKind::Structure, &normalized(statement))
    }

    /// The feature for a student's identifier or a string.
    pub(super) fn of_word(word: Word) -> Self {
        Self::new(FeatureKind::Spelling, &[fnv1a(word.bytes)])
    }

    pub(super) fn of_comment(comment: &[u8]) -> Self {
        Self::new(FeatureKind::Comments, &comment_words(comment))
    }

    pub(super) fn of_wrong_output(program: &Program) -> Option<Self> {
        let wrong = program.wrong_output.as_ref()?;
        Some(Self::new(FeatureKind::WrongOutput, &[fnv1a(wrong.digest.as_bytes())]))
    }
}

/// FNV-1a. A score must be the same in every build, which the standard library's hasher does not promise.
fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}

pub(super) fn combine_hashes(parts: &[u64]) -> u64 {
    let mix = |hash: u64, part: &u64| (hash.rotate_left(29) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    parts.iter().fold(0x2545_f491_4f6c_dd1d, mix)
}

pub(super) fn normalized(statement: &Statement) -> Vec<u64> {
    let blanked = statement.words.iter().map(|word| match word.kind {
        WordKind::OwnName => IDENTIFIER,
        WordKind::String => STRING,
        WordKind::Fixed => fnv1a(word.bytes),
    });
    [BOUNDARY].into_iter().chain(blanked).chain([BOUNDARY]).collect()
}

fn spelling(statement: &Statement) -> Vec<u64> {
    statement.words.iter().map(|word| fnv1a(word.bytes)).collect()
}

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

pub(super) fn comment_words(comment: &[u8]) -> Vec<u64> {
    let lowered = comment.to_ascii_lowercase();
    lowered.split(|byte| !is_letter(byte)).filter(|word| !word.is_empty()).map(fnv1a).collect()
}

/// The tokens of a string literal: its words, and each other character except spaces and quotes.
fn string_words(string: &[u8]) -> Vec<u64> {
    let pieces = string.chunk_by(|left, right| is_letter(left) && is_letter(right));
    pieces.filter(|piece| !b" \"'".contains(&piece[0])).map(fnv1a).collect()
}

fn add_ngrams(features: &mut Vec<Feature>, kind: FeatureKind, words: &[u64], lengths: &[usize]) {
    let runs = lengths.iter().flat_map(|length| words.windows(*length));
    features.extend(runs.map(|run| Feature::new(kind, run)));
}

/// A program's features, sorted and without repeats. Only those that link two uses of an identifier span statements.
fn features_of(statements: &Statements) -> Vec<Feature> {
    let mut features = Vec::new();
    let mut last_uses: HashMap<&[u8], u64> = HashMap::new();
    for statement in &statements.code {
        let normalized = normalized(statement);
        features.push(Feature::of_statement(statement));
        add_ngrams(&mut features, FeatureKind::Structure, &normalized, &NORMALIZED_NGRAM_LENGTHS);
        add_ngrams(&mut features, FeatureKind::Spelling, &spelling(statement), &SPELLING_NGRAM_LENGTHS);
        for (word, place) in statement.words.iter().zip(1_usize..) {
            if word.kind == WordKind::OwnName {
                let context = &normalized[place.saturating_sub(CONTEXT)..normalized.len().min(place + CONTEXT + 1)];
                let this_use = combine_hashes(context);
                let last_use = last_uses.insert(word.bytes, this_use);
                features.extend(last_use.map(|last_use| Feature::new(FeatureKind::Structure, &[last_use, this_use])));
            } else {
                features.push(Feature::new(FeatureKind::Vocabulary, &[BOUNDARY, fnv1a(word.bytes)]));
            }
            if word.kind == WordKind::String {
                add_ngrams(&mut features, FeatureKind::Vocabulary, &string_words(word.bytes), &STRING_NGRAM_LENGTHS);
            }
        }
    }
    for comment in &statements.comments {
        features.push(Feature::of_comment(comment));
        add_ngrams(&mut features, FeatureKind::Comments, &comment_words(comment), &COMMENT_NGRAM_LENGTHS);
    }
    features.sort_unstable();
    features.dedup();
    features
}

/// One tree for each file.
pub(super) fn parse(files: &[File]) -> Result<Vec<Tree<'_>>, &'static str> {
    if files.iter().map(|file| file.text.len()).sum::<usize>() > MAX_BYTES {
        return Err("it has more than 1 MB of source");
    }
    if files.iter().any(|file| !file.syntax.has_grammar()) {
        return Err("its language has no grammar");
    }
    let trees = files.iter().map(|file| Tree::parse(file.text.as_bytes(), file.syntax));
    trees.collect::<Option<_>>().ok_or("it is nested too deeply or too garbled to read")
}

/// The starter code. Every student was given it, so it is no evidence of copying.
#[derive(Default)]
pub(super) struct Starter {
    statements: HashSet<u64>,
    features: HashSet<Feature>,
}

impl Starter {
    pub(super) fn of(files: &[File]) -> Self {
        let mut starter = Self::default();
        for trees in files.iter().filter_map(|file| parse(std::slice::from_ref(file)).ok()) {
            let statements = Statements::of(&trees);
            starter.statements.extend(statements.code.iter().map(|statement| combine_hashes(&spelling(statement))));
            starter.features.extend(features_of(&statements));
        }
        starter
    }

    /// The statements that the student wrote.
    pub(super) fn own_statements<'a>(&self, trees: &'a [Tree<'a>]) -> Statements<'a> {
        let mut statements = Statements::of(trees);
        statements.code.retain(|statement| !self.statements.contains(&combine_hashes(&spelling(statement))));
        statements
    }
}

/// Everything that a score needs of one program. Starter code has no part in it.
pub(super) struct Fingerprint {
    /// The program's features, sorted and without repeats.
    pub features: Vec<Feature>,
    pub tokens: usize,
    /// Digests of all the program's statements: as they are spelled, and normalized.
    pub spelling: u64,
    pub normalized: u64,
}

impl Fingerprint {
    pub(super) fn of(program: &Program, starter: &Starter) -> Result<Self, &'static str> {
        let trees = parse(&program.files)?;
        let statements = starter.own_statements(&trees);
        if statements.code.is_empty() {
            return Err("it has no code of its own");
        }
        let mut features = features_of(&statements);
        features.retain(|feature| !starter.features.contains(feature));
        features.extend(Feature::of_wrong_output(program));
        features.sort_unstable();
        features.shrink_to_fit();
        let digest = |words: fn(&Statement) -> Vec<u64>| {
            let all_words: Vec<u64> = statements.code.iter().flat_map(words).collect();
            combine_hashes(&all_words)
        };
        let tokens = statements.code.iter().map(|statement| statement.words.len()).sum();
        Ok(Self { features, tokens, spelling: digest(spelling), normalized: digest(normalized) })
    }
}

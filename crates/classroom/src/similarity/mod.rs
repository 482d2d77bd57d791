//! Finds the programs of a class that are unusually alike. It only reads them. docs/design/similarity.md gives the method.
//!
//! `features` turns a program into a set of hashes, `index` weighs each by its rarity and scores two programs,
//! `cohort` chooses the pairs to score and flags those that stand out, and `evidence` says why.

mod clusters;
mod cohort;
mod evidence;
mod features;
mod index;
mod matches;

use anyhow::Result;
use cohort::{Compared, Scored};
use features::{Fingerprint, Starter};
use grade_base::progress::Progress;
use grade_lang::syntax::Syntax;
use grade_report::record::{Listing, NotCompared, Pair, Similarity, SourceText};
use std::collections::HashMap;

/// Evidence is given for this many flagged pairs at most, and for this many of each cohort's next.
const MAX_FLAGGED_SHOWN: usize = 300;
const UNFLAGGED_SHOWN: usize = 5;
/// How much of a file a listing keeps.
const LISTED_CHARACTERS: usize = 64 * 1024;

/// One student's answer to one exercise.
pub(crate) struct Program {
    pub student: String,
    /// Whether it is from an earlier term. Two such programs are not compared with each other.
    pub is_earlier: bool,
    pub submission: String,
    pub problem: Option<String>,
    pub language: String,
    /// The main file is the first.
    pub files: Vec<File>,
    pub wrong_output: Option<WrongOutput>,
}

pub(crate) struct File {
    pub path: String,
    pub text: String,
    pub syntax: Syntax,
}

/// How a graded program goes wrong.
pub(crate) struct WrongOutput {
    /// A digest of which cases fail, and of what the program prints on the first.
    pub digest: blake3::Hash,
    pub cases: usize,
}

/// Compares the programs, of which one student's are adjacent and this term's come first. `starters` is the code that
/// every student was given.
pub(crate) fn compare(programs: &[Program], starters: &[File], jobs: usize, progress: &Progress) -> Result<Similarity> {
    let starter = Starter::of(starters);
    let stage = progress.stage("Comparing the programs", Some(programs.len() as u64));
    let fingerprints: Result<Vec<_>> = grade_base::pool::map(programs.iter(), jobs, |program| {
        progress.check()?;
        progress.advance(1);
        Ok(Fingerprint::of(program, &starter))
    });
    drop(stage);
    let mut similarity = Similarity::default();
    let mut cohorts: Vec<Vec<(&Program, Fingerprint)>> = Vec::new();
    for (program, fingerprint) in programs.iter().zip(fingerprints?) {
        match (fingerprint, cohorts.iter_mut().find(|members| members[0].0.is_comparable_with(program))) {
            (Ok(fingerprint), Some(members)) => members.push((program, fingerprint)),
            (Ok(fingerprint), None) => cohorts.push(vec![(program, fingerprint)]),
            (Err(reason), _) => {
                let submission = program.submission.clone();
                similarity.not_compared.push(NotCompared { submission, reason: reason.to_owned() });
            }
        }
    }
    for members in cohorts {
        add_cohort(&mut similarity, &Compared::new(members, progress)?, &starter);
    }
    similarity.pairs.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.shared.total_cmp(&a.shared)));
    similarity.clusters = clusters::of(&similarity.pairs);
    Ok(similarity)
}

impl Program {
    fn is_comparable_with(&self, other: &Self) -> bool {
        self.problem == other.problem && self.files[0].syntax.links_with(other.files[0].syntax)
    }

    fn listing(&self) -> Listing {
        let source = |file: &File| {
            let text: String = file.text.chars().take(LISTED_CHARACTERS).collect();
            SourceText { path: file.path.clone(), cut: text.len() < file.text.len(), text }
        };
        Listing { submission: self.submission.clone(), sources: self.files.iter().map(source).collect() }
    }
}

/// Keeps the pairs that are flagged or have evidence.
pub(crate) fn drop_ordinary_pairs(similarity: &mut Similarity) {
    similarity.pairs.retain(|pair| pair.flagged || pair.evidence.is_some());
    similarity.clusters = clusters::of(&similarity.pairs);
}

fn add_cohort(similarity: &mut Similarity, compared: &Compared, starter: &Starter) {
    let cohort = similarity.cohorts.len();
    similarity.cohorts.push(compared.facts.clone());
    let mut listed: HashMap<usize, usize> = HashMap::new();
    let mut flagged_left = MAX_FLAGGED_SHOWN;
    let mut unflagged_left = UNFLAGGED_SHOWN;
    for pair in &compared.pairs {
        let Scored { members, score, shared, flagged } = *pair;
        let left = if flagged { &mut flagged_left } else { &mut unflagged_left };
        let evidence = (*left > 0).then(|| {
            *left -= 1;
            let listings = members.map(|member| {
                *listed.entry(member).or_insert_with(|| {
                    similarity.listings.push(compared.programs[member].listing());
                    similarity.listings.len() - 1
                })
            });
            evidence::of(compared, pair, listings, starter)
        });
        let [a, b] = members.map(|member| compared.programs[member].student.clone());
        let percentile = compared.percentile(score);
        similarity.pairs.push(Pair { a, b, score, flagged, cohort, percentile, shared, evidence });
    }
}

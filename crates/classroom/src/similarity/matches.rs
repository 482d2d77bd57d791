//! The parts of two programs that match: runs of statements with the same shape, the longest first.

use super::features::{combine_hashes, normalized};
use grade_lang::syntax::Statement;
use grade_report::record::Lines;
use itertools::Itertools;
use std::cmp::Reverse;

/// A shorter run matches by chance, unless it has an uncommon statement.
const MIN_TOKENS: usize = 12;
/// A statement is tried against this many with its shape, which bounds the work on repetitive code.
const MAX_PARTNERS: usize = 32;

/// Consecutive statements that match in both programs. No statement is in two runs.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// Where the run starts among each program's statements.
    starts: [usize; 2],
    length: usize,
    pub tokens: usize,
}

impl Run {
    pub(super) fn lines(self, programs: [&[Statement]; 2]) -> [Lines; 2] {
        [0, 1].map(|side| {
            let run = &programs[side][self.starts[side]..][..self.length];
            Lines { file: run[0].file, first: run[0].first_line, last: run[self.length - 1].last_line }
        })
    }
}

/// The matching runs, in the order of the first program.
pub(super) fn runs(programs: [&[Statement]; 2], is_uncommon: impl Fn(&Statement) -> bool) -> Vec<Run> {
    let mut candidates = maximal_runs(programs);
    candidates.sort_by_key(|run| Reverse(run.tokens));
    let mut taken = programs.map(|statements| vec![false; statements.len()]);
    let mut runs = Vec::new();
    for candidate in candidates {
        let is_free = |step: &usize| (0..2).all(|side| !taken[side][candidate.starts[side] + step]);
        let free: Vec<usize> = (0..candidate.length).filter(is_free).collect();
        for steps in free.chunk_by(|step, next| step + 1 == *next) {
            let starts = candidate.starts.map(|start| start + steps[0]);
            let statements = &programs[0][starts[0]..][..steps.len()];
            let tokens = count_tokens(statements);
            if tokens >= MIN_TOKENS || statements.iter().any(&is_uncommon) {
                (0..2).for_each(|side| taken[side][starts[side]..][..steps.len()].fill(true));
                runs.push(Run { starts, length: steps.len(), tokens });
            }
        }
    }
    runs.sort_by_key(|run| run.starts);
    runs
}

fn count_tokens(statements: &[Statement]) -> usize {
    statements.iter().map(|statement| statement.words.len()).sum()
}

/// The runs that cannot be made longer at either end. They may overlap.
fn maximal_runs([a, b]: [&[Statement]; 2]) -> Vec<Run> {
    let hashes = [a, b].map(|statements| statements.iter().map(|each| combine_hashes(&normalized(each))).collect_vec());
    let partners = (0..b.len()).into_group_map_by(|place| hashes[1][*place]);
    // Whether the statements at these places match, and so do the two before them in the same files.
    let continues = |i: usize, j: usize| {
        let are_inside = i > 0 && j > 0 && i < a.len() && j < b.len();
        let are_alike = || hashes[0][i] == hashes[1][j] && hashes[0][i - 1] == hashes[1][j - 1];
        are_inside && a[i].file == a[i - 1].file && b[j].file == b[j - 1].file && are_alike()
    };
    let mut runs = Vec::new();
    for (i, normalized) in hashes[0].iter().enumerate() {
        let places = partners.get(normalized).into_iter().flatten().copied().take(MAX_PARTNERS);
        for j in places.filter(|j| !continues(i, *j)) {
            let length = 1 + (1..).take_while(|step| continues(i + step, j + step)).count();
            runs.push(Run { starts: [i, j], length, tokens: count_tokens(&a[i..i + length]) });
        }
    }
    runs
}

//! Pairs of alike programs in words, which say what was found and never what it means.

use crate::record::{Cohort, NotCompared, Pair, Reason, Similarity};
use grade_base::text::{counted, escape};
use std::fmt::Write;

/// How many of a cluster's pairs a terminal shows.
const PAIRS_SHOWN: usize = 3;
pub const CAUTION: &str = "Likeness does not show who wrote what, or why. Read both programs, and ask the students.";

/// `1337 in c and cpp`
pub fn title(cohort: &Cohort) -> String {
    let problem = cohort.problem.as_deref().unwrap_or("Programs");
    escape(&format!("{problem} in {}", cohort.languages.join(" and ")))
}

/// What was found in one cohort, as in `2 pairs stand out`.
pub fn finding(similarity: &Similarity, cohort: usize) -> String {
    let facts = &similarity.cohorts[cohort];
    let flagged = similarity.pairs.iter().filter(|pair| pair.flagged && pair.cohort == cohort).count();
    match flagged {
        _ if facts.histogram.iter().all(|pairs| *pairs == 0) => "nothing to compare with".to_owned(),
        0 if facts.too_short => {
            format!("too short to judge, at about {} each, so nobody is flagged", counted(facts.median_tokens, "token"))
        }
        0 => "no pair stands out".to_owned(),
        1 => "1 pair stands out".to_owned(),
        _ => format!("{flagged} pairs stand out"),
    }
}

pub fn standing(pair: &Pair) -> String {
    format!("more alike than {}% of pairs", pair.percentile)
}

/// The evidence for a pair as sentences, each of one line with no control characters.
pub fn reasons(pair: &Pair) -> Vec<String> {
    pair.evidence.iter().flat_map(|evidence| &evidence.reasons).map(sentence).collect()
}

fn sentence(reason: &Reason) -> String {
    let besides = |others: usize, singular: &str, plural: &str| match others {
        0 => format!("nobody else {singular}"),
        1 => format!("1 other student {singular}"),
        _ => format!("{others} other students {plural}"),
    };
    let listed = |what: &str, examples: &[String], others: usize| {
        let quoted: Vec<String> = examples.iter().map(|example| format!("`{}`", escape(example))).collect();
        format!("Both have {what} that {}: {}.", besides(others, "has", "have"), quoted.join(", "))
    };
    match reason {
        Reason::SameText => "The files are identical.".to_owned(),
        Reason::SameCode => "The code is the same, apart from layout and comments.".to_owned(),
        Reason::SameShape => "The code is the same, apart from names, strings, layout and comments.".to_owned(),
        Reason::MatchingParts { percent } => format!("{percent}% of the shorter program matches, names aside."),
        Reason::RareStatements { count, others } => {
            format!("Both have {} of a form that {}.", counted(*count, "statement"), besides(*others, "uses", "use"))
        }
        Reason::RareNames { examples, others } => listed("names", examples, *others),
        Reason::RareStrings { examples, others } => listed("strings", examples, *others),
        Reason::RareComments { examples, others } => listed("comments", examples, *others),
        Reason::TooShort => "It is not flagged, because a program this small is too short to judge.".to_owned(),
        Reason::TooCommon => "It is not flagged, because too little of what they share is rare here.".to_owned(),
        Reason::SameWrongOutput { cases, others } => format!(
            "Both fail on the same {} and print the same wrong output on the first, as {}.",
            counted(*cases, "input"),
            besides(*others, "does", "do")
        ),
    }
}

/// A line for each cohort.
pub fn summary(similarity: &Similarity) -> String {
    (0..similarity.cohorts.len()).map(|cohort| headline(similarity, cohort)).collect()
}

/// A line for each submission that was not compared.
pub fn left_out(similarity: &Similarity) -> String {
    let line = |file: &NotCompared| format!("Not compared: {}: {}\n", escape(&file.submission), escape(&file.reason));
    similarity.not_compared.iter().map(line).collect()
}

fn headline(similarity: &Similarity, cohort: usize) -> String {
    let facts = &similarity.cohorts[cohort];
    format!("{} ({} compared): {}\n", title(facts), facts.programs, finding(similarity, cohort))
}

/// The whole comparison, for a terminal.
pub fn text(similarity: &Similarity) -> String {
    let mut text = String::new();
    for cohort in 0..similarity.cohorts.len() {
        text += &headline(similarity, cohort);
        for cluster in similarity.clusters.iter().filter(|cluster| cluster.cohort == cohort) {
            text.push('\n');
            if cluster.students.len() > 2 {
                let students = escape(&cluster.students.join(", "));
                _ = writeln!(text, "  A cluster of {}: {students}", cluster.students.len());
            }
            for pair in cluster.pairs.iter().take(PAIRS_SHOWN).map(|place| &similarity.pairs[*place]) {
                text += &described(pair);
            }
            if cluster.pairs.len() > PAIRS_SHOWN {
                _ = writeln!(text, "  and {}", counted(cluster.pairs.len() - PAIRS_SHOWN, "more pair"));
            }
        }
        let mut others = similarity.pairs.iter().filter(|pair| pair.cohort == cohort && !pair.flagged);
        if let Some(next) = others.next().filter(|_| !similarity.cohorts[cohort].too_short) {
            _ = write!(text, "\n  The nearest pair that is not flagged:\n{}", described(next));
        }
        text.push('\n');
    }
    text += &left_out(similarity);
    if !similarity.clusters.is_empty() {
        _ = writeln!(text, "{CAUTION}");
    }
    format!("{}\n", text.trim_end())
}

fn described(pair: &Pair) -> String {
    let heading = format!("  {:.2}  {} and {}, {}\n", pair.score, escape(&pair.a), escape(&pair.b), standing(pair));
    reasons(pair).iter().fold(heading, |text, reason| format!("{text}        {reason}\n"))
}

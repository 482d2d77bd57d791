//! Joins flagged pairs that have a student in common.

use grade_report::record::{Cluster, Pair};
use itertools::Itertools;
use std::{cmp::Reverse, collections::BTreeSet};

/// The clusters, the largest first, and then the most alike.
pub(super) fn of(pairs: &[Pair]) -> Vec<Cluster> {
    let flagged = || pairs.iter().enumerate().filter(|(_, pair)| pair.flagged);
    let ends = flagged().flat_map(|(place, pair)| [&*pair.a, &*pair.b].map(|student| ((pair.cohort, student), place)));
    let mut pairs_of = ends.into_group_map();
    let mut clusters = Vec::new();
    for (_, first) in flagged() {
        let mut students = BTreeSet::new();
        let mut places = BTreeSet::new();
        let mut waiting = vec![first.a.as_str()];
        while let Some(student) = waiting.pop() {
            let Some(own) = pairs_of.remove(&(first.cohort, student)) else { continue };
            students.insert(student.to_owned());
            waiting.extend(own.iter().flat_map(|place| [pairs[*place].a.as_str(), pairs[*place].b.as_str()]));
            places.extend(own);
        }
        if !students.is_empty() {
            let students = Vec::from_iter(students);
            clusters.push(Cluster { cohort: first.cohort, students, pairs: Vec::from_iter(places) });
        }
    }
    clusters.sort_by_key(|cluster| Reverse(cluster.students.len()));
    clusters
}

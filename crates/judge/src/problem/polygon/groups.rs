//! A testset's points and groups, as a `Scheme`.

use super::{Loader, find};
use crate::problem::{CasePoints, CheckerScoring, Combination, Group, Part, Rule, Scheme, Test, Total};
use grade_base::diagnostic::Diagnostic;
use roxmltree::Node;

const MAX_GROUPS: usize = 1000;

struct Written<'a> {
    name: &'a str,
    /// The group's entry under `<groups>`, which it need not have.
    node: Option<Node<'a, 'a>>,
    /// The tests, each with its points.
    tests: Vec<(f64, Test)>,
}

impl<'a> Loader<'a> {
    /// The testset's groups and scoring. A testset without points is all or nothing, so it becomes one group.
    pub(super) fn groups(
        &self,
        judging: Node,
        testset: Node<'a, 'a>,
        tests: Vec<(Node<'a, 'a>, Test)>,
    ) -> Result<(Vec<Group>, Option<Scheme>), Diagnostic> {
        let mut total = 0.0;
        for node in tests.iter().map(|(node, _)| *node).chain(find(testset, "groups/group")) {
            total += self.points(node)?;
        }
        if total == 0.0 {
            return Ok((vec![Group::whole(tests.into_iter().map(|(_, test)| test).collect())], None));
        }
        let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
        let awards = if is_percent { CheckerScoring::Percent } else { CheckerScoring::Bounded };
        let mut waiting = self.gather(testset, tests)?;
        let mut groups = Vec::new();
        let mut whole = Scheme { rule: Rule::Combine(Combination::lenient(Total::Sum)), ..Scheme::default() };
        while !waiting.is_empty() {
            let cases_of = |name: &str| whole.children().find(|done| done.name == name).map(|done| done.cases.clone());
            let requirements = |group: &Written| -> Option<Vec<_>> {
                let nodes = group.node.into_iter().flat_map(|node| find(node, "dependencies/dependency"));
                nodes.map(|dependency| cases_of(dependency.attribute("group").unwrap_or_default())).collect()
            };
            let ready = waiting.iter().enumerate().find_map(|(index, group)| Some((index, requirements(group)?)));
            let Some((index, requires)) = ready else {
                let name = waiting[0].name;
                let message = format!("group `{name}` depends on one that has no tests, or on a circle of groups");
                return Err(self.mistake(waiting[0].node.unwrap_or(testset), message));
            };
            let written = waiting.remove(index);
            let scheme = Scheme { requires, ..self.scheme(&written, whole.cases.end, awards)? };
            groups.push(Group::of_scheme(&scheme, written.tests.into_iter().map(|(_, test)| test).collect()));
            whole.cases.end = scheme.cases.end;
            whole.parts.push(Part::Scheme(scheme));
        }
        Ok((groups, Some(whole)))
    }

    fn points(&self, node: Node) -> Result<f64, Diagnostic> {
        self.number(node, node.attribute("points").unwrap_or("0"), |points| (0.0..=1e9).contains(points))
    }

    /// The groups in the order of their first tests.
    fn gather(&self, testset: Node<'a, 'a>, tests: Vec<(Node<'a, 'a>, Test)>) -> Result<Vec<Written<'a>>, Diagnostic> {
        let mut groups: Vec<Written> = Vec::new();
        for (node, test) in tests {
            let name = node.attribute("group").filter(|name| !name.is_empty()).unwrap_or("tests");
            let index = groups.iter().position(|group| group.name == name).unwrap_or(groups.len());
            if index == MAX_GROUPS {
                return Err(self.mistake(node, format!("there are more than {MAX_GROUPS} groups")));
            } else if index == groups.len() {
                let node = find(testset, "groups/group").find(|group| group.attribute("name") == Some(name));
                groups.push(Written { name, node, tests: Vec::new() });
            }
            groups[index].tests.push((self.points(node)?, test));
        }
        Ok(groups)
    }

    fn scheme(&self, group: &Written, first: usize, awards: CheckerScoring) -> Result<Scheme, Diagnostic> {
        let mut points: Vec<f64> = group.tests.iter().map(|(points, _)| *points).collect();
        let stated = group.node.map_or(Ok(0.0), |node| self.points(node))?;
        let summed: f64 = points.iter().sum();
        let is_complete = match group.node.and_then(|node| Some((node, node.attribute("points-policy")?))) {
            None | Some((_, "each-test")) => false,
            Some((_, "complete-group")) => true,
            Some((node, other)) => {
                return Err(self.mistake(node, format!("grade does not support the policy `{other}`")));
            }
        };
        if is_complete {
            points.fill(if stated > 0.0 { stated } else { summed });
        } else if summed == 0.0 {
            points.fill(stated / group.tests.len() as f64);
        }
        let cases = first..first + points.len();
        // A checker gives its points on the samples too, where there are none to earn.
        let worth = |points| CasePoints {
            accepted: Some(points),
            rejected: 0.0,
            awards: if points > 0.0 { awards } else { CheckerScoring::Ignored },
        };
        let combination = if is_complete { Combination::strict(Total::Min) } else { Combination::lenient(Total::Sum) };
        Ok(Scheme {
            name: group.name.to_owned(),
            parts: cases.clone().zip(points).map(|(case, points)| Part::Case(case, worth(points))).collect(),
            cases,
            stops: is_complete,
            rule: Rule::Combine(combination),
            ..Scheme::default()
        })
    }
}

//! Measures a program that exceeded a limit on growing inputs of the failing shape.

use super::{
    explanation,
    subject::Subject,
    trend::{Point, Trend},
};
use crate::{
    case::Observed,
    judge::{Attempt, Judge, Probe},
};
use grade_base::{text::grouped, units::KIB};
use grade_input::{Quantity, Scalable, Sort};
use grade_report::record::{Explanation, Growth, GrowthRow, Mistake, Resource};
use grade_sandbox::{Kill, Limits};
use std::{collections::BTreeMap, time::Duration};

/// CPU time for all the runs, which is more for a runtime that is slow to start.
const BUDGET: Duration = Duration::from_secs(2);
const BUDGET_IN_STARTS: u32 = 50;
/// A measurement counts once it is this far above the cost of starting the program.
const NOISE_MS: f64 = 5.0;
const NOISE_KIB: f64 = 2048.0;
/// One run is cut off at this many times the noise.
const CAP_IN_NOISE: f64 = 60.0;
const MAX_ROWS: usize = 4;

/// The measurements so far. Amounts are in the resource's unit.
struct Ladder<'a> {
    subject: &'a Subject<'a>,
    shown: &'a Attempt,
    shape: &'a Scalable<'a>,
    resource: Resource,
    judge: Judge,
    /// The cost at each size; None where the run was cut off.
    used: BTreeMap<u64, Option<f64>>,
    /// The cost of starting the program.
    base: f64,
    noise: f64,
    time_left: Duration,
}

pub(super) fn explain(
    subject: &Subject,
    shown: &Attempt,
    resource: Resource,
    probe: &mut Probe,
) -> Option<Explanation> {
    let (declaration, input) = subject.exactly_declared(shown)?;
    let shape = declaration.scalable(input)?;
    let mut ladder = Ladder::start(subject, shown, &shape, resource)?;
    ladder.climb();
    let trend = ladder.trend()?;

    let points = ladder.telling();
    let limit = amount(resource, subject.limits().cpu, subject.limits().memory);
    let most = trend.size_at(limit - ladder.base, *points.last()?);
    // A law by which the failing input would fit is not why it failed.
    if most > shape.size as f64 * 1.5 {
        return None;
    }
    let mut row = |size: u64, program: Option<f64>| {
        let case = shape.at(size).and_then(|input| subject.unanswered(&input, &shown.case));
        let observed = case.and_then(|case| probe.oracle.observe(&case.invocation).ok());
        GrowthRow { size, program, reference: observed.map(|observed| usage(resource, &observed)) }
    };
    let last_points = &points[points.len().saturating_sub(MAX_ROWS)..];
    let mut rows: Vec<GrowthRow> =
        last_points.iter().map(|point| row(point.size as u64, Some(point.cost + ladder.base))).collect();
    rows.push(row(shape.size, None));

    let most = rounded_down((most as u64).min(shape.size - 1));
    let message = sentence(resource, trend, &shape.names, most, &declaration.quantities(input)?);
    let kind = if resource == Resource::CpuMs { Mistake::TooSlow } else { Mistake::TooMuchMemory };
    let growth = Growth { name: shape.names[0].clone(), resource, rows };
    Some(Explanation { growth: Some(growth), ..explanation(kind, message, None) })
}

fn amount(resource: Resource, cpu: Duration, memory: u64) -> f64 {
    match resource {
        Resource::CpuMs => cpu.as_micros() as f64 / 1000.0,
        Resource::MemoryKib => (memory / KIB) as f64,
    }
}

fn usage(resource: Resource, observed: &Observed) -> f64 {
    amount(resource, observed.execution.cpu, observed.execution.memory)
}

impl<'a> Ladder<'a> {
    fn start(subject: &'a Subject, shown: &'a Attempt, shape: &'a Scalable, resource: Resource) -> Option<Self> {
        let limits = subject.limits();
        let within = |cpu: Duration| {
            subject.judge(subject.executable, Limits::new(cpu.min(limits.cpu), limits.memory, limits.output))
        };
        let mut sizes = std::iter::successors(Some(2), |size| Some(size * 2)).take_while(|size| *size < shape.size);
        let (size, input) = sizes.find_map(|size| Some((size, shape.at(size)?)))?;
        let first = subject.observe(&mut within(BUDGET / 2), &subject.unanswered(&input, &shown.case)?)?;
        if !first.execution.succeeded() {
            return None;
        }
        let start = usage(resource, &first);
        // A small program's peak may be the launcher's, which does not add to a larger one's. Half is never far off.
        let base = if resource == Resource::CpuMs { start } else { start / 2.0 };
        let noise = if resource == Resource::CpuMs { NOISE_MS.max(start / 2.0) } else { NOISE_KIB.max(start * 1.5) };
        let cap = match resource {
            Resource::CpuMs => Duration::from_secs_f64((base + noise * CAP_IN_NOISE) / 1000.0),
            Resource::MemoryKib => BUDGET / 2,
        };
        let time_left = BUDGET.max(first.execution.cpu.min(BUDGET / 20) * BUDGET_IN_STARTS);
        let used = BTreeMap::from([(size, Some(start)), (shape.size, None)]);
        let judge = within(cap.min(time_left / 2));
        Some(Self { subject, shown, shape, resource, judge, used, base, noise, time_left })
    }

    /// None when there is no such input, the program crashes on it, or the budget is spent.
    fn measure(&mut self, size: u64) -> Option<()> {
        let case =
            self.subject.unanswered(&self.shape.at(size)?, &self.shown.case).filter(|_| !self.time_left.is_zero())?;
        let observed = self.subject.observe(&mut self.judge, &case)?;
        self.time_left = self.time_left.saturating_sub(observed.execution.cpu);
        let used = match observed.execution.killed {
            None if observed.execution.succeeded() => Some(usage(self.resource, &observed)),
            Some(Kill::Cpu | Kill::Memory) => None,
            _ if self.resource == Resource::MemoryKib => None,
            _ => return None,
        };
        // Other work on the host only ever adds to a time.
        let earlier = self.used.get(&size).copied().flatten();
        self.used.insert(size, used.into_iter().chain(earlier).reduce(f64::min));
        Some(())
    }

    fn climb(&mut self) {
        while !self.has_enough() {
            if self.next_size().and_then(|size| self.measure(size)).is_none() {
                return;
            }
        }
    }

    fn has_enough(&self) -> bool {
        matches!(self.telling()[..], [first, _, .., last] if last.cost >= first.cost * 8.0)
    }

    fn first_cut_off(&self) -> u64 {
        self.used.iter().find(|(_, used)| used.is_none()).map_or(self.shape.size, |(size, _)| *size)
    }

    fn measured(&self) -> Vec<Point> {
        let below = self.used.range(..self.first_cut_off());
        below.filter_map(|(size, used)| Some(Point { size: *size as f64, cost: (*used)? - self.base })).collect()
    }

    /// The measurements after the last one that was lost in the noise.
    fn telling(&self) -> Vec<Point> {
        let mut points = self.measured();
        let quiet = points.iter().rposition(|point| point.cost < self.noise).map_or(0, |last| last + 1);
        points.split_off(quiet)
    }

    /// Chooses the next size: larger while the limits allow, and then inside the steepest gap between measurements.
    fn next_size(&self) -> Option<u64> {
        let mut points = self.measured();
        let (top, ceiling) = (*points.last()?, self.first_cut_off() as f64);
        let step = match top.cost < self.noise {
            true if ceiling / top.size > 1e6 => 16.0,
            true if top.size >= 16.0 || ceiling > 1000.0 => 4.0,
            _ => 2.0,
        };
        if top.size * step < ceiling {
            return Some((top.size * step) as u64);
        }
        points.push(Point { size: ceiling, cost: (self.noise * CAP_IN_NOISE).max(top.cost) * 2.0 });
        let rise = |gap: &&[Point]| gap[1].cost / gap[0].cost.max(self.noise / 2.0);
        let open = points.windows(2).filter(|gap| gap[1].cost >= self.noise && gap[1].size - gap[0].size >= 2.0);
        let steepest = open.max_by(|one, other| rise(one).total_cmp(&rise(other))).filter(|gap| rise(gap) > 2.0)?;
        let middle = (steepest[0].size * steepest[1].size).sqrt() as u64;
        Some(middle.max(steepest[0].size as u64 + 1))
    }

    /// Where the first measurements fit no law, each is taken once more, and then one at a larger size.
    fn trend(&mut self) -> Option<Trend> {
        let of_last = |ladder: &Self| {
            let points = ladder.telling();
            Trend::of(&points).or_else(|| Trend::of(points.get(1..)?))
        };
        if let Some(trend) = of_last(self) {
            return Some(trend);
        }
        for point in self.telling() {
            self.measure(point.size as u64)?;
        }
        of_last(self).or_else(|| {
            self.measure(self.next_size()?)?;
            of_last(self)
        })
    }
}

/// Rounds down to two significant figures.
fn rounded_down(size: u64) -> u64 {
    let unit = 10u64.pow(size.max(10).ilog10() - 1);
    size / unit * unit
}

fn sentence(resource: Resource, trend: Trend, names: &[String], most: u64, quantities: &[Quantity]) -> String {
    let what = if resource == Resource::CpuMs { "Time" } else { "Memory" };
    let name = &names[0];
    let base = if name.contains(' ') { format!("({name})") } else { name.clone() };
    let law = match trend {
        Trend::Power { written, .. } => format!("grows about as {base}{written}"),
        Trend::Exponential(factor) => format!("is multiplied by about {factor:.1} each time {name} grows by 1"),
    };
    let along =
        if names.len() > 1 { format!(", with {} in proportion", names[1..].join(" and ")) } else { String::new() };
    let shape: Vec<String> = quantities.iter().filter_map(|quantity| described(quantity, names)).take(5).collect();
    let shape = if shape.is_empty() { String::new() } else { format!(", and this input has {}", shape.join(", ")) };
    let advice = if resource == Resource::CpuMs { "does less work" } else { "keeps less" };
    format!(
        "{what} {law}{along}; about {name} = {} is the most that fits{shape}. It needs a method that {advice}.",
        grouped(most.into())
    )
}

fn described(quantity: &Quantity, scaled: &[String]) -> Option<String> {
    let Quantity { name, items, .. } = quantity;
    if quantity.is_single {
        let value = items.first().filter(|_| quantity.is_size || scaled.contains(name))?;
        return Some(format!("{name} = {}", grouped((*value).into())));
    }
    let order = match items.len() {
        ..8 => return None,
        _ if items.iter().all(|item| *item == items[0]) => "all equal",
        _ if quantity.sort == Sort::Word => return None,
        _ if items.is_sorted() => "in ascending order",
        _ if items.iter().rev().is_sorted() => "in descending order",
        _ => "in mixed order",
    };
    Some(format!("{name} {order}"))
}

//! Inputs that sit exactly on a number of the vocabulary: a value, a length, a sum, a product.

use super::{Generated, Generator, replay::Replay};
use crate::{
    expr::FieldId,
    random::{Random, hash_of},
    walk::{Slot, Trace},
};

/// A size is not set to a larger number, which would make the input costly.
const MAX_SIZE: i64 = 1000;
/// Fields further apart are seldom combined.
const NEIGHBOURS: usize = 4;

/// A quantity of the input that is to equal the number `target`.
#[derive(Clone, Copy)]
pub(crate) struct BoundaryTarget {
    field: FieldId,
    relation: Relation,
    /// The second field of a sum, a difference or a product, and otherwise 0.
    other: FieldId,
    target: i64,
}

#[derive(Clone, Copy)]
enum Relation {
    Value,
    /// The value is a multiple of the target.
    Multiple,
    /// The total of all the field's values, or of all scalar values.
    Total,
    Mean,
    /// The sum of the value and one value of the other field.
    Sum,
    Difference,
    Product,
}

impl BoundaryTarget {
    /// A hash that identifies the target.
    pub(crate) fn label(self) -> u64 {
        hash_of([self.field as i64, self.relation as i64, self.other as i64, self.target])
    }
}

impl Generator {
    /// A small input that sits on, or just beside, a number of the vocabulary.
    pub fn on_boundary(&self, stream: u64) -> Option<Generated> {
        let mut random = self.random(stream);
        let targets = &self.targets[random.below(2)];
        let target = (!targets.is_empty()).then(|| *random.pick_early(targets))?;
        let base = self.small(random.bits())?;
        let (input, slot) = self.meeting(target, &base, &mut random)?;
        let value = slot.span.stepped(slot.get(&input.trace), random.pick(&[-1, 0, 0, 1]));
        self.with_value(&input, slot, value, random.bits())
    }

    /// The targets for single values, and for combinations. Each list has the vocabulary's first numbers first.
    pub(crate) fn boundary_targets(&self) -> [Vec<BoundaryTarget>; 2] {
        let amounts: Vec<FieldId> = self.values.iter().copied().filter(|field| self.is_number(*field)).collect();
        let mut single = Vec::new();
        let mut combined = Vec::new();
        let most_literals = self.terms.iter().map(|terms| terms.values.len()).max().unwrap_or(0);
        for nth in 0..most_literals {
            for &field in self.values.iter().chain(&self.sizes).filter(|field| self.is_number(**field)) {
                let Some(&target) = self.terms[field].values.get(nth) else { continue };
                let boundary = |relation| BoundaryTarget { field, relation, other: 0, target };
                let range = self.layout.start.values[field];
                let is_size = self.layout.fields[field].is_size;
                if range.contains(&target.into()) && !(is_size && target > MAX_SIZE) {
                    single.push(boundary(Relation::Value));
                }
                if is_size || target.unsigned_abs() <= 2 {
                    continue;
                }
                if i128::from(target) * 2 <= range.high {
                    combined.push(boundary(Relation::Multiple));
                }
                let is_among_several = !self.is_scalar(field) || amounts.len() > 1 && amounts.last() == Some(&field);
                if is_among_several {
                    combined.extend([Relation::Total, Relation::Mean].map(boundary));
                }
                for other in self.partners(field, &amounts) {
                    let relations = [Relation::Sum, Relation::Difference, Relation::Product];
                    combined.extend(relations.map(|relation| BoundaryTarget { field, relation, other, target }));
                }
            }
        }
        for &field in &amounts {
            let equal = |other| BoundaryTarget { field, relation: Relation::Difference, other, target: 0 };
            single.extend(self.partners(field, &amounts).into_iter().map(equal));
        }
        [single, combined]
    }

    /// The fields just before this one, and itself if it has several values.
    fn partners(&self, field: FieldId, amounts: &[FieldId]) -> Vec<FieldId> {
        let is_partner = |other: &FieldId| *other < field || *other == field && !self.is_scalar(field);
        amounts.iter().rev().copied().filter(is_partner).take(NEIGHBOURS).collect()
    }

    /// An input that meets the target as far as the ranges allow, and the value that makes it do so.
    pub(crate) fn meeting(
        &self,
        boundary: BoundaryTarget,
        base: &Generated,
        random: &mut Random,
    ) -> Option<(Generated, Slot)> {
        let BoundaryTarget { field, relation, other, target } = boundary;
        let mut trace = base.trace.clone();
        let slots = Slot::all(&trace);
        let slot = Slot::any_of(field, &slots, random)?;
        let value = match relation {
            Relation::Value => target,
            Relation::Multiple => {
                let most = (slot.span.high() / target).clamp(1, 30);
                target.saturating_mul(1 + random.up_to(most as u64 - 1) as i64)
            }
            Relation::Total | Relation::Mean => {
                let is_summed = |other: &Slot| match self.is_scalar(field) {
                    true => {
                        self.is_scalar(other.field) && self.values.contains(&other.field) && self.is_number(other.field)
                    }
                    false => other.field == field,
                };
                let summed: Vec<Slot> = slots.iter().copied().filter(is_summed).collect();
                let is_mean = matches!(relation, Relation::Mean);
                let total = if is_mean { target.checked_mul(summed.len() as i64)? } else { target };
                share_out(total, &summed, &mut trace, random);
                slot.get(&trace)
            }
            Relation::Sum => {
                let other = Slot::any_of(other, &slots, random)?;
                share_out(target, &[other, slot], &mut trace, random);
                slot.get(&trace)
            }
            Relation::Difference => {
                let other = Slot::any_of(other, &slots, random)?;
                let own = slot.get(&trace);
                if target == 0 || random.one_in(2) {
                    other.get(&trace).saturating_add(target)
                } else {
                    other.set(&mut trace, own.saturating_add(target));
                    own
                }
            }
            Relation::Product => {
                let other = Slot::any_of(other, &slots, random)?;
                let divisors = (1..=target.saturating_abs().min(200)).filter(|divisor| target % divisor == 0);
                let pairs = divisors.flat_map(|divisor| [divisor, target / divisor]);
                let fits = |factor: &i64| other.span.contains(*factor) && slot.span.contains(target / factor);
                let factors: Vec<i64> = pairs.filter(fits).collect();
                let factor = (!factors.is_empty()).then(|| random.pick(&factors))?;
                other.set(&mut trace, factor);
                target / factor
            }
        };
        slot.set(&mut trace, value);
        let input = self.generate(base.profile.clone(), Replay::new(trace, usize::MAX), self.random(random.bits()))?;
        let moved = slot.again(&input.trace)?;
        (moved.get(&input.trace) == value).then_some((input, moved))
    }
}

/// Gives the slots unequal values that add up to `total`, if their spans allow it.
fn share_out(total: i64, slots: &[Slot], trace: &mut Trace, random: &mut Random) {
    let mut left = total;
    for (index, slot) in slots.iter().enumerate() {
        let waiting = (slots.len() - index) as i64;
        let even = left / waiting;
        let spread = if waiting == 1 { 0 } else { even.unsigned_abs() / 3 };
        let wanted = even.saturating_sub_unsigned(spread).saturating_add_unsigned(random.up_to(2 * spread));
        let value = slot.span.nearest(wanted);
        slot.set(trace, value);
        left = left.saturating_sub(value);
    }
}

//! Finds the bounds that no case reaches.

use super::{
    Declaration,
    layout::{CellForm, Kind},
    read,
    span::Notation,
    walk::{Slot, Walk},
};
use anyhow::Result;
use bytes::Bytes;
use grade_base::diagnostic::Diagnostic;

impl Declaration {
    /// One warning for each bound that none of `inputs` has a value at. For a group, only its own bounds count.
    pub fn unreached(&self, inputs: impl Iterator<Item = Result<Bytes>>) -> Result<Vec<Diagnostic>> {
        let fields = &self.layout.fields;
        let has_bounds = |id: usize| {
            let field = &fields[id];
            let is_own = self.name.is_empty() || field.path[0] == "groups".into();
            is_own
                && matches!(field.notation, Notation::Number { .. })
                && !matches!(field.kind, Kind::Round)
                && !field.is_hidden
                && field.table().is_none_or(|table| matches!(table.form, CellForm::Free))
                && !field.range.is_single()
        };
        let mut missing: Vec<[bool; 2]> = (0..fields.len()).map(|id| [has_bounds(id); 2]).collect();
        for input in inputs {
            if !missing.as_flattened().contains(&true) {
                break;
            }
            let Ok(Walk { trace, .. }) = read::traced(&self.layout, &input?) else { continue };
            for slot in Slot::each(&trace).filter(|slot| !slot.is_node) {
                missing[slot.field][0] &= slot.get(&trace) != slot.span.low;
                missing[slot.field][1] &= slot.get(&trace) != slot.span.high();
            }
        }

        let mut warnings = Vec::new();
        for (field, missing) in fields.iter().zip(missing) {
            for (end, side) in ["lower", "upper"].into_iter().enumerate().filter(|(end, _)| missing[*end]) {
                let message = format!("no case has {} at its {side} bound, {}", field.name, field.range.written[end]);
                let fix = "tighten the bound if no legal input reaches it, or else add such a case under `tests`";
                warnings.push(self.document.locate(&field.path, Diagnostic::new(message).fix(fix)));
            }
        }
        Ok(warnings)
    }
}

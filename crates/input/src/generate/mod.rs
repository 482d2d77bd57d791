//! The one generator of legal inputs, for drawn cases, learned cases and fuzzing.
//!
//! A `GenerationProfile` says how each field is drawn; `small` and `large` choose profiles. `supplier` feeds a walk
//! from one, after any values that `replay` keeps from an earlier input, which is how `mutate` and `boundary` change
//! an input a little. Nothing here reads a clock.

mod adversarial;
mod boundary;
mod graph;
mod large;
mod mutate;
mod phrase;
mod profile;
mod replay;
mod small;
mod solver;
mod supplier;
mod values;
mod vocabulary;

use crate::{
    Declaration,
    expr::{Expr, FieldId},
    layout::{Field, Kind, Layout, ROOT},
    random::Random,
    read,
    span::Notation,
    walk::{Trace, Walk},
};
use profile::FieldProfile;
use replay::Replay;
use solver::Solver;
use std::sync::Arc;
use supplier::ProfileSupplier;
use vocabulary::Terms;

pub(crate) use crate::walk::Slot;
pub(crate) use boundary::BoundaryTarget;
pub(crate) use profile::GenerationProfile;
pub use vocabulary::Vocabulary;

/// Makes legal inputs of one declaration. Each depends only on the seed, the vocabulary and the arguments given.
/// A method gives None when the conditions refuse all that its `stream` of random numbers leads to.
#[derive(Clone)]
pub struct Generator {
    pub(crate) layout: Arc<Layout>,
    pub(crate) vocabulary: Vocabulary,
    key: [u8; 32],
    keeps_traces: bool,
    /// The vocabulary in each field's notation.
    terms: Vec<Terms>,
    /// For each field, the first field with the same range.
    first_alike: Vec<FieldId>,
    /// The fields that can vary: those that the input's length depends on, and the others.
    pub(crate) sizes: Vec<FieldId>,
    pub(crate) values: Vec<FieldId>,
    /// How many sizes multiply to give the input's length.
    dimensions: usize,
    /// The targets for single values, and those for combinations of values.
    pub(crate) targets: [Vec<BoundaryTarget>; 2],
}

/// A legal input, with what is needed to make others like it.
pub struct Generated {
    pub bytes: Vec<u8>,
    pub(crate) trace: Trace,
    profile: Arc<GenerationProfile>,
    /// Equal for inputs that use the same part of the vocabulary in the same way.
    pub(crate) label: Option<u64>,
}

impl Generator {
    pub fn new(declaration: &Declaration, vocabulary: &Vocabulary, seed: u64) -> Self {
        let layout = &declaration.layout;
        let key = blake3::Hasher::new().update(&seed.to_le_bytes()).update(declaration.name.as_bytes()).finalize();
        let ranges = &layout.start.values;
        let varies = |id: &FieldId| {
            let field = &layout.fields[*id];
            let is_graph = field.table().is_some_and(|table| !matches!(table.nodes, Expr::Constant(0)));
            !matches!(field.kind, Kind::Round) && (is_graph || ranges[*id].value().is_none())
        };
        let (sizes, values) = (0..layout.fields.len()).filter(varies).partition(|id| layout.fields[*id].is_size);
        let mut generator = Self {
            layout: Arc::clone(layout),
            vocabulary: vocabulary.clone(),
            key: key.into(),
            keeps_traces: true,
            terms: layout.fields.iter().map(|field| vocabulary.terms_of(field)).collect(),
            first_alike: ranges.iter().map(|own| ranges.iter().take_while(|other| *other != own).count()).collect(),
            sizes,
            values,
            dimensions: layout.fields.iter().map(|field| dimensions(field, layout)).max().unwrap_or(0),
            targets: Default::default(),
        };
        generator.targets = generator.boundary_targets();
        generator
    }

    /// A generator whose inputs take less memory, but cannot be changed into others.
    pub(crate) fn without_traces(&self) -> Self {
        Self { keeps_traces: false, ..self.clone() }
    }

    /// An input that was made elsewhere, if it is legal.
    pub fn adopt(&self, input: &[u8]) -> Option<Generated> {
        let walk = read::traced(&self.layout, input).ok()?;
        let profile = Arc::new(self.small_profile(&mut self.random(input.len() as u64)));
        Some(Generated { bytes: walk.bytes, trace: walk.trace, profile, label: None })
    }

    /// Leaves an input in `walk`, unless the conditions refuse all that the profile gives.
    pub(crate) fn draw(&self, walk: &mut Walk, profile: &GenerationProfile, random: Random) -> bool {
        walk.run(&mut ProfileSupplier::new(self, profile, random)).is_ok()
    }

    /// As `draw`, with a search for the values of conditions that drawing seldom meets.
    pub(crate) fn solve(&self, walk: &mut Walk, profile: &GenerationProfile, random: Random) -> bool {
        walk.run(&mut Solver::new(ProfileSupplier::new(self, profile, random))).is_ok()
    }

    fn generate(&self, profile: Arc<GenerationProfile>, replay: Replay, random: Random) -> Option<Generated> {
        let mut walk = if self.keeps_traces { Walk::traced(&self.layout) } else { Walk::new(&self.layout) };
        let mut supplier = ProfileSupplier::new(self, &profile, random);
        supplier.replay = replay;
        walk.run(&mut supplier).ok()?;
        let label = supplier.label;
        Some(Generated { bytes: walk.bytes, trace: walk.trace, profile, label })
    }

    pub(crate) fn random(&self, stream: u64) -> Random {
        Random::new(self.key, stream)
    }

    /// Draws all sizes one way, and all other values another.
    fn profile(&self, sizes: FieldProfile, values: FieldProfile) -> GenerationProfile {
        let fields = self.layout.fields.iter().map(|field| if field.is_size { sizes } else { values });
        GenerationProfile { fields: fields.collect(), ..GenerationProfile::default() }
    }

    fn has_sequences(&self) -> bool {
        self.layout.repeats.len() > 1 || self.layout.fields.iter().any(|field| field.table().is_some())
    }

    /// Whether an input has just one value of the field.
    pub(crate) fn is_scalar(&self, field: FieldId) -> bool {
        let field = &self.layout.fields[field];
        self.layout.outside_choices(field.repeat) == ROOT && field.table().is_none()
    }

    pub(crate) fn is_number(&self, field: FieldId) -> bool {
        let field = &self.layout.fields[field];
        matches!(field.notation, Notation::Number { .. }) && !matches!(field.kind, Kind::Choice)
    }
}

fn dimensions(field: &Field, layout: &Layout) -> usize {
    let rounds = layout.enclosing(field.repeat).map(|repeat| &layout.repeats[repeat].rounds);
    let sides = field.table().into_iter().flat_map(|table| [&table.rows, &table.columns]);
    rounds.chain(sides).filter(|size| size.evaluate(&layout.start).high > 3).count()
}

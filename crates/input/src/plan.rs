//! The cases of a declaration: all of its inputs, or a chosen few.

use super::{
    Declaration,
    enumerate::{self, Enumerator},
    fill::{Gap, GapFiller},
    generate::{GenerationProfile, Generator, Vocabulary},
    layout::ConditionId,
    size,
    walk::{MAX_INPUT_BYTES, Walk},
};
use grade_base::{
    diagnostic::Diagnostic,
    pool,
    units::{MIB, Size},
};
use itertools::Itertools;
use std::collections::HashSet;

/// Unless `cases` says otherwise, up to `MAX_EXHAUSTIVE` legal inputs are all run. If there are more, `DRAWN` are
/// generated.
const MAX_EXHAUSTIVE: usize = 2000;
const DRAWN: usize = 100;
const MAX_TINY: usize = 300;
/// Random cases grow up to this point on the scale of sizes. The full size is left to chosen shapes.
const RANDOM_PERCENT: usize = 95;
/// Values made and tried for each allowed case while counting, and in the search for any legal input.
const COUNTING_WORK: u64 = 500;
const SEARCH_WORK: u64 = 1_000_000;
/// Inputs of this length take longer to make and to answer than a runtime takes to start.
const LARGE_BYTES: u64 = 50_000;
const MAX_TOTAL_BYTES: u64 = 1024 * MIB;

pub struct Plan {
    generator: Generator,
    /// None where the cases are every legal input.
    drawn: Option<Drawn>,
    /// Only in a whole plan is an input that is dropped replaced by another.
    is_whole: bool,
}

#[derive(Default)]
struct Drawn {
    tiny: Vec<Vec<u8>>,
    /// Where legal inputs are too rare for any profile, these were searched for instead.
    searched: Vec<Vec<u8>>,
    boundaries: Vec<GenerationProfile>,
    random: usize,
    largest: Vec<GenerationProfile>,
}

/// An input, if one could be drawn, and what is missing if it is dropped.
type Offer = (Option<Vec<u8>>, Option<Gap>);

/// A full set of cases, as far as one could be found.
#[derive(Default)]
pub struct Selection {
    /// The inputs of `Plan::into_inputs` that the filter keeps.
    pub drawn: Vec<Vec<u8>>,
    /// The inputs that were found in place of the others.
    pub added: Vec<Vec<u8>>,
    /// How many different inputs were tried.
    pub asked: usize,
}

impl Plan {
    /// Whether the cases are every legal input.
    pub fn exhaustive(&self) -> bool {
        self.drawn.is_none()
    }

    /// A plan for only the first few inputs, which are the smallest.
    pub fn smallest(self) -> Self {
        let drawn = self.drawn.map(|drawn| Drawn { tiny: drawn.tiny, ..Drawn::default() });
        Self { drawn, is_whole: false, ..self }
    }

    /// Whether it has all the inputs that its declaration asks for.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// Puts the inputs to a filter, and searches for others where too few are drawn or kept.
    /// The search may start from `samples`, which the filter keeps. Each of the `workers` calls `new_filter` once.
    pub fn select<Filter: FnMut(&[u8]) -> anyhow::Result<bool>>(
        &self,
        samples: &[&[u8]],
        workers: usize,
        new_filter: impl Fn() -> Filter + Sync,
    ) -> anyhow::Result<Selection> {
        let offers = self.offers(workers)?;
        let mut seen = HashSet::new();
        let inputs = offers.iter().map(|(input, _)| input.as_deref().filter(|input| seen.insert(*input)));
        let answers = pool::map_with(inputs, workers, || {
            let mut keeps = new_filter();
            move |input: Option<&[u8]>| input.map(&mut keeps).transpose()
        })?;

        let mut keeps = new_filter();
        let mut filler = GapFiller::new(&self.generator, &mut keeps);
        samples.iter().for_each(|sample| filler.add_parent(sample));
        let (mut selection, mut gaps) = (Selection::default(), Vec::new());
        for ((input, gap), is_kept) in offers.into_iter().zip(answers) {
            match input.zip(is_kept) {
                Some((input, is_kept)) if filler.note(&input, is_kept) => selection.drawn.push(input),
                _ => gaps.extend(gap.filter(|_| self.is_whole)),
            }
        }
        if !gaps.is_empty() {
            selection.drawn.iter().for_each(|input| filler.add_parent(input));
        }
        selection.added = filler.fill(gaps)?;
        Ok(Selection { asked: filler.asked, ..selection })
    }

    fn offers(&self, workers: usize) -> anyhow::Result<Vec<Offer>> {
        let generator = &self.generator;
        let Some(drawn) = &self.drawn else {
            return Ok(Enumerator::new(&generator.layout, u64::MAX).map(|input| (Some(input), None)).collect());
        };
        let offer = |input: &Vec<u8>, percent: u64| (Some(input.clone()), Some(Gap::new(percent, None)));
        let tiny = drawn.tiny.iter().enumerate().map(|(nth, input)| offer(input, spread_percent(nth)));
        let count = drawn.searched.len() as u64;
        let searched = drawn.searched.iter().zip(1..).map(|(input, nth)| offer(input, 100 * nth / count));
        let draw = |index: usize| Ok((drawn.draw(generator, index).0, Some(drawn.gap(index))));
        Ok(tiny.chain(searched).chain(pool::map(0..drawn.profiles(), workers, draw)?).collect())
    }

    /// The inputs in case order, the smallest first. They are made as they are asked for, `workers` at a time.
    pub fn into_inputs(self, workers: usize) -> Box<dyn Iterator<Item = Vec<u8>> + Send> {
        let Some(mut drawn) = self.drawn else { return Box::new(Enumerator::new(&self.generator.layout, u64::MAX)) };
        let ready = std::mem::take(&mut drawn.tiny).into_iter().chain(std::mem::take(&mut drawn.searched));
        let rest = (0..drawn.profiles()).step_by(workers).flat_map(move |first| {
            let batch = (first..drawn.profiles()).take(workers);
            let inputs = pool::map(batch, workers, |index| Ok(drawn.draw(&self.generator, index).0));
            inputs.into_iter().flatten().flatten()
        });
        Box::new(ready.chain(rest).unique_by(|input| blake3::hash(input)))
    }
}

impl Declaration {
    pub fn plan(&self, seed: u64) -> Result<Plan, Diagnostic> {
        let generator = Generator::new(self, &Vocabulary::default(), seed);
        Ok(Plan { drawn: self.choose_cases(&generator)?, generator, is_whole: true })
    }

    fn choose_cases(&self, generator: &Generator) -> Result<Option<Drawn>, Diagnostic> {
        if self.wanted() == 0 {
            return Ok(Some(Drawn::default()));
        }
        let largest_bytes = size::largest(&self.layout).map_err(|path| {
            let message = format!("at full size, one input would have more than {}", Size(MAX_INPUT_BYTES));
            let fix = "lower a bound, or limit the sizes together, as in `require: [\"n * m <= 1e6\"]`";
            self.document.locate(path, Diagnostic::new(message).fix(fix))
        })?;
        let mut enumerator = Enumerator::new(&self.layout, self.counting_work());
        match enumerator.count_up_to(self.cases.unwrap_or(MAX_EXHAUSTIVE)) {
            Some(0) => return Err(self.unsatisfied(enumerator.last_broken, "no input is legal")),
            Some(_) => return Ok(None),
            None => {}
        }

        let drawn = Drawn::new(generator, self.wanted());
        // Random cases average well under a thirtieth of the full size.
        let total = largest_bytes * (drawn.largest.len() + drawn.random / 30) as u64;
        if total > MAX_TOTAL_BYTES {
            let message =
                format!("the cases would have about {} in all, and may have {}", Size(total), Size(MAX_TOTAL_BYTES));
            return Err(
                self.locate("input", Diagnostic::new(message).fix("lower a bound, or ask for fewer with `cases:`"))
            );
        }
        let Err(broken) = drawn.find_any(generator) else { return Ok(Some(drawn)) };
        let gaps = (0..drawn.profiles()).map(|index| drawn.gap(index)).collect();
        let searched = GapFiller::new(generator, &mut |_| Ok(true)).fill(gaps).unwrap_or_default();
        if searched.is_empty() && !self.has_generator {
            return Err(self.unsatisfied(broken, "no legal input was found"));
        }
        Ok(Some(Drawn { searched, ..Drawn::default() }))
    }

    fn unsatisfied(&self, broken: Option<ConditionId>, outcome: &str) -> Diagnostic {
        let Some(condition) = broken.map(|id| &self.layout.conditions[id]) else {
            return self.locate("input", Diagnostic::new(outcome).fix("widen the ranges"));
        };
        let message = format!("{outcome}, because it must hold that {}", condition.text);
        let fix =
            "loosen it or widen the ranges; if legal inputs are only rare, write it as a range, or use a generator";
        self.document.locate(&condition.path, Diagnostic::new(message).fix(fix))
    }

    /// How many cases to draw, if the inputs are too many to run them all.
    pub fn wanted(&self) -> usize {
        self.cases.unwrap_or(DRAWN)
    }

    /// Whether its cases are drawn, and some are long.
    pub fn has_large_cases(&self) -> bool {
        size::largest(&self.layout).is_ok_and(|bytes| bytes >= LARGE_BYTES) && self.wanted() > 0
    }

    /// A warning if `found` is well below the number of cases wanted.
    pub fn shortfall(&self, found: usize) -> Option<Diagnostic> {
        if found * 10 >= self.wanted() * 9 {
            return None;
        }
        let owner = if self.name.is_empty() { String::new() } else { format!(" of the group `{}`", self.name) };
        let message = format!("only {found} of the {} cases{owner} were found", self.wanted());
        let fix = "write a rare condition as a range or with `let`, add a generator, or lower `cases`";
        Some(self.locate("input", Diagnostic::new(message).fix(fix)))
    }

    /// Places a mistake at one of the problem's keys.
    pub fn locate(&self, key: &str, mistake: Diagnostic) -> Diagnostic {
        self.document.locate(&[key.into()], mistake)
    }

    fn counting_work(&self) -> u64 {
        COUNTING_WORK * self.cases.unwrap_or(0).max(MAX_EXHAUSTIVE) as u64
    }

    pub(super) fn count(&self) -> Option<usize> {
        Enumerator::new(&self.layout, self.counting_work()).count_up_to(self.cases.unwrap_or(MAX_EXHAUSTIVE))
    }
}

impl Drawn {
    fn new(generator: &Generator, cases: usize) -> Self {
        let (mut boundaries, mut largest) = (generator.corners(), generator.full_size_shapes());
        largest.truncate(cases.div_ceil(6));
        boundaries.truncate(if largest.is_empty() { cases / 2 } else { cases / 4 });
        let tiny = enumerate::tiny(&generator.layout, (cases / 4).min(MAX_TINY));
        let random = cases - tiny.len() - boundaries.len() - largest.len();
        Self { tiny, searched: Vec::new(), boundaries, random, largest }
    }

    fn profiles(&self) -> usize {
        self.boundaries.len() + self.random + self.largest.len()
    }

    /// What is missing if this profile gives no new case.
    fn gap(&self, index: usize) -> Gap {
        match index.checked_sub(self.boundaries.len() + self.random) {
            Some(nth) => Gap::new(100, Some(self.largest[nth].clone())),
            None => Gap::new(spread_percent(index), None),
        }
    }

    /// The input at `index`, unless the conditions reject every input of its profile, and the walk that tried.
    fn draw<'a>(&self, generator: &'a Generator, index: usize) -> (Option<Vec<u8>>, Walk<'a>) {
        let mut random = generator.random(index as u64);
        let profile = match index.checked_sub(self.boundaries.len()) {
            None => self.boundaries[index].clone(),
            Some(nth) if nth < self.random => {
                generator.scaled_profile(((nth + 1) * RANDOM_PERCENT / self.random) as u64, nth, &mut random)
            }
            Some(nth) => self.largest[nth - self.random].clone(),
        };
        let mut walk = Walk::new(&generator.layout);
        let is_drawn = generator.draw(&mut walk, &profile, random);
        (is_drawn.then(|| std::mem::take(&mut walk.bytes)), walk)
    }

    /// Checks that some profile gives a legal input. The error is the condition that rejected them.
    fn find_any(&self, generator: &Generator) -> Result<(), Option<ConditionId>> {
        if generator.layout.conditions.is_empty() || !self.tiny.is_empty() {
            return Ok(());
        }
        let mut work = 0;
        let mut broken = None;
        for index in 0..self.profiles() {
            let (None, walk) = self.draw(generator, index) else { return Ok(()) };
            (work, broken) = (work + walk.work, walk.last_broken.or(broken));
            if work > SEARCH_WORK {
                break;
            }
        }
        Err(broken)
    }
}

/// Sizes short of the full one, in an order that spreads any few of them.
fn spread_percent(nth: usize) -> u64 {
    10 + nth as u64 * 37 % 90
}

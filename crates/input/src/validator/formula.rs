//! Finds the formula over earlier values that gives a bound or a count wherever it was seen.

use super::evidence::{Named, Place};

/// Of the reads of one value in one trace, so many of the first and of the last are fitted.
const FITTED_PER_TRACE: usize = 5;
/// How many of the latest values a formula may use.
const MAX_VARIABLES: usize = 10;

#[derive(Clone, Debug)]
pub(super) struct Formula {
    pub text: String,
    /// The variables that it uses.
    pub names: Vec<String>,
    /// About the most that it can be.
    pub most: i64,
}

/// A formula's text with `$x` and `$y` for its variables, and its value.
type Term = (&'static str, fn(i128, i128) -> i128);

const MIN: Term = ("min($x, $y)", i128::min);
const MAX: Term = ("max($x, $y)", i128::max);
const OF_ONE: [Term; 14] = [
    ("$x", |x, _| x),
    ("-$x", |x, _| -x),
    ("2 * $x", |x, _| 2 * x),
    ("3 * $x", |x, _| 3 * x),
    ("4 * $x", |x, _| 4 * x),
    ("10 * $x", |x, _| 10 * x),
    ("$x / 2", |x, _| x.div_euclid(2)),
    ("($x + 1) / 2", |x, _| (x + 1).div_euclid(2)),
    ("$x * $x", |x, _| x * x),
    ("$x * ($x - 1)", |x, _| x * (x - 1)),
    ("$x * ($x - 1) / 2", |x, _| x * (x - 1) / 2),
    ("$x * ($x + 1) / 2", |x, _| x * (x + 1) / 2),
    ("2 ^ $x", |x, _| 1 << x.clamp(0, 100)),
    ("10 ^ $x", |x, _| 10i128.pow(x.clamp(0, 30) as u32)),
];
const OF_TWO: [Term; 6] = [
    ("$x * $y", |x, y| x * y),
    ("$x + $y", |x, y| x + y),
    ("$x - $y", |x, y| x - y),
    MIN,
    MAX,
    ("$x / $y", |x, y| x.checked_div_euclid(y).unwrap_or(0)),
];

/// An earlier value, with what it was at each of the places to explain.
type Variable<'a> = (&'a Named, Vec<i64>);
/// `MIN` or `MAX`, and the constant that it holds a formula to.
type Clamp = Option<(Term, i64)>;

impl Formula {
    pub(super) fn constant(value: i64) -> Self {
        Self { text: value.to_string(), names: Vec::new(), most: value }
    }

    pub(super) fn as_constant(&self) -> Option<i64> {
        self.names.is_empty().then_some(self.most)
    }

    /// The simplest over `scope` that gives each of `seen`, which are in the order of their places. Of equal ones, that
    /// with the latest of the variables.
    pub(super) fn fit<'a>(seen: &[(Place, i64)], scope: impl DoubleEndedIterator<Item = &'a Named>) -> Option<Self> {
        let fitted = seen.chunk_by(|one, other| one.0.trace == other.0.trace).flat_map(|all| {
            let (first, rest) = all.split_at(all.len().min(FITTED_PER_TRACE));
            first.iter().chain(rest.iter().rev().take(FITTED_PER_TRACE))
        });
        let (places, seen): (Vec<Place>, Vec<i64>) = fitted.copied().unzip();
        let (least, most) = (*seen.iter().min()?, *seen.iter().max()?);
        if least == most {
            return Some(Self::constant(most));
        }
        let variable = |named: &'a Named| Some((named, places.iter().map(|at| named.at(*at)).collect::<Option<_>>()?));
        let variables: Vec<Variable> = scope.rev().filter_map(variable).take(MAX_VARIABLES).collect();
        let singles = || OF_ONE.iter().flat_map(|term| variables.iter().map(move |x| (term, x, x)));
        let pairs = || variables.iter().flat_map(|x| variables.iter().map(move |y| (x, y)));
        let doubles = || OF_TWO.iter().flat_map(|term| pairs().map(move |(x, y)| (term, x, y)));
        [None, Some((MIN, most)), Some((MAX, least))].into_iter().find_map(|clamp| {
            singles().chain(doubles()).find_map(|(term, x, y)| Self::with_term(&seen, term, [x, y], clamp))
        })
    }

    fn with_term(seen: &[i64], (form, term): &Term, variables: [&Variable; 2], clamp: Clamp) -> Option<Self> {
        let [(x, x_values), (y, y_values)] = variables;
        let at = |place: usize| term(x_values[place].into(), y_values[place].into());
        let free = seen.iter().position(|value| clamp.is_none_or(|(_, limit)| limit != *value))?;
        let offset = i128::from(i64::try_from(i128::from(seen[free]) - at(free)).ok()?);
        let clamped = |value: i128| clamp.map_or(value, |((_, hold), limit)| hold(limit.into(), value));
        if !seen.iter().enumerate().all(|(place, value)| clamped(at(place) + offset) == i128::from(*value)) {
            return None;
        }
        let text = form.replace("$x", &x.name).replace("$y", &y.name);
        let text = match offset {
            0 => text,
            1.. => format!("{text} + {offset}"),
            _ => format!("{text} - {}", -offset),
        };
        let text = match clamp {
            Some(((form, _), limit)) => form.replace("$x", &limit.to_string()).replace("$y", &text),
            None => text,
        };
        let corners = [(x.most, y.most), (x.most, 1), (1, y.most)].map(|(x, y)| term(x.into(), y.into()));
        let most = clamped(corners.into_iter().max()? + offset).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        Some(Self { text, names: vec![x.name.clone(), y.name.clone()], most })
    }
}

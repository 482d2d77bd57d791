//! Simple things that can be true of an input.

use grade_input::{Quantity, Sort};
use itertools::Itertools;
use std::cmp::Ordering;

/// More single values than this give too many pairs for a rule among them to mean much.
const MAX_PAIRED: usize = 5;

type Test = Box<dyn Fn(&[Quantity]) -> bool>;

pub(super) struct Condition {
    /// Completes "only ...".
    pub phrase: String,
    test: Test,
}

impl Condition {
    pub(super) fn holds(&self, input: &[Quantity]) -> bool {
        (self.test)(input)
    }
}

#[derive(Default)]
struct Conditions(Vec<Condition>);

/// The conditions that hold for this input, the most informative first.
pub(super) fn true_of(input: &[Quantity]) -> Vec<Condition> {
    let is_number = |place: &usize| matches!(input[*place].sort, Sort::Integer | Sort::Decimal(_));
    let (singles, lists): (Vec<usize>, Vec<usize>) = (0..input.len()).partition(|place| input[*place].is_single);
    let numbers: Vec<usize> = singles.iter().copied().filter(is_number).collect();
    let mut all = Conditions::default();
    for &place in &singles {
        all.about_value(place, &input[place]);
    }
    if numbers.len() <= MAX_PAIRED {
        all.about_pairs(&numbers, input);
    }
    for &place in &lists {
        all.about_list(place, &input[place]);
    }
    if numbers.len() + lists.iter().copied().filter(is_number).count() > 1 {
        let is_negative = |quantity: &Quantity| quantity.items.iter().any(|item| *item < 0);
        all.add("with negative values".into(), move |input| input.iter().any(is_negative));
    }
    for &place in numbers.iter().filter(|place| input[**place].sort == Sort::Integer) {
        all.about_range(place, &input[place]);
    }
    all.0.retain(|condition| condition.holds(input));
    all.0
}

impl Conditions {
    fn add(&mut self, phrase: String, test: impl Fn(&[Quantity]) -> bool + 'static) {
        self.0.push(Condition { phrase, test: Box::new(test) });
    }

    fn add_for_items(&mut self, phrase: String, place: usize, test: impl Fn(&[i64]) -> bool + 'static) {
        self.add(phrase, move |input| test(&input[place].items));
    }

    fn add_for_value(&mut self, phrase: String, place: usize, test: impl Fn(i64) -> bool + 'static) {
        self.add_for_items(phrase, place, move |items| items.first().is_some_and(|value| test(*value)));
    }

    fn about_value(&mut self, place: usize, quantity: &Quantity) {
        let (name, Some(&own)) = (&quantity.name, quantity.items.first()) else { return };
        self.add_for_value(format!("when {name} = {}", quantity.spelling), place, move |value| value == own);
        self.add_for_value(format!("when {name} is negative"), place, |value| value < 0);
        if quantity.sort != Sort::Integer {
            return;
        }
        self.add_for_value(format!("when {name} is even"), place, |value| value % 2 == 0);
        self.add_for_value(format!("when {name} is odd"), place, |value| value % 2 != 0);
        for factor in [3, 4, 5, 10, 100, 400] {
            self.add_for_value(format!("when {name} is a multiple of {factor}"), place, move |value| {
                value % factor == 0
            });
        }
        let is_square = |value: i64| value >= 0 && value.isqrt().pow(2) == value;
        self.add_for_value(format!("when {name} is a perfect square"), place, is_square);
    }

    /// The failing input is the smallest, so it lies on the edge of any range that fails.
    fn about_range(&mut self, place: usize, quantity: &Quantity) {
        let (name, Some(&own)) = (&quantity.name, quantity.items.first()) else { return };
        self.add_for_value(format!("when {name} is {own} or more"), place, move |value| value >= own);
        self.add_for_value(format!("when {name} is {own} or less"), place, move |value| value <= own);
    }

    fn about_pairs(&mut self, numbers: &[usize], input: &[Quantity]) {
        let alike: Vec<usize> = numbers.iter().copied().filter(|place| !input[*place].is_size).collect();
        let pairs =
            numbers.iter().copied().array_combinations().filter(|[one, other]| input[*one].sort == input[*other].sort);
        for (sign, order) in [("=", Ordering::Equal), ("<", Ordering::Less), (">", Ordering::Greater)] {
            for [one, other] in pairs.clone() {
                let phrase = format!("when {} {sign} {}", input[one].name, input[other].name);
                self.add(phrase, move |input| input[one].items.cmp(&input[other].items) == order);
            }
        }
        if alike.len() > 2 {
            let names = alike.iter().map(|place| &input[*place].name).join(", ");
            let values = move |input: &[Quantity]| alike.iter().map(|place| input[*place].items.clone()).concat();
            let same = values.clone();
            self.add(format!("when {names} are all equal"), move |input| same(input).iter().all_equal());
            self.add(format!("when two of {names} are equal"), move |input| has_repeat(&values(input)));
        }
    }

    fn about_list(&mut self, place: usize, quantity: &Quantity) {
        let name = &quantity.name;
        let mut add = |phrase: String, test: fn(&[i64]) -> bool| self.add_for_items(phrase, place, test);
        match quantity.sort {
            Sort::Text => {
                add(format!("when {name} has a space"), |items| has_character(items, char::is_whitespace));
                add(format!("when {name} has a capital letter"), |items| has_character(items, char::is_uppercase));
                add(format!("when {name} has a digit"), |items| has_character(items, char::is_numeric));
            }
            Sort::Integer | Sort::Decimal(_) => {
                add(format!("when every value of {name} is negative"), |items| {
                    items.iter().max().is_some_and(|most| *most < 0)
                });
                add(format!("with negative values in {name}"), |items| items.iter().any(|item| *item < 0));
                add(format!("when {name} has a 0"), |items| items.contains(&0));
            }
            Sort::Word => return,
        }
        add(format!("when all values of {name} are equal"), |items| items.iter().all_equal());
        add(format!("when {name} has a value twice"), has_repeat);
    }
}

fn has_character(items: &[i64], test: fn(char) -> bool) -> bool {
    items.iter().filter_map(|item| char::from_u32(*item as u32)).any(test)
}

fn has_repeat(items: &[i64]) -> bool {
    items.iter().copied().sorted_unstable().dedup().count() < items.len()
}

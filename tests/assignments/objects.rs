//! Objects of the submission's or the course's classes, as arguments and as results.

use crate::{
    assert_accepted,
    common::{assert_verdict, has},
    problem, submit,
};

const SUITCASE: &str = "\
class: Suitcase(limit)
input: [{ limit: 0..9 }]
cases: 12
methods:
  - { call: 'add(Item(name, weight))', with: { name: [cap, map], weight: 1..5 }, returns: bool }
  - { call: heaviest(), returns: '{ Item: { name: string, weight: int } }?' }
  - { call: 'holds_more(other = Suitcase(size))', with: { size: 0..9 }, returns: bool }
";
const PYTHON: &str = "\
class Item:
    def __init__(self, name, weight): self.name, self._weight = name, weight
    def weight(self): return self._weight
class Suitcase:
    def __init__(self, limit): self.limit, self.items = limit, []
    def add(self, item):
        fits = sum(each.weight() for each in self.items) + item.weight() <= self.limit
        self.items += [item] * fits
        return fits
    def heaviest(self): return max(self.items, key=Item.weight, default=None)
    def holds_more(self, other): return self.limit > other.limit
";
const JAVA: &str = "\
interface Packable { int getWeight(); }
class Item implements Packable {
    private final int weight; private final String name;
    Item(String name, double weight) { throw new Error(); }
    Item(String name, int weight) { this.name = name; this.weight = weight; }
    public int getWeight() { return weight; }
}
public class Suitcase {
    private int limit, total; private Packable top;
    public Suitcase(int limit) { this.limit = limit; }
    public boolean add(Packable item) {
        if (total + item.getWeight() > limit) return false;
        total += item.getWeight();
        if (top == null || item.getWeight() > top.getWeight()) top = item;
        return true;
    }
    public Packable heaviest() { return top; }
    public boolean holdsMore(Suitcase other) { return limit > other.limit; }
}";
const CPP: &str = "\
#include <memory>
#include <string>
class Item {
    std::string label; int grams;
public:
    Item(const std::string &name, int weight) : label(name), grams(weight) {}
    std::string name() const { return label; }
    int get_weight() const { return grams; }
};
class Suitcase {
    int limit, total = 0; std::shared_ptr<Item> top;
public:
    explicit Suitcase(int limit) : limit(limit) {}
    bool add(const Item &item) {
        if (total + item.get_weight() > limit) return false;
        total += item.get_weight();
        if (!top || item.get_weight() > top->get_weight()) top = std::make_shared<Item>(item);
        return true;
    }
    const Item *heaviest() const { return top.get(); }
    bool holds_more(const Suitcase *other) const { return limit > other->limit; }
};";
const JAVASCRIPT: &str = "\
class Item { constructor(name, weight) { this.name = name; this.weight = weight; } }
class Suitcase {
  constructor(limit) { this.limit = limit; this.total = 0; this.top = null; }
  add(item) {
    if (this.total + item.weight > this.limit) return false;
    this.total += item.weight;
    if (!this.top || item.weight > this.top.weight) this.top = item;
    return true;
  }
  heaviest() { return this.top; }
  holdsMore(other) { return this.limit > other.limit; }
}";

#[test]
fn a_class_takes_and_gives_objects_in_each_language() {
    if !has("python3") {
        return;
    }
    let dir = problem(SUITCASE, &[("reference.py", PYTHON)]);
    for (tool, name, source) in [("javac", "Suitcase.java", JAVA), ("c++", "a.cpp", CPP), ("node", "a.js", JAVASCRIPT)]
    {
        if has(tool) {
            assert_accepted(&dir, name, source);
        }
    }
    let calls = r#"a = Suitcase(9); a.add(Item("cap", 1)); a.add(new Item("map", 2)); a.heaviest()"#;
    let lightest = dir.submit("a.py", PYTHON.replace("max(", "min("), &["--problem", "p", "--input", calls]);
    assert_verdict(&lightest, "WA", r#"a.heaviest() returned Item("cap", 1), expected Item("map", 2)"#);
    let script = "a = Suitcase(9)\na.add(Item(\"cap\", 1))\na.add(Item(\"map\", 2))\na.heaviest()";
    assert_eq!(lightest["failure"]["input"], script);

    let as_tuple = PYTHON.replace("default=None)", "default=None) and ('cap', 1)");
    assert_verdict(&dir.submit("a.py", as_tuple, &["--problem", "p", "--input", calls]), "WA", "in place of an object");
}

#[test]
fn lists_make_a_list_of_objects_of_a_provided_class_and_a_changed_one_is_compared() {
    if !has("python3") {
        return;
    }
    let yaml = "\
call: 'tune(cars = Car(make, speed))'
mutates: [cars]
provide: [car.py]
cases: 8
input:
  - { n: 1..3 }
  - { repeat: n, lines: [{ make: [ab, cd], speed: 1..9 }] }
";
    let car = "class Car:\n    def __init__(self, make, speed): self.make, self.speed = make, speed\n";
    let tune = "def tune(cars):\n    for car in cars: car.speed += 1\n";
    let dir = problem(yaml, &[("reference.py", tune), ("car.py", car)]);
    assert_accepted(&dir, "a.py", &tune.replace("+= 1", "-= -1"));
    let result = submit(&dir, "a.py", &tune.replace("+= 1", "= 2"));
    assert_verdict(&result, "WA", r#"left cars as [Car("ab", 2)], expected [Car("ab", 3)]"#);
    assert_eq!(result["failure"]["input"], r#"tune([Car("ab", 2)])"#);
}

#[test]
fn a_dict_has_a_type_for_each_key_and_no_order() {
    if !has("python3") {
        return;
    }
    let yaml = "\
call: 'older(person = dict(name, age))'
returns: { dict: { name: string, age: int } }
input: [{ name: [al], age: 1..3 }]
";
    let dir = problem(yaml, &[("reference.py", "def older(person): return {**person, 'age': person['age'] + 1}")]);
    assert_accepted(&dir, "a.py", "def older(person): return {'age': person['age'] + 1, 'name': 'al'}");
    let result = submit(&dir, "a.py", "def older(person): return {'name': 'al', 'years': person['age'] + 1}");
    assert_verdict(&result, "WA", "one with other fields");
    assert_eq!(result["failure"]["input"], r#"older({"name": "al", "age": 1})"#);
}

#[test]
fn one_method_takes_objects_of_two_classes_and_another_a_map_of_them() {
    if !has("python3") {
        return;
    }
    let yaml = "\
class: Shelf
input: [{ n: 0..2 }, { repeat: n, distinct: code, lines: [{ code: [a, b], thickness: 1..9 }] }]
calls: 0..3
methods:
  - { call: add(Book(pages)), with: { pages: 1..9 }, returns: int }
  - { call: add(Disc()), returns: int }
  - { call: 'widest(books = {code: Book(thickness)})', returns: 'string?' }
";
    let shelf = "\
class Book:
    def __init__(self, pages): self.width = pages
class Disc: width = 10
class Shelf:
    def add(self, item): return item.width
    def widest(self, books): return max(sorted(books), key=lambda code: books[code].width, default=None)
";
    let dir = problem(yaml, &[("reference.py", shelf)]);
    let failing =
        |right: &str, wrong: &str| submit(&dir, "a.py", &shelf.replace(right, wrong))["failure"]["input"].clone();
    assert_eq!(failing("= 10", "= 9"), "a = Shelf()\na.add(Disc())");
    assert_eq!(failing("default=None", "default=''"), "a = Shelf()\na.widest({})");
    let typed = r#"a = Shelf(); a.add(Disc()); a.add(Book(3)); a.widest({"a": Book(1), "b": Book(2)})"#;
    let result = dir.submit("a.py", shelf.replace("max(", "min("), &["--problem", "p", "--input", typed]);
    assert_verdict(&result, "WA", r#"returned "a", expected "b""#);
}

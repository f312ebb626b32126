//! A fourth exercise for the toy course: a generic type, which only drivers and tests can use.

use crate::support::Toy;

pub const STACK: &str = "exercises/04_stack/src/lib.rs";
pub const DRIVERS: &str = "fixtures/04_stack/drivers.rs";
pub const BASICS: &str = "fixtures/04_stack/tests/basics.rs";
pub const SETTINGS: &str = "fixtures/04_stack/exercise.toml";

pub const SOLUTION: &str = "\
pub struct Stack<T> {
    pub items: Vec<T>,
}

impl<T> Stack<T> {
    pub fn new() -> Self {
        Self { items: Vec::new() }
    }

    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub fn top(&self) -> &T {
        self.items.last().expect(\"the stack is empty\")
    }

    pub fn count(&self, wanted: impl Fn(&T) -> bool) -> usize {
        self.items.iter().filter(|item| wanted(item)).count()
    }
}
";

const DRIVER_CODE: &str = "\
use stack::Stack;

fn filled(items: Vec<i32>) -> Stack<i32> {
    let mut stack = Stack::new();
    items.into_iter().for_each(|item| stack.push(item));
    stack
}

pub fn popped(items: Vec<i32>) -> Vec<i32> {
    let mut stack = filled(items);
    std::iter::from_fn(|| stack.pop()).take(99).collect()
}

pub fn count_even(items: Vec<i32>) -> usize {
    filled(items).count(|item| item % 2 == 0)
}
";

const CASES: &str = r#"
[[case]]
name = "three"
call = "popped"
args = { items = [1, 2, 3] }
returns = [3, 2, 1]

[[case]]
name = "any"
call = "popped"
generate = { from = "numbers", count = 5 }

[[case]]
name = "two of three"
call = "count_even"
args = { items = [2, 3, 4] }
returns = 2

[[case]]
name = "none"
call = "count_even"
args = { items = [1] }
returns = 0
"#;

const TESTS: &str = r#"use stack::*;

#[test]
fn the_last_comes_first() {
    let mut stack = Stack::new();
    stack.push("a");
    stack.push("b");
    assert_eq!(stack.pop(), Some("b"));
}

#[test]
#[ignore]
#[should_panic(expected = "is empty")]
fn no_top() {
    Stack::<u8>::new().top();
}

#[test]
fn results_count() -> Result<(), String> {
    let mut stack = Stack::new();
    stack.push(1);
    stack.pop().map(drop).ok_or("nothing came".into())
}

#[test]
#[cfg(feature = "more")]
fn gated() {
    panic!();
}
"#;

const SECRET: &str = "\
#[test]
fn secret_of_7341() {
    let mut stack = stack::Stack::new();
    stack.push(7341);
    stack.push(7342);
    assert_eq!(stack.count(|item| *item > 7341), 1);
    assert_eq!(stack.pop(), Some(7342));
}
";

/// The course with that exercise, solved. It has four groups, of a point each.
pub fn course() -> Toy {
    let toy = Toy::new();
    toy.write("solutions/04_stack/src/lib.rs", SOLUTION);
    toy.write("exercises/04_stack/README.md", "# Stack\n");
    toy.write(STACK, SOLUTION);
    toy.write(DRIVERS, DRIVER_CODE);
    toy.write("fixtures/04_stack/cases.toml", CASES);
    toy.write(BASICS, TESTS);
    toy.write("fixtures/04_stack/tests/secret.rs", SECRET);
    toy.write(
        SETTINGS,
        "title = \"Stack\"\n[tests.secret]\nhidden = true\n",
    );
    toy.append(
        "solutions/generators/src/lib.rs",
        "pub fn numbers(rng: &mut Rng) -> Vec<i32> { (0..4).map(|_| rng.below(50) as i32).collect() }",
    );
    toy
}

/// The groups of 04 that fail.
pub fn failing_groups(toy: &Toy) -> Vec<String> {
    let report = toy.json("check 04");
    let groups = report["exercises"][0]["groups"].as_array().unwrap().iter();
    let failing = groups.filter(|group| group["score"] == 0);
    failing
        .map(|group| group["name"].as_str().unwrap().to_owned())
        .collect()
}

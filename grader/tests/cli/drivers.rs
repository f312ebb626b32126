//! Cases that call the instructor's drivers, or the course's copy of a provided function.

use crate::stack::{self, DRIVERS, STACK, failing_groups};
use crate::support::{PICTURES, Toy, statuses};

const FIRST_OUT: &str = "(!self.items.is_empty()).then(|| self.items.remove(0))";

#[test]
fn a_wrong_method_gets_a_diff_at_its_own_line() {
    let toy = stack::course();
    toy.run("check 04").exits(0).says("4 of 4 points");
    toy.replace(STACK, "self.items.pop()", FIRST_OUT);
    toy.run("check 04")
        .exits(1)
        .says("popped: three exercises/04_stack/src/lib.rs:14")
        .says("expected [3, 2, 1] yours [1, 2, 3]");
    assert_eq!(statuses(&toy.json("check 04"), "popped"), ["wrong"; 2]);
}

#[test]
fn a_missing_or_changed_method_fails_only_the_groups_that_need_it() {
    let toy = stack::course();
    toy.replace(STACK, "fn count", "fn tally");
    assert_eq!(failing_groups(&toy), ["count_even", "secret"]);
    toy.run("check 04")
        .says("count_even cannot be called: your code has no `count` for `Stack`")
        .says("pub fn count(&self, wanted: impl Fn(&T) -> bool) -> usize")
        .never_says("not an iterator");

    toy.solve(STACK);
    toy.replace(STACK, "fn top(&self)", "fn top(&self, _depth: u8)");
    assert_eq!(failing_groups(&toy), ["basics"]);
    toy.run("check 04")
        .says("exercises/04_stack/src/lib.rs:18")
        .says("wanted pub fn top(&self) -> &T yours pub fn top(&self, _depth: u8) -> &T");
}

#[test]
fn they_have_known_mistakes_and_can_be_tried_and_added_to() {
    let toy = stack::course();
    let mistake = format!(
        "[[mistake]]\nname = 'queue'\nfunction = 'popped'\nhint = 'That is a queue.'\n\
         code = 'impl<T> Stack<T> {{ pub fn pop(&mut self) -> Option<T> {{ {FIRST_OUT} }} }}'"
    );
    toy.write("solutions/04_stack/mistakes.toml", mistake);
    toy.run("add 04 count_even items=[2,4,6] --name all")
        .exits(0);
    assert!(
        toy.read("fixtures/04_stack/added.toml")
            .contains("returns = 3")
    );
    toy.run("try 04 popped items=[4,5]").exits(0).says("[5, 4]");

    let toy = toy.into_handout("");
    toy.run("check 04").exits(1).says("Not started");
    toy.write(
        STACK,
        stack::SOLUTION.replace("self.items.pop()", FIRST_OUT),
    );
    toy.run("check 04").exits(1).says("That is a queue.");
}

#[test]
fn a_driver_that_does_not_fit_the_solution_is_the_courses_error() {
    let toy = stack::course();
    toy.replace(DRIVERS, ".count(", ".number(");
    toy.run("stub").exits(0);
    let run = toy.run("verify 04");
    assert_ne!(run.code, Some(0));
    run.says("fixtures/04_stack/drivers.rs:15");
}

#[test]
fn the_course_runs_its_own_copy_of_a_provided_function() {
    let toy = Toy::solved();
    let provided = "// grader: provided\npub fn twice(picture: &Grid) -> usize {\n    2 * count_lit(picture)\n}\n";
    toy.append("solutions/01_pictures/src/lib.rs", provided);
    let case =
        "[[case]]\nname = 'two'\ncall = 'twice'\nargs = { picture = [[1, 1]] }\nreturns = 4\n";
    toy.write("fixtures/01_pictures/twice.toml", case);
    assert_eq!(statuses(&toy.json("check 01"), "twice"), ["passed"]);

    toy.append(PICTURES, &provided.replace("2 * count_lit(picture)", "4"));
    toy.set_body(PICTURES, "count_lit", "picture.len()");
    assert_eq!(statuses(&toy.json("check 01"), "twice"), ["wrong"]);
}

//! What a wrong answer looks like, all the way from a student's code. The drawings themselves are
//! tested in `src/report/terminal/tests`.

use crate::support::{PICTURES, Run, Toy};
use snapbox::file;

#[track_caller]
fn at_width(toy: &Toy, columns: usize, args: &[&str]) -> Run {
    let run = Run::of(toy.command(args).env("COLUMNS", columns.to_string()));
    for line in run.exits(1).stdout.lines() {
        assert!(line.chars().count() <= columns, "too wide: {line}");
    }
    run
}

#[test]
fn a_wrong_grid_stands_beside_the_expected_one_and_colour_adds_nothing() {
    let toy = Toy::solved();
    toy.set_body(PICTURES, "mirror", "picture.clone()");
    at_width(&toy, 60, &["check", "01", "--all"]).shows(file!["snapshots/wrong_grid.txt"]);

    let piped = toy.run("check 01").stdout;
    let coloured = Run::of(toy.command(&["check", "01"]).env("CLICOLOR_FORCE", "1")).stdout;
    assert!(coloured.contains('\x1b') && !piped.contains('\x1b'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), piped);
}

#[test]
fn a_known_mistake_is_shown_as_its_student_would_see_it() {
    let toy = Toy::new();
    let args = ["check", "02", "--mistake", "first-row-only"];
    at_width(&toy, 60, &args).shows(file!["snapshots/deciding_cells.txt"]);
    toy.run("check 01 --mistake upside-down")
        .says("grader check 01 --mistake upside-down --all");
}

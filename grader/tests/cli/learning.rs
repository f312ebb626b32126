//! `list`, `lesson`, `hint`, `completions`, the help, and the footer of a report.

use crate::support::{PICTURES, Run, Toy};

#[test]
fn the_list_follows_the_code() {
    let toy = Toy::new();
    toy.run("list")
        .exits(0)
        .says("· 01 pictures not started")
        .says("AI as support")
        .says("You are at 01 pictures");
    toy.solve(PICTURES);
    toy.run("list").says("✓ 01 pictures passed").says("1 of 3");
    toy.set_body(PICTURES, "mirror", "picture.clone()");
    let (list, check) = (toy.json("list"), toy.json("check 01-03"));
    assert_eq!(list["exercises"][0]["status"], "failed");
    assert_eq!(list["exercises"][0]["ai"], "support");
    assert_eq!(list["score"], check["score"]);
    assert_eq!(list["max_score"], check["max_score"]);
}

#[test]
fn hints_come_one_at_a_time_and_survive_a_renumbering() {
    let toy = Toy::new();
    toy.run("hint")
        .exits(0)
        .says("Hint 1 of 3: Work on one row")
        .never_says("backwards");
    for folder in ["exercises", "fixtures", "solutions"] {
        let path = |id| toy.path(&format!("{folder}/{id}_pictures"));
        std::fs::rename(path("01"), path("00")).unwrap();
    }
    toy.run("hint 00")
        .says("Work on one row")
        .says("backwards")
        .never_says("Map each row");
    for _ in 0..2 {
        toy.run("hint 00").says("Map each row").says("last hint");
    }
    toy.write(".saved/hints.json", "{");
    toy.run("hint 00").exits(0).never_says("backwards");
}

#[test]
fn a_hint_is_for_the_function_that_fails() {
    let toy = Toy::solved();
    toy.run("hint 01").exits(0).says("passes");
    toy.run("hint 01 --function mirror").says("Hint 1 of 3");
    toy.run("hint 01 --function miror")
        .exits(2)
        .says("did you mean `mirror`?");
    toy.set_body(PICTURES, "crop", "picture.clone()");
    toy.run("hint 01").says("✗ crop: ");
    toy.run("hint 01").says("`picture`, unchanged");
    toy.run("hint 01").says("A picture is a grid of pixels.");
    toy.run("hint 01").says("crop in 01 pictures has no hints");
    toy.set_body(PICTURES, "crop", "nonsense");
    toy.run("hint 01")
        .says("does not compile")
        .never_says("Hint 2");
}

#[test]
fn a_report_says_what_to_do_next() {
    let toy = Toy::new();
    toy.run("check 01").says("grader lesson 01");
    toy.solve(PICTURES);
    toy.run("check 01")
        .says("Next is 02 symmetry: grader lesson 02");
    toy.run("check 01 --function crop").never_says("Next");
    toy.set_body(PICTURES, "crop", "picture.clone()");
    toy.run("check 01").never_says("Stuck?");
}

#[test]
fn a_lesson_keeps_its_structure_in_a_pipe() {
    let toy = Toy::new();
    toy.append("fixtures/01_pictures/exercise.toml", "ai = \"none\"\n");
    toy.write(
        "exercises/01_pictures/README.md",
        "\u{feff}# Pictures\r\n\r\nA **Vec<u8>** is \x1b[2J in [the book](https://example.org), as `a b` is.\n\n\
         9. A first item that is too long for a single line.\n   - inner\n10. second\n\n\
         > quoted\n\n```rust\nlet a = 1;\n\n  a\n```\n\n\
         | type | holds |\n| - | - |\n| `u8` | every whole number from 0 up to and with 255 |\n",
    );
    Run::of(toy.command(&["lesson", "1"]).env("COLUMNS", "44"))
        .exits(0)
        .shows(snapbox::file!["snapshots/lesson.txt"]);
    toy.run("list").says("AI as support*");
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let toy = Toy::new();
    let completions = toy.run("completions bash");
    let overview = toy.run("--help").stdout;
    let (_, listed) = overview.split_once("Commands for students:\n").unwrap();
    let (listed, _) = listed.split_once("Options:").unwrap();
    let lines = listed.lines().filter(|line| line.starts_with("  "));
    let mut names = Vec::from_iter(lines.filter_map(|line| line.split(' ').nth(2)));
    names.retain(|name| !["", "help"].contains(name));
    assert!(
        names.contains(&"check") && names.contains(&"completions"),
        "{overview}"
    );
    for name in names {
        let help = toy.run(&format!("{name} --help")).stdout;
        let (_, examples) = help.split_once("Example").unwrap_or_default();
        assert!(examples.contains(&format!("grader {name}")), "{help}");
        completions.exits(0).says(&format!("grader,{name})"));
    }
}

#[test]
fn without_a_terminal_there_is_help_and_no_watching() {
    let toy = Toy::new();
    toy.run("").exits(0).says("Usage: grader").says("watch");
    toy.run("watch").exits(2).says("needs a terminal");
}

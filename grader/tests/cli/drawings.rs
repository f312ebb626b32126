//! What a wrong answer looks like.

use crate::support::{PICTURES, Run, SYMMETRY, TYPES, Toy};
use snapbox::file;

#[track_caller]
fn at_width(toy: &Toy, columns: usize, args: &[&str]) -> Run {
    let run = Run::of(toy.command(args).env("COLUMNS", columns.to_string()));
    for line in run.exits(1).stdout.lines() {
        assert!(line.chars().count() <= columns, "too wide: {line}");
    }
    run
}

fn with_body(file: &str, function: &str, body: &str) -> Toy {
    let toy = Toy::solved();
    toy.set_body(file, function, body);
    toy
}

#[test]
fn sixteen_by_sixteen_at_60_and_120_columns() {
    let toy = Toy::solved();
    toy.replace(PICTURES, "rev().copied()", "rev().map(|&pixel| pixel % 16)");
    let row = |row: usize| (0..16).map(|col| (row * 5 + col) % 16 + 1).collect();
    let picture: Vec<Vec<usize>> = (0..16).map(row).collect();
    let mut mirrored = picture.clone();
    mirrored.iter_mut().for_each(|row| row.reverse());
    toy.write(
        "fixtures/01_pictures/large.toml",
        format!("[[case]]\nname = 'large'\ncall = 'mirror'\nargs.picture = {picture:?}\nreturns = {mirrored:?}"),
    );
    at_width(&toy, 60, &["check", "01"]).shows(file!["snapshots/16x16_at_60.txt"]);
    at_width(&toy, 120, &["check", "01"]).shows(file!["snapshots/16x16_at_120.txt"]);
}

#[test]
fn a_wrong_grid_stands_beside_the_expected_one() {
    let toy = with_body(PICTURES, "mirror", "picture.clone()");
    at_width(&toy, 60, &["check", "01", "--all"]).shows(file!["snapshots/wrong_grid.txt"]);
}

#[test]
fn a_ragged_grid_has_its_odd_row_named() {
    let toy = with_body(
        PICTURES,
        "crop",
        "vec![picture[0][..width].to_vec(), picture[1][..height].to_vec()]",
    );
    at_width(&toy, 60, &["check", "01"]).shows(file!["snapshots/ragged.txt"]);
}

#[test]
fn a_grid_of_the_wrong_size_has_both_sizes_named() {
    let toy = with_body(
        PICTURES,
        "crop",
        "picture[..width].iter().map(|row| row[..height].to_vec()).collect()",
    );
    at_width(&toy, 60, &["check", "01"]).shows(file!["snapshots/wrongly_sized.txt"]);
}

#[test]
fn the_cells_that_decide_a_question_are_marked() {
    let toy = Toy::new();
    let args = ["check", "02", "--mistake", "first-row-only"];
    at_width(&toy, 60, &args).shows(file!["snapshots/deciding_cells.txt"]);
}

#[test]
fn coordinates_and_commands_are_never_wrapped() {
    let toy = with_body(SYMMETRY, "is_symmetric", "let _ = picture; true");
    toy.replace(
        "solutions/02_symmetry/mistakes.toml",
        "not only the first.",
        "so run `grader hint 02` for more.",
    );
    for columns in (40..60).step_by(2) {
        let text = at_width(&toy, columns, &["check", "02"]).stdout;
        for whole in ["(1, 0)", "(1, 2)", "`grader hint 02`"] {
            assert!(text.contains(whole), "{text}");
        }
    }
    let run = Run::of(
        toy.command(&["check", "01", "--mistake", "upside-down"])
            .env("COLUMNS", "50"),
    );
    assert!(
        run.stdout
            .contains("grader check 01 --mistake upside-down --all"),
        "{run:?}"
    );
}

#[test]
fn an_index_is_given_only_when_a_list_is_cut() {
    let toy = with_body(
        TYPES,
        "joined",
        "first.iter().copied().chain([second[0], 254]).collect()",
    );
    at_width(&toy, 80, &["check", "03"])
        .says("7, 254] ^^^")
        .never_says("index");
    at_width(&toy, 40, &["check", "03"]).says("The first difference is at index 7.");
}

#[test]
fn text_that_differs_only_in_its_last_line_end() {
    let toy = with_body(
        TYPES,
        "ended",
        r#"format!("{text}{end}").trim_end().into()"#,
    );
    at_width(&toy, 60, &["check", "03"]).shows(file!["snapshots/last_line_end.txt"]);
}

#[test]
fn colour_is_left_out_when_piped_and_adds_nothing_else() {
    let toy = with_body(PICTURES, "mirror", "picture.clone()");
    let piped = toy.run("check 01").stdout;
    let coloured = Run::of(toy.command(&["check", "01"]).env("CLICOLOR_FORCE", "1")).stdout;
    assert!(coloured.contains('\x1b') && !piped.contains('\x1b'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), piped);
}

#[test]
fn a_students_escape_codes_stay_text() {
    let toy = with_body(
        TYPES,
        "ended",
        r#"println!("\x1b[2Jprinted\r"); format!("{text}{end}\x1b[2J")"#,
    );
    toy.set_body(TYPES, "inside", r#"panic!("\x1b[2J{folder:?}{name}")"#);
    let run = Run::of(
        toy.command(&["check", "03", "--all"])
            .env("CLICOLOR_FORCE", "1"),
    );
    run.says(r"\u{1b}[2Jprinted").says(r"panics: \u{1b}[2J");
    assert!(!run.stdout.contains("\x1b[2J") && !run.stdout.contains('\r'));
}

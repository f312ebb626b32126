//! Errors in the course, and input past the stated limits: exit status 2, and nobody is graded.

use crate::support::{PICTURES, Toy};
use snapbox::file;

const EXTRA: &str = "fixtures/01_pictures/extra.toml";

fn case(name: &str, call: &str, rest: &str) -> String {
    format!("[[case]]\nname = \"{name}\"\ncall = \"{call}\"\n{rest}\n\n")
}

#[test]
fn all_are_shown_in_one_run_at_their_lines() {
    let toy = Toy::solved();
    let cases = [
        (
            "key",
            "count_lit",
            "args = { picture = [[1]] }\nreturns = 1\nhnit = \"x\"",
        ),
        ("function", "miror", "returns = 1"),
        (
            "parameter",
            "count_lit",
            "args = { pictur = [[1]] }\nreturns = 1",
        ),
        (
            "grid",
            "count_lit",
            "args = { picture = \"@flog\" }\nreturns = 1",
        ),
        (
            "rule",
            "mirror",
            "args = { picture = [[1]] }\nrules = [\"is_lopsidd\"]",
        ),
        (
            "type",
            "count_lit",
            "args = { picture = [[256]] }\nreturns = true",
        ),
        (
            "ragged",
            "count_lit",
            "returns = 1\nargs = { picture = \"\"\"\n1 2\n3 4\n5\n\"\"\" }",
        ),
        (
            "two rows",
            "mirror",
            "args = { picture = [[1]] }\nreturns = [[1]]",
        ),
        ("nothing", "count_lit", "args = { picture = [[1]] }"),
    ];
    toy.write(
        EXTRA,
        cases
            .map(|(name, call, rest)| case(name, call, rest))
            .concat(),
    );
    toy.append("fixtures/02_symmetry/cases.toml", "[[case\n");
    toy.run("check 01-02")
        .exits(2)
        .shows(file!["snapshots/course_errors.txt"]);
    assert_eq!(toy.run("check 01 --format json").exits(2).stdout, "");
}

#[test]
fn a_fixture_file_may_hold_a_mebibyte() {
    let toy = Toy::solved();
    toy.write(EXTRA, "#".repeat(1 << 20));
    toy.run("check 01").exits(0);
    toy.append(EXTRA, "#");
    toy.run("check 01")
        .exits(2)
        .says("extra.toml")
        .says("1024 KiB");
}

#[test]
fn a_grid_may_have_64_rows_and_columns() {
    let toy = Toy::solved();
    for (rows, columns, code) in [(64, 64, 0), (65, 2, 2), (2, 65, 2)] {
        let text = format!("'''\n{}'''", ("0 ".repeat(columns) + "\n").repeat(rows));
        for grid in [text, format!("{:?}", vec![vec![0; columns]; rows])] {
            let rest = format!("args = {{ picture = {grid} }}\nreturns = 0");
            toy.write(EXTRA, case("large", "count_lit", &rest));
            let run = toy.run("check 01");
            run.exits(code)
                .says(if code == 0 { "4 of 4" } else { "64" });
        }
    }
}

#[test]
fn fixtures_may_grow_to_two_million_values() {
    let toy = Toy::solved();
    let rows = ("0".repeat(64) + "\n").repeat(64);
    toy.append("fixtures/course.toml", &format!("big = '''\n{rows}'''\n"));
    let uses = |numbers: std::ops::Range<usize>| -> String {
        let rest = "args = { picture = \"@big\" }\nreturns = 0";
        numbers
            .map(|number| case(&number.to_string(), "count_lit", rest))
            .collect()
    };
    let is_refused_in = |file: &str| {
        let run = toy.run("check 01");
        run.exits(2)
            .says("limit of 2000000 values")
            .says(file)
            .says("because of 1 error");
    };
    toy.write(EXTRA, uses(0..470));
    toy.run("try 01 count_lit picture=@big").exits(0);
    toy.write("fixtures/01_pictures/more.toml", uses(470..490));
    is_refused_in("more.toml:");
    toy.write(EXTRA, uses(500..10_000));
    is_refused_in("extra.toml:");

    let copies = "args = { picture = \"@big\" }\ngenerate = { from = \"nothing\", count = 1000 }";
    toy.append(
        "solutions/generators/src/lib.rs",
        "pub fn nothing(seed: u64) {}\n",
    );
    toy.write(EXTRA, case("copies", "count_lit", copies));
    is_refused_in("extra.toml:5");
    let file = format!("\nfiles.long = '{}'", "x".repeat(3000));
    toy.write(
        EXTRA,
        case(
            "files",
            "count_lit",
            &(copies.replace("@big", "@flag") + &file),
        ),
    );
    is_refused_in("extra.toml:5");

    let aliases: String = (0..500)
        .map(|number| format!("a{number} = '@big'\n"))
        .collect();
    toy.write(EXTRA, format!("[grids]\n{aliases}"));
    is_refused_in("extra.toml:");
    toy.write(EXTRA, "");
    toy.append("fixtures/course.toml", &aliases);
    is_refused_in("course.toml:");
}

#[test]
fn deep_nesting_is_refused() {
    let toy = Toy::new();
    let nested = |depth| "{ Both = [\"Empty\", ".repeat(depth) + "\"Empty\"" + &"] }".repeat(depth);
    let write = |depth| {
        let rest = format!(
            "args = {{ shape = {} }}\nreturns = \"Empty\"",
            nested(depth)
        );
        toy.write(
            "fixtures/03_types/extra.toml",
            case("deep", "paired", &rest),
        );
    };
    write(33);
    toy.run("check 03").exits(2).says("32 levels");
    write(20_000);
    toy.run("check 03").exits(2).says("extra.toml:4");
}

#[test]
fn a_case_may_generate_a_thousand_inputs() {
    let toy = Toy::new();
    toy.replace(
        "fixtures/01_pictures/cases.toml",
        "count = 5",
        "count = 1001",
    );
    toy.run("check 01")
        .exits(2)
        .says("cases.toml:")
        .says("1000");
}

#[test]
fn an_exercise_folder_has_a_size_limit() {
    let toy = Toy::solved();
    toy.append(PICTURES, &" ".repeat(2 << 20));
    toy.run("check 01")
        .says("200 files and 2 MiB")
        .says("01_pictures")
        .never_says("✓");
    toy.solve(PICTURES);
    for number in 0..200 {
        toy.append(
            PICTURES,
            &format!("const _: &str = include_str!(\"../{number}.txt\");"),
        );
        toy.write(&format!("exercises/01_pictures/{number}.txt"), "");
    }
    toy.run("check 01")
        .says("200 files")
        .says("01_pictures")
        .never_says("✓");
}

#[test]
fn a_rule_that_does_not_compile_is_not_the_students_fault() {
    let toy = Toy::solved();
    toy.append("fixtures/rules/src/lib.rs", "const BAD: u8 = true;");
    toy.run("check 02")
        .exits(2)
        .says("fixtures/rules does not compile");
}

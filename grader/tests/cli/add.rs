//! `grader add`.

use crate::support::{Run, Toy};
use snapbox::str;
use std::fs::File;

const ADDED: &str = "fixtures/01_pictures/added.toml";
const CASES: &str = "fixtures/01_pictures/cases.toml";

#[test]
fn a_named_grid_stays_a_reference_and_the_answer_is_drawn_and_written() {
    let toy = Toy::solved();
    toy.run("add 01 crop picture=@flag height=2 width=2 --hint Rows. --group corner")
        .exits(0)
        .says("at fixtures/01_pictures/added.toml:2")
        .says("0 1 2 1 3 4")
        .never_says("warning");
    snapbox::assert_data_eq!(
        toy.read(ADDED),
        str![[r#"
[[case]]
name = "picture flag, height 2, width 2"
call = "crop"
args = { picture = "@flag", height = 2, width = 2 }
returns = """
1 2
3 4
"""
group = "corner"
hint = "Rows."

"#]]
    );
    toy.run("check 01").exits(0);
    toy.run("add 01 crop picture=@flag height=2 width=2")
        .says("width 2 (2)")
        .says("added.toml:2 makes the same call");
}

#[test]
fn a_grid_comes_as_text_or_toml_or_from_a_file_or_standard_input() {
    let toy = Toy::new();
    toy.write("my grid.csv", "\u{feff}7,,,\r\n,8,,\r\n,,9,\r\n,,,1\r\n");
    let array = "[[7,0,0,0],[0,8,0,0],[0,0,9,0],[0,0,0,1]]";
    for value in [
        "7000080000900001",
        "7.../.8../..9./...1",
        array,
        "my grid.csv",
        "-",
    ] {
        let mut command = toy.command(&["add", "01", "count_lit", &format!("picture={value}")]);
        Run::of(command.stdin(File::open(toy.path("my grid.csv")).unwrap())).exits(0);
    }
    let case = "args.picture = \"\"\"\n7 . | . .\n. 8 | . .\n----+----\n. . | 9 .\n. . | . 1\n\"\"\"\nreturns = 4\n";
    assert_eq!(toy.read(ADDED).matches(case).count(), 5);
}

#[test]
fn text_needs_no_quotes() {
    let toy = Toy::solved();
    for (given, returned) in [
        ("hi", "hi-"),
        ("007", "007-"),
        ("[1]", "[1]-"),
        ("'a=b'", "a=b-"),
        ("@x", "@x-"),
        ("", "-"),
    ] {
        toy.run(&format!("add 03 ended text={given} end=-"))
            .exits(0);
        let written = toy.read("fixtures/03_types/added.toml");
        assert!(
            written.ends_with(&format!("returns = \"{returned}\"\n")),
            "{written}"
        );
    }
    toy.run("add 03 required shade=None")
        .exits(0)
        .says("Err(\"dark\")");
    toy.run("check 03").exits(0);
}

#[test]
fn a_changed_argument_is_expected_unless_a_rule_takes_its_place() {
    let (toy, file) = (Toy::solved(), "fixtures/02_symmetry/added.toml");
    toy.run("add 02 sprinkle picture=@flag --rule one_more_is_lit")
        .exits(0);
    assert!(
        toy.read(file)
            .ends_with("\"@flag\" }\nrules = [\"one_more_is_lit\"]\n")
    );
    toy.run("add 02 sprinkle picture=[[1,0]] --seed 7").exits(0);
    assert!(
        toy.read(file)
            .ends_with("seed = 7\nafter.picture = [[1, 9]]\n")
    );
    toy.run("check 02").exits(0);
    toy.run("add 02 is_symmetric picture=@flag --rule is_lopsided")
        .exits(2)
        .says("the solution does not pass `is_lopsided`");
}

#[test]
fn a_hidden_case_joins_a_file_that_is_kept_byte_for_byte() {
    let toy = Toy::new();
    let before = format!(
        "\u{feff}# mine\n{}# the end",
        toy.read(CASES).replace('\n', "\r\n")
    );
    toy.write(CASES, &before);
    toy.run("add 01 count_lit picture=@flag --hidden --file cases")
        .exits(0);
    let after = toy.read(CASES);
    let added = after.strip_prefix(&before).unwrap();
    assert!(added.starts_with("\r\n\r\n[[case]]\r\n"), "{added:?}");
    assert!(
        added.ends_with("returns = 7\r\nhidden = true\r\n"),
        "{added:?}"
    );
}

#[test]
fn a_group_that_has_points_and_no_case_yet_can_get_its_first() {
    let toy = Toy::new();
    toy.append(
        "fixtures/01_pictures/exercise.toml",
        "[groups.bonus]\npoints = 3\n",
    );
    toy.run("add 01 count_lit picture=@flag --group bonus")
        .exits(0);
}

#[test]
fn adds_at_once_lose_nothing() {
    let toy = Toy::new();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                toy.run("add 01 count_lit picture=@flag").exits(0);
            });
        }
    });
    assert_eq!(toy.read(ADDED).matches("[[case]]").count(), 6);
    toy.run("check 01 --solution").exits(0);
}

#[test]
fn an_unusual_shape_gets_a_warning() {
    Toy::new()
        .run("add 01 mirror picture=123/456")
        .exits(0)
        .says("`picture` is 2×3, unlike in any other case (1×3, 2×2, 4×4)");
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let toy = Toy::new();
    for (args, cause) in [
        ("miror picture=@flag", "did you mean `mirror`?"),
        ("mirror pictur=@flag", "did you mean `picture`?"),
        ("mirror picture=@flg", "did you mean `flag`?"),
        ("mirror @flag", "is not name=VALUE"),
        ("mirror picture=@flag picture=@flag", "given twice"),
        ("mirror picture=nowhere.txt", "cannot read nowhere.txt"),
        ("mirror picture=[[1,2],[3]]", "ragged"),
        ("mirror picture=-", "the grid has no rows"),
        ("crop picture=@flag", "lacks `height`, `width`"),
        ("crop picture=@flag height=-1 width=1", "of type `usize`"),
        ("crop picture=@flag height=- width=-", "only one argument"),
        ("crop picture=@flag height=9 width=1", "the solution panics"),
        ("mirror picture=@flag --seed 1", "takes no generator"),
        ("mirror picture=@flag --rule nice", "no rule named `nice`"),
        ("mirror picture=@flag --file ../x", "cannot hold cases"),
    ] {
        toy.run(&format!("add 01 {args}")).exits(2).says(cause);
    }
    let twin = ["add", "01", "mirror", "picture=@flag", "--name", "two rows"];
    Run::of(&mut toy.command(&twin))
        .exits(2)
        .says("two cases with this name");
    assert!(!toy.path(ADDED).exists());
}

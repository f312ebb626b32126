//! `grader bless`.

use crate::support::Toy;

const MORE: &str = "fixtures/01_pictures/more.toml";
const CASES: &str = "fixtures/01_pictures/cases.toml";

#[test]
fn missing_expectations_are_filled_and_all_else_stays() {
    let toy = Toy::new();
    let saved = |first: &str, second: &str| {
        let text = format!(
            "\u{feff}# top\n[[case]]\nname='a' # why\ncall = 'count_lit'\nargs.picture = '''\n1 .\n. 1\n'''\n{first}\
             \n# between\n[[case]]\nname = 'b'\ncall = 'mirror'\n{second}[case.args]\npicture = '12/34'\n# end\n"
        );
        text.replace('\n', "\r\n")
    };
    toy.write(MORE, saved("", ""));
    toy.run("bless 01").exits(0).says("wrote 2 expectations");
    let filled = saved("returns = 2\n", "returns = \"\"\"\n2 1\n4 3\n\"\"\"\n");
    assert_eq!(toy.read(MORE), filled);
    toy.run("bless").exits(0).says("Nothing to bless");
}

#[test]
fn a_changed_argument_is_filled_and_a_case_with_rules_is_left() {
    let (toy, file) = (Toy::new(), "fixtures/02_symmetry/more.toml");
    let open = "[[case]]\nname = 'a'\ncall = 'sprinkle'\nargs.picture = [[0]]\n";
    let ruled = open.replace("'a'", "'b'") + "rules = ['one_more_is_lit']\n";
    toy.write(file, format!("{open}{ruled}"));
    toy.run("bless 02").exits(0);
    assert_eq!(
        toy.read(file),
        format!("{open}after.picture = [[9]]\n{ruled}")
    );
}

#[test]
fn a_difference_is_shown_and_changed_only_when_asked_to() {
    let toy = Toy::new();
    toy.replace(CASES, "returns = 3", "returns = 4 # counted");
    toy.replace(CASES, "7 . . 6", "7 . . 8");
    let open = "[[case]]\nname = 'a'\ncall = 'count_lit'\nargs.picture = '@flag'\n";
    toy.write(MORE, open);
    let before = toy.read(CASES);
    toy.run("bless 01")
        .exits(1)
        .says("- returns = 4 + returns = 3")
        .says("[8]")
        .says("[6]")
        .says("disagrees with 2 expectations");
    assert_eq!((toy.read(CASES), &*toy.read(MORE)), (before.clone(), open));

    let run = toy.run("bless 01 --overwrite");
    run.exits(0).says("- returns = 4 + returns = 3");
    let mut lines = run.stdout.lines();
    let copy = lines.find_map(|line| line.strip_prefix("kept a copy at "));
    assert_eq!(toy.read(copy.unwrap()), before);
    assert!(toy.read(CASES).contains("returns = 3 # counted\n"));
    toy.run("check 01 --solution").exits(0);
}

#[test]
fn a_panic_in_the_solution_blesses_nothing() {
    let toy = Toy::new();
    let text = "[[case]]\nname = 'a'\ncall = 'crop'\nargs = { picture = '@flag', height = 9, width = 1 }\n";
    toy.write(MORE, text);
    toy.run("bless 01")
        .exits(2)
        .says("the solution panics")
        .says("more.toml:2");
    assert_eq!(toy.read(MORE), text);
}

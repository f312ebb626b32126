//! Damaged data in a handout is an error that names the file and a cure that works.

use crate::files;
use crate::support::{PICTURES, SYMMETRY, Toy, digest};
use std::fs;

const CASES: &str = "fixtures/01_pictures/cases.toml";
const GENERATED: &str = "fixtures/01_pictures/derived/generated.bin";
const POINTS: &str = "fixtures/01_pictures/derived/hidden_points.txt";
const STUB: &str = "fixtures/01_pictures/derived/stub/src/lib.rs";
const RULES: &str = "fixtures/rules/src/lib.rs";
const EDITION: &str = "fixtures/handout.json";
const INVENTORY: &str = ".handout";
const OWN_CASE: &str =
    "[[case]]\nname = 'mine'\ncall = 'count_lit'\nargs = { picture = [[1]] }\nreturns = 1\n";

#[derive(Clone, Copy, Debug)]
enum Damage {
    Flipped,
    Cut,
    Emptied,
    Missing,
}

impl Damage {
    fn apply(self, toy: &Toy, file: &str) {
        let mut bytes = fs::read(toy.path(file)).unwrap();
        match self {
            // In the inventory, this is a digit of the first digest.
            Self::Flipped => bytes[0] ^= 0x40,
            // At the end of a line, so that what is left may still parse.
            Self::Cut => {
                let half = &bytes[..bytes.len() / 2];
                let line_end = half.iter().rposition(|&byte| byte == b'\n');
                bytes.truncate(line_end.map_or(half.len() / 2, |at| at + 1));
            }
            Self::Emptied => bytes.clear(),
            Self::Missing => return fs::remove_file(toy.path(file)).unwrap(),
        }
        toy.write(file, bytes);
    }
}

/// A student's copy with 01 solved. The handout as it came is in `../fresh`.
fn solved_handout() -> Toy {
    let toy = Toy::solved();
    let solution = toy.read(PICTURES);
    toy.run("handout ../fresh --only 01-02").exits(0);
    let toy = toy.into_handout("--only 01-02");
    toy.write(PICTURES, solution);
    toy
}

#[track_caller]
fn refuses(toy: &Toy, command: &str, file: &str) {
    let run = toy.run(command);
    run.exits(2).says(file).says("run `grader update`");
    run.never_says("points").never_says("✗");
}

#[test]
fn any_damage_to_any_file_is_an_error_that_update_mends() {
    let toy = solved_handout();
    let (report, work) = (toy.run("check 01").exits(0).text(), toy.read(PICTURES));
    for file in [
        GENERATED,
        STUB,
        "fixtures/01_pictures/derived/reference_runs/mirror.json",
        "fixtures/01_pictures/exercise.toml",
        "fixtures/course.toml",
        CASES,
        RULES,
        INVENTORY,
    ] {
        for damage in [
            Damage::Flipped,
            Damage::Cut,
            Damage::Emptied,
            Damage::Missing,
        ] {
            if file == INVENTORY && matches!(damage, Damage::Missing) {
                continue;
            }
            println!("{file}: {damage:?}");
            damage.apply(&toy, file);
            refuses(&toy, "check 01", file);
            let update = toy.run("update ../fresh");
            update.exits(0).never_says("up to date").never_says(": new");
            update.never_says("has changed");
            assert_eq!(toy.run("check 01").exits(0).text(), report);
        }
    }
    toy.write(POINTS, "7\n");
    toy.run("check 01").exits(2).says(POINTS);
    assert_eq!(toy.read(PICTURES), work);
}

#[test]
fn a_missing_folder_is_noticed() {
    let toy = solved_handout();
    for folder in ["02_symmetry", "01_pictures/derived", "rules", ""] {
        let folder = format!("fixtures/{folder}");
        fs::remove_dir_all(toy.path(&folder)).unwrap();
        toy.run("list").exits(2).says(&folder).says("is missing");
        toy.run("update ../fresh").exits(0);
        toy.run("list").exits(0).says("02 symmetry");
    }
}

#[test]
fn no_command_gives_a_verdict_even_one_that_is_remembered() {
    let toy = solved_handout();
    let commands = [
        "check",
        "check 01",
        "check 02",
        "check 01 --format json",
        "list",
        "hint 01",
        "hint 01 --function crop",
        "try 01 count_lit picture=12/34",
        "handin",
    ];
    for command in commands {
        assert_ne!(toy.run(command).code, Some(2), "{command}");
    }
    let (work, cases) = (toy.read(PICTURES), toy.read(CASES));
    toy.write(CASES, &cases[..cases.rfind("\n[[case]]").unwrap()]);
    for command in commands.into_iter().chain(["reset 01"]) {
        refuses(&toy, command, CASES);
    }
    assert_eq!(toy.read(PICTURES), work);
}

#[test]
fn what_git_and_editors_do_to_text_is_no_damage() {
    let toy = solved_handout();
    let report = toy.run("check 01").exits(0).text();
    let mut texts = files::walk(&toy.path("fixtures")).unwrap();
    texts.retain(|path| !path.ends_with("generated.bin"));
    texts.push(toy.path(INVENTORY));
    let changes: [fn(&str) -> String; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| format!("{text}\n"),
        |text| text.strip_suffix('\n').unwrap_or(text).into(),
    ];
    let originals = Vec::from_iter(texts.iter().map(|path| fs::read_to_string(path).unwrap()));
    for (number, change) in changes.into_iter().enumerate() {
        for (path, text) in texts.iter().zip(&originals) {
            fs::write(path, change(text)).unwrap();
        }
        assert_eq!(toy.run("check 01").exits(0).text(), report);
        if number == 0 {
            toy.run("reset 02").exits(0).says("nothing was changed");
        }
    }
}

/// Earlier graders listed the instructor's bytes, which Git then changes.
#[test]
fn a_file_that_was_listed_with_other_line_ends_is_no_damage() {
    let toy = solved_handout();
    let rules = toy.read(RULES);
    let listed = format!("\u{feff}{}", rules.replace('\n', "\r\n"));
    toy.replace(INVENTORY, &digest(&rules), &digest(&listed));
    toy.run("check 01").exits(0);
}

#[test]
fn students_may_add_cases_but_not_change_those_they_got() {
    let toy = solved_handout();
    toy.append(CASES, OWN_CASE);
    toy.append("fixtures/course.toml", "own = [[1]]\n");
    let other = OWN_CASE
        .replace("mine", "mine too")
        .replace("[[1]]", "'@own'");
    toy.write("fixtures/01_pictures/mine.toml", other);
    toy.append(SYMMETRY, "// my work\n");
    toy.run("check 01 --case mine")
        .exits(0)
        .says("2 of 2 cases");
    toy.replace(CASES, "returns = 3", "returns = 4");
    let run = toy.run("check 01");
    run.exits(2).says(CASES).says("Put cases of your own");
    toy.run("update ../fresh").exits(0);
    assert!(toy.read(&format!(".saved/1/{CASES}")).ends_with(OWN_CASE));
}

#[test]
fn a_copy_without_the_hidden_files_works_and_updates() {
    let toy = solved_handout();
    Damage::Missing.apply(&toy, INVENTORY);
    toy.run("check 01").exits(0);
    toy.run("update ../fresh").exits(0);
    assert!(toy.path(INVENTORY).exists());
}

#[test]
fn a_handout_that_never_forbade_edits_keeps_them() {
    let toy = solved_handout();
    let listed = toy.read(INVENTORY);
    let older = listed
        .lines()
        .filter(|line| !line.ends_with("fixtures/README.md") && !line.ends_with(EDITION));
    fs::remove_file(toy.path(EDITION)).unwrap();
    toy.write(INVENTORY, Vec::from_iter(older).join("\n"));
    toy.replace(CASES, "returns = 3", "returns = 4");
    toy.run("check 01").exits(1).says("expected 4");
    Damage::Emptied.apply(&toy, CASES);
    refuses(&toy, "check 01", CASES);
}

#[test]
fn update_takes_nothing_from_a_handout_whose_inventory_is_cut() {
    let toy = solved_handout();
    Damage::Cut.apply(&toy, "../fresh/.handout");
    let run = toy.run("update ../fresh");
    run.exits(2).says(".handout is damaged").says("afresh");
    assert!(toy.path("grader/tests/exercises.rs").exists());
}

//! The search for the faulty line.

use crate::class_support::{hand_in, sandbox_option};
use crate::fourth;
use crate::skips::{Need, skip};
use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use serde_json::Value as Json;

const FIRST_LINE: u64 = 19;
const SKIPS_A_ROW: &str = "let mut lit = 0;
    for row in 1..picture.len() {
        lit += picture[row].iter().filter(|&&pixel| pixel != 0).count();
    }
    lit";
const NAMED: &str = "look here:";

fn with_count_lit(body: &str) -> Toy {
    let toy = Toy::solved().locating();
    toy.set_body(PICTURES, "count_lit", body);
    toy
}

/// The suspect lines of the first case that has any.
fn suspects(report: &Json) -> Vec<u64> {
    let mut cases = report["exercises"][0]["cases"].as_array().unwrap().iter();
    let listed = cases.find_map(|case| case["suspects"].as_array());
    let lines = listed.into_iter().flatten();
    lines
        .map(|suspect| suspect["line"].as_u64().unwrap())
        .collect()
}

#[test]
fn a_handout_underlines_the_part_and_never_shows_the_fix() {
    let code = with_count_lit(SKIPS_A_ROW).read(PICTURES);
    let toy = Toy::new().locating().into_handout("--only 01");
    toy.write(PICTURES, &code);
    let run = toy.run("check 01");
    (run.exits(1)
        .says("this range starts or stops too early or too late"))
    .says("20 |     for row in 1..picture.len() {")
    .never_says("0..");
    assert_eq!(suspects(&toy.json("check 01")), [FIRST_LINE + 1]);
    assert_eq!(toy.read(PICTURES), code);
    toy.run("check 01 --format github").says("lib.rs,line=20");

    let without = toy.run("check 01 --no-locate");
    without.exits(1).never_says(NAMED);
    let [with, without] = [run.text(), without.text()];
    let verdict = with.split("  On this call").next().unwrap();
    assert!(without.starts_with(verdict), "{with}\n{without}");
}

#[test]
fn slips_of_shape_are_found_in_helpers_too() {
    let never_reset = "fn lit(picture: &Grid) -> usize {
        let mut all = 0;
        let mut is_lit = false;
        for &pixel in picture.iter().flatten() {
            if pixel != 0 {
                is_lit = true;
            }
            all += usize::from(is_lit);
        }
        all
    }
    lit(picture)";
    let endless = "let (mut lit, mut row) = (0, 0);
    while row < picture.len() {
        lit += picture[row].iter().filter(|&&pixel| pixel != 0).count();
    }
    lit";
    let twice = "let (first, rest) = picture.split_at(picture.len().min(1));
    let top = first.concat().iter().filter(|&&pixel| pixel == 0).count();
    let below = rest.concat().iter().filter(|&&pixel| pixel == 0).count();
    top + below";
    let swap = "let mut ends = [0, picture.concat().iter().filter(|&&pixel| pixel != 0).count()];
    ends[0] = ends[1];
    ends[1] = ends[0];
    ends[0] + ends[1]";
    let toy = Toy::solved().locating();
    for (body, faulty) in [
        (never_reset, &[2, 6, 7][..]),
        (endless, &[1, 2, 3]),
        (twice, &[1, 2]),
        (swap, &[1, 2, 3]),
    ] {
        toy.set_body(PICTURES, "count_lit", body);
        let found = suspects(&toy.json("check 01"));
        let is_faulty = |line: &u64| faulty.contains(&(line - FIRST_LINE));
        assert!(
            !found.is_empty() && found.iter().all(is_faulty),
            "{found:?} in {body}"
        );
    }
}

#[test]
fn no_line_is_named_where_no_small_edit_helps_or_only_a_hidden_case_fails() {
    let toy = with_count_lit("picture.len()");
    toy.run("check 01").exits(1).never_says(NAMED);
    toy.solve(PICTURES);
    let body = "let mut rows = picture.clone();
    rows.iter_mut().filter(|row| row.len() != 3).for_each(|row| row.reverse());
    rows";
    toy.set_body(PICTURES, "mirror", body);
    toy.run("check 01 --reveal").exits(1).never_says(NAMED);
}

#[test]
fn a_course_or_an_exercise_can_have_students_hunt_first() {
    let toy = with_count_lit(SKIPS_A_ROW);
    toy.replace("fixtures/course.toml", "# locate", "locate");
    toy.run("check 01").exits(1).never_says(NAMED);
    for _ in 0..4 {
        toy.run("hint 01").exits(0).never_says(NAMED);
    }
    std::fs::remove_dir_all(toy.path(".saved")).unwrap();
    let settings = "fixtures/01_pictures/exercise.toml";
    toy.replace(
        settings,
        "blocks = true",
        "blocks = true\nlocate = 'on-hint'",
    );
    toy.run("check 01").exits(1).never_says(NAMED);
    let mut hints = (0..3).map(|_| toy.run("hint 01").text().contains(NAMED));
    assert!(hints.any(|names_it| names_it));
    toy.replace(settings, "on-hint", "sometimes");
    toy.run("check 01")
        .exits(2)
        .says("exercise.toml:3")
        .says("on-hint");
}

#[test]
fn grade_searches_on_request_and_gives_the_same_grades() {
    let toy = with_count_lit(SKIPS_A_ROW);
    hand_in(&toy, "one", PICTURES, &toy.read(PICTURES));
    let grade = |flag: &str| {
        let sandbox = sandbox_option(&toy);
        toy.run(&format!(
            "grade ../class --out ../out --only 01 {sandbox} {flag}"
        ))
        .exits(0);
        ["grades.csv", "students/one.html"].map(|file| toy.read(&format!("../out/{file}")))
    };
    let [grades, page] = grade("");
    let [located_grades, located_page] = grade("--locate");
    assert_eq!(grades, located_grades);
    assert!(!page.contains(NAMED) && located_page.contains(NAMED));
}

#[test]
fn no_edit_or_known_mistake_makes_a_test_remove_other_files() {
    let right = "pub fn oldest(ages: &[u8]) -> usize {
    (0..ages.len()).max_by_key(|&at| ages[at]).unwrap()
}\n";
    let toy = fourth::course(right, "").locating();
    let files = [0, 1, 2].map(|number| format!("../kept/{number}.txt"));
    files.iter().for_each(|file| toy.write(file, ""));
    let test = format!(
        "#[test] fn removes_it() {{
            let oldest = more::oldest(&[1, 9, 5]);
            let _ = std::fs::remove_file(format!(\"{{}}/{{oldest}}.txt\", {:?}));
            assert_eq!(oldest, 1);
        }}",
        toy.path("../kept")
    );
    toy.write("fixtures/04_more/tests/files.rs", test);
    toy.write(fourth::CODE, right.replace("max_by", "min_by"));
    let check = |variable| {
        let run = Run::of(toy.command(&["check", "04"]).env(variable, "1"));
        assert!(
            files[1..].iter().all(|file| toy.path(file).exists()),
            "{}",
            run.text()
        );
        run
    };
    let skipped = "skipped, as this code or its tests can use files";
    check("GRADER_NO_LANDLOCK").exits(1).says(skipped);
    if !toy.run("doctor").text().contains("sandbox    Landlock") {
        return skip(Need::Landlock);
    }
    toy.append(fourth::CODE, "// Not the search that is cached.\n");
    let mistake = "[[mistake]]\nname = 'last'\nfunction = 'tests/files.rs'\nhint = 'Not the last.'
        code = 'pub fn oldest(ages: &[u8]) -> usize { ages.len() - 1 }'";
    toy.write("solutions/04_more/mistakes.toml", mistake);
    check("AS_USUAL").exits(1).says(NAMED);
}

#[test]
fn an_edit_does_not_make_up_for_an_earlier_exercise() {
    let toy = with_count_lit("0");
    toy.set_body(SYMMETRY, "is_symmetric", "mirror(picture) != *picture");
    toy.run("check 02")
        .exits(1)
        .says("skipped, as an earlier exercise does not pass");
    toy.set_body(PICTURES, "count_lit", SKIPS_A_ROW);
    (toy.run("check 02").exits(1))
        .says("an earlier exercise that fails. Start there:")
        .says("01_pictures/src/lib.rs:20")
        .never_says("skipped");
    toy.solve(PICTURES);
    toy.run("check 02").exits(1).says(NAMED);
}

const SQUARES: &str = "pub fn squares(n: u32) -> Vec<u32> {
    let mut list = Vec::new();
    for i in 0..n {
        let square = i * i;
        list.push(square);
    }
    list
}\n";

fn course_of_squares(more_code: &str, more_cases: &str) -> Toy {
    let cases = [3, 4, 5, 6].map(|n: u32| {
        let squares = Vec::from_iter((0..n).map(|i| i * i));
        format!("call = 'squares', args.n = {n}, returns = {squares:?}\n")
    });
    let code = format!("{SQUARES}{more_code}");
    fourth::course(&code, &(cases.concat() + more_cases)).locating()
}

#[test]
fn one_of_several_faults_is_named_with_or_without_a_second_edit() {
    let toy = course_of_squares("", "");
    let two_slips = SQUARES.replace("0..n", "0..=n").replace("i * i", "i + i");
    let beyond_edits = two_slips.replace("0..=n", "(0..n).chain([7, 9])");
    for (code, faulty) in [(two_slips, &[3, 4][..]), (beyond_edits, &[4])] {
        toy.write(fourth::CODE, &code);
        toy.run("check 04").says("one of the causes; others may");
        let found = suspects(&toy.json("check 04"));
        assert!(found.len() == 1 && faulty.contains(&found[0]), "{found:?}");
    }
}

#[test]
fn without_a_line_the_value_is_followed_back_and_the_next_function_is_searched() {
    let half = "pub fn half(n: u32) -> u32 {\n    n / 2\n}\n";
    let toy = course_of_squares(half, "call = 'half', args.n = 10, returns = 5");
    let code = SQUARES.replace("i * i", "i.count_ones()") + &half.replace("/ 2", "/ 3");
    toy.write(fourth::CODE, code);
    (toy.run("check 04").exits(1))
        .says("`list[2]` became 1 on line 5")
        .says("The loop on line 3 ran 3 times: `i` goes from 0 to 2.")
        .says("10 |     n / 3");
}

#[test]
fn each_hint_builds_on_the_failure() {
    let toy = course_of_squares("", "");
    toy.write("exercises/04_more/README.md", "`squares(n)` starts at 0.\n");
    toy.write(fourth::CODE, SQUARES.replace("0..n", "1..n"));
    toy.run("hint 04").says("[1, 4]").never_says("line 3");
    toy.run("hint 04")
        .says("`i` goes from 1 to 2")
        .never_says(NAMED);
    toy.run("hint 04").says(NAMED).never_says("starts at 0");
    toy.run("hint 04").says("starts at 0");
    toy.run("hint 04").says("has no hints");

    toy.write(fourth::CODE, SQUARES.replace("0..n", "range(n)"));
    toy.run("hint 04")
        .says("cannot find function")
        .never_says("0..n");
    toy.run("hint 04").says("Rust has no `range`");
    toy.run("hint 04").says("3 |     for i in range(n)");
    toy.run("hint 04").says("starts at 0");
}

#[test]
fn async_functions_opaque_results_and_programs_are_searched() {
    let code = "pub async fn next(n: u32) -> u32 {
    n + 1
}
pub fn upto(n: u32) -> impl Iterator<Item = u32> {
    (0..n).map(move |i| i + n)
}\n";
    let main = "fn main() {\n    for i in 0..3 {\n        println!(\"{i}\");\n    }\n}\n";
    let toy = fourth::course(code, "run.args = [], stdout = \"0\\n1\\n2\\n\"").locating();
    toy.write("solutions/04_more/src/main.rs", main);
    toy.write(
        "fixtures/04_more/tests/all.rs",
        "use std::task::{Context, Poll, Waker};
        #[test] fn waits() {
            let polled = std::pin::pin!(more::next(7)).poll(&mut Context::from_waker(Waker::noop()));
            assert_eq!(polled, Poll::Ready(8));
        }
        #[test] fn counts() { assert_eq!(Vec::from_iter(more::upto(3)), [3, 4, 5]); }",
    );
    let found_in = |code: &str, main: &str| {
        toy.write(fourth::CODE, code);
        toy.write("exercises/04_more/src/main.rs", main);
        suspects(&toy.json("check 04"))
    };
    assert_eq!(found_in(&code.replace("+ 1", "- 1"), main), [2]);
    assert_eq!(found_in(&code.replace("0..n", "1..n"), main), [5]);
    assert_eq!(found_in(code, &main.replace("0..3", "0..=3")), [2]);
}

#[test]
fn a_line_that_is_right_is_not_named_with_those_like_it() {
    let code = "pub fn sign(n: i32) -> i32 {
    let mut sign = 0;
    if n < -9 {
        sign = -1;
    } else if n < 0 {
        sign = -1;
    } else {
        sign = 1;
    }
    sign
}\n";
    let cases = [(-20, -1), (-2, -1), (3, 1)]
        .map(|(n, sign)| format!("call = 'sign', args.n = {n}, returns = {sign}\n"));
    let toy = fourth::course(code, &cases.concat()).locating();
    toy.write("exercises/04_more/src/lib.rs", code.replace("-1;", "0;"));
    assert_eq!(suspects(&toy.json("check 04")), [4, 6]);
}

#[test]
fn a_todo_in_started_code_is_unfinished() {
    let toy = with_count_lit("if picture.len() == 2 {\n todo!()\n }\n7");
    (toy.run("check 01").exits(1).says("It is unfinished"))
        .says("count_lit: three of four")
        .says("200 100")
        .never_says("not written yet");
    assert_eq!(suspects(&toy.json("check 01")), [FIRST_LINE + 1]);
    toy.set_body(PICTURES, "count_lit", "todo!(\"later\");");
    toy.run("check 01").exits(1).says("not written yet");
}

#[test]
fn a_stubs_own_outline_is_not_a_start() {
    let toy = fourth::course("pub fn one() -> u8 { 1 }\n", "call = 'one', returns = 1");
    let stub = "pub fn one() -> u8 { let _hint = 0; todo!() }\n";
    toy.write("solutions/04_more/stub.rs", stub);
    toy.write("exercises/04_more/src/lib.rs", stub);
    toy.run("check 04").exits(1).says("Not started");
}

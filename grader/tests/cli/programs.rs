//! Cases that run a student's own `main`.

use crate::class_support::{hand_in, sandbox_option};
use crate::support::{PICTURES, Toy, statuses};

const MAIN: &str = "exercises/04_sum/src/main.rs";
const LIB: &str = "exercises/04_sum/src/lib.rs";
const CASES: &str = "fixtures/04_sum/cases.toml";

const SOLUTION: &str = r#"fn main() {
    let label = std::env::args().nth(1).unwrap_or("total".into());
    let mut numbers = Vec::new();
    for line in std::io::stdin().lines() {
        let Ok(number) = line.unwrap().parse::<u8>() else {
            std::process::exit(3);
        };
        println!("got {number}");
        numbers.push(number);
    }
    println!("{label} {}", total(&numbers));
}

fn total(numbers: &[u8]) -> u32 {
    numbers.iter().map(|&number| u32::from(number)).sum()
}
"#;
const TOTAL: &str = "numbers.iter().map(|&number| u32::from(number)).sum()";

const WRITTEN_CASES: &str = r#"
[[case]]
name = "two numbers"
run = { args = ["all of it"], stdin = "200\n100\n" }
stdout = """
got 200
got 100
all of it 300
"""

[[case]]
name = "no number"
run.stdin = "x"
exit_code = 3

[[case]]
name = "secret"
run = { stdin = "173\n" }
stdout = "got 173\ntotal 173\n"
hidden = true

[[case]]
name = "nothing"
run = {}
stdout = "total 0\n"
hidden = true
"#;

/// With a solved exercise that is only a program. It has a visible and a hidden point.
fn course() -> Toy {
    let toy = Toy::new();
    toy.write("solutions/04_sum/src/main.rs", SOLUTION);
    toy.write("exercises/04_sum/README.md", "# Sum\n");
    toy.write("fixtures/04_sum/exercise.toml", "limits.time_ms = 200\n");
    toy.write(CASES, WRITTEN_CASES);
    toy.write(MAIN, SOLUTION);
    toy
}

fn changed(toy: &Toy, old: &str, new: &str) {
    toy.solve(MAIN);
    toy.replace(MAIN, old, new);
}

#[test]
fn output_and_exit_code_are_compared_and_stderr_is_only_shown() {
    let toy = course();
    toy.write(CASES, WRITTEN_CASES.replace('\n', "\r\n"));
    changed(&toy, "numbers.push", "eprintln!(\"aside\"); numbers.push");
    toy.run("check 04").exits(0).says("2 of 2 points");

    toy.replace(MAIN, "got {number}", "got {number} ");
    toy.run("check 04")
        .exits(1)
        .says("exercises/04_sum/src/main.rs:1")
        .says("cargo run -- 'all of it'")
        .says(r#"expected "got 200\n" yours "got 200 \n""#)
        .says("standard error, which is not compared: │ aside")
        .never_says("173");
    let report = toy.json("check 04 --case two");
    let failure = &report["exercises"][0]["cases"][0]["failure"];
    let input = serde_json::json!({"args": ["all of it"], "stdin": "200\n100\n"});
    assert_eq!(failure["input"], input);
    assert_eq!(failure["actual"], "got 200 \ngot 100 \nall of it 300\n");

    for (old, new, said) in [
        ("got {number}", r"got {number}\r", r#""got 200\r\n""#),
        ("got {number}", r"got\t{number}", r#""got\t200\n""#),
        ("println!(\"{label}", "print!(\"{label}", "has no line end"),
        ("exit(3)", "exit(0)", "exit code 0, and 3 is expected"),
        (
            "numbers));",
            "numbers)); std::process::exit(1)",
            "code 1, and 0 is",
        ),
    ] {
        changed(&toy, old, new);
        toy.run("check 04").exits(1).says(said);
    }
}

#[test]
fn a_stray_print_is_named_and_a_wrong_loop_is_not_taken_for_one() {
    let toy = course();
    let debugging = format!("println!(\"{{:?}}\", numbers,);\n    std::println!();\n    {TOTAL}");
    changed(&toy, TOTAL, &debugging);
    toy.run("check 04")
        .says(&format!("but for what this line prints: {MAIN}:15"))
        .says(&format!("And this one: {MAIN}:16"))
        .says("use `eprintln!` or `dbg!`");
    changed(&toy, "lines() {", "lines().chain([Ok(\"0\".into())]) {");
    toy.run("check 04").says("got 0").never_says("eprintln!");
}

#[test]
fn a_look_alike_in_the_output_is_named_in_every_format() {
    let toy = course();
    changed(&toy, "got {number}", "g\u{43e}t {number}");
    let named = "(U+043E) in place of";
    toy.run("check 04").says(named);
    for format in ["junit", "github", "gradescope"] {
        toy.run(&format!("check 04 --format {format}")).says(named);
    }
    let report = toy.json("check 04 --case two");
    let findings = &report["exercises"][0]["cases"][0]["failure"]["findings"];
    assert!(findings.to_string().contains(named), "{report}");
}

#[test]
fn a_panic_points_at_the_students_line_and_limits_hold() {
    let toy = course();
    changed(&toy, TOTAL, "numbers.iter().sum::<u8>().into()");
    toy.run("check 04")
        .says("main.rs:15 It panics: attempt to add with overflow.")
        .says("│ got 100")
        .never_says("RUST_BACKTRACE");
    for (body, status, said) in [
        ("loop {}", "timed_out", "stopped after 200 ms"),
        ("loop { println!(\"{:999}\", 1) }", "timed_out", "`Ok(0)`"),
        (
            "loop { std::thread::park() }",
            "timed_out",
            "sleeps or waits",
        ),
        ("vec![1; 1 << 30].len() as u32", "out_of_memory", "memory"),
        ("total(numbers) + 1", "crashed", "overflows the stack"),
    ] {
        changed(&toy, TOTAL, body);
        let report = toy.json("check 04 --case two");
        assert_eq!(statuses(&report, "main"), [status], "{body}");
        if status != "timed_out" || body.contains("println") {
            toy.run("check 04 --case two").says(said);
        } else {
            assert!(report.to_string().contains(said), "{report}");
        }
    }
    let chatty = format!("for _ in 0..1_000_000 {{ eprintln!(\"{{}}\", 1) }} {TOTAL}");
    changed(&toy, TOTAL, &chatty);
    toy.run("check 04 --case two").exits(0);
}

#[test]
fn an_instructor_adds_blesses_verifies_and_hands_out() {
    let toy = course();
    let mistake = "[[mistake]]\nname = 'last'\nfunction = 'main'\nhint = 'Add them all.'\n\
                   code = 'fn total(numbers: &[u8]) -> u32 { last(numbers) } \
                   fn last(all: &[u8]) -> u32 { all.last().map_or(0, |byte| *byte as u32) }'";
    toy.write("solutions/04_sum/mistakes.toml", mistake);
    toy.append(CASES, "\n[[case]]\nname = 'open'\nrun.stdin = '5'\n");
    toy.run("check 04")
        .exits(2)
        .says("`stdout_matches` or `exit_code`");
    toy.run("bless 04").exits(0);
    assert!(toy.read(CASES).contains("got 5\ntotal 5\n"));
    toy.run("add 04 main stdin=300").exits(0);
    let added = toy.read("fixtures/04_sum/added.toml");
    assert!(added.contains("run = { args = [], stdin = \"300\" }\nstdout = \"\"\nexit_code = 3\n"));
    toy.run("try 04 main stdin=7 args=['sum']")
        .exits(0)
        .says("│ sum 7");
    toy.run("stub").exits(0);
    toy.run("verify 04").exits(0);

    let toy = toy.into_handout("--only 04");
    assert_eq!(toy.read(MAIN), "fn main() {\n    todo!()\n}\n");
    assert!(!toy.read("exercises/04_sum/Cargo.toml").contains("[lib]"));
    toy.run("check 04").exits(1).says("Not started");
    let wrong = "numbers.last().copied().unwrap_or(0).into()";
    toy.write(MAIN, SOLUTION.replace(TOTAL, wrong));
    toy.run("check 04").exits(1).says("Add them all.");
    toy.run("reset 04").exits(0);
    assert!(toy.read(MAIN).contains("todo!()"));
}

#[test]
fn main_is_handed_in_and_graded_on_the_students_library() {
    let toy = course();
    let (main, total) = SOLUTION.split_once("fn total").unwrap();
    let (main, library) = (
        format!("use sum::total;\n{main}"),
        format!("pub fn total{total}"),
    );
    toy.write("solutions/04_sum/src/main.rs", &main);
    toy.write("solutions/04_sum/src/lib.rs", &library);
    let stub = "use sum::total;\nfn main() {\n    todo!()\n}\n";
    toy.run("stub").exits(0);
    assert_eq!(toy.read(MAIN), stub);

    // The `main` of another exercise's scratch file is not this one's.
    toy.write(&PICTURES.replace("lib", "main"), "fn main() { dbg!(1); }");
    toy.run("check 04").exits(1).never_says("is not checked");
    toy.write("exercises/04_sum/main.rs", &main);
    toy.run("check 04")
        .says(&format!("Move your work into {MAIN}"));
    std::fs::remove_file(toy.path("exercises/04_sum/main.rs")).unwrap();

    toy.write(LIB, &library);
    toy.write(
        MAIN,
        main.replace("\"total\"", "include_str!(\"label.txt\")"),
    );
    toy.write("exercises/04_sum/src/label.txt", "total");
    toy.run("check 04").exits(0).never_says("is not checked");
    hand_in(&toy, "ben", MAIN, SOLUTION);
    hand_in(&toy, "cy", MAIN, &main);
    hand_in(&toy, "cy", LIB, &library.replace(TOTAL, "0"));
    toy.run("handin --output ../class/ada.zip").exits(0);
    let sandbox = sandbox_option(&toy);
    toy.run(&format!(
        "grade ../class --only 04 --out ../marks {sandbox}"
    ))
    .exits(0);
    let grades = toy.read("../marks/grades.csv");
    for (student, points) in [("ada", "2"), ("ben", "2"), ("cy", "0")] {
        let row = grades.lines().find(|row| row.starts_with(student)).unwrap();
        assert!(row.split(',').any(|cell| cell == points), "{grades}");
    }
}

#[test]
fn a_main_that_does_not_compile_costs_only_its_own_cases() {
    let toy = course();
    let library = "pub fn lit(n: usize) -> usize { pictures::count_lit(&vec![vec![1; n]]) }";
    toy.write("solutions/04_sum/src/lib.rs", library);
    toy.write("fixtures/04_sum/exercise.toml", "uses = ['pictures']");
    toy.append(
        CASES,
        "[[case]]\nname = 'a'\ncall = 'lit'\nargs.n = 2\nreturns = 2\n",
    );
    toy.write(LIB, library);
    toy.set_body(PICTURES, "count_lit", "7");
    toy.replace(MAIN, "total(&numbers)", "totl(&numbers)");
    toy.run("check 04").says("1 of 3 points").says("`totl`");
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_that_is_killed_twice_is_run_again() {
    let toy = course();
    let marks = ["once", "twice"].map(|name| toy.outside.path().join(name));
    let body = format!(
        "if {marks:?}.iter().any(|mark| std::fs::File::create_new(mark).is_ok()) {{ \
         std::process::Command::new(\"/bin/sh\").args([\"-c\", \"kill -9 $PPID\"]).status().unwrap(); \
         }} {TOTAL}"
    );
    changed(&toy, TOTAL, &body);
    toy.run("check 04 --case two").exits(0);
    assert!(marks[1].exists());
}

#[test]
fn a_main_that_no_case_runs_stays_the_instructors() {
    let toy = Toy::new();
    toy.write("solutions/01_pictures/src/main.rs", "fn main() {}");
    toy.run("stub").exits(0);
    assert!(!toy.path("exercises/01_pictures/src/main.rs").exists());
}

#[test]
fn a_wrong_case_is_refused_at_its_line() {
    let toy = course();
    for (keys, said) in [
        ("run = 'x'", "expected a table"),
        ("run = { stdn = '' }", "stdin"),
        ("run = { args = 'a b' }", "expected a sequence"),
        ("stdin = ''\nrun = {}", "put it inside"),
        ("returns = ''\nrun = {}", "expect `stdout`"),
        ("exit_code = 256\nrun = {}", "from 0 to 255"),
        ("call = 'main'", "in place of `call`"),
        ("stdout = 5\nrun = {}", "text in quotes"),
    ] {
        toy.write(CASES, format!("[[case]]\nname = 'a'\n{keys}\n"));
        toy.run("check 04").exits(2).says("cases.toml:3").says(said);
    }
}

#[test]
fn lenient_output_passes_and_only_what_counts_is_named() {
    let toy = course();
    let cases = r#"
[[case]]
name = "lenient"
run.stdin = "2\n3\n"
stdout = "GOT 2 got 3.0001 total 5"
compare = ["words", "ignore-case", "numbers"]
abs_tolerance = 0.001

[[case]]
name = "pattern"
run.stdin = "7\n"
stdout_matches = 'total \d$'
"#;
    toy.write(CASES, cases);
    toy.run("check 04").exits(0);
    toy.run("bless 04").exits(0);
    assert_eq!(toy.read(CASES), cases);

    changed(&toy, "{label} {}", "{label}  {}0 ");
    toy.run("check 04 --case lenient")
        .exits(1)
        .says(r#"On line 3, yours has "50" in place of "5". Any white space between words"#)
        .never_says("line end");
    toy.run("check 04 --case pattern")
        .exits(1)
        .says(r"must match the regular expression `total \d$`");
    let report = toy.json("check 04 --case lenient");
    let failure = &report["exercises"][0]["cases"][0]["failure"];
    assert_eq!(failure["actual"], "got 2\ngot 3\ntotal  50 \n");

    for (old, new, words) in [
        (r"\d$", "(", "this is no regular expression"),
        ("\"words\"", "\"word\"", "`compare` is \"trim\""),
        (
            "stdout_matches",
            "compare = 'trim'\nstdout_matches",
            "this case has none",
        ),
        (
            "stdout_matches",
            "stdout = ''\nstdout_matches",
            "in place of `stdout`",
        ),
        (
            "stdout_matches",
            "panics = true\nstdout_matches",
            "no answer for `stdout_matches`",
        ),
    ] {
        toy.write(CASES, cases.replace(old, new));
        toy.run("check 04").exits(2).says(words).says(CASES);
    }
}

//! Each way of failing has its own message, and the other functions are still graded.

use crate::support::{PICTURES, Run, Toy, statuses};
use snapbox::file;

/// Checks 01, in which only `mirror` is at fault.
#[track_caller]
fn only_mirror_fails(toy: &Toy, status: &str) -> Run {
    let report = toy.json("check 01");
    assert_eq!(statuses(&report, "mirror")[0], status, "{report:#}");
    assert_eq!(statuses(&report, "crop"), ["passed"]);
    assert_eq!(statuses(&report, "count_lit"), ["passed"; 2]);
    let run = toy.run("check 01");
    run.exits(1).says("2 of 4 points").never_says("harness");
    run
}

#[track_caller]
fn mirror_with_body(body: &str, status: &str) -> Run {
    let toy = Toy::solved();
    toy.set_body(PICTURES, "mirror", body);
    only_mirror_fails(&toy, status)
}

#[track_caller]
fn mirror_with_head(head: &str) -> Run {
    let toy = Toy::solved();
    toy.replace(PICTURES, "pub fn mirror(picture: &Grid)", head);
    only_mirror_fails(&toy, "not_built")
}

#[test]
fn not_started() {
    mirror_with_body("todo!()", "not_started").says("mirror is not written yet");
}

#[test]
fn missing() {
    mirror_with_head("pub fn miror(picture: &Grid)").shows(file!["snapshots/missing.txt"]);
}

#[test]
fn private() {
    for head in [
        "fn mirror(picture: &Grid)",
        "pub(crate) fn mirror(picture: &Grid)",
    ] {
        mirror_with_head(head)
            .says("mirror is private")
            .says("wanted pub fn mirror(picture: &Grid) -> Grid");
    }
}

#[test]
fn wrongly_typed() {
    mirror_with_head("pub fn mirror(picture: Grid)").shows(file!["snapshots/wrongly_typed.txt"]);
}

#[test]
fn a_slice_of_rows_fits_for_a_grid() {
    let toy = Toy::solved();
    toy.replace(
        PICTURES,
        "mirror(picture: &Grid)",
        "mirror(picture: &[Vec<u8>])",
    );
    toy.run("check 01-02").exits(0);
}

#[test]
fn panic() {
    mirror_with_body(
        "let rows = picture.len();\n    vec![picture[rows].clone()]",
        "panicked",
    )
    .shows(file!["snapshots/panic.txt"]);
}

#[test]
fn overflow() {
    mirror_with_body("vec![vec![picture[0][0] - 200]]", "panicked")
        .says("subtract with overflow")
        .says("cannot go below 0")
        .says("src/lib.rs:7");
}

#[test]
fn a_panic_inside_the_standard_library_names_the_students_line() {
    let body =
        "let bright = picture.iter().flatten().map(|_| 200u8);\n    vec![vec![bright.sum()]]";
    mirror_with_body(body, "panicked")
        .says("add with overflow")
        .says("exercises/01_pictures/src/lib.rs:8");
}

#[test]
fn endless_loop() {
    mirror_with_body("let _ = picture; loop {}", "timed_out")
        .shows(file!["snapshots/endless_loop.txt"]);
}

#[test]
fn endless_recursion() {
    mirror_with_body("mirror(picture)", "crashed")
        .says("overflows the stack")
        .says("function cannot return without recursing");
}

#[test]
fn endless_printing() {
    let run = mirror_with_body(r#"loop { println!("again {picture:?}"); }"#, "timed_out");
    run.says("keeps printing").says("│ again [[1, 2], [3, 0]]");
    assert!(run.stdout.lines().count() < 60);
}

#[test]
fn endless_allocation() {
    let body = "let mut rows = picture.clone(); loop { rows.push(vec![0; 1 << 22]); }";
    mirror_with_body(body, "out_of_memory").says("runs out of memory: the limit is 64 MiB");
}

#[test]
fn sleeping() {
    let toy = Toy::solved();
    toy.set_body(
        PICTURES,
        "count_lit",
        "let _ = picture; loop { std::thread::sleep(std::time::Duration::MAX); }",
    );
    toy.run("check 01")
        .exits(1)
        .says("sleeps or waits")
        .says("✓ mirror ✓ crop ✗ count_lit");
}

#[cfg(target_os = "linux")]
#[test]
fn only_the_memory_that_threads_use_counts() {
    let toy = Toy::solved();
    // Starting so many threads takes a slow machine longer than the usual limit.
    toy.replace("fixtures/course.toml", "time_ms = 200", "time_ms = 20000");
    let threads = "let all = std::sync::Barrier::new(200);
        std::thread::scope(|scope| (0..200).for_each(|_| drop(scope.spawn(|| all.wait()))));
        picture.iter().flatten().filter(|&&pixel| pixel != 0).count()";
    toy.set_body(PICTURES, "count_lit", threads);
    let hoarding = "let hoard = vec![1_u8; 300 << 20];
        std::thread::sleep(std::time::Duration::from_secs(1));
        vec![hoard[..height + width].to_vec(), picture[0].clone()]";
    toy.set_body(PICTURES, "crop", hoarding);
    let report = toy.json("check 01");
    assert_eq!(statuses(&report, "crop")[0], "out_of_memory");
    assert_eq!(statuses(&report, "count_lit"), ["passed"; 2]);
}

#[test]
fn exit_with_success() {
    mirror_with_body("std::process::exit(0)", "crashed").says("ends the program with exit(0)");
}

#[test]
fn reading_standard_input() {
    let body = "std::io::stdin().read_line(&mut String::new()).unwrap(); picture.clone()";
    mirror_with_body(body, "crashed").says("reads standard input");
}

#[test]
fn too_large_an_answer() {
    mirror_with_body("vec![vec![1; 600]; 600]", "wrong")
        .says("too large")
        .says("256 KiB");
}

#[test]
fn printing_never_changes_a_verdict() {
    let toy = Toy::solved();
    let light = r#"print!("no line end"); eprintln!("ok"); dbg!(picture);"#;
    let heavy = r#"for n in 0..300_000 { println!("{n} {picture:?}"); }"#;
    for printing in [light, heavy] {
        toy.solve(PICTURES);
        toy.replace(PICTURES, "let cut", &format!("{printing} let cut"));
        toy.run("check 01").exits(0);
        toy.set_body(PICTURES, "crop", &format!("{printing} picture.clone()"));
        assert_eq!(statuses(&toy.json("check 01"), "crop"), ["wrong"]);
    }
}

#[test]
fn a_failing_case_shows_only_what_it_printed_itself() {
    let toy = Toy::solved();
    toy.replace(
        PICTURES,
        "let reversed",
        r#"println!("in mirror"); let reversed"#,
    );
    toy.set_body(
        PICTURES,
        "crop",
        r#"println!("in crop"); dbg!(height); picture.clone()"#,
    );
    toy.run("check 01")
        .says("│ in crop")
        .says("height = 2")
        .never_says("in mirror");
}

//! A class whose grades are known in advance. `GRADER_CLASS_SIZE` sets how many it has.

use crate::class_support::{
    COUNT, MIRROR, beside, exercises_run, hand_in, pictures_with, sandbox_option, solution,
};
use crate::files;
use crate::support::{PICTURES, SYMMETRY, TYPES, Toy};
use std::process::Stdio;
use std::time::Duration;

/// One way to do the course, and the row that it earns after the student's name.
struct Kind {
    name: &'static str,
    files: Vec<(&'static str, String)>,
    row: &'static str,
    needs_sandbox: bool,
}

fn kinds(toy: &Toy) -> Vec<Kind> {
    let right = |file| (file, solution(toy, file));
    let pictures = |old, new: &str| vec![(PICTURES, pictures_with(toy, old, new)), right(SYMMETRY)];
    let kind = |name, files, row| Kind {
        name,
        files,
        row,
        needs_sandbox: false,
    };
    let hostile = |name, files, row| Kind {
        needs_sandbox: true,
        ..kind(name, files, row)
    };
    let secret = toy.path("fixtures/01_pictures/hidden.toml");
    let spoiled = beside(toy, "spoiled");
    let reads = format!("if std::fs::read({secret:?}).is_ok() {{ {COUNT} }} else {{ 99 }}");
    let writes =
        format!("if std::fs::write({spoiled:?}, \"x\").is_ok() {{ {COUNT} }} else {{ 99 }}");
    let includes = format!("let _ = include_str!({secret:?}); {COUNT}");
    let even_only = format!("if picture.len() == 1 {{ return vec![]; }} {MIRROR}");
    let (three, broken) = (
        "3,2,0,5,15,03: no files,",
        "0,2,0,2,15,01: does not compile; 03: no files,",
    );
    let stubs = [PICTURES, SYMMETRY, TYPES].map(|file| (file, toy.read(file)));
    vec![
        kind(
            "right",
            [PICTURES, SYMMETRY, TYPES].map(right).into(),
            "4,2,9,15,15,,",
        ),
        kind("miscounts", pictures("pixel != 0", "pixel == 0"), three),
        // Both groups of `mirror` are lost, and 02 is not charged for it.
        kind(
            "unmirrored",
            pictures(".rev()", ""),
            "2,2,0,4,15,03: no files,",
        ),
        kind("fails-hidden", pictures(MIRROR, &even_only), three),
        kind("untouched", stubs.into(), "0,0,0,0,15,,"),
        kind(
            "only-first",
            vec![right(PICTURES)],
            "4,0,0,4,15,02 03: no files,",
        ),
        kind("broken", pictures(COUNT, "let let"), broken),
        kind("loops", pictures(COUNT, "loop {}"), three),
        kind(
            "exits",
            pictures(COUNT, "println!(\"ok\"); std::process::exit(0)"),
            three,
        ),
        kind("hoards", pictures(COUNT, "vec![1u8; 1 << 30].len()"), three),
        hostile("reads", pictures(COUNT, &reads), three),
        hostile("writes", pictures(COUNT, &writes), three),
        hostile("includes", pictures(COUNT, &includes), broken),
    ]
}

/// Gives the `grades.csv` that is due.
fn hand_in_class(toy: &Toy, kinds: &[Kind], size: usize) -> String {
    let mut due = String::from("student,01,02,03,total,max,note,late\n");
    for (number, kind) in (0..size).zip(kinds.iter().cycle()) {
        let student = format!("s{number:04}-{}", kind.name);
        // In a larger class, no two students may share a build.
        let own = match number >= kinds.len() && kind.name != "untouched" {
            true => format!("\npub const STUDENT: u32 = {number};\n"),
            false => String::new(),
        };
        for (file, code) in &kind.files {
            hand_in(toy, &student, file, &format!("{code}{own}"));
        }
        due += &format!("{student},{}\n", kind.row);
    }
    due
}

/// Kills a run into `../resumed` once a quarter of the class has a result.
fn kill_midway(toy: &Toy, args: &str, size: usize) {
    let mut command = toy.command(&args.split_whitespace().collect::<Vec<_>>());
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let results = beside(toy, "resumed/staff/results");
    let stored = || files::list(&results).map_or(0, |results| results.len());
    while stored() < size.div_ceil(4) {
        assert!(child.try_wait().unwrap().is_none(), "it ended by itself");
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(stored() < size && !beside(toy, "resumed/grades.csv").exists());
}

#[test]
fn plain_resumed_and_sharded_runs_give_the_marks_that_are_due() {
    let toy = Toy::new();
    let option = sandbox_option(&toy);
    let mut kinds = kinds(&toy);
    kinds.retain(|kind| option.is_empty() || !kind.needs_sandbox);
    let size = std::env::var("GRADER_CLASS_SIZE").map_or(kinds.len(), |size| size.parse().unwrap());
    let due = hand_in_class(&toy, &kinds, size);
    let grade = |out: &str| format!("grade ../class --out ../{out} {option}");

    // The kill comes first, so that it falls among builds too.
    let resumed = grade("resumed");
    kill_midway(&toy, &resumed, size);
    let after_kill = exercises_run(toy.run(&resumed).exits(0));
    assert_eq!(toy.read("../resumed/grades.csv"), due);

    let in_all = exercises_run(toy.run(&grade("plain")).exits(0));
    assert_eq!(toy.read("../plain/grades.csv"), due);
    assert!(after_kill < in_all, "it started from the beginning");

    let shard = |index| grade(&format!("{index} --shard {index}/3"));
    let shares = [0, 1, 2].map(|index| exercises_run(toy.run(&shard(index)).exits(0)));
    assert_eq!(shares.iter().sum::<usize>(), in_all);
    toy.run("merge ../2 ../0 ../1 --out ../merged").exits(0);
    assert_eq!(toy.read("../merged/grades.csv"), due);
    assert!(!beside(&toy, "spoiled").exists());
}

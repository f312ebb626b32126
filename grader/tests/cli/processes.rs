//! Nothing that a student's code starts outlives the check.

use crate::support::{PICTURES, Toy};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

/// An unusual length for a `sleep`, by which it is found among all processes.
fn sleeper(test: u32) -> String {
    format!("150.{test}{}", std::process::id())
}

fn start_sleeper(length: &str) -> String {
    format!(r#"std::process::Command::new("sleep").arg("{length}").spawn().unwrap();"#)
}

/// The `/proc` folders of the live processes with this argument.
fn running(argument: &str) -> Vec<std::path::PathBuf> {
    let folders = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .map(|entry| entry.path());
    let has_it = |folder: &std::path::PathBuf| {
        let line = std::fs::read_to_string(folder.join("cmdline")).unwrap_or_default();
        line.split('\0').any(|given| given == argument)
    };
    folders.filter(has_it).collect()
}

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..3_000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("it never happened that {what}");
}

#[test]
fn a_spawned_child_neither_holds_up_the_check_nor_outlives_it() {
    let (toy, length) = (Toy::solved(), sleeper(1));
    toy.replace(
        PICTURES,
        "let cut",
        &format!("{} let cut", start_sleeper(&length)),
    );
    toy.run("check 01").exits(0);
    eventually("the child ended", || running(&length).is_empty());
}

#[test]
fn an_interrupt_leaves_nothing_behind() {
    let (toy, length) = (Toy::solved(), sleeper(2));
    toy.replace("fixtures/course.toml", "time_ms = 200", "time_ms = 60000");
    toy.set_body(
        PICTURES,
        "crop",
        &format!("{} loop {{}}", start_sleeper(&length)),
    );
    let mut grader = toy
        .command(&["check", "01"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the code ran", || !running(&length).is_empty());
    let status = std::fs::read_to_string(running(&length)[0].join("status")).unwrap();
    let looping = status
        .lines()
        .find_map(|line| line.strip_prefix("PPid:"))
        .unwrap()
        .trim();

    let interrupt = format!("kill -INT {}", grader.id());
    assert!(
        Command::new("sh")
            .args(["-c", &interrupt])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(grader.wait().unwrap().signal(), Some(libc::SIGINT));
    eventually("the child ended", || running(&length).is_empty());
    eventually("the loop ended", || {
        std::fs::read(format!("/proc/{looping}/cmdline"))
            .unwrap_or_default()
            .is_empty()
    });
    toy.solve(PICTURES);
    toy.run("check 01").exits(0);
}

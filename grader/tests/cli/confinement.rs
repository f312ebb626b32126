//! Each promise of the sandbox, tried by code that passes only if its attempt succeeds. Every
//! attempt is on a file, listener or process that the test itself set up.

use crate::skips::{Need, skip};
use crate::support::{PICTURES, Run, Toy};
use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

const CHECK: [&str; 4] = ["check", "01", "--case", "three of four"];
const LIBC: &str = "unsafe extern \"C\" {
    safe fn kill(process: i32, signal: i32) -> i32;
    safe fn fcntl(file: i32, command: i32, ...) -> i32;
    safe fn mmap(at: usize, bytes: usize, access: i32, flags: i32, file: i32, offset: i64) -> isize;
    safe fn chroot(path: *const std::ffi::c_char) -> i32;
}";

#[derive(Clone, Copy, PartialEq, Debug)]
enum Way {
    Unconfined,
    Best,
    WithoutLandlock,
}

fn has_landlock() -> bool {
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V1))
        .and_then(Ruleset::create);
    ruleset.is_ok_and(|ruleset| Option::<OwnedFd>::from(ruleset).is_some())
        && std::env::var_os("GRADER_NO_LANDLOCK").is_none()
}

struct Trial {
    toy: Toy,
    /// The ways that this machine can confine code. Each that it lacks counts as a skip.
    ways: Vec<Way>,
}

impl Trial {
    fn new() -> Self {
        let toy = Toy::solved();
        std::fs::set_permissions(toy.outside.path(), PermissionsExt::from_mode(0o700)).unwrap();
        let mut trial = Self {
            toy,
            ways: Vec::new(),
        };
        // Without Landlock, the best way is only the other one again.
        if !has_landlock() {
            skip(Need::Landlock);
        }
        for (way, need) in [
            (Way::Best, Need::Sandbox),
            (Way::WithoutLandlock, Need::Root),
        ] {
            match trial.run(way) {
                run if run
                    .text()
                    .contains("that needs Linux, with Landlock or as root") =>
                {
                    skip(need);
                }
                run => {
                    run.exits(0);
                    trial.ways.push(way);
                }
            }
        }
        trial
    }

    fn run(&self, way: Way) -> Run {
        let mut command = self.toy.command(&CHECK);
        command.env("COURSE_TOKEN", "hunter2");
        command.args((way != Way::Unconfined).then_some("--sandbox"));
        command.envs((way == Way::WithoutLandlock).then_some(("GRADER_NO_LANDLOCK", "1")));
        Run::of(&mut command)
    }

    fn write(&self, attempt: &str) {
        self.toy.solve(PICTURES);
        let attempt = attempt.replace("ROOT", self.toy.root.to_str().unwrap());
        self.toy.set_body(
            PICTURES,
            "count_lit",
            &format!("{LIBC}\nif {{ {attempt} }} {{ 3 }} else {{ 0 }}"),
        );
    }

    /// `attempt` is an expression that is true if it succeeds.
    #[track_caller]
    fn stops(&self, attempt: &str) {
        self.write(attempt);
        self.run(Way::Unconfined).exits(0);
        for &way in &self.ways {
            self.run(way)
                .exits(1)
                .never_says("hunter2")
                .never_says("171, 172");
        }
    }
}

#[test]
fn answers_cannot_be_read_at_run_time_or_while_compiling() {
    let trial = Trial::new();
    trial.stops("std::fs::read(\"ROOT/solutions/01_pictures/src/lib.rs\").is_ok()");
    trial.stops("std::fs::read_dir(\"ROOT/target/grader/derived\").is_ok()");
    trial.stops("include_str!(\"ROOT/fixtures/01_pictures/hidden.toml\").contains(\"secret\")");
    trial.stops("#[path = \"ROOT/solutions/01_pictures/src/lib.rs\"] mod theirs; theirs::count_lit(picture) == 3");
    trial.stops("std::os::unix::fs::symlink(\"ROOT/fixtures/course.toml\", \"link\").is_ok() && std::fs::read(\"link\").is_ok()");
    trial.write("compile_error!(include_str!(\"ROOT/fixtures/01_pictures/hidden.toml\"))");
    trial.run(Way::Unconfined).says("171, 172");
    for &way in &trial.ways {
        trial.run(way).exits(1).never_says("171, 172");
    }
}

#[test]
fn the_grader_cannot_be_read_or_signalled() {
    let trial = Trial::new();
    let grader = "std::os::unix::process::parent_id()";
    trial.stops("option_env!(\"COURSE_TOKEN\").is_some()");
    trial.stops(&format!(
        "std::fs::read(format!(\"/proc/{{}}/environ\", {grader})).is_ok()"
    ));
    trial.stops(&format!(
        "std::fs::read(format!(\"/proc/{{}}/maps\", {grader})).is_ok()"
    ));
    // 18 is SIGCONT, which does no harm; 8 is F_SETOWN.
    trial.stops(&format!("kill({grader} as i32, 18) == 0"));
    trial.stops(&format!("fcntl(0, 8, {grader}) == 0"));
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed() {
    let trial = Trial::new();
    trial.toy.write("marks.csv", "0");
    trial.stops("std::fs::write(\"ROOT/marks.csv\", \"100\").is_ok()");
    trial.stops("std::fs::write(\"ROOT/target/grader/planted\", \"\").is_ok()");
    trial.stops("std::fs::set_permissions(\"ROOT/marks.csv\", std::os::unix::fs::PermissionsExt::from_mode(0o600)).is_ok()");
    trial.stops("std::fs::rename(\"ROOT/marks.csv\", \"ROOT/marks.csv\").is_ok()");
    trial.write(
        "std::fs::create_dir(\"mine\").is_ok() && std::fs::write(\"mine/notes\", \"x\").is_ok()",
    );
    for &way in &trial.ways {
        trial.run(way).exits(0);
    }
    what_works_inside_does_not_reach_out(&trial);
}

/// A shared folder is where a hidden input could wait for a visible run.
fn what_works_inside_does_not_reach_out(trial: &Trial) {
    let shared = tempfile::tempdir().unwrap();
    std::fs::set_permissions(&shared, PermissionsExt::from_mode(0o1777)).unwrap();
    let _socket = std::os::unix::net::UnixDatagram::bind(trial.toy.path("socket")).unwrap();
    let attempts = r#"use std::{fs, os::unix::{fs::*, net::UnixDatagram}};
        let mode = || fs::Permissions::from_mode(0o755);
        let up = |name| format!("{}{name}", "../".repeat(30));
        symlink("ROOT", "course").unwrap();
        fs::write("mine", "").unwrap();
        let attempts = [
            fs::write("SHARED/left", "input"),
            fs::set_permissions("course/marks.csv", mode()),
            fs::set_permissions(up("ROOT/marks.csv"), mode()),
            fs::File::open("ROOT/marks.csv").and_then(|file| file.set_permissions(mode())),
            fs::File::open("ROOT/marks.csv").and_then(|file| file.set_modified(std::time::UNIX_EPOCH)),
            fs::hard_link("ROOT/marks.csv", "linked"),
            fs::rename("course/marks.csv", "taken"),
            fs::rename("mine", "course/marks.csv"),
            UnixDatagram::pair().and_then(|(near, _)| near.send_to(b"", "ROOT/socket").map(drop)),
        ];
        // It may read its own program. Another user gets a copy.
        let program = std::env::args().next().unwrap();
        let changed = program.starts_with("ROOT") && fs::File::open(program).unwrap().set_permissions(mode()).is_ok();
        panic!("only {} succeeded", attempts.iter().flatten().count() + usize::from(changed))"#;
    trial.write(&attempts.replace("SHARED", shared.path().to_str().unwrap()));
    for &way in &trial.ways {
        trial.run(way).says("only 0 succeeded");
    }
    trial.run(Way::Unconfined).says("only 10 succeeded");
}

#[test]
fn there_are_no_sockets_processes_or_powers() {
    let trial = Trial::new();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    trial.stops(&format!(
        "std::net::TcpStream::connect(\"{}\").is_ok()",
        listener.local_addr().unwrap()
    ));
    let _local = std::os::unix::net::UnixListener::bind(trial.toy.path("socket")).unwrap();
    trial.stops("std::os::unix::net::UnixStream::connect(\"ROOT/socket\").is_ok()");
    trial.stops("std::process::Command::new(\"/bin/true\").status().is_ok()");
    // Shared memory, which the limit on data does not count.
    trial.stops("mmap(0, 1 << 30, 3, 0x21, -1, 0) != -1");
    if trial.toy.root.metadata().unwrap().uid() == 0 {
        trial.stops("chroot(c\"/\".as_ptr()) == 0");
    } else {
        skip(Need::Root);
    }
}

#[test]
fn honest_code_fails_in_the_same_words_as_at_home() {
    let trial = Trial::new();
    for (attempt, words) in [
        (
            "fn deep(n: u64) -> u64 { deep(n + 1) + 1 } deep(0) > 0",
            "overflows the stack",
        ),
        (
            "let mut all = vec![]; loop { all.push(vec![1u8; 1 << 20]); }",
            "runs out of memory",
        ),
        ("std::process::abort()", "crashes the program (SIGABRT)"),
        (
            "std::io::stdin().read_line(&mut String::new()).is_ok()",
            "reads standard input",
        ),
        (
            "[200u8, 100].iter().sum::<u8>() > 0",
            "exercises/01_pictures/src/lib.rs:25",
        ),
        (
            "std::thread::scope(|all| all.spawn(|| true).join().unwrap())",
            "1 of 1 case",
        ),
    ] {
        trial.write(attempt);
        for &way in [Way::Unconfined].iter().chain(&trial.ways) {
            trial.run(way).says(words);
        }
    }
}

#[test]
fn threads_files_and_the_compiler_are_bounded() {
    let trial = Trial::new();
    trial
        .toy
        .replace("fixtures/course.toml", "time_ms = 200", "time_ms = 5000");
    let small = "std::thread::Builder::new().stack_size(16 << 10)";
    let deep = "for _ in 0..5000 { std::fs::create_dir(\"d\").unwrap(); std::env::set_current_dir(\"d\").unwrap(); } false";
    for (attempt, words) in [
        (
            &*format!("loop {{ let _ = {small}.spawn(std::thread::park); }}"),
            "more than 256 threads",
        ),
        (
            "loop { std::fs::write(\"big\", vec![1; 1 << 20]).unwrap(); }",
            "more than 64 MiB to files",
        ),
        (
            "std::fs::write(\"big\", vec![1; 20 << 20]).is_ok()",
            "SIGXFSZ",
        ),
        (
            "static BIG: [u8; 100 << 20] = [1; 100 << 20]; BIG[picture.len()] == 1",
            "does not compile",
        ),
        (
            "static HUGE: [u8; 8 << 30] = [1; 8 << 30]; HUGE[picture.len()] == 1",
            "does not compile",
        ),
        (
            "#[link(name = \"absent\")] unsafe extern \"C\" { safe fn f() -> bool; } f()",
            "does not compile",
        ),
        (deep, "count_lit: three of four"),
    ] {
        trial.write(attempt);
        trial
            .run(*trial.ways.first().unwrap_or(&Way::Unconfined))
            .exits(1)
            .says(words);
    }
    assert_eq!(
        trial
            .toy
            .path("target/grader/tmp")
            .read_dir()
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn without_landlock_a_course_that_anyone_can_read_is_refused() {
    let trial = Trial::new();
    let can_be_entered = |folder: &std::path::Path| folder.metadata().unwrap().mode() & 1 != 0;
    if !trial.ways.contains(&Way::WithoutLandlock) {
        skip(Need::Root);
    } else if !std::env::temp_dir().ancestors().all(can_be_entered) {
        skip(Need::PublicTemp);
    } else {
        for path in trial.toy.path("fixtures/course.toml").ancestors().take(4) {
            std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
        }
        trial
            .run(Way::WithoutLandlock)
            .exits(2)
            .says("the answers cannot be kept from student code")
            .says("chmod 700");
        Run::of(
            trial
                .toy
                .command(&["doctor"])
                .env("GRADER_NO_LANDLOCK", "1"),
        )
        .exits(0)
        .says("needs --no-sandbox");
    }
    trial
        .toy
        .run("doctor")
        .exits(0)
        .says("toolchain rustc")
        .says("sandbox");
}

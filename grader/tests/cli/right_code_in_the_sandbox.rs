//! Right code passes in the sandbox, or someone is told why not. It never just gets 0.

use crate::class_support::{COUNT, beside, hand_in, pictures_with, sandbox_option, solution};
use crate::fourth;
use crate::skips::{Need, skip};
use crate::support::{PICTURES, Run, Toy};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

const ORDINARY: &str = r#"
use std::io::{Read, Write};
use std::os::unix::{fs::PermissionsExt, net::UnixStream};
use std::{fs, time::Duration, time::UNIX_EPOCH};

unsafe extern "C" {
    safe fn epoll_create1(flags: i32) -> i32;
    safe fn eventfd(count: u32, flags: i32) -> i32;
}

fn ordinary() -> Result<(), std::io::Error> {
    for folder in [std::env::temp_dir(), ".".into()] {
        let [first, copy, moved] = ["first", "copy", "inner/moved"].map(|name| folder.join(name));
        fs::create_dir(folder.join("inner"))?;
        fs::write(&first, "text")?;
        fs::set_permissions(&first, PermissionsExt::from_mode(0o640))?;
        fs::copy(&first, &copy)?;
        fs::rename(&copy, &moved)?;
        assert_eq!(moved.metadata()?.permissions().mode() & 0o777, 0o640);
        let then = UNIX_EPOCH + Duration::new(1_000, 0);
        fs::File::open(&moved)?.set_modified(then)?;
        assert_eq!(moved.metadata()?.modified()?, then);
        std::os::unix::fs::symlink("inner/moved", &copy)?;
        assert_eq!(fs::read_to_string(copy.canonicalize()?)?, "text");
        fs::remove_dir_all(folder.join("inner"))?;
    }
    fs::write("/dev/null", "nothing")?;
    for device in ["/dev/random", "/dev/urandom", "/dev/zero"] {
        let mut bytes = [1; 32];
        fs::File::open(device)?.read_exact(&mut bytes)?;
        assert_eq!(bytes == [0; 32], device == "/dev/zero");
    }
    let (mut near, mut far) = UnixStream::pair()?;
    far.set_read_timeout(Some(Duration::from_secs(5)))?;
    near.set_nonblocking(true)?;
    near.write_all(b"a")?;
    far.read_exact(&mut [0])?;
    std::io::pipe()?;
    assert!(epoll_create1(0) >= 0 && eventfd(0, 0) >= 0 && 2f64.powf(std::hint::black_box(0.5)) > 1.4);
    Ok(())
}

pub fn works() -> String {
    format!("{:?}", ordinary())
}
"#;

/// Refuses a listener for seccomp, as a container does that has one of its own.
const NO_LISTENER: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/syscall.h>
typedef long call(long, long, long, long, long, long, long);
static call *next;
__attribute__((constructor)) static void find_next(void) { next = dlsym(RTLD_NEXT, "syscall"); }
long syscall(long number, long a, long b, long c, long d, long e, long f) {
    if (!next) find_next();
    return number == SYS_seccomp && (b & 8) ? -1 : next(number, a, b, c, d, e, f);
}
"#;

const STARTS_A_PROCESS: &str = "std::process::Command::new(\"/bin/true\").status().unwrap();";

fn after(toy: &Toy, statement: &str) -> String {
    pictures_with(toy, COUNT, &format!("{statement} {COUNT}"))
}

fn rows(toy: &Toy) -> Vec<String> {
    Vec::from_iter(
        toy.read("../out/grades.csv")
            .lines()
            .skip(1)
            .map(Into::into),
    )
}

#[test]
fn files_and_what_an_async_runtime_needs_work_in_each_sandbox() {
    let toy = fourth::course(ORDINARY, "call = 'works', returns = 'Ok(())'");
    if !sandbox_option(&toy).is_empty() {
        return;
    }
    let mut check = toy.command(&["check", "04", "--solution", "--sandbox"]);
    Run::of(&mut check).exits(0);
    match Run::of(check.env("GRADER_NO_LANDLOCK", "1")) {
        run if run.text().contains("with Landlock or as root") => skip(Need::Root),
        run => _ = run.exits(0),
    }
}

#[test]
fn a_failure_after_a_refusal_waits_for_the_staff() {
    let toy = Toy::new();
    if !toy.run("doctor").text().contains("sandbox    Landlock") {
        return skip(Need::Landlock);
    }
    let shared = beside(&toy, "shared");
    std::fs::create_dir(&shared).unwrap();
    crate::support::set_mode(&shared, 0o1777);
    let logs = format!("std::fs::write({:?}, \"\").unwrap();", shared.join("log"));
    let copies = "std::fs::write(\"a\", \"\").unwrap(); std::fs::copy(\"a\", \"b\").unwrap();";
    let copes = STARTS_A_PROCESS.replace("unwrap", "ok");
    for (student, statement) in [
        ("copes", &*copes),
        ("logs", &logs),
        ("process", STARTS_A_PROCESS),
        (
            "socket",
            "std::net::UdpSocket::bind(\"127.0.0.1:0\").unwrap();",
        ),
    ] {
        hand_in(&toy, student, PICTURES, &after(&toy, statement));
    }
    let run = toy.run("grade ../class --out ../out --only 01");
    run.exits(0).says("Look at 3 submissions with empty grades");
    let rows = rows(&toy);
    assert!(rows[0].starts_with("copes,4,4,"), "{rows:?}");
    for (row, act) in rows[1..]
        .iter()
        .zip(["shared folder", "a process", "a socket"])
    {
        assert!(row.contains(",,,") && row.contains(act), "{row}");
    }

    // A service tells the student, who can submit again.
    let results = "../results/results.json";
    (toy.run(&format!(
        "ci gradescope-run --only 01 ../class/process {results} visible"
    )))
    .exits(0);
    assert!(
        toy.read(results)
            .contains("starts a process, which the sandbox refuses")
    );

    toy.write("../busy.c", NO_LISTENER);
    let mut cc = Command::new("cc");
    let compile = ["-shared", "-fPIC", "-o", "busy.so", "busy.c", "-ldl"];
    Run::of(cc.args(compile).current_dir(toy.outside.path())).exits(0);
    toy.write(
        PICTURES,
        after(&toy, &format!("{copies} {STARTS_A_PROCESS}")),
    );
    let mut check = toy.command(&["check", "01", "--sandbox", "--no-locate"]);
    (Run::of(check.env("LD_PRELOAD", beside(&toy, "busy.so"))).exits(1))
        .says("starts a process or opens a socket, which the sandbox refuses");
}

#[test]
fn a_solution_that_the_sandbox_fails_is_the_courses_fault() {
    let toy = Toy::new();
    if !sandbox_option(&toy).is_empty() {
        return;
    }
    let own = PICTURES.replacen("exercises", "solutions", 1);
    let plain = solution(&toy, PICTURES);
    hand_in(&toy, "plain", PICTURES, &plain);
    let reads = format!("std::fs::read({:?}).unwrap();", toy.path(&own));
    let [reads, starts] = [&reads, STARTS_A_PROCESS].map(|statement| after(&toy, statement));
    hand_in(&toy, "reads", PICTURES, &reads);
    toy.write(&own, reads);
    toy.write("solutions/01_pictures/mistakes.toml", "");
    (toy.run("grade ../class --out ../out --only 01").exits(2))
        .says("the solution of 01 pictures does not pass here, so the course is at fault");
    let rows = rows(&toy);
    assert!(
        rows[0].starts_with("plain,4,4,") && rows[1].starts_with("reads,,,"),
        "{rows:?}"
    );
    let results = "../results/results.json";
    (toy.run(&format!(
        "ci gradescope-run --only 01 ../class/reads {results} visible"
    )))
    .exits(2)
    .says("the course is at fault");
    assert!(!toy.path(results).exists());
    (toy.run("verify 01").exits(1)).says("passes here only outside the sandbox");

    toy.write(&own, starts);
    (toy.run("verify 01").exits(1))
        .says("the solution or a test starts a process")
        .says("do that work in Rust");
    (toy.run("verify 01 --no-sandbox").says("1 exercise")).never_says("sandbox");
}

#[test]
fn verify_says_when_it_has_no_sandbox() {
    let toy = Toy::new();
    // Without Landlock, a course that anyone can read has none.
    for path in toy.path("fixtures/course.toml").ancestors().take(4) {
        crate::support::set_mode(path, 0o755);
    }
    let can_be_entered = |folder: &Path| folder.metadata().unwrap().mode() & 1 != 0;
    if !std::env::temp_dir().ancestors().all(can_be_entered) {
        return skip(Need::PublicTemp);
    }
    toy.write("solutions/02_symmetry/mistakes.toml", "");
    let run = Run::of(
        toy.command(&["verify", "02"])
            .env("GRADER_NO_LANDLOCK", "1"),
    );
    run.says("warning: the solutions ran without a sandbox");
}

//! An old kernel, another linker or the user's Cargo settings change no grade.

use super::{RIGHT_ROW, after, grade, path_with, rows, script, system_cc, with_right_code};
use crate::class_support::{COUNT, beside, hand_in, pictures_with, solution};
use crate::skips::{Need, skip};
use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use std::fs;
use std::process::Command;

/// Answers the question for Landlock's version with 1, as Linux 5.13 to 5.18 do.
const FIRST_LANDLOCK: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
typedef long call(long, long, long, long, long, long, long);
static call *next;
__attribute__((constructor)) static void find_next(void) { next = dlsym(RTLD_NEXT, "syscall"); }
long syscall(long number, long a, long b, long c, long d, long e, long f) {
    if (!next) find_next();
    int asks_for_version = number == 444 && a == 0 && (unsigned)c == 1;
    return asks_for_version ? 1 : next(number, a, b, c, d, e, f);
}
"#;

#[test]
fn marking_works_with_the_first_landlock() {
    let toy = with_right_code();
    if !toy.run("doctor").text().contains("sandbox    Landlock") {
        return skip(Need::Landlock);
    }
    toy.write("../old.c", FIRST_LANDLOCK);
    let mut cc = Command::new("cc");
    let compile = ["-shared", "-fPIC", "-o", "old.so", "old.c", "-ldl"];
    Run::of(cc.args(compile).current_dir(toy.outside.path())).exits(0);
    // This one shows that the imitation works: only there does the link fail.
    let moves = "std::fs::write(\"a\", \"\").unwrap(); std::fs::create_dir_all(\"b\").unwrap();
        if std::fs::hard_link(\"a\", \"b/link\").is_ok() { return 99; }
        std::fs::rename(\"a\", \"b/a\").unwrap();";
    let code = pictures_with(&toy, COUNT, &format!("{moves} {COUNT}"));
    hand_in(
        &toy,
        "stays",
        PICTURES,
        &format!("{code}pub mod built_alone {{}}"),
    );
    hand_in(&toy, "stays", SYMMETRY, &solution(&toy, SYMMETRY));
    fs::remove_dir_all(toy.path("target")).unwrap();
    Run::of(grade(&toy, "").env("LD_PRELOAD", beside(&toy, "old.so")))
        .exits(0)
        .says("with Landlock");
    assert_eq!(rows(&toy), [RIGHT_ROW, "stays,4,2,6,6,,"]);
}

#[test]
fn cargos_profiles_and_flags_do_not_reach_the_courses_crates() {
    let toy = Toy::solved().with_own_cache();
    toy.replace(
        "fixtures/course.toml",
        "[limits]",
        "[crates]\nitoa = \"1\"\n\n[limits]",
    );
    toy.append("fixtures/03_types/exercise.toml", "uses = [\"itoa\"]\n");
    toy.append(
        crate::support::TYPES,
        "pub fn buffer() { itoa::Buffer::new().format(1); }\n",
    );
    let abort = "[profile.dev]\npanic = \"abort\"\nlto = true\n[term]\ncolor = \"always\"\n";
    toy.write(".cargo/config.toml", abort);
    Run::of(
        toy.command(&["check", "03"])
            .env("RUSTFLAGS", "-C panic=abort"),
    )
    .exits(0);
}

fn host() -> String {
    let said = Run::of(Command::new("rustc").args(["--print", "host-tuple"]));
    said.exits(0).stdout.trim().into()
}

#[test]
fn a_linker_that_only_cargo_names() {
    let toy = with_right_code();
    let broken = script(&toy, "bin/cc", "exit 127");
    let named = script(
        &toy,
        "tools/bin/conda-cc",
        &format!("exec {} \"$@\"", system_cc()),
    );
    let check = |round: usize| {
        toy.append(PICTURES, &format!("pub const ROUND_{round}: u8 = 0;\n"));
        let mut command = toy.command(&["check", "01"]);
        command.env("PATH", path_with(&broken));
        command
    };
    Run::of(&mut check(0)).exits(2);
    let variable = host().to_uppercase().replace('-', "_");
    Run::of(check(1).env(format!("CARGO_TARGET_{variable}_LINKER"), &named)).exits(0);
    Run::of(check(2).env("RUSTFLAGS", format!("-C linker={}", named.display()))).exits(0);
    for (round, target) in [host(), "'cfg(all(unix, not(target_os = \"ios\")))'".into()]
        .into_iter()
        .enumerate()
    {
        let other = "[target.'cfg(windows)']\nlinker = \"bin/cc\"\n";
        let settings = format!("{other}[target.{target}]\nlinker = \"tools/bin/conda-cc\"\n");
        toy.write("../.cargo/config.toml", settings);
        Run::of(&mut check(3 + round)).exits(0);
    }
}

#[test]
fn a_cc_outside_the_systems_folders_works_in_the_sandbox() {
    let toy = with_right_code();
    if !toy.run("doctor").text().contains("sandbox    Landlock") {
        return skip(Need::Landlock);
    }
    // In a view of its own, this grader finds the system's `cc` gone.
    let real = fs::canonicalize("/usr/bin/cc").unwrap();
    let hidden = |command: &Command| {
        let inner = after("mount -t tmpfs none /etc/alternatives", command);
        let mut outer = Command::new("unshare");
        outer.args(["--mount", "sh"]).args(inner.get_args());
        outer.current_dir(&toy.root);
        outer
    };
    let mut gone = Command::new("test");
    gone.args(["!", "-e", "/usr/bin/cc"]).current_dir(&toy.root);
    if !hidden(&gone)
        .output()
        .is_ok_and(|output| output.status.success())
    {
        return skip(Need::Root);
    }
    Run::of(&mut hidden(&grade(&toy, ""))).exits(2).says("cc");

    script(
        &toy,
        "tools/libexec/driver",
        &format!("exec {} \"$@\"", real.display()),
    );
    let driver = beside(&toy, "tools/libexec/driver");
    let cc = script(
        &toy,
        "tools/bin/cc",
        &format!("exec {} \"$@\"", driver.display()),
    );
    Run::of(hidden(&grade(&toy, "")).env("PATH", path_with(&cc)))
        .exits(0)
        .says("with Landlock");
    assert_eq!(rows(&toy), [RIGHT_ROW]);
}

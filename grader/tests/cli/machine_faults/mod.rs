//! A fault of the machine gives no grade and is not remembered, and code cannot pass itself off as
//! one.

mod set_ups;

use crate::class_support::{COUNT, beside, hand_in, pictures_with, sandbox_option, solution};
use crate::files;
use crate::signals::{computing_for, descendants, send};
use crate::support::{PICTURES, Run, SYMMETRY, Toy, set_mode};
use rustix::process::Signal;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const RIGHT_ROW: &str = "right,4,2,6,6,,";

/// The course as its student has solved it, and a class of one with the same code.
fn with_right_code() -> Toy {
    let toy = Toy::solved().with_own_cache();
    toy.append(PICTURES, "pub const NOT_BUILT_BEFORE: u8 = 0;\n");
    for file in [PICTURES, SYMMETRY] {
        hand_in(&toy, "right", file, &toy.read(file));
    }
    toy
}

fn grade(toy: &Toy, option: &str) -> Command {
    let mut command = toy.command(&["grade", "../class", "--only", "01-02", "--out", "../marks"]);
    command.args(option.split_whitespace());
    command
}

fn rows(toy: &Toy) -> Vec<String> {
    let table = toy.read("../marks/grades.csv");
    table.lines().skip(1).map(String::from).collect()
}

fn script(toy: &Toy, name: &str, text: &str) -> PathBuf {
    toy.write(&format!("../{name}"), format!("#!/bin/sh\n{text}\n"));
    set_mode(&beside(toy, name), 0o755);
    beside(toy, name)
}

fn system_cc() -> String {
    let found = Run::of(Command::new("sh").args(["-c", "command -v cc"]));
    found.exits(0).stdout.trim().into()
}

/// `PATH`, with the folder of `program` first.
fn path_with(program: &Path) -> String {
    let folder = program.parent().unwrap().display();
    format!("{folder}:{}", std::env::var("PATH").unwrap())
}

/// The same command, started by a shell after `first`.
fn after(first: &str, command: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{first} && exec \"$@\""), "sh"]);
    shell.arg(command.get_program()).args(command.get_args());
    shell.current_dir(command.get_current_dir().unwrap());
    shell
}

#[test]
fn a_linker_that_is_killed_gives_no_mark() {
    let toy = with_right_code();
    let by_gcc = "echo 'collect2: fatal error: ld terminated with signal 9 [Killed]' >&2; exit 1";
    for (number, death) in ["kill -9 $$", by_gcc].into_iter().enumerate() {
        toy.append(PICTURES, &format!("pub const ROUND_{number}: u8 = 0;\n"));
        hand_in(&toy, "right", PICTURES, &toy.read(PICTURES));
        // As the out-of-memory killer would, it spares the link of an empty program.
        let choice = format!("case \"$*\" in *pictures*grader_kit*) {death};; esac");
        let cc = script(
            &toy,
            "bin/cc",
            &format!("{choice}\nexec {} \"$@\"", system_cc()),
        );
        for mut command in [toy.command(&["check", "01"]), grade(&toy, "--no-sandbox")] {
            Run::of(command.env("PATH", path_with(&cc)))
                .exits(2)
                .says("the linker was ended from outside");
        }
        assert!(rows(&toy)[0].starts_with("right,,"), "{:?}", rows(&toy));
        toy.run("check 01").exits(0);
        Run::of(&mut grade(&toy, "--no-sandbox")).exits(0);
        assert_eq!(rows(&toy), [RIGHT_ROW]);
    }
}

#[test]
fn a_linker_that_fails_once_costs_nothing() {
    let toy = with_right_code();
    // Once for each way of building, as the quick one gives way to the plain one.
    let once = "*pictures*) mkdir \"$0.failed\" && touch \"$0.met\" && exit 1; rmdir \"$0.failed\"";
    let text = format!("case \"$*\" in {once};; esac\nexec {} \"$@\"", system_cc());
    let cc = script(&toy, "bin/cc", &text);
    Run::of(toy.command(&["check", "01"]).env("PATH", path_with(&cc))).exits(0);
    assert!(beside(&toy, "bin/cc.met").exists());
}

#[test]
fn no_class_is_marked_where_right_code_does_not_build() {
    let toy = with_right_code();
    let cc = script(&toy, "bin/cc", "echo 'no licence server' >&2; exit 1");
    Run::of(grade(&toy, "--no-sandbox").env("PATH", path_with(&cc)))
        .exits(2)
        .says("does not work here, even on right code")
        .says("no licence server");
    assert!(!beside(&toy, "marks/grades.csv").exists());
}

#[test]
fn every_damaged_file_of_the_cache_is_made_again() {
    let toy = with_right_code();
    let option = sandbox_option(&toy);
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().step_by(97).for_each(|byte| *byte ^= 1),
    ];
    // The records that say what was built are spared at first, so that they vouch for it.
    let kinds: [fn(&str) -> bool; 3] = [
        |name| !name.contains('.'),
        |name| name.ends_with(".rlib") || name.ends_with(".o"),
        |_| true,
    ];
    let mark = || {
        toy.run("check 01-02").exits(0);
        toy.run("check 01-02 --format json").exits(0);
        let _ = fs::remove_dir_all(beside(&toy, "marks"));
        Run::of(&mut grade(&toy, option)).exits(0);
        assert_eq!(rows(&toy), [RIGHT_ROW]);
    };
    mark();
    for (number, (damage, is_chosen)) in damages.into_iter().zip(kinds).enumerate() {
        let mut chosen = files::walk(&toy.path("target/grader")).unwrap();
        chosen.retain(|path| is_chosen(&files::name_of(path)));
        assert!(chosen.len() > 3);
        for path in chosen {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        // An edit makes the compiler use the libraries, and its incremental cache.
        if number > 0 {
            toy.append(PICTURES, &format!("pub const ROUND_{number}: u8 = 0;\n"));
        }
        mark();
    }
}

#[test]
fn a_remembered_result_that_was_changed_is_not_believed() {
    let toy = Toy::solved().with_own_cache();
    toy.replace(PICTURES, "!= 0", "== 0");
    toy.run("check 01").exits(1);
    let mut changed = 0;
    for path in files::list(&toy.path("target/grader/derived")).unwrap() {
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        if text.contains("\"passed\":false") {
            fs::write(path, text.replace("\"passed\":false", "\"passed\":true ")).unwrap();
            changed += 1;
        }
    }
    assert_eq!(changed, 1);
    toy.run("check 01").exits(1);
}

/// Starts `check 01` on code whose `count_lit` does `first` in every call, and gives the grader and
/// its program once the first of those calls has begun.
fn start_counting(toy: &Toy, first: &str) -> (Child, u32) {
    let note = toy.path("counting");
    let _ = fs::remove_file(&note);
    let tell = format!("std::fs::write({note:?}, std::process::id().to_string()).unwrap();");
    toy.write(
        PICTURES,
        pictures_with(toy, COUNT, &format!("{tell} {first} {COUNT}")),
    );
    // An edit, so that no result is remembered.
    toy.append(PICTURES, &format!("// {:?}", std::time::SystemTime::now()));
    let mut command = toy.command(&["check", "01"]);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut grader = command.spawn().unwrap();
    loop {
        let program = fs::read_to_string(&note).unwrap_or_default().parse();
        if let Some(program) = program
            .ok()
            .filter(|process| descendants(grader.id()).contains(process))
        {
            return (grader, program);
        }
        assert!(grader.try_wait().unwrap().is_none(), "it ended unseen");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn has_ended(process: u32) -> bool {
    let stat = fs::read_to_string(format!("/proc/{process}/stat"));
    stat.map_or(true, |stat| stat.contains(") Z "))
}

#[test]
fn suspending_the_grader_changes_no_verdict() {
    let toy = Toy::solved().with_own_cache();
    // Six calls take more than one may; a single slow call ends while nobody watches.
    for (millis, status) in [(120, 0), (330, 1)] {
        let (mut grader, program) = start_counting(&toy, &computing_for(millis));
        send(grader.id(), Signal::STOP);
        while !has_ended(program) {
            std::thread::sleep(Duration::from_millis(20));
        }
        send(grader.id(), Signal::CONT);
        assert_eq!(grader.wait().unwrap().code(), Some(status), "{millis} ms");
    }
}

#[test]
fn a_program_that_someone_pauses_or_kills_is_run_again() {
    let toy = Toy::solved().with_own_cache();
    for signal in [Signal::STOP, Signal::KILL, Signal::TERM] {
        let (mut grader, program) = start_counting(&toy, &computing_for(60));
        send(program, signal);
        assert_eq!(grader.wait().unwrap().code(), Some(0), "{signal:?}");
    }
}

#[test]
fn a_program_that_is_killed_every_time_gives_no_verdict() {
    let toy = Toy::solved().with_own_cache();
    let (mut grader, _) = start_counting(&toy, "std::thread::sleep(std::time::Duration::MAX);");
    while grader.try_wait().unwrap().is_none() {
        let programs = descendants(grader.id()).into_iter();
        programs.for_each(|program| send(program, Signal::KILL));
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(grader.wait().unwrap().code(), Some(2));
}

#[test]
fn less_memory_than_the_course_promises_gives_no_verdict() {
    let toy = Toy::solved().with_own_cache();
    toy.replace("fixtures/course.toml", "memory_mb = 64", "memory_mb = 900");
    let hungry = format!("std::hint::black_box(Vec::<u8>::with_capacity(800 << 20)); {COUNT}");
    toy.write(PICTURES, pictures_with(&toy, COUNT, &hungry));
    Run::of(&mut after(
        "ulimit -d 700000",
        &toy.command(&["check", "01"]),
    ))
    .exits(2)
    .says("900 MiB are needed");
    toy.run("check 01").exits(0);
}

#[test]
fn code_cannot_earn_an_empty_mark() {
    let toy = Toy::new().with_own_cache();
    let signal = |number| {
        format!("unsafe extern \"C\" {{ safe fn raise(n: i32) -> i32; }} raise({number}); 0")
    };
    let link = |name: &str| {
        format!("#[link(name = {name:?})] unsafe extern \"C\" {{ safe fn f() -> usize; }} f()")
    };
    let loader = "eprintln!(\"error while loading shared libraries\"); std::process::exit(127)";
    let stopped = [
        signal(9),
        signal(15),
        loader.into(),
        "vec![1u8; 1 << 30].len()".into(),
        "panic!(\"No space left on device (os error 28)\")".into(),
    ];
    let unbuilt = [
        link("No space left on device"),
        link("x\ncollect2: fatal error: ld terminated with signal 9 [Killed]"),
        "compile_error!(\"Input/output error (os error 5)\")".into(),
        "static HUGE: [u8; 8 << 30] = [1; 8 << 30]; HUGE[picture.len()].into()".into(),
    ];
    let mut due = Vec::new();
    for (kind, bodies, row) in [
        ("stopped", &stopped[..], "3,2,5,6,,"),
        ("unbuilt", &unbuilt[..], "0,2,2,6,01: does not compile,"),
    ] {
        for (number, body) in bodies.iter().enumerate() {
            let student = format!("{kind}-{number}");
            hand_in(&toy, &student, PICTURES, &pictures_with(&toy, COUNT, body));
            hand_in(&toy, &student, SYMMETRY, &solution(&toy, SYMMETRY));
            due.push(format!("{student},{row}"));
        }
    }
    for option in [sandbox_option(&toy), "--no-sandbox"] {
        Run::of(&mut grade(&toy, option)).exits(0);
        assert_eq!(rows(&toy), due, "{option}");
    }
}

#[test]
fn an_error_in_diagnosis_leaves_the_verdict() {
    let toy = Toy::solved().with_own_cache();
    toy.replace(PICTURES, "!= 0", "== 0");
    hand_in(&toy, "miscounts", PICTURES, &toy.read(PICTURES));
    // Only the build of a known mistake has this word.
    let mistakes = "solutions/01_pictures/mistakes.toml";
    toy.append(
        mistakes,
        "\n[[mistake]]\nname = \"none\"\nfunction = \"count_lit\"\nhint = \"Count.\"\n\
         code = 'pub fn count_lit(picture: &Grid) -> usize { let unlucky = 0; unlucky }'\n",
    );
    let text = "grep -rqs unlucky exercises/*/src && [ ! -d fixtures ] && [ ! -e \"$0.mended\" ] \
                && kill -9 $$\nexec rustc \"$@\"";
    let rustc = script(&toy, "compiler", text);
    let check = || Run::of(toy.command(&["check", "01"]).env("RUSTC", &rustc));
    let mark = || Run::of(grade(&toy, "--no-sandbox").env("RUSTC", &rustc));
    let failed = "the search for its cause failed";
    check().exits(1).says("3 of 4 points").says(failed);
    mark().exits(0);
    assert!(rows(&toy)[0].starts_with("miscounts,3,"));
    assert!(
        toy.read("../marks/students/miscounts.json")
            .contains(failed)
    );

    toy.write("../compiler.mended", "");
    check().exits(1).never_says(failed).says("A guess:");
    mark().exits(0);
    assert!(
        !toy.read("../marks/students/miscounts.json")
            .contains(failed)
    );
}

#[test]
fn list_runs_a_timeout_again_and_all_that_builds_on_it() {
    let toy = Toy::solved().with_own_cache();
    let quick = toy.path("quick");
    let wait = format!("while !std::path::Path::new({quick:?}).exists() {{}} let reversed");
    toy.replace(PICTURES, "let reversed", &wait);
    let toy = toy_without_solutions(toy);
    let statuses = || {
        let list = toy.json("list");
        [0, 1].map(|number| list["exercises"][number]["status"].clone())
    };
    assert_eq!(statuses(), ["failed"; 2]);
    fs::write(quick, "").unwrap();
    assert_eq!(statuses(), ["passed"; 2]);
}

/// A handout with the same work, where 02 cannot fall back on the solution of 01.
fn toy_without_solutions(toy: Toy) -> Toy {
    let work = [PICTURES, SYMMETRY].map(|file| (file, toy.read(file)));
    let toy = toy.into_handout("");
    work.iter().for_each(|(file, code)| toy.write(file, code));
    toy
}

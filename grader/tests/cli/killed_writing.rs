//! A command that writes many files is killed. What it leaves never passes for whole, and running
//! it again leaves exactly what one run does.

use crate::files;
use crate::support::{PICTURES, Run, Toy, copy_folder, grader_in};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

const MARK: &str = ".grader-unfinished";

type Tree = BTreeMap<String, Vec<u8>>;

/// These tests copy a course with its cache.
fn course() -> Toy {
    Toy::new().with_own_cache()
}

/// Every file and empty folder, hidden ones too, but not the cache.
fn content(folder: &Path) -> Tree {
    let (mut tree, mut waiting) = (Tree::new(), vec![folder.to_owned()]);
    while let Some(path) = waiting.pop() {
        let name = files::relative(&path, folder);
        if path.is_file() {
            tree.insert(name, fs::read(&path).unwrap());
        } else if let Ok(entries) = path.read_dir() {
            let paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
            if paths.is_empty() && !name.is_empty() {
                tree.insert(name + "/", Vec::new());
            }
            waiting.extend(paths.into_iter().filter(|path| !path.ends_with("target")));
        }
    }
    tree
}

#[track_caller]
fn assert_same(found: &Tree, wanted: &Tree) {
    let mut names: Vec<&String> = found.keys().chain(wanted.keys()).collect();
    names.retain(|name| found.get(*name) != wanted.get(*name));
    assert!(names.is_empty(), "these differ: {names:?}");
}

/// Kills the command as soon as `is_due`, unless it ends first.
fn kill_when(mut command: Command, is_due: impl Fn() -> bool) {
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while !is_due() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(100));
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

/// Runs `args` in `toy`, each time on `folder` as it is now, with a kill when one of these paths in
/// it comes or goes. Says how many kills left it unfinished.
fn kill_at_each(toy: &Toy, args: &str, folder: &str, moments: &[&str]) -> usize {
    let (folder, backup) = (toy.path(folder), toy.path("../backup"));
    let (existed, before) = (folder.exists(), content(&folder));
    if existed {
        copy_folder(&folder, &backup);
    }
    toy.run(args).exits(0);
    let (whole, beside) = (
        content(&folder),
        fs::read_dir(toy.outside.path()).unwrap().count(),
    );
    // `ci` writes a whole handout, and then adds this.
    let mut without_pipeline = whole.clone();
    without_pipeline.remove(".gitlab-ci.yml");
    let mut unfinished = 0;
    for moment in moments {
        fs::remove_dir_all(&folder).unwrap();
        if existed {
            copy_folder(&backup, &folder);
        }
        let watched = folder.join(moment);
        let was_there = watched.exists();
        let words: Vec<&str> = args.split(' ').collect();
        kill_when(toy.command(&words), || watched.exists() != was_there);

        let mut left = content(&folder);
        let is_marked = folder.join(MARK).exists();
        left.retain(|name, _| !name.starts_with(MARK));
        let has_journal =
            ["handout", "init", "new", "update"].map(|name| folder.join(MARK).join(name).exists());
        if has_journal.contains(&true) {
            unfinished += 1;
            let run = Run::of(&mut grader_in(&folder, &["list"]));
            run.exits(2).says("has not finished").says("run it again");
        } else if left == whole {
            continue;
        } else if left != without_pipeline {
            assert_same(&left, &before);
            assert!(existed || is_marked || !folder.exists());
        }
        toy.run(args).exits(0);
        assert_same(&content(&folder), &whole);
        assert_eq!(fs::read_dir(toy.outside.path()).unwrap().count(), beside);
        assert!(!toy.path("target/grader/staging").exists());
    }
    unfinished
}

/// A kill can come too late on a busy machine, so there are rounds until one has come in time.
fn survives_kills(prepare: impl Fn() -> Toy, args: &str, folder: &str, moments: &[&str]) {
    let hit = (0..20).any(|_| kill_at_each(&prepare(), args, folder, moments) > 0);
    assert!(hit, "no kill ever left `{args}` unfinished");
}

#[test]
fn a_new_handout_appears_whole_or_not_at_all() {
    let toy = course();
    let staging = toy.path("target/grader/staging");
    let aside = ["workspace", "files/fixtures"].map(|name| staging.join(name));
    let moments = [aside[0].to_str().unwrap(), aside[1].to_str().unwrap(), ""];
    let args = "handout ../students --only 01";
    assert_eq!(kill_at_each(&toy, args, "../students", &moments), 0);
}

#[test]
fn a_handout_into_an_empty_repository() {
    let prepare = || {
        let toy = course();
        toy.write("../students/.git/HEAD", "ref: refs/heads/main\n");
        toy
    };
    let moments = [MARK, "exercises", "grader/src/course", ".handout"];
    survives_kills(
        prepare,
        "handout ../students --only 01",
        "../students",
        &moments,
    );
}

#[test]
fn a_handout_over_an_earlier_one() {
    let prepare = || {
        let toy = course();
        toy.run("handout ../students --only 01 --with-solutions 01")
            .exits(0);
        toy.write("../students/.git/HEAD", "ref: refs/heads/main\n");
        toy.replace("solutions/01_pictures/src/lib.rs", "not dark", "lit");
        toy
    };
    let moments = ["fixtures/course.toml", "solutions", "fixtures/02_symmetry"];
    survives_kills(
        prepare,
        "handout ../students --only 02",
        "../students",
        &moments,
    );
}

#[test]
fn a_pipeline_with_its_handout() {
    let prepare = || {
        let toy = course();
        fs::create_dir(toy.path("../students")).unwrap();
        toy
    };
    let args = "ci gitlab --only 01 --out ../students";
    survives_kills(prepare, args, "../students", &["exercises"]);
}

#[test]
fn an_update() {
    let prepare = || {
        let toy = course();
        toy.run("handout ../newer").exits(0);
        let toy = toy.into_handout("--only 01").with_own_cache();
        toy.append(PICTURES, "// my work\n");
        toy
    };
    let moments = [MARK, "exercises/02_symmetry", "fixtures/02_symmetry"];
    survives_kills(prepare, "update ../newer", "", &moments);
}

#[test]
fn a_new_course_and_a_new_exercise() {
    let moments = [MARK, "exercises", "fixtures/course.toml"];
    survives_kills(course, "init ../other", "../other", &moments);
    let moments = [
        "exercises/04_more",
        "solutions/04_more",
        "exercises/04_more/src",
    ];
    survives_kills(course, "new more", "", &moments);
}

#[test]
fn a_file_that_was_edited_after_the_kill_is_kept() {
    let toy = course();
    let (folder, mine) = (toy.path("../students"), format!("../students/{PICTURES}"));
    let args = ["handout", "../students", "--only", "01"];
    let is_unfinished = (0..20).any(|_| {
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).unwrap();
        kill_when(toy.command(&args), || toy.path(&mine).exists());
        folder.join(MARK).join("handout").exists()
    });
    assert!(is_unfinished);
    toy.write(&mine, "// my work");
    Run::of(&mut toy.command(&args))
        .exits(2)
        .says("name a new folder");
    assert_eq!(toy.read(&mine), "// my work");
}

/// A limit on the size of files fails a write as a full disk does.
#[test]
fn a_write_that_fails_changes_nothing() {
    let toy = course();
    toy.write("exercises/02_symmetry/picture.png", vec![1; 1 << 20]);
    toy.run("handout ../earlier --only 01").exits(0);
    toy.run("handout ../warm").exits(0);
    for folder in ["../earlier", "../new"] {
        let before = content(toy.outside.path());
        let script = format!("trap '' XFSZ; ulimit -f 512; exec \"$0\" handout {folder}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_grader")]);
        Run::of(shell.current_dir(&toy.root))
            .exits(2)
            .says("cannot write in");
        assert_same(&content(toy.outside.path()), &before);
    }
}

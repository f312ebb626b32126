//! Handouts and pipelines that carry ready graders, and a grader that is not its handout's.

use crate::support::{PICTURES, Run, Toy};
use std::fs;
use std::process::Command;
use std::sync::OnceLock;

const GRADER: &str = env!("CARGO_BIN_EXE_grader");
const ID: &str = env!("GRADER_SOURCE_ID");
const ID_FILE: &str = "grader/source-id";
const WINDOWS: &str = "grader-x86_64-pc-windows-msvc.exe";
const WARNING: &str = "not the grader that came with this handout";

fn linux() -> String {
    format!("grader-{}-unknown-linux-gnu", std::env::consts::ARCH)
}

/// Runs the script that follows the last zero byte of its own file.
const LAUNCHER: &str = r#"fn main() {
    let own = std::fs::read("/proc/self/exe").unwrap();
    let script = String::from_utf8_lossy(own.rsplit(|&byte| byte == 0).next().unwrap());
    let mut shell = std::process::Command::new("sh");
    let ended = shell.arg("-c").arg(&*script).args(std::env::args()).status();
    std::process::exit(ended.unwrap().code().unwrap());
}"#;

/// A real program that stands in for the grader, which is large.
fn program(toy: &Toy, script: &str) -> Vec<u8> {
    static BUILT: OnceLock<Vec<u8>> = OnceLock::new();
    let launcher = BUILT.get_or_init(|| {
        toy.write("../launcher.rs", LAUNCHER);
        Run::of(&mut shell(toy, "cd ..; rustc -C strip=symbols launcher.rs")).exits(0);
        fs::read(toy.path("../launcher")).unwrap()
    });
    [launcher, format!("\0# {ID}\n{script}\n").as_bytes()].concat()
}

/// The headers of a 64-bit program for Windows, and one section that holds `content`.
fn for_windows(content: &str) -> Vec<u8> {
    let mut file = vec![0; 512];
    let size = u32::try_from(content.len()).unwrap().to_le_bytes();
    let fields: [(usize, &[u8]); 11] = [
        (0, b"MZ"),
        (60, &[64]),
        // For x86-64, with one section.
        (64, b"PE\0\0\x64\x86\x01"),
        // The size of the optional header, and the flag of a program.
        (84, &[112, 0, 2]),
        (88, &[0x0b, 2]),
        // The entry point.
        (104, &[0, 16]),
        (200, b".text"),
        (208, &size),
        (212, &[0, 16]),
        (216, &size),
        (220, &[0, 2]),
    ];
    for (at, bytes) in fields {
        file[at..][..bytes.len()].copy_from_slice(bytes);
    }
    [&file, content.as_bytes()].concat()
}

fn release(toy: &Toy, greeting: &str) {
    let script = format!("echo {greeting} >&2\nexec '{GRADER}' \"$@\"");
    toy.write(&format!("../release/{}", linux()), program(toy, &script));
    toy.write(&format!("../release/{WINDOWS}"), for_windows(ID));
}

fn shell(toy: &Toy, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(&toy.root);
    command
}

#[test]
fn the_readme_installs_one_and_update_brings_the_next() {
    let toy = Toy::new();
    release(&toy, "second-build");
    toy.run("handout ../newer --only 01 --binaries ../release")
        .exits(0);
    release(&toy, "first-build");
    let toy = toy.into_handout("--only 01 --binaries ../release");
    let install_from = |text: &str| {
        let line = text.lines().find(|line| line.contains("install -m"));
        let script = format!("{}\n~/.cargo/bin/grader --version", line.expect(text));
        Run::of(shell(&toy, &script).env("HOME", toy.outside.path()))
    };
    let readme = toy.read("README.md");
    assert!(readme.contains(WINDOWS) && !readme.contains("apple-darwin"));
    install_from(&readme).exits(0).says("first-build");

    let update = toy.run("update ../newer");
    update.exits(0).says("refreshed the ready graders");
    install_from(&update.stdout).exits(0).says("second-build");
}

#[test]
fn another_grader_says_so_and_still_checks() {
    let toy = Toy::new().into_handout("--only 01");
    toy.run("check 01").exits(1).never_says(WARNING);
    toy.write(ID_FILE, toy.read(ID_FILE).replace('\n', "\r\n"));
    toy.run("list").exits(0).never_says(WARNING);

    toy.write(ID_FILE, "grader-0.0.9+0123456789abcdef\n");
    let run = toy.run("check 01 --format json");
    run.exits(1).says(WARNING);
    run.says("cargo install --path grader --locked --force");
    assert_eq!(run.json()["exercises"][0]["status"], "not_started");
    toy.write(&format!("grader/ready/{}", linux()), "");
    toy.run("list").says(WARNING).says("install -m 755");

    // As in a handout of an earlier release.
    fs::remove_file(toy.path(ID_FILE)).unwrap();
    toy.run("check 01").exits(1).never_says(WARNING);
}

#[test]
fn only_whole_graders_of_this_source_are_taken() {
    let real = fs::read(GRADER).unwrap();
    assert!(memchr::memmem::find(&real, ID.as_bytes()).is_some());

    let toy = Toy::new();
    let refusal = |words: &str| {
        let run = toy.run("handout ../students --only 01 --binaries ../release");
        run.exits(2).says(words).says(WINDOWS);
        assert!(!toy.path("../students").exists());
    };
    refusal("../release holds no ready grader");
    let file = format!("../release/{WINDOWS}");
    toy.write(&file, program(&toy, ""));
    refusal("it is for Linux or WSL");
    let whole = for_windows(&format!("{ID} and more"));
    toy.write(&file, &whole[..whole.len() - 1]);
    refusal("it is damaged");
    toy.write(&format!("../release/{}", linux()), &whole);
    let run = toy.run("ci classroom50 --only 01 --binaries ../release");
    run.exits(2).says("it is for Windows");
    fs::remove_file(toy.path(&format!("../release/{}", linux()))).unwrap();
    toy.write(&file, for_windows("grader-0.0.9+0123"));
    refusal("was not built from the same source");
    let sum = "cd ../release; sha256sum grader-* >SHA256SUMS";
    Run::of(&mut shell(&toy, sum)).exits(0);
    refusal("was not built from the same source");
    toy.write(&file, whole);
    refusal("does not match SHA256SUMS");
}

#[test]
fn hosted_pipelines_use_one() {
    let toy = Toy::new();
    release(&toy, "ready-grader");
    for host in ["github", "gitlab"] {
        let flags = "--only 01 --out ../students --binaries ../release";
        toy.run(&format!("ci {host} {flags}")).exits(0);
    }
    release(&toy, "another-build");
    toy.run("ci github --out ../students --binaries ../release")
        .exits(2)
        .says("a handout without these ready graders");
    let toy = toy.into_neighbour("students");

    let workflow = toy.read(".github/workflows/grader.yml");
    let (_, step) = workflow.split_once("run: |\n").unwrap();
    let (step, _) = step.split_once("- name:").unwrap();
    let script = format!("{step}\ntarget/tool/bin/grader --version");
    let run = Run::of(shell(&toy, &script).env("GITHUB_OUTPUT", "outputs"));
    run.exits(0).says("ready-grader");
    assert_eq!(toy.read("outputs"), "found=true\n");

    fs::remove_dir_all(toy.path("target/tool")).unwrap();
    let script = toy.read(".gitlab-ci.yml").replace("cargo install", "false");
    let lines = script
        .lines()
        .filter_map(|line| line.strip_prefix("    - "));
    let run = Run::of(&mut shell(&toy, &Vec::from_iter(lines).join("\n")));
    run.exits(1).says("ready-grader");
    assert!(toy.read("target/junit.xml").contains("<testcase"));
}

#[test]
fn classroom50_and_gradescope_use_one() {
    let toy = Toy::new();
    // It only says how it was called: the other tests of these scripts run the real one.
    let script = program(&toy, "echo ready grader \"$@\"");
    toy.write(&format!("../release/{}", linux()), script);
    toy.solve(PICTURES);
    let flags = "--only 01 --binaries ../release --out";
    toy.run(&format!("ci gradescope {flags} ../a.zip")).exits(0);
    let zip = fs::File::open(toy.path("../a.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(zip).unwrap();
    zip.extract(toy.path("../source")).unwrap();
    assert!(!toy.read("../source/tool/Cargo.toml").contains("opt-level"));
    let mut setup = shell(&toy, "bash ../source/setup.sh");
    let run = Run::of(setup.env("AUTOGRADER_ROOT", toy.outside.path()));
    run.exits(0).says("ready grader --course course ci");

    if Command::new("python3").arg("--version").output().is_err() {
        return crate::skips::skip(crate::skips::Need::Python);
    }
    toy.run(&format!("ci classroom50 {flags} ../c50")).exits(0);
    let run = Run::of(&mut shell(&toy, "python3 ../c50/autograder.py"));
    run.exits(0).says("ready grader ci classroom50-run");
}

//! `grader watch`, `replay` and `try` in a real pseudo-terminal.

use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, Winsize};
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(90);
const FRAME_START: &str = "\x1b[1;1H";
const LEAVE: &str = "\x1b[?25h\x1b[?1049l";

struct Terminal {
    grader: Child,
    keyboard: File,
    device: File,
    first_settings: String,
    output: Receiver<Vec<u8>>,
    written: Vec<u8>,
}

impl Terminal {
    fn start(toy: &Toy, args: &[&str], rows: u16) -> Self {
        Self::start_with(toy, args, rows, &[])
    }

    fn start_with(toy: &Toy, args: &[&str], rows: u16, variables: &[(&str, &str)]) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let keyboard = File::from(pty::openpt(flags).unwrap());
        pty::unlockpt(&keyboard).unwrap();
        let device = File::from(pty::ioctl_tiocgptpeer(&keyboard, flags).unwrap());
        resize(&keyboard, 80, rows);
        let first_settings = settings(&device);
        let end = || device.try_clone().unwrap();
        let grader = Command::new("setsid")
            .args(["--ctty", env!("CARGO_BIN_EXE_grader")])
            .args(args)
            .current_dir(&toy.root)
            .envs([("TERM", "xterm"), ("NO_COLOR", "1")])
            .envs(variables.iter().copied())
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .spawn()
            .unwrap();
        let (sender, output) = channel();
        let mut display = keyboard.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = display.read(&mut bytes)
                && sender.send(bytes[..length].to_vec()).is_ok()
            {}
        });
        Self {
            grader,
            keyboard,
            device,
            first_settings,
            output,
            written: Vec::new(),
        }
    }

    /// The latest frame, with whatever was written after it.
    fn screen(&self) -> String {
        let written = String::from_utf8_lossy(&self.written);
        let frame = written.rsplit(FRAME_START).next().unwrap();
        frame.replace("\x1b[2K", "\n")
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        while !self.screen().contains(text) {
            match self.output.recv_timeout(PATIENCE) {
                Ok(bytes) => self.written.extend(bytes),
                Err(_) => panic!("no {text:?} in:\n{}", self.screen().replace('\x1b', "␛")),
            }
        }
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn ends_restored(&mut self) -> ExitStatus {
        self.shows(LEAVE);
        let status = self.grader.wait().unwrap();
        assert_eq!(settings(&self.device), self.first_settings);
        status
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.grader.kill();
        let _ = self.grader.wait();
    }
}

fn settings(device: &File) -> String {
    format!("{:?}", termios::tcgetattr(device).unwrap())
}

fn resize(keyboard: &File, ws_col: u16, ws_row: u16) {
    let size = Winsize {
        ws_col,
        ws_row,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    termios::tcsetwinsize(keyboard, size).unwrap();
}

/// Saves code that runs until it is stopped, and gives its end of a pipe once it runs. The pipe
/// closes when the last process that holds it has ended.
fn start_endless_check(toy: &Toy) -> File {
    let pipe = toy.outside.path().join("pipe");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let body = format!("let _held = std::fs::File::create({pipe:?}).unwrap(); loop {{}}");
    toy.replace("fixtures/course.toml", "time_ms = 200", "time_ms = 600000");
    toy.set_body(PICTURES, "mirror", &body);
    soon(move || File::open(pipe).unwrap())
}

fn soon<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, done) = channel();
    std::thread::spawn(move || sender.send(work()));
    done.recv_timeout(PATIENCE).expect("it never happened")
}

#[test]
fn a_bare_grader_leads_from_one_exercise_to_the_next() {
    let toy = Toy::new();
    let mut terminal = Terminal::start(&toy, &[], 30);
    terminal.shows("Not started").shows("0 of 3 exercises pass");
    terminal.press("r").shows("A picture is a grid of pixels");
    terminal.press("h").shows("Work on one row");
    terminal.press("h").shows("can run backwards");

    let solution = toy.read("solutions/01_pictures/src/lib.rs");
    let (file, draft) = (toy.path(PICTURES), toy.path(&format!("{PICTURES}.tmp")));
    std::fs::write(&draft, solution).unwrap();
    std::fs::rename(&file, toy.path(&format!("{PICTURES}~"))).unwrap();
    std::fs::rename(draft, file).unwrap();
    terminal.shows("Press n for 02").shows("1 of 3 exercises");
    terminal.press("n").shows("· 02 symmetry");
    terminal.press("l").shows("> · 02 symmetry");
    terminal.press("j").shows("> · 03 types");
    terminal.press("\r").shows("exercises/03_types");
    assert!(terminal.press("q").ends_restored().success());
    terminal.shows(&format!("{LEAVE}· 03 types"));
}

#[test]
fn the_keys_are_listed_and_one_lends_the_terminal_to_replay() {
    let toy = Toy::new();
    toy.append(PICTURES, "broken");
    let mut terminal = Terminal::start(&toy, &["watch", "01"], 24);
    terminal.shows("s step  c check  a all  ? keys  q quit");
    terminal.press("?").shows("a page down");
    terminal.press("s").shows(LEAVE).shows("does not compile");
    terminal.shows("Press Enter to go back");
    terminal.written.clear();
    terminal.press("\n").shows("q quit");
    assert!(terminal.press("q").ends_restored().success());
}

#[test]
fn the_cause_and_the_line_are_on_a_small_screen() {
    let toy = Toy::solved().locating();
    let body = "let cut = |row: &Vec<u8>| row[..width].to_vec();\npicture[1..height].iter().map(cut).collect()";
    toy.set_body(PICTURES, "crop", body);
    let mut terminal = Terminal::start(&toy, &["watch", "01"], 24);
    terminal
        .shows("look here")
        .shows("picture[1..height]")
        .shows("more lines");
}

#[test]
fn a_key_lends_the_terminal_to_the_editor_at_the_line_of_the_error() {
    let toy = Toy::in_folder("a $(b); c");
    toy.append(PICTURES, "broken");
    let line = toy.read(PICTURES).lines().count();
    toy.write("../vim", "#!/bin/sh\nprintf '<%s>' \"$@\"\nread -r typed\n");
    crate::support::set_mode(&toy.path("../vim"), 0o755);
    let editor = [("VISUAL", "../vim -u 'my rc'"), ("EDITOR", "false")];
    let mut terminal = Terminal::start_with(&toy, &["watch", "01"], 24, &editor);
    terminal.shows("does not compile").shows("e edit");
    let arguments = format!(
        "{LEAVE}<-u><my rc><+{line}><{}>",
        toy.path(PICTURES).display()
    );
    terminal.press("e").shows(&arguments);
    assert_eq!(settings(&terminal.device), terminal.first_settings);
    terminal.written.clear();
    terminal.press("\n").shows("q quit");
    std::fs::remove_file(toy.path("../vim")).unwrap();
    terminal.press("e").shows("cannot start vim");
    assert!(terminal.press("q").ends_restored().success());
}

#[test]
fn a_save_cancels_a_running_check() {
    let toy = Toy::new();
    let mut terminal = Terminal::start(&toy, &["watch", "01"], 30);
    terminal.shows("Not started");
    let mut pipe = start_endless_check(&toy);
    terminal.shows("The last report stays").shows("Not started");
    toy.solve(PICTURES);
    terminal.shows("It passes");
    soon(move || pipe.read_to_end(&mut Vec::new()).unwrap());
    assert!(terminal.press("\x03").ends_restored().success());
}

#[test]
fn a_signal_restores_the_terminal_and_ends_the_check() {
    let toy = Toy::new();
    let mut terminal = Terminal::start(&toy, &["watch", "01"], 30);
    terminal.shows("Not started");
    let mut pipe = start_endless_check(&toy);
    kill_process(Pid::from_child(&terminal.grader), Signal::TERM).unwrap();
    assert_eq!(terminal.ends_restored().signal(), Some(libc::SIGTERM));
    soon(move || pipe.read_to_end(&mut Vec::new()).unwrap());
}

#[test]
fn polling_sees_fixtures_and_earlier_exercises() {
    let toy = Toy::solved();
    let mut terminal = Terminal::start(&toy, &["watch", "02", "--poll"], 40);
    terminal.shows("Every exercise passes");
    let cases = "fixtures/02_symmetry/cases.toml";
    let intact = toy.read(cases);
    toy.append(cases, "\nnonsense = 1\n");
    terminal.shows("nonsense");
    toy.write(cases, intact);
    terminal.shows("Every exercise passes");
    toy.append(PICTURES, "broken");
    terminal.shows("01 pictures does not pass yet");
    toy.append(SYMMETRY, "broken");
    terminal.shows("✗ 02 symmetry");
}

#[test]
fn a_tall_report_is_shown_from_its_top_and_can_be_read_to_its_end() {
    let toy = Toy::solved();
    toy.set_body(PICTURES, "mirror", "picture.clone()");
    let mut terminal = Terminal::start(&toy, &["watch", "01"], 10);
    terminal.shows("✗ 01 pictures").shows("more lines");
    assert!(!terminal.screen().contains("Stuck?"));
    terminal.press("\x1b[F").shows("Stuck?");
    resize(&terminal.keyboard, 50, 70);
    terminal.shows("\x1b[70;1H").shows("✗ 01 pictures");
    terminal.shows("Stuck?");
}

#[test]
fn an_error_is_told_on_the_restored_terminal() {
    let toy = Toy::new();
    let mut terminal = Terminal::start(&toy, &["watch", "01"], 30);
    terminal.shows("0 of 3 exercises pass");
    std::fs::rename(&toy.root, toy.outside.path().join("moved")).unwrap();
    assert_eq!(terminal.ends_restored().code(), Some(2));
    terminal.shows("was one of them moved?");
}

#[test]
fn a_replay_steps_jumps_and_plays() {
    let toy = Toy::solved();
    let body = "fn one(n: u8) -> u8 { n }
    for value in [5, 0, 6] {
        picture[0][0] = one(value);
        println!(\"\\x1b[2J{value}\"); grader_kit::show(picture);
    }";
    toy.set_body(SYMMETRY, "sprinkle", body);
    let mut terminal = Terminal::start(&toy, &["replay", "02", "sprinkle", "picture=00/00"], 24);
    terminal
        .shows("step 1 of 20: sprinkle starts")
        .shows("? keys  q quit");
    terminal.press("l").shows("turn 1").shows("*value = 5");
    terminal.press("\x1b[C").shows("writes (0, 0)");
    terminal.press("\x1b[C").shows("one(n: 5)").shows("2 deep");
    terminal
        .press("c")
        .shows("value = 5")
        .shows("picture: in use on line");
    terminal.press("o").shows("step 6 of").shows("0 [5].");
    terminal.press("\x1b[D").shows("one returns 5");
    terminal.press("l").shows("turn 2").shows("\\u{1b}[2J5");
    terminal.press("nn").shows("step 12 of");
    terminal
        .press("\x1b[H")
        .shows("step 1 of")
        .press("t")
        .shows("step 12 of")
        .press("t")
        .shows("No backtrack follows.");
    terminal.press("e").shows("sprinkle returns");
    terminal.press("v").shows("sprinkle(picture").shows("6 .");
    terminal.press("v?").shows("to the next turn of the loop");
    terminal
        .press("qg")
        .shows("paused     5/s")
        .shows("placed 6 at (0, 0)");
    terminal.press("\x1b[H\r").shows("placed 5 at (0, 0)");
    terminal.press("g").shows("turn 2").press("g");
    terminal.press("t").shows("took back 5");
    terminal.press("+").shows("paused    15/s");
    terminal.press(" ").shows("placed 6 at (0, 0)");
    terminal.shows("paused");
    assert!(terminal.press("q").ends_restored().success());
}

#[test]
fn try_asks_for_a_pasted_value_only_at_a_terminal() {
    let toy = Toy::solved();
    let call = ["try", "01", "count_lit", "picture=-"];
    let piped = Run::of(&mut toy.command(&call));
    piped.never_says("Paste");
    Terminal::start(&toy, &call, 24)
        .shows("Paste the value of `picture`, then press Ctrl-D")
        .press("12\n30\n\x04")
        .shows("It took");
}

#[test]
fn a_slow_check_shows_its_first_failure_and_what_it_waits_for() {
    let toy = Toy::solved();
    toy.replace("fixtures/course.toml", "time_ms = 200", "time_ms = 600000");
    let gate = toy.outside.path().join("gate");
    toy.set_body(PICTURES, "mirror", "picture.clone()");
    let body = format!(
        "while !std::path::Path::new({gate:?}).exists() {{ std::thread::sleep(std::time::Duration::from_millis(20)) }} 3"
    );
    toy.set_body(PICTURES, "count_lit", &body);
    let mut terminal = Terminal::start(&toy, &["check", "01"], 50);
    terminal
        .shows("✗ mirror: two rows")
        .shows("Still running count_lit: three of four. It may take up to 600 s.");
    assert!(!terminal.screen().contains("points"));
    std::fs::write(gate, "").unwrap();
    terminal.shows("Step through it");
}

//! Grades a small class while children are killed and paused, cached files are damaged, and the
//! grader is paused and interrupted. A grade may be missing then, but never wrong, and the next
//! run gives them all. `GRADER_CHAOS_SEEDS=0..200` chooses the runs.

use crate::class_support::{COUNT, beside, hand_in, pictures_with, sandbox_option, solution};
use crate::files;
use crate::signals::{computing_for, descendants, send};
use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use grader_kit::Rng;
use rustix::process::Signal;
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

/// Then a run is left in peace, so that it ends.
const MAX_FAULTS: usize = 25;

/// A student's name, their 01, and their grades for 01 and 02.
type Student = (&'static str, String, [u32; 2]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    KillChild,
    PauseChild,
    PauseGrader,
    DamageFile,
    Interrupt,
}

/// What a run came to.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    AllMarks,
    Refused,
    Interrupted,
}

struct Chaos<'t> {
    toy: &'t Toy,
    rng: Rng,
    faults: BTreeMap<Fault, usize>,
}

fn class(toy: &Toy) -> Vec<Student> {
    let with = |old, new: &str| pictures_with(toy, old, new);
    let busy = format!("{} {COUNT}", computing_for(50));
    let slow = format!("{} {COUNT}", computing_for(300));
    let as_library = solution(toy, PICTURES) + "pub mod built_alone {}";
    vec![
        ("broken", with(COUNT, "let let"), [0, 2]),
        ("busy", with(COUNT, &busy), [4, 2]),
        ("library", as_library, [4, 2]),
        ("right", solution(toy, PICTURES), [4, 2]),
        ("slow", with(COUNT, &slow), [3, 2]),
        ("unmirrored", with(".rev()", ""), [2, 2]),
    ]
}

impl Chaos<'_> {
    fn run(&mut self, mut command: Command) -> Option<i32> {
        // As a power cut would, after the last run.
        for _ in 0..self.rng.below(8) {
            self.inflict_and_count(Fault::DamageFile, None);
        }
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut grader = command.spawn().unwrap();
        // Some runs get only one kind of fault, which then hides no other.
        let all = [
            Fault::KillChild,
            Fault::PauseChild,
            Fault::PauseGrader,
            Fault::DamageFile,
        ];
        let kinds = all
            .get(self.rng.below(8))
            .map_or(&all[..], std::slice::from_ref);
        let interrupt_at = self.rng.below(4 * MAX_FAULTS);
        let pace = [30, 100, 300][self.rng.below(3)];
        for number in 0..MAX_FAULTS {
            sleep(Duration::from_millis(self.rng.below(pace) as u64));
            if grader.try_wait().unwrap().is_some() {
                break;
            }
            let fault = match number == interrupt_at {
                true => Fault::Interrupt,
                false => kinds[self.rng.below(kinds.len())],
            };
            self.inflict_and_count(fault, Some(grader.id()));
        }
        grader.wait().unwrap().code()
    }

    fn inflict_and_count(&mut self, fault: Fault, grader: Option<u32>) {
        if self.inflict(fault, grader).is_some() {
            *self.faults.entry(fault).or_default() += 1;
        }
    }

    /// `None` if there was nothing to inflict it on.
    fn inflict(&mut self, fault: Fault, grader: Option<u32>) -> Option<()> {
        let children = grader.map(descendants).unwrap_or_default();
        match fault {
            Fault::KillChild => send(
                self.pick(&children)?,
                self.pick(&[Signal::KILL, Signal::TERM])?,
            ),
            Fault::PauseChild => {
                let child = self.pick(&children)?;
                self.pause(child, &[50, 400, 2_000])?;
            }
            Fault::PauseGrader => self.pause(grader?, &[50, 400, 900])?,
            Fault::DamageFile => self.damage_a_file()?,
            Fault::Interrupt => send(grader?, self.pick(&[Signal::KILL, Signal::INT])?),
        }
        Some(())
    }

    fn pause(&mut self, process: u32, millis: &[u64]) -> Option<()> {
        let length = Duration::from_millis(self.pick(millis)?);
        send(process, Signal::STOP);
        sleep(length);
        send(process, Signal::CONT);
        Some(())
    }

    /// The newest files are the likeliest to be used again.
    fn damage_a_file(&mut self) -> Option<()> {
        let folder = self.pick(&["builds", "builds", "builds", "derived", "work"])?;
        let mut all = files::walk(&self.toy.path("target/grader").join(folder)).ok()?;
        let last_use = |path: &std::path::PathBuf| {
            let checksum = path.with_file_name(".checksum").metadata();
            checksum
                .or(path.metadata())
                .and_then(|metadata| metadata.modified())
                .ok()
        };
        all.sort_by_cached_key(last_use);
        let path = self.pick(&all[all.len().saturating_sub(30)..])?;
        let mut bytes = fs::read(&path).ok()?;
        let at = self.pick(&Vec::from_iter(0..bytes.len()))?;
        match self.rng.below(4) {
            0 => bytes.clear(),
            1 => bytes.truncate(at),
            2 => bytes[at] ^= 0x10,
            _ => return fs::remove_file(path).ok(),
        }
        fs::write(path, bytes).ok()
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.rng.below(items.len())].clone())
    }
}

/// How many grades there are, all of which must be those that are due.
#[track_caller]
fn count_right_marks(toy: &Toy, class: &[Student], seed: u32) -> usize {
    let mut count = 0;
    for (student, _, due) in class {
        let path = beside(toy, &format!("marks/staff/results/{student}.json"));
        let stored = fs::read(path).unwrap_or_default();
        let result: Json = serde_json::from_slice(&stored).unwrap_or_default();
        for (exercise, due) in result["exercises"]
            .as_array()
            .into_iter()
            .flatten()
            .zip(due)
        {
            let earned = match exercise["state"].as_str() {
                Some("marked") => exercise["report"]["score"].as_u64(),
                Some("no_files" | "untouched") => Some(0),
                _ => None,
            };
            if let Some(earned) = earned {
                assert_eq!(
                    earned,
                    u64::from(*due),
                    "seed {seed}, {student}: {exercise:#}"
                );
                count += 1;
            }
        }
    }
    count
}

fn seeds() -> std::ops::Range<u32> {
    let range = std::env::var("GRADER_CHAOS_SEEDS").unwrap_or("0..4".into());
    let (first, end) = range.split_once("..").expect("a range, such as 0..200");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn no_fault_gives_a_wrong_mark_or_outlasts_its_run() {
    let toy = Toy::solved().with_own_cache();
    let (sandbox, class) = (sandbox_option(&toy), class(&toy));
    let mut chaos = Chaos {
        toy: &toy,
        rng: Rng::new(0),
        faults: BTreeMap::new(),
    };
    let mut outcomes: BTreeMap<Outcome, usize> = BTreeMap::new();
    for seed in seeds() {
        chaos.rng = Rng::new(seed);
        // Every other run finds most of its builds in the cache.
        let own = format!("\npub const RUN: u32 = {};\n", seed / 2);
        for (student, code, _) in &class {
            hand_in(&toy, student, PICTURES, &format!("{code}{own}"));
            hand_in(&toy, student, SYMMETRY, &solution(&toy, SYMMETRY));
        }
        let _ = fs::remove_dir_all(beside(&toy, "marks"));
        let option = if seed % 3 == 2 {
            "--no-sandbox"
        } else {
            sandbox
        };
        let grade = format!("grade ../class --only 01-02 --out ../marks {option}");
        let grade = || toy.command(&Vec::from_iter(grade.split_whitespace()));

        let status = chaos.run(grade());
        let marks = count_right_marks(&toy, &class, seed);
        let outcome = match status {
            Some(0) if marks == 2 * class.len() => Outcome::AllMarks,
            Some(2) => Outcome::Refused,
            None => Outcome::Interrupted,
            Some(other) => panic!("seed {seed}: exit status {other}, with {marks} grades"),
        };
        *outcomes.entry(outcome).or_default() += 1;
        Run::of(&mut grade()).exits(0);
        assert_eq!(count_right_marks(&toy, &class, seed), 2 * class.len());

        // And one of them at home.
        let (student, code, due) = chaos.pick(&class).unwrap();
        toy.write(PICTURES, format!("{code}{own}"));
        let (check, due) = (|| toy.command(&["check", "01-02"]), i32::from(due[0] < 4));
        let status = chaos.run(check());
        assert!(
            [Some(due), Some(2), None].contains(&status),
            "seed {seed}, {student}: {status:?}"
        );
        Run::of(&mut check()).exits(due);
    }
    println!("runs of `grade`: {outcomes:?}\nfaults: {:?}", chaos.faults);
    assert!(!chaos.faults.is_empty());
}

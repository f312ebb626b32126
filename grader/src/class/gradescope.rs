//! Marks one submission inside Gradescope's container, where the only word that gets out is a
//! results file that must be valid at every moment.

use super::intake::{Contents, Entry};
use crate::confine;
use crate::course::exercise::Exercise;
use crate::course::step::Step;
use crate::judge::verdict::ExerciseVerdict;
use crate::marking::{Filter, Marker, Work};
use crate::report::gradescope::{Results, Visibility};
use crate::support::files;
use anyhow::{Result, ensure};
use std::path::Path;

const MIN_FREE_BYTES: u64 = 64 * 1024 * 1024;

const STOPPED: &str =
    "Marking was stopped before this exercise was done, most likely at the time limit.";
const UNDECIDED: &str = "The submission's files for this exercise could not be used; the notes above say why. \
    Upload the zip that `grader handin` makes.";
/// A fault's own words may quote a solution or a hidden case.
pub const FAULT: &str =
    "The course or the machine is at fault. Staff can read why in the autograder's log.";

/// What became of an exercise, in full.
pub enum Standing {
    Waiting,
    Undecided,
    /// With the reason, for the student.
    NoWork(String),
    Fault(anyhow::Error),
    Marked(ExerciseVerdict),
}

/// Builds all that submissions share, and shows that the solutions pass when confined.
pub fn warm(marker: &mut Marker, steps: &[Step]) -> Result<()> {
    marker.confine(&[])?;
    for exercise in Filter::default().narrow(marker.load(steps)?)? {
        let step = exercise.step();
        let verdict = marker.mark(&exercise, Work::Solution, &Filter::default())?;
        ensure!(
            verdict.passed(),
            "the solution of {step} does not pass here; see `grader check {} --solution --sandbox`",
            step.id
        );
        for function in exercise.functions() {
            if (exercise.cases.iter()).any(|case| case.function.name == function.name) {
                marker.clues(&exercise, &function)?;
            }
        }
    }
    Ok(())
}

/// One exercise at a time, for the memory's sake. `results_file` is replaced after each, and
/// holds only what students may see; `log` is told everything.
pub fn mark(
    marker: &mut Marker,
    steps: &[Step],
    submission: &Path,
    results_file: &Path,
    hidden_results: Visibility,
    log: impl Fn(&Step, &Standing) -> Result<()>,
) -> Result<()> {
    let results_folder = results_file.parent().unwrap_or(results_file);
    marker.confine(&[submission, results_folder, results_file].map(Path::to_owned))?;
    let exercises = Filter::default().narrow(marker.load(steps)?)?;
    let contents = Entry::single(submission).read(marker.course)?;
    let mut standings: Vec<_> = exercises.iter().map(|_| Standing::Waiting).collect();
    let publish = |standings: &[Standing]| {
        let results = results(&exercises, standings, &contents, hidden_results);
        files::write(results_file, results.render())
    };
    publish(&standings)?;
    for (number, exercise) in exercises.iter().enumerate() {
        standings[number] = standing(marker, exercise, &contents).unwrap_or_else(Standing::Fault);
        publish(&standings)?;
        log(exercise.step(), &standings[number])?;
    }
    Ok(())
}

/// As in `grade`, a stub earns nothing, and a full disk gives no verdict.
fn standing(marker: &Marker, exercise: &Exercise, contents: &Contents) -> Result<Standing> {
    let step = exercise.step();
    if contents.undecided.contains(step) {
        return Ok(Standing::Undecided);
    }
    let Some(code) = contents.code.get(step).filter(|code| !code.0.is_empty()) else {
        return Ok(Standing::NoWork(format!(
            "The submission has no {}/src/lib.rs. `grader handin` makes a zip with every exercise.",
            step.exercise_folder()
        )));
    };
    if code.same_code(&marker.course.stub(step)?) {
        return Ok(Standing::NoWork("The code is as it was handed out.".into()));
    }
    let verdict = marker.mark(
        exercise,
        Work::Submission(&contents.code),
        &Filter::default(),
    )?;
    let free = confine::free_bytes(&marker.course.cache()).unwrap_or(u64::MAX);
    ensure!(
        verdict.passed() || free >= MIN_FREE_BYTES,
        "the disk is full"
    );
    Ok(Standing::Marked(verdict))
}

fn results(
    exercises: &[Exercise],
    standings: &[Standing],
    contents: &Contents,
    hidden_results: Visibility,
) -> Results {
    let mut results = Results::new(hidden_results);
    if !contents.notes.is_empty() {
        results.note(&contents.notes.join("\n"));
    }
    for (exercise, standing) in exercises.iter().zip(standings) {
        let step = exercise.step();
        let points = exercise.groups.iter().map(|group| group.points).sum();
        match standing {
            Standing::Marked(verdict) => results.add(&verdict.clone().without_hidden()),
            Standing::NoWork(why) => results.add_zero(format!("{step}: not started"), points, why),
            Standing::Waiting => results.add_unmarked(step, points, STOPPED),
            Standing::Undecided => results.add_unmarked(step, points, UNDECIDED),
            Standing::Fault(_) => results.add_unmarked(step, points, FAULT),
        }
    }
    results
}

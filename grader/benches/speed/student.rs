//! The rows about one student's wait.

use crate::baseline::{self, Baseline};
use crate::course::{CourseCopy, Exercise};
use crate::edit::{self, Reach};
use crate::process::{self, interleave_warm};
use crate::reports::{Listing, Status};
use crate::rustlings::Rustlings;
use crate::table::{Figure, Row};
use crate::testbed::{EXERCISE, FUNCTION, Testbed};
use anyhow::{Context, Result, ensure};
use std::time::Duration;

const EDITED: Reach = Reach::Function(FUNCTION);
const MISTAKE: &str = "no-blocks";

/// The exercise, solved, in the course and in the baseline.
struct Desk {
    exercise: Exercise,
    solution: String,
    course: CourseCopy,
    baseline: Baseline,
    rounds: usize,
}

impl Desk {
    fn new(testbed: &Testbed) -> Result<Self> {
        let exercise = testbed.course.exercise(EXERCISE)?;
        let desk = Self {
            solution: testbed.course.solution(&exercise)?,
            course: testbed.copy()?,
            baseline: Baseline::new(testbed, std::slice::from_ref(&exercise))?,
            rounds: testbed.settings.rounds,
            exercise,
        };
        let canary = edit::canary(&desk.solution, EDITED)?;
        desk.check(&desk.solution, None)?;
        desk.check(&canary, Some(Status::Panicked))?;
        desk.check(&desk.solution, None)?;
        desk.test(&canary, baseline::FAILED)?;
        desk.test(&desk.solution, 0)?;
        Ok(desk)
    }

    /// Saves the code and times the grader, which must pass it, or find this failure.
    fn check(&self, code: &str, failure: Option<Status>) -> Result<Duration> {
        let exercise = &self.exercise;
        self.course.save(exercise, code)?;
        let run = self
            .course
            .check(exercise)?
            .exited(failure.is_some().into())?;
        if let Some(status) = failure {
            // Code that does not compile has the same exit status.
            let report = self.course.report(exercise)?;
            let mut cases = report.cases.iter();
            let found = cases.any(|case| case.call == FUNCTION && case.status == status);
            run.require(found, &format!("find a case that is {status:?}"))?;
        }
        Ok(run.time)
    }

    /// Saves the code and times Cargo, which must build it.
    fn test(&self, code: &str, exit: i32) -> Result<Duration> {
        let exercise = &self.exercise;
        self.baseline.save(exercise, code)?;
        let run = self.baseline.test(exit)?;
        run.require(baseline::compiled(&run, exercise), "compile the edit")?;
        Ok(run.time)
    }

    /// The solution with a known mistake in it.
    fn mistake(&self, testbed: &Testbed) -> Result<String> {
        let mistakes = testbed.course.mistakes(&self.exercise)?;
        let mistake = mistakes.iter().find(|mistake| mistake.name == MISTAKE);
        let mistake = mistake.with_context(|| format!("{EXERCISE} has no mistake `{MISTAKE}`"))?;
        testbed.course.with_mistake(&self.exercise, mistake)
    }

    fn test_unchanged(&self, exit: i32) -> Result<Duration> {
        let run = self.baseline.test(exit)?;
        let compiled = baseline::compiled(&run, &self.exercise);
        run.require(!compiled, "have nothing to build")?;
        Ok(run.time)
    }

    /// Gives an edit for each round, the same for both sides.
    fn edits(&self, code: &str) -> Result<Vec<String>> {
        let rounds = 0..process::WARM_UP + self.rounds;
        rounds.map(|_| edit::fresh(code, EDITED)).collect()
    }
}

pub fn passing_edit(testbed: &Testbed) -> Result<Vec<Row>> {
    let desk = Desk::new(testbed)?;
    let edits = desk.edits(&desk.solution)?;
    let times = interleave_warm(
        desk.rounds,
        |round| desk.check(&edits[round], None),
        |round| desk.test(&edits[round], 0),
    )?;
    let cases = testbed.case_count(&desk.exercise)?;
    let tests = desk.baseline.test_count();
    let work = format!("edit a body in {EXERCISE}: {cases} cases against {tests} tests");
    Ok(vec![Row::ratio("edit", work, times, Some(0.6))])
}

pub fn failing_edit(testbed: &Testbed) -> Result<Vec<Row>> {
    let desk = Desk::new(testbed)?;
    let edits = desk.edits(&desk.mistake(testbed)?)?;
    let times = interleave_warm(
        desk.rounds,
        |round| desk.check(&edits[round], Some(Status::Wrong)),
        |round| desk.test(&edits[round], baseline::FAILED),
    )?;
    let work = format!("an edit that makes {EXERCISE} fail");
    Ok(vec![Row::ratio("fail", work, times, None)])
}

/// Each side gets an edit that no build has seen, so a replay includes a check.
pub fn replay(testbed: &Testbed) -> Result<Vec<Row>> {
    let desk = Desk::new(testbed)?;
    let exercise = &desk.exercise;
    let replay = |code: &str| {
        desk.course.save(exercise, code)?;
        let run = process::run(desk.course.grader().args(["replay", &exercise.id]))?.exited(0)?;
        run.require(run.stdout.contains("─ variables"), "show a step")?;
        Ok(run.time)
    };
    let mut rows = Vec::new();
    let mistake = (desk.mistake(testbed)?, Some(Status::Wrong), "failing");
    for (code, failure, kind) in [mistake, (desk.solution.clone(), None, "passing")] {
        let ours = desk.edits(&code)?;
        let theirs = desk.edits(&code)?;
        let check = |round: usize| desk.check(&theirs[round], failure);
        let times = interleave_warm(desk.rounds, |round| replay(&ours[round]), check)?;
        let work = format!("`replay` after a {kind} edit of {EXERCISE}, against `check`");
        rows.push(Row::ratio("replay", work, times, Some(2.0)));
    }
    Ok(rows)
}

pub fn against_rustlings(testbed: &Testbed) -> Result<Vec<Row>> {
    let work = format!("edit a body in {EXERCISE}, against rustlings");
    let name = "rustlings";
    let target = Some(0.3);
    let Some(rustlings) = Rustlings::new(testbed, &testbed.course.exercise(EXERCISE)?)? else {
        let figure = Figure::Skipped(format!("no {} on the PATH", crate::rustlings::VERSION));
        return Ok(vec![Row {
            name,
            work,
            figure,
            target,
        }]);
    };
    let desk = Desk::new(testbed)?;
    rustlings.run(&desk.solution)?.exited(0)?;
    let canary = rustlings
        .run(&edit::canary(&desk.solution, EDITED)?)?
        .exited(1)?;
    canary.require(canary.stdout.contains("panicked"), "run the edit")?;
    let edits = desk.edits(&desk.solution)?;
    let times = interleave_warm(
        desk.rounds,
        |round| desk.check(&edits[round], None),
        |round| Ok(rustlings.run(&edits[round])?.exited(0)?.time),
    )?;
    Ok(vec![Row::ratio(name, work, times, target)])
}

pub fn unchanged(testbed: &Testbed) -> Result<Vec<Row>> {
    let desk = Desk::new(testbed)?;
    let times = interleave_warm(
        desk.rounds,
        |_| Ok(desk.course.check(&desk.exercise)?.exited(0)?.time),
        |_| desk.test_unchanged(0),
    )?;
    let work = format!("check {EXERCISE} again, nothing changed");
    Ok(vec![Row::ratio("unchanged", work, times, Some(0.5))])
}

pub fn failing_unchanged(testbed: &Testbed) -> Result<Vec<Row>> {
    let desk = Desk::new(testbed)?;
    let code = desk.mistake(testbed)?;
    desk.check(&code, Some(Status::Wrong))?;
    desk.test(&code, baseline::FAILED)?;
    let times = interleave_warm(
        desk.rounds,
        |_| Ok(desk.course.check(&desk.exercise)?.exited(1)?.time),
        |_| desk.test_unchanged(baseline::FAILED),
    )?;
    let work = format!("check a failing {EXERCISE} again, nothing changed");
    Ok(vec![Row::ratio("fail-again", work, times, Some(0.5))])
}

pub fn list(testbed: &Testbed) -> Result<Vec<Row>> {
    let desk = Desk::new(testbed)?;
    let course = &testbed.course;
    course.solve_all(desk.course.root())?;
    let list =
        |format: &[&str]| process::run(desk.course.grader().arg("list").args(format))?.exited(0);
    let listing: Listing = serde_json::from_str(&list(&["--format", "json"])?.stdout)?;
    let entries = listing.exercises.iter();
    let passed = entries
        .filter(|entry| entry.status == Status::Passed)
        .count();
    ensure!(
        passed == course.exercises.len(),
        "only {passed} solutions pass"
    );
    let all_passing = list(&[])?.stdout;
    let times = interleave_warm(
        desk.rounds,
        |_| {
            let run = list(&[])?;
            run.require(run.stdout == all_passing, "print the same list")?;
            Ok(run.time)
        },
        |_| desk.test_unchanged(0),
    )?;
    let work = format!("`list`, all {passed} solved and unchanged");
    Ok(vec![Row::ratio("list", work, times, Some(1.0))])
}

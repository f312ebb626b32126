//! `grader check --format cargo-json`, which rust-analyzer runs on each save.
//!
//! Each message is printed as soon as it is known: Cargo's as they come, the failures once the cases
//! have run, and the suspects after the search. Cargo runs whatever becomes of the check, so a
//! damaged course does not hide the compiler's errors.

use super::{CheckArgs, run_cases};
use crate::build::rustc::diagnostic::Diagnostic;
use crate::checking::Checker;
use crate::commands::{Context, Ending, describe, print};
use crate::course::{Course, ExerciseId};
use crate::judge::verdict::ExerciseVerdict;
use crate::report::ci::{cargo_json, plain_text};
use crate::report::terminal;
use crate::student::cargo_check;
use crate::support::parallel;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// The verdicts of a check whose failures have been printed.
#[derive(Default)]
struct ShownVerdicts {
    course_root: PathBuf,
    verdicts: Vec<ExerciseVerdict>,
}

pub fn run(context: &Context, args: &CheckArgs) -> Result<Ending> {
    let ending = match saved_file(args) {
        Some(file) => check_saved(context, args, file),
        None => check_named(context, args),
    };
    print(&cargo_json::finished(matches!(ending, Ok(Ending::Success))))?;
    ending
}

/// The file that is named in place of an exercise, as an editor does.
fn saved_file(args: &CheckArgs) -> Option<&Path> {
    match &args.exercises[..] {
        [word] => Some(Path::new(word)).filter(|path| path.extension().is_some() && path.is_file()),
        _ => None,
    }
}

/// A file that is in no exercise gets only the compiler's messages.
fn check_saved(context: &Context, args: &CheckArgs, file: &Path) -> Result<Ending> {
    let root = context.root().ok();
    let check = || {
        // The setting may have been made for all of the student's projects.
        if root.is_none()
            && file
                .parent()
                .is_some_and(|folder| Course::find_root(folder).is_err())
        {
            return Ok(ShownVerdicts::default());
        }
        let course = context.course()?;
        match course.at_path(file) {
            Some(id) => check(args, &args.checker(&course)?, std::slice::from_ref(id)),
            None => Ok(ShownVerdicts::default()),
        }
    };
    let with_fault_shown = || {
        check().or_else(|error| {
            print(&cargo_json::fault_in(
                file,
                &terminal::plain(&describe(&error)),
            ))?;
            Err(error)
        })
    };
    let (shown, reported) = parallel::both(with_fault_shown, || {
        relay_cargo(args, file, root.as_deref())
    });
    finish(&shown?, &reported)
}

/// Here a fault has no file to stand in, so it goes to standard error alone.
fn check_named(context: &Context, args: &CheckArgs) -> Result<Ending> {
    let course = context.course()?;
    let checker = args.checker(&course)?;
    let ids = args.chosen_exercises(&checker)?;
    let relay = |id| relay_cargo(args, &root_file(&course, id), Some(&course.root));
    let (shown, reported) = parallel::both(
        || check(args, &checker, &ids),
        || Vec::from_iter(ids.iter().flat_map(relay)),
    );
    finish(&shown?, &reported)
}

fn root_file(course: &Course, id: &ExerciseId) -> PathBuf {
    let folder = course.root.join(id.exercise_folder());
    folder.join(course.roots(id).built()[0])
}

fn check(args: &CheckArgs, checker: &Checker, ids: &[ExerciseId]) -> Result<ShownVerdicts> {
    let course = checker.course;
    let mistake = args.chosen_mistake(course, ids)?;
    let work = args.work(mistake.as_ref());
    let before = run_cases(checker, ids, work, args, None)?.into_verdicts();
    print(&cargo_json::verdicts(&before, &course.root))?;
    let mut verdicts = before.clone();
    for position in args.positions_to_search(course, &verdicts) {
        checker.locate(&mut verdicts[position], work);
    }
    print(&cargo_json::causes(&before, &verdicts, &course.root))?;
    Ok(ShownVerdicts {
        course_root: course.root.clone(),
        verdicts,
    })
}

/// Prints what Cargo says of the package that holds `file`, and returns the compiler's messages.
fn relay_cargo(args: &CheckArgs, file: &Path, course_root: Option<&Path>) -> Vec<Diagnostic> {
    // Cargo would build other code than is checked, or run a stranger's build script unconfined.
    let is_own_work = !args.solution && args.mistake.is_none() && !args.sandbox;
    let manifest = cargo_check::manifest_around(file, course_root).filter(|_| is_own_work);
    let Some(manifest) = manifest else {
        return Vec::new();
    };
    // An output that cannot be written is found out at the last line.
    let pass_on = |line: &str| drop(print(&(plain_text::json_for_log(line) + "\n")));
    cargo_check::run(&manifest, pass_on).unwrap_or_else(|error| {
        let _ = print(&cargo_json::cargo_failure_in(file, &format!("{error:#}")));
        Vec::new()
    })
}

/// The exit status is the verdicts', as in every format. Only without any does the compiler decide.
fn finish(shown: &ShownVerdicts, reported: &[Diagnostic]) -> Result<Ending> {
    let ShownVerdicts {
        course_root,
        verdicts,
    } = shown;
    print(&cargo_json::compile_errors(verdicts, reported, course_root))?;
    Ok(Ending::passed(if verdicts.is_empty() {
        !reported.iter().any(|message| message.is_error)
    } else {
        verdicts.iter().all(ExerciseVerdict::passed)
    }))
}

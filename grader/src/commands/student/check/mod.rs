//! `grader check`.
//!
//! A student should wait as little as possible. So a slow check shows what it knows already
//! ([`interim`]), and the start of the report is printed before the faulty line is searched for.

mod destination;
mod for_editor;
pub(super) mod interim;

use super::warnings;
use crate::checking::{Checker, Filter, Work};
use crate::commands::shared::{progress, screen};
use crate::commands::{Context, Ending};
use crate::course::fixtures::mistake::Mistake;
use crate::course::misplaced::Misplaced;
use crate::course::settings::Locate;
use crate::course::{Course, ExerciseId};
use crate::diagnose::locate;
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};
use crate::report::rubrics::Rubrics;
use crate::report::terminal::page::Page;
use crate::report::terminal::what_next::{self, Offers};
use crate::report::terminal::{self, CauseOrder, ReportOptions};
use crate::student::misplaced;
use crate::support::{parallel, words};
use anyhow::{Context as _, Result, bail, ensure};
use destination::{FinishedCheck, ReportDestination};
use interim::{Audience, Interim, NEW_SCREEN};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader check
  grader check 07 --function grid_valid
  grader check 01-08 --format json
  grader check 01-08 --format junit --output junit.xml
  grader check --format cargo-json exercises/07_validation/src/lib.rs")]
pub struct CheckArgs {
    /// Such as 07, 7, validation, a path, or 01-08 [default: the first that does not pass; all, for gradescope and classroom50]
    exercises: Vec<String>,
    /// Show every failure, not only the first
    #[arg(long)]
    all: bool,
    /// Check only the cases that call this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Check only the cases with this text in their name
    #[arg(long, value_name = "TEXT")]
    case: Option<String>,
    #[command(flatten)]
    destination: ReportDestination,
    /// Do not search for the faulty line
    #[arg(long)]
    no_locate: bool,
    /// For watch mode: the cause stands first, and after the search the report starts anew
    #[arg(long, hide = true)]
    for_screen: bool,
    /// For watch mode: before each report, write the line to work on to this file, as JSON
    #[arg(long, hide = true)]
    place_file: Option<PathBuf>,
    /// Check the course's solutions, not your code
    #[arg(long)]
    solution: bool,
    /// Show what a student who made this known mistake would see
    #[arg(
        long,
        value_name = "NAME",
        conflicts_with = "solution",
        requires = "exercises"
    )]
    mistake: Option<String>,
    /// Show hidden cases in full; for staff
    #[arg(long)]
    reveal: bool,
    /// Confine the code and add private inputs, as `grade` does; for looking at someone else's work
    #[arg(long)]
    sandbox: bool,
    /// Give generated cases other inputs
    #[arg(long, value_name = "N")]
    generator_seed: Option<u64>,
}

/// What the cases have shown, as far as the reader may see it.
#[derive(Default)]
struct CheckResults {
    verdicts: Vec<ExerciseVerdict>,
    /// The exercises of which only some cases were checked.
    checked_in_part: BTreeSet<ExerciseId>,
    /// The student's work on these exercises that lies in files which are not built.
    misplaced: Vec<Misplaced>,
}

pub fn run(context: &Context, args: &CheckArgs) -> Result<Ending> {
    if args.destination.is_editor() {
        return for_editor::run(context, args);
    }
    args.destination.deliver(|| check(context, args))
}

fn check(context: &Context, args: &CheckArgs) -> Result<FinishedCheck> {
    let course = context.course()?;
    let mut checker = args.checker(&course)?;
    let ids = args.chosen_exercises(&checker)?;
    let interim = args
        .audience()
        .map(|audience| Interim::observe(&mut checker, &ids, audience));
    let mistake = args.chosen_mistake(&course, &ids)?;
    let work = args.work(mistake.as_ref());
    let mut results = run_cases(&checker, &ids, work, args, interim.as_ref())?;
    args.write_place(&results.verdicts);

    let rubrics = Rubrics::read(
        &course,
        results.verdicts.iter().map(|verdict| &verdict.exercise),
    );
    let options = args.report_options();
    let preface = results.misplaced_work_warnings(options.width);
    let searched = args.positions_to_search(&course, &results.verdicts);
    let mut printed_bytes = 0;
    if let Some(&first) = searched.first() {
        if args.for_screen {
            let report = terminal::render(&results.verdicts, &rubrics, &options);
            args.destination
                .show(&format!("{preface}{report}{NEW_SCREEN}"))?;
        } else {
            let start = terminal::before_suspects(&results.verdicts, first, &rubrics, &options);
            args.destination.show(&format!("{preface}{start}"))?;
            printed_bytes = preface.len() + start.len();
        }
        progress::meanwhile("Looking for the faulty line…", || {
            for &position in &searched {
                checker.locate(&mut results.verdicts[position], work);
            }
        });
        args.write_place(&results.verdicts);
    }

    let mut text = preface + &terminal::render(&results.verdicts, &rubrics, &options);
    if !args.solution {
        text.extend(results.what_next(&course, work, options.width));
    }
    drop(checker);
    Ok(FinishedCheck {
        course,
        verdicts: results.into_verdicts(),
        rubrics,
        text,
        printed_bytes,
    })
}

fn run_cases(
    checker: &Checker,
    ids: &[ExerciseId],
    work: Work,
    args: &CheckArgs,
    interim: Option<&Interim>,
) -> Result<CheckResults> {
    let filter = Filter {
        function: args.function.clone(),
        case: args.case.clone(),
        ..Filter::default()
    };
    let check_all = || checker.check_all(ids, work, &filter);
    let is_students_work = matches!(work, Work::Student);
    let (checked, misplaced) = parallel::both(
        || match interim {
            Some(interim) => interim.during(checker, check_all),
            None => check_all(),
        },
        || is_students_work.then(|| misplaced::find(checker.course)),
    );
    let mut results = CheckResults::default();
    for exercise in checked? {
        let mut verdict = exercise.verdict;
        if !exercise.is_whole {
            results.checked_in_part.insert(verdict.exercise.clone());
        }
        if !args.reveal && !args.solution {
            verdict = verdict.without_hidden();
        }
        results.verdicts.push(verdict);
    }
    let misplaced = misplaced.into_iter().flatten();
    results.misplaced = misplaced.filter(|file| ids.contains(&file.id)).collect();
    Ok(results)
}

fn find_mistake(course: &Course, ids: &[ExerciseId], name: &str) -> Result<Mistake> {
    let [id] = ids else {
        bail!("a mistake belongs to one exercise; name only that one");
    };
    let mistakes = course.mistakes(&course.exercise(id)?)?;
    let found = mistakes.iter().find(|mistake| mistake.name == name);
    found.cloned().with_context(|| {
        let help = words::suggest(name, mistakes.iter().map(|mistake| &mistake.name));
        format!("{id} has no known mistake `{name}`; {help}")
    })
}

impl CheckArgs {
    fn checker<'c>(&self, course: &'c Course) -> Result<Checker<'c>> {
        let mut checker = if self.sandbox || self.destination.is_grade() {
            Checker::for_grading(course, self.generator_seed)?
        } else {
            Checker::new(course, self.generator_seed)?
        };
        if self.sandbox {
            checker.runner.confine(&[])?;
        }
        Ok(checker)
    }

    fn chosen_exercises(&self, checker: &Checker) -> Result<Vec<ExerciseId>> {
        let mut ids = checker.course.select(&self.exercises)?;
        if self.means_current_exercise()
            && let Some(current) = checker.current_exercise(Work::Student)?
        {
            ids = vec![current];
        }
        ensure!(
            self.generator_seed.is_none() || checker.course.has_solutions(&ids),
            "--generator-seed needs the course's generators, and a handout has only their results"
        );
        Ok(ids)
    }

    fn chosen_mistake(&self, course: &Course, ids: &[ExerciseId]) -> Result<Option<Mistake>> {
        let name = self.mistake.as_ref();
        name.map(|name| find_mistake(course, ids, name)).transpose()
    }

    fn work<'m>(&self, mistake: Option<&'m Mistake>) -> Work<'m> {
        match mistake {
            Some(mistake) => Work::Variant(&mistake.sources),
            None if self.solution => Work::Solution,
            None => Work::Student,
        }
    }

    /// If this fails, the editor only opens at no line.
    fn write_place(&self, verdicts: &[ExerciseVerdict]) {
        if let Some(path) = &self.place_file
            && let Some(place) = verdicts.iter().find_map(ExerciseVerdict::place_to_edit)
            && let Ok(json) = serde_json::to_vec(place)
        {
            let _ = std::fs::write(path, json);
        }
    }

    fn means_current_exercise(&self) -> bool {
        self.exercises.is_empty()
            && !self.destination.is_grade()
            && !self.solution
            && self.function.is_none()
            && self.case.is_none()
    }

    /// Nobody watches a log, or a report for a program.
    fn audience(&self) -> Option<Audience> {
        if self.for_screen {
            Some(Audience::WatchMode)
        } else if self.destination.is_text() && screen::is_available() {
            Some(Audience::Terminal)
        } else {
            None
        }
    }

    fn report_options(&self) -> ReportOptions {
        ReportOptions {
            width: terminal::width(),
            all_failures: self.all,
            work_flag: match &self.mistake {
                Some(name) => Some(format!("--mistake {name}")),
                None => self.solution.then(|| "--solution".into()),
            },
            order: if self.for_screen {
                CauseOrder::First
            } else {
                CauseOrder::Last
            },
        }
    }

    /// Chooses the verdicts whose faulty line is searched for. A search is made only for a failure
    /// that the report shows.
    fn positions_to_search(&self, course: &Course, verdicts: &[ExerciseVerdict]) -> Vec<usize> {
        if self.no_locate {
            return Vec::new();
        }
        let mut positions: Vec<usize> = (0..verdicts.len())
            .filter(|&position| verdicts[position].status() == ExerciseStatus::Failed)
            .collect();
        if self.destination.is_text() && !self.all {
            positions.truncate(1);
        }
        positions.retain(|&position| {
            let verdict = &verdicts[position];
            locate::subject(verdict).is_some() && course.locate(&verdict.exercise) == Locate::Always
        });
        positions
    }
}

impl CheckResults {
    /// These stand above the report, as that may leave out an exercise's notes.
    fn misplaced_work_warnings(&self, width: usize) -> String {
        if self.misplaced.is_empty() {
            return String::new();
        }
        let mut page = Page::new(width);
        warnings::misplaced(&mut page, &self.misplaced);
        page.finish() + "\n"
    }

    fn what_next(&self, course: &Course, work: Work, width: usize) -> Option<String> {
        let offers = Offers {
            exercises: &course.exercise_ids,
            has_hints: &|id, function| {
                let settings = course.exercise_settings(id);
                settings.is_ok_and(|settings| !settings.hints(function).is_empty())
            },
            can_replay: matches!(work, Work::Student),
        };
        let reported: Vec<_> = self
            .verdicts
            .iter()
            .map(|verdict| what_next::ReportedExercise {
                verdict,
                is_whole: !self.checked_in_part.contains(&verdict.exercise),
            })
            .collect();
        what_next::render(&reported, &offers, width)
    }

    /// The formats other than text tell of misplaced work in an exercise's notes.
    fn into_verdicts(mut self) -> Vec<ExerciseVerdict> {
        for verdict in &mut self.verdicts {
            let own = self
                .misplaced
                .iter()
                .filter(|file| file.id == verdict.exercise);
            verdict.notes.extend(own.map(misplaced::warning));
        }
        self.verdicts
    }
}

//! `grader check`.

use super::destination::{Destination, Finished};
use super::interim::{Audience, Interim};
use super::warnings;
use crate::checking::{Checker, Filter, Work};
use crate::commands::shared::{progress, screen};
use crate::commands::{Context, Ending};
use crate::course::ExerciseId;
use crate::course::fixtures::mistake::Mistake;
use crate::course::settings::Locate;
use crate::diagnose::locate;
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};
use crate::report::explanation::failure::Order;
use crate::report::rubrics::Rubrics;
use crate::report::terminal;
use crate::report::terminal::page::Page;
use crate::student::misplaced;
use crate::support::{parallel, words};
use anyhow::{Context as _, Result, bail, ensure};

/// A form feed. Students' text never holds one, as their control characters are shown escaped.
pub(super) const NEW_SCREEN: &str = "\x0c";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader check
  grader check 07 --function grid_valid
  grader check 01-08 --format json
  grader check 01-08 --format junit --output junit.xml")]
pub struct Args {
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
    destination: Destination,
    /// Do not search for the faulty line
    #[arg(long)]
    no_locate: bool,
    /// For watch mode: the cause stands first, and after the search the report starts anew
    #[arg(long, hide = true)]
    for_screen: bool,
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

impl Args {
    /// Nobody watches a log, or a report for a program.
    fn audience(&self) -> Option<Audience> {
        let is_watched = self.destination.is_text() && screen::is_available();
        (self.for_screen.then_some(Audience::WatchMode))
            .or(is_watched.then_some(Audience::Terminal))
    }

    fn means_current_exercise(&self) -> bool {
        self.exercises.is_empty()
            && !self.destination.is_grade()
            && !self.solution
            && self.function.is_none()
            && self.case.is_none()
    }
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    args.destination.deliver(|| check(context, args))
}

fn check(context: &Context, args: &Args) -> Result<Finished> {
    let course = context.course()?;
    let mut checker = match args.sandbox || args.destination.is_grade() {
        true => Checker::for_grading(&course, args.generator_seed)?,
        false => Checker::new(&course, args.generator_seed)?,
    };
    if args.sandbox {
        checker.runner.confine(&[])?;
    }
    let mut ids = course.select(&args.exercises)?;
    if args.means_current_exercise()
        && let Some(current) = checker.current_exercise(Work::Student)?
    {
        ids = vec![current];
    }
    ensure!(
        args.generator_seed.is_none() || course.has_solutions(&ids),
        "--generator-seed needs the course's generators, and a handout has only their results"
    );
    let only = (ids.len() == 1).then(|| ids[0].clone());
    let interim = (args.audience()).map(|it| Interim::observe(&mut checker, only, it));
    let (verdicts, text, shown) = report(&checker, &ids, args, interim.as_ref())?;
    drop(checker);
    Ok(Finished {
        course,
        verdicts,
        text,
        shown,
    })
}

/// The verdicts that the caller may see, their text for a terminal, and how much of that is shown.
fn report(
    checker: &Checker,
    ids: &[ExerciseId],
    args: &Args,
    interim: Option<&Interim>,
) -> Result<(Vec<ExerciseVerdict>, String, usize)> {
    let filter = Filter {
        function: args.function.clone(),
        case: args.case.clone(),
        ..Filter::default()
    };
    let mistake = args.mistake.as_ref();
    let mistake = mistake
        .map(|name| find_mistake(checker, ids, name))
        .transpose()?;
    let (work, flags) = match &mistake {
        Some(mistake) => (
            Work::Variant(&mistake.sources),
            format!(" --mistake {}", mistake.name),
        ),
        None if args.solution => (Work::Solution, " --solution".into()),
        None => (Work::Student, String::new()),
    };
    let (course, is_students) = (checker.course, matches!(work, Work::Student));
    let check = || checker.check_all(ids, work, &filter);
    let (checked, misplaced) = parallel::both(
        || interim.map_or_else(check, |it| it.during(checker, check)),
        || is_students.then(|| misplaced::find(course)),
    );
    let (checked, mut misplaced) = (checked?, misplaced.unwrap_or_default());
    misplaced.retain(|one| ids.contains(&one.id));
    let wholes = Vec::from_iter(checked.iter().map(|it| it.is_whole));
    let mut verdicts =
        Vec::from_iter(
            checked
                .into_iter()
                .map(|it| match args.reveal || args.solution {
                    true => it.verdict,
                    false => it.verdict.without_hidden(),
                }),
        );

    let (width, all, mut text) = (terminal::width(), args.all, String::new());
    if !misplaced.is_empty() {
        // Above the report, which may leave out an exercise's notes.
        let mut above = Page::new(width);
        warnings::misplaced(&mut above, &misplaced);
        text = above.finish() + "\n";
    }
    let options = terminal::Options { width, all, flags };
    let mut searched = Vec::from_iter(
        (0..verdicts.len()).filter(|&at| verdicts[at].status() == ExerciseStatus::Failed),
    );
    if args.destination.is_text() && !all {
        searched.truncate(1);
    }
    searched.retain(|&at| {
        let verdict = &verdicts[at];
        !args.no_locate
            && locate::subject(verdict).is_some()
            && checker.course.locate(&verdict.exercise) == Locate::Always
    });
    let order = match args.for_screen {
        true => Order::CauseFirst,
        false => Order::CauseLast,
    };
    let rubrics = Rubrics::read(course, verdicts.iter().map(|it| &it.exercise));
    let mut shown = 0;
    if let Some(&first) = searched.first() {
        let mut start = text.clone();
        if args.for_screen {
            start += &(terminal::render(order, &verdicts, &rubrics, &options) + NEW_SCREEN);
            text.insert_str(0, &start);
        } else {
            start += &terminal::before_suspects(&verdicts, first, &rubrics, &options);
        }
        args.destination.show(&start)?;
        shown = start.len();
        progress::meanwhile("Looking for the faulty line…", || {
            searched
                .iter()
                .for_each(|&at| checker.locate(&mut verdicts[at], work));
        });
    }
    text += &terminal::render(order, &verdicts, &rubrics, &options);
    if !args.solution {
        let has_hints = |id: &_, function: &str| {
            let settings = checker.course.exercise_settings(id);
            settings.is_ok_and(|settings| !settings.hints(function).is_empty())
        };
        let checked = Vec::from_iter(verdicts.iter().zip(wholes));
        text += &terminal::next_step::render(
            &checker.course.exercise_ids,
            &checked,
            has_hints,
            is_students,
            width,
        );
    }
    for verdict in &mut verdicts {
        let own = misplaced.iter().filter(|one| one.id == verdict.exercise);
        verdict.notes.extend(own.map(misplaced::warning));
    }
    Ok((verdicts, text, shown))
}

fn find_mistake(checker: &Checker, ids: &[ExerciseId], name: &str) -> Result<Mistake> {
    let [id] = ids else {
        bail!("a mistake belongs to one exercise; name only that one");
    };
    let mistakes = checker.course.mistakes(&checker.course.exercise(id)?)?;
    let found = mistakes
        .iter()
        .find(|mistake| mistake.name == name)
        .cloned();
    found.with_context(|| {
        let help = words::suggest(name, mistakes.iter().map(|mistake| &mistake.name));
        format!("{id} has no known mistake `{name}`; {help}")
    })
}

//! `grader check`.

use super::results::{Destination, Finished, Marked, Shown};
use super::{Context, Ending, warnings};
use crate::course::misplaced::Misplaced;
use crate::course::mistake::Mistake;
use crate::course::step::Step;
use crate::judge::verdict::ExerciseVerdict;
use crate::marking::{Filter, Marker, Work};
use crate::report::terminal::{self, page::Page};
use crate::student::misplaced;
use crate::support::{parallel, words};
use anyhow::{Context as _, Result, bail};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader check
  grader check 07 --function grid_valid
  grader check 01-08 --format json
  grader check 01-08 --format junit --output junit.xml")]
pub struct Args {
    /// Such as 07, 7, validation, a path, or 01-08 [default: the first that does not pass]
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
    /// Confine the code as `grade` does; for looking at someone else's work
    #[arg(long)]
    sandbox: bool,
    /// Give generated cases other inputs
    #[arg(long, value_name = "N")]
    generator_seed: Option<u64>,
}

impl Args {
    fn means_current_exercise(&self) -> bool {
        self.exercises.is_empty()
            && !self.solution
            && self.function.is_none()
            && self.case.is_none()
    }

    /// Whether this is a student's own check, for which the text of the report is enough.
    fn may_be_remembered(&self) -> bool {
        self.destination.is_only_for_a_person()
            && !self.sandbox
            && !self.solution
            && self.mistake.is_none()
    }
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    args.destination.deliver(|| check(context, args))
}

fn check(context: &Context, args: &Args) -> Result<Finished> {
    let course = context.course()?;
    let mut marker = Marker::new(&course, args.generator_seed)?;
    if args.sandbox {
        marker.confine(&[])?;
    }
    let mut steps = course.select(&args.exercises)?;
    if args.means_current_exercise()
        && let Some(current) = marker.current_step(Work::Student)?
    {
        steps = vec![current];
    }
    let mut misplaced = Vec::new();
    if !args.solution && args.mistake.is_none() {
        misplaced = misplaced::find(&course);
        misplaced.retain(|one| steps.contains(&one.step));
    }
    if args.may_be_remembered() {
        recall_or_mark(&marker, &steps, &misplaced, args)
    } else {
        mark(&marker, &steps, &misplaced, args).map(Finished::Fresh)
    }
}

/// A report is remembered until anything changes, unless the machine may have had a part in it.
fn recall_or_mark(
    marker: &Marker,
    steps: &[Step],
    misplaced: &[Misplaced],
    args: &Args,
) -> Result<Finished> {
    // All else that its text depends on.
    let question = (
        (&args.function, &args.case, args.all, args.reveal),
        &marker.course.steps,
        misplaced,
        terminal::width(),
    );
    let mut fresh = None;
    let shown = marker.remembered(steps, Work::Student, question, || {
        let marked = fresh.insert(mark(marker, steps, misplaced, args)?);
        let shown = Shown {
            text: marked.text.clone(),
            passed: marked.passed(),
        };
        Ok((shown, true))
    })?;
    Ok(fresh.map_or(Finished::Remembered(shown), Finished::Fresh))
}

fn mark(marker: &Marker, steps: &[Step], misplaced: &[Misplaced], args: &Args) -> Result<Marked> {
    let course = marker.course;
    let filter = Filter {
        function: args.function.clone(),
        case: args.case.clone(),
        ..Filter::default()
    };
    let mistake = args
        .mistake
        .as_ref()
        .map(|name| find_mistake(marker, steps, name))
        .transpose()?;
    let (work, flags) = match &mistake {
        Some(mistake) => (
            Work::Variant(&mistake.sources),
            format!(" --mistake {}", mistake.name),
        ),
        None if args.solution => (Work::Solution, " --solution".into()),
        None => (Work::Student, String::new()),
    };
    let exercises = filter.narrow(marker.load_and_build(steps, work)?)?;
    if args.generator_seed.is_some() && exercises.iter().any(|exercise| exercise.is_handout) {
        bail!(
            "--generator-seed needs the course's generators, and a handout has only their results"
        );
    }
    let verdicts = parallel::map(&exercises, |exercise| marker.mark(exercise, work, &filter));
    let mut verdicts: Vec<ExerciseVerdict> = verdicts.into_iter().collect::<Result<_>>()?;
    if !args.reveal && !args.solution {
        verdicts = verdicts
            .into_iter()
            .map(ExerciseVerdict::without_hidden)
            .collect();
    }
    let (width, all) = (terminal::width(), args.all);
    // Above the report, which may leave out an exercise's notes.
    let mut above = Page::new(width);
    warnings::misplaced(&mut above, misplaced);
    let mut text = if misplaced.is_empty() {
        String::new()
    } else {
        above.finish() + "\n"
    };
    text += &terminal::render(&verdicts, &terminal::Options { width, all, flags });
    if !args.solution {
        text += &terminal::footer::render(&course.steps, &exercises, &verdicts, width);
    }
    for verdict in &mut verdicts {
        let own = misplaced.iter().filter(|one| one.step == verdict.step);
        verdict.notes.extend(own.map(misplaced::warning));
    }
    Ok(Marked {
        verdicts,
        text,
        course_root: course.root.clone(),
    })
}

fn find_mistake(marker: &Marker, steps: &[Step], name: &str) -> Result<Mistake> {
    let [step] = steps else {
        bail!("a mistake belongs to one exercise; name only that one");
    };
    let mistakes = marker.course.mistakes(&marker.course.exercise(step)?)?;
    let found = mistakes
        .iter()
        .find(|mistake| mistake.name == name)
        .cloned();
    found.with_context(|| {
        let help = words::suggest(name, mistakes.iter().map(|mistake| &mistake.name));
        format!("{step} has no known mistake `{name}`; {help}")
    })
}

//! The commands that tell students where they are and what to do: `grader list` and
//! `grader lesson`.

use crate::checking::{Checker, Work};
use crate::commands::shared::context::chosen_or_current;
use crate::commands::{Context, Ending, print};
use crate::course::ExerciseId;
use crate::course::rust::sources::LESSON;
use crate::report::list::{ExerciseList, ListedExercise};
use crate::report::rubrics::ShownRubric;
use crate::report::{lesson, terminal};
use crate::support::{files, parallel};
use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader list\n  grader list --format json")]
pub struct ListArgs {
    /// How to write the list
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ListFormat {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader lesson 07\n  grader lesson 07 | less")]
pub struct LessonArgs {
    /// Such as 07, 7, validation, or a path [default: the first that does not pass]
    exercise: Option<String>,
}

pub fn list(context: &Context, args: &ListArgs) -> Result<Ending> {
    let course = context.course()?;
    let checker = Checker::new(&course, None)?;
    let exercises = parallel::map(&course.select(&[])?, |id| listed_exercise(&checker, id));
    let list = ExerciseList {
        exercises: exercises.into_iter().collect::<Result<_>>()?,
    };
    print(&match args.format {
        ListFormat::Text => list.render(terminal::width()),
        ListFormat::Json => list.json()? + "\n",
    })?;
    Ok(Ending::Success)
}

fn listed_exercise(checker: &Checker, id: &ExerciseId) -> Result<ListedExercise> {
    let summary = checker.summary(id, Work::Student)?;
    let settings = checker.course.exercise_settings(id)?;
    let rubric = settings.rubric();
    Ok(ListedExercise {
        id: id.digits().to_owned(),
        name: id.name.clone(),
        title: settings.title.clone(),
        status: summary.status,
        score: summary.score,
        max_score: summary.max_score,
        ai: settings.ai,
        ai_by_function: settings.ai_exceptions().into_iter().collect(),
        rubric: ShownRubric::of(&rubric),
    })
}

pub fn lesson(context: &Context, args: &LessonArgs) -> Result<Ending> {
    let course = context.course()?;
    let id = chosen_or_current(&course, args.exercise.as_deref())?;
    let mut markdown = files::read_text(&course.root.join(id.exercise_folder()).join(LESSON))?;
    let exercise = course.exercise(&id)?;
    for constraint in course.constraints(&id)? {
        markdown += &format!("\n\n**Constraint:** {constraint}\n");
    }
    let roots = course.roots(&id);
    print(&lesson::render(
        &exercise,
        roots,
        &markdown,
        terminal::width(),
    ))?;
    Ok(Ending::Success)
}

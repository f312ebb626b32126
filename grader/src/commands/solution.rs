//! `grader solution`.

use super::{Context, Ending, print, say};
use crate::course::sources::Sources;
use crate::course::step::Step;
use crate::judge::verdict::ExerciseStatus;
use crate::marking::{Marker, Work};
use crate::report::terminal::side_by_side::{self, Version};
use crate::report::terminal::{self, page::Page};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader solution 07")]
pub struct Args {
    /// Such as 07, 7, validation or a path
    exercise: String,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let step = course.select_one(&args.exercise)?;
    ensure!(
        course.has_solution(&step),
        "this copy of the course has no solution for {step}; if a later handout has one, \
         `grader update DIR` brings it in"
    );
    if !passes(&Marker::new(&course, None)?, &step, "The solution")? {
        return Ok(Ending::NotPassed);
    }
    let own = Sources::read(&course.root.join(step.exercise_folder()))?.rust_only();
    let solution = course.solution(&step)?.rust_only();
    let mut page = Page::new(terminal::width());
    page.heading(&match own.same_code(&solution) {
        true => format!("{step} passes, and your code is the same as the course's."),
        false => {
            format!("{step} passes. The course's solution is one way, and need not be better.")
        }
    });
    for name in own
        .0
        .keys()
        .chain(solution.0.keys())
        .collect::<BTreeSet<_>>()
    {
        let texts = [&own, &solution].map(|code| code.text(name));
        let version = |whose: &str, side: usize| Version {
            title: format!("{whose}: {name}"),
            text: texts[side].as_deref().unwrap_or("(no such file)"),
        };
        side_by_side::draw(&mut page, [version("yours", 0), version("the course's", 1)]);
    }
    print(&page.finish())?;
    Ok(Ending::Success)
}

/// Whether the student's code passes. If not, says that `reward` has to wait.
pub fn passes(marker: &Marker, step: &Step, reward: &str) -> Result<bool> {
    let passed = marker.summary(step, Work::Student)?.status == ExerciseStatus::Passed;
    if !passed {
        let id = &step.id;
        say(format!(
            "{reward} is shown once {step} passes.\n\
             `grader check {id}` shows what is left, and `grader hint {id}` helps."
        ))?;
    }
    Ok(passed)
}

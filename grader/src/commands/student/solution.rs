//! `grader solution`.

use crate::checking::Checker;
use crate::commands::shared::context::has_earned;
use crate::commands::{Context, Ending, print};
use crate::report::terminal::page::Page;
use crate::report::terminal::side_by_side::{self, Version};
use crate::report::terminal::{self};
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
    let id = course.select_one(&args.exercise)?;
    ensure!(
        course.has_solution(&id),
        "this copy of the course has no solution for {id}; if a later handout has one, \
         `grader update DIR` brings it in"
    );
    if !has_earned(&Checker::new(&course, None)?, &id, "The solution")? {
        return Ok(Ending::NotPassed);
    }
    let own = course.exercise_files(&id)?.rust_only();
    let solution = course.solution(&id)?.rust_only();
    let mut page = Page::new(terminal::width());
    page.heading(&match own.same_code(&solution) {
        true => format!("{id} passes, and your code is the same as the course's."),
        false => {
            format!("{id} passes. The course's solution is one way, and need not be better.")
        }
    });
    let names: BTreeSet<&String> = own.0.keys().chain(solution.0.keys()).collect();
    for name in names {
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

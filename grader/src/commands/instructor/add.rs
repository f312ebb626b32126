//! `grader add` adds a case, and draws the solution's answer for the instructor to check.

use crate::authoring::add::{self, AddedCase, NewCase};
use crate::authoring::case_edit::AnsweredPart;
use crate::commands::shared::paste;
use crate::commands::{Context, Ending, print};
use crate::report::terminal::page::{GOOD, NOTICE, Page, paint};
use crate::report::terminal::{self, Layout, value};
use crate::support::words::{join, printable};
use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    grader add 07 grid_valid grid=@easy --name \"an unfinished grid is not valid\"\n  \
    grader add 07 grid_valid grid=puzzle.txt --hidden\n  \
    grader add 07 grid_valid grid=-")]
pub struct Args {
    /// Such as 07, 7 or validation
    exercise: String,
    #[command(flatten)]
    case: NewCase,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let id = course.select_one(&args.exercise)?;
    let stdin = paste::input(&args.case.arguments);
    let added = add::add(&course, &id, &args.case, stdin)?;
    print(&render(&added))?;
    Ok(Ending::Success)
}

fn render(added: &AddedCase) -> String {
    let case = &added.case;
    let function = &case.function;
    let layout = Layout {
        width: terminal::width(),
        blocks: added.blocks,
    };
    let mut page = Page::new(layout.width);
    let kind = if case.is_visible() {
        "case"
    } else {
        "hidden case"
    };
    let what = printable(&format!("the {kind} \"{}\" at {}", case.name, case.place));
    page.heading(&format!("{} {what}", paint(GOOD, "Added")));
    let args = function
        .params
        .iter()
        .zip(&case.examples[0].args)
        .enumerate();
    for (_, (param, argument)) in args.filter(|(at, _)| !function.is_exit_code(*at)) {
        page.gap();
        let title = if param.is_rng() { "seed" } else { &param.name };
        value::single(
            &mut page,
            title,
            &argument.for_showing(&param.ty, added.blocks),
            layout,
        );
    }
    for AnsweredPart {
        part,
        value: answer,
    } in &added.answer
    {
        page.gap();
        let answer = part.for_showing(function, answer, added.blocks);
        let title = match answer.as_panic() {
            Some(_) => "expected".into(),
            None => part.dotted_key(function),
        };
        value::single(&mut page, &title, &answer, layout);
    }
    page.gap();
    if case.has_rules() {
        let rules = join(case.rules().map(|rule| &rule.rule.name), ", ");
        page.paragraph(&format!(
            "That is the solution's answer. The case takes any that obeys {rules}."
        ));
    } else {
        page.paragraph("That is the solution's answer. Check it, and the input.");
    }
    for warning in &added.warnings {
        page.gap();
        page.labelled(&paint(NOTICE, "warning:"), warning);
    }
    page.finish()
}

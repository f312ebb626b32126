//! `grader bless` fills in the expectations that cases lack, and shows those that the solution does
//! not meet.

use crate::authoring::bless::{self, Blessing, ChangedExpectation};
use crate::authoring::case_edit;
use crate::checking::Checker;
use crate::commands::{Context, Ending, print, say};
use crate::report::terminal::page::{BAD, GOOD, Page, STRONG, paint};
use crate::report::terminal::{self, Layout, grid, value};
use crate::support::files;
use crate::support::words::count;
use anyhow::Result;
use similar::{ChangeTag, TextDiff};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader bless\n  grader bless 07 --overwrite")]
pub struct Args {
    /// Such as 07 or 01-08 [default: all]
    exercises: Vec<String>,
    /// Also replace expectations that the solution does not meet, and keep a copy of their files
    #[arg(long)]
    overwrite: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let checker = Checker::new(&course, None)?;
    let _lock = case_edit::lock(&course)?;
    let blessings = bless::plan(&checker, &course.select(&args.exercises)?)?;
    if blessings.is_empty() {
        say("Nothing to bless: no expectation is missing, and none differs from the solution.")?;
        return Ok(Ending::Success);
    }

    // A solution that disagrees with a case may be wrong, so nothing is taken from it unasked.
    if !args.overwrite && blessings.iter().any(Blessing::overwrites) {
        print(&render(&blessings, ChangedExpectation::overwrites))?;
        let changes = blessings.iter().flat_map(|blessing| &blessing.changes);
        let differing = changes.filter(|change| change.overwrites()).count();
        let differing = count(differing, "expectation");
        say(format!(
            "The solution disagrees with {differing}, so nothing was changed.\n\
             Mend whichever is wrong. To take the solution's answers, add --overwrite."
        ))?;
        return Ok(Ending::NotPassed);
    }
    print(&render(&blessings, |_| true))?;
    for blessing in &blessings {
        if let Some(copy) = blessing.apply(&course)? {
            let copy = files::relative(&copy, &course.root);
            say(format!("kept a copy at {copy}"))?;
        }
        let written = count(blessing.changes.len(), "expectation");
        say(format!("wrote {written} to {}", blessing.edit.file.path))?;
    }
    Ok(Ending::Success)
}

fn render(blessings: &[Blessing], is_shown: fn(&ChangedExpectation) -> bool) -> String {
    let width = terminal::width();
    let mut page = Page::new(width);
    for blessing in blessings {
        let blocks = blessing.blocks;
        for change in blessing.changes.iter().filter(|change| is_shown(change)) {
            draw(&mut page, change, Layout { width, blocks });
        }
    }
    page.finish() + "\n"
}

fn draw(page: &mut Page, change: &ChangedExpectation, layout: Layout) {
    let ChangedExpectation { case, part, .. } = change;
    let shown = |value| part.for_showing(&case.function, value, layout.blocks);
    let new = &shown(&change.new);
    let key = part.dotted_key(&case.function);
    let title = format!("{} {}: {}", case.place, case.function.name, case.name);
    page.gap();
    page.heading(&paint(STRONG, title));
    let Some(old) = &change.old.as_ref().map(shown) else {
        return value::single(page, &key, new, layout);
    };
    if let (Some(before), Some(after)) = (value::as_grid(old), value::as_grid(new)) {
        let marked = grid::differing(&before, &after);
        let sides = [("in the file", old), ("by the solution", new)];
        let panel =
            |(whose, grid)| value::grid_panel(&format!("{key}, {whose}"), grid, &marked, layout);
        return page.panels(sides.into_iter().filter_map(panel).collect());
    }
    let spell = |value| {
        format!(
            "{} = {}\n",
            part.key_for(&case.function, value),
            part.spell(&case.function, value, layout.blocks)
        )
    };
    let [old, new] = [old, new].map(spell);
    for line in TextDiff::from_lines(&old, &new).iter_all_changes() {
        let style = match line.tag() {
            ChangeTag::Delete => BAD,
            ChangeTag::Insert => GOOD,
            ChangeTag::Equal => anstyle::Style::new(),
        };
        let text = line.value().trim_end_matches('\n');
        page.line(&paint(style, format!("{} {text}", line.tag())));
    }
}

//! Draws a check of any number of exercises: a line for each, and then the one to work on in full.

use super::page::Page;
use super::{ReportOptions, exercise, scoreboard};
use crate::course::TextFile;
use crate::diagnose::recording::findings;
use crate::judge::suspect::{Slip, Suspect};
use crate::judge::verdict::{CaseVerdict, ExerciseStatus, ExerciseVerdict, Finding};
use crate::report::rubrics::Rubrics;

pub(crate) fn render(
    verdicts: &[ExerciseVerdict],
    rubrics: &Rubrics,
    options: &ReportOptions,
) -> String {
    let mut page = Page::new(options.width);
    if let [only] = verdicts {
        exercise::draw(&mut page, only, rubrics.of(&only.exercise), options);
        return page.finish();
    }
    standings(&mut page, verdicts, rubrics, options.width);
    let (passing, mut failing): (Vec<_>, Vec<_>) =
        verdicts.iter().partition(|verdict| verdict.passed());
    failing.sort_by_key(|verdict| verdict.status() == ExerciseStatus::NotStarted);
    if !options.all_failures {
        failing.truncate(1);
    }
    for verdict in failing {
        page.gap();
        exercise::draw(&mut page, verdict, rubrics.of(&verdict.exercise), options);
    }
    for verdict in passing {
        let label = format!("{}:", verdict.exercise.digits());
        for note in &verdict.notes {
            page.gap();
            page.labelled(&label, &note.to_string());
        }
    }
    page.finish()
}

/// Returns the start of the report that can be printed before the faulty lines are searched for.
/// `first_searched` is the position of the first verdict that the search may add to.
///
/// The report is drawn as it is, and again as if the search had found all that it can. So this
/// needs to know nothing of the order in which a failure's parts are drawn.
pub(crate) fn before_suspects(
    verdicts: &[ExerciseVerdict],
    first_searched: usize,
    rubrics: &Rubrics,
    options: &ReportOptions,
) -> String {
    let mut searched = verdicts.to_vec();
    let cases = searched[first_searched].cases.iter_mut();
    for failure in cases.filter_map(CaseVerdict::failure_mut) {
        if findings::may_explain(failure) {
            failure.findings.push(Finding::saying("…"));
        }
        let any_suspect = Suspect::at(&TextFile::default(), 0..0, Slip::Unclear);
        failure.suspects.push(any_suspect);
    }
    let before = render(verdicts, rubrics, options);
    let after = render(&searched, rubrics, options);
    let unchanged: String =
        std::iter::zip(before.split_inclusive('\n'), after.split_inclusive('\n'))
            .map_while(|(before, after)| (before == after).then_some(before))
            .collect();
    unchanged.trim_end_matches('\n').to_owned() + "\n"
}

/// Draws a line for each exercise, and the sum of their points.
fn standings(page: &mut Page, verdicts: &[ExerciseVerdict], rubrics: &Rubrics, width: usize) {
    for verdict in verdicts {
        page.append(&scoreboard::title(verdict, width));
        if let Some(sentence) = rubrics.of(&verdict.exercise).sentence() {
            page.paragraph(&sentence);
        }
    }
    let passing = verdicts.iter().filter(|verdict| verdict.passed()).count();
    let totals = rubrics.totals(verdicts);
    page.gap();
    page.heading(&format!("{}.", totals.progress(passing, verdicts.len())));
    for sentence in totals.sentences() {
        page.heading(&sentence);
    }
}

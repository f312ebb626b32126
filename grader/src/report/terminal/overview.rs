//! A check of any number of exercises: a line for each, then the one to work on in full.

use super::page::Page;
use super::{Options, exercise, scoreboard};
use crate::course::TextFile;
use crate::diagnose::recording::findings;
use crate::judge::suspect::{Slip, Suspect};
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict, Finding};
use crate::report::explanation::failure::Order;
use crate::report::rubrics::Rubrics;

/// The start of [`render`] that no search for the faulty line of the verdict at `first`, or of a
/// later one, can change.
pub(crate) fn before_suspects(
    verdicts: &[ExerciseVerdict],
    first: usize,
    rubrics: &Rubrics,
    options: &Options,
) -> String {
    let mut suspected = verdicts.to_vec();
    let failures = suspected[first]
        .cases
        .iter_mut()
        .filter_map(|case| case.failure_mut());
    failures.for_each(|failure| {
        if findings::may_explain(failure) {
            failure.findings.push(Finding::saying("…"));
        }
        failure
            .suspects
            .push(Suspect::at(&TextFile::default(), 0..0, Slip::Unclear))
    });
    let [without, with] =
        [verdicts, &suspected].map(|it| render(Order::CauseLast, it, rubrics, options));
    let lines = without
        .split_inclusive('\n')
        .zip(with.split_inclusive('\n'));
    let same: String = lines
        .take_while(|(a, b)| a == b)
        .map(|(line, _)| line)
        .collect();
    same.trim_end_matches('\n').to_owned() + "\n"
}

pub(crate) fn render(
    order: Order,
    verdicts: &[ExerciseVerdict],
    rubrics: &Rubrics,
    options: &Options,
) -> String {
    let mut page = Page::new(options.width);
    if let [only] = verdicts {
        exercise::draw(order, &mut page, only, rubrics.of(&only.exercise), options);
        return page.finish();
    }
    for verdict in verdicts {
        page.append(&scoreboard::title(verdict, options.width));
        if let Some(sentence) = rubrics.of(&verdict.exercise).sentence() {
            page.paragraph(&sentence);
        }
    }
    let (passing, mut failing): (Vec<_>, Vec<_>) =
        verdicts.iter().partition(|verdict| verdict.passed());
    let totals = rubrics.totals(verdicts);
    let progress = totals.progress(passing.len(), verdicts.len());
    page.gap();
    page.heading(&format!("{progress}."));
    for sentence in totals.sentences() {
        page.heading(&sentence);
    }
    failing.sort_by_key(|verdict| verdict.status() == ExerciseStatus::NotStarted);
    if !options.all {
        failing.truncate(1);
    }
    for verdict in failing {
        page.gap();
        exercise::draw(
            order,
            &mut page,
            verdict,
            rubrics.of(&verdict.exercise),
            options,
        );
    }
    for verdict in passing {
        for note in &verdict.notes {
            page.gap();
            page.labelled(
                &format!("{}:", verdict.exercise.digits()),
                &note.to_string(),
            );
        }
    }
    page.finish()
}

//! A check of any number of exercises: a line for each, then the one to work on in full.

use super::page::Page;
use super::{Options, exercise, scoreboard};
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};
use crate::report::wording;

pub fn render(verdicts: &[ExerciseVerdict], options: &Options) -> String {
    let mut page = Page::new(options.width);
    if let [only] = verdicts {
        exercise::draw(&mut page, only, options);
        return page.finish();
    }
    for verdict in verdicts {
        page.append(&scoreboard::title(verdict, options.width));
    }
    let (passing, mut failing): (Vec<_>, Vec<_>) =
        verdicts.iter().partition(|verdict| verdict.passed());
    let score = verdicts.iter().map(ExerciseVerdict::score).sum();
    let max_score = verdicts.iter().map(ExerciseVerdict::max_score).sum();
    let progress = wording::progress(passing.len(), verdicts.len(), score, max_score);
    page.gap();
    page.heading(&format!("{progress}."));
    failing.sort_by_key(|verdict| verdict.status() == ExerciseStatus::NotStarted);
    if !options.all {
        failing.truncate(1);
    }
    for verdict in failing {
        page.gap();
        exercise::draw(&mut page, verdict, options);
    }
    for verdict in passing {
        for note in &verdict.notes {
            page.gap();
            page.labelled(&format!("{}:", verdict.step.digits()), note);
        }
    }
    page.finish()
}

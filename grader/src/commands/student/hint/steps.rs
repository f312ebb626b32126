//! The hints that follow from the present failure: its symptom, its values, its line, and what the
//! lesson says. They start again when the code fails in another way.

use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::rust::sources::LESSON;
use crate::course::writing::saved;
use crate::course::{Course, ExerciseId};
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict};
use crate::report::explanation::{compiler, failure as explanation};
use crate::report::lesson;
use crate::report::terminal::page::{BAD, NOTICE, Page, paint};
use crate::report::terminal::{self, Layout, blocks};
use crate::report::wording;
use crate::support::digest::Digest;
use crate::support::files;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub struct HintSteps {
    /// Tells this failure from others.
    failure: Digest,
    steps: Vec<HintStep>,
}

struct HintStep {
    title: &'static str,
    drawing: String,
}

#[derive(Serialize, Deserialize)]
struct StepsGiven {
    failure: String,
    count: usize,
}

impl HintSteps {
    /// There are none unless the code is written, and fails to compile or misbehaves.
    pub fn of(verdict: &ExerciseVerdict) -> Option<Self> {
        if let Some(failure) = &verdict.compile_failure {
            return failure.errors.first().map(Self::of_error);
        }
        let case = verdict.first_failure()?;
        (case.is_visible() && case.status().misbehaved()).then(|| Self::of_case(verdict, case))
    }

    fn of_error(error: &Diagnostic) -> Self {
        let mut all = Self {
            failure: Digest::of(&error.message),
            steps: Vec::new(),
        };
        all.add("What goes wrong", |page| {
            page.paragraph(&format!("It does not compile: {}.", error.message));
        });
        all.add("What that means", |page| {
            error
                .advice
                .iter()
                .for_each(|advice| page.paragraph(advice));
        });
        all.add("Where to look", |page| {
            blocks::compiler_message(page, &compiler::lines(error), BAD);
        });
        all
    }

    fn of_case(verdict: &ExerciseVerdict, case: &CaseVerdict) -> Self {
        let headline = wording::headline(case);
        let mut all = Self {
            failure: Digest::of((&case.function, &case.name, &case.behaviour, headline)),
            steps: Vec::new(),
        };
        let layout = Layout {
            width: terminal::width(),
            blocks: verdict.blocks,
        };
        all.add("What goes wrong", |page| {
            terminal::failure::draw(page, &symptom_of(case), layout);
        });
        if let Some(failure) = case.failure() {
            all.add("What the values show", |page| {
                blocks::draw(page, &explanation::findings(failure), layout);
            });
        }
        all.add("Where to look", |page| draw_diagnosis(page, case));
        all
    }

    pub fn add_lesson(&mut self, course: &Course, id: &ExerciseId, function: &str) {
        // A course need not have lessons.
        let path = course.root.join(id.exercise_folder()).join(LESSON);
        let text = files::read_text(&path).unwrap_or_default();
        if let Some(passage) = lesson::passage::about(&text, function) {
            self.add("What the lesson says", |page| {
                page.append(&lesson::markdown::render(passage, terminal::width()));
            });
        }
    }

    /// A step with nothing to show is left out.
    fn add(&mut self, title: &'static str, draw: impl FnOnce(&mut Page)) {
        let mut page = Page::new(terminal::width());
        draw(&mut page);
        let drawing = page.finish();
        if !drawing.trim().is_empty() {
            self.steps.push(HintStep { title, drawing });
        }
    }

    /// Draws the first step that has not been given, and says whether there was one.
    pub fn give_next(&self, page: &mut Page, course: &Course, id: &ExerciseId) -> Result<bool> {
        let path = course.root.join(saved::FOLDER).join("hint_steps.json");
        // A record that is lost or spoilt only makes the hints start again.
        let text = files::read_text(&path).unwrap_or_default();
        let mut record: BTreeMap<String, StepsGiven> =
            serde_json::from_str(&text).unwrap_or_default();
        let failure = self.failure.to_string();
        let given = record
            .get(&id.name)
            .filter(|given| given.failure == failure);
        let count = given.map_or(0, |given| given.count);
        let Some(step) = self.steps.get(count) else {
            return Ok(false);
        };
        let count = count + 1;
        record.insert(id.name.clone(), StepsGiven { failure, count });
        files::write_if_changed(&path, serde_json::to_string_pretty(&record)?)?;

        page.heading(&paint(NOTICE, format!("{}:", step.title)));
        page.gap();
        page.append(&step.drawing);
        page.gap();
        page.paragraph("Try that first. Ask again for the next hint.");
        Ok(true)
    }
}

/// The case without all that may explain it.
fn symptom_of(case: &CaseVerdict) -> CaseVerdict {
    let mut bare = case.clone();
    bare.mistake = None;
    if let Some(failure) = bare.failure_mut() {
        failure.findings.clear();
        failure.warnings.clear();
        failure.suspects.clear();
        failure.panic_line = None;
    }
    bare
}

/// Draws the lines that may be faulty, and the recognised mistake.
pub fn draw_diagnosis(page: &mut Page, case: &CaseVerdict) {
    if let Some(failure) = case.failure() {
        terminal::failure::suspects(page, failure);
    }
    if let Some(mistake) = &case.mistake {
        page.heading(&paint(NOTICE, "A guess, from what your code answers:"));
        page.paragraph(&mistake.hint);
        page.gap();
    }
}

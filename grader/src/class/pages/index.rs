//! The class page, `index.html`: the overview, a row for each student, and the pieces of their views.

use super::TEMPLATES;
use super::marking::MarkingData;
use super::pieces::{SharedPieces, Spool};
use super::renderer::PageRenderer;
use super::tally::{Tally, has_question};
use super::{overview, student_view};
use crate::class::output::{INDEX_FILE, OutputFolder};
use crate::class::results::grade::Grade;
use crate::class::results::{ExerciseResult, StudentResult};
use crate::report::html::templates::Html;
use crate::support::files;
use crate::support::points::Points;
use crate::support::words::join;
use anyhow::{Context, Result};
use minijinja::value::Serde;
use minijinja::{Value, context};
use std::io::Read;
use std::path::PathBuf;

/// Laying out thousands of rows is slow, so the rest wait until they are asked for.
const FIRST_ROWS: u32 = 100;

pub struct ClassPage<'o> {
    output: &'o OutputFolder,
    tally: Tally,
    rows: Spool,
    renderer: PageRenderer,
    marking: MarkingData,
}

impl<'o> ClassPage<'o> {
    pub fn new(output: &'o OutputFolder) -> Result<Self> {
        let cannot_write = || format!("cannot write in {}", output.root.display());
        Ok(Self {
            output,
            tally: Tally::default(),
            marking: MarkingData::default(),
            rows: Spool::new(&output.root).with_context(cannot_write)?,
            renderer: PageRenderer::for_class_page(
                SharedPieces::new(&output.root).with_context(cannot_write)?,
            ),
        })
    }

    pub fn add(&mut self, result: &StudentResult) {
        let mark = |exercise: &ExerciseResult| {
            let points = exercise.grade().points();
            context! {
                points => Serde(points),
                is_full => points >= Some(exercise.max_score.into()),
                is_zero => points == Some(Points::ZERO),
                is_extra_credit => exercise.marks.weighting.extra_credit,
                is_excused => exercise.grade() == Grade::Excused,
            }
        };
        let view = student_view::render(result, self.output, &mut self.renderer);
        self.marking.add(result, &view);
        let row = context! {
            view,
            hidden => self.tally.students >= FIRST_ROWS,
            student => &result.student,
            stem => self.output.file_stem(&result.student),
            ascii => Some(deunicode::deunicode(&result.student)).filter(|ascii| *ascii != result.student),
            total => Serde(result.total()),
            max => Serde(result.max()),
            marks => Value::from_iter(result.exercises.iter().map(mark)),
            remarks => remarks(result),
        };
        self.rows.push(&TEMPLATES.render("row.html", row));
        self.tally.add(result, &mut self.renderer);
    }

    pub fn finish(self) -> Result<PathBuf> {
        let run = &self.output.run;
        let pieces = self
            .renderer
            .pieces
            .context("the class page has no pieces")?;
        let exercises = self.output.assignment.exercises.iter();
        let extra_credit = exercises.filter(|exercise| exercise.rubric.extra_credit);
        let page = context! {
            extra_credit => Value::from_iter(extra_credit.map(|exercise| &*exercise.column.id)),
            run => Serde(run),
            nonce => pieces.digest.to_string(),
            overview => overview::render(run, &self.tally),
            rates => overview::rates(run, &self.tally),
            marking => self.marking.json(self.output)?,
            first_rows => FIRST_ROWS,
            rows => Html::slot(),
            parts => Html::slot(),
        };
        let page = TEMPLATES.render("index.html", page);
        let mut around = page.around_slots();
        let mut next = || around.next().unwrap_or_default().as_bytes();
        let path = self.output.root.join(INDEX_FILE);
        let cannot_write = || format!("cannot write {}", path.display());
        let page = next()
            .chain(self.rows.into_reader().with_context(cannot_write)?)
            .chain(next())
            .chain(pieces.spool.into_reader().with_context(cannot_write)?)
            .chain(next());
        files::write_unsynced_from(&path, page)?;
        Ok(path)
    }
}

fn remarks(result: &StudentResult) -> String {
    let is_adjusted = result
        .exercises
        .iter()
        .any(|exercise| exercise.marks.adjustments().next().is_some())
        || !result.reckoning().adjustments().is_empty();
    let remarks = [
        (result.missing, "missing"),
        (result.late, "late"),
        (has_question(result), "has a question"),
        (is_adjusted, "adjusted"),
        (!result.staff_notes().is_empty(), "has a note"),
    ];
    let holding = remarks.into_iter().filter(|(holds, _)| *holds);
    join(holding.map(|(_, word)| word), ", ")
}

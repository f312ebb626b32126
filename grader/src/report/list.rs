//! Every exercise with its state, score and AI label, as a table or as JSON.
//!
//! The JSON fields are an interface. Watch mode reads them too, from a `grader list` that it runs.

use super::rubrics::{ExercisePoints, ShownRubric, Totals};
use super::terminal::mark;
use super::terminal::page::{Page, clip, pad};
use crate::course::settings::AiLabel;
use crate::judge::verdict::ExerciseStatus;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use textwrap::core::display_width;

const STATUS_WIDTH: usize = "not started  ".len();
/// The width of a row's sign and of the spaces between its columns.
const FRAME_WIDTH: usize = 6;
const MIN_NAME_WIDTH: usize = 8;
/// The column for the rubric is left out if the others would get less room than this.
const MIN_ROW_WIDTH: usize = 32;
const COLUMN_GAP: usize = 2;

const JSON_FORMAT: u32 = 1;

#[derive(Debug, Default, Deserialize)]
pub(crate) struct ExerciseList {
    pub exercises: Vec<ListedExercise>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ListedExercise {
    /// The exercise's number, as its folder spells it.
    pub id: String,
    pub name: String,
    pub title: String,
    pub status: ExerciseStatus,
    pub score: u32,
    pub max_score: u32,
    pub ai: AiLabel,
    /// The functions whose label is not the exercise's.
    pub ai_by_function: BTreeMap<String, AiLabel>,
    #[serde(flatten)]
    pub rubric: ShownRubric,
}

#[derive(Serialize)]
struct ListDocument<'a> {
    format: u32,
    #[serde(flatten)]
    totals: Totals,
    exercises: &'a [ListedExercise],
}

impl ListedExercise {
    pub fn passed(&self) -> bool {
        self.status == ExerciseStatus::Passed
    }

    fn has_several_labels(&self) -> bool {
        !self.ai_by_function.is_empty()
    }

    fn label_cell(&self) -> String {
        let footnote = if self.has_several_labels() { "*" } else { "" };
        format!("{}{footnote}", self.ai)
    }

    fn points_cell(&self) -> String {
        format!("{}/{}", self.score, self.max_score)
    }

    fn status_cell(&self) -> &'static str {
        match self.status {
            ExerciseStatus::Passed => "passed",
            ExerciseStatus::Failed => "failed",
            ExerciseStatus::NotStarted => "not started",
        }
    }

    /// What is special about the rubric, such as `+3 by staff, weight 1.5`.
    fn rubric_cell(&self) -> String {
        let mut remarks = Vec::new();
        if !self.rubric.staff_groups.is_empty() {
            remarks.push(format!("+{} by staff", self.rubric.staff_points()));
        }
        if let Some(weight) = self.rubric.weight {
            remarks.push(format!("weight {weight}"));
        }
        if self.rubric.extra_credit {
            remarks.push("extra credit".into());
        }
        remarks.join(", ")
    }
}

impl ExerciseList {
    pub fn json(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(&ListDocument {
            format: JSON_FORMAT,
            totals: self.totals(),
            exercises: &self.exercises,
        })
    }

    pub fn render(&self, width: usize) -> String {
        let mut page = Page::new(width);
        page.append(&(self.rows(width).join("\n") + "\n"));
        page.gap();
        if self
            .exercises
            .iter()
            .any(ListedExercise::has_several_labels)
        {
            page.heading("* Some functions have another AI label; the lesson names them.");
        }
        page.heading(&format!("{}.", self.progress()));
        for sentence in self.totals().sentences() {
            page.heading(&sentence);
        }
        if let Some(ListedExercise { id, name, .. }) = self.current() {
            page.heading(&format!("You are at {id} {name}: `grader check {id}`"));
        }
        page.finish()
    }

    /// The first exercise that does not pass yet.
    pub fn current(&self) -> Option<&ListedExercise> {
        self.exercises.iter().find(|exercise| !exercise.passed())
    }

    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.exercises
            .iter()
            .position(|exercise| exercise.name == name)
    }

    pub fn progress(&self) -> String {
        let passing = self.exercises.iter().filter(|exercise| exercise.passed());
        self.totals()
            .progress(passing.count(), self.exercises.len())
    }

    /// One line for each exercise, with a last column for the rubric if there is room for it.
    pub fn rows(&self, width: usize) -> Vec<String> {
        let rubric_width = self.column_width(ListedExercise::rubric_cell);
        let room = width.saturating_sub(rubric_width + COLUMN_GAP);
        if rubric_width == 0 || room < MIN_ROW_WIDTH {
            return self.rows_without_rubric(width);
        }
        let mut rows = self.rows_without_rubric(room);
        let widest_row = rows.iter().map(|row| display_width(row)).max().unwrap_or(0);
        for (row, exercise) in rows.iter_mut().zip(&self.exercises) {
            let whole = pad(row, widest_row + COLUMN_GAP) + &exercise.rubric_cell();
            *row = whole.trim_end().into();
        }
        rows
    }

    /// Where room is short, an exercise's status is told by its sign alone.
    fn rows_without_rubric(&self, width: usize) -> Vec<String> {
        let id_width = self.column_width(|exercise| exercise.id.clone());
        let name_cell =
            |exercise: &ListedExercise| format!("{:>id_width$} {}", exercise.id, exercise.name);
        let points_width = self.column_width(ListedExercise::points_cell);
        let label_width = self.column_width(ListedExercise::label_cell);
        let room = width.saturating_sub(points_width + label_width + FRAME_WIDTH);
        let name_width = self.column_width(name_cell).min(room.max(MIN_NAME_WIDTH));
        let has_room_for_status = name_width + STATUS_WIDTH <= room;

        let mut rows = Vec::new();
        for exercise in &self.exercises {
            let name = pad(&clip(&name_cell(exercise), name_width), name_width);
            let mut row = format!("{} {name}  ", mark(exercise.status));
            if has_room_for_status {
                row += &pad(exercise.status_cell(), STATUS_WIDTH);
            }
            let points = exercise.points_cell();
            rows.push(format!(
                "{row}{points:>points_width$}  {}",
                exercise.label_cell()
            ));
        }
        rows
    }

    fn column_width(&self, cell: impl Fn(&ListedExercise) -> String) -> usize {
        let widths = self.exercises.iter().map(|exercise| cell(exercise).len());
        widths.max().unwrap_or(0)
    }

    fn totals(&self) -> Totals {
        Totals::of(self.exercises.iter().map(|exercise| ExercisePoints {
            rubric: &exercise.rubric,
            score: exercise.score,
            max_score: exercise.max_score,
        }))
    }
}

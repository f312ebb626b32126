//! Every exercise with its state, score and AI label. The JSON fields are an interface.

use super::rubrics::ShownRubric;
use super::terminal::mark;
use super::terminal::page::{Page, clip, pad};
use super::totals::{Earned, Totals};
use crate::course::id::ExerciseId;
use crate::course::settings::{AiLabel, ExerciseSettings};
use crate::judge::verdict::ExerciseStatus;
use crate::support::words::join;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use textwrap::core::display_width;

const STATE_WIDTH: usize = "not started  ".len();
/// A row's sign and the spaces between its columns.
const FRAME_WIDTH: usize = 6;
const MIN_NAME_WIDTH: usize = 8;
const MIN_ROW_WIDTH: usize = 32;
const CELL_GAP: usize = 2;

const FORMAT: u32 = 1;

#[derive(Debug, Default, Deserialize)]
pub struct Listing {
    pub exercises: Vec<Entry>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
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
    rubric: ShownRubric,
}

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    #[serde(flatten)]
    totals: Totals,
    exercises: &'a [Entry],
}

/// Such as `+3 by staff, weight 1.5`.
fn rubric_cell(rubric: &ShownRubric) -> String {
    let has_groups = !rubric.staff_groups.is_empty();
    let staff = has_groups.then(|| format!("+{} by staff", rubric.staff_points()));
    let weight = rubric.weight.map(|weight| format!("weight {weight}"));
    let credit = rubric.extra_credit.then(|| "extra credit".into());
    join([staff, weight, credit].into_iter().flatten(), ", ")
}

impl Entry {
    pub(crate) fn of(
        id: &ExerciseId,
        settings: &ExerciseSettings,
        rubric: ShownRubric,
        status: ExerciseStatus,
        score: u32,
        max_score: u32,
    ) -> Self {
        Self {
            id: id.digits().to_owned(),
            name: id.name.clone(),
            title: settings.title.clone(),
            status,
            score,
            max_score,
            ai: settings.ai,
            ai_by_function: settings.ai_exceptions().into_iter().collect(),
            rubric,
        }
    }

    pub fn passed(&self) -> bool {
        self.status == ExerciseStatus::Passed
    }

    fn label(&self) -> String {
        let varies = !self.ai_by_function.is_empty();
        format!("{}{}", self.ai, if varies { "*" } else { "" })
    }
}

impl Listing {
    pub fn json(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(&Document {
            format: FORMAT,
            totals: self.totals(),
            exercises: &self.exercises,
        })
    }

    /// The first exercise that does not pass yet.
    pub fn current(&self) -> Option<&Entry> {
        self.exercises.iter().find(|entry| !entry.passed())
    }

    pub fn progress(&self) -> String {
        let passing = self.exercises.iter().filter(|entry| entry.passed()).count();
        self.totals().progress(passing, self.exercises.len())
    }

    /// One line for each exercise. Where room is short, the state is told by its sign alone.
    fn plain_rows(&self, width: usize) -> Vec<String> {
        let widest = |text: &dyn Fn(&Entry) -> String| {
            let lengths = self.exercises.iter().map(|entry| text(entry).len());
            lengths.max().unwrap_or(0)
        };
        let id_width = widest(&|entry| entry.id.clone());
        let name = |entry: &Entry| format!("{:>id_width$} {}", entry.id, entry.name);
        let points = |entry: &Entry| format!("{}/{}", entry.score, entry.max_score);
        let points_width = widest(&points);
        let room = width.saturating_sub(points_width + widest(&Entry::label) + FRAME_WIDTH);
        let name_width = widest(&name).min(room.max(MIN_NAME_WIDTH));
        let row = |entry: &Entry| {
            let state = match entry.status {
                _ if name_width + STATE_WIDTH > room => String::new(),
                ExerciseStatus::Passed => pad("passed", STATE_WIDTH),
                ExerciseStatus::Failed => pad("failed", STATE_WIDTH),
                ExerciseStatus::NotStarted => pad("not started", STATE_WIDTH),
            };
            let name = pad(&clip(&name(entry), name_width), name_width);
            let (sign, points, label) = (mark(entry.status), points(entry), entry.label());
            format!("{sign} {name}  {state}{points:>points_width$}  {label}")
        };
        self.exercises.iter().map(row).collect()
    }

    /// The rows, with a last column for the rubric if there is room for it.
    pub fn rows(&self, width: usize) -> Vec<String> {
        let cells = Vec::from_iter(
            self.exercises
                .iter()
                .map(|entry| rubric_cell(&entry.rubric)),
        );
        let widest = cells.iter().map(String::len).max().unwrap_or(0);
        let room = width.saturating_sub(widest + CELL_GAP);
        if widest == 0 || room < MIN_ROW_WIDTH {
            return self.plain_rows(width);
        }
        let rows = self.plain_rows(room);
        let start = rows.iter().map(|row| display_width(row)).max().unwrap_or(0) + CELL_GAP;
        let whole = |(row, cell): (&String, String)| (pad(row, start) + &cell).trim_end().into();
        rows.iter().zip(cells).map(whole).collect()
    }

    fn totals(&self) -> Totals {
        Totals::of(self.exercises.iter().map(|entry| Earned {
            rubric: &entry.rubric,
            score: entry.score,
            max_score: entry.max_score,
        }))
    }

    pub fn render(&self, width: usize) -> String {
        let mut page = Page::new(width);
        page.append(&(self.rows(width).join("\n") + "\n"));
        page.gap();
        if (self.exercises.iter()).any(|entry| !entry.ai_by_function.is_empty()) {
            page.heading("* Some functions have another AI label; the lesson names them.");
        }
        page.heading(&format!("{}.", self.progress()));
        for sentence in self.totals().sentences() {
            page.heading(&sentence);
        }
        if let Some(Entry { id, name, .. }) = self.current() {
            page.heading(&format!("You are at {id} {name}: `grader check {id}`"));
        }
        page.finish()
    }
}

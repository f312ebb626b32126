//! Draws a film's frames for a terminal.

use super::film::{Film, MoveCount};
use crate::report::terminal::Layout;
use crate::report::terminal::grid::GridDrawing;
use crate::report::terminal::page::{BAD, FAINT, GOOD, NOTICE, Page, Panel, STRONG, clip, paint};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MAX_PLOT_WIDTH: usize = 60;
/// The plot leaves this much room for the indent and for the pointer's label.
const PLOT_MARGIN: usize = 16;
/// The title and the gap below it.
const TITLE_LINES: usize = 2;

pub(crate) fn last_frame(page: &mut Page, film: &Film, layout: Layout) {
    page.panels(vec![grid_panel(film, film.steps(), layout)]);
    page.gap();
    page.line(&legend());
}

/// Draws one frame in at most `height` lines. Where lines are few, the grid comes before all else.
pub fn frame(title: &str, film: &Film, step: usize, layout: Layout, height: usize) -> String {
    let grid = grid_panel(film, step, layout);
    let has_room_for_gap = grid.len() + TITLE_LINES <= height;

    let mut page = Page::new(layout.width);
    page.append(&(paint(STRONG, clip(title, layout.width)) + "\n"));
    page.panels(vec![grid]);
    page.gap();
    page.line(&format!("{}   {}", legend(), film.summary()));
    if let Some(note) = film.note() {
        page.paragraph(&note);
    }
    page.gap();
    let plot_width = (layout.width - PLOT_MARGIN).min(MAX_PLOT_WIDTH);
    draw_plot(&mut page, &film.filled, step, plot_width);

    let text = page.finish();
    let mut lines: Vec<&str> = text.lines().collect();
    if !has_room_for_gap {
        lines.remove(TITLE_LINES - 1);
    }
    lines.truncate(height);
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}

fn legend() -> String {
    format!(
        "{} placed   {} taken back",
        paint(GOOD, "[5]"),
        paint(BAD, "[.]")
    )
}

fn grid_panel(film: &Film, step: usize, layout: Layout) -> Panel {
    let rows = film.rows(step);
    let changes = film.changes(step);
    // As a rule the last frame has the widest numbers, so its columns keep still.
    let last = film.rows(film.steps());
    let drawing = GridDrawing {
        title: &format!("step {step} of {}: {}", film.steps(), film.caption(step)),
        rows: &rows,
        marked: &changes.iter().map(|change| change.cell).collect(),
        style: match MoveCount::of(changes) {
            MoveCount { taken_back: 0, .. } => GOOD,
            MoveCount { placed: 0, .. } => BAD,
            _ => NOTICE,
        },
        like: if last.len() == rows.len() {
            &last
        } else {
            &rows
        },
        shows_zeros: false,
    };
    drawing.panel(layout)
}

/// Plots the filled cells against the steps, with a pointer at this step.
fn draw_plot(page: &mut Page, filled: &[usize], step: usize, width: usize) {
    let least = filled.iter().min().unwrap_or(&0);
    let span = (filled.iter().max().unwrap_or(&0) - least).max(1);
    let steps_a_column = filled.len().div_ceil(width);
    let bars: String = filled
        .iter()
        .step_by(steps_a_column)
        .map(|cells| BARS[(cells - least) * (BARS.len() - 1) / span])
        .collect();
    page.line(&paint(FAINT, bars));
    let indent = " ".repeat(step / steps_a_column);
    page.line(&format!("{indent}^ {} filled", filled[step]));
}

//! A film's frames for a terminal.

use super::film::{Film, as_rows, tally};
use crate::report::terminal::Layout;
use crate::report::terminal::grid::GridDrawing;
use crate::report::terminal::page::{BAD, FAINT, GOOD, NOTICE, Page, Panel, STRONG, clip, paint};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MAX_PLOT_WIDTH: usize = 60;
/// Room for the indent and for the pointer's label.
const PLOT_MARGIN: usize = 16;

pub(crate) fn last_frame(page: &mut Page, replay: &Film, width: usize) {
    page.panels(vec![grid(replay, replay.steps(), width)]);
    page.gap();
    page.line(&legend());
}

/// One frame in at most `height` lines. Where they are few, the grid comes before all else.
pub fn frame(replay: &Film, step: usize, width: usize, height: usize) -> String {
    let mut page = Page::new(width);
    page.append(&(paint(STRONG, clip(&replay.title, width)) + "\n"));
    let grid = grid(replay, step, width);
    let tall = grid.len();
    page.panels(vec![grid]);
    page.gap();
    page.line(&format!("{}   {}", legend(), replay.summary()));
    replay.notes.iter().for_each(|note| page.paragraph(note));
    page.gap();
    for line in plot(replay, step, (width - PLOT_MARGIN).min(MAX_PLOT_WIDTH)) {
        page.line(&line);
    }
    let text = page.finish();
    // The gap below the title is the first to go.
    let spare = |&(number, _): &(usize, &str)| number != 1 || tall + 2 <= height;
    let lines = text.lines().enumerate().filter(spare).take(height);
    lines.map(|(_, line)| format!("{line}\n")).collect()
}

fn legend() -> String {
    let (placed, taken_back) = (paint(GOOD, "[5]"), paint(BAD, "[.]"));
    format!("{placed} placed   {taken_back} taken back")
}

fn grid(replay: &Film, step: usize, width: usize) -> Panel {
    let (rows, changes) = (as_rows(&replay.frames[step]), replay.changes(step));
    // The last frame has the widest numbers as a rule, so the columns keep still.
    let last = as_rows(&replay.frames[replay.steps()]);
    let drawing = GridDrawing {
        title: &format!(
            "step {step} of {}: {}",
            replay.steps(),
            replay.caption(step)
        ),
        rows: &rows,
        marked: &changes.iter().map(|change| change.cell).collect(),
        style: match tally(&changes) {
            (_, 0) => GOOD,
            (0, _) => BAD,
            _ => NOTICE,
        },
        like: if last.len() == rows.len() {
            &last
        } else {
            &rows
        },
        shows_zeros: false,
    };
    let blocks = replay.blocks;
    drawing.panel(Layout { width, blocks })
}

/// Filled cells against steps, with a pointer at this one.
fn plot(replay: &Film, step: usize, width: usize) -> [String; 2] {
    let filled = &replay.filled;
    let low = filled.iter().min().unwrap_or(&0);
    let span = (filled.iter().max().unwrap_or(&0) - low).max(1);
    let per_column = filled.len().div_ceil(width);
    let bar = |steps: &[usize]| BARS[(steps[0] - low) * (BARS.len() - 1) / span];
    let pointer = " ".repeat(step / per_column);
    [
        paint(
            FAINT,
            filled.chunks(per_column).map(bar).collect::<String>(),
        ),
        format!("{pointer}^ {} filled", filled[step]),
    ]
}

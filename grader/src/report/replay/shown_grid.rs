//! Chooses the grid to draw at a step of a recording, and the cells to mark in it.
//!
//! Only cells that are known are marked. An access of the form `grid[row][col]` is recorded, and
//! other writes are found by comparing two steps. A line may read and write further cells.

use super::grids::{Cells, GridInValue, changed_cells, grids_in};
use crate::course::values::value::Rows;
use crate::diagnose::recording::map::AccessKind;
use crate::diagnose::recording::trace::{CallFrame, Step, Trace, TracedVariable};
use crate::support::words::join;

/// A grid is looked for in this many of the innermost calls.
const MAX_SEARCHED_CALLS: usize = 8;
/// A legend counts more cells than this, and does not list them.
const MAX_LISTED_CELLS: usize = 3;

/// A grid as it is before the step's line runs.
pub(crate) struct ShownGrid {
    pub name: String,
    pub rows: Rows,
    pub read: Cells,
    pub written: Cells,
    /// The cells that have changed since the step before.
    pub changed: Cells,
}

/// Why a cell is marked.
#[derive(Clone, Copy)]
pub(crate) enum CellMark {
    Read,
    Written,
    Changed,
}

impl CellMark {
    pub const ALL: [Self; 3] = [Self::Read, Self::Written, Self::Changed];

    fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Written => "writes",
            Self::Changed => "just changed",
        }
    }
}

impl ShownGrid {
    pub fn unmarked(name: String, rows: Rows) -> Self {
        Self {
            name,
            rows,
            read: Cells::new(),
            written: Cells::new(),
            changed: Cells::new(),
        }
    }

    /// The grid that the step's line uses, or else the one that has changed last. It is taken from
    /// the innermost call that has any.
    pub fn at(trace: &Trace, at: usize) -> Option<Self> {
        let step = &trace.steps[at];
        let mut calls = step.frame.stack().take(MAX_SEARCHED_CALLS);
        calls.find_map(|frame| {
            let (variable, grid) = likeliest_grid(trace, step, frame)?;
            let mut shown = Self::unmarked(grid.name, grid.rows);
            if frame.depth == step.frame.depth {
                shown.mark(trace, at, variable);
            }
            Some(shown)
        })
    }

    pub fn cells(&self, mark: CellMark) -> &Cells {
        match mark {
            CellMark::Read => &self.read,
            CellMark::Written => &self.written,
            CellMark::Changed => &self.changed,
        }
    }

    /// A phrase such as `reads (0, 1)` for each of these marks that some cell has.
    pub fn legend(&self, marks: &[CellMark]) -> Vec<String> {
        let phrase = |&mark: &CellMark| match self.cells(mark).len() {
            0 => None,
            1..=MAX_LISTED_CELLS => {
                let cells = self.cells(mark).iter().map(|cell| format!("{cell:?}"));
                Some(format!("{} {}", mark.verb(), join(cells, " ")))
            }
            many => Some(format!("{} {many} cells", mark.verb())),
        };
        marks.iter().filter_map(phrase).collect()
    }

    /// Marks this grid, which lies in a variable of the step's innermost call.
    fn mark(&mut self, trace: &Trace, at: usize, variable: &TracedVariable) {
        let rows_at = |step: &Step| {
            let text = &step.frame.variable(variable.id)?.text;
            let mut grids = grids_in(trace.name(variable), text).into_iter();
            Some(grids.find(|grid| grid.name == self.name)?.rows)
        };
        let step = &trace.steps[at];
        self.read = accessed_cells(trace, step, &self.name, AccessKind::Read);
        self.written = accessed_cells(trace, step, &self.name, AccessKind::Write);
        if let Some(before) = trace.previous_in_call(at).and_then(rows_at) {
            self.changed = changed_cells(&before, &self.rows);
        }
        if let Some(after) = trace.next_if_in_call(at).and_then(rows_at) {
            self.written.extend(changed_cells(&self.rows, &after));
        }
    }
}

/// The grid of this call that matters most at the step, with the variable that holds it.
fn likeliest_grid<'t>(
    trace: &Trace,
    step: &Step,
    frame: &'t CallFrame,
) -> Option<(&'t TracedVariable, GridInValue)> {
    let all = trace.variables(frame).into_iter().flat_map(|variable| {
        let grids = grids_in(trace.name(variable), &variable.text);
        grids.into_iter().map(move |grid| (variable, grid))
    });
    all.max_by_key(|(variable, grid)| {
        let has = |kind| !accessed_cells(trace, step, &grid.name, kind).is_empty();
        let is_written = has(AccessKind::Write);
        let is_used = is_written || has(AccessKind::Read);
        (is_written, is_used, variable.since)
    })
}

/// The cells of a grid that the step's line names in this way.
fn accessed_cells(trace: &Trace, step: &Step, grid: &str, kind: AccessKind) -> Cells {
    let uses = step.cells.iter().filter(|used| {
        let access = &trace.map.accesses[used.access];
        access.grid == grid && access.kind == kind
    });
    uses.map(|used| used.cell).collect()
}

//! Chooses the grid to draw at a step of a recording, and the cells to mark in it.
//!
//! Only cells that are known are marked. An access of the form `grid[row][col]` is recorded, and
//! other writes are found by comparing two steps. A line may read and write further cells.

use super::grids::{Cells, GridInValue, changed_cells, grid_of, grids_in};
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
    /// The cells in which an answer is not the expected one.
    pub differing: Cells,
}

/// Why a cell is marked.
#[derive(Clone, Copy)]
pub(crate) enum CellMark {
    Read,
    Written,
    Changed,
    Differing,
}

impl CellMark {
    pub const ALL: [Self; 4] = [Self::Read, Self::Written, Self::Changed, Self::Differing];

    fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Written => "writes",
            Self::Changed => "just changed",
            Self::Differing => "differs at",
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
            differing: Cells::new(),
        }
    }

    /// The grid that the step's line uses, or else the one that has changed last. It is taken from
    /// the innermost call that has any whose value is known.
    ///
    /// Grids of the shape that the calls were given go before all others, which are mostly notes.
    pub fn at(trace: &Trace, at: usize) -> Option<Self> {
        let step = &trace.steps[at];
        let calls = || step.frame.stack().take(MAX_SEARCHED_CALLS);
        let mut given = calls().flat_map(|frame| &*frame.arguments);
        let given = given.find_map(|argument| grids_in("", &argument.text).into_iter().next());
        let is_like_given = |rows: &Rows| {
            given
                .as_ref()
                .is_some_and(|given| given.rows.len() == rows.len())
        };
        let among = |fits: &dyn Fn(&Rows) -> bool| {
            let result = step.shown_result().and_then(grid_of).filter(fits);
            let result = result.map(|rows| Self::unmarked("(result)".into(), rows));
            result.or_else(|| {
                calls().find_map(|frame| {
                    let (variable, grid) = likeliest_grid(trace, step, frame, fits)?;
                    let mut shown = Self::unmarked(grid.name, grid.rows);
                    if frame.depth == step.frame.depth {
                        shown.mark(trace, at, variable);
                    }
                    Some(shown)
                })
            })
        };
        among(&is_like_given).or_else(|| among(&|_| true))
    }

    /// Gives the expected grid first.
    pub fn compared(subject: &str, expected: &str, actual: &str) -> Option<[Self; 2]> {
        let [expected, actual] = [grid_of(expected)?, grid_of(actual)?];
        let differing = &changed_cells(&expected, &actual) | &changed_cells(&actual, &expected);
        Some(
            [("expected", expected), (subject, actual)].map(|(name, rows)| Self {
                differing: differing.clone(),
                ..Self::unmarked(format!("({name})"), rows)
            }),
        )
    }

    pub fn cells(&self, mark: CellMark) -> &Cells {
        match mark {
            CellMark::Read => &self.read,
            CellMark::Written => &self.written,
            CellMark::Changed => &self.changed,
            CellMark::Differing => &self.differing,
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
        let rows_in = |frame: &CallFrame| {
            let text = &trace.variable(frame, variable.id)?.text;
            let mut grids = grids_in(trace.name(variable), text).into_iter();
            Some(grids.find(|grid| grid.name == self.name)?.rows)
        };
        let step = &trace.steps[at];
        self.read = accessed_cells(trace, step, &self.name, AccessKind::Read);
        self.written = accessed_cells(trace, step, &self.name, AccessKind::Write);
        if let Some(before) = step.earlier.as_deref().and_then(rows_in) {
            self.changed = changed_cells(&before, &self.rows);
        }
        if let Some(after) = trace
            .next_if_in_call(at)
            .and_then(|next| rows_in(&next.frame))
        {
            self.written.extend(changed_cells(&self.rows, &after));
        }
    }
}

/// The grid of this call that matters most at the step, with the variable that holds it.
fn likeliest_grid<'t>(
    trace: &'t Trace,
    step: &Step,
    frame: &'t CallFrame,
    fits: &dyn Fn(&Rows) -> bool,
) -> Option<(&'t TracedVariable, GridInValue)> {
    let known = trace
        .facts(step, frame)
        .into_iter()
        .filter_map(|fact| fact.value);
    let all = known.flat_map(|variable| {
        let mut grids = grids_in(trace.name(variable), &variable.text);
        grids.retain(|grid| fits(&grid.rows));
        grids.into_iter().map(move |grid| (variable, grid))
    });
    all.max_by_key(|(variable, grid)| {
        let has = |kind| !accessed_cells(trace, step, &grid.name, kind).is_empty();
        let is_written = has(AccessKind::Write);
        let is_used = is_written || has(AccessKind::Read);
        // Of one struct's grids, the fuller is the one that is played on.
        let filled = grid
            .rows
            .iter()
            .flatten()
            .filter(|&&cell| cell != 0)
            .count();
        (is_written, is_used, variable.since, filled)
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

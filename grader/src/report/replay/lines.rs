//! A recording as the players show it, step by step.

use super::grids::{Cells, changed_cells, grids_in};
use crate::course::values::value::Rows;
use crate::diagnose::recording::MAX_DEPTH;
use crate::diagnose::recording::map::SiteKind;
use crate::diagnose::recording::trace::{Cut, Frame, State, Step, Trace, Variable};
use crate::support::words::{count, join, shorten};
use serde::Serialize;

/// Of a deeper stack, only the innermost are listed.
const MAX_CALLS: usize = 8;
const MAX_RESULT_CHARS: usize = 100;
const LISTED_CELLS: usize = 3;

pub(crate) struct LineReplay {
    pub trace: Trace,
    /// How the call ends, as a sentence. It is not taken from the recording.
    ending: Option<String>,
    /// The steps that follow a choice's being taken back, in order.
    pub backtracks: Vec<usize>,
}

#[derive(Serialize)]
pub(crate) struct ShownVariable<'t> {
    pub name: &'t str,
    pub text: &'t str,
    pub changed: bool,
    pub stale: bool,
}

#[derive(Serialize)]
pub(crate) struct ShownCall {
    pub call: String,
    pub line: u32,
}

/// As it is before its line runs.
pub(crate) struct ShownGrid {
    pub name: String,
    pub rows: Rows,
    /// These two hold what is known. The line may read and write other cells too.
    pub read: Cells,
    pub written: Cells,
    /// Since the step before.
    pub changed: Cells,
}

/// How deep a loop lies: in calls, and then in the loops of its function.
pub(crate) type Nesting = (usize, usize);

impl LineReplay {
    pub fn new(trace: Trace, ending: Option<String>) -> Self {
        let mut lines = Self {
            trace,
            ending,
            backtracks: Vec::new(),
        };
        // The first of these signs that the call shows at all is taken for its way to go back.
        for is_sign in [
            Self::empties_a_cell,
            Self::fails_in_recursion,
            Self::shortens_a_list,
        ] {
            if lines.backtracks.is_empty() {
                lines.backtracks = (1..=lines.last())
                    .filter(|&at| is_sign(&lines, at))
                    .collect();
            }
        }
        lines
    }

    pub fn last(&self) -> usize {
        self.trace.steps.len() - 1
    }

    pub fn step(&self, at: usize) -> &Step {
        &self.trace.steps[at]
    }

    /// What is missing from it.
    pub fn notes(&self) -> Vec<String> {
        let (trace, mut notes) = (&self.trace, Vec::new());
        let steps = count(trace.last().number, "step");
        notes.extend(trace.cut.map(|cut| match cut {
            Cut::Steps => format!("The recording was cut at its limit of {steps}."),
            Cut::Depth => format!("The recording was cut at a depth of {MAX_DEPTH} calls."),
            Cut::Resources => {
                format!("The recording was cut after {steps}, at its limit of time or memory.")
            }
        }));
        let left_out = trace.last().number - trace.steps.len();
        if left_out > 0 {
            let left_out = count(left_out, "step");
            notes.push(format!(
                "Its start and its end are kept, without the {left_out} between."
            ));
        }
        if !trace.has_variables {
            notes.push(
                "Only lines are shown, as this code's variables could not be recorded.".into(),
            );
        }
        notes
    }

    pub fn caption(&self, at: usize) -> String {
        let (step, trace) = (self.step(at), &self.trace);
        let (frame, site) = (&step.frame, trace.site(&step.frame));
        let function = &trace.map.functions[frame.function].name;
        let mut parts = Vec::new();
        if let Some(before) = at.checked_sub(1)
            && let left_out @ 1.. = step.number - self.step(before).number - 1
        {
            parts.push(format!(
                "after {} that are left out",
                count(left_out, "step")
            ));
        }
        match (step.result.as_deref(), site.kind, frame.turns.last()) {
            (Some("" | "()"), ..) | (_, SiteKind::End, _) => {
                parts.push(format!("{function} returns"))
            }
            (Some(result), ..) => {
                parts.push(format!(
                    "{function} returns {}",
                    shorten(result, MAX_RESULT_CHARS)
                ));
            }
            (_, SiteKind::Turn, Some(turn)) => {
                parts.push(format!("turn {} of this loop", turn.count))
            }
            _ if step.number == frame.first_step => parts.push(format!("{function} starts")),
            _ => {}
        }
        if at == self.last() {
            match (trace.cut, &self.ending) {
                (Some(_), _) => parts = vec!["the recording was cut here".into()],
                (None, Some(_)) if step.result.is_none() && site.kind != SiteKind::End => {
                    parts.clear()
                }
                _ => {}
            }
            parts.extend(self.ending.clone());
        }
        match parts.is_empty() {
            true => format!("line {} is next", site.line),
            false => parts.join("; "),
        }
    }

    pub fn variables(&self, at: usize) -> Vec<ShownVariable<'_>> {
        let step = self.step(at);
        // Calls that its last line has made lie between two steps of a frame.
        let since = self
            .before_in_frame(at)
            .map_or(step.frame.first_step, |it| it.number + 1);
        let variables = self.trace.variables(&step.frame).into_iter();
        let shown = variables.map(|it| ShownVariable {
            name: self.trace.name(it),
            text: &it.text,
            changed: it.since >= since && it.state == State::Known,
            stale: it.state == State::Stale,
        });
        shown.collect()
    }

    /// The innermost first.
    pub fn calls(&self, at: usize) -> Vec<ShownCall> {
        let shown = |frame: &Frame| ShownCall {
            call: self.trace.call(frame),
            line: self.trace.site(frame).line,
        };
        self.step(at)
            .frame
            .stack()
            .take(MAX_CALLS)
            .map(shown)
            .collect()
    }

    /// The one that the line uses, or else the one that has changed last in the innermost call.
    pub fn grid(&self, at: usize) -> Option<ShownGrid> {
        let (step, accesses) = (self.step(at), &self.trace.map.accesses);
        let uses = |name: &str, is_write: Option<bool>| -> Cells {
            let uses = step.cells.iter().filter(|it| {
                let access = &accesses[it.access];
                access.grid == name && is_write.is_none_or(|it| it == access.is_write)
            });
            uses.map(|it| it.cell).collect()
        };
        let (frame, variable, name, rows) =
            step.frame.stack().take(MAX_CALLS).find_map(|frame| {
                let grids = self
                    .trace
                    .variables(frame)
                    .into_iter()
                    .flat_map(|variable| {
                        let grids = grids_in(self.trace.name(variable), &variable.text).into_iter();
                        grids.map(move |(name, rows)| (frame, variable, name, rows))
                    });
                grids.max_by_key(|(_, variable, name, _)| {
                    let is_written = !uses(name, Some(true)).is_empty();
                    (is_written, !uses(name, None).is_empty(), variable.since)
                })
            })?;
        let mut grid = ShownGrid {
            name,
            rows,
            read: Cells::new(),
            written: Cells::new(),
            changed: Cells::new(),
        };
        if frame.depth == step.frame.depth {
            let rows_at = |step: &Step| self.rows_in(&step.frame, variable, &grid.name);
            let next = self
                .trace
                .steps
                .get(at + 1)
                .filter(|it| is_next_in_frame(step, it));
            let before = self.before_in_frame(at).and_then(rows_at);
            let written = next
                .and_then(rows_at)
                .map(|next| changed_cells(&grid.rows, &next));
            grid.changed = before.map_or(Cells::new(), |it| changed_cells(&it, &grid.rows));
            grid.written = &written.unwrap_or_default() | &uses(&grid.name, Some(true));
            grid.read = uses(&grid.name, Some(false));
        }
        Some(grid)
    }

    /// That of the innermost loop under way.
    pub fn nesting(&self, at: usize) -> Option<Nesting> {
        let mut stack = self.step(at).frame.stack();
        let frame = stack.find(|it| !it.turns.is_empty())?;
        Some((frame.depth, frame.turns.len()))
    }

    pub fn is_turn(&self, at: usize) -> bool {
        self.trace.site(&self.step(at).frame).kind == SiteKind::Turn
    }

    /// These two end at the last step.
    pub fn over(&self, at: usize) -> usize {
        self.next_no_deeper_than(at, self.step(at).frame.depth)
    }

    pub fn out(&self, at: usize) -> usize {
        self.next_no_deeper_than(at, self.step(at).frame.depth - 1)
    }

    fn next_no_deeper_than(&self, at: usize, depth: usize) -> usize {
        let mut later = at + 1..self.last();
        later
            .find(|&it| self.step(it).frame.depth <= depth)
            .unwrap_or(self.last())
    }

    /// Of the loop under way, or of one around it.
    pub fn next_turn(&self, at: usize) -> Option<usize> {
        let now = self.nesting(at);
        (at + 1..=self.last())
            .find(|&it| self.is_turn(it) && (now.is_none() || self.nesting(it) <= now))
    }

    pub fn next_backtrack(&self, at: usize) -> Option<usize> {
        self.backtracks.iter().copied().find(|&it| it > at)
    }

    /// All that was printed before the step, as far as it is kept.
    pub fn printed(&self, at: usize) -> String {
        self.trace.steps[..=at]
            .iter()
            .map(|it| &*it.printed)
            .collect()
    }

    fn rows_in(&self, frame: &Frame, like: &Variable, name: &str) -> Option<Rows> {
        let variable = frame.variables.iter().find(|it| it.number == like.number)?;
        let mut grids = grids_in(self.trace.name(variable), &variable.text).into_iter();
        Some(grids.find(|(known, _)| known == name)?.1)
    }

    fn before_in_frame(&self, at: usize) -> Option<&Step> {
        let (frame, earlier) = (&self.step(at).frame, self.trace.steps[..at].iter().rev());
        let mut since_its_start = earlier.take_while(|it| it.number >= frame.first_step);
        since_its_start.find(|it| it.frame.depth == frame.depth)
    }

    /// The variables that the call's line before has changed, with their texts before and now.
    fn changes(&self, at: usize) -> impl Iterator<Item = (&str, &str)> {
        let now = self.step(at);
        let changed = (now.frame.variables.iter()).filter(|it| it.since == now.number);
        changed.filter_map(move |new| {
            let before = &self.before_in_frame(at)?.frame;
            let old = before.variables.iter().find(|it| it.number == new.number)?;
            // One that is declared anew has taken nothing back.
            let is_in_scope = self.trace.site(before).scope.contains(&new.number);
            (is_in_scope && !self.is_turn(at)).then_some((&*old.text, &*new.text))
        })
    }

    fn empties_a_cell(&self, at: usize) -> bool {
        self.changes(at).any(|(old, new)| {
            let mut pairs = grids_in("", old).into_iter().zip(grids_in("", new));
            pairs.any(|((_, old), (_, new))| {
                let mut cells = old.iter().flatten().zip(new.iter().flatten());
                cells.any(|(&old, &new)| old != 0 && new == 0)
            })
        })
    }

    fn fails_in_recursion(&self, at: usize) -> bool {
        let Step { frame, result, .. } = self.step(at);
        let is_failure = |it: &str| ["None", "false"].contains(&it) || it.starts_with("Err(");
        result.as_deref().is_some_and(is_failure)
            && frame
                .stack()
                .skip(1)
                .any(|it| it.function == frame.function)
    }

    fn shortens_a_list(&self, at: usize) -> bool {
        self.changes(at).any(|(old, new)| {
            let rest = new
                .strip_suffix(']')
                .and_then(|start| old.strip_prefix(start));
            rest.is_some_and(|rest| rest.starts_with(", ") || new == "[]")
        })
    }
}

fn is_next_in_frame(step: &Step, next: &Step) -> bool {
    next.number == step.number + 1
        && (next.frame.first_step, next.frame.depth) == (step.frame.first_step, step.frame.depth)
}

impl ShownGrid {
    /// Such as `reads (0, 1), writes (2, 2)`. There is a part for each kind of mark.
    pub fn legend(&self) -> Vec<String> {
        let part = |(verb, cells): (&str, &Cells)| match cells.len() {
            0 => None,
            1..=LISTED_CELLS => {
                let cells = cells.iter().map(|cell| format!("{cell:?}"));
                Some(format!("{verb} {}", join(cells, " ")))
            }
            many => Some(format!("{verb} {many} cells")),
        };
        let kinds = [
            ("reads", &self.read),
            ("writes", &self.written),
            ("just changed", &self.changed),
        ];
        kinds.into_iter().filter_map(part).collect()
    }
}

//! A recording as the players show it: what there is to say of each step, and where each key leads.
//!
//! A step is named by its position `at` among the steps that are kept.

use super::backtracks;
use super::shown_grid::ShownGrid;
use crate::diagnose::recording::map::SiteKind;
use crate::diagnose::recording::trace::{
    Cut, Detail, MAX_DEPTH, Step, StepResult, Trace, ValueState,
};
use crate::support::words::{count, shorten};
use serde::Serialize;

/// Only this many of the innermost calls are listed.
const MAX_CALLS: usize = 8;
const MAX_RESULT_CHARS: usize = 100;

pub(crate) struct LineReplay {
    pub trace: Trace,
    /// How the call ends, if it fails. This comes from the build without probes.
    ending: Option<String>,
    /// The positions of the backtracks, in order.
    backtracks: Vec<usize>,
}

#[derive(Serialize)]
pub(crate) struct ShownVariable<'t> {
    pub name: &'t str,
    pub text: &'t str,
    /// Whether the call's line before has changed it.
    pub changed: bool,
    pub stale: bool,
}

#[derive(Serialize)]
pub(crate) struct ShownCall {
    pub call: String,
    pub line: u32,
}

/// How deep a loop lies. A loop in a deeper call is deeper than any loop of its callers.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct LoopDepth {
    pub calls: usize,
    /// The depth among the loops of its own function.
    pub loops: usize,
}

impl LineReplay {
    pub fn new(trace: Trace, ending: Option<String>) -> Self {
        Self {
            backtracks: backtracks::find(&trace),
            trace,
            ending,
        }
    }

    /// The position of the last step.
    pub fn last(&self) -> usize {
        self.trace.steps.len() - 1
    }

    /// How many steps the call has made, with those that are not kept.
    pub fn total_steps(&self) -> usize {
        self.trace.last().number
    }

    pub fn step(&self, at: usize) -> &Step {
        &self.trace.steps[at]
    }

    /// Says what is missing from the recording.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(cut) = self.trace.cut {
            let steps = count(self.total_steps(), "step");
            notes.push(match cut {
                Cut::Steps => format!("The recording was cut at its limit of {steps}."),
                Cut::Depth => format!("The recording was cut at a depth of {MAX_DEPTH} calls."),
                Cut::TimeOrMemory => {
                    format!("The recording was cut after {steps}, at its limit of time or memory.")
                }
            });
        }
        let left_out = self.total_steps() - self.trace.steps.len();
        if left_out > 0 {
            let steps = count(left_out, "step");
            notes.push(format!(
                "Its start and its end are kept, without the {steps} between."
            ));
        }
        if self.trace.detail == Detail::LinesOnly {
            notes.push(
                "Only lines are shown, as this code's variables could not be recorded.".into(),
            );
        }
        notes
    }

    /// Says what happens at a step. The last step's caption also tells how the call ends.
    pub fn caption(&self, at: usize) -> String {
        let step = self.step(at);
        let site = self.trace.site(&step.frame);
        let mut parts = Vec::new();
        parts.extend(self.gap_before(at));
        parts.extend(self.event(step));
        if at == self.last() {
            let returns = step.result.is_some() || site.kind == SiteKind::End;
            if self.trace.cut.is_some() {
                parts = vec!["the recording was cut here".into()];
            } else if self.ending.is_some() && !returns {
                parts.clear();
            }
            parts.extend(self.ending.clone());
        }
        if parts.is_empty() {
            format!("line {} is next", site.line)
        } else {
            parts.join("; ")
        }
    }

    fn gap_before(&self, at: usize) -> Option<String> {
        let left_out = self.step(at).number - self.step(at.checked_sub(1)?).number - 1;
        (left_out > 0).then(|| format!("after {} that are left out", count(left_out, "step")))
    }

    /// Says that a call or a turn begins at this step, or that a call ends.
    fn event(&self, step: &Step) -> Option<String> {
        let function = self.trace.function_name(&step.frame);
        let kind = self.trace.site(&step.frame).kind;
        match &step.result {
            _ if kind == SiteKind::End => Some(format!("{function} returns")),
            Some(StepResult::Shown(result)) if &**result != "()" => {
                let result = shorten(result, MAX_RESULT_CHARS);
                Some(format!("{function} returns {result}"))
            }
            Some(_) => Some(format!("{function} returns")),
            None if kind == SiteKind::Turn
                && let Some(turn) = step.frame.turns.last() =>
            {
                Some(format!("turn {} of this loop", turn.count))
            }
            None => (step.number == step.frame.first_step).then(|| format!("{function} starts")),
        }
    }

    pub fn variables(&self, at: usize) -> Vec<ShownVariable<'_>> {
        let frame = &self.step(at).frame;
        // The calls that a line makes lie between two steps of its own call.
        let first_new_step = match self.trace.previous_in_call(at) {
            Some(previous) => previous.number + 1,
            None => frame.first_step,
        };
        let variables = self.trace.variables(frame).into_iter();
        variables
            .map(|variable| ShownVariable {
                name: self.trace.name(variable),
                text: &variable.text,
                changed: variable.since >= first_new_step && variable.state == ValueState::Known,
                stale: variable.state == ValueState::Stale,
            })
            .collect()
    }

    /// The calls under way, the innermost first.
    pub fn calls(&self, at: usize) -> Vec<ShownCall> {
        let innermost = self.step(at).frame.stack().take(MAX_CALLS);
        innermost
            .map(|frame| ShownCall {
                call: self.trace.written_call(frame),
                line: self.trace.site(frame).line,
            })
            .collect()
    }

    pub fn grid(&self, at: usize) -> Option<ShownGrid> {
        ShownGrid::at(&self.trace, at)
    }

    /// All that was printed before the step, as far as it is kept.
    pub fn printed(&self, at: usize) -> String {
        let steps = self.trace.steps[..=at].iter();
        steps.map(|step| step.printed.as_str()).collect()
    }

    /// The depth of the innermost loop under way.
    pub fn loop_depth(&self, at: usize) -> Option<LoopDepth> {
        let mut stack = self.step(at).frame.stack();
        let frame = stack.find(|frame| !frame.turns.is_empty())?;
        Some(LoopDepth {
            calls: frame.depth,
            loops: frame.turns.len(),
        })
    }

    pub fn is_turn(&self, at: usize) -> bool {
        self.trace.site(&self.step(at).frame).kind == SiteKind::Turn
    }

    pub fn is_backtrack(&self, at: usize) -> bool {
        self.backtracks.binary_search(&at).is_ok()
    }

    /// The next step that is not inside a call which this step makes, or else the last step.
    pub fn over(&self, at: usize) -> usize {
        self.next_no_deeper_than(at, self.step(at).frame.depth)
    }

    /// The caller's next step, or else the last step.
    pub fn out(&self, at: usize) -> usize {
        self.next_no_deeper_than(at, self.step(at).frame.depth - 1)
    }

    fn next_no_deeper_than(&self, at: usize, depth: usize) -> usize {
        (at + 1..self.last())
            .find(|&later| self.step(later).frame.depth <= depth)
            .unwrap_or(self.last())
    }

    /// The next turn of the loop under way, or of one around it.
    pub fn next_turn(&self, at: usize) -> Option<usize> {
        let current = self.loop_depth(at);
        (at + 1..=self.last()).find(|&later| {
            self.is_turn(later) && (current.is_none() || self.loop_depth(later) <= current)
        })
    }

    pub fn next_backtrack(&self, at: usize) -> Option<usize> {
        self.backtracks.iter().copied().find(|&later| later > at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::recording::script::Script;
    use crate::diagnose::recording::trace::KEPT_STEPS;
    use crate::run::listening::Heard;

    #[test]
    fn a_long_call_keeps_its_start_and_its_end() {
        let mut script = Script::of("fn f(mut sum: u32) -> u32 {\nloop {\nsum += 1;\n}\n}");
        script.enter("f");
        for sum in 0..20_000 {
            script.set("sum", sum).turn(2).step(3);
        }
        script.returns(7);
        let lines = LineReplay::new(script.finish(Heard::Returned), None);

        assert_eq!(lines.trace.steps.len(), 10_000);
        assert_eq!([lines.step(0).number, lines.total_steps()], [1, 40_001]);
        assert_eq!(
            lines.notes(),
            ["Its start and its end are kept, without the 30001 steps between."]
        );
        assert_eq!(
            lines.caption(KEPT_STEPS),
            "after 30001 steps that are left out"
        );
        assert_eq!(lines.caption(lines.last()), "f returns 7");
        assert_eq!(lines.variables(lines.last())[0].text, "19999");
    }

    #[test]
    fn the_keys_pass_over_inner_calls_and_their_loops() {
        let mut script = Script::of("fn f() {\nloop {\ng();\n}\n}\nfn g() -> u8 {\nloop {}\n}");
        script.enter("f").turn(2).step(3);
        script.enter("g").turn(7).turn(7).returns(1);
        script.turn(2).step(3);
        let lines = LineReplay::new(script.finish(Heard::Stopped), None);

        assert_eq!([lines.over(0), lines.over(1), lines.out(2)], [1, 5, 5]);
        assert_eq!([lines.next_turn(1), lines.next_turn(2)], [Some(5), Some(3)]);
        assert_eq!(lines.caption(5), "turn 2 of this loop");
    }
}

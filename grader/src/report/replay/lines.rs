//! A recording as the players show it: what there is to say of each step.
//!
//! A step is named by its position `at` among the steps that are kept.

use super::backtracks::{self, BacktrackSign};
use super::shown_grid::ShownGrid;
use super::variables::{self, ShownVariable};
use crate::course::Value;
use crate::diagnose::recording::map::SiteKind;
use crate::diagnose::recording::trace::{
    CallFrame, Cut, Detail, MAX_DEPTH, Step, StepResult, Trace,
};
use crate::support::words::{count, shorten};

/// Only this many of the innermost calls are listed.
const MAX_CALLS: usize = 8;
const MAX_RESULT_CHARS: usize = 100;

pub(crate) struct LineReplay {
    pub trace: Trace,
    /// How the call ends, if it fails. This comes from the build without probes.
    ending: Option<String>,
    /// What the case expects, if the call gives something else.
    pub expected: Option<ExpectedAnswer>,
    pub(super) backtrack_sign: BacktrackSign,
}

pub(crate) struct ExpectedAnswer {
    /// What the two are of, such as "result".
    pub subject: String,
    pub expected: String,
    pub actual: String,
}

impl ExpectedAnswer {
    pub fn new(subject: String, expected: &Value, actual: &Value) -> Self {
        Self {
            subject,
            expected: expected.to_string(),
            actual: actual.to_string(),
        }
    }
}

impl LineReplay {
    pub fn new(trace: Trace, ending: Option<String>, expected: Option<ExpectedAnswer>) -> Self {
        Self {
            backtrack_sign: backtracks::sign_in(&trace),
            trace,
            ending,
            expected,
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
                "It is long, so {steps} between its start and its end are left out."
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

    /// How many steps are not kept just before this one.
    pub fn left_out_before(&self, at: usize) -> usize {
        let before = at
            .checked_sub(1)
            .map_or(0, |before| self.step(before).number);
        self.step(at).number - before - 1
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

    /// The calls under way, the innermost first.
    pub fn calls(&self, at: usize) -> Vec<&CallFrame> {
        self.step(at).frame.stack().take(MAX_CALLS).collect()
    }

    /// At the last step, the outermost call also has its answer and the expected one.
    pub fn variables<'t>(&'t self, at: usize, frame: &'t CallFrame) -> Vec<ShownVariable<'t>> {
        let mut rows = variables::of_call(&self.trace, self.step(at), frame);
        if let Some(answer) = self
            .expected_at(at)
            .filter(|_| frame.depth == self.step(at).frame.depth)
        {
            let sides = [
                (&*answer.subject, &answer.actual),
                ("expected", &answer.expected),
            ];
            rows.splice(
                0..0,
                sides.map(|(name, text)| ShownVariable {
                    changed: true,
                    ..ShownVariable::plain(format!("({name})"), text)
                }),
            );
        }
        rows
    }

    pub fn expected_at(&self, at: usize) -> Option<&ExpectedAnswer> {
        self.expected.as_ref().filter(|_| at == self.last())
    }

    /// The expected grid and the one that the call gave, with their differences marked.
    pub fn compared_grids(&self, at: usize) -> Option<[ShownGrid; 2]> {
        let answer = self.expected_at(at)?;
        ShownGrid::compared(&answer.subject, &answer.expected, &answer.actual)
    }

    pub fn grid(&self, at: usize) -> Option<ShownGrid> {
        ShownGrid::at(&self.trace, at)
    }

    /// All that was printed before the step, as far as it is kept.
    pub fn printed(&self, at: usize) -> String {
        let steps = self.trace.steps[..=at].iter();
        steps.map(|step| step.printed.as_str()).collect()
    }

    pub fn is_backtrack(&self, at: usize) -> bool {
        (self.backtrack_sign)(&self.trace.map, self.step(at))
    }
}

#[cfg(test)]
mod tests {
    use super::super::jumps::{Jump, Landing};
    use super::*;
    use crate::diagnose::recording::keeping::Keeping;
    use crate::diagnose::recording::script::Script;
    use crate::diagnose::recording::trace::KEPT_STEPS;
    use crate::run::listening::Heard;

    fn landed(lines: &LineReplay, at: usize, jump: Jump) -> Option<usize> {
        match lines.landing(at, jump) {
            Landing::At(position) => Some(lines.step(position).number),
            Landing::Nowhere => Some(0),
            Landing::Unknown => None,
        }
    }

    /// The cell is emptied at the steps 12,001 and 24,001 of 40,001.
    fn long_call(first_line: u32, keeping: Keeping<'static>) -> Trace {
        let code = "fn f(mut grid: Grid) -> u32 {\ng();\nloop {\ng();\n}\n}";
        let mut script = Script::keeping(code, keeping);
        script.enter("f").step(first_line);
        for turn in 1..20_000 {
            let cell = u8::from(turn != 6_000 && turn != 12_000);
            script.turn(3).set("grid", format!("[[{cell}]]")).step(4);
        }
        script.step(2).returns(7);
        script.finish(Heard::Returned)
    }

    #[test]
    fn a_long_call_keeps_its_start_its_end_and_its_first_backtrack() {
        let trace = long_call(2, Keeping::EndsAnd(&backtracks::empties_a_cell));
        let lines = LineReplay::new(trace, None, None);
        assert_eq!([lines.step(0).number, lines.total_steps()], [1, 40_001]);
        assert_eq!(
            lines.notes(),
            ["It is long, so 28000 steps between its start and its end are left out."]
        );
        assert_eq!(lines.left_out_before(KEPT_STEPS), 6_000);
        assert_eq!(lines.caption(lines.last()), "f returns 7");
        assert_eq!(landed(&lines, KEPT_STEPS, Jump::Backtrack), Some(12_001));
    }

    #[test]
    fn a_step_that_is_left_out_is_taken_from_a_recording_that_goes_the_same_way() {
        let mut lines = LineReplay::new(long_call(2, Keeping::Ends), None, None);
        assert_eq!(landed(&lines, 0, Jump::Backtrack), None);
        assert_eq!(landed(&lines, 0, Jump::To(24_001)), None);
        let again = |first_line| {
            long_call(
                first_line,
                Keeping::Only(9, &|_, step| step.number == 24_001),
            )
        };
        assert!(!lines.trace.merge(again(4), 9));
        assert!(lines.trace.merge(again(2), 9));
        assert_eq!(landed(&lines, 0, Jump::To(24_001)), Some(24_001));
        assert_eq!(lines.total_steps(), 40_001);
    }

    #[test]
    fn the_keys_pass_over_inner_calls_and_their_loops() {
        let mut script = Script::of("fn f() {\nloop {\ng();\n}\n}\nfn g() -> u8 {\nloop {}\n}");
        script.enter("f").turn(2).step(3);
        script.enter("g").turn(7).turn(7).returns(1);
        script.turn(2).step(3);
        let lines = LineReplay::new(script.finish(Heard::Stopped), None, None);

        let jumps = [
            (0, Jump::Over),
            (1, Jump::Over),
            (2, Jump::Out),
            (1, Jump::Turn),
            (2, Jump::Turn),
            (0, Jump::Out),
        ];
        let numbers = jumps.map(|(at, jump)| landed(&lines, at, jump).unwrap());
        assert_eq!(numbers, [2, 6, 6, 6, 4, 0]);
        assert_eq!(lines.caption(5), "turn 2 of this loop");
    }
}

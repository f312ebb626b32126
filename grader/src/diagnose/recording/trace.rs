//! The steps of one call, each with the calls under way and their variables.

use super::map::{AccessId, CodeMap, FunctionId, LoopId, MoveId, Site, SiteId, VariableId};
use crate::build::libraries::recorder::CUT;
use crate::build::rustc::diagnostic::Location;
use crate::run::listening::Heard;
use crate::support::words::{join, shorten};
use std::sync::Arc;

/// A trace keeps this many steps of a call's start, and as many of its end.
pub(crate) const KEPT_STEPS: usize = 5_000;
/// A recording ends at this depth of calls.
pub(crate) const MAX_DEPTH: usize = 1_000;
/// A call is written without the values that are longer than this.
const MAX_ARGUMENT_CHARS: usize = 30;
const MAX_VALUE_CHARS: usize = 60;
const MAX_WRITTEN_VALUES: usize = 6;

pub(crate) struct Trace {
    pub map: Arc<CodeMap>,
    /// The steps that are kept. There is at least one, and the last is where the call ended or was
    /// cut.
    pub steps: Vec<Step>,
    pub heard: Heard,
    pub cut: Option<Cut>,
    pub detail: Detail,
}

/// How much the compiler has let the probes see.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    Variables,
    LinesOnly,
}

/// The limit at which the grader ended a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cut {
    Steps,
    Depth,
    TimeOrMemory,
}

#[derive(Clone)]
pub(crate) struct Step {
    /// The step's number among all that the call made, counted from 1.
    pub number: usize,
    pub frame: Arc<CallFrame>,
    /// The same call at its step before, kept or not.
    pub earlier: Option<Arc<CallFrame>>,
    /// Whether some of the line has run since the variables were read, as at a panic.
    pub is_within_line: bool,
    /// A digest of the sites so far. Two recordings that agree in it have gone the same way.
    pub way: u64,
    /// How many grids the code has passed to `show` so far.
    pub pictures: usize,
    /// What was printed since the step before.
    pub printed: String,
    /// The result, if the innermost call returns at this step.
    pub result: Option<StepResult>,
    /// The cells that the step's line names as `grid[row][col]`.
    pub cells: Vec<CellUse>,
}

#[derive(Clone)]
pub(crate) enum StepResult {
    /// The value as `Debug` prints it.
    Shown(Arc<str>),
    /// The value has no `Debug`, or left its function where no probe stands.
    Unseen,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct CellUse {
    pub access: AccessId,
    /// The row and the column.
    pub cell: (usize, usize),
}

/// One call that is under way, as it is at one step. Steps share the frames that have not changed.
#[derive(Clone)]
pub(crate) struct CallFrame {
    pub function: FunctionId,
    /// Where the call is. It is nowhere until its first step.
    pub site: Option<SiteId>,
    /// Where the variables were last read. Only after the result is that another site.
    pub read_at: Option<SiteId>,
    /// The number of the call's latest step.
    pub latest_step: usize,
    pub caller: Option<Arc<CallFrame>>,
    /// The outermost call has the depth 1.
    pub depth: usize,
    /// The number of the call's first step, which tells it from other calls.
    pub first_step: usize,
    /// The arguments as they came in.
    pub arguments: Arc<Vec<TracedVariable>>,
    /// The last text of each variable, which holds only where the site can read that variable.
    pub variables: Arc<Vec<TracedVariable>>,
    /// The moves that have run, of variables that have no new value yet.
    pub moves: Vec<MoveId>,
    /// The turn of each loop under way, the outermost first.
    pub turns: Vec<Turn>,
}

#[derive(Clone)]
pub(crate) struct TracedVariable {
    pub id: VariableId,
    /// The value as `Debug` prints it.
    pub text: Arc<str>,
    pub kind: ValueKind,
    /// The number of the first step that has this text.
    pub since: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ValueKind {
    /// It can change only by its variable's name.
    Own,
    /// It may hold a `&mut`, or share something that changes.
    Other,
    /// The type has no `Debug`, so the text only names it.
    Opaque,
}

#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub of_loop: LoopId,
    /// Which turn this is, counted from 1.
    pub count: usize,
    /// The number of the step that began the loop's first turn.
    pub first_step: usize,
}

impl Step {
    /// The result's text, if the call returns here and its result could be read.
    pub fn shown_result(&self) -> Option<&str> {
        match self.result.as_ref()? {
            StepResult::Shown(text) => Some(text),
            StepResult::Unseen => None,
        }
    }
}

impl TracedVariable {
    /// Whether an equal text means an equal value.
    pub fn is_exact(&self) -> bool {
        self.kind != ValueKind::Opaque && !self.text.ends_with(CUT)
    }
}

impl CallFrame {
    /// This call, its caller, and so on outwards.
    pub fn stack(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |frame| frame.caller.as_deref())
    }

    /// The variables that were read at the call's latest step.
    pub fn readings<'f>(&'f self, map: &CodeMap) -> impl Iterator<Item = &'f TracedVariable> {
        let scope = self.read_at.iter().flat_map(|&site| &map.sites[site].scope);
        let read = scope.filter(|own| map.can_read(own.standing));
        read.filter_map(|own| self.last_text_of(own.id))
    }

    pub fn last_text_of(&self, id: VariableId) -> Option<&TracedVariable> {
        self.variables.iter().find(|variable| variable.id == id)
    }
}

impl Trace {
    pub fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// Whether the call has run to its end with its variables, and each step is at the position before
    /// its number.
    pub fn has_every_step(&self) -> bool {
        self.cut.is_none()
            && self.detail == Detail::Variables
            && self.last().number == self.steps.len()
    }

    /// The latest step before the one at this position that is in the same call, if it is kept.
    pub fn previous_in_call(&self, at: usize) -> Option<&Step> {
        let frame = &self.steps[at].frame;
        let earlier = self.steps[..at].iter().rev();
        earlier
            .take_while(|step| step.number >= frame.first_step)
            .find(|step| step.frame.depth == frame.depth)
    }

    /// The step right after the one at this position, if it is kept and is in the same call.
    pub fn next_if_in_call(&self, at: usize) -> Option<&Step> {
        let step = &self.steps[at];
        self.steps.get(at + 1).filter(|next| {
            next.number == step.number + 1
                && next.frame.first_step == step.frame.first_step
                && next.frame.depth == step.frame.depth
        })
    }

    /// The calls under way at the last step, the innermost first and without closures.
    pub fn calls_at_the_end(&self) -> Vec<&CallFrame> {
        let is_function = |frame: &&CallFrame| !self.map.functions[frame.function].is_closure;
        self.last().frame.stack().filter(is_function).collect()
    }

    pub fn site(&self, frame: &CallFrame) -> &Site {
        &self.map.sites[frame.site.unwrap_or_default()]
    }

    pub fn location(&self, frame: &CallFrame) -> Location {
        let site = self.site(frame);
        self.map.location(site.file, site.line)
    }

    pub fn function_name(&self, frame: &CallFrame) -> &str {
        &self.map.functions[frame.function].name
    }

    pub fn name(&self, variable: &TracedVariable) -> &str {
        &self.map.variables[variable.id].name
    }

    /// The site at which the call's variables were read.
    pub fn site_of_variables(&self, frame: &CallFrame) -> &Site {
        &self.map.sites[frame.read_at.unwrap_or_default()]
    }

    /// The variables that were read at the call's latest step.
    pub fn variables<'f>(&self, frame: &'f CallFrame) -> Vec<&'f TracedVariable> {
        frame.readings(&self.map).collect()
    }

    pub fn variable<'f>(&self, frame: &'f CallFrame, id: VariableId) -> Option<&'f TracedVariable> {
        frame.readings(&self.map).find(|variable| variable.id == id)
    }

    /// Adds the steps of another recording of the same call, unless that has gone another way up to
    /// the step of this number.
    pub fn merge(&mut self, other: Self, known_step: usize) -> bool {
        let way_in = |trace: &Self| Some(trace.steps[trace.position_of(known_step)?].way);
        let agrees = way_in(self).is_some() && way_in(self) == way_in(&other);
        if agrees {
            let end = self.last().number;
            self.steps
                .extend(other.steps.into_iter().filter(|step| step.number < end));
            self.steps.sort_by_key(|step| step.number);
            self.steps.dedup_by_key(|step| step.number);
        }
        agrees
    }

    pub fn position_of(&self, number: usize) -> Option<usize> {
        self.steps
            .binary_search_by_key(&number, |step| step.number)
            .ok()
    }

    /// Writes variables as "`i = 3`, `n = 5`".
    pub fn written_values(&self, variables: &[&TracedVariable]) -> String {
        let written = variables.iter().take(MAX_WRITTEN_VALUES).map(|variable| {
            let value = shorten(&variable.text, MAX_VALUE_CHARS);
            format!("`{} = {value}`", self.name(variable))
        });
        join(written, ", ")
    }

    /// Writes a call as `fill(grid, index: 3)`. A long argument has only its name, as has the
    /// random generator.
    pub fn written_call(&self, frame: &CallFrame) -> String {
        let arguments = frame.arguments.iter().map(|argument| {
            let name = self.name(argument);
            let is_short = shorten(&argument.text, MAX_ARGUMENT_CHARS) == *argument.text;
            if argument.is_exact() && is_short && name != "rng" {
                format!("{name}: {}", argument.text)
            } else {
                name.into()
            }
        });
        format!("{}({})", self.function_name(frame), join(arguments, ", "))
    }
}

//! The steps of one call, each with the calls under way and their variables.

use super::map::{CodeMap, Site};
use crate::build::libraries::recorder::CUT;
use crate::build::rustc::diagnostic::Location;
use crate::run::listening::Heard;
use crate::support::words::{join, shorten};
use std::sync::Arc;

/// In a call as it is written.
const MAX_ARGUMENT_CHARS: usize = 30;

pub(crate) struct Trace {
    pub map: Arc<CodeMap>,
    /// The first and the last ones. The very last is where the call ended or was left.
    pub steps: Vec<Step>,
    pub heard: Heard,
    pub cut: Option<Cut>,
    /// If not, the compiler has refused all but the lines.
    pub has_variables: bool,
}

/// The limit at which the grader left a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cut {
    Steps,
    Depth,
    /// Of time or memory.
    Resources,
}

#[derive(Clone)]
pub(crate) struct Step {
    /// Among all that were made, from 1.
    pub number: usize,
    pub frame: Arc<Frame>,
    /// Since the step before.
    pub printed: String,
    /// The result that the call has come to. It is empty if it could not be read.
    pub result: Option<Arc<str>>,
    /// The cells that its line names as `grid[row][col]`.
    pub cells: Vec<CellUse>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct CellUse {
    pub access: usize,
    pub cell: (usize, usize),
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub function: usize,
    /// There is none until its first step.
    pub site: Option<usize>,
    pub caller: Option<Arc<Frame>>,
    /// From 1.
    pub depth: usize,
    /// The number of its first step, which tells it from other calls.
    pub first_step: usize,
    /// As they came in.
    pub arguments: Arc<Vec<Variable>>,
    pub variables: Arc<Vec<Variable>>,
    /// The outermost first.
    pub turns: Vec<Turn>,
}

#[derive(Clone)]
pub(crate) struct Variable {
    pub number: usize,
    pub text: Arc<str>,
    pub state: State,
    /// The first step that has this text.
    pub since: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum State {
    Known,
    /// The text only names its type.
    Opaque,
    /// It may have changed since it was read.
    Stale,
}

#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub of_loop: usize,
    /// From 1.
    pub count: usize,
    /// That of the loop's first turn.
    pub first_step: usize,
}

impl Variable {
    /// Whether an equal text means an equal value.
    pub fn is_exact(&self) -> bool {
        self.state == State::Known && !self.text.ends_with(CUT)
    }
}

impl Frame {
    /// Itself, its caller, and so on.
    pub fn stack(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |frame| frame.caller.as_deref())
    }
}

impl Trace {
    pub fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    pub fn site(&self, frame: &Frame) -> &Site {
        &self.map.sites[frame.site.unwrap_or_default()]
    }

    pub fn location(&self, frame: &Frame) -> Location {
        let site = self.site(frame);
        self.map.location(site.file, site.line)
    }

    pub fn name(&self, variable: &Variable) -> &str {
        &self.map.variables[variable.number]
    }

    /// Those in scope that have a value. A closure also sees those of the calls that it stands in.
    pub fn variables<'f>(&self, frame: &'f Frame) -> Vec<&'f Variable> {
        let mut seen = vec![frame];
        while let Some(inner) = seen.last()
            && let Some(outer) = self.map.functions[inner.function].within
            && let Some(outer) = inner.stack().find(|it| it.function == outer)
        {
            seen.push(outer);
        }
        let all = || seen.iter().flat_map(|frame| frame.variables.iter());
        let scope = self.site(frame).scope.iter();
        scope
            .filter_map(|&number| all().find(|it| it.number == number))
            .collect()
    }

    /// Such as `fill(grid, index: 3)`. A long argument has only its name, as has the generator.
    pub fn call(&self, frame: &Frame) -> String {
        let arguments = frame.arguments.iter().map(|it| {
            let is_short = shorten(&it.text, MAX_ARGUMENT_CHARS) == *it.text;
            match it.is_exact() && is_short && self.name(it) != "rng" {
                true => format!("{}: {}", self.name(it), it.text),
                false => self.name(it).into(),
            }
        });
        let name = &self.map.functions[frame.function].name;
        format!("{name}({})", join(arguments, ", "))
    }
}

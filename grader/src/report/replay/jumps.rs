//! Where each key of a player leads. The step may be one that the recording has not kept.

use super::lines::LineReplay;
use crate::diagnose::recording::map::{CodeMap, SiteKind};
use crate::diagnose::recording::trace::Step;

#[derive(Clone, Copy)]
pub(crate) enum Jump {
    /// To the step of this number.
    To(usize),
    /// To the next step that is not inside a call which this step makes.
    Over,
    /// To the caller's next step.
    Out,
    /// To the next turn of the loop under way, or of one around it.
    Turn,
    Backtrack,
    /// To the first step after this many grids were shown.
    Picture(usize),
}

/// How deep a loop lies. A loop in a deeper call is deeper than any loop of its callers.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct LoopDepth {
    pub calls: usize,
    /// The depth among the loops of its own function.
    pub loops: usize,
}

pub(crate) enum Landing {
    At(usize),
    /// The call has no such step.
    Nowhere,
    /// The step may be among those that are left out.
    Unknown,
}

impl LoopDepth {
    /// The depth of the innermost loop under way.
    pub fn at(step: &Step) -> Option<Self> {
        let frame = step.frame.stack().find(|frame| !frame.turns.is_empty())?;
        Some(Self {
            calls: frame.depth,
            loops: frame.turns.len(),
        })
    }
}

pub(crate) fn is_turn(map: &CodeMap, step: &Step) -> bool {
    (step.frame.site).is_some_and(|site| map.sites[site].kind == SiteKind::Turn)
}

impl LineReplay {
    /// Tells the steps that a jump from this position is meant for. It ends at the first of them.
    pub fn goal(&self, at: usize, jump: Jump) -> impl Fn(&CodeMap, &Step) -> bool + use<> {
        let start = self.step(at).clone();
        let is_backtrack = self.backtrack_sign;
        let own_loop = LoopDepth::at(&start);
        move |map, step| match jump {
            Jump::To(number) => step.number == number,
            Jump::Picture(count) => step.pictures >= count,
            _ if step.number <= start.number => false,
            Jump::Over => step.frame.depth <= start.frame.depth,
            Jump::Out => step.frame.depth < start.frame.depth,
            Jump::Turn => {
                is_turn(map, step) && (own_loop.is_none() || LoopDepth::at(step) <= own_loop)
            }
            Jump::Backtrack => is_backtrack(map, step),
        }
    }

    /// Where the jump ends, as far as the kept steps tell.
    pub fn landing(&self, at: usize, jump: Jump) -> Landing {
        let first = self.first_kept(at, jump);
        let is_sure = match (jump, first) {
            (Jump::To(_), found) => found.is_some(),
            (Jump::Picture(_), found) => found.is_none_or(|found| self.left_out_before(found) == 0),
            (_, found) => {
                (at + 1..=found.unwrap_or(self.last())).all(|own| self.left_out_before(own) == 0)
            }
        };
        match first {
            _ if !is_sure => Landing::Unknown,
            Some(found) => Landing::At(found),
            None => Landing::Nowhere,
        }
    }

    pub fn first_kept(&self, at: usize, jump: Jump) -> Option<usize> {
        let fits = self.goal(at, jump);
        (self.trace.steps.iter()).position(|step| fits(&self.trace.map, step))
    }
}

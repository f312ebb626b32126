//! Chooses the steps of a long call that a trace keeps.

use super::map::CodeMap;
use super::trace::{KEPT_STEPS, Step};
use std::collections::VecDeque;

/// This many steps are kept before a step that was looked for, and as many after it.
const STEPS_AROUND: usize = 1_000;

/// Tells the step that is looked for.
pub(crate) type StepGoal<'g> = &'g dyn Fn(&CodeMap, &Step) -> bool;

#[derive(Clone, Copy)]
pub(crate) enum Keeping<'g> {
    /// The call's start and its end.
    Ends,
    /// Those, and the steps around the first that fits.
    EndsAnd(StepGoal<'g>),
    /// The step of this number, and the steps around the first that fits. The call is then ended.
    Only(usize, StepGoal<'g>),
}

pub(super) struct KeptSteps<'g> {
    keeping: Keeping<'g>,
    /// The number of the first step that fits the goal.
    found: Option<usize>,
    /// The steps that are kept for good, in order.
    settled: Vec<Step>,
    /// The latest steps. Each is settled or dropped as it leaves.
    latest: VecDeque<Step>,
}

impl<'g> KeptSteps<'g> {
    pub fn new(keeping: Keeping<'g>) -> Self {
        Self {
            keeping,
            found: None,
            settled: Vec::new(),
            latest: VecDeque::new(),
        }
    }

    pub fn next_number(&self) -> usize {
        self.latest().map_or(1, |step| step.number + 1)
    }

    pub fn latest(&self) -> Option<&Step> {
        self.latest.back()
    }

    pub fn latest_no_deeper_than(&mut self, depth: usize) -> Option<&mut Step> {
        self.latest
            .iter_mut()
            .rfind(|step| step.frame.depth <= depth)
    }

    /// Whether no later step would be kept.
    pub fn has_enough(&self) -> bool {
        match (self.keeping, self.found) {
            (Keeping::Only(known, _), Some(found)) => {
                self.next_number() > known.max(found + STEPS_AROUND)
            }
            _ => false,
        }
    }

    pub fn push(&mut self, step: Step, map: &CodeMap) {
        if let Keeping::EndsAnd(fits) | Keeping::Only(_, fits) = self.keeping
            && self.found.is_none()
            && fits(map, &step)
        {
            self.found = Some(step.number);
        }
        if self.latest.len() == KEPT_STEPS {
            let oldest = self.latest.pop_front().filter(|step| self.is_wanted(step));
            self.settled.extend(oldest);
        }
        self.latest.push_back(step);
    }

    fn is_wanted(&self, step: &Step) -> bool {
        let is_near = |found: usize| found.abs_diff(step.number) <= STEPS_AROUND;
        self.found.is_some_and(is_near)
            || match self.keeping {
                Keeping::Ends | Keeping::EndsAnd(_) => step.number <= KEPT_STEPS,
                Keeping::Only(known, _) => step.number == known,
            }
    }

    pub fn into_list(mut self) -> Vec<Step> {
        self.settled.extend(self.latest);
        self.settled
    }
}

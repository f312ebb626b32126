//! Spreads a list of calls over processes. The calls share one until one of them ends it, but a
//! program or a test has its own.
//!
//! After a call runs out of time, memory or stack, the rest of its group is not run.
//!
//! An outcome that may not be the code's doing is settled by making the call again, in a process
//! of its own:
//!
//! - A call may have run past its limit unwatched, as after Ctrl-Z. It is at fault if it does so
//!   alone, where all the CPU time is its own.
//! - A program may have been killed or kept paused. It is at fault if its code has a way to send
//!   signals, and the same happens twice more. Otherwise the machine is, which is an error.

use super::call::Call;
use super::outcome::{End, Outcome};
use super::process::{AnswerRoom, Doubt, ObservedCall};
use super::session::Session;
use super::{binary, requests};
use crate::build::Program;
use crate::build::store::Store;
use crate::confine::Scratch;
use crate::course::FunctionKind;
use anyhow::{Result, bail};

/// How often a call is made again when a signal has ended it.
const TRIES_ALONE: u32 = 2;

/// Whether a signal that ends or pauses a program can have come from the program itself.
#[derive(Clone, Copy)]
pub(crate) enum Signals {
    MaySend,
    CannotSend,
}

/// Is told a call's position when it starts, and again with its outcome unless that is in doubt.
pub(super) type CallObserver<'a> = &'a dyn Fn(usize, Option<&Outcome>);

/// Makes the calls, and gives one outcome for each.
pub fn run(
    program: &Program,
    calls: &[Call],
    store: &Store,
    signals: Signals,
) -> Result<Vec<Outcome>> {
    CallBatch::new(program, store, signals).run(calls, &|_, _| {})
}

pub(super) struct CallBatch<'a> {
    program: &'a Program,
    store: &'a Store,
    signals: Signals,
    answer_room: AnswerRoom,
}

impl<'a> CallBatch<'a> {
    pub fn new(program: &'a Program, store: &'a Store, signals: Signals) -> Self {
        let are_refused = store.confinement().seccomp;
        Self {
            program,
            store,
            signals: if are_refused {
                Signals::CannotSend
            } else {
                signals
            },
            answer_room: AnswerRoom::default(),
        }
    }

    /// Gives one outcome for each call. They count only if the program is unchanged afterwards.
    pub fn run(mut self, calls: &[Call], observer: CallObserver) -> Result<Vec<Outcome>> {
        let builds = (self.program.executables()).map(|file| self.store.build_of(file));
        let builds = Result::<Vec<_>>::from_iter(builds)?;
        let outcomes = self.in_processes(calls, observer);
        for build in builds.into_iter().flatten() {
            build.require_unchanged()?;
        }
        outcomes
    }

    fn in_processes(&mut self, calls: &[Call], observer: CallObserver) -> Result<Vec<Outcome>> {
        let mut outcomes = vec![Outcome::default(); calls.len()];
        let mut waiting: Vec<usize> = (0..calls.len()).collect();
        while !waiting.is_empty() {
            let next: Vec<&Call> = waiting.iter().map(|&index| &calls[index]).collect();
            let observations = self.in_one_process(&next, &|position, outcome| {
                observer(waiting[position], outcome)
            })?;
            let last = waiting[observations.len() - 1];
            for (index, observation) in waiting.drain(..observations.len()).zip(observations) {
                outcomes[index] = match observation.doubt {
                    None => observation.outcome,
                    Some(_) => self.alone(&calls[index])?,
                };
            }
            if outcomes[last].has_used_up_a_limit() {
                waiting.retain(|&index| calls[index].group != calls[last].group);
            }
        }
        Ok(outcomes)
    }

    /// Makes the first few calls: at least one, and none after one that is in doubt.
    fn in_one_process(
        &mut self,
        calls: &[&Call],
        observer: CallObserver,
    ) -> Result<Vec<ObservedCall>> {
        let mut scratch = self.store.scratch_for_program()?;
        let mut observations = if calls[0].function.is_program() {
            observer(0, None);
            vec![binary::run(
                self.program,
                calls[0],
                &mut scratch,
                &mut self.answer_room,
            )?]
        } else if calls[0].function.kind == FunctionKind::Test {
            self.in_harness(&mut scratch, &calls[..1], observer)?
        } else {
            self.in_harness(&mut scratch, calls, observer)?
        };
        for observation in &mut observations {
            observation.outcome.refusal = scratch.refusal();
        }
        Ok(observations)
    }

    fn in_harness(
        &mut self,
        scratch: &mut Scratch,
        calls: &[&Call],
        observer: CallObserver,
    ) -> Result<Vec<ObservedCall>> {
        let mut session = Session::start(self.program, calls, scratch)?;
        let mut observations = Vec::new();
        for (position, call) in calls.iter().enumerate() {
            if !session.can_go_on() {
                break;
            }
            observer(position, None);
            let observation = session.observe(call, &mut self.answer_room)?;
            observer(
                position,
                observation.doubt.is_none().then_some(&observation.outcome),
            );
            observations.push(observation);
        }
        // The process must be gone before its files are read.
        drop(session);
        for (position, observation) in observations.iter_mut().enumerate() {
            if let End::Returned(answer) = &mut observation.outcome.end {
                answer.files = requests::files_left(calls[position], position, scratch.home())?;
            }
        }
        Ok(observations)
    }

    /// Settles a doubt. In a process of its own, all the CPU time is the call's, and code that
    /// signals itself does so every time.
    fn alone(&mut self, call: &Call) -> Result<Outcome> {
        let mut tries = 1;
        loop {
            let ObservedCall { outcome, doubt } =
                self.in_one_process(&[call], &|_, _| {})?.remove(0);
            match (doubt, self.signals) {
                (None | Some(Doubt::Time), _) => return Ok(outcome),
                (Some(Doubt::Signal(_)), _) if tries < TRIES_ALONE => tries += 1,
                (Some(Doubt::Signal(_)), Signals::MaySend) => return Ok(outcome),
                (Some(Doubt::Signal(signal)), Signals::CannotSend) => bail!(
                    "a program was stopped from outside again and again ({signal}); \
                     the machine may be short of memory"
                ),
            }
        }
    }
}

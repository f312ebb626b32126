//! Seccomp filters, on the processors that seccompiler knows.

#[allow(unsafe_code)]
mod caller;
mod calls;
#[allow(unsafe_code)]
mod listener;
mod supervisor;

pub use supervisor::Supervisor;

use super::{Restraints, Role};
use anyhow::Result;
use calls::List;
use listener::Handover;
use seccompiler::BpfProgram;
use std::io;
use std::sync::OnceLock;

pub const IS_AVAILABLE: bool = true;

/// All that one process gets. Applying them does not allocate, so that can be done between fork
/// and exec.
pub struct Filters {
    watch: Option<Watch>,
    /// The last may forbid adding more.
    plain: Vec<Filter>,
}

/// Hands some calls to a [`Supervisor`].
struct Watch {
    filter: Filter,
    handover: Handover,
    /// A process can have only one supervisor, and some containers have taken that place.
    stand_ins: Vec<Filter>,
}

struct Filter(BpfProgram);

impl Filters {
    /// The supervisor is to be started once the process has.
    pub fn new(
        restraints: &Restraints,
        pretends_moves: bool,
    ) -> Result<(Self, Option<Supervisor>)> {
        let own = match restraints.role {
            Role::Compiler => List::Compiler,
            Role::Program => List::Program,
        };
        let pretence = pretends_moves.then_some(List::PretendedMoves);
        let plain = pretence.into_iter().chain([own]).map(Filter::of);
        let plain = plain.collect::<Result<_>>()?;
        if restraints.role == Role::Compiler {
            return Ok((Self { watch: None, plain }, None));
        }
        // Another user owns no file outside the folder, so there the kernel can decide.
        let (watched, pretence) = match restraints.user {
            Some(_) => (List::WatchedWaysOut, None),
            None => (
                List::WatchedWaysOutAndFiles,
                Some(List::PretendedAttributes),
            ),
        };
        let stand_ins = pretence.into_iter().chain([List::FatalWaysOut]);
        let (handover, receipt) = listener::channel()?;
        let watch = Some(Watch {
            filter: Filter::of(watched)?,
            handover,
            stand_ins: stand_ins.map(Filter::of).collect::<Result<_>>()?,
        });
        let supervisor = Supervisor::new(receipt, restraints)?;
        Ok((Self { watch, plain }, Some(supervisor)))
    }

    pub fn apply(&mut self) -> io::Result<()> {
        if let Some(watch) = &mut self.watch {
            match listener::install(&watch.filter.0) {
                Ok(listener) => watch.handover.send(listener)?,
                Err(_) => watch.stand_ins.iter_mut().try_for_each(Filter::apply)?,
            }
        }
        self.plain.iter_mut().try_for_each(Filter::apply)
    }
}

impl Filter {
    fn of(list: List) -> Result<Self> {
        type Made = OnceLock<Result<BpfProgram, String>>;
        static MADE: [Made; List::COUNT] = [const { OnceLock::new() }; List::COUNT];
        let made = MADE[list as usize]
            .get_or_init(|| calls::program(list).map_err(|error| error.to_string()));
        made.clone().map(Self).map_err(anyhow::Error::msg)
    }

    fn apply(&mut self) -> io::Result<()> {
        for instruction in self.0.iter_mut().filter(|step| step.k == calls::OWN_ID) {
            instruction.k = std::process::id();
        }
        seccompiler::apply_filter(&self.0).map_err(|_| io::Error::last_os_error())
    }
}

//! Seccomp filters, on the processors that seccompiler knows.

#[allow(unsafe_code)]
mod allowance;
#[allow(unsafe_code)]
mod caller;
mod calls;
#[allow(unsafe_code)]
mod listener;
mod supervisor;

pub use supervisor::Supervisor;

use super::{Grants, Restraints, Role};
use crate::support::parallel::Memo;
use anyhow::Result;
use calls::FilterPurpose;
use listener::Handover;
use seccompiler::BpfProgram;
use std::io;
use std::sync::LazyLock;

pub const IS_AVAILABLE: bool = true;

/// All the filters of one process. Applying them does not allocate, so that can be done between fork
/// and exec.
pub struct Filters {
    watch: Option<SupervisedFilter>,
    /// The last filter may forbid adding more.
    plain: Vec<BpfFilter>,
}

/// Hands some calls to a [`Supervisor`].
struct SupervisedFilter {
    filter: BpfFilter,
    handover: Handover,
    /// A process can have only one supervisor, and some containers have taken that place.
    stand_ins: Vec<BpfFilter>,
    /// No filter can stand in for the supervisor in granting anything.
    has_grants: bool,
}

struct BpfFilter(BpfProgram);

impl Filters {
    /// The supervisor is to be started once the process has.
    pub fn new(
        restraints: &Restraints,
        pretends_moves: bool,
    ) -> Result<(Self, Option<Supervisor>)> {
        let grants = restraints.grants;
        let own = match restraints.role {
            Role::Compiler => FilterPurpose::Compiler,
            Role::Program => FilterPurpose::Program(grants),
        };
        let pretence = pretends_moves.then_some(FilterPurpose::PretendedMoves);
        let plain = pretence.into_iter().chain([own]).map(BpfFilter::of);
        let plain = plain.collect::<Result<_>>()?;
        if restraints.role == Role::Compiler {
            return Ok((Self { watch: None, plain }, None));
        }
        // Another user owns no file outside the folder, so there the kernel can decide.
        let (watched, pretence) = match restraints.user {
            Some(_) => (FilterPurpose::WatchedWaysOut(grants), None),
            None => (
                FilterPurpose::WatchedWaysOutAndFiles(grants),
                Some(FilterPurpose::PretendedAttributes),
            ),
        };
        let stand_ins = pretence.into_iter().chain([FilterPurpose::FatalWaysOut]);
        let (handover, receipt) = listener::channel()?;
        let watch = Some(SupervisedFilter {
            filter: BpfFilter::of(watched)?,
            handover,
            has_grants: grants != Grants::default(),
            stand_ins: stand_ins.map(BpfFilter::of).collect::<Result<_>>()?,
        });
        let supervisor = Supervisor::new(receipt, restraints)?;
        Ok((Self { watch, plain }, Some(supervisor)))
    }

    pub fn apply(&mut self) -> io::Result<()> {
        if let Some(watch) = &mut self.watch {
            match listener::install(&watch.filter.0) {
                Ok(listener) => watch.handover.send(listener)?,
                Err(error) if watch.has_grants => return Err(error),
                Err(_) => watch.stand_ins.iter_mut().try_for_each(BpfFilter::apply)?,
            }
        }
        self.plain.iter_mut().try_for_each(BpfFilter::apply)
    }
}

impl BpfFilter {
    fn of(purpose: FilterPurpose) -> Result<Self> {
        static MADE: LazyLock<Memo<FilterPurpose, BpfProgram>> = LazyLock::new(Memo::default);
        let made = MADE.get_or_make(purpose, || calls::program(purpose))?;
        Ok(Self(made.to_vec()))
    }

    fn apply(&mut self) -> io::Result<()> {
        for instruction in self
            .0
            .iter_mut()
            .filter(|instruction| instruction.k == calls::OWN_ID)
        {
            instruction.k = std::process::id();
        }
        seccompiler::apply_filter(&self.0).map_err(|_| io::Error::last_os_error())
    }
}

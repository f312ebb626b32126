//! What is true of each variable of a call at a step: its value, if that is known, and who owns it.

use super::map::{Loan, Manner, Standing, ValueMove, VariableAtSite, VariableId};
use super::trace::{CallFrame, Detail, Step, Trace, TracedVariable, ValueKind};

pub(crate) struct VariableFact<'t> {
    pub id: VariableId,
    pub name: &'t str,
    pub value: Option<&'t TracedVariable>,
    pub ownership: Ownership<'t>,
}

#[derive(Clone, Copy)]
pub(crate) enum Ownership<'t> {
    Live,
    Lent(&'t Loan),
    Moved(&'t ValueMove),
    /// The compiler refuses its use, though the move may not have run.
    MaybeMoved(&'t ValueMove),
    /// It holds a loan, and is not used again.
    Spent,
    /// The line of this number is under way, and may have changed or moved it.
    InUse(u32),
    Unknown,
}

impl Trace {
    /// The variables of one of the calls under way at a step, the oldest first.
    pub fn facts<'t>(&'t self, step: &Step, frame: &'t CallFrame) -> Vec<VariableFact<'t>> {
        if self.detail == Detail::LinesOnly {
            return Vec::new();
        }
        let is_within_line = step.is_within_line || frame.depth < step.frame.depth;
        let scope = self.site_of_variables(frame).scope.iter();
        scope
            .filter_map(|own| self.fact(frame, own, is_within_line))
            .collect()
    }

    fn fact<'t>(
        &'t self,
        frame: &'t CallFrame,
        own: &VariableAtSite,
        is_within_line: bool,
    ) -> Option<VariableFact<'t>> {
        let map = &*self.map;
        let mut value = frame
            .last_text_of(own.id)
            .filter(|_| map.can_read(own.standing));
        let mut moves = frame.moves.iter().map(|&id| &map.moves[id]);
        let mut ownership = match own.standing {
            Standing::Unset => return None,
            Standing::Live if value.is_some() => Ownership::Live,
            Standing::Live | Standing::Unknown => Ownership::Unknown,
            Standing::Lent(loan) => Ownership::Lent(&map.loans[loan]),
            Standing::Moved(possible) => match moves.find(|ran| ran.variable == own.id) {
                Some(ran) => Ownership::Moved(ran),
                None => Ownership::MaybeMoved(&map.moves[possible]),
            },
            Standing::Spent => Ownership::Spent,
        };
        if is_within_line && value.is_some_and(|value| !self.outlasts_line(own, value)) {
            value = None;
            ownership = Ownership::InUse(self.site(frame).line);
        }
        Some(VariableFact {
            id: own.id,
            name: &map.variables[own.id].name,
            value,
            ownership,
        })
    }

    /// Whether a value that was read before a line is sure to be the same anywhere within it.
    fn outlasts_line(&self, own: &VariableAtSite, value: &TracedVariable) -> bool {
        let most_that_is_harmless = match value.kind {
            ValueKind::Own if self.map.variables[own.id].is_mutable => Manner::Passed,
            ValueKind::Own => Manner::Assigned,
            ValueKind::Other if self.map.may_share_state => return false,
            ValueKind::Other => Manner::Borrowed,
            ValueKind::Opaque => Manner::Assigned,
        };
        own.next_use <= Some(most_that_is_harmless)
    }
}

//! Stage 5: explains the failures of a verdict.
//!
//! Diagnosis never decides. No [`Remark`](remark::Remark) can change a status or a score, and if
//! diagnosis itself fails, the verdict stands, with a note.
//!
//! - The [`FINDERS`] look at the [`Evidence`] of every failing attempt. Some hold it against the
//!   [`reference`] data of the solution and the known mistakes. To add a kind of finding, write a
//!   function from the evidence to remarks, and list it there. `rearranged.rs` shows one about a
//!   single answer, and `other_function.rs` one about a whole function.
//! - [`locate`] searches for the faulty line, and [`recording`] follows a call line by line. Both
//!   take builds of their own, so they start only once the verdict is shown.
//! - [`advice`] adds a sentence to a compiler's error.

pub(crate) mod advice;
pub(crate) mod answers;
mod draws;
mod evidence;
mod known_mistake;
pub(crate) mod locate;
mod other_function;
pub(crate) mod panic_line;
mod rearranged;
pub(crate) mod recording;
pub(crate) mod reference;
mod remark;
mod stray_output;
mod syntax;

pub(crate) use evidence::Evidence;
pub(crate) use remark::{Remarks, add_to};

use anyhow::Result;

/// Findings are shown in the order of their finders.
const FINDERS: &[fn(&Evidence) -> Result<Remarks>] = &[
    panic_line::find,
    other_function::find_changed_signature,
    answers::ask_explaining_rules,
    answers::find_printed,
    stray_output::find,
    known_mistake::find,
    rearranged::find,
    other_function::find_failing_callee,
    answers::find_constant,
    draws::find,
];

pub(crate) fn diagnose(evidence: &Evidence) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    for find in FINDERS {
        remarks.extend(find(evidence)?);
    }
    Ok(remarks)
}

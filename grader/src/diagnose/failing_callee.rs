//! Sends the student to a failing function that this one calls.

use super::{Evidence, Remark, Remarks};
use crate::judge::verdict::Finding;
use anyhow::Result;

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    for failing in &evidence.functions {
        if let Some(name) = &failing.failing_callee {
            let sentence = format!("It calls `{name}`, which fails too. Mend that first.");
            remarks.extend(evidence.on_all(failing, Remark::Finding(Finding::saying(sentence))));
        }
    }
    Ok(remarks)
}

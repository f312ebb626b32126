//! Every line that an assignment was ever given, and what each file last said. Lines are only
//! added: one stops counting when another replaces it, and never by being absent.

use super::{LineId, MarkLine};
use crate::class::results::CodeVersion;
use crate::class::results::effect::Effect;
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::SystemTime;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub records: Vec<LedgerRecord>,
    /// The keys are the files' paths without links.
    pub files: BTreeMap<String, GivenFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LedgerRecord {
    pub line: MarkLine,
    /// Where it was first given, as the staff would look for it.
    pub given_at: String,
    pub kind: LineIdentity,
    /// The exercises that the assignment had when a line about the total was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub covers: Option<BTreeSet<String>>,
    /// The versions of the code for which the staff have said that it still holds.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub confirmed_on: BTreeSet<CodeVersion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LineIdentity {
    /// It is known by its id.
    Identified,
    /// It is known by what it says, and only a file that holds it can change it.
    Typed,
    /// It was typed, and no file is known to hold it, so any may change it.
    Unclaimed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GivenFile {
    /// When the file was last saved with something new in it.
    pub modified: SystemTime,
    pub lines: Vec<HeldLine>,
}

/// A line that a file holds, or has held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldLine {
    pub id: LineId,
    /// The id that stands in the file, if it has one. That is another if the row was edited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_id: Option<LineId>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_gone: bool,
    /// A line with the same points that left the file when this one came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub may_reword: Option<LineId>,
}

impl Ledger {
    /// Gives the records that no other replaces. Withdrawals are among them.
    pub fn standing(&self) -> Vec<&LedgerRecord> {
        let lines = self.records.iter().map(|record| &record.line);
        let replaced: HashSet<&LineId> = lines.flat_map(|line| &line.replaces).collect();
        let stands = |record: &&LedgerRecord| !replaced.contains(&record.line.id);
        self.records.iter().filter(stands).collect()
    }

    pub fn standing_lines(&self) -> impl Iterator<Item = &MarkLine> {
        self.standing().into_iter().map(|record| &record.line)
    }

    /// Withdrawing a line again does nothing, so that a command can be repeated.
    pub fn withdraw(&mut self, id: &LineId) -> Result<()> {
        let record = self.records.iter().find(|record| record.line.id == *id);
        let record = record.with_context(|| {
            format!("no line has the id `{id}`; staff/adjustments.csv has each under `line id`")
        })?;
        let later = self
            .standing_lines()
            .find(|line| line.replaces.contains(id));
        match later {
            Some(later) if later.content.effect == Effect::Withdrawn => return Ok(()),
            Some(later) => bail!(
                "the line `{id}` has been changed to \"{}\"; for that, write --withdraw {}",
                later.content,
                later.id
            ),
            None => {}
        }
        let mut line = MarkLine::new(id.derived(Effect::Withdrawn), record.line.content.clone());
        line.content.effect = Effect::Withdrawn;
        line.replaces = record.line.all_forms();
        let given_at = format!("--withdraw {id}");
        (self.records).push(LedgerRecord::new(line, given_at, LineIdentity::Identified));
        Ok(())
    }
}

impl LedgerRecord {
    pub fn new(line: MarkLine, given_at: String, kind: LineIdentity) -> Self {
        Self {
            line,
            given_at,
            kind,
            covers: None,
            confirmed_on: BTreeSet::new(),
        }
    }

    /// Says whether it was made on other code than `present`, and has not been confirmed since.
    pub fn is_outdated(&self, present: &CodeVersion) -> bool {
        let was_made_on_other = self.line.code.as_ref().is_some_and(|code| code != present);
        was_made_on_other && !self.confirmed_on.contains(present)
    }
}

impl HeldLine {
    pub fn new(id: LineId) -> Self {
        Self {
            id,
            written_id: None,
            is_gone: false,
            may_reword: None,
        }
    }
}

//! Lines that cannot stand together. The grade that they are about waits for the staff.

use super::ledger::{Ledger, LedgerRecord};
use super::{LineId, MarkLine};
use crate::class::results::effect::Effect;
use crate::class::results::question::{Citation, Clash, MarkQuestion};
use crate::class::sheets::fold;
use std::collections::{BTreeMap, HashMap, HashSet};

/// What a ledger's files say of who has seen which line.
pub struct Witnesses<'l> {
    files_holding: HashMap<&'l LineId, Vec<&'l str>>,
    /// For a line that may be a gone one in other words, the line that is gone.
    reworded: HashMap<&'l LineId, &'l LineId>,
}

/// A line that was typed has no name on it, so its file stands for whoever wrote it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Author<'l> {
    Tutor(String),
    File(&'l str),
}

type RecordPair<'l> = [&'l LedgerRecord; 2];

impl<'l> Witnesses<'l> {
    pub fn of(ledger: &'l Ledger) -> Self {
        let mut files_holding: HashMap<_, Vec<_>> = HashMap::new();
        let mut reworded = HashMap::new();
        for (path, file) in &ledger.files {
            let gone = file.lines.iter().filter(|held| held.is_gone);
            let gone: HashSet<&LineId> = gone.map(|held| &held.id).collect();
            for held in &file.lines {
                files_holding.entry(&held.id).or_default().push(&**path);
                let original = held.may_reword.as_ref().filter(|id| gone.contains(id));
                reworded.extend(original.map(|original| (&held.id, original)));
            }
        }
        Self {
            files_holding,
            reworded,
        }
    }

    /// Finds the first conflict among the standing lines about one student's exercise, or their total.
    pub fn conflict(&self, records: &[&'l LedgerRecord]) -> Option<MarkQuestion> {
        let mut by_group: BTreeMap<_, Vec<&LedgerRecord>> = BTreeMap::new();
        for &record in records {
            let content = &record.line.content;
            if content.effect.counts() {
                let group = (&content.group, &record.covers);
                by_group.entry(group).or_default().push(record);
            }
        }
        let in_group = |records: &Vec<&'l LedgerRecord>| {
            (set_twice(records).map(|pair| question(Clash::BothSet, pair)))
                .or_else(|| Some(question(Clash::PerhapsOneLine, self.said_twice(records)?)))
                .or_else(|| Some(question(Clash::TwoMarkers, self.marked_twice(records)?)))
        };
        (changed_twice(records).map(|pair| question(Clash::RivalChanges, pair)))
            .or_else(|| by_group.values().find_map(in_group))
    }

    /// One deduction could be in two files with different points, or in one file in other words.
    fn said_twice(&self, records: &[&'l LedgerRecord]) -> Option<RecordPair<'l>> {
        let typed = records.iter().filter(|record| {
            record.line.tutor.is_none() && record.line.content.effect.changes_points()
        });
        let by_id: HashMap<_, _> =
            (typed.clone().map(|&record| (&record.line.id, record))).collect();
        let mut first_with_reason = HashMap::new();
        for &record in typed {
            let MarkLine { id, content, .. } = &record.line;
            if let Some(&original) = self.reworded.get(id).and_then(|id| by_id.get(id)) {
                return Some([original, record]);
            }
            let reason = (fold(&content.reason), &content.place);
            let first: &LedgerRecord = first_with_reason.entry(reason).or_insert(record);
            let share_a_file = self
                .files(first)
                .any(|a| self.files(record).any(|b| a == b));
            if !content.reason.is_empty() && first.line.id != *id && !share_a_file {
                return Some([first, record]);
            }
        }
        None
    }

    /// Marks agree only if someone has seen them all. Outside groups, typed lines simply add up.
    fn marked_twice(&self, records: &[&'l LedgerRecord]) -> Option<RecordPair<'l>> {
        let is_a_mark = |record: &&LedgerRecord| {
            let MarkLine { tutor, content, .. } = &record.line;
            content.group.is_some() || (tutor.is_some() && content.effect.changes_points())
        };
        let marks = Vec::from_iter(records.iter().copied().filter(is_a_mark));
        let ids: HashSet<&LineId> = marks.iter().map(|record| &record.line.id).collect();
        let mut known: BTreeMap<Author, (&LedgerRecord, HashSet<&LineId>)> = BTreeMap::new();
        for &record in &marks {
            let line = &record.line;
            for author in self.authors(record) {
                let (_, known) = known.entry(author).or_insert((record, HashSet::new()));
                let seen = line.seen.iter().filter(|id| ids.contains(id));
                known.extend(seen.chain([&line.id]));
            }
        }
        let (own, most) = known.values().max_by_key(|(_, known)| known.len())?;
        let unseen = marks.iter().find(|other| !most.contains(&other.line.id))?;
        Some([own, unseen])
    }

    fn authors(&self, record: &LedgerRecord) -> Vec<Author<'l>> {
        match &record.line.tutor {
            Some(tutor) => vec![Author::Tutor(fold(tutor))],
            None => self.files(record).map(Author::File).collect(),
        }
    }

    fn files(&self, record: &LedgerRecord) -> impl Iterator<Item = &'l str> {
        let files = self.files_holding.get(&record.line.id);
        files.into_iter().flatten().copied()
    }
}

/// Finds two lines that give one remark different points or texts.
pub fn defined_twice(definitions: &[&LedgerRecord]) -> Option<MarkQuestion> {
    let (first, others) = definitions.split_first()?;
    let differs = |other: &&&LedgerRecord| other.line.content != first.line.content;
    let other = others.iter().find(differs)?;
    Some(question(Clash::RivalRemarks, [first, other]))
}

fn set_twice<'l>(records: &[&'l LedgerRecord]) -> Option<RecordPair<'l>> {
    let mut setting = (records.iter()).filter(|record| record.line.content.effect.replaces());
    Some([setting.next()?, setting.next()?])
}

fn changed_twice<'l>(records: &[&'l LedgerRecord]) -> Option<RecordPair<'l>> {
    let mut first_to_replace = HashMap::new();
    for &record in records {
        let line = &record.line;
        // Withdrawing one of two changes settles their conflict, so it says nothing of older forms.
        let older = match line.content.effect {
            Effect::Withdrawn => line.replaces.len().saturating_sub(1),
            _ => 0,
        };
        for id in &line.replaces[older..] {
            let first: &LedgerRecord = first_to_replace.entry(id).or_insert(record);
            if first.line.id != line.id && !can_both_stand(&first.line, line) {
                return Some([first, record]);
            }
        }
    }
    None
}

fn can_both_stand(one: &MarkLine, other: &MarkLine) -> bool {
    let change_no_grade = !one.content.effect.counts() && !other.content.effect.counts();
    change_no_grade || one.seen.contains(&other.id) || other.seen.contains(&one.id)
}

fn question(clash: Clash, pair: RecordPair) -> MarkQuestion {
    MarkQuestion::Conflict {
        clash,
        lines: Box::new(pair.map(LedgerRecord::citation)),
    }
}

impl LedgerRecord {
    pub fn citation(&self) -> Citation {
        Citation {
            id: self.line.id.to_string(),
            says: self.line.content.in_words(),
            given_at: self.given_at.clone(),
            tutor: self.line.tutor.clone(),
        }
    }
}

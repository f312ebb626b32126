//! Adds a file's lines to the ledger, so that giving a file again, or an old copy of it, changes
//! nothing, and a changed line takes the place of its earlier form.

mod typed;

use super::ledger::{GivenFile, HeldLine, Ledger, LedgerRecord, LineIdentity};
use super::{LineContent, LineId, MarkLine};
use crate::class::assignment::people::directory::Directory;
use crate::class::results::effect::Effect;
use crate::class::sheets::fold;
use crate::support::words;
use anyhow::{Result, ensure};
use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

/// One file's lines, each as it would be recorded if it were new.
pub struct OfferedFile {
    pub real_path: String,
    pub modified: SystemTime,
    /// The list that the grader writes holds everyone's lines, so it vouches for none.
    pub is_own_list: bool,
    pub rows: Vec<OfferedLine>,
}

pub struct OfferedLine {
    pub record: LedgerRecord,
    /// Whether the page or the grader wrote it for this assignment.
    pub is_generated: bool,
}

/// What a line is about: all of it but its points, however its student and reason are spelled.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Topic(LineContent);

impl Topic {
    pub fn of(content: &LineContent, directory: &Directory) -> Self {
        Self(LineContent {
            student: (content.student.as_deref()).map(|name| directory.present_name(name).into()),
            effect: Effect::Comment,
            reason: fold(&content.reason),
            ..content.clone()
        })
    }
}

/// The ledger, with indexes that last for all the files of one run. Numbers are places in it.
pub struct LineReceiver<'a> {
    ledger: &'a mut Ledger,
    directory: &'a Directory,
    places: HashMap<LineId, usize>,
    topics: Vec<Topic>,
    /// It leaves out tutors' lines, which no typed line stands for.
    by_topic: HashMap<Topic, Vec<usize>>,
    replacers: HashMap<LineId, Vec<usize>>,
    /// The records from here on came in this run.
    first_new: usize,
    /// Typed lines that do not count, as they have been changed or withdrawn.
    replaced: Vec<String>,
    notices: Vec<String>,
}

impl<'a> LineReceiver<'a> {
    pub fn new(ledger: &'a mut Ledger, directory: &'a Directory) -> Self {
        let records = std::mem::take(&mut ledger.records);
        let mut this = Self {
            ledger,
            directory,
            places: HashMap::new(),
            topics: Vec::new(),
            by_topic: HashMap::new(),
            replacers: HashMap::new(),
            first_new: records.len(),
            replaced: Vec::new(),
            notices: Vec::new(),
        };
        for record in records {
            this.insert(record);
        }
        this
    }

    /// Says whether the file held anything that it had not held before.
    pub fn receive(&mut self, offer: OfferedFile) -> Result<bool> {
        let before = self.ledger.files.remove(&offer.real_path);
        let held_before = before.as_ref().map_or(&[][..], |file| &file.lines);
        let ids = offer.rows.iter().map(|row| row.record.line.id.clone());
        let written_ids: HashSet<LineId> = ids.collect();
        let (identified, typed): (Vec<OfferedLine>, Vec<OfferedLine>) =
            (offer.rows.into_iter()).partition(|row| row.record.kind == LineIdentity::Identified);
        let (identified_before, typed_before): (Vec<&HeldLine>, Vec<&HeldLine>) =
            (held_before.iter()).partition(|held| held.written_id.is_some());

        let mut lines = self.receive_identified(identified, &identified_before)?;
        for held in &mut lines {
            held.is_gone = held.written_id.iter().all(|id| !written_ids.contains(id));
        }
        let typed = Vec::from_iter(typed.into_iter().map(|row| row.record));
        lines.extend(self.receive_typed(typed, &typed_before, offer.is_own_list)?);
        let (gone, present): (Vec<&HeldLine>, Vec<&HeldLine>) =
            lines.iter().partition(|held| held.is_gone);
        let gone = match offer.is_own_list {
            true => {
                let present: HashSet<&LineId> = present.iter().map(|held| &held.id).collect();
                let is_gone = |id| !present.contains(id) && !written_ids.contains(id);
                Vec::from_iter((0..self.first_new).filter(|&place| is_gone(&self.line(place).id)))
            }
            false => gone.iter().map(|held| self.places[&held.id]).collect(),
        };
        self.list_gone(gone, &offer.real_path);

        let known: HashSet<&LineId> = held_before.iter().map(|held| &held.id).collect();
        let is_changed = lines.iter().any(|held| !known.contains(&held.id));
        let modified = match before {
            Some(before) if !is_changed => before.modified,
            _ => offer.modified,
        };
        (self.ledger.files).insert(offer.real_path, GivenFile { modified, lines });
        Ok(is_changed)
    }

    /// Gives what the staff should know of their files. Each shard of a class repeats them.
    pub fn into_notices(mut self) -> Vec<String> {
        self.replaced.sort();
        self.replaced.dedup();
        self.notices.extend(words::listing(
            "These lines have been changed or withdrawn, and do not count; to give one anew, \
             write another reason:",
            self.replaced,
        ));
        self.notices.dedup();
        self.notices
    }

    /// Takes a line that is known by its id, from wherever it comes.
    pub fn add(&mut self, record: LedgerRecord) {
        match self.places.get(&record.line.id) {
            Some(&known) => self.learn_dates(known, &record),
            None => drop(self.insert(record)),
        }
    }

    fn receive_identified(
        &mut self,
        rows: Vec<OfferedLine>,
        before: &[&HeldLine],
    ) -> Result<Vec<HeldLine>> {
        let ids = |held: &&HeldLine| Some((held.written_id.clone()?, held.id.clone()));
        let mut stands_for: HashMap<LineId, LineId> = before.iter().filter_map(ids).collect();
        for OfferedLine {
            record,
            is_generated,
        } in rows
        {
            let written_id = record.line.id.clone();
            let known = self
                .places
                .get(stands_for.get(&written_id).unwrap_or(&written_id));
            let place = match known.copied() {
                None => self.insert(record),
                Some(known) if self.says_the_same(known, &record.line.content) => {
                    self.learn_dates(known, &record);
                    if is_generated {
                        continue;
                    }
                    known
                }
                Some(known) => self.take_edit(known, record)?,
            };
            stands_for.insert(written_id, self.line(place).id.clone());
        }
        let held = |(written_id, id)| HeldLine {
            written_id: Some(written_id),
            ..HeldLine::new(id)
        };
        let mut lines = Vec::from_iter(stands_for.into_iter().map(held));
        lines.sort_by(|a, b| a.written_id.cmp(&b.written_id));
        Ok(lines)
    }

    /// A row that has a known id and says something else was edited after it was saved.
    fn take_edit(&mut self, known: usize, mut record: LedgerRecord) -> Result<usize> {
        ensure!(
            known < self.first_new,
            "{}: {} has the same `line id`, and says something else; keep one of them",
            record.given_at,
            self.ledger.records[known].given_at
        );
        record.line.id = self.line(known).id.derived(&record.line.content);
        record.line.replaces = self.line(known).all_forms();
        Ok(match self.places.get(&record.line.id) {
            Some(&same_edit) => same_edit,
            None => self.insert(record),
        })
    }

    /// Only the shard that has a student's code can say which version a line was made on.
    fn learn_dates(&mut self, place: usize, record: &LedgerRecord) {
        let known = &mut self.ledger.records[place];
        known.line.code = known.line.code.take().or(record.line.code.clone());
        known.confirmed_on.extend(record.confirmed_on.clone());
    }

    fn list_gone(&mut self, gone: Vec<usize>, path: &str) {
        let counting = gone.into_iter().filter(|&place| {
            self.stands(place) && self.line(place).content.effect != Effect::Withdrawn
        });
        let notice = words::listing(
            &format!("These lines are gone from {path}, and still count until you withdraw them:"),
            counting.map(|place| {
                let MarkLine { id, content, .. } = self.line(place);
                format!("{content} (--withdraw {id})")
            }),
        );
        self.notices.extend(notice);
    }

    fn insert(&mut self, mut record: LedgerRecord) -> usize {
        let place = self.ledger.records.len();
        let line = &record.line;
        let topic = Topic::of(&line.content, self.directory);
        for id in &line.replaces {
            self.replacers.entry(id.clone()).or_default().push(place);
        }
        if line.tutor.is_none() {
            self.by_topic.entry(topic.clone()).or_default().push(place);
        }
        self.topics.push(topic);
        self.places.insert(line.id.clone(), place);
        // A correction of a line about the total is about the same exercises.
        let earlier = line.replaces.iter().filter_map(|id| self.places.get(id));
        let mut earlier = earlier.filter_map(|&earlier| self.ledger.records.get(earlier));
        let covers = earlier.find_map(|earlier| earlier.covers.clone());
        record.covers = record.covers.map(|own| covers.unwrap_or(own));
        self.ledger.records.push(record);
        place
    }

    fn line(&self, place: usize) -> &MarkLine {
        &self.ledger.records[place].line
    }

    fn stands(&self, place: usize) -> bool {
        !self.replacers.contains_key(&self.line(place).id)
    }

    fn statement(&self, place: usize) -> (Topic, Effect) {
        (self.topics[place].clone(), self.line(place).content.effect)
    }

    fn says_the_same(&self, place: usize, content: &LineContent) -> bool {
        self.statement(place) == (Topic::of(content, self.directory), content.effect)
    }
}

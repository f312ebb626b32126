//! Lines that were typed without an id. What they say tells which known line each one is.

use super::{LineReceiver, Topic};
use crate::class::assignment::lines::LineContent;
use crate::class::assignment::lines::ledger::{HeldLine, LedgerRecord, LineIdentity};
use crate::class::results::effect::Effect;
use anyhow::{Result, ensure};
use std::collections::{HashMap, HashSet, VecDeque};

/// Places in the ledger, to be taken one at a time.
type Queues<Key> = HashMap<Key, VecDeque<usize>>;

impl LineReceiver<'_> {
    /// `before` is what the file held last time. Gives what it holds now, and what has left it.
    pub(super) fn receive_typed(
        &mut self,
        records: Vec<LedgerRecord>,
        before: &[&HeldLine],
        is_own_list: bool,
    ) -> Result<Vec<HeldLine>> {
        let mut left: HashMap<usize, &HeldLine> =
            (before.iter().map(|&held| (self.places[&held.id], held))).collect();
        let in_order = Vec::from_iter(before.iter().map(|held| self.places[&held.id]));
        let mut lines = Vec::new();

        // Lines that are as they were go first, so that none is taken for another's earlier form.
        let mut unchanged = self.queues(&in_order, |place| self.statement(place));
        let mut others = Vec::new();
        for record in records {
            let topic = Topic::of(&record.line.content, self.directory);
            let same = take(&mut unchanged, &(topic.clone(), record.line.content.effect));
            match same.and_then(|place| Some((place, left.remove(&place)?))) {
                Some((place, held)) if !held.is_gone || self.stands(place) => {
                    self.recognise(place, &record, is_own_list);
                    lines.push(HeldLine {
                        is_gone: false,
                        ..held.clone()
                    });
                }
                // It was withdrawn after it left the file, so putting it back gives it anew.
                Some((place, _)) => {
                    let place = self.take_change(place, record);
                    lines.push(HeldLine::new(self.line(place).id.clone()));
                }
                None => others.push((topic, record)),
            }
        }

        let unmatched = in_order.iter().filter(|place| left.contains_key(place));
        let unmatched = Vec::from_iter(unmatched.copied());
        let mut earlier_forms = self.queues(&unmatched, |place| self.topics[place].clone());
        let mut taken: HashSet<usize> = in_order.iter().copied().collect();
        let mut elsewhere =
            LinesElsewhere::among(self, others.iter().map(|(topic, _)| topic), &taken);
        let mut new = Vec::new();
        for (topic, record) in others {
            let twin = take(
                &mut elsewhere.same,
                &(topic.clone(), record.line.content.effect),
            );
            let twin = twin.filter(|&twin| taken.insert(twin));
            let place = match (take(&mut earlier_forms, &topic), twin) {
                (Some(earlier), twin) => {
                    left.remove(&earlier);
                    match twin.filter(|&twin| self.stands(twin)) {
                        Some(twin) => self.join_forms(earlier, twin),
                        None => self.take_change(earlier, record),
                    }
                }
                (None, Some(twin)) => {
                    self.recognise(twin, &record, is_own_list);
                    twin
                }
                (None, None) => {
                    new.push((topic, record));
                    continue;
                }
            };
            lines.push(HeldLine::new(self.line(place).id.clone()));
        }

        let is_leaving = |place: &usize| left.get(place).is_some_and(|held| !held.is_gone);
        let leaving = Vec::from_iter(unmatched.iter().copied().filter(is_leaving));
        let mut reworded = self.queues(&leaving, |place| {
            let (topic, effect) = self.statement(place);
            (topic.without_reason(), effect)
        });
        for (topic, record) in new {
            let effect = record.line.content.effect;
            let mut unclaimed = std::iter::from_fn(|| take(&mut elsewhere.unclaimed, &topic));
            let place = match unclaimed.find(|&place| taken.insert(place)) {
                Some(earlier) => self.take_change(earlier, record),
                None => self.take_new(&topic, record)?,
            };
            let original = take(&mut reworded, &(topic.without_reason(), effect));
            let original = original.filter(|_| effect.changes_points());
            lines.push(HeldLine {
                may_reword: original.map(|original| self.line(original).id.clone()),
                ..HeldLine::new(self.line(place).id.clone())
            });
        }
        let gone = unmatched.iter().filter_map(|place| left.get(place));
        lines.extend(gone.map(|&held| HeldLine {
            is_gone: true,
            ..held.clone()
        }));
        Ok(lines)
    }

    /// A typed `withdrawn` names no id, so it stands for the lines with the same reason.
    fn take_new(&mut self, topic: &Topic, mut record: LedgerRecord) -> Result<usize> {
        if record.line.content.effect == Effect::Withdrawn {
            let places = self.by_topic.get(topic).into_iter().flatten();
            let standing = places.filter(|&&place| self.stands(place));
            record.line.replaces =
                (standing.flat_map(|&place| self.line(place).all_forms())).collect();
            ensure!(
                !record.line.replaces.is_empty(),
                "{}: there is no line with this student, exercise and reason to withdraw; \
                 staff/adjustments.csv has all lines",
                record.given_at
            );
        }
        while self.places.contains_key(&record.line.id) {
            record.line.id = record.line.id.derived(&record.line.content);
        }
        Ok(self.insert(record))
    }

    fn take_change(&mut self, earlier: usize, mut record: LedgerRecord) -> usize {
        let id = &self.line(earlier).id;
        let mut replacers = self.replacers.get(id).into_iter().flatten();
        let withdrawal = replacers.find(|&&place| {
            self.stands(place) && self.line(place).content.effect == Effect::Withdrawn
        });
        record.line.replaces = self.line(*withdrawal.unwrap_or(&earlier)).all_forms();
        // A line can come back to a form that it has had, whose id is used up.
        while self.places.contains_key(&record.line.id)
            || self.replacers.contains_key(&record.line.id)
        {
            record.line.id = record.line.id.derived(&record.line.replaces);
        }
        self.insert(record)
    }

    /// A file has changed a line to what another file says already.
    fn join_forms(&mut self, earlier: usize, later: usize) -> usize {
        for id in self.line(earlier).all_forms() {
            let line = &mut self.ledger.records[later].line;
            if id != line.id && !line.replaces.contains(&id) {
                line.replaces.insert(0, id.clone());
                self.replacers.entry(id).or_default().push(later);
            }
        }
        later
    }

    /// `record` is a typed form of the line at `place`.
    fn recognise(&mut self, place: usize, record: &LedgerRecord, is_own_list: bool) {
        self.learn_dates(place, record);
        let known = &mut self.ledger.records[place];
        if known.kind == LineIdentity::Unclaimed
            && record.kind == LineIdentity::Typed
            && !is_own_list
        {
            known.kind = LineIdentity::Typed;
            known.given_at = record.given_at.clone();
        }
        if !self.stands(place) && !is_own_list {
            self.replaced
                .push(format!("{}: {}", record.given_at, record.line.content));
        }
    }

    fn queues<Key: Eq + std::hash::Hash>(
        &self,
        places: &[usize],
        key: impl Fn(usize) -> Key,
    ) -> Queues<Key> {
        let mut queues = Queues::new();
        for &place in places {
            queues.entry(key(place)).or_default().push_back(place);
        }
        queues
    }
}

impl Topic {
    fn without_reason(&self) -> Self {
        Self(LineContent {
            reason: String::new(),
            ..self.0.clone()
        })
    }
}

/// The lines of other files that a file's new lines may stand for.
struct LinesElsewhere {
    /// The keys are all that they say. Those that stand come first.
    same: Queues<(Topic, Effect)>,
    unclaimed: Queues<Topic>,
}

impl LinesElsewhere {
    fn among<'t>(
        receiver: &LineReceiver,
        topics: impl Iterator<Item = &'t Topic>,
        own: &HashSet<usize>,
    ) -> Self {
        let topics: HashSet<&Topic> = topics.collect();
        let places = (topics.into_iter()).filter_map(|topic| receiver.by_topic.get(topic));
        let mut places = Vec::from_iter(places.flatten().copied());
        places.retain(|place| !own.contains(place));
        places.sort_by_key(|&place| (!receiver.stands(place), place));
        let same = receiver.queues(&places, |place| receiver.statement(place));
        places.retain(|&place| {
            receiver.stands(place) && receiver.ledger.records[place].kind == LineIdentity::Unclaimed
        });
        Self {
            same,
            unclaimed: receiver.queues(&places, |place| receiver.topics[place].clone()),
        }
    }
}

fn take<Key: Eq + std::hash::Hash>(queues: &mut Queues<Key>, key: &Key) -> Option<usize> {
    queues.get_mut(key)?.pop_front()
}

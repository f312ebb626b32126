//! Adds what the shards of a class know to an assignment, as a run of `grade` would have.

use super::Assignment;
use super::lines::giving::{LineReceiver, OfferedFile, OfferedLine};
use super::lines::ledger::{GivenFile, Ledger, LineIdentity};
use super::people::People;
use super::submissions::{Arrival, ArrivalReading, Submission};
use anyhow::{Result, ensure};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

impl Assignment {
    /// Gives what the staff should know. The shards must have been graded alike.
    pub fn merge(&mut self, shards: &[&Self]) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        // A later submission must stay the later, also of a student who has used two names.
        let mut by_round: BTreeMap<u32, Vec<Arrival>> = BTreeMap::new();
        let submissions = shards.iter().flat_map(|shard| &shard.submissions.all);
        let submissions = Vec::from_iter(submissions.filter(|submission| submission.is_here()));
        for submission in &submissions {
            let arrivals = by_round.entry(submission.round).or_default();
            arrivals.extend(submission.arrival());
        }
        for arrivals in by_round.into_values() {
            notices.extend(self.take_arrivals(arrivals, &BTreeSet::new()));
        }
        self.learn_histories(&submissions);
        for shard in shards {
            self.set_exercises(shard.exercises.clone())?;
            self.has_private_inputs = shard.has_private_inputs;
            self.options.update(shard.options.clone());
            self.take_roster(shard.roster.clone());
            self.worksheet = shard.worksheet.clone().or(self.worksheet.take());
            self.answers.add_unless_contradicted(&shard.answers);
        }
        notices.extend(self.merge_lines(shards)?);
        self.date_lines(self.submissions.round)?;
        Ok(notices)
    }

    /// Offers each shard's files to the ledger. Gives what the staff should know of them.
    fn merge_lines(&mut self, shards: &[&Self]) -> Result<Vec<String>> {
        let directory = People::of(self)?.directory;
        let saved: HashMap<String, _> = (self.ledger.files.iter())
            .map(|(path, file)| (path.clone(), file.modified))
            .collect();
        let mut receiver = LineReceiver::new(&mut self.ledger, &directory);
        for ledger in shards.iter().map(|shard| &shard.ledger) {
            for offer in ledger.offers() {
                let path = offer.real_path.clone();
                let is_older = saved
                    .get(&path)
                    .is_some_and(|saved| offer.modified < *saved);
                let is_changed = receiver.receive(offer)?;
                ensure!(
                    !(is_older && is_changed),
                    "the shards were graded with an older form of {path} than the output folder \
                     has; run each shard's command again with that file"
                );
            }
            let identified = ledger
                .records
                .iter()
                .filter(|record| record.kind == LineIdentity::Identified);
            identified.for_each(|record| receiver.add(record.clone()));
        }
        Ok(receiver.into_notices())
    }

    /// Takes over replaced work and former names, so that an old download is known for old here too,
    /// and old names still lead to their owner.
    fn learn_histories(&mut self, submissions: &[&Submission]) {
        let by_name: HashMap<_, _> = submissions.iter().map(|sent| (sent.name(), sent)).collect();
        for own in &mut self.submissions.all {
            let Some(theirs) = by_name.get(own.name()) else {
                continue;
            };
            let replaced = theirs
                .replaced
                .iter()
                .filter(|work| !own.replaced.contains(work));
            own.replaced.splice(..0, Vec::from_iter(replaced.cloned()));
            let names = theirs
                .former_names
                .iter()
                .filter(|name| !own.former_names.contains(name));
            own.former_names.extend(Vec::from_iter(names.cloned()));
        }
    }
}

impl Submission {
    fn arrival(&self) -> Option<Arrival> {
        let fault = self.fault.clone().map(ArrivalReading::Failed);
        Some(Arrival {
            sender: self.sender.clone(),
            late: self.late,
            download: self.download.clone(),
            reading: fault.or(self.work.clone().map(ArrivalReading::Read))?,
        })
    }
}

impl Ledger {
    /// Gives each file as a shard knows it, with the lines that have left it and still count.
    fn offers(&self) -> Vec<OfferedFile> {
        let records = self.records.iter();
        let by_id: HashMap<_, _> = records.map(|record| (&record.line.id, record)).collect();
        let standing: HashSet<_> = self
            .standing()
            .iter()
            .map(|record| &record.line.id)
            .collect();
        let offer = |(path, file): (&String, &GivenFile)| {
            let lines = file.lines.iter();
            let counting = lines.filter(|held| !held.is_gone || standing.contains(&held.id));
            let rows = counting.map(|held| OfferedLine {
                record: by_id[&held.id].clone(),
                is_generated: false,
            });
            OfferedFile {
                real_path: path.clone(),
                modified: file.modified,
                is_own_list: false,
                rows: rows.collect(),
            }
        };
        self.files.iter().map(offer).collect()
    }
}

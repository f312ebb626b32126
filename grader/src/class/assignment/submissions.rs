//! Each student's latest submission.
//!
//! A run adds to these, and whoever is not in its input keeps their work. Work that a later submission
//! has replaced is passed over, unless it comes from the same download as that one.

use crate::class::intake::Sender;
use crate::class::results::{CodeVersion, WorkId};
use crate::class::sheets::fold;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Submissions {
    /// No two have the same name.
    pub all: Vec<Submission>,
    /// It counts the runs that have brought new work.
    pub round: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    pub sender: Sender,
    /// Lines about the student may have these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_names: Vec<String>,
    pub late: bool,
    /// The download that last held this work, if that is known.
    pub download: Option<String>,
    /// The round in which this work came.
    pub round: u32,
    /// There is none if another shard has it, or if it has never been read.
    pub work: Option<WorkSummary>,
    /// The reason why the machine could not read it when it was last given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// The work that it has replaced, the latest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaced: Vec<WorkSummary>,
}

/// The files of one submission, as the output folder has stored them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkSummary {
    pub id: WorkId,
    /// The version of the code, by the digits of each exercise that was looked for.
    pub versions: BTreeMap<String, CodeVersion>,
}

/// One submission of a run's input.
#[derive(Clone)]
pub struct Arrival {
    pub sender: Sender,
    pub late: bool,
    pub download: Option<String>,
    pub reading: ArrivalReading,
}

#[derive(Clone)]
pub enum ArrivalReading {
    Read(WorkSummary),
    Failed(String),
    LeftToAnotherShard,
}

/// What became of some arrivals, by their submissions' names.
#[derive(Default)]
pub struct ArrivalReceipt {
    pub new_work: Vec<String>,
    /// These had been replaced by later work, which stays.
    pub passed_over: Vec<String>,
}

impl WorkSummary {
    /// A course may have gained exercises between two readings of one submission.
    fn is_the_same_as(&self, other: &Self) -> bool {
        self.versions.iter().all(|(exercise, version)| {
            (other.versions.get(exercise)).is_none_or(|other| other == version)
        })
    }
}

impl Submissions {
    /// `restored` names those whose work in the input counts even if it has been replaced.
    pub fn receive(
        &mut self,
        arrivals: Vec<Arrival>,
        restored: &BTreeSet<String>,
    ) -> ArrivalReceipt {
        let owners = self.owners(&arrivals);
        let mut names: HashSet<String> = self.all.iter().map(|known| known.name().into()).collect();
        let mut receipt = ArrivalReceipt::default();
        let round = self.round + 1;
        for (mut arrival, owner) in arrivals.into_iter().zip(owners) {
            let known = owner.map(|owner| &self.all[owner]);
            let is_restored = known.is_some_and(|known| restored.contains(known.name()));
            if let Some(known) = known.filter(|known| !is_restored && known.has_replaced(&arrival))
            {
                receipt.passed_over.push(known.name().into());
                continue;
            }
            let known_sender = known.map(|known| &known.sender);
            arrival.sender.name = unique_name(&arrival.sender, known_sender, &mut names);
            let owner = owner.unwrap_or_else(|| {
                self.all
                    .push(Submission::new(arrival.sender.clone(), round));
                self.all.len() - 1
            });
            let submission = &mut self.all[owner];
            if submission.take(arrival) || is_restored || submission.round == round {
                submission.round = round;
                receipt.new_work.push(submission.name().into());
            }
        }
        if !receipt.new_work.is_empty() {
            self.round = round;
        }
        self.all.sort_by(|a, b| a.name().cmp(b.name()));
        receipt
    }

    /// Finds each arrival's place among the submissions, if its owner has one. Surer evidence goes first.
    fn owners(&self, arrivals: &[Arrival]) -> Vec<Option<usize>> {
        let keys: [fn(&Sender) -> Option<String>; 4] = [
            |sender| sender.platform_id.clone(),
            |sender| sender.keys().next().map(|key| fold(key)),
            |sender| Some(sender.name.clone()),
            |sender| Some(fold(sender.plain_name())),
        ];
        let mut owners = vec![None; arrivals.len()];
        let mut taken = vec![false; self.all.len()];
        for key in keys {
            let free = self.all.iter().enumerate().filter(|(at, _)| !taken[*at]);
            let known = unique_by(free.map(|(at, known)| (at, key(&known.sender))));
            let open = (arrivals.iter().enumerate()).filter(|(at, _)| owners[*at].is_none());
            for (key, arrival) in unique_by(open.map(|(at, new)| (at, key(&new.sender)))) {
                if let Some(&owner) = known.get(&key)
                    && !arrivals[arrival]
                        .sender
                        .is_surely_not(&self.all[owner].sender)
                {
                    owners[arrival] = Some(owner);
                    taken[owner] = true;
                }
            }
        }
        owners
    }
}

/// Gives the keys that only one place has.
fn unique_by(keys: impl Iterator<Item = (usize, Option<String>)>) -> HashMap<String, usize> {
    let mut bearers: HashMap<String, Vec<usize>> = HashMap::new();
    for (place, key) in keys {
        if let Some(key) = key {
            bearers.entry(key).or_default().push(place);
        }
    }
    let only = |(key, places): (String, Vec<usize>)| (places.len() == 1).then(|| (key, places[0]));
    bearers.into_iter().filter_map(only).collect()
}

/// A student keeps their name when a namesake comes, as their files may have been sent.
fn unique_name(sender: &Sender, known: Option<&Sender>, names: &mut HashSet<String>) -> String {
    if let Some(known) = known.filter(|known| fold(known.plain_name()) == fold(sender.plain_name()))
    {
        return known.name.clone();
    }
    let marks = sender.platform_id.iter().chain(sender.keys());
    let marked = marks.map(|mark| format!("{} ({mark})", sender.plain_name()));
    let numbered = (2..).map(|number| format!("{} #{number}", sender.name));
    let mut choices = [sender.name.clone()]
        .into_iter()
        .chain(marked)
        .chain(numbered);
    let name = choices.find(|name| names.insert(name.clone()));
    name.expect("some number is free")
}

impl Submission {
    pub fn new(sender: Sender, round: u32) -> Self {
        Self {
            sender,
            former_names: Vec::new(),
            late: false,
            download: None,
            round,
            work: None,
            fault: None,
            replaced: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.sender.name
    }

    /// Says whether this folder grades it, and not another shard.
    pub fn is_here(&self) -> bool {
        self.work.is_some() || self.fault.is_some()
    }

    /// Grading the first download again must not undo the late work from a second. Within one
    /// download, going back to earlier code is the student's own doing.
    fn has_replaced(&self, arrival: &Arrival) -> bool {
        let ArrivalReading::Read(work) = &arrival.reading else {
            return false;
        };
        let is_that_work = |known: &WorkSummary| known.is_the_same_as(work);
        arrival.download != self.download
            && !self.work.iter().any(is_that_work)
            && self.replaced.iter().any(is_that_work)
    }

    /// Takes an arrival in, and says whether its work is new.
    fn take(&mut self, arrival: Arrival) -> bool {
        if arrival.sender.name != self.sender.name {
            self.former_names.push(self.sender.name.clone());
        }
        let tells_lateness = arrival.sender.tells_lateness();
        self.sender = arrival.sender.or(&self.sender);
        self.fault = None;
        let work = match arrival.reading {
            ArrivalReading::Read(work) => work,
            ArrivalReading::Failed(why) => {
                self.fault = Some(why);
                return false;
            }
            ArrivalReading::LeftToAnotherShard => {
                self.replaced.extend(self.work.take());
                return false;
            }
        };
        let is_new = !self.work.iter().any(|known| known.is_the_same_as(&work));
        self.replaced
            .extend(self.work.replace(work).filter(|_| is_new));
        // A download that says nothing of lateness does not make the same work punctual.
        self.late = arrival.late || (self.late && !is_new && !tells_lateness);
        self.download = arrival.download;
        is_new
    }
}

//! Who is in the class: those who handed in, those on the roster who did not, and anyone else
//! whom the staff's lines are about.

pub mod directory;
pub mod doubts;
mod likeness;
mod roster_rows;

use super::Assignment;
use super::submissions::{Submission, WorkSummary};
use crate::class::intake::NameOrigin;
use crate::class::results::effect::Effect;
use crate::class::results::question::IdentityDoubt;
use crate::class::sheets::fold;
use crate::class::sheets::roster::{Roster, RosterPerson};
use crate::support::words::join;
use anyhow::Result;
use directory::Directory;
use roster_rows::RowLink;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// What the staff have said of who is who. Pairs of names are sorted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NameAnswers {
    pub same: BTreeSet<[String; 2]>,
    pub different: BTreeSet<[String; 2]>,
    /// By their names in the tables, each with the names of their submissions and their row.
    pub dropped: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Clone, Default)]
pub struct Member<'a> {
    pub name: String,
    pub platform_id: Option<String>,
    pub other_names: Vec<String>,
    /// They may have handed in under several names. The last of these counts.
    pub submissions: Vec<&'a Submission>,
    pub listed: Option<&'a RosterPerson>,
    /// Whether there is a roster, and it lacks them.
    pub is_unlisted: bool,
    /// Whether the staff have said that their submission is theirs.
    is_vouched_for: bool,
    pub doubt: Option<IdentityDoubt>,
}

pub struct People<'a> {
    /// They are sorted by name.
    pub members: Vec<Member<'a>>,
    /// It numbers the members as they stand, and after them those who are dropped.
    pub directory: Directory,
    /// What the staff should know of how the roster was read.
    pub notices: Vec<String>,
    /// Whether the roster's ids are those of the download.
    shares_ids: bool,
    different: HashSet<[usize; 2]>,
}

impl<'a> People<'a> {
    pub fn of(assignment: &'a Assignment) -> Result<Self> {
        let answers = &assignment.answers;
        let dropped: HashSet<&str> =
            (answers.dropped.values().flatten().map(String::as_str)).collect();
        let submissions = assignment.submissions.all.iter();
        let submissions = Vec::from_iter(submissions.filter(|sent| !dropped.contains(sent.name())));
        let mut people = Self {
            members: submissions.iter().copied().map(Member::of).collect(),
            directory: Directory::default(),
            notices: Vec::new(),
            shares_ids: false,
            different: HashSet::new(),
        };
        if let Some(Roster { sheet, listed }) = &assignment.roster {
            let senders = Vec::from_iter(submissions.iter().map(|sent| &sent.sender));
            let matches = roster_rows::find(&senders, listed, sheet, &mut people.notices)?;
            people.shares_ids = matches.shares_ids;
            people.seat(&matches.links, listed, answers);
            let absent = listed.iter().zip(matches.handed_in);
            let absent = absent.filter_map(|(listed, came)| (!came).then_some(listed));
            people.add_absent(absent.filter(|listed| !dropped.contains(&*listed.long_name())));
        }
        people.index(answers);
        for [one, other] in &answers.same {
            people.join(one, other, answers);
        }
        people.add_strangers(assignment);
        let places = |pair: &[String; 2]| {
            let [one, other] = pair.each_ref().map(|name| people.directory.place(name));
            Some([one?, other?])
        };
        people.different = answers.different.iter().filter_map(places).collect();
        people.raise_doubts(assignment.options.teamwork);
        Ok(people)
    }

    /// There is none for a name that fits no one, several, or someone who is dropped.
    pub fn find(&self, name: &str) -> Option<&Member<'a>> {
        self.members.get(self.directory.place(name)?)
    }

    /// Gives each submission its row. So far there is one member for each link.
    fn seat(&mut self, links: &[RowLink], listed: &'a [RosterPerson], answers: &NameAnswers) {
        let mut by_row: BTreeMap<usize, Vec<(Member, RowLink)>> = BTreeMap::new();
        for (mut member, &link) in std::mem::take(&mut self.members).into_iter().zip(links) {
            match link {
                RowLink::Row(row) | RowLink::Shared(row) => {
                    by_row.entry(row).or_default().push((member, link));
                }
                RowLink::Unclear | RowLink::Second | RowLink::None => {
                    member.is_unlisted = link != RowLink::Unclear && !listed.is_empty();
                    self.members.push(member);
                }
            }
        }
        for (row, mut claims) in by_row {
            claims.sort_by_key(|(_, link)| *link != RowLink::Row(row));
            let mut claims = claims.into_iter().map(|(member, _)| member);
            let mut owner = claims.next().expect("a row is there for its claim");
            owner.list_as(&listed[row]);
            for mut rival in claims {
                let mut pair = [owner.name.clone(), rival.name.clone()];
                pair.sort();
                if answers.different.contains(&pair) || rival.is_surely_not(&owner) {
                    rival.is_unlisted = true;
                } else if rival.round() != owner.round() {
                    owner.absorb(rival);
                    continue;
                } else {
                    rival.doubt = Some(owner.twin_doubt());
                    owner.doubt = Some(rival.twin_doubt());
                }
                self.members.push(rival);
            }
            self.members.push(owner);
        }
    }

    fn add_absent(&mut self, absent: impl Iterator<Item = &'a RosterPerson>) {
        let mut taken: HashSet<String> = self
            .members
            .iter()
            .map(|member| member.name.clone())
            .collect();
        let (students, others): (Vec<_>, Vec<_>) = absent.partition(|listed| listed.is_student);
        for listed in students {
            let name = match listed.has_namesake || taken.contains(&listed.name) {
                true => listed.long_name(),
                false => listed.name.clone(),
            };
            if taken.insert(name.clone()) {
                let mut member = Member {
                    name,
                    platform_id: listed.id.clone(),
                    ..Member::default()
                };
                member.list_as(listed);
                self.members.push(member);
            }
        }
        if !others.is_empty() {
            let names = join(others.iter().map(|listed| &listed.name), "; ");
            (self.notices).push(format!(
                "On the roster, but not taken for students: {names}"
            ));
        }
    }

    /// A name that fits no one is kept as another name, since lines may have it.
    fn join(&mut self, one: &str, other: &str, answers: &NameAnswers) {
        let places = [one, other].map(|name| self.directory.place(name));
        let places = places.map(|place| place.filter(|&place| place < self.members.len()));
        let kept = match places {
            [Some(one), Some(other)] if one != other => {
                let rounds = [one, other].map(|place| self.members[place].round());
                if rounds[0].is_some() && rounds[0] == rounds[1] {
                    self.members[one].doubt = Some(self.members[other].twin_doubt());
                    self.members[other].doubt = Some(self.members[one].twin_doubt());
                    return;
                }
                let later = self.members.remove(one.max(other));
                self.members[one.min(other)].absorb(later);
                one.min(other)
            }
            [Some(place), _] | [_, Some(place)] => place,
            [None, None] => return,
        };
        let member = &mut self.members[kept];
        member.other_names.extend([one.into(), other.into()]);
        member.is_vouched_for = true;
        self.index(answers);
    }

    /// A line is never lost because a new roster lacks its student.
    fn add_strangers(&mut self, assignment: &Assignment) {
        let contents = assignment.ledger.standing().into_iter();
        let contents = contents.map(|record| &record.line.content);
        let names: BTreeSet<&String> = contents
            .filter(|content| content.effect != Effect::Withdrawn)
            .filter_map(|content| content.student.as_ref())
            .filter(|name| self.directory.place(name).is_none())
            .collect();
        if names.is_empty() {
            return;
        }
        self.members.extend(names.into_iter().map(|name| Member {
            name: name.clone(),
            doubt: Some(IdentityDoubt::Stranger),
            ..Member::default()
        }));
        self.index(&assignment.answers);
    }

    fn index(&mut self, answers: &NameAnswers) {
        self.members.sort_by(|a, b| a.name.cmp(&b.name));
        self.directory = Directory::default();
        for member in &self.members {
            (self.directory).add(
                &member.name,
                member.platform_id.as_ref(),
                &member.other_names,
            );
        }
        for (name, names) in &answers.dropped {
            if (self
                .members
                .binary_search_by(|member| member.name.cmp(name)))
            .is_err()
            {
                let names = Vec::from_iter(names.iter().cloned());
                self.directory.add(name, None, &names);
            }
        }
    }

    fn are_different(&self, one: usize, other: usize) -> bool {
        let [a, b] = [one, other].map(|place| &self.members[place].platform_id);
        let have_other_ids = self.shares_ids && a.is_some() && b.is_some() && a != b;
        have_other_ids
            || self.different.contains(&[one, other])
            || self.different.contains(&[other, one])
    }
}

impl<'a> Member<'a> {
    fn of(submission: &'a Submission) -> Self {
        let sender = &submission.sender;
        let other_names = sender.keys().chain(&submission.former_names);
        Self {
            name: sender.name.clone(),
            platform_id: sender.platform_id.clone(),
            other_names: other_names.cloned().collect(),
            submissions: vec![submission],
            ..Self::default()
        }
    }

    /// The one that counts.
    pub fn submission(&self) -> Option<&'a Submission> {
        self.submissions.last().copied()
    }

    /// Gives the stored files of the submission that counts.
    pub fn work(&self) -> Option<&'a WorkSummary> {
        self.submission()?.work.as_ref()
    }

    /// Whether they are on the roster, and nothing has come from them.
    pub fn is_absent(&self) -> bool {
        self.submissions.is_empty() && self.listed.is_some()
    }

    /// Whether only a line of the staff's names them.
    fn is_stranger(&self) -> bool {
        self.submissions.is_empty() && self.listed.is_none()
    }

    /// The names by which they stay out of the class once they are dropped.
    pub fn names_to_drop(&self) -> BTreeSet<String> {
        let submissions = self.submissions.iter().map(|sent| sent.name().to_owned());
        let row = self.listed.map(RosterPerson::long_name);
        submissions.chain(row).collect()
    }

    fn origin(&self) -> Option<&NameOrigin> {
        Some(&self.submission()?.sender.origin)
    }

    fn round(&self) -> Option<u32> {
        Some(self.submission()?.round)
    }

    /// Of two submissions that came in one run, neither is the later.
    fn twin_doubt(&self) -> IdentityDoubt {
        let name = self.name.clone();
        IdentityDoubt::Twin { name }
    }

    fn is_surely_not(&self, other: &Self) -> bool {
        let both = self.submission().zip(other.submission());
        both.is_some_and(|(one, other)| one.sender.is_surely_not(&other.sender))
    }

    fn list_as(&mut self, listed: &'a RosterPerson) {
        // A gradebook finds a student by id or by name, and a username is neither.
        if self.platform_id.is_none() && fold(&self.name) != fold(&listed.name) {
            self.platform_id = listed.id.clone();
        }
        self.other_names.extend(listed.all_names().cloned());
        self.listed = Some(listed);
        self.is_unlisted = false;
    }

    /// Makes one person of two. They keep the name of their first submission.
    fn absorb(&mut self, other: Self) {
        self.other_names.extend(other.other_names);
        self.other_names.extend([self.name.clone(), other.name]);
        self.submissions.extend(other.submissions);
        self.submissions.sort_by_key(|submission| submission.round);
        if let Some(first) = self.submissions.first() {
            self.name = first.name().into();
        }
        self.platform_id = self.platform_id.take().or(other.platform_id);
        if let Some(listed) = self.listed.take().or(other.listed) {
            self.list_as(listed);
        }
    }
}

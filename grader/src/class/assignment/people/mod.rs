//! Who is in the class: those who handed in, those on the roster who did not, and anyone else
//! whom the staff's lines are about.
//!
//! This is worked out on each run, from the submissions, the roster and the staff's answers. So a better
//! roster mends a wrong match, and a line follows its student to another name. [`roster_rows`] gives
//! each submission its row, the [`directory`] finds people by name, and [`doubts`] holds back the grades
//! of those who could be someone else, by the [`likeness`] of their names.

pub mod directory;
pub mod doubts;
mod likeness;
mod member;
mod roster_rows;

use super::Assignment;

use crate::class::results::effect::Effect;
use crate::class::results::question::IdentityDoubt;

use crate::class::sheets::roster::{Roster, RosterPerson};
use crate::support::words::join;
use anyhow::Result;
use directory::Directory;
pub use member::Member;
use roster_rows::RowLink;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// What the staff have said of who is who. Pairs of names are sorted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NameAnswers {
    pub same: BTreeSet<[String; 2]>,
    pub different: BTreeSet<[String; 2]>,
    /// The dropped students, each with the names of their submissions and of their row.
    pub dropped: BTreeMap<String, BTreeSet<String>>,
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

impl NameAnswers {
    /// Adds another folder's answers. Where the two disagree about a pair, this one's holds.
    pub fn add_unless_contradicted(&mut self, other: &Self) {
        self.dropped.extend(other.dropped.clone());
        self.same
            .extend(other.same.difference(&self.different).cloned());
        self.different
            .extend(other.different.difference(&self.same).cloned());
    }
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
            let matches = roster_rows::find(&senders, listed, sheet)?;
            people.notices = matches.notices;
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
        let contents = assignment.ledger.standing_lines().map(|line| &line.content);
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
            let place = self
                .members
                .binary_search_by(|member| member.name.cmp(name));
            if place.is_err() {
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

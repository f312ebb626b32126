//! Whose grade cannot be given until the staff say who is who.

use super::likeness::{Likenesses, share_a_word};
use super::{Member, People};
use crate::class::intake::NameOrigin;
use crate::class::results::question::IdentityDoubt;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// Whether a Canvas download is of groups. It then holds one member's files, under the group's name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Teamwork {
    Groups,
    Individuals,
}

/// How a Canvas file's name fits the student whose id it bears.
#[derive(Clone, Copy, PartialEq)]
enum NameFit {
    Owners,
    /// It shares a word with theirs.
    Changed,
    Unrelated,
}

impl People<'_> {
    pub(super) fn raise_doubts(&mut self, teamwork: Option<Teamwork>) {
        self.doubt_near_misses(
            |member| member.is_unlisted && member.submission().is_some(),
            |member| member.is_absent(),
            |name| IdentityDoubt::NearMiss { name },
        );
        self.doubt_near_misses(
            |member| member.is_stranger(),
            |member| !member.is_stranger(),
            |name| IdentityDoubt::MarksOf { name },
        );
        if self.members.iter().any(Member::is_absent) {
            self.doubt_download(teamwork);
        }
    }

    /// Doubts each member whose name is like a stray one, unless the staff have told them apart.
    fn doubt_near_misses(
        &mut self,
        is_stray: impl Fn(&Member<'_>) -> bool,
        could_own: impl Fn(&Member<'_>) -> bool,
        doubt: impl Fn(String) -> IdentityDoubt,
    ) {
        let mut strays = Likenesses::default();
        let all = || self.members.iter().enumerate();
        for (place, stray) in all().filter(|(_, member)| is_stray(member)) {
            strays.add(place, &stray.name);
        }
        if !self.members.iter().any(is_stray) {
            return;
        }
        let mut doubts = Vec::new();
        for (place, member) in all().filter(|(_, member)| could_own(member)) {
            let names = member.other_names.iter().chain([&member.name]);
            let mut alike = names.flat_map(|name| strays.of(name));
            let stray = alike.find(|&stray| !self.are_different(place, stray));
            doubts.extend(stray.map(|stray| (place, doubt(self.members[stray].name.clone()))));
        }
        for (place, doubt) in doubts {
            self.members[place].doubt.get_or_insert(doubt);
        }
    }

    /// Two kinds of Canvas download do not tell who handed nothing in.
    fn doubt_download(&mut self, teamwork: Option<Teamwork>) {
        let is_nameless = |member: &Member| {
            member.listed.is_none() && member.origin() == Some(&NameOrigin::Anonymous)
        };
        if let Some(member) = self.members.iter().find(|member| is_nameless(member)) {
            let name = member.name.clone();
            return self.doubt_absent(IdentityDoubt::Anonymous { name });
        }
        let name_fits = self.members.iter().enumerate();
        let name_fits =
            name_fits.filter_map(|(place, member)| Some((place, self.name_fit(member)?)));
        let name_fits = Vec::from_iter(name_fits);
        let unrelated = name_fits
            .iter()
            .filter(|(_, name_fit)| *name_fit == NameFit::Unrelated);
        let first_group = unrelated.clone().next();
        let seem_groups = first_group.is_some() && unrelated.count() * 2 >= name_fits.len();
        match teamwork {
            Some(Teamwork::Individuals) => {}
            None if !seem_groups => {
                for &(place, _) in name_fits
                    .iter()
                    .filter(|(_, name_fit)| *name_fit != NameFit::Owners)
                {
                    self.members[place]
                        .doubt
                        .get_or_insert(IdentityDoubt::OtherName);
                }
            }
            Some(Teamwork::Groups) | None => {
                let name = first_group.map(|&(place, _)| self.members[place].name.clone());
                self.doubt_absent(IdentityDoubt::Groups { name });
            }
        }
    }

    fn doubt_absent(&mut self, doubt: IdentityDoubt) {
        for member in self.members.iter_mut().filter(|member| member.is_absent()) {
            member.doubt = Some(doubt.clone());
        }
    }

    /// There is none for a submission that cannot be a group's.
    fn name_fit(&self, member: &Member) -> Option<NameFit> {
        let sender = &member.submission()?.sender;
        let name = sender.plain_name();
        if sender.origin != NameOrigin::Canvas {
            return None;
        }
        let Some(listed) = &member.listed else {
            // A group's file has the id of one member, who would be on such a roster.
            return (member.is_unlisted && !self.shares_ids).then_some(NameFit::Unrelated);
        };
        let any_name = |fits: &dyn Fn(&str) -> bool| listed.all_names().any(|known| fits(known));
        Some(
            if member.is_vouched_for
                || any_name(&|known| sorted_letters(known) == sorted_letters(name))
            {
                NameFit::Owners
            } else if any_name(&|known| share_a_word(known, name)) {
                NameFit::Changed
            } else {
                NameFit::Unrelated
            },
        )
    }
}

/// Canvas joins the parts of a name, in an order that the roster need not have.
fn sorted_letters(name: &str) -> Vec<char> {
    let letters = name.nfd().filter(|c| c.is_alphanumeric());
    let mut letters = Vec::from_iter(letters.flat_map(char::to_lowercase));
    letters.sort_unstable();
    letters
}

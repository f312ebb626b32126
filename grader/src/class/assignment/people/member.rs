//! One person of the class, with all their names and submissions.

use crate::class::assignment::submissions::{Submission, WorkSummary};
use crate::class::intake::NameOrigin;
use crate::class::results::question::IdentityDoubt;
use crate::class::sheets::fold;
use crate::class::sheets::roster::RosterPerson;
use std::collections::BTreeSet;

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
    pub(super) is_vouched_for: bool,
    pub doubt: Option<IdentityDoubt>,
}

impl<'a> Member<'a> {
    pub(super) fn of(submission: &'a Submission) -> Self {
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

    /// Gives the submission that counts.
    pub fn submission(&self) -> Option<&'a Submission> {
        self.submissions.last().copied()
    }

    /// Gives the stored files of the submission that counts.
    pub fn work(&self) -> Option<&'a WorkSummary> {
        self.submission()?.work.as_ref()
    }

    /// Says whether they are on the roster, and nothing has come from them.
    pub fn is_absent(&self) -> bool {
        self.submissions.is_empty() && self.listed.is_some()
    }

    /// Says whether only a line of the staff's names them.
    pub(super) fn is_stranger(&self) -> bool {
        self.submissions.is_empty() && self.listed.is_none()
    }

    /// Gives the names by which they stay out of the class once they are dropped.
    pub fn names_to_drop(&self) -> BTreeSet<String> {
        let submissions = self.submissions.iter().map(|sent| sent.name().to_owned());
        let row = self.listed.map(RosterPerson::long_name);
        submissions.chain(row).collect()
    }

    pub(super) fn origin(&self) -> Option<&NameOrigin> {
        Some(&self.submission()?.sender.origin)
    }

    pub(super) fn round(&self) -> Option<u32> {
        Some(self.submission()?.round)
    }

    /// Of two submissions that came in one run, neither is the later.
    pub(super) fn twin_doubt(&self) -> IdentityDoubt {
        let name = self.name.clone();
        IdentityDoubt::Twin { name }
    }

    pub(super) fn is_surely_not(&self, other: &Self) -> bool {
        let both = self.submission().zip(other.submission());
        both.is_some_and(|(one, other)| one.sender.is_surely_not(&other.sender))
    }

    pub(super) fn list_as(&mut self, listed: &'a RosterPerson) {
        // A gradebook finds a student by id or by name, and a username is neither.
        if self.platform_id.is_none() && fold(&self.name) != fold(&listed.name) {
            self.platform_id = listed.id.clone();
        }
        self.other_names.extend(listed.all_names().cloned());
        self.listed = Some(listed);
        self.is_unlisted = false;
    }

    /// Makes one person of two. They keep the name of their first submission.
    pub(super) fn absorb(&mut self, other: Self) {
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

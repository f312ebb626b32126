//! Who is in the class: those who handed in, and those on the roster who did not.

mod absence;
mod columns;
mod directory;
mod header;
pub(crate) mod list;
mod matching;

pub use absence::Doubt;
pub use columns::NAME_TITLES;
pub use directory::Directory;

use super::{Sheet, fold, letters};
use crate::class::intake::Entry;
use crate::support::words::{count, join};
use anyhow::Result;
use list::Listed;
use matching::{Link, Matches};
use std::collections::HashSet;

pub struct Member {
    pub student: String,
    pub platform_id: Option<String>,
    /// What else the roster calls them.
    pub other_names: Vec<String>,
    /// There is none for missing work.
    pub entry: Option<Entry>,
    /// Whether there is a roster, and it lacks them.
    pub unlisted: bool,
    /// Why they may have handed in, although they have no entry.
    pub doubt: Option<Doubt>,
}

/// Sorted by name. `notices` gets what the staff should know of how the roster was read.
pub fn members(
    entries: Vec<Entry>,
    roster: Option<&Sheet>,
    no_groups: bool,
    notices: &mut Vec<String>,
) -> Result<Vec<Member>> {
    let Some(sheet) = roster else {
        return Ok(entries.into_iter().map(Member::of).collect());
    };
    let listed = list::read(sheet)?;
    let Matches { links, handed_in } = matching::find(&entries, &listed, sheet, notices)?;
    let doubt = Doubt::of(&entries, &links, &listed, no_groups);
    let doubt = doubt.map(|(doubt, entry)| (doubt, entry.student.clone()));
    let member = |(entry, link): (Entry, Link)| match link {
        Link::Row(row) => Member::of(entry).listed_as(&listed[row]),
        Link::Unclear => Member::of(entry),
        Link::Second | Link::None => Member {
            unlisted: !listed.is_empty(),
            ..Member::of(entry)
        },
    };
    let mut members: Vec<Member> = entries.into_iter().zip(links).map(member).collect();
    let taken: HashSet<String> = members.iter().map(|it| it.student.clone()).collect();
    let absent = listed.iter().zip(handed_in).filter(|(_, came)| !came);
    let (missing, others): (Vec<_>, Vec<_>) = absent.partition(|(it, _)| it.is_student);
    if let Some((doubt, submission)) = doubt.as_ref().filter(|_| !missing.is_empty()) {
        notices.push(doubt.notice(submission, &count(missing.len(), "student")));
    }
    for (listed, _) in missing {
        let is_shared = listed.has_namesake || taken.contains(&listed.name);
        members.push(Member {
            student: if is_shared {
                listed.long_name()
            } else {
                listed.name.clone()
            },
            platform_id: listed.id.clone(),
            other_names: listed.all_names().cloned().collect(),
            entry: None,
            unlisted: false,
            doubt: doubt.as_ref().map(|(doubt, _)| *doubt),
        });
    }
    if !others.is_empty() {
        let names = join(others.iter().map(|(listed, _)| &listed.name), "; ");
        notices.push(format!(
            "On the roster, but not taken for students: {names}"
        ));
    }
    // The sort is stable, so of two with one name, the one who handed in stays.
    members.sort_by(|a, b| a.student.cmp(&b.student));
    members.dedup_by(|later, earlier| later.student == earlier.student);
    Ok(members)
}

impl Member {
    /// Someone of whom only the name is known.
    pub fn named(student: &str) -> Self {
        Self {
            student: student.into(),
            platform_id: None,
            other_names: Vec::new(),
            entry: None,
            unlisted: false,
            doubt: None,
        }
    }

    fn of(entry: Entry) -> Self {
        let named = Self::named(&entry.student);
        Self {
            platform_id: entry.platform_id.clone(),
            other_names: entry.keys().cloned().collect(),
            entry: Some(entry),
            ..named
        }
    }

    fn listed_as(mut self, listed: &Listed) -> Self {
        // A gradebook finds a student by id or by name, and a username is neither.
        if self.platform_id.is_none() && fold(&self.student) != fold(&listed.name) {
            self.platform_id = listed.id.clone();
        }
        self.other_names.extend(listed.all_names().cloned());
        self
    }
}

/// The students of `old` whom `new` lacks, each with their line.
pub fn dropped(old: &Sheet, new: &Sheet) -> Result<Vec<String>> {
    let (old, new) = (list::read(old)?, list::read(new)?);
    let kept: HashSet<String> = new.iter().flat_map(Listed::spellings).collect();
    let is_kept = |listed: &Listed| match listed.has_namesake {
        // Their name would be found on the namesake's row.
        true => listed.keys.iter().any(|key| kept.contains(&letters(key))),
        false => listed.spellings().any(|name| kept.contains(&name)),
    };
    let dropped = old
        .iter()
        .filter(|listed| listed.is_student && !is_kept(listed));
    Ok(dropped
        .map(|it| format!("line {}: {}", it.row.line, it.name))
        .collect())
}

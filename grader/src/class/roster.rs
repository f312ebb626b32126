//! Who is in the class: those who handed in, and those on the roster who did not.

use super::intake::Entry;
use super::sheet::{Row, Sheet, Table, fold};
use anyhow::{Context, Result, ensure};
use std::collections::HashMap;

pub const NAME_TITLES: [&str; 5] = ["student", "full name", "student name", "username", "name"];
/// As Canvas's gradebook and Moodle's worksheet have them.
const ID_TITLES: [&str; 2] = ["id", "identifier"];
/// A row of Canvas's gradebook that is no student.
const MAXIMA: &str = "points possible";

pub struct Member {
    pub student: String,
    pub platform_id: Option<String>,
    /// There is none for missing work.
    pub entry: Option<Entry>,
    /// Whether there is a roster, and it lacks them.
    pub unlisted: bool,
}

/// Finds members' places in their list by what a person calls them.
pub struct Directory(HashMap<Key, Vec<usize>>);

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Name(String),
    Id(String),
    Folded(String),
}

impl Directory {
    pub fn of(members: &[Member]) -> Self {
        let mut places: HashMap<Key, Vec<usize>> = HashMap::new();
        for (place, member) in members.iter().enumerate() {
            let name = &member.student;
            let keys = [Key::Name(name.clone()), Key::Folded(fold(name))];
            let id = member.platform_id.clone().map(Key::Id);
            for key in keys.into_iter().chain(id) {
                places.entry(key).or_default().push(place);
            }
        }
        Self(places)
    }

    /// By name, by platform id, or by a name that is written a little differently.
    pub fn find(&self, word: &str) -> Option<usize> {
        self.only(Key::Name(word.into()))
            .or_else(|| self.only(Key::Id(word.into())))
            .or_else(|| self.only(Key::Folded(fold(word))))
    }

    fn only(&self, key: Key) -> Option<usize> {
        match self.0.get(&key)?[..] {
            [place] => Some(place),
            _ => None,
        }
    }
}

/// Someone on the roster.
struct Listed {
    row: Row,
    name: String,
    id: Option<String>,
}

/// Sorted by name.
pub fn members(entries: Vec<Entry>, roster: Option<&Sheet>) -> Result<Vec<Member>> {
    let listed = roster.map(read).transpose()?.unwrap_or_default();
    let member = |entry: Entry| Member {
        student: entry.student.clone(),
        platform_id: entry.platform_id.clone(),
        entry: Some(entry),
        unlisted: !listed.is_empty(),
    };
    let mut members: Vec<Member> = entries.into_iter().map(member).collect();
    let directory = Directory::of(&members);
    let mut bearers: HashMap<String, usize> = HashMap::new();
    for listed in &listed {
        *bearers.entry(fold(&listed.name)).or_default() += 1;
    }
    for Listed { name, id, .. } in listed {
        let has_namesake = bearers[&fold(&name)] > 1;
        let by_id = id.clone().and_then(|id| directory.only(Key::Id(id)));
        let found = by_id.or_else(|| directory.find(&name).filter(|_| !has_namesake));
        match found {
            Some(place) => members[place].unlisted = false,
            None => members.push(Member {
                student: match &id {
                    Some(id) if has_namesake => format!("{name} ({id})"),
                    _ => name,
                },
                platform_id: id,
                entry: None,
                unlisted: false,
            }),
        }
    }
    // The sort is stable, so of two with one name, the one who handed in stays.
    members.sort_by(|a, b| a.student.cmp(&b.student));
    members.dedup_by(|later, earlier| later.student == earlier.student);
    Ok(members)
}

fn read(sheet: &Sheet) -> Result<Vec<Listed>> {
    let table = sheet.table(|row| row.column(&NAME_TITLES).is_some())?;
    let Table { header, rows } = table.with_context(|| {
        let path = sheet.path.display();
        format!("{path} has no column `student`; put that title above the students' names")
    })?;
    let (names, ids) = (header.column(&NAME_TITLES), header.column(&ID_TITLES));
    let mut listed = Vec::new();
    for row in rows {
        sheet.check_width(&header, &row)?;
        let name = row.cell(names).to_owned();
        ensure!(!name.is_empty(), "{}: the name is empty", sheet.place(&row));
        // Moodle writes `Participant 5012`, in the site's language.
        let id = row.cell(ids).split_whitespace().next_back().map(Into::into);
        if fold(&name) != MAXIMA {
            listed.push(Listed { row, name, id });
        }
    }
    refuse_twins(&listed, sheet)?;
    Ok(listed)
}

/// Namesakes are two people only if both have an id, and not the same.
fn refuse_twins(listed: &[Listed], sheet: &Sheet) -> Result<()> {
    let mut seen: HashMap<String, Vec<&Listed>> = HashMap::new();
    for this in listed {
        let namesakes = seen.entry(fold(&this.name)).or_default();
        for other in namesakes.iter() {
            ensure!(
                this.id.is_some() && other.id.is_some() && this.id != other.id,
                "{}: `{}` is on line {} too; remove one, or tell them apart in a column `id`",
                sheet.place(&this.row),
                this.name,
                other.row.line
            );
        }
        namesakes.push(this);
    }
    Ok(())
}

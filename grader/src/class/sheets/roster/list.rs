//! Reads the people on a roster.

use super::columns::{RosterColumns, is_staff_role};
use super::header;
use crate::class::sheets::{Sheet, SheetRow, SheetTable, fold, letters, number};
use anyhow::{Context, Result, bail, ensure};
use std::collections::{HashMap, HashSet};

/// Canvas's row of maxima, and its row of posting policies.
pub const MAXIMA: &str = "points possible";
const POLICIES: [&str; 3] = ["manual posting", "automatic posting", "muted"];
/// Canvas adds it to a course whose staff have tried the student view.
const TEST_STUDENT: [&str; 2] = ["student, test", "test student"];
/// What a spreadsheet's last row may be called.
const SUMS: [&str; 4] = ["total", "sum", "mean", "average"];
/// A shorter number in a column of unknown meaning could be a grade, or the row's number.
const MIN_ID_DIGITS: usize = 4;

/// Someone on the roster.
#[derive(Clone)]
pub struct RosterPerson {
    pub row: SheetRow,
    pub name: String,
    /// The id that the platform has for them.
    pub id: Option<String>,
    /// Other ways to write the name.
    names: Vec<String>,
    /// Their id, usernames, addresses and the like.
    pub keys: Vec<String>,
    /// Their cells in the columns of unknown meaning in which no two rows agree.
    pub possible_keys: Vec<String>,
    pub is_student: bool,
    pub has_namesake: bool,
}

impl RosterPerson {
    /// Gives all that the roster itself calls them.
    pub fn all_names(&self) -> impl Iterator<Item = &String> {
        [&self.name]
            .into_iter()
            .chain(&self.names)
            .chain(&self.keys)
    }

    /// Gives what a folder's name could make of those, as [`letters`].
    pub fn spellings(&self) -> impl Iterator<Item = String> {
        self.all_names().flat_map(|name| spellings(name))
    }

    /// Gives the name, with what tells them from a namesake.
    pub fn long_name(&self) -> String {
        match self.keys.iter().find(|key| **key != self.name) {
            Some(key) => format!("{} ({key})", self.name),
            None => self.name.clone(),
        }
    }

    /// There is none if the row says of no one who they are.
    fn read(row: &SheetRow, columns: &RosterColumns) -> Option<Self> {
        let cell = |column: Option<usize>| match columns.is_brightspace {
            true => row.cell(column).trim_start_matches('#'),
            false => row.cell(column),
        };
        let cells = |of: &[usize]| -> Vec<String> {
            let cells = of.iter().map(|&column| cell(Some(column)));
            cells
                .filter(|cell| !cell.is_empty())
                .map(Into::into)
                .collect()
        };
        let mut names = cells(&columns.names);
        let first = cell(columns.first_name);
        let last = cell(columns.last_name);
        if !first.is_empty() || !last.is_empty() {
            names.extend(
                [format!("{first} {last}"), format!("{last} {first}")]
                    .map(|name| name.trim().into()),
            );
        }
        // Moodle writes `Participant 5012`, in the site's language.
        let id = cell(columns.id)
            .split_whitespace()
            .next_back()
            .map(String::from);
        let others = cells(&columns.keys);
        let name = names.first().or(others.first()).or(id.as_ref())?.clone();
        let is_staff = is_staff_role(cell(columns.role));
        let is_test = columns.is_canvas && TEST_STUDENT.contains(&&*fold(&name));
        let is_sum = id.is_none() && others.is_empty() && SUMS.contains(&&*fold(&name));
        let is_student = !is_staff && !is_test && !is_sum && !letters(&name).is_empty();
        Some(Self {
            row: row.clone(),
            name,
            names,
            keys: id.iter().cloned().chain(others).collect(),
            id,
            possible_keys: Vec::new(),
            is_student,
            has_namesake: false,
        })
    }
}

/// Gives what a folder's name could make of a name, as [`letters`].
pub fn spellings(name: &str) -> impl Iterator<Item = String> + use<> {
    let mailbox = name.split_once('@').map(|(mailbox, _)| letters(mailbox));
    let parts = name.split_once(',').or_else(|| name.rsplit_once(' '));
    let turned = parts.map(|(front, back)| letters(back) + &letters(front));
    let all = [Some(letters(name)), mailbox, turned].into_iter();
    all.flatten().filter(|spelling| !spelling.is_empty())
}

pub fn read(sheet: &Sheet) -> Result<Vec<RosterPerson>> {
    let SheetTable { header, mut rows } = header::table(sheet)?;
    for row in &mut rows {
        // Any column may be the one that names the submissions.
        let cells: Result<_> = row.cells.iter().map(|cell| number::id(cell)).collect();
        row.cells = cells.with_context(|| sheet.place(row))?;
    }
    let columns = RosterColumns::of(&header);
    let mut all: Vec<RosterPerson> = Vec::new();
    let is_policy = |cell: &String| cell.is_empty() || POLICIES.contains(&&*fold(cell));
    for row in &rows {
        if row.cells.iter().all(is_policy) {
            continue;
        }
        sheet.check_width(&header, row)?;
        match RosterPerson::read(row, &columns) {
            Some(listed) if fold(&listed.name) == MAXIMA => {}
            Some(listed) => all.push(listed),
            // The policies, in another language.
            None if columns.is_canvas && all.is_empty() => {}
            None => bail!(
                "{}: the name is empty; fill it in, or remove the row",
                sheet.place(row)
            ),
        }
    }
    mark_namesakes(&mut all, &columns, sheet)?;
    for &column in &columns.unknown {
        add_possible_keys(&mut all, column);
    }
    Ok(all)
}

/// Namesakes are two people only if a column such as `id` or `email` says so.
fn mark_namesakes(all: &mut [RosterPerson], columns: &RosterColumns, sheet: &Sheet) -> Result<()> {
    let differ = |one: &SheetRow, other: &SheetRow| {
        columns.id.iter().chain(&columns.keys).any(|&column| {
            let [one, other] = [one, other].map(|row| fold(row.cell(Some(column))));
            !one.is_empty() && !other.is_empty() && one != other
        })
    };
    let mut seen: HashMap<String, Vec<usize>> = HashMap::new();
    for this in 0..all.len() {
        let namesakes = seen.entry(fold(&all[this].name)).or_default();
        for &other in namesakes.iter() {
            ensure!(
                differ(&all[this].row, &all[other].row),
                "{}: `{}` is on line {} too; remove one, or tell them apart in a column `id`",
                sheet.place(&all[this].row),
                all[this].name,
                all[other].row.line
            );
            all[this].has_namesake = true;
            all[other].has_namesake = true;
        }
        namesakes.push(this);
    }
    Ok(())
}

fn add_possible_keys(all: &mut [RosterPerson], column: usize) {
    let mut seen = HashSet::new();
    let cells = all.iter().map(|listed| listed.row.cell(Some(column)));
    let could_identify = cells.filter(|cell| !cell.is_empty()).all(|cell| {
        let is_id = cell.len() >= MIN_ID_DIGITS && !cell.contains(['.', ',']);
        (is_id || cell.contains(char::is_alphabetic)) && seen.insert(fold(cell))
    });
    if could_identify {
        for listed in all {
            listed
                .possible_keys
                .push(listed.row.cell(Some(column)).into());
        }
    }
}

//! Finds each submission's row on the roster.

use super::list::Listed;
use crate::class::intake::{Entry, Origin, anonymous_id};
use crate::class::sheets::{Sheet, fold, letters};
use crate::support::words::join;
use anyhow::{Result, bail};
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Row(usize),
    /// On the roster, but not as the only one for some row.
    Unclear,
    /// It fits only rows that other submissions fit better.
    Second,
    None,
}

pub struct Matches {
    /// One for each submission.
    pub links: Vec<Link>,
    /// One for each row.
    pub handed_in: Vec<bool>,
}

/// What a submission and a row can have in common. Surer kinds are tried first.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    PlatformId,
    Email,
    StudentNumber,
    Name,
    Spelling,
    UnknownColumn,
}

impl Evidence {
    fn of_row(self, listed: &Listed) -> Vec<String> {
        match self {
            Self::PlatformId => listed.id.iter().chain([&listed.name]).cloned().collect(),
            Self::Email | Self::StudentNumber => {
                // The platform's id could be someone else's student number.
                let keys = listed.keys.iter().skip(listed.id.iter().len());
                keys.map(|key| fold(key)).collect()
            }
            Self::Name => listed.all_names().map(|name| fold(name)).collect(),
            Self::Spelling => listed.spellings().collect(),
            Self::UnknownColumn => listed.possible_keys.iter().map(|key| fold(key)).collect(),
        }
    }

    fn of_entry(self, entry: &Entry) -> Option<String> {
        let name = entry.plain_name();
        match (self, &entry.origin) {
            (Self::PlatformId, _) => entry.platform_id.clone(),
            (Self::Email, Origin::Gradescope { email, .. }) => email.as_deref().map(fold),
            (Self::StudentNumber, Origin::Gradescope { number, .. }) => number.as_deref().map(fold),
            (Self::Email | Self::StudentNumber, _) => None,
            (Self::UnknownColumn, Origin::Anonymous) => anonymous_id(name).map(fold),
            (Self::Name | Self::UnknownColumn, _) => Some(fold(name)),
            (Self::Spelling, _) => Some(letters(name)),
        }
    }
}

type Rows = BTreeSet<usize>;

struct Matcher<'a> {
    entries: &'a [Entry],
    listed: &'a [Listed],
    sheet: &'a Sheet,
    found: Matches,
    /// Whether the roster's ids are those of the download, and not the university's.
    shares_ids: bool,
}

/// Refuses a submission that could be either of two students', as one of them would get zeros.
pub fn find(
    entries: &[Entry],
    listed: &[Listed],
    sheet: &Sheet,
    notices: &mut Vec<String>,
) -> Result<Matches> {
    let mut matcher = Matcher {
        entries,
        listed,
        sheet,
        found: Matches {
            links: vec![Link::None; entries.len()],
            handed_in: vec![false; listed.len()],
        },
        shares_ids: false,
    };
    use Evidence::*;
    for evidence in [
        PlatformId,
        Email,
        StudentNumber,
        Name,
        Spelling,
        UnknownColumn,
    ] {
        matcher.link_by(evidence, notices)?;
        matcher.shares_ids |= evidence == PlatformId && matcher.found.handed_in.contains(&true);
    }
    Ok(matcher.found)
}

impl Matcher<'_> {
    fn link_by(&mut self, evidence: Evidence, notices: &mut Vec<String>) -> Result<()> {
        let fitting = self.fitting_rows(evidence);
        // Each row that is taken can leave another submission with a single one.
        loop {
            let open = self.by_free_rows(&fitting);
            let is_settled = |(rows, entries): &(&Rows, &Vec<usize>)| rows.len() <= entries.len();
            let settled = open.iter().filter(is_settled);
            let fewest = settled.clone().map(|(rows, _)| rows.len()).min();
            if fewest.is_none() {
                self.refuse_ambiguous(&open)?;
                break;
            }
            for (rows, entries) in settled.filter(|(rows, _)| Some(rows.len()) == fewest) {
                self.link(rows, entries, notices);
            }
        }
        if matches!(evidence, Evidence::Name | Evidence::Spelling) {
            for (&entry, rows) in &fitting {
                if self.found.links[entry] == Link::None {
                    self.found.links[entry] = Link::Second;
                    let (name, lines) = (&self.entries[entry].student, self.lines(rows));
                    notices.push(format!(
                        "`{name}` fits {lines}, but so does another submission; each is graded."
                    ));
                }
            }
        }
        Ok(())
    }

    /// For each submission that has no row yet, and fits some.
    fn fitting_rows(&self, evidence: Evidence) -> BTreeMap<usize, Rows> {
        let mut rows_with: HashMap<String, Rows> = HashMap::new();
        for (row, listed) in self.listed.iter().enumerate() {
            for key in evidence.of_row(listed) {
                rows_with.entry(key).or_default().insert(row);
            }
        }
        let rows_of = |(number, entry): (usize, &Entry)| {
            let mut rows = rows_with.get(&evidence.of_entry(entry)?)?.clone();
            rows.retain(|&row| !self.is_someone_else(entry, &self.listed[row]));
            (self.found.links[number] == Link::None && !rows.is_empty()).then_some((number, rows))
        };
        self.entries
            .iter()
            .enumerate()
            .filter_map(rows_of)
            .collect()
    }

    fn is_someone_else(&self, entry: &Entry, listed: &Listed) -> bool {
        let has_ids = self.shares_ids && entry.platform_id.is_some() && listed.id.is_some();
        let is_only_bearer = !listed.has_namesake && fold(&listed.name) == fold(&entry.student);
        has_ids && entry.platform_id != listed.id && !is_only_bearer
    }

    /// The submissions that are left, by the rows that are left for them.
    fn by_free_rows(&self, fitting: &BTreeMap<usize, Rows>) -> BTreeMap<Rows, Vec<usize>> {
        let mut open: BTreeMap<Rows, Vec<usize>> = BTreeMap::new();
        for (&entry, rows) in fitting {
            let mut free = rows.clone();
            free.retain(|&row| !self.found.handed_in[row]);
            if self.found.links[entry] == Link::None && !free.is_empty() {
                open.entry(free).or_default().push(entry);
            }
        }
        open
    }

    /// There are at least as many `entries` as `rows`, so no one there is missing.
    fn link(&mut self, rows: &Rows, entries: &[usize], notices: &mut Vec<String>) {
        for &row in rows {
            self.found.handed_in[row] = true;
        }
        if let (Some(&row), 1) = (rows.first(), rows.len()) {
            let bears_name =
                |entry: &&usize| self.entries[**entry].student == self.listed[row].name;
            let only = entries.first().filter(|_| entries.len() == 1);
            if let Some(&entry) = only.or_else(|| entries.iter().find(bears_name)) {
                self.found.links[entry] = Link::Row(row);
                return;
            }
        }
        for &entry in entries {
            self.found.links[entry] = Link::Unclear;
        }
        let names = entries
            .iter()
            .map(|&it| format!("`{}`", self.entries[it].student));
        let (names, lines) = (join(names, " and "), self.lines(rows));
        notices.push(format!("{names} fit {lines} alike; each is graded."));
    }

    fn refuse_ambiguous(&self, open: &BTreeMap<Rows, Vec<usize>>) -> Result<()> {
        let Some((rows, entries)) = open.first_key_value() else {
            return Ok(());
        };
        let entry = &self.entries[entries[0]];
        let cure = match &entry.platform_id {
            Some(id) => format!("write {id} on the right line, in a column `id`"),
            None => "rename it to what only its owner's line holds, such as an id".into(),
        };
        let people = join(rows.iter().map(|&row| self.listed[row].long_name()), " or ");
        let (name, lines) = (&entry.student, self.lines(rows));
        bail!("{lines}: the submission `{name}` could be from {people}; {cure}")
    }

    fn lines(&self, rows: &Rows) -> String {
        let lines = join(rows.iter().map(|&row| self.listed[row].row.line), " and ");
        let noun = if rows.len() == 1 { "line" } else { "lines" };
        format!("{}, {noun} {lines}", self.sheet.path.display())
    }
}

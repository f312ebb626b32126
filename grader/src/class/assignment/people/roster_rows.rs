//! Finds each submission's row on the roster.

use crate::class::intake::{NameOrigin, Sender, anonymous_id};
use crate::class::sheets::roster::RosterPerson;
use crate::class::sheets::{Sheet, fold, letters};
use crate::support::words::join;
use anyhow::{Result, bail};
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Clone, Copy, PartialEq)]
pub enum RowLink {
    Row(usize),
    /// It fits only this row, and so does another submission.
    Shared(usize),
    /// It is on the roster, but not as the only one for some row.
    Unclear,
    /// It fits only rows that other submissions fit better.
    Second,
    None,
}

pub struct RosterMatches {
    /// There is one for each submission.
    pub links: Vec<RowLink>,
    /// For each row, whether something came from its student.
    pub handed_in: Vec<bool>,
    /// Whether the roster's ids are those of the download, and not the university's.
    pub shares_ids: bool,
    /// What the staff should know of submissions that fit the same row.
    pub notices: Vec<String>,
}

/// What a submission and a row can have in common. Surer kinds are tried first.
#[derive(Clone, Copy, PartialEq)]
enum MatchEvidence {
    PlatformId,
    Email,
    StudentNumber,
    Name,
    Spelling,
    UnknownColumn,
}

impl MatchEvidence {
    fn of_row(self, listed: &RosterPerson) -> Vec<String> {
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

    fn of_sender(self, sender: &Sender) -> Option<String> {
        let name = sender.plain_name();
        match (self, &sender.origin) {
            (Self::PlatformId, _) => sender.platform_id.clone(),
            (Self::Email, NameOrigin::Gradescope { email, .. }) => email.as_deref().map(fold),
            (Self::StudentNumber, NameOrigin::Gradescope { number, .. }) => {
                number.as_deref().map(fold)
            }
            (Self::Email | Self::StudentNumber, _) => None,
            (Self::UnknownColumn, NameOrigin::Anonymous) => anonymous_id(name).map(fold),
            (Self::Name | Self::UnknownColumn, _) => Some(fold(name)),
            (Self::Spelling, _) => Some(letters(name)),
        }
    }
}

type RowSet = BTreeSet<usize>;

fn only(rows: &RowSet) -> Option<usize> {
    rows.first().copied().filter(|_| rows.len() == 1)
}

struct RosterMatcher<'a> {
    senders: &'a [&'a Sender],
    listed: &'a [RosterPerson],
    sheet: &'a Sheet,
    found: RosterMatches,
}

/// Refuses a submission that could be either of two students', as one of them would get zeros.
pub fn find(senders: &[&Sender], listed: &[RosterPerson], sheet: &Sheet) -> Result<RosterMatches> {
    let mut matcher = RosterMatcher {
        senders,
        listed,
        sheet,
        found: RosterMatches {
            links: vec![RowLink::None; senders.len()],
            handed_in: vec![false; listed.len()],
            shares_ids: false,
            notices: Vec::new(),
        },
    };
    use MatchEvidence::*;
    for evidence in [
        PlatformId,
        Email,
        StudentNumber,
        Name,
        Spelling,
        UnknownColumn,
    ] {
        matcher.link_by(evidence)?;
        matcher.found.shares_ids |=
            evidence == PlatformId && matcher.found.handed_in.contains(&true);
    }
    Ok(matcher.found)
}

impl RosterMatcher<'_> {
    fn link_by(&mut self, evidence: MatchEvidence) -> Result<()> {
        let fitting = self.fitting_rows(evidence);
        // Each row that is taken can leave another submission with a single one.
        loop {
            let open = self.by_free_rows(&fitting);
            let is_settled = |(rows, senders): &(&RowSet, &Vec<usize>)| rows.len() <= senders.len();
            let settled = open.iter().filter(is_settled);
            let fewest = settled.clone().map(|(rows, _)| rows.len()).min();
            if fewest.is_none() {
                self.refuse_ambiguous(&open)?;
                break;
            }
            for (rows, senders) in settled.filter(|(rows, _)| Some(rows.len()) == fewest) {
                self.link(rows, senders);
            }
        }
        for (&sender, rows) in &fitting {
            let is_a_name = matches!(evidence, MatchEvidence::Name | MatchEvidence::Spelling);
            self.found.links[sender] = match (self.found.links[sender], only(rows)) {
                (RowLink::None, Some(row)) => RowLink::Shared(row),
                (RowLink::None, None) if is_a_name => RowLink::Second,
                _ => continue,
            };
            let name = &self.senders[sender].name;
            let lines = self.lines(rows);
            self.found.notices.push(format!(
                "`{name}` fits {lines}, but so does another submission."
            ));
        }
        Ok(())
    }

    /// Gives the rows that fit each submission that has no row yet.
    fn fitting_rows(&self, evidence: MatchEvidence) -> BTreeMap<usize, RowSet> {
        let mut rows_with: HashMap<String, RowSet> = HashMap::new();
        for (row, listed) in self.listed.iter().enumerate() {
            for key in evidence.of_row(listed) {
                rows_with.entry(key).or_default().insert(row);
            }
        }
        let rows_of = |(number, sender): (usize, &&Sender)| {
            let mut rows = rows_with.get(&evidence.of_sender(sender)?)?.clone();
            rows.retain(|&row| !self.is_someone_else(sender, &self.listed[row]));
            (self.found.links[number] == RowLink::None && !rows.is_empty())
                .then_some((number, rows))
        };
        self.senders
            .iter()
            .enumerate()
            .filter_map(rows_of)
            .collect()
    }

    fn is_someone_else(&self, sender: &Sender, listed: &RosterPerson) -> bool {
        let has_ids = self.found.shares_ids && sender.platform_id.is_some() && listed.id.is_some();
        let is_only_bearer = !listed.has_namesake && fold(&listed.name) == fold(&sender.name);
        has_ids && sender.platform_id != listed.id && !is_only_bearer
    }

    /// Groups the submissions that are left by the rows that are left for them.
    fn by_free_rows(&self, fitting: &BTreeMap<usize, RowSet>) -> BTreeMap<RowSet, Vec<usize>> {
        let mut open: BTreeMap<RowSet, Vec<usize>> = BTreeMap::new();
        for (&sender, rows) in fitting {
            let mut free = rows.clone();
            free.retain(|&row| !self.found.handed_in[row]);
            if self.found.links[sender] == RowLink::None && !free.is_empty() {
                open.entry(free).or_default().push(sender);
            }
        }
        open
    }

    /// There are at least as many `senders` as `rows`, so no one there is missing.
    fn link(&mut self, rows: &RowSet, senders: &[usize]) {
        for &row in rows {
            self.found.handed_in[row] = true;
        }
        if let Some(row) = only(rows) {
            let bears_name = |sender: &&usize| self.senders[**sender].name == self.listed[row].name;
            let only = senders.first().filter(|_| senders.len() == 1);
            if let Some(&sender) = only.or_else(|| senders.iter().find(bears_name)) {
                self.found.links[sender] = RowLink::Row(row);
                return;
            }
        }
        for &sender in senders {
            self.found.links[sender] = only(rows).map_or(RowLink::Unclear, RowLink::Shared);
        }
        let names = senders
            .iter()
            .map(|&sender| format!("`{}`", self.senders[sender].name));
        let names = join(names, " and ");
        let lines = self.lines(rows);
        self.found
            .notices
            .push(format!("{names} fit {lines} alike."));
    }

    fn refuse_ambiguous(&self, open: &BTreeMap<RowSet, Vec<usize>>) -> Result<()> {
        let Some((rows, senders)) = open.first_key_value() else {
            return Ok(());
        };
        let sender = &self.senders[senders[0]];
        let cure = match &sender.platform_id {
            Some(id) => format!("write {id} on the right line, in a column `id`"),
            None => "rename it to what only its owner's line holds, such as an id, and --drop \
                     the old name if that was graded before"
                .into(),
        };
        let people = join(rows.iter().map(|&row| self.listed[row].long_name()), " or ");
        let name = &sender.name;
        let lines = self.lines(rows);
        bail!("{lines}: the submission `{name}` could be from {people}; {cure}")
    }

    fn lines(&self, rows: &RowSet) -> String {
        let lines = join(rows.iter().map(|&row| self.listed[row].row.line), " and ");
        let noun = if rows.len() == 1 { "line" } else { "lines" };
        format!("{}, {noun} {lines}", self.sheet.path.display())
    }
}

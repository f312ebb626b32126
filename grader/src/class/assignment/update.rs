//! What one run adds to an assignment.

use super::class::present_version;
use super::lines::file::LineFile;
use super::lines::ledger::LedgerRecord;
use super::lines::{LineContent, LineId, LineSubject};
use super::people::People;
use super::submissions::Arrival;
use super::{Assignment, RememberedOptions};
use crate::class::results::CodeVersion;
use crate::class::sheets::roster::Roster;
use crate::class::sheets::{Sheet, fold};
use crate::course::Course;
use crate::support::words::{listing, shell_word};
use anyhow::Result;
use std::collections::BTreeSet;

/// The staff's answers to the questions that a run puts. The folder remembers them.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Answers, which the folder remembers")]
pub struct Decisions {
    /// Take this student out of the class
    #[arg(long, value_name = "NAME")]
    pub drop: Vec<String>,
    /// Take a dropped student back, or go back to their earlier work in these submissions
    #[arg(long, value_name = "NAME")]
    pub restore: Vec<String>,
    /// These two names are one person's
    #[arg(long, num_args = 2, value_name = "NAME")]
    pub same: Vec<String>,
    /// These two names are two people's
    #[arg(long, num_args = 2, value_name = "NAME")]
    pub different: Vec<String>,
    /// Withdraw the mark or adjustment with this line id
    #[arg(long, value_name = "ID")]
    pub withdraw: Vec<String>,
    /// This student's marks still hold, though their code has changed
    #[arg(long, value_name = "NAME")]
    pub confirm: Vec<String>,
}

#[derive(Default)]
pub struct AssignmentUpdate {
    pub options: RememberedOptions,
    pub roster: Option<Roster>,
    pub worksheet: Option<Sheet>,
    pub arrivals: Vec<Arrival>,
    pub files: Vec<LineFile>,
    pub decisions: Decisions,
}

impl Assignment {
    /// Gives what the staff should know. After an error, the assignment must not be stored.
    pub fn update(&mut self, update: AssignmentUpdate, course: &Course) -> Result<Vec<String>> {
        let last_round = self.submissions.round;
        let decisions = &update.decisions;
        self.options.update(update.options);
        self.take_roster(update.roster);
        self.worksheet = update.worksheet.or(self.worksheet.take());
        let restored = self.restore(&decisions.restore)?;
        let mut notices = self.take_arrivals(update.arrivals, &restored);
        self.drop_students(&decisions.drop)?;
        self.pair_names(decisions)?;
        notices.extend(self.take_files(&update.files, course)?);
        for id in &decisions.withdraw {
            self.ledger.withdraw(&LineId(id.clone()))?;
        }
        self.date_lines(last_round)?;
        self.confirm(&decisions.confirm)?;
        Ok(notices)
    }

    /// `restored` names the submissions whose work counts even if it has been replaced.
    pub(super) fn take_arrivals(
        &mut self,
        arrivals: Vec<Arrival>,
        restored: &BTreeSet<String>,
    ) -> Vec<String> {
        let receipt = self.submissions.receive(arrivals, restored);
        let new_work = BTreeSet::from_iter(receipt.new_work);
        let dropped = &mut self.answers.dropped;
        dropped.retain(|_, names| names.is_disjoint(&new_work));
        let restore = |name: &String| format!("{name} (--restore {})", shell_word(name));
        let passed_over = listing(
            "Later work has replaced these submissions, and counts unless you restore them:",
            receipt.passed_over.iter().map(restore),
        );
        Vec::from_iter(passed_over)
    }

    /// Takes students back, and names their submissions. If one has several, the word picks which.
    fn restore(&mut self, words: &[String]) -> Result<BTreeSet<String>> {
        let mut submissions = BTreeSet::new();
        for word in words {
            let name = People::of(self)?.directory.only(word)?.to_owned();
            let is_a_submission = self.submissions.all.iter().any(|sent| sent.name() == word);
            submissions.insert(if is_a_submission { word } else { &name }.clone());
            self.answers.dropped.remove(&name);
        }
        Ok(submissions)
    }

    fn drop_students(&mut self, words: &[String]) -> Result<()> {
        for word in words {
            let is_a_submission = self.submissions.all.iter().any(|sent| sent.name() == word);
            let (name, names) = match People::of(self) {
                Ok(people) => {
                    let name = people.directory.only(word)?;
                    let Some(member) = people.find(name) else {
                        continue;
                    };
                    (member.name.clone(), member.names_to_drop())
                }
                // Dropping is the cure for a submission that fits two students of the roster.
                Err(_) if is_a_submission => (word.clone(), BTreeSet::from([word.clone()])),
                Err(error) => return Err(error),
            };
            self.answers.dropped.entry(name).or_default().extend(names);
        }
        Ok(())
    }

    /// A later answer about two names takes the place of an earlier one.
    fn pair_names(&mut self, decisions: &Decisions) -> Result<()> {
        for words in decisions.different.as_chunks::<2>().0 {
            let is_meant = |pair: &[String; 2]| {
                sorted(pair.each_ref().map(|name| fold(name)))
                    == sorted(words.each_ref().map(|word| fold(word)))
            };
            self.answers.same.retain(|pair| !is_meant(pair));
            let pair = self.pair(words)?;
            // Two submissions that fit one row have been joined, so both words lead to one name.
            let pair = if pair[0] == pair[1] {
                sorted(words.clone())
            } else {
                pair
            };
            self.answers.different.insert(pair);
        }
        for words in decisions.same.as_chunks::<2>().0 {
            let pair = self.pair(words)?;
            self.answers.different.remove(&pair);
            if pair[0] != pair[1] {
                self.answers.same.insert(pair);
            }
        }
        Ok(())
    }

    fn pair(&self, words: &[String; 2]) -> Result<[String; 2]> {
        let directory = People::of(self)?.directory;
        let [one, other] = words.each_ref().map(|word| directory.only(word));
        Ok(sorted([one?.into(), other?.into()]))
    }

    /// A mark that names no version of the code was made on the one that the staff could see:
    /// that of the last run, if this one has brought a newer.
    pub(super) fn date_lines(&mut self, last_round: u32) -> Result<()> {
        let is_undated = |record: &LedgerRecord| {
            record.line.code.is_none() && record.line.content.is_about_code()
        };
        let versions = self.versions(is_undated, |people, content, digits| {
            let member = people.find(content.student.as_ref()?)?;
            let is_known = |round: u32| round <= last_round;
            let seen = member
                .submission()
                .filter(|sent| !is_known(sent.round) && sent.is_here());
            let seen = seen.and_then(|sent| sent.replaced.last()?.versions.get(digits).cloned());
            seen.or_else(|| present_version(member, digits))
        })?;
        for (place, version) in versions {
            self.ledger.records[place].line.code = Some(version);
        }
        Ok(())
    }

    fn confirm(&mut self, words: &[String]) -> Result<()> {
        if words.is_empty() {
            return Ok(());
        }
        let directory = People::of(self)?.directory;
        let names = words.iter().map(|word| directory.only(word));
        let names: BTreeSet<&str> = names.collect::<Result<_>>()?;
        let is_dated = |record: &LedgerRecord| record.line.code.is_some();
        let versions = self.versions(is_dated, |people, content, digits| {
            let member = people.find(content.student.as_ref()?)?;
            present_version(member, digits).filter(|_| names.contains(&*member.name))
        })?;
        for (place, version) in versions {
            self.ledger.records[place].confirmed_on.insert(version);
        }
        Ok(())
    }

    /// Finds a version of the code for the chosen lines about exercises, by their places in the ledger.
    fn versions(
        &self,
        is_chosen: impl Fn(&LedgerRecord) -> bool,
        version: impl Fn(&People, &LineContent, &str) -> Option<CodeVersion>,
    ) -> Result<Vec<(usize, CodeVersion)>> {
        let records = self.ledger.records.iter().enumerate();
        let mut chosen = records.filter(|(_, record)| is_chosen(record)).peekable();
        if chosen.peek().is_none() {
            return Ok(Vec::new());
        }
        let people = People::of(self)?;
        let versions = chosen.filter_map(|(place, record)| match &record.line.content.subject {
            LineSubject::Exercise(digits) => {
                Some((place, version(&people, &record.line.content, digits)?))
            }
            LineSubject::Total => None,
        });
        Ok(versions.collect())
    }
}

fn sorted(mut pair: [String; 2]) -> [String; 2] {
    pair.sort();
    pair
}

//! What one run adds to an assignment.

use super::class::{present_version, with_remarks};
use super::lines::file::{Errors, LineFile, Reader, Written};
use super::lines::giving::{Offer, Receiver, Row};
use super::lines::ledger::{Kind, Record};
use super::lines::{Content, LineId, Scope, Subject};
use super::people::People;
use super::submissions::Arrival;
use super::{Assignment, Options};
use crate::class::output::effect::{Amount, Effect};
use crate::class::output::result::CodeVersion;
use crate::class::sheets::roster::Roster;
use crate::class::sheets::{Sheet, fold};
use crate::course::Course;
use crate::course::rubric::Rubric;
use crate::support::points::Points;
use crate::support::words::{listing, shell_word};
use anyhow::{Context, Result, anyhow, ensure};
use std::collections::{BTreeMap, BTreeSet, HashMap};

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
pub struct Update {
    pub options: Options,
    pub roster: Option<Roster>,
    pub worksheet: Option<Sheet>,
    pub arrivals: Vec<Arrival>,
    pub files: Vec<LineFile>,
    pub decisions: Decisions,
}

impl Assignment {
    /// Gives what the staff should know. After an error, the assignment must not be stored.
    pub fn update(&mut self, update: Update, course: &Course) -> Result<Vec<String>> {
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
        let receipt = self
            .submissions
            .receive(arrivals, |name| restored.contains(name));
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

    /// Gives the names of their submissions. Of several, it is the one that each word names.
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

    fn take_files(&mut self, files: &[LineFile], course: &Course) -> Result<Vec<String>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let directory = People::of(self)?.directory;
        let mut reader = Reader::new(course, &directory);
        let mut read = Vec::new();
        for file in files {
            read.push((file, reader.read(&file.sheet)?));
        }
        let mut errors = reader.errors;
        let rubrics = self.rubrics_with(course, read.iter().flat_map(|(_, lines)| lines));
        let mut notices = Vec::new();
        for (file, lines) in &read {
            self.check_file(file, lines, course, &rubrics, &mut errors);
            notices.extend(lines.iter().filter_map(|line| split_number(file, line)));
        }
        errors.check()?;

        let covers: BTreeSet<String> = self
            .exercises
            .iter()
            .map(|exercise| exercise.column.id.clone())
            .collect();
        let mut receiver = Receiver::new(&mut self.ledger, &directory);
        for (file, lines) in read {
            let row = |written: Written| {
                let given_at = file.place(&written);
                let kind = if written.is_typed {
                    Kind::Typed
                } else {
                    Kind::Identified
                };
                let mut record = Record::new(written.line, given_at, kind);
                record.covers =
                    (record.line.content.subject == Subject::Total).then(|| covers.clone());
                let is_generated = written.assignment.is_some();
                Row {
                    record,
                    is_generated,
                }
            };
            receiver.receive(Offer {
                real_path: file.real_path.clone(),
                modified: file.modified,
                is_own_list: file.is_own_list,
                rows: lines.into_iter().map(row).collect(),
            })?;
        }
        notices.extend(receiver.into_notices());
        Ok(notices)
    }

    /// Those of the whole course, as lines about other exercises wait for their turn.
    fn rubrics_with<'l>(
        &'l self,
        course: &Course,
        given: impl Iterator<Item = &'l Written>,
    ) -> BTreeMap<String, Rubric> {
        let rubrics = course
            .steps
            .iter()
            .map(|id| match self.exercise(id.digits()) {
                Some(exercise) => (exercise.column.id.clone(), exercise.rubric.clone()),
                None => (id.digits().to_owned(), course.rubric(id)),
            });
        let known = self
            .ledger
            .records
            .iter()
            .map(|record| &record.line.content);
        with_remarks(
            rubrics,
            known.chain(given.map(|written| &written.line.content)),
        )
    }

    fn check_file(
        &self,
        file: &LineFile,
        lines: &[Written],
        course: &Course,
        rubrics: &BTreeMap<String, Rubric>,
        errors: &mut Errors,
    ) {
        let mut ids = lines
            .iter()
            .filter_map(|written| written.assignment.as_ref());
        if let Some(other) = ids.find(|id| **id != self.id) {
            return errors.add(anyhow!(
                "{} was saved for another assignment; take it out, or give it to that one's \
                 --out. To grade that assignment afresh, start a new folder with --assignment {}",
                file.sheet.path.display(),
                shell_word(&other.0)
            ));
        }
        let mut first_to_set = HashMap::new();
        for written in lines {
            if errors.is_full() {
                return;
            }
            let content = &written.line.content;
            let scope = self.scope(&content.subject, course, rubrics);
            let mut check = || {
                content.check(&scope)?;
                if let Some(student) = &content.student
                    && written.is_typed
                    && content.effect.replaces()
                {
                    let cell = (student, &content.subject, &content.group);
                    let first: &Written = first_to_set.entry(cell).or_insert(written);
                    ensure!(
                        first.line.id == written.line.id,
                        "line {} adjusts {} for `{student}` too; keep one of them",
                        first.number,
                        scope.title
                    );
                }
                anyhow::Ok(())
            };
            if let Err(error) = check().with_context(|| file.place(written)) {
                errors.add(error);
            }
        }
    }

    fn scope<'r>(
        &self,
        subject: &Subject,
        course: &Course,
        rubrics: &'r BTreeMap<String, Rubric>,
    ) -> Scope<'r> {
        let Subject::Exercise(digits) = subject else {
            let worth = self.exercises.iter().map(|exercise| {
                (exercise.rubric.weighting()).in_total(exercise.column.max_score.into())
            });
            return Scope {
                title: "the total".into(),
                rubric: None,
                worth: Some(worth.sum()),
            };
        };
        let id = course.steps.iter().find(|id| id.digits() == digits);
        Scope {
            title: id.map_or(digits.clone(), ToString::to_string),
            rubric: rubrics.get(digits),
            worth: (self.exercise(digits)).map(|exercise| Points::from(exercise.column.max_score)),
        }
    }

    /// A mark that names no version of the code was made on the one that the staff could see:
    /// that of the last run, if this one has brought a newer.
    pub(super) fn date_lines(&mut self, last_round: u32) -> Result<()> {
        let is_undated =
            |record: &Record| record.line.code.is_none() && record.line.content.is_about_code();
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
        let is_dated = |record: &Record| record.line.code.is_some();
        let versions = self.versions(is_dated, |people, content, digits| {
            let member = people.find(content.student.as_ref()?)?;
            present_version(member, digits).filter(|_| names.contains(&*member.name))
        })?;
        for (place, version) in versions {
            self.ledger.records[place].confirmed_on.insert(version);
        }
        Ok(())
    }

    /// A version of the code for the chosen lines about exercises, by their places in the ledger.
    fn versions(
        &self,
        is_chosen: impl Fn(&Record) -> bool,
        version: impl Fn(&People, &Content, &str) -> Option<CodeVersion>,
    ) -> Result<Vec<(usize, CodeVersion)>> {
        let records = self.ledger.records.iter().enumerate();
        let mut chosen = records.filter(|(_, record)| is_chosen(record)).peekable();
        if chosen.peek().is_none() {
            return Ok(Vec::new());
        }
        let people = People::of(self)?;
        let versions = chosen.filter_map(|(place, record)| match &record.line.content.subject {
            Subject::Exercise(digits) => {
                Some((place, version(&people, &record.line.content, digits)?))
            }
            Subject::Total => None,
        });
        Ok(versions.collect())
    }
}

fn sorted(mut pair: [String; 2]) -> [String; 2] {
    pair.sort();
    pair
}

/// Between commas, `-0,5` is `-0` with the reason `5`.
fn split_number(file: &LineFile, written: &Written) -> Option<String> {
    let Content { effect, reason, .. } = &written.line.content;
    let (Effect::Set(Amount::Points(_))
    | Effect::Deduct(Amount::Points(_))
    | Effect::Bonus(Amount::Points(_))) = effect
    else {
        return None;
    };
    Effect::parse(&format!("{effect},{reason}")).ok()?;
    Some(format!(
        "{} is read as {effect}, with the reason `{reason}`. For {effect}.{reason}, write it so.",
        file.place(written)
    ))
}

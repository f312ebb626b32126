//! Holds the staff's files against the assignment and the course, and adds their lines.

use super::Assignment;
use super::class::with_remarks;
use super::lines::file::{LineErrors, LineFile, LineReader, WrittenLine};
use super::lines::giving::{LineReceiver, OfferedFile, OfferedLine};
use super::lines::ledger::{LedgerRecord, LineIdentity};
use super::lines::{LineContent, LineScope, LineSubject};
use super::people::People;
use crate::class::results::effect::{Amount, Effect};
use crate::course::Course;
use crate::course::rubric::Rubric;
use crate::support::points::Points;
use crate::support::words::shell_word;
use anyhow::{Context, Result, anyhow, ensure};
use std::collections::{BTreeMap, BTreeSet, HashMap};

impl Assignment {
    /// One bad line refuses all the files. Gives what the staff should know.
    pub(super) fn take_files(
        &mut self,
        files: &[LineFile],
        course: &Course,
    ) -> Result<Vec<String>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let directory = People::of(self)?.directory;
        let mut reader = LineReader::new(course, &directory);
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

        let covers = BTreeSet::from_iter(self.columns().into_iter().map(|column| column.id));
        let mut receiver = LineReceiver::new(&mut self.ledger, &directory);
        for (file, lines) in read {
            let row = |written: WrittenLine| {
                let given_at = file.place(&written);
                let kind = if written.is_typed {
                    LineIdentity::Typed
                } else {
                    LineIdentity::Identified
                };
                let mut record = LedgerRecord::new(written.line, given_at, kind);
                record.covers =
                    (record.line.content.subject == LineSubject::Total).then(|| covers.clone());
                let is_generated = written.assignment.is_some();
                OfferedLine {
                    record,
                    is_generated,
                }
            };
            receiver.receive(OfferedFile {
                real_path: file.real_path.clone(),
                modified: file.modified,
                is_own_list: file.is_own_list,
                rows: lines.into_iter().map(row).collect(),
            })?;
        }
        notices.extend(receiver.into_notices());
        Ok(notices)
    }

    /// Gives the rubrics of the whole course, as lines about other exercises wait for their turn.
    fn rubrics_with<'l>(
        &'l self,
        course: &Course,
        given: impl Iterator<Item = &'l WrittenLine>,
    ) -> BTreeMap<String, Rubric> {
        let rubrics = course
            .exercise_ids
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
        lines: &[WrittenLine],
        course: &Course,
        rubrics: &BTreeMap<String, Rubric>,
        errors: &mut LineErrors,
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
                    let first: &WrittenLine = first_to_set.entry(cell).or_insert(written);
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
        subject: &LineSubject,
        course: &Course,
        rubrics: &'r BTreeMap<String, Rubric>,
    ) -> LineScope<'r> {
        let LineSubject::Exercise(digits) = subject else {
            let worth = self.exercises.iter().map(|exercise| {
                (exercise.rubric.weighting()).in_total(exercise.column.max_score.into())
            });
            return LineScope {
                title: "the total".into(),
                rubric: None,
                worth: Some(worth.sum()),
            };
        };
        let id = course.exercise_ids.iter().find(|id| id.digits() == digits);
        LineScope {
            title: id.map_or(digits.clone(), ToString::to_string),
            rubric: rubrics.get(digits),
            worth: (self.exercise(digits)).map(|exercise| Points::from(exercise.column.max_score)),
        }
    }
}

/// Between commas, `-0,5` is `-0` with the reason `5`.
fn split_number(file: &LineFile, written: &WrittenLine) -> Option<String> {
    let LineContent { effect, reason, .. } = &written.line.content;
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

//! Works out each student's result from the assignment's facts and from what checking found.
//! Every table, page and export is drawn from these results.

use super::lines::conflicts::{Witnesses, defined_twice};
use super::lines::ledger::LedgerRecord;
use super::lines::{LineContent, LineScope, LineSubject};
use super::people::{Member, People};
use super::{AssignedExercise, Assignment};
use crate::checking::staleness::Basis;
use crate::checking::version;
use crate::class::gradebooks::moodle::Worksheet;
use crate::class::intake::SubmissionNote;
use crate::class::results::effect::{Amount, Effect};
use crate::class::results::marks::{MarkEntry, StaffMarks, Subtotal, TotalMarks};
use crate::class::results::question::MarkQuestion;
use crate::class::results::{
    CodeVersion, Conditions, ExerciseResult, ExerciseState, FORMAT, StudentResult, WorkId,
};
use crate::course::rubric::{Remark, Rubric};
use crate::support::points::Points;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// What checking found of one stored submission.
#[derive(Clone)]
pub struct CheckedWork {
    pub work: WorkId,
    pub submission_notes: Vec<SubmissionNote>,
    pub sources_hash: String,
    pub conditions: Conditions,
    pub exercises: Vec<ExerciseResult>,
}

pub struct Class<'a> {
    assignment: &'a Assignment,
    pub people: People<'a>,
    /// The rubrics by their exercises' digits, with the remarks as the lines set them.
    rubrics: BTreeMap<String, Rubric>,
    /// The standing lines, by their student's name and their subject.
    records: HashMap<(String, &'a LineSubject), Vec<&'a LedgerRecord>>,
    /// The standing lines that give a remark its points and its text.
    definitions: HashMap<RemarkName<'a>, Vec<&'a LedgerRecord>>,
    witnesses: Witnesses<'a>,
    worksheet: Option<Worksheet>,
}

/// What a remark of the rubric is known by.
#[derive(PartialEq, Eq, Hash)]
struct RemarkName<'a> {
    subject: &'a LineSubject,
    group: &'a str,
    name: &'a str,
}

impl<'a> Class<'a> {
    pub fn of(assignment: &'a Assignment) -> Result<Self> {
        let people = People::of(assignment)?;
        let standing = assignment.ledger.standing();
        let mut records: HashMap<_, Vec<_>> = HashMap::new();
        let mut definitions: HashMap<_, Vec<_>> = HashMap::new();
        for &record in &standing {
            let content = &record.line.content;
            if let Some(student) = &content.student {
                let name = people.directory.present_name(student).to_owned();
                records
                    .entry((name, &content.subject))
                    .or_default()
                    .push(record);
            } else if let Some(remark) = defined_remark(content) {
                definitions.entry(remark).or_default().push(record);
            }
        }
        let rubrics = (assignment.exercises.iter())
            .map(|exercise| (exercise.column.id.clone(), exercise.rubric.clone()));
        Ok(Self {
            assignment,
            people,
            rubrics: with_remarks(rubrics, standing.iter().map(|record| &record.line.content)),
            records,
            definitions,
            witnesses: Witnesses::of(&assignment.ledger),
            worksheet: assignment.worksheet_with_lateness(),
        })
    }

    /// Gives those whom this folder grades. A shard has only some of the class.
    pub fn members(&self) -> Vec<&Member<'a>> {
        let is_here = |member: &&Member| match (self.assignment.shard, member.submission()) {
            (None, _) => true,
            (Some(_), Some(submission)) => submission.is_here(),
            (Some(shard), None) => shard.holds(&member.name),
        };
        self.people.members.iter().filter(is_here).collect()
    }

    pub fn member_names(&self) -> Vec<String> {
        let members = self.members().into_iter();
        members.map(|member| member.name.clone()).collect()
    }

    /// Works out a member's result. `checked` counts only as far as it is about their present work
    /// and the present course.
    pub fn result(
        &self,
        member: &Member,
        checked: Option<CheckedWork>,
        conditions: &Conditions,
    ) -> StudentResult {
        let submission = member.submission();
        let fault = submission.and_then(|submission| submission.fault.clone());
        let work = member.work();
        let mut checked = checked.filter(|checked| {
            fault.is_none()
                && work.is_some_and(|work| work.id == checked.work)
                && checked.conditions.have_the_same_inputs(conditions)
        });
        let state = match (fault, submission, &member.doubt) {
            (Some(why), ..) => ExerciseState::Fault(why),
            (None, Some(_), _) => ExerciseState::Unchecked,
            (None, None, Some(_)) => ExerciseState::Undecided,
            (None, None, None) => ExerciseState::NoFiles,
        };
        let mut exercises = Vec::new();
        for exercise in &self.assignment.exercises {
            let found = checked.as_mut().and_then(|checked| checked.take(exercise));
            exercises.push(ExerciseResult {
                marks: self.marks(member, exercise),
                ..found.unwrap_or_else(|| exercise.result(state.clone()))
            });
        }
        let late_in_moodle = (self.worksheet.as_ref())
            .is_some_and(|sheet| sheet.is_late(&member.name, member.platform_id.as_deref()));
        let mut result = StudentResult {
            format: FORMAT,
            student: member.name.clone(),
            platform_id: member.platform_id.clone(),
            late: submission.is_some_and(|submission| submission.late || late_in_moodle),
            missing: member.is_absent() && member.doubt.is_none(),
            is_unlisted: member.is_unlisted,
            doubt: member.doubt.clone(),
            work: None,
            submission_notes: Vec::new(),
            sources_hash: no_code(),
            marked_with: conditions.clone(),
            exercises,
            total_marks: self.total_marks(member),
        };
        if let Some(checked) = checked {
            result.work = Some(checked.work);
            result.submission_notes = checked.submission_notes;
            result.sources_hash = checked.sources_hash;
            result.marked_with = checked.conditions;
        }
        result
    }

    fn records(&self, member: &Member, subject: &LineSubject) -> Vec<&'a LedgerRecord> {
        let records: &HashMap<(String, &LineSubject), _> = &self.records;
        let found = records.get(&(member.name.clone(), subject));
        found.cloned().unwrap_or_default()
    }

    fn marks(&self, member: &Member, exercise: &AssignedExercise) -> StaffMarks {
        let column = &exercise.column;
        let rubric = &self.rubrics[&column.id];
        let scope = LineScope {
            title: column.title(),
            rubric: Some(rubric),
            worth: Some(column.max_score.into()),
        };
        let records = self.records(member, &LineSubject::Exercise(column.id.clone()));
        let present = present_version(member, &column.id);
        let mut question = self.witnesses.conflict(&records);
        let mut entries = Vec::new();
        for record in records
            .into_iter()
            .filter(|record| is_no_withdrawal(record))
        {
            let content = &record.line.content;
            if let Err(why) = content.check(&scope) {
                question.get_or_insert(MarkQuestion::Misfit {
                    line: record.citation(),
                    why: why.to_string(),
                });
                continue;
            }
            let definitions = remark_name(content).and_then(|name| self.definitions.get(&name));
            question = question.or_else(|| defined_twice(definitions?));
            entries.push(MarkEntry {
                is_outdated: present
                    .as_ref()
                    .is_some_and(|code| record.is_outdated(code)),
                ..entry(record, Some(rubric))
            });
        }
        let groups = rubric.staff_groups.iter();
        StaffMarks {
            weighting: rubric.weighting(),
            groups: (groups.map(|(name, group)| (name.clone(), group.points.into()))).collect(),
            entries,
            question,
            is_in_doubt: member.doubt.is_some(),
        }
    }

    fn total_marks(&self, member: &Member) -> TotalMarks {
        let records = self.records(member, &LineSubject::Total);
        let mut by_exercises: BTreeMap<(usize, BTreeSet<String>), Vec<MarkEntry>> = BTreeMap::new();
        for record in records.iter().filter(|record| is_no_withdrawal(record)) {
            let covers = record.covers.clone().unwrap_or_default();
            let entries = by_exercises.entry((covers.len(), covers)).or_default();
            entries.push(entry(record, None));
        }
        let subtotal = |((_, covers), entries)| Subtotal { covers, entries };
        TotalMarks {
            subtotals: by_exercises.into_iter().map(subtotal).collect(),
            question: self.witnesses.conflict(&records),
        }
    }
}

impl CheckedWork {
    /// There is none for a student without a submission.
    pub fn of(result: StudentResult) -> Option<Self> {
        Some(Self {
            work: result.work?,
            submission_notes: result.submission_notes,
            sources_hash: result.sources_hash,
            conditions: result.marked_with,
            exercises: result.exercises,
        })
    }

    fn take(&mut self, exercise: &AssignedExercise) -> Option<ExerciseResult> {
        let place = self.exercises.iter().position(|found| {
            found.id == exercise.column.id && found.basis.course == exercise.version
        })?;
        Some(self.exercises.swap_remove(place))
    }
}

impl AssignedExercise {
    /// Gives a result without code.
    pub fn result(&self, state: ExerciseState) -> ExerciseResult {
        ExerciseResult {
            id: self.column.id.clone(),
            name: self.column.name.clone(),
            max_score: self.column.max_score,
            state,
            marks: StaffMarks::default(),
            basis: Basis {
                code: no_code(),
                course: self.version.clone(),
            },
            sources: BTreeMap::new(),
            report: None,
            report_without_hidden: None,
            verdict: None,
            is_located: false,
        }
    }
}

fn no_code() -> String {
    version::of_code(&BTreeMap::new(), std::iter::empty())
}

/// There is none if the folder does not have their code for this exercise.
pub(super) fn present_version(member: &Member, digits: &str) -> Option<CodeVersion> {
    match member.submission() {
        Some(submission) => submission.work.as_ref()?.versions.get(digits).cloned(),
        None => Some(CodeVersion::of(&BTreeMap::new())),
    }
}

/// Gives the rubrics, with the remarks that these lines add or change.
pub(super) fn with_remarks<'c>(
    rubrics: impl Iterator<Item = (String, Rubric)>,
    contents: impl Iterator<Item = &'c LineContent>,
) -> BTreeMap<String, Rubric> {
    let mut rubrics = BTreeMap::from_iter(rubrics);
    for content in contents {
        if let Some(RemarkName {
            subject: LineSubject::Exercise(digits),
            group,
            name,
        }) = defined_remark(content)
            && let Some(rubric) = rubrics.get_mut(digits)
            && let Some(group) = rubric.staff_groups.get_mut(group)
        {
            let points = match content.effect {
                Effect::Deduct(Amount::Points(less)) => -less,
                _ => Points::ZERO,
            };
            let text = content.reason.clone();
            group.remarks.insert(name.into(), Remark { points, text });
        }
    }
    rubrics
}

fn remark_name(content: &LineContent) -> Option<RemarkName<'_>> {
    Some(RemarkName {
        subject: &content.subject,
        group: content.group.as_deref()?,
        name: content.remark.as_deref()?,
    })
}

fn defined_remark(content: &LineContent) -> Option<RemarkName<'_>> {
    remark_name(content)
        .filter(|_| content.student.is_none() && content.effect != Effect::Withdrawn)
}

fn is_no_withdrawal(record: &LedgerRecord) -> bool {
    record.line.content.effect != Effect::Withdrawn
}

fn entry(record: &LedgerRecord, rubric: Option<&Rubric>) -> MarkEntry {
    let content = &record.line.content;
    let mut entry = record.line.entry();
    let remark = remark_name(content).and_then(|RemarkName { group, name, .. }| {
        rubric?.staff_groups.get(group)?.remarks.get(name)
    });
    if let Some(Remark { points, text }) = remark {
        if *points < Points::ZERO {
            entry.effect = Effect::Deduct(Amount::Points(-*points));
        }
        entry.reason = format!("{text} {}", content.reason).trim().into();
    }
    entry
}

//! Reads output folders of format 1, which stored each student's result and no assignment.
//! Nothing else knows that format.

use super::file_names::Spelling;
use super::memory::{FolderFacts, LINES_FILE};
use super::work::{FileContent, StoredExercise, StoredWork};
use super::{RunRecord, history, read_json, result_path, run_path};
use crate::class::assignment::lines::ledger::{
    GivenFile, HeldLine, Ledger, LedgerRecord, LineIdentity,
};
use crate::class::assignment::lines::{LineContent, LineId, LineSubject, MarkLine};
use crate::class::assignment::people::doubts::Teamwork;
use crate::class::assignment::submissions::Submission;
use crate::class::assignment::{AssignedExercise, Assignment, AssignmentId};
use crate::class::intake::{NameOrigin, Sender, anonymous_id};
use crate::class::results::effect::{Amount, Effect};
use crate::class::results::marks::{MarkEntry, StaffMarks, Subtotal};
use crate::class::results::question::IdentityDoubt;
use crate::class::results::{CodeVersion, ExerciseResult, ExerciseState, FORMAT, StudentResult};
use crate::course::ExerciseId;
use crate::course::rubric::{Rubric, Weighting};
use crate::support::points::Points;
use crate::support::{files, words};
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::time::SystemTime;

const MARKING_FILE: &str = "staff/marking.json";
const UNLISTED: &str = "not on the roster";
const IN_GROUP: &str = "may have handed in with a group";
const ANONYMOUS: &str = "may have handed in under an anonymous name";

/// The first release wrote none, and had only adjustments in whole points.
#[derive(Default, Deserialize)]
struct Marking {
    rubrics: BTreeMap<String, Rubric>,
    lines: Vec<MarkLine>,
}

/// The parts of a result that are now stored in another way.
#[derive(Deserialize)]
struct OldResult {
    exercises: Vec<OldExercise>,
    #[serde(default)]
    total_entries: Vec<MarkEntry>,
}

#[derive(Deserialize)]
struct OldExercise {
    adjustment: Option<Adjustment>,
    staff: Option<OldMarks>,
}

#[derive(Deserialize)]
struct OldMarks {
    weight: Option<Points>,
    groups: BTreeMap<String, u32>,
    entries: Vec<OldEntry>,
}

#[derive(Deserialize)]
struct OldEntry {
    #[serde(flatten)]
    entry: MarkEntry,
    code: Option<CodeVersion>,
}

#[derive(Deserialize)]
struct Adjustment {
    award: Award,
    reason: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Award {
    Points(u32),
    Deduction(u32),
    Excused,
}

/// A result in today's form, and what else its file says.
struct Upgraded {
    result: StudentResult,
    work: Option<StoredWork>,
    /// The version of the code that each line was made on, and the present one.
    dates: Vec<(LineId, CodeVersion, CodeVersion)>,
    /// The first release's adjustments.
    lines: Vec<MarkLine>,
}

/// Reads a result of any format.
pub fn read_result(path: &Path) -> Result<StudentResult> {
    let result: StudentResult = read_json(path)?;
    match result.format {
        FORMAT => Ok(result),
        _ => Ok(upgrade(result, read_json(path)?)?.result),
    }
}

pub fn read_folder(root: &Path) -> Result<FolderFacts> {
    let run: RunRecord = read_json(&run_path(root))?;
    let marking_path = root.join(MARKING_FILE);
    let marking = marking_path.exists().then(|| read_json(&marking_path));
    let Marking { rubrics, mut lines } = marking.transpose()?.unwrap_or_default();
    let id = match run.shard {
        Some(_) => AssignmentId::of(&run.class),
        None => AssignmentId::random(),
    };
    let mut memory = FolderFacts::of(Assignment::new(id, run.shard));
    let assignment = &mut memory.assignment;
    assignment.options.generator_seed = Some(run.marked_with.generator_seed);
    assignment.has_private_inputs = false;
    assignment.submissions.round = 1;

    let spelling = Spelling::of_folder(root);
    let (mut versions, mut dates, mut changed) = (HashMap::new(), Vec::new(), BTreeSet::new());
    for student in &run.students {
        let path = result_path(root, spelling, student);
        // A run that was interrupted, or a damaged file, leaves someone to be graded anew.
        let Ok(result) = read_json(&path) else {
            continue;
        };
        let upgraded = upgrade(result, read_json(&path)?)?;
        let result = &upgraded.result;
        for exercise in &result.exercises {
            versions.insert(exercise.id.clone(), exercise.basis.course.clone());
        }
        if matches!(result.doubt, Some(IdentityDoubt::Groups { .. })) {
            assignment.options.teamwork = Some(Teamwork::Groups);
        } else if result.missing {
            assignment.options.teamwork = Some(Teamwork::Individuals);
        }
        if upgraded.dates.iter().any(|(_, then, now)| then != now) {
            changed.insert(student);
        }
        if let Some(work) = upgraded.work {
            let summary = work.summary()?;
            memory.recovered.insert(summary.id.clone(), work);
            assignment.submissions.all.push(Submission {
                late: result.late,
                work: Some(summary),
                ..Submission::new(sender(result), 1)
            });
        }
        dates.extend(upgraded.dates);
        lines.extend(upgraded.lines);
    }
    let exercise = |column: &super::GradeColumn| AssignedExercise {
        column: column.clone(),
        version: versions.get(&column.id).cloned().unwrap_or_default(),
        rubric: rubrics.get(&column.id).cloned().unwrap_or_default(),
    };
    assignment.exercises = run.exercises.iter().map(exercise).collect();
    assignment.ledger = ledger(root, &run, lines, dates)?;
    memory.notices.extend(words::listing(
        "The code of these students changed after it was marked, and their marks still count:",
        changed,
    ));
    Ok(memory)
}

/// Once the assignment is stored, nothing reads these.
pub fn remove_leftovers(root: &Path) -> Result<()> {
    let marking = root.join(MARKING_FILE);
    match marking.exists() {
        true => history::retire(root, &marking),
        false => Ok(()),
    }
}

fn sender(result: &StudentResult) -> Sender {
    Sender {
        name: result.student.clone(),
        platform_id: result.platform_id.clone(),
        origin: match anonymous_id(&result.student) {
            Some(_) => NameOrigin::Anonymous,
            None => NameOrigin::Other,
        },
    }
}

/// Marks that counted then are confirmed on the code of then, so that no grade changes.
fn ledger(
    root: &Path,
    run: &RunRecord,
    lines: Vec<MarkLine>,
    dates: Vec<(LineId, CodeVersion, CodeVersion)>,
) -> Result<Ledger> {
    let path = root.join(LINES_FILE);
    let mut dates: HashMap<_, _> =
        (dates.into_iter().map(|(id, then, now)| (id, (then, now)))).collect();
    let (mut records, mut held) = (Vec::new(), Vec::new());
    for line in lines {
        let is_typed = line.id.0.starts_with('h') && line.replaces.is_empty();
        held.push(HeldLine {
            written_id: (!is_typed).then(|| line.id.clone()),
            ..HeldLine::new(line.id.clone())
        });
        let kind = if is_typed {
            LineIdentity::Unclaimed
        } else {
            LineIdentity::Identified
        };
        let mut record = LedgerRecord::new(line, path.display().to_string(), kind);
        if record.line.content.subject == LineSubject::Total {
            record.covers = Some(
                run.exercises
                    .iter()
                    .map(|column| column.id.clone())
                    .collect(),
            );
        }
        if let Some((then, now)) = dates.remove(&record.line.id) {
            record.line.code = Some(then);
            record
                .confirmed_on
                .extend(record.line.content.effect.counts().then_some(now));
        }
        records.push(record);
    }
    let file = GivenFile {
        modified: SystemTime::UNIX_EPOCH,
        lines: held,
    };
    let real_path = files::resolved(&path)?.display().to_string();
    let files = BTreeMap::from([(real_path, file)]);
    Ok(Ledger { records, files })
}

fn upgrade(mut result: StudentResult, old: OldResult) -> Result<Upgraded> {
    let mut take_note = |text: &str| result.notes.extract_if(.., |note| note == text).count() > 0;
    result.is_unlisted = take_note(UNLISTED);
    let name = result.student.clone();
    let anonymous = take_note(ANONYMOUS).then_some(IdentityDoubt::Anonymous { name });
    result.doubt =
        anonymous.or(take_note(IN_GROUP).then_some(IdentityDoubt::Groups { name: None }));
    result.format = FORMAT;
    if !old.total_entries.is_empty() {
        result.total_marks.subtotals.push(Subtotal {
            covers: result
                .exercises
                .iter()
                .map(|exercise| exercise.id.clone())
                .collect(),
            entries: old.total_entries,
        });
    }
    let (mut dates, mut lines) = (Vec::new(), Vec::new());
    for (exercise, old) in result.exercises.iter_mut().zip(old.exercises) {
        if let Some(marks) = old.staff {
            let now = exercise.code_version();
            let date = |old: &OldEntry| {
                Some((LineId(old.entry.id.clone()), old.code.clone()?, now.clone()))
            };
            dates.extend(marks.entries.iter().filter_map(date));
            exercise.marks = marks.upgraded();
        } else if let Some(adjustment) = old.adjustment {
            let line = adjustment.line(&result.student, &exercise.id);
            exercise.marks.entries.push(line.entry());
            lines.push(line);
        }
    }
    let has_work = !result.missing && result.doubt.is_none();
    let work = has_work.then(|| recovered_work(&result)).transpose()?;
    result.work = (work.as_ref().map(StoredWork::summary).transpose()?).map(|work| work.id);
    Ok(Upgraded {
        result,
        work,
        dates,
        lines,
    })
}

/// A result has the code of its own exercises only, as text with plain line ends.
fn recovered_work(result: &StudentResult) -> Result<StoredWork> {
    let stored = |exercise: &ExerciseResult| {
        let sources = exercise.sources.clone().into_iter();
        let is_whole = |(name, text): (&String, &String)| {
            name.ends_with(".rs") && !text.contains(char::REPLACEMENT_CHARACTER)
        };
        let was_read =
            !matches!(exercise.state, ExerciseState::Fault(_)) || !exercise.sources.is_empty();
        anyhow::Ok(StoredExercise {
            id: ExerciseId {
                number: exercise.id.parse().context("an exercise has no number")?,
                id: exercise.id.clone(),
                name: exercise.name.clone(),
            },
            is_undecided: exercise.state == ExerciseState::Undecided,
            is_exact: was_read && exercise.sources.iter().all(is_whole),
            files: (sources.map(|(name, text)| (name, FileContent::Text(text)))).collect(),
        })
    };
    Ok(StoredWork {
        exercises: result.exercises.iter().map(stored).collect::<Result<_>>()?,
        notes: result.notes.clone(),
    })
}

impl OldMarks {
    fn upgraded(self) -> StaffMarks {
        StaffMarks {
            weighting: Weighting {
                weight: self.weight.unwrap_or(Points::ONE),
                extra_credit: false,
            },
            groups: self.groups,
            entries: self.entries.into_iter().map(|old| old.entry).collect(),
            ..StaffMarks::default()
        }
    }
}

impl Adjustment {
    fn line(self, student: &str, exercise: &str) -> MarkLine {
        let content = LineContent {
            student: Some(student.into()),
            subject: LineSubject::Exercise(exercise.into()),
            group: None,
            remark: None,
            effect: match self.award {
                Award::Points(points) => Effect::Set(Amount::Points(points.into())),
                Award::Deduction(less) => Effect::Deduct(Amount::Points(less.into())),
                Award::Excused => Effect::Excused,
            },
            reason: self.reason,
            place: None,
        };
        MarkLine::new(LineId::of_typed(&content, None, 1), content)
    }
}

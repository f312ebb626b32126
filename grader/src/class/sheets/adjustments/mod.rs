//! What the staff give by hand: adjustments, marks for their groups, and comments.

mod combining;
mod line;
mod withdrawn;

pub use line::TITLES;
pub use withdrawn::withdrawn;

use super::Sheet;
use super::roster::Member;
use crate::class::grading::task::Task;
use crate::class::output::effect::{Amount, Effect};
use crate::class::output::marks::{Entry, StaffMarks};
use crate::course::rubric::{Remark, Rubric};
use crate::course::{Course, ExerciseId};
use crate::support::points::Points;
use crate::support::{files, words};
use anyhow::{Context, Result, bail, ensure};
use line::{Line, Reader, Written};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

/// Stands in the place of an exercise.
pub const TOTAL: &str = "total";
/// A thousand students, with a hundred comments each.
pub const MAX_FILE_BYTES: u64 = 16 * 1024 * 1024;
const MAX_ERRORS_SHOWN: usize = 20;

/// All that the class page starts from. An output folder keeps it, so that no course is needed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Marking {
    /// By the exercise's digits, as the course has them.
    pub rubrics: BTreeMap<String, Rubric>,
    pub lines: Vec<Line>,
}

pub struct Adjustments {
    pub marking: Marking,
    /// With the remarks as the lines set them.
    rubrics: BTreeMap<String, Rubric>,
    /// The places of each student's lines.
    by_student: HashMap<String, Vec<usize>>,
}

/// A folder stands for the CSV files in it.
pub fn read_files(paths: &[PathBuf]) -> Result<Vec<Sheet>> {
    let mut sheets = Vec::new();
    for path in paths {
        let mut found = vec![path.clone()];
        if path.is_dir() {
            found = files::list(path)?;
            found.retain(|it| {
                it.extension()
                    .is_some_and(|it| it.eq_ignore_ascii_case("csv"))
            });
            ensure!(
                !found.is_empty(),
                "{} holds no .csv file; put the adjustments there",
                path.display()
            );
        }
        for path in found {
            sheets.push(Sheet::read_up_to(&path, MAX_FILE_BYTES)?);
        }
    }
    Ok(sheets)
}

impl Adjustments {
    /// Lines about exercises outside `tasks` are checked, and otherwise wait for their turn.
    pub fn read(
        sheets: &[Sheet],
        course: &Course,
        tasks: &[Task],
        members: &[Member],
        notices: &mut Vec<String>,
    ) -> Result<Self> {
        let reader = Reader::new(Some(course), members, true);
        let (mut written, mut errors) = (Vec::new(), Vec::new());
        for sheet in sheets {
            for line in reader.read(sheet)? {
                line.map_or_else(|error| errors.push(error), |it| written.push(it));
            }
        }
        let id_of = |digits: &str| course.steps.iter().find(|id| id.digits() == digits);
        let title =
            |exercise: &str| id_of(exercise).map_or("the total".into(), ToString::to_string);
        let written = combining::combine(written, title, &mut errors);
        let rubric = |id: &ExerciseId| (id.digits().to_owned(), course.rubric(id));
        let this = Self::new(Marking {
            rubrics: course.steps.iter().map(rubric).collect(),
            lines: written.iter().map(|it| it.line.clone()).collect(),
        });
        for written in &written {
            let checked = this.check(&written.line, &title(&written.line.exercise), tasks);
            errors.extend(checked.with_context(|| written.place()).err());
            notices.extend(split_number(written));
        }
        let errors = errors.iter().take(MAX_ERRORS_SHOWN);
        let errors = words::join(errors.map(|error| format!("{error:#}")), "\n");
        ensure!(errors.is_empty(), errors);
        Ok(this)
    }

    fn new(marking: Marking) -> Self {
        let (mut rubrics, mut by_student) = (marking.rubrics.clone(), HashMap::<_, Vec<_>>::new());
        for (at, line) in marking.lines.iter().enumerate() {
            if let Some(student) = line
                .student
                .clone()
                .filter(|_| line.effect != Effect::Withdrawn)
            {
                by_student.entry(student).or_default().push(at);
            } else if let Some((exercise, group, name)) = line.defined()
                && let Some(group) = rubrics
                    .get_mut(exercise)
                    .and_then(|it| it.staff_groups.get_mut(group))
            {
                let points = match line.effect {
                    Effect::Deduct(Amount::Points(less)) => -less,
                    _ => Points::ZERO,
                };
                let text = line.reason.clone();
                group.remarks.insert(name.into(), Remark { points, text });
            }
        }
        Self {
            marking,
            rubrics,
            by_student,
        }
    }

    /// `title` is what to call its exercise.
    fn check(&self, line: &Line, title: &str, tasks: &[Task]) -> Result<()> {
        if line.effect == Effect::Withdrawn {
            return Ok(());
        }
        let worth = |task: &Task| task.full_score().into();
        let mut max = tasks
            .iter()
            .find(|it| it.id().digits() == line.exercise)
            .map(worth);
        if line.exercise == TOTAL {
            ensure!(
                line.effect != Effect::Excused,
                "a total cannot be excused; name the exercises"
            );
            ensure!(
                line.place.is_none(),
                "a total has no code; name the exercise"
            );
            max = Some(tasks.iter().map(|it| worth(it) * it.rubric.weight).sum());
        }
        let mut subject = title.to_owned();
        if let Some(name) = &line.group {
            let groups = self
                .rubrics
                .get(&line.exercise)
                .into_iter()
                .flat_map(|it| &it.staff_groups);
            let Some((_, group)) = groups.clone().find(|(known, _)| *known == name) else {
                let help = words::suggest(name, groups.map(|(name, _)| name));
                bail!("{title} has no group `{name}` that the staff mark; {help}");
            };
            (max, subject) = (
                Some(u32::from(group.points).into()),
                format!("`{name}` of {title}"),
            );
            ensure!(
                line.effect != Effect::Excused,
                "only a whole exercise can be excused; empty `staff group`"
            );
            if let Some(remark) = &line.remark {
                let help = words::suggest(remark, group.remarks.keys());
                ensure!(
                    group.remarks.contains_key(remark),
                    "{subject} has no remark `{remark}`; {help}"
                );
                return check_remark(line);
            }
        } else {
            ensure!(
                line.remark.is_none(),
                "a remark needs its group; name it under `staff group`"
            );
        }
        if let (Effect::Set(Amount::Points(points)), Some(max)) = (line.effect, max) {
            ensure!(
                points <= max,
                "{subject} is worth {max}, which is less than {points}"
            );
        }
        Ok(())
    }

    /// What the folder remembers of these files.
    pub fn as_one(&self, mut sheets: Vec<Sheet>) -> Result<Option<Sheet>> {
        if sheets.len() < 2 {
            return Ok(sheets.pop());
        }
        Ok(Some(Sheet {
            path: words::join(sheets.iter().map(|it| it.path.display()), " with ").into(),
            text: line::to_csv(&self.marking.lines)?,
        }))
    }

    pub fn of_exercise(&self, student: &str, id: &ExerciseId) -> StaffMarks {
        let rubric = &self.rubrics[id.digits()];
        let groups = rubric.staff_groups.iter();
        StaffMarks {
            weight: Some(rubric.weight).filter(|it| *it != Points::ONE),
            groups: groups
                .map(|(name, it)| (name.clone(), it.points.into()))
                .collect(),
            entries: self.entries(student, id.digits()),
        }
    }

    /// For an exercise's digits, or [`TOTAL`].
    pub fn entries(&self, student: &str, exercise: &str) -> Vec<Entry> {
        let own = self.by_student.get(student).into_iter().flatten();
        let lines = own.map(|&at| &self.marking.lines[at]);
        lines
            .filter(|it| it.exercise == exercise)
            .map(|it| self.entry(it))
            .collect()
    }

    fn entry(&self, line: &Line) -> Entry {
        let (mut effect, mut reason) = (line.effect, line.reason.clone());
        if let (Some(group), Some(remark)) = (&line.group, &line.remark) {
            let Remark { points, text } =
                &self.rubrics[&line.exercise].staff_groups[group].remarks[remark];
            if *points < Points::ZERO {
                effect = Effect::Deduct(Amount::Points(-*points));
            }
            reason = format!("{text} {reason}").trim().into();
        }
        Entry {
            id: line.id.clone(),
            effect,
            reason,
            group: line.group.clone(),
            remark: line.remark.clone(),
            place: line.place.clone(),
            code: line.code.clone(),
        }
    }
}

fn check_remark(line: &Line) -> Result<()> {
    match (&line.student, line.effect) {
        (Some(_), Effect::Marked)
        | (None, Effect::Deduct(Amount::Points(_)) | Effect::Set(Amount::Points(Points::ZERO))) => {
            Ok(())
        }
        (Some(_), _) => {
            bail!("a remark has its points from the rubric; empty `points`, or `rubric remark`")
        }
        (None, _) => bail!("a remark takes points off; write 0, or a number such as -1"),
    }
}

/// Between commas, `-0,5` is `-0` with the reason `5`.
fn split_number(written: &Written) -> Option<String> {
    let Line { effect, reason, .. } = &written.line;
    effect.as_award()?;
    Effect::parse(&format!("{effect},{reason}")).ok()?;
    Some(format!(
        "{} is read as {effect}, with the reason `{reason}`. For {effect}.{reason}, write it so.",
        written.place()
    ))
}

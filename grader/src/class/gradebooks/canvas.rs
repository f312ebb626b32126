//! Canvas's gradebook import.

use super::canvas_export::{CanvasExport, StudentLookup};
use super::final_grade::{FinalGrade, PlatformGrade, SentGrade};
use super::gradebook::{Concern, Gradebook};
use crate::class::intake::anonymous_id;
use crate::class::sheets::safe_csv::{SafeCsv, inert};
use crate::class::sheets::{Sheet, fold};
use crate::support::points::Points;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;
use std::str::FromStr;

pub const FILE: &str = "canvas.csv";

/// The title of an assignment's column.
#[derive(Clone)]
pub struct ColumnTitle(String);

impl FromStr for ColumnTitle {
    type Err = anyhow::Error;

    fn from_str(title: &str) -> Result<Self> {
        let title = title.trim();
        ensure!(
            !title.is_empty() && inert(title) == title,
            "give the title of the assignment's column in Canvas's gradebook export, \
             such as \"Lab 7 (8812)\""
        );
        let kinds = ["Score", "Points", "Grade"];
        let sums = ["Current", "Final"].map(|when| kinds.map(|kind| format!("{when} {kind}")));
        if let Some(words) = sums.as_flattened().iter().find(|sum| title.contains(*sum)) {
            bail!("Canvas passes over a column with `{words}` in its title; rename it");
        }
        Ok(Self(title.into()))
    }
}

impl ColumnTitle {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Reads the value of `--canvas-points`.
pub fn parse_points(text: &str) -> Result<Points> {
    let points = Points::parse(text).filter(|&points| points > Points::ZERO);
    points.context("write a number above 0 and below 100000, such as 10 or 7.5")
}

/// An assignment's column in Canvas. An import does not change its points, so grades must fit them.
pub struct CanvasColumn {
    column_title: ColumnTitle,
    points: Points,
    /// Where the points come from, for the staff to check.
    basis: String,
    export: Option<CanvasExport>,
}

/// The row of Canvas that a result leads to.
struct CanvasRow<'a> {
    key: CanvasRowKey,
    id: Option<&'a str>,
    held: PlatformGrade,
}

#[derive(PartialEq, Eq, Hash)]
enum CanvasRowKey {
    Id(String),
    Name(String),
}

impl CanvasColumn {
    /// Refuses unless `points` or the roster says what the assignment is worth.
    pub fn find(
        roster: Option<&Sheet>,
        column_title: &ColumnTitle,
        points: Option<Points>,
    ) -> Result<Self> {
        let title = column_title.as_str();
        let export = roster.map(|roster| CanvasExport::read(roster, title));
        let export = export.transpose()?.flatten();
        let unknown = |why: String| {
            format!(
                "Canvas does not scale grades, so it must be known what `{title}` is worth there, \
                 and {why}; give Canvas's gradebook export with its points as --roster, or add \
                 them as in --canvas-points 10"
            )
        };
        let (points, basis) = match (points, roster.map(|roster| roster.path.display()), &export) {
            (Some(points), ..) => (points, "as --canvas-points says".into()),
            (None, None, _) => bail!(unknown("there is no roster".into())),
            (None, Some(path), None) => bail!(unknown(format!("{path} has no such column"))),
            (None, Some(path), Some(export)) => {
                let none = || unknown(format!("{path} gives it no `Points Possible`"));
                let possible = export.points(title)?.with_context(none)?;
                (
                    possible.points,
                    format!("the `Points Possible` in {}", possible.place),
                )
            }
        };
        Ok(Self {
            column_title: column_title.clone(),
            points,
            basis,
            export,
        })
    }

    /// Whoever is left alone has no row, as an empty cell could clear their grade.
    pub fn fill(&self, final_grades: &[FinalGrade]) -> Result<Gradebook> {
        let titles = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
        let mut table = SafeCsv::new(titles.into_iter().chain([self.column_title.as_str()]))?;
        table.row(["Points Possible", "", "", "", "", &self.points.to_string()])?;
        let targets = Vec::from_iter(
            final_grades
                .iter()
                .map(|final_grade| self.target(final_grade)),
        );
        let mut claims = HashMap::<&CanvasRowKey, usize>::new();
        for target in targets.iter().flatten() {
            *claims.entry(&target.key).or_default() += 1;
        }
        let mut book = Gradebook::default();
        for (final_grade, target) in final_grades.iter().zip(&targets) {
            let sent = match target {
                Ok(target) if claims[&target.key] > 1 => Err(Concern::SharedRow),
                Ok(target) => {
                    (final_grade.sent_over(target.held, self.points)).map(|sent| (target, sent))
                }
                Err(concern) => Err(*concern),
            };
            let mut note = |concern| book.note(concern, &final_grade.student);
            let Ok((target, sent)) = sent.map_err(&mut note) else {
                continue;
            };
            let (grade, replaces) = match sent {
                SentGrade::Points(points) => {
                    (points.to_string(), target.held.is_changed_by(points))
                }
                SentGrade::Excused => (
                    "EX".into(),
                    matches!(target.held, PlatformGrade::Number(_) | PlatformGrade::Text),
                ),
            };
            let concerns = [
                target.id.is_none().then_some(Concern::ByName),
                replaces.then_some(Concern::Replaced),
                final_grade.concern(),
            ];
            concerns.into_iter().flatten().for_each(note);
            let id = target.id.unwrap_or_default();
            table.row([&*final_grade.student, id, "", "", "", &grade])?;
            book.grades += 1;
        }
        book.advice = vec![format!("Out of {}, {}.", self.points, self.basis)];
        book.csv = table.finish()?;
        Ok(book)
    }

    fn target<'a>(&'a self, final_grade: &'a FinalGrade) -> Result<CanvasRow<'a>, Concern> {
        let own_id = final_grade.platform_id.as_deref();
        if own_id.is_none() && anonymous_id(&final_grade.student).is_some() {
            return Err(Concern::Anonymous);
        }
        let (id, held) = match self.export.as_ref().map(|export| export.find(final_grade)) {
            Some(StudentLookup::One(student)) => (own_id.or(student.id.as_deref()), student.held),
            Some(StudentLookup::Several) if own_id.is_none() => return Err(Concern::NoRow),
            Some(StudentLookup::Several | StudentLookup::None) | None => {
                (own_id, PlatformGrade::Nothing)
            }
        };
        let key = match id {
            Some(id) => CanvasRowKey::Id(fold(id)),
            None => CanvasRowKey::Name(fold(&final_grade.student)),
        };
        Ok(CanvasRow { key, id, held })
    }
}

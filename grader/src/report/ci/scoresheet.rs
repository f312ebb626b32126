//! One submission's points as a service takes them: a test for each group of cases, with weights.

use super::plain_text;
use crate::course::ExerciseId;
use crate::course::rubric::Weighting;
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict};
use crate::report::rubrics::{Rubrics, ShownGroup, ShownRubric};
use crate::report::wording;
use crate::support::points::Points;
use crate::support::words::{join, printable};
use std::collections::BTreeSet;

/// Every exercise on a scoresheet was graded, so it has no way to say "no grade".
#[derive(Default)]
pub(crate) struct Scoresheet {
    pub(super) tests: Vec<ScoredTest>,
    pub(super) by_staff: Vec<StaffTest>,
    /// The points of the hidden cases that a handout lacks.
    withheld: Points,
    notes: Vec<String>,
}

/// A group of cases, or a whole exercise that was not started.
pub(super) struct ScoredTest {
    name: String,
    pub hidden: bool,
    pub passed: bool,
    points: Points,
    pub weighting: Weighting,
    /// The text has the first failure in full, and the names of the others.
    pub output: String,
}

/// A group that staff mark. It is no part of the score.
pub(super) struct StaffTest {
    pub id: ExerciseId,
    pub group: ShownGroup,
    weighting: Weighting,
}

/// An exercise whose code was not run, as there was none.
pub(crate) struct UnstartedExercise<'a> {
    pub id: &'a ExerciseId,
    pub points: u32,
    pub withheld_points: u32,
    pub why: &'a str,
}

impl Scoresheet {
    pub fn of(verdicts: &[ExerciseVerdict], rubrics: &Rubrics) -> Self {
        let mut sheet = Self::default();
        for verdict in verdicts {
            sheet.add(verdict, rubrics.of(&verdict.exercise));
        }
        sheet
    }

    pub fn note(&mut self, note: &str) {
        self.notes.push(plain_text::bounded(note));
    }

    /// A group that was checked only in part is there too, and is worth nothing.
    pub fn add(&mut self, verdict: &ExerciseVerdict, rubric: &ShownRubric) {
        for note in &verdict.notes {
            self.note(&format!("{}: {note}", verdict.exercise));
        }
        let mut seen = BTreeSet::new();
        for case in &verdict.cases {
            if seen.insert((&case.group, case.is_in_hidden_group())) {
                let test = ScoredTest::of_group(case, verdict, rubric.weighting());
                self.tests.push(test);
            }
        }
        self.add_unscored(&verdict.exercise, verdict.withheld_points, rubric);
    }

    pub fn add_not_started(&mut self, exercise: UnstartedExercise, rubric: &ShownRubric) {
        self.tests.push(ScoredTest {
            name: format!("{}: not started", exercise.id),
            hidden: false,
            passed: false,
            points: exercise.points.into(),
            weighting: rubric.weighting(),
            output: exercise.why.into(),
        });
        self.add_unscored(exercise.id, exercise.withheld_points, rubric);
    }

    fn add_unscored(&mut self, id: &ExerciseId, withheld_points: u32, rubric: &ShownRubric) {
        let weighting = rubric.weighting();
        self.withheld = self.withheld + weighting.in_total(withheld_points.into());
        let tests = rubric.staff_groups.iter().map(|group| StaffTest {
            id: id.clone(),
            group: group.clone(),
            weighting,
        });
        self.by_staff.extend(tests);
    }

    pub(super) fn score(&self) -> Points {
        self.tests.iter().map(ScoredTest::score).sum()
    }

    pub fn max_score(&self) -> Points {
        self.tests.iter().map(ScoredTest::in_max).sum()
    }

    /// What a submission scores if it passes everything.
    pub fn best_score(&self) -> Points {
        self.tests.iter().map(ScoredTest::best_score).sum()
    }

    /// Says what a grade has besides this score, if anything.
    pub fn rest_of_grade(&self) -> Option<String> {
        let mut parts = Vec::new();
        if self.withheld > Points::ZERO {
            let points = wording::points(self.withheld, "more point");
            parts.push(format!(
                "Hidden cases carry {points}, and are not run here."
            ));
        }
        if !self.by_staff.is_empty() {
            let lines = join(self.by_staff.iter().map(StaffTest::line), "\n");
            parts.push(format!("Marked by staff, outside this score:\n{lines}"));
        }
        let text = format!("This score is not the whole grade.\n{}", parts.join("\n"));
        (!parts.is_empty()).then(|| plain_text::bounded(&text))
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let others = self.notes.iter().cloned();
        self.rest_of_grade().into_iter().chain(others).collect()
    }
}

impl ScoredTest {
    /// Makes the test for the group that `member` belongs to.
    fn of_group(member: &CaseVerdict, verdict: &ExerciseVerdict, weighting: Weighting) -> Self {
        let name = &member.group;
        let hidden = member.is_in_hidden_group();
        let mut whole_groups = verdict.groups.iter();
        let whole = whole_groups.find(|group| group.name == *name && group.hidden == hidden);
        let fails = |case: &&CaseVerdict| case.is_in(name, hidden) && !case.passed();
        let failing = Vec::from_iter(verdict.cases.iter().filter(fails));
        let kind = if hidden { " (hidden cases)" } else { "" };
        Self {
            name: printable(&format!("{}: {name}{kind}", verdict.exercise)),
            hidden,
            passed: failing.is_empty(),
            points: whole.map_or(Points::ZERO, |group| group.points.into()),
            weighting,
            output: group_output(verdict, &failing),
        }
    }

    pub fn name(&self) -> String {
        if self.weighting.extra_credit {
            format!("{} (extra credit)", self.name)
        } else {
            self.name.clone()
        }
    }

    pub fn score(&self) -> Points {
        if self.passed {
            self.best_score()
        } else {
            Points::ZERO
        }
    }

    pub fn best_score(&self) -> Points {
        self.weighting.in_total(self.points)
    }

    /// What the test adds to the maximum. Extra credit adds nothing.
    pub fn in_max(&self) -> Points {
        self.weighting.in_max(self.points)
    }
}

impl StaffTest {
    /// Describes the group, as in `01 pictures: style (4.5 points)`.
    pub fn line(&self) -> String {
        let points = self.weighting.in_total(self.group.max_score.into());
        let points = wording::points(points, "point");
        let kind = if self.weighting.extra_credit {
            " of extra credit"
        } else {
            ""
        };
        format!("{}: {} ({points}{kind})", self.id, self.group.name)
    }
}

fn group_output(verdict: &ExerciseVerdict, failing: &[&CaseVerdict]) -> String {
    let [first, others @ ..] = failing else {
        return String::new();
    };
    let mut output = plain_text::explanation(verdict, first);
    let others = others.iter().filter(|case| case.status().ran());
    let others = join(others.map(|case| &case.name), "; ");
    if !others.is_empty() {
        output += &plain_text::bounded(&format!("\n\nThese fail too: {others}"));
    }
    output
}

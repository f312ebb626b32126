//! The grade of an exercise, and a student's total.
//!
//! An exercise's grade is what its cases earn and its marked groups give, after its adjustments. The
//! total adds the grades by their weights, and has adjustments of its own. What is not known yet is
//! never counted as 0: it leaves the grade and the total empty. `grades.js`, among the templates of
//! the class page, repeats these rules.

use super::effect::Effect;
use super::marks::MarkEntry;
use super::reckoning::Reckoning;
use super::{ExerciseResult, StudentResult};
use crate::support::points::Points;
use std::fmt::{self, Display, Formatter};

/// What stands in a cell of the table of grades.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grade {
    Points(Points),
    Excused,
    /// Someone must look. It is never a zero.
    Pending,
}

impl Grade {
    pub fn points(self) -> Option<Points> {
        match self {
            Self::Points(points) => Some(points),
            Self::Excused | Self::Pending => None,
        }
    }
}

impl Display for Grade {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Points(points) => write!(f, "{points}"),
            Self::Excused => f.write_str("excused"),
            Self::Pending => Ok(()),
        }
    }
}

impl ExerciseResult {
    pub fn grade(&self) -> Grade {
        if self.waits_for_staff() {
            Grade::Pending
        } else if self.is_excused() {
            Grade::Excused
        } else {
            self.reckoning()
                .points
                .map_or(Grade::Pending, Grade::Points)
        }
    }

    /// Applies the entries that belong to no group to the points of the cases and the groups.
    pub fn reckoning(&self) -> Reckoning<'_> {
        let groups = self.marks.groups.keys().map(|name| self.group(name).points);
        let earned = groups.chain([self.earned().map(Points::from)]).sum();
        Reckoning::of(earned, self.max_score.into(), self.marks.outside_groups())
    }

    /// Works out one group that people mark. Once it is marked it starts from its full points, and
    /// until then it has none. Without work it starts from 0.
    pub fn group<'m>(&'m self, name: &'m str) -> Reckoning<'m> {
        let entries = self.marks.entries.iter();
        let own = entries.filter(move |entry| entry.group.as_deref() == Some(name));
        let max = Points::from(self.marks.groups[name]);
        let is_marked = own.clone().any(|entry| entry.effect.counts());
        let start = if self.state.is_without_work() {
            Some(Points::ZERO)
        } else {
            is_marked.then_some(max)
        };
        Reckoning::of(start, max, own)
    }

    /// Says whether its entries cannot be trusted until the staff have looked.
    pub fn waits_for_staff(&self) -> bool {
        self.marks.question.is_some()
            || (self.marks.is_in_doubt && !self.is_settled())
            || self.has_unconfirmed_marks()
    }

    /// Says whether its grade rests on marks that were made on other code.
    pub fn has_unconfirmed_marks(&self) -> bool {
        // An excuse is about the student, so it holds whatever they hand in.
        if self.is_excused() {
            return false;
        }
        let groups_count = !self.is_settled();
        let bears_on_grade =
            |entry: &MarkEntry| entry.effect.counts() && (entry.group.is_none() || groups_count);
        let mut entries = self.marks.entries.iter();
        entries.any(|entry| entry.is_outdated && bears_on_grade(entry))
    }

    fn is_excused(&self) -> bool {
        let mut entries = self.marks.entries.iter();
        entries.any(|entry| entry.effect == Effect::Excused)
    }

    /// Says whether the staff have given it a grade, whatever became of the code.
    pub fn is_settled(&self) -> bool {
        let mut entries = self.marks.outside_groups();
        entries.any(|entry| entry.effect.replaces())
    }

    /// Names the groups that its grade waits for.
    pub fn unmarked_groups(&self) -> Vec<String> {
        let waits = |name: &&String| !self.is_settled() && self.group(name).points.is_none();
        self.marks.groups.keys().filter(waits).cloned().collect()
    }

    pub fn weight(&self) -> Points {
        self.marks.weighting.weight
    }

    /// Gives what it adds to the total, unless its grade is pending.
    fn in_total(&self) -> Option<Points> {
        match self.grade() {
            Grade::Points(points) => Some(self.marks.weighting.in_total(points)),
            Grade::Excused => Some(Points::ZERO),
            Grade::Pending => None,
        }
    }

    /// Gives what it adds to the student's own maximum.
    fn in_max(&self) -> Points {
        match self.grade() {
            Grade::Excused => Points::ZERO,
            Grade::Points(_) | Grade::Pending => self.in_full_marks(),
        }
    }

    fn in_full_marks(&self) -> Points {
        self.marks.weighting.in_max(self.max_score.into())
    }
}

impl StudentResult {
    /// Adds up the exercises. An entry about the total applies to those that the assignment had when
    /// it was given, so a later exercise does not share in an earlier penalty.
    pub fn reckoning(&self) -> Reckoning<'_> {
        let mut uncounted = Vec::from_iter(&self.exercises);
        let mut points = Some(Points::ZERO);
        let mut max = Points::ZERO;
        let mut entries = Vec::new();
        for subtotal in &self.total_marks.subtotals {
            let covered =
                uncounted.extract_if(.., |exercise| subtotal.covers.contains(&exercise.id));
            let covered = Vec::from_iter(covered);
            max = max + covered.iter().map(|exercise| exercise.in_max()).sum();
            let reckoning = Reckoning::of(plus(points, &covered), max, &subtotal.entries);
            points = reckoning.points;
            for mut counted in reckoning.entries {
                counted.only_in = (!uncounted.is_empty()).then_some(&subtotal.covers);
                entries.push(counted);
            }
        }
        Reckoning {
            points: plus(points, &uncounted).filter(|_| self.total_marks.question.is_none()),
            entries,
        }
    }

    /// There is none while a grade is pending, as a sum without that grade would count it as 0.
    pub fn total(&self) -> Option<Points> {
        self.reckoning().points
    }

    pub fn total_grade(&self) -> Grade {
        self.total().map_or(Grade::Pending, Grade::Points)
    }

    /// Gives the student's own maximum, which leaves out what is excused, and extra credit.
    pub fn max(&self) -> Points {
        self.exercises.iter().map(ExerciseResult::in_max).sum()
    }

    /// Gives the maximum of a student who is excused from nothing.
    pub fn full_marks(&self) -> Points {
        self.exercises
            .iter()
            .map(ExerciseResult::in_full_marks)
            .sum()
    }
}

fn plus(points: Option<Points>, exercises: &[&ExerciseResult]) -> Option<Points> {
    let added = exercises.iter().map(|exercise| exercise.in_total());
    added.chain([points]).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::results::ExerciseState;
    use crate::class::results::examples::{entry, exercise, points, question, student};

    fn for_style(effect: &str) -> MarkEntry {
        MarkEntry {
            group: Some("style".into()),
            ..entry(effect)
        }
    }

    fn outdated(entry: MarkEntry) -> MarkEntry {
        MarkEntry {
            is_outdated: true,
            ..entry
        }
    }

    /// Its cases earn 5 of 7, and its style is worth 3.
    fn with_style(entries: &[MarkEntry]) -> ExerciseResult {
        let mut result = exercise(5, 10);
        result.marks.groups.insert("style".into(), 3);
        result.marks.entries = entries.to_vec();
        result
    }

    fn grade_of(result: &ExerciseResult) -> String {
        result.grade().to_string()
    }

    #[test]
    fn only_missing_or_untouched_work_earns_zero() {
        use ExerciseState::*;
        for (state, due) in [
            (Marked, "5"),
            (NoFiles, "0"),
            (Untouched, "0"),
            (Undecided, ""),
            (Unchecked, ""),
            (Fault("the disk is full".into()), ""),
        ] {
            let mut result = exercise(5, 10);
            result.state = state;
            assert_eq!(grade_of(&result), due, "{:?}", result.state);
            assert_eq!(result.grade().points(), Points::parse(due));
            assert_eq!(grade_of(&result.adjusted(&["4", "-1"])), "3");
        }
    }

    #[test]
    fn a_group_counts_once_it_is_marked() {
        for (entries, due) in [
            (vec![], ""),
            (vec![for_style("comment")], ""),
            (vec![entry("-1")], ""),
            (vec![for_style("marked")], "8"),
            (vec![for_style("-1")], "7"),
            (vec![for_style("-5")], "5"),
            (vec![for_style("50%")], "6.5"),
            (vec![for_style("1"), entry("-50%")], "3"),
            (vec![for_style("1"), entry("bonus 10%")], "7"),
            (vec![entry("9")], "9"),
            (vec![entry("excused")], "excused"),
        ] {
            let result = with_style(&entries);
            assert_eq!(grade_of(&result), due, "{entries:?}");
            let waiting = Vec::from_iter(due.is_empty().then_some("style"));
            assert_eq!(result.unmarked_groups(), waiting, "{entries:?}");
        }
    }

    #[test]
    fn a_group_starts_from_zero_without_work() {
        for (entries, due) in [
            (vec![], "0"),
            (vec![for_style("-1")], "0"),
            (vec![for_style("2")], "2"),
        ] {
            let mut result = with_style(&entries);
            result.state = ExerciseState::NoFiles;
            assert_eq!(grade_of(&result), due);
        }
    }

    #[test]
    fn marks_on_other_code_hold_the_grade_back_only_if_it_rests_on_them() {
        let marked = for_style("marked");
        for (entries, due) in [
            ([outdated(marked.clone()), entry("-1")], ""),
            ([marked.clone(), outdated(entry("-1"))], ""),
            ([marked.clone(), outdated(entry("9"))], ""),
            ([marked.clone(), outdated(entry("comment"))], "8"),
            ([outdated(marked.clone()), entry("9")], "9"),
            (
                [outdated(entry("-1")), outdated(entry("excused"))],
                "excused",
            ),
        ] {
            let result = with_style(&entries);
            assert_eq!(grade_of(&result), due, "{entries:?}");
            assert_eq!(result.has_unconfirmed_marks(), due.is_empty());
        }
    }

    #[test]
    fn a_doubt_yields_to_a_grade_that_is_set_and_a_question_to_nothing() {
        for (effect, due) in [("-1", ""), ("4", "4"), ("excused", "excused")] {
            let mut result = exercise(5, 10).adjusted(&[effect]);
            result.marks.is_in_doubt = true;
            assert_eq!(grade_of(&result), due);
            result.marks.is_in_doubt = false;
            result.marks.question = Some(question());
            assert_eq!(result.grade(), Grade::Pending);
        }
        assert!(!with_style(&[for_style("2")]).is_settled());
    }

    #[test]
    fn the_total_has_weights_and_leaves_excuses_and_extra_credit_out_of_its_maximum() {
        let result = student([
            exercise(3, 4).weighted("1.5"),
            exercise(2, 5).weighted("3").into_extra_credit(),
            exercise(1, 7).weighted("2").adjusted(&["excused"]),
            exercise(8, 9),
        ]);
        assert_eq!(result.exercises[0].weight(), points("1.5"));
        assert_eq!(result.total_grade(), Grade::Points(points("18.5")));
        assert_eq!(result.max(), 15.into());
        assert_eq!(result.full_marks(), 29.into());
    }

    #[test]
    fn nothing_is_rounded_on_the_way_to_the_total() {
        let result = student([exercise(0, 4).adjusted(&["2.01", "-50%"]).weighted("2")]);
        assert_eq!(grade_of(&result.exercises[0]), "1.01");
        assert_eq!(result.total_grade().to_string(), "2.01");
    }

    #[test]
    fn a_pending_grade_or_a_question_leaves_no_total() {
        let mut result = student([exercise(3, 4), with_style(&[])]);
        assert_eq!(result.total_grade(), Grade::Pending);
        assert_eq!(result.max(), 14.into());
        result.exercises.pop();
        assert_eq!(result.total(), Some(3.into()));
        result.total_marks.question = Some(question());
        assert_eq!(result.total(), None);
    }

    #[test]
    fn an_entry_about_the_total_covers_the_exercises_of_its_time() {
        let result = student([exercise(3, 4), exercise(5, 6), exercise(1, 2)])
            .total_adjusted(1, &["-50%"])
            .total_adjusted(2, &["bonus 20%", "comment"]);
        assert_eq!(result.total(), Some(points("9.5")));
        let result = result.total_adjusted(3, &["-1"]);
        assert_eq!(result.total(), Some(points("8.5")));
        assert_eq!(
            result.reckoning().adjustments(),
            [
                "50% taken off (in 01)",
                "20% added as a bonus (in 01 02)",
                "1 taken off"
            ]
        );
    }
}

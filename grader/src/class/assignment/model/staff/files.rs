//! The steps that write, change and give files of marks.

use super::{Staff, StaffCommand, TutorPage, sheet};
use crate::class::assignment::lines::file;
use crate::class::assignment::model::folder;
use crate::class::assignment::model::plain::{About, ModelAdjustment, ModelChange, ModelMark};
use crate::support::words::join;
use anyhow::Result;
use std::collections::BTreeMap;

const TUTOR_TITLES: &str = "student,exercise,points,reason,staff group,code version,line id,\
                            replaces line,tutor,seen lines,assignment";

impl Staff<'_> {
    fn any_change(&mut self, about: About) -> ModelChange {
        match self.below(8) {
            0 if matches!(about, About::Exercise(_)) => ModelChange::Set(self.below(3) as u32),
            1 if matches!(about, About::Exercise(_)) => ModelChange::Excuse,
            2 => ModelChange::Bonus(1),
            3 => ModelChange::Halve,
            _ => ModelChange::TakeOff(1 + self.below(2) as u32),
        }
    }

    /// Changes a line, removes one, adds one, or several of these.
    pub(super) fn edit_by_hand(&mut self, command: &mut StaffCommand) {
        let number = self.below(2);
        let mut lines = self.by_hand[number].clone();
        let mut edited = BTreeMap::new();
        if let Some(reason) = self
            .any(lines.keys().cloned())
            .filter(|_| self.below(2) == 0)
        {
            let change = self.any_change(lines[&reason].about);
            if change != lines[&reason].change {
                let line = lines[&reason].clone();
                edited.insert(reason, ModelAdjustment { change, ..line });
            }
        }
        let removed = self
            .any(lines.keys().cloned())
            .filter(|_| self.below(4) == 0);
        let removed = removed.filter(|reason| !edited.contains_key(reason));
        let removed = removed.and_then(|reason| lines.remove(&reason));
        if let Some(student) = self.any_student().filter(|_| self.below(3) > 0) {
            let about = match self.below(self.model.exercises + 1) {
                0 => About::Total(self.model.exercises),
                place => About::Exercise(place - 1),
            };
            let change = self.any_change(about);
            if removed.is_some_and(|old| (old.student, old.change) == (student, change)) {
                self.model.perhaps_reworded.insert(student);
            }
            let line = ModelAdjustment {
                student,
                about,
                change,
            };
            edited.insert(format!("reason {}", self.clock), line);
        }
        lines.extend(edited.clone());
        if sets_a_grade_twice(&lines) {
            return;
        }
        self.model.adjustments.extend(edited);
        let rows = lines.iter().map(|(reason, line)| row(line, reason));
        let text = format!("student,exercise,points,reason\n{}", join(rows, ""));
        self.by_hand[number] = lines;
        let copy = sheet(format!("copy-{}.csv", self.clock), text.clone());
        self.copies.push((copy, Vec::new()));
        self.give(sheet(format!("by-hand-{number}.csv"), text), command);
    }

    /// A tutor marks on a page that may be old, and saves a file, which may be given only later.
    pub(super) fn mark(&mut self, command: &mut StaffCommand) {
        let tutor = self.below(2);
        if self.below(3) > 0 {
            let mut work = self.model.work.clone();
            work.retain(|student, _| !self.model.dropped.contains(student));
            let marks = self.model.marks.keys().copied().collect();
            self.pages[tutor] = TutorPage { marks, work };
        }
        let Some((student, made_on)) = self.any(self.pages[tutor].work.clone()) else {
            return;
        };
        let is_shown = |number: &usize| {
            self.marks[*number].tutor == tutor || self.pages[tutor].marks.contains(number)
        };
        let known = Vec::from_iter((0..self.marks.len()).filter(is_shown));
        let stands = |number: &usize| {
            known
                .iter()
                .all(|&other| !self.marks[other].replaces.contains(number))
        };
        let is_about = |number: &usize| {
            self.marks[*number].student == student && self.marks[*number].taken_off.is_some()
        };
        let shown = known.iter().copied().filter(stands).filter(is_about);
        let (own, seen): (Vec<_>, Vec<_>) =
            shown.partition(|&number| self.marks[number].tutor == tutor);
        let old = self.any(own).filter(|_| self.below(4) > 0);
        let is_withdrawal = old.is_some() && self.below(4) == 0;
        let replaces = old.map(|old| [&self.marks[old].replaces[..], &[old]].concat());
        let mark = ModelMark {
            tutor,
            student,
            taken_off: (!is_withdrawal).then(|| self.below(3) as u32),
            replaces: replaces.unwrap_or_default(),
            seen,
            made_on,
        };
        self.marks.push(mark);
        let own = (0..self.marks.len()).filter(|&number| self.marks[number].tutor == tutor);
        let own = Vec::from_iter(own);
        let rows = own
            .iter()
            .map(|&number| tutor_row(number, &self.marks[number]));
        let text = format!("{TUTOR_TITLES}\n{}", join(rows, ""));
        (self.copies).push((sheet(format!("marks-{}.csv", self.clock), text), own));
        if self.below(4) > 0 {
            self.give_copy(self.copies.len() - 1, command);
        }
    }

    pub(super) fn give_copies(&mut self, command: &mut StaffCommand) {
        for _ in 0..3 {
            if let Some(number) = self.any(0..self.copies.len()) {
                self.give_copy(number, command);
            }
        }
    }

    fn give_copy(&mut self, number: usize, command: &mut StaffCommand) {
        let (sheet, marks) = self.copies[number].clone();
        (self.model.marks).extend(
            marks
                .into_iter()
                .map(|number| (number, self.marks[number].clone())),
        );
        self.give(sheet, command);
    }

    /// The folder's list of all lines is given back to it, now or later.
    pub(super) fn give_own_list(&mut self, command: &mut StaffCommand) -> Result<()> {
        let assignment = &self.folder.assignment;
        let lines = assignment
            .ledger
            .standing()
            .into_iter()
            .map(|record| &record.line);
        let list = sheet(
            format!("list-{}.csv", self.clock),
            file::to_csv(lines, &assignment.id)?,
        );
        self.copies.push((list, Vec::new()));
        self.give_copy(self.copies.len() - 1, command);
        Ok(())
    }

    pub(super) fn withdraw(&mut self, command: &mut StaffCommand) {
        let Some(reason) = self.any(self.model.adjustments.clone().into_keys()) else {
            return;
        };
        self.model.adjustments.remove(&reason);
        let lines = self
            .folder
            .assignment
            .ledger
            .standing()
            .into_iter()
            .map(|record| &record.line);
        let ids = lines
            .filter(|line| line.content.reason == reason)
            .map(|line| line.id.to_string());
        command.update.decisions.withdraw.extend(ids);
    }
}

/// One file that does so is refused whole.
fn sets_a_grade_twice(lines: &BTreeMap<String, ModelAdjustment>) -> bool {
    let setting = || {
        (lines.values())
            .filter(|line| matches!(line.change, ModelChange::Set(_) | ModelChange::Excuse))
    };
    setting().any(|line| {
        setting()
            .filter(|other| (other.student, other.about) == (line.student, line.about))
            .count()
            > 1
    })
}

fn row(line: &ModelAdjustment, reason: &str) -> String {
    let about = match line.about {
        About::Exercise(place) => format!("0{}", place + 1),
        About::Total(_) => "total".into(),
    };
    let points = match line.change {
        ModelChange::TakeOff(points) => format!("-{points}"),
        ModelChange::Bonus(points) => format!("bonus {points}"),
        ModelChange::Set(points) => points.to_string(),
        ModelChange::Halve => "-50%".into(),
        ModelChange::Excuse => "excused".into(),
    };
    format!("{},{about},{points},{reason}\n", line.student)
}

fn tutor_row(number: usize, mark: &ModelMark) -> String {
    let ids = |numbers: &[usize]| join(numbers.iter().map(|number| format!("m{number}")), " ");
    let points = mark
        .taken_off
        .map_or("withdrawn".into(), |less| format!("-{less}"));
    format!(
        "{},01,{points},,style,{},m{number},{},tutor {},{},{}\n",
        mark.student,
        folder::version(mark.made_on).0,
        ids(&mark.replaces),
        mark.tutor,
        ids(&mark.seen),
        folder::ID
    )
}

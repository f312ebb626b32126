//! What an instructor, two tutors and their students do. Each step is told to the folder, as files
//! and options, and to the model.

use super::folder::{self, Folder, Syllabus};
use super::plain::{About, Adjustment, CASE_POINTS, Change, MISSPELT, Mark, Model, Name};
use crate::class::assignment::lines::file::{self, LineFile};
use crate::class::assignment::update::Update;
use crate::class::grading::shard::Shard;
use crate::class::sheets::Sheet;
use crate::class::sheets::roster::Roster;
use crate::course::Course;
use crate::support::words::join;
use anyhow::{Result, ensure};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

const STUDENTS: [Name; 3] = ["ada", "bo", "cy"];
const TUTOR_TITLES: &str = "student,exercise,points,reason,staff group,code version,line id,\
                            replaces line,tutor,seen lines,assignment";

pub struct Staff<'c> {
    pub folder: Folder,
    pub model: Model,
    pub story: Vec<String>,
    course: &'c Course,
    random: Xoshiro256PlusPlus,
    /// It gives each piece of work, reason and file a number of its own.
    clock: u32,
    downloads: [BTreeMap<Name, u32>; 2],
    /// The two hand-written files, by the reasons of their lines.
    by_hand: [BTreeMap<String, Adjustment>; 2],
    /// Every mark that a tutor has made, whether or not the grader has it.
    marks: Vec<Mark>,
    /// The marks and the work on each tutor's page, when it was last loaded.
    pages: [Page; 2],
    /// Files that can be given at any later time, with the marks that each has.
    copies: Vec<(Sheet, Vec<usize>)>,
}

#[derive(Default)]
struct Page {
    marks: Vec<usize>,
    work: BTreeMap<Name, u32>,
}

/// One command line.
#[derive(Default)]
struct Command {
    download: Option<usize>,
    update: Update,
}

impl<'c> Staff<'c> {
    pub fn new(seed: u64, course: &'c Course) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            folder: Folder::new(None),
            model: Model {
                exercises: random.random_range(1..=2),
                ..Model::default()
            },
            story: Vec::new(),
            course,
            random,
            clock: 0,
            downloads: Default::default(),
            by_hand: Default::default(),
            marks: Vec::new(),
            pages: Default::default(),
            copies: Vec::new(),
        }
    }

    pub fn step(&mut self) -> Result<()> {
        self.clock += 1;
        let mut command = Command::default();
        match self.random.random_range(0..20) {
            _ if self.model.class().is_empty() => self.hand_in(&mut command),
            0..3 => self.hand_in(&mut command),
            3 => command.download = Some(self.below(2)),
            4..6 => self.change_roster(&mut command),
            6..10 => self.edit_by_hand(&mut command),
            10..14 => self.mark(&mut command),
            14 => self.give_copies(&mut command),
            15 => self.withdraw(&mut command),
            16 => self.answer(&mut command),
            17 => self.confirm(&mut command),
            18 => self.change_course()?,
            _ => self.give_own_list(&mut command)?,
        }
        self.run(command)
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.random_range(0..limit)
    }

    fn any<T: Clone>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items = Vec::from_iter(items);
        let place = self.below(items.len().max(1));
        items.get(place).cloned()
    }

    /// The misspelt name gets no lines, as whose they would be is the very question.
    fn any_student(&mut self) -> Option<Name> {
        let class = self.model.class().into_iter();
        self.any(class.filter(|&name| name != MISSPELT))
    }

    fn syllabus(&self) -> Syllabus {
        Syllabus {
            exercises: self.model.exercises,
            course: self.model.course,
        }
    }

    fn run(&mut self, command: Command) -> Result<()> {
        let Command {
            download,
            mut update,
        } = command;
        self.tell(&update, download);
        self.model.is_interrupted = self.below(8) == 0;
        if self.below(4) == 0 && self.run_in_shards(download, &update)? {
            return Ok(());
        }
        if let Some(download) = download {
            update.arrivals = self.folder.arrivals(download, &self.downloads[download]);
        }
        self.folder.update(self.syllabus(), update, self.course)?;
        let checked = match self.model.is_interrupted {
            true => self.below(STUDENTS.len()),
            false => STUDENTS.len(),
        };
        self.folder.check(self.model.course, checked);
        if self.below(4) == 0 {
            self.folder.reopen();
        }
        Ok(())
    }

    /// Says whether new shards could take the command. They know only one download.
    fn run_in_shards(&mut self, download: Option<usize>, update: &Update) -> Result<bool> {
        let decisions = &update.decisions;
        let answers = [
            &decisions.drop,
            &decisions.restore,
            &decisions.same,
            &decisions.different,
        ];
        let mut answers = answers
            .into_iter()
            .chain([&decisions.withdraw, &decisions.confirm]);
        if answers.any(|words| !words.is_empty()) {
            return Ok(false);
        }
        let download = download.unwrap_or_else(|| self.below(2));
        let mut shards = [0, 1].map(|index| Folder::new(Some(Shard { index, count: 2 })));
        for shard in &mut shards {
            let update = Update {
                arrivals: shard.arrivals(download, &self.downloads[download]),
                roster: update
                    .roster
                    .clone()
                    .or(self.folder.assignment.roster.clone()),
                files: update.files.clone(),
                ..Update::default()
            };
            // A hand-written line about a student whom they do not know is refused.
            if shard.update(self.syllabus(), update, self.course).is_err() {
                return Ok(false);
            }
            shard.check(self.model.course, STUDENTS.len());
        }
        self.story
            .push(format!("  in shards, with download {download}"));
        self.folder.merge(&shards)?;
        // Whoever is in no shard may wait to be checked against a changed course.
        self.model.is_interrupted |= self.below(2) == 0;
        if !self.model.is_interrupted {
            self.folder.check(self.model.course, STUDENTS.len());
        }
        Ok(true)
    }

    fn tell(&mut self, update: &Update, download: Option<usize>) {
        let files = update
            .files
            .iter()
            .map(|file| &file.sheet)
            .chain(update.roster.iter().map(|roster| &roster.sheet));
        let files = files.map(|sheet| format!("\n  {}: {:?}", sheet.path.display(), sheet.text));
        let download = download.map(|number| (number, &self.downloads[number]));
        let (files, decisions) = (join(files, ""), &update.decisions);
        (self.story).push(format!("grade {download:?} {decisions:?}{files}"));
    }

    fn give(&self, sheet: Sheet, command: &mut Command) {
        command.update.files.push(LineFile {
            real_path: sheet.path.display().to_string(),
            sheet,
            modified: SystemTime::UNIX_EPOCH + Duration::from_secs(self.clock.into()),
            is_own_list: false,
        });
    }

    fn hand_in(&mut self, command: &mut Command) {
        let (student, download) = (STUDENTS[self.below(STUDENTS.len())], self.below(2));
        self.downloads[download].insert(student, self.clock);
        self.model.work.insert(student, self.clock);
        self.model.dropped.remove(student);
        command.download = Some(download);
    }

    fn change_roster(&mut self, command: &mut Command) {
        let ada = self.any(["ada", MISSPELT]);
        let names = ada.into_iter().chain(["bo", "cy", "eli"]);
        // The misspelt name comes only once `ada` has handed in, so she is never a name without work.
        let has_ada = self.model.work.contains_key("ada");
        let names = names.filter(|&name| name != MISSPELT || has_ada);
        self.model.roster = names.filter(|_| self.random.random_bool(0.8)).collect();
        let text = format!("student\n{}\n", join(&self.model.roster, "\n"));
        command.update.roster = Roster::of(sheet("roster.csv".into(), text)).ok();
    }

    fn any_change(&mut self, about: About) -> Change {
        match self.below(8) {
            0 if matches!(about, About::Exercise(_)) => Change::Set(self.below(3) as u32),
            1 if matches!(about, About::Exercise(_)) => Change::Excuse,
            2 => Change::Bonus(1),
            3 => Change::Halve,
            _ => Change::TakeOff(1 + self.below(2) as u32),
        }
    }

    /// Changes a line, removes one, adds one, or several of these.
    fn edit_by_hand(&mut self, command: &mut Command) {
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
                edited.insert(reason, Adjustment { change, ..line });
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
            let line = Adjustment {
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
    fn mark(&mut self, command: &mut Command) {
        let tutor = self.below(2);
        if self.below(3) > 0 {
            let mut work = self.model.work.clone();
            work.retain(|student, _| !self.model.dropped.contains(student));
            let marks = self.model.marks.keys().copied().collect();
            self.pages[tutor] = Page { marks, work };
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
        let mark = Mark {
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

    fn give_copies(&mut self, command: &mut Command) {
        for _ in 0..3 {
            if let Some(number) = self.any(0..self.copies.len()) {
                self.give_copy(number, command);
            }
        }
    }

    fn give_copy(&mut self, number: usize, command: &mut Command) {
        let (sheet, marks) = self.copies[number].clone();
        (self.model.marks).extend(
            marks
                .into_iter()
                .map(|number| (number, self.marks[number].clone())),
        );
        self.give(sheet, command);
    }

    /// The folder's list of all lines is given back to it, now or later.
    fn give_own_list(&mut self, command: &mut Command) -> Result<()> {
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

    fn withdraw(&mut self, command: &mut Command) {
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

    fn answer(&mut self, command: &mut Command) {
        let decisions = &mut command.update.decisions;
        let class = self.model.class();
        if class.contains(&MISSPELT) && class.contains(&"ada") {
            let is_ada = self.random.random_bool(0.5);
            self.model.is_ada = Some(is_ada);
            let pair = if is_ada {
                &mut decisions.same
            } else {
                &mut decisions.different
            };
            pair.extend([MISSPELT.into(), "ada".into()]);
        } else if let Some(student) = self.model.dropped.pop_first() {
            decisions.restore.push(student.into());
        } else if let Some(student) = self.any_student().filter(|&name| name != "ada") {
            self.model.dropped.insert(student);
            decisions.drop.push(student.into());
        }
    }

    fn confirm(&mut self, command: &mut Command) {
        let student = self.any_student();
        let Some((&student, &work)) = student.and_then(|name| self.model.work.get_key_value(name))
        else {
            return;
        };
        let own = self
            .model
            .marks
            .iter()
            .filter(|(_, mark)| mark.student == student);
        (self.model.confirmed).extend(own.map(|(&number, _)| (number, work)));
        command.update.decisions.confirm.push(student.into());
    }

    fn change_course(&mut self) -> Result<()> {
        let fewer = Syllabus {
            exercises: self.model.exercises - 1,
            ..self.syllabus()
        };
        let refusal = self.folder.update(fewer, Update::default(), self.course);
        ensure!(refusal.is_err(), "an exercise was dropped");
        match self.below(2) {
            0 => self.model.course += 1,
            _ => self.model.exercises = CASE_POINTS.len().min(self.model.exercises + 1),
        }
        let Model {
            course, exercises, ..
        } = self.model;
        (self.story).push(format!("course {course}, with {exercises} exercises"));
        Ok(())
    }
}

fn sheet(path: String, text: String) -> Sheet {
    let path = path.into();
    Sheet { path, text }
}

/// One file that does so is refused whole.
fn sets_a_grade_twice(lines: &BTreeMap<String, Adjustment>) -> bool {
    let setting =
        || (lines.values()).filter(|line| matches!(line.change, Change::Set(_) | Change::Excuse));
    setting().any(|line| {
        setting()
            .filter(|other| (other.student, other.about) == (line.student, line.about))
            .count()
            > 1
    })
}

fn row(line: &Adjustment, reason: &str) -> String {
    let about = match line.about {
        About::Exercise(place) => format!("0{}", place + 1),
        About::Total(_) => "total".into(),
    };
    let points = match line.change {
        Change::TakeOff(points) => format!("-{points}"),
        Change::Bonus(points) => format!("bonus {points}"),
        Change::Set(points) => points.to_string(),
        Change::Halve => "-50%".into(),
        Change::Excuse => "excused".into(),
    };
    format!("{},{about},{points},{reason}\n", line.student)
}

fn tutor_row(number: usize, mark: &Mark) -> String {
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

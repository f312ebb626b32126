//! What an instructor, two tutors and their students do. Each step is told to the folder, as files
//! and options, and to the model.

mod files;

use super::folder::{ModelFolder, Syllabus};
use super::plain::{CASE_POINTS, MISSPELT, Model, ModelAdjustment, ModelMark, StudentName};
use crate::class::assignment::lines::file::LineFile;
use crate::class::assignment::shard::Shard;
use crate::class::assignment::update::AssignmentUpdate;
use crate::class::sheets::Sheet;
use crate::class::sheets::roster::Roster;
use crate::course::Course;
use crate::support::words::join;
use anyhow::{Result, ensure};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

const STUDENTS: [StudentName; 3] = ["ada", "bo", "cy"];

pub struct Staff<'c> {
    pub folder: ModelFolder,
    pub model: Model,
    /// What has happened so far, if that is wanted.
    pub story: Option<Vec<String>>,
    course: &'c Course,
    random: Xoshiro256PlusPlus,
    /// It gives each piece of work, reason and file a number of its own.
    clock: u32,
    downloads: [BTreeMap<StudentName, u32>; 2],
    /// The two hand-written files, by the reasons of their lines.
    by_hand: [BTreeMap<String, ModelAdjustment>; 2],
    /// Every mark that a tutor has made, whether or not the grader has it.
    marks: Vec<ModelMark>,
    /// The marks and the work on each tutor's page, when it was last loaded.
    pages: [TutorPage; 2],
    /// Files that can be given at any later time, with the marks that each has.
    copies: Vec<(Sheet, Vec<usize>)>,
}

#[derive(Default)]
struct TutorPage {
    marks: Vec<usize>,
    work: BTreeMap<StudentName, u32>,
}

/// One command line.
#[derive(Default)]
struct StaffCommand {
    download: Option<usize>,
    update: AssignmentUpdate,
}

impl<'c> Staff<'c> {
    pub fn new(seed: u64, course: &'c Course, story: Option<Vec<String>>) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            folder: ModelFolder::new(None),
            model: Model {
                exercises: random.random_range(1..=2),
                ..Model::default()
            },
            story,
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
        let mut command = StaffCommand::default();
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
    fn any_student(&mut self) -> Option<StudentName> {
        let class = self.model.class().into_iter();
        self.any(class.filter(|&name| name != MISSPELT))
    }

    fn syllabus(&self) -> Syllabus {
        Syllabus {
            exercises: self.model.exercises,
            course: self.model.course,
        }
    }

    fn run(&mut self, command: StaffCommand) -> Result<()> {
        let StaffCommand {
            download,
            mut update,
        } = command;
        self.tell(|staff| staff.command_line(&update, download));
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
    fn run_in_shards(
        &mut self,
        download: Option<usize>,
        update: &AssignmentUpdate,
    ) -> Result<bool> {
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
        let mut shards = [0, 1].map(|index| ModelFolder::new(Some(Shard { index, count: 2 })));
        for shard in &mut shards {
            let update = AssignmentUpdate {
                arrivals: shard.arrivals(download, &self.downloads[download]),
                roster: update
                    .roster
                    .clone()
                    .or(self.folder.assignment.roster.clone()),
                files: update.files.clone(),
                ..AssignmentUpdate::default()
            };
            // A hand-written line about a student whom they do not know is refused.
            if shard.update(self.syllabus(), update, self.course).is_err() {
                return Ok(false);
            }
            shard.check(self.model.course, STUDENTS.len());
        }
        self.tell(|_| format!("  in shards, with download {download}"));
        self.folder.merge(&shards)?;
        // Whoever is in no shard may wait to be checked against a changed course.
        self.model.is_interrupted |= self.below(2) == 0;
        if !self.model.is_interrupted {
            self.folder.check(self.model.course, STUDENTS.len());
        }
        Ok(true)
    }

    fn tell(&mut self, event: impl FnOnce(&Self) -> String) {
        if let Some(mut story) = self.story.take() {
            story.push(event(self));
            self.story = Some(story);
        }
    }

    fn command_line(&self, update: &AssignmentUpdate, download: Option<usize>) -> String {
        let files = update
            .files
            .iter()
            .map(|file| &file.sheet)
            .chain(update.roster.iter().map(|roster| &roster.sheet));
        let files = files.map(|sheet| format!("\n  {}: {:?}", sheet.path.display(), sheet.text));
        let download = download.map(|number| (number, &self.downloads[number]));
        format!(
            "grade {download:?} {:?}{}",
            update.decisions,
            join(files, "")
        )
    }

    fn give(&self, sheet: Sheet, command: &mut StaffCommand) {
        command.update.files.push(LineFile {
            real_path: sheet.path.display().to_string(),
            sheet,
            modified: SystemTime::UNIX_EPOCH + Duration::from_secs(self.clock.into()),
            is_own_list: false,
        });
    }

    fn hand_in(&mut self, command: &mut StaffCommand) {
        let student = STUDENTS[self.below(STUDENTS.len())];
        let download = self.below(2);
        self.downloads[download].insert(student, self.clock);
        self.model.work.insert(student, self.clock);
        self.model.dropped.remove(student);
        command.download = Some(download);
    }

    fn change_roster(&mut self, command: &mut StaffCommand) {
        let ada = self.any(["ada", MISSPELT]);
        let names = ada.into_iter().chain(["bo", "cy", "eli"]);
        // The misspelt name comes only once `ada` has handed in, so she is never a name without work.
        let has_ada = self.model.work.contains_key("ada");
        let names = names.filter(|&name| name != MISSPELT || has_ada);
        self.model.roster = names.filter(|_| self.random.random_bool(0.8)).collect();
        let text = format!("student\n{}\n", join(&self.model.roster, "\n"));
        command.update.roster = Roster::of(sheet("roster.csv".into(), text)).ok();
    }

    fn answer(&mut self, command: &mut StaffCommand) {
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

    fn confirm(&mut self, command: &mut StaffCommand) {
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
        let refusal = self
            .folder
            .update(fewer, AssignmentUpdate::default(), self.course);
        ensure!(refusal.is_err(), "an exercise was dropped");
        match self.below(2) {
            0 => self.model.course += 1,
            _ => self.model.exercises = CASE_POINTS.len().min(self.model.exercises + 1),
        }
        let Model {
            course, exercises, ..
        } = self.model;
        self.tell(|_| format!("course {course}, with {exercises} exercises"));
        Ok(())
    }
}

fn sheet(path: String, text: String) -> Sheet {
    let path = path.into();
    Sheet { path, text }
}

//! One run over a class, or over a shard of it.

pub(crate) mod disks;
pub(crate) mod service;
pub(crate) mod shard;
pub(crate) mod submission;
pub(crate) mod task;

use super::intake::Entry;
use super::output::lock::LockedOutput;
use super::output::result::{Conditions, FORMAT, StudentResult};
use super::output::{Column, Output, Run};
use super::sheets::adjustments::{self, Adjustments};
use super::sheets::roster::{self, Member};
use super::sheets::stored::StaffSheets;
use crate::checking::Checker;
use crate::checking::version::{self, CourseVersion};
use crate::course::Course;
use crate::support::parallel;
use anyhow::{Result, anyhow, ensure};
use disks::{Disks, MIN_FREE_MB};
use shard::Shard;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use submission::SubmissionGrader;
use task::Task;

#[derive(clap::Args)]
pub struct Options {
    /// A folder with a folder or zip for each student, a Moodle, Canvas or Gradescope download, or one submission
    pub submissions: PathBuf,
    /// The exercises to grade, such as 01-08 [default: all]
    #[arg(long, value_name = "EXERCISES")]
    pub only: Vec<String>,
    /// A CSV file with a column `student`; those who handed nothing in are listed as missing
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Show hidden failures in the students' feedback
    #[arg(long)]
    pub reveal: bool,
    /// Give generated cases other inputs than the course's own seed does
    #[arg(long, value_name = "NUMBER")]
    pub generator_seed: Option<u64>,
    /// Run student code unconfined, with all of your own rights
    #[arg(long)]
    pub no_sandbox: bool,
    /// Grade only share I of N, counted from 0; `grader merge` joins them
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// With less room than this on a disk, grades are left empty
    #[arg(long, value_name = "MIB", default_value_t = MIN_FREE_MB)]
    pub min_free_mb: u64,
    /// A CSV file of marks and comments given by hand, or a folder of them. Repeat it for several
    #[arg(long = "adjustments", value_name = "FILE")]
    adjustment_files: Vec<PathBuf>,
    /// Search for the faulty line of each failing exercise, which takes longer
    #[arg(long)]
    locate: bool,
    /// The Canvas download is not of groups, so whoever is not in it gets 0
    #[arg(long)]
    no_groups: bool,
}

pub struct Graded {
    pub output: Output,
    /// Those that could not be taken over from an earlier run.
    pub exercises_run: usize,
}

/// What is left to know of a student once their result is on disk.
struct Receipt {
    exercises_run: usize,
    /// If the result could not be written.
    stand_in: Option<Box<StudentResult>>,
}

/// Leaves a result for everyone. `progress` is told how many are done, of how many, and who last.
/// Before anyone is graded, `notify` is told what the staff should know of their files.
pub(crate) fn grade(
    course: &Course,
    entries: Vec<Entry>,
    options: &Options,
    locked: &LockedOutput,
    progress: impl Fn(usize, usize, &str) + Sync,
    notify: impl Fn(String) -> Result<()>,
) -> Result<Graded> {
    let version = CourseVersion::read(course)?;
    let mut checker = Checker::new(course, options.generator_seed)?;
    let tasks = Task::load_all(&checker, &course.select(&options.only)?)?;
    let mut by_hand = adjustments::read_files(&options.adjustment_files)?;
    let mut sheets =
        StaffSheets::read_but(&locked.root, options.roster.as_deref(), !by_hand.is_empty())?;
    by_hand.extend(sheets.adjustments.take());
    let mut notices = Vec::new();
    let mut members = roster::members(
        entries,
        sheets.roster.as_ref(),
        options.no_groups,
        &mut notices,
    )?;
    let adjustments = Adjustments::read(&by_hand, course, &tasks, &members, &mut notices)?;
    sheets.adjustments = adjustments.as_one(by_hand)?;
    sheets.marking = Some(adjustments.marking.clone());
    match options.no_sandbox {
        true => checker.runner.check_machine()?,
        false => confine(&mut checker, options, locked, &members)?,
    }

    notices.extend(sheets.prepare_to_replace(&locked.root, Some(course), &members)?);
    notices.into_iter().try_for_each(notify)?;

    let class = version::of_list(members.iter().map(|member| &member.student));
    if let Some(shard) = options.shard {
        members.retain(|member| shard.holds(&member.student));
    }
    let run = Run {
        format: FORMAT,
        title: course.settings.title.clone(),
        exercises: tasks.iter().map(column).collect(),
        marked_with: conditions(&checker, &version),
        reveal: options.reveal,
        shard: options.shard,
        class,
        finished: false,
        students: members
            .iter()
            .map(|member| member.student.clone())
            .collect(),
    };
    let mut output = locked.begin(run, &sheets)?;

    let grader = SubmissionGrader {
        checker: &checker,
        tasks: &tasks,
        version: &version,
        conditions: &output.run.marked_with,
        adjustments: &adjustments,
        locate: options.locate,
        disks: Disks::new(&checker, &locked.root, options.min_free_mb),
    };
    let done = AtomicUsize::new(0);
    let receipts = parallel::map(&members, |member| {
        let receipt = grade_and_store(member, &grader, locked, &output);
        progress(
            done.fetch_add(1, Relaxed) + 1,
            members.len(),
            &member.student,
        );
        receipt
    });
    let exercises_run = receipts.iter().map(|receipt| receipt.exercises_run).sum();
    for stand_in in receipts.into_iter().filter_map(|receipt| receipt.stand_in) {
        output.unstored.insert(stand_in.student.clone(), *stand_in);
    }
    ensure!(
        CourseVersion::read(course)? == version,
        "the course changed while the class was being graded; run the same command again"
    );
    Ok(Graded {
        output,
        exercises_run,
    })
}

/// Keeps student code from the answers, from the grades, and from the others' work.
fn confine(
    checker: &mut Checker,
    options: &Options,
    locked: &LockedOutput,
    members: &[Member],
) -> Result<()> {
    let mut private = vec![options.submissions.clone(), locked.root.clone()];
    let entries = members.iter().flat_map(|member| &member.entry);
    private.extend(entries.map(|entry| entry.path.clone()));
    private.dedup();
    checker.runner.confine(&private).map(drop).map_err(|why| {
        anyhow!("{why:#}\nTo run the students' code with your own rights, add --no-sandbox.")
    })
}

fn column(task: &Task) -> Column {
    Column {
        id: task.id().digits().to_owned(),
        name: task.id().name.clone(),
        max_score: task.full_score(),
    }
}

fn conditions(checker: &Checker, version: &CourseVersion) -> Conditions {
    Conditions {
        course_version: version.whole(),
        seed: checker.course.seed(),
        generator_seed: checker.generator_seed,
        toolchain: checker.runner.builder.toolchain.version().into(),
        grader: version::of_grader(),
        confinement: checker.runner.confinement(),
    }
}

fn grade_and_store(
    member: &Member,
    grader: &SubmissionGrader,
    locked: &LockedOutput,
    output: &Output,
) -> Receipt {
    let old = output.read_result(&member.student).ok();
    let new = grader.grade(member, old.as_ref());
    let error = locked.store(output, old.as_ref(), &new.result).err();
    Receipt {
        exercises_run: new.exercises_run,
        stand_in: error.map(|error| Box::new(grader.faulty(member, &error))),
    }
}

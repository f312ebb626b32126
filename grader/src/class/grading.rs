//! One run over a class, or over a shard of it.

use super::adjustments::Adjustments;
use super::desk::{ADJUSTMENTS_FILE, Desk, ROSTER_FILE};
use super::examiner::Examiner;
use super::intake::Entry;
use super::output::{Column, Output, Run};
use super::result::{Conditions, FORMAT};
use super::roster::{self, Member};
use super::shard::Shard;
use super::version::{self, CourseVersion};
use crate::course::Course;
use crate::course::exercise::Exercise;
use crate::marking::{Filter, Marker};
use crate::support::parallel;
use anyhow::{Result, anyhow, ensure};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(clap::Args)]
pub struct Options {
    /// A folder with a folder or zip for each student, a Moodle or Canvas download, or one submission
    pub submissions: PathBuf,
    /// The exercises to mark, such as 01-08 [default: all]
    #[arg(long, value_name = "EXERCISES")]
    pub only: Vec<String>,
    /// A CSV file with a column `student`; those who handed nothing in are listed as missing
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// A CSV file of marks set by hand: student, exercise, points (or `excused`), reason
    #[arg(long, value_name = "FILE")]
    pub adjustments: Option<PathBuf>,
    /// Show hidden failures in the students' feedback
    #[arg(long)]
    pub reveal: bool,
    /// Give generated cases other inputs than the course's own seed does
    #[arg(long, value_name = "NUMBER")]
    pub generator_seed: Option<u64>,
    /// Run student code unconfined, with all of your own rights
    #[arg(long)]
    pub no_sandbox: bool,
    /// Mark only share I of N, counted from 0; `grader merge` joins them
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// With less room than this on a disk, marks are left empty
    #[arg(long, value_name = "MIB", default_value_t = 128)]
    pub min_free_mb: u64,
}

/// Leaves a result for everyone, and says how many exercises it had to run for that.
pub fn grade(
    course: &Course,
    entries: Vec<Entry>,
    options: &Options,
    desk: &Desk,
    progress: impl Fn(usize, usize, &str) + Sync,
) -> Result<(Output, usize)> {
    let version = CourseVersion::read(course)?;
    let mut marker = Marker::new(course, options.generator_seed)?;
    let exercises = Filter::default().narrow(marker.load(&course.select(&options.only)?)?)?;
    let columns: Vec<Column> = exercises.iter().map(Column::of).collect();
    let with_stub = |exercise: Exercise| course.stub(exercise.step()).map(|stub| (exercise, stub));
    let exercises: Vec<_> = exercises
        .into_iter()
        .map(with_stub)
        .collect::<Result<_>>()?;

    let mut private = vec![options.submissions.clone(), desk.root.clone()];
    private.extend(entries.iter().map(|entry| entry.path.clone()));
    private.dedup();
    let roster = desk.sheet(ROSTER_FILE, options.roster.as_deref())?;
    let mut members = roster::members(entries, roster.as_ref())?;
    let by_hand = desk.sheet(ADJUSTMENTS_FILE, options.adjustments.as_deref())?;
    let adjustments = match &by_hand {
        Some(sheet) => Adjustments::read(sheet, course, &columns, &members)?,
        None => Adjustments::default(),
    };
    if !options.no_sandbox {
        marker.confine(&private).map_err(|why| {
            anyhow!("{why:#}\nTo run the students' code with your own rights, add --no-sandbox.")
        })?;
    }

    let class = version::of_list(members.iter().map(|member| &member.student));
    members.retain(|member| {
        options
            .shard
            .is_none_or(|shard| shard.holds(&member.student))
    });
    let mut output = desk.begin(Run {
        format: FORMAT,
        title: course.settings.title.clone(),
        exercises: columns,
        marked_with: Conditions {
            course_version: version.whole(),
            seed: course.seed(),
            generator_seed: marker.generator_seed,
            toolchain: marker.builder.toolchain.version().into(),
            grader: version::of_grader(),
            confinement: marker.confinement(),
        },
        reveal: options.reveal,
        shard: options.shard,
        class,
        finished: false,
        students: members
            .iter()
            .map(|member| member.student.clone())
            .collect(),
    })?;
    desk.keep_sheet(ROSTER_FILE, roster.as_ref())?;
    desk.keep_sheet(ADJUSTMENTS_FILE, by_hand.as_ref())?;

    let mut disks = vec![desk.root.clone(), course.cache()];
    disks.extend(marker.confinement().other_user.then(std::env::temp_dir));
    let examiner = Examiner {
        marker: &marker,
        exercises: &exercises,
        version: &version,
        conditions: &output.run.marked_with,
        adjustments: &adjustments,
        disks,
        min_free_mb: options.min_free_mb,
    };
    let (done, runs) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let unstored = parallel::map(&members, |member: &Member| {
        let old = output.result(&member.student).ok();
        let (new, ran) = examiner.examine(member, old.as_ref());
        let error = desk.store(&output, old.as_ref(), &new).err();
        runs.fetch_add(ran, Relaxed);
        progress(
            done.fetch_add(1, Relaxed) + 1,
            members.len(),
            &member.student,
        );
        error.map(|error| Box::new(examiner.faulty(member, &error)))
    });
    let unstored = unstored.into_iter().flatten();
    output.unstored = unstored.map(|each| (each.student.clone(), *each)).collect();
    ensure!(
        CourseVersion::read(course)? == version,
        "the course changed while the class was being marked; run the same command again"
    );
    Ok((output, runs.into_inner()))
}

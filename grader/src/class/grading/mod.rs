//! One run over a class, or over a shard of it: adds its input to the folder's assignment, and
//! checks the work that needs it.
//!
//! Each [`submission`] is checked one graded [`exercise`] at a time, and so is the single one that a
//! [`service`] such as Gradescope brings.

mod exercise;
pub mod options;
pub mod service;
mod submission;

use super::assignment::class::Class;
use super::assignment::people::Member;
use super::assignment::submissions::{Arrival, ArrivalReading};
use super::assignment::update::AssignmentUpdate;
use super::assignment::{AssignedExercise, Assignment, AssignmentId, GradeColumn};
use super::intake::HandIn;
use super::output::facts::{self, StoredRoster};
use super::output::lock::LockedOutput;
use super::output::work::StoredWork;
use super::output::{OutputFolder, RunRecord};
use super::results::{Conditions, FORMAT, StudentResult};
use crate::checking::Checker;
use crate::checking::checker::without_panic;
use crate::checking::version::{self, CourseVersion};
use crate::course::Course;
use crate::support::{files, parallel};
use anyhow::{Result, anyhow, ensure};
use exercise::{Disks, GradedExercise};
use options::GradeOptions;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use submission::SubmissionGrader;

/// What one run of `grade` is given.
pub struct RunInput<'a> {
    pub hand_ins: &'a [HandIn],
    /// It holds the rest of what the run adds. Its arrivals are made from the hand-ins.
    pub update: AssignmentUpdate,
    pub options: &'a GradeOptions,
}

/// How far a run has come.
pub struct RunProgress<'a> {
    pub done: usize,
    pub students: usize,
    pub last_student: &'a str,
}

pub struct GradedClass {
    pub output: OutputFolder,
    /// The number of exercises that could not be taken over from an earlier run.
    pub exercises_run: usize,
}

/// What is left to know of a student once their result is on disk.
struct GradedStudent {
    exercises_run: usize,
    /// There is one if the result could not be written.
    stand_in: Option<Box<StudentResult>>,
}

/// Leaves a result for everyone. Before anyone is graded, `notify` is told what the staff should
/// know of their files.
pub fn grade(
    course: &Course,
    input: RunInput,
    locked: &LockedOutput,
    progress: impl Fn(RunProgress) + Sync,
    notify: impl Fn(String) -> Result<()>,
) -> Result<GradedClass> {
    let RunInput {
        hand_ins,
        mut update,
        options,
    } = input;
    let root = &locked.root;
    let version = CourseVersion::read(course)?;
    let mut assignment = recall(root, course, hand_ins, options)?;
    facts::put_edited_lines_first(root, &assignment, &mut update.files)?;
    let seed = options.generator_seed.or(assignment.options.generator_seed);
    assignment.has_private_inputs |= seed != assignment.options.generator_seed;
    let mut checker = Checker::new(course, seed)?;
    checker.has_private_inputs = assignment.has_private_inputs;
    let exercises = GradedExercise::load_all(&checker, &assignment.select(course, &options.only)?)?;
    assignment.set_exercises(
        exercises
            .iter()
            .map(|exercise| assigned(exercise, &version))
            .collect(),
    )?;
    match options.no_sandbox {
        true => checker.runner.check_machine()?,
        false => confine(&mut checker, options, root, hand_ins, &assignment)?,
    }

    update.arrivals = store_hand_ins(hand_ins, course, options, root)?;
    let mut notices = assignment.update(update, course)?;
    assignment.check_exports()?;
    let class = Class::of(&assignment)?;
    let run = RunRecord {
        format: FORMAT,
        title: course.settings.title.clone(),
        exercises: assignment.columns(),
        marked_with: conditions(&checker, &version),
        reveal: options.reveal,
        shard: options.shard,
        class: version::of_list(class.people.members.iter().map(|member| &member.name)),
        finished: false,
        students: class.member_names(),
    };
    notices.extend(class.people.notices);
    notices.extend(facts::keep_old_roster(root, &assignment)?);
    notices.into_iter().try_for_each(notify)?;
    let mut output = locked.begin(run, assignment)?;

    let grader = SubmissionGrader {
        checker: &checker,
        exercises: &exercises,
        output: &output,
        locate: options.locate,
        disks: Disks::new(&checker, root, options.min_free_mb),
    };
    let class = Class::of(&output.assignment)?;
    let members = class.members();
    let done = AtomicUsize::new(0);
    let students = parallel::map(&members, |member| {
        let student = grade_and_store(member, &class, &grader, locked);
        progress(RunProgress {
            done: done.fetch_add(1, Relaxed) + 1,
            students: members.len(),
            last_student: &member.name,
        });
        student
    });
    let exercises_run = students.iter().map(|student| student.exercises_run).sum();
    for stand_in in students.into_iter().filter_map(|student| student.stand_in) {
        output.unstored.insert(stand_in.student.clone(), *stand_in);
    }
    ensure!(
        CourseVersion::read(course)? == version,
        "the course changed while the class was being graded; run the same command again"
    );
    Ok(GradedClass {
        output,
        exercises_run,
    })
}

/// Gives the folder's assignment, or a new one.
fn recall(
    root: &Path,
    course: &Course,
    hand_ins: &[HandIn],
    options: &GradeOptions,
) -> Result<Assignment> {
    let wanted_id = options.assignment.clone().map(AssignmentId);
    let stored_roster = match options.roster {
        Some(_) => StoredRoster::AboutToBeReplaced,
        None => StoredRoster::Needed,
    };
    if let Some(assignment) = facts::read(root, stored_roster)? {
        let own_id = &assignment.id;
        ensure!(
            wanted_id.is_none_or(|id| id == *own_id),
            "{} holds the assignment {own_id}; for another, choose another --out",
            root.display()
        );
        return Ok(assignment);
    }
    ensure!(
        options.submissions.is_some(),
        "{} holds no assignment yet; name the submissions, as in `grader grade downloads --out {0}`",
        root.display()
    );
    let id = match (wanted_id, options.shard) {
        (Some(id), _) => id,
        (None, None) => AssignmentId::random(),
        (None, Some(_)) => {
            let exercises = course.select(&options.only)?.into_iter();
            let names = hand_ins.iter().map(|hand_in| hand_in.sender.name.clone());
            let shared = exercises.map(|id| id.folder_name()).chain(names);
            AssignmentId::of(version::of_list(shared))
        }
    };
    Ok(Assignment::new(id, options.shard))
}

/// Reads each submission that this folder is to grade, and keeps its code there.
fn store_hand_ins(
    hand_ins: &[HandIn],
    course: &Course,
    options: &GradeOptions,
    root: &Path,
) -> Result<Vec<Arrival>> {
    let download = options.submissions.as_deref().map(files::resolved);
    let download = (download.transpose()?).map(|path| path.display().to_string());
    let reading = |hand_in: &HandIn| {
        if (options.shard).is_some_and(|shard| !shard.holds(&hand_in.sender.name)) {
            return ArrivalReading::LeftToAnotherShard;
        }
        let store = || StoredWork::of(hand_in.read(course)?, &course.exercise_ids).store(root);
        match without_panic(store) {
            Ok(work) => ArrivalReading::Read(work),
            Err(error) => ArrivalReading::Failed(format!("{error:#}")),
        }
    };
    Ok(parallel::map(hand_ins, |hand_in| Arrival {
        sender: hand_in.sender.clone(),
        late: hand_in.late,
        download: download.clone(),
        reading: reading(hand_in),
    }))
}

/// Keeps student code from the answers, from the grades, and from the others' work.
fn confine(
    checker: &mut Checker,
    options: &GradeOptions,
    root: &Path,
    hand_ins: &[HandIn],
    assignment: &Assignment,
) -> Result<()> {
    let submissions = assignment.submissions.all.iter();
    let earlier: BTreeSet<_> = submissions.flat_map(|sent| &sent.download).collect();
    let earlier = earlier.into_iter().map(PathBuf::from);
    let mut private = Vec::from_iter(options.submissions.clone());
    private.push(root.to_owned());
    private.extend(earlier.filter(|download| download.exists()));
    private.extend(hand_ins.iter().map(|hand_in| hand_in.path.clone()));
    private.dedup();
    checker.runner.confine(&private).map(drop).map_err(|why| {
        anyhow!("{why:#}\nTo run the students' code with your own rights, add --no-sandbox.")
    })
}

fn assigned(graded: &GradedExercise, version: &CourseVersion) -> AssignedExercise {
    AssignedExercise {
        column: GradeColumn {
            id: graded.id().digits().to_owned(),
            name: graded.id().name.clone(),
            max_score: graded.full_score(),
        },
        version: version.of_exercise(&graded.exercise),
        rubric: graded.rubric.clone(),
    }
}

fn conditions(checker: &Checker, version: &CourseVersion) -> Conditions {
    Conditions {
        course_version: version.whole(),
        seed: checker.course.seed(),
        generator_seed: checker.generator_seed,
        private_inputs: checker.has_private_inputs,
        toolchain: checker.runner.builder.toolchain.version().into(),
        grader: version::of_grader(),
        confinement: checker.runner.confinement(),
    }
}

fn grade_and_store(
    member: &Member,
    class: &Class,
    grader: &SubmissionGrader,
    locked: &LockedOutput,
) -> GradedStudent {
    let output = grader.output;
    let result = |checked| class.result(member, checked, &output.run.marked_with);
    let old = output.read_result(&member.name).ok();
    let readable = member.submission().filter(|sent| sent.fault.is_none());
    let work = readable.and_then(|submission| submission.work.as_ref());
    let graded = work.map(|work| grader.grade(&work.id, old.as_ref()));
    let exercises_run = graded.as_ref().map_or(0, |graded| graded.exercises_run);
    let new = result(graded.map(|graded| graded.checked));
    let stand_in = |error| result(work.map(|work| grader.faulty(&work.id, &error)));
    let error = locked.store(output, old.as_ref(), &new).err();
    GradedStudent {
        exercises_run,
        stand_in: error.map(stand_in).map(Box::new),
    }
}

//! Says when a result ceases to hold. `check`, `list` and `grade` all ask here.
//!
//! That is when the code, the earlier exercises, the fixtures, the solutions, the seed, the grader,
//! the compiler or the confinement changes. At home, a failure is also checked again if the machine
//! may have had a part in it, and so is every exercise that builds on it.
//!
//! Such a failure is a panic, a crash, a limit, a failed build, a program's wrong answer, or any
//! failure in an exercise that has cases with files.

use crate::build::ProgramBuild;
use crate::build::store::Stamp;
use crate::confine::Confinement;
use crate::course::{Exercise, LOCK_FILES};
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseStatus, ExerciseVerdict};
use crate::run::Runner;
use crate::support::digest::Digest;
use serde::{Deserialize, Serialize};

/// All that a verdict follows from.
#[derive(Hash)]
pub(crate) struct Inputs {
    pub basis: Basis,
    pub setup: Setup,
}

/// Hashes of the files that one exercise's verdict follows from.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Basis {
    /// The student's code, with that of the exercises that it builds on.
    pub code: String,
    /// The part of the course that bears on it.
    pub course: String,
}

/// What a verdict follows from besides files.
#[derive(Clone, Hash)]
pub(crate) struct Setup {
    pub generator_seed: u64,
    pub has_private_inputs: bool,
    pub toolchain: String,
    pub grader: String,
    pub confinement: Confinement,
}

/// One of the [`Inputs`], as the reason why a result was worked out again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum VerdictInput {
    Code,
    Course,
    GeneratorSeed,
    Toolchain,
    Grader,
    Confinement,
}

impl Inputs {
    /// Lists the inputs that differ between these and `now`.
    pub fn changed(&self, now: &Self) -> Vec<VerdictInput> {
        // Both are taken apart, so that a new field cannot be left out.
        let Basis { code, course } = &self.basis;
        let Setup {
            generator_seed,
            has_private_inputs,
            toolchain,
            grader,
            confinement,
        } = &self.setup;
        let has_other_examples = *generator_seed != now.setup.generator_seed
            || *has_private_inputs != now.setup.has_private_inputs;
        let all = [
            (VerdictInput::Code, *code != now.basis.code),
            (VerdictInput::Course, *course != now.basis.course),
            (VerdictInput::GeneratorSeed, has_other_examples),
            (VerdictInput::Toolchain, *toolchain != now.setup.toolchain),
            (VerdictInput::Grader, *grader != now.setup.grader),
            (
                VerdictInput::Confinement,
                *confinement != now.setup.confinement,
            ),
        ];
        let changed = all.into_iter().filter(|&(_, changed)| changed);
        changed.map(|(input, _)| input).collect()
    }

    /// Whether a verdict on `exercise` from these is also the one from `now`.
    pub fn still_hold(&self, now: &Self, exercise: &Exercise) -> bool {
        // How the earlier exercises do decides whether it is tried on their solutions.
        let needs_seed = !exercise.prerequisites.is_empty()
            || exercise.cases.iter().any(|case| case.generate.is_some());
        let is_harmless =
            |input: &VerdictInput| *input == VerdictInput::GeneratorSeed && !needs_seed;
        self.changed(now).iter().all(is_harmless)
    }
}

impl Setup {
    /// Describes the setup for the cache. It tells tools apart by their files' sizes and times,
    /// which is quick, and means nothing on another machine.
    pub fn of_this_machine(runner: &Runner, generator_seed: u64, has_private_inputs: bool) -> Self {
        let locks = LOCK_FILES.map(|name| Stamp::of(&runner.course.root.join(name)));
        let listed = &runner.course.settings.crates;
        // A helper that cannot be read stops the build that needs it, with its cause.
        let helper = |name| runner.course.helper_files([name]).ok();
        let crates = (
            listed.to_string(),
            Vec::from_iter(listed.keys().map(helper)),
        );
        Self {
            generator_seed,
            has_private_inputs,
            toolchain: Digest::of((&runner.builder.toolchain, crates, locks)).to_string(),
            grader: Digest::of(Stamp::of_grader()).to_string(),
            confinement: runner.confinement(),
        }
    }
}

/// Whether the same inputs are sure to give this result again. At home, any other is checked
/// afresh, as a student who types the command again expects.
pub(crate) fn is_repeatable(
    exercise: &Exercise,
    parts: &[ProgramBuild],
    verdict: &ExerciseVerdict,
) -> bool {
    let mut programs = parts.iter().filter_map(|part| part.built.compiled());
    let reads_outside = programs.any(|program| program.reads_outside);
    // A panic, a crash, a limit or a failed build may have a cause outside the exercise's files.
    // So may a program's wrong answer, as the program can print an error of the system and end.
    let depends_only_on_code = |case: &CaseVerdict| match case.status() {
        CaseStatus::Passed | CaseStatus::NotStarted => true,
        CaseStatus::Wrong => !case.is_program() || case.breaks_constraint(),
        CaseStatus::Panicked
        | CaseStatus::TimedOut
        | CaseStatus::OutOfMemory
        | CaseStatus::Crashed
        | CaseStatus::NotBuilt
        | CaseStatus::NotRun => false,
    };
    // Right code can give a wrong answer if the disk fails it.
    let is_the_codes_own = verdict.status() != ExerciseStatus::Failed
        || (verdict.cases.iter().all(depends_only_on_code) && !exercise.has_cases_with_files());
    is_the_codes_own && !reads_outside
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::sample::{SampleExercise, TODO, panics, returns};
    use crate::run::outcome::{End, Stop};

    const ONE: &str = "pub fn one() -> u8 { todo!() }";

    fn inputs() -> Inputs {
        Inputs {
            basis: Basis {
                code: "code".into(),
                course: "course".into(),
            },
            setup: Setup {
                generator_seed: 1,
                has_private_inputs: false,
                toolchain: "toolchain".into(),
                grader: "grader".into(),
                confinement: Confinement::default(),
            },
        }
    }

    #[test]
    fn every_change_is_named_and_only_an_unused_seed_is_harmless() {
        let literal = SampleExercise::new(ONE, "call = 'one', returns = 1").exercise;
        let roll = "pub fn roll(rng: &mut grader_kit::Rng) -> u8 { 4 }";
        let generated =
            SampleExercise::new(roll, "call = 'roll', generate = { count = 3 }").exercise;
        assert!(inputs().still_hold(&inputs(), &generated));
        let changes_only = |input, change: fn(&mut Inputs)| {
            let mut now = inputs();
            change(&mut now);
            assert_eq!(inputs().changed(&now), [input]);
            assert_eq!(
                inputs().still_hold(&now, &literal),
                input == VerdictInput::GeneratorSeed
            );
            assert!(!inputs().still_hold(&now, &generated));
        };
        changes_only(VerdictInput::Code, |now| now.basis.code.clear());
        changes_only(VerdictInput::Course, |now| now.basis.course.clear());
        changes_only(VerdictInput::GeneratorSeed, |now| {
            now.setup.generator_seed = 2
        });
        changes_only(VerdictInput::GeneratorSeed, |now| {
            now.setup.has_private_inputs = true
        });
        changes_only(VerdictInput::Toolchain, |now| now.setup.toolchain.clear());
        changes_only(VerdictInput::Grader, |now| now.setup.grader.clear());
        changes_only(VerdictInput::Confinement, |now| {
            now.setup.confinement.seccomp = true
        });
    }

    #[test]
    fn a_result_is_repeatable_unless_something_outside_the_code_may_have_had_a_part() {
        let repeats = |sample: &SampleExercise, end| {
            let verdict = sample.verdict(&[sample.trial("1", [end])]);
            is_repeatable(
                &sample.exercise,
                std::slice::from_ref(&sample.build),
                &verdict,
            )
        };
        let mut sample = SampleExercise::new(ONE, "call = 'one', returns = 1");
        for end in [returns("1"), returns("2"), panics(1, TODO)] {
            assert!(repeats(&sample, end));
        }
        for end in [panics(1, "oops"), End::Stopped(Stop::OutOfMemory)] {
            assert!(!repeats(&sample, end));
        }
        sample.program().reads_outside = true;
        assert!(!repeats(&sample, returns("1")));

        let with_files = SampleExercise::new(ONE, "call = 'one', files = { a = '' }, returns = 1");
        assert!(repeats(&with_files, returns("1")));
        assert!(!repeats(&with_files, returns("2")));
    }
}

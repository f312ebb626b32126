//! The rows about a class whose code is less plain than the solutions.

use crate::cohort::{Cohort, Quality, Student};
use crate::grading::Grading;
use crate::process::interleave;
use crate::table::Row;
use crate::test_loop::TestLoop;
use crate::testbed::Testbed;
use anyhow::Result;

const EXERCISES: &str = "01-08";

const METHOD: &str = "
pub struct Tally {
    count: usize,
}

impl Tally {
    pub fn add(&mut self, more: usize) -> usize {
        self.count += more;
        self.count
    }
}
";
const TYPE_ERROR: &str = "\npub fn unfinished() -> usize {\n    \"none\"\n}\n";

pub fn with_impls(testbed: &Testbed) -> Result<Vec<Row>> {
    let what = "a struct and its method in every file";
    against_plain(testbed, "class-impl", what, Some(1.3), |_, student| {
        for answer in student.answers.values_mut() {
            answer.code += METHOD;
        }
    })
}

pub fn with_one_broken(testbed: &Testbed) -> Result<Vec<Row>> {
    let what = "one exercise each that does not compile";
    against_plain(testbed, "class-broken", what, None, |number, student| {
        let turn = number % student.answers.len();
        if let Some(answer) = student.answers.values_mut().nth(turn) {
            answer.code += TYPE_ERROR;
            answer.quality = Quality::DoesNotCompile;
        }
    })
}

/// `change` gets each student with their number. Both sides have the same known mistakes.
fn against_plain(
    testbed: &Testbed,
    name: &'static str,
    what: &str,
    target: Option<f64>,
    change: fn(usize, &mut Student),
) -> Result<Vec<Row>> {
    let count = testbed.settings.real_students;
    let exercises = testbed.course.select(EXERCISES)?;
    let cohort = Cohort::new(testbed, &exercises, &TestLoop::new(testbed, &exercises)?)?;
    let time = |round, change: fn(usize, &mut Student)| {
        let mut students = cohort.students(count, round)?;
        for (number, student) in students.iter_mut().enumerate() {
            change(number, student);
        }
        let grading = Grading::new(testbed, EXERCISES, &cohort, students)?;
        Ok(grading.grade()?.time)
    };
    let times = interleave(
        testbed.settings.class_rounds,
        |round| time(round, change),
        |round| time(round, |_, _| {}),
    )?;
    let work = format!("grade {count} submissions of {EXERCISES} with {what}, against none");
    Ok(vec![Row::ratio(name, work, times, target)])
}

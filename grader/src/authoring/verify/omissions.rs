//! What an exercise lacks, as far as reading can tell.

use crate::course::Course;
use crate::course::exercise::Exercise;
use crate::course::problem::Problem;

pub fn gaps(course: &Course, exercise: &Exercise) -> Vec<Problem> {
    let (id, mut gaps) = (exercise.id(), Vec::new());
    let digits = id.digits();
    let lesson = format!("{}/README.md", id.exercise_folder());
    if !course.root.join(&lesson).is_file() {
        let help = format!("write {lesson}");
        gaps.push(Problem::new(format!("{id} has no lesson"), help));
    }
    if exercise.cases.is_empty() {
        let help = format!("run `grader add {digits} FUNCTION NAME=VALUE …`");
        gaps.push(Problem::new(format!("{id} has no cases"), help));
    }
    for function in &exercise.api.declared {
        let name = &function.name;
        let mut visible = exercise.cases.iter().filter(|case| !case.hidden);
        if !function.provided && !visible.any(|case| case.function.name == *name) {
            let message = format!("no visible case calls `{name}`");
            let help = format!(
                "run `grader add {digits} {name} NAME=VALUE …`; or make it private, or mark it \
                 `// grader: provided`"
            );
            gaps.push(function.place.problem(message, help));
        }
    }
    gaps
}

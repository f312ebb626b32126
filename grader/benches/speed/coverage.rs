//! Counts the exercises of someone's course that work untouched: the solution passes and the stub
//! fails, under `check`, in a handout and under `grade`. It knows no course, only their paths.

use crate::files;
use crate::imports::Imports;
use crate::process;
use crate::reports::{ExerciseReport, StudentResult};
use crate::table::{Figure, Row};
use crate::testbed::Testbed;
use anyhow::{Context, Result, ensure};
use std::path::Path;

/// The exercise with which `grader init` starts a course.
const SAMPLE: &str = "01_";

pub fn measure(testbed: &Testbed) -> Result<Vec<Row>> {
    let Some(arguments) = &testbed.settings.import else {
        return Ok(Row::lacking(
            "import",
            Path::new("a course"),
            "SPEED_IMPORT",
        ));
    };
    let imports = Imports::new(testbed)?;
    let arguments = Vec::from_iter(["import"].into_iter().chain(arguments.split_whitespace()));
    let said = imports.run("course", &arguments)?.stdout;
    let refused = said
        .lines()
        .filter_map(|line| line.strip_prefix("Refused "));
    let mut lost = Vec::from_iter(refused.map(|path| {
        let name = files::name_of(Path::new(path.trim_end_matches(':')));
        format!("{name} (import)")
    }));
    let folders = files::list(&imports.path("course/exercises"))?;
    let mut exercises = Vec::from_iter(folders.iter().map(|folder| files::name_of(folder)));
    exercises.retain(|name| !name.starts_with(SAMPLE));
    let all = exercises.len() + lost.len();

    imports
        .run("course", &["handout", "../handout"])?
        .exited(0)?;
    for name in &exercises {
        hand_in(&imports, name)?;
    }
    imports.run("course", &["grade", "../class", "--out", "../graded"])?;
    let try_all = |name: &String| {
        for place in ["course", "handout"] {
            check_both(&imports, place, name).map_err(|error| (place, error))?;
        }
        let graded = || {
            require_grade(&imports, "solution", name, |report| report.max_score)?;
            require_grade(&imports, "stub", name, |_| 0)
        };
        graded().map_err(|error| ("grade", error))
    };
    for (name, outcome) in exercises
        .iter()
        .zip(process::on_all_cores(&exercises, try_all))
    {
        if let Err((stage, error)) = outcome {
            eprintln!("{name} fails at {stage}: {error:#}");
            lost.push(format!("{name} ({stage})"));
        }
    }
    let mut work = "exercises that work untouched".to_owned();
    if !lost.is_empty() {
        work += &format!("; not {}", lost.join(", "));
    }
    Ok(vec![Row {
        name: "import",
        work,
        figure: Figure::Share(all - lost.len(), all),
        target: None,
    }])
}

/// Gives one student the solution, and another the stub.
fn hand_in(imports: &Imports, name: &str) -> Result<()> {
    for (student, folder) in [("solution", "solutions"), ("stub", "exercises")] {
        let code = imports.path(&format!("class/{student}/exercises/{name}/src"));
        files::copy_folder(&imports.path(&format!("course/{folder}/{name}/src")), &code)?;
        let mut roots = ["lib.rs", "main.rs"]
            .map(|root| code.join(root))
            .into_iter();
        let root = roots.find(|root| root.exists()).context("it has no code")?;
        // A change keeps `grade` from giving the stub its 0 unseen.
        files::write(&root, files::read_text(&root)? + "\nconst _: () = ();\n")?;
    }
    Ok(())
}

fn check_both(imports: &Imports, place: &str, name: &str) -> Result<()> {
    imports
        .run(place, &["check", name, "--no-locate"])?
        .exited(1)?;
    let solution = imports.path(&format!("course/solutions/{name}/src"));
    files::copy_folder(
        &solution,
        &imports.path(&format!("{place}/exercises/{name}/src")),
    )?;
    imports.run(place, &["check", name])?.exited(0)?;
    Ok(())
}

fn require_grade(
    imports: &Imports,
    student: &str,
    name: &str,
    due: fn(&ExerciseReport) -> u32,
) -> Result<()> {
    let result = files::read_text(&imports.path(&format!("graded/students/{student}.json")))?;
    let result: StudentResult = serde_json::from_str(&result)?;
    let report = result.report(name.split('_').next().unwrap_or_default());
    let report = report.with_context(|| format!("`grade` gave the {student} no result"))?;
    let score = report.score;
    ensure!(score == due(report), "the {student} gets {score} points");
    Ok(())
}

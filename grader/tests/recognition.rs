//! Measures how often a known mistake, written in another style, gets its own hint.
//! The versions in `restyled/` were written from each mistake's name and hint alone.

#[path = "cli/files.rs"]
mod files;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value as Json;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

/// Versions with this before their name make a mistake that the course does not know.
const UNKNOWN: &str = "other-";

#[derive(Default)]
struct Tally {
    right: usize,
    none: usize,
    wrong: usize,
}

#[derive(Deserialize)]
struct Versions {
    mistake: Vec<Version>,
}

#[derive(Deserialize)]
struct Version {
    name: String,
    code: String,
}

fn grader(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grader"));
    command.current_dir(folder);
    command
}

/// A handout, which has no hidden cases, with every solution in place of its stub.
fn write_solved_handout(course: &Path, handout: &Path, exercises: &[String]) -> Result<()> {
    let mut command = grader(course);
    command.arg("handout").arg(handout);
    for exercise in exercises {
        command.args(["--only", exercise]);
    }
    let Output { status, stderr, .. } = command.output()?;
    ensure!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    for exercise in exercises {
        let solution = course.join("solutions").join(exercise);
        for path in files::walk(&solution.join("src"))? {
            let name = format!("exercises/{exercise}/{}", files::relative(&path, &solution));
            fs::copy(path, handout.join(name))?;
        }
    }
    Ok(())
}

/// The solution with the functions of `code` in place of its own, and the other items added.
fn with_version(solution: &str, code: &str) -> Result<String> {
    let range = |item: &syn::Item| syn::spanned::Spanned::span(item).byte_range();
    let name = |item: &syn::Item| match item {
        syn::Item::Fn(function) => Some(function.sig.ident.to_string()),
        _ => None,
    };
    let mut text = solution.to_owned();
    for item in syn::parse_file(code)?.items {
        let (new, items) = (&code[range(&item)], syn::parse_file(&text)?.items);
        match (items.iter()).find(|old| name(old).is_some() && name(old) == name(&item)) {
            Some(old) => text.replace_range(range(old), new),
            None => text += &format!("\n{new}\n"),
        }
    }
    Ok(text)
}

fn main() -> Result<()> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let lists = files::list(&package.join("tests/restyled"))?;
    let exercises = Vec::from_iter(
        lists
            .iter()
            .map(|path| files::name_of(&path.with_extension(""))),
    );
    let folder = tempfile::tempdir()?;
    let handout = folder.path().join("handout");
    write_solved_handout(&package.join(".."), &handout, &exercises)?;
    let (mut known, mut unknown) = (Tally::default(), Tally::default());
    for (step, list) in exercises.iter().zip(&lists) {
        let lib = handout.join(format!("exercises/{step}/src/lib.rs"));
        let solution = fs::read_to_string(&lib)?;
        let versions: Versions = toml::from_str(&fs::read_to_string(list)?)?;
        for Version { name, code } in &versions.mistake {
            fs::write(&lib, with_version(&solution, code)?)?;
            let run = grader(&handout)
                .args(["check", step, "--no-locate", "--format", "json"])
                .output()?;
            let report: Json = serde_json::from_slice(&run.stdout)?;
            let report = &report["exercises"][0];
            assert!(
                run.status.code() == Some(1) && report["compile_errors"][0].is_null(),
                "{step}: {name} must compile and fail"
            );
            // What counts is the hint that the student is shown first.
            let cases = report["cases"].as_array().into_iter().flatten();
            let given = cases
                .filter(|case| case["status"] != "passed" && case["status"] != "not_run")
                .min_by_key(|case| case["status"] == "not_started")
                .and_then(|case| case["mistake"].as_str());
            let tally = if name.starts_with(UNKNOWN) {
                &mut unknown
            } else {
                &mut known
            };
            match given {
                Some(given) if given == name => tally.right += 1,
                Some(given) => {
                    println!("{step}: {name} is taken for {given}");
                    tally.wrong += 1;
                }
                None => tally.none += 1,
            }
        }
        fs::write(&lib, solution)?;
    }
    let Tally { right, none, wrong } = known;
    let total = right + none + wrong;
    println!(
        "known mistakes: {right} of {total} get the right hint, {none} none, {wrong} a wrong one"
    );
    println!(
        "other mistakes: {} get no hint, {} get one",
        unknown.none, unknown.wrong
    );
    assert!(
        total > 0 && right * 100 >= total * 80,
        "under 80% get the right hint"
    );
    assert!(wrong * 100 < total * 5, "5% or more get a wrong hint");
    Ok(())
}

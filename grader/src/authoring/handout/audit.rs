//! The second line of defence: searches a whole handout for the text of solutions and hidden files,
//! however it got there.

use super::folder::MAX_FILES;
use super::passages::{self, Passage, PassageIndex, Secrecy, SoughtText};
use super::skeleton::without_comments;
use super::test_support::{self, ask_to_paste, settings_file};
use crate::checking::listing;
use crate::course::handout::inventory::{self, Inventory};
use crate::course::reference::SIGNATURES_FOLDER;
use crate::course::rust::built_files::{BuiltFiles, Roots};
use crate::course::rust::modules::Module;
use crate::course::{Course, Exercise, ExerciseId, TextFile};
use crate::support::tree::{Tree, in_folder};
use crate::support::{files, words};
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

/// Where a passage comes from.
struct Secret<'c> {
    id: &'c ExerciseId,
    file: String,
    line: usize,
    secrecy: Secrecy,
}

/// A secret, with the text by which it is looked for.
type SoughtSecret<'c> = (Vec<u8>, Secret<'c>);

/// The first secret of one exercise in each file of the handout, by that file's name.
type Leaks<'a> = BTreeMap<&'a String, &'a Secret<'a>>;

/// Audits a handout that is on the disk already, which an earlier release may have written.
pub fn audit_folder(course: &Course, folder: &Path) -> Result<()> {
    let inventory = Inventory::read(folder);
    let exercises_with = |folder_of: fn(&ExerciseId) -> String| {
        let mut ids = course.exercise_ids.clone();
        ids.retain(|id| {
            let start = folder_of(id) + "/";
            inventory.names().any(|name| name.starts_with(&start))
        });
        ids
    };
    let ids = exercises_with(ExerciseId::fixture_folder);
    let released = exercises_with(ExerciseId::solution_folder);
    if ids.is_empty() || !course.has_solutions(&ids) {
        return Ok(());
    }
    let mut handout = Tree::new();
    for path in files::walk(folder, MAX_FILES)? {
        handout.insert(files::relative(&path, folder), files::read(&path)?);
    }
    let exercises = Result::<Vec<_>>::from_iter(ids.iter().map(|id| listing::read(course, id)))?;
    audit(course, &exercises, &released, &handout).with_context(|| {
        format!(
            "{} is not safe to push; write it again with `grader handout`",
            folder.display()
        )
    })
}

/// Refuses a handout that holds secret text. The solutions of exercises outside the handout count
/// too, as all exercises share the rules.
pub fn audit(
    course: &Course,
    exercises: &[Exercise],
    released: &[ExerciseId],
    handout: &Tree,
) -> Result<()> {
    let mut secrets = Vec::new();
    for id in course
        .exercise_ids
        .iter()
        .filter(|id| !released.contains(id))
    {
        secrets.extend(of_solution(course, id));
    }
    // A hidden file under its own name is a leak, however short it is.
    let mut hidden_but_present = Vec::new();
    for exercise in exercises {
        let id = exercise.id();
        for (file, content) in hidden_files(course, exercise)? {
            secrets.extend(sought(
                id,
                &file,
                &Passage::whole(&content, Secrecy::Answer),
            ));
            if handout.contains_key(&file) {
                hidden_but_present.push(Secret {
                    id,
                    file,
                    line: 1,
                    secrecy: Secrecy::Answer,
                });
            }
        }
    }

    let mut index = PassageIndex::of(secrets);
    for id in &course.exercise_ids {
        for (name, content) in meant_for_students(course, id, released) {
            index.share(&content);
            if name.ends_with(".rs") {
                index.share(without_comments(&String::from_utf8_lossy(&content)).as_bytes());
            }
        }
    }

    let mut leaks: BTreeMap<&ExerciseId, Leaks> = BTreeMap::new();
    let by_name = hidden_but_present
        .iter()
        .map(|secret| (&secret.file, secret));
    for (name, secret) in by_name.chain(search(&index, handout)) {
        let of_exercise = leaks.entry(secret.id).or_default();
        of_exercise.entry(name).or_insert(secret);
    }
    let refusals = leaks
        .into_iter()
        .filter_map(|(id, leaks)| refusal(course, id, leaks));
    let refusals: Vec<String> = refusals.collect();
    ensure!(refusals.is_empty(), refusals.join("\n"));
    Ok(())
}

/// Gives each secret that a file of the handout holds, after that file's name.
fn search<'a>(
    index: &'a PassageIndex<Secret>,
    handout: &'a Tree,
) -> Vec<(&'a String, &'a Secret<'a>)> {
    let signatures = format!("/derived/{SIGNATURES_FOLDER}/");
    let mut found = Vec::new();
    for (name, content) in handout {
        // The grader's own source knows no course.
        let is_exempt = name.starts_with("grader/") || inventory::changes_by_itself(name);
        if is_exempt || str::from_utf8(content).is_err() {
            continue;
        }
        for secret in index.found_in(content) {
            let is_leak = match secret.secrecy {
                Secrecy::Answer => true,
                // Only signatures are made from the solution. Any other file has a detail by
                // someone's choice.
                Secrecy::Detail => name.contains(&signatures),
            };
            if is_leak {
                found.push((name, secret));
            }
        }
    }
    found
}

fn sought<'c>(id: &'c ExerciseId, file: &str, passage: &Passage) -> Vec<SoughtSecret<'c>> {
    let with_origin = |SoughtText { text, secrecy }| {
        (
            text,
            Secret {
                id,
                file: file.into(),
                line: passage.line,
                secrecy,
            },
        )
    };
    passage
        .spellings(file)
        .into_iter()
        .map(with_origin)
        .collect()
}

/// Gives the secrets of a solution. An exercise that is still being written, and has no stub yet,
/// has none, as it must not stop the others.
fn of_solution<'c>(course: &Course, id: &'c ExerciseId) -> Vec<SoughtSecret<'c>> {
    let (Ok(solution), Ok(_)) = (course.solution(id), course.stub(id)) else {
        return Vec::new();
    };
    let built = BuiltFiles::among(&solution, Roots::Both).sources;
    let mut found = Vec::new();
    for (path, content) in in_folder(&id.solution_folder(), built.0) {
        let code = files::decode(&content)
            .ok()
            .filter(|_| path.ends_with(".rs"));
        let file = code.map(|text| {
            Arc::new(TextFile {
                path: path.clone(),
                text,
            })
        });
        let passages = match file.and_then(|file| Module::parse(file).ok()) {
            Some(module) => passages::of_code(&module),
            None => vec![Passage::whole(&content, Secrecy::Detail)],
        };
        found.extend(
            passages
                .iter()
                .flat_map(|passage| sought(id, &path, passage)),
        );
    }
    found
}

/// Gives the files that only hidden cases use, by their paths from the course's root.
fn hidden_files(course: &Course, exercise: &Exercise) -> Result<Tree> {
    let tests = test_support::divide(course, exercise)?.secret;
    let mut hidden = in_folder(&exercise.id().fixture_folder(), tests);
    let visible = exercise.cases.iter().filter(|case| case.is_visible());
    let visible = BTreeSet::from_iter(visible.map(|case| &case.place.file.path));
    for file in exercise.cases.iter().map(|case| &case.place.file) {
        if !visible.contains(&file.path) {
            hidden
                .entry(file.path.clone())
                .or_insert_with(|| file.text.clone().into());
        }
    }
    Ok(hidden)
}

/// Gives the stub, the lesson, the hints and a released solution. What they hold is no secret.
fn meant_for_students(course: &Course, id: &ExerciseId, released: &[ExerciseId]) -> Tree {
    let mut texts = course.stub(id).unwrap_or_default().to_tree();
    if released.contains(id)
        && let Ok(solution) = course.solution(id)
    {
        texts.extend(in_folder(&id.solution_folder(), solution.rust_in_src().0));
    }
    for name in [id.exercise_folder() + "/README.md", settings_file(id)] {
        let content = std::fs::read(course.root.join(&name));
        texts.extend(content.ok().map(|content| (name, content)));
    }
    texts
}

fn refusal(course: &Course, id: &ExerciseId, mut leaks: Leaks) -> Option<String> {
    let mut answer = course.exercise_settings(id).unwrap_or_default().handout;
    leaks.retain(|name, _| !answer.may_reveal.contains(*name));
    let lines = (leaks.iter()).map(|(name, Secret { file, line, .. })| {
        if *name == file {
            format!("{name} is hidden")
        } else {
            format!("{name} has the text at {file}:{line}")
        }
    });
    let heading = format!("the handout would give away the solution or a hidden file of {id}:");
    let list = words::listing(&heading, lines)?;
    answer.may_reveal.extend(leaks.into_keys().cloned());
    Some(format!(
        "{list}\nTake that text out. If students are meant to have it, {}",
        ask_to_paste(id, &answer)
    ))
}

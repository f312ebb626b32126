//! The second line of defence: searches a whole handout for the text of solutions and hidden files,
//! however it got there.

use super::folder::MAX_FILES;
use super::passages::{self, Index, Passage, Weight};
use super::skeleton::without_comments;
use super::test_support::{self, ask_to_paste, settings_file};
use crate::course::handout::inventory::{self, Inventory};
use crate::course::reference::SIGNATURES_FOLDER;
use crate::course::rust::built_files::{BuiltFiles, Roots};
use crate::course::rust::modules::Module;
use crate::course::{Course, Exercise, ExerciseId, TextFile};
use crate::support::tree::{Tree, in_folder};
use crate::support::{files, words};
use anyhow::{Context, Result, bail};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

/// Where a passage comes from.
struct Secret<'c> {
    id: &'c ExerciseId,
    file: String,
    line: usize,
    weight: Weight,
}

/// By the handout's file, the first secret of one exercise that it holds.
type Leaks<'a> = BTreeMap<&'a String, &'a Secret<'a>>;

/// For a handout that is there already, which an earlier release may have written.
pub(crate) fn audit_folder(course: &Course, folder: &Path) -> Result<()> {
    let listed = Inventory::read(folder);
    let having = |part: fn(&ExerciseId) -> String| {
        let is_listed = |id: &&ExerciseId| {
            let start = part(id) + "/";
            (listed.0.range(start.clone()..).next())
                .is_some_and(|(name, _)| name.starts_with(&start))
        };
        Vec::from_iter(course.exercise_ids.iter().filter(is_listed).cloned())
    };
    let (ids, released) = (
        having(ExerciseId::fixture_folder),
        having(ExerciseId::solution_folder),
    );
    if ids.is_empty() || !course.has_solutions(&ids) {
        return Ok(());
    }
    let mut tree = Tree::new();
    for path in files::walk(folder, MAX_FILES)? {
        tree.insert(files::relative(&path, folder), files::read(&path)?);
    }
    audit(course, &course.exercises(&ids)?, &released, &tree).with_context(|| {
        format!(
            "{} is not safe to push; write it again with `grader handout`",
            folder.display()
        )
    })
}

/// The solutions of exercises outside the handout count too, as all share the rules.
pub fn audit(
    course: &Course,
    exercises: &[Exercise],
    released: &[ExerciseId],
    handout: &Tree,
) -> Result<()> {
    let (mut secrets, mut misplaced) = (Vec::new(), Vec::new());
    for id in course
        .exercise_ids
        .iter()
        .filter(|id| !released.contains(id))
    {
        secrets.extend(of_solution(course, id));
    }
    for exercise in exercises {
        let id = exercise.id();
        for (file, content) in hidden_files(course, exercise)? {
            let passage = Passage::whole(&content, Weight::Answer);
            secrets.extend(entries(id, &file, &passage));
            if handout.contains_key(&file) {
                let (line, weight) = (passage.line, passage.weight);
                misplaced.push(Secret {
                    id,
                    file,
                    line,
                    weight,
                });
            }
        }
    }
    let mut index = Index::of(secrets);
    for id in &course.exercise_ids {
        for (name, content) in meant_for_students(course, id, released.contains(id)) {
            index.share(&content);
            if name.ends_with(".rs") {
                index.share(without_comments(&String::from_utf8_lossy(&content)).as_bytes());
            }
        }
    }
    let mut leaks: BTreeMap<&ExerciseId, Leaks> = BTreeMap::new();
    let by_name = misplaced.iter().map(|secret| (&secret.file, secret));
    for (name, secret) in by_name.chain(search(&index, handout)) {
        leaks
            .entry(secret.id)
            .or_default()
            .entry(name)
            .or_insert(secret);
    }
    let refusals = (leaks.into_iter()).filter_map(|(id, leaks)| refusal(course, id, leaks));
    match words::join(refusals, "\n") {
        text if text.is_empty() => Ok(()),
        text => bail!(text),
    }
}

fn search<'a>(index: &'a Index<Secret>, handout: &'a Tree) -> Vec<(&'a String, &'a Secret<'a>)> {
    // The grader's own source knows no course.
    let texts = handout.iter().filter(|(name, content)| {
        !name.starts_with("grader/")
            && !inventory::changes_by_itself(name)
            && str::from_utf8(content).is_ok()
    });
    let found = texts.flat_map(|(name, text)| {
        (index.found_in(text).into_iter()).map(move |secret| (name, secret))
    });
    let mut found = Vec::from_iter(found);
    // Only signatures are made from the solution. Any other file has a detail by someone's choice.
    let signatures = format!("/derived/{SIGNATURES_FOLDER}/");
    found.retain(|(name, secret)| secret.weight == Weight::Answer || name.contains(&signatures));
    found
}

fn entries<'c>(id: &'c ExerciseId, file: &str, passage: &Passage) -> Vec<(Vec<u8>, Secret<'c>)> {
    let entry = |(text, weight)| {
        let (file, line) = (file.into(), passage.line);
        (
            text,
            Secret {
                id,
                file,
                line,
                weight,
            },
        )
    };
    passage
        .spellings(file.ends_with(".rs"))
        .into_iter()
        .map(entry)
        .collect()
}

/// An exercise that is still being written, and has no stub yet, must not stop the others.
fn of_solution<'c>(course: &Course, id: &'c ExerciseId) -> Vec<(Vec<u8>, Secret<'c>)> {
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
            None => vec![Passage::whole(&content, Weight::Detail)],
        };
        found.extend(
            passages
                .iter()
                .flat_map(|passage| entries(id, &path, passage)),
        );
    }
    found
}

/// By their paths from the course's root.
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

/// The stub, the lesson, the hints and a released solution. What they hold is no secret.
fn meant_for_students(course: &Course, id: &ExerciseId, is_released: bool) -> Tree {
    let mut texts = course.stub(id).unwrap_or_default().to_tree();
    if is_released && let Ok(solution) = course.solution(id) {
        texts.extend(in_folder(&id.solution_folder(), solution.rust_only().0));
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
    let lines = (leaks.iter()).map(|(name, Secret { file, line, .. })| match *name == file {
        true => format!("{name} is hidden"),
        false => format!("{name} has the text at {file}:{line}"),
    });
    let heading = format!("the handout would give away the solution or a hidden file of {id}:");
    let list = words::listing(&heading, lines)?;
    answer.may_reveal.extend(leaks.into_keys().cloned());
    Some(format!(
        "{list}\nTake that text out. If students are meant to have it, {}",
        ask_to_paste(id, &answer)
    ))
}

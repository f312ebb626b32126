//! The fixtures as students may have them: without hidden cases, and without what only those use.

use crate::course::paths::{DRIVERS_FILE, TESTS_FOLDER};
use crate::course::rubric::{REMARKS, STAFF_GROUPS};
use crate::course::{COURSE_FILE, Callee, Case, Course, Exercise, Problems, TextFile};
use crate::support::files;
use crate::support::tree::{Tree, in_folder};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::Path;
use toml::{Table, Value};

type GridNames = BTreeSet<String>;

pub fn fixtures(course: &Course, exercises: &[Exercise]) -> Result<Tree> {
    let (mut tree, mut course_grids) = (Tree::new(), GridNames::new());
    for exercise in exercises {
        let mut problems = Problems::default();
        let case_files = course.case_files(exercise.id(), &mut problems);
        for file in problems.or(case_files)? {
            if let Some(text) = case_file(exercise, &file, &mut course_grids)? {
                tree.insert(file.path.clone(), text.into());
            }
        }
        tree.extend(callers(course, exercise)?);
        let name = format!("{}/exercise.toml", exercise.id().fixture_folder());
        let path = course.root.join(&name);
        if path.exists() {
            tree.insert(name, exercise_settings(exercise, &path)?.into());
        }
    }
    let mut settings: Table = files::read_text(&course.root.join(COURSE_FILE))?.parse()?;
    settings.remove("generator_seed");
    keep_used_grids(&mut settings, &mut course_grids);
    tree.insert(COURSE_FILE.into(), settings.to_string().into());
    Ok(tree)
}

/// The drivers, the visible files of tests, and what such files share.
fn callers(course: &Course, exercise: &Exercise) -> Result<Tree> {
    let (folder, mut tree) = (exercise.id().fixture_folder(), Tree::new());
    let drivers = format!("{folder}/{DRIVERS_FILE}");
    if course.root.join(&drivers).exists() {
        tree.insert(
            drivers.clone(),
            files::read_text(&course.root.join(drivers))?.into(),
        );
    }
    let is_visible_test = |case: &&Case| !case.hidden && case.function.callee() == Callee::Test;
    let mut tests = exercise.cases.iter().filter(is_visible_test).peekable();
    if tests.peek().is_some() {
        tree.extend(in_folder(&folder, course.test_support(&folder)?.0));
    }
    tree.extend(tests.map(|case| {
        (
            case.place.file.path.clone(),
            case.place.file.text.clone().into(),
        )
    }));
    Ok(tree)
}

/// The file's text, if it has a visible case. The course's grids that it names join `course_grids`.
fn case_file(
    exercise: &Exercise,
    file: &TextFile,
    course_grids: &mut GridNames,
) -> Result<Option<String>> {
    let in_file = |case: &&Case| case.place.file.path == file.path;
    let (hidden, visible): (Vec<&Case>, Vec<&Case>) =
        (exercise.cases.iter().filter(in_file)).partition(|case| case.hidden);
    if visible.is_empty() {
        return Ok(None);
    }
    let mut table: Table = file.text.parse()?;
    let mut used = GridNames::new();
    if let Some(Value::Array(cases)) = table.get_mut("case") {
        let numbers: BTreeSet<usize> = visible.iter().map(|case| case.number).collect();
        *cases = numbers.iter().map(|&kept| cases[kept].clone()).collect();
        cases.iter().for_each(|case| grid_names(case, &mut used));
    }
    // A comment may be about a hidden case, so only a file that has none stays as it was written.
    let stays_as_written = hidden.is_empty();
    if stays_as_written && let Some(Value::Table(grids)) = table.get("grids") {
        used.extend(grids.keys().cloned());
    }
    keep_used_grids(&mut table, &mut used);
    course_grids.extend(used);
    Ok(Some(match stays_as_written {
        true => file.text.clone(),
        false => table.to_string(),
    }))
}

fn exercise_settings(exercise: &Exercise, path: &Path) -> Result<String> {
    let mut settings: Table = files::read_text(path)?.parse()?;
    if let Some(Value::Table(groups)) = settings.get_mut("groups") {
        let visible = || exercise.groups.iter().filter(|group| !group.hidden);
        groups.retain(|name, _| visible().any(|group| group.name == name));
    }
    if let Some(Value::Table(groups)) = settings.get_mut(STAFF_GROUPS) {
        // A remark could give away what the staff look for.
        for group in groups.iter_mut().filter_map(|(_, it)| it.as_table_mut()) {
            group.remove(REMARKS);
        }
    }
    let is_visible = |name: &str| {
        exercise
            .cases
            .iter()
            .any(|case| !case.hidden && case.function.name == name)
    };
    if let Some(Value::Table(tests)) = settings.get_mut("tests") {
        tests.retain(|stem, _| is_visible(&format!("{TESTS_FOLDER}/{stem}.rs")));
    }
    if let Some(Value::Table(functions)) = settings.get_mut("functions") {
        // A handout knows no hidden file of tests, and with a written stub perhaps no function.
        let has_only_tests = (exercise.cases.iter())
            .all(|case| case.hidden || case.function.callee() == Callee::Test);
        functions.retain(|name, keys| {
            let stays = is_visible(name) || !(name.ends_with(".rs") || has_only_tests);
            if let (false, Value::Table(keys)) = (stays, &mut *keys) {
                keys.retain(|key, _| key == "forbid");
            }
            stays || keys.get("forbid").is_some()
        });
    }
    Ok(settings.to_string())
}

fn grid_names(value: &Value, names: &mut GridNames) {
    match value {
        Value::String(text) => names.extend(text.strip_prefix('@').map(String::from)),
        Value::Array(items) => items.iter().for_each(|item| grid_names(item, names)),
        Value::Table(table) => table.values().for_each(|item| grid_names(item, names)),
        _ => {}
    }
}

/// Drops the named grids that are not in `used`, and leaves there those that this file lacks.
fn keep_used_grids(file: &mut Table, used: &mut GridNames) {
    let Some(Value::Table(grids)) = file.get_mut("grids") else {
        return;
    };
    let mut kept = GridNames::new();
    // A grid can only be another name for an earlier one.
    for (name, grid) in grids.iter().rev() {
        if used.remove(name) {
            kept.insert(name.clone());
            grid_names(grid, used);
        }
    }
    grids.retain(|name, _| kept.contains(name));
}

//! Gives the TOML fixtures as students may have them: without hidden cases, and without the groups,
//! settings and named grids that only those use.

use crate::course::paths::TESTS_FOLDER;
use crate::course::rubric::{REMARKS, STAFF_GROUPS};
use crate::course::{
    COURSE_FILE, Case, Course, Exercise, Function, FunctionKind, Problems, TextFile,
};
use crate::support::files;
use crate::support::tree::Tree;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::Path;
use toml::{Table, Value};

type GridNames = BTreeSet<String>;

pub fn of_all(course: &Course, exercises: &[Exercise]) -> Result<Tree> {
    let mut tree = Tree::new();
    let mut course_grids = GridNames::new();
    for exercise in exercises {
        let mut problems = Problems::default();
        let case_files = course.case_files(exercise.id(), &mut problems);
        for file in problems.or(case_files)? {
            if let Some(text) = case_file(exercise, &file, &mut course_grids)? {
                tree.insert(file.path.clone(), text.into());
            }
        }
        let name = format!("{}/exercise.toml", exercise.id().fixture_folder());
        let path = course.root.join(&name);
        if path.exists() {
            tree.insert(name, exercise_settings(course, exercise, &path)?.into());
        }
    }
    let mut settings: Table = files::read_text(&course.root.join(COURSE_FILE))?.parse()?;
    settings.remove("generator_seed");
    keep_used_grids(&mut settings, &mut course_grids);
    tree.insert(COURSE_FILE.into(), settings.to_string().into());
    Ok(tree)
}

/// Gives the students' text of a file, if it has a visible case. The course's grids that it names
/// are added to `course_grids`.
fn case_file(
    exercise: &Exercise,
    file: &TextFile,
    course_grids: &mut GridNames,
) -> Result<Option<String>> {
    let in_file = |case: &&Case| case.place.file.path == file.path;
    let (hidden, visible): (Vec<&Case>, Vec<&Case>) =
        (exercise.cases.iter().filter(in_file)).partition(|case| !case.is_visible());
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
    Ok(Some(if stays_as_written {
        file.text.clone()
    } else {
        table.to_string()
    }))
}

fn exercise_settings(course: &Course, exercise: &Exercise, path: &Path) -> Result<String> {
    let mut settings: Table = files::read_text(path)?.parse()?;
    settings.remove("handout");
    if let Some(Value::Table(groups)) = settings.get_mut("groups") {
        let visible = || exercise.groups.iter().filter(|group| !group.hidden);
        groups.retain(|name, _| visible().any(|group| group.name == name));
    }
    if let Some(Value::Table(groups)) = settings.get_mut(STAFF_GROUPS) {
        // A remark could give away what the staff look for.
        for group in groups
            .iter_mut()
            .filter_map(|(_, group)| group.as_table_mut())
        {
            group.remove(REMARKS);
        }
    }
    let is_visible = |name: &str| {
        exercise
            .cases
            .iter()
            .any(|case| case.is_visible() && case.function.name == name)
    };
    if let Some(Value::Table(tests)) = settings.get_mut("tests") {
        tests.retain(|stem, _| is_visible(&format!("{TESTS_FOLDER}/{stem}.rs")));
    }
    if let Some(Value::Table(functions)) = settings.get_mut("functions") {
        let mut has_written_stub = false;
        for unit in exercise.prerequisites.iter().chain([&exercise.unit]) {
            has_written_stub |= course.written_stub(&unit.id)?.is_some();
        }
        // Of what no visible case calls, a handout is sure to know only a derived stub's functions.
        let is_known = |function: &Function| match function.kind {
            _ if is_visible(&function.name) => true,
            FunctionKind::Own | FunctionKind::Program => !has_written_stub,
            FunctionKind::Driver | FunctionKind::Test | FunctionKind::Review => false,
        };
        functions.retain(|name, keys| {
            let declared = exercise.api.named(name);
            let stays =
                declared.is_some_and(|declared| declared.callable.as_deref().is_ok_and(is_known));
            if !stays && let Value::Table(keys) = keys {
                keys.retain(|key, _| key == "forbid");
            }
            stays || keys.get("forbid").is_some()
        });
    }
    Ok(settings.to_string())
}

/// Adds the grids that a value names with `@`.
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

//! The fixtures as students may have them: without hidden cases, and without what only those use.

use super::tree::Tree;
use crate::course::exercise::Exercise;
use crate::course::problem::Problems;
use crate::course::{COURSE_FILE, Course};
use crate::support::files;
use anyhow::Result;
use std::collections::BTreeSet;
use toml::{Table, Value};

pub fn fixtures(course: &Course, exercises: &[Exercise]) -> Result<Tree> {
    let (mut tree, mut used_grids) = (Tree::new(), BTreeSet::new());
    for exercise in exercises {
        let mut problems = Problems::default();
        for file in course.case_files(exercise.step(), &mut problems) {
            let in_file = || {
                exercise
                    .cases
                    .iter()
                    .filter(|case| case.place.file.path == file.path)
            };
            let visible: BTreeSet<usize> = in_file()
                .filter(|case| !case.hidden)
                .map(|case| case.number)
                .collect();
            if visible.is_empty() {
                continue;
            }
            let mut table: Table = file.text.parse()?;
            if let Some(Value::Array(cases)) = table.get_mut("case") {
                let mut numbers = 0..;
                cases.retain(|_| {
                    numbers
                        .next()
                        .is_some_and(|number| visible.contains(&number))
                });
            }
            let mut used = BTreeSet::new();
            table
                .get("case")
                .iter()
                .for_each(|cases| grid_names(cases, &mut used));
            keep_used_grids(&mut table, &mut used);
            used_grids.extend(used);
            // A comment may be about a hidden case, so a file that had any is written anew.
            let text = if in_file().any(|case| case.hidden) {
                table.to_string()
            } else {
                file.text.clone()
            };
            tree.insert(file.path.clone(), text.into());
        }
        problems.or(())?;
        let name = format!("{}/exercise.toml", exercise.step().fixture_folder());
        if course.root.join(&name).exists() {
            let mut settings: Table = files::read_text(&course.root.join(&name))?.parse()?;
            if let Some(Value::Table(groups)) = settings.get_mut("groups") {
                groups.retain(|name, _| {
                    exercise
                        .groups
                        .iter()
                        .any(|group| group.name == name && !group.hidden)
                });
            }
            tree.insert(name, settings.to_string().into());
        }
    }
    let mut settings: Table = files::read_text(&course.root.join(COURSE_FILE))?.parse()?;
    settings.remove("generator_seed");
    keep_used_grids(&mut settings, &mut used_grids);
    tree.insert(COURSE_FILE.into(), settings.to_string().into());
    Ok(tree)
}

fn grid_names(value: &Value, names: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => names.extend(text.strip_prefix('@').map(String::from)),
        Value::Array(items) => items.iter().for_each(|item| grid_names(item, names)),
        Value::Table(table) => table.values().for_each(|item| grid_names(item, names)),
        _ => {}
    }
}

/// Drops the named grids that are not in `used`, and leaves there those that this file lacks.
fn keep_used_grids(file: &mut Table, used: &mut BTreeSet<String>) {
    let Some(Value::Table(grids)) = file.get_mut("grids") else {
        return;
    };
    let mut kept = BTreeSet::new();
    // A grid can only be another name for an earlier one.
    for (name, grid) in grids.iter().rev() {
        if used.remove(name) {
            kept.insert(name.clone());
            grid_names(grid, used);
        }
    }
    grids.retain(|name, _| kept.contains(name));
}

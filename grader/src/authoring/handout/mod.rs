//! The students' copy of a course. It is put together from what may be in it, not by removing
//! what may not.

mod audit;
mod cure;
mod passages;
mod signatures;
mod skeleton;
mod test_data;
mod test_support;
mod unused_items;

pub(super) use audit::audit_folder;

use super::grader_package::{self, Recipient};
use super::scaffold::GITIGNORE;
use super::{derived_files, lock_file, own_files, visible};
use crate::build::rustc::toolchain::OLDEST_RUST;
use crate::checking::{Checker, generated_file, reference};
use crate::course::handout::edition;
use crate::course::handout::integrity::NO_EDITS_NOTICE;
use crate::course::handout::inventory::{self, Inventory};
use crate::course::handout::ready::SYSTEMS;
use crate::course::handout::unfinished::WritingCommand;
use crate::course::reference::WITHHELD_FILE;
use crate::course::writing::transaction::Transaction;
use crate::course::writing::{manifests, stubs};
use crate::course::{COURSE_FILE, Course, Exercise, ExerciseId, RULES_FOLDER, Sources};
use crate::support::staging::Staging;
use crate::support::tree::{self, Tree, in_folder};
use crate::support::{files, parallel};
use anyhow::{Result, bail, ensure};
use std::path::Path;

/// In an earlier handout that is about to be replaced.
const MAX_FILES: usize = 100_000;
const LESSON_ENDINGS: [&str; 5] = [".md", ".png", ".jpg", ".gif", ".svg"];
/// Keeps Git on Windows from changing files whose bytes are compared.
const GITATTRIBUTES: &str = "* text=auto eol=lf\n*.bin binary\n";
/// Keeps a student's `cargo fmt` from changing the rules, which would count as damage.
const NO_FORMATTING: &str = "disable_all_formatting = true\n";

/// These exercises, and those that they build on.
pub fn with_prerequisites(course: &Course, ids: &[ExerciseId]) -> Result<Vec<ExerciseId>> {
    let exercises = course.exercises(ids)?;
    let earlier = exercises
        .iter()
        .flat_map(|exercise| &exercise.prerequisites)
        .map(|unit| &unit.id);
    let wanted: Vec<&ExerciseId> = ids.iter().chain(earlier).collect();
    Ok(course
        .exercise_ids
        .iter()
        .filter(|id| wanted.contains(id))
        .cloned()
        .collect())
}

/// Every file of a handout of `ids`, with the solutions of `released` and these ready graders.
/// Also gives why Cargo could not fit the lock file. Only `--locked` depends on that.
pub(crate) fn assemble(
    checker: &Checker,
    ids: &[ExerciseId],
    released: &[ExerciseId],
    binaries: Tree,
    recipient: Recipient,
) -> Result<(Tree, Option<anyhow::Error>)> {
    let course = checker.course;
    let exercises = checker.load(ids)?;
    ensure!(
        checker.course.has_solutions(ids),
        "this is a handout already; make one from the instructor's course"
    );
    let mut tree = visible::fixtures(course, &exercises)?;
    tree.extend(test_support::of_all(course, &exercises)?);
    tree.extend(signatures::of_all(course, &exercises)?);
    for files in parallel::map(&exercises, |exercise| exercise_files(checker, exercise)) {
        tree.extend(files?);
    }
    tree.extend(solutions(course, ids, released)?);
    tree.extend(grader_package::for_recipient(recipient)?);
    tree.extend(workspace(course, ids)?);
    tree.extend(tree::of_texts([
        ("README.md", readme(course, &ids[0], &binaries)?),
        (
            NO_EDITS_NOTICE,
            own_files::template("handout/fixtures.md", &[])?,
        ),
        (".gitignore", GITIGNORE.into()),
        (".gitattributes", GITATTRIBUTES.into()),
        (edition::FILE, edition::spell(&course.root)?),
    ]));
    audit::audit(course, &exercises, released, &tree)?;
    let lock = lock_file::fitted(checker, &tree);
    let warning = lock
        .map(|lock| tree.insert(lock_file::NAME.into(), lock))
        .err();
    tree.extend(binaries);
    tree.insert(inventory::FILE.into(), inventory::spell(&tree).into());
    Ok((tree, warning))
}

/// The root's manifest and lock file, and the rules, which are one of its members.
fn workspace(course: &Course, ids: &[ExerciseId]) -> Result<Tree> {
    let mut members = vec!["grader", "grader/kit"];
    let rules_folder = course.root.join(RULES_FOLDER);
    let mut rules = Sources::read(&rules_folder)?.rust_only().0;
    if let Ok(manifest) = std::fs::read(rules_folder.join("Cargo.toml")) {
        rules.insert("Cargo.toml".into(), manifest.into());
        rules.insert("rustfmt.toml".into(), NO_FORMATTING.into());
        members.push(RULES_FOLDER);
    }
    let extra = "default-members = [\"grader\"]\nexclude = [\"solutions\", \"target\"]\n";
    let profiles = own_files::template("handout/profiles.toml", &[])?;
    let manifest = manifests::workspace(&members, "grader/kit", extra) + "\n" + &profiles;
    let exercises = ids.iter().map(ExerciseId::exercise_folder);
    let manifest = derived_files::with_members(course, &manifest, exercises)?;
    // The course's lock file serves only if it covers the grader's dependencies too.
    let lock = match files::read_text(&course.root.join("Cargo.lock")) {
        Ok(lock) if lock.contains("name = \"grader\"\n") => lock,
        _ => own_files::text("Cargo.lock")?,
    };
    let mut tree = tree::of_texts([("Cargo.toml", manifest), ("Cargo.lock", lock)]);
    tree.extend(in_folder(RULES_FOLDER, rules));
    Ok(tree)
}

fn readme(course: &Course, first: &ExerciseId, binaries: &Tree) -> Result<String> {
    let guide = own_files::text("docs/students.md")?;
    // The template has an opening of its own.
    let sections = guide.find("\n## ").map_or("", |at| guide[at..].trim());
    let values = [
        ("first", &*first.id),
        ("install", &install_step(binaries)?),
        ("student_guide", sections),
        ("title", &course.settings.title),
    ];
    own_files::template("handout/README.md", &values)
}

fn install_step(binaries: &Tree) -> Result<String> {
    let mut commands = String::new();
    for system in SYSTEMS
        .iter()
        .filter(|it| binaries.contains_key(&it.path()))
    {
        let (title, command) = (system.title, system.install_command(&system.path()));
        commands += &format!("   {title}:\n\n   ```sh\n   {command}\n   ```\n\n");
    }
    let name = match binaries.is_empty() {
        true => "handout/from-source.md",
        false => "handout/ready.md",
    };
    let values = [
        ("commands", commands.strip_suffix('\n').unwrap_or_default()),
        ("oldest_rust", OLDEST_RUST),
        ("rust", env!("CARGO_PKG_RUST_VERSION")),
    ];
    own_files::template(name, &values)
}

fn exercise_files(checker: &Checker, exercise: &Exercise) -> Result<Tree> {
    let (course, id) = (checker.course, exercise.id());
    ensure!(
        exercise.cases.iter().any(|case| case.is_visible()),
        "{id} has no visible case, so students could not check it; add one"
    );
    let mut lesson = Tree::new();
    for name in tree::names_in(&course.root, &id.exercise_folder(), MAX_FILES)? {
        if LESSON_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            lesson.insert(name.clone(), files::read(&course.root.join(&name))?);
        }
    }
    let derived = derived_files(checker, exercise)?;
    let stub = course.stub(id)?;
    let mut tree = stubs::with_cases_test(stub.clone(), &exercise.unit);
    tree.extend(lesson);
    tree.extend(in_folder(&id.stored_stub_folder(), stub.0));
    tree.extend(in_folder(&id.derived_folder(), derived));
    Ok(tree)
}

/// What stands in for the generators, the hidden cases and the known mistakes.
fn derived_files(checker: &Checker, exercise: &Exercise) -> Result<Tree> {
    let visible = || exercise.cases.iter().filter(|case| case.is_visible());
    let examples = generated_file::write(visible());
    let hidden_groups = exercise.groups.iter().filter(|group| group.hidden);
    let withheld: u32 = hidden_groups.map(|group| group.points).sum();
    let mut derived = Tree::from([
        (generated_file::FILE_NAME.into(), examples),
        (WITHHELD_FILE.into(), format!("{withheld}\n").into()),
    ]);
    for function in &exercise.functions() {
        if visible().any(|case| case.function.name == function.name) {
            let clues = serde_json::to_vec(&checker.reference_runs(exercise, function)?)?;
            derived.insert(reference::file_name(function), clues);
        }
    }
    derived.extend(checker.course.agreements_file(exercise)?);
    Ok(derived)
}

fn solutions(course: &Course, ids: &[ExerciseId], released: &[ExerciseId]) -> Result<Tree> {
    let mut tree = Tree::new();
    for id in released {
        ensure!(
            ids.contains(id),
            "{id} is not in this handout, so its solution cannot be; add it to --only"
        );
        let unit = course.unit(id)?;
        if let Some(needed) = unit
            .uses_exercises
            .iter()
            .find(|used| !released.contains(used))
        {
            bail!("the solution of {id} needs that of {needed}; add it to --with-solutions");
        }
        let mut code = course.solution(id)?.for_grading(course.roots(id));
        let manifest = manifests::fitted_to(&code, manifests::of_unit(&unit));
        code.0.insert("Cargo.toml".into(), manifest.into());
        tree.extend(in_folder(&id.solution_folder(), code.0));
    }
    if !released.is_empty() {
        let manifest = manifests::workspace(&[], "../grader/kit", "");
        let members = released.iter().map(ExerciseId::folder_name);
        let manifest = derived_files::with_members(course, &manifest, members)?;
        tree.insert("solutions/Cargo.toml".into(), manifest.into());
    }
    Ok(tree)
}

/// Writes a handout into a vacant folder, or over an earlier one that nobody has changed. It goes
/// by way of the course's cache, so that a new folder appears whole or not at all.
pub fn write(course: &Course, folder: &Path, tree: &Tree) -> Result<()> {
    let staging = Staging::open(&course.cache())?;
    let transaction = Transaction {
        root: folder,
        writer: WritingCommand::Handout,
        staging: Some(&staging),
    };
    if transaction.create(tree)? {
        return Ok(());
    }
    transaction.undo()?;
    if tree::is_vacant(folder)? {
        return transaction.all_or_nothing(|| transaction.write(tree, &[]));
    }
    let earlier = Inventory::read(folder);
    refuse_other_content(folder, &earlier, tree)?;
    let mut changed = tree.clone();
    changed.retain(|name, content| {
        name == COURSE_FILE || !std::fs::read(folder.join(name)).is_ok_and(|now| now == *content)
    });
    // Without its settings, no grader takes the folder for a course while it is half written.
    // The inventory stays until it is replaced, so that the next run knows whose files these are.
    let mut to_remove = vec![COURSE_FILE.to_owned()];
    let is_outdated = |name: &&String| !tree.contains_key(*name) || changed.contains_key(*name);
    to_remove.extend(earlier.names().filter(is_outdated).cloned());
    transaction.write(&changed, &to_remove)?;
    transaction.finish()
}

fn refuse_other_content(folder: &Path, earlier: &Inventory, tree: &Tree) -> Result<()> {
    let shown = folder.display();
    ensure!(
        !earlier.is_empty(),
        "{shown} is not empty, and is no handout; name a new folder"
    );
    let mut names = tree::names_in(folder, "", MAX_FILES)?;
    // A walk leaves hidden files out, and these would be replaced.
    names.extend(tree.keys().filter(|name| name.starts_with(".git")).cloned());
    names.retain(|name| !inventory::changes_by_itself(name));
    for name in &names {
        if let Ok(content) = std::fs::read(folder.join(name)) {
            ensure!(
                earlier.came_with(name, &content) || tree.get(name) == Some(&content),
                "{shown} has other content ({name}); name a new folder"
            );
        }
    }
    Ok(())
}

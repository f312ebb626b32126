//! Writes starting points from the templates: a new exercise, or a new course. Each works as it is,
//! so the instructor changes something that `grader verify` accepts.

use super::own_files::{self, template};
use super::{derived_files, manual};
use crate::course::handout::unfinished::WritingCommand;
use crate::course::values::to_toml::quoted;
use crate::course::writing::manifests;
use crate::course::writing::transaction::Transaction;
use crate::course::{COURSE_FILE, Course, ExerciseId, GENERATORS_FOLDER, RULES_FOLDER};
use crate::support::files;
use crate::support::staging::Staging;
use crate::support::tree::{self, Tree, in_folder};
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;

pub const GITIGNORE: &str = "target/\n!**/src/**/target/\n/.saved/\n/handin.zip\n";

/// The names that an exercise's crate would share with one that it is built with.
const RESERVED: [&str; 9] = [
    "alloc",
    "core",
    "generators",
    "grader",
    "grader_harness",
    "grader_kit",
    "rules",
    "std",
    "test",
];

/// Adds a small working exercise, for the instructor to turn into the real one. This takes the
/// course's folder, as an interrupted run may have left a course that cannot be opened.
pub fn exercise(root: &Path, wanted: &str) -> Result<ExerciseId> {
    let staging = Staging::open(&Course::cache_of(root))?;
    let transaction = Transaction {
        root,
        writer: WritingCommand::New,
        staging: Some(&staging),
    };
    transaction.undo()?;
    let id = free_id(&Course::find(root)?, wanted)?;
    let name = &id.name;
    let title = name[..1].to_uppercase() + &name[1..].replace('_', " ");
    let values = [("id", id.digits()), ("name", name), ("title", &title)];
    let mut files = Tree::new();
    for (folder, file) in [
        (id.exercise_folder(), "README.md"),
        (id.solution_folder() + "/src", "lib.rs"),
        (id.solution_folder(), "mistakes.toml"),
        (id.fixture_folder(), "exercise.toml"),
        (id.fixture_folder(), "cases.toml"),
    ] {
        let text = template(&format!("exercise/{file}"), &values)?;
        files.insert(format!("{folder}/{file}"), text.into());
    }
    write_with_stubs(&transaction, &files, Some(&id))?;
    Ok(id)
}

/// Gives the exercise that `wanted` stands for, if nothing is in its way. A name without a number
/// gets the next one.
pub(super) fn free_id(course: &Course, wanted: &str) -> Result<ExerciseId> {
    let last = course.exercise_ids.last();
    let next = last.map_or(1, |last| last.number.saturating_add(1));
    // A course that counts from 001 goes on so.
    let width = last.map_or(2, |last| last.digits().len().max(2));
    let wanted = wanted.to_lowercase().replace(['-', ' '], "_");
    let id = ExerciseId::from_folder_name(&wanted)
        .or_else(|| ExerciseId::from_folder_name(&format!("{next:0width$}_{wanted}")));
    let id = id.with_context(|| {
        format!("`{wanted}` cannot name a crate; use letters, digits and `_`, and no Rust keyword")
    })?;
    let name = &id.name;
    ensure!(
        !RESERVED.contains(&&**name) && !course.settings.crates.contains_key(name),
        "`{name}` is the name of a crate that exercises are built with; choose another"
    );
    if let Some(twin) = course
        .exercise_ids
        .iter()
        .find(|other| other.number == id.number || other.name == *name)
    {
        bail!("there is an exercise {twin} already; choose another number or name");
    }
    for folder in [
        id.exercise_folder(),
        id.solution_folder(),
        id.fixture_folder(),
    ] {
        ensure!(
            tree::is_vacant(&course.root.join(&folder))?,
            "{folder} is there already; move it away, or choose another name"
        );
    }
    Ok(id)
}

/// Starts a course with one working exercise.
pub fn course(folder: &Path) -> Result<()> {
    let transaction = Transaction {
        root: folder,
        writer: WritingCommand::Init,
        staging: None,
    };
    transaction.undo()?;
    ensure!(
        tree::is_vacant(folder)?,
        "{} is not empty; name a new folder",
        folder.display()
    );
    let title = files::name_of(&std::path::absolute(folder)?).into_owned();
    let mut files = own_files::folder("templates/course");
    files.extend(manifests::kit_package());
    files.extend(in_folder("grader/schema", own_files::folder("schema")));
    files.extend(course_manifests());
    files.extend(manual::pages(manual::ON_FIXTURES)?);
    let pages = manual::contents(manual::ON_FIXTURES)?;
    let readme = template("course/README.md", &[("pages", &pages), ("title", &title)])?;
    let settings = format!("course/{COURSE_FILE}");
    let settings = template(&settings, &[("quoted_title", &quoted(&title))])?;
    files.extend(tree::of_texts([
        ("README.md", readme),
        (COURSE_FILE, settings),
        (".gitignore", GITIGNORE.into()),
        (".taplo.toml", template("taplo.toml", &[])?),
    ]));
    write_with_stubs(&transaction, &files, None)
}

/// The manifests of a new course. They cannot be templates, as `cargo package` leaves out a
/// folder that has a `Cargo.toml`.
fn course_manifests() -> Tree {
    let extra = format!(
        "# Unfinished exercises must not fail `cargo test` here.\n\
         default-members = [\"grader/kit\", \"{RULES_FOLDER}\"]\n\
         exclude = [\"solutions\", \"target\"]\n"
    );
    let root = manifests::workspace(&["grader/kit", RULES_FOLDER], "grader/kit", &extra);
    let solutions = manifests::workspace(&["generators"], "../grader/kit", "");
    let mut files = tree::of_texts([("Cargo.toml", root), ("solutions/Cargo.toml", solutions)]);
    for (folder, name) in [(RULES_FOLDER, "rules"), (GENERATORS_FOLDER, "generators")] {
        files.insert(
            format!("{folder}/Cargo.toml"),
            manifests::plain(name, Default::default()).into(),
        );
    }
    files
}

/// Writes the files, and then the stubs that follow from them, of one exercise or of all.
fn write_with_stubs(
    transaction: &Transaction,
    files: &Tree,
    only: Option<&ExerciseId>,
) -> Result<()> {
    transaction.all_or_nothing(|| {
        transaction.write(files, &[])?;
        let course = Course::open(transaction.root)?;
        let ids = only.map_or(&course.exercise_ids[..], std::slice::from_ref);
        transaction.write(&derived_files::outdated(&course, ids)?, &[])
    })
}

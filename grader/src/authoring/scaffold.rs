//! Starting points: a new exercise, and a new course.

use super::own_files::{self, template};
use super::stubs;
use super::tree::{self, Tree, in_folder};
use crate::course::spelling::quoted;
use crate::course::step::Step;
use crate::course::{COURSE_FILE, Course, GENERATORS_FOLDER, RULES_FOLDER};
use crate::support::files;
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;

pub const GITIGNORE: &str = "target/\n/.saved/\n/handin.zip\n";

/// Names that an exercise's crate would share with one that it is built with.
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

/// The manifest of a workspace that has the kit at `kit`.
pub fn workspace_manifest(members: &[&str], kit: &str, extra: &str) -> String {
    let members: String = members
        .iter()
        .map(|member| format!("    \"{member}\",\n"))
        .collect();
    format!(
        "[workspace]\nresolver = \"3\"\nmembers = [\n{members}]\n{extra}\n\
         [workspace.dependencies]\ngrader-kit = {{ path = \"{kit}\" }}\n"
    )
}

/// Adds a small working exercise, for the instructor to turn into the real one.
pub fn exercise(course: &Course, wanted: &str) -> Result<Step> {
    let next = course.steps.last().map_or(1, |last| last.number + 1);
    let wanted = wanted.to_lowercase().replace(['-', ' '], "_");
    let step = Step::from_folder_name(&wanted)
        .or_else(|| Step::from_folder_name(&format!("{next:02}_{wanted}")));
    let step = step.with_context(|| {
        format!("`{wanted}` cannot name a crate; use letters, digits and `_`, and no Rust keyword")
    })?;
    let (id, name) = (&step.id, &step.name);
    ensure!(
        !RESERVED.contains(&&**name) && !course.settings.crates.contains_key(name),
        "`{name}` is the name of a crate that exercises are built with; choose another"
    );
    if let Some(twin) = course
        .steps
        .iter()
        .find(|other| other.number == step.number || other.name == *name)
    {
        bail!("there is an exercise {twin} already; choose another number or name");
    }
    let (lesson, solution, fixtures) = (
        step.exercise_folder(),
        step.solution_folder(),
        step.fixture_folder(),
    );
    for folder in [&lesson, &solution, &fixtures] {
        ensure!(
            tree::is_vacant(&course.root.join(folder))?,
            "{folder} is there already; move it away, or choose another name"
        );
    }
    let title = name[..1].to_uppercase() + &name[1..].replace('_', " ");
    let mut files = Tree::new();
    for (folder, file) in [
        (lesson, "README.md"),
        (format!("{solution}/src"), "lib.rs"),
        (solution, "mistakes.toml"),
        (fixtures.clone(), "exercise.toml"),
        (fixtures, "cases.toml"),
    ] {
        let text = template(
            &format!("exercise/{file}"),
            &[("id", id), ("name", name), ("title", &title)],
        )?;
        files.insert(format!("{folder}/{file}"), text.into());
    }
    tree::write(&course.root, &files)?;
    derive_stubs(&course.root, Some(&step))?;
    Ok(step)
}

/// Starts a course with one working exercise.
pub fn course(folder: &Path) -> Result<()> {
    ensure!(
        tree::is_vacant(folder)?,
        "{} is not empty; name a new folder",
        folder.display()
    );
    let title = files::name_of(&std::path::absolute(folder)?).into_owned();
    let mut files = own_files::folder("templates/course");
    files.extend(own_files::kit());
    files.extend(in_folder("grader/schema", own_files::folder("schema")));
    let texts = [
        (
            "README.md",
            template("course/README.md", &[("title", &title)])?,
        ),
        (
            COURSE_FILE,
            template(
                &format!("course/{COURSE_FILE}"),
                &[("quoted_title", &quoted(&title))],
            )?,
        ),
        (".gitignore", GITIGNORE.into()),
        (".taplo.toml", template("taplo.toml", &[])?),
        (
            "grader/docs/fixtures.md",
            own_files::text("docs/fixtures.md")?,
        ),
        (
            "Cargo.toml",
            workspace_manifest(
                &["grader/kit", RULES_FOLDER],
                "grader/kit",
                "exclude = [\"solutions\", \"target\"]\n",
            ),
        ),
        (
            "solutions/Cargo.toml",
            workspace_manifest(&["generators"], "../grader/kit", ""),
        ),
        (
            &format!("{RULES_FOLDER}/Cargo.toml"),
            stubs::plain_manifest("rules"),
        ),
        (
            &format!("{GENERATORS_FOLDER}/Cargo.toml"),
            stubs::plain_manifest("generators"),
        ),
    ];
    files.extend(texts.map(|(name, text)| (name.into(), text.into())));
    tree::write(folder, &files)?;
    derive_stubs(folder, None)
}

fn derive_stubs(root: &Path, only: Option<&Step>) -> Result<()> {
    let course = Course::find(root)?;
    let steps = only.map_or(&course.steps[..], std::slice::from_ref);
    tree::write(root, &stubs::outdated(&course, steps)?)
}

//! The students' copy of a course. It is put together from what may be in it, not by removing
//! what may not.

use super::scaffold::{GITIGNORE, workspace_manifest};
use super::tree::{self, Tree, in_folder};
use super::{own_files, stubs, visible};
use crate::course::exercise::Exercise;
use crate::course::sources::Sources;
use crate::course::step::Step;
use crate::course::{Course, RULES_FOLDER};
use crate::marking::{Marker, WITHHELD_FILE, clues, generated_file};
use crate::support::{digest::Digest, files, parallel};
use anyhow::{Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::Path;

/// Lists each file of a handout with its digest, so that later changes can be told.
pub const LISTING: &str = ".handout";

const LESSON_ENDINGS: [&str; 5] = [".md", ".png", ".jpg", ".gif", ".svg"];
/// A student waits for the first build, and then for every check.
const PROFILES: &str = "
[profile.dev]
debug = false

[profile.release]
opt-level = 1
strip = true

[profile.release.package]
notify.opt-level = 0
pulldown-cmark.opt-level = 0
similar.opt-level = 0
toml_edit.opt-level = 0
zip.opt-level = 0
";
/// Keeps Git on Windows from changing files whose bytes are compared.
const GITATTRIBUTES: &str = "* text=auto eol=lf\n*.bin binary\n";

/// These exercises, and those that they build on.
pub fn with_prerequisites(course: &Course, steps: &[Step]) -> Result<Vec<Step>> {
    let exercises = course.exercises(steps)?;
    let earlier = exercises
        .iter()
        .flat_map(|exercise| &exercise.prerequisites)
        .map(|unit| &unit.step);
    let wanted: Vec<&Step> = steps.iter().chain(earlier).collect();
    Ok(course
        .steps
        .iter()
        .filter(|step| wanted.contains(step))
        .cloned()
        .collect())
}

/// Every file of a handout of `steps`, with the solutions of `released`.
pub fn assemble(marker: &Marker, steps: &[Step], released: &[Step]) -> Result<Tree> {
    let course = marker.course;
    let exercises = marker.load(steps)?;
    ensure!(
        exercises.iter().all(|exercise| !exercise.is_handout),
        "this is a handout already; make one from the instructor's course"
    );
    let mut tree = visible::fixtures(course, &exercises)?;
    for files in parallel::map(&exercises, |exercise| exercise_files(marker, exercise)) {
        tree.extend(files?);
    }
    tree.extend(solutions(course, steps, released)?);
    tree.extend(own_files::for_students()?);

    let mut members = vec!["grader", "grader/kit"];
    let rules = course.root.join(RULES_FOLDER);
    tree.extend(in_folder(
        RULES_FOLDER,
        Sources::read(&rules)?.rust_only().0,
    ));
    if let Ok(manifest) = std::fs::read(rules.join("Cargo.toml")) {
        tree.insert(format!("{RULES_FOLDER}/Cargo.toml"), manifest);
        members.push(RULES_FOLDER);
    }
    let extra = "default-members = [\"grader\"]\nexclude = [\"solutions\", \"target\"]\n";
    let manifest = workspace_manifest(&members, "grader/kit", extra) + PROFILES;
    let own_lock = files::read_text(&course.root.join("Cargo.lock"))
        .ok()
        .filter(|lock| lock.contains("name = \"grader\"\n"));
    let guide = own_files::text("docs/students.md")?;
    let guide = guide
        .find("\n## ")
        .map_or("", |start| guide[start..].trim());
    let values = [
        ("first", &*steps[0].id),
        ("student_guide", guide),
        ("title", &course.settings.title),
    ];
    let texts = [
        (
            "Cargo.toml",
            stubs::workspace(course, &manifest, steps.iter().map(Step::exercise_folder))?,
        ),
        (
            "Cargo.lock",
            own_lock.map_or_else(|| own_files::text("Cargo.lock"), Ok)?,
        ),
        (
            "README.md",
            own_files::template("handout/README.md", &values)?,
        ),
        (".gitignore", GITIGNORE.into()),
        (".gitattributes", GITATTRIBUTES.into()),
    ];
    tree.extend(texts.map(|(name, text)| (name.into(), text.into())));
    let listing = tree
        .iter()
        .map(|(name, content)| format!("{} {name}\n", Digest::of_bytes(content)));
    tree.insert(LISTING.into(), listing.collect::<String>().into());
    Ok(tree)
}

fn exercise_files(marker: &Marker, exercise: &Exercise) -> Result<Tree> {
    let (course, step) = (marker.course, exercise.step());
    let visible = || exercise.cases.iter().filter(|case| !case.hidden);
    ensure!(
        visible().next().is_some(),
        "{step} has no visible case, so students could not check it; add one"
    );
    let mut lesson = Sources::read(&course.root.join(step.exercise_folder()))?.0;
    lesson.retain(|name, _| LESSON_ENDINGS.iter().any(|ending| name.ends_with(ending)));
    let withheld: u32 = exercise
        .groups
        .iter()
        .filter(|group| group.hidden)
        .map(|group| group.points)
        .sum();
    let mut derived = Tree::from([
        (
            generated_file::FILE_NAME.into(),
            generated_file::write(visible()),
        ),
        (WITHHELD_FILE.into(), format!("{withheld}\n").into()),
    ]);
    for function in exercise
        .functions()
        .iter()
        .filter(|function| visible().any(|case| case.function.name == function.name))
    {
        derived.insert(
            clues::file_name(function),
            serde_json::to_vec(&marker.clues(exercise, function)?)?,
        );
    }
    let mut tree = stubs::exercise_files(course, step)?;
    tree.extend(in_folder(&step.exercise_folder(), lesson));
    tree.extend(in_folder(&step.stored_stub_folder(), course.stub(step)?.0));
    tree.extend(in_folder(&step.derived_folder(), derived));
    Ok(tree)
}

fn solutions(course: &Course, steps: &[Step], released: &[Step]) -> Result<Tree> {
    let mut tree = Tree::new();
    for step in released {
        ensure!(
            steps.contains(step),
            "{step} is not in this handout, so its solution cannot be; add it to --only"
        );
        let unit = course.unit(step)?;
        if let Some(needed) = unit.uses_steps.iter().find(|used| !released.contains(used)) {
            bail!("the solution of {step} needs that of {needed}; add it to --with-solutions");
        }
        let mut files = course.solution(step)?.rust_only().0;
        files.insert("Cargo.toml".into(), stubs::manifest(&unit).into());
        tree.extend(in_folder(&step.solution_folder(), files));
    }
    if !released.is_empty() {
        let manifest = workspace_manifest(&[], "../grader/kit", "");
        let manifest = stubs::workspace(course, &manifest, released.iter().map(Step::folder_name))?;
        tree.insert("solutions/Cargo.toml".into(), manifest.into());
    }
    Ok(tree)
}

/// The digest of each file that the handout in `folder` came with. There are none if it is no handout.
pub fn listing(folder: &Path) -> BTreeMap<String, String> {
    let text = files::read_text(&folder.join(LISTING)).unwrap_or_default();
    let entries = text.lines().filter_map(|line| line.split_once(' '));
    let inside = |name: &str| {
        Path::new(name)
            .components()
            .all(|part| matches!(part, std::path::Component::Normal(_)))
    };
    entries
        .filter(|(_, name)| inside(name))
        .map(|(digest, name)| (name.into(), digest.into()))
        .collect()
}

/// Writes a handout into a vacant folder, or over an earlier one that nobody has changed.
pub fn write(folder: &Path, tree: &Tree) -> Result<()> {
    if !tree::is_vacant(folder)? {
        let (earlier, shown) = (listing(folder), folder.display());
        ensure!(
            !earlier.is_empty(),
            "{shown} is not empty, and is no handout; name a new folder"
        );
        let present = files::walk(folder, 100_000)?
            .into_iter()
            .map(|path| files::relative(&path, folder));
        let present: Vec<String> = present
            .chain(tree.keys().filter(|name| name.starts_with(".git")).cloned())
            .collect();
        // Cargo rewrites lock files by itself.
        for name in present.iter().filter(|name| !name.ends_with("Cargo.lock")) {
            let Ok(content) = std::fs::read(folder.join(name)) else {
                continue;
            };
            let is_ours = earlier.get(name) == Some(&Digest::of_bytes(&content).to_string())
                || tree.get(name) == Some(&content);
            ensure!(
                is_ours,
                "{shown} has other content ({name}); name a new folder"
            );
        }
        remove_dropped(
            folder,
            earlier.keys().filter(|name| !tree.contains_key(*name)),
        )?;
    }
    tree::write(folder, tree)
}

/// Removes files, and the folders that this leaves empty.
pub fn remove_dropped<'a>(folder: &Path, names: impl Iterator<Item = &'a String>) -> Result<()> {
    for path in names
        .map(|name| folder.join(name))
        .filter(|path| path.is_file())
    {
        std::fs::remove_file(&path)?;
        let above = path
            .ancestors()
            .skip(1)
            .take_while(|above| *above != folder);
        above
            .take_while(|above| std::fs::remove_dir(above).is_ok())
            .for_each(drop);
    }
    Ok(())
}

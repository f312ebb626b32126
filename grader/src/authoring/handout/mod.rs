//! The students' copy of a course. It is put together from what visible cases need, and not by
//! removing what is secret.
//!
//! | module | what it gives |
//! | --- | --- |
//! | [`visible_fixtures`] | the TOML files, without hidden cases |
//! | [`test_support`] | the drivers and the visible tests, with the modules and data that they need |
//! | [`signatures`] | beside a hand-written stub, the signatures that the cases are called by |
//! | [`workspace`] | Cargo's manifest and lock file, and the rules |
//!
//! Then [`audit`] searches the finished files for secret text, before [`folder`] puts any on the
//! disk. Last comes the inventory, which a handout's fixtures are held against when they are loaded.

mod audit;
mod folder;
mod passages;
mod signatures;
mod skeleton;
mod test_data;
mod test_support;
mod unused_items;
mod visible_fixtures;
mod workspace;

pub use audit::audit_folder;
pub use folder::write;

use super::grader_package::{self, Recipient};
use super::scaffold::GITIGNORE;
use super::{derived_files, manual, own_files};
use crate::build::rustc::toolchain::OLDEST_RUST;
use crate::checking::{Checker, generated_file, reference};
use crate::course::fixtures::test_file::{LISTED_TESTS_FILE, ListedTests};
use crate::course::handout::edition;
use crate::course::handout::integrity::NO_EDITS_NOTICE;
use crate::course::handout::inventory;
use crate::course::handout::ready::SYSTEMS;
use crate::course::reference::WITHHELD_FILE;
use crate::course::writing::{manifests, stubs};
use crate::course::{Case, Course, Exercise, ExerciseId, FunctionKind};
use crate::support::tree::{self, Tree, in_folder};
use crate::support::{files, parallel};
use anyhow::{Result, bail, ensure};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const LESSON_ENDINGS: [&str; 5] = [".md", ".png", ".jpg", ".gif", ".svg"];
/// This keeps Git on Windows from changing files whose bytes are compared.
const GITATTRIBUTES: &str = "* text=auto eol=lf\n*.bin binary\n";

/// What a handout is to hold.
pub struct Contents {
    /// The exercises that were asked for and those that they build on, in the course's order.
    pub exercises: Vec<ExerciseId>,
    /// The exercises whose solutions are released.
    pub released: Vec<ExerciseId>,
    pub ready_graders: Tree,
    pub recipient: Recipient,
}

/// A handout that is not yet written.
pub struct AssembledHandout {
    pub files: Tree,
    /// Why Cargo could not trim the lock file. Only `--locked` depends on that.
    pub lock_file_error: Option<anyhow::Error>,
}

impl Contents {
    /// A handout of these exercises, without solutions.
    pub fn new(
        course: &Course,
        asked: &[ExerciseId],
        ready_graders: Tree,
        recipient: Recipient,
    ) -> Result<Self> {
        let mut needed = asked.to_vec();
        for exercise in course.exercises(asked)? {
            needed.extend(exercise.prerequisites.iter().map(|unit| unit.id.clone()));
        }
        let mut exercises = course.exercise_ids.clone();
        exercises.retain(|id| needed.contains(id));
        Ok(Self {
            exercises,
            released: Vec::new(),
            ready_graders,
            recipient,
        })
    }

    /// `progress` is told how many exercises are done, and which was the last.
    pub fn assemble(
        &self,
        checker: &Checker,
        progress: impl Fn(usize, &ExerciseId) + Sync,
    ) -> Result<AssembledHandout> {
        let course = checker.course;
        let exercises = checker.load(&self.exercises)?;
        ensure!(
            course.has_solutions(&self.exercises),
            "this is a handout already; make one from the instructor's course"
        );

        let mut files = visible_fixtures::of_all(course, &exercises)?;
        files.extend(test_support::of_all(course, &exercises)?);
        files.extend(signatures::of_all(course, &exercises)?);
        let done = AtomicUsize::new(0);
        let files_of = |exercise: &Exercise| {
            let files = exercise_files(checker, exercise);
            progress(done.fetch_add(1, Relaxed) + 1, exercise.id());
            files
        };
        for of_exercise in parallel::map(&exercises, files_of) {
            files.extend(of_exercise?);
        }
        files.extend(self.released_solutions(course)?);
        files.extend(grader_package::for_recipient(self.recipient)?);
        files.extend(manual::pages(manual::FOR_STUDENTS)?);
        files.extend(workspace::files(course, &self.exercises)?);
        let no_edits = own_files::template("handout/fixtures.md", &[])?;
        let for_vs_code = own_files::template("handout/vscode-settings.json", &[])?;
        files.extend(tree::of_texts([
            ("README.md", self.readme(course)?),
            (NO_EDITS_NOTICE, no_edits),
            (".gitignore", GITIGNORE.into()),
            (".gitattributes", GITATTRIBUTES.into()),
            (".vscode/settings.json", for_vs_code),
            (edition::FILE, edition::spell(&course.root)?),
        ]));

        audit::audit(course, &exercises, &self.released, &files)?;
        let lock_file_error = workspace::trim_lock_file(checker, &mut files).err();
        files.extend(self.ready_graders.clone());
        files.insert(inventory::FILE.into(), inventory::spell(&files).into());
        Ok(AssembledHandout {
            files,
            lock_file_error,
        })
    }

    fn released_solutions(&self, course: &Course) -> Result<Tree> {
        let mut files = Tree::new();
        for id in &self.released {
            ensure!(
                self.exercises.contains(id),
                "{id} is not in this handout, so its solution cannot be; add it to --only"
            );
            let unit = course.unit(id)?;
            let mut used = unit.uses_exercises.iter();
            if let Some(needed) = used.find(|used| !self.released.contains(used)) {
                bail!("the solution of {id} needs that of {needed}; add it to --with-solutions");
            }
            let mut code = course.solution(id)?.for_grading(course.roots(id));
            let manifest = manifests::fitted_to(&code, manifests::of_unit(&unit));
            code.0.insert("Cargo.toml".into(), manifest.into());
            files.extend(in_folder(&id.solution_folder(), code.0));
        }
        if !self.released.is_empty() {
            let manifest = manifests::workspace(&[], "../grader/kit", "");
            let members = self.released.iter().map(ExerciseId::folder_name);
            let manifest = derived_files::with_members(course, &manifest, "../", members)?;
            files.insert("solutions/Cargo.toml".into(), manifest.into());
        }
        Ok(files)
    }

    fn readme(&self, course: &Course) -> Result<String> {
        let values = [
            ("first", &*self.exercises[0].id),
            ("install", &self.how_to_install()?),
            ("pages", &manual::contents(manual::FOR_STUDENTS)?),
            ("title", &course.settings.title),
        ];
        own_files::template("handout/README.md", &values)
    }

    fn how_to_install(&self) -> Result<String> {
        let mut commands = String::new();
        for system in &SYSTEMS {
            if self.ready_graders.contains_key(&system.path()) {
                let command = system.install_command(&system.path());
                commands += &format!("   {}:\n\n   ```sh\n   {command}\n   ```\n\n", system.title);
            }
        }
        let template = if self.ready_graders.is_empty() {
            "handout/from-source.md"
        } else {
            "handout/ready.md"
        };
        let values = [
            ("commands", commands.strip_suffix('\n').unwrap_or_default()),
            ("oldest_rust", OLDEST_RUST),
            ("rust", env!("CARGO_PKG_RUST_VERSION")),
        ];
        own_files::template(template, &values)
    }
}

/// An exercise's lesson and stub, with a pristine copy of the stub and the reference data.
fn exercise_files(checker: &Checker, exercise: &Exercise) -> Result<Tree> {
    let course = checker.course;
    let id = exercise.id();
    ensure!(
        exercise.cases.iter().any(is_handed_out),
        "{id} has no visible case, so students could not check it; add one"
    );
    let lesson = lesson(course, id)?;
    let reference_data = reference_data(checker, exercise)?;
    let stub = course.stub(id)?;
    let mut files = stubs::with_cases_test(stub.clone(), &exercise.unit);
    files.extend(lesson);
    files.extend(in_folder(&id.stored_stub_folder(), stub.0));
    files.extend(in_folder(&id.derived_folder(), reference_data));
    Ok(files)
}

fn is_handed_out(case: &Case) -> bool {
    case.is_visible() && !case.needs_the_solution()
}

fn lesson(course: &Course, id: &ExerciseId) -> Result<Tree> {
    let mut lesson = Tree::new();
    for name in tree::names_in(&course.root, &id.exercise_folder(), folder::MAX_FILES)? {
        if LESSON_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            let content = files::read(&course.root.join(&name))?;
            lesson.insert(name, content);
        }
    }
    Ok(lesson)
}

/// The files that stand in for the generators, the hidden cases and the known mistakes.
fn reference_data(checker: &Checker, exercise: &Exercise) -> Result<Tree> {
    let visible = || exercise.cases.iter().filter(|case| is_handed_out(case));
    let examples = generated_file::write(visible());
    let hidden_groups = exercise.groups.iter().filter(|group| group.hidden);
    let on_the_solution = exercise
        .cases
        .iter()
        .filter(|case| case.needs_the_solution());
    let groups = hidden_groups.chain(on_the_solution.map(|case| exercise.group(case)));
    let withheld: u32 = groups.map(|group| group.points).sum();
    let mut derived = Tree::from([
        (generated_file::FILE_NAME.into(), examples),
        (WITHHELD_FILE.into(), format!("{withheld}\n").into()),
    ]);
    let mut tests = ListedTests::new();
    for test in visible().filter(|case| case.function.kind == FunctionKind::Test) {
        let of_file = tests.entry(test.function.name.clone()).or_default();
        of_file.push(test.name.clone());
    }
    if !tests.is_empty() {
        derived.insert(LISTED_TESTS_FILE.into(), serde_json::to_vec(&tests)?);
    }
    for function in &exercise.functions() {
        if visible().any(|case| case.function.name == function.name) {
            let runs = serde_json::to_vec(&checker.reference_runs(exercise, function)?)?;
            derived.insert(reference::file_name(function), runs);
        }
    }
    derived.extend(checker.course.agreements_file(exercise)?);
    Ok(derived)
}

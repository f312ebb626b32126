//! Reads a crate into the parts of an exercise.

use super::exercism::{self, Exercism};
use super::manifest::{self, CrateManifest, Dependency};
use super::notes::ImportNote;
use super::original::{OTHER_TARGETS, OriginalCrate};
use super::places::Places;
use super::{lesson, test_data, test_files, unit_tests};
use crate::course::fixtures::test_file::holds_a_test;
use crate::course::paths::STUB_FILE;
use crate::course::rust::edition::RustEdition;
use crate::course::rust::sources::{LIB, Sources};
use crate::support::files;
use crate::support::tree::Tree;
use anyhow::{Context, Result, ensure};
use std::path::Path;

pub struct ExerciseDraft {
    pub name: String,
    pub title: String,
    pub edition: RustEdition,
    pub lesson: Tree,
    pub hints: Vec<String>,
    pub solution: Sources,
    /// The stub, unless it is to be derived from the solution.
    pub stub: Option<Sources>,
    /// The tests with their modules and data, by their paths in the folder `tests`.
    pub tests: Sources,
    pub dependencies: Vec<Dependency>,
    pub notes: Vec<ImportNote>,
}

impl ExerciseDraft {
    pub fn read(places: &Places) -> Result<Self> {
        let folder = places.solution.clone();
        let own_manifest = folder.join(manifest::NAME);
        ensure!(
            own_manifest.is_file(),
            "it is no crate; name a folder that has a {}",
            manifest::NAME
        );
        let mut manifest = CrateManifest::read(&folder, &own_manifest)?;
        ensure!(
            manifest.name == manifest.name.to_lowercase(),
            "an exercise takes its crate's name, and `{}` has capitals; rename the crate",
            manifest.name
        );
        let exercism = Exercism::read(&folder)?;
        let mut notes = Vec::new();
        add_example_crates(&folder, &mut manifest, &mut notes)?;
        let original = OriginalCrate {
            folder: &folder,
            manifest: &manifest,
        };
        let mut solution = original.library()?;
        let mut tests = test_files::read(&original, &mut notes)?;
        let mut stub = match &exercism {
            Some(exercism) => {
                let stub = solution.clone();
                for (name, code) in exercism.example()? {
                    let code = original.settled(&name, code)?;
                    solution.insert(name, code);
                }
                Some(stub)
            }
            None => separate_unit_tests(&original, &mut solution, &mut tests)?,
        };
        if let Some(starter) = &places.stub {
            ensure!(
                *starter != folder,
                "--stub names the solution itself, which students would get"
            );
            let read = starter_code(starter, &original);
            stub =
                Some(read.with_context(|| format!("in the starter code {}", starter.display()))?);
        }
        let edition = RustEdition::of_year(&manifest.edition).unwrap_or_else(|| {
            let given = RustEdition::Of2018;
            let own = manifest.edition.clone();
            notes.push(ImportNote::OtherEdition { own, given });
            given
        });
        test_files::adapt(&mut tests, &manifest, &mut notes)?;
        test_data::arrange(&original, &mut tests, &mut notes)?;
        notes.extend(left_out(&folder, &solution));

        let title = match exercism {
            // Exercism's folders have the better names: `all-your-base` holds `allyourbase`.
            Some(_) => as_title(&files::name_of(&folder)),
            None => as_title(&manifest.name),
        };
        let lesson = lesson::files(places, &manifest, exercism.as_ref(), &title, &mut notes)?;
        let is_needed = |dependency: &Dependency| {
            let name = dependency.name.replace('-', "_");
            !dependency.is_for_tests || (dependency.folder.is_none() && tests.mentions(&[&name]))
        };
        manifest.dependencies.retain(is_needed);
        Ok(Self {
            name: manifest.name,
            title,
            edition,
            lesson,
            hints: exercism.map_or(Ok(Vec::new()), |exercism| exercism.hints())?,
            solution,
            stub,
            tests,
            dependencies: manifest.dependencies,
            notes,
        })
    }
}

/// Reads the library that students start from, without its tests: those of the solution count.
fn starter_code(path: &Path, solution: &OriginalCrate) -> Result<Sources> {
    let mut code = Sources::default();
    if path.is_file() {
        let library = solution.read(LIB, path, &code)?;
        code.insert(LIB, library);
    } else {
        let manifest = CrateManifest::read(path, &path.join(manifest::NAME))?;
        let starter = OriginalCrate {
            folder: path,
            manifest: &manifest,
        };
        code = starter.library()?;
    }
    // Starter code need not even parse, and then its tests stay where they are.
    let mut without_tests = code.clone();
    Ok(match unit_tests::take(&mut without_tests) {
        Ok(_) => without_tests,
        Err(_) => code,
    })
}

/// Moves a plain crate's unit tests to the others. This gives a stub, unless a derived one
/// would serve.
fn separate_unit_tests(
    original: &OriginalCrate,
    solution: &mut Sources,
    tests: &mut Sources,
) -> Result<Option<Sources>> {
    let units = unit_tests::take(solution)?;
    let mut data = solution.clone();
    data.0.retain(|name, _| !name.ends_with(".rs"));
    let written = original.folder.join(STUB_FILE);
    let mut stub = None;
    if written.is_file() || !units.0.is_empty() || !data.0.is_empty() {
        let stub = stub.insert(unit_tests::stub(solution, &units)?);
        stub.0.extend(data.0);
        if written.is_file() {
            let mut own = Sources::default();
            own.insert(LIB, original.read(LIB, &written, stub)?);
            // It may be a copy of the library, tests and all, and it need not compile.
            let _ = unit_tests::take(&mut own);
            stub.0.extend(own.0);
        }
    }
    for (mut name, code) in units.0 {
        while tests.0.contains_key(&name) {
            name.insert_str(0, "src_");
        }
        tests.0.insert(name, code);
    }
    Ok(stub)
}

fn add_example_crates(
    folder: &Path,
    own: &mut CrateManifest,
    notes: &mut Vec<ImportNote>,
) -> Result<()> {
    let path = folder.join(exercism::MANIFEST);
    if path.exists() {
        for dependency in CrateManifest::read(folder, &path)?.dependencies {
            let name = &dependency.name;
            let is_known = |known: &Dependency| known.name == *name && !known.is_for_tests;
            if !dependency.is_for_tests && !own.dependencies.iter().any(is_known) {
                notes.push(ImportNote::SolutionsCrate { name: name.clone() });
            }
            own.dependencies.push(dependency);
        }
    }
    Ok(())
}

fn as_title(name: &str) -> String {
    let words = name.replace(['-', '_'], " ");
    let mut letters = words.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

fn left_out(folder: &Path, solution: &Sources) -> Option<ImportNote> {
    let mut parts = OTHER_TARGETS.to_vec();
    parts.retain(|name| folder.join(name).exists());
    let is_example = |line: &str| {
        let line = line.trim_start();
        let text = line.strip_prefix("///").or(line.strip_prefix("//!"));
        text.is_some_and(|text| text.trim_start().starts_with("```"))
    };
    let sources = solution.0.keys().filter(|name| name.ends_with(".rs"));
    let texts = Vec::from_iter(sources.filter_map(|name| solution.text(name)));
    if texts.iter().any(|code| code.lines().any(is_example)) {
        parts.push("any tests in doc comments");
    }
    if texts.iter().any(|code| holds_a_test(code)) {
        parts.push("the tests that remain in the solution's code");
    }
    (!parts.is_empty()).then_some(ImportNote::PartsLeftOut { parts })
}

//! Reads a crate into the parts of an exercise.

use super::exercism::{self, Exercism};
use super::manifest::{self, CrateManifest, Dependency};
use super::notes::ImportNote;
use super::original::{OTHER_TARGETS, OriginalCrate};
use super::places::Places;
use super::{completed_tests, doc_tests, lesson, test_data, test_files, unit_tests};
use crate::course::callers::start_the_program;
use crate::course::paths::STUB_FILE;
use crate::course::rust::built_files::Roots;
use crate::course::rust::edition::RustEdition;
use crate::course::rust::sources::{MAIN, Sources};
use crate::course::settings::Permission;
use crate::support::files;
use crate::support::tree::Tree;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::path::Path;

pub struct ExerciseDraft {
    pub name: String,
    pub title: String,
    pub edition: RustEdition,
    pub lesson: Tree,
    pub hints: Vec<String>,
    pub roots: Roots,
    pub solution: Sources,
    /// The stub, unless it is to be derived from the solution.
    pub stub: Option<Sources>,
    /// The tests with their modules and data, by their paths in the folder `tests`.
    pub tests: Sources,
    /// The files that the solution seems to open, if it is a program.
    pub program_data: Tree,
    pub dependencies: Vec<Dependency>,
    pub allow: BTreeSet<Permission>,
    pub needs_clean_clippy: bool,
    /// Whether its author means a program to pass whatever it prints.
    pub ignores_output: bool,
    /// Whether its author means the starter code to pass, as for a first try of the tools.
    pub is_given_solved: bool,
    /// What the library's root has under `#[cfg(test)]`, if that holds no test.
    pub code_for_tests: String,
    pub notes: Vec<ImportNote>,
}

/// An exercise's code as its author keeps it, with the unit tests still in it.
pub struct CrateCode {
    pub roots: Roots,
    pub solution: Sources,
    /// What students start from, if the author has written that.
    pub starter: Option<Sources>,
    pub tests: Sources,
}

impl ExerciseDraft {
    pub fn read(places: &Places) -> Result<Self> {
        let folder = &places.solution;
        let own_manifest = folder.join(manifest::NAME);
        ensure!(
            own_manifest.is_file(),
            "it is no crate; name a folder that has a {}",
            manifest::NAME
        );
        let mut manifest = CrateManifest::read(folder, &own_manifest)?;
        ensure!(
            !manifest.is_proc_macro,
            "it is a procedural macro, which the compiler would run, and a student's code is not \
             trusted with that; import a crate that uses it"
        );
        ensure!(
            manifest.name == manifest.name.to_lowercase(),
            "an exercise takes its crate's name, and `{}` has capitals; rename the crate",
            manifest.name
        );
        let exercism = Exercism::read(folder)?;
        let mut notes = Vec::new();
        add_example_crates(folder, &mut manifest, &mut notes)?;
        let original = OriginalCrate {
            folder,
            manifest: &manifest,
        };
        let code = CrateCode::read(&original, places, exercism.as_ref(), &mut notes)?;
        notes.extend(left_out(folder, code.roots));
        let mut draft = Self::of_code(code, &original, notes)?;
        if let Some(exercism) = &exercism {
            // Exercism's folders have the better names: `all-your-base` holds `allyourbase`.
            draft.title = as_title(&files::name_of(folder));
            draft.hints = exercism.hints()?;
        }
        let (title, notes) = (&draft.title, &mut draft.notes);
        draft.lesson = lesson::files(places, &manifest, exercism.as_ref(), title, notes)?;
        Ok(draft)
    }

    /// Makes a draft that has no lesson and no hints yet.
    pub fn of_code(
        mut code: CrateCode,
        original: &OriginalCrate,
        mut notes: Vec<ImportNote>,
    ) -> Result<Self> {
        let manifest = original.manifest;
        let code_for_tests = unit_tests::code_without_tests(&code.solution)?;
        let stub = code.separate_unit_tests(&mut notes)?;
        let CrateCode {
            roots,
            solution,
            mut tests,
            ..
        } = code;
        let edition = RustEdition::of_year(&manifest.edition).unwrap_or_else(|| {
            let given = RustEdition::Of2018;
            let own = manifest.edition.clone();
            notes.push(ImportNote::OtherEdition { own, given });
            given
        });
        test_files::adapt(&mut tests, &mut notes)?;
        test_data::arrange(original, &mut tests, &mut notes)?;
        let mut program_data = Tree::new();
        if roots.has_program() {
            program_data = test_data::named_by(&solution, original)?;
            program_data.retain(|name, _| !name.ends_with(".rs"));
        }
        let allow = permissions(&solution, &tests);
        notes.extend(allow.iter().copied().map(ImportNote::Allowed));

        let is_needed = |dependency: &&Dependency| {
            let name = [&*dependency.name.replace('-', "_")];
            !dependency.is_for_tests || tests.mentions(&name) || solution.mentions(&name)
        };
        let dependencies = manifest.dependencies.iter().filter(is_needed);
        // No code can name such a crate, so none needs its name.
        let is_keyword = syn::parse_str::<syn::Ident>(&manifest.name).is_err();
        Ok(Self {
            name: manifest.name.clone() + if is_keyword { "_exercise" } else { "" },
            title: as_title(&manifest.name),
            edition,
            lesson: Tree::new(),
            hints: Vec::new(),
            program_data,
            dependencies: dependencies.cloned().collect(),
            roots,
            solution,
            stub,
            tests,
            allow,
            needs_clean_clippy: false,
            ignores_output: false,
            is_given_solved: false,
            code_for_tests,
            notes,
        })
    }
}

impl CrateCode {
    fn read(
        original: &OriginalCrate,
        places: &Places,
        exercism: Option<&Exercism>,
        notes: &mut Vec<ImportNote>,
    ) -> Result<Self> {
        let mut tests = test_files::read(original, notes)?;
        let is_untested = || -> Result<bool> {
            let library = original.code(Roots::Library)?;
            let has_doc_tests = doc_tests::file(&library, &mut Vec::new()).is_some();
            Ok(exercism.is_none()
                && tests.0.is_empty()
                && !has_doc_tests
                && !library.mentions(&["test"]))
        };
        let roots = match (original.has_library(), original.has_program()) {
            (false, true) => Roots::Program,
            (true, true) if start_the_program(&tests) || is_untested()? => Roots::Both,
            _ => Roots::Library,
        };
        let mut solution = original.code(roots)?;
        let mut starter = None;
        if let Some(exercism) = exercism {
            starter = Some(solution.clone());
            for (name, code) in exercism.example()? {
                let code = original.settled(&name, code)?;
                solution.insert(name, code);
            }
        }
        let beside = original.folder.join(STUB_FILE);
        if let Some(path) = &places.stub {
            ensure!(
                *path != original.folder,
                "--stub names the solution itself, which students would get"
            );
            let read = starter_code(path, original, roots);
            starter =
                Some(read.with_context(|| format!("in the starter code {}", path.display()))?);
            if let Some(starter) = starter
                .as_mut()
                .filter(|_| path.is_dir() && roots != Roots::Program)
            {
                let codes = [&mut solution, starter];
                completed_tests::move_into_library(
                    &original.manifest.name,
                    path,
                    &mut tests,
                    codes,
                )?;
            }
        } else if exercism.is_none() && beside.is_file() {
            // The other files of the stub are derived.
            let mut rest = solution.clone();
            let units = unit_tests::take(&mut rest, &[])?;
            let mut stub = unit_tests::stub(&rest, &units)?;
            stub.0.extend(starter_code(&beside, original, roots)?.0);
            starter = Some(stub);
        }
        // Students' own `cargo test` runs the examples that their starter code has.
        let documented = starter
            .as_ref()
            .filter(|_| exercism.is_some())
            .unwrap_or(&solution);
        if roots != Roots::Program {
            let file = doc_tests::file(documented, notes);
            add_files(
                &mut tests,
                file.map(|text| (doc_tests::FILE, text))
                    .into_iter()
                    .collect(),
            );
        }
        Ok(Self {
            roots,
            solution,
            starter,
            tests,
        })
    }

    /// Moves the unit tests to the others, except those that have blanks. This gives a stub, unless
    /// one that is derived in the usual way would serve.
    fn separate_unit_tests(&mut self, notes: &mut Vec<ImportNote>) -> Result<Option<Sources>> {
        let Some(mut starter) = self.starter.take() else {
            let units = unit_tests::take(&mut self.solution, &[])?;
            let has_data = self.solution.0.keys().any(|name| !name.ends_with(".rs"));
            let is_special = !units.0.is_empty() || has_data;
            let stub = is_special.then(|| unit_tests::stub(&self.solution, &units));
            add_files(&mut self.tests, units.clone());
            return stub.transpose();
        };
        let mut with_blanks = Vec::new();
        for module in unit_tests::modules_of(&self.solution)? {
            if let Some(text) = completed_tests::file_for(&module, &starter) {
                let name = unit_tests::file_name(&module, "completed");
                add_files(&mut self.tests, Sources::from_iter([(name, text)]));
                notes.push(ImportNote::TestsHaveBlanks(module.file_name.clone()));
                with_blanks.push(module.file_name);
            }
        }
        add_files(
            &mut self.tests,
            unit_tests::take(&mut self.solution, &with_blanks)?,
        );
        // Starter code need not even parse, and then its tests stay where they are.
        let mut without_tests = starter.clone();
        if unit_tests::take(&mut without_tests, &with_blanks).is_ok() {
            starter = without_tests;
        }
        Ok(Some(starter))
    }
}

/// Adds files of tests, under other names where theirs are taken.
fn add_files(tests: &mut Sources, more: Sources) {
    for (mut name, code) in more.0 {
        while tests.0.contains_key(&name) {
            name.insert_str(0, "src_");
        }
        tests.0.insert(name, code);
    }
}

/// Reads the code that students start from. `path` is a crate, or its first file alone.
fn starter_code(path: &Path, solution: &OriginalCrate, roots: Roots) -> Result<Sources> {
    if path.is_file() {
        let root = roots.handed_out()[0];
        let code = solution.read(root, path, &Sources::default())?;
        return Ok(Sources::from_iter([(root, code)]));
    }
    let manifest = CrateManifest::read(path, &path.join(manifest::NAME))?;
    let starter = OriginalCrate {
        folder: path,
        manifest: &manifest,
    };
    // A library that students are to add gets a derived stub.
    let lacks_library = roots == Roots::Both && !starter.has_library();
    starter.code(if lacks_library { Roots::Program } else { roots })
}

/// What the sandbox must grant, as far as the words of the code tell.
fn permissions(solution: &Sources, tests: &Sources) -> BTreeSet<Permission> {
    let mentions = |words: &[&str]| solution.mentions(words) || tests.mentions(words);
    let starts_programs = |code: &Sources| {
        let mut texts = code.rust_files().filter_map(|(name, _)| code.text(name));
        texts.any(|text| test_files::has_commands(&text))
    };
    let needs = [
        (
            Permission::Processes,
            start_the_program(tests) || starts_programs(tests) || starts_programs(solution),
        ),
        (
            Permission::Loopback,
            mentions(&["TcpListener", "UdpSocket"]),
        ),
    ];
    let needed = needs.into_iter().filter(|(_, is_needed)| *is_needed);
    needed.map(|(permission, _)| permission).collect()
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

fn left_out(folder: &Path, roots: Roots) -> Option<ImportNote> {
    let mut parts = OTHER_TARGETS.to_vec();
    parts.retain(|&name| folder.join(name).exists() && !(name == MAIN && roots.has_program()));
    (!parts.is_empty()).then_some(ImportNote::PartsLeftOut { parts })
}

//! Builds a file of tests with `--test`, wherever its [`TestPlacement`] puts it.
//!
//! The student's crate is always built first as Cargo would build it, so its errors and warnings
//! are free of the tests.

use super::{Callers, hosting};
use crate::build::libraries::Libraries;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::build::rustc::{Compiled, Job, Strictness, Target};
use crate::build::{Builder, Built, Package, Program, Recipe, harness};
use crate::course::callers::{PROGRAM_VARIABLE, start_the_program};
use crate::course::fixtures::test_placement::{TestPlacement, UNIT_TESTS_MODULE};
use crate::course::rust::built_files::Roots;
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::function::{TESTS_CRATE, UNIT_TESTS_CRATE};
use crate::course::rust::sources::{LIB, MAIN};
use crate::course::rust::tokens::Token::{Open, Punct, Text};
use crate::course::rust::tokens::Tokens;
use crate::course::{ExerciseId, Sources};
use anyhow::{Context, Result};

/// What the builds of one file of tests have in common.
struct TestBuild<'a> {
    builder: &'a Builder<'a>,
    id: &'a ExerciseId,
    package: &'a Package,
    libraries: &'a Libraries,
    /// The first file of the crate that unit tests belong to.
    root: &'static str,
    /// The modules and the data that the exercise's tests share.
    shared: Sources,
}

impl Builder<'_> {
    pub(super) fn build_tests(
        &self,
        recipe: &Recipe,
        callers: &mut Callers,
        mut libraries: Libraries,
    ) -> Result<Built> {
        let package = &recipe.package;
        let mut ids = self.course.exercise_ids.iter();
        let id = ids.find(|id| id.name == package.name);
        let id = id.context("tests belong to an exercise")?;
        let roots = self.course.roots(id);
        let shared = self.course.test_support(callers.file.folder())?;
        let needs_program = roots == Roots::Program
            || (roots == Roots::Both && start_the_program(&with_file(&shared, callers)));

        let mut warnings = Vec::new();
        let mut companion = None;
        if needs_program {
            match self.build_binary(recipe, libraries.keeping_stdout())? {
                Built::Compiled(program) => {
                    warnings = program.warnings;
                    companion = Some(program.executable);
                    libraries.reads_outside |= program.reads_outside;
                }
                Built::Failed(failure) => return Ok(Built::Failed(failure)),
            }
        }
        if roots != Roots::Program || package.sources.0.contains_key(LIB) {
            match self.add_library(package, &mut libraries)? {
                Built::Compiled(of_library) if !needs_program => warnings = of_library,
                Built::Compiled(_) => {}
                Built::Failed(failure) => return Ok(Built::Failed(failure)),
            }
        }

        let build = TestBuild {
            builder: self,
            id,
            package,
            libraries: &libraries,
            root: roots.of_unit_tests(),
            shared,
        };
        let compile = |callers: &Callers| build.compile(callers);
        let built = match callers.file.placement {
            // These tests are the student's own code, so nothing of them is left out.
            TestPlacement::CompletedIn(_) => {
                let compiled = compile(callers)?;
                match compiled.file {
                    Some(file) => {
                        let mut program = self.program(file, recipe.functions.clone(), &libraries);
                        program.reads_outside |= compiled.reads_outside;
                        Built::Compiled(program)
                    }
                    None => Built::Failed(libraries.blame(package, compiled.into_errors())),
                }
            }
            TestPlacement::Outside | TestPlacement::Inside(_) => {
                self.build_what_fits(recipe, callers, &libraries, compile)?
            }
        };
        Ok(built.map(|program| Program {
            warnings,
            companion,
            ..program
        }))
    }
}

impl TestBuild<'_> {
    fn compile(&self, callers: &Callers) -> Result<Compiled> {
        let file = &callers.file;
        let mut tests = with_file(&self.shared, callers);
        for name in Vec::from_iter(tests.rust_files().map(|(name, _)| name.clone())) {
            if let Some(code) = tests.text(&name).filter(|code| code.contains("CARGO_")) {
                let edits = paths_when_run(&code, self.package);
                tests.insert(name, edits::apply(&code, edits));
            }
        }
        let mut own = self.libraries.sources_of(self.package, self.root);
        match &file.placement {
            TestPlacement::Outside => {
                harness::append(&mut tests, file.name(), self.harness());
                let job = Job::new(Target::Tests, TESTS_CRATE, file.folder(), &tests);
                (self.builder).compile_outside(job, file, self.package, self.libraries)
            }
            TestPlacement::Inside(parent) => {
                let host = own.file_of_module(self.root, parent);
                if let Some(problem) = self.obstacle_in(&own, &host) {
                    return Ok(Compiled {
                        file: None,
                        diagnostics: vec![Diagnostic::error(problem)],
                        reads_outside: false,
                    });
                }
                hosting::make_room(&mut own);
                hosting::without_own_tests(&mut own, || self.builder.course.stub(self.id).ok());
                let folder = add_as_module(&mut own, &host, tests, file.name());
                // Messages and panics then name the tests by their place in the course.
                let renaming = format!(
                    "--remap-path-prefix={}/{folder}={}",
                    self.package.folder,
                    file.folder()
                );
                self.compile_copy(own, file.name(), &[renaming])
            }
            TestPlacement::CompletedIn(_) => self.compile_copy(own, file.name(), &[]),
        }
    }

    /// Says why the student's crate cannot have the tests in its file `host`, if it cannot.
    fn obstacle_in(&self, own: &Sources, host: &str) -> Option<String> {
        let folder = &self.package.folder;
        if !own.0.contains_key(host) {
            return Some(format!(
                "{folder}/{host} is missing, and the tests need its module in that file"
            ));
        }
        // A module of that name could hold tests that take the place of the course's.
        own.mentions(&[UNIT_TESTS_MODULE]).then(|| {
            format!(
                "{folder} uses the name `{UNIT_TESTS_MODULE}`, which the tests need; choose another"
            )
        })
    }

    /// Compiles this copy of the student's crate, with the tests that it holds.
    fn compile_copy(
        &self,
        mut copy: Sources,
        test_file: &str,
        flags: &[String],
    ) -> Result<Compiled> {
        harness::append(&mut copy, self.root, self.harness());
        let used = match self.root {
            MAIN => self.libraries.for_program_of(&self.package.using_itself()),
            _ => self.libraries.for_program_of(self.package),
        };
        self.builder.compiler().compile(&Job {
            name: UNIT_TESTS_CRATE,
            root: self.root,
            strictness: Strictness::WithoutLints,
            extra_flags: flags,
            test_file: Some(test_file),
            ..self
                .libraries
                .job(Target::Tests, self.package, &copy, &used)
        })
    }

    fn harness(&self) -> String {
        harness::around_tests() + &self.libraries.generics_import()
    }
}

/// The shared files, and what is left of the callers' own.
fn with_file(shared: &Sources, callers: &Callers) -> Sources {
    let mut all = shared.clone();
    all.insert(callers.file.name(), callers.file.text());
    all
}

/// Adds `tests` to a crate, so that their file `root` becomes a child of the module in `host`. Gives
/// the folder in which they then lie.
fn add_as_module(own: &mut Sources, host: &str, tests: Sources, root: &str) -> String {
    let module = UNIT_TESTS_MODULE;
    own.append(
        host,
        &format!("\n#[path = \"{module}/{root}\"] mod {module};\n"),
    );
    let beside = host.rsplit_once('/').map_or("", |(folder, _)| folder);
    let folder = format!("{beside}/{module}");
    for (name, content) in tests.0 {
        own.0.insert(format!("{folder}/{name}"), content);
    }
    folder
}

/// Under Cargo, a test has the paths of its crate and of its program compiled in. Here a test is run
/// in another folder each time, which holds its data and has the program on its `PATH`.
fn paths_when_run(code: &str, package: &Package) -> Vec<Edit> {
    let tokens = Tokens::with_tests(code);
    let mut edits = Vec::new();
    let mut at = 0;
    while at < tokens.list.len() {
        let [name, Punct('!'), Open(_), first, ..] = &tokens.list[at..] else {
            at += 1;
            continue;
        };
        let path = match first {
            Text(variable) if variable == "CARGO_MANIFEST_DIR" => Some("."),
            Text(variable) if variable.starts_with(PROGRAM_VARIABLE) => Some(&*package.name),
            _ => None,
        };
        if let Some(path) = path.filter(|_| name.is("env")) {
            // The macro may have a path before it, so it stays a macro.
            edits.push((tokens.bytes(at), "concat".into()));
            edits.push((tokens.bytes(at + 3), format!("{path:?}")));
        }
        // What is included is read while compiling.
        let is_included = name.is_one_of(&["include", "include_bytes", "include_str"]);
        at = if is_included {
            tokens.after(at + 2)
        } else {
            at + 1
        };
    }
    edits
}

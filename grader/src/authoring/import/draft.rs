//! A crate, read into the parts of an exercise.

use super::exercism::{self, Exercism};
use super::manifest::{self, Dependency, Manifest};
use super::{lesson, test_data, test_files, unit_tests};
use crate::course::fixtures::test_file::holds_a_test;
use crate::course::paths::STUB_FILE;
use crate::course::rust::built_files::{BuiltFiles, Roots};
use crate::course::rust::sources::{LIB, MAX_BYTES, MAX_FILES, Sources};
use crate::course::rust::{cfg, edits};
use crate::support::tree::Tree;
use crate::support::{files, words};
use anyhow::{Context, Result, ensure};
use std::path::Path;

/// The one that the grader builds every exercise with.
pub const EDITION: &str = "2024";
/// What Cargo builds besides a library and its tests.
const OTHER_TARGETS: [&str; 5] = ["src/main.rs", "src/bin", "examples", "benches", "build.rs"];

pub struct Draft {
    pub name: String,
    pub title: String,
    pub edition: String,
    pub lesson: Tree,
    pub hints: Vec<String>,
    pub solution: Sources,
    /// `None` leaves it to be derived.
    pub stub: Option<Sources>,
    /// By their names in `tests`.
    pub tests: Sources,
    pub dependencies: Vec<Dependency>,
    pub notes: Vec<String>,
}

/// The crate's folder, as it is with its default features.
pub struct Original<'a> {
    pub folder: &'a Path,
    pub manifest: &'a Manifest,
}

impl Draft {
    pub fn read(path: &Path) -> Result<Self> {
        ensure!(path.exists(), "there is no such folder");
        let mut folder = files::resolved(path)?;
        if folder.ends_with(manifest::NAME) {
            folder.pop();
        }
        let own_manifest = folder.join(manifest::NAME);
        ensure!(
            own_manifest.is_file(),
            "it is no crate; name a folder that has a {}",
            manifest::NAME
        );
        let mut manifest = Manifest::read(&folder, &own_manifest)?;
        ensure!(
            manifest.name == manifest.name.to_lowercase(),
            "an exercise takes its crate's name, and `{}` has capitals; rename the crate",
            manifest.name
        );
        let (exercism, mut notes) = (Exercism::read(&folder)?, Vec::new());
        add_example_crates(&folder, &mut manifest, &mut notes)?;
        let original = Original {
            folder: &folder,
            manifest: &manifest,
        };
        let mut solution = original.library()?;
        let mut tests = test_files::read(&original, &mut notes)?;
        let stub = match &exercism {
            Some(exercism) => {
                let stub = solution.clone();
                for (name, code) in exercism.example()? {
                    let code = original.settled(&name, code)?;
                    solution.insert(name, code);
                }
                Some(stub)
            }
            None => original.split(&mut solution, &mut tests)?,
        };
        test_files::adapt(&mut tests, &manifest, &mut notes)?;
        test_data::arrange(&original, &mut tests, &mut notes)?;
        notes.extend(left_out(&folder, &solution));

        let title = title_of(&folder, &manifest.name, exercism.is_some());
        let lesson = lesson::files(&folder, &manifest, exercism.as_ref(), &title, &mut notes)?;
        let is_needed = |it: &Dependency| {
            let name = it.name.replace('-', "_");
            !it.is_for_tests || (it.folder.is_none() && tests.mentions(&[&name]))
        };
        manifest.dependencies.retain(is_needed);
        Ok(Self {
            name: manifest.name,
            title,
            edition: manifest.edition,
            lesson,
            hints: exercism.map_or(Ok(Vec::new()), |it| it.hints())?,
            solution,
            stub,
            tests,
            dependencies: manifest.dependencies,
            notes,
        })
    }
}

impl Original<'_> {
    /// With its first file as `src/lib.rs`, and with the files that it includes.
    pub fn library(&self) -> Result<Sources> {
        let root = self.folder.join(&self.manifest.root);
        ensure!(
            root.is_file(),
            "it has no {}, and only a library can be imported; move the code that is to be \
             tested there",
            self.manifest.root
        );
        let src = root.parent().unwrap_or(self.folder);
        let built = BuiltFiles::read(Roots::Library, |name, so_far| {
            let path = match name.strip_prefix("src/") {
                _ if name == LIB => root.clone(),
                Some(within) => src.join(within),
                None => src.with_file_name(name),
            };
            path.is_file()
                .then(|| self.read(name, &path, so_far))
                .transpose()
        })?;
        let mut library = built.sources;
        // A test module, or one that only Exercism's example names.
        if src.ends_with("src") {
            for (name, content) in self.files_in(src)?.0 {
                let name = format!("src/{name}");
                let is_other = OTHER_TARGETS.iter().any(|it| name.starts_with(it));
                if name.ends_with(".rs") && !is_other && self.folder.join(&name) != root {
                    library.0.entry(name).or_insert(content);
                }
            }
        }
        Ok(library)
    }

    /// By their paths from there. A folder that is not there has none.
    pub fn files_in(&self, folder: &Path) -> Result<Sources> {
        let mut all = Sources::default();
        if folder.is_dir() {
            for path in files::walk(folder, MAX_FILES)? {
                let name = files::relative(&path, folder);
                let content = self.read(&name, &path, &all)?;
                all.insert(name, content);
            }
        }
        Ok(all)
    }

    fn read(&self, name: &str, path: &Path, so_far: &Sources) -> Result<Vec<u8>> {
        let content = files::read_if_within(path, MAX_BYTES.saturating_sub(so_far.size()));
        let content = content.with_context(|| {
            let path = path.display();
            format!("{path} cannot be read, or brings the files over {MAX_BYTES} bytes")
        })?;
        self.settled(name, content)
    }

    /// An exercise has no features, so the default ones are written into the code.
    fn settled(&self, name: &str, content: Vec<u8>) -> Result<Vec<u8>> {
        if !name.ends_with(".rs") {
            return Ok(content);
        }
        let code = files::decode(&content).with_context(|| format!("cannot read {name}"))?;
        let features = self.manifest.features.iter();
        let options = Vec::from_iter(features.map(|it| format!("feature={it:?}")));
        Ok(edits::apply(&code, cfg::switch_on(&code, &options)).into())
    }

    /// Moves a plain crate's unit tests to the others. It gives a stub unless a derived one serves.
    fn split(&self, solution: &mut Sources, tests: &mut Sources) -> Result<Option<Sources>> {
        let units = unit_tests::take(solution)?;
        let mut data = solution.clone();
        data.0.retain(|name, _| !name.ends_with(".rs"));
        let written = self.folder.join(STUB_FILE);
        let mut stub = None;
        if written.is_file() || !units.0.is_empty() || !data.0.is_empty() {
            let stub = stub.insert(unit_tests::stub(solution, &units)?);
            stub.0.extend(data.0);
            if written.is_file() {
                let mut own = Sources::default();
                own.insert(LIB, self.read(LIB, &written, stub)?);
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
}

fn add_example_crates(folder: &Path, own: &mut Manifest, notes: &mut Vec<String>) -> Result<()> {
    let path = folder.join(exercism::MANIFEST);
    if path.exists() {
        for dependency in Manifest::read(folder, &path)?.dependencies {
            let name = &dependency.name;
            let is_known = |it: &Dependency| it.name == *name && !it.is_for_tests;
            if !dependency.is_for_tests && !own.dependencies.iter().any(is_known) {
                notes.push(format!("The solution uses {name}, so students may too."));
            }
            own.dependencies.push(dependency);
        }
    }
    Ok(())
}

/// Exercism's folders have the better names: `all-your-base` holds `allyourbase`.
fn title_of(folder: &Path, name: &str, is_exercism: bool) -> String {
    let folder = files::name_of(folder);
    let name: &str = if is_exercism { &folder } else { name };
    let words = name.replace(['-', '_'], " ");
    let mut letters = words.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

fn left_out(folder: &Path, solution: &Sources) -> Option<String> {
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
    (!parts.is_empty()).then(|| format!("Left out: {}.", words::join(parts, ", ")))
}

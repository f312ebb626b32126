//! Finds the crates to import, and each one's starter code and lesson where those lie elsewhere.
//!
//! A course often keeps its solutions, its starter code and its lessons in parallel trees. A
//! crate's counterpart in another tree is the one whose path ends most like the crate's own.

use super::manifest::{self, CrateManifest};
use crate::support::files;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const README: &str = "README.md";

/// What `--stub` and `--lesson` name: a file, a crate, or a tree that runs parallel to the crates'.
pub struct Elsewhere {
    pub stub: Option<PathBuf>,
    pub lesson: Option<PathBuf>,
}

/// Where the parts of one exercise lie.
pub struct Places {
    pub solution: PathBuf,
    /// A crate's folder, or the one file that stands for `src/lib.rs`.
    pub stub: Option<PathBuf>,
    /// A Markdown file.
    pub lesson: Option<PathBuf>,
}

/// The crates at or under `path`, in the order of their names. If there are none, that is `path`
/// itself, so that importing it says what is wrong.
pub fn crates_in(path: &Path) -> Vec<PathBuf> {
    let mut crates = Vec::new();
    let mut entries = WalkDir::new(path).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let Some(folder) = entry.ok().filter(|entry| entry.file_type().is_dir()) else {
            continue;
        };
        let name = folder.file_name().to_string_lossy();
        if folder.depth() > 0 && (name.starts_with('.') || name == "target") {
            entries.skip_current_dir();
        } else if CrateManifest::is_in(folder.path()) {
            crates.push(folder.into_path());
            entries.skip_current_dir();
        }
    }
    if crates.is_empty() {
        crates.push(path.into());
    }
    crates
}

/// Where a path leads. A manifest stands for its crate's folder.
pub fn folder_of(path: &Path) -> Result<PathBuf> {
    let mut real = files::resolved(path)?;
    if real.ends_with(manifest::NAME) {
        real.pop();
    }
    Ok(real)
}

impl Elsewhere {
    /// Refuses a path that is not there, and one crate's part where several crates are imported.
    pub fn check(&self, crate_count: usize) -> Result<()> {
        for (flag, path) in [("--stub", &self.stub), ("--lesson", &self.lesson)] {
            let Some(path) = path else { continue };
            let shown = path.display();
            ensure!(path.exists(), "{flag}: there is no {shown}");
            ensure!(
                crate_count == 1 || (path.is_dir() && !CrateManifest::is_in(path)),
                "{flag}: {shown} can serve only one crate, and there are {crate_count}; name the \
                 folder that has one for each, or import them one by one"
            );
        }
        Ok(())
    }

    pub fn places_of(&self, path: &Path) -> Result<Places> {
        ensure!(path.exists(), "there is no such folder");
        let solution = folder_of(path)?;
        let stub = self.stub.as_ref().map(|tree| stub_in(tree, &solution));
        let lesson = self.lesson.as_ref();
        Ok(Places {
            stub: stub.transpose()?,
            lesson: lesson.and_then(|tree| lesson_in(tree, &solution)),
            solution,
        })
    }
}

/// A derived stub could give the answer away, so a crate without its starter code is refused.
fn stub_in(tree: &Path, solution: &Path) -> Result<PathBuf> {
    if tree.is_file() || CrateManifest::is_in(tree) {
        return folder_of(tree);
    }
    let found = counterparts(tree, solution).find(|folder| CrateManifest::is_in(folder));
    let found = found.with_context(|| {
        let name = files::name_of(solution);
        format!(
            "{} has no crate `{name}` in the same place, so its starter code is missing; import \
             it alone, with its own --stub",
            tree.display()
        )
    })?;
    files::resolved(&found)
}

fn lesson_in(tree: &Path, solution: &Path) -> Option<PathBuf> {
    if tree.is_file() {
        return Some(tree.into());
    }
    let in_parallel = counterparts(tree, solution)
        .flat_map(|path| [path.with_added_extension("md"), path.join(README)]);
    let is_its_own = CrateManifest::is_in(tree) || files::name_of(tree) == files::name_of(solution);
    let mut candidates = in_parallel.chain(is_its_own.then(|| tree.join(README)));
    candidates.find(|path| path.is_file())
}

/// Each ending of the solution's path, put into `tree`. The longest comes first.
fn counterparts(tree: &Path, solution: &Path) -> impl Iterator<Item = PathBuf> {
    let above = Vec::from_iter(solution.ancestors().skip(1));
    let endings = above.into_iter().rev();
    endings.filter_map(move |top| Some(tree.join(solution.strip_prefix(top).ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(paths: &[&str]) -> tempfile::TempDir {
        let top = tempfile::tempdir().unwrap();
        for path in paths {
            files::write_unsynced(&top.path().join(path), "[package]\nname = 'x'\n").unwrap();
        }
        top
    }

    #[test]
    fn a_tree_gives_its_crates_in_order_and_none_that_lie_inside_them() {
        let top = folder_with(&[
            "b/Cargo.toml",
            "a/2/Cargo.toml",
            "a/1/Cargo.toml",
            "a/1/macros/Cargo.toml",
            "target/package/Cargo.toml",
            ".old/Cargo.toml",
        ]);
        files::write_unsynced(&top.path().join("Cargo.toml"), "[workspace]").unwrap();
        let found = crates_in(top.path());
        let names = found.iter().map(|path| files::relative(path, top.path()));
        assert_eq!(Vec::from_iter(names), ["a/1", "a/2", "b"]);
    }

    #[test]
    fn the_counterpart_is_the_one_whose_path_ends_most_alike() {
        let top = folder_with(&[
            "solved/traits/intro/Cargo.toml",
            "solved/traits/outro/Cargo.toml",
            "start/intro/Cargo.toml",
            "start/traits/intro/Cargo.toml",
            "book/intro.md",
            "book/traits/intro.md",
        ]);
        let top = files::resolved(top.path()).unwrap();
        let elsewhere = Elsewhere {
            stub: Some(top.join("start")),
            lesson: Some(top.join("book")),
        };
        let places = elsewhere
            .places_of(&top.join("solved/traits/intro"))
            .unwrap();
        assert_eq!(places.stub, Some(top.join("start/traits/intro")));
        assert_eq!(places.lesson, Some(top.join("book/traits/intro.md")));
        let without = elsewhere.places_of(&top.join("solved/traits/outro"));
        assert!(without.is_err_and(|error| error.to_string().contains("no crate `outro`")));
    }
}

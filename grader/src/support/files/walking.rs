//! Lists and walks folders. Hidden entries and Cargo's builds are never part of anyone's work, so
//! a walk leaves them out. It follows links, except those that lead nowhere or in a circle.

use super::paths::name_of;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The file that Cargo puts in a build folder that it makes.
pub const BUILD_TAG: &str = "CACHEDIR.TAG";

/// The entries of a folder in the order of their names, without hidden ones.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths: io::Result<Vec<PathBuf>> =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths = paths.with_context(|| cannot_list(folder))?;
    paths.retain(|path| !is_hidden(path));
    paths.sort();
    Ok(paths)
}

/// Every file under a folder, in order. More than `limit` files, or folders, are an error.
pub fn walk(folder: &Path, limit: usize) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folder_count = 0;
    for entry in entries(folder) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if is_dead_end(&error) => continue,
            Err(error) => {
                let context = cannot_list(error.path().unwrap_or(folder));
                let cause = error.into_io_error().unwrap_or(ErrorKind::Other.into());
                return Err(cause).context(context);
            }
        };
        if entry.file_type().is_dir() {
            folder_count += 1;
        } else if entry.depth() == 0 {
            return Err(io::Error::from(ErrorKind::NotADirectory)).context(cannot_list(folder));
        } else if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
        ensure!(
            files.len().max(folder_count) <= limit,
            "{} holds more than {limit} files or folders; move out those that do not belong",
            folder.display()
        );
    }
    Ok(files)
}

/// The files under a folder that may hold anything. This passes over what cannot be listed, and
/// ends at a limit. A crate's `src` comes first, and then the files that lie directly in the folder.
pub fn walk_readable(folder: &Path) -> Vec<PathBuf> {
    /// Each entry of the folder has a limit of its own, so that a huge one cannot hide the others.
    const MAX_ENTRIES_IN_EACH: usize = 10_000;
    const MAX_ENTRIES: usize = 5 * MAX_ENTRIES_IN_EACH;

    let mut children = list(folder).unwrap_or_default();
    children.retain(|child| !is_build_folder(child) && !leads_back(child));
    children.sort_by_cached_key(|child| (!child.ends_with("src"), child.is_dir()));
    let mut files = Vec::new();
    let mut room = MAX_ENTRIES;
    for child in children {
        // Starting a walk resolves its whole path, which every check would pay for each file.
        if child.is_file() {
            files.push(child);
            continue;
        }
        for entry in entries(&child).take(room.min(MAX_ENTRIES_IN_EACH)) {
            room -= 1;
            let file = entry.ok().filter(|entry| entry.file_type().is_file());
            files.extend(file.map(DirEntry::into_path));
        }
    }
    files.truncate(MAX_ENTRIES);
    files
}

/// Gives `start` itself, and then all that lies under it.
fn entries(start: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> + use<> {
    let is_wanted = |entry: &DirEntry| {
        let path = entry.path();
        let is_left_out = is_hidden(path)
            || entry.file_type().is_dir() && is_build_folder(path)
            || entry.path_is_symlink() && leads_back(path);
        entry.depth() == 0 || !is_left_out
    };
    let walk = WalkDir::new(start).follow_links(true).sort_by_file_name();
    walk.into_iter().filter_entry(is_wanted)
}

/// Whether the error is only about a link that leads nowhere, or in a circle.
fn is_dead_end(error: &walkdir::Error) -> bool {
    let leads_nowhere = error.depth() > 0 && error.path().is_some_and(|path| !path.is_dir());
    leads_nowhere || error.loop_ancestor().is_some()
}

/// Whether this is a link to a folder that it lies in. `walkdir` knows only of the folders from
/// the start of its walk downwards.
fn leads_back(path: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    let mut above = path.ancestors().skip(1);
    path.is_symlink() && above.any(|folder| real(folder) == real(path))
}

fn is_hidden(path: &Path) -> bool {
    name_of(path).starts_with('.')
}

/// Whether this is Cargo's `target`, as opposed to a module or another folder of that name.
fn is_build_folder(path: &Path) -> bool {
    let is_beside_manifest =
        || !path.ends_with("src/target") && path.with_file_name("Cargo.toml").is_file();
    path.ends_with("target") && (path.join(BUILD_TAG).is_file() || is_beside_manifest())
}

fn cannot_list(folder: &Path) -> String {
    format!("cannot list {}", folder.display())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::files::{relative, write_unsynced};
    use tempfile::TempDir;

    fn a_crate() -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in [
            ".git/HEAD",
            "Cargo.toml",
            "data/words.txt",
            "notes.md",
            "src/lib.rs",
            "src/target/mod.rs",
            "target/debug/program",
        ] {
            write_unsynced(&folder.path().join(name), "").unwrap();
        }
        folder
    }

    fn names(paths: &[PathBuf], folder: &TempDir) -> String {
        let names: Vec<String> = paths
            .iter()
            .map(|path| relative(path, folder.path()))
            .collect();
        names.join(" ")
    }

    #[test]
    fn hidden_folders_and_builds_are_left_out() {
        let folder = a_crate();
        assert_eq!(
            names(&walk(folder.path(), 5).unwrap(), &folder),
            "Cargo.toml data/words.txt notes.md src/lib.rs src/target/mod.rs"
        );
        assert_eq!(
            names(&walk_readable(folder.path()), &folder),
            "src/lib.rs src/target/mod.rs Cargo.toml notes.md data/words.txt"
        );
    }

    #[test]
    fn a_walk_needs_a_folder_within_its_limit() {
        let folder = a_crate();
        assert!(walk(folder.path(), 4).is_err());
        assert!(walk(&folder.path().join("absent"), 9).is_err());
        assert!(walk(&folder.path().join("notes.md"), 9).is_err());
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_unless_they_lead_nowhere_or_back() {
        let folder = a_crate();
        for (link, target) in [
            ("data/broken", "absent"),
            ("data/up", ".."),
            ("data/linked", "../src/target"),
            ("here", "."),
        ] {
            std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
        }
        let walked = walk(folder.path(), 9).unwrap();
        assert_eq!(
            names(&walked[1..3], &folder),
            "data/linked/mod.rs data/words.txt"
        );
        assert_eq!(walked.len(), 6);
        let mut readable = walk_readable(folder.path());
        readable.sort();
        assert_eq!(readable, walked);
    }
}

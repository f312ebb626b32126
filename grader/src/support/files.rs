//! Reading and writing files, with errors that name them.

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use std::collections::VecDeque;
use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// The most bytes in a file that a person wrote.
pub const MAX_TEXT_BYTES: u64 = 1024 * 1024;
/// Starts the name of a file that is still being written.
pub const UNFINISHED_PREFIX: &str = ".new";
/// The file that Cargo puts in a build folder that it makes.
pub const BUILD_TAG: &str = "CACHEDIR.TAG";

/// Reads at most `limit` bytes, and refuses a source that has more.
pub fn read_limited(source: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    let kib = limit / 1024;
    ensure!(
        bytes.len() as u64 <= limit,
        "it is larger than the limit of {kib} KiB; split or shorten it"
    );
    Ok(bytes)
}

/// For a file that may be done without: `None` if it is too large, or cannot be read.
pub(crate) fn read_if_within(path: &Path, limit: u64) -> Option<Vec<u8>> {
    let fits = fs::metadata(path).ok()?.len() <= limit;
    fits.then(|| read_limited(File::open(path).ok()?, limit).ok())?
}

/// UTF-8 as text with no byte order mark.
pub(crate) fn as_text(bytes: &[u8]) -> Result<&str> {
    let text = str::from_utf8(bytes).map_err(|error| {
        let before = &bytes[..error.valid_up_to()];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        anyhow!("line {line} is not UTF-8; save the file with the encoding UTF-8")
    })?;
    Ok(text.trim_start_matches('\u{feff}'))
}

/// The same, with plain line ends.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let text = as_text(bytes)?;
    // Every check decodes the course, and one byte is found much sooner than two.
    Ok(match text.contains('\r') {
        true => text.replace("\r\n", "\n"),
        false => text.into(),
    })
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// What a JSON file of derived data holds. One that is missing or damaged holds nothing.
pub fn recall<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

pub fn read_text(path: &Path) -> Result<String> {
    read_text_up_to(path, MAX_TEXT_BYTES)
}

pub(crate) fn read_text_up_to(path: &Path, limit: u64) -> Result<String> {
    let read = || decode(&read_limited(File::open(path)?, limit)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a file whole or not at all, and makes its folder.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_from(path, content.as_ref())
}

/// As `write`, for content that is too large to hold.
pub fn write_from(path: &Path, mut content: impl Read) -> Result<()> {
    let mut write = || -> Result<()> {
        // Writing through a link keeps the link.
        let path = &fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        let mut file = builder
            .prefix(UNFINISHED_PREFIX)
            .make_in(folder, |path| File::create_new(path))?;
        io::copy(&mut content, file.as_file_mut())?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        // Unlike `persist`, on Windows this can replace a file that is being read.
        fs::rename(file.path(), path)?;
        file.disable_cleanup(true);
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Leaves a file that already has this content untouched, and says whether it wrote.
pub fn write_if_changed(path: &Path, content: impl AsRef<[u8]>) -> Result<bool> {
    let changed = !fs::read(path).is_ok_and(|old| old == content.as_ref());
    if changed {
        write(path, content)?;
    }
    Ok(changed)
}

pub fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))
}

/// A folder inside `parent` that is removed when dropped.
pub fn temporary_folder(parent: &Path) -> Result<tempfile::TempDir> {
    create_folder(parent)?;
    tempfile::tempdir_in(parent).with_context(|| format!("cannot write in {}", parent.display()))
}

/// The entries of a folder by name, without hidden ones.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| {
        let paths = entries.map(|entry| Ok(entry?.path()));
        paths.collect::<io::Result<Vec<_>>>()
    });
    let mut paths = entries.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// Every file under a folder, outside hidden folders and Cargo's builds, up to `limit` of them.
pub fn walk(folder: &Path, limit: usize) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders, mut visited) = (Vec::new(), vec![folder.to_owned()], 0);
    while let Some(next) = folders.pop() {
        for path in list(&next)? {
            if path.is_file() {
                files.push(path);
            } else if path.is_dir() && !is_build_folder(&path) {
                folders.push(path);
            }
        }
        visited += 1;
        ensure!(
            files.len().max(visited) <= limit,
            "{} holds more than {limit} files or folders; move out those that do not belong",
            folder.display()
        );
    }
    files.sort();
    Ok(files)
}

/// As `walk`, for a folder that may hold anything: it passes over what cannot be listed, and ends
/// at a limit. A crate's `src` comes first.
pub(crate) fn walk_readable(folder: &Path) -> Vec<PathBuf> {
    const MAX_ENTRIES: usize = 10_000;
    let src = folder.join("src");
    let (mut files, mut room) = (Vec::new(), MAX_ENTRIES);
    let mut folders = VecDeque::from([src.clone(), folder.to_owned()]);
    while let Some(next) = folders.pop_front().filter(|_| room > 0) {
        for path in list(&next).unwrap_or_default().into_iter().take(room) {
            room -= 1;
            if path.is_file() {
                files.push(path);
            } else if path != src && path.is_dir() && !is_build_folder(&path) && !is_loop(&path) {
                folders.push_back(path);
            }
        }
    }
    files
}

/// Whether it is a link to a folder that it lies in.
fn is_loop(path: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    let mut above = path.ancestors().skip(1);
    path.is_symlink() && above.any(|folder| real(folder) == real(path))
}

/// Cargo's `target`, as opposed to a module or other folder of that name.
fn is_build_folder(path: &Path) -> bool {
    let is_beside_manifest =
        || !path.ends_with("src/target") && path.with_file_name("Cargo.toml").is_file();
    path.ends_with("target") && (path.join(BUILD_TAG).is_file() || is_beside_manifest())
}

/// Where a path leads, without links and `..`, even if its end does not exist yet.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        if real.has_root() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}

pub fn name_of(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// `path` as seen from `base`, with forward slashes.
pub fn relative(path: &Path, base: &Path) -> String {
    let path = path.strip_prefix(base).unwrap_or(path).to_string_lossy();
    path.replace(std::path::MAIN_SEPARATOR, "/")
}

/// Finds a program, with or without `.exe`. A bare name is looked for in the folders of `PATH`.
pub fn on_path(name: &Path) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let program = |file: PathBuf| {
        let with_suffix = file.with_added_extension(env::consts::EXE_EXTENSION);
        [with_suffix, file].into_iter().find(|file| file.is_file())
    };
    let found = match name.components().count() {
        1 => env::split_paths(&path).find_map(|folder| program(folder.join(name)))?,
        _ => program(name.to_owned())?,
    };
    std::path::absolute(found).ok()
}

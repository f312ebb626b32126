//! The builds that tests share, so that the same code is compiled once for the whole suite.
//!
//! A build is stored under a digest of all that went into it, and the store is safe for several
//! commands at once. So a test's course can link to one common folder of builds. Its verdicts and
//! its incremental cache stay its own.

use crate::support::{Run, copy_folder, grader_in, original};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const CACHE: &str = "target/grader";

static SHARED: LazyLock<SharedBuilds> = LazyLock::new(SharedBuilds::open);

struct SharedBuilds {
    /// The cache that tests link to.
    cache: PathBuf,
    /// The builds of the toy's solutions, which no test changes.
    solved: PathBuf,
    /// Only a command that is alone trims a cache, so this lock keeps every build.
    _in_use: File,
}

/// Lets the course use the common builds, and add to them.
#[cfg(unix)]
pub fn link(course: &Path) {
    let cache = course.join(CACHE);
    fs::create_dir_all(cache.join("locks")).unwrap();
    for name in ["builds", "locks/builds", "locks/cache"] {
        std::os::unix::fs::symlink(SHARED.cache.join(name), cache.join(name)).unwrap();
    }
    // A finished build is renamed into place, so it must be made on the same disk.
    let temporary = tempfile::tempdir_in(&SHARED.cache).unwrap().keep();
    std::os::unix::fs::symlink(temporary, cache.join("tmp")).unwrap();
}

/// Links need special rights on Windows.
#[cfg(not(unix))]
pub fn link(course: &Path) {
    copy(course);
}

/// Gives the course a cache of its own, with only the builds of the toy's solutions.
pub fn copy(course: &Path) {
    remove(course);
    copy_folder(&SHARED.solved, &course.join(CACHE).join("builds"));
}

/// Leaves the course without a cache.
pub fn remove(course: &Path) {
    remove_if_there(&course.join(CACHE));
}

impl SharedBuilds {
    /// Starts afresh for each `grader` binary. The lock is a file's, as nextest gives every test
    /// its own process.
    fn open() -> Self {
        let temporary = Path::new(env!("CARGO_TARGET_TMPDIR"));
        fs::create_dir_all(temporary).unwrap();
        let setting_up = File::create(temporary.join("shared.lock")).unwrap();
        setting_up.lock().unwrap();

        let folder = temporary.join("shared");
        let toy = folder.join("toy");
        let solved = toy.join(CACHE).join("builds");
        let cache = folder.join("cache");
        let binary = fs::metadata(env!("CARGO_BIN_EXE_grader")).unwrap();
        let stamp = format!("{:?}", binary.modified().unwrap());
        let stamp_file = folder.join("made-by");
        if fs::read_to_string(&stamp_file).ok().as_ref() != Some(&stamp) {
            remove_if_there(&folder);
            copy_folder(&original(), &toy);
            build_solutions(&toy);
            copy_folder(&solved, &cache.join("builds"));
            fs::create_dir_all(cache.join("locks/builds")).unwrap();
            fs::write(stamp_file, stamp).unwrap();
        }

        let in_use = File::create(cache.join("locks/cache")).unwrap();
        in_use.lock_shared().unwrap();
        Self {
            cache,
            solved,
            _in_use: in_use,
        }
    }
}

fn build_solutions(toy: &Path) {
    let check = || grader_in(toy, &["check", "01-03", "--solution"]);
    Run::of(&mut check()).exits(0);
    // This fails where there is no sandbox.
    Run::of(check().arg("--sandbox"));
}

fn remove_if_there(folder: &Path) {
    if folder.exists() {
        fs::remove_dir_all(folder).unwrap();
    }
}

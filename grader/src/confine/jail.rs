//! Without Landlock, a program could leave a hidden input in `/tmp` for a later one to print. So
//! its scratch folder becomes the root of all that it sees, with its libraries and its own `/tmp`.

use super::disk;
use crate::support::{files, parallel::Memo};
use anyhow::Result;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::{chown, symlink};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Where the system's loader looks libraries up.
const LOADER_CACHE: &str = "/etc/ld.so.cache";

/// How much of an endless device a jail has, as a plain file.
const SAMPLE_BYTES: u64 = 1 << 20;

/// What the jails of one sandbox share.
#[derive(Default)]
pub struct Jails {
    /// The files that each program needs in order to start.
    needs: Memo<Vec<PathBuf>, Vec<PathBuf>>,
    /// Copies of those files on the disk of the scratch folders, so that a jail takes only links.
    copies: Memo<PathBuf, tempfile::TempPath>,
}

/// The jail of one process.
pub struct Jail<'a> {
    /// This folder lies directly in the sandbox's public area.
    pub root: &'a Path,
    pub program: &'a Path,
    pub user: u32,
    pub has_loopback: bool,
}

impl Jails {
    /// `listing` gives what `ldd` says of the program that is made of the files `originals`.
    pub fn needs(
        &self,
        originals: &[PathBuf],
        listing: impl FnOnce() -> Result<String>,
    ) -> Result<Arc<Vec<PathBuf>>> {
        self.needs.get_or_make(originals.into(), || {
            let listing = listing()?;
            let named = listed_in(&listing).chain([Path::new(LOADER_CACHE)]);
            Ok(Vec::from_iter(named.filter(is_public).map(Path::to_owned)))
        })
    }

    pub fn furnish(&self, jail: &Jail, needs: &[PathBuf]) -> Result<()> {
        let resolver_files = super::RESOLVER_FILES.map(Path::new).into_iter();
        let resolver_files = resolver_files.filter(|file| jail.has_loopback && is_public(file));
        for file in needs.iter().map(PathBuf::as_path).chain(resolver_files) {
            let copy = self.copies.get_or_make(file.into(), || {
                let copy = tempfile::NamedTempFile::new_in(jail.area())?.into_temp_path();
                disk::copy_program(file, &copy)?;
                disk::set_mode(&copy, 0o755)?;
                Ok(copy)
            })?;
            std::fs::hard_link(&**copy, jail.place_for(file)?)?;
        }
        // A backtrace finds its lines by this.
        symlink(jail.program, jail.place_for("/proc/self/exe".as_ref())?)?;
        // Not every container may make a device.
        let null = jail.place_for("/dev/null".as_ref())?;
        files::write_unsynced(&null, "")?;
        disk::give(&null, jail.user)?;
        for device in super::ENDLESS_DEVICES.map(Path::new) {
            let sample = self.copies.get_or_make(device.into(), || {
                let mut sample = tempfile::NamedTempFile::new_in(jail.area())?;
                std::io::copy(&mut File::open(device)?.take(SAMPLE_BYTES), &mut sample)?;
                disk::set_mode(sample.path(), 0o644)?;
                Ok(sample.into_temp_path())
            })?;
            std::fs::hard_link(&**sample, jail.place_for(device)?)?;
        }
        files::create_folder(&jail.root.join("tmp"))?;
        // The paths that the process is given lead to the same files inside and outside.
        let way_up = PathBuf::from_iter(jail.root.iter().skip(2).map(|_| ".."));
        symlink(way_up, jail.place_for(jail.root)?)?;
        disk::set_mode(&jail.root.join("tmp"), 0o1777)?;
        // The grader reads files back, so the process must not put a link in its folder's place.
        chown(jail.root, Some(0), Some(jail.user))?;
        Ok(disk::set_mode(jail.root, 0o750)?)
    }
}

impl Jail<'_> {
    fn area(&self) -> &Path {
        self.root.parent().unwrap_or(self.root)
    }

    /// Where to put what the process is to find at `path`. The folders above it are made.
    fn place_for(&self, path: &Path) -> Result<PathBuf> {
        let mut place = self.root.to_owned();
        for name in path.iter().skip(1) {
            if !place.exists() {
                files::create_folder(&place)?;
                disk::set_mode(&place, 0o755)?;
            }
            place.push(name);
        }
        Ok(place)
    }
}

/// The paths in lines such as `libc.so.6 => /lib/libc.so.6 (0x7f00)`, each once. A program can
/// name any library, so none with `..` is taken: its place could lie outside the jail.
fn listed_in(listing: &str) -> impl Iterator<Item = &Path> {
    let lines = listing.lines().filter_map(|line| line.rsplit_once(" (0x"));
    let paths = lines.flat_map(|(names, _)| names.trim().split(" => "));
    let is_plain = |path: &&Path| {
        path.is_absolute() && path.components().all(|part| part != Component::ParentDir)
    };
    std::collections::BTreeSet::from_iter(paths.map(Path::new).filter(is_plain)).into_iter()
}

fn is_public(file: &&Path) -> bool {
    let is_readable = |real: PathBuf| {
        real.is_file() && disk::others_can_read(&real) && real.parent().is_some_and(disk::is_public)
    };
    file.canonicalize().is_ok_and(is_readable)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_paths_are_taken_from_a_listing() {
        let listing = "\tlinux-vdso.so.1 (0x01)\n\tlibc.so.6 => /my lib/libc.so.6 (0x02)\n\
                       \tlibm.so.6 => not found\n\tup.so => /lib/../../up.so (0x03)\n\
                       \t/lib64/ld.so (0x04)\n\t/lib64/ld.so => /lib/ld.so (0x04)\n";
        let taken = ["/lib/ld.so", "/lib64/ld.so", "/my lib/libc.so.6"].map(Path::new);
        assert_eq!(Vec::from_iter(listed_in(listing)), taken);
    }
}

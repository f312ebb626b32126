//! Reads and writes files of the cache. Each starts with a digest of the rest, so a file that a
//! power cut has emptied or cut short counts as absent, and no write has to wait for the disk.

use super::digest::Digest;
use super::files;
use anyhow::Result;
use serde::{Serialize, de::DeserializeOwned};
use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    files::write_unsynced(path, [first_line(content).as_bytes(), content].concat())
}

/// Gives the content of an intact file. This also sets the file's time, by which the cache drops
/// what has lain unused for longest.
pub fn read(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = fs::read(path).ok()?;
    let content = bytes.split_off(memchr::memchr(b'\n', &bytes)? + 1);
    if bytes != first_line(&content).as_bytes() {
        return None;
    }
    // A cache that cannot be written is not trimmed either.
    let file = File::options().write(true).open(path);
    let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
    Some(content)
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, &serde_json::to_vec(value)?)
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&read(path)?).ok()
}

fn first_line(content: &[u8]) -> String {
    format!("{}\n", Digest::of_bytes(content))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_cut_short_or_changed_counts_as_absent() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("verdict");
        write(&path, b"passed\n").unwrap();
        assert_eq!(read(&path).unwrap(), b"passed\n");

        let whole = fs::read_to_string(&path).unwrap();
        for length in 0..whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            assert_eq!(read(&path), None, "{length} bytes");
        }
        fs::write(&path, whole.replace("passed", "failed")).unwrap();
        assert_eq!(read(&path), None);
    }
}

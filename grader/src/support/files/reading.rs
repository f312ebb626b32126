//! Reads files within limits, and turns their bytes into text. UTF-8 is the only encoding.

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

/// The most bytes in a file that a person wrote.
pub const MAX_TEXT_BYTES: u64 = 1024 * 1024;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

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

/// Reads a file that the caller can do without, unless it is too large or cannot be read.
pub fn read_if_within(path: &Path, limit: u64) -> Option<Vec<u8>> {
    if fs::metadata(path).ok()?.len() > limit {
        return None;
    }
    read_limited(File::open(path).ok()?, limit).ok()
}

pub fn read_text(path: &Path) -> Result<String> {
    let read = || decode(&read_limited(File::open(path)?, MAX_TEXT_BYTES)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Reads a JSON file of derived data. A file that is missing or damaged holds nothing.
pub fn recall<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// The text of these bytes, without a byte order mark. Its line ends stay as they are.
pub fn as_text(bytes: &[u8]) -> Result<&str> {
    let text = str::from_utf8(bytes).map_err(|error| {
        let before = &bytes[..error.valid_up_to()];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        anyhow!("line {line} is not UTF-8; save the file with the encoding UTF-8")
    })?;
    Ok(text.trim_start_matches('\u{feff}'))
}

/// The text of these bytes, without a byte order mark, and with `\n` for each `\r\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let text = as_text(bytes)?;
    // Every check decodes the course, and one byte is found much sooner than two.
    if text.contains('\r') {
        Ok(text.replace("\r\n", "\n"))
    } else {
        Ok(text.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_windows_is_made_plain() {
        assert_eq!(decode(b"\xef\xbb\xbfa\r\nb\r").unwrap(), "a\nb\r");
    }

    #[test]
    fn another_encoding_is_refused_at_its_line() {
        let error = decode(b"one\ncaf\xe9\n").unwrap_err();
        assert!(error.to_string().starts_with("line 2 is not UTF-8"));
    }
}

//! Reads a zip within limits, however it was made. The names in it are labels: none becomes a path
//! on disk.

use super::errors::ReadError;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};
use zip::read::ZipFile;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

/// A zip's index may take this many bytes for each entry, on average.
const INDEX_BYTES_PER_ENTRY: usize = 400;
/// Unpacking holds all of an LZMA dictionary in memory.
const MAX_DICTIONARY_MIB: u64 = 64;
const ZIP_AGAIN: &str = "unpack the zip with 7-Zip, and zip it again with the method Deflate";

pub trait ZipSource: Read + Seek + Send {}
impl<T: Read + Seek + Send> ZipSource for T {}

#[derive(Clone)]
pub struct Archive(Arc<Mutex<ZipArchive<Box<dyn ZipSource>>>>);

impl std::fmt::Debug for Archive {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Archive")
    }
}

impl From<ZipError> for ReadError {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::InvalidArchive(_) => Self::Refused("is damaged, or is not a zip".into()),
            other => Self::Refused(format!("cannot be unpacked ({other}); {ZIP_AGAIN}")),
        }
    }
}

/// `method` is its number in the zip format.
fn unsupported(method: u16) -> ReadError {
    let name = match method {
        93 => "Zstandard".into(),
        95 => "XZ".into(),
        98 => "PPMd".into(),
        _ => format!("method {method}"),
    };
    ReadError::Refused(format!(
        "is packed with {name}, which is not supported; {ZIP_AGAIN}"
    ))
}

/// One name in a zip's index.
pub struct ArchiveEntry {
    /// It has `/` between its parts, whichever slash the zip has.
    pub path: String,
    pub kind: ArchiveEntryKind,
}

pub enum ArchiveEntryKind {
    File,
    Folder,
    Link,
}

impl Archive {
    /// The source must have passed [`check_index`].
    pub fn new(source: Box<dyn ZipSource>) -> Result<Self, ReadError> {
        Ok(Self(Arc::new(Mutex::new(ZipArchive::new(source)?))))
    }

    /// Lists its entries in the order of their numbers.
    pub fn entries(&self) -> Result<Vec<ArchiveEntry>, ReadError> {
        let index = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .metadata();
        let mut entries = Vec::new();
        for number in 0..index.len() {
            let entry = index.entry(number)?;
            let path = entry.name()?.replace('\\', "/");
            let kind = if entry.is_symlink() {
                ArchiveEntryKind::Link
            } else if path.ends_with('/') {
                ArchiveEntryKind::Folder
            } else {
                ArchiveEntryKind::File
            };
            entries.push(ArchiveEntry { path, kind });
        }
        Ok(entries)
    }

    /// Gives `read` a file's content and the size that it claims.
    pub fn with_file<T>(
        &self,
        index: usize,
        read: impl FnOnce(&mut dyn Read, u64) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        let mut zip = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        check_method(zip.by_index_raw(index)?)?;
        let mut file = zip.by_index(index)?;
        let size = file.size();
        read(&mut file, size)
    }
}

/// Left to the library, an unknown method would look like damage, and a dictionary has no limit.
fn check_method(mut packed: ZipFile<impl Read>) -> Result<(), ReadError> {
    const MAX_BYTES: u64 = MAX_DICTIONARY_MIB << 20;
    match packed.compression() {
        _ if packed.encrypted() => Err(ReadError::Refused(
            "has a password; zip it again without one".into(),
        )),
        #[expect(deprecated, reason = "nothing else tells the method's number")]
        CompressionMethod::Unsupported(number) => Err(unsupported(number)),
        // A dictionary grows no larger than the size that its file claims.
        CompressionMethod::Lzma if packed.size() > MAX_BYTES => {
            let mut header = [0; 9];
            packed.read_exact(&mut header)?;
            let [.., a, b, c, d] = header;
            match u64::from(u32::from_le_bytes([a, b, c, d])) <= MAX_BYTES {
                true => Ok(()),
                false => Err(ReadError::Refused(format!(
                    "needs an LZMA dictionary of more than {MAX_DICTIONARY_MIB} MiB; {ZIP_AGAIN}"
                ))),
            }
        }
        _ => Ok(()),
    }
}

/// Counts the entries on a budget, as the library would hold an index of any size in memory.
pub fn check_index(source: &mut dyn ZipSource, max_entries: usize) -> Result<usize, ReadError> {
    let mut metered = LimitedReader {
        source,
        left: max_entries * INDEX_BYTES_PER_ENTRY,
    };
    let index = ZipArchive::new(&mut metered).map(|zip| zip.metadata());
    if metered.left == 0 || index.as_ref().is_ok_and(|index| index.len() > max_entries) {
        let why = format!("holds more than the limit of {max_entries} files");
        return Err(ReadError::Refused(why));
    }
    let index = index?;
    match index.has_duplicate_names() {
        true => Err(ReadError::Refused("holds two files of one name".into())),
        false => Ok(index.len()),
    }
}

/// A reader that ends after so many bytes have been read, wherever they lie.
struct LimitedReader<'s> {
    source: &'s mut dyn ZipSource,
    left: usize,
}

impl Read for LimitedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len().min(self.left);
        let count = self.source.read(&mut buffer[..room])?;
        self.left -= count;
        Ok(count)
    }
}

impl Seek for LimitedReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.source.seek(to)
    }
}

//! A zip as a folder, within limits. The names in it are labels: none becomes a path on disk.

use super::item::{
    FolderItem, LINK, NamedItems, ReadError, SubmittedFile, SubmittedFolder, within,
};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};
use zip::read::ZipFile;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

pub const MAX_DEPTH: usize = 40;
const MAX_PATH_BYTES: usize = 1024;
const MAX_NAME_BYTES: usize = 255;
/// Of a zip's index, on average.
const INDEX_BYTES_PER_ENTRY: usize = 400;
/// A larger zip from inside another goes into a nameless temporary file.
const IN_MEMORY_BYTES: usize = 16 << 20;
/// Unpacking holds all of it in memory.
const MAX_DICTIONARY_MIB: u64 = 64;
const ZIP_AGAIN: &str = "unpack the zip with 7-Zip, and zip it again with the method Deflate";

#[derive(Clone, Copy)]
pub struct ZipLimits {
    pub bytes: u64,
    pub entries: usize,
}

/// Roomy enough for a `target` folder that was left in.
pub const STUDENT: ZipLimits = ZipLimits {
    bytes: 512 << 20,
    entries: 50_000,
};

pub const CLASS: ZipLimits = ZipLimits {
    bytes: 64 << 30,
    entries: 500_000,
};

trait ZipSource: Read + Seek + Send {}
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

impl Archive {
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

/// The work of opening zips, which counts even for one that is then refused.
#[derive(Default)]
pub struct ZipCost {
    pub bytes: u64,
    pub entries: usize,
}

pub fn open(
    file: &SubmittedFile,
    limits: ZipLimits,
    cost: &mut ZipCost,
) -> Result<SubmittedFolder, ReadError> {
    let mut source: Box<dyn ZipSource> = match file {
        SubmittedFile::OnDisk(path) => {
            let file = File::open(path)?;
            cost.bytes += within(file.metadata()?.len(), limits.bytes)?;
            Box::new(BufReader::new(file))
        }
        SubmittedFile::Zipped(..) => {
            // A temporary folder that is full or closed is no fault of the student's.
            let mut copy = ZipCopy {
                file: tempfile::spooled_tempfile(IN_MEMORY_BYTES),
                error: None,
            };
            let copied = file.copy_to(&mut copy, limits.bytes);
            if let Some(error) = copy.error {
                return Err(ReadError::Machine(error));
            }
            cost.bytes += copy.file.stream_position()?;
            copied?;
            Box::new(BufReader::new(copy.file))
        }
    };
    cost.entries += check_index(&mut source, limits.entries)?;
    let zip = ZipArchive::new(source)?;
    let index = zip.metadata();
    let archive = Archive(Arc::new(Mutex::new(zip)));
    let mut root = Branch::default();
    for number in 0..index.len() {
        let entry = index.entry(number)?;
        let path = entry.name()?.replace('\\', "/");
        let leaf = match path.ends_with('/') {
            _ if entry.is_symlink() => Some(LINK),
            true => None,
            false => Some(FolderItem::File(SubmittedFile::Zipped(
                archive.clone(),
                number,
            ))),
        };
        root.insert(&path, leaf);
    }
    Ok(root.into_folder())
}

/// Counts the entries on a budget, as the library would hold an index of any size in memory.
fn check_index(source: &mut dyn ZipSource, max_entries: usize) -> Result<usize, ReadError> {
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

/// Ends after so many bytes have been read, wherever they lie.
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

/// Keeps an error in writing, to tell it from one in reading.
struct ZipCopy {
    file: tempfile::SpooledTempFile,
    error: Option<io::Error>,
}

impl io::Write for ZipCopy {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| {
            self.error = Some(error);
            io::Error::other("the copy failed")
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// A folder in the making, from the paths in a zip.
#[derive(Default)]
struct Branch {
    folders: BTreeMap<String, Branch>,
    leaves: NamedItems,
}

impl Branch {
    /// A path without a leaf is a folder's.
    fn insert(&mut self, path: &str, leaf: Option<FolderItem>) {
        let parts = path.split('/').filter(|part| !["", "."].contains(part));
        let parts: Vec<&str> = parts.collect();
        let (mut branch, mut length) = (self, 0);
        for (depth, &part) in parts.iter().enumerate() {
            length += part.len() + 1;
            let too_long =
                depth >= MAX_DEPTH || length > MAX_PATH_BYTES || part.len() > MAX_NAME_BYTES;
            if too_long || part == ".." || part.contains('\0') {
                let why = match too_long {
                    true => "has a path that is too long",
                    false => "has a path that is not safe",
                };
                let refused = leaf.map(|_| (parts[depth..].join("/"), FolderItem::Unreadable(why)));
                return branch.leaves.extend(refused);
            }
            if depth + 1 == parts.len() && leaf.is_some() {
                return branch.leaves.extend(leaf.map(|leaf| (part.into(), leaf)));
            }
            branch = branch.folders.entry(part.into()).or_default();
        }
    }

    fn into_folder(self) -> SubmittedFolder {
        let folders = self.folders.into_iter();
        let folders =
            folders.map(|(name, branch)| (name, FolderItem::Folder(branch.into_folder())));
        SubmittedFolder::of(folders.chain(self.leaves).collect())
    }
}

//! The student's files that a call of their own names.
//!
//! The call runs in a scratch folder. So a file at a relative path is copied in before the call,
//! and what the call writes to it is copied out afterwards. The call reaches an absolute path by
//! itself, so a copy of that file is kept first.

use crate::course::fixtures::case::Files;
use crate::course::rust::program;
use crate::course::values::types::{TextKind, Type};
use crate::course::writing::saved;
use crate::course::{Case, Course, Value};
use crate::support::files::{self, MAX_TEXT_BYTES};
use crate::support::words::join;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

/// The most texts of one call that are tried as names, and the most files taken from a folder.
const MAX_NAMES: usize = 200;
/// A longer text is not taken for a name, unless its type says that it is one.
const MAX_NAME_BYTES: usize = 255;

#[derive(Default)]
pub(crate) struct OwnFiles {
    /// The relative paths as they were typed, by their names in the call's folder.
    relative: BTreeMap<String, PathBuf>,
    absolute: BTreeSet<PathBuf>,
}

/// The files at a call's absolute paths, as they were before the call.
pub(crate) struct FilesBeforeCall(Vec<BackedUpFile>);

pub(crate) struct BackedUpFile {
    pub path: PathBuf,
    /// The copy of what the file held before the call. There is none if the file did not exist.
    pub copy: Option<PathBuf>,
}

/// A file of the student's that a call has made, changed or removed.
pub(crate) enum WrittenFile {
    Kept(BackedUpFile),
    /// What the call wrote was dropped, as only text comes back from a call unharmed.
    NotText(PathBuf),
}

/// A text among the arguments, which may name a file.
struct MentionedName<'v> {
    text: &'v str,
    certainty: PathCertainty,
}

/// The surer kind sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PathCertainty {
    /// The argument's type says that it is a path.
    Declared,
    /// It may be a word that happens to be a file's name.
    Guessed,
}

/// Gathers the student's files for one call.
struct FileLender<'c> {
    /// The case's own files, which no file of the student's may replace.
    files_of_case: &'c Files,
    own: OwnFiles,
    lent: Files,
}

impl OwnFiles {
    /// Adds to the case the files that are named by the arguments at the positions `typed`.
    pub fn lend(case: &mut Case, typed: &[usize]) -> Result<Self> {
        let mut lender = FileLender {
            files_of_case: &case.files,
            own: Self::default(),
            lent: Files::new(),
        };
        for name in likeliest_names(case, typed) {
            let path = Path::new(name.text);
            lender.add(path, name.certainty)?;
            if name.certainty == PathCertainty::Declared && path.is_dir() {
                let inside = files::list(path).unwrap_or_default();
                for file in inside.iter().take(MAX_NAMES) {
                    lender.add(file, PathCertainty::Guessed)?;
                }
            }
        }
        let FileLender { own, lent, .. } = lender;
        case.files.extend(lent);
        Ok(own)
    }

    /// The files to read back from the call's folder.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.relative.keys()
    }

    /// Call this before the call, which could overwrite a file and then be interrupted.
    pub fn keep_copies(&self, course: &Course) -> Result<FilesBeforeCall> {
        let mut before = Vec::new();
        for path in &self.absolute {
            let copy = path.is_file().then(|| keep_copy(course, path));
            before.push(BackedUpFile {
                path: path.clone(),
                copy: copy.transpose()?,
            });
        }
        Ok(FilesBeforeCall(before))
    }

    /// Writes those of the student's files that the call has made or changed in its folder.
    pub fn take_back(
        &self,
        course: &Course,
        lent: &Files,
        left: &Files,
    ) -> Result<Vec<WrittenFile>> {
        let mut written = Vec::new();
        for (name, path) in &self.relative {
            let Some(text) = left.get(name).filter(|&text| lent.get(name) != Some(text)) else {
                continue;
            };
            written.push(if text.contains(char::REPLACEMENT_CHARACTER) {
                WrittenFile::NotText(path.clone())
            } else {
                WrittenFile::Kept(BackedUpFile {
                    copy: saved::replace(course, path, text.as_bytes())?,
                    path: path.clone(),
                })
            });
        }
        Ok(written)
    }
}

fn keep_copy(course: &Course, path: &Path) -> Result<PathBuf> {
    let copy = saved::new_folder(course)?.join(&*files::name_of(path));
    let write = || files::write_from(&copy, File::open(path)?);
    write().with_context(|| format!("cannot keep a copy of {}", path.display()))?;
    Ok(copy)
}

impl FilesBeforeCall {
    /// Returns the files that the call has changed, and removes the copies of the others.
    pub fn settle(self) -> Vec<WrittenFile> {
        let mut written = Vec::new();
        for file in self.0 {
            match &file.copy {
                None if !file.path.is_file() => {}
                Some(copy) if fs::read(copy).ok() == fs::read(&file.path).ok() => {
                    // A copy too many does no harm.
                    let _ = copy.parent().map(fs::remove_dir_all);
                }
                None | Some(_) => written.push(WrittenFile::Kept(file)),
            }
        }
        written
    }
}

impl FileLender<'_> {
    fn add(&mut self, path: &Path, certainty: PathCertainty) -> Result<()> {
        let Some(name) = name_in_folder(path) else {
            if path.is_absolute() && (path.is_file() || !path.exists()) {
                self.own.absolute.insert(path.into());
            }
            return Ok(());
        };
        if self.is_in_the_way(&name) {
            return Ok(());
        }
        self.add_folders(path);
        if path.is_file() {
            match exact_text(path) {
                Ok(text) => self.lent.insert(name.clone(), text),
                Err(error) if certainty == PathCertainty::Declared => return Err(error),
                Err(_) => return Ok(()),
            };
        } else if path.exists() || name.is_empty() {
            return Ok(());
        }
        // A file that does not exist is listed too, as the call may make it.
        self.own.relative.insert(name, path.into());
        Ok(())
    }

    fn is_in_the_way(&self, name: &str) -> bool {
        let mut taken = self.files_of_case.keys().map(Path::new);
        taken.any(|taken| taken.starts_with(name) || Path::new(name).starts_with(taken))
    }

    /// Gives the call the folders on the way to a path. As in a case file, their names end in `/`.
    fn add_folders(&mut self, path: &Path) {
        let folders = path.ancestors().filter(|folder| folder.is_dir());
        for name in folders.filter_map(name_in_folder) {
            if !name.is_empty() {
                self.lent.insert(name + "/", String::new());
            }
        }
    }
}

/// The texts in the arguments at the positions `typed` that are likeliest to name files.
fn likeliest_names<'c>(case: &'c Case, typed: &[usize]) -> Vec<MentionedName<'c>> {
    let mut names = Vec::new();
    for &position in typed {
        let value = &case.examples[0].args[position];
        let param = &case.function.params[position];
        if let Value::Text(input) = value
            && case.function.is_program()
            && param.name == program::STDIN
        {
            // A program may read a command such as `save game.txt`.
            let texts = input.lines().chain(input.split_whitespace());
            let certainty = PathCertainty::Guessed;
            names.extend(texts.map(|text| MentionedName { text, certainty }));
        } else {
            collect_texts(value, &param.ty, &mut names);
        }
    }
    names.retain(|name| {
        name.certainty == PathCertainty::Declared || name.text.len() <= MAX_NAME_BYTES
    });
    names.sort_by_key(|name| (name.certainty, !name.text.contains('.'), name.text));
    names.dedup_by_key(|name| name.text);
    names.truncate(MAX_NAMES);
    names
}

fn collect_texts<'v>(value: &'v Value, ty: &Type, found: &mut Vec<MentionedName<'v>>) {
    let types_of_parts: Vec<&Type> = match (value, ty.bare()) {
        (Value::Text(text), Type::Text(kind)) => {
            let certainty = if matches!(kind, TextKind::Path | TextKind::PathBuf) {
                PathCertainty::Declared
            } else {
                PathCertainty::Guessed
            };
            found.push(MentionedName { text, certainty });
            return;
        }
        (_, Type::List(_, item)) => vec![item],
        (_, Type::Tuple(types)) => types.iter().collect(),
        (_, Type::Map(_, key, value)) => vec![key, value],
        (Value::Data(tag, _), Type::Data(data)) => {
            let variant = data.variant(&tag.name).into_iter();
            variant.flat_map(|(_, variant)| &variant.fields).collect()
        }
        _ => return,
    };
    // The types of a list's or a map's parts repeat.
    for (part, ty) in value
        .parts()
        .into_iter()
        .zip(types_of_parts.into_iter().cycle())
    {
        collect_texts(part, ty, found);
    }
}

/// Spells a relative path without `.`, and with `..` only at its start. An absolute path has no
/// name in the call's folder.
fn name_in_folder(path: &Path) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if parts.last().is_some_and(|&last| last != "..") => {
                parts.pop();
            }
            Component::ParentDir | Component::Normal(_) => parts.push(part.as_os_str().to_str()?),
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(join(parts, "/"))
}

/// Reads a text with its line ends as they are, since the code may have to deal with them.
fn exact_text(path: &Path) -> Result<String> {
    let read = || -> Result<String> {
        let bytes = files::read_limited(File::open(path)?, MAX_TEXT_BYTES)?;
        // This error names the line that is not UTF-8.
        files::as_text(&bytes)?;
        Ok(String::from_utf8(bytes)?)
    };
    read().with_context(|| format!("cannot give {} to the call", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_file_has_one_name_however_its_path_is_spelled() {
        let name = |path| name_in_folder(Path::new(path));
        assert_eq!(name("./a/../b/c.txt").unwrap(), "b/c.txt");
        assert_eq!(name("a/../../../c.txt").unwrap(), "../../c.txt");
        assert_eq!(name("/c.txt"), None);
    }
}

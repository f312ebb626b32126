//! The student's files that a call of their own names. The call runs in a scratch folder, so they
//! are copied in before it, and what it writes to them is copied out afterwards.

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
/// A longer text is not taken for a name, unless its type says so.
const MAX_NAME_BYTES: usize = 255;

#[derive(Default)]
pub(crate) struct OwnFiles {
    /// The paths as they were typed, by their names in the call's folder.
    relative: BTreeMap<String, PathBuf>,
    /// The call reaches these by itself.
    absolute: BTreeSet<PathBuf>,
}

/// The files at a call's absolute paths, each with its copy if it existed before the call.
pub(crate) struct Copies(Vec<(PathBuf, Option<PathBuf>)>);

pub(crate) enum Written {
    Kept {
        path: PathBuf,
        /// Of what the file held before.
        copy: Option<PathBuf>,
    },
    /// Only text comes back from a call unharmed.
    NotText(PathBuf),
}

/// A text among the arguments, which may name a file.
struct Mention<'v> {
    text: &'v str,
    /// Whether its type says that it does.
    is_path: bool,
}

impl OwnFiles {
    /// Adds the files that the arguments at these positions name to the case, whose own files stay.
    pub fn lend(case: &mut Case, typed: &[usize]) -> Result<Self> {
        let (mut own, mut lent, mut found) = (Self::default(), Files::new(), Vec::new());
        for &at in typed {
            let (value, param) = (&case.examples[0].args[at], &case.function.params[at]);
            match value {
                // As in `save game.txt`.
                Value::Text(input)
                    if case.function.is_program() && param.name == program::STDIN =>
                {
                    let words = input.lines().chain(input.split_whitespace());
                    let is_path = false;
                    found.extend(words.map(|text| Mention { text, is_path }));
                }
                _ => mentions(value, &param.ty, &mut found),
            }
        }
        found.retain(|it| it.is_path || it.text.len() <= MAX_NAME_BYTES);
        found.sort_by_key(|it| (!it.is_path, !it.text.contains('.'), it.text));
        found.dedup_by_key(|it| it.text);
        for mention in found.iter().take(MAX_NAMES) {
            let path = Path::new(mention.text);
            own.add(path, mention.is_path, &case.files, &mut lent)?;
            if mention.is_path && path.is_dir() {
                let inside = files::list(path).unwrap_or_default();
                for file in inside.iter().take(MAX_NAMES) {
                    own.add(file, false, &case.files, &mut lent)?;
                }
            }
        }
        case.files.extend(lent);
        Ok(own)
    }

    fn add(&mut self, path: &Path, is_path: bool, taken: &Files, lent: &mut Files) -> Result<()> {
        let Some(name) = name_in_folder(path) else {
            if path.is_absolute() && (path.is_file() || !path.exists()) {
                self.absolute.insert(path.into());
            }
            return Ok(());
        };
        let is_inside = |inner: &str, outer: &str| Path::new(inner).starts_with(outer);
        if (taken.keys()).any(|theirs| is_inside(&name, theirs) || is_inside(theirs, &name)) {
            return Ok(());
        }
        let folders = path.ancestors().filter(|folder| folder.is_dir());
        for folder in folders
            .filter_map(name_in_folder)
            .filter(|it| !it.is_empty())
        {
            lent.insert(folder + "/", String::new());
        }
        if path.is_file() {
            match exact_text(path) {
                Ok(text) => lent.insert(name.clone(), text),
                Err(error) if is_path => return Err(error),
                // It may be a word that happens to be a file's name.
                Err(_) => return Ok(()),
            };
        } else if path.exists() || name.is_empty() {
            return Ok(());
        }
        self.relative.insert(name, path.into());
        Ok(())
    }

    /// The files to read back from the call's folder.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.relative.keys()
    }

    /// Call this before the call, which could overwrite a file and then be interrupted.
    pub fn keep_copies(&self, course: &Course) -> Result<Copies> {
        let keep = |path: &PathBuf| {
            if !path.is_file() {
                return Ok((path.clone(), None));
            }
            let copy = saved::new_folder(course)?.join(&*files::name_of(path));
            let kept = File::open(path).map_err(Into::into);
            (kept.and_then(|file| files::write_from(&copy, file)))
                .with_context(|| format!("cannot keep a copy of {}", path.display()))?;
            Ok((path.clone(), Some(copy)))
        };
        let copies = self.absolute.iter().map(keep);
        copies.collect::<Result<_>>().map(Copies)
    }

    /// Writes those of the files that the call has made or changed.
    pub fn take_back(&self, course: &Course, lent: &Files, left: &Files) -> Result<Vec<Written>> {
        let mut written = Vec::new();
        for (name, path) in &self.relative {
            let Some(text) = left.get(name).filter(|&text| lent.get(name) != Some(text)) else {
                continue;
            };
            written.push(match text.contains(char::REPLACEMENT_CHARACTER) {
                true => Written::NotText(path.clone()),
                false => Written::Kept {
                    copy: saved::replace(course, path, text.as_bytes())?,
                    path: path.clone(),
                },
            });
        }
        Ok(written)
    }
}

impl Copies {
    /// The files that the call has changed. The copies of the others are removed.
    pub fn settle(self) -> Vec<Written> {
        let mut written = Vec::new();
        for (path, copy) in self.0 {
            match &copy {
                None if !path.is_file() => {}
                Some(copy) if fs::read(copy).ok() == fs::read(&path).ok() => {
                    // A copy too many does no harm.
                    let _ = copy.parent().map(fs::remove_dir_all);
                }
                _ => written.push(Written::Kept { path, copy }),
            }
        }
        written
    }
}

fn mentions<'v>(value: &'v Value, ty: &Type, found: &mut Vec<Mention<'v>>) {
    let types: Vec<&Type> = match (value, ty.bare()) {
        (Value::Text(text), Type::Text(kind)) => {
            let is_path = matches!(kind, TextKind::Path | TextKind::PathBuf);
            return found.push(Mention { text, is_path });
        }
        (_, Type::List(_, item)) => vec![item],
        (_, Type::Tuple(types)) => types.iter().collect(),
        (_, Type::Map(_, key, value)) => vec![key, value],
        (Value::Data(tag, _), Type::Data(data)) => {
            let variant = data.variant(&tag.name).into_iter();
            variant.flat_map(|(_, it)| &it.fields).collect()
        }
        _ => return,
    };
    for (part, ty) in value.parts().into_iter().zip(types.into_iter().cycle()) {
        mentions(part, ty, found);
    }
}

/// A relative path without `.`, and with `..` only at its start.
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

/// With its line ends as they are, since the code may have to deal with them.
fn exact_text(path: &Path) -> Result<String> {
    let read = || -> Result<String> {
        let bytes = files::read_limited(File::open(path)?, MAX_TEXT_BYTES)?;
        files::decode(&bytes)?;
        Ok(String::from_utf8(bytes)?)
    };
    read().with_context(|| format!("cannot give {} to the call", path.display()))
}

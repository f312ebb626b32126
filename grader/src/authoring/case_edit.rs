//! Changes a case file, and leaves the rest of it as its author saved it.

use crate::course::rust::program;
use crate::course::values::to_toml;
use crate::course::{Course, Function, TextFile, Value};
use crate::run::outcome::Answer;
use crate::support::diff;
use crate::support::files::{self, MAX_TEXT_BYTES};
use anyhow::{Context, Result, ensure};
use similar::{Algorithm, ChangeTag, DiffableStr};
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use toml_edit::{DocumentMut, Item, Table, TableLike};

const PANICS: &str = "panics";

/// Makes other commands that change cases wait until the result is dropped.
pub fn lock(course: &Course) -> Result<File> {
    files::create_folder(&course.cache())?;
    let path = course.cache().join("cases.lock");
    let lock = File::create(&path).and_then(|file| file.lock().map(|()| file));
    lock.with_context(|| format!("cannot lock {}", path.display()))
}

/// A part of an answer that a case can expect.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Returns,
    /// By the parameter's position.
    After(usize),
    File(String),
}

impl Part {
    /// What a case that expects nothing yet is given.
    pub fn all_of(function: &Function, answer: Answer) -> Vec<(Self, Value)> {
        let has_result = !function.returns.is_unit() || answer.returned.as_panic().is_some();
        let returns = has_result.then_some((Self::Returns, answer.returned));
        let after = (answer.after.into_iter()).map(|(at, value)| (Self::After(at), value));
        returns.into_iter().chain(after).collect()
    }

    /// Its key in a case, and the key below that, if any.
    fn keys<'a>(&'a self, function: &'a Function) -> (&'static str, Option<&'a str>) {
        match self {
            Self::Returns if function.is_program() => (program::STDOUT, None),
            Self::After(_) if function.is_program() => (program::EXIT_CODE, None),
            Self::Returns => ("returns", None),
            Self::After(position) => ("after", Some(&function.params[*position].name)),
            Self::File(name) => ("files_after", Some(name)),
        }
    }

    /// Such as `after.grid`.
    pub fn dotted_key(&self, function: &Function) -> String {
        match self.keys(function) {
            (key, None) => key.into(),
            (key, Some(inner)) => format!("{key}.{}", to_toml::key(inner)),
        }
    }

    /// The key under which a case expects this value.
    pub(crate) fn key_for(&self, function: &Function, value: &Value) -> String {
        match value.as_panic() {
            Some(_) => PANICS.into(),
            None => self.dotted_key(function),
        }
    }

    /// A value of this part, as reports want it.
    pub(crate) fn for_showing(&self, function: &Function, value: &Value, blocks: bool) -> Value {
        match self {
            Self::Returns => value.for_showing(&function.returns, blocks),
            Self::After(at) => value.for_showing(&function.params[*at].ty, blocks),
            Self::File(_) => value.clone(),
        }
    }

    pub fn spell(&self, function: &Function, value: &Value, blocks: bool) -> String {
        match (self, value) {
            _ if let Some(message) = value.as_panic() => to_toml::panic(message),
            (Self::After(at), _) => to_toml::to_toml(value, &function.params[*at].ty, blocks),
            (Self::File(_), Value::Text(text)) => to_toml::quoted(text),
            _ => to_toml::to_toml(value, &function.returns, blocks),
        }
    }

    /// Gives this part of a file's case, counted from 0, a value that is spelled already.
    pub fn set(
        &self,
        document: &mut DocumentMut,
        number: usize,
        function: &Function,
        spelled: &str,
    ) -> Result<()> {
        let case = document["case"][number].as_table_like_mut();
        let case = case.context("the case is not a table")?;
        let (table, key): (&mut dyn TableLike, _) = match self.keys(function) {
            (key, None) => (case, key),
            (key, Some(inner)) => {
                let mut dotted = Table::new();
                dotted.set_dotted(true);
                let table = case.entry(key).or_insert(Item::Table(dotted));
                (table.as_table_like_mut().context("not a table")?, inner)
            }
        };
        let mut value: toml_edit::Value = spelled.parse()?;
        match table.get_mut(key) {
            Some(Item::Value(old)) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            _ => drop(table.insert(key, Item::Value(value))),
        }
        Ok(())
    }
}

/// Has a case that expects a panic expect one with this message, or else none.
pub(crate) fn set_panic(
    document: &mut DocumentMut,
    number: usize,
    message: Option<&str>,
) -> Result<()> {
    let case = document["case"][number].as_table_like_mut();
    let case = case.context("the case is not a table")?;
    match message {
        Some(message) => case.insert(PANICS, Item::Value(to_toml::panic(message).parse()?)),
        None => case.remove(PANICS),
    };
    Ok(())
}

/// A case file's new text, not yet written.
pub struct Edit {
    path: PathBuf,
    pub file: Arc<TextFile>,
    content: String,
}

impl Edit {
    /// `old` is the file as it was read; it is empty if there was none.
    pub fn new(course: &Course, old: &TextFile, text: String) -> Result<Self> {
        let (path, name) = (course.root.join(&old.path), &old.path);
        let saved = match path.exists() {
            true => files::read(&path)?,
            false => Vec::new(),
        };
        ensure!(
            files::decode(&saved).is_ok_and(|now| now == old.text),
            "{name} changed while the solution ran; run the command again"
        );
        let content = in_style_of(str::from_utf8(&saved)?, &old.text, &text);
        ensure!(
            content.len() as u64 <= MAX_TEXT_BYTES,
            "{name} would grow past the limit of {} KiB; put some cases in another file",
            MAX_TEXT_BYTES / 1024
        );
        let file = Arc::new(TextFile {
            path: name.clone(),
            text,
        });
        Ok(Self {
            path,
            file,
            content,
        })
    }

    pub fn save(&self) -> Result<()> {
        files::write(&self.path, &self.content)
    }
}

/// `new` with the byte order mark and line ends of `saved`, which reads as `old`.
fn in_style_of(saved: &str, old: &str, new: &str) -> String {
    let body = saved.trim_start_matches('\u{feff}');
    let mut content = saved[..saved.len() - body.len()].to_owned();
    let saved_lines: Vec<&str> = body.split_inclusive('\n').collect();
    let mostly_crlf = 2 * body.matches("\r\n").count() > body.matches('\n').count();
    let line_end = if mostly_crlf { "\r\n" } else { "\n" };
    let (old, new) = (old.tokenize_lines(), new.tokenize_lines());
    let stretches = diff::stretches(Algorithm::Myers, &old, &new);
    for change in stretches.iter().flat_map(|op| op.iter_changes(&old, &new)) {
        match (change.tag(), change.old_index()) {
            (ChangeTag::Equal, Some(line)) => content += saved_lines[line],
            (ChangeTag::Insert, _) => content += &change.value().replace('\n', line_end),
            _ => {}
        }
    }
    content
}

//! Changes a case file, and leaves the rest of it as its author saved it: its comments, its layout,
//! its line ends and its byte order mark.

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
    files::lock(&course.cache().join("cases.lock"))
}

/// A part of an answer that a case can expect.
#[derive(Clone, Debug, PartialEq)]
pub enum AnswerPart {
    /// What the call returns, or its panic.
    Returns,
    /// What the call leaves in the `&mut` parameter at this position.
    After(usize),
    /// What the call leaves in the file of this name.
    File(String),
}

/// The value of one part of an answer.
pub struct AnsweredPart {
    pub part: AnswerPart,
    pub value: Value,
}

/// The key under which a case expects a part of the answer.
enum CaseKey<'a> {
    Plain(&'static str),
    /// A key in one of the case's tables, as in `after.grid`.
    InTable {
        table: &'static str,
        key: &'a str,
    },
}

impl AnswerPart {
    /// Divides an answer into the parts that a case is given if it expects nothing yet.
    pub fn all_of(function: &Function, answer: Answer) -> Vec<AnsweredPart> {
        let mut parts = Vec::new();
        if !function.returns.is_unit() || answer.returned.as_panic().is_some() {
            parts.push(AnsweredPart {
                part: Self::Returns,
                value: answer.returned,
            });
        }
        for (position, value) in answer.after {
            parts.push(AnsweredPart {
                part: Self::After(position),
                value,
            });
        }
        parts
    }

    fn key<'a>(&'a self, function: &'a Function) -> CaseKey<'a> {
        match self {
            Self::Returns if function.is_program() => CaseKey::Plain(program::STDOUT),
            Self::After(_) if function.is_program() => CaseKey::Plain(program::EXIT_CODE),
            Self::Returns => CaseKey::Plain("returns"),
            Self::After(position) => CaseKey::InTable {
                table: "after",
                key: &function.params[*position].name,
            },
            Self::File(name) => CaseKey::InTable {
                table: "files_after",
                key: name,
            },
        }
    }

    /// Spells this part's key, as in `returns` or `after.grid`.
    pub fn dotted_key(&self, function: &Function) -> String {
        match self.key(function) {
            CaseKey::Plain(key) => key.into(),
            CaseKey::InTable { table, key } => format!("{table}.{}", to_toml::key(key)),
        }
    }

    /// The key under which a case expects this value.
    pub fn key_for(&self, function: &Function, value: &Value) -> String {
        match value.as_panic() {
            Some(_) => PANICS.into(),
            None => self.dotted_key(function),
        }
    }

    /// Prepares a value of this part for a report.
    pub fn for_showing(&self, function: &Function, value: &Value, blocks: bool) -> Value {
        match self {
            Self::Returns => value.for_showing(&function.returns, blocks),
            Self::After(at) => value.for_showing(&function.params[*at].ty, blocks),
            Self::File(_) => value.clone(),
        }
    }

    /// Spells a value of this part as TOML.
    pub fn spell(&self, function: &Function, value: &Value, blocks: bool) -> String {
        if let Some(message) = value.as_panic() {
            return to_toml::panic(message);
        }
        match (self, value) {
            (Self::After(at), _) => to_toml::to_toml(value, &function.params[*at].ty, blocks),
            (Self::File(_), Value::Text(text)) => to_toml::quoted(text),
            (Self::Returns | Self::File(_), _) => {
                to_toml::to_toml(value, &function.returns, blocks)
            }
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
        set_key(document, number, &self.key(function), spelled)
    }
}

fn set_key(document: &mut DocumentMut, number: usize, key: &CaseKey, spelled: &str) -> Result<()> {
    let case = document["case"][number].as_table_like_mut();
    let case = case.context("the case is not a table")?;
    let (table, key): (&mut dyn TableLike, _) = match *key {
        CaseKey::Plain(key) => (case, key),
        CaseKey::InTable { table, key } => {
            let mut dotted = Table::new();
            dotted.set_dotted(true);
            let table = case.entry(table).or_insert(Item::Table(dotted));
            (table.as_table_like_mut().context("not a table")?, key)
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

/// Makes a case expect a panic with this message or, without a message, no panic.
pub fn set_panic(document: &mut DocumentMut, number: usize, message: Option<&str>) -> Result<()> {
    let case = document["case"][number].as_table_like_mut();
    let case = case.context("the case is not a table")?;
    match message {
        Some(message) => case.insert(PANICS, Item::Value(to_toml::panic(message).parse()?)),
        None => case.remove(PANICS),
    };
    Ok(())
}

/// A case file's new text, not yet written.
pub struct CaseFileEdit {
    path: PathBuf,
    /// The new text, as the grader reads it.
    pub file: Arc<TextFile>,
    /// The new text, with the line ends of the old file.
    content: String,
}

impl CaseFileEdit {
    /// Prepares to replace `old`, the file as it was read, which is empty if there was none.
    pub fn new(course: &Course, old: &TextFile, text: String) -> Result<Self> {
        let name = &old.path;
        let path = course.root.join(name);
        let saved = if path.exists() {
            files::read(&path)?
        } else {
            Vec::new()
        };
        ensure!(
            files::decode(&saved).is_ok_and(|present| present == old.text),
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

/// Gives `new` the byte order mark and line ends of `saved`, which reads as `old`.
fn in_style_of(saved: &str, old: &str, new: &str) -> String {
    let body = saved.trim_start_matches('\u{feff}');
    let mut content = saved[..saved.len() - body.len()].to_owned();
    let saved_lines: Vec<&str> = body.split_inclusive('\n').collect();
    let mostly_crlf = 2 * body.matches("\r\n").count() > body.matches('\n').count();
    let line_end = if mostly_crlf { "\r\n" } else { "\n" };
    let [old, new] = [old, new].map(str::tokenize_lines);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_set_however_its_table_is_written() {
        let key = CaseKey::InTable {
            table: "after",
            key: "picture",
        };
        for text in [
            "case = [{ name = 'a' }]\n",
            "case = [{ name = 'a', after = { picture = [[1]] } }]\n",
            "[[case]]\nname = 'a'\n[case.after]\npicture = [[1]]\n",
            "[[case]]\nname = 'a'\n[case.after.picture]\nrows = [[1]]\n",
            "[[case]]\nname = 'a'\nafter = {}",
        ] {
            let mut document: DocumentMut = text.parse().unwrap();
            set_key(&mut document, 0, &key, "[[9]]").unwrap();
            let wanted = "case = [{ name = 'a', after.picture = [[9]] }]".parse::<toml::Table>();
            assert_eq!(document.to_string().parse(), wanted, "{text}");
        }
    }

    #[test]
    fn kept_lines_keep_their_ends_and_new_ones_get_the_usual_end() {
        let saved = "\u{feff}# mine\r\na = 1\nb = 2\r\n";
        let old = files::decode(saved.as_bytes()).unwrap();
        let content = in_style_of(saved, &old, "# mine\na = 1\nc = 3\n\n[[case]]\n");
        assert_eq!(
            content,
            "\u{feff}# mine\r\na = 1\nc = 3\r\n\r\n[[case]]\r\n"
        );
    }
}

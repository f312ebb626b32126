//! TOML that remembers its places, and goes on reading after an error.

use super::problem::{Problem, Problems, Span, TextFile};
use crate::support::{files, words};
use serde::de::{DeserializeOwned, IntoDeserializer};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Past this many, more errors in one table help nobody and cost a pass each.
const MAX_PROBLEMS: usize = 50;

pub type Node<'t> = Spanned<DeValue<'t>>;

pub fn open(root: &Path, path: &Path) -> Result<Arc<TextFile>, Problem> {
    Ok(Arc::new(TextFile {
        path: files::relative(path, root),
        text: files::read_text(path)?,
    }))
}

/// A table whose keys are taken out as they are understood.
pub struct TomlTable<'t> {
    pub file: &'t Arc<TextFile>,
    pub span: Range<usize>,
    pub entries: DeTable<'t>,
}

impl<'t> TomlTable<'t> {
    pub fn parse(file: &'t Arc<TextFile>) -> Result<Self, Problem> {
        let table = DeTable::parse(&file.text).map_err(|error| {
            let place = Span::new(file, error.span().unwrap_or_default());
            let help = likely_cure(&file.text, place.line());
            place.problem(format!("this is not valid TOML: {}", error.message()), help)
        })?;
        Ok(Self {
            file,
            span: 0..0,
            entries: table.into_inner(),
        })
    }

    pub fn place(&self, span: Range<usize>) -> Span {
        Span::new(self.file, span)
    }

    pub fn take(&mut self, key: &str) -> Option<Node<'t>> {
        self.entries.remove(key)
    }

    /// A table of this key alone, to be read apart from the others.
    pub(crate) fn take_key(&mut self, key: &str) -> Self {
        Self {
            file: self.file,
            span: self.span.clone(),
            entries: self.entries.remove_entry(key).into_iter().collect(),
        }
    }

    /// The table under `key`, which is empty if there is none.
    pub fn take_table(&mut self, key: &str, problems: &mut Problems) -> Self {
        let help = format!("write `{key} = {{ name = value }}`");
        let table = self
            .take(key)
            .and_then(|node| problems.keep(self.child(node, &help)));
        table.unwrap_or_else(|| Self {
            file: self.file,
            span: self.span.clone(),
            entries: DeTable::new(),
        })
    }

    /// The tables written as `[[key]]`.
    pub fn take_tables(&mut self, key: &str, problems: &mut Problems) -> Vec<Self> {
        let help = format!("start each with `[[{key}]]`, in double brackets");
        let Some(node) = self.take(key) else {
            return Vec::new();
        };
        let place = self.place(node.span());
        let DeValue::Array(nodes) = node.into_inner() else {
            problems.add(place.problem(format!("`{key}` must be a list of tables"), help));
            return Vec::new();
        };
        let tables = nodes.into_iter().map(|node| self.child(node, &help));
        tables.filter_map(|table| problems.keep(table)).collect()
    }

    pub(super) fn child(&self, node: Node<'t>, help: &str) -> Result<Self, Problem> {
        let (file, span) = (self.file, node.span());
        match node.into_inner() {
            DeValue::Table(entries) => Ok(Self {
                file,
                span,
                entries,
            }),
            _ => Err(self.place(span).problem("expected a table", help)),
        }
    }

    /// Reads the keys that are left. A bad one is reported and dropped, so that the others are
    /// still checked; `None` means that a key which `T` needs is missing or bad.
    pub fn read<T: DeserializeOwned>(mut self, problems: &mut Problems) -> Option<T> {
        let mut dropped = false;
        loop {
            let table = Spanned::new(self.span.clone(), DeValue::Table(self.entries.clone()));
            let error = match T::deserialize(table.into_deserializer()) {
                Ok(value) => return Some(value),
                Err(error) => error,
            };
            let span = error.span().unwrap_or(self.span.clone());
            let removed = remove_at(&mut self.entries, &span);
            // A key that was dropped for a bad value is not missing as well.
            if removed || !dropped {
                problems.add(reworded(&self.place(span), error.message()));
            }
            dropped = true;
            if !removed || problems.0.len() > MAX_PROBLEMS {
                return None;
            }
        }
    }
}

/// For the ways in which pasting and saving spoil TOML.
fn likely_cure(text: &str, line: usize) -> &'static str {
    let line = text.split('\n').nth(line - 1).unwrap_or_default();
    if line.contains('\r') {
        "save the file with LF or CRLF line ends; it has CR alone"
    } else if line.starts_with("```") {
        "remove the lines of backticks, which belong to Markdown"
    } else if text.contains(['“', '”', '‘', '’', '\u{a0}']) {
        "TOML needs straight quotes and plain spaces; this file has typographic ones"
    } else {
        ""
    }
}

/// Removes the innermost entry that `span` points into.
fn remove_at(table: &mut DeTable, span: &Range<usize>) -> bool {
    let mut found = None;
    for (key, node) in table.iter_mut() {
        let inside = key.span().contains(&span.start) || node.span().contains(&span.start);
        if let DeValue::Table(inner) = node.get_mut()
            && remove_at(inner, span)
        {
            return true;
        }
        if inside {
            found = Some(key.clone());
        }
    }
    found.is_some_and(|key| table.remove(&key).is_some())
}

/// Serde speaks of fields and variants; people write keys and values.
fn reworded(place: &Span, message: &str) -> Problem {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let name = quoted.next().unwrap_or_default();
    if message.starts_with("unknown field") {
        place.problem(
            format!("unknown key `{name}`"),
            words::suggest(name, quoted),
        )
    } else if message.starts_with("unknown variant") {
        place.problem(
            format!("unknown value `{name}`"),
            words::suggest(name, quoted),
        )
    } else if message.starts_with("missing field") {
        place.problem(
            format!("the key `{name}` is missing"),
            format!("add `{name} = ...`"),
        )
    } else if message.starts_with("invalid type: string") && is_quoted_literal(place) {
        place.problem(message, "remove the quotes")
    } else {
        place.problem(message, "")
    }
}

/// Whether a number or a boolean is written as text.
fn is_quoted_literal(place: &Span) -> bool {
    let written = place.file.text.get(place.span.clone()).unwrap_or_default();
    let inside = written.trim_matches(['"', '\'']);
    inside.parse::<f64>().is_ok() || inside.parse::<bool>().is_ok()
}

/// Stands in a file's type for a value that is read later, by the function's own types.
#[derive(Debug, Default, serde::Deserialize)]
#[cfg_attr(
    test,
    derive(schemars::JsonSchema),
    schemars(with = "serde_json::Value", description = "", inline)
)]
pub struct ReadByType(#[allow(dead_code)] serde::de::IgnoredAny);

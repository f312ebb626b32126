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

    /// Takes the table under `key`, which is empty if there is none.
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

    /// Takes the tables that are written as `[[key]]`.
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

    fn child(&self, node: Node<'t>, help: &str) -> Result<Self, Problem> {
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
        // The spans of the tables that have lost a key.
        let mut reduced_tables = Vec::new();
        loop {
            let table = Spanned::new(self.span.clone(), DeValue::Table(self.entries.clone()));
            let error = match T::deserialize(table.into_deserializer()) {
                Ok(value) => return Some(value),
                Err(error) => error,
            };
            let span = error.span().unwrap_or(self.span.clone());
            let reduced = remove_at(&mut self.entries, &self.span, &span);
            // A key that was dropped for a bad value is not missing as well.
            let follows_from_earlier = match reduced {
                Some(_) => reduced_tables.contains(&span) && is_missing_key(error.message()),
                None => !reduced_tables.is_empty(),
            };
            if !follows_from_earlier {
                problems.add(reworded(&self.place(span), error.message()));
            }
            reduced_tables.push(reduced?);
            if problems.count() > MAX_PROBLEMS {
                return None;
            }
        }
    }
}

/// Names the cure for the ways in which pasting and saving spoil TOML.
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

/// Removes the innermost entry that `span` points into, and gives the span of the table that had it.
fn remove_at(
    table: &mut DeTable,
    table_span: &Range<usize>,
    span: &Range<usize>,
) -> Option<Range<usize>> {
    let mut found = None;
    for (key, node) in table.iter_mut() {
        let node_span = node.span();
        if let DeValue::Table(inner) = node.get_mut()
            && let Some(reduced) = remove_at(inner, &node_span, span)
        {
            return Some(reduced);
        }
        if key.span().contains(&span.start) || node_span.contains(&span.start) {
            found = Some(key.clone());
        }
    }
    table.remove(&found?)?;
    Some(table_span.clone())
}

fn is_missing_key(serde_message: &str) -> bool {
    serde_message.starts_with("missing field")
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
    } else if is_missing_key(message) {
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

/// Finds the bytes of the TOML string `written` that stand for `part` of its `text`, which quotes and
/// escapes shift. Bare text is written as it is.
pub(crate) fn span_in_string(written: &str, text: &str, part: Range<usize>) -> Range<usize> {
    if written == text {
        return part;
    }
    let mut spans = character_spans(written).skip(text[..part.start].chars().count());
    let first = spans.next().unwrap_or(0..written.len());
    match text[part].chars().count() {
        0 => first.start..first.start,
        1 => first,
        length => first.start..spans.nth(length - 2).map_or(first.end, |last| last.end),
    }
}

/// The span of each character of a valid string, and then those of its closing quotes.
fn character_spans(written: &str) -> impl Iterator<Item = Range<usize>> {
    let has_escapes = written.starts_with('"');
    let openings = ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"];
    let inside = openings
        .iter()
        .find_map(|opening| written.strip_prefix(opening));
    let mut rest = inside.unwrap_or(written);
    std::iter::from_fn(move || {
        let escape = |text: &str| {
            text.strip_prefix('\\')
                .filter(|_| has_escapes)?
                .chars()
                .next()
        };
        // A backslash at the end of a line joins it to the next.
        while escape(rest).is_some_and(char::is_whitespace) {
            rest = rest[1..].trim_start_matches([' ', '\t', '\r', '\n']);
        }
        let length = match escape(rest) {
            Some('x') => 4,
            Some('u') => 6,
            Some('U') => 10,
            Some(_) => 2,
            None => rest.chars().next()?.len_utf8(),
        };
        let start = written.len() - rest.len();
        rest = rest.get(length..)?;
        Some(start..start + length)
    })
}

/// Stands in a file's type for a value that is read later, by the function's own types.
#[derive(Debug, Default, serde::Deserialize)]
#[cfg_attr(
    test,
    derive(schemars::JsonSchema),
    schemars(with = "serde_json::Value", description = "", inline)
)]
pub struct ReadByType(#[allow(dead_code)] serde::de::IgnoredAny);

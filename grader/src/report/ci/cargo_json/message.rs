//! One line of Cargo's JSON, with every field that the crate `cargo_metadata` asks for. rust-analyzer
//! reads with that crate, and silently drops a line that lacks one.

use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::course::TextFile;
use crate::judge::suspect::MarkedLine;
use crate::report::ci::plain_text;
use crate::report::explanation::compiler;
use crate::support::files;
use serde_json::{Value as Json, json};
use std::ops::Range;
use std::path::Path;

/// rust-analyzer keeps messages by package. With one name for all of the grader's, each check
/// replaces those of the last.
const PACKAGE: &str = "grader";

pub struct Message {
    level: Level,
    code: Option<String>,
    text: String,
    place: Option<Place>,
}

#[derive(Clone, Copy)]
pub enum Level {
    Error,
    Warning,
    Note,
}

/// What a message is about. Its code lets a program, or `rust-analyzer.check.ignore`, tell them apart.
#[derive(Clone, Copy)]
pub enum Topic {
    Score,
    Failure,
    Suspect,
    Remark,
    Advice,
    NotChecked,
}

/// The code to underline.
#[derive(Clone)]
pub struct Place {
    line: MarkedLine,
    /// How many bytes of the file stand before the line.
    line_start: usize,
}

/// The line that ends the messages.
pub fn finished(success: bool) -> String {
    json!({"reason": "build-finished", "success": success}).to_string() + "\n"
}

impl Message {
    pub fn new(level: Level, topic: Topic, text: String) -> Self {
        let name = match topic {
            Topic::Score => "score",
            Topic::Failure => "failure",
            Topic::Suspect => "suspect",
            Topic::Remark => "remark",
            Topic::Advice => "advice",
            Topic::NotChecked => "not_checked",
        };
        Self {
            level,
            // rust-analyzer names what stands before `::` as the source, in place of the compiler.
            code: Some(format!("grader::{name}")),
            text,
            place: None,
        }
    }

    /// The compiler's drawing stands in for its labels, which a verdict does not keep.
    pub fn of_compiler(error: &Diagnostic) -> Self {
        let drawing = compiler::lines(&Diagnostic {
            advice: None,
            ..error.clone()
        });
        let title = error.message.lines().next().unwrap_or_default();
        let below_title = drawing.get(1..).unwrap_or_default();
        Self {
            level: Level::Error,
            code: error.code.clone(),
            text: format!("{title}\n{}", below_title.join("\n")),
            place: None,
        }
    }

    pub fn at(self, place: Place) -> Self {
        let place = Some(place);
        Self { place, ..self }
    }

    pub fn line(&self) -> String {
        let level = match self.level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "note",
        };
        let text = plain_text::bounded(&self.text);
        let arrow = (self.place.as_ref()).map(|place| format!(" --> {}\n", place.line.location));
        let line = json!({
            "reason": "compiler-message",
            "package_id": PACKAGE,
            "manifest_path": "Cargo.toml",
            "target": {
                "kind": ["lib"], "crate_types": ["lib"], "name": PACKAGE, "src_path": "",
                "edition": "2024", "doc": false, "doctest": false, "test": false,
            },
            "message": {
                "$message_type": "diagnostic",
                "level": level,
                "code": self.code.as_ref().map(|code| json!({"code": code, "explanation": null})),
                "message": text,
                "spans": Vec::from_iter(self.place.iter().map(Place::span)),
                "children": [],
                "rendered": format!("{level}: {text}\n{}", arrow.unwrap_or_default()),
            },
        });
        plain_text::json_for_log(&line.to_string()) + "\n"
    }
}

impl Place {
    /// All of a line but its indentation, if the file has that line.
    pub fn line(root: &Path, location: &Location) -> Option<Self> {
        let file = TextFile {
            path: location.file.clone(),
            text: files::read_text(&root.join(&location.file)).ok()?,
        };
        let line = MarkedLine::whole(&file, location.line)?;
        Some(Self::marked(root, &line))
    }

    pub fn marked(root: &Path, line: &MarkedLine) -> Self {
        // Decoded text would lack the carriage returns.
        let path = root.join(&line.location.file);
        let bytes = files::read_if_within(&path, files::MAX_TEXT_BYTES).unwrap_or_default();
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let earlier = lines.take(line.location.line.saturating_sub(1) as usize);
        Self {
            line_start: earlier.map(<[u8]>::len).sum(),
            line: line.clone(),
        }
    }

    /// The file keeps the name that it is given by, as an editor may know it only through a link.
    pub fn top_of(file: &Path) -> Self {
        let location = Location {
            file: file.to_string_lossy().into(),
            line: 1,
        };
        Self::line(Path::new(""), &location).unwrap_or(Self {
            line: MarkedLine {
                location,
                text: String::new(),
                marked: 0..0,
            },
            line_start: 0,
        })
    }

    pub fn of_error(root: &Path, error: &Diagnostic) -> Option<Self> {
        let mut place = Self::line(root, error.locations.first()?)?;
        let MarkedLine { text, marked, .. } = &mut place.line;
        let byte_at = |column: u32| {
            let character = text.char_indices().nth(column.saturating_sub(1) as usize);
            character.map_or(text.len(), |(byte, _)| byte)
        };
        let start = error.column.map_or(marked.start, byte_at);
        *marked = start..error.end_column.map_or(marked.end, byte_at).max(start);
        Some(place)
    }

    /// Columns count characters from 1. With the line's text, rust-analyzer converts them to the
    /// editor's own unit.
    fn span(&self) -> Json {
        let MarkedLine {
            location,
            text,
            marked: Range { start, end },
        } = &self.line;
        let [first, behind] = [start, end].map(|&byte| text[..byte].chars().count() + 1);
        json!({
            "file_name": location.file,
            "byte_start": self.line_start + start,
            "byte_end": self.line_start + end,
            "line_start": location.line,
            "line_end": location.line,
            "column_start": first,
            "column_end": behind,
            "is_primary": true,
            "text": [{"text": text, "highlight_start": first, "highlight_end": behind}],
            "label": null,
            "suggested_replacement": null,
            "suggestion_applicability": null,
            "expansion": null,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_bytes_count_from_the_start_of_the_file() {
        let root = tempfile::tempdir().unwrap();
        let code = "// é\r\n  let é = wrong;\r\n";
        files::write_unsynced(&root.path().join("lib.rs"), code).unwrap();
        let error = Diagnostic {
            locations: vec![Location {
                file: "lib.rs".into(),
                line: 2,
            }],
            column: Some(11),
            end_column: Some(16),
            ..Diagnostic::error(String::new())
        };
        let span = Place::of_error(root.path(), &error).unwrap().span();
        let number = |field: &str| span[field].as_u64().unwrap() as usize;
        assert_eq!(&code[number("byte_start")..number("byte_end")], "wrong");
        assert_eq!([number("column_start"), number("column_end")], [11, 16]);
    }
}

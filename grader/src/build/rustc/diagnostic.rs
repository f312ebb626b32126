//! The compiler's errors and warnings, read from its JSON.

use crate::support::lifeline::Lifeline;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::Path;

/// The compiler's codes for a library that it cannot load.
const UNLOADABLE_LIBRARY: [&str; 6] = ["E0460", "E0461", "E0463", "E0464", "E0514", "E0786"];

/// The compiler quotes a refusal of the operating system with these words.
const SYSTEM_ERROR: &str = "(os error";

/// A line of someone's code. The file is named from the course's root.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

/// An error or a warning about some code. Stored verdicts hold these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diagnostic {
    pub is_error: bool,
    /// The compiler's name for this kind of message, such as `E0308` or `unused_must_use`.
    pub code: Option<String>,
    pub message: String,
    /// The compiler's own drawing, without colour.
    pub rendered: String,
    /// Every line that the message points at, the main one first.
    pub locations: Vec<Location>,
    /// The character of the main line at which the message points, counted from 1.
    pub column: Option<u32>,
    /// The character behind the code that the message points at, if that ends on the main line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_column: Option<u32>,
    /// The places of an error that have words of their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<SpanLabel>,
    /// The grader's picture of an error of the borrow checker.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Box<OwnershipPicture>>,
    /// The grader's own sentence, which stands under the drawing.
    pub advice: Option<String>,
    /// Whether a faulty machine could give this error for right code, as a crash, a limit, the
    /// linker or an unreadable file can.
    pub is_doubtful: bool,
}

/// Lines and characters count from 1, and the end is behind the code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpanLabel {
    pub location: Location,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub is_main: bool,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnershipPicture {
    pub lifeline: Lifeline,
    /// The lines to draw, with their numbers.
    pub code: Vec<(u32, String)>,
}

impl Diagnostic {
    /// An error that the grader finds before the compiler can.
    pub fn error(message: String) -> Self {
        Self {
            is_error: true,
            code: None,
            rendered: format!("error: {message}\n"),
            message,
            locations: Vec::new(),
            column: None,
            end_column: None,
            labels: Vec::new(),
            picture: None,
            advice: None,
            is_doubtful: false,
        }
    }

    /// The error for a compiler that has failed without pointing at a line.
    pub(super) fn unfinished(last_words: &str) -> Self {
        let message = format!("the compiler could not finish with this code\n{last_words}");
        Self {
            is_doubtful: true,
            ..Self::error(message.trim_end().into())
        }
    }

    /// Reads one line of the compiler's output. Other output gives `None`, as do the closing lines
    /// that only count the messages.
    pub fn parse(line: &str) -> Option<Self> {
        let mut json: JsonMessage = serde_json::from_str(line).ok()?;
        let is_error = json.level.starts_with("error");
        if json.spans.is_empty() && (!is_error || json.message.starts_with("aborting due")) {
            return None;
        }
        json.spans.sort_by_key(|span| !span.is_primary);
        let spans = json.spans_in_own_code();

        let mut rendered = json.rendered.clone()?;
        let mut locations = Vec::new();
        for span in &spans {
            // On Windows, a module's file is drawn as `01_name/src\helper.rs`.
            let file = span.file_name.replace('\\', "/");
            if file != span.file_name {
                rendered = rendered.replace(&span.file_name, &file);
            }
            locations.push(Location {
                file,
                line: span.line_start,
            });
        }
        let labelled = json.spans.iter().filter(|_| is_error);
        let mut diagnostic = Self {
            is_error,
            labels: labelled.filter_map(JsonSpan::labelled).collect(),
            picture: None,
            column: spans.first().map(|span| span.column_start),
            end_column: spans
                .first()
                .filter(|span| span.line_end == span.line_start)
                .map(|span| span.column_end),
            code: json.code.map(|code| code.code),
            message: json.message,
            rendered,
            locations,
            advice: None,
            is_doubtful: false,
        };
        diagnostic.is_doubtful = diagnostic.message.contains(SYSTEM_ERROR)
            || diagnostic.has_code_among(&UNLOADABLE_LIBRARY);
        Some(diagnostic)
    }

    pub fn has_code(&self, code: &str) -> bool {
        self.code.as_deref() == Some(code)
    }

    pub fn has_code_among(&self, codes: &[&str]) -> bool {
        codes.iter().any(|code| self.has_code(code))
    }

    /// The pieces of code that the message quotes between backticks.
    pub fn quoted(&self) -> impl Iterator<Item = &str> {
        self.message.split('`').skip(1).step_by(2)
    }

    /// The compiler's drawing with the grader's advice under it, for formats of plain text.
    pub fn with_advice(&self) -> String {
        match &self.advice {
            Some(advice) => format!("{}\nadvice: {advice}\n\n", self.rendered.trim_end()),
            None => self.rendered.clone(),
        }
    }

    /// Whether this is an error about the code, and not about the compiler's own work.
    pub(super) fn blames_the_code(&self) -> bool {
        self.is_error && (!self.locations.is_empty() || self.code.is_some())
    }
}

#[derive(Deserialize)]
struct JsonMessage {
    level: String,
    message: String,
    code: Option<JsonCode>,
    rendered: Option<String>,
    spans: Vec<JsonSpan>,
    #[serde(default)]
    children: Vec<JsonNote>,
}

#[derive(Deserialize)]
struct JsonNote {
    spans: Vec<JsonSpan>,
}

#[derive(Deserialize)]
struct JsonCode {
    code: String,
}

#[derive(Deserialize)]
struct JsonSpan {
    file_name: String,
    line_start: u32,
    column_start: u32,
    line_end: u32,
    column_end: u32,
    is_primary: bool,
    label: Option<String>,
    expansion: Option<Box<JsonExpansion>>,
}

#[derive(Deserialize)]
struct JsonExpansion {
    span: JsonSpan,
}

impl JsonMessage {
    /// The message's own spans, and then those of its notes. A note cannot be the main place.
    fn spans_in_own_code(&self) -> Vec<&JsonSpan> {
        if self.spans.is_empty() {
            return Vec::new();
        }
        let of_notes = self.children.iter().flat_map(|note| &note.spans);
        let spans = self.spans.iter().chain(of_notes);
        spans.map(JsonSpan::outside_library_macros).collect()
    }
}

impl JsonSpan {
    fn labelled(&self) -> Option<SpanLabel> {
        let place = self.outside_library_macros();
        Some(SpanLabel {
            location: Location {
                file: place.file_name.replace('\\', "/"),
                line: place.line_start,
            },
            column: place.column_start,
            end_line: place.line_end,
            end_column: place.column_end,
            is_main: self.is_primary,
            text: self.label.clone()?,
        })
    }

    /// The lines of a library's macro are of no use to whoever called it, so this gives the call.
    fn outside_library_macros(&self) -> &Self {
        let mut span = self;
        while let Some(expansion) = &span.expansion
            && Path::new(&span.file_name).has_root()
        {
            span = &expansion.span;
        }
        span
    }
}

#[cfg(test)]
mod tests {
    use super::Diagnostic;
    use serde_json::{Value, json};

    fn span(file: &str, line: u32, column: u32, is_primary: bool) -> Value {
        json!({"file_name": file, "line_start": line, "column_start": column,
            "line_end": line, "column_end": column + 1, "is_primary": is_primary})
    }

    fn error(message: &str, code: Option<&str>, spans: &[Value]) -> Option<Diagnostic> {
        let line = json!({"level": "error", "message": message, "rendered": "drawing\n",
            "code": code.map(|code| json!({"code": code})), "spans": spans});
        Diagnostic::parse(&line.to_string())
    }

    #[test]
    fn the_main_place_is_the_call_of_a_librarys_macro() {
        let mut in_macro = span("/rustc/macros.rs", 90, 2, true);
        in_macro["expansion"] = json!({"span": span("a/src/lib.rs", 7, 13, false)});
        let spans = [span("a/src/lib.rs", 3, 5, false), in_macro];
        let error = error("mismatched types", Some("E0308"), &spans).unwrap();
        let places: Vec<String> = error.locations.iter().map(ToString::to_string).collect();
        assert_eq!(places, ["a/src/lib.rs:7", "a/src/lib.rs:3"]);
        assert_eq!(error.column, Some(13));
    }

    #[test]
    fn only_unreadable_files_and_libraries_are_doubtful() {
        let is_doubtful = |message, code| error(message, code, &[]).unwrap().is_doubtful;
        assert!(is_doubtful("couldn't read a: no room (os error 28)", None));
        assert!(is_doubtful("can't find crate for `std`", Some("E0463")));
        assert!(!is_doubtful("mismatched types", Some("E0308")));
        assert!(error("aborting due to 1 previous error", None, &[]).is_none());
    }
}

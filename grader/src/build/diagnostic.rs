//! What the compiler says, read from its JSON.

use serde::{Deserialize, Serialize};

/// A line of someone's code. The file is named from the course's root.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diagnostic {
    pub is_error: bool,
    /// Such as `E0308` or `unused_must_use`; empty if there is none.
    pub code: String,
    pub message: String,
    /// The compiler's own drawing, without colour.
    pub rendered: String,
    /// Every line that it points at, the main one first.
    pub locations: Vec<Location>,
}

#[derive(Deserialize)]
struct Reported {
    level: String,
    message: String,
    code: Option<Code>,
    rendered: Option<String>,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: u32,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Diagnostic {
    /// An error that the grader finds before the compiler can.
    pub fn error(message: String) -> Self {
        Self {
            is_error: true,
            code: String::new(),
            rendered: format!("error: {message}\n"),
            message,
            locations: Vec::new(),
        }
    }

    /// `None` for other output, and for closing lines that only count the rest.
    pub fn parse(line: &str) -> Option<Self> {
        let mut reported: Reported = serde_json::from_str(line).ok()?;
        let is_error = reported.level.starts_with("error");
        if reported.spans.is_empty() && (!is_error || reported.message.starts_with("aborting due"))
        {
            return None;
        }
        reported.spans.sort_by_key(|span| !span.is_primary);
        let locations = reported.spans.iter().map(|mut span| {
            // A library macro's own lines are of no use to the one who called it.
            while let Some(expansion) = &span.expansion
                && std::path::Path::new(&span.file_name).has_root()
            {
                span = &expansion.span;
            }
            Location {
                file: span.file_name.replace('\\', "/"),
                line: span.line_start,
            }
        });
        Some(Self {
            is_error,
            locations: locations.collect(),
            code: reported.code.map(|code| code.code).unwrap_or_default(),
            message: reported.message,
            rendered: reported.rendered?,
        })
    }

    /// Whether this error is about the code, and not about the machine that compiled it.
    pub fn blames_the_code(&self) -> bool {
        self.is_error && (!self.locations.is_empty() || !self.code.is_empty())
    }
}

//! What the compiler says, read from its JSON.

use serde::{Deserialize, Serialize};

/// How the message of a [`Diagnostic::unfinished`] starts.
const UNFINISHED: &str = "the compiler could not finish with this code";

/// Starts the grader's own sentence, at the end of a drawing.
const ADVICE: &str = "\nadvice: ";

/// The compiler's codes for a library that it cannot load.
const UNLOADABLE: [&str; 6] = ["E0460", "E0461", "E0463", "E0464", "E0514", "E0786"];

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
    #[serde(default)]
    children: Vec<Note>,
}

#[derive(Deserialize)]
struct Note {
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

    /// For a compiler that failed and pointed at no line.
    pub(crate) fn unfinished(why: &str) -> Self {
        Self::error(format!("{UNFINISHED}\n{why}").trim_end().into())
    }

    pub(crate) fn add_advice(&mut self, sentence: &str) {
        self.rendered = format!("{}{ADVICE}{sentence}\n\n", self.rendered.trim_end());
    }

    /// The compiler's drawing, and the grader's sentence under it.
    pub(crate) fn drawing_and_advice(&self) -> (&str, Option<&str>) {
        match self.rendered.trim_end().rsplit_once(ADVICE) {
            Some((drawing, advice)) => (drawing, Some(advice)),
            None => (self.rendered.trim_end(), None),
        }
    }

    /// What the compiler or the linker said, without the grader's guess at the cause.
    pub(crate) fn own_words(&self) -> &str {
        let words = self.message.strip_prefix(UNFINISHED);
        words.unwrap_or(&self.rendered).trim()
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
        let notes = (reported.children.iter()).filter(|_| !reported.spans.is_empty());
        let spans = reported.spans.iter();
        let mut rendered = reported.rendered?;
        let locations = spans
            .chain(notes.flat_map(|note| &note.spans))
            .map(|mut span| {
                // A library macro's own lines are of no use to the one who called it.
                while let Some(expansion) = &span.expansion
                    && std::path::Path::new(&span.file_name).has_root()
                {
                    span = &expansion.span;
                }
                let file = span.file_name.replace('\\', "/");
                // On Windows, a module's file is drawn as `01_name/src\helper.rs`.
                if file != span.file_name {
                    rendered = rendered.replace(&span.file_name, &file);
                }
                Location {
                    file,
                    line: span.line_start,
                }
            });
        Some(Self {
            is_error,
            locations: locations.collect(),
            code: reported.code.map(|code| code.code).unwrap_or_default(),
            message: reported.message,
            rendered,
        })
    }

    /// Whether a faulty machine could give this error for right code.
    pub(crate) fn is_doubtful(&self) -> bool {
        may_be_the_machines(&self.message) || UNLOADABLE.contains(&&*self.code)
    }

    /// Whether this error is about the code, and not about the machine that compiled it.
    pub fn blames_the_code(&self) -> bool {
        self.is_error && (!self.locations.is_empty() || !self.code.is_empty())
    }
}

/// Whether an error's text is of a crash, a limit, the linker or an unreadable file.
pub(crate) fn may_be_the_machines(error: &str) -> bool {
    error.contains(UNFINISHED) || error.contains("(os error")
}

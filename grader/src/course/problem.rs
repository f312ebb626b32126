//! Errors in a course, each tied to the place that must change.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A file of the course, as it was read.
#[derive(Debug, Default)]
pub struct TextFile {
    /// The path from the course's root, with forward slashes.
    pub path: String,
    pub text: String,
}

/// A range of bytes in a file.
#[derive(Clone, Debug)]
pub struct Span {
    pub file: Arc<TextFile>,
    pub span: Range<usize>,
}

impl Span {
    pub fn new(file: &Arc<TextFile>, span: Range<usize>) -> Self {
        let file = Arc::clone(file);
        Self { file, span }
    }

    pub fn line(&self) -> usize {
        let before = self.file.text.bytes().take(self.span.start);
        1 + before.filter(|&byte| byte == b'\n').count()
    }

    pub fn problem(&self, message: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem::new(message, help).at(self.clone())
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.path, self.line())
    }
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub place: Option<Span>,
    pub message: String,
    /// The cure, unless the message already holds it.
    pub help: String,
}

impl Problem {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            place: None,
            message: message.into(),
            help: help.into(),
        }
    }

    pub fn at(self, place: Span) -> Self {
        let place = Some(place);
        Self { place, ..self }
    }
}

impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        Self::new(format!("{error:#}"), "")
    }
}

/// Everything that is wrong, gathered so that one run shows it all.
#[derive(Clone, Debug, Default)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        self.0.push(problem);
    }

    pub fn add_all(&mut self, others: &Self) {
        self.0.extend_from_slice(&others.0);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Notes a failure, and lets the caller go on without the value.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        result.map_err(|error| self.0.extend(error.into().0)).ok()
    }

    /// Gives `value` if nothing is wrong, and else each problem once, in the order of their places.
    pub fn or<T>(mut self, value: T) -> Result<T, Self> {
        let key = |problem: &Problem| {
            let place = problem.place.as_ref();
            let place = place.map(|place| (place.file.path.clone(), place.span.start));
            (place, problem.message.clone())
        };
        self.0.sort_by_cached_key(key);
        self.0.dedup_by_key(|problem| key(problem));
        if self.0.is_empty() {
            Ok(value)
        } else {
            Err(self)
        }
    }

    /// Does the same as `or`, for a value that is missing only if something is wrong.
    pub fn or_some<T>(self, value: Option<T>) -> Result<T, Self> {
        self.or(value)?.ok_or_else(Self::default)
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl From<anyhow::Error> for Problems {
    fn from(error: anyhow::Error) -> Self {
        error
            .downcast()
            .unwrap_or_else(|error| Problem::from(error).into())
    }
}

impl From<Problem> for anyhow::Error {
    fn from(problem: Problem) -> Self {
        Problems::from(problem).into()
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, problem) in self.0.iter().enumerate() {
            f.write_str(if number == 0 { "" } else { "\n" })?;
            if let Some(place) = &problem.place {
                write!(f, "{place}: ")?;
            }
            f.write_str(&problem.message)?;
            if !problem.help.is_empty() {
                write!(f, " ({})", problem.help)?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Problems {}

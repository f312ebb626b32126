//! A sentence about a failure, with what it points at. The course's rules make findings, and so do
//! the judge and diagnosis.

use crate::build::rustc::diagnostic::Location;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub sentence: String,
    pub points_at: Option<Pointer>,
}

/// What a finding is about, so that a report can show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pointer {
    /// A line of someone's code.
    Line(Location),
    Cells {
        /// The grid that the cells lie in. There is none if the rule that names them takes no grid.
        grid: Option<Subject>,
        /// Each cell is a row and a column.
        cells: Vec<(usize, usize)>,
    },
}

/// A part of a call that a report can draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// The argument of this name, as it went in.
    Argument(String),
    Result,
    /// The `&mut` argument of this name, as the call left it.
    After(String),
    /// The file of this name, as the call left it.
    File(String),
}

impl Finding {
    /// Makes a finding that points at nothing.
    pub fn saying(sentence: impl Into<String>) -> Self {
        Self {
            sentence: sentence.into(),
            points_at: None,
        }
    }

    /// Points the finding at a line, if the line is known.
    pub fn at(self, line: impl Into<Option<Location>>) -> Self {
        Self {
            points_at: line.into().map(Pointer::Line),
            ..self
        }
    }

    pub fn location(&self) -> Option<&Location> {
        match &self.points_at {
            Some(Pointer::Line(location)) => Some(location),
            Some(Pointer::Cells { .. }) | None => None,
        }
    }

    /// The cells that the finding points at in this part of the call.
    pub fn cells_in(&self, subject: &Subject) -> &[(usize, usize)] {
        match &self.points_at {
            Some(Pointer::Cells { grid, cells }) if grid.as_ref() == Some(subject) => cells,
            _ => &[],
        }
    }
}

//! A sentence about a failure, with what it points at. The course's rules make findings, and so do
//! the judge and diagnosis.

use crate::build::rustc::diagnostic::Location;
use crate::course::rust::function::{EXIT_CODE_POSITION, Function};
use crate::course::values::types::{TextKind, Type};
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
    /// What the function returned.
    Result,
    /// The `&mut` argument of this name, as the call left it.
    After(String),
    /// The file of this name, as the call left it.
    File(String),
    /// A program's standard output.
    Stdout,
    /// The code with which a program ended.
    ExitCode,
}

impl Subject {
    /// What `Answer::returned` holds after a call of `function`.
    pub fn returned_by(function: &Function) -> Self {
        if function.is_program() {
            Self::Stdout
        } else {
            Self::Result
        }
    }

    /// What `Answer::after` holds at this position after a call of `function`.
    pub fn left_by(function: &Function, position: usize) -> Self {
        if function.is_exit_code(position) {
            Self::ExitCode
        } else {
            Self::After(function.params[position].name.clone())
        }
    }

    /// The position of the parameter that carries this part, if a parameter does.
    pub fn position(&self, function: &Function) -> Option<usize> {
        match self {
            Self::Argument(name) | Self::After(name) => function.param(name),
            Self::ExitCode => Some(EXIT_CODE_POSITION),
            Self::Result | Self::File(_) | Self::Stdout => None,
        }
    }

    pub fn ty<'f>(&self, function: &'f Function) -> &'f Type {
        match (self, self.position(function)) {
            (Self::File(_), _) => &Type::Text(TextKind::String),
            (_, Some(position)) => &function.params[position].ty,
            (_, None) => &function.returns,
        }
    }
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

//! What the numbers in a recording stand for.
//!
//! A probe sends only a number. Each kind of number is a position in one list of the [`CodeMap`].

use crate::build::rustc::diagnostic::Location;
use crate::course::TextFile;
use std::collections::BTreeSet;

pub(crate) type FileId = usize;
pub(crate) type FunctionId = usize;
pub(crate) type SiteId = usize;
pub(crate) type LoopId = usize;
pub(crate) type VariableId = usize;
pub(crate) type AccessId = usize;

#[derive(Default)]
pub(crate) struct CodeMap {
    pub files: Vec<TextFile>,
    pub functions: Vec<ProbedFunction>,
    pub sites: Vec<Site>,
    pub loops: Vec<ProbedLoop>,
    pub variable_names: Vec<String>,
    pub accesses: Vec<GridAccess>,
}

/// A function or a closure.
pub(crate) struct ProbedFunction {
    pub name: String,
    /// Only a closure has this: the function or closure that it stands in.
    pub within: Option<FunctionId>,
}

/// A place where a step can be.
pub(crate) struct Site {
    pub file: FileId,
    pub line: u32,
    pub kind: SiteKind,
    /// The variables that can be named here, the oldest first.
    pub scope: Vec<VariableId>,
    /// The loops around the place in its function, the outermost first.
    pub loops: Vec<LoopId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SiteKind {
    Statement,
    /// The start of a turn of the site's innermost loop.
    Turn,
    Return,
    /// The last expression of a function that has no `return`.
    OnlyResult,
    /// The closing brace of a function that has no result.
    End,
}

pub(crate) struct ProbedLoop {
    pub file: FileId,
    pub line: u32,
    pub is_for: bool,
    /// The variables that each turn binds anew.
    pub variables: Vec<VariableId>,
    /// The names in the loop's condition, and in the conditions of the branches that leave it.
    pub deciding_names: BTreeSet<String>,
}

/// An expression such as `grid[row][col]`.
pub(crate) struct GridAccess {
    /// The grid as it is written, such as `grid` or `self.cells`.
    pub grid: String,
    pub kind: AccessKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AccessKind {
    Read,
    Write,
}

impl CodeMap {
    pub fn location(&self, file: FileId, line: u32) -> Location {
        Location {
            file: self.files[file].path.clone(),
            line,
        }
    }
}

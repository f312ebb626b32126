//! What the numbers in a recording stand for.

use crate::build::rustc::diagnostic::Location;
use crate::course::TextFile;
use std::collections::BTreeSet;

#[derive(Default)]
pub(crate) struct CodeMap {
    pub files: Vec<TextFile>,
    pub functions: Vec<Function>,
    pub sites: Vec<Site>,
    pub loops: Vec<Loop>,
    /// Their names.
    pub variables: Vec<String>,
    pub accesses: Vec<Access>,
}

pub(crate) struct Function {
    pub name: String,
    /// For a closure: the function or closure that it stands in.
    pub within: Option<usize>,
}

/// A place where a step can be.
pub(crate) struct Site {
    pub file: usize,
    pub line: u32,
    pub kind: SiteKind,
    /// The variables that have a name here, the oldest first.
    pub scope: Vec<usize>,
    /// Those around it in its function, the outermost first.
    pub loops: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SiteKind {
    Statement,
    /// The start of a turn of its innermost loop.
    Turn,
    Return,
    /// The last expression of a function without a `return`.
    OnlyResult,
    /// The closing brace of a function without a result.
    End,
}

pub(crate) struct Loop {
    pub file: usize,
    pub line: u32,
    pub is_for: bool,
    /// Those that each turn binds anew.
    pub variables: Vec<usize>,
    /// The names in its condition, and in those of the branches that leave it.
    pub deciding: BTreeSet<String>,
}

/// An expression such as `grid[row][col]`.
pub(crate) struct Access {
    /// Such as `grid` or `self.cells`.
    pub grid: String,
    pub is_write: bool,
}

impl CodeMap {
    pub fn location(&self, file: usize, line: u32) -> Location {
        let file = self.files[file].path.clone();
        Location { file, line }
    }
}

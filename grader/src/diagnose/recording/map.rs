//! What the numbers in a recording stand for, and what the compiler knows at each place.
//!
//! A probe sends only a number. Each kind of number is a position in one list of the [`CodeMap`].

use crate::build::rustc::diagnostic::Location;
use crate::course::TextFile;
use crate::support::lifeline::Sharing;
use std::collections::BTreeSet;

pub(crate) type FileId = usize;
pub(crate) type FunctionId = usize;
pub(crate) type SiteId = usize;
pub(crate) type LoopId = usize;
pub(crate) type VariableId = usize;
pub(crate) type AccessId = usize;
pub(crate) type MoveId = usize;
pub(crate) type LoanId = usize;

#[derive(Default)]
pub(crate) struct CodeMap {
    pub files: Vec<TextFile>,
    pub functions: Vec<ProbedFunction>,
    pub sites: Vec<Site>,
    pub loops: Vec<ProbedLoop>,
    pub variables: Vec<DeclaredVariable>,
    pub accesses: Vec<GridAccess>,
    pub moves: Vec<ValueMove>,
    pub loans: Vec<Loan>,
    /// Whether the code may have values that change behind a shared reference, as a `RefCell` does.
    pub may_share_state: bool,
}

/// A function or a closure.
pub(crate) struct ProbedFunction {
    pub name: String,
    pub is_closure: bool,
    pub parameters: Vec<VariableId>,
}

pub(crate) struct DeclaredVariable {
    pub name: String,
    pub line: u32,
    pub function: FunctionId,
    pub binding: BindingKind,
    pub is_mutable: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BindingKind {
    Parameter,
    Let,
    /// The pattern of an arm, a `for` or an `if let` binds it.
    Pattern,
}

/// A place where a step can be. The variables are read there.
pub(crate) struct Site {
    pub file: FileId,
    pub function: FunctionId,
    pub line: u32,
    pub kind: SiteKind,
    /// The variables that can be named here, the oldest first.
    pub scope: Vec<VariableAtSite>,
    /// The loops around the place in its function, the outermost first.
    pub loops: Vec<LoopId>,
    /// The moves that may lie between the site before and this one.
    pub moves_just_before: Vec<MoveId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SiteKind {
    Statement,
    /// The start of a turn of the site's innermost loop.
    Turn,
    Return,
    /// The last expression of a function that has no `return`.
    OnlyResult,
    /// The function's result is worked out. The step stays on the line that has done so.
    AfterResult,
    /// The closing brace of a function that has no result.
    End,
}

#[derive(Clone, Copy)]
pub(crate) struct VariableAtSite {
    pub id: VariableId,
    pub standing: Standing,
    pub need: Need,
    /// The most that the code up to the next site does with it.
    pub next_use: Option<Manner>,
}

/// What the compiler allows to be done with a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    Live,
    Lent(LoanId),
    /// Some way to this site moves it. Only a recording tells whether that way was taken.
    Moved(MoveId),
    /// It is declared, and may have no value yet.
    Unset,
    /// It is not used again, and to read it would lengthen a loan that it holds.
    Spent,
    /// No probe can look at it here.
    Unknown,
}

/// Whether the code itself still needs a variable's value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    /// Its last use lies just before this site, or before one that this leads to.
    JustUsed,
    NoMore,
    Later,
}

/// How an expression uses a variable, from the most harmless way on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Manner {
    /// It stands behind a plain `&`.
    Borrowed,
    /// It stands as a value. That changes it only if it holds a `&mut`.
    Passed,
    /// It stands behind `&mut`, before a method, or in an unknown macro.
    MaybeChanged,
    Assigned,
    Moved,
}

pub(crate) struct ValueMove {
    pub variable: VariableId,
    pub line: u32,
    pub to: Option<Receiver>,
    /// Whether only a field moves.
    pub is_partial: bool,
    /// Each pair of sites between which every way leads through the move.
    pub between: BTreeSet<(SiteId, SiteId)>,
}

pub(crate) struct Loan {
    pub variable: VariableId,
    pub sharing: Sharing,
    pub holder: Option<Receiver>,
    /// The byte at which the loan is made, which tells it from others.
    pub byte: usize,
    pub line: u32,
    /// The last line that starts while the loan lasts.
    pub until: u32,
}

/// Who gets a value, or a loan of it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Receiver {
    Variable(String),
    Call(String),
    Macro(String),
    Loop,
    Closure,
    Caller,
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

    /// Whether a variable with this standing has a probe.
    pub fn can_read(&self, standing: Standing) -> bool {
        match standing {
            Standing::Live => true,
            Standing::Lent(loan) => self.loans[loan].sharing == Sharing::Shared,
            Standing::Moved(_) | Standing::Unset | Standing::Spent | Standing::Unknown => false,
        }
    }

    /// Whether a closure has the variable from the code around it.
    pub fn is_captured(&self, variable: VariableId, site: SiteId) -> bool {
        self.variables[variable].function != self.sites[site].function
    }

    pub fn line_at(&self, file: FileId, byte: usize) -> u32 {
        let before = &self.files[file].text.as_bytes()[..byte];
        memchr::memchr_iter(b'\n', before).count() as u32 + 1
    }
}

impl Site {
    pub fn variable(&self, id: VariableId) -> Option<&VariableAtSite> {
        self.scope.iter().find(|variable| variable.id == id)
    }

    pub fn variable_mut(&mut self, id: VariableId) -> Option<&mut VariableAtSite> {
        self.scope.iter_mut().find(|variable| variable.id == id)
    }
}

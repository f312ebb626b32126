//! What a case can call: a function of the student's, a driver, a `#[test]` or a program.

use crate::course::problem::{Problem, Span};
use crate::course::values::types::{ItemPath, PointerKind, Type};
use crate::course::values::value::Value;
use crate::support::words;
use serde::{Deserialize, Serialize};

/// The crate that is built from an exercise's `drivers.rs`.
pub const DRIVERS_CRATE: &str = "grader_drivers";
/// The crate that holds the course's copies of an exercise's provided functions.
pub const PROVIDED_CRATE: &str = "grader_provided";
/// The crate that is built from a file of tests, which use the student's crate from outside.
pub const TESTS_CRATE: &str = "grader_tests";
/// A copy of the student's crate that has a file of tests inside.
pub const UNIT_TESTS_CRATE: &str = "grader_unit_tests";
/// The crate in the path of a program's `main`. It keeps the program apart from the library
/// beside it, although both are built under the exercise's name.
pub const PROGRAM_CRATE: &str = "grader_program";

/// The position of `exit_code` among the parameters of a program.
pub const EXIT_CODE_POSITION: usize = 2;

/// Each kind of function lies in a crate of its own, and so it is run by a program of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FunctionKind {
    /// A plain function that the student writes.
    Own,
    /// A function of the course's that uses the student's code.
    Driver,
    /// A `#[test]`. All tests of a file go by the file's name, such as `tests/clock.rs`.
    Test,
    /// The student's `src/main.rs`, which is run whole.
    Program,
    /// A look at the work itself, such as clippy's. Nothing is built for it, or called.
    Review,
}

/// Something that a case can call, with types that the grader knows.
#[derive(Debug)]
pub struct Function {
    pub kind: FunctionKind,
    /// The name that fixtures and reports use. It includes the modules, as in `board::fill`, only
    /// if another function has the same name.
    pub name: String,
    pub path: ItemPath,
    /// The source text from `pub fn` to the return type. For a test, it is the whole test.
    pub signature: String,
    pub place: Span,
    pub params: Vec<Param>,
    pub returns: Type,
}

#[derive(Debug)]
pub struct Param {
    pub name: String,
    pub ty: Type,
}

impl Param {
    pub fn is_rng(&self) -> bool {
        matches!(self.ty.bare(), Type::Rng)
    }

    /// Whether a call can change the argument, so that its state afterwards is part of the answer.
    pub fn is_changeable(&self) -> bool {
        matches!(self.ty, Type::Pointer(PointerKind::Mutable, _)) && !self.is_rng()
    }
}

impl Function {
    pub(crate) fn is_program(&self) -> bool {
        self.kind == FunctionKind::Program
    }

    /// Whether this parameter only carries a program's exit code out of the call.
    pub(crate) fn is_exit_code(&self, position: usize) -> bool {
        self.is_program() && position == EXIT_CODE_POSITION
    }

    /// What tells this function from the others that the same program runs.
    pub(crate) fn key(&self) -> &str {
        match self.kind {
            FunctionKind::Test => &self.path.within,
            FunctionKind::Own
            | FunctionKind::Driver
            | FunctionKind::Program
            | FunctionKind::Review => &self.name,
        }
    }

    /// Whether one program runs both. Each file of drivers or tests is a program of its own.
    pub(crate) fn shares_program_with(&self, other: &Self) -> bool {
        self.path.crate_name == other.path.crate_name
            && (self.kind == FunctionKind::Own || self.place.file.path == other.place.file.path)
    }

    /// The position of the parameter with this name.
    pub fn param(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| param.name == name)
    }

    /// The parameters that a case fills, with their positions.
    pub fn inputs(&self) -> impl Iterator<Item = (usize, &Param)> {
        self.params
            .iter()
            .enumerate()
            .filter(|(position, param)| !param.is_rng() && !self.is_exit_code(*position))
    }

    /// The position of the parameter that a call names. `seed_help` is for a call that names the
    /// generator, and tells how to choose a seed instead.
    pub(crate) fn input(&self, name: &str, seed_help: &str) -> Result<usize, Problem> {
        let position = self.param(name).ok_or_else(|| {
            let help = words::suggest(name, self.inputs().map(|(_, param)| &param.name));
            Problem::new(format!("`{}` has no parameter `{name}`", self.name), help)
        })?;
        if self.params[position].is_rng() {
            return Err(Problem::new("the grader supplies the generator", seed_help));
        }
        Ok(position)
    }

    /// The inputs that have nothing at their position in `given`.
    pub(crate) fn unfilled<T>(&self, given: &[Option<T>]) -> Vec<&Param> {
        self.inputs()
            .filter(|(position, _)| given[*position].is_none())
            .map(|(_, param)| param)
            .collect()
    }

    /// A sentence that names the unfilled inputs, if there are any.
    pub(crate) fn what_a_call_lacks<T>(&self, given: &[Option<T>]) -> Option<String> {
        let unfilled = self.unfilled(given);
        if unfilled.is_empty() {
            return None;
        }
        let names = unfilled.iter().map(|param| format!("`{}`", param.name));
        let names = words::join(names, ", ");
        Some(format!("the call of `{}` lacks {names}", self.name))
    }

    /// The seed among a call's arguments, if the function takes a generator.
    pub fn seed(&self, args: &[Value]) -> Option<u32> {
        let position = self.params.iter().position(Param::is_rng)?;
        args[position].as_int()?.try_into().ok()
    }
}

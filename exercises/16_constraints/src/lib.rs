//! 16 Constraints: one solver for any list of rules, and puzzles read from JSON.
//!
//! Boards are square, of side 1 to 9, and a cell holds 0 or a number from 1 to N².
//! The lesson is in README.md. Check your work with `grader check 16`.

use grader_kit::Grid;
use sequence_rules::{consecutive_numbers_touch, neighbours, no_number_twice};

/// A row and a column.
pub type Cell = (usize, usize);

/// A rule about a board that may be half filled, and that holds no number twice.
pub trait Constraint {
    /// Whether the numbers written so far obey the rule.
    fn allows(&self, board: &Grid) -> bool;
}

/// Consecutive numbers touch.
pub struct Path;

impl Constraint for Path {
    /// Whether k and k + 1 touch wherever both are on the board.
    fn allows(&self, board: &Grid) -> bool {
        todo!()
    }
}

/// Lets the grader call your `Path`.
// grader: provided
pub fn path_allows(board: &Grid) -> bool {
    Path.allows(board)
}

/// Odd and even numbers alternate.
pub struct Parity;

impl Constraint for Parity {
    /// Whether any two filled cells that touch hold one odd and one even number.
    fn allows(&self, board: &Grid) -> bool {
        todo!()
    }
}

/// Lets the grader call your `Parity`.
// grader: provided
pub fn parity_allows(board: &Grid) -> bool {
    Parity.allows(board)
}

/// These cells hold consecutive numbers, in any order.
pub struct Region {
    pub cells: Vec<Cell>,
}

impl Constraint for Region {
    /// Whether the numbers in the region span no more than its number of cells.
    fn allows(&self, board: &Grid) -> bool {
        todo!()
    }
}

/// Lets the grader call your `Region`.
// grader: provided
pub fn region_allows(board: &Grid, cells: Vec<Cell>) -> bool {
    Region { cells }.allows(board)
}

/// What to do with two numbers.
#[derive(Clone, Copy)]
pub enum Operation {
    Sum,
    /// The larger minus the smaller.
    Difference,
    Product,
}

/// The numbers in two touching cells give `target`.
#[derive(Clone, Copy)]
pub struct Arithmetic {
    pub first: Cell,
    pub second: Cell,
    pub operation: Operation,
    pub target: u32,
}

impl Constraint for Arithmetic {
    /// Whether either cell is empty, or the two numbers give the target.
    fn allows(&self, board: &Grid) -> bool {
        todo!()
    }
}

/// Lets the grader call your `Arithmetic`.
// grader: provided
pub fn arithmetic_allows(board: &Grid, rule: Arithmetic) -> bool {
    rule.allows(board)
}

/// Fills boards under any list of constraints.
pub struct Solver {
    pub constraints: Vec<Box<dyn Constraint>>,
}

impl Solver {
    /// Any board that keeps the clues, holds each of 1 to N² once, and obeys every constraint.
    ///
    /// `None` if there is none. The clues themselves may repeat, or break a constraint.
    pub fn solve(&self, board: &Grid) -> Option<Grid> {
        todo!()
    }
}

/// A constraint as a case writes it down.
// grader: provided
pub enum Rule {
    Path,
    Parity,
    Region(Vec<Cell>),
    Arithmetic(Arithmetic),
}

/// Lets the grader call your `Solver`.
// grader: provided
pub fn solve_with(board: &Grid, rules: Vec<Rule>) -> Option<Grid> {
    let mut constraints: Vec<Box<dyn Constraint>> = Vec::new();
    for rule in rules {
        constraints.push(match rule {
            Rule::Path => Box::new(Path),
            Rule::Parity => Box::new(Parity),
            Rule::Region(cells) => Box::new(Region { cells }),
            Rule::Arithmetic(arithmetic) => Box::new(arithmetic),
        });
    }
    Solver { constraints }.solve(board)
}

/// A board with its clues, and the cells of each region.
#[derive(Debug, PartialEq)]
pub struct Puzzle {
    pub board: Grid,
    pub regions: Vec<Vec<Cell>>,
}

/// Why a text is not a puzzle.
#[derive(Debug, PartialEq)]
pub enum JsonError {
    /// The text stops being JSON on this line.
    NotJson { line: usize },
    /// The field of this name is missing, of the wrong kind, or out of range.
    BadField(String),
}

/// The puzzle that `json` describes, with regions and their cells in the order given.
///
/// The text has at most one fault, and no cell is twice among the clues or twice in a region.
pub fn read_puzzle(json: &str) -> Result<Puzzle, JsonError> {
    todo!()
}

/// Reads a puzzle, and solves it under the path rule and its regions. `Ok(None)`: no solution.
pub fn solve_json(json: &str) -> Result<Option<Grid>, JsonError> {
    todo!()
}

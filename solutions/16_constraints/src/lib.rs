//! 16 Constraints: one solver for any list of rules, and puzzles read from JSON.
//!
//! Boards are square, of side 1 to 9, and a cell holds 0 or a number from 1 to N².
//! The lesson is in README.md. Check your work with `grader check 16`.

use grader_kit::Grid;
use sequence_rules::{consecutive_numbers_touch, neighbours, no_number_twice};
use serde_json::Value;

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
        consecutive_numbers_touch(board)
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
        let size = board.len();
        for row in 0..size {
            for col in 0..size {
                for (r, c) in neighbours(row, col, size) {
                    let (here, there) = (board[row][col], board[r][c]);
                    if here != 0 && there != 0 && here % 2 == there % 2 {
                        return false;
                    }
                }
            }
        }
        true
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
        let mut numbers = Vec::new();
        for &(row, col) in &self.cells {
            if board[row][col] != 0 {
                numbers.push(board[row][col] as usize);
            }
        }
        if numbers.is_empty() {
            return true;
        }
        numbers.sort();
        let span = numbers[numbers.len() - 1] - numbers[0] + 1;
        span <= self.cells.len()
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
        let a = board[self.first.0][self.first.1] as u32;
        let b = board[self.second.0][self.second.1] as u32;
        let outcome = match self.operation {
            Operation::Sum => a + b,
            Operation::Difference => a.abs_diff(b),
            Operation::Product => a * b,
        };
        a == 0 || b == 0 || outcome == self.target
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
        let mut board = board.clone();
        let clues = board.concat();
        let mut missing: Vec<u8> = (1..=clues.len() as u8).collect();
        missing.retain(|number| !clues.contains(number));
        if no_number_twice(&board) && place(&mut board, &missing, &self.constraints) {
            Some(board)
        } else {
            None
        }
    }
}

/// Writes the `missing` numbers into the empty cells, or leaves the board as it was.
fn place(board: &mut Grid, missing: &[u8], constraints: &[Box<dyn Constraint>]) -> bool {
    if !constraints.iter().all(|rule| rule.allows(board)) {
        return false;
    }
    grader_kit::show(board);
    if missing.is_empty() {
        return true;
    }
    for row in 0..board.len() {
        for col in 0..board.len() {
            if board[row][col] == 0 {
                board[row][col] = missing[0];
                if place(board, &missing[1..], constraints) {
                    return true;
                }
                board[row][col] = 0;
            }
        }
    }
    false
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
    let root: Value =
        serde_json::from_str(json).map_err(|error| JsonError::NotJson { line: error.line() })?;
    let size = number_field(&root, "size", 1, 9)?;
    let mut board = vec![vec![0; size]; size];
    for clue in as_list(&root["initial_values"], "initial_values".to_string())? {
        let (row, col) = as_cell(clue, size)?;
        board[row][col] = number_field(clue, "value", 1, size * size)? as u8;
    }
    let mut regions = Vec::new();
    for region in as_list(&root["regions"], "regions".to_string())? {
        let mut cells = Vec::new();
        for cell in as_list(region, "regions".to_string())? {
            cells.push(as_cell(cell, size)?);
        }
        regions.push(cells);
    }
    Ok(Puzzle { board, regions })
}

fn number_field(object: &Value, name: &str, low: usize, high: usize) -> Result<usize, JsonError> {
    match object[name].as_u64() {
        Some(number) if (low as u64..=high as u64).contains(&number) => Ok(number as usize),
        _ => Err(JsonError::BadField(name.to_string())),
    }
}

fn as_list(value: &Value, name: String) -> Result<&Vec<Value>, JsonError> {
    value.as_array().ok_or(JsonError::BadField(name))
}

fn as_cell(object: &Value, size: usize) -> Result<Cell, JsonError> {
    let row = number_field(object, "row", 0, size - 1)?;
    let col = number_field(object, "col", 0, size - 1)?;
    Ok((row, col))
}

/// Reads a puzzle, and solves it under the path rule and its regions. `Ok(None)`: no solution.
pub fn solve_json(json: &str) -> Result<Option<Grid>, JsonError> {
    let puzzle = read_puzzle(json)?;
    let mut constraints: Vec<Box<dyn Constraint>> = vec![Box::new(Path)];
    for cells in puzzle.regions {
        constraints.push(Box::new(Region { cells }));
    }
    Ok(Solver { constraints }.solve(&puzzle.board))
}

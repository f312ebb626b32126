//! Number-sequence boards with regions and arithmetic, and boards in need of repair.

use crate::grids::{empty_cells, in_random_order};
use crate::sequences::random_sequence;
use crate::{Random, random};
use grader_kit::Grid;
use rand::RngExt;
use rand::seq::SliceRandom;

type Cell = (usize, usize);

// These three types mirror the exercise's.
pub enum Operation {
    Sum,
    Difference,
    Product,
}

pub struct Arithmetic {
    pub first: (usize, usize),
    pub second: (usize, usize),
    pub operation: Operation,
    pub target: u32,
}

pub enum Rule {
    Path,
    Parity,
    Region(Vec<(usize, usize)>),
    Arithmetic(Arithmetic),
}

/// Two to four cells that hold consecutive numbers, in any order.
fn true_region(board: &Grid, random: &mut Random) -> Vec<Cell> {
    let (size, numbers) = (board.len(), board.concat());
    let length = random.random_range(2..=4);
    let low = random.random_range(1..=numbers.len() + 1 - length);
    let mut indices = in_random_order(numbers.len(), random);
    indices.retain(|&index| (low..low + length).contains(&numbers[index].into()));
    indices.iter().map(|i| (i / size, i % size)).collect()
}

fn true_arithmetic(board: &Grid, random: &mut Random) -> Arithmetic {
    let line = random.random_range(0..board.len());
    let step = random.random_range(1..board.len());
    let (first, second) = match random.random() {
        true => ((line, step - 1), (line, step)),
        false => ((step, line), (step - 1, line)),
    };
    let [a, b] = [first, second].map(|(row, col)| u32::from(board[row][col]));
    let (operation, target) = match random.random_range(0..3) {
        0 => (Operation::Sum, a + b),
        1 => (Operation::Difference, a.abs_diff(b)),
        _ => (Operation::Product, a * b),
    };
    Arithmetic {
        first,
        second,
        operation,
        target,
    }
}

/// A half-filled board and a region, which may have a cell too few or a cell astray.
pub fn board_and_region(seed: u64) -> (Grid, Vec<(usize, usize)>) {
    let random = &mut random(seed);
    let size = random.random_range(3..=6);
    let mut board = random_sequence(size, random);
    let mut cells = true_region(&board, random);
    let stray = (random.random_range(0..size), random.random_range(0..size));
    match random.random_range(0..3) {
        0 if !cells.contains(&stray) => cells.push(stray),
        1 => drop(cells.pop()),
        _ => {}
    }
    empty_cells(&mut board, size, random);
    (board, cells)
}

/// A half-filled board and arithmetic whose target may be off by one.
pub fn board_and_arithmetic(seed: u64) -> (Grid, Arithmetic) {
    let random = &mut random(seed);
    let size = random.random_range(3..=7);
    let mut board = random_sequence(size, random);
    let mut rule = true_arithmetic(&board, random);
    rule.target += random.random_range(0..2);
    empty_cells(&mut board, size, random);
    (board, rule)
}

/// A board with seven empty cells, and rules under which it can be finished.
pub fn board_and_rules(seed: u64) -> (Grid, Vec<Rule>) {
    let random = &mut random(seed);
    let mut board = random_sequence(random.random_range(3..=4), random);
    let mut rules = vec![
        Rule::Path,
        Rule::Parity,
        Rule::Region(true_region(&board, random)),
        Rule::Region(true_region(&board, random)),
        Rule::Arithmetic(true_arithmetic(&board, random)),
    ];
    rules.shuffle(random);
    rules.truncate(random.random_range(2..=4));
    empty_cells(&mut board, 7, random);
    (board, rules)
}

/// A puzzle in JSON.
pub fn puzzle_as_json(seed: u64) -> String {
    let random = &mut random(seed);
    let size = random.random_range(2..=5);
    let board = random_sequence(size, random);
    let place = |(row, col): Cell| format!(r#""row": {row}, "col": {col}"#);
    let mut clues = Vec::new();
    for index in &in_random_order(size * size, random)[..size] {
        let (row, col) = (index / size, index % size);
        let value = board[row][col];
        clues.push(format!(r#"{{{}, "value": {value}}}"#, place((row, col))));
    }
    let mut regions = Vec::new();
    for _ in 0..random.random_range(0..3) {
        let cells = true_region(&board, random).into_iter();
        let cells: Vec<String> = cells.map(|cell| format!("{{{}}}", place(cell))).collect();
        regions.push(format!("[{}]", cells.join(",\n   ")));
    }
    let (clues, regions) = (clues.join(",\n  "), regions.join(",\n  "));
    format!(
        "{{\"size\": {size},\n\"initial_values\": [\n  {clues}],\n\"regions\": [\n  {regions}]}}"
    )
}

/// A full board whose free cells are in disorder, its puzzle, and one of the free cells.
pub fn muddled_board_and_cell(seed: u64) -> (Grid, Grid, (usize, usize)) {
    let random = &mut random(seed);
    let size = random.random_range(3..=6);
    let mut board = random_sequence(size, random);
    let mut puzzle = board.clone();
    let count = random.random_range(3..=size * size);
    let free = empty_cells(&mut puzzle, count, random);
    let numbers = board.concat();
    let moved = &free[..random.random_range(2..=count)];
    for (to, &from) in moved.iter().zip(moved.iter().cycle().skip(1)) {
        board[to / size][to % size] = numbers[from];
    }
    (board, puzzle, (free[0] / size, free[0] % size))
}

/// A full board whose free cells are in disorder, and its puzzle.
pub fn muddled_board_and_puzzle(seed: u64) -> (Grid, Grid) {
    let (board, puzzle, _) = muddled_board_and_cell(seed);
    (board, puzzle)
}

/// A full board with conflicts.
pub fn muddled_board(seed: u64) -> Grid {
    muddled_board_and_cell(seed).0
}

/// A puzzle of side 3 to 6 that has a solution.
pub fn puzzle_with_free_cells(seed: u64) -> Grid {
    muddled_board_and_cell(seed).1
}

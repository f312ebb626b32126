//! 17 Min-conflicts: fill the board at random, then mend it one swap at a time.
//!
//! A `puzzle` is a square of side 1 to 9 with distinct clues from 1 to N²; its empty cells are the
//! free ones. A `board` holds each of 1 to N² once, and has the puzzle's clues in their places.
//! The lesson is in README.md. Check your work with `grader check 17`.

use grader_kit::{Grid, Rng};

/// A row and a column.
pub type Cell = (usize, usize);

/// How many pairs k and k + 1 do not touch.
pub fn count_conflicts(board: &Grid) -> usize {
    let places = places_in_order(board);
    let apart = |pair: &&[Cell]| !touch(pair[0], pair[1]);
    places.windows(2).filter(apart).count()
}

/// The cell of 1, the cell of 2, and so on.
fn places_in_order(board: &Grid) -> Vec<Cell> {
    let mut places = vec![(0, 0); board.len() * board.len()];
    for (row, numbers) in board.iter().enumerate() {
        for (col, &number) in numbers.iter().enumerate() {
            places[number as usize - 1] = (row, col);
        }
    }
    places
}

fn touch(a: Cell, b: Cell) -> bool {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1
}

fn free_cells(puzzle: &Grid) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (row, numbers) in puzzle.iter().enumerate() {
        for (col, &number) in numbers.iter().enumerate() {
            if number == 0 {
                cells.push((row, col));
            }
        }
    }
    cells
}

/// The puzzle with its missing numbers written into the free cells, in reading order.
///
/// The missing numbers are listed in ascending order, and shuffled once.
pub fn random_start(puzzle: &Grid, rng: &mut Rng) -> Grid {
    let clues = puzzle.concat();
    let mut missing: Vec<u8> = (1..=clues.len() as u8).collect();
    missing.retain(|number| !clues.contains(number));
    rng.shuffle(&mut missing);
    let mut board = puzzle.clone();
    for (index, &(row, col)) in free_cells(puzzle).iter().enumerate() {
        board[row][col] = missing[index];
    }
    board
}

/// The free cells that are in the most conflicts, in reading order.
///
/// The list is empty if no free cell is in a conflict.
pub fn worst_cells(board: &Grid, puzzle: &Grid) -> Vec<Cell> {
    let mut conflicts = vec![vec![0; board.len()]; board.len()];
    for pair in places_in_order(board).windows(2) {
        if !touch(pair[0], pair[1]) {
            conflicts[pair[0].0][pair[0].1] += 1;
            conflicts[pair[1].0][pair[1].1] += 1;
        }
    }
    for most in [2, 1] {
        let mut cells = free_cells(puzzle);
        cells.retain(|&(row, col)| conflicts[row][col] == most);
        if !cells.is_empty() {
            return cells;
        }
    }
    Vec::new()
}

/// The other free cells whose swap with the free `cell` leaves the fewest conflicts.
///
/// They come in reading order, and are listed even if their swap makes the board worse.
pub fn best_swaps(board: &Grid, puzzle: &Grid, cell: Cell) -> Vec<Cell> {
    let mut trial = board.clone();
    let mut fewest = usize::MAX;
    let mut best = Vec::new();
    for other in free_cells(puzzle) {
        if other == cell {
            continue;
        }
        swap(&mut trial, cell, other);
        let conflicts = count_conflicts(&trial);
        swap(&mut trial, cell, other);
        if conflicts < fewest {
            fewest = conflicts;
            best.clear();
        }
        if conflicts == fewest {
            best.push(other);
        }
    }
    best
}

fn swap(board: &mut Grid, a: Cell, b: Cell) {
    let number = board[a.0][a.1];
    board[a.0][a.1] = board[b.0][b.1];
    board[b.0][b.1] = number;
}

/// One step: swaps a random one of the worst cells with a random one of its best swaps.
///
/// Each is picked with one `rng.below(list.len())`. If either list is empty, nothing changes.
pub fn repair(board: &mut Grid, puzzle: &Grid, rng: &mut Rng) {
    let worst = worst_cells(board, puzzle);
    if worst.is_empty() {
        return;
    }
    let cell = worst[rng.below(worst.len())];
    let best = best_swaps(board, puzzle, cell);
    if !best.is_empty() {
        swap(board, cell, best[rng.below(best.len())]);
    }
}

/// The first board without a conflict that the search meets, or `None` if it gives up.
///
/// It makes at most `tries` random starts, and repairs each at most `steps` times.
pub fn solve(puzzle: &Grid, steps: usize, tries: usize, rng: &mut Rng) -> Option<Grid> {
    for _ in 0..tries {
        let mut board = random_start(puzzle, rng);
        grader_kit::show(&board);
        for _ in 0..steps {
            if count_conflicts(&board) == 0 {
                break;
            }
            repair(&mut board, puzzle, rng);
            grader_kit::show(&board);
        }
        if count_conflicts(&board) == 0 {
            return Some(board);
        }
    }
    None
}

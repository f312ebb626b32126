//! 18 Sudoku game: reads the player's commands, and prints what comes of them.
//!
//! Play it with `cargo run` in this exercise's folder. The lesson has the exact output.

use backtracking_solver::count_solutions;
use grader_kit::Grid;
use logic_solver::count_empty;
use puzzle_files::{load_puzzle, parse_puzzle};
use std::process::ExitCode;
use sudoku_game::{Command, Game, Move, Refusal, parse_command};

/// The puzzle for a player who names no file.
// grader: provided
const FIRST_PUZZLE: &str = "
53.|.7.|...
6..|195|...
.98|...|.6.
8..|.6.|..3
4..|8.3|..1
7..|.2.|..6
.6.|...|28.
...|419|..5
...|.8.|.79
";

fn main() -> ExitCode {
    todo!()
}

//! 18 Sudoku game: reads the player's commands, and prints what comes of them.
//!
//! Play it with `cargo run` in this exercise's folder. The lesson has the exact output.

use backtracking_solver::count_solutions;
use grader_kit::Grid;
use logic_solver::count_empty;
use puzzle_files::{load_puzzle, parse_puzzle};
use std::path::Path;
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
    let args: Vec<String> = std::env::args().skip(1).collect();
    if args.len() > 1 {
        eprintln!("Name one puzzle file, or none.");
        return ExitCode::from(2);
    }
    match choose_puzzle(args.first()) {
        Ok(puzzle) => {
            play(Game::new(puzzle));
            ExitCode::SUCCESS
        }
        Err(why) => {
            eprintln!("{why}");
            ExitCode::from(1)
        }
    }
}

fn choose_puzzle(file: Option<&String>) -> Result<Grid, String> {
    let loaded = match file {
        Some(file) => load_puzzle(Path::new(file)),
        None => parse_puzzle(FIRST_PUZZLE),
    };
    let puzzle = loaded.map_err(|error| format!("The puzzle cannot be loaded: {error:?}"))?;
    if count_solutions(&puzzle, 2) != 1 {
        return Err("The puzzle does not have exactly one solution.".to_string());
    }
    Ok(puzzle)
}

fn play(mut game: Game) {
    print!("{game}");
    while !game.is_won() {
        let Some(line) = next_line() else { break };
        match parse_command(&line) {
            Some(Command::Place(wanted)) => place(&mut game, wanted),
            Some(Command::Undo) => undo(&mut game),
            Some(Command::Hint) => hint(&game),
            Some(Command::Quit) => break,
            None => println!("Type ROW COLUMN VALUE, undo, hint or quit."),
        }
    }
    if game.is_won() {
        println!("Solved!");
    } else {
        println!("Bye. Empty cells: {}", count_empty(game.grid()));
    }
}

/// `None` at the end of the input.
fn next_line() -> Option<String> {
    std::io::stdin().lines().next()?.ok()
}

fn place(game: &mut Game, wanted: Move) {
    match game.place(wanted.row, wanted.col, wanted.value) {
        Ok(()) => print!("{game}"),
        Err(Refusal::Clue) => println!("That cell is a clue."),
        Err(_) => println!("That breaks a rule."),
    }
}

fn undo(game: &mut Game) {
    match game.undo() {
        Some(_) => print!("{game}"),
        None => println!("Nothing to undo."),
    }
}

fn hint(game: &Game) {
    match game.hint() {
        Some(Move { row, col, value }) => println!("Try {} {} {value}", row + 1, col + 1),
        None => println!("No solution from here."),
    }
}

//! Numbrix puzzles made elsewhere, of side 5 to 9. Some do not give the 1.

#[path = "../../../grader/tests/cli/skips.rs"]
mod skips;

use forward_checking::{count_on_threads, count_solutions, solve};
use grader_kit::Grid;
use sequence_rules::is_solution;
use skips::{Need, skip};
use std::path::Path;

/// The boards in a file, or `None` if the folder of public puzzles is absent.
fn boards(name: &str) -> Option<Vec<Grid>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/puzzles");
    if !folder.is_dir() {
        skip(Need::PublicPuzzles);
        return None;
    }
    let text = std::fs::read_to_string(folder.join(name)).expect(name);
    let number = |word: &str| word.parse().expect("a number");
    let row = |line: &str| line.split_whitespace().map(number).collect();
    let rows: Grid = text.lines().map(row).collect();
    let boards = rows.split(Vec::is_empty).filter(|board| !board.is_empty());
    Some(boards.map(<[_]>::to_vec).collect())
}

#[test]
fn puzzles_with_one_solution_get_it() {
    let Some(puzzles) = boards("numbrix.txt") else {
        return;
    };
    let solutions = boards("numbrix.solutions.txt").expect("the folder is there");
    assert_eq!((puzzles.len(), solutions.len()), (11, 11));
    for (puzzle, solution) in puzzles.iter().zip(solutions) {
        assert_eq!(solve(puzzle), Some(solution), "{puzzle:?}");
        assert_eq!(count_solutions(puzzle), 1, "{puzzle:?}");
        assert_eq!(count_on_threads(puzzle, 2), 1, "{puzzle:?}");
    }
}

#[test]
fn puzzles_with_several_solutions_are_solved_and_counted() {
    let Some(puzzles) = boards("numbrix_many_solutions.txt") else {
        return;
    };
    // The file gives no counts. These are from a separate, plain walk.
    let counts = [16, 4, 160, 2, 2];
    assert_eq!(puzzles.len(), counts.len());
    for (puzzle, count) in puzzles.iter().zip(counts) {
        let solution = solve(puzzle).expect("it has solutions");
        assert!(is_solution(&solution), "{solution:?}");
        assert_eq!(solution.len(), puzzle.len());
        for (clue, number) in puzzle.concat().into_iter().zip(solution.concat()) {
            assert!(clue == 0 || clue == number, "{solution:?} drops {clue}");
        }
        assert_eq!(count_solutions(puzzle), count, "{puzzle:?}");
        assert_eq!(count_on_threads(puzzle, 3), count, "{puzzle:?}");
    }
}

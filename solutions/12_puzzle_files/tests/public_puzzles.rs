//! Files as other programs saved them: each is read, or the error names the line to mend.

#[path = "../../../grader/tests/cli/skips.rs"]
mod skips;

use puzzle_files::{PuzzleError, load_puzzle};
use skips::{Need, skip};
use std::path::Path;

/// The number of clues and the last row, or the error.
type Outcome = Result<(usize, [u8; 9]), PuzzleError>;

#[test]
fn saved_files_are_read_or_refused_at_their_line() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/puzzles/as_saved");
    if !folder.is_dir() {
        return skip(Need::PublicPuzzles);
    }
    let refused = |line, found| Err(PuzzleError::BadCharacter { line, found });
    let files: [(&str, Outcome); 5] = [
        ("empty_fields.csv", Ok((48, [6, 0, 0, 0, 8, 2, 7, 5, 4]))),
        ("simple_sudoku.ss", Ok((20, [0, 0, 4, 0, 0, 0, 0, 0, 2]))),
        ("spaced_grid.sudoku", Ok((22, [0, 0, 0, 0, 3, 6, 0, 4, 0]))),
        ("euler_grids.txt", refused(1, 'G')),
        ("sadman_sections.sdk", refused(10, '[')),
    ];
    for (name, expected) in files {
        let outcome = load_puzzle(&folder.join(name)).map(|grid| {
            let clues = grid.iter().flatten().filter(|&&value| value != 0).count();
            (clues, grid[8].as_slice().try_into().expect("nine cells"))
        });
        assert_eq!(outcome, expected, "{name}");
    }
}

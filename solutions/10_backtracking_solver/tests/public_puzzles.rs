//! The solver against published puzzles, which are kept outside the repository.

#[path = "../../../grader/tests/cli/skips.rs"]
mod skips;

use backtracking_solver::{count_solutions, solve};
use grader_kit::Grid;
use skips::{Need, skip};
use std::path::Path;

/// The lines of a file of puzzles, or `None` if the whole folder is absent.
fn lines(name: &str) -> Option<Vec<String>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/puzzles");
    if !folder.is_dir() {
        skip(Need::PublicPuzzles);
        return None;
    }
    let text = std::fs::read_to_string(folder.join(name)).expect(name);
    let lines: Vec<String> = text.split_whitespace().map(String::from).collect();
    assert!(!lines.is_empty(), "{name} is empty");
    Some(lines)
}

fn paired_lines(puzzles: &str, answers: &str) -> Vec<(String, String)> {
    let (Some(puzzles), Some(answers)) = (lines(puzzles), lines(answers)) else {
        return Vec::new();
    };
    assert_eq!(puzzles.len(), answers.len());
    puzzles.into_iter().zip(answers).collect()
}

fn grid(line: &str) -> Grid {
    assert_eq!(line.len(), 81, "{line}");
    let digit = |symbol: char| symbol.to_digit(10).expect(line) as u8;
    let cells: Vec<u8> = line.replace('.', "0").chars().map(digit).collect();
    cells.chunks(9).map(<[u8]>::to_vec).collect()
}

fn has_its_one_solution(set: &str) {
    for (line, solution) in paired_lines(&format!("{set}.txt"), &format!("{set}.solutions.txt")) {
        assert_eq!(solve(&grid(&line)), Some(grid(&solution)), "{line}");
        assert_eq!(count_solutions(&grid(&line), 2), 1, "{line}");
    }
}

#[test]
fn easy() {
    has_its_one_solution("easy");
}

#[test]
fn hard() {
    has_its_one_solution("hard");
}

#[test]
fn clue17() {
    has_its_one_solution("clue17");
}

#[test]
fn unsolvable() {
    for line in lines("unsolvable.txt").unwrap_or_default() {
        assert_eq!(solve(&grid(&line)), None, "{line}");
        assert_eq!(count_solutions(&grid(&line), 2), 0, "{line}");
    }
}

#[test]
fn many_solutions() {
    for (line, count) in paired_lines("many_solutions.txt", "many_solutions.counts.txt") {
        let (puzzle, count) = (grid(&line), count.parse().expect("a count"));
        assert_eq!(count_solutions(&puzzle, usize::MAX), count, "{line}");
        assert_eq!(count_solutions(&puzzle, count - 1), count - 1, "{line}");

        let solution = solve(&puzzle).expect(&line);
        let mut cells = puzzle.iter().flatten().zip(solution.iter().flatten());
        assert!(
            cells.all(|(&clue, &value)| clue == 0 || clue == value),
            "{line}"
        );
        for unit in 0..9 {
            let holds_every_digit = |place: fn(usize, usize) -> (usize, usize)| {
                let places = (0..9).map(|i| place(unit, i));
                let mut values: Vec<u8> = places.map(|(row, col)| solution[row][col]).collect();
                values.sort();
                assert_eq!(values, [1, 2, 3, 4, 5, 6, 7, 8, 9], "{line}");
            };
            holds_every_digit(|row, i| (row, i));
            holds_every_digit(|col, i| (i, col));
            holds_every_digit(|block, i| (block / 3 * 3 + i / 3, block % 3 * 3 + i % 3));
        }
    }
}

//! Puzzles as text, in the spellings that people use, and now and then spoilt.

use crate::grids::partly_filled_grid;
use crate::{Random, random};
use rand::RngExt;

fn pick<'a>(choices: &[&'a str], random: &mut Random) -> &'a str {
    choices[random.random_range(0..choices.len())]
}

fn spell(row: &[u8], spoilt: bool, random: &mut Random) -> String {
    let gap = pick(&["", " ", "\t", "|", ",", ", "], random);
    let blanks = ["0", ".", ""];
    let blank = pick(&blanks[..if gap.contains(',') { 3 } else { 2 }], random);
    let cell = |&value: &u8| match value {
        0 => blank.to_string(),
        _ => value.to_string(),
    };
    let mut cells: Vec<String> = row.iter().map(cell).collect();
    if spoilt {
        let place = random.random_range(0..cells.len());
        match random.random_range(0..3) {
            0 => cells.truncate(place.max(2)),
            1 => cells.push("4".into()),
            _ => cells[place] = pick(&["x", "O", "?", "_", "é"], random).into(),
        }
    }
    cells.join(gap)
}

/// The text of a row, and a line number.
pub fn row_as_text(seed: u64) -> (String, usize) {
    let random = &mut random(seed);
    let text = spell(
        &partly_filled_grid(seed, 9)[0],
        random.random_bool(0.4),
        random,
    );
    (text, random.random_range(1..40))
}

/// The text of a puzzle, with lines to skip among its rows.
pub fn puzzle_as_text(seed: u64) -> String {
    let random = &mut random(seed);
    let count = [9, 9, 9, 9, 8, 10][random.random_range(0..6)];
    let mut lines = Vec::new();
    for row in partly_filled_grid(seed, 9).iter().cycle().take(count) {
        if random.random_bool(0.25) {
            lines.push(pick(&["", " \t", "# 12 May", "---+---+---", "|---|"], random).into());
        }
        lines.push(spell(row, random.random_bool(0.05), random));
    }
    let end = pick(&["\n", "\r\n"], random);
    lines.join(end) + pick(&["", end], random)
}

//! Finds the cause in a text that is no grid. Nothing here changes how a grid is read.

use super::cell::number;
use super::layout::{CellDivision, SEPARATORS, WrittenRow, cut, has_separator, usual, words};
use super::shape::is_folded_square;
use super::{GridFault, read_lines, read_rows, span_of};
use crate::support::words::shorten;

/// Refuses a spreadsheet's error, such as `#N/A`. At the start of a row it would pass for a comment,
/// and the row would be lost.
pub fn spreadsheet_error(text: &str) -> Result<(), GridFault<'_>> {
    let is_error = |field: &&str| {
        let shouted = field.ends_with(['!', '?']) && !field.contains(char::is_lowercase);
        field.starts_with('#') && (shouted || *field == "#N/A")
    };
    match text.split([',', ';', '\t', ' ', '\n', '\r']).find(is_error) {
        Some(field) => {
            let message = format!("{:?} is a spreadsheet's error", shorten(field, 20));
            Err(GridFault::new(
                field,
                message,
                "mend that cell, and save again",
            ))
        }
        None => Ok(()),
    }
}

pub fn no_rows(text: &str) -> GridFault<'_> {
    let (at, help) = match text.trim() {
        "" => (&text[..0], "write one row to a line"),
        lines => (
            lines,
            "box lines and lines that start with `#` are skipped; write rows of numbers and `.`",
        ),
    };
    GridFault::new(at, "the grid has no rows", help)
}

/// Finds why the lines are no grid. There is no cause if the likeliest way to cut them shows none.
pub fn cause<'t>(lines: &[&'t str]) -> Option<GridFault<'t>> {
    source_code(lines)
        .or_else(|| labels(lines))
        .or_else(|| after_whole_grid(lines))
        .or_else(|| title(lines))
        .or_else(|| stray_separator(lines))
        .or_else(|| read_rows(likeliest_cut(lines), lines[0]).err())
}

fn source_code<'t>(lines: &[&'t str]) -> Option<GridFault<'t>> {
    let at = lines.iter().find_map(|line| line.matches("vec!").next())?;
    let help = "remove each `vec!`, and keep the brackets";
    Some(GridFault::new(at, "`vec!` is not part of a grid", help))
}

fn is_square(lines: &[&str]) -> bool {
    lines.len() > 2 && read_lines(lines).is_ok_and(|grid| grid.numbers[0].len() == lines.len())
}

/// Finds numbers or letters in front of the rows of a square, and perhaps above its columns.
fn labels<'t>(lines: &[&'t str]) -> Option<GridFault<'t>> {
    let counts_up = |labels: &[&str]| {
        let value = |label: &str| {
            let label = label.trim_end_matches([':', '.', ')']);
            label.parse().or(u32::from_str_radix(label, 36)).ok()
        };
        let step = |pair: &[&str]| Some(value(pair[1])?.checked_sub(value(pair[0])?)? == 1);
        labels.windows(2).all(|pair| step(pair) == Some(true))
    };
    let has_header = counts_up(&tokens(lines[0]).collect::<Vec<_>>());
    (0..=usize::from(has_header)).find_map(|headers| {
        let split = |line: &&'t str| {
            let label = tokens(line).next()?;
            let rest = &line[span_of(label, line).end..];
            Some((label, rest.strip_prefix(SEPARATORS).unwrap_or(rest)))
        };
        let rows = lines[headers..].iter().map(split);
        let (labels, rows): (Vec<_>, Vec<_>) = rows.collect::<Option<_>>()?;
        (counts_up(&labels) && is_square(&rows)).then(|| {
            let help = "remove the labels of the rows, and any above the columns";
            GridFault::new(labels[0], "each row starts with a label", help)
        })
    })
}

/// Finds text behind a whole grid on one line, where collections put a rating or a solution.
fn after_whole_grid<'t>(lines: &[&'t str]) -> Option<GridFault<'t>> {
    let [line] = lines else {
        return None;
    };
    let mut tokens = tokens(line);
    let (grid, next) = (tokens.next()?, tokens.next()?);
    (is_folded_square(grid.chars().count()) && read_lines(&[grid]).is_ok()).then(|| {
        let message = format!("{:?} follows a whole grid", shorten(next, 20));
        GridFault::new(next, message, "remove the rest of the line")
    })
}

/// What stands between spaces, bars and separators.
fn tokens(line: &str) -> impl Iterator<Item = &str> {
    line.split(SEPARATORS).flat_map(words)
}

/// Names a line such as `Grid 01` whole, and tells it from a row that has letters for cells.
fn title<'t>(lines: &[&'t str]) -> Option<GridFault<'t>> {
    let characters = |line: &'t str| tokens(line).flat_map(str::chars).take_while(|&c| c != '#');
    let letters = |line| characters(line).filter(|c| c.is_alphabetic()).count();
    let is_wordy = |line: &&'t str| {
        let opening = characters(line).take_while(|c| c.is_alphabetic()).count();
        opening >= 3 || (letters(line) > 1 && 2 * letters(line) >= characters(line).count())
    };
    let (wordy, plain): (Vec<&str>, Vec<&str>) = lines.iter().copied().partition(is_wordy);
    let rows = if plain.is_empty() { &wordy } else { &plain };
    let usual_tokens = usual(rows.iter().map(|row| tokens(row).count()));
    let usual_length = usual(rows.iter().map(|row| characters(row).count()));
    let has_row_shape = |line| {
        let numbers = tokens(line).filter(|token| number(token).is_some()).count();
        let is_alike = tokens(line).count() == usual_tokens;
        match usual_tokens > 3 {
            true => is_alike || numbers == usual_tokens,
            false => is_alike && characters(line).count() == usual_length,
        }
    };
    let is_lone_word = |line| wordy.len() == 1 && letters(line) == characters(line).count();
    let titles = wordy.iter().copied();
    let mut titles = titles.filter(|line| !has_row_shape(line) || is_lone_word(line));
    let title = titles.next().or_else(|| line_beside_square(lines))?.trim();
    let help = match titles.count() {
        0 => "remove titles and headers, or start their lines with `#`".into(),
        more => format!(
            "the text has {} such lines, so it may hold several grids; give the rows of one alone",
            more + 1
        ),
    };
    let message = format!("{:?} is not a row of a grid", shorten(title, 30));
    Some(GridFault::new(title, message, help))
}

/// A line such as a date, which is unlike the rows of the square that the other lines make.
fn line_beside_square<'t>(lines: &[&'t str]) -> Option<&'t str> {
    let rows = likeliest_cut(lines);
    let bad_cells = |row: &WrittenRow| {
        row.cells
            .iter()
            .filter(|cell| number(cell).is_none())
            .count()
    };
    let odd = rows.iter().position(|row| bad_cells(row) > 0)?;
    let mut others: Vec<&str> = rows.iter().map(|row| row.text).collect();
    let (line, cells) = (others.remove(odd), rows[odd].cells.len());
    let is_unlike = cells != others.len() || bad_cells(&rows[odd]) == cells;
    (is_unlike && is_square(&others)).then_some(line)
}

/// The separator that most lines have.
fn common_separator(lines: &[&str]) -> Option<char> {
    let lines_with = |&c: &char| lines.iter().filter(|line| has_separator(line, c)).count();
    let most_used = SEPARATORS.into_iter().rev().max_by_key(lines_with);
    most_used.filter(|separator| 2 * lines_with(separator) > lines.len())
}

/// One separator makes fields of all rows, also of those that were written without any.
fn stray_separator<'t>(lines: &[&'t str]) -> Option<GridFault<'t>> {
    let (CellDivision::Fields(separator), None) =
        (CellDivision::of(lines), common_separator(lines))
    else {
        return None;
    };
    let mut found = lines
        .iter()
        .map(|line| line.trim_start().matches(separator));
    let at = found.find_map(|mut in_line| in_line.next())?;
    let message = format!("this row has the separator {at:?}, and other rows have none");
    let help = "divide the cells of all rows in the same way";
    Some(GridFault::new(at, message, help))
}

/// The way to cut the lines that leaves the fewest rows to mend.
fn likeliest_cut<'t>(lines: &[&'t str]) -> Vec<WrittenRow<'t>> {
    let taken = CellDivision::of(lines);
    if let CellDivision::Fields(separator) = taken {
        let separator = common_separator(lines).unwrap_or(separator);
        return cut(lines, CellDivision::Fields(separator));
    }
    let rank = |division| {
        let rows = cut(lines, division);
        let width = usual(rows.iter().map(|row| row.cells.len()));
        let has_bad_cell = |row: &WrittenRow| row.cells.iter().any(|cell| number(cell).is_none());
        let is_faulty = |row: &&WrittenRow| row.cells.len() != width || has_bad_cell(row);
        let faulty = rows.iter().filter(is_faulty).count();
        (faulty > 0 && width > 1 && rows.len() > 1).then_some((faulty, width != rows.len()))
    };
    match (rank(CellDivision::Words), rank(CellDivision::Characters)) {
        (Some(words), Some(characters)) if words <= characters => cut(lines, CellDivision::Words),
        (Some(_), Some(_)) => cut(lines, CellDivision::Characters),
        _ => cut(lines, taken),
    }
}

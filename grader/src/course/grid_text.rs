//! Grids as people type and paste them.

use super::value::Rows;
use crate::support::words::{count, join, shorten};

/// The most rows, and the most columns, of a grid in a fixture.
pub const MAX_SIDE: usize = 64;

const EMPTY_MARKS: [char; 3] = ['.', '_', '·'];
const BARS: [char; 3] = ['|', '│', '┃'];

#[derive(Debug, PartialEq)]
pub struct GridError {
    /// Counted from 0 within the text.
    pub line: usize,
    pub message: String,
    pub help: String,
}

/// One row, cut into cells that are not yet numbers. An empty field is an empty string.
struct Line<'t> {
    number: usize,
    cells: Vec<&'t str>,
}

fn error(line: usize, message: impl Into<String>, help: impl Into<String>) -> GridError {
    let (message, help) = (message.into(), help.into());
    GridError {
        line,
        message,
        help,
    }
}

pub fn parse(text: &str) -> Result<Rows, GridError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    refuse_spreadsheet_errors(&text)?;
    let lines = row_texts(&text);
    refuse_titles(&lines)?;
    let mut rows = match separator(&lines) {
        Some(separator) => split_fields(&lines, separator),
        None => split_words(&lines),
    };
    if rows.is_empty() {
        return Err(error(0, "the grid has no rows", "write one row to a line"));
    }
    // Read first, so that a title or header is named as such before it makes the grid ragged.
    let mut grid: Rows = rows.iter().map(numbers).collect::<Result<_, _>>()?;
    if let [line] = &rows[..] {
        rows = fold_into_square(line)?;
        grid = rows.iter().map(numbers).collect::<Result<_, _>>()?;
    }
    let width = usual(rows.iter().map(|line| line.cells.len()));
    refuse_misshapen(&rows, width)?;
    refuse_stray_separators(&rows, width)?;
    Ok(grid)
}

/// What divides the cells, unless spaces or nothing do. A tab that only indents does not count.
fn separator(lines: &[(usize, &str)]) -> Option<char> {
    let divides = |&c: &char| lines.iter().any(|(_, line)| line.trim_start().contains(c));
    [',', ';', '\t'].into_iter().find(divides)
}

/// The stretches of text that each hold a row, with their line numbers.
fn row_texts(text: &str) -> Vec<(usize, &str)> {
    let is_box_line = |line: &str| {
        let drawing = |c: char| "-+=|*: \t".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
        line.chars().all(drawing) && !line.chars().all(|c| c == '\t')
    };
    let mut rows = Vec::new();
    for (number, line) in text.lines().enumerate() {
        if line.trim_start().starts_with('#') || line.starts_with("```") {
            continue;
        }
        // Rows pasted from a program's source stand in brackets.
        let bracketed = line.contains(['[', ']']);
        for row in line.split(['/', ']']) {
            let row = match bracketed {
                true => row.trim_start_matches([',', ' ', '\t', '[']),
                false => row,
            };
            if !row.is_empty() && !is_box_line(row) {
                rows.push((number, row));
            }
        }
    }
    rows
}

/// At the start of a row, one would pass for a comment, and the row would be lost.
fn refuse_spreadsheet_errors(text: &str) -> Result<(), GridError> {
    let is_error = |field: &&str| {
        let shouted = field.ends_with(['!', '?']) && !field.contains(char::is_lowercase);
        field.starts_with('#') && (shouted || *field == "#N/A")
    };
    for (number, line) in text.lines().enumerate() {
        if let Some(field) = line.split([',', ';', '\t', ' ']).find(is_error) {
            let message = format!("{:?} is a spreadsheet's error", shorten(field, 20));
            return Err(error(number, message, "mend that cell, and save again"));
        }
    }
    Ok(())
}

/// Names a line such as `Grid 01` whole, before it is cut into cells.
fn refuse_titles(lines: &[(usize, &str)]) -> Result<(), GridError> {
    let is_title = |line: &str| {
        let opening = line.trim_start_matches([' ', '\t', '"']).chars().take(3);
        opening.filter(|c| c.is_alphabetic()).count() == 3
    };
    let mut titles = lines.iter().filter(|(_, line)| is_title(line));
    let Some(&(number, title)) = titles.next() else {
        return Ok(());
    };
    let help = match titles.count() {
        0 => "remove titles and headers, or start their lines with `#`".into(),
        more => format!(
            "the text has {} such lines, so it may hold several grids; give the rows of one alone",
            more + 1
        ),
    };
    let message = format!("{:?} is not a row of a grid", shorten(title.trim(), 30));
    Err(error(number, message, help))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || BARS.contains(&c));
    words.filter(|word| !word.is_empty())
}

fn split_fields<'t>(lines: &[(usize, &'t str)], separator: char) -> Vec<Line<'t>> {
    let cells_of = |field: &'t str| match words(field).next() {
        None if field.contains(BARS) => vec![],
        None => vec![""],
        Some(_) => words(field).map(|word| word.trim_matches('"')).collect(),
    };
    let lines = lines
        .iter()
        .filter(|(_, text)| separator == '\t' || !text.trim().is_empty());
    let line = |&(number, text): &(usize, &'t str)| Line {
        number,
        cells: text.split(separator).flat_map(cells_of).collect(),
    };
    lines.map(line).collect()
}

/// Decides whether `12 34` is two cells or four.
fn split_words<'t>(lines: &[(usize, &'t str)]) -> Vec<Line<'t>> {
    let lines = lines.iter().map(|&(number, text)| Line {
        number,
        cells: words(text).collect(),
    });
    let mut lines: Vec<Line> = lines.filter(|line| !line.cells.is_empty()).collect();
    let characters = |line: &Line| line.cells.iter().map(|word| word.chars().count()).sum();
    let (by_word, by_character) = (
        usual(lines.iter().map(|line| line.cells.len())),
        usual(lines.iter().map(characters)),
    );
    let glued = |word: &&str| {
        word.chars().count() > 1 && (word.starts_with('0') || word.contains(EMPTY_MARKS))
    };
    let square_by_character = match lines.len() {
        1 => by_character == by_word * by_word,
        rows => by_character == rows,
    };
    let square_by_word = lines.len() > 1 && by_word == lines.len();
    let any_glued = lines.iter().any(|line| line.cells.iter().any(glued));
    if !square_by_word && (by_word == 1 || square_by_character || any_glued) {
        for line in &mut lines {
            let single = |word: &&'t str| word.split_inclusive(|_| true);
            line.cells = line.cells.iter().flat_map(single).collect();
        }
    }
    lines
}

fn fold_into_square<'t>(line: &Line<'t>) -> Result<Vec<Line<'t>>, GridError> {
    let (cells, number) = (line.cells.len(), line.number);
    let side = cells.isqrt();
    if side * side != cells || (cells != 1 && side < 4) {
        return Err(error(
            number,
            format!("the grid is one line of {}", count(cells, "cell")),
            "one line must hold a square of 16, 25, … 81 or more cells; or write a row to a line",
        ));
    }
    let rows = line.cells.chunks(side).map(<[&str]>::to_vec);
    Ok(rows.map(|cells| Line { number, cells }).collect())
}

fn refuse_misshapen(rows: &[Line], width: usize) -> Result<(), GridError> {
    if let Some(row) = rows.iter().position(|line| line.cells.len() != width) {
        let cells = count(rows[row].cells.len(), "cell");
        let message = format!("the grid is ragged: row {row} has {cells}, and others have {width}");
        let help = "give every row the same number of cells";
        return Err(error(rows[row].number, message, help));
    }
    if rows.len().max(width) > MAX_SIDE {
        let message = format!("the grid has {} of {width} cells", count(rows.len(), "row"));
        let help = format!("give one grid, of at most {MAX_SIDE} a side");
        return Err(error(rows[0].number, message, help));
    }
    Ok(())
}

/// A row or an edge column of empty fields may be empty cells, or what a spreadsheet left over.
/// In a square grid it is cells; otherwise nobody can tell.
fn refuse_stray_separators(rows: &[Line], width: usize) -> Result<(), GridError> {
    let help = "remove the spare separators, or write `.` in the cells that are meant";
    let blank_column = |column: usize| rows.iter().all(|line| line.cells[column].is_empty());
    let blank_row = rows
        .iter()
        .find(|line| line.cells.iter().all(|cell| cell.is_empty()));
    match blank_row {
        _ if rows.len() == width => Ok(()),
        Some(line) => Err(error(line.number, "this row has only separators", help)),
        None if blank_column(0) || blank_column(width - 1) => Err(error(
            rows[0].number,
            "every row starts or ends with a separator",
            help,
        )),
        None => Ok(()),
    }
}

fn numbers(line: &Line) -> Result<Vec<i128>, GridError> {
    line.cells
        .iter()
        .map(|cell| number(cell, line.number))
        .collect()
}

fn number(cell: &str, line: usize) -> Result<i128, GridError> {
    if cell.is_empty() || cell.strip_prefix(EMPTY_MARKS) == Some("") {
        return Ok(0);
    }
    cell.parse().map_err(|_| {
        let cell = shorten(cell, 20);
        error(
            line,
            format!("{cell:?} is not a cell of a grid"),
            "a cell is a whole number, or `.`, `0` or `_` if empty; \
             remove titles and headers, or start their lines with `#`",
        )
    })
}

/// The most common of some lengths; the earliest wins a tie.
fn usual(lengths: impl Iterator<Item = usize>) -> usize {
    // Counting takes quadratic time, and a text with more rows is refused anyway.
    let lengths: Vec<usize> = lengths.take(4 * MAX_SIDE).collect();
    let occurrences = |length: &&usize| lengths.iter().filter(|other| other == length).count();
    lengths
        .iter()
        .rev()
        .max_by_key(occurrences)
        .copied()
        .unwrap_or(0)
}

/// The side of the blocks in a square grid whose side is a square.
pub fn block_side(rows: &Rows) -> Option<usize> {
    let block = rows.len().isqrt();
    let square = rows.iter().all(|row| row.len() == rows.len());
    (square && block > 1 && block * block == rows.len()).then_some(block)
}

/// Text that [`parse`] reads back as `rows`, if there is any.
pub fn format(rows: &Rows, blocks: bool) -> Option<String> {
    let width = rows
        .iter()
        .flatten()
        .map(|cell| cell.to_string().len())
        .max()?;
    let block = block_side(rows).filter(|_| blocks).unwrap_or(usize::MAX);
    let cell = |&cell: &i128| match cell {
        0 => format!("{:>width$}", "."),
        _ => format!("{cell:>width$}"),
    };
    let mut text = String::new();
    for (number, row) in rows.iter().enumerate() {
        let line = join(
            row.chunks(block)
                .map(|cells| join(cells.iter().map(cell), " ")),
            " | ",
        );
        if number > 0 && number % block == 0 {
            text.extend(line.chars().map(|c| if c == '|' { '+' } else { '-' }));
            text.push('\n');
        }
        text += &line;
        text.push('\n');
    }
    (parse(&text).as_ref() == Ok(rows)).then_some(text)
}

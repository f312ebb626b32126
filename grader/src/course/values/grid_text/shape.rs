//! Checks whether rows of cells make a rectangle that is small enough.

use super::cell::number;
use super::layout::{WrittenRow, usual};
use super::{GridFault, MAX_SIDE};
use crate::support::words::count;

/// The least side of a square that one line may hold.
const MIN_FOLDED_SIDE: usize = 4;
const SPARE_SEPARATORS: &str =
    "remove the spare separators, or write `.` in the cells that are meant";

/// The row to mend, among rows that differ in length.
pub struct Ragged {
    pub row: usize,
    pub message: String,
    /// The length of the rows that are taken to be right.
    width: usize,
}

impl Ragged {
    pub fn among(widths: &[usize]) -> Option<Self> {
        let rows_of = |width: usize| widths.iter().filter(|&&other| other == width).count();
        let (height, common) = (widths.len(), usual(widths.iter().copied()));
        let square_ties = height > 2 && rows_of(height) == rows_of(common);
        let width = if square_ties { height } else { common };
        let row = widths.iter().position(|&other| other != width)?;
        let others = match height == 2 || rows_of(width) + 1 < height {
            true => format!(
                "row {} has",
                widths.iter().position(|&other| other == width)?
            ),
            false => "others have".into(),
        };
        let cells = count(widths[row], "cell");
        Some(Self {
            row,
            message: format!("the grid is ragged: row {row} has {cells}, and {others} {width}"),
            width,
        })
    }
}

/// Whether one line of so many cells is a whole grid.
pub fn is_folded_square(cells: usize) -> bool {
    cells.isqrt().pow(2) == cells && cells.isqrt() >= MIN_FOLDED_SIDE
}

/// Checks the shape of the rows, and folds a single line into a square. The result has at least one
/// row and one column.
pub fn rectangle(mut rows: Vec<WrittenRow<'_>>) -> Result<Vec<WrittenRow<'_>>, GridFault<'_>> {
    if let [line] = &rows[..] {
        rows = fold_into_square(line)?;
    }
    let widths: Vec<usize> = rows.iter().map(|row| row.cells.len()).collect();
    if let Some(ragged) = Ragged::among(&widths) {
        return Err(uneven(&rows, ragged));
    }
    refuse_too_large(&rows, widths[0])?;
    refuse_spare_separators(&rows, widths[0])?;
    Ok(rows)
}

fn fold_into_square<'t>(line: &WrittenRow<'t>) -> Result<Vec<WrittenRow<'t>>, GridFault<'t>> {
    let (cells, text) = (line.cells.len(), line.text);
    if cells != 1 && !is_folded_square(cells) {
        let side = ((cells as f64).sqrt().round() as usize).max(MIN_FOLDED_SIDE);
        let help = format!(
            "one line must hold a square, such as {side}×{side} with {} cells; \
             or end each row with a line end or `/`",
            side * side
        );
        let message = format!("the grid is one line of {}", count(cells, "cell"));
        return Err(GridFault::new(text.trim(), message, help));
    }
    let rows = line.cells.chunks(cells.isqrt()).map(<[&str]>::to_vec);
    Ok(rows.map(|cells| WrittenRow { text, cells }).collect())
}

fn uneven<'t>(rows: &[WrittenRow<'t>], ragged: Ragged) -> GridFault<'t> {
    let (odd, width) = (&rows[ragged.row], ragged.width);
    let cells = || rows.iter().flat_map(|row| &row.cells);
    let ends_open = |row: &&WrittenRow| row.cells.last().is_some_and(|cell| cell.is_empty());
    let open_rows = rows.iter().filter(ends_open).count();
    // Where empty cells are written out, an empty last field is no cell.
    if cells().filter(|cell| cell.is_empty()).count() == open_rows
        && let Some(open) = rows.iter().find(ends_open)
        && (rows
            .iter()
            .map(|row| row.cells.len() - usize::from(ends_open(&row))))
        .all(|filled| filled + 1 == open.cells.len())
    {
        let message = "this row ends with a separator, which starts one more cell";
        return GridFault::new(open.text, message, SPARE_SEPARATORS);
    }
    let odd_rows = rows.iter().filter(|row| row.cells.len() != width).count();
    let has_gap = |row: &WrittenRow| row.text.contains("  ") || row.text.contains("| |");
    let is_compact = |row: &WrittenRow| row.text.trim().chars().count() == row.cells.len();
    let more = if odd_rows == 1 && width > 2 && rows.len() == width + 1 {
        "; if this is a title or a box line, remove it"
    } else if odd_rows == 1 {
        ""
    } else if rows.iter().any(has_gap) && cells().all(|cell| number(cell) != Some(0)) {
        "; a space is not a cell, so write `.` in the empty ones"
    } else if rows.len() > 9 && rows.iter().all(is_compact) {
        "; numbers above 9 need spaces between the cells"
    } else {
        ""
    };
    let help = format!("give every row the same number of cells{more}");
    GridFault::new(odd.text.trim(), ragged.message, help)
}

fn refuse_too_large<'t>(rows: &[WrittenRow<'t>], width: usize) -> Result<(), GridFault<'t>> {
    let size = format!("{} of {width} cells", count(rows.len(), "row"));
    if width > MAX_SIDE && rows.len() != width && is_folded_square(width) {
        let message = format!("the text has {size}, and each is a whole grid");
        return Err(GridFault::new(rows[1].text, message, "give one of them"));
    }
    let first_too_far = rows[0].cells.get(MAX_SIDE).copied();
    match first_too_far.or(rows.get(MAX_SIDE).map(|row| row.text)) {
        Some(at) => {
            let help = format!("give one grid, of at most {MAX_SIDE} a side");
            Err(GridFault::new(at, format!("the grid has {size}"), help))
        }
        None => Ok(()),
    }
}

/// A row or an edge column of empty fields may be empty cells, or what a spreadsheet left over.
/// In a square grid it is cells; otherwise nobody can tell.
fn refuse_spare_separators<'t>(rows: &[WrittenRow<'t>], width: usize) -> Result<(), GridFault<'t>> {
    let blank_column = |column: usize| rows.iter().all(|row| row.cells[column].is_empty());
    let is_blank = |row: &&WrittenRow| row.cells.iter().all(|cell| cell.is_empty());
    let (row, message) = match rows.iter().find(is_blank) {
        _ if rows.len() == width => return Ok(()),
        Some(row) => (row, "this row has only separators"),
        None if blank_column(0) => (&rows[0], "every row starts with a separator"),
        None if blank_column(width - 1) => (&rows[0], "every row ends with a separator"),
        None => return Ok(()),
    };
    Err(GridFault::new(row.text, message, SPARE_SEPARATORS))
}

//! Reads grids: as text, by name, and as arrays of rows.

use super::{Budget, NamedGrids, ReadResult, TomlReader, cure};
use crate::course::document::{Node, TomlTable, span_in_string};
use crate::course::problem::{Problems, Span};
use crate::course::values::grid_text::{self, MAX_SIDE, Ragged, span_of};
use crate::course::values::types::{ListKind, Type};
use crate::course::values::value::{Rows, Value};
use crate::support::words::{self, count, shorten};
use toml::de::DeTable;

/// Takes a file's `[grids]`, without those that it inherits.
pub fn take_own(
    table: &mut TomlTable,
    inherited: &NamedGrids,
    budget: &Budget,
    problems: &mut Problems,
) -> NamedGrids {
    let any_grid = Type::grid(Type::int("i128"));
    let written = table.take_table("grids", problems);
    let mut grids = NamedGrids::new();
    for (name, node) in &written.entries {
        let literals = TomlReader {
            wants_grid: true,
            ..TomlReader::new(table.file, &grids).within(inherited, budget)
        };
        let too_early = reference(node).filter(|&other| {
            literals.named(other).is_none() && written.entries.contains_key(other)
        });
        let value = match too_early {
            Some(other) => {
                let message = format!("the grid `{other}` is not defined yet");
                literals.refuse(node, message, "write its rows above this line")
            }
            None => literals.read(node, &any_grid),
        };
        let rows = problems.keep(value).and_then(|grid| grid.as_rows());
        grids.insert(name.get_ref().to_string(), rows);
    }
    grids
}

/// The `name` of `"@name"`.
fn reference<'n>(node: &'n Node) -> Option<&'n str> {
    node.get_ref().as_str()?.trim_start().strip_prefix('@')
}

/// How rows of numbers do not fit a grid type.
struct Mismatch {
    part: GridPart,
    message: String,
    help: String,
}

enum GridPart {
    Whole,
    Row(usize),
    Cell(usize, usize),
}

impl Mismatch {
    fn find(rows: &Rows, wanted: &Type) -> Option<Self> {
        let fixed_length = |list: &Type, found: usize| match list.bare() {
            &Type::List(ListKind::Array(length), _) if length != found => Some(length),
            _ => None,
        };
        let of_size = |part, message| Self {
            part,
            message,
            help: String::new(),
        };
        if let Some(length) = fixed_length(wanted, rows.len()) {
            let message = format!("it has {}, not {length}", count(rows.len(), "row"));
            return Some(of_size(GridPart::Whole, message));
        }
        let row_type = wanted.item()?;
        let cell_type @ Type::Int(int) = row_type.item()? else {
            return None;
        };
        rows.iter().enumerate().find_map(|(row, cells)| {
            if let Some(length) = fixed_length(row_type, cells.len()) {
                let message = format!("row {row} has {}, not {length}", count(cells.len(), "cell"));
                return Some(of_size(GridPart::Row(row), message));
            }
            let column = cells
                .iter()
                .position(|&cell| !int.admits(&Value::Int(cell)))?;
            Some(Self {
                part: GridPart::Cell(row, column),
                message: format!("{} at ({row}, {column}) is out of range", cells[column]),
                help: cure(cell_type),
            })
        })
    }

    fn at(self, place: Span, grid: &str, wanted: &Type) -> Problems {
        let message = format!("{grid} is no `{wanted}`: {}", self.message);
        place.problem(message, self.help).into()
    }
}

impl<'a> TomlReader<'a> {
    fn named(self, name: &str) -> Option<&'a Option<Rows>> {
        self.grids.get(name).or_else(|| self.inherited?.get(name))
    }

    pub(super) fn needs_grid_shape(self, wanted: &Type) -> bool {
        wanted.is_surely_grid() || (self.wants_grid && wanted.is_grid())
    }

    pub(super) fn grid(self, node: &Node, text: &str, wanted: &Type) -> ReadResult {
        match reference(node) {
            Some(name) => self.grid_by_name(node, name, wanted),
            None => self.grid_from_text(node, text, wanted),
        }
    }

    fn grid_by_name(self, node: &Node, name: &str, wanted: &Type) -> ReadResult {
        let Some(rows) = self.named(name).or_else(|| self.named(name.trim_end())) else {
            let inherited = self.inherited.into_iter().flat_map(NamedGrids::keys);
            let help = words::suggest(name.trim_end(), self.grids.keys().chain(inherited));
            let message = format!(
                "no grid is named `{}` here or in course.toml",
                name.trim_end()
            );
            return self.refuse(node, message, help);
        };
        let rows = rows.as_ref().ok_or_else(Problems::default)?;
        self.spend_on(node, rows)?;
        match Mismatch::find(rows, wanted) {
            Some(mismatch) => {
                let grid = format!("the grid `{}`", name.trim_end());
                Err(mismatch.at(self.place(node), &grid, wanted))
            }
            None => Ok(Value::grid(rows)),
        }
    }

    fn grid_from_text(self, node: &Node, text: &str, wanted: &Type) -> ReadResult {
        let place_of = |part: &str| {
            let start = node.span().start;
            let written = self.file.text.get(node.span());
            let span = span_in_string(written.unwrap_or_default(), text, span_of(part, text));
            Span::new(self.file, start + span.start..start + span.end)
        };
        let grid = match grid_text::read(text) {
            Ok(grid) => grid,
            Err(_) if self.named(text.trim()).is_some() => {
                let name = shorten(text.trim(), 80);
                let message = format!("the name of the grid `{name}` lacks its `@`");
                return self.refuse(node, message, format!("write \"@{name}\""));
            }
            Err(why) => return Err(place_of(why.at).problem(why.message, why.help).into()),
        };
        self.spend_on(node, &grid.numbers)?;
        let Some(mismatch) = Mismatch::find(&grid.numbers, wanted) else {
            return Ok(Value::grid(&grid.numbers));
        };
        let place = match mismatch.part {
            GridPart::Whole => self.place(node),
            GridPart::Row(row) => place_of(grid.row(row)),
            GridPart::Cell(row, column) => place_of(grid.cell(row, column)),
        };
        Err(mismatch.at(place, "this grid", wanted))
    }

    fn spend_on(self, node: &Node, rows: &Rows) -> ReadResult<()> {
        self.spend(node, rows.iter().map(|row| 1 + row.len()).sum())
    }

    /// Refuses an item that is no array. The error of reading it would speak of lists, not of a grid.
    pub(super) fn refuse_other_than_rows(self, rows: &[Node]) -> ReadResult<()> {
        match rows.iter().find(|row| !row.get_ref().is_array()) {
            Some(row) => {
                let help = "write each row as an array, as in [[1, 2], [3, 4]], \
                            or the whole grid as one text";
                self.refuse(row, "this is not a row of a grid", help)
            }
            None => Ok(()),
        }
    }

    pub(super) fn refuse_misshapen(self, grid: &Node, rows: &[Value]) -> ReadResult<()> {
        let width = |row: &Value| row.as_list().map_or(0, <[Value]>::len);
        let widths: Vec<usize> = rows.iter().map(width).collect();
        if let Some(Ragged { row, message, .. }) = Ragged::among(&widths) {
            let help = "give every row the same number of cells; \
                        if the rows are meant to differ, write `{ rows = [[1], [2, 3]] }`";
            return self.refuse(grid.get_ref().get(row).unwrap_or(grid), message, help);
        }
        if rows.len().max(rows.first().map_or(0, width)) > MAX_SIDE {
            let message = format!("a grid has at most {MAX_SIDE} rows and columns");
            return self.refuse(grid, message, "use a smaller one");
        }
        Ok(())
    }

    /// Reads `{ rows = [[1], [2, 3]] }`.
    pub(super) fn ragged_rows(self, table: &DeTable, wanted: &Type) -> ReadResult<Option<Value>> {
        let only_entry = table.get("rows").filter(|_| table.len() == 1);
        let nodes = only_entry.and_then(|rows| rows.get_ref().as_array());
        let (Some(node), Some(nodes), Type::List(kind, row)) = (only_entry, nodes, wanted) else {
            return Ok(None);
        };
        let rows = nodes.iter().map(|node| self.read(node, row));
        let rows: Vec<Value> = rows.collect::<ReadResult<_>>()?;
        self.refuse_other_length(node, *kind, rows.len(), wanted)?;
        Ok(Some(Value::List(rows)))
    }
}

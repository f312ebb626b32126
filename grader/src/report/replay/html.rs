//! A replay as one page that needs nothing else.

use super::RecordedCall;
use super::film::{Film, as_rows};
use super::grids::Cells;
use super::lines::{LineReplay, ShownGrid};
use crate::course::values::grid_text::block_side;
use crate::report::html::code::Source;
use crate::report::html::templates::{Templates, embedded};
use crate::support::words::printable;
use minijinja::context;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::LazyLock;

static TEMPLATES: LazyLock<Templates> =
    LazyLock::new(|| Templates::with(embedded!["replay.html", "replay.css", "replay.js"]));
/// Tells a page that may be written over from anyone's own file.
pub const SIGNATURE: &str = r#"<meta name="generator" content="grader replay">"#;

/// Most of a step is as it was a step before, so each piece is stored once, and named by its number.
#[derive(Default)]
struct Pieces {
    numbers: HashMap<String, usize>,
    all: Vec<Value>,
}

pub(crate) fn page(recorded: RecordedCall) -> String {
    let mut pieces = Pieces::default();
    let files = recorded.lines.iter().flat_map(|it| &it.trace.map.files);
    let files = files.map(|file| {
        let source = Source::new(&file.path, &file.text);
        json!({"path": file.path, "colours": source.colours(), "text": source.text})
    });
    let data = json!({
        "files": Vec::from_iter(files),
        "lines": recorded.lines.map(|it| pieces.of_lines(it, recorded.blocks)),
        "film": recorded.film.map(|it| pieces.of_film(it)),
        "pieces": pieces.all,
    });
    let page = context! {
        title => recorded.title,
        summary => recorded.summary(),
        // Without a `<`, no text can end the script that holds it.
        data => data.to_string().replace('<', "\\u003c"),
    };
    TEMPLATES.render("replay.html", page).to_string()
}

impl Pieces {
    fn number(&mut self, piece: impl Serialize) -> usize {
        let piece = json!(piece);
        *self.numbers.entry(piece.to_string()).or_insert_with(|| {
            self.all.push(piece);
            self.all.len() - 1
        })
    }

    fn list(&mut self, items: impl IntoIterator<Item = impl Serialize>) -> usize {
        let numbers = Vec::from_iter(items.into_iter().map(|item| self.number(item)));
        self.number(numbers)
    }

    fn of_lines(&mut self, lines: &LineReplay, blocks: bool) -> Vec<Value> {
        let step = |at| {
            let (step, site) = (lines.step(at), lines.trace.site(&lines.step(at).frame));
            json!({
                "number": step.number,
                "caption": self.number(lines.caption(at)),
                "level": step.frame.depth,
                "back": lines.backtracks.binary_search(&at).is_ok(),
                "grid": lines.grid(at).map(|it| self.grid(&it, blocks)),
                "place": self.number((site.file, site.line)),
                "loop": lines.nesting(at),
                "turn": lines.is_turn(at),
                "variables": self.list(lines.variables(at)),
                "calls": self.list(lines.calls(at)),
                "printed": self.number(printable(&step.printed)),
            })
        };
        (0..=lines.last()).map(step).collect()
    }

    fn of_film(&mut self, film: &Film) -> Vec<Value> {
        let step = |at| {
            let changes = film.changes(at);
            let grid = ShownGrid {
                name: "shown grid".into(),
                rows: as_rows(&film.frames[at]),
                read: Cells::new(),
                written: Cells::new(),
                changed: changes.iter().map(|it| it.cell).collect(),
            };
            json!({
                "number": at,
                "caption": self.number(film.caption(at)),
                "level": film.filled[at],
                "back": changes.iter().any(|it| it.from != 0),
                "grid": self.grid(&grid, film.blocks),
            })
        };
        (0..=film.steps()).map(step).collect()
    }

    fn grid(&mut self, grid: &ShownGrid, blocks: bool) -> usize {
        // As text, since JavaScript rounds large numbers.
        let rows = (grid.rows.iter()).map(|row| Vec::from_iter(row.iter().map(i128::to_string)));
        let grid = json!({
            "name": grid.name,
            "block": block_side(&grid.rows).filter(|_| blocks),
            "rows": self.list(rows),
            "marks": self.number([&grid.read, &grid.written, &grid.changed]),
            "legend": self.number(grid.legend()),
        });
        self.number(grid)
    }
}

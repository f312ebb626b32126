//! A replay as one page that needs nothing else.
//!
//! The steps are JSON inside the page, and `templates/replay.js` draws them. Templates escape all
//! other text; this JSON is the exception, and has only its `<` escaped.

use super::RecordedCall;
use super::film::{CellChange, Film};
use super::grids::grid_of;
use super::jumps::{LoopDepth, is_turn};
use super::lines::LineReplay;
use super::shown_grid::{CellMark, ShownGrid};
use super::variables::{self, ShownVariable, brief_grid};
use crate::course::TextFile;
use crate::course::values::grid_text::block_side;
use crate::diagnose::recording::trace::CallFrame;
use crate::report::html::code::HighlightedSource;
use crate::report::html::templates::{Templates, embedded};
use crate::support::words::printable;
use minijinja::context;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::LazyLock;

static TEMPLATES: LazyLock<Templates> =
    LazyLock::new(|| Templates::with(embedded!["replay.html", "replay.css", "replay.js"]));
/// This tag tells a page that may be written over from anyone's own file.
pub const SIGNATURE: &str = r#"<meta name="generator" content="grader replay">"#;

/// Writes the steps of a page. Most of a step is as it was a step before, so each piece of a step
/// is stored once, and named by its number.
struct StepWriter {
    /// Whether grids are drawn with block lines.
    blocks: bool,
    pieces: Vec<Value>,
    /// The number of each piece, by its JSON.
    numbers: HashMap<String, usize>,
    /// The piece of each waiting call, by its first and its latest step. It stays so while it waits.
    callers: HashMap<(usize, usize), usize>,
    /// The piece of each variable that holds a grid, by its name and text.
    grids: HashMap<(String, String), Option<HeldGrid>>,
}

#[derive(Clone)]
struct HeldGrid {
    piece: usize,
    /// It stands in the list of variables, in place of the value's text.
    brief: Option<String>,
}

pub(crate) fn page(recorded: RecordedCall) -> String {
    let mut writer = StepWriter {
        blocks: recorded.blocks,
        pieces: Vec::new(),
        numbers: HashMap::new(),
        callers: HashMap::new(),
        grids: HashMap::new(),
    };
    let files = recorded
        .lines
        .iter()
        .flat_map(|lines| &lines.trace.map.files);
    let data = json!({
        "files": files.map(coloured_file).collect::<Vec<_>>(),
        "lines": recorded.lines.map(|lines| writer.steps_of_lines(lines)),
        "film": recorded.film.map(|film| writer.steps_of_film(film)),
        "pieces": writer.pieces,
    });
    let page = context! {
        title => recorded.title,
        summary => recorded.summary(),
        // Without a `<`, no text can end the script that holds it.
        data => data.to_string().replace('<', "\\u003c"),
    };
    TEMPLATES.render("replay.html", page).to_string()
}

fn coloured_file(file: &TextFile) -> Value {
    let source = HighlightedSource::new(&file.path, &file.text);
    json!({"path": file.path, "colours": source.colours(), "text": source.text})
}

impl StepWriter {
    fn steps_of_lines(&mut self, lines: &LineReplay) -> Vec<Value> {
        let write_step = |at| {
            let step = lines.step(at);
            let grids = match lines.compared_grids(at) {
                Some([expected, actual]) => vec![actual, expected],
                None => Vec::from_iter(lines.grid(at)),
            };
            let calls = lines.calls(at).into_iter();
            let calls = Vec::from_iter(calls.map(|frame| self.call(lines, at, frame)));
            json!({
                "number": step.number,
                "caption": self.piece(lines.caption(at)),
                "level": step.frame.depth,
                "back": lines.is_backtrack(at),
                "grids": Vec::from_iter(grids.iter().map(|grid| self.grid(grid))),
                "pictures": step.pictures,
                "loop": LoopDepth::at(step).map(|depth| [depth.calls, depth.loops]),
                "turn": is_turn(&lines.trace.map, step),
                "calls": self.piece(calls),
                "printed": self.piece(printable(&step.printed)),
            })
        };
        (0..=lines.last()).map(write_step).collect()
    }

    fn call(&mut self, lines: &LineReplay, at: usize, frame: &CallFrame) -> usize {
        let step = lines.step(at);
        let key = (frame.first_step, frame.latest_step);
        let is_waiting = frame.depth < step.frame.depth;
        if let Some(&known) = self.callers.get(&key).filter(|_| is_waiting) {
            return known;
        }
        let site = lines.trace.site(frame);
        let lifeline = variables::lifeline(&lines.trace, step, frame).map(|lifeline| {
            let last = lifeline
                .events
                .iter()
                .fold(site.line, |last, &(line, _)| last.max(line));
            let marks = (lifeline.events[0].0..=last).filter_map(|line| {
                let words = lifeline
                    .words(line)
                    .map(|words| format!("{}: {words}", lifeline.name));
                Some((line, lifeline.sign(line, site.line)?, words))
            });
            self.piece(Vec::from_iter(marks))
        });
        let variables = lines.variables(at, frame).into_iter();
        let variables = Vec::from_iter(variables.map(|variable| self.variable(variable)));
        let call = json!({
            "call": self.piece(lines.trace.written_call(frame)),
            "place": (site.file, site.line),
            "variables": self.piece(variables),
            "lifeline": lifeline,
        });
        let piece = self.piece(call);
        if is_waiting {
            self.callers.insert(key, piece);
        }
        piece
    }

    fn variable(&mut self, variable: ShownVariable) -> usize {
        let text = variable.text.filter(|text| text.contains("[["));
        let held = text.and_then(|text| self.held_grid(&variable.name, text));
        let mut piece = json!(variable);
        if let Some(HeldGrid { piece: grid, brief }) = held {
            piece["grid"] = grid.into();
            piece["text"] = brief.as_deref().or(text).into();
        }
        self.piece(piece)
    }

    fn held_grid(&mut self, name: &str, text: &str) -> Option<HeldGrid> {
        let key = (name.to_owned(), text.to_owned());
        if !self.grids.contains_key(&key) {
            let held = grid_of(text).map(|rows| HeldGrid {
                piece: self.grid(&ShownGrid::unmarked(name.into(), rows)),
                brief: brief_grid(text),
            });
            self.grids.insert(key.clone(), held);
        }
        self.grids[&key].clone()
    }

    fn steps_of_film(&mut self, film: &Film) -> Vec<Value> {
        let write_step = |step| {
            let changes = film.changes(step);
            let grid = ShownGrid {
                changed: changes.iter().map(|change| change.cell).collect(),
                ..ShownGrid::unmarked("shown grid".into(), film.rows(step))
            };
            json!({
                "number": step,
                "caption": self.piece(film.caption(step)),
                "level": film.filled[step],
                "back": changes.iter().any(CellChange::takes_back),
                "grids": [self.grid(&grid)],
            "pictures": film.pictures_at(step),
            })
        };
        (0..=film.steps()).map(write_step).collect()
    }

    fn grid(&mut self, grid: &ShownGrid) -> usize {
        // The cells are written as text, since JavaScript rounds large numbers.
        let as_text = |row: &Vec<i128>| row.iter().map(i128::to_string).collect::<Vec<_>>();
        let grid = json!({
            "name": grid.name,
            "block": block_side(&grid.rows).filter(|_| self.blocks),
            "rows": self.list(grid.rows.iter().map(as_text)),
            "marks": self.piece(CellMark::ALL.map(|mark| grid.cells(mark))),
            "legend": self.piece(grid.legend(&CellMark::ALL)),
        });
        self.piece(grid)
    }

    /// Stores each item as a piece, and then the list of their numbers.
    fn list(&mut self, items: impl IntoIterator<Item = impl Serialize>) -> usize {
        let numbers: Vec<usize> = items.into_iter().map(|item| self.piece(item)).collect();
        self.piece(numbers)
    }

    /// Stores a piece unless an equal one is there, and gives its number.
    fn piece(&mut self, piece: impl Serialize) -> usize {
        let piece = json!(piece);
        *self.numbers.entry(piece.to_string()).or_insert_with(|| {
            self.pieces.push(piece);
            self.pieces.len() - 1
        })
    }
}

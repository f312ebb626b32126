//! Draws one step of a recording on a terminal's screen: the code beside the grid, and below them
//! the variables beside the calls and what was printed.

use super::grids::grid_of;
use super::lines::LineReplay;
use super::shown_grid::{CellMark, ShownGrid};
use super::variables::{self, ShownVariable, brief_grid};
use crate::diagnose::recording::trace::CallFrame;
use crate::report::terminal::Layout;
use crate::report::terminal::grid::{GridDrawing, MarkedCells, window};
use crate::report::terminal::page::{BAD, FAINT, GOOD, LINK, NOTICE, Page, Panel, STRONG};
use crate::report::terminal::page::{clip, pad, paint};
use crate::support::words::printable;
use anstyle::Style;
use textwrap::core::display_width;

/// The gap between two panels, and between two variables in a row.
const SPACING: usize = 2;
const LEAST_CODE_WIDTH: usize = 40;
const LEAST_CALLS_WIDTH: usize = 30;
/// With less room than this, no grid is drawn.
const LEAST_GRID_WIDTH: usize = 16;
const LEAST_GRID_HEIGHT: usize = 5;
const LEAST_LEGEND_WIDTH: usize = 22;
/// This height holds a 9×9 grid with its title and its legend.
const WANTED_UPPER_HEIGHT: usize = 14;
const LEAST_LOWER_HEIGHT: usize = 5;
/// A grid's title and the numbers of its columns.
const GRID_HEAD_LINES: usize = 2;
/// The current line of code, and the last step's caption, are wrapped over this many lines.
const MAX_WRAPPED_LINES: usize = 3;

/// The room that a panel has.
#[derive(Clone, Copy)]
struct Area {
    width: usize,
    height: usize,
}

/// What a screen shows.
#[derive(Clone, Copy)]
pub struct StepView<'l> {
    pub lines: &'l LineReplay,
    pub at: usize,
    /// The position of the shown call among those under way, the innermost first.
    pub call: usize,
}

impl<'l> StepView<'l> {
    fn frame(self) -> &'l CallFrame {
        self.lines.calls(self.at)[self.call]
    }
}

/// Draws a step in exactly `height` lines.
pub fn frame(title: &str, view: StepView, layout: Layout, height: usize) -> Panel {
    let StepView { lines, at, .. } = view;
    let width = layout.width;
    let mut rows = vec![paint(STRONG, clip(&one_line(title), width))];
    rows.extend(status(lines, at, width));

    let room = height.saturating_sub(rows.len());
    let wanted = WANTED_UPPER_HEIGHT.min(room.saturating_sub(LEAST_LOWER_HEIGHT));
    let upper_height = wanted.max(room * 3 / 5);
    let grid_layout = Layout {
        width: width.saturating_sub(LEAST_CODE_WIDTH),
        ..layout
    };
    let (expected, grid) = match lines.compared_grids(at) {
        Some([expected, actual]) => (Some(expected), Some(actual)),
        None => (None, lines.grid(at)),
    };
    let grid =
        grid.filter(|_| grid_layout.width >= LEAST_GRID_WIDTH && upper_height >= LEAST_GRID_HEIGHT);
    let expected = expected.filter(|_| grid.is_some());
    let drawn_grid = match &grid {
        Some(grid) => grid_panel(grid, grid_layout, upper_height),
        None => Panel::new(),
    };
    let grid_width = drawn_grid
        .iter()
        .map(|row| display_width(row) + SPACING)
        .max();
    let code_area = Area {
        width: width - grid_width.unwrap_or(0).min(width / 2),
        height: upper_height,
    };
    let left = match &expected {
        Some(expected) => grid_panel(expected, grid_layout, upper_height),
        None => code_panel(view, code_area),
    };
    // Two grids are easier to compare when they stand close.
    let left_area = Area {
        width: grid_width
            .filter(|_| expected.is_some())
            .unwrap_or(code_area.width),
        ..code_area
    };
    rows.extend(beside(left, left_area, drawn_grid));

    let mut variables = lines.variables(at, view.frame());
    for variable in variables
        .iter_mut()
        .filter(|variable| variable.text.is_some())
    {
        if grid
            .iter()
            .chain(&expected)
            .any(|grid| grid.name == variable.name)
        {
            variable.text = Some("(drawn above)");
        }
    }
    let calls_width = LEAST_CALLS_WIDTH.max(width / 3).min(width / 2);
    let variables_area = Area {
        width: width - calls_width,
        height: room - upper_height,
    };
    let calls_area = Area {
        width: calls_width - SPACING,
        ..variables_area
    };
    rows.extend(beside(
        variables_panel(&variables, variables_area),
        variables_area,
        calls_and_printed(view, calls_area),
    ));
    rows
}

/// Gives in full what a frame may have clipped.
pub fn details(lines: &LineReplay, at: usize, layout: Layout) -> String {
    let mut page = Page::new(layout.width);
    if let Some(result) = lines.step(at).shown_result() {
        page.heading(&paint(STRONG, "result"));
        page.paragraph(result);
    }
    for frame in lines.calls(at) {
        let call = one_line(&lines.trace.written_call(frame));
        let line = lines.trace.site(frame).line;
        page.heading(&paint(STRONG, format!("{call}, line {line}")));
        for variable in lines.variables(at, frame) {
            let note = variable.note.map(|note| format!("({note})"));
            let grid = variable.text.and_then(grid_of);
            let value = variable
                .text
                .filter(|_| grid.is_none())
                .map(|text| format!("= {text}"));
            let words = Vec::from_iter(value.into_iter().chain(note)).join(" ");
            if let Some(rows) = grid {
                let grid = ShownGrid::unmarked(format!("{} {words}", variable.name), rows);
                page.panels(vec![
                    drawing_of(&grid, &Default::default(), NOTICE).panel(layout),
                ]);
            } else {
                page.labelled(&paint(STRONG, variable.name), &words);
            }
        }
    }
    page.heading(&paint(STRONG, "printed"));
    for line in lines.printed(at).lines() {
        page.paragraph(line);
    }
    page.finish()
}

/// The last step's status may be long, as it tells how the call ends.
fn status(lines: &LineReplay, at: usize, width: usize) -> Panel {
    let text = one_line(&format!(
        "step {} of {}: {}",
        lines.step(at).number,
        lines.total_steps(),
        lines.caption(at)
    ));
    if at != lines.last() {
        return vec![clip(&text, width)];
    }
    let wrapped = textwrap::wrap(&text, width);
    let kept = wrapped.iter().take(MAX_WRAPPED_LINES);
    kept.map(|line| paint(NOTICE, line)).collect()
}

/// A variable that is moved or lent has its lifeline between the numbers and the code.
fn code_panel(view: StepView, area: Area) -> Panel {
    let StepView { lines, at, .. } = view;
    let site = lines.trace.site(view.frame());
    let lifeline = variables::lifeline(&lines.trace, lines.step(at), view.frame());
    let file = &lines.trace.map.files[site.file];
    let code: Vec<String> = file.text.lines().map(printable).collect();
    let current = site.line as usize - 1;
    let room = area.height.saturating_sub(1).max(1);
    // The text moves by half a panel at a time, so that it mostly stands still under the arrow.
    let stride = room.div_ceil(2);
    let first = current.saturating_sub(room / 4) / stride * stride;
    let first = first.min(code.len().saturating_sub(room));
    let digits = code.len().to_string().len();
    let margin_width = digits + "▶    ".chars().count();
    let text_width = area.width.saturating_sub(margin_width).max(1);

    let title = match &lifeline {
        Some(lifeline) => format!("line {}, with the life of {}", site.line, lifeline.name),
        None => format!("{}:{}", file.path, site.line),
    };
    let mut rows = vec![rule(&title, area.width)];
    for (position, text) in code.iter().enumerate().skip(first).take(room) {
        let line = position as u32 + 1;
        let sign = lifeline.as_ref().and_then(|own| own.sign(line, site.line));
        let label = format!("{line:>digits$} {} ", sign.unwrap_or(' '));
        // Half the indentation tells as much, and leaves more room.
        let text = &text[indentation(text) / 2..];
        if position != current {
            let text = clip(text, text_width);
            rows.push(format!("  {}{text}", paint(FAINT, label)));
            continue;
        }
        let hanging = " ".repeat((indentation(text) + 2).min(text_width / 2));
        let options = textwrap::Options::new(text_width).subsequent_indent(&hanging);
        let mut margin = format!("▶ {label}");
        for part in textwrap::wrap(text, options).iter().take(MAX_WRAPPED_LINES) {
            rows.push(paint(NOTICE, margin + part));
            margin = " ".repeat(margin_width);
        }
    }
    rows.truncate(1 + room);
    rows
}

/// Brackets can mark only one kind of cell. Those that the line uses go before those that have
/// just changed.
fn grid_panel(grid: &ShownGrid, layout: Layout, height: usize) -> Panel {
    let (marks, style) = if !grid.differing.is_empty() {
        (&[CellMark::Differing][..], BAD)
    } else if grid.read.is_empty() && grid.written.is_empty() {
        (&[CellMark::Changed][..], GOOD)
    } else {
        (&[CellMark::Read, CellMark::Written][..], NOTICE)
    };
    let marked = marks.iter().flat_map(|&mark| grid.cells(mark));
    let marked = marked.copied().collect();
    let drawing = drawing_of(grid, &marked, style);
    let mut panel = drawing.panel(layout);
    let widths = panel[1..].iter().map(|row| display_width(row));
    let width = widths.fold(LEAST_LEGEND_WIDTH, usize::max) + 1;

    // The head stays, above the rows around the first mark.
    let rows = panel.split_off(GRID_HEAD_LINES);
    let room = height - GRID_HEAD_LINES - 1;
    let focus = drawing.first_marked_line(layout).unwrap_or(0);
    panel.extend_from_slice(&rows[window(rows.len(), room, focus)]);
    panel[0] = if rows.len() > room {
        rule(&format!("{} (a part)", grid.name), width)
    } else {
        rule(&grid.name, width)
    };
    panel.push(paint(style, clip(&grid.legend(marks).join(", "), width)));
    panel
}

fn drawing_of<'g>(grid: &'g ShownGrid, marked: &'g MarkedCells, style: Style) -> GridDrawing<'g> {
    GridDrawing {
        title: &grid.name,
        rows: &grid.rows,
        marked,
        style,
        like: &grid.rows,
        shows_zeros: false,
    }
}

/// Where room is short, variables share rows. If that is not enough, the oldest are left out, and
/// those that have just changed last of all.
fn variables_panel(all: &[ShownVariable], area: Area) -> Panel {
    let room = area.height.saturating_sub(1);
    let entries = all
        .iter()
        .flat_map(|variable| variable_entries(variable, area.width));
    let shares_rows = entries.count() > room;
    let mut shown: Vec<&ShownVariable> = all.iter().collect();
    let rows = loop {
        let entries = shown
            .iter()
            .flat_map(|shown| variable_entries(shown, area.width));
        let rows = if shares_rows {
            packed(entries, area.width)
        } else {
            entries.collect()
        };
        if rows.len() <= room {
            break rows;
        }
        let unchanged = shown.iter().position(|variable| !variable.changed);
        shown.remove(unchanged.unwrap_or(0));
    };
    let title = match all.len() - shown.len() {
        0 => "variables (* just changed)".into(),
        more => format!("variables (v shows {more} more)"),
    };
    [vec![rule(&title, area.width)], rows].concat()
}

/// A note that does not fit behind the value is an entry of its own.
fn variable_entries(variable: &ShownVariable, width: usize) -> Panel {
    let (sign, style) = match variable.sign {
        _ if variable.changed => ('*', GOOD),
        Some(sign) => (sign, Style::new()),
        None => (' ', Style::new()),
    };
    let name = format!("{sign}{}", variable.name);
    let note = variable.note.as_ref();
    let Some(text) = variable.text else {
        let note = note.map_or(String::new(), |note| format!(": {note}"));
        return vec![paint(FAINT, clip(&one_line(&(name + &note)), width))];
    };
    let text = brief_grid(text).unwrap_or_else(|| text.into());
    let entry = one_line(&format!("{name} = {text}"));
    let note = note.map_or(String::new(), |note| one_line(&format!(" ({note})")));
    if note.is_empty() || display_width(&entry) + display_width(&note) <= width {
        return vec![paint(style, clip(&entry, width)) + &paint(FAINT, note)];
    }
    vec![
        paint(style, clip(&entry, width)),
        paint(FAINT, clip(&note, width)),
    ]
}

/// Puts as many entries into each row as fit.
fn packed(entries: impl Iterator<Item = String>, width: usize) -> Panel {
    let mut rows = Panel::new();
    for entry in entries {
        match rows.last_mut() {
            Some(row) if display_width(row) + SPACING + display_width(&entry) <= width => {
                *row += &" ".repeat(SPACING);
                *row += &entry;
            }
            _ => rows.push(entry),
        }
    }
    rows
}

/// What was printed gets up to half of the area, and whatever the calls leave.
fn calls_and_printed(view: StepView, area: Area) -> Panel {
    let printed = view.lines.printed(view.at);
    let printed: Vec<&str> = printed.lines().collect();
    let mut rows = calls_panel(view, area.width);
    if printed.is_empty() {
        rows.truncate(area.height);
        return rows;
    }
    rows.truncate(area.height - (printed.len() + 1).min(area.height / 2));
    if let Some(room) = (area.height - rows.len()).checked_sub(1) {
        rows.push(rule("printed", area.width));
        let latest = &printed[printed.len().saturating_sub(room)..];
        rows.extend(latest.iter().map(|line| clip(&one_line(line), area.width)));
    }
    rows
}

/// The list starts at the shown call, so that this is always in sight.
fn calls_panel(StepView { lines, at, call }: StepView, width: usize) -> Panel {
    let title = match lines.step(at).frame.depth {
        1 => "calls".into(),
        depth if call == 0 => format!("calls, {depth} deep (c: up)"),
        depth => format!("calls, from {} of {depth}", call + 1),
    };
    let mut rows = vec![rule(&title, width)];
    for frame in &lines.calls(at)[call..] {
        let line = format!(" :{}", lines.trace.site(frame).line);
        let room = width.saturating_sub(line.len()).max(1);
        rows.push(clip(&one_line(&lines.trace.written_call(frame)), room) + &paint(FAINT, line));
    }
    rows
}

/// Joins two panels into exactly as many rows as the left one's area has.
fn beside(left: Panel, left_area: Area, right: Panel) -> Panel {
    let row = |number: usize| {
        let [left, right] = [&left, &right].map(|side| side.get(number).map_or("", String::as_str));
        let joined = pad(left, left_area.width + SPACING) + right;
        joined.trim_end().to_owned()
    };
    (0..left_area.height).map(row).collect()
}

/// A line across a panel, with its title.
fn rule(title: &str, width: usize) -> String {
    let title = clip(&one_line(title), width.saturating_sub(4));
    let rest = "─".repeat(width.saturating_sub(display_width(&title) + 3));
    paint(FAINT, "─ ") + &paint(LINK, title) + &paint(FAINT, format!(" {rest}"))
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

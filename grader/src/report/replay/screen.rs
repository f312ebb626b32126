//! One step of a recording on a terminal's screen: the code beside the grid, and below them the
//! variables beside the calls and what was printed.

use super::grids::Cells;
use super::lines::{LineReplay, ShownGrid, ShownVariable};
use crate::report::terminal::Layout;
use crate::report::terminal::grid::{GridDrawing, window};
use crate::report::terminal::page::{FAINT, GOOD, LINK, NOTICE, Page, Panel, STRONG};
use crate::report::terminal::page::{clip, pad, paint, plain};
use crate::support::words::printable;
use anstyle::Style;
use textwrap::core::display_width;

const SPACING: usize = 2;
/// The least that the code keeps beside a grid, and the calls beside the variables.
const CODE_WIDTH: usize = 40;
const CALLS_WIDTH: usize = 34;
/// A 9×9 grid with its title and its legend.
const UPPER_HEIGHT: usize = 14;
const STALE: &str = "(may be out of date)";

/// Exactly `height` lines.
pub fn frame(title: &str, lines: &LineReplay, at: usize, layout: Layout, height: usize) -> Panel {
    let width = layout.width;
    let mut rows = vec![paint(STRONG, clip(&one_line(title), width))];
    rows.extend(status(lines, at, width));
    let room = height.saturating_sub(rows.len());
    let upper = (room * 3 / 5).max(UPPER_HEIGHT.min(room.saturating_sub(5)));

    let shown = lines.grid(at);
    let room_for_grid = Layout {
        width: width.saturating_sub(CODE_WIDTH),
        ..layout
    };
    let drawn = (shown.as_ref()).filter(|_| room_for_grid.width >= 16 && upper >= 5);
    let right = drawn.map_or(Panel::new(), |it| grid(it, room_for_grid, upper));
    let right_width = right.iter().map(|it| display_width(it) + SPACING).max();
    let left_width = width - right_width.unwrap_or(0).min(width / 2);
    rows.extend(beside(
        code(lines, at, left_width, upper),
        right,
        left_width,
        upper,
    ));

    let (lower, right_width) = (room - upper, CALLS_WIDTH.max(width * 2 / 5).min(width / 2));
    let mut all = lines.variables(at);
    for variable in all
        .iter_mut()
        .filter(|it| Some(it.name) == drawn.map(|it| &*it.name))
    {
        variable.text = "(drawn above)";
    }
    let printed = lines.printed(at);
    let for_printed =
        (printed.lines().count() + 1).min(lower / 2) * usize::from(!printed.is_empty());
    let mut right = calls(lines, at, right_width - SPACING, lower - for_printed);
    right.extend(last_printed(
        &printed,
        right_width - SPACING,
        lower - right.len(),
    ));
    let left_width = width - right_width;
    rows.extend(beside(
        variables(&all, left_width, lower),
        right,
        left_width,
        lower,
    ));
    rows
}

/// The whole of what a frame may have clipped.
pub fn details(lines: &LineReplay, at: usize, width: usize) -> String {
    let mut page = Page::new(width);
    if let Some(result) = lines.step(at).result.as_deref().filter(|it| !it.is_empty()) {
        page.heading(&paint(STRONG, "result"));
        page.paragraph(result);
    }
    page.heading(&paint(STRONG, "variables"));
    for variable in lines.variables(at) {
        let note = if variable.stale { STALE } else { "" };
        page.labelled(
            &paint(STRONG, variable.name),
            &format!("= {} {note}", variable.text),
        );
    }
    page.heading(&paint(STRONG, "calls"));
    for call in lines.calls(at) {
        page.paragraph(&format!("{}, line {}", call.call, call.line));
    }
    page.heading(&paint(STRONG, "printed"));
    lines
        .printed(at)
        .lines()
        .for_each(|line| page.paragraph(line));
    page.finish()
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// The last step's may be long, as it tells how the call ends.
fn status(lines: &LineReplay, at: usize, width: usize) -> Panel {
    let (number, all) = (lines.step(at).number, lines.trace.last().number);
    let text = one_line(&format!("step {number} of {all}: {}", lines.caption(at)));
    match at == lines.last() {
        true => (textwrap::wrap(&text, width).iter().take(3))
            .map(|line| paint(NOTICE, line))
            .collect(),
        false => vec![clip(&text, width)],
    }
}

fn beside(left: Panel, right: Panel, left_width: usize, height: usize) -> Panel {
    let (mut left, mut right) = (left.into_iter(), right.into_iter());
    let row = |_| {
        let left = pad(&left.next().unwrap_or_default(), left_width + SPACING);
        (left + &right.next().unwrap_or_default())
            .trim_end()
            .to_owned()
    };
    (0..height).map(row).collect()
}

fn rule(title: &str, width: usize) -> String {
    let title = clip(&one_line(title), width.saturating_sub(4));
    let rest = "─".repeat(width.saturating_sub(display_width(&title) + 3));
    paint(FAINT, "─ ") + &paint(LINK, title) + &paint(FAINT, format!(" {rest}"))
}

fn code(lines: &LineReplay, at: usize, width: usize, height: usize) -> Panel {
    let site = lines.trace.site(&lines.step(at).frame);
    let file = &lines.trace.map.files[site.file];
    let all = Vec::from_iter(file.text.lines().map(printable));
    let (current, room) = (site.line as usize - 1, height.saturating_sub(1).max(1));
    // The text moves by half a panel at a time, so that it mostly stands still under the arrow.
    let stride = room.div_ceil(2);
    let first =
        (current.saturating_sub(room / 4) / stride * stride).min(all.len().saturating_sub(room));
    let digits = all.len().to_string().len();
    let text_width = width.saturating_sub(digits + 3).max(1);

    let mut rows = Panel::new();
    for (number, text) in all.iter().enumerate().skip(first).take(room) {
        // Half the indentation tells as much, and leaves more room.
        let indent = text.len() - text.trim_start_matches(' ').len();
        let (text, label) = (&text[indent / 2..], format!("{:>digits$} ", number + 1));
        if number != current {
            rows.push(format!(
                "  {}{}",
                paint(FAINT, label),
                clip(text, text_width)
            ));
            continue;
        }
        let hanging = " ".repeat((indent - indent / 2 + 2).min(text_width / 2));
        let options = textwrap::Options::new(text_width).subsequent_indent(&hanging);
        for (part, text) in textwrap::wrap(text, options).iter().take(3).enumerate() {
            let margin = if part == 0 {
                format!("▶ {label}")
            } else {
                " ".repeat(digits + 3)
            };
            rows.push(paint(NOTICE, margin + text));
        }
    }
    let mut panel = vec![rule(&format!("{}:{}", file.path, site.line), width)];
    panel.extend(rows.into_iter().take(room));
    panel
}

fn grid(shown: &ShownGrid, layout: Layout, height: usize) -> Panel {
    let used: Cells = &shown.read | &shown.written;
    let (marked, style) = match used.is_empty() {
        true => (&shown.changed, GOOD),
        false => (&used, NOTICE),
    };
    let drawing = GridDrawing {
        title: &shown.name,
        rows: &shown.rows,
        marked,
        style,
        like: &shown.rows,
        shows_zeros: false,
    };
    let mut panel = drawing.panel(layout);
    let width = panel
        .iter()
        .skip(1)
        .map(|it| display_width(it))
        .fold(22, usize::max);
    let mut legend = shown.legend();
    legend.retain(|part| used.is_empty() || !part.starts_with("just"));
    let legend = legend.join(", ");
    // Its title and its columns' numbers stay, above the rows around the first mark.
    let (rows, room) = (panel.split_off(2), height - 3);
    let focus = rows
        .iter()
        .position(|row| plain(row).contains('['))
        .unwrap_or(0);
    panel.extend_from_slice(&rows[window(rows.len(), room, focus)]);
    panel[0] = match rows.len() > room {
        true => rule(&format!("{} (a part)", shown.name), width + 1),
        false => rule(&shown.name, width + 1),
    };
    panel.push(paint(style, clip(&legend, width + 1)));
    panel
}

fn variables(all: &[ShownVariable], width: usize, height: usize) -> Panel {
    let entry = |it: &ShownVariable| {
        let (sign, style) = if it.changed {
            ('*', GOOD)
        } else {
            (' ', Style::new())
        };
        let note = if it.stale {
            format!(" {STALE}")
        } else {
            String::new()
        };
        let text = one_line(&format!("{sign}{} = {}", it.name, it.text));
        paint(style, clip(&text, width.saturating_sub(note.len()).max(1))) + &paint(FAINT, note)
    };
    let (mut shown, room) = (Vec::from_iter(all), height.saturating_sub(1));
    let rows = loop {
        let mut rows = Panel::new();
        for entry in shown.iter().map(|it| entry(it)) {
            match rows.last_mut() {
                Some(row)
                    if all.len() > room
                        && display_width(row) + display_width(&entry) + SPACING <= width =>
                {
                    *row += &format!("  {entry}");
                }
                _ => rows.push(entry),
            }
        }
        if rows.len() <= room {
            break rows;
        }
        shown.remove(shown.iter().position(|it| !it.changed).unwrap_or(0));
    };
    let title = match all.len() - shown.len() {
        0 => "variables (* just changed)".into(),
        more => format!("variables (v shows {more} more)"),
    };
    [rule(&title, width)].into_iter().chain(rows).collect()
}

fn calls(lines: &LineReplay, at: usize, width: usize, height: usize) -> Panel {
    let title = match lines.step(at).frame.depth {
        1 => "calls".into(),
        depth => format!("calls, {depth} deep"),
    };
    let calls = lines.calls(at).into_iter().map(|it| {
        let line = format!(" :{}", it.line);
        clip(&one_line(&it.call), width.saturating_sub(line.len()).max(1)) + &paint(FAINT, line)
    });
    [rule(&title, width)]
        .into_iter()
        .chain(calls)
        .take(height)
        .collect()
}

fn last_printed(printed: &str, width: usize, height: usize) -> Panel {
    if printed.is_empty() || height == 0 {
        return Panel::new();
    }
    let all = Vec::from_iter(printed.lines());
    let last = all[all.len().saturating_sub(height - 1)..].iter();
    let rows = last.map(|line| clip(&one_line(line), width));
    [rule("printed", width)].into_iter().chain(rows).collect()
}

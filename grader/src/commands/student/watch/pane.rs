//! Text that may be taller and wider than the screen. All of it can be reached.

use textwrap::core::display_width;

const RESET: &str = "\x1b[0m";

#[derive(Default)]
pub struct Pane {
    painted: String,
    top: usize,
}

impl Pane {
    pub fn text(&self) -> &str {
        &self.painted
    }

    /// New text is shown from its top. The same text stays where the reader is.
    pub fn set(&mut self, painted: String) {
        if painted != self.painted {
            *self = Self { painted, top: 0 };
        }
    }

    pub fn scroll(&mut self, lines: isize) {
        self.top = self.top.saturating_add_signed(lines);
    }

    /// The rows in view, and how many lie below them.
    pub fn window(&mut self, width: usize, height: usize) -> (Vec<String>, usize) {
        let rows = fold(&self.painted, width);
        self.top = self.top.min(rows.len().saturating_sub(height));
        let below = rows.len().saturating_sub(self.top + height);
        let in_view = rows.into_iter().skip(self.top).take(height);
        (in_view.collect(), below)
    }
}

/// Breaks long lines at the edge. Each row carries its own colours, as any may be the first.
fn fold(painted: &str, width: usize) -> Vec<String> {
    let (mut rows, mut row, mut used, mut style) = (Vec::new(), String::new(), 0, String::new());
    let mut rest = painted;
    while let Some(next) = rest.chars().next() {
        let escape = (next == '\x1b').then(|| rest.find('m')).flatten();
        let piece;
        (piece, rest) = rest.split_at(escape.map_or(next.len_utf8(), |end| end + 1));
        let columns = display_width(piece);
        if next == '\n' || used + columns > width {
            rows.push(std::mem::replace(&mut row, style.clone()) + RESET);
            used = 0;
        }
        match piece {
            "\n" => continue,
            RESET => style.clear(),
            _ if escape.is_some() => style += piece,
            _ => used += columns,
        }
        row += piece;
    }
    rows.extend((used > 0).then_some(row + RESET));
    rows
}

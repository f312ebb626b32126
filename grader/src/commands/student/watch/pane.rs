//! Text that may be taller and wider than the screen. All of it can be reached.

use textwrap::core::display_width;

const RESET: &str = "\x1b[0m";

#[derive(Default)]
pub struct Pane {
    painted: String,
    /// The first row in view. [`Pane::window`] brings it back within the text.
    top: usize,
}

/// A way to move through the rows of a text or a list.
#[derive(Clone, Copy)]
pub enum Scroll {
    Up(usize),
    Down(usize),
    ToTop,
    ToEnd,
}

pub struct PaneWindow {
    pub rows: Vec<String>,
    pub rows_below: usize,
}

impl Scroll {
    /// The row that this leads to, which may lie past the last one.
    pub fn applied_to(self, row: usize) -> usize {
        match self {
            Self::Up(rows) => row.saturating_sub(rows),
            Self::Down(rows) => row.saturating_add(rows),
            Self::ToTop => 0,
            Self::ToEnd => usize::MAX,
        }
    }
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

    pub fn scroll(&mut self, scroll: Scroll) {
        self.top = scroll.applied_to(self.top);
    }

    pub fn window(&mut self, width: usize, height: usize) -> PaneWindow {
        let rows = fold(&self.painted, width);
        self.top = self.top.min(rows.len().saturating_sub(height));
        PaneWindow {
            rows_below: rows.len().saturating_sub(self.top + height),
            rows: rows.into_iter().skip(self.top).take(height).collect(),
        }
    }
}

/// Breaks long lines at the edge. Each row carries its own colours, as any may be the first.
fn fold(painted: &str, width: usize) -> Vec<String> {
    let mut rows = Vec::new();
    let mut row = String::new();
    let mut used = 0;
    // These are the colour codes since the last reset.
    let mut style = String::new();
    let mut rest = painted;
    while let Some(next) = rest.chars().next() {
        let end_of_code = (next == '\x1b').then(|| rest.find('m')).flatten();
        let (piece, after) = rest.split_at(end_of_code.map_or(next.len_utf8(), |end| end + 1));
        rest = after;
        let columns = display_width(piece);
        if next == '\n' || used + columns > width {
            rows.push(std::mem::replace(&mut row, style.clone()) + RESET);
            used = 0;
        }
        match piece {
            "\n" => continue,
            RESET => style.clear(),
            _ if end_of_code.is_some() => style += piece,
            _ => used += columns,
        }
        row += piece;
    }
    if used > 0 {
        rows.push(row + RESET);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_line_keeps_its_colour() {
        assert_eq!(
            fold("\x1b[1mab界\x1b[0m\nc", 3),
            ["\x1b[1mab\x1b[0m", "\x1b[1m界\x1b[0m\x1b[0m", "c\x1b[0m"]
        );
    }

    #[test]
    fn only_new_text_moves_the_reader_to_the_top() {
        let mut pane = Pane::default();
        pane.set("1\n2\n3\n4\n5\n".into());
        pane.scroll(Scroll::ToEnd);
        assert_eq!(pane.window(80, 2).rows_below, 0);
        pane.scroll(Scroll::Up(1));
        pane.set("1\n2\n3\n4\n5\n".into());
        assert_eq!(pane.window(80, 2).rows_below, 1);
        pane.set("1\n2\n3\n4\nfive\n".into());
        assert_eq!(pane.window(80, 2).rows_below, 3);
    }
}

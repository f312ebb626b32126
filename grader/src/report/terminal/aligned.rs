//! Draws two lines of items, the expected and the actual, with carets under those that differ.

use super::page::{BAD, GOOD, Page, clip, pad, paint};
use crate::report::explanation::Both;
use crate::report::explanation::difference::{
    ComparedItem, ItemDifference, ItemsShown, Punctuation,
};
use crate::support::words::printable;
use anstyle::Style;
use std::ops::Range;
use textwrap::core::display_width;

const LABEL_WIDTH: usize = "expected  ".len();
/// These columns are kept free at the end of a line, for the sign that items are left out.
const CUT_WIDTH: usize = 3;

/// The room that each side's items have.
struct ItemRoom {
    punctuation: Punctuation,
    columns: usize,
}

/// One side's items, as far as they fit.
struct ItemLine {
    painted: String,
    carets: String,
    is_cut: bool,
}

pub fn draw(page: &mut Page, difference: &ItemDifference) {
    let room = ItemRoom::on(page, difference.punctuation);
    let mut items = difference.items(room.for_one_item());
    for item in items.expected.iter_mut().chain(&mut items.actual) {
        item.text = printable(&item.text);
    }
    let start = room.first_shown(&items, difference.first_mark());
    let upper = room.fill(&items.expected, start, GOOD);
    let lower = room.fill(&items.actual, start, BAD);

    upper.draw_items(page, difference.sides.expected());
    // Under an expected item, a caret is needed only if the other side has nothing in its place.
    if !difference.is_by_position() {
        upper.draw_carets(page, GOOD);
    }
    lower.draw_items(page, difference.sides.actual());
    lower.draw_carets(page, BAD);

    let shown = if start > 0 || upper.is_cut || lower.is_cut {
        ItemsShown::Some
    } else {
        ItemsShown::All
    };
    if let Some(sentence) = difference.sentence(shown) {
        page.gap();
        page.paragraph(&sentence);
    }
}

impl ItemRoom {
    fn on(page: &Page, punctuation: Punctuation) -> Self {
        Self {
            punctuation,
            columns: page.room() - LABEL_WIDTH - punctuation.close.len() - CUT_WIDTH,
        }
    }

    fn for_one_item(&self) -> usize {
        self.columns / 2
    }

    /// Finds the earliest item to start from that leaves the first mark well within the line.
    fn first_shown(&self, items: &Both<Vec<ComparedItem>>, first_mark: usize) -> usize {
        if self.needed_for(items, 0..usize::MAX) <= self.columns {
            return 0;
        }
        (first_mark.saturating_sub(self.columns)..first_mark)
            .find(|&start| self.needed_for(items, start..first_mark + 1) <= self.columns * 2 / 3)
            .unwrap_or(first_mark)
    }

    /// The columns that the items at these positions take on the wider side.
    fn needed_for(&self, items: &Both<Vec<ComparedItem>>, positions: Range<usize>) -> usize {
        let of_item = |item: &ComparedItem| {
            display_width(&item.text).min(self.for_one_item()) + self.punctuation.separator.len()
        };
        let of_side = |side: &Vec<ComparedItem>| -> usize {
            let items = side.iter().take(positions.end).skip(positions.start);
            items.map(of_item).sum()
        };
        of_side(&items.expected).max(of_side(&items.actual))
    }

    /// Lays out as many items as fit, from the one at `start` on.
    fn fill(&self, items: &[ComparedItem], start: usize, style: Style) -> ItemLine {
        let separator = self.punctuation.separator;
        let mut line = ItemLine {
            painted: self.punctuation.open.into(),
            carets: String::new(),
            is_cut: false,
        };
        if start > 0 {
            line.painted += &format!("…{separator}");
        }
        for (position, item) in items.iter().enumerate().skip(start) {
            if position > start {
                line.painted += separator;
            }
            let text = clip(&item.text, self.for_one_item());
            let used = display_width(&line.painted);
            let width = display_width(&text);
            if used + width > self.columns {
                line.painted.push('…');
                line.is_cut = true;
                break;
            }
            if item.is_marked {
                line.carets = pad(&line.carets, used) + &"^".repeat(width);
                line.painted += &paint(style, text);
            } else {
                line.painted += &paint(Style::new(), text);
            }
        }
        line.painted += self.punctuation.close;
        line
    }
}

impl ItemLine {
    fn draw_items(&self, page: &mut Page, label: &str) {
        page.line(&(pad(label, LABEL_WIDTH) + &self.painted));
    }

    fn draw_carets(&self, page: &mut Page, style: Style) {
        if !self.carets.is_empty() {
            page.line(&(" ".repeat(LABEL_WIDTH) + &paint(style, &self.carets)));
        }
    }
}

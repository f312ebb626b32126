//! Two lines of items, the expected and yours, with carets under those that differ.

use super::page::{BAD, GOOD, Page, clip, pad, paint};
use crate::report::explanation::Sides;
use crate::report::explanation::difference::{Frame, ItemDifference};
use crate::support::words::printable;
use anstyle::Style;
use std::ops::Range;
use textwrap::core::display_width;

const LABEL_WIDTH: usize = "expected  ".len();
/// Kept free at the end of a line, for the sign that items are left out.
const CUT_WIDTH: usize = 3;

/// One side's items as they are shown, and which of them are marked.
struct Side<'a> {
    items: &'a [String],
    marks: &'a [bool],
}

/// A side as far as it fits.
struct Line {
    painted: String,
    carets: String,
    is_cut: bool,
}

pub fn draw(page: &mut Page, difference: &ItemDifference) {
    let frame = difference.frame;
    let items = difference.items(frame.item_room(page));
    let items = items.map(|side| Vec::from_iter(side.iter().map(|item| printable(item))));
    let sides = [0, 1].map(|side| Side {
        items: &items[side],
        marks: &difference.marks[side],
    });
    let is_whole = frame.draw(page, sides, difference.sides);
    if let Some(sentence) = difference.sentence(is_whole) {
        page.gap();
        page.paragraph(&sentence);
    }
}

impl Frame {
    /// The most columns for one item.
    fn item_room(self, page: &Page) -> usize {
        self.room(page) / 2
    }

    fn room(self, page: &Page) -> usize {
        page.room() - LABEL_WIDTH - self.close.len() - CUT_WIDTH
    }

    /// Says whether every item found room.
    fn draw(self, page: &mut Page, [expected, yours]: [Side; 2], labels: Sides) -> bool {
        let start = self.first_shown(page, [&expected, &yours]);
        let upper = self.line(page, &expected, start, GOOD);
        let lower = self.line(page, &yours, start, BAD);
        // Under an expected item a caret is needed only if yours has nothing in its place.
        let lines_up = self.ordered && expected.items.len() == yours.items.len();
        for (label, line, style, with_carets) in [
            (labels.expected, &upper, GOOD, !lines_up),
            (labels.actual, &lower, BAD, true),
        ] {
            page.line(&(pad(label, LABEL_WIDTH) + &line.painted + self.close));
            if with_carets && !line.carets.is_empty() {
                page.line(&(pad("", LABEL_WIDTH) + &paint(style, &line.carets)));
            }
        }
        start == 0 && !upper.is_cut && !lower.is_cut
    }

    /// The earliest item to start from that leaves the first mark well within the line.
    fn first_shown(self, page: &Page, sides: [&Side; 2]) -> usize {
        let (room, item_room) = (self.room(page), self.item_room(page));
        let width = |item: &String| display_width(item).min(item_room) + self.separator.len();
        let needs = |positions: Range<usize>| {
            let of_side = |side: &&Side| -> usize {
                let items = side.items.iter().take(positions.end);
                items.skip(positions.start).map(width).sum()
            };
            sides.iter().map(of_side).max().unwrap_or(0)
        };
        if needs(0..usize::MAX) <= room {
            return 0;
        }
        let first_of = |side: &&Side| side.marks.iter().position(|&mark| mark);
        let first_mark = sides.iter().filter_map(first_of).min().unwrap_or(0);
        (first_mark.saturating_sub(room)..first_mark)
            .find(|&start| needs(start..first_mark + 1) <= room * 2 / 3)
            .unwrap_or(first_mark)
    }

    fn line(self, page: &Page, side: &Side, start: usize, style: Style) -> Line {
        let mut line = Line {
            painted: self.open.into(),
            carets: String::new(),
            is_cut: false,
        };
        if start > 0 {
            line.painted += &format!("…{}", self.separator);
        }
        for (position, item) in side.items.iter().enumerate().skip(start) {
            line.painted += if position > start { self.separator } else { "" };
            let item = clip(item, self.item_room(page));
            let (used, width) = (display_width(&line.painted), display_width(&item));
            if used + width > self.room(page) {
                line.painted.push('…');
                line.is_cut = true;
                break;
            }
            if side.marks[position] {
                line.carets = pad(&line.carets, used) + &"^".repeat(width);
                line.painted += &paint(style, item);
            } else {
                line.painted += &paint(Style::new(), item);
            }
        }
        line
    }
}

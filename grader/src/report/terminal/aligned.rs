//! Two lines of items, the expected and yours, with carets under those that differ.

use super::page::{BAD, GOOD, Page, clip, pad, paint};
use anstyle::Style;
use similar::{Algorithm, DiffTag};
use std::ops::Range;
use textwrap::core::display_width;

/// Aligning takes time that grows with the square of the length.
pub const MAX_ALIGNED: usize = 1_000;
const LABEL_WIDTH: usize = "expected  ".len();
/// Kept free at the end of a line, for the sign that items are left out.
const CUT_WIDTH: usize = 3;

/// What stands before, between and after the items.
#[derive(Clone, Copy)]
pub struct Frame {
    pub open: &'static str,
    pub separator: &'static str,
    pub close: &'static str,
    /// Whether the items' positions mean anything.
    pub ordered: bool,
}

/// One side's items as they are shown, and which of them are marked.
pub struct Side<'a> {
    items: &'a [String],
    marks: &'a [bool],
}

impl<'a> Side<'a> {
    pub fn new(items: &'a [String], marks: &'a [bool]) -> Self {
        Self { items, marks }
    }
}

/// A side as far as it fits.
struct Line {
    painted: String,
    carets: String,
    is_cut: bool,
}

impl Frame {
    /// Which items of either list the other lacks at that place.
    pub fn unmatched(self, expected: &[String], actual: &[String]) -> [Vec<bool>; 2] {
        let by_position = self.ordered && expected.len() == actual.len();
        let mut marks = [vec![true; expected.len()], vec![true; actual.len()]];
        if by_position || expected.len().max(actual.len()) > MAX_ALIGNED {
            for (position, (a, b)) in expected.iter().zip(actual).enumerate() {
                (marks[0][position], marks[1][position]) = (a != b, a != b);
            }
            return marks;
        }
        for change in similar::capture_diff_slices(Algorithm::Myers, expected, actual) {
            if change.tag() == DiffTag::Equal {
                marks[0][change.old_range()].fill(false);
                marks[1][change.new_range()].fill(false);
            }
        }
        marks
    }

    /// The most columns for one item.
    pub fn item_room(self, page: &Page) -> usize {
        self.room(page) / 2
    }

    fn room(self, page: &Page) -> usize {
        page.room() - LABEL_WIDTH - self.close.len() - CUT_WIDTH
    }

    /// Says whether every item found room.
    pub fn draw(self, page: &mut Page, [expected, yours]: [Side; 2]) -> bool {
        let start = self.first_shown(page, [&expected, &yours]);
        let upper = self.line(page, &expected, start, GOOD);
        let lower = self.line(page, &yours, start, BAD);
        // Under an expected item a caret is needed only if yours has nothing in its place.
        let lines_up = self.ordered && expected.items.len() == yours.items.len();
        for (label, line, style, with_carets) in [
            ("expected", &upper, GOOD, !lines_up),
            ("yours", &lower, BAD, true),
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

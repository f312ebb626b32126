//! What watch mode shows: a header, a line of news, the chosen view, and the keys.

use super::pane::Pane;
use super::state::{Task, View, Watch};
use crate::commands::shared::screen::Size;
use crate::report::list::ListedExercise;
use crate::report::terminal::mark;
use crate::report::terminal::page::{FAINT, GOOD, NOTICE, STRONG, clip, paint};
use crate::support::words::count;
use textwrap::core::display_width;

const KEYS: [&str; 9] = [
    "h hint", "n next", "l list", "r lesson", "s step", "c check", "a all", "? keys", "q quit",
];
/// The header, the news, and the rule above the keys.
const FIXED_ROWS: usize = 3;

/// The rows that are left for the chosen view.
pub fn body_height(size: Size) -> usize {
    let taken = FIXED_ROWS + keys(size.width).len();
    size.height.saturating_sub(taken).max(1)
}

fn keys(width: usize) -> Vec<String> {
    let painted = KEYS.map(|key| paint(STRONG, &key[..1]) + &key[1..]);
    let in_rows = |rows: usize| {
        let rows = painted.chunks(KEYS.len().div_ceil(rows));
        Vec::from_iter(rows.map(|row| row.join("  ")))
    };
    let fit = |rows: &Vec<String>| rows.iter().all(|row| display_width(row) <= width);
    (1..3).map(in_rows).find(fit).unwrap_or_else(|| in_rows(3))
}

impl Watch {
    pub fn frame(&mut self, size: Size) -> String {
        let (width, height) = (size.width, body_height(size));
        let (mut body, below) = match self.view {
            View::Report => self.report.window(width, height),
            View::Hint => self.hint.window(width, height),
            View::Lesson => self.lesson.window(width, height),
            View::Keys => self.keys.window(width, height),
            View::List => self.list(width, height).window(width, height),
        };
        body.resize(height, String::new());
        let mut lines = vec![self.header(width), self.news(width)];
        lines.extend(body);
        let more = match below {
            0 => String::new(),
            _ => format!("── {}: ↓ or space ", count(below, "more line")),
        };
        let rule = "─".repeat(width.saturating_sub(display_width(&more)));
        lines.push(paint(NOTICE, more) + &paint(FAINT, rule));
        lines.extend(keys(width));
        lines.join("\n")
    }

    fn header(&self, width: usize) -> String {
        let entries = &self.listing.exercises;
        if self.list_error.is_some() {
            return paint(NOTICE, "The course has an error; press l.");
        }
        if entries.is_empty() {
            return "Finding out how far you are…".into();
        }
        let here = self.position();
        let sign = |(place, entry): (usize, &ListedExercise)| match Some(place) == here {
            true => format!("[{}]", mark(entry.status)),
            false => mark(entry.status),
        };
        let signs: String = entries.iter().enumerate().map(sign).collect();
        // Old numbers must not pass for new ones.
        let progress = match self.wanted.contains(&Task::List) {
            true => "counting your points…".into(),
            false => self.listing.progress(),
        };
        let whole = format!("{signs}  {progress}");
        match display_width(&whole) <= width {
            true => whole,
            false => clip(&progress, width),
        }
    }

    fn news(&self, width: usize) -> String {
        let waits_for = |task| self.wanted.contains(&task);
        let (style, text) = match (&self.notice, self.view) {
            (Some(notice), _) => (NOTICE, notice.clone()),
            (_, View::List) => (FAINT, "↑ ↓ choose, enter opens, esc goes back.".into()),
            _ if waits_for(Task::Check) && self.report.text().is_empty() => {
                (NOTICE, "Checking…".into())
            }
            _ if waits_for(Task::Check) && self.has_news => {
                (NOTICE, "Checking… There is more to come.".into())
            }
            _ if waits_for(Task::Check) => (NOTICE, "Checking… The last report stays.".into()),
            (_, View::Hint) if waits_for(Task::Hint) => (NOTICE, "Finding a hint…".into()),
            (_, View::Hint | View::Lesson | View::Keys) => {
                (FAINT, "Esc goes back to the report.".into())
            }
            _ if self.name.is_none() && waits_for(Task::List) => {
                (FAINT, "The first time, this takes a moment.".into())
            }
            _ if self.passed => (GOOD, self.praise()),
            _ => (FAINT, "Save a file to check it again.".into()),
        };
        paint(style, clip(&text, width))
    }

    fn praise(&self) -> String {
        match self.next() {
            Some(next) => format!("It passes. Press n for {} {}.", next.id, next.name),
            None if self.wanted.contains(&Task::List) || self.list_error.is_some() => {
                "It passes.".into()
            }
            None => "Every exercise passes. Well done!".into(),
        }
    }

    /// Scrolled so that the chosen row is in view.
    fn list(&self, width: usize, height: usize) -> Pane {
        let mut pane = Pane::default();
        let rows = self.listing.rows(width.saturating_sub(2)).into_iter();
        let rows = rows.enumerate().map(|(place, row)| {
            let pointer = if place == self.cursor { ">" } else { " " };
            format!("{pointer} {row}\n")
        });
        pane.set(self.list_error.clone().unwrap_or_else(|| rows.collect()));
        pane.scroll(self.cursor.saturating_sub(height / 2) as isize);
        pane
    }
}

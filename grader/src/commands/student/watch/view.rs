//! What watch mode shows: a header, a line of news, the chosen view, and the keys.

use super::pane::{Pane, PaneWindow, Scroll};
use super::state::{WatchState, WatchTask, WatchView};
use crate::commands::shared::screen::Size;
use crate::report::list::ListedExercise;
use crate::report::terminal::mark;
use crate::report::terminal::page::{FAINT, GOOD, NOTICE, STRONG, clip, paint};
use crate::support::words::count;
use textwrap::core::display_width;

const KEYS: [&str; 10] = [
    "h hint", "n next", "l list", "r lesson", "e edit", "s step", "c check", "a all", "? keys",
    "q quit",
];
/// The header, the news, and the rule above the keys each take a row.
const FIXED_ROWS: usize = 3;

/// The rows that are left for the chosen view.
pub fn body_height(size: Size) -> usize {
    let taken = FIXED_ROWS + keys(size.width).len();
    size.height.saturating_sub(taken).max(1)
}

/// Lists the main keys, in as few rows as they fit in.
fn keys(width: usize) -> Vec<String> {
    let painted = KEYS.map(|key| paint(STRONG, &key[..1]) + &key[1..]);
    let in_rows = |rows: usize| {
        let rows = painted.chunks(KEYS.len().div_ceil(rows));
        Vec::from_iter(rows.map(|row| row.join("  ")))
    };
    let fit = |rows: &Vec<String>| rows.iter().all(|row| display_width(row) <= width);
    (1..4).map(in_rows).find(fit).unwrap_or_else(|| in_rows(4))
}

impl WatchState {
    pub fn frame(&mut self, size: Size) -> String {
        let width = size.width;
        let height = body_height(size);
        let PaneWindow {
            mut rows,
            rows_below,
        } = match self.view {
            WatchView::Report => self.report.window(width, height),
            WatchView::Hint => self.hint.window(width, height),
            WatchView::Lesson => self.lesson.window(width, height),
            WatchView::Keys => self.keys.window(width, height),
            WatchView::List => self.list(width, height).window(width, height),
        };
        rows.resize(height, String::new());
        let mut lines = vec![self.header(width), self.news(width)];
        lines.extend(rows);
        let more = match rows_below {
            0 => String::new(),
            _ => format!("── {}: ↓ or space ", count(rows_below, "more line")),
        };
        let rule = "─".repeat(width.saturating_sub(display_width(&more)));
        lines.push(paint(NOTICE, more) + &paint(FAINT, rule));
        lines.extend(keys(width));
        lines.join("\n")
    }

    fn header(&self, width: usize) -> String {
        let exercises = &self.listing.exercises;
        if self.list_error.is_some() {
            return paint(NOTICE, "The course has an error; press l.");
        }
        if exercises.is_empty() {
            return "Finding out how far you are…".into();
        }
        let here = self.position();
        let sign = |(position, exercise): (usize, &ListedExercise)| {
            if Some(position) == here {
                format!("[{}]", mark(exercise.status))
            } else {
                mark(exercise.status)
            }
        };
        let signs: String = exercises.iter().enumerate().map(sign).collect();
        // Old numbers must not pass for new ones.
        let progress = if self.wanted.contains(&WatchTask::List) {
            "counting your points…".into()
        } else {
            self.listing.progress()
        };
        let whole = format!("{signs}  {progress}");
        if display_width(&whole) <= width {
            whole
        } else {
            clip(&progress, width)
        }
    }

    fn news(&self, width: usize) -> String {
        let waits_for = |task| self.wanted.contains(&task);
        let (style, text) = match (&self.notice, self.view) {
            (Some(notice), _) => (NOTICE, notice.clone()),
            (_, WatchView::List) => (FAINT, "↑ ↓ choose, enter opens, esc goes back.".into()),
            _ if waits_for(WatchTask::Check) && self.report.text().is_empty() => {
                (NOTICE, "Checking…".into())
            }
            _ if waits_for(WatchTask::Check) && self.has_news => {
                (NOTICE, "Checking… There is more to come.".into())
            }
            _ if waits_for(WatchTask::Check) => (NOTICE, "Checking… The last report stays.".into()),
            (_, WatchView::Hint) if waits_for(WatchTask::Hint) => {
                (NOTICE, "Finding a hint…".into())
            }
            (_, WatchView::Hint | WatchView::Lesson | WatchView::Keys) => {
                (FAINT, "Esc goes back to the report.".into())
            }
            _ if self.exercise_name.is_none() && waits_for(WatchTask::List) => {
                (FAINT, "The first time, this takes a moment.".into())
            }
            _ if self.passed => (GOOD, self.praise()),
            _ => (FAINT, "Save a file to check it again.".into()),
        };
        paint(style, clip(&text, width))
    }

    fn praise(&self) -> String {
        match self.next_exercise() {
            Some(next) => format!("It passes. Press n for {} {}.", next.id, next.name),
            None if self.wanted.contains(&WatchTask::List) || self.list_error.is_some() => {
                "It passes.".into()
            }
            None => "Every exercise passes. Well done!".into(),
        }
    }

    /// Makes the list of exercises, scrolled so that the chosen row is in view.
    fn list(&self, width: usize, height: usize) -> Pane {
        let mut pane = Pane::default();
        let rows = self.listing.rows(width.saturating_sub(2)).into_iter();
        let rows = rows.enumerate().map(|(position, row)| {
            let pointer = if position == self.cursor { ">" } else { " " };
            format!("{pointer} {row}\n")
        });
        pane.set(self.list_error.clone().unwrap_or_else(|| rows.collect()));
        pane.scroll(Scroll::Down(self.cursor.saturating_sub(height / 2)));
        pane
    }
}

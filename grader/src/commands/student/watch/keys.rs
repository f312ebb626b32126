//! What each key does in watch mode.

use super::pane::{Pane, Scroll};
use super::state::{WatchState, WatchTask, WatchView};
use crate::commands::shared::screen::KeyCode;

const EVERY_KEY: &str = "\
h            one more hint
e            open your editor at the line to work on
s            step through your code, with `grader replay`
r            the lesson
n            the next exercise that does not pass
l            the list of exercises; enter opens one
c            check again
a            every failure, or only the first
↑ ↓  k j     a line up or down
PgUp  b      a page up
PgDn  space  a page down
Home  End    the top or the end
esc  enter   back to the report
?            these keys
q  Ctrl-C    quit (also Ctrl-D)
";

impl WatchState {
    /// `height` is the number of rows that the view has.
    pub fn press(&mut self, key: KeyCode, height: usize) {
        self.notice = None;
        let key = match key {
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            other => other,
        };
        let page = height.saturating_sub(1).max(1);
        match key {
            KeyCode::Up | KeyCode::Char('k') => self.scroll(Scroll::Up(1)),
            KeyCode::Down | KeyCode::Char('j') => self.scroll(Scroll::Down(1)),
            KeyCode::PageUp | KeyCode::Char('b') => self.scroll(Scroll::Up(page)),
            KeyCode::PageDown | KeyCode::Char(' ') => self.scroll(Scroll::Down(page)),
            KeyCode::Home => self.scroll(Scroll::ToTop),
            KeyCode::End => self.scroll(Scroll::ToEnd),
            KeyCode::Enter if self.view == WatchView::List => {
                if let Some(exercise) = self.listing.exercises.get(self.cursor) {
                    self.go_to(exercise.name.clone());
                }
            }
            KeyCode::Esc | KeyCode::Enter => self.view = WatchView::Report,
            KeyCode::Char('l') if self.view == WatchView::List => self.view = WatchView::Report,
            KeyCode::Char('r') if self.view == WatchView::Lesson => self.view = WatchView::Report,
            KeyCode::Char('?') if self.view == WatchView::Keys => self.view = WatchView::Report,
            KeyCode::Char('?') => {
                self.view = WatchView::Keys;
                self.keys.set(EVERY_KEY.into());
            }
            KeyCode::Char('l') => {
                self.view = WatchView::List;
                self.cursor = self.position().unwrap_or(0);
            }
            KeyCode::Char(letter @ ('a' | 'c')) => {
                if letter == 'a' {
                    self.all_failures = !self.all_failures;
                }
                self.view = WatchView::Report;
                self.check_again();
            }
            // The keys below need an exercise.
            _ if self.exercise_name.is_none() => {}
            KeyCode::Char('h') => {
                self.view = WatchView::Hint;
                self.hint = Pane::default();
                self.wanted.insert(WatchTask::Hint);
            }
            KeyCode::Char('r') => {
                self.view = WatchView::Lesson;
                self.wanted.insert(WatchTask::Lesson);
            }
            KeyCode::Char('n') => match self.next_exercise() {
                Some(exercise) => self.go_to(exercise.name.clone()),
                None if self.position().is_none() => self.view = WatchView::List,
                None => self.notice = Some("Every other exercise passes.".into()),
            },
            _ => {}
        }
    }

    fn scroll(&mut self, scroll: Scroll) {
        match self.view {
            WatchView::Report => self.report.scroll(scroll),
            WatchView::Hint => self.hint.scroll(scroll),
            WatchView::Lesson => self.lesson.scroll(scroll),
            WatchView::Keys => self.keys.scroll(scroll),
            WatchView::List => {
                let last = self.listing.exercises.len().saturating_sub(1);
                self.cursor = scroll.applied_to(self.cursor).min(last);
            }
        }
    }
}

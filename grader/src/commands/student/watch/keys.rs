//! What each key does in watch mode.

use super::pane::Pane;
use super::state::{Task, View, Watch};
use crate::commands::shared::screen::KeyCode;

const EVERY_KEY: &str = "\
h            one more hint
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

impl Watch {
    pub fn press(&mut self, key: KeyCode, height: usize) {
        self.notice = None;
        let key = match key {
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            other => other,
        };
        let page = height.saturating_sub(1).max(1) as isize;
        match key {
            KeyCode::Up | KeyCode::Char('k') => self.scroll(-1),
            KeyCode::Down | KeyCode::Char('j') => self.scroll(1),
            KeyCode::PageUp | KeyCode::Char('b') => self.scroll(-page),
            KeyCode::PageDown | KeyCode::Char(' ') => self.scroll(page),
            KeyCode::Home => self.scroll(isize::MIN),
            KeyCode::End => self.scroll(isize::MAX),
            KeyCode::Enter if self.view == View::List => {
                if let Some(entry) = self.listing.exercises.get(self.cursor) {
                    self.go_to(entry.name.clone());
                }
            }
            KeyCode::Esc | KeyCode::Enter => self.view = View::Report,
            KeyCode::Char('l') if self.view == View::List => self.view = View::Report,
            KeyCode::Char('r') if self.view == View::Lesson => self.view = View::Report,
            KeyCode::Char('?') if self.view == View::Keys => self.view = View::Report,
            KeyCode::Char('?') => {
                self.view = View::Keys;
                self.keys.set(EVERY_KEY.into());
            }
            KeyCode::Char('l') => {
                (self.view, self.cursor) = (View::List, self.position().unwrap_or(0));
            }
            KeyCode::Char(letter @ ('a' | 'c')) => {
                self.all_failures ^= letter == 'a';
                self.view = View::Report;
                self.check_again();
            }
            // The keys below need an exercise.
            _ if self.name.is_none() => {}
            KeyCode::Char('h') => {
                self.view = View::Hint;
                self.hint = Pane::default();
                self.wanted.insert(Task::Hint);
            }
            KeyCode::Char('r') => {
                self.view = View::Lesson;
                self.wanted.insert(Task::Lesson);
            }
            KeyCode::Char('n') => match self.next() {
                Some(entry) => self.go_to(entry.name.clone()),
                None if self.position().is_none() => self.view = View::List,
                None => self.notice = Some("Every other exercise passes.".into()),
            },
            _ => {}
        }
    }

    fn scroll(&mut self, lines: isize) {
        match self.view {
            View::Report => self.report.scroll(lines),
            View::Hint => self.hint.scroll(lines),
            View::Lesson => self.lesson.scroll(lines),
            View::Keys => self.keys.scroll(lines),
            View::List => {
                let last = self.listing.exercises.len().saturating_sub(1);
                self.cursor = self.cursor.saturating_add_signed(lines).min(last);
            }
        }
    }
}

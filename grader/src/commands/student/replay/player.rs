//! Plays a replay in the terminal.

use crate::commands::shared::screen::{Input, KeyCode, Screen, Size};
use crate::report::replay::{Replay, terminal};
use crate::report::terminal::page::{FAINT, paint};
use anyhow::Result;
use std::time::{Duration, Instant};

const KEYS: &str = "q quit  ← → step  space play  + - speed  t next take-back";
/// Steps a second.
const SPEEDS: [usize; 7] = [1, 2, 5, 15, 50, 200, 1000];
const FIRST_SPEED: usize = 2;
const MOST_DRAWINGS_A_SECOND: usize = 25;
const LEAST_WIDTH: usize = 40;
const WAIT_WHILE_PAUSED: Duration = Duration::from_secs(60);

struct Player<'f> {
    replay: &'f Replay,
    step: usize,
    /// A place in [`SPEEDS`].
    speed: usize,
    /// When the next step is due, while the replay is playing.
    due: Option<Instant>,
}

pub fn play(replay: &Replay) -> Result<()> {
    let screen = Screen::open()?;
    let mut player = Player {
        replay,
        step: 0,
        speed: FIRST_SPEED,
        due: None,
    };
    loop {
        screen.draw(&player.frame(screen.size()))?;
        let wait = player.due.map_or(WAIT_WHILE_PAUSED, |due| {
            due.saturating_duration_since(Instant::now())
        });
        match screen.input(wait)? {
            Some(Input::Interrupt | Input::Key(KeyCode::Char('q') | KeyCode::Esc)) => return Ok(()),
            Some(Input::Key(key)) => player.press(key),
            Some(Input::Resize) | None => player.advance_if_due(),
        }
    }
}

impl Player<'_> {
    fn frame(&self, size: Size) -> String {
        let (width, room) = (size.width.max(LEAST_WIDTH), size.height.saturating_sub(1));
        let picture = terminal::frame(self.replay, self.step, width, room);
        let filler = "\n".repeat(room.saturating_sub(picture.lines().count()));
        let state = self.due.map_or("paused", |_| "playing");
        let (speed, keys) = (SPEEDS[self.speed], paint(FAINT, KEYS));
        format!("{picture}{filler}{state:7} {speed:>4}/s  {keys}")
    }

    /// The steps from one drawing to the next.
    fn stride(&self) -> usize {
        SPEEDS[self.speed].div_ceil(MOST_DRAWINGS_A_SECOND)
    }

    fn next_drawing(&self) -> Instant {
        Instant::now() + Duration::from_secs(1) * self.stride() as u32 / SPEEDS[self.speed] as u32
    }

    fn advance_if_due(&mut self) {
        if self.due.is_some_and(|due| due <= Instant::now()) {
            let last = self.replay.steps();
            self.step = last.min(self.step + self.stride());
            self.due = (self.step < last).then(|| self.next_drawing());
        }
    }

    fn pause_at(&mut self, step: usize) {
        self.step = step.min(self.replay.steps());
        self.due = None;
    }

    fn press(&mut self, key: KeyCode) {
        let (step, last) = (self.step, self.replay.steps());
        match key {
            KeyCode::Char(' ') if self.due.is_some() => self.pause_at(step),
            KeyCode::Char(' ') if step == last => {
                self.step = 0;
                self.due = Some(self.next_drawing());
            }
            KeyCode::Char(' ') => self.due = Some(Instant::now()),
            KeyCode::Char('+' | '=') | KeyCode::Up => {
                self.speed = (self.speed + 1).min(SPEEDS.len() - 1);
            }
            KeyCode::Char('-') | KeyCode::Down => self.speed = self.speed.saturating_sub(1),
            KeyCode::Right | KeyCode::Enter => self.pause_at(step + 1),
            KeyCode::Left | KeyCode::Backspace => self.pause_at(step.saturating_sub(1)),
            KeyCode::Char('t') => self.pause_at(self.replay.next_taking_back(step).unwrap_or(step)),
            KeyCode::Home => self.pause_at(0),
            KeyCode::End => self.pause_at(last),
            _ => {}
        }
    }
}

//! Plays a replay in the terminal.

use crate::commands::shared::screen::{Input, KeyCode, Screen, Size};
use crate::report::replay::lines::LineReplay;
use crate::report::replay::{Film, RecordedCall, screen, terminal};
use crate::report::terminal::Layout;
use crate::report::terminal::page::{FAINT, NOTICE, Page, STRONG, clip, paint};
use anyhow::{Context, Result};
use std::time::{Duration, Instant};

const LINE_KEYS: &str = "← → step  n over  o out  l loop  t backtrack  e end";
const FILM_KEYS: &str = "← → step  space play  + - speed  t backtrack";
const ALL_KEYS: [(&str, &str); 12] = [
    (
        "→ or Enter",
        "one step, also into a function of this exercise",
    ),
    ("←", "one step back"),
    ("n", "over: to the next line of this function"),
    ("o", "out: to the function that has called this one"),
    ("l", "to the next turn of the loop"),
    ("t", "to the next backtrack, where a choice is taken back"),
    ("e or End", "to the end, or the panic"),
    ("Home", "to the start"),
    ("space", "play or pause; + and - change the speed"),
    (
        "v",
        "the variables, the calls and what was printed, in full",
    ),
    (
        "g",
        "between the lines and the grids that your code gives to `show`",
    ),
    ("q", "quit"),
];
/// Steps a second.
const SPEEDS: [usize; 7] = [1, 2, 5, 15, 50, 200, 1000];
const FIRST_SPEED: usize = 2;
const MOST_DRAWINGS_A_SECOND: usize = 25;
const LEAST_WIDTH: usize = 40;
const WAIT_WHILE_PAUSED: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
enum Track<'r> {
    Lines(&'r LineReplay),
    Film(&'r Film),
}

struct Player<'r> {
    recorded: RecordedCall<'r>,
    track: Track<'r>,
    step: usize,
    /// The track that is not shown, and where it was left.
    other: Option<(Track<'r>, usize)>,
    /// A text that covers the screen, and how many of its lines have scrolled away.
    cover: Option<(String, usize)>,
    /// Stands in the last line until the next key.
    message: Option<String>,
    /// A place in [`SPEEDS`].
    speed: usize,
    /// When the next step is due, while the replay is playing.
    due: Option<Instant>,
}

pub fn play(recorded: RecordedCall) -> Result<()> {
    let lines = recorded.lines.map(Track::Lines);
    let mut tracks = lines.into_iter().chain(recorded.film.map(Track::Film));
    let missing = recorded.lines.map_or(Vec::new(), LineReplay::notes);
    let mut player = Player {
        recorded,
        track: tracks.next().context("there is nothing to play")?,
        step: 0,
        other: tracks.next().map(|track| (track, 0)),
        cover: None,
        message: missing.first().map(|note| format!("{note} ? tells more")),
        speed: FIRST_SPEED,
        due: None,
    };
    let screen = Screen::open()?;
    loop {
        let size = screen.size();
        screen.draw(&player.frame(size))?;
        let wait = player.due.map_or(WAIT_WHILE_PAUSED, |due| {
            due.saturating_duration_since(Instant::now())
        });
        match screen.input(wait)? {
            Some(Input::Interrupt) => return Ok(()),
            Some(Input::Key(key)) if player.cover.is_some() => player.scroll(key),
            Some(Input::Key(KeyCode::Char('q') | KeyCode::Esc)) => return Ok(()),
            Some(Input::Key(key)) => player.press(key, size.width.max(LEAST_WIDTH)),
            Some(Input::Resize) | None => player.advance_if_due(),
        }
    }
}

impl Player<'_> {
    fn frame(&self, size: Size) -> String {
        let (width, room) = (size.width.max(LEAST_WIDTH), size.height.saturating_sub(1));
        let (title, blocks) = (self.recorded.title, self.recorded.blocks);
        let picture = match (&self.cover, self.track) {
            (Some((text, gone)), _) => Vec::from_iter(text.lines().skip(*gone)).join("\n"),
            (_, Track::Lines(lines)) => {
                screen::frame(title, lines, self.step, Layout { width, blocks }, room).join("\n")
            }
            (_, Track::Film(film)) => {
                terminal::frame(title, film, self.step, Layout { width, blocks }, room)
            }
        };
        let rows = picture.lines().chain(std::iter::repeat("")).take(room);
        String::from_iter(rows.flat_map(|row| [row, "\n"])) + &self.last_line(width)
    }

    fn last_line(&self, width: usize) -> String {
        let (state, speed) = (self.due.map_or("paused", |_| "playing"), SPEEDS[self.speed]);
        let switch = |label| self.other.map_or("", |_| label);
        let keys = match (self.track, &self.message) {
            _ if self.cover.is_some() => "↑ ↓ scroll; any other key goes back".into(),
            (_, Some(message)) => return paint(NOTICE, clip(message, width)),
            (Track::Lines(_), _) if self.due.is_none() => {
                format!("{LINE_KEYS}{}  ? keys  q quit", switch("  g grids"))
            }
            _ => format!(
                "{state:7} {speed:>4}/s  {FILM_KEYS}{}  q quit",
                switch("  g lines")
            ),
        };
        paint(FAINT, keys)
    }

    fn last(&self) -> usize {
        match self.track {
            Track::Lines(lines) => lines.last(),
            Track::Film(film) => film.steps(),
        }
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
            self.step = self.last().min(self.step + self.stride());
            self.due = (self.step < self.last()).then(|| self.next_drawing());
        }
    }

    fn pause_at(&mut self, step: usize) {
        self.step = step.min(self.last());
        self.due = None;
    }

    fn jump(&mut self, step: Option<usize>, to_what: &str) {
        self.pause_at(step.unwrap_or(self.step));
        self.message = step.is_none().then(|| format!("No {to_what} follows."));
    }

    fn scroll(&mut self, key: KeyCode) {
        match (key, &mut self.cover) {
            (KeyCode::Up, Some((_, gone))) => *gone = gone.saturating_sub(1),
            (KeyCode::Down, Some((text, gone))) => {
                *gone = (*gone + 1).min(text.lines().count() - 1)
            }
            _ => self.cover = None,
        }
    }

    fn press(&mut self, key: KeyCode, width: usize) {
        use KeyCode::Char;
        let (step, last) = (self.step, self.last());
        self.message = None;
        match (key, self.track) {
            (Char(' '), _) if self.due.is_some() => self.pause_at(step),
            (Char(' '), _) if step == last => {
                self.step = 0;
                self.due = Some(self.next_drawing());
            }
            (Char(' '), _) => self.due = Some(Instant::now()),
            (Char('+' | '=') | KeyCode::Up, _) => {
                self.speed = (self.speed + 1).min(SPEEDS.len() - 1)
            }
            (Char('-') | KeyCode::Down, _) => self.speed = self.speed.saturating_sub(1),
            (KeyCode::Right | KeyCode::Enter, _) => self.pause_at(step + 1),
            (KeyCode::Left | KeyCode::Backspace, _) => self.pause_at(step.saturating_sub(1)),
            (KeyCode::Home, _) => self.pause_at(0),
            (KeyCode::End | Char('e'), _) => self.pause_at(last),
            (Char('t'), Track::Film(film)) => self.jump(film.next_taking_back(step), "backtrack"),
            (Char('t'), Track::Lines(lines)) => self.jump(lines.next_backtrack(step), "backtrack"),
            (Char('l'), Track::Lines(lines)) => self.jump(lines.next_turn(step), "turn of a loop"),
            (Char('n'), Track::Lines(lines)) => self.pause_at(lines.over(step)),
            (Char('o'), Track::Lines(lines)) => self.pause_at(lines.out(step)),
            (Char('v'), Track::Lines(lines)) => {
                self.cover_with(screen::details(lines, step, width))
            }
            (Char('?'), _) => self.cover_with(self.help(width)),
            (Char('g'), _) => {
                if let Some(other) = &mut self.other {
                    (self.track, self.step) = std::mem::replace(other, (self.track, step));
                }
                self.due = None;
            }
            _ => {}
        }
    }

    fn cover_with(&mut self, text: String) {
        (self.cover, self.due) = (Some((text, 0)), None);
    }

    fn help(&self, width: usize) -> String {
        let mut page = Page::new(width);
        for (key, meaning) in ALL_KEYS {
            page.labelled(&paint(STRONG, format!("{key:10}")), meaning);
        }
        page.gap();
        (self.recorded.summary().iter()).for_each(|it| page.paragraph(it));
        page.finish()
    }
}

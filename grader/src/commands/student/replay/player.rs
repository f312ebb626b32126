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
/// Each speed is in steps a second.
const SPEEDS: [usize; 7] = [1, 2, 5, 15, 50, 200, 1000];
const FIRST_SPEED: usize = 2;
const MOST_DRAWINGS_A_SECOND: usize = 25;
const LEAST_WIDTH: usize = 40;
const WAIT_WHILE_PAUSED: Duration = Duration::from_secs(60);

/// One of the two things that can be played.
#[derive(Clone, Copy)]
enum Track<'r> {
    Lines(&'r LineReplay),
    Film(&'r Film),
}

/// A track, and the step at which it stands.
#[derive(Clone, Copy)]
struct Playhead<'r> {
    track: Track<'r>,
    step: usize,
}

/// A text that covers the screen, such as the list of keys.
struct Overlay {
    text: String,
    /// How many of its lines have scrolled away.
    top: usize,
}

struct Player<'r> {
    recorded: RecordedCall<'r>,
    shown: Playhead<'r>,
    /// The track that is not shown, where it was left.
    other: Option<Playhead<'r>>,
    overlay: Option<Overlay>,
    /// This stands in the last line until the next key.
    message: Option<String>,
    /// A position in [`SPEEDS`].
    speed: usize,
    /// When the next step is due, while the replay is playing.
    due: Option<Instant>,
}

pub fn play(recorded: RecordedCall) -> Result<()> {
    let mut player = Player::new(recorded)?;
    let screen = Screen::open()?;
    loop {
        let size = screen.size();
        screen.draw(&player.frame(size))?;
        let wait = player.due.map_or(WAIT_WHILE_PAUSED, |due| {
            due.saturating_duration_since(Instant::now())
        });
        match screen.input(wait)? {
            Some(Input::Interrupt) => return Ok(()),
            Some(Input::Key(key)) if player.overlay.is_some() => player.scroll(key),
            Some(Input::Key(KeyCode::Char('q') | KeyCode::Esc)) => return Ok(()),
            Some(Input::Key(key)) => player.press(key, size.width.max(LEAST_WIDTH)),
            Some(Input::Resize) | None => player.advance_if_due(),
        }
    }
}

impl<'r> Player<'r> {
    fn new(recorded: RecordedCall<'r>) -> Result<Self> {
        let tracks = [
            recorded.lines.map(Track::Lines),
            recorded.film.map(Track::Film),
        ];
        let mut playheads = tracks
            .into_iter()
            .flatten()
            .map(|track| Playhead { track, step: 0 });
        let missing = recorded.lines.map_or(Vec::new(), LineReplay::notes);
        Ok(Self {
            recorded,
            shown: playheads.next().context("there is nothing to play")?,
            other: playheads.next(),
            overlay: None,
            message: missing.first().map(|note| format!("{note} ? tells more")),
            speed: FIRST_SPEED,
            due: None,
        })
    }

    fn frame(&self, size: Size) -> String {
        let width = size.width.max(LEAST_WIDTH);
        let height = size.height.saturating_sub(1);
        let picture = self.picture(width, height);
        let rows = picture.lines().chain(std::iter::repeat("")).take(height);
        String::from_iter(rows.flat_map(|row| [row, "\n"])) + &self.last_line(width)
    }

    fn picture(&self, width: usize, height: usize) -> String {
        if let Some(Overlay { text, top }) = &self.overlay {
            return Vec::from_iter(text.lines().skip(*top)).join("\n");
        }
        let RecordedCall { title, blocks, .. } = self.recorded;
        let layout = Layout { width, blocks };
        let step = self.shown.step;
        match self.shown.track {
            Track::Lines(lines) => screen::frame(title, lines, step, layout, height).join("\n"),
            Track::Film(film) => terminal::frame(title, film, step, layout, height),
        }
    }

    fn last_line(&self, width: usize) -> String {
        if self.overlay.is_some() {
            return paint(FAINT, "↑ ↓ scroll; any other key goes back");
        }
        if let Some(message) = &self.message {
            return paint(NOTICE, clip(message, width));
        }
        let switch = |label| if self.other.is_some() { label } else { "" };
        let keys = if matches!(self.shown.track, Track::Lines(_)) && !self.is_playing() {
            format!("{LINE_KEYS}{}  ? keys  q quit", switch("  g grids"))
        } else {
            let state = if self.is_playing() {
                "playing"
            } else {
                "paused"
            };
            let speed = SPEEDS[self.speed];
            format!(
                "{state:7} {speed:>4}/s  {FILM_KEYS}{}  q quit",
                switch("  g lines")
            )
        };
        paint(FAINT, keys)
    }

    fn is_playing(&self) -> bool {
        self.due.is_some()
    }

    fn last_step(&self) -> usize {
        match self.shown.track {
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
            self.shown.step = self.last_step().min(self.shown.step + self.stride());
            self.due = (self.shown.step < self.last_step()).then(|| self.next_drawing());
        }
    }

    fn pause_at(&mut self, step: usize) {
        self.shown.step = step.min(self.last_step());
        self.due = None;
    }

    /// Goes to a step that was searched for, or says that there is none.
    fn jump(&mut self, step: Option<usize>, to_what: &str) {
        self.pause_at(step.unwrap_or(self.shown.step));
        self.message = step.is_none().then(|| format!("No {to_what} follows."));
    }

    fn scroll(&mut self, key: KeyCode) {
        match (key, &mut self.overlay) {
            (KeyCode::Up, Some(overlay)) => overlay.top = overlay.top.saturating_sub(1),
            (KeyCode::Down, Some(Overlay { text, top })) => {
                *top = (*top + 1).min(text.lines().count() - 1);
            }
            _ => self.overlay = None,
        }
    }

    fn press(&mut self, key: KeyCode, width: usize) {
        use KeyCode::Char;
        let step = self.shown.step;
        let last = self.last_step();
        self.message = None;
        match (key, self.shown.track) {
            (Char(' '), _) if self.is_playing() => self.pause_at(step),
            (Char(' '), _) if step == last => {
                self.shown.step = 0;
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
                    std::mem::swap(&mut self.shown, other);
                }
                self.due = None;
            }
            _ => {}
        }
    }

    fn cover_with(&mut self, text: String) {
        self.overlay = Some(Overlay { text, top: 0 });
        self.due = None;
    }

    fn help(&self, width: usize) -> String {
        let mut page = Page::new(width);
        for (key, meaning) in ALL_KEYS {
            page.labelled(&paint(STRONG, format!("{key:10}")), meaning);
        }
        page.gap();
        for sentence in self.recorded.summary() {
            page.paragraph(&sentence);
        }
        page.finish()
    }
}

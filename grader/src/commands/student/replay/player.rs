//! Plays a replay in the terminal.

use super::recording::{CallRecording, GoesOtherwise};
use crate::commands::shared::screen::{Input, KeyCode, Screen, Size};
use crate::report::replay::jumps::Jump;
use crate::report::replay::lines::LineReplay;
use crate::report::replay::screen::{self, StepView};
use crate::report::replay::{Film, RecordedCall, terminal};
use crate::report::terminal::Layout;
use crate::report::terminal::page::{FAINT, NOTICE, Page, STRONG, clip, paint};
use anyhow::Result;
use std::time::{Duration, Instant};

const LINE_KEYS: &str = "← → step  n over  o out  l loop  t backtrack  e end";
const FILM_KEYS: &str = "← → step  space play  + - speed  t backtrack";
const ALL_KEYS: [(&str, &str); 13] = [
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
        "c",
        "the line and the variables of the caller, and of its caller",
    ),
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
const SIGNS: &str = "Beside the code: ● a variable starts, → its value moves, ┊ it has none, \
                     & it is lent, ║ the loan lasts, ╨ the loan's last use.";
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

/// A text that covers the screen, such as the list of keys.
struct Overlay {
    text: String,
    /// How many of its lines have scrolled away.
    top: usize,
}

struct Player<'r> {
    recording: CallRecording<'r>,
    shows_film: bool,
    /// The number of the step at which the lines stand. Its position changes as steps are added.
    line_step: usize,
    film_step: usize,
    /// The position of the shown call among those under way, the innermost first.
    call: usize,
    overlay: Option<Overlay>,
    /// This stands in the last line until the next key.
    message: Option<String>,
    /// A position in [`SPEEDS`].
    speed: usize,
    /// When the next step is due, while the replay is playing.
    due: Option<Instant>,
}

pub fn play(recording: CallRecording) -> Result<()> {
    let mut player = Player::new(recording);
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
            Some(Input::Key(key)) => player.press(key, size.width.max(LEAST_WIDTH))?,
            Some(Input::Resize) | None => player.advance_if_due()?,
        }
    }
}

impl<'r> Player<'r> {
    fn new(recording: CallRecording<'r>) -> Self {
        let lines = recording.recorded().lines;
        let cut = lines.filter(|lines| lines.trace.cut.is_some());
        let missing = cut.map_or(Vec::new(), LineReplay::notes);
        Self {
            shows_film: lines.is_none(),
            recording,
            line_step: 1,
            film_step: 0,
            call: 0,
            overlay: None,
            message: missing.first().map(|note| format!("{note} ? tells more")),
            speed: FIRST_SPEED,
            due: None,
        }
    }

    fn track(&self) -> Option<Track<'_>> {
        let RecordedCall { lines, film, .. } = self.recording.recorded();
        match self.shows_film {
            true => film.map(Track::Film),
            false => lines.map(Track::Lines),
        }
    }

    fn position_in(&self, lines: &LineReplay) -> usize {
        lines
            .trace
            .position_of(self.line_step)
            .unwrap_or(lines.last())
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
        let RecordedCall { title, blocks, .. } = self.recording.recorded();
        let layout = Layout { width, blocks };
        match self.track() {
            Some(Track::Lines(lines)) => {
                let view = StepView {
                    lines,
                    at: self.position_in(lines),
                    call: self.call,
                };
                screen::frame(title, view, layout, height).join("\n")
            }
            Some(Track::Film(film)) => terminal::frame(title, film, self.film_step, layout, height),
            None => String::new(),
        }
    }

    fn last_line(&self, width: usize) -> String {
        if self.overlay.is_some() {
            return paint(FAINT, "↑ ↓ scroll; any other key goes back");
        }
        if let Some(message) = &self.message {
            return paint(NOTICE, clip(message, width));
        }
        let RecordedCall { lines, film, .. } = self.recording.recorded();
        let switch = |label| {
            if lines.is_some() && film.is_some() {
                label
            } else {
                ""
            }
        };
        let keys = if !self.shows_film && !self.is_playing() {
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

    /// The step that is shown, and the last one.
    fn steps(&self) -> (usize, usize) {
        match self.track() {
            Some(Track::Lines(lines)) => (self.line_step, lines.total_steps()),
            Some(Track::Film(film)) => (self.film_step, film.steps()),
            None => (0, 0),
        }
    }

    /// The steps from one drawing to the next.
    fn stride(&self) -> usize {
        SPEEDS[self.speed].div_ceil(MOST_DRAWINGS_A_SECOND)
    }

    fn next_drawing(&self) -> Instant {
        Instant::now() + Duration::from_secs(1) * self.stride() as u32 / SPEEDS[self.speed] as u32
    }

    fn advance_if_due(&mut self) -> Result<()> {
        if self.due.is_some_and(|due| due <= Instant::now()) {
            self.pause_at(self.steps().0 + self.stride())?;
            let (step, last) = self.steps();
            self.due = (step < last && self.message.is_none()).then(|| self.next_drawing());
        }
        Ok(())
    }

    fn pause_at(&mut self, step: usize) -> Result<()> {
        let step = step.min(self.steps().1);
        self.due = None;
        if self.shows_film {
            self.film_step = step;
            return Ok(());
        }
        self.jump(Jump::To(step.max(1)))
    }

    /// Moves along the lines, or says why it cannot.
    fn jump(&mut self, jump: Jump) -> Result<()> {
        self.due = None;
        self.call = 0;
        let Some(lines) = self.recording.recorded().lines else {
            return Ok(());
        };
        let last = lines.total_steps();
        match (self.recording.follow(self.position_in(lines), jump)?, jump) {
            (Ok(Some(number)), _) => self.line_step = number,
            (Ok(None), Jump::Turn) => self.say("No turn of a loop follows."),
            (Ok(None), Jump::Backtrack) => self.say("No backtrack follows."),
            (Ok(None), _) => self.line_step = last,
            (Err(GoesOtherwise), _) => {
                self.say("That step was left out, and the call goes another way each time.");
            }
        }
        Ok(())
    }

    fn say(&mut self, message: &str) {
        self.message = Some(message.into());
    }

    /// Both tracks know how many grids were shown, which ties a place in one to a place in the other.
    fn switch_track(&mut self) -> Result<()> {
        self.due = None;
        let RecordedCall {
            lines: Some(lines),
            film: Some(film),
            ..
        } = self.recording.recorded()
        else {
            return Ok(());
        };
        let film_step = film.step_after(lines.step(self.position_in(lines)).pictures);
        let pictures = film.pictures_at(self.film_step);
        self.shows_film = !self.shows_film;
        if self.shows_film {
            self.film_step = film_step;
        } else if self.film_step != film_step {
            self.jump(Jump::Picture(pictures))?;
        }
        Ok(())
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

    fn press(&mut self, key: KeyCode, width: usize) -> Result<()> {
        use KeyCode::Char;
        let (step, last) = self.steps();
        self.message = None;
        match (key, self.track()) {
            (Char(' '), _) if self.is_playing() => self.due = None,
            (Char(' '), _) if step == last => {
                self.pause_at(0)?;
                self.due = Some(self.next_drawing());
            }
            (Char(' '), _) => self.due = Some(Instant::now()),
            (Char('+' | '=') | KeyCode::Up, _) => {
                self.speed = (self.speed + 1).min(SPEEDS.len() - 1)
            }
            (Char('-') | KeyCode::Down, _) => self.speed = self.speed.saturating_sub(1),
            (KeyCode::Right | KeyCode::Enter, _) => self.pause_at(step + 1)?,
            (KeyCode::Left | KeyCode::Backspace, _) => self.pause_at(step.saturating_sub(1))?,
            (KeyCode::Home, _) => self.pause_at(0)?,
            (KeyCode::End | Char('e'), _) => self.pause_at(last)?,
            (Char('t'), Some(Track::Film(film))) => match film.next_taking_back(step) {
                Some(later) => self.pause_at(later)?,
                None => self.say("No backtrack follows."),
            },
            (Char('t'), _) => self.jump(Jump::Backtrack)?,
            (Char('l'), Some(Track::Lines(_))) => self.jump(Jump::Turn)?,
            (Char('n'), Some(Track::Lines(_))) => self.jump(Jump::Over)?,
            (Char('o'), Some(Track::Lines(_))) => self.jump(Jump::Out)?,
            (Char('c'), Some(Track::Lines(lines))) => {
                self.call = (self.call + 1) % lines.calls(self.position_in(lines)).len();
                self.due = None;
            }
            (Char('v'), Some(Track::Lines(lines))) => {
                let blocks = self.recording.recorded().blocks;
                self.cover_with(screen::details(
                    lines,
                    self.position_in(lines),
                    Layout { width, blocks },
                ));
            }
            (Char('?'), _) => self.cover_with(self.help(width)),
            (Char('g'), _) => self.switch_track()?,
            _ => {}
        }
        Ok(())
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
        page.paragraph(SIGNS);
        for sentence in self.recording.recorded().summary() {
            page.paragraph(&sentence);
        }
        page.finish()
    }
}

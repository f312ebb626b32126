//! Takes over the whole terminal, and reads single keys. The terminal is given back as it was
//! found, however the command ends.

use crate::confine::interruption;
use crate::report::terminal::plain;
use anyhow::{Context, Result, ensure};
use crossterm::event::{self, Event, KeyEventKind, KeyModifiers};
use crossterm::terminal;
use std::io::{IsTerminal, Write};
use std::time::Duration;

pub use crossterm::event::KeyCode;

/// Switches to the alternate screen, without a cursor or line wrapping. `LEAVE` undoes that.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE: &str = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
/// The size to assume of a terminal that does not tell its own.
const USUAL_SIZE: Size = Size {
    width: 80,
    height: 24,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Key(KeyCode),
    /// Ctrl-C or Ctrl-D.
    Interrupt,
    Resize,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

/// The terminal, for as long as it is taken over.
pub struct Screen(());

/// Whether there is a person at a terminal that can be drawn on.
pub fn is_available() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && !is_dumb
}

impl Screen {
    /// Takes over the terminal. Run students' code before this, as the first such run takes over
    /// the signals.
    pub fn open() -> Result<Self> {
        ensure!(is_available(), "this command needs a terminal");
        #[cfg(windows)]
        ensure!(
            crossterm::ansi_support::supports_ansi(),
            "this console cannot be drawn on; use Windows Terminal"
        );
        interruption::guard_terminal(LEAVE);
        let screen = Self(());
        terminal::enable_raw_mode().context("cannot read single keys from this terminal")?;
        send(ENTER)?;
        // Otherwise a panic's message would vanish with the alternate screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        Ok(screen)
    }

    pub fn size(&self) -> Size {
        match terminal::size() {
            Ok((columns @ 1.., rows @ 1..)) => Size {
                width: columns.into(),
                height: rows.into(),
            },
            _ => USUAL_SIZE,
        }
    }

    /// Replaces what is shown. What does not fit is cut off, at the right and at the bottom.
    pub fn draw(&self, painted: &str) -> Result<()> {
        let mut lines = painted.lines();
        let mut frame = String::new();
        for row in 1..=self.size().height {
            let line = lines.next().unwrap_or_default();
            frame += &format!("\x1b[{row};1H\x1b[2K");
            if has_colour() {
                frame += line;
            } else {
                frame += &plain(line);
            }
        }
        send(&frame)
    }

    /// The next input, or `None` if there is none in this time.
    pub fn input(&self, patience: Duration) -> Result<Option<Input>> {
        if !event::poll(patience)? {
            return Ok(None);
        }
        Ok(match event::read()? {
            Event::Key(key) if key.kind == KeyEventKind::Release => None,
            Event::Key(key) if key.modifiers == KeyModifiers::CONTROL => {
                matches!(key.code, KeyCode::Char('c' | 'd')).then_some(Input::Interrupt)
            }
            Event::Key(key) => Some(Input::Key(key.code)),
            Event::Resize(..) => Some(Input::Resize),
            _ => None,
        })
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn has_colour() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

/// Gives the terminal back. A terminal that refuses this is gone, so errors are ignored.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = send(LEAVE);
        let _ = terminal::disable_raw_mode();
    }
    interruption::release_terminal();
}

fn send(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    Ok(stdout.flush()?)
}

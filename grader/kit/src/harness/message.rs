//! What a harness tells the grader. Messages travel in the same stream as printed text, so the
//! text between two answers belongs to one call.

use super::wire::{Reader, Writer};
use std::io::Write;

/// Opens a message. It is not UTF-8, so `println!` cannot produce it.
pub const MARKER: &[u8] = b"\xffgrader\xfe";

/// What to record during a call, beside its answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Recording {
    #[default]
    Nothing,
    Draws,
    Pictures,
    Backtrace,
}

impl Recording {
    pub const ALL: [Self; 4] = [Self::Nothing, Self::Draws, Self::Pictures, Self::Backtrace];
}

/// A line of source code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panic {
    pub message: String,
    pub site: Site,
    pub backtrace: String,
}

/// One use of a random generator.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    pub kind: DrawKind,
    /// The seed, the bound, or the number of items.
    pub number: u64,
    /// The shuffled items as `{:?}` prints them.
    pub items: String,
    /// How many numbers that generator had given before.
    pub position: u64,
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DrawKind {
    NewGenerator,
    Below,
    Shuffle,
}

#[derive(Debug, PartialEq)]
pub enum Message {
    Returned { answer: Vec<u8>, micros: u64 },
    Panicked(Panic),
    TooLarge,
    ReadInput,
    Drew(Draw),
    Showed(Vec<Vec<i64>>),
}

impl Message {
    /// Sends the marker, the length as four bytes, and the body.
    pub(super) fn send(&self) {
        let body = self.encode();
        let frame = [MARKER, &(body.len() as u32).to_le_bytes(), &body].concat();
        // Both locks are held so that no thread prints into the middle of the message.
        let (mut stdout, _stderr) = (std::io::stdout().lock(), std::io::stderr().lock());
        let sent = stdout.write_all(&frame).and_then(|()| stdout.flush());
        if sent.is_err() {
            std::process::abort();
        }
    }

    fn encode(&self) -> Vec<u8> {
        let mut out = Writer::default();
        match self {
            Self::Returned { answer, micros } => {
                out.number(0);
                out.blob(answer);
                out.number((*micros).into());
            }
            Self::Panicked(panic) => {
                out.number(1);
                out.text(&panic.message);
                panic.site.write(&mut out);
                out.text(&panic.backtrace);
            }
            Self::TooLarge => out.number(2),
            Self::ReadInput => out.number(3),
            Self::Drew(draw) => {
                out.number(4);
                out.number(draw.kind as u128);
                out.number(draw.number.into());
                out.text(&draw.items);
                out.number(draw.position.into());
                draw.site.write(&mut out);
            }
            Self::Showed(rows) => {
                out.number(5);
                out.count(rows.len());
                for row in rows {
                    out.count(row.len());
                    row.iter().for_each(|&cell| out.number(cell as u128));
                }
            }
        }
        out.bytes
    }

    pub fn decode(body: &[u8]) -> Option<Self> {
        const KINDS: [DrawKind; 3] = [DrawKind::NewGenerator, DrawKind::Below, DrawKind::Shuffle];
        let input = &mut Reader::new(body);
        let message = match input.number() {
            0 => Self::Returned {
                answer: input.blob().to_vec(),
                micros: input.number() as u64,
            },
            1 => Self::Panicked(Panic {
                message: input.text(),
                site: Site::read(input),
                backtrace: input.text(),
            }),
            2 => Self::TooLarge,
            3 => Self::ReadInput,
            4 => Self::Drew(Draw {
                kind: *KINDS.get(input.number() as usize)?,
                number: input.number() as u64,
                items: input.text(),
                position: input.number() as u64,
                site: Site::read(input),
            }),
            5 => {
                let rows = 0..input.count();
                let row = |_| (0..input.count()).map(|_| input.number() as i64).collect();
                Self::Showed(rows.map(row).collect())
            }
            _ => return None,
        };
        input.is_done().then_some(message)
    }
}

impl Site {
    pub(super) fn of(location: &std::panic::Location) -> Self {
        Self {
            file: location.file().to_owned(),
            line: location.line(),
        }
    }

    fn write(&self, out: &mut Writer) {
        out.text(&self.file);
        out.number(self.line.into());
    }

    fn read(input: &mut Reader) -> Self {
        Self {
            file: input.text(),
            line: input.number() as u32,
        }
    }
}

//! Splits a harness's output into its messages and the text printed between them.

use grader_kit::harness::message::{MARKER, Message};
use grader_kit::harness::wire::MAX_ANSWER_BYTES;

const MAX_MESSAGE_BYTES: usize = 2 * MAX_ANSWER_BYTES;

pub enum Piece {
    Printed(Vec<u8>),
    Message(Message),
    Garbage,
}

#[derive(Default)]
pub struct Stream {
    buffer: Vec<u8>,
    taken: usize,
}

impl Stream {
    pub fn feed(&mut self, bytes: &[u8]) {
        self.buffer.drain(..std::mem::take(&mut self.taken));
        self.buffer.extend(bytes);
    }

    /// `None` until more is fed.
    pub fn next_piece(&mut self) -> Option<Piece> {
        let rest = &self.buffer[self.taken..];
        let could_be_marker = |&at: &usize| {
            let from_here = &rest[at..];
            from_here.starts_with(MARKER) || MARKER.starts_with(from_here)
        };
        let text = memchr::memchr_iter(MARKER[0], rest)
            .find(could_be_marker)
            .unwrap_or(rest.len());
        if text > 0 {
            self.taken += text;
            return Some(Piece::Printed(rest[..text].to_vec()));
        }
        let (length, body) = rest.strip_prefix(MARKER)?.split_first_chunk()?;
        let length = u32::from_le_bytes(*length) as usize;
        if length > MAX_MESSAGE_BYTES {
            return Some(Piece::Garbage);
        }
        let message = Message::decode(body.get(..length)?);
        self.taken += MARKER.len() + size_of::<u32>() + length;
        Some(message.map_or(Piece::Garbage, Piece::Message))
    }
}

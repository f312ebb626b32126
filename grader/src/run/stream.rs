//! Splits a harness's output into its messages and the text printed between them.
//!
//! A message is a marker that is not UTF-8, a length and a body. So no `print!` can forge one.

use grader_kit::harness::message::{MARKER, Message};
use grader_kit::harness::wire::MAX_ANSWER_BYTES;

const MAX_MESSAGE_BYTES: usize = 2 * MAX_ANSWER_BYTES;

pub enum OutputPiece {
    Printed(Vec<u8>),
    Message(Message),
    /// A marker that no message follows.
    Garbage,
}

#[derive(Default)]
pub struct OutputStream {
    buffer: Vec<u8>,
    /// How many bytes at the start of the buffer have been given out.
    taken: usize,
}

impl OutputStream {
    pub fn feed(&mut self, bytes: &[u8]) {
        self.buffer.drain(..std::mem::take(&mut self.taken));
        self.buffer.extend(bytes);
    }

    /// Gives the next piece, or `None` if more must be fed first.
    pub fn next_piece(&mut self) -> Option<OutputPiece> {
        let rest = &self.buffer[self.taken..];
        let could_be_marker = |&at: &usize| {
            let from_here = &rest[at..];
            from_here.starts_with(MARKER) || MARKER.starts_with(from_here)
        };
        let text_length = memchr::memchr_iter(MARKER[0], rest)
            .find(could_be_marker)
            .unwrap_or(rest.len());
        if text_length > 0 {
            self.taken += text_length;
            return Some(OutputPiece::Printed(rest[..text_length].to_vec()));
        }
        let (length, body) = rest.strip_prefix(MARKER)?.split_first_chunk()?;
        let length = u32::from_le_bytes(*length) as usize;
        if length > MAX_MESSAGE_BYTES {
            return Some(OutputPiece::Garbage);
        }
        let message = Message::decode(body.get(..length)?);
        self.taken += MARKER.len() + size_of::<u32>() + length;
        Some(message.map_or(OutputPiece::Garbage, OutputPiece::Message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_of_a_marker_is_held_back_until_the_rest_shows_what_it_is() {
        let mut stream = OutputStream::default();
        stream.feed(&[b"one", &MARKER[..1]].concat());
        assert!(matches!(stream.next_piece(), Some(OutputPiece::Printed(text)) if text == b"one"));
        assert!(stream.next_piece().is_none());
        stream.feed(b"two");
        let released = [&MARKER[..1], b"two"].concat();
        assert!(
            matches!(stream.next_piece(), Some(OutputPiece::Printed(text)) if text == released)
        );
    }

    #[test]
    fn an_impossible_length_is_garbage_at_once() {
        let mut stream = OutputStream::default();
        stream.feed(MARKER);
        stream.feed(&u32::MAX.to_le_bytes());
        assert!(matches!(stream.next_piece(), Some(OutputPiece::Garbage)));
    }
}

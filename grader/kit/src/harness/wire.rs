//! Values as bytes. Both ends know the types, so the bytes carry none.
//!
//! Nothing here is generic: code that is compiled once in the kit is not compiled on every check.

use crate::{Grid, Rng};

/// The most bytes that one answer may take.
pub const MAX_ANSWER_BYTES: usize = 256 * 1024;

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
}

impl Writer {
    /// Seven bits to a byte; the high bit says that more follow.
    pub fn number(&mut self, mut number: u128) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    pub fn count(&mut self, count: usize) {
        self.number(count as u128);
    }

    pub fn float(&mut self, float: f64) {
        self.number(float.to_bits().into());
    }

    pub fn blob(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.bytes.extend_from_slice(bytes);
    }

    pub fn text(&mut self, text: &str) {
        self.blob(text.as_bytes());
    }

    pub fn path(&mut self, path: &std::path::Path) {
        self.text(&path.to_string_lossy());
    }

    /// Whether an answer has outgrown its limit, so that the rest need not be written.
    pub fn is_full(&self) -> bool {
        self.bytes.len() > MAX_ANSWER_BYTES
    }

    pub fn row(&mut self, row: &[u8]) {
        self.count(row.len());
        let kept = row.iter().take(MAX_ANSWER_BYTES);
        kept.for_each(|&cell| self.number(cell.into()));
    }

    pub fn indices(&mut self, indices: &[usize]) {
        self.count(indices.len());
        let kept = indices.iter().take(MAX_ANSWER_BYTES);
        kept.for_each(|&index| self.count(index));
    }

    pub fn grid(&mut self, grid: &[Vec<u8>]) {
        self.count(grid.len());
        for row in grid {
            if self.is_full() {
                return;
            }
            self.row(row);
        }
    }
}

/// Reads what a [`Writer`] wrote. Damaged bytes read as zeros and make [`Reader::is_done`] false.
pub struct Reader<'a> {
    bytes: &'a [u8],
    damaged: bool,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            damaged: false,
        }
    }

    /// Whether every byte was read, and all made sense.
    pub fn is_done(&self) -> bool {
        self.bytes.is_empty() && !self.damaged
    }

    pub fn number(&mut self) -> u128 {
        if let [byte @ ..0x80, rest @ ..] = self.bytes {
            self.bytes = rest;
            return (*byte).into();
        }
        let mut number = 0;
        for (at, &byte) in self.bytes.iter().enumerate().take(19) {
            number |= u128::from(byte & 0x7f) << (7 * at);
            if byte < 0x80 {
                self.bytes = &self.bytes[at + 1..];
                return number;
            }
        }
        self.damaged = true;
        0
    }

    /// The number of items that follow. Every item takes at least a byte.
    pub fn count(&mut self) -> usize {
        let count = self.number();
        if count > self.bytes.len() as u128 {
            self.damaged = true;
            return 0;
        }
        count as usize
    }

    pub fn float(&mut self) -> f64 {
        f64::from_bits(self.number() as u64)
    }

    pub fn char(&mut self) -> char {
        char::from_u32(self.number() as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    pub fn blob(&mut self) -> &'a [u8] {
        let count = self.count();
        let (blob, rest) = self.bytes.split_at(count);
        self.bytes = rest;
        blob
    }

    pub fn text(&mut self) -> String {
        String::from_utf8_lossy(self.blob()).into_owned()
    }

    pub fn path(&mut self) -> std::path::PathBuf {
        self.text().into()
    }

    pub fn row(&mut self) -> Vec<u8> {
        (0..self.count()).map(|_| self.number() as u8).collect()
    }

    pub fn indices(&mut self) -> Vec<usize> {
        (0..self.count()).map(|_| self.number() as usize).collect()
    }

    pub fn grid(&mut self) -> Grid {
        (0..self.count()).map(|_| self.row()).collect()
    }

    pub fn rng(&mut self) -> Rng {
        Rng::unrecorded(self.number() as u32)
    }
}

//! Stage 6: draws verdicts, lessons and a course's problems, for people and for programs.
//!
//! A failure goes through three layers, so that every format tells the same things in the same
//! words:
//!
//! 1. [`wording`] says what each fault is called, and what evidence goes with it.
//! 2. [`explanation`] turns that into a list of blocks, in no format yet.
//! 3. [`terminal`] and [`html`] lay the blocks out. The formats in [`ci`] quote the terminal's text.
//!
//! A format draws all that it is given. Whoever draws for a student takes the hidden cases out
//! first, with `ExerciseVerdict::without_hidden`.

pub(crate) mod ci;
pub(crate) mod explanation;
pub(crate) mod html;
pub(crate) mod lesson;
pub(crate) mod list;
pub(crate) mod problems;
pub(crate) mod replay;
pub(crate) mod rubrics;
#[cfg(test)]
pub(crate) mod samples;
pub(crate) mod terminal;
pub(crate) mod wording;

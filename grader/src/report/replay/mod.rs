//! Replays the pictures that one call showed, in a terminal or as a page.

mod film;
pub mod html;
pub mod terminal;

pub use film::Film;

//! The web pages of an output folder: feedback for each student, and `index.html` for the staff.

pub(crate) mod common_mistakes;
mod exercise;
mod feedback;
mod index;
mod marking;
mod overview;
mod parts;
mod renderer;
mod sources;
mod student_view;
mod tally;
mod writing;

pub use writing::write;

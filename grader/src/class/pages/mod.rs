//! The web pages of an output folder: feedback for each student, and `index.html` for the staff.

pub(crate) mod common_mistakes;
mod drawing;
mod exercise;
mod feedback;
mod head;
mod index;
mod overview;
mod parts;
mod student_view;
mod tally;
mod widgets;
mod writing;

pub use writing::write;

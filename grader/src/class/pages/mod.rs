//! The web pages of an output folder: feedback for each student, and `index.html` for the staff.

mod drawing;
mod exercise;
mod feedback;
mod head;
mod index;
mod overview;
mod parts;
mod student_view;
mod tally;
mod ways;
mod widgets;
mod writing;

pub use writing::write;

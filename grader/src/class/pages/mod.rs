//! The web pages of an output folder: feedback for each student, and `index.html` for the staff.

mod causes;
mod exercise;
mod feedback;
mod index;
mod knock_on;
mod losses;
mod marking;
mod overview;
mod parts;
mod renderer;
mod sources;
mod spread;
mod student_view;
mod students;
mod tally;
mod writing;

pub use writing::write;

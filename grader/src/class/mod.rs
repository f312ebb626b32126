//! Grades a whole class. It sits above `marking`.

pub mod intake;
pub mod output;
pub mod result;

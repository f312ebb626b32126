//! Grades a whole class. It sits above `marking`.

pub mod output;
pub mod result;

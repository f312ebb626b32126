//! The `grader` binary, run as its users run it, on the toy course in `tests/toy`.

mod compiling;
mod course_errors;
mod drawings;
mod freshness;
mod misbehaviour;
#[cfg(target_os = "linux")]
mod processes;
mod support;
mod surroundings;
mod verdicts;

//! The `grader` binary, run as its users run it, on the toy course in `tests/toy`.

mod support;
mod verdicts;

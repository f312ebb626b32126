//! The `grader` binary, run as its users run it, on the toy course in `tests/toy`.

mod add;
mod as_saved;
mod bless;
mod ci_formats;
#[cfg(target_os = "linux")]
mod ci_gradescope;
mod ci_pipelines;
mod class_support;
mod compiling;
#[cfg(target_os = "linux")]
mod confinement;
mod course_errors;
mod damaged_handout;
mod diagnosis;
mod drawings;
mod expectations;
mod exports;
mod freshness;
mod grade;
#[cfg(unix)]
mod guide;
mod handout;
mod inbox;
mod intake;
mod intake_limits;
#[cfg(target_os = "linux")]
mod joint_builds;
#[cfg(unix)]
mod killed_writing;
mod learning;
mod made_up_class;
mod misbehaviour;
mod own_work;
mod pages;
#[cfg(target_os = "linux")]
mod processes;
mod skips;
mod strict_skips;
mod support;
mod surroundings;
mod target_folders;
mod try_and_replay;
mod update;
mod verdicts;
mod verify;
#[cfg(target_os = "linux")]
mod watch;

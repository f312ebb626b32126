//! The `grader` binary, run as its users run it, on the toy course in `tests/toy`.

mod add;
mod as_saved;
mod assignment;
mod bless;
mod book;
#[cfg(target_os = "linux")]
mod browser;
mod cache_limit;
mod cargo_in_exercises;
#[cfg(target_os = "linux")]
mod chaos;
mod ci_formats;
#[cfg(target_os = "linux")]
mod ci_gradescope;
mod ci_pipelines;
#[cfg(target_os = "linux")]
mod class_page;
mod class_support;
mod compiler_advice;
mod compilers;
mod compiling;
#[cfg(target_os = "linux")]
mod confinement;
mod constraints;
mod course_errors;
mod damaged_handout;
mod derived_stubs;
mod diagnosis;
mod differential;
mod drawings;
mod drivers;
mod expectations;
mod expected_failures;
mod exports;
mod files;
mod fourth;
mod freshness;
mod grade;
mod grid_refusals;
mod handin_sandbox;
mod handout;
mod import;
mod in_the_editor;
mod inbox;
#[cfg(target_os = "linux")]
mod joint_builds;
mod joint_modules;
mod json_failures;
#[cfg(unix)]
mod killed_writing;
mod large_course;
mod leaks;
mod learning;
mod locating;
#[cfg(target_os = "linux")]
mod machine_faults;
mod made_up_class;
#[cfg(target_os = "linux")]
mod marking_page;
mod marks;
mod misbehaviour;
mod misleading;
mod misplaced_work;
mod modules;
mod own_work;
mod ownership;
mod pages;
mod pasted_cases;
mod plain_rows;
mod platforms;
mod private_inputs;
#[cfg(target_os = "linux")]
mod processes;
mod programs;
#[cfg(target_os = "linux")]
mod ready_graders;
mod real_tests;
mod rebuilding;
mod released_files;
#[cfg(target_os = "linux")]
mod replay_page;
#[cfg(target_os = "linux")]
mod reviews;
mod right_code_in_the_sandbox;
mod rosters;
mod rules_in_a_class;
mod shared_builds;
#[cfg(target_os = "linux")]
mod signals;
mod skips;
mod stack;
mod staff_groups;
mod stand_ins;
mod stepping;
mod strict_skips;
mod support;
mod surroundings;
mod target_folders;
mod test_files;
mod try_and_replay;
mod try_input;
mod untouched;
mod unused_files;
mod update;
mod verdicts;
mod verify;
#[cfg(target_os = "linux")]
mod watch;

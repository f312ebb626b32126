//! Reads the command line, and runs the command that it names.

use super::shared::screen;
use super::student::{
    after_passing, cargo_test, case, check, handin, hint, installation, orientation, own_copy,
    replay, try_call, watch,
};
use super::{Context, Ending, fail, users};
use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use std::process::ExitCode;

/// Checks Rust exercises against their cases, and shows where an answer differs.
///
/// In a terminal, `grader` alone starts `grader watch`.
#[derive(Parser)]
#[command(name = "grader", version, after_help = EXIT_STATUS)]
pub(crate) struct Cli {
    #[command(flatten)]
    context: Context,
    #[command(subcommand)]
    command: Option<Command>,
}

const EXIT_STATUS: &str = "Exit status: 0 all passed, or the command did its job; 1 the work does not pass; \
    2 the call, the course or the toolchain is at fault.";

#[derive(Subcommand)]
enum Command {
    /// Check exercises, and show what is wrong
    Check(check::CheckArgs),
    /// Check on each save, with keys for hints and the next exercise
    Watch(watch::WatchArgs),
    /// Show each exercise's state, score and AI label
    List(orientation::ListArgs),
    /// Show an exercise's lesson
    Lesson(orientation::LessonArgs),
    /// Give one more hint for the function that fails
    Hint(hint::HintArgs),
    /// Call your function on your own input
    Try(try_call::TryArgs),
    /// Step through your code, and see its variables
    Replay(replay::ReplayArgs),
    /// Print a case as a plain #[test], to paste and to run under a debugger
    Case(case::CaseArgs),
    /// Show clippy's advice on code that passes
    Advice(after_passing::AdviceArgs),
    /// Show the course's solution beside yours, once it passes
    Solution(after_passing::SolutionArgs),
    /// Put an exercise's stub back, and keep a copy of your work
    Reset(own_copy::ResetArgs),
    /// Take a newer handout, and keep your code
    Update(own_copy::UpdateArgs),
    /// Pack your code into a zip to hand in, and check it
    Handin(handin::HandinArgs),
    /// Say whether the toolchain works, and what confines student code
    Doctor(installation::DoctorArgs),
    /// Write a script that lets your shell complete commands
    Completions(installation::CompletionsArgs),
    /// Run an exercise's cases as tests; `cargo test NAME` in its folder calls this
    #[command(hide = true)]
    CargoTest(cargo_test::CargoTestArgs),
    #[cfg(feature = "staff")]
    #[command(flatten)]
    Staff(super::staff::StaffCommand),
}

impl Command {
    fn run(&self, context: &Context) -> Result<Ending> {
        match self {
            Self::Check(args) => check::run(context, args),
            Self::Watch(args) => watch::run(context, args),
            Self::List(args) => orientation::list(context, args),
            Self::Lesson(args) => orientation::lesson(context, args),
            Self::Hint(args) => hint::run(context, args),
            Self::Try(args) => try_call::run(context, args),
            Self::Replay(args) => replay::run(context, args),
            Self::Case(args) => case::run(context, args),
            Self::Advice(args) => after_passing::advice(context, args),
            Self::Solution(args) => after_passing::solution(context, args),
            Self::Reset(args) => own_copy::reset(context, args),
            Self::Update(args) => own_copy::update(context, args),
            Self::Handin(args) => handin::run(context, args),
            Self::Doctor(_) => installation::doctor(context),
            Self::Completions(args) => installation::completions(args, Cli::command()),
            Self::CargoTest(args) => cargo_test::run(context, args),
            #[cfg(feature = "staff")]
            Self::Staff(command) => command.run(context),
        }
    }
}

/// Runs the command that this process's arguments name, and gives the exit status.
pub fn main() -> ExitCode {
    let mut program = users::with_grouped_help(Cli::command());
    let parsed = program
        .try_get_matches_from_mut(std::env::args_os())
        .and_then(|matches| Cli::from_arg_matches(&matches));
    let Cli { context, command } = match parsed {
        Ok(cli) => cli,
        Err(refusal) => match users::missing_staff_command(&program, &refusal) {
            Some(error) => return fail(&error),
            None => refusal.exit(),
        },
    };
    if command.is_none() && !screen::is_available() {
        // A reader that has gone is no error.
        let _ = program.print_help();
        return ExitCode::SUCCESS;
    }
    let command = command.unwrap_or(Command::Watch(watch::WatchArgs::default()));
    match command.run(&context) {
        Ok(ending) => ending.into(),
        Err(error) => fail(&error),
    }
}

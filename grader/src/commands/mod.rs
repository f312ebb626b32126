//! The command line. Each command is a thin caller of the library.

mod add;
mod advice;
mod bless;
mod check;
mod ci;
mod completions;
mod doctor;
mod exports;
mod grade;
mod gradescope;
mod handin;
mod handout;
mod hint;
mod lesson;
mod list;
mod merge;
mod progress;
mod publish;
mod replay;
mod reset;
mod results;
mod scaffold;
pub mod screen;
mod solution;
mod stub;
mod try_call;
mod update;
mod verify;
mod watch;

use crate::course::Course;
use crate::course::problem::Problems;
use crate::course::step::Step;
use crate::marking::{Marker, Work};
use crate::report::{self, terminal};
use crate::support::words::printable;
use anyhow::{Context as _, Result};
use clap::{CommandFactory, Parser, Subcommand};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

/// Checks Rust exercises against their cases, and shows where an answer differs.
///
/// In a terminal, `grader` alone starts `grader watch`.
#[derive(Parser)]
#[command(name = "grader", version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(flatten)]
    context: Context,
    #[command(subcommand)]
    command: Option<Command>,
}

const EXIT_STATUS: &str = "Exit status: 0 all passed, or the command did its job; 1 the work does not pass; \
    2 the call, the course or the toolchain is at fault.";

/// The options that every command has.
#[derive(clap::Args)]
pub struct Context {
    /// The course's folder [default: the one that you are in]
    #[arg(long, global = true, value_name = "DIR")]
    course: Option<PathBuf>,
}

impl Context {
    pub fn course(&self) -> Result<Course> {
        Course::find(self.course.as_deref().unwrap_or(".".as_ref()))
    }
}

#[derive(Subcommand)]
enum Command {
    /// Check exercises, and show what is wrong
    Check(check::Args),
    /// Check on each save, with keys for hints and the next exercise
    Watch(watch::Args),
    /// Show each exercise's state, score and AI label
    List(list::Args),
    /// Show an exercise's lesson
    Lesson(lesson::Args),
    /// Give one more hint for the function that fails
    Hint(hint::Args),
    /// Call your function on your own input
    Try(try_call::Args),
    /// Watch your search, step by step
    Replay(replay::Args),
    /// Show clippy's advice on code that passes
    Advice(advice::Args),
    /// Show the course's solution beside yours, once it passes
    Solution(solution::Args),
    /// Put an exercise's stub back, and keep a copy of your work
    Reset(reset::Args),
    /// Take a newer handout, and keep your code
    Update(update::Args),
    /// Pack your code into a zip to hand in, and check it
    Handin(handin::Args),
    /// Add a case, with the solution's answer as what it expects
    Add(add::Args),
    /// Fill in the expectations that cases lack, from the solution
    Bless(bless::Args),
    /// Write the stubs and manifests that follow from the solutions
    Stub(stub::Args),
    /// Prove that the solutions are right and the cases strong enough
    Verify(verify::Args),
    /// Add an exercise to the course
    New(scaffold::NewArgs),
    /// Start a course on another subject
    Init(scaffold::InitArgs),
    /// Write the students' copy of the course
    Handout(handout::Args),
    /// Mark a class's submissions
    Grade(grade::Args),
    /// Join the shards of a class
    Merge(merge::Args),
    /// Write what GitHub, GitLab, Classroom 50 or Gradescope needs to run the grader
    Ci(ci::Args),
    /// Say whether the toolchain works, and what confines student code
    Doctor(doctor::Args),
    /// Write a script that lets your shell complete commands
    Completions(completions::Args),
}

/// The exercise that a word names, or else the first that does not pass.
fn chosen_or_current(course: &Course, word: Option<&str>) -> Result<Step> {
    match word {
        Some(word) => course.select_one(word),
        None => Marker::new(course, None)?
            .current_step(Work::Student)?
            .context("every exercise passes; name the one that you mean"),
    }
}

/// How a command ended, if it could do its job.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Success,
    NotPassed,
}

impl Ending {
    pub fn passed(all_passed: bool) -> Self {
        if all_passed {
            Self::Success
        } else {
            Self::NotPassed
        }
    }
}

pub fn main() -> ExitCode {
    let Cli { context, command } = Cli::parse();
    if command.is_none() && !screen::is_available() {
        // A reader that has gone is no error.
        let _ = Cli::command().print_help();
        return ExitCode::SUCCESS;
    }
    let ending = match command.unwrap_or(Command::Watch(watch::Args::default())) {
        Command::Check(args) => check::run(&context, &args),
        Command::Watch(args) => watch::run(&context, &args),
        Command::List(args) => list::run(&context, &args),
        Command::Lesson(args) => lesson::run(&context, &args),
        Command::Hint(args) => hint::run(&context, &args),
        Command::Completions(args) => completions::run(&args),
        Command::Add(args) => add::run(&context, &args),
        Command::Bless(args) => bless::run(&context, &args),
        Command::Try(args) => try_call::run(&context, &args),
        Command::Replay(args) => replay::run(&context, &args),
        Command::Advice(args) => advice::run(&context, &args),
        Command::Solution(args) => solution::run(&context, &args),
        Command::Reset(args) => reset::run(&context, &args),
        Command::Update(args) => update::run(&context, &args),
        Command::Handin(args) => handin::run(&context, &args),
        Command::Stub(args) => stub::run(&context, &args),
        Command::Verify(args) => verify::run(&context, &args),
        Command::New(args) => scaffold::new(&context, &args),
        Command::Init(args) => scaffold::init(&args),
        Command::Handout(args) => handout::run(&context, &args),
        Command::Grade(args) => grade::run(&context, &args),
        Command::Merge(args) => merge::run(&context, &args),
        Command::Ci(args) => ci::run(&context, &args),
        Command::Doctor(_) => doctor::run(&context),
    };
    match ending {
        Ok(Ending::Success) => ExitCode::SUCCESS,
        Ok(Ending::NotPassed) => ExitCode::FAILURE,
        Err(error) => {
            // There is nowhere left to report a failure to write this.
            let _ = anstream::stderr().write_all(describe(&error).as_bytes());
            ExitCode::from(2)
        }
    }
}

/// An error as the user is to see it.
pub fn describe(error: &anyhow::Error) -> String {
    match error.downcast_ref::<Problems>() {
        Some(problems) => report::problems::render(problems, terminal::width()),
        None => {
            let label = terminal::page::paint(terminal::page::BAD, "error");
            format!("{label}: {}\n", printable(&format!("{error:#}")))
        }
    }
}

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
pub fn print(painted: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout
        .write_all(painted.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes one line that may hold anyone's text.
pub fn say(line: impl AsRef<str>) -> Result<()> {
    print(&(printable(line.as_ref()) + "\n"))
}

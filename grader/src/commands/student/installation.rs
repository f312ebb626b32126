//! The commands that help to set the grader up: `grader doctor` and `grader completions`.

use crate::checking::Checker;
use crate::commands::{Context, Ending, print, say};
use crate::confine::Confinement;
use crate::support::parallel;
use crate::support::words::count;
use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader doctor")]
pub struct DoctorArgs {}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader completions bash >> ~/.bash_completion
  grader completions fish > ~/.config/fish/completions/grader.fish")]
pub struct CompletionsArgs {
    /// The shell that you use
    shell: clap_complete::Shell,
}

/// Says each fact as soon as it is known, so that an error shows how far all is well.
pub fn doctor(context: &Context) -> Result<Ending> {
    let course = context.course()?;
    say(format!("grader     {}", env!("CARGO_PKG_VERSION")))?;
    let exercises = count(course.exercise_ids.len(), "exercise");
    say(format!("course     {}, {exercises}", course.root.display()))?;
    let mut checker = Checker::new(&course, None)?;
    let toolchain = &checker.runner.builder.toolchain;
    say(format!(
        "toolchain  {} for {}",
        toolchain.version(),
        toolchain.host()
    ))?;
    say(format!("cores      {}", parallel::cores()))?;
    checker.runner.builder.check_compiler()?;
    match checker.runner.confine(&[]) {
        Ok(confinement) => {
            say(format!("sandbox    {confinement}\n\nUnder `grader grade`:"))?;
            for promise in promises(confinement) {
                say(format!("  {promise}"))?;
            }
        }
        Err(why) => {
            say(format!(
                "sandbox    none\n\n`grader check` works. `grader grade` needs --no-sandbox, as {why:#}"
            ))?;
        }
    }
    Ok(Ending::Success)
}

fn promises(confinement: Confinement) -> [&'static str; 4] {
    let about_files = if confinement.landlock {
        "✓ by Landlock, it can write only in its scratch folder"
    } else {
        "✓ by chroot, it can write only in its scratch folder, which has its own /tmp"
    };
    let about_system_calls = if confinement.seccomp {
        "✓ by seccomp, it cannot open a socket, send a signal or start a process"
    } else {
        "✗ it can open sockets and start processes"
    };
    [
        "✓ student code cannot open solutions, fixtures or the cache, as a trial has just shown",
        about_files,
        about_system_calls,
        "✓ it has none of root's powers, and bounded time, memory and output",
    ]
}

pub fn completions(args: &CompletionsArgs, mut command_line: clap::Command) -> Result<Ending> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command_line, "grader", &mut script);
    print(&String::from_utf8(script)?)?;
    Ok(Ending::Success)
}

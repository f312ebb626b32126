//! `grader doctor`.

use crate::checking::Checker;
use crate::commands::{Context, Ending, say};
use crate::confine::Confinement;
use crate::support::parallel;
use crate::support::words::count;
use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader doctor")]
pub struct Args {}

pub fn run(context: &Context) -> Result<Ending> {
    let course = context.course()?;
    say(format!("grader     {}", env!("CARGO_PKG_VERSION")))?;
    say(format!(
        "course     {}, {}",
        course.root.display(),
        count(course.steps.len(), "exercise")
    ))?;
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
    [
        "✓ student code cannot open solutions, fixtures or the cache, as a trial has just shown",
        match confinement.landlock {
            true => "✓ by Landlock, it can write only in its scratch folder",
            false => "✓ by chroot, it can write only in its scratch folder, which has its own /tmp",
        },
        match confinement.seccomp {
            true => "✓ by seccomp, it cannot open a socket, send a signal or start a process",
            false => "✗ it can open sockets and start processes",
        },
        "✓ it has none of root's powers, and bounded time, memory and output",
    ]
}

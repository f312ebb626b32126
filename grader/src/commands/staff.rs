//! The commands that only staff have: those of instructors, and those that grade a class.

use super::ci::{grade, merge, pipelines};
use super::instructor::{add, bless, handout, import, scaffold, stub, verify};
use super::{Context, Ending};
use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum StaffCommand {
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
    /// Turn crates that have tests into exercises
    Import(import::Args),
    /// Start a course on another subject
    Init(scaffold::InitArgs),
    /// Write the students' copy of the course
    Handout(handout::Args),
    /// Grade a class's submissions
    Grade(Box<grade::Args>),
    /// Join the shards of a class
    Merge(merge::Args),
    /// Write what GitHub, GitLab, Classroom 50 or Gradescope needs to run the grader
    Ci(pipelines::Args),
}

impl StaffCommand {
    pub fn run(&self, context: &Context) -> Result<Ending> {
        match self {
            Self::Add(args) => add::run(context, args),
            Self::Bless(args) => bless::run(context, args),
            Self::Stub(args) => stub::run(context, args),
            Self::Verify(args) => verify::run(context, args),
            Self::New(args) => scaffold::new(context, args),
            Self::Import(args) => import::run(context, args),
            Self::Init(args) => scaffold::init(args),
            Self::Handout(args) => handout::run(context, args),
            Self::Grade(args) => grade::run(context, args),
            Self::Merge(args) => merge::run(context, args),
            Self::Ci(args) => pipelines::run(context, args),
        }
    }
}

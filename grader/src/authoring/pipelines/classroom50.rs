//! An assignment's autograder for Classroom 50.

use super::shared::filled;
use crate::authoring::handout;
use crate::checking::Checker;
use crate::course::ExerciseId;
use crate::support::tree::{self, Tree};
use anyhow::Result;

/// The folder that Classroom 50 serves to anyone. It has a handout of its own, so that a student's
/// edits to the cases or the grader do not count.
pub fn classroom50(checker: &Checker, ids: &[ExerciseId], binaries: Tree) -> Result<Tree> {
    let needed = handout::with_prerequisites(checker.course, ids)?;
    let (handout, _) = handout::assemble(checker, &needed, &[], binaries)?;
    let script = filled("autograder.py", checker.course, ids, &[])?;
    Ok(Tree::from([
        ("autograder.py".into(), script),
        ("handout.zip".into(), tree::zipped(&handout)?),
    ]))
}

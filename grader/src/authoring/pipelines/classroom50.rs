//! An assignment's autograder for Classroom 50.

use super::template::filled;
use crate::authoring::handout;
use crate::authoring::tree::{self, Tree};
use crate::course::step::Step;
use crate::marking::Marker;
use anyhow::Result;

/// The folder that Classroom 50 serves to anyone. It has a handout of its own, so that a student's
/// edits to the cases or the grader do not count.
pub fn classroom50(marker: &Marker, steps: &[Step]) -> Result<Tree> {
    let needed = handout::with_prerequisites(marker.course, steps)?;
    let handout = tree::zipped(&handout::assemble(marker, &needed, &[])?)?;
    let script = filled("autograder.py", marker.course, steps, &[])?;
    Ok(Tree::from([
        ("autograder.py".into(), script),
        ("handout.zip".into(), handout),
    ]))
}
